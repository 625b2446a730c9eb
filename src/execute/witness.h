/* Searches for an input on which a whole function behaves differently in two programs. */
#ifndef EXECUTE_WITNESS_H
#define EXECUTE_WITNESS_H

#include "execute/confirm.h"

typedef struct Witness {
    Difference difference; /* The first register, byte, call or exit that differs. */
    /* "a2 = 0x3f000040, a4 = 0x1, [0x3f000040] = 0x7". The executor has replayed it with every
     * other register and word of writable memory 0, and the stack at its usual place. */
    const char *input;
} Witness;

/* Made once for each thread, and used for any number of functions. */
typedef struct Refuter Refuter;

/* Both programs must have been read with keep_data. The liveness is that of BEFORE. */
Refuter *refuter_create(Arena *arena, const Pairing *pairing, const Liveness *liveness);
/* Runs a function of BEFORE from its entry, and the one of the same name in AFTER, steering
 * towards `region` (the one that resisted proof, or NONE) and any other whose sides differ. The
 * witness respects `noalias` and `trips`, and its text lives in the refuter's arena. */
bool refute_function(Refuter *refuter, FunctionId function, uint32_t region, Witness *witness);

#endif
