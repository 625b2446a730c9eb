check_PROGRAMS += tests/loop/generate tests/loop/parts tests/loop/pipelining
TESTS += tests/loop/parts tests/loop/pipelining tests/loop/text.sh tests/loop/qemu.sh

LOOP_GENERATOR = tests/loop/random_loop.c tests/loop/random_loop.h
tests_loop_generate_SOURCES = tests/loop/generate.c $(LOOP_GENERATOR)
tests_loop_generate_LDADD = libcore.la
tests_loop_parts_SOURCES = tests/loop/parts.c
tests_loop_parts_CFLAGS = $(UNIT_CFLAGS)
tests_loop_parts_LDADD = $(UNIT_LIBS)
tests_loop_pipelining_SOURCES = tests/loop/pipelining.c $(LOOP_GENERATOR)
tests_loop_pipelining_CFLAGS = $(UNIT_CFLAGS)
tests_loop_pipelining_LDADD = $(UNIT_LIBS)
EXTRA_DIST += tests/loop/cases tests/loop/text.sh tests/loop/qemu.sh tests/loop/qemu_driver.c
