# Every test program, and every shard of a folder of Python tests, is a job that make can run beside the others.
# With PYTEST_FLAGS, a folder runs in one process and shows all of its output.

# A folder of tests may bring its own targets in a .mk file, and add them here. The longest jobs start first.
TEST_TARGETS := test-blender test-python test-native

LOGGED = tests/logged $@
PYTEST = $(call from,test,pytest)
BLENDER_PYTEST := tests/in-blender tests/blender/run.py
PYTHON_TESTS := tests/library tests/command tests/judge

# Each shard of the Blender tests is a whole Blender, so memory limits their number.
SHARDS ?= $(words $(wordlist 1,8,$(shell seq $(JOBS))))
PYTHON_JOBS := $(addprefix test-python-,$(shell seq $(SHARDS)))
BLENDER_JOBS := $(addprefix test-blender-,$(shell seq $(SHARDS)))
NATIVE_JOBS := $(NATIVE_TESTS:build/tests/test_%=test-native-%)

.PHONY: test test-tools test-programs test-judge older-blender $(TEST_TARGETS)
.PHONY: $(PYTHON_JOBS) $(BLENDER_JOBS) $(NATIVE_JOBS)

# This builds and installs what any Python test may use.
test-tools: all packages-test

older-blender:
	@tools/setup/blender "$(or $(WOLFMODEL_OLDER_BLENDER),oldest)" >/dev/null

test-programs: $(NATIVE_TESTS)

test-native: $(NATIVE_JOBS)

$(NATIVE_JOBS): test-native-%: build/tests/test_%
	@$(LOGGED) $<

$(PYTHON_JOBS): test-python-%: test-tools
	@$(LOGGED) $(PYTEST) $(PYTHON_TESTS) -q --shard=$*/$(SHARDS)

$(BLENDER_JOBS): test-blender-%: test-tools blender older-blender
	@$(LOGGED) $(BLENDER_PYTEST) tests/blender -q --shard=$*/$(SHARDS)

ifdef PYTEST_FLAGS
test-python: test-tools
	@$(PYTEST) $(PYTHON_TESTS) $(PYTEST_FLAGS)

test-blender: test-tools
	@$(BLENDER_PYTEST) tests/blender $(PYTEST_FLAGS)
else
test-python: $(PYTHON_JOBS)
test-blender: $(BLENDER_JOBS)
endif

test-judge: test-tools
	@$(PYTEST) tests/judge $(PYTEST_FLAGS)
