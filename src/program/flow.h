/* Forward data flow over a territory, for analyses whose states change only a few times. */
#ifndef PROGRAM_FLOW_H
#define PROGRAM_FLOW_H

#include "program/territory.h"

typedef struct Flow {
    size_t state_size;
    /* The state in which a block is entered from outside, or if nothing is seen to reach it. */
    void (*start)(void *context, BlockId block, void *state);
    /* Turns the state before a block into the state after it. */
    void (*step)(void *context, BlockId block, void *state);
    /* Adds another way in, and says whether that changed anything. */
    bool (*join)(void *into, const void *from);
} Flow;

/* The state before each block, from the territory's first on. A block's last step is with that.
 * Any run of blocks can be passed; edges that leave it or enter it are then ignored. */
void *flow_solve(Arena *arena, const Program *program, const Territory *territory, const Flow *flow,
                 void *context);

#endif
