/* Iterative modulo scheduling, after Rau and Huff.
 *
 * Limits on the stages and on the lifetimes are constraints like the dependences, so the placed
 * nodes leave each of the others a window. The node with the narrowest goes next, as near to its
 * neighbours as there is room. If there is none, it takes the time at which it displaces least, but
 * not the one that it has just lost. A node grows heavier whenever it has to do that, so that the
 * awkward ones end up staying put. */
#include "schedule/loop/place.h"

#include "base/hash.h"

enum {
    BASE_WEIGHT = 4,
    OVERREACH = 2, /* How far outside its window a node may go, displacing those that object. */
    FUTILE = 1000, /* The weight of a move that gains nothing. */
    NODE_BITS = 10,
};

typedef struct Window {
    int32_t low, high;
} Window;

/* The arrays are by node, and as wide as the rows of the paths. */
struct Placer {
    Table *table;
    const Aim *aim;
    uint32_t width, left;
    int32_t *low, *high;     /* A guide to the order only, as evictions do not widen them again. */
    int32_t *after, *before; /* A node's time; -FAR and FAR unless it is placed. */
    int32_t *weight;
    int32_t *lost; /* The time that it was last evicted from. */
};

static int32_t *filled(const Table *table, int32_t value)
{
    int32_t *array = NEW_RAW(table->arena, int32_t, table->paths.width);

    for (size_t i = 0; i < whole_lanes(table->paths.width); i++)
        array[i] = value;
    return array;
}

Placer *placer_create(Table *table, const Aim *aim)
{
    Placer *self = NEW_RAW(table->arena, Placer, 1);

    *self = (Placer){.table = table,
                     .aim = aim,
                     .width = table->paths.width,
                     .left = table->count,
                     .low = filled(table, 0),
                     .high = filled(table, 0),
                     .after = filled(table, -FAR),
                     .before = filled(table, FAR),
                     .weight = filled(table, BASE_WEIGHT),
                     .lost = filled(table, FAR)};
    table_clear(table);
    return self;
}

static bool is_placed(const Placer *self, uint32_t node)
{
    return self->before[node] != FAR;
}

static Window find_window(const Placer *self, uint32_t node)
{
    const int32_t *from = paths_row(&self->aim->paths, node),
                  *to = paths_row(&self->aim->back, node);
    Window window = {self->aim->floor[node], self->aim->ceiling[node]};

    for (size_t i = 0; i < whole_lanes(self->width); i++) {
        window.low = MAX(window.low, self->after[i] + to[i]);
        window.high = MIN(window.high, self->before[i] - from[i]);
    }
    return window;
}

static void evict(Placer *self, uint32_t node)
{
    table_lift(self->table, node);
    self->lost[node] = self->after[node];
    self->after[node] = -FAR;
    self->before[node] = FAR;
    self->left++;
}

/* All ones if `other` is placed where its paths forbid the node that time, else 0. */
static inline int32_t objects(const Placer *self, uint32_t node, int32_t time, size_t other)
{
    return -((self->after[other] + paths_row(&self->aim->back, node)[other] > time) |
             (self->before[other] - paths_row(&self->aim->paths, node)[other] < time));
}

/* These find a place again more easily than one that loses its slot. */
static int32_t weigh_objectors(const Placer *self, uint32_t node, int32_t time)
{
    int32_t weight = 0;

    for (size_t i = 0; i < whole_lanes(self->width); i++)
        weight += objects(self, node, time, i) & (self->weight[i] - BASE_WEIGHT + 1);
    return weight;
}

/* The members of a row that must leave to make room, as a mask, and their weight. */
typedef struct Room {
    unsigned leaving;
    int32_t weight;
} Room;

/* If none is lighter than the limit, the result has that weight. A member of the node's own kind
 * weighs `twin` more. */
static Room cheapest_room(const Placer *self, const Row *row, uint32_t node, int32_t limit,
                          int32_t twin)
{
    Table *table = self->table;
    int32_t weight[1 << BUNDLE_LIMIT];
    Room best = {0, limit};

    weight[0] = 0;
    if (table_fits(table, row, node, 0))
        return (Room){0, 0};
    for (unsigned i = 0; i < row->count; i++) {
        const uint32_t member = row->node[i];
        const int32_t own = self->weight[member] +
                            (table->fitter.kind[member] == table->fitter.kind[node] ? twin : 0);

        for (unsigned others = 0; others < 1U << i; others++) {
            const unsigned mask = others | 1U << i;

            weight[mask] = weight[others] + own;
            if (weight[mask] < best.weight && table_fits(table, row, node, mask))
                best = (Room){mask, weight[mask]};
        }
    }
    return best;
}

static int32_t make_room(Placer *self, uint32_t node, Window window, Window search)
{
    Table *table = self->table;
    Room best = {0, INT32_MAX};
    int32_t chosen = search.low;
    /* If no row at all has room for it, none has for its twin. */
    const int32_t twin = search.high - search.low + 1 == table->interval ? FUTILE : 0;

    search.low =
        MAX(self->aim->floor[node], search.low - (search.low == window.low ? OVERREACH : 0));
    search.high =
        MIN(self->aim->ceiling[node], search.high + (search.high == window.high ? OVERREACH : 0));
    for (int32_t time = search.low; time <= search.high; time++) {
        int32_t cost = (int32_t)random_below(&table->random, BASE_WEIGHT);

        cost += time == self->lost[node] ? FUTILE : 0;
        if (cost < best.weight && (time < window.low || time > window.high))
            cost += weigh_objectors(self, node, time);
        if (cost >= best.weight)
            continue;
        const Room room =
            cheapest_room(self, table_row(table, time), node, best.weight - cost, twin);
        if (cost + room.weight < best.weight) {
            best = (Room){room.leaving, cost + room.weight};
            chosen = time;
        }
    }
    const Row row = *table_row(table, chosen);
    for (unsigned rest = best.leaving; rest; rest &= rest - 1)
        evict(self, row.node[__builtin_ctz(rest)]);
    for (uint32_t i = 0; i < table->count && (chosen < window.low || chosen > window.high); i++)
        if (objects(self, node, chosen, i))
            evict(self, i);
    self->weight[node] += 1 + (int32_t)random_below(&table->random, BASE_WEIGHT);
    return chosen;
}

/* Whether going early shortens more lifetimes than going late. Those whose other end is placed come
 * first. */
static bool prefers_early(const Placer *self, uint32_t node)
{
    const Problem *problem = self->table->problem;
    const Binding *bindings = problem->steps.at[node].binding;
    int32_t placed = 0, all = 0;

    for (const Binding *at = bindings; at < bindings + OPERAND_LIMIT; at++) {
        if (at->web == NONE || problem->webs.at[at->web].steady)
            continue;
        const Web *web = &problem->webs.at[at->web];
        const int32_t pull =
            (int32_t)self->aim->pressure->weight[web->file] * (web->head == node ? -1 : 1);
        bool anchored = is_placed(self, web->head);

        for (uint32_t i = 0; i < web->touches.count && web->head == node; i++)
            anchored |= is_placed(self, web->touches.at[i].step);
        placed += anchored ? pull : 0;
        all += pull;
    }
    return (placed ? placed : all) >= 0;
}

static int32_t choose_time(Placer *self, uint32_t node)
{
    Table *table = self->table;
    const Window window = find_window(self, node);
    const int32_t reach = MIN(table->interval - 1, window.high - window.low);
    const int32_t way = !reach || !self->aim->stages || prefers_early(self, node) ? 1 : -1;
    const int32_t start = way > 0 ? window.low : window.high, end = start + way * reach;

    for (int32_t time = start; time != end + way; time += way)
        if (table_fits(table, table_row(table, time), node, 0))
            return time;
    return make_room(self, node, window, (Window){MIN(start, end), MAX(start, end)});
}

static uint32_t choose_node(const Placer *self)
{
    int32_t least = INT32_MAX;

    for (uint32_t node = 0; node < self->table->count; node++) {
        const int32_t slack = MAX(self->high[node] - self->low[node], 0);

        least = MIN(least, is_placed(self, node) ? INT32_MAX : slack << NODE_BITS | (int32_t)node);
    }
    return (uint32_t)least % (1U << NODE_BITS);
}

/* Moves the whole schedule as early as its floors, and a closing branch, allow. */
static void start_early(const Placer *self)
{
    Table *table = self->table;
    int32_t spare = FAR;

    for (uint32_t node = 0; node < problem_staged_steps(table->problem); node++)
        spare = MIN(spare, table->time[node] - self->aim->floor[node]);
    if (table->problem->site->branch)
        spare -= spare % table->interval;
    if (spare)
        table_shift(table, -spare);
}

static void place_next(Placer *self)
{
    const uint32_t node = choose_node(self);
    const int32_t time = choose_time(self, node);

    table_put(self->table, node, time);
    self->after[node] = self->before[node] = time;
    self->left--;
    aim_narrow(self->aim, self->low, self->high, node, time);
}

static void take_aim(Placer *self)
{
    const Aim *aim = self->aim;

    memcpy(self->low, aim->floor, self->width * sizeof *self->low);
    memcpy(self->high, aim->ceiling, self->width * sizeof *self->high);
    for (uint32_t node = 0; node < self->table->count; node++) {
        if (is_placed(self, node))
            aim_narrow(aim, self->low, self->high, node, self->after[node]);
        if (!aim->stages)
            self->weight[node] = BASE_WEIGHT;
    }
}

bool placer_run(Placer *self, uint32_t patience)
{
    take_aim(self);
    for (uint32_t record = self->left, idle = 0; self->left; record = MIN(record, self->left)) {
        place_next(self);
        idle = self->left < record ? 0 : idle + 1;
        if (idle > patience)
            return false;
    }
    if (self->aim->stages)
        start_early(self);
    else
        table_settle(self->table);
    return true;
}
