check_PROGRAMS += tests/check/check_test tests/check/loops_test tests/check/timing_test
tests_check_check_test_CFLAGS = $(UNIT_CFLAGS)
tests_check_check_test_LDADD = $(UNIT_LIBS)
tests_check_loops_test_CFLAGS = $(UNIT_CFLAGS)
tests_check_loops_test_LDADD = $(UNIT_LIBS)
tests_check_timing_test_CFLAGS = $(UNIT_CFLAGS)
tests_check_timing_test_LDADD = $(UNIT_LIBS)

rule_scripts = tests/check/cases.sh tests/check/large.sh \
	tests/check/manual.sh tests/check/vendor_lines.sh
TESTS += tests/check/check_test tests/check/loops_test tests/check/timing_test $(rule_scripts)
EXTRA_DIST += $(rule_scripts) tests/check/cases
