# make bench               every row of docs/performance.md, each beside its baseline
# make bench ROWS=skin     only the rows whose name, or file name, has these words; commas divide several choices

.PHONY: bench
bench: all | packages-bench
	@$(call from,test,python) tools/bench/run.py "$(ROWS)"
