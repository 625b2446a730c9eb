/* The ways on from a block that has just been executed, and the condition of each. */
#ifndef PROVE_EDGES_H
#define PROVE_EDGES_H

#include "prove/step.h"

/* One operation in the midst of its bundle. */
typedef struct Issue {
    const Op *op;
    const Opcode *info;
    Value operand[OPERAND_LIMIT + 1]; /* 0 for those that it does not read. */
    Value address;                    /* If it accesses memory. */
    Value application;                /* The opcode applied to all its inputs. */
} Issue;

/* Where a branch goes is told by its block's edges, not by the name that it uses. */
static inline bool is_edge_label(const Opcode *info, unsigned operand)
{
    return info->operand[operand].kind == OPERAND_LABEL &&
           (info->action == ACTION_BRANCH || info->action == ACTION_JUMP ||
            info->action == ACTION_LOOP);
}

/* The control operation has no `op` if the block has none. A loop instruction changes the state. */
void edges_find(Stepper *stepper, State *state, const Block *block, const Issue *control,
                Edges *edges);

#endif
