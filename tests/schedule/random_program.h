/* Random functions of several blocks, which end and do not fault. */
#ifndef TESTS_SCHEDULE_RANDOM_PROGRAM_H
#define TESTS_SCHEDULE_RANDOM_PROGRAM_H

#include "machine/machine.h"

/* The function is f. Its arguments are two pointers, each with this much room on either side, and
 * a small count. It ends by storing some registers. */
enum { RANDOM_PROGRAM_REACH = 1 << 16 };

const char *random_program(Arena *arena, uint64_t seed);

#endif
