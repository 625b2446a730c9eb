check_PROGRAMS += tests/program/program_test
TESTS += tests/program/program_test
tests_program_program_test_CFLAGS = $(UNIT_CFLAGS)
tests_program_program_test_LDADD = $(UNIT_LIBS)

check_PROGRAMS += tests/schedule/exact_test
TESTS += tests/schedule/exact_test
tests_schedule_exact_test_CFLAGS = $(UNIT_CFLAGS)
tests_schedule_exact_test_LDADD = $(UNIT_LIBS)
