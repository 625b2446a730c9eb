/* Moves operations between rows so that each finds its operands soon after they are ready.
 *
 * In a full table, shifting one operation in time shifts all that follow it by a whole interval.
 * This search ignores stages instead, and anneals the sum of the waits modulo the interval, so that
 * a move involves only the operations that change rows. The stages are settled afterwards. */
#include "base/hash.h"
#include "schedule/loop/table.h"

/* At first, a wait of this share of the interval is accepted every other time. */
enum { HEAT_SHARE = 6 };

typedef struct Mesher {
    Table *table;
    const Problem *problem;
    int32_t *weight; /* By edge; 0 unless it carries a renamed value. */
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

static int32_t wait_cost(const Mesher *self, uint32_t node)
{
    int32_t cost = 0;

    for (uint32_t i = degree(self->problem, node); i-- > 0;) {
        const uint32_t edge = edge_at(self->problem, node, i);

        if (self->weight[edge])
            cost += self->weight[edge] *
                    floor_modulo(slack(self->table, &self->problem->graph.edges.at[edge]),
                                 self->table->interval);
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
    const int32_t before = wait_cost(self, node);

    self->moved[self->count] = node;
    self->was[self->count++] = self->table->time[node];
    self->table->time[node] += amount;
    return wait_cost(self, node) - before;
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

void table_mesh(Table *table, const Pressure *pressure, uint32_t moves)
{
    const Problem *problem = table->problem;
    Mesher self = {.table = table,
                   .problem = problem,
                   .weight = NEW(table->arena, int32_t, problem->graph.edges.count)};
    uint64_t heat = 0;

    for (uint32_t i = 0; i < problem->graph.edges.count; i++) {
        const Edge *edge = &problem->graph.edges.at[i];

        if (edge->kind == EDGE_FLOW && !regset_has(&problem->fixed, edge->reg))
            self.weight[i] =
                (int32_t)pressure->weight[register_file(problem->site->machine, edge->reg)];
        heat = MAX(heat, (uint64_t)self.weight[i]);
    }
    heat = heat * (uint64_t)table->interval / HEAT_SHARE;
    for (uint32_t left = moves; left > 0; left--)
        try_move(&self, (uint32_t)(heat * left / moves));
    table_settle(table);
}
