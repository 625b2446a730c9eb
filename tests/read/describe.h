/* A program as text, with everything in it that the reader decides. */
#ifndef TESTS_READ_DESCRIBE_H
#define TESTS_READ_DESCRIBE_H

#include "read/read.h"

void describe_diagnostics(Diagnostics *diagnostics, const Program *program, Text *out);
void describe_program(const Program *program, Text *out);

#endif
