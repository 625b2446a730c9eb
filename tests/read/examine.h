/* What must hold of any text at all; shared by the fuzzer and the property test. */
#ifndef TESTS_READ_EXAMINE_H
#define TESTS_READ_EXAMINE_H

#include "read/read.h"

/* Reads the text with and without the shortcut, and returns what is wrong, or NULL. */
const char *examine_text(Arena *arena, const char *text, size_t size);

#endif
