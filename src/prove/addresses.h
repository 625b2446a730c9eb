/* The lineage of the addresses in one function of BEFORE, which is what `noalias` speaks of. */
#ifndef PROVE_ADDRESSES_H
#define PROVE_ADDRESSES_H

#include "prove/trace.h"

/* All zeros will do for a function without the annotation. */
typedef struct Addresses {
    Arena *arena;
    FunctionId function;
    Lineages lineages;
    BlockId block;      /* The last one that was asked for, if its answer can be used again. */
    VEC(Lineage) by_op; /* Of that block. */
} Addresses;

Addresses addresses_create(Arena *arena, const Program *program, FunctionId function);
/* BEFORE comes to a block from another. Starts the state for addresses_in. */
void addresses_enter(const Addresses *addresses, BlockId block, Trace *trace, LineageState *state);
/* The lineage of each operation's address in one execution of the block, or NULL if nothing is
 * known. It is good until the next call. A loop passes the same state for each iteration. */
const Lineage *addresses_in(Addresses *addresses, BlockId block, LineageState *state);

#endif
