/* The exact fractional number of bundles that a problem's operations fill.
 *
 * This is the linear programme of cutting stock, solved by generating columns: the basis holds as
 * many kinds of bundle as there are kinds of operation, the dual gives each operation a price, and
 * any bundle worth more than 1 at those prices enters. Once there is none, the total price is a
 * lower bound. Exact search needs it, as it cannot count. */
#include "schedule/issue.h"
#include "schedule/loop/rows.h"

enum {
    KIND_LIMIT = 24,
    PIVOT_LIMIT = 400,
    FURTHER_TRIES = 12, /* For a dearer bundle, once one that will do is known. */
};
static const double tolerance = 1e-7;

typedef struct Filling {
    const Fitter *fitter;
    unsigned count;
    uint32_t node[KIND_LIMIT]; /* One of each kind. */
    double demand[KIND_LIMIT], price[KIND_LIMIT];
    double inverse[KIND_LIMIT][KIND_LIMIT], amount[KIND_LIMIT]; /* Of the basis. */
    unsigned order[KIND_LIMIT];                                 /* Dearest first. */
    Row tried, best;                                            /* Bundles, as lists of kinds. */
    double best_worth;
    unsigned tries;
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

/* Tries adding kinds to the bundle that has `size` of them, from that place in the order on. */
static void find_dearest(Filling *self, const Issue *issue, unsigned size, unsigned from,
                         double worth)
{
    const Graph *graph = self->fitter->graph;

    for (unsigned i = from; i < self->count; i++) {
        const unsigned kind = self->order[i];
        const Node *node = &graph->nodes.at[self->node[kind]];
        const double price = self->price[kind];

        if (worth + price * (BUNDLE_LIMIT - size) <= self->best_worth + tolerance ||
            (self->best.count && ++self->tries > FURTHER_TRIES))
            return;
        if (!issue_bytes_with(graph->machine, issue, node))
            continue;
        self->tried.node[size] = kind;
        if (worth + price > self->best_worth + tolerance) {
            self->best = self->tried;
            self->best.count = size + 1;
            self->best_worth = worth + price;
        }
        if (size + 1 == BUNDLE_LIMIT)
            continue;
        Issue more = *issue;
        issue_put(graph->machine, &more, node);
        if (!issue_is_closed(&more))
            find_dearest(self, &more, size + 1, i, worth + price);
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

/* Rounds up, with room for the error of the arithmetic. */
static uint32_t total_price(const Filling *self, uint32_t scale)
{
    double total = 0;

    for (unsigned kind = 0; kind < self->count; kind++)
        total += self->price[kind] * self->demand[kind];
    return total > 0 ? (uint32_t)(total * scale + 0.999) : 0;
}

uint32_t least_bundles(const Fitter *fitter, uint32_t scale, uint32_t known)
{
    Filling self = {.fitter = fitter};
    Issue empty;

    issue_start(fitter->graph->machine, &empty);
    find_kinds(&self);
    for (unsigned pivots = 0; pivots < PIVOT_LIMIT; pivots++) {
        find_prices(&self);
        if (total_price(&self, scale) <= known)
            break;
        self.best.count = self.tries = 0;
        self.best_worth = 1;
        find_dearest(&self, &empty, 0, 0, 0);
        if (!self.best.count)
            return total_price(&self, scale);
        pivot(&self);
    }
    return known;
}
