/* Judges a schedule from its text alone: checks it, executes it and proves it. */
#ifndef API_AUDIT_H
#define API_AUDIT_H

#include "program/liveness.h"

typedef struct Audit {
    bool passed;
    uint32_t regions;
} Audit;

/* Marks each function of the input that fails as frozen, with a warning. Errors that the input
 * itself has, and that the output inherits, are reported as errors. */
Audit audit_schedule(Arena *arena, const Program *input, const Liveness *liveness,
                     const Program *output, unsigned jobs, bool *frozen, Diagnostics *diagnostics);

#endif
