/* A one-block loop of BEFORE, executed for as many iterations as AFTER needs, whatever its exit
 * test says. Whoever relies on an iteration must prove that the tests before it let it run. */
#ifndef PROVE_UNROLLING_H
#define PROVE_UNROLLING_H

#include "prove/walk.h"

/* The most iterations that a block of AFTER can start. */
enum { LEAD_LIMIT = 64 };

typedef struct Iteration {
    const State *head; /* Before it. */
    Fact repeats;      /* Its test. */
    Edge exit;
} Iteration;

struct Unrolling {
    Arena *arena;
    BlockId body;
    RegSet writes;
    VEC(Iteration) iterations; /* The last has only its head. */
    BlockId kernel;            /* The last loop of AFTER that was met, */
    uint32_t peeled;           /* and how many of its passes have been executed one by one. */
    uint32_t running;          /* How many are known to run. */
    uint32_t reach;            /* How many AFTER may ask for. */
    uint32_t first_event, event_count; /* Each iteration has as many events, */
    uint32_t value_count;              /* and as many values: */
    VEC(Value) values;    /* those of `writes` at its head, and then each that it writes. */
    uint32_t first_node;  /* Variables from this one on stand for what the loop reads. */
    LineageState lineage; /* For addresses_in. */
};

/* Makes the loop the walk's, while AFTER catches up. */
bool unrolling_open(Walk *walk, const State *head, BlockId body);
/* False if the loop is of no kind that can be unrolled. */
bool unrolling_start(Walk *walk, Unrolling *loop, Arena *arena, const State *head, BlockId body);
/* These work on the walk's loop. */
void unrolling_extend(Walk *walk, uint32_t iterations);
/* Extends it by an iteration, unless that is out of reach. */
bool unrolling_run_on(Walk *walk);
/* Puts in reach all that a block of AFTER can start. */
void unrolling_prepare(Walk *walk, BlockId after);
/* How many iterations it takes to hold every event that AFTER has done. */
uint32_t unrolling_touched(const Walk *walk);
/* Pushes the goals that say that this many iterations run. */
void unrolling_want(Walk *walk, uint32_t iterations);

/* AFTER is about to run a block. If no cut follows the loop and the facts tell how many iterations
 * are left, ends it there, sets whether every path on is proved, and returns true. */
bool unrolling_close(Walk *walk, const State *after, BlockId block, bool *proved);
/* AFTER has come to a cut: proves that BEFORE is there too, after some iteration. */
bool unrolling_arrive(Walk *walk, const State *after, const Edge *edge);
/* AFTER has come to a one-block loop of its own: proves every path on from there. */
bool unrolling_meet_loop(Walk *walk, const State *after, const Edge *edge);

/* Finds the edge that repeats a one-block loop and the one that leaves; false if it has others. */
bool loop_edges(const Edges *edges, BlockId body, Edge *repeat, Edge *exit);

#endif
