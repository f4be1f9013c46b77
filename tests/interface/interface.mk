TEST_TARGETS += test-interface
.PHONY: test-interface record-interface

test-interface: all build/tests/libffi_client | packages-test
	build/tests/libffi_client
	@$(call from,test,pytest) tests/interface $(PYTEST_FLAGS)

build/tests/libffi_client: tests/interface/libffi_client.c | packages-build packages-test
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(SANITIZE) $< $(shell pkg-config --cflags --libs libffi cmocka) -ldl -lm -o $@

# Adds the header's new declarations to released.txt. It never removes one.
record-interface:
	@$(call from,test,python) tests/support/header.py
