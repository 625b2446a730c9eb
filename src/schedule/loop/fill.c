/* The exact fractional number of bundles that a problem's operations fill.
 *
 * This is the linear programme of cutting stock, solved by generating columns: the basis holds as
 * many kinds of bundle as there are kinds of operation, the dual gives each operation a price, and
 * any bundle worth more than 1 at those prices enters. Whenever it stops, the total price over that
 * of the dearest bundle is a lower bound. Exact search needs it, as it cannot count. */
#include "schedule/loop/rows.h"

enum { KIND_LIMIT = 24, PIVOT_LIMIT = 200 };
static const double tolerance = 1e-7;

typedef struct Filling {
    const Fitter *fitter;
    unsigned count;
    uint32_t node[KIND_LIMIT]; /* One of each kind. */
    double demand[KIND_LIMIT], price[KIND_LIMIT];
    double inverse[KIND_LIMIT][KIND_LIMIT], amount[KIND_LIMIT]; /* Of the basis. */
    unsigned order[KIND_LIMIT];                                 /* Dearest first. */
    Row nodes;       /* The bundle that is being tried, */
    Row kinds, best; /* the same as a list of kinds, and the dearest so far. */
    double best_worth;
} Filling;

/* Leaving out the kinds past the limit only weakens the bound. */
static void find_kinds(Filling *self)
{
    const Fitter *fitter = self->fitter;

    for (uint32_t node = 0; node < fitter->graph->nodes.count; node++) {
        unsigned kind = 0;

        while (kind < self->count && fitter->kind[self->node[kind]] != fitter->kind[node])
            kind++;
        if (kind == KIND_LIMIT)
            continue;
        self->count = MAX(self->count, kind + 1);
        self->node[kind] = node;
        self->inverse[kind][kind] = 1;
        self->amount[kind] = ++self->demand[kind];
    }
}

static void find_prices(Filling *self)
{
    for (unsigned kind = 0; kind < self->count; kind++) {
        unsigned at = kind;

        self->price[kind] = 0;
        for (unsigned row = 0; row < self->count; row++)
            self->price[kind] += self->inverse[row][kind];
        for (; at > 0 && self->price[self->order[at - 1]] < self->price[kind]; at--)
            self->order[at] = self->order[at - 1];
        self->order[at] = kind;
    }
}

static void find_dearest(Filling *self, unsigned from, double worth)
{
    const unsigned size = self->nodes.count;

    if (worth > self->best_worth + tolerance) {
        self->best = self->kinds;
        self->best.count = size;
        self->best_worth = worth;
    }
    for (unsigned i = from; i < self->count && size < BUNDLE_LIMIT; i++) {
        const unsigned kind = self->order[i];

        if (worth + self->price[kind] * (BUNDLE_LIMIT - size) <= self->best_worth + tolerance)
            return;
        if (!row_fits(self->fitter, &self->nodes, self->node[kind], 0))
            continue;
        row_add(self->fitter, &self->nodes, self->node[kind]);
        self->kinds.node[size] = kind;
        find_dearest(self, i, worth + self->price[kind]);
        row_remove(self->fitter, &self->nodes, size);
    }
}

static void pivot(Filling *self)
{
    double column[KIND_LIMIT] = {0};
    unsigned leaving = KIND_LIMIT;

    for (unsigned row = 0; row < self->count; row++) {
        for (uint32_t i = 0; i < self->best.count; i++)
            column[row] += self->inverse[row][self->best.node[i]];
        if (column[row] > tolerance &&
            (leaving == KIND_LIMIT ||
             self->amount[row] / column[row] < self->amount[leaving] / column[leaving] - tolerance))
            leaving = row;
    }
    if (leaving == KIND_LIMIT)
        return;
    self->amount[leaving] /= column[leaving];
    for (unsigned kind = 0; kind < self->count; kind++)
        self->inverse[leaving][kind] /= column[leaving];
    for (unsigned row = 0; row < self->count; row++) {
        if (row == leaving)
            continue;
        self->amount[row] -= column[row] * self->amount[leaving];
        for (unsigned kind = 0; kind < self->count; kind++)
            self->inverse[row][kind] -= column[row] * self->inverse[leaving][kind];
    }
}

uint32_t least_bundles(const Fitter *fitter, uint32_t scale)
{
    Filling filling = {.fitter = fitter}, *const self = &filling;
    double total = 0;

    find_kinds(self);
    for (unsigned pivots = 0;; pivots++) {
        find_prices(self);
        self->best.count = 0;
        self->best_worth = 1;
        find_dearest(self, 0, 0);
        if (!self->best.count || pivots == PIVOT_LIMIT)
            break;
        pivot(self);
    }
    for (unsigned kind = 0; kind < self->count; kind++)
        total += self->price[kind] * self->demand[kind];
    /* Rounds up, with room for the error of the arithmetic. */
    return total > 0 ? (uint32_t)(total / self->best_worth * scale + 0.999) : 0;
}
