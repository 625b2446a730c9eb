/* The block scheduler works on windows: sequences of operations, short enough that quadratic
 * steps stay cheap. */
#ifndef SCHEDULE_WINDOW_H
#define SCHEDULE_WINDOW_H

#include "schedule/address.h"
#include "schedule/graph.h"
#include "schedule/profile.h"
#include "schedule/schedule.h"

enum { WINDOW_LIMIT = 256 };

typedef struct Window {
    const Pass *pass;
    const Op *ops; /* They have the block's meaning one at a time. */
    uint32_t count;
    const Lineages *lineages;
    const Footprint *footprints; /* By operation; set for those that touch memory. */
    RegSet live_after, untouchable;
    Pending entry;
    Demand demand;
    bool single_issue; /* Bundles would cost bytes that cannot be spared. */
} Window;

/* A graph with its surroundings: node i issues no sooner than release[i], and the schedule's
 * length, which counts the stall that it leaves behind, is at least cycle[i] + tail[i]. */
typedef struct Problem {
    Graph graph;
    int32_t *release, *tail;
} Problem;

typedef struct Plan {
    int32_t *cycle;
    int32_t length;
} Plan;

/* depend.c: `ops` are the window's, perhaps renamed or in other forms. Edges are in `to` order. */
Problem problem_build(Arena *arena, const Window *window, const Op *ops);

/* list.c */
/* The length that the edges alone demand. */
int32_t critical_path(Arena *arena, const Problem *problem);
/* Stops trying as soon as it reaches `bound`. */
Plan plan_by_list(Arena *arena, const Problem *problem, int32_t bound);
/* A plan that is no longer and ends no later, with everything as late as it can be; or none. */
Plan plan_late(Arena *arena, const Problem *problem, const Plan *plan);
int32_t plan_length(const Problem *problem, const int32_t *cycle);
/* The cycle after the last that issues anything. */
int32_t plan_end(const Problem *problem, const int32_t *cycle);

/* compact.c: moves operations so as to take fewer bytes and no more cycles. */
void plan_compact(Arena *arena, const Problem *problem, Plan *plan);

/* rename.c: gives short-lived values registers of their own. Returns whether any changed. */
bool rename_registers(Arena *arena, const Window *window, Op *ops);

/* fold.c: frees accesses from the updates of their bases. Returns whether it could. */
bool fold_offsets(Arena *arena, const Window *window, Window *folded);

/* early.c: uses the forms that compute at the address stage; if `eager`, even where only a busy
 * schedule would show a gain. Returns whether any changed. */
bool choose_early_forms(const Window *window, Op *ops, bool eager);
/* Puts back from `plain` each that the plan does not need. Returns whether any changed. */
bool drop_idle_early_forms(const Window *window, const Plan *plan, const Op *plain, Op *ops);

typedef VEC(Packet) Packets;

/* window.c: appends a packet for each operation at most, and for each copy that it adds. Returns
 * the plan's length if none shorter is possible, otherwise 0. */
uint32_t window_schedule(Arena *arena, const Window *window, Packet *packets, uint32_t *count);

#endif
