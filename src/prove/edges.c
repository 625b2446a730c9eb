#include "prove/edges.h"

#include "prove/scalar.h"

static Fact condition_of(Stepper *stepper, const Issue *control)
{
    if (control->info->condition == CONDITION_UNKNOWN)
        return (Fact){0, terms_pair(&stepper->terms, NODE_TEST, control->application, 0), true};
    return scalar_condition(&stepper->terms, control->info->condition, control->operand[0],
                            control->operand[1]);
}

/* The edge to a control operation's label, or to wherever else it goes. */
static Edge taken_edge(Stepper *stepper, const State *state, const Block *block,
                       const Issue *control)
{
    const unsigned last = control->info->operand_count - 1U;
    Edge edge = {.block = block->target, .away = control->application, .counter = state->counter};

    if (edge.block == NONE && last < OPERAND_LIMIT && is_edge_label(control->info, last))
        edge.away = control->op->symbol == NONE ? terms_fresh(&stepper->terms)
                                                : step_symbol(stepper, state->side, control->op);
    return edge;
}

/* Falling off a block's end, which a zero-overhead loop may turn into a repeat. */
static void add_fall(Stepper *stepper, State *state, const Block *block, Edge fall, Edges *edges)
{
    if (block->loop_head != NONE &&
        (state->loop_head == NONE || state->loop_head == block->loop_head)) {
        const Fact more = {0, state->counter, true};
        Edge *repeat = &edges->at[edges->count++];

        *repeat = fall;
        repeat->block = block->loop_head;
        repeat->counter = plus_constant(state->counter, UINT32_MAX);
        repeat->when[repeat->fact_count++] = more;
        fall.when[fall.fact_count++] = fact_not(more);
        REGSET_EACH (reg, &stepper->loop_state)
            state_write(state, reg,
                        terms_pair(&stepper->terms, NODE_LOOP_STATE,
                                   state_read(stepper, state, reg), state->counter));
    }
    edges->at[edges->count++] = fall;
}

void edges_find(Stepper *stepper, State *state, const Block *block, const Issue *control,
                Edges *edges)
{
    const Action action = control->op == NULL ? ACTION_NOP : control->info->action;
    Edge fall = {.block = block->next};

    edges->count = 0;
    if (action == ACTION_JUMP || action == ACTION_RETURN) {
        edges->at[edges->count++] = taken_edge(stepper, state, block, control);
        return;
    }
    if (action == ACTION_LOOP) {
        state->counter = plus_constant(control->operand[0], UINT32_MAX);
        state->loop_head = block->next;
    }
    if ((action == ACTION_BRANCH || action == ACTION_LOOP) &&
        control->info->condition != CONDITION_NEVER) {
        Edge *taken = &edges->at[edges->count++];

        *taken = taken_edge(stepper, state, block, control);
        taken->when[taken->fact_count++] = condition_of(stepper, control);
        fall.when[fall.fact_count++] = fact_not(taken->when[0]);
    }
    if (fall.block == NONE)
        fall.away =
            terms_pair(&stepper->terms, NODE_EVENT, 0,
                       control->op == NULL || action == ACTION_BRANCH ? 0 : control->application);
    fall.counter = state->counter;
    add_fall(stepper, state, block, fall, edges);
}
