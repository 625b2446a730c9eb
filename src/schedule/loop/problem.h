/* One way of rewriting a loop's body, as a scheduling problem. */
#ifndef SCHEDULE_LOOP_PROBLEM_H
#define SCHEDULE_LOOP_PROBLEM_H

#include "program/timing.h"
#include "schedule/graph.h"
#include "schedule/loop/site.h"

/* Halves, thirds, quarters and fifths of a bundle are all whole at this scale. */
enum { BOUND_SCALE = 60 };
/* A kernel that a branch closes counts down, and branches. */
enum { CLOSING_STEPS = 2 };

typedef enum Pointers {
    POINTERS_KEPT,
    POINTERS_FOLDED, /* As few updates as will do, in post-increments where there are such. */
    POINTERS_SPLIT,  /* Likewise, with pointers of their own for the stores and for half the loads.
                      */
    POINTERS_COUNT,
} Pointers;

typedef struct Style {
    uint8_t unroll;
    uint8_t pointers; /* Pointers */
    bool eager;       /* Take `.a` forms even where they fit fewer slots. */
    bool literal;     /* Keep every operation in the body. */
    bool
        shares_shifts; /* The unrolled iterations take their turns at each shift amount together. */
    uint8_t thrift;    /* How many times to halve the invariant operations that are hoisted. */
    uint8_t fixed_files; /* A bit for each file whose registers keep their names. */
} Style;

typedef struct Touch {
    uint32_t step;
    int32_t lag;
    uint8_t operand;
    bool reads, writes;
} Touch;

/* A value and those that overwrite it in place, which all need the same register. */
typedef struct Web {
    FileId file;
    bool steady;   /* It has one instance for the whole loop: an accumulator or an invariant. */
    uint32_t head; /* Unless steady, the step that starts each instance. */
    VEC(Touch) touches; /* By the kernel's steps. */
} Web;

/* After iteration i, the input has instance i - lag of a web in a register. */
typedef struct Carry {
    Reg home;
    Binding binding;
    uint32_t step;    /* What wrote the value there, or NONE if that was hoisted, */
    uint8_t distance; /* and how many iterations earlier. */
    bool enters;      /* The body reads it before writing it. */
} Carry;

typedef VEC(uint32_t) Indexes;

typedef struct Problem {
    const Site *site;
    Style style;
    bool passed_over;  /* An eager style would have taken more `.a` forms. */
    Ops before, after; /* Set pointers up, and put them back. */
    Steps hoisted, steps;
    RegSet fixed; /* Registers that keep their names. */
    RegSet pool;  /* Those that webs may take. */
    VEC(Web) webs;
    VEC(Carry) carries;
    Graph graph;         /* A node for each step; the edges are in the order of their sources. */
    uint32_t *first_out; /* By node, and one more: where its edges start. */
    uint32_t *first_in, *in; /* Likewise, into a list of edge numbers. */
    /* In cycles for each iteration of the input. */
    Rate resource, recurrence;
    const char *limit;
    uint32_t extra_cycles; /* What relaxed lines take beyond their rows; in the resource bound. */
    Indexes cycle;         /* The edges of the longest recurrence, in order. */
    bool with_lone;        /* That bound includes the cycles of lone operations. */
} Problem;

/* NULL if the style cannot be applied, or gives nothing that a plainer one does not. */
Problem *problem_create(Arena *arena, const Site *site, Style style);

/* The body as it stands, branch and all, for its bounds only. The site need only have been read. */
Problem *problem_as_written(Arena *arena, const Site *site);

/* The stages of making one. The first returns whether it changed anything. */
bool pointers_rewrite(Arena *arena, Problem *problem);
void webs_build(Arena *arena, Problem *problem);
void dependences_build(Arena *arena, Problem *problem);
void bounds_compute(Arena *arena, Problem *problem);

/* Whether some operation would have to come after itself within one iteration. */
bool bounds_infinite(Arena *arena, const Graph *graph);
/* Raises the recurrence bound by the cycles that lone operations keep from the chain's others. */
void bounds_count_lone(Arena *arena, Problem *problem);
/* The resource bound of the input's own operations, without those that the pipeliner added. */
Rate problem_floor(Arena *arena, const Problem *problem);

static inline uint32_t problem_registers(const Problem *problem, FileId file)
{
    return regset_size(regset_and(problem->pool, problem->site->machine->files[file].members));
}

/* The steps that close a pass come after these. */
static inline uint32_t problem_staged_steps(const Problem *problem)
{
    return problem->steps.count - (problem->site->branch ? CLOSING_STEPS : 0);
}

/* The least that an edge's end issues after its start. */
static inline int32_t edge_gap(const Edge *edge, int32_t interval)
{
    return edge->latency - edge->distance * interval;
}

static inline bool rate_less(Rate a, Rate b)
{
    return (uint64_t)a.cycles * b.iterations < (uint64_t)b.cycles * a.iterations;
}

/* The cycles that so many iterations take, rounded up. */
static inline uint32_t rate_whole_cycles(Rate rate, unsigned iterations)
{
    return (rate.cycles * iterations + rate.iterations - 1) / rate.iterations;
}

static inline Rate problem_bound(const Problem *problem)
{
    return rate_less(problem->resource, problem->recurrence) ? problem->recurrence
                                                             : problem->resource;
}

/* Division that rounds down, and its remainder. */
static inline int32_t floor_divide(int32_t value, int32_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int32_t floor_modulo(int32_t value, int32_t divisor)
{
    return value - floor_divide(value, divisor) * divisor;
}

#endif
