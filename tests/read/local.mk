check_PROGRAMS += tests/read/describe
tests_read_describe_SOURCES = tests/read/describe_main.c tests/read/describe.c tests/read/describe.h
tests_read_describe_LDADD = libcore.la
