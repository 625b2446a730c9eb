#include "prove/addresses.h"

#include "program/pairing.h"

Addresses addresses_create(Arena *arena, const Program *program, FunctionId function)
{
    return (Addresses){arena, function, lineages_compute(arena, program, function), .block = NONE};
}

static bool covers(const Addresses *addresses, BlockId block)
{
    return addresses->lineages.group_count > 0 &&
           addresses->lineages.program->blocks.at[block].function == addresses->function;
}

static bool names_values(const Addresses *addresses, BlockId block)
{
    return block_annotation(addresses->lineages.program, block, ANNOTATION_NOALIAS) != NULL;
}

void addresses_enter(const Addresses *addresses, BlockId block, Trace *trace, LineageState *state)
{
    if (!covers(addresses, block))
        return;
    *state = lineages_at(&addresses->lineages, block);
    /* An annotation that is passed again names new values. */
    if (names_values(addresses, block))
        for (uint32_t i = 0; i < trace->events.count; i++)
            trace->events.at[i].lineage.based_on = 0;
}

const Lineage *addresses_in(Addresses *addresses, BlockId block, LineageState *state)
{
    if (!covers(addresses, block))
        return NULL;
    if (addresses->block == block)
        return addresses->by_op.at;
    const Program *program = addresses->lineages.program;
    const Block *info = &program->blocks.at[block];

    /* The state at a block's start holds whenever it is reached, but under an annotation it speaks
     * of other values each time. Such a loop goes on from the state after its last iteration. */
    if (names_values(addresses, block) && block_repeats(program, block)) {
        addresses->block = NONE;
    } else {
        addresses->block = block;
        *state = lineages_at(&addresses->lineages, block);
    }
    addresses->by_op.count = 0;
    for (uint32_t i = 0; i < info->bundle_count; i++) {
        const Bundle *bundle = block_bundles(program, info) + i;
        const Op *ops = bundle_ops(program, bundle);

        for (const Op *op = ops; op < ops + bundle->op_count; op++)
            VEC_PUSH(addresses->arena, addresses->by_op,
                     op_info(program->machine, op)->memory.kind == MEMORY_NONE
                         ? (Lineage){0}
                         : lineage_of_address(program->machine, state, op));
        lineage_step(program->machine, state, ops, bundle->op_count);
    }
    return addresses->by_op.at;
}
