/* What the unit tests share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "read/read.h"

#include <check.h>

/* Each test program defines this; main runs it. */
Suite *test_suite(void);

/* An arena that lasts for the test. */
Arena *test_arena(void);
/* A file of the source tree, such as "examples/kernels/dot_i8.s"; NULL if it is absent. */
const char *test_file(const char *path);
/* Reads assembly, keeping asides and data. With NULL diagnostics, any error fails the test. */
const Program *test_read(const char *text, Diagnostics *diagnostics);

#endif
