/* Random states seldom take a rare branch, end a loop soon, or make two pointers meet. The search
 * runs a trial, picks the first thing in it that it would rather were otherwise, finds the words
 * of the input that this came from, and changes one so that the run so far stays the same. */
#ifndef EXECUTE_TRIAL_SEARCH_H
#define EXECUTE_TRIAL_SEARCH_H

#include "execute/trial/duel.h"

typedef enum Aim {
    AIM_OUTCOME,   /* The branch goes the other way. */
    AIM_STAY,      /* Likewise, and if it can, for many more iterations. */
    AIM_GAP,       /* What the branch or loop compares differs by `gap`. */
    AIM_JUMP,      /* The computed jump goes nearer to the focus. */
    AIM_REPAIR,    /* The fault does not happen. */
    AIM_COLLISION, /* The two accesses have one address. */
} Aim;

typedef struct Goal {
    Aim aim;
    Moment moment;
    int32_t gap;
    Swap swap;
} Goal;

enum { CAUSE_LIMIT = 6 };

typedef struct Causes {
    Key key[CAUSE_LIMIT];
    unsigned count;
} Causes;

/* What the search keeps for each block of BEFORE. */
typedef struct Tally {
    uint32_t distance; /* To the focus, in blocks; NONE if there is no way. */
    uint32_t passes;   /* Since its branch last went the other way. */
    uint32_t wear;     /* From the goals pursued there in this walk. */
    uint32_t misses;   /* Goals there that have failed since one was met, while exploring. */
    uint32_t foothold; /* The explorer's way to it, from 1. */
    bool last_taken, seen;
} Tally;

typedef struct Explorer Explorer;

typedef struct Search {
    Duel *duel;
    Input input;
    Tally *tally;
    VEC(BlockId) worn;
    uint64_t random;
    uint64_t work_limit; /* For Duel.work. */
    Verdict verdict;     /* Of the last walk's last trial. */
    Explorer *explorer;  /* NULL in a region. */
} Search;

typedef struct Course {
    uint32_t trips;    /* The focus's loops are to run so many times more than they must. */
    uint32_t settled;  /* So many visits are left as they are, */
    uint32_t foreseen; /* and so many after them probably need no steering. */
} Course;

/* The focus is the blocks at distance 0: where the two sides differ. At first it is empty. */
Search search_start(Duel *duel);
/* Steers the input so that the focus is reached. Returns true as soon as a trial proves a
 * difference. */
bool search_walk(Search *search, Course course);

/* sweep.c: for a region. One walk from the input of that number, */
bool search_region_once(Search *search, uint32_t number, uint32_t trips);
/* or as many as it takes; `passes` gets how often each block of AFTER has run in a row. A
 * thorough sweep does the vector work at every count. */
bool search_sweep(Search *search, Arena *arena, bool thorough, const uint32_t **passes);

/* explore.c: makes walks until one returns true, or about so many operations have been run. */
bool search_explore(Search *search, uint64_t work);
/* Takes note of the last trial, and returns whether it came to a new block. */
bool explorer_observe(Search *search);

/* slice.c: adds the words of the input that the last run of BEFORE computed the step's address
 * from, or if it has none, its sources. */
void slice_causes(const Duel *duel, Moment moment, Causes *causes);
/* steer.c: the goal is about the last run. Leaves the input as it was if it fails. */
bool steer(Search *search, const Goal *goal);

#endif
