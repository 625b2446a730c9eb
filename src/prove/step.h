/* Executes a block symbolically, from the effects that the tables give its operations. */
#ifndef PROVE_STEP_H
#define PROVE_STEP_H

#include "program/pairing.h"
#include "prove/facts.h"
#include "prove/trace.h"

typedef struct State {
    Side side;
    BlockId block;     /* The last one executed. */
    Value barrier;     /* The last one passed, or 0. */
    Value counter;     /* The repeats that a zero-overhead loop has still to make. */
    BlockId loop_head; /* Of the last loop instruction passed, or NONE. */
    RegSet written;    /* Since the barrier or the start; only these have a `value`. */
    Value value[REG_LIMIT];
} State;

/* One way on from a block. */
typedef struct Edge {
    Fact when[2];
    unsigned fact_count;
    BlockId block;
    Value away;    /* If the block is NONE: how and where control leaves. */
    Value counter; /* State.counter, on this way. */
} Edge;

typedef struct Edges {
    Edge at[SUCCESSOR_LIMIT];
    unsigned count;
} Edges;

typedef struct Failure {
    const char *reason;
    Span span[SIDE_COUNT];
    Reg reg; /* The subject of the reason, or NO_REG. */
} Failure;

typedef struct Write {
    Reg reg;
    Value value;
} Write;

/* What a side's block does besides reading. Every slot reads before any writes, so these take
 * effect at the end of their bundle. */
typedef struct Deferred {
    VEC(Write) writes;  /* All of the last block's, in order. */
    VEC(Event) changes; /* Of the bundle in hand. */
} Deferred;

typedef struct Stepper {
    const Pairing *pairing;
    const Machine *machine;
    Terms terms;
    Trace *trace;
    RegSet agreed;     /* These start out the same on both sides, and others as they please. */
    RegSet loop_state; /* Empty unless the function looks at it. */
    bool fold;
    bool read_stray; /* AFTER has read a register that did not start out the same. */
    Failure failure;
    Deferred deferred[SIDE_COUNT]; /* BEFORE may run on in the midst of a bundle of AFTER. */
} Stepper;

void state_start(State *state, Side side, bool counter_agreed);
/* The value of a register that has not been written. */
Value state_initial(Stepper *stepper, const State *state, unsigned reg);
/* The members of `needed` that may hold different values in the two states. */
RegSet state_suspects(const Stepper *stepper, const State *a, const State *b, RegSet needed);

static inline Value state_read(Stepper *stepper, const State *state, unsigned reg)
{
    return regset_has(&state->written, reg) ? state->value[reg]
                                            : state_initial(stepper, state, reg);
}

static inline void state_write(State *state, unsigned reg, Value value)
{
    regset_add(&state->written, reg);
    state->value[reg] = value;
}

/* The operation's symbol plus its last immediate; for a literal load, the literal there. */
Value step_symbol(Stepper *stepper, Side side, const Op *op);
/* BEFORE adds to the trace, and never fails; `lineages` has that of each operation's address, or is
 * NULL. AFTER fails if it departs from the trace. */
bool step_block(Stepper *stepper, State *state, BlockId id, const Lineage *lineages, Edges *edges);

#endif
