/* Shortens lifetimes, and with them the registers, unrolling and stages that a schedule needs.
 *
 * A move shifts one node, pushing whatever its edges then require the same way, and may trade
 * places with a node that is in its way. Every state is a valid schedule. Moves that cost a little
 * are taken at first, and only those that cost nothing by the end. */
#include "base/hash.h"
#include "schedule/loop/table.h"

enum { MOVE_LIMIT = 24, STRAY_COST = 2, OVERLAP_COST = 24, SCARCITY = 40 };

typedef struct Change {
    uint32_t node;
    int32_t time;
} Change;

typedef struct Tightener {
    Table *table;
    const Pressure *pressure;
    int32_t last_time;        /* Nodes before 0 or after this add a stage. */
    int32_t *cost, *new_cost; /* By web. */
    uint32_t *stamp, now;     /* By web: the move that last weighed it. */
    Change undo[MOVE_LIMIT + 1];
    uint32_t changes;
} Tightener;

int32_t web_end(const Table *table, const Web *web)
{
    int32_t end = INT32_MIN;

    for (const Touch *touch = web->touches.at; touch < web->touches.at + web->touches.count;
         touch++)
        end = MAX(end, table->time[touch->step] + touch->lag * table->interval + touch->writes);
    return end;
}

/* The least time from a web's first write to its end, by the latencies of its own flow edges. */
static int32_t least_length(const Table *table, const Web *web, int32_t *after)
{
    const Problem *problem = table->problem;
    const Touch *end = web->touches.at + web->touches.count;
    int32_t length = 1;

    for (const Touch *touch = web->touches.at; touch < end; touch++)
        after[touch->step] = 0;
    for (const Touch *touch = web->touches.at; touch < end; touch++) {
        const Step *step = &problem->steps.at[touch->step];
        const Producer producer = step->producer[touch->operand];

        if (!touch->reads)
            continue;
        const Opcode *source =
            op_info(problem->site->machine, &problem->steps.at[producer.step].op);
        const int32_t time =
            after[producer.step] +
            register_delay(
                problem->site->machine, problem->site->machine->files[web->file].first,
                source->operand[producer.operand].write,
                op_info(problem->site->machine, &step->op)->operand[touch->operand].read);
        after[touch->step] = touch->writes ? time : after[touch->step];
        length = MAX(length, time + touch->writes);
    }
    return length;
}

bool pressure_estimate(const Table *table, Pressure *pressure, FileId *scarce)
{
    const Problem *problem = table->problem;
    int32_t *after = NEW_RAW(table->arena, int32_t, table->count);
    int32_t demand[FILE_COUNT] = {0}, longest = 1;

    for (const Web *web = problem->webs.at; web < problem->webs.at + problem->webs.count; web++) {
        const int32_t length = web->steady ? table->interval : least_length(table, web, after);

        demand[web->file] += web->touches.count ? length : 0;
        longest = MAX(longest, length);
    }
    for (pressure->copies = 1; pressure->copies * table->interval < longest;)
        pressure->copies *= 2;
    for (FileId file = 0; file < FILE_COUNT; file++) {
        const RegSet free = regset_and(problem->pool, problem->site->machine->files[file].members);
        const int32_t supply = (int32_t)regset_size(free) * table->interval;

        *scarce = file;
        if (demand[file] > supply)
            return false;
        pressure->weight[file] = 2 + (supply ? (uint32_t)(SCARCITY * demand[file] / supply) : 0);
    }
    return true;
}

static int32_t web_cost(const Tightener *self, const Web *web)
{
    const Table *table = self->table;

    if (web->steady)
        return 0;
    const int32_t length = web_end(table, web) - table->time[web->head];
    return length * (int32_t)self->pressure->weight[web->file] +
           MAX(0, length - self->pressure->copies * table->interval) * OVERLAP_COST;
}

static int32_t stray_cost(const Tightener *self, uint32_t node, int32_t time)
{
    if (self->table->problem->steps.at[node].closes)
        return 0;
    return STRAY_COST * (time < 0 ? -time : MAX(0, time - self->last_time));
}

static bool was_changed(const Tightener *self, uint32_t node)
{
    for (uint32_t i = 0; i < self->changes; i++)
        if (self->undo[i].node == node)
            return true;
    return false;
}

static void lift(Tightener *self, uint32_t node)
{
    if (!was_changed(self, node))
        self->undo[self->changes++] = (Change){node, self->table->time[node]};
    table_lift(self->table, node);
}

/* The nearest time, from `time` on in the given direction, at which a lifted node fits. */
static bool seek(Table *table, uint32_t node, int32_t *time, int32_t way)
{
    for (int32_t tries = 0; tries < table->interval; tries++, *time += way)
        if (table_fits(table, table_row(table, *time), node, 0))
            return true;
    return false;
}

/* Mends the edges that lead from a node in the direction in which it has moved. */
static bool push_on(Tightener *self, uint32_t node, int32_t way, uint32_t *fuel)
{
    Table *table = self->table;
    const Problem *problem = table->problem;
    const uint32_t *first = way > 0 ? problem->first_out : problem->first_in;

    for (uint32_t i = first[node]; i < first[node + 1]; i++) {
        const Edge *edge = &problem->graph.edges.at[way > 0 ? i : problem->in[i]];
        const uint32_t other = way > 0 ? edge->to : edge->from;
        int32_t time = table->time[node] + way * edge_gap(table, edge);

        if (way * (time - table->time[other]) <= 0)
            continue;
        if (!*fuel)
            return false;
        --*fuel;
        lift(self, other);
        seek(table, other, &time, way); /* Its own row has room, at worst. */
        table_put(table, other, time);
        if (!push_on(self, other, way, fuel))
            return false;
    }
    return true;
}

/* Puts a lifted node into a row in place of one member, which goes to the nearest room. */
static bool trade(Tightener *self, uint32_t node, int32_t time, uint32_t *fuel)
{
    Table *table = self->table;
    const Row *row = table_row(table, time);
    const uint32_t at = random_below(&table->random, row->count), other = row->node[at];
    const int32_t way = time > table->time[node] ? 1 : -1;
    const int32_t other_way = random_below(&table->random, 4) ? -way : way;
    int32_t other_time = table->time[other] + other_way;

    if (!table_fits(table, row, node, 1U << at)) {
        table_put(table, node, table->time[node]);
        return false;
    }
    lift(self, other);
    table_put(table, node, time);
    if (!seek(table, other, &other_time, other_way)) {
        table_lift(table, node);
        table_put(table, other, table->time[other]);
        table_put(table, node, self->undo[0].time);
        return false;
    }
    table_put(table, other, other_time);
    return push_on(self, node, way, fuel) && push_on(self, other, other_way, fuel);
}

static bool try_move(Tightener *self)
{
    Table *table = self->table;
    const uint64_t dice = random_next(&table->random);
    const uint32_t node = (uint32_t)((dice >> 32) * table->count >> 32);
    const int32_t way = dice & 1 ? 1 : -1;
    const uint32_t reach = dice >> 1 & 1 ? 2 : (uint32_t)table->interval;
    const int32_t amount =
        dice >> 2 & 7 ? 1 + (int32_t)((dice >> 8 & 0xffff) % reach) : table->interval;
    int32_t time = table->time[node] + way * amount;
    uint32_t fuel = MOVE_LIMIT - 1;

    lift(self, node);
    if (!table_fits(table, table_row(table, time), node, 0) && (dice >> 5 & 3))
        return trade(self, node, time, &fuel);
    seek(table, node, &time, way);
    table_put(table, node, time);
    return push_on(self, node, way, &fuel);
}

/* What the move costs; with `accept`, makes the new costs the standing ones instead. */
static int32_t weigh(Tightener *self, bool accept)
{
    const Problem *problem = self->table->problem;
    int32_t total = 0;

    self->now++;
    for (const Change *change = self->undo; change < self->undo + self->changes; change++) {
        const Binding *bindings = problem->steps.at[change->node].binding;

        total += stray_cost(self, change->node, self->table->time[change->node]) -
                 stray_cost(self, change->node, change->time);
        for (const Binding *at = bindings; at < bindings + OPERAND_LIMIT; at++) {
            if (at->web == NONE || self->stamp[at->web] == self->now)
                continue;
            self->stamp[at->web] = self->now;
            if (accept)
                self->cost[at->web] = self->new_cost[at->web];
            else
                self->new_cost[at->web] = web_cost(self, &problem->webs.at[at->web]);
            total += self->new_cost[at->web] - self->cost[at->web];
        }
    }
    return total;
}

static void take_back(Tightener *self)
{
    for (uint32_t i = 0; i < self->changes; i++)
        table_lift(self->table, self->undo[i].node);
    for (uint32_t i = 0; i < self->changes; i++)
        table_put(self->table, self->undo[i].node, self->undo[i].time);
}

/* Starts the first stage at time 0; a closing branch must be in the last row. */
static void align_stages(Table *table)
{
    const Step *steps = table->problem->steps.at;
    const uint32_t last = table->count - 1;
    int32_t origin = INT32_MAX;

    for (uint32_t node = 0; node < table->count; node++)
        if (!steps[node].closes)
            origin = MIN(origin, table->time[node]);
    if (steps[last].closes)
        origin -= floor_modulo(origin - table->time[last] - 1, table->interval);
    table_clear(table);
    for (uint32_t node = 0; node < table->count; node++)
        table_put(table, node, table->time[node] - origin);
}

void table_tighten(Table *table, const Pressure *pressure)
{
    const Problem *problem = table->problem;
    const uint32_t webs = problem->webs.count;
    Tightener self = {.table = table,
                      .pressure = pressure,
                      .cost = NEW_RAW(table->arena, int32_t, webs),
                      .new_cost = NEW_RAW(table->arena, int32_t, webs),
                      .stamp = NEW(table->arena, uint32_t, webs)};
    uint32_t heat = 0;

    align_stages(table);
    for (uint32_t node = 0; node < table->count; node++)
        self.last_time = MAX(self.last_time, table->soonest[node]);
    self.last_time += table->interval - 1 - self.last_time % table->interval;
    for (uint32_t i = 0; i < webs; i++) {
        self.cost[i] = web_cost(&self, &problem->webs.at[i]);
        heat = MAX(heat, pressure->weight[problem->webs.at[i].file]);
    }
    for (uint32_t left = pressure->moves; left > 0; left--) {
        const uint32_t tolerance = (uint32_t)((uint64_t)3 * heat * left / pressure->moves);

        self.changes = 0;
        if (try_move(&self) &&
            weigh(&self, false) <= (int32_t)random_below(&table->random, tolerance + 1))
            weigh(&self, true);
        else
            take_back(&self);
    }
    align_stages(table);
}
