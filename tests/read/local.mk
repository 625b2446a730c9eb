DESCRIBE_FILES = tests/read/describe.c tests/read/describe.h
check_PROGRAMS += tests/read/describe tests/read/test_read
tests_read_describe_SOURCES = tests/read/describe_main.c $(DESCRIBE_FILES)
tests_read_describe_LDADD = libcore.la
tests_read_test_read_SOURCES = \
	tests/read/test_read.c tests/read/examine.c tests/read/examine.h $(DESCRIBE_FILES)
tests_read_test_read_CFLAGS = $(UNIT_CFLAGS)
tests_read_test_read_LDADD = $(UNIT_LIBS)

READ_SHELL_TESTS = tests/read/golden.sh tests/read/assembler.sh tests/read/files.sh tests/read/debug.sh
TESTS += tests/read/test_read $(READ_SHELL_TESTS)
EXTRA_DIST += $(READ_SHELL_TESTS) tests/read/lines.txt tests/read/cases \
	tests/read/fuzz.sh tests/read/fuzz.h tests/read/fuzz_assembly.c tests/read/fuzz_tables.c
