TEST_TARGETS += test-interface
.PHONY: test-interface test-libffi record-interface

test-interface: test-libffi test-tools
	@$(if $(PYTEST_FLAGS),,$(LOGGED)) $(PYTEST) tests/interface $(or $(PYTEST_FLAGS),-q)

test-libffi: build/tests/libffi_client all
	@$(LOGGED) $<

build/tests/libffi_client: tests/interface/libffi_client.c | packages-build packages-test
	$(call step,link) $(CC) $(PROJECT_FLAGS) $(SANITIZE) $< $(shell pkg-config --cflags --libs libffi cmocka) -ldl -lm -o $@

# This adds the header's new declarations to released.txt. It never removes one.
record-interface:
	@$(call from,test,python) tests/support/header.py
