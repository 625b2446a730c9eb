#include "report/totals.h"

#include "program/predecessors.h"

/* Blocks are numbered within the function. */
typedef struct FlowBlock {
    RegSet reads, writes; /* It reads these before writing them. */
    RegSet live_out;
    bool waiting;
} FlowBlock;

static RegSet live_before(RegSet after, RegSet reads, RegSet writes)
{
    return regset_or(regset_minus(after, writes), reads);
}

static void summarise(const Program *program, const Block *block, FlowBlock *flow)
{
    for (uint32_t i = block->bundle_count; i-- > 0;) {
        const Effects effects = bundle_effects(program, &block_bundles(program, block)[i]);

        flow->reads = live_before(flow->reads, effects.reads, effects.writes);
        flow->writes = regset_or(flow->writes, effects.writes);
    }
}

static const FlowBlock *solve(Arena *arena, const Program *program, const Function *function)
{
    FlowBlock *flow = NEW_RAW(arena, FlowBlock, function->block_count);
    uint32_t *stack = NEW_RAW(arena, uint32_t, function->block_count), depth = 0;

    for (; depth < function->block_count; depth++) {
        flow[depth] = (FlowBlock){.waiting = true};
        summarise(program, &program->blocks.at[function->first_block + depth], &flow[depth]);
        stack[depth] = depth;
    }
    const Predecessors predecessors =
        predecessors_within(arena, program, function->first_block, function->block_count);

    while (depth) {
        const uint32_t index = stack[--depth];
        FlowBlock *block = &flow[index];
        const RegSet live = live_before(block->live_out, block->reads, block->writes);

        block->waiting = false;
        PREDECESSOR_EACH (from, &predecessors, index) {
            FlowBlock *before = &flow[*from];

            if (regset_empty(regset_minus(live, before->live_out)))
                continue;
            before->live_out = regset_or(before->live_out, live);
            if (!before->waiting)
                stack[depth++] = *from;
            before->waiting = true;
        }
    }
    return flow;
}

unsigned registers_in(const Machine *machine, RegSet set, FileId file)
{
    unsigned count = 0;

    set = regset_and(set, machine->files[file].members);
    for (unsigned i = 0; i < REGSET_WORDS; i++)
        count += set.word[i] ? (unsigned)__builtin_popcountll(set.word[i]) : 0;
    return count;
}

static void note_live(const Machine *machine, RegSet live, Totals *totals)
{
    for (FileId file = 0; file < FILE_COUNT; file++) {
        const uint8_t count = (uint8_t)registers_in(machine, live, file);

        totals->live[file] = MAX(totals->live[file], count);
    }
}

static Totals totals_of(const Program *program, const Block *block, RegSet live)
{
    Totals totals = {.bundles = block->bundle_count, .bytes = block_bytes(program, block)};

    for (OpId op = block_first_op(program, block); op < block_end_op(program, block); op++)
        totals.operations += !op_is_nop(program->machine, &program->ops.at[op]);
    for (uint32_t i = block->bundle_count; i-- > 0;) {
        const Effects effects = bundle_effects(program, &block_bundles(program, block)[i]);

        note_live(program->machine, regset_or(live, effects.writes), &totals);
        live = live_before(live, effects.reads, effects.writes);
        totals.used = regset_or(totals.used, regset_or(effects.reads, effects.writes));
    }
    note_live(program->machine, live, &totals);
    return totals;
}

const Totals *totals_by_block(Arena *arena, const Program *program, FunctionId id)
{
    const Function *function = &program->functions.at[id];
    const FlowBlock *flow = solve(arena, program, function);
    Totals *totals = NEW_RAW(arena, Totals, function->block_count);

    for (uint32_t i = 0; i < function->block_count; i++)
        totals[i] =
            totals_of(program, &program->blocks.at[function->first_block + i], flow[i].live_out);
    return totals;
}

void totals_add(Totals *sum, const Totals *part)
{
    sum->operations += part->operations;
    sum->bundles += part->bundles;
    sum->bytes += part->bytes;
    sum->used = regset_or(sum->used, part->used);
    for (FileId file = 0; file < FILE_COUNT; file++)
        sum->live[file] = MAX(sum->live[file], part->live[file]);
}
