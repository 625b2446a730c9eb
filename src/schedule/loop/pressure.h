/* What a loop's values ask of the register files, at one interval. */
#ifndef SCHEDULE_LOOP_PRESSURE_H
#define SCHEDULE_LOOP_PRESSURE_H

#include "schedule/loop/table.h"

typedef struct Pressure {
    int32_t *least; /* By web: the shortest that its instances can live. */
    int32_t copies,
        most_copies; /* Of the kernel: what the longest of those needs, and the limit. */
    uint32_t weight[FILE_COUNT]; /* What a cycle of a lifetime costs: more in a scarcer file. */
    int32_t stretch[FILE_COUNT]; /* How much longer than the least the file can afford each. */
    bool counted[FILE_COUNT];    /* Whether the file has run out. */
} Pressure;

/* False if a file cannot hold its values, whatever the schedule; that is then *scarce. */
bool pressure_estimate(const Table *table, Pressure *pressure, FileId *scarce);

/* Whether no value outlives so many copies of the kernel. */
bool lifetimes_within(const Table *table, int32_t copies);

/* The time until which an instance of a web that is not steady holds its register, given that of
 * each step. */
static inline int32_t web_end(const Web *web, const int32_t *time, int32_t interval)
{
    int32_t end = INT32_MIN;

    for (const Touch *touch = web->touches.at; touch < web->touches.at + web->touches.count;
         touch++)
        end = MAX(end, time[touch->step] + touch->lag * interval + touch->writes);
    return end;
}

/* Gives a complete schedule the best stages for its rows. */
void table_stage(Table *table, const Pressure *pressure);
/* Improves a complete schedule by so many moves of local search, and puts its first operation in
 * stage 0. Returns how many values too many there are in the counted files, summed over the rows;
 * it stops early if that falls to 0. */
int32_t table_tighten(Table *table, const Pressure *pressure, uint32_t moves);

#endif
