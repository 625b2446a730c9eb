/* Shortens lifetimes, and with them the registers, unrolling and stages that a schedule needs.
 *
 * A move shifts one node, pushing whatever its edges then require the same way, and may trade
 * places with a node that is in its way. Every state is a valid schedule. Moves that cost a little
 * are taken at first, and only those that cost nothing by the end. */
#include "base/hash.h"
#include "schedule/loop/pressure.h"

enum { HEAT = 8, MOVE_LIMIT = 24, STRAY_COST = 2, OVERLAP_COST = 24, EXCESS_COST = 120 };

typedef struct Change {
    uint32_t node;
    int32_t time;
} Change;

typedef struct Lifetime {
    int32_t start, end;
} Lifetime;

typedef struct Revision {
    uint32_t web;
    Lifetime was;
} Revision;

typedef struct Tightener {
    Table *table;
    const Pressure *pressure;
    int32_t last_time;         /* Nodes before 0 or after this add a stage. */
    Lifetime *lifetime;        /* By web. */
    int32_t *over[FILE_COUNT]; /* By row, for a counted file: its values less its registers. */
    int32_t excess;            /* The sum of what is positive there. */
    Change undo[MOVE_LIMIT + 2 * BUNDLE_LIMIT];
    uint32_t changes;
    Revision *revised; /* The webs that the last move touched. */
    uint32_t revisions;
    bool *is_revised; /* By web, while a move is weighed. */
} Tightener;

static int32_t length_cost(const Tightener *self, const Web *web, Lifetime lifetime)
{
    const int32_t length = lifetime.end - lifetime.start;

    return length * (int32_t)self->pressure->weight[web->file] +
           MAX(0, length - self->pressure->copies * self->table->interval) * OVERLAP_COST;
}

/* Counts one more value in each cycle from `from` to `to`; one fewer, if those are reversed. */
static void occupy(Tightener *self, int32_t *over, int32_t from, int32_t to)
{
    const int32_t interval = self->table->interval, more = from < to ? 1 : -1;
    int32_t row = from == to ? 0 : floor_modulo(MIN(from, to), interval);

    for (int32_t left = (to - from) * more; left > 0;
         left--, row = row + 1 < interval ? row + 1 : 0) {
        self->excess += MAX(over[row] + more, 0) - MAX(over[row], 0);
        over[row] += more;
    }
}

static Lifetime lifetime_of(const Table *table, const Web *web)
{
    return (Lifetime){table->time[web->head], web_end(web, table->time, table->interval)};
}

static void set_lifetime(Tightener *self, uint32_t index, Lifetime new)
{
    int32_t *over = self->over[self->table->problem->webs.at[index].file];
    const Lifetime old = self->lifetime[index];

    self->lifetime[index] = new;
    if (over) {
        occupy(self, over, new.start, old.start);
        occupy(self, over, old.end, new.end);
    }
}

/* Brings a web's lifetime up to date, and returns what its length costs more than before. */
static int32_t revise_web(Tightener *self, uint32_t index)
{
    const Web *web = &self->table->problem->webs.at[index];

    if (web->steady || self->is_revised[index])
        return 0;
    const Lifetime old = self->lifetime[index], new = lifetime_of(self->table, web);
    self->is_revised[index] = true;
    self->revised[self->revisions++] = (Revision){index, old};
    set_lifetime(self, index, new);
    return length_cost(self, web, new) - length_cost(self, web, old);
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

static void note_change(Tightener *self, uint32_t node)
{
    if (!was_changed(self, node))
        self->undo[self->changes++] = (Change){node, self->table->time[node]};
}

static void lift(Tightener *self, uint32_t node)
{
    note_change(self, node);
    table_lift(self->table, node);
}

/* The nearest time, from `time` on in the given direction, at which a lifted node fits. */
static bool seek(Table *table, uint32_t node, int32_t *time, int32_t way)
{
    int32_t row = floor_modulo(*time, table->interval);

    for (int32_t tries = 0; tries < table->interval; tries++, *time += way) {
        if (table_fits(table, &table->rows[row], node, 0))
            return true;
        row += way;
        row = row < 0 ? table->interval - 1 : row == table->interval ? 0 : row;
    }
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
        int32_t time = table->time[node] + way * edge_gap(edge, table->interval);

        if (way * (time - table->time[other]) <= 0)
            continue;
        if (!*fuel || other == self->undo[0].node)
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

/* Exchanges a node's whole row with the one so many cycles on. */
static bool swap_rows(Tightener *self, uint32_t node, int32_t amount, uint32_t *fuel)
{
    Table *table = self->table;
    const Row rows[2] = {*table->row_of[node], *table_row(table, table->time[node] + amount)};
    const int32_t way = amount > 0 ? 1 : -1;

    for (unsigned side = 0; side < 2; side++)
        for (uint32_t i = 0; i < rows[side].count; i++)
            note_change(self, rows[side].node[i]);
    table_swap_rows(table, table->time[node], table->time[node] + amount);
    for (unsigned side = 0; side < 2; side++)
        for (uint32_t i = 0; i < rows[side].count; i++)
            if (!push_on(self, rows[side].node[i], side ? -way : way, fuel))
                return false;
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
        return swap_rows(self, node, time - table->time[node], fuel);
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

/* Takes account of the nodes that have moved, and returns what that costs. */
static int32_t weigh(Tightener *self)
{
    const Problem *problem = self->table->problem;
    const int32_t excess = self->excess;
    int32_t total = 0;

    self->revisions = 0;
    for (const Change *change = self->undo; change < self->undo + self->changes; change++) {
        const Binding *bindings = problem->steps.at[change->node].binding;

        total += stray_cost(self, change->node, self->table->time[change->node]) -
                 stray_cost(self, change->node, change->time);
        for (const Binding *at = bindings; at < bindings + OPERAND_LIMIT; at++)
            total += at->web == NONE ? 0 : revise_web(self, at->web);
    }
    for (uint32_t i = 0; i < self->revisions; i++)
        self->is_revised[self->revised[i].web] = false;
    return total + (self->excess - excess) * EXCESS_COST;
}

static void restore_lifetimes(Tightener *self)
{
    for (uint32_t i = 0; i < self->revisions; i++)
        set_lifetime(self, self->revised[i].web, self->revised[i].was);
}

static void take_back(Tightener *self)
{
    for (uint32_t i = 0; i < self->changes; i++)
        table_lift(self->table, self->undo[i].node);
    for (uint32_t i = 0; i < self->changes; i++)
        table_put(self->table, self->undo[i].node, self->undo[i].time);
}

/* Starts the first stage at time 0, or with `keep_rows`, as soon after as those allow. A closing
 * branch must be in the last row. */
static void align_stages(Table *table, bool keep_rows)
{
    const Step *steps = table->problem->steps.at;
    const uint32_t last = table->count - 1;
    int32_t origin = INT32_MAX;

    for (uint32_t node = 0; node < table->count; node++)
        if (!steps[node].closes)
            origin = MIN(origin, table->time[node]);
    if (steps[last].closes)
        origin -= floor_modulo(origin - table->time[last] - 1, table->interval);
    else if (keep_rows)
        origin -= floor_modulo(origin, table->interval);
    table_shift(table, -origin);
}

/* The end of the last stage that the dependences call for. */
static int32_t least_last_time(const Table *table)
{
    int32_t last = 0;

    for (uint32_t node = 0; node < table->count; node++)
        last = MAX(last, table->soonest[node]);
    return MAX(last / table->interval + 1, LEAST_STAGES) * table->interval - 1;
}

static void count_registers(Tightener *self, FileId file)
{
    const Table *table = self->table;
    const Problem *problem = table->problem;
    int32_t *over = self->over[file] = NEW_RAW(table->arena, int32_t, (size_t)table->interval);
    int32_t free = (int32_t)problem_registers(problem, file);

    for (const Web *web = problem->webs.at; web < problem->webs.at + problem->webs.count; web++)
        free -= web->file == file && web->steady && web->touches.count;
    for (int32_t row = 0; row < table->interval; row++)
        over[row] = -free;
    /* The pipeline may well come out with two copies, even where one might have done. */
    over[table->interval - 1] += file == FILE_AR && site_needs_spare(problem->site, 2);
    for (int32_t row = 0; row < table->interval; row++)
        self->excess += MAX(over[row], 0);
}

int32_t table_tighten(Table *table, const Pressure *pressure, uint32_t moves)
{
    const Problem *problem = table->problem;
    Tightener self = {.table = table,
                      .pressure = pressure,
                      .last_time = least_last_time(table),
                      .lifetime = NEW(table->arena, Lifetime, problem->webs.count),
                      .revised = NEW_RAW(table->arena, Revision, problem->webs.count + 1),
                      .is_revised = NEW(table->arena, bool, problem->webs.count)};
    uint32_t heat = 0;
    bool counts = false;

    for (FileId file = 0; file < FILE_COUNT; file++)
        if (pressure->counted[file]) {
            count_registers(&self, file);
            counts = true;
        }
    align_stages(table, counts);
    table_stage(table, pressure);
    align_stages(table, counts);
    for (uint32_t i = 0; i < problem->webs.count; i++) {
        if (!problem->webs.at[i].steady)
            set_lifetime(&self, i, lifetime_of(table, &problem->webs.at[i]));
        heat = MAX(heat, pressure->weight[problem->webs.at[i].file]);
    }
    const bool had_excess = self.excess > 0;
    for (uint32_t left = moves; left > 0 && (self.excess || !had_excess); left--) {
        const uint32_t tolerance = (uint32_t)((uint64_t)HEAT * heat * left / moves);

        self.changes = 0;
        if (!try_move(&self))
            take_back(&self);
        else if (weigh(&self) > (int32_t)random_below(&table->random, tolerance + 1)) {
            take_back(&self);
            restore_lifetimes(&self);
        }
    }
    align_stages(table, counts);
    return self.excess;
}
