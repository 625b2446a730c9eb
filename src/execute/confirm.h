/* Runs two programs against each other, region by region, on seeded random states. */
#ifndef EXECUTE_CONFIRM_H
#define EXECUTE_CONFIRM_H

#include "program/liveness.h"
#include "program/pairing.h"

typedef struct Difference {
    Span span[SIDE_COUNT]; /* The lines that made it, or the region's first. */
    const char *what;      /* "a4 is 0x7 before and 0x8 after" */
} Difference;

/* Made once for each thread, and used for any number of functions. */
typedef struct Confirmer Confirmer;

/* The liveness is that of BEFORE. */
Confirmer *confirmer_create(Arena *arena, const Pairing *pairing, const Liveness *liveness);
/* Whether each region of a function of BEFORE behaved the same. If not, fills the difference,
 * whose text lives in the confirmer's arena. */
bool confirm_function(Confirmer *confirmer, FunctionId function, Difference *difference);

#endif
