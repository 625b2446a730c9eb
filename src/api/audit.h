/* Judges a schedule from its text alone: checks it, executes it and proves it. */
#ifndef API_AUDIT_H
#define API_AUDIT_H

#include "program/liveness.h"

typedef struct Audit {
    bool passed;
    uint32_t regions;
} Audit;

/* What may no longer be tried on each function of the input, after its schedule has failed. */
typedef struct Setbacks {
    bool *unpipelined, *frozen;
} Setbacks;

/* Adds a setback, and a warning, for each function that fails. Errors that the input itself has,
 * and that the output inherits, are reported as errors. */
Audit audit_schedule(Arena *arena, const Program *input, const Liveness *liveness,
                     const Program *output, unsigned jobs, const Setbacks *setbacks,
                     Diagnostics *diagnostics);

#endif
