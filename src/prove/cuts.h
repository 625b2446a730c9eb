/* The cuts of one function: the pairs of blocks at which the two programs are claimed to agree. */
#ifndef PROVE_CUTS_H
#define PROVE_CUTS_H

#include "prove/prove.h"

typedef struct Cuts {
    Arena *arena;
    const Pairing *pairing;
    const Liveness *liveness;
    FunctionId function;
    uint32_t first_region, region_count; /* Each region starts with a cut, */
    bool *dropped;                       /* unless that was given up. */
    bool *counter_live;                  /* By block of the function; NULL if it is in none. */
    RegSet *unequal;                     /* Likewise: dead registers known to differ there. */
} Cuts;

Cuts cuts_create(Arena *arena, const Pairing *pairing, const Liveness *liveness,
                 FunctionId function);
/* The block of the other side at the same cut, or NONE. */
BlockId cuts_partner(const Cuts *cuts, Side side, BlockId block);
/* Gives up the cut at a block, so that proofs run through it. False if there is none, or if other
 * code relies on it. */
bool cuts_drop(Cuts *cuts, Side side, BlockId block);

/* Whether a zero-overhead loop's end may be reached from a block of BEFORE, with the same count. */
bool cuts_counter_live(const Cuts *cuts, BlockId block);
/* Whether any of these registers may keep its value from a block of BEFORE to a return. */
bool cuts_reach_return(Cuts *cuts, BlockId block, RegSet registers);

#endif
