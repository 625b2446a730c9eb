check_PROGRAMS += tests/execute/execute
tests_execute_execute_SOURCES = \
	tests/execute/confirm.c tests/execute/kernels.c tests/execute/memory.c \
	tests/execute/scalar.c tests/execute/trials.c tests/execute/trials.h
tests_execute_execute_CFLAGS = $(UNIT_CFLAGS) -ffp-contract=off
tests_execute_execute_LDADD = $(UNIT_LIBS)

execute_scripts = tests/execute/csmith.sh tests/execute/run.sh
TESTS += tests/execute/execute $(execute_scripts)
EXTRA_DIST += $(execute_scripts) tests/execute/runtime.c
