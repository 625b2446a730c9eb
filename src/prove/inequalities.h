/* Linear inequalities over the integers, by Fourier-Motzkin elimination. Whatever overflows or
 * does not fit is left out, which only admits more solutions. */
#ifndef PROVE_INEQUALITIES_H
#define PROVE_INEQUALITIES_H

#include "base/arena.h"

enum { UNKNOWN_LIMIT = 11, ROW_LIMIT = 48 };

/* Both ends belong to it. The functions here keep them within 2^61 of 0. */
typedef struct Interval {
    int64_t low, high;
} Interval;

/* The sum of factor[i] * unknown i. */
typedef struct Linear {
    int64_t factor[UNKNOWN_LIMIT + 1]; /* The last is for inequalities_bound's own use. */
    unsigned used;                     /* A bit for each factor that is not 0. */
} Linear;

/* That the sum is within the interval. */
typedef struct Row {
    Linear sum;
    Interval within;
} Row;

/* Restoring a copy of this takes back all that was added to a system since. */
typedef struct Extent {
    Interval of[UNKNOWN_LIMIT + 1]; /* Each unknown. */
    unsigned rows;
} Extent;

typedef struct Inequalities {
    Extent extent;
    Row row[ROW_LIMIT];
} Inequalities;

/* *sum += factor * addend; false if that overflows. */
bool linear_add(Linear *sum, const Linear *addend, int64_t factor);
bool interval_add(Interval *sum, Interval addend, int64_t factor);
/* The values that the unknowns' intervals allow a sum; false if that overflows. */
bool inequalities_span(const Inequalities *system, const Linear *sum, Interval *span);

/* These two return false only if there is no solution. The row is used up. */
bool inequalities_add(Inequalities *system, Row *row);
/* Narrows an interval that holds the sum in every solution. It need not become tight. */
bool inequalities_bound(const Inequalities *system, const Linear *sum, Interval *bounds);

static inline Interval interval_and(Interval a, Interval b)
{
    return (Interval){MAX(a.low, b.low), MIN(a.high, b.high)};
}

static inline bool interval_empty(Interval interval)
{
    return interval.low > interval.high;
}

static inline int64_t floor_divide(int64_t a, int64_t positive)
{
    return a / positive - (a % positive < 0);
}

#endif
