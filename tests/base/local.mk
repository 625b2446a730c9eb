check_PROGRAMS += tests/base/base_test
TESTS += tests/base/base_test
tests_base_base_test_CFLAGS = $(UNIT_CFLAGS)
tests_base_base_test_LDADD = $(UNIT_LIBS)
