/* The registers of one side, of which only those that are written are stored. */
#include "prove/step.h"

static Value entry_variable(unsigned reg, bool stray)
{
    return make_value(1 + reg + (stray ? REG_LIMIT + 1 : 0), 0);
}

void state_start(State *state, Side side, bool counter_agreed)
{
    memset(state, 0, offsetof(State, value));
    state->side = side;
    state->counter = entry_variable(REG_LIMIT, side == AFTER && !counter_agreed);
    state->block = state->loop_head = NONE;
}

Value state_initial(Stepper *stepper, const State *state, unsigned reg)
{
    if (state->barrier != 0)
        return terms_pair(&stepper->terms, NODE_RESULT, state->barrier, reg);
    const bool stray = state->side == AFTER && !regset_has(&stepper->agreed, reg);

    stepper->read_stray |= stray;
    return entry_variable(reg, stray);
}

RegSet state_suspects(const Stepper *stepper, const State *a, const State *b, RegSet needed)
{
    RegSet suspects = regset_or(a->written, b->written);

    if (a->barrier != b->barrier)
        suspects = needed;
    else if (a->barrier == 0)
        suspects = regset_or(suspects, regset_minus(needed, stepper->agreed));
    return regset_minus(regset_and(suspects, needed), stepper->machine->sticky);
}
