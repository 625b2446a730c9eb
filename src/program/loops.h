/* The loops of a function, and the cycles of its longest paths.
 *
 * A path counts one iteration of each loop that it crosses, and nothing of the functions that it
 * calls. A computed jump is taken to lead to the address-taken labels between it and the next. */
#ifndef PROGRAM_LOOPS_H
#define PROGRAM_LOOPS_H

#include "program/timing.h"

typedef uint32_t LoopId;

typedef struct Path {
    /* In the order that they run. Loops nested more than PATH_DEPTH below are left out of the list,
     * though their cycles are counted. */
    const BlockId *blocks;
    uint32_t count;
} Path;
enum { PATH_DEPTH = 8 };

typedef struct Loop {
    BlockId header;       /* Where an iteration starts. Back edges to one block make one loop. */
    BlockId first, last;  /* The earliest and latest of its blocks in the text. */
    uint32_t block_count; /* With those of the loops inside it. */
    LoopId parent;        /* NONE for an outermost loop. */
    uint32_t depth;       /* 1 for an outermost loop. */
    bool zero_overhead, innermost;
    Path path; /* The longest iteration, from the header on, */
    Rate rate; /* and its steady state. */
} Loop;

typedef struct Loops {
    Loop *at; /* By header. */
    uint32_t count;
    BlockId first_block;
    LoopId *around;  /* By block of the function: see loop_around. */
    Path path;       /* The longest from the function's first block, */
    uint32_t cycles; /* and what it takes from an empty pipeline. */
} Loops;

/* Nearly linear in the function's size. Edges that leave the function end a path. */
Loops loops_find(Arena *arena, const Program *program, FunctionId id);

/* The innermost loop that holds a block of the function, or NONE. */
static inline LoopId loop_around(const Loops *loops, BlockId block)
{
    return loops->around[block - loops->first_block];
}

#endif
