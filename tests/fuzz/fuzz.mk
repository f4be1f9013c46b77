# make fuzz           each parser for FUZZ_SECONDS; make fuzz-md3 runs one
# make fuzz-short     each parser for FUZZ_RUNS inputs from a fixed seed
# make test-threads   separate handles under ThreadSanitizer
# make test-limits    files at and past the limits, with 1 GB of memory
# docs/limits.md has the rest.

FUZZ_SECONDS ?= 600
FUZZ_RUNS ?= 1500
MODEL_FUZZERS := md3 mdc mds mdm mdx tag
FUZZERS := $(MODEL_FUZZERS)
USES := $(addprefix tests/fuzz/,uses editor promises)
FUZZ_FLAGS = $(LIBRARY_FLAGS) -Itests/native $(SANITIZE) -O2 -fno-omit-frame-pointer
FUZZ_OBJECTS := $(patsubst %,build/fuzz/objects/%.o,$(LIBRARY_SOURCES:.c=) $(USES) tests/native/made_files)

.PHONY: fuzz fuzz-short
TEST_TARGETS += fuzz-short

build/fuzz/objects/native/%.o: native/%.c | packages-build packages-fuzz
	@mkdir -p $(@D)
	clang -fsanitize=fuzzer-no-link $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

# Tracing comparisons gets a fuzzer past idents and keywords, but only slows arithmetic down.
ARITHMETIC := $(wildcard $(patsubst %,native/src/%/*.c,geometry editor rig)) native/src/model/normals.c
$(ARITHMETIC:%.c=build/fuzz/objects/%.o): FUZZ_FLAGS += -fno-sanitize-coverage=trace-cmp

build/fuzz/objects/tests/%.o: tests/%.c | packages-build packages-fuzz
	@mkdir -p $(@D)
	clang $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

$(MODEL_FUZZERS:%=build/fuzz/%): build/fuzz/%: tests/fuzz/fuzz_model.c $(FUZZ_OBJECTS)
	clang $(FUZZ_FLAGS) -fsanitize=fuzzer -DFUZZED='"$*"' $^ $(LIBS) -o $@

fuzz: $(FUZZERS:%=fuzz-%)
$(FUZZERS:%=fuzz-%): fuzz-%: build/fuzz/% FORCE
	@tests/fuzz/run $* -max_total_time=$(FUZZ_SECONDS)

fuzz-short: $(FUZZERS:%=build/fuzz/%)
	@for target in $(FUZZERS); do FUZZ_FRESH=1 tests/fuzz/run $$target -seed=1 -runs=$(FUZZ_RUNS) || exit; done
