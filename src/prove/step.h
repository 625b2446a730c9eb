/* Executes a block symbolically, from the effects that the tables give its operations. */
#ifndef PROVE_STEP_H
#define PROVE_STEP_H

#include "program/pairing.h"
#include "prove/facts.h"
#include "prove/trace.h"

enum { GATHER_LIMIT = 16 };

typedef struct State {
    Side side;
    BlockId block;     /* The last one executed. */
    Value barrier;     /* The last one passed, or 0. */
    Value counter;     /* The repeats that a zero-overhead loop has still to make. */
    BlockId loop_head; /* Of the last loop instruction passed, or NONE. */
    LineageState lineage;
    Lineage gathered[GATHER_LIMIT]; /* By gather register: where its contents come from. */
    RegSet written;                 /* Since the barrier or the start; only these have a `value`. */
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

typedef VEC(Value) Values;

typedef struct Stepper {
    const Pairing *pairing;
    const Machine *machine;
    Terms terms;
    Trace *trace;
    RegSet agreed;     /* These start out the same on both sides, and others as they please. */
    RegSet sticky;     /* Flags, which live in the trace instead. */
    RegSet loop_state; /* Empty unless the function looks at it. */
    bool fold, follow_lineage;
    bool read_stray; /* AFTER has read a register that did not start out the same. */
    bool logging;    /* Each value that is written goes to the log. */
    Values log;
    Failure failure;
    /* Of the bundle in hand. */
    VEC(Write) writes;
    VEC(Event) changes;
} Stepper;

void state_start(State *state, Side side, bool counter_agreed);
Value state_read(Stepper *stepper, const State *state, unsigned reg);
/* The members of `needed` that may hold different values in the two states. */
RegSet state_suspects(const Stepper *stepper, const State *a, const State *b, RegSet needed);

static inline void state_write(State *state, unsigned reg, Value value)
{
    regset_add(&state->written, reg);
    state->value[reg] = value;
}

/* The operation's symbol plus its last immediate; for a literal load, the literal there. */
Value step_symbol(Stepper *stepper, Side side, const Op *op);
/* BEFORE adds to the trace, and never fails. AFTER fails if it departs from the trace. */
bool step_block(Stepper *stepper, State *state, BlockId id, Edges *edges);

#endif
