/* Moves operations between rows so that each finds its operands soon after they are ready.
 *
 * In a full table, shifting one operation in time shifts all that follow it by a whole interval.
 * This search ignores stages instead, and anneals the sum of the waits modulo the interval, so that
 * a move involves only the operations that change rows. The stages are settled afterwards. */
#include "base/hash.h"
#include "schedule/loop/table.h"

/* At first, a wait of this share of the interval is accepted every other time. */
enum { HEAT_SHARE = 6 };

/* An edge that carries a renamed value, as one of its ends sees it. */
typedef struct Wait {
    uint32_t other;
    int32_t way; /* 1 if the value comes from the other, else -1. */
    int32_t gap, weight;
} Wait;

typedef struct Mesher {
    Table *table;
    const Problem *problem;
    Wait *waits;
    uint32_t *first_wait; /* By node, and one more. */
    uint32_t moved[2 * BUNDLE_LIMIT];
    int32_t was[2 * BUNDLE_LIMIT];
    uint32_t count;
} Mesher;

static uint32_t degree(const Problem *problem, uint32_t node)
{
    return problem->first_out[node + 1] - problem->first_out[node] + problem->first_in[node + 1] -
           problem->first_in[node];
}

/* A node's edges out, and then its edges in. */
static uint32_t edge_at(const Problem *problem, uint32_t node, uint32_t index)
{
    const uint32_t out = problem->first_out[node + 1] - problem->first_out[node];

    return index < out ? problem->first_out[node] + index
                       : problem->in[problem->first_in[node] + index - out];
}

static int32_t slack(const Table *table, const Edge *edge)
{
    return table->time[edge->to] - table->time[edge->from] - edge_gap(table, edge);
}

/* What the node's waits would cost more, were it later by `amount`, which is under an interval. */
static int32_t wait_cost(const Mesher *self, uint32_t node, int32_t amount)
{
    const int32_t interval = self->table->interval, *time = self->table->time;
    int32_t cost = 0;

    for (const Wait *wait = self->waits + self->first_wait[node];
         wait < self->waits + self->first_wait[node + 1]; wait++) {
        const int32_t old =
            floor_modulo(wait->way * (time[node] - time[wait->other]) - wait->gap, interval);
        const int32_t new = old + wait->way *amount;

        cost += wait->weight *
                (new - old + (new < 0 ? interval : 0) - (new >= interval ? interval : 0));
    }
    return cost;
}

static bool keeps_component(const Mesher *self, uint32_t node)
{
    const Table *table = self->table;

    for (uint32_t i = degree(self->problem, node); i-- > 0;) {
        const Edge *edge = &self->problem->graph.edges.at[edge_at(self->problem, node, i)];

        if (table->component_of[edge->from] == table->component_of[edge->to] &&
            slack(table, edge) < 0)
            return false;
    }
    return true;
}

/* Changes a node's time, but not yet its row; returns what that costs. */
static int32_t shift(Mesher *self, uint32_t node, int32_t amount)
{
    const int32_t cost = wait_cost(self, node, amount);

    self->moved[self->count] = node;
    self->was[self->count++] = self->table->time[node];
    self->table->time[node] += amount;
    return cost;
}

/* Mostly what would end one of the node's waits, give or take a cycle. */
static int32_t choose_amount(Mesher *self, uint32_t node, uint64_t dice)
{
    const Table *table = self->table;
    const uint32_t edges = degree(self->problem, node);
    int32_t amount = (int32_t)(dice & 3) - 1;

    if (edges && (dice >> 2 & 3)) {
        const Edge *edge =
            &self->problem->graph.edges
                 .at[edge_at(self->problem, node, (uint32_t)(dice >> 8 & 0xffff) % edges)];

        amount = MAX(amount, 0) - slack(table, edge);
        amount = edge->to == node ? amount : -amount;
    }
    return floor_modulo(amount + table->interval / 2, table->interval) - table->interval / 2;
}

/* Moves a node alone, or in exchange for another, or with its whole row. */
static int32_t propose(Mesher *self, uint32_t node, int32_t amount)
{
    Table *table = self->table;
    const Row *from = table->row_of[node], *to = table_row(table, table->time[node] + amount);
    uint32_t own = 0;
    int32_t cost = 0;

    if (table_fits(table, to, node, 0))
        return shift(self, node, amount);
    const uint32_t at = random_below(&table->random, to->count);
    while (from->node[own] != node)
        own++;
    if (table_fits(table, to, node, 1U << at) && table_fits(table, from, to->node[at], 1U << own)) {
        cost = shift(self, node, amount);
        return cost + shift(self, to->node[at], -amount);
    }
    for (uint32_t i = 0; i < from->count; i++)
        cost += shift(self, from->node[i], amount);
    for (uint32_t i = 0; i < to->count; i++)
        cost += shift(self, to->node[i], -amount);
    return cost;
}

static void try_move(Mesher *self, uint32_t heat)
{
    Table *table = self->table;
    const uint64_t dice = random_next(&table->random);
    const uint32_t node = (uint32_t)((dice >> 32) * table->count >> 32);
    const int32_t amount = choose_amount(self, node, dice);

    if (!amount)
        return;
    self->count = 0;
    const int32_t cost = propose(self, node, amount);
    bool accepted =
        cost <= (int32_t)(heat * (uint32_t)__builtin_ctzll(random_next(&table->random) | 1 << 8));
    for (uint32_t i = 0; i < self->count && accepted; i++)
        accepted = keeps_component(self, self->moved[i]);
    for (uint32_t i = 0; i < self->count; i++)
        if (accepted)
            table_lift(table, self->moved[i]);
        else
            table->time[self->moved[i]] = self->was[i];
    for (uint32_t i = 0; i < self->count && accepted; i++)
        table_put(table, self->moved[i], table->time[self->moved[i]]);
}

/* Returns the greatest weight. */
static uint32_t find_waits(Mesher *self, const Pressure *pressure)
{
    const Table *table = self->table;
    const Problem *problem = self->problem;
    uint32_t greatest = 0, count = 0;

    for (uint32_t node = 0; node < table->count; node++) {
        for (uint32_t i = degree(problem, node); i-- > 0;) {
            const Edge *edge = &problem->graph.edges.at[edge_at(problem, node, i)];
            const bool arrives = edge->to == node;

            if (edge->kind != EDGE_FLOW || regset_has(&problem->fixed, edge->reg))
                continue;
            const uint32_t weight =
                pressure->weight[register_file(problem->site->machine, edge->reg)];
            greatest = MAX(greatest, weight);
            if (edge->from != edge->to)
                self->waits[count++] = (Wait){arrives ? edge->from : edge->to, arrives ? 1 : -1,
                                              edge_gap(table, edge), (int32_t)weight};
        }
        self->first_wait[node + 1] = count;
    }
    return greatest;
}

void table_mesh(Table *table, const Pressure *pressure, uint32_t moves)
{
    Mesher self = {
        .table = table,
        .problem = table->problem,
        .waits = NEW_RAW(table->arena, Wait, 2 * (size_t)table->problem->graph.edges.count + 1),
        .first_wait = NEW(table->arena, uint32_t, table->count + 1)};
    const uint64_t heat = find_waits(&self, pressure) * (uint64_t)table->interval / HEAT_SHARE;

    for (uint32_t left = moves; left > 0; left--)
        try_move(&self, (uint32_t)(heat * left / moves));
    table_settle(table);
}
