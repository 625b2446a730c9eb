check_PROGRAMS += tests/values/values
TESTS += tests/values/values
tests_values_values_SOURCES = \
	tests/values/accumulators.c tests/values/floats.c tests/values/formulas.c \
	tests/values/integers.c tests/values/observed.c tests/values/trial.c tests/values/trial.h
tests_values_values_CFLAGS = $(UNIT_CFLAGS) -frounding-math
tests_values_values_LDADD = $(UNIT_LIBS)
EXTRA_DIST += tests/values/observed.txt
