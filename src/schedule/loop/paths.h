/* The least time from each node of a modulo schedule to each other, at one interval. */
#ifndef SCHEDULE_LOOP_PATHS_H
#define SCHEDULE_LOOP_PATHS_H

#include "schedule/loop/problem.h"

/* Rows are padded to whole LANES, so that the compiler can vectorise the loops over them. */
enum { LANES = 4, NO_PATH = -(1 << 26) };

typedef struct Paths {
    uint32_t count, width;
    int32_t *length; /* [a * width + b]: the least that b issues after a, or about NO_PATH. */
} Paths;

/* With no path at all. */
Paths paths_create(Arena *arena, uint32_t count);
/* By the dependences alone. The interval must be no less than the recurrence bound. */
Paths paths_find(Arena *arena, const Problem *problem, int32_t interval);
/* Adds that `to` issues at least `gap` cycles after `from`. False if it cannot. */
bool paths_add(Paths *paths, uint32_t from, uint32_t to, int32_t gap);
void paths_copy(Paths *copy, const Paths *paths);
void paths_reverse(Paths *reversed, const Paths *paths);
/* Keeps only the paths that lie on a recurrence. */
void paths_keep_cycles(Paths *paths);

static inline int32_t *paths_row(const Paths *paths, uint32_t node)
{
    return paths->length + (size_t)node * paths->width;
}

static inline bool paths_lead(const Paths *paths, uint32_t from, uint32_t to)
{
    return paths_row(paths, from)[to] > NO_PATH / 2;
}

/* Whether the two are on one recurrence. */
static inline bool paths_circle(const Paths *paths, uint32_t a, uint32_t b)
{
    return paths_lead(paths, a, b) && paths_lead(paths, b, a);
}

/* The width itself, in a form that tells the compiler so. */
static inline size_t whole_lanes(size_t width)
{
    return width / LANES * LANES;
}

/* Raises each time to `start` plus the path to it. */
static inline void times_raise(int32_t *restrict times, const int32_t *restrict path, int32_t start,
                               uint32_t width)
{
    for (size_t i = 0; i < whole_lanes(width); i++)
        times[i] = MAX(times[i], start + path[i]);
}

/* Lowers each time to `end` less the path from it. */
static inline void times_lower(int32_t *restrict times, const int32_t *restrict path, int32_t end,
                               uint32_t width)
{
    for (size_t i = 0; i < whole_lanes(width); i++)
        times[i] = MIN(times[i], end - path[i]);
}

#endif
