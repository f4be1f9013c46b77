# No public call rebuilds the level of detail of a stored mesh, and test_lod.py compares ours with the stock one.
build/tests/rebuild-lod: tests/library/rebuild_lod.c $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(LIBRARY_FLAGS) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -pthread -o $@

test-python bench: build/tests/rebuild-lod
