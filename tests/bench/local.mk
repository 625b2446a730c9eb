# make bench [SECTIONS='kernels run throughput loops startup library growth']
#            [SHAPES='block nest ...'] [SCALE=10], for the growth section
bench_programs = tests/bench/generate$(EXEEXT) tests/bench/library$(EXEEXT) \
	tests/bench/measure$(EXEEXT)
EXTRA_PROGRAMS = tests/bench/generate tests/bench/library tests/bench/measure
tests_bench_generate_SOURCES = tests/bench/generate.c
tests_bench_library_SOURCES = tests/bench/library.c
tests_bench_library_LDADD = $(flixsched_LDADD)
tests_bench_measure_SOURCES = tests/bench/measure.c
CLEANFILES += $(bench_programs)
EXTRA_DIST += \
	tests/bench/bench.sh \
	tests/bench/calls.tsv \
	tests/bench/common.sh \
	tests/bench/growth.sh \
	tests/bench/inputs.sh \
	tests/bench/kernels.sh \
	tests/bench/speed.sh

bench: all
	@$(MAKE) $(AM_MAKEFLAGS) $(bench_programs) tests/loop/generate$(EXEEXT)
	@SOURCE_DIR='$(abs_srcdir)' BUILD_DIR='$(abs_builddir)' SHAPES='$(SHAPES)' SCALE='$(SCALE)' \
		bash $(srcdir)/tests/bench/bench.sh $(SECTIONS)

clean-local: clean-bench
clean-bench:
	rm -rf bench-data
.PHONY: bench clean-bench
dist_doc_DATA += docs/performance.md
