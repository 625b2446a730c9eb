/* Linear inequalities over the integers, by Fourier-Motzkin elimination. Whatever overflows or
 * does not fit is left out, which only admits more solutions. */
#ifndef PROVE_INEQUALITIES_H
#define PROVE_INEQUALITIES_H

#include "base/arena.h"

enum { UNKNOWN_LIMIT = 11, INEQUALITY_LIMIT = 96 };

/* Numbers stay within this, so that negating or adding two never overflows. */
#define NUMBER_LIMIT (INT64_C(1) << 61)

/* Both ends belong to it. */
typedef struct Interval {
    int64_t low, high;
} Interval;

/* constant + the sum of factor[i] * unknown i. As an inequality, it says that this is 0 or more. */
typedef struct Affine {
    int64_t constant;
    int64_t factor[UNKNOWN_LIMIT + 1]; /* The last is for inequalities_bound's own use. */
    unsigned used;                     /* A bit for each factor that is not 0. */
} Affine;

/* Restoring a copy of this takes back all that was added to a system since. */
typedef struct Extent {
    Interval of[UNKNOWN_LIMIT + 1]; /* Each unknown. */
    unsigned rows;
} Extent;

typedef struct Inequalities {
    Extent extent;
    Affine row[INEQUALITY_LIMIT];
} Inequalities;

/* *sum += factor * addend; false if that overflows. */
bool affine_add(Affine *sum, const Affine *addend, int64_t factor);
/* The values that the unknowns' intervals allow an expression; false if that overflows. */
bool inequalities_span(const Inequalities *system, const Affine *expression, Interval *span);

/* These two return false only if there is no solution. The row may be left in lowest terms. */
bool inequalities_add(Inequalities *system, Affine *row);
/* Narrows an interval that holds the expression in every solution. It need not become tight. */
bool inequalities_bound(const Inequalities *system, const Affine *expression, Interval *bounds);

static inline int64_t floor_divide(int64_t a, int64_t positive)
{
    return a / positive - (a % positive < 0);
}

/* *sum += a * b; false if that overflows. */
static inline bool add_product(int64_t *sum, int64_t a, int64_t b)
{
    int64_t product = 0;

    return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum) &&
           *sum >= -NUMBER_LIMIT && *sum <= NUMBER_LIMIT;
}

#endif
