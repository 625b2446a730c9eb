check_PROGRAMS += tests/prove/proof_test tests/prove/arithmetic_test tests/prove/mutants
tests_prove_proof_test_SOURCES = tests/prove/proof_test.c tests/prove/block_cases.h \
	tests/prove/flow_cases.h tests/prove/loop_cases.h
tests_prove_proof_test_CFLAGS = $(UNIT_CFLAGS)
tests_prove_proof_test_LDADD = $(UNIT_LIBS)
tests_prove_arithmetic_test_CFLAGS = $(UNIT_CFLAGS)
tests_prove_arithmetic_test_LDADD = $(UNIT_LIBS)
tests_prove_mutants_LDADD = libcore.la

proof_scripts = tests/prove/mutants.sh tests/prove/verify.sh
TESTS += tests/prove/proof_test tests/prove/arithmetic_test $(proof_scripts)
EXTRA_DIST += $(proof_scripts) tests/prove/scalar_loops.s
