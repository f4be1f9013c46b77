.PHONY: test-release

test-release: all dist | packages-test packages-release
	@$(call from,test,pytest) tests/release $(PYTEST_FLAGS)
