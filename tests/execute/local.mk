check_PROGRAMS += tests/execute/execute
tests_execute_execute_SOURCES = \
	tests/execute/confirm.c tests/execute/kernels.c tests/execute/memory.c \
	tests/execute/scalar.c tests/execute/trials.c tests/execute/trials.h
tests_execute_execute_CFLAGS = $(UNIT_CFLAGS) -ffp-contract=off
tests_execute_execute_LDADD = $(UNIT_LIBS)

TESTS += tests/execute/execute tests/execute/csmith.sh
EXTRA_DIST += tests/execute/csmith.sh tests/execute/runtime.c
