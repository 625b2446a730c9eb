/* The flow graph's edges, backward. */
#ifndef PROGRAM_PREDECESSORS_H
#define PROGRAM_PREDECESSORS_H

#include "program/program.h"

typedef struct Predecessors {
    uint32_t *first; /* By block, and one more: into `blocks`. */
    BlockId *blocks;
} Predecessors;

/* The edges within a run of blocks, which are numbered from its first. */
Predecessors predecessors_within(Arena *arena, const Program *program, BlockId first,
                                 uint32_t count);

static inline Predecessors predecessors_find(Arena *arena, const Program *program)
{
    return predecessors_within(arena, program, 0, program->blocks.count);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument. */
#define PREDECESSOR_EACH(from, predecessors, block)                                                \
    for (const BlockId *from = (predecessors)->blocks + (predecessors)->first[block];              \
         (from) < (predecessors)->blocks + (predecessors)->first[(block) + 1]; (from)++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
