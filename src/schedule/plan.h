/* A window as a problem in scheduling, and the ways of solving one. */
#ifndef SCHEDULE_PLAN_H
#define SCHEDULE_PLAN_H

#include "schedule/graph.h"
#include "schedule/window.h"

/* The way that time runs. */
typedef enum Direction { FORWARD, BACKWARD, DIRECTION_COUNT } Direction;

enum { NO_ARC = 0 };

/* cycle(end[FORWARD]) >= cycle(end[BACKWARD]) + latency. Two tasks have one arc at most. */
typedef struct Arc {
    uint16_t end[DIRECTION_COUNT];
    int16_t latency;
    uint16_t next[DIRECTION_COUNT]; /* The next that leaves the same task in that direction. */
} Arc;

/* An operation with its surroundings: it issues no sooner than `release`, and the schedule's
 * length, which counts the stall that it leaves behind, is at least its cycle + `tail`. */
typedef struct Task {
    Node node;
    int32_t release, tail;
    int32_t head, height; /* The same two, with all that the arcs imply. */
    uint16_t first_arc[DIRECTION_COUNT], arc_count[DIRECTION_COUNT];
} Task;

/* Lengths that no plan can beat. */
typedef struct Bounds {
    int32_t resources; /* In any order, and whatever the forms and registers. */
    int32_t renamed;   /* If no register were ever reused. */
    int32_t length;    /* As it is. */
} Bounds;

typedef struct Problem {
    const Machine *machine;
    Task *tasks; /* In the window's order. */
    uint32_t count;
    VEC(Arc) arcs; /* By their later end, after one that stands for NO_ARC. */
    Bounds bounds;
} Problem;

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument. */
#define ARC_EACH(arc, problem, task, direction)                                                    \
    for (const Arc *arc##_none = (problem)->arcs.at,                                               \
                   *arc = arc##_none + (task)->first_arc[direction];                               \
         (arc) != arc##_none; (arc) = arc##_none + (arc)->next[direction])
/* NOLINTEND(bugprone-macro-parentheses) */

static inline int32_t task_duration(const Task *task)
{
    return 1 + task->node.extra_cycles;
}

typedef struct Plan {
    int32_t *cycle; /* By task. */
    int32_t length;
    int32_t end; /* The cycle after the last that issues anything. */
} Plan;

/* depend.c: `ops` are the window's, perhaps renamed or in other forms. */
Problem problem_build(Arena *arena, const Window *window, const Op *ops);

/* plan.c */
/* Sets the heights and the bounds, given the length of the longest path of true dependences. */
void problem_bound(Problem *problem, const Permits *permits, int32_t true_path);
Graph problem_graph(Arena *arena, const Problem *problem);
Plan plan_from_cycles(const Problem *problem, int32_t *cycle);

/* list.c */
/* Stops trying as soon as it reaches the bound. */
Plan plan_by_list(Arena *arena, const Problem *problem);
/* A plan that is no longer and ends no later, with everything as late as it can be; or none. */
Plan plan_late(Arena *arena, const Problem *problem, const Plan *plan);

/* compact.c: moves operations so as to take fewer bytes and no more cycles. */
void plan_compact(Arena *arena, const Problem *problem, Plan *plan);

/* early.c: puts back from `plain` each early form that the plan does not need. Returns whether any
 * changed. */
bool drop_idle_early_forms(const Window *window, const Plan *plan, const Op *plain, Op *ops);

#endif
