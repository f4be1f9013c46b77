# make fuzz           each parser for FUZZ_SECONDS; make fuzz-md3 runs one
# make fuzz-short     each parser for FUZZ_RUNS inputs from a fixed seed
# make test-threads   separate handles under ThreadSanitizer
# make test-limits    files at and past the limits, with 1 GB of memory
# make costs          the time and memory that the worst files within the limits take
# docs/limits.md has the rest.

FUZZ_SECONDS ?= 600
FUZZ_RUNS ?= 1000
MODEL_FUZZERS := md3 mdc mds mdm mdx tag
TEXT_FUZZERS := skin shader clips char weap
SCRIPT_FUZZERS := script
GAME_FUZZERS := pk3 folder
FUZZERS := $(MODEL_FUZZERS) $(TEXT_FUZZERS) $(SCRIPT_FUZZERS) $(GAME_FUZZERS)
USES := $(addprefix tests/fuzz/,uses editor game_uses promises)
FUZZ_FLAGS = $(LIBRARY_FLAGS) -Itests/native $(SANITIZE) -O2
FUZZ_OBJECTS := $(patsubst %,build/fuzz/objects/%.o,$(LIBRARY_SOURCES:.c=) $(USES) tests/native/made_files)

.PHONY: fuzz fuzz-short test-threads test-limits costs
TEST_TARGETS += fuzz-short test-threads test-limits

build/fuzz/objects/native/%.o: native/%.c | packages-build packages-fuzz
	$(call step,instrument,$<) clang -fsanitize=fuzzer-no-link $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

# Tracing comparisons gets a fuzzer past idents and keywords, but only slows arithmetic down.
ARITHMETIC := $(filter native/src/geometry/% native/src/editor/% native/src/model/normals.c,$(LIBRARY_SOURCES))
$(ARITHMETIC:%.c=build/fuzz/objects/%.o): FUZZ_FLAGS += -fno-sanitize-coverage=trace-cmp

build/fuzz/objects/tests/%.o: tests/%.c | packages-build packages-fuzz
	$(call step,instrument,$<) clang $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

$(MODEL_FUZZERS:%=build/fuzz/%): tests/fuzz/fuzz_model.c
$(TEXT_FUZZERS:%=build/fuzz/%): tests/fuzz/fuzz_text.c
$(SCRIPT_FUZZERS:%=build/fuzz/%): tests/fuzz/fuzz_script.c
$(GAME_FUZZERS:%=build/fuzz/%): tests/fuzz/fuzz_game.c
$(FUZZERS:%=build/fuzz/%): build/fuzz/%: $(FUZZ_OBJECTS)
	$(call step,link) clang $(FUZZ_FLAGS) -fsanitize=fuzzer -DFUZZED='"$*"' $^ $(LIBS) -o $@

fuzz: $(FUZZERS:%=fuzz-%)
$(FUZZERS:%=fuzz-%): fuzz-%: build/fuzz/% FORCE
	@tests/fuzz/run $* -max_total_time=$(FUZZ_SECONDS)

fuzz-short: $(FUZZERS:%=fuzz-short-%)
$(FUZZERS:%=fuzz-short-%): fuzz-short-%: build/fuzz/% FORCE
	@FUZZ_SEED=1 $(LOGGED) tests/fuzz/run $* -runs=$(FUZZ_RUNS)

build/tests/test_sweeps build/tests/test_finds: $(USES:%=build/sanitized/%.o)

build/threads/%.o: %.c | packages-build packages-test packages-fuzz
	$(call step,threads,$<) clang $(LIBRARY_FLAGS) -Itests/native -O1 -g -fsanitize=thread -MMD -MP -c $< -o $@

build/threads/test: $(patsubst %,build/threads/%.o,$(LIBRARY_SOURCES:.c=) $(USES) tests/fuzz/threads)
	$(call step,link) clang -fsanitize=thread $^ $(LIBS) $(shell pkg-config --libs cmocka) -o $@

# Older sanitizers cannot start where the kernel scatters addresses widely.
test-threads: build/threads/test
	@$(LOGGED) $$(setarch -R true 2>/dev/null && echo setarch -R) $<

build/capped/%.o: %.c | packages-build packages-test
	$(call step,compile,$<) $(CC) $(LIBRARY_FLAGS) -Itests/native -O2 -MMD -MP -c $< -o $@

$(addprefix build/capped/,limits game_limits costs): build/capped/%: build/capped/tests/fuzz/%.o $(LIBRARY_OBJECTS) \
	$(patsubst %,build/capped/%.o,$(USES) tests/fuzz/extremes $(addprefix tests/native/,made_files reading support))
	$(call step,link) $(CC) $^ $(LIBS) $(shell pkg-config --libs cmocka) -o $@

LIMITS_JOBS := test-capped-limits test-capped-game_limits
test-limits: $(LIMITS_JOBS)
$(LIMITS_JOBS): test-capped-%: build/capped/% FORCE
	@$(LOGGED) $<

costs: build/capped/costs
	@$<
