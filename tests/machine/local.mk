check_PROGRAMS += tests/machine/machine_test
TESTS += tests/machine/machine_test
tests_machine_machine_test_CFLAGS = $(UNIT_CFLAGS)
tests_machine_machine_test_LDADD = $(UNIT_LIBS)
EXTRA_DIST += tests/machine/version1.tbl
