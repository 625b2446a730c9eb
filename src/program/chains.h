/* Accumulation chains that compete for an accumulator: the hazard H5.
 *
 * A chain runs from a write of an accumulator that does not read it, or from the block's entry if
 * the register is live there, through its accumulations, to its last read. */
#ifndef PROGRAM_CHAINS_H
#define PROGRAM_CHAINS_H

#include "program/territory.h"

typedef enum ClashKind {
    CLASH_OVERWRITE, /* A chain starts over a sum that no path reads. */
    CLASH_CROWD,     /* A block has more independent chains than there are accumulators. */
} ClashKind;

typedef struct Clash {
    ClashKind kind;
    BundleId bundle;
    OpId op; /* It starts the chain that overwrites, or that is one too many. */
    Reg reg; /* The accumulator that two chains need: */
    /* The operation that starts the later one. In a crowd, that need not be `op`. */
    OpId taker;
    /* The earlier one's start, or the last write of the sum that is lost; NONE if a crowded block
     * is entered with it. */
    OpId owner;
} Clash;

typedef VEC(Clash) Clashes;

/* At most one for each bundle. */
Clashes chains_find_clashes(Arena *arena, const Program *program, const Territory *territory);

#endif
