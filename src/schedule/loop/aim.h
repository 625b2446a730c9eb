/* How short a schedule and its lifetimes are meant to be, as limits on the times of its nodes. */
#ifndef SCHEDULE_LOOP_AIM_H
#define SCHEDULE_LOOP_AIM_H

#include "schedule/loop/pressure.h"

enum { FAR = 1 << 20 }; /* Twice any time. */

typedef struct Aim {
    const Table *table;
    const Pressure *pressure;
    int32_t copies; /* No value lives for more intervals than this, */
    int32_t leeway; /* nor, in a counted file, for more than this beyond its stretch. */
    int32_t stages; /* 0 if the aim has been dropped. */
    uint32_t concessions;
    Paths paths, back;        /* With those limits; and the same, from each node's end. */
    int32_t *floor, *ceiling; /* By node: its earliest and latest time. */
} Aim;

/* The fewest copies and stages that the dependences allow. */
Aim aim_highest(const Table *table, const Pressure *pressure);
void aim_lower(Aim *aim);
/* Leaves only the edges on recurrences, as table_settle can meet any other afterwards. */
void aim_drop(Aim *aim);

/* Narrows the window of each node, given that one of them has this time. */
static inline void aim_narrow(const Aim *aim, int32_t *low, int32_t *high, uint32_t node,
                              int32_t time)
{
    times_raise(low, paths_row(&aim->paths, node), time, aim->paths.width);
    times_lower(high, paths_row(&aim->back, node), time, aim->paths.width);
}

#endif
