.PHONY: judges test-judge
TEST_TARGETS += test-judge

# Tests fetch the games themselves, but doing it first shows the download's messages.
judges: packages-games packages-openarena
	@tools/setup/unpacked rtcw >/dev/null
	@tools/setup/unpacked openarena >/dev/null

test-python test-blender test-interface test-release: | judges

test-judge: all | judges
	@$(call from,test,pytest) tests/judge $(PYTEST_FLAGS)
