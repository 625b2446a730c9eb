check_PROGRAMS += tests/prove/proof_test
tests_prove_proof_test_SOURCES = tests/prove/proof_test.c tests/prove/block_cases.h \
	tests/prove/flow_cases.h tests/prove/loop_cases.h
tests_prove_proof_test_CFLAGS = $(UNIT_CFLAGS)
tests_prove_proof_test_LDADD = $(UNIT_LIBS)

TESTS += tests/prove/proof_test
