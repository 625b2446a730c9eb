/* Proves one cut: from states that agree there, every pair of paths that the two programs can take
 * together does the same things and agrees at the next cut, or leaves in the same way. */
#ifndef PROVE_WALK_H
#define PROVE_WALK_H

#include "prove/addresses.h"
#include "prove/cuts.h"
#include "prove/step.h"

/* What an attempt may use. Assumptions are taken up only where a proof without them has failed. */
typedef enum Means {
    MEANS_NOALIAS = 1 << 0,
    MEANS_TRIPS = 1 << 1,
    MEANS_FOLDING = 1 << 2,
    MEANS_END = 1 << 3,
} Means;

/* What the walks of one function share. */
typedef struct Prover {
    Cuts cuts;
    Proof *proof;
    unsigned means; /* Those that could help. */
    RegSet loop_state;
    Addresses addresses;
} Prover;

typedef struct Unrolling Unrolling;

typedef struct Walk {
    Prover *prover;
    Stepper stepper;
    Trace trace;
    Facts facts; /* Of the paths so far. */
    Facts goals; /* That an agreement still hangs on. */
    BlockId start[SIDE_COUNT];
    unsigned means, blocks_left, guesses_left;
    /* AFTER waits here while BEFORE runs ahead. */
    const State *after;
    BlockId after_block;
    /* Where BEFORE has got to: the ways out of its last block, or else a loop. */
    const State *before;
    const Edge *exits;
    unsigned exit_count;
    Unrolling *loop;
    BlockId twin;     /* A block of AFTER that is proved to do an iteration of that loop. */
    struct Walk *sub; /* For proving so. */
    /* What the attempt has relied on, */
    VEC(const Annotation *) annotations;
    bool used_abi;
    /* or where it failed. */
    BlockId arrival[SIDE_COUNT];
} Walk;

Walk *walk_create(Prover *prover);
/* Adds the assumptions to the proof, or leaves a failure in the stepper. */
bool walk_prove(Walk *walk, BlockId before, BlockId after);

/* The rest is for the parts of a walk. */

/* Whether a walk ends on coming to the block. */
bool walk_stops_at(const Walk *walk, Side side, BlockId block);
/* Follows AFTER along an edge, to the end of every path. The state may get the edge's counter. */
bool walk_follow(Walk *walk, State *after, const Edge *edge);
/* Executes a block of AFTER, from one state into another. */
bool walk_step_after(Walk *walk, const State *from, BlockId block, State *to, Edges *edges);
/* Executes a block of AFTER, and follows each edge. */
bool walk_run_after(Walk *walk, const State *after, BlockId block);
/* Runs AFTER from where it waits. */
bool walk_catch_up(Walk *walk);
/* BEFORE leaves its loop by the edge and runs on, while AFTER waits at the block. */
bool walk_leave_loop(Walk *walk, const State *before, const Edge *exit, const State *after,
                     BlockId block);
/* Whether the programs agree after taking these edges, given that the trace should be done up to
 * `end`. Any goals that the caller has pushed are proved too. */
bool walk_agree(Walk *walk, const State *const state[SIDE_COUNT],
                const Edge *const edge[SIDE_COUNT], uint32_t end);
/* Whether AFTER, now at the block, has done all that it must of the trace before `end`. */
bool walk_all_done(Walk *walk, uint32_t end, BlockId after);
/* Whether the facts imply the goals, which it clears. */
bool walk_prove_goals(Walk *walk);
/* Records a failure at the start of the blocks, which may be NONE. Returns false. */
bool walk_fail(Walk *walk, BlockId before, BlockId after, const char *reason);
void walk_assume(Walk *walk, const Annotation *annotation);

static inline const Program *program_of(const Walk *walk, Side side)
{
    return walk->stepper.pairing->program[side];
}

static inline void walk_push(Walk *walk, Facts *facts, Fact fact)
{
    VEC_PUSH(walk->prover->cuts.arena, *facts, fact);
}

#endif
