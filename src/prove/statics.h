/* Compares what two programs hold besides instructions: their symbols and their data. The proofs of
 * functions take these to be the same. */
#ifndef PROVE_STATICS_H
#define PROVE_STATICS_H

#include "program/pairing.h"

typedef struct Discrepancy {
    bool certain;          /* Any file that links with the two can tell them apart. */
    Span span[SIDE_COUNT]; /* Empty on a side that has nothing to show. */
    const char *what;
} Discrepancy;

typedef VEC(Discrepancy) Discrepancies;

/* Both programs must have been read with keep_data. At most one is given for each section. */
Discrepancies statics_compare(Arena *arena, const Pairing *pairing);

/* Whether AFTER no longer exports a symbol that BEFORE does; that is a certain discrepancy. */
bool statics_lost_export(const Pairing *pairing, SymbolId symbol);

#endif
