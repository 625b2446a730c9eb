/* Linear inequalities over the integers, by Fourier-Motzkin elimination. */
#ifndef PROVE_INEQUALITIES_H
#define PROVE_INEQUALITIES_H

#include "base/arena.h"

enum { UNKNOWN_LIMIT = 11, INEQUALITY_LIMIT = 96 };

/* constant + the sum of factor[i] * unknown i. As an inequality, it says that this is 0 or more. */
typedef struct Affine {
    int64_t constant;
    int64_t factor[UNKNOWN_LIMIT + 1]; /* The last is for inequalities_bound's own use. */
} Affine;

typedef struct Inequalities {
    unsigned count, unknowns;
    Affine at[INEQUALITY_LIMIT];
} Inequalities;

/* *sum += factor * addend; false if that overflows. */
bool affine_add(Affine *sum, const Affine *addend, int64_t factor);
/* One that does not fit is left out, which only admits more solutions. */
void inequalities_add(Inequalities *system, const Affine *inequality);
/* False only if there is no solution. Otherwise every solution puts the expression within the
 * bounds, which need not be tight. */
bool inequalities_bound(const Inequalities *system, const Affine *expression, int64_t *low,
                        int64_t *high);

static inline int64_t floor_divide(int64_t a, int64_t positive)
{
    return a / positive - (a % positive < 0);
}

#endif
