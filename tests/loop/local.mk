check_PROGRAMS += tests/loop/generate
tests_loop_generate_SOURCES = tests/loop/generate.c tests/loop/random_loop.c tests/loop/random_loop.h
tests_loop_generate_LDADD = libcore.la
