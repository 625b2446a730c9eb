/* The rules. Checking changes nothing, and knows nothing of the scheduler. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "program/timing.h"

typedef struct CheckOptions {
    bool strict;
    uint32_t skipped; /* RULE_BITs of rules not to run at all. */
    unsigned jobs;
} CheckOptions;

/* `timing` may be NULL; it is then computed if a rule needs it. */
void check_program(Arena *arena, const Program *program, const Timing *timing,
                   const CheckOptions *options, Diagnostics *diagnostics);

#endif
