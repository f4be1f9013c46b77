# No public call rebuilds the level of detail of a stored mesh, and test_lod.py compares ours with the stock one.
build/tests/rebuild-lod: tests/library/rebuild_lod.c $(LIBRARY_OBJECTS)
	$(call step,link) $(CC) $(LIBRARY_FLAGS) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -pthread -o $@

test-tools bench: build/tests/rebuild-lod
