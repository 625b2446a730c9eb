/* Whether the two sides agree at the end of a walk, and if not, where and why. */
#include "prove/unrolling.h"

/* The last operation in the block that writes the register, or else the block's first bundle. */
static Span place_of(const Program *program, BlockId id, unsigned reg)
{
    if (id == NONE)
        return (Span){0};
    const Block *block = &program->blocks.at[id];

    for (OpId op = block_end_op(program, block);
         reg != NO_REG && op-- > block_first_op(program, block);)
        WRITE_EACH (access, program->machine, &program->ops.at[op])
            if (op_register(&program->ops.at[op], access) == reg)
                return program->ops.at[op].span;
    return block_bundles(program, block)->span;
}

bool walk_fail(Walk *walk, BlockId before, BlockId after, const char *reason)
{
    walk->stepper.failure = (Failure){reason,
                                      {place_of(program_of(walk, BEFORE), before, NO_REG),
                                       place_of(program_of(walk, AFTER), after, NO_REG)},
                                      NO_REG};
    return false;
}

static bool fail_at_ends(Walk *walk, const State *const state[SIDE_COUNT], const char *reason)
{
    walk_fail(walk, NONE, NONE, reason);
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Program *program = program_of(walk, side);

        if (state[side]->block != NONE)
            walk->stepper.failure.span[side] =
                block_last_bundle(program, &program->blocks.at[state[side]->block])->span;
    }
    return false;
}

static bool fail_in_register(Walk *walk, const State *const state[SIDE_COUNT], unsigned reg)
{
    walk->stepper.failure = (Failure){"may not have the same value in both", .reg = (Reg)reg};
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        walk->stepper.failure.span[side] =
            place_of(program_of(walk, side), state[side]->block, reg);
    return false;
}

static bool blocks_pair(const Walk *walk, BlockId before, BlockId after)
{
    if (before == NONE || after == NONE)
        return before == after;
    return cuts_partner(&walk->prover->cuts, BEFORE, before) == after ||
           (before == walk->start[BEFORE] && after == walk->start[AFTER]) ||
           (walk->loop != NULL && before == walk->loop->body && after == walk->twin);
}

bool walk_prove_goals(Walk *walk)
{
    const uint32_t count = walk->goals.count;

    walk->goals.count = 0;
    return facts_imply(&walk->stepper.terms, &walk->facts, walk->goals.at, count);
}

/* Makes it a goal that two words are equal; false if they plainly need not be. */
static bool want_equal(Walk *walk, Value a, Value b)
{
    if (a == b)
        return true;
    if (node_of(a) == node_of(b) || walk->facts.count == 0)
        return false;
    walk_push(walk, &walk->goals, fact_not(fact_unequal(&walk->stepper.terms, a, b)));
    return true;
}

/* Notes whether a register that differs is dead only because the ABI says so. */
static void watch_abi(Walk *walk, const State *const state[SIDE_COUNT], BlockId next, RegSet needed)
{
    Cuts *cuts = &walk->prover->cuts;
    RegSet dead = regset_and(regset_or(state[BEFORE]->written, state[AFTER]->written),
                             regset_minus(cuts->liveness->dead_at_return[cuts->function], needed));

    if (walk->used_abi || walk->prover->proof->used_abi)
        return;
    REGSET_EACH (reg, &dead)
        if (state_read(&walk->stepper, state[BEFORE], reg) ==
            state_read(&walk->stepper, state[AFTER], reg))
            regset_remove(&dead, reg);
    walk->used_abi = !regset_empty(dead) && (next == NONE || cuts_reach_return(cuts, next, dead));
}

static bool registers_agree(Walk *walk, const State *const state[SIDE_COUNT], BlockId next)
{
    Stepper *stepper = &walk->stepper;
    const Liveness *liveness = walk->prover->cuts.liveness;
    const BlockId last = state[BEFORE]->block;
    const bool leaves =
        next == NONE ||
        (last != NONE && (program_of(walk, BEFORE)->blocks.at[last].flags & BLOCK_ESCAPES));
    const RegSet needed = leaves ? liveness->out[last] : liveness->in[next];
    const RegSet suspects = state_suspects(stepper, state[BEFORE], state[AFTER], needed);
    unsigned doubted = NO_REG;

    REGSET_EACH (reg, &suspects) {
        const Value before = state_read(stepper, state[BEFORE], reg);
        const Value after = state_read(stepper, state[AFTER], reg);

        if (before == after)
            continue;
        if (register_file(stepper->machine, reg) != FILE_AR || !want_equal(walk, before, after))
            return fail_in_register(walk, state, reg);
        doubted = MIN(doubted, reg);
    }
    if (!walk_prove_goals(walk))
        return doubted != NO_REG ? fail_in_register(walk, state, doubted)
                                 : fail_at_ends(walk, state, "the loops may not run equally often");
    watch_abi(walk, state, next, needed);
    return true;
}

bool walk_all_done(Walk *walk, uint32_t end, BlockId after)
{
    const Event *undone = trace_first_undone(walk->stepper.trace, end);

    if (undone == NULL)
        return true;
    walk_fail(walk, NONE, after, "something that the original does is missing");
    walk->stepper.failure.span[BEFORE] = undone->op->span;
    return false;
}

/* A new loop instruction ends any zero-overhead loop that a caller is in, as only the ABI allows.
 */
static bool spares_outer_loops(Walk *walk, const State *const state[SIDE_COUNT])
{
    const Cuts *cuts = &walk->prover->cuts;

    if (state[AFTER]->loop_head == NONE || state[BEFORE]->loop_head != NONE)
        return true;
    walk->used_abi = true;
    return !regset_empty(cuts->liveness->dead_at_return[cuts->function]) ||
           walk_fail(walk, NONE, state[AFTER]->loop_head,
                     "a caller may be using the loop registers");
}

static bool states_agree(Walk *walk, const State *const state[SIDE_COUNT],
                         const Edge *const edge[SIDE_COUNT], uint32_t end)
{
    const BlockId next = edge[BEFORE]->block;

    if (!blocks_pair(walk, next, edge[AFTER]->block) ||
        (next == NONE && edge[BEFORE]->away != edge[AFTER]->away))
        return fail_at_ends(walk, state, "control may not go the same way in both");
    if (!walk_all_done(walk, end, state[AFTER]->block))
        return false;
    if (walk->stepper.trace->progress.high > end)
        return fail_at_ends(walk, state, "this may do more iterations than the original");
    if (next != NONE && cuts_counter_live(&walk->prover->cuts, next) &&
        (!blocks_pair(walk, state[BEFORE]->loop_head, state[AFTER]->loop_head) ||
         !want_equal(walk, edge[BEFORE]->counter, edge[AFTER]->counter)))
        return fail_at_ends(walk, state, "the loops may not run equally often");
    return spares_outer_loops(walk, state) && registers_agree(walk, state, next);
}

bool walk_agree(Walk *walk, const State *const state[SIDE_COUNT],
                const Edge *const edge[SIDE_COUNT], uint32_t end)
{
    const bool read_stray = walk->stepper.read_stray;
    const bool agree = states_agree(walk, state, edge, end);

    walk->goals.count = 0;
    walk->stepper.read_stray = read_stray;
    walk->arrival[BEFORE] = edge[BEFORE]->block;
    walk->arrival[AFTER] = edge[AFTER]->block;
    return agree;
}
