# make test-release: the zips, the full Blender program and `make install`, as a job for each file of tests.

RELEASE_JOBS := $(patsubst tests/release/test_%.py,test-release-%,$(wildcard tests/release/test_*.py))
.PHONY: test-release full-blenders $(RELEASE_JOBS)

$(RELEASE_JOBS): test-release-%: test-tools dist | packages-release
	@$(LOGGED) $(PYTEST) tests/release/test_$*.py -q

full-blenders:
ifndef WOLFMODEL_FULL_BLENDER
	@tools/setup/unpacked blender-trixie >/dev/null
	@tools/setup/unpacked blender-sid >/dev/null
endif

test-release-full_blender: | full-blenders

ifdef PYTEST_FLAGS
test-release: test-tools dist | packages-release full-blenders
	@$(PYTEST) tests/release $(PYTEST_FLAGS)
else
test-release: $(RELEASE_JOBS)
endif
