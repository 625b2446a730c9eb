#include "prove/inequalities.h"

/* Numbers stay below this, so that negating or adding two never overflows. */
#define NUMBER_LIMIT (INT64_C(1) << 61)

static bool add_product(int64_t *sum, int64_t a, int64_t b)
{
    int64_t product = 0;

    return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum) &&
           MAX(*sum, -NUMBER_LIMIT) == *sum && MIN(*sum, NUMBER_LIMIT) == *sum;
}

static bool add_row(Affine *sum, const Affine *addend, int64_t factor, unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        if (addend->factor[i] != 0 && !add_product(&sum->factor[i], addend->factor[i], factor))
            return false;
    return add_product(&sum->constant, addend->constant, factor);
}

bool affine_add(Affine *sum, const Affine *addend, int64_t factor)
{
    return add_row(sum, addend, factor, UNKNOWN_LIMIT);
}

void inequalities_add(Inequalities *system, const Affine *inequality)
{
    if (system->count < INEQUALITY_LIMIT)
        system->at[system->count++] = *inequality;
}

static int64_t common_divisor(const Affine *row, unsigned width)
{
    int64_t divisor = 0;

    for (unsigned i = 0; i < width && divisor != 1; i++)
        for (int64_t other = MAX(row->factor[i], -row->factor[i]); other != 0;) {
            const int64_t rest = divisor % other;

            divisor = other;
            other = rest;
        }
    return divisor;
}

/* Adds a row in lowest terms, rounded as the integers allow, unless a parallel one is as tight.
 * False if it can never hold. */
static bool keep(Inequalities *system, Affine row)
{
    const unsigned width = system->unknowns;
    const int64_t divisor = common_divisor(&row, width);

    if (divisor == 0)
        return row.constant >= 0;
    if (divisor > 1) {
        for (unsigned i = 0; i < width; i++)
            row.factor[i] /= divisor;
        row.constant = floor_divide(row.constant, divisor);
    }
    for (Affine *other = system->at; other < system->at + system->count; other++) {
        unsigned same = 0;

        while (same < width && other->factor[same] == row.factor[same])
            same++;
        if (same == width) {
            other->constant = MIN(other->constant, row.constant);
            return true;
        }
    }
    inequalities_add(system, &row);
    return true;
}

/* The unknown below `limit` to eliminate next, or NONE if none is left. If it has only unit factors
 * on one side, no rounding is lost; among those, the fewest rows are made. */
static unsigned cheapest_unknown(const Inequalities *system, unsigned limit)
{
    unsigned best = NONE, best_cost = NONE;

    for (unsigned unknown = 0; unknown < limit; unknown++) {
        unsigned lower = 0, upper = 0;
        bool steep_lower = false, steep_upper = false;

        for (unsigned i = 0; i < system->count; i++) {
            const int64_t factor = system->at[i].factor[unknown];

            lower += factor > 0;
            upper += factor < 0;
            steep_lower |= factor > 1;
            steep_upper |= factor < -1;
        }
        const unsigned cost =
            lower * upper + (steep_lower && steep_upper ? INEQUALITY_LIMIT * INEQUALITY_LIMIT : 0);

        if (lower + upper > 0 && cost < best_cost) {
            best = unknown;
            best_cost = cost;
        }
    }
    return best;
}

static bool eliminate(const Inequalities *from, unsigned unknown, Inequalities *to)
{
    const Affine *end = from->at + from->count;

    to->count = 0;
    to->unknowns = from->unknowns;
    for (const Affine *row = from->at; row < end; row++)
        if (row->factor[unknown] == 0)
            inequalities_add(to, row);
    for (const Affine *lower = from->at; lower < end; lower++)
        for (const Affine *upper = from->at; lower->factor[unknown] > 0 && upper < end; upper++) {
            if (upper->factor[unknown] >= 0)
                continue;
            Affine sum = {0};

            if (add_row(&sum, lower, -upper->factor[unknown], from->unknowns) &&
                add_row(&sum, upper, lower->factor[unknown], from->unknowns) && !keep(to, sum))
                return false;
        }
    return true;
}

bool inequalities_bound(const Inequalities *system, const Affine *expression, int64_t *low,
                        int64_t *high)
{
    const unsigned target = system->unknowns;
    Inequalities first, second, *now = &first, *spare = &second;
    Affine above = *expression, below = {0};

    /* One more unknown stands for the expression, and is the only one that is kept. */
    now->count = 0;
    now->unknowns = target + 1;
    above.factor[target] = -1;
    if (add_row(&below, &above, -1, target + 1)) {
        keep(now, above);
        keep(now, below);
    }
    for (unsigned i = 0; i < system->count; i++)
        if (!keep(now, system->at[i]))
            return false;
    for (unsigned unknown; (unknown = cheapest_unknown(now, target)) != NONE;) {
        Inequalities *next = spare;

        if (!eliminate(now, unknown, next))
            return false;
        spare = now;
        now = next;
    }
    *low = -NUMBER_LIMIT;
    *high = NUMBER_LIMIT;
    for (unsigned i = 0; i < now->count; i++)
        if (now->at[i].factor[target] > 0)
            *low = -now->at[i].constant;
        else
            *high = now->at[i].constant;
    return *low <= *high;
}
