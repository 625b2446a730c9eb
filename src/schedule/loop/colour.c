/* Gives registers to a kernel. The lifetime of each instance of a web is an arc on a circle of one
 * pass; arcs in one register may touch, as a bundle reads before it writes, provided that every
 * bundle keeps an order in which its operations could run one at a time. */
#include "base/hash.h"
#include "schedule/loop/kernel.h"
#include "schedule/loop/order.h"

enum { ORDERINGS = 10, CIRCLE_LIMIT = 1024 };

/* A bit for each register of one file. */
typedef uint32_t Registers;
_Static_assert(FILE_SIZE_LIMIT <= 32, "a file must fit a set");

typedef struct Arc {
    uint32_t web;
    int32_t instance, start, length; /* The start is a cycle of the pass. */
    Reg home;                        /* Where it saves a copy, or NO_REG. */
    uint8_t writer, readers;         /* In the rows at its ends: a place, and a bit for each. */
} Arc;

typedef VEC(Arc) Arcs;

/* What the arcs of one file do in one cycle. */
typedef struct Cycle {
    Registers busy, starting, ending;
    Order order;
    uint8_t writer[FILE_SIZE_LIMIT], readers[FILE_SIZE_LIMIT]; /* Of those that start, and end. */
} Cycle;

typedef struct Colourer {
    Arena *arena;
    const Table *table;
    const Problem *problem;
    Kernel *kernel;
    int32_t circle, boundary;
    int32_t *end;  /* By web. */
    Order *orders; /* By cycle, after the files that are done. */
    Cycle *cycles;
    uint64_t random;
} Colourer;

/* For a cycle that is less than a whole circle out. */
static Cycle *cycle_at(const Colourer *self, int32_t cycle)
{
    return &self->cycles[cycle < 0              ? cycle + self->circle
                         : cycle < self->circle ? cycle
                                                : cycle - self->circle];
}

/* Of the free registers, those that are busy nearest to one end of an arc. */
static Registers nearest(const Colourer *self, Registers free, int32_t from, int32_t way,
                         int32_t spare)
{
    for (int32_t i = 0; i < spare && (free & (free - 1)); i++) {
        const Registers busy = cycle_at(self, from + way * i)->busy & free;

        if (busy)
            return busy;
    }
    return free;
}

/* False, changing nothing, if a bundle where it touches another arc would have no order left. */
static bool lay_arc(Colourer *self, const Arc *arc, unsigned index)
{
    const Registers bit = (Registers)1 << index;
    Cycle *first = &self->cycles[arc->start], *last = cycle_at(self, arc->start + arc->length);
    const Order was = first->order;

    if (!self->problem->webs.at[arc->web].steady) {
        const unsigned before = first == last         ? arc->readers
                                : first->ending & bit ? first->readers[index]
                                                      : 0;

        if (!order_require(&first->order, before, arc->writer) ||
            ((last->starting & bit) &&
             !order_require(&last->order, arc->readers, last->writer[index]))) {
            first->order = was;
            return false;
        }
        first->starting |= bit;
        first->writer[index] = arc->writer;
        last->ending |= bit;
        last->readers[index] = arc->readers;
    }
    for (int32_t i = 0; i < arc->length; i++)
        cycle_at(self, arc->start + i)->busy |= bit;
    return true;
}

/* Takes its home if it may, and otherwise the register in which it leaves the least gap. */
static bool colour_arc(Colourer *self, const RegFile *file, Registers free, const Arc *arc,
                       bool homely)
{
    const Registers home =
        homely && arc->home != NO_REG ? (Registers)1 << (arc->home - file->first) : 0;
    const int32_t spare = self->circle - arc->length;

    for (int32_t i = 0; i < arc->length; i++)
        free &= ~cycle_at(self, arc->start + i)->busy;
    while (free) {
        Registers best = free & home ? home : nearest(self, free, arc->start - 1, -1, spare);

        best = nearest(self, best, arc->start + arc->length, 1, spare);
        const unsigned index = (unsigned)__builtin_ctz(best);
        if (lay_arc(self, arc, index)) {
            self->kernel->reg[arc->web * (uint32_t)self->kernel->copies + (uint32_t)arc->instance] =
                (Reg)(file->first + index);
            return true;
        }
        free &= ~((Registers)1 << index);
    }
    return false;
}

/* Arcs that cross a cut go first and the rest follow round the circle; or else the longest first.
 * Each key has a priority above the number of an arc. */
static void order_arcs(Colourer *self, const Arcs *arcs, unsigned ordering, bool homely,
                       uint64_t *keys)
{
    const int32_t circle = self->circle;
    const int32_t cut = ordering ? (int32_t)random_below(&self->random, (uint32_t)circle) : 0;

    for (uint32_t i = 0; i < arcs->count; i++) {
        const Arc *arc = &arcs->at[i];
        const int32_t start = arc->start - cut + (arc->start < cut ? circle : 0);
        const int32_t brevity = circle - arc->length;
        const int32_t priority = ordering % 3 == 2
                                     ? brevity * circle + start
                                     : (start + (start > brevity ? 0 : circle)) * circle + brevity;
        const uint64_t key =
            (uint64_t)(!homely || arc->home == NO_REG) << 63 | (uint64_t)priority << 32 | i;
        uint32_t at = i;

        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void clear_cycles(Colourer *self)
{
    for (int32_t i = 0; i < self->circle; i++) {
        Cycle *cycle = &self->cycles[i];

        cycle->busy = cycle->starting = cycle->ending = 0;
        cycle->order = self->orders[i];
    }
}

static bool colour_file(Colourer *self, FileId id, const Arcs *arcs)
{
    const RegFile *file = &self->problem->site->machine->files[id];
    const bool can_copy = self->problem->site->kit->copy[id] != OPCODE_UNKNOWN;
    uint64_t *keys = NEW_RAW(self->arena, uint64_t, arcs->count);
    Registers pool = 0;

    for (unsigned i = 0; i < file->count; i++)
        pool |= (Registers)regset_has(&self->problem->pool, file->first + i) << i;
    for (unsigned ordering = 0; ordering < ORDERINGS; ordering++) {
        const bool homely = ordering == 0 || (!can_copy && ordering < ORDERINGS / 2);
        uint32_t done = 0;

        clear_cycles(self);
        order_arcs(self, arcs, ordering, homely, keys);
        while (done < arcs->count &&
               colour_arc(self, file, pool, &arcs->at[(uint32_t)keys[done]], homely))
            done++;
        if (done < arcs->count)
            continue;
        for (int32_t i = 0; i < self->circle; i++)
            self->orders[i] = self->cycles[i].order;
        return true;
    }
    return false;
}

static void add_arcs(const Colourer *self, uint32_t index, Arcs *arcs)
{
    const Table *table = self->table;
    const Web *web = &self->problem->webs.at[index];
    Arc arc = {.web = index, .length = self->circle, .home = NO_REG};

    if (web->steady) {
        VEC_PUSH(self->arena, *arcs, arc);
        return;
    }
    arc.start = floor_modulo(table->time[web->head] - self->boundary, self->circle);
    arc.length = self->end[index] - table->time[web->head];
    arc.writer = (uint8_t)table_seat(table, web->head);
    arc.readers = (uint8_t)table_readers(table, web, self->end[index]);
    for (; arc.instance < self->kernel->copies; arc.instance++) {
        VEC_PUSH(self->arena, *arcs, arc);
        arc.start +=
            table->interval - (arc.start + table->interval < self->circle ? 0 : self->circle);
    }
}

static bool is_carried(const Problem *problem, uint32_t web)
{
    for (uint32_t i = 0; i < problem->carries.count; i++)
        if (problem->carries.at[i].binding.web == web)
            return true;
    return false;
}

/* `arcs` is by file. The home of an arc is where the input wants its last instance. */
static void find_arcs(const Colourer *self, Arcs *arcs)
{
    const Problem *problem = self->problem;
    const Kernel *kernel = self->kernel;
    uint32_t *first = NEW_RAW(self->arena, uint32_t, problem->webs.count);

    for (uint32_t i = 0; i < problem->webs.count; i++) {
        const Web *web = &problem->webs.at[i];

        first[i] = arcs[web->file].count;
        if (web->touches.count || is_carried(problem, i))
            add_arcs(self, i, &arcs[web->file]);
    }
    for (uint32_t i = problem->carries.count; i-- > 0;) {
        const Carry *carry = &problem->carries.at[i];
        const Web *web = &problem->webs.at[carry->binding.web];
        const int32_t instance =
            web->steady ? 0 : floor_modulo(kernel->stages - 2 - carry->binding.lag, kernel->copies);

        arcs[web->file].at[first[carry->binding.web] + (uint32_t)instance].home = carry->home;
    }
}

/* Whether at some time a file has more values than registers, however many copies there are. */
static bool ever_too_many(const Colourer *self, FileId file, const Arcs *arcs)
{
    const int32_t interval = self->table->interval;
    const int32_t free = (int32_t)problem_registers(self->problem, file);
    int32_t *live = NEW(self->arena, int32_t, (size_t)interval);

    for (const Arc *arc = arcs->at; arc < arcs->at + arcs->count; arc++) {
        const int32_t length = self->problem->webs.at[arc->web].steady ? interval : arc->length;

        for (int32_t i = 0, row = arc->start % interval; i < length && arc->instance == 0; i++) {
            if (++live[row] > free)
                return true;
            row = row + 1 < interval ? row + 1 : 0;
        }
    }
    return false;
}

static void note_holders(const Colourer *self, const Arcs *arcs)
{
    Kernel *kernel = self->kernel;

    for (const Arc *arc = arcs->at; arc < arcs->at + arcs->count; arc++) {
        const Web *web = &self->problem->webs.at[arc->web];
        Reg *regs = kernel->reg + (size_t)arc->web * (size_t)kernel->copies;
        const int32_t born = self->boundary - self->circle + arc->start;

        if (web->steady)
            memset(regs, regs[0], (size_t)kernel->copies);
        if (arc->start + arc->length >= self->circle)
            kernel->holder[regs[arc->instance]] = (struct Holder){
                arc->web, web->steady ? 0 : (born - kernel->time[web->head]) / kernel->interval};
    }
}

static bool colour_all(Colourer *self, const Order *by_row, FileId *scarce, bool *hopeless)
{
    Kernel *kernel = self->kernel;
    const size_t cells = (size_t)self->problem->webs.count * (size_t)kernel->copies;
    const size_t interval = (size_t)kernel->interval, circle = (size_t)kernel->copies * interval;
    Arcs arcs[FILE_COUNT] = {0};

    self->circle = (int32_t)circle;
    find_arcs(self, arcs);
    for (FileId file = 0; file < FILE_COUNT; file++) {
        *scarce = file;
        *hopeless = arcs[file].count && ever_too_many(self, file, &arcs[file]);
        if (*hopeless)
            return false;
    }
    self->cycles = NEW_RAW(self->arena, Cycle, circle);
    self->orders = NEW_RAW(self->arena, Order, circle);
    for (size_t cycle = 0; cycle < circle; cycle += interval)
        memcpy(self->orders + cycle, by_row, interval * sizeof *by_row);
    kernel->reg = memset(NEW_RAW(self->arena, Reg, cells + 1), NO_REG, cells);
    memset(kernel->holder, 0xff, sizeof kernel->holder);
    /* The small files choose first, while the bundles' orders are least constrained. */
    for (FileId file = FILE_COUNT; file-- > 0;) {
        *scarce = file;
        if (arcs[file].count && !colour_file(self, file, &arcs[file]))
            return false;
        note_holders(self, &arcs[file]);
    }
    kernel->cycles = NEW_RAW(self->arena, Row, circle);
    for (size_t cycle = 0; cycle < circle; cycle++)
        kernel->cycles[cycle] =
            order_row(&self->orders[cycle], &self->table->rows[cycle % interval]);
    return true;
}

/* What the last iteration leaves in a register must outlast the kernel, if that writes it. */
static void find_ends(Colourer *self)
{
    const Problem *problem = self->problem;
    const int32_t interval = self->table->interval;

    self->end = NEW(self->arena, int32_t, problem->webs.count);
    for (uint32_t i = 0; i < problem->webs.count; i++)
        self->end[i] = problem->webs.at[i].steady
                           ? 0
                           : web_end(&problem->webs.at[i], self->table->time, interval);
    for (const Carry *carry = problem->carries.at;
         carry < problem->carries.at + problem->carries.count; carry++)
        self->end[carry->binding.web] =
            MAX(self->end[carry->binding.web], (carry->binding.lag + 1) * interval);
}

bool kernel_colour(Arena *arena, const Table *table, int32_t most_copies, Kernel *kernel,
                   FileId *scarce)
{
    const Problem *problem = table->problem;
    Colourer self = {.arena = arena, .table = table, .problem = problem, .kernel = kernel};
    const Order *orders = orders_find(arena, table);
    bool hopeless = !orders;

    *kernel = (Kernel){
        .problem = problem, .interval = table->interval, .stages = LEAST_STAGES, .copies = 1};
    kernel->time = arena_copy(arena, table->time, table->count, sizeof *table->time);
    for (uint32_t node = 0; node < table->count; node++)
        if (!problem->steps.at[node].closes)
            kernel->stages = MAX(kernel->stages, table->time[node] / table->interval + 1);
    self.boundary = (kernel->stages - 1) * table->interval;
    find_ends(&self);
    *scarce = FILE_AR;
    for (uint32_t i = 0; i < problem->webs.count; i++) {
        const Web *web = &problem->webs.at[i];

        while (!web->steady &&
               kernel->copies * table->interval < self.end[i] - table->time[web->head]) {
            kernel->copies *= 2;
            *scarce = web->file;
        }
    }
    for (; kernel->copies <= most_copies && kernel->copies * table->interval <= CIRCLE_LIMIT &&
           !hopeless;
         kernel->copies *= 2)
        if (colour_all(&self, orders, scarce, &hopeless))
            return true;
    return false;
}
