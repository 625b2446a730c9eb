check_PROGRAMS += tests/program/program_test
TESTS += tests/program/program_test
tests_program_program_test_CFLAGS = $(UNIT_CFLAGS)
tests_program_program_test_LDADD = $(UNIT_LIBS)
