SCHEDULE_UNIT_TESTS = tests/schedule/cutting tests/schedule/exact_test tests/schedule/properties
check_PROGRAMS += $(SCHEDULE_UNIT_TESTS)
tests_schedule_cutting_CFLAGS = $(UNIT_CFLAGS)
tests_schedule_cutting_LDADD = $(UNIT_LIBS)
tests_schedule_exact_test_CFLAGS = $(UNIT_CFLAGS)
tests_schedule_exact_test_LDADD = $(UNIT_LIBS)
tests_schedule_properties_SOURCES = \
	tests/schedule/properties.c tests/schedule/random_program.c tests/schedule/random_program.h
tests_schedule_properties_CFLAGS = $(UNIT_CFLAGS)
tests_schedule_properties_LDADD = $(UNIT_LIBS)

SCHEDULE_SHELL_TESTS = \
	tests/schedule/debug.sh \
	tests/schedule/faithful.sh \
	tests/schedule/folding.sh \
	tests/schedule/gcc.sh \
	tests/schedule/growth.sh \
	tests/schedule/kernels.sh \
	tests/schedule/levels.sh \
	tests/schedule/pieces.sh \
	tests/schedule/pitfalls.sh
TESTS += $(SCHEDULE_UNIT_TESTS) $(SCHEDULE_SHELL_TESTS)
EXTRA_DIST += $(SCHEDULE_SHELL_TESTS) tests/schedule/common.sh
