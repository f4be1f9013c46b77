C_FILES = $(shell find native tests tools -name '*.[ch]')
SHELL_SCRIPTS = $(shell grep -rlI '^\#!/usr/bin/env bash' .ci native tests tools)

.PHONY: lint lint-c lint-python lint-shell lint-layers format

lint: lint-layers lint-python lint-shell lint-c

lint-c: $(patsubst %,build/tidy/%.ok,$(filter %.c,$(C_FILES))) | packages-lint
	@clang-format --dry-run --Werror $(C_FILES)

build/tidy/%.ok: % .clang-tidy $(filter %.h,$(C_FILES)) | packages-build packages-lint
	$(call step,clang-tidy,$<) clang-tidy --quiet $< -- $(LIBRARY_FLAGS) -Itests/native -fno-caret-diagnostics
	@touch $@

lint-python:
	@$(call from,lint,ruff) check
	@$(call from,lint,ruff) format --check
	@$(call from,lint,mypy) addon $(shell find sample_models tools/lint -name '*.py') tools/release/wheel_hook.py
	@MYPYPATH=tests $(call from,lint,mypy) -m judge.games -m judge.renderer

lint-layers:
	@$(call from,lint,python) tools/lint/layers.py

lint-shell: | packages-lint
	@shellcheck $(SHELL_SCRIPTS)

format: | packages-lint
	@clang-format -i $(C_FILES)
	@$(call from,lint,ruff) check --fix-only
	@$(call from,lint,ruff) format
