/* Guesses a kernel's invariant from its first passes. Nothing here is trusted: induction.c checks
 * that the guess holds at first, and that each pass keeps it. */
#ifndef PROVE_GUESS_H
#define PROVE_GUESS_H

#include "prove/unrolling.h"

enum { SAMPLES = 3, COUNTER = REG_LIMIT };

/* AFTER at the start of the kernel's first passes. */
typedef struct Samples {
    unsigned count; /* At least two. */
    State state[SAMPLES];
    uint32_t touched[SAMPLES]; /* Iterations begun by then. */
    uint32_t peeled;           /* Passes made before these. */
    uint32_t searched;         /* Iterations in which AFTER's values are looked for. */
    RegSet inputs;             /* What a pass reads before it writes. */
} Samples;

typedef enum ClaimKind { CLAIM_NOTHING, CLAIM_STRIDES, CLAIM_FOLLOWS, CLAIM_SAME } ClaimKind;

typedef struct Claim {
    ClaimKind kind;
    union {
        Value stride;
        uint32_t position; /* Of what it follows, among the loop's values from the origin on. */
        unsigned twin;     /* The register that it is the same as, but for a constant. */
    };
} Claim;

/* The header of induction.c says what this means. */
typedef struct Invariant {
    uint32_t unroll, origin, horizon;
    Claim claims[SIDE_COUNT][COUNTER + 1]; /* For COUNTER, and each register written by then. */
} Invariant;

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument. */
/* Each register of the set, and then COUNTER. */
#define CLAIMED_EACH(reg, set)                                                                     \
    for (unsigned reg = regset_next((set), 0); (reg) <= COUNTER;                                   \
         (reg) = (reg) == COUNTER ? COUNTER + 1 : regset_next((set), (reg) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* For the walk's loop and the invariant's `unroll`. A value that could be described either way is
 * said to follow BEFORE's if that is preferred, and otherwise to stride. */
void guess_invariant(Walk *walk, const Samples *samples, bool prefer_following,
                     Invariant *invariant);
/* The pass at which the kernel's test first fails, from the test at `pass`; false if there is no
 * telling. */
bool guess_last_pass(Terms *terms, Fact test, Value pass, Value *last);

static inline Value value_in(Walk *walk, const State *state, unsigned reg)
{
    return reg == COUNTER ? state->counter : state_read(&walk->stepper, state, reg);
}

/* The value, plus the constant by which `follower` is ahead of `leader`. */
static inline Value in_step(Value value, Value leader, Value follower)
{
    return plus_constant(value, constant_of(follower) - constant_of(leader));
}

#endif
