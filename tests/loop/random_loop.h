/* Seeded random loops, written as a first draft would be: few registers, reused in order. */
#ifndef TESTS_LOOP_RANDOM_LOOP_H
#define TESTS_LOOP_RANDOM_LOOP_H

#include "base/text.h"

typedef struct RandomLoop {
    unsigned operations; /* In the body: 3 to 80. */
    bool noalias;        /* Its three buffers must then be apart. */
    bool needs_trip;     /* A count of 0 would mean 2^32. */
} RandomLoop;

/* Either side of each pointer, a loop touches at most this many bytes for each iteration. */
enum { RANDOM_LOOP_STRIDE = 1024 };

/* Writes the function NAME(destination, source, count, table), whose pointers are 64-byte aligned.
 * A `portable` one is call0 and scalar, with a body that a loop instruction can span. */
RandomLoop random_loop(uint64_t seed, bool portable, const char *name, Text *out);

#endif
