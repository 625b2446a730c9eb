DESCRIBE_FILES = tests/read/describe.c tests/read/describe.h
check_PROGRAMS += tests/read/describe
tests_read_describe_SOURCES = tests/read/describe_main.c $(DESCRIBE_FILES)
tests_read_describe_LDADD = libcore.la

TESTS += tests/read/golden.sh tests/read/assembler.sh
EXTRA_DIST += tests/read/golden.sh tests/read/assembler.sh tests/read/lines.txt tests/read/cases
