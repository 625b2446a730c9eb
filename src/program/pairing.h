/* Which parts of two programs stand for each other, found from the two programs alone. The
 * pairing is only a proposal: whoever uses it checks that control stays in step. */
#ifndef PROGRAM_PAIRING_H
#define PROGRAM_PAIRING_H

#include "program/program.h"

typedef enum Side { BEFORE, AFTER, SIDE_COUNT } Side;

/* A run of blocks on each side. It is one block on each side, unless a loop was restructured or
 * branches differ. In a schedule it is entered only at the first, and a call or return ends it. */
typedef struct Region {
    BlockId first[SIDE_COUNT];
    uint32_t count[SIDE_COUNT];
} Region;

typedef struct Pairing {
    const Program *program[SIDE_COUNT];
    VEC(Region) regions;             /* In the order of the text. */
    uint32_t *region_at[SIDE_COUNT]; /* By block: the region that holds it, or NONE. */
    /* By function of BEFORE, and one more: where its regions start. A function with no
     * counterpart has none. */
    uint32_t *first_region;
} Pairing;

Pairing pairing_compute(Arena *arena, const Program *before, const Program *after);

/* The registers that a block reads before it writes them. */
RegSet block_inputs(const Program *program, BlockId id);

/* Whether the block is a whole loop. */
static inline bool block_repeats(const Program *program, BlockId id)
{
    return program->blocks.at[id].target == id || program->blocks.at[id].loop_head == id;
}

#endif
