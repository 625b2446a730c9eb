/* Gives registers to a kernel. The lifetime of each instance of a web is an arc on a circle of one
 * pass; arcs in one register may touch, as a bundle reads before it writes, provided that every
 * bundle keeps an order in which its operations could run one at a time. */
#include "base/hash.h"
#include "schedule/loop/kernel.h"

#include <stdlib.h>

/* A bundle's serial order has its loads before its store, so memory counts as one more register. */
enum { ORDERINGS = 10, CIRCLE_LIMIT = 1024, MEMORY = REG_LIMIT - 1 };

typedef struct Arc {
    uint32_t web;
    int32_t instance, start, length; /* The start is a cycle of the pass. */
    Reg home;                        /* Where it saves a copy, or NO_REG. */
    int64_t priority;
} Arc;

typedef struct Colourer {
    Arena *arena;
    const Table *table;
    const Problem *problem;
    Kernel *kernel;
    int32_t circle, boundary;
    int32_t *end;                     /* By web. */
    Effects (*effects)[BUNDLE_LIMIT]; /* By cycle and member of its row: the registers so far. */
    bool *busy;                       /* [register of the file * circle + cycle] */
    uint64_t random;
} Colourer;

static int32_t cycle_of(const Colourer *self, int32_t time)
{
    return floor_modulo(time - self->boundary, self->circle);
}

/* Puts each operation before those that write what it reads; false if they read each other's. */
static bool order_cycle(const Colourer *self, int32_t cycle, Row *ordered)
{
    const Row *row = table_row(self->table, cycle);
    const Effects *effects = self->effects[cycle];
    unsigned left = (1U << row->count) - 1;

    for (ordered->count = 0; left;) {
        uint32_t next = NONE;

        for (uint32_t i = 0; i < row->count; i++) {
            bool waits = !(left >> i & 1);

            for (uint32_t k = 0; k < row->count && !waits; k++)
                waits = k != i && (left >> k & 1) &&
                        !regset_empty(regset_and(effects[k].reads, effects[i].writes));
            if (!waits && (next == NONE || row->node[i] < row->node[next]))
                next = i;
        }
        if (next == NONE)
            return false;
        left &= ~(1U << next);
        ordered->node[ordered->count++] = row->node[next];
    }
    return true;
}

static void note_fixed_registers(Colourer *self)
{
    const Machine *machine = self->problem->site->machine;

    for (int32_t cycle = 0; cycle < self->circle; cycle++) {
        const Row *row = table_row(self->table, cycle);

        for (uint32_t i = 0; i < row->count; i++) {
            const Step *step = &self->problem->steps.at[row->node[i]];
            Effects *effects = &self->effects[cycle][i];

            if (step->reach)
                regset_add(step->reach->footprint.writes ? &effects->writes : &effects->reads,
                           MEMORY);

            ACCESS_EACH (access, machine, &step->op) {
                if (access->sticky ||
                    (access->operand != NO_OPERAND && step->binding[access->operand].web != NONE))
                    continue;
                if (access->read)
                    regset_add(&effects->reads, op_register(&step->op, access));
                if (access->write)
                    regset_add(&effects->writes, op_register(&step->op, access));
            }
        }
    }
}

/* Enters a register in the effects of the operations that touch an arc, and returns whether their
 * bundles still have an order. With `undo`, takes it out again. */
static bool enter(Colourer *self, const Arc *arc, Reg reg, bool undo)
{
    const Web *web = &self->problem->webs.at[arc->web];
    const int32_t interval = self->table->interval,
                  repeats = web->steady ? self->kernel->copies : 1;
    bool ordered = true;
    Row order;

    for (int32_t instance = arc->instance; instance < arc->instance + repeats; instance++)
        for (const Touch *touch = web->touches.at; touch < web->touches.at + web->touches.count;
             touch++) {
            const int32_t cycle =
                cycle_of(self, self->table->time[touch->step] + (instance + touch->lag) * interval);
            const Row *row = table_row(self->table, cycle);
            Effects *effects = self->effects[cycle];

            for (uint32_t i = 0; row->node[i] != touch->step; i++)
                effects++;
            if (touch->reads)
                (undo ? regset_remove : regset_add)(&effects->reads, reg);
            if (touch->writes)
                (undo ? regset_remove : regset_add)(&effects->writes, reg);
            ordered = ordered && (undo || row->count == 1 || order_cycle(self, cycle, &order));
        }
    return ordered;
}

/* The free cycles on the nearer side of the arc in a register; -1 if it does not fit. */
static int32_t clearance(const Colourer *self, const bool *busy, const Arc *arc)
{
    const int32_t circle = self->circle, spare = circle - arc->length;
    int32_t before = 0, after = 0;

    for (int32_t i = 0, at = arc->start; i < arc->length; i++, at = at + 1 < circle ? at + 1 : 0)
        if (busy[at])
            return -1;
    while (before < spare && !busy[(arc->start + circle - 1 - before) % circle])
        before++;
    while (after < before && !busy[(arc->start + arc->length + after) % circle])
        after++;
    return before + after;
}

static bool colour_arc(Colourer *self, const RegFile *file, const Arc *arc, bool homely)
{
    RegSet choices = regset_and(self->problem->pool, file->members);

    for (;;) {
        int32_t least = INT32_MAX;
        Reg best = NO_REG;

        REGSET_EACH (reg, &choices) {
            int32_t room = clearance(
                self, self->busy + (size_t)(reg - file->first) * (size_t)self->circle, arc);

            room = room >= 0 && homely && reg == arc->home ? 0 : room < 0 ? INT32_MAX : room + 1;
            if (room < least) {
                least = room;
                best = (Reg)reg;
            }
        }
        if (best == NO_REG)
            return false;
        if (enter(self, arc, best, false)) {
            for (int32_t i = 0; i < arc->length; i++)
                self->busy[(best - file->first) * self->circle + (arc->start + i) % self->circle] =
                    true;
            self->kernel->reg[arc->web * (uint32_t)self->kernel->copies + (uint32_t)arc->instance] =
                best;
            return true;
        }
        enter(self, arc, best, true);
        regset_remove(&choices, best);
    }
}

static int compare_arcs(const void *a, const void *b)
{
    const Arc *first = a, *second = b;

    if (first->priority != second->priority)
        return first->priority < second->priority ? -1 : 1;
    if (first->web != second->web)
        return first->web < second->web ? -1 : 1;
    return first->instance - second->instance;
}

typedef VEC(Arc) Arcs;

/* Arcs that cross a cut go first and the rest follow round the circle; or else the longest first.
 */
static void order_arcs(Colourer *self, Arcs *arcs, unsigned ordering, bool homely)
{
    const int32_t cut = ordering ? (int32_t)random_below(&self->random, (uint32_t)self->circle) : 0;

    for (Arc *arc = arcs->at; arc < arcs->at + arcs->count; arc++) {
        const int32_t start = floor_modulo(arc->start - cut, self->circle);

        if (ordering % 3 == 2)
            arc->priority = start - (int64_t)arc->length * CIRCLE_LIMIT;
        else
            arc->priority =
                (int64_t)(start + arc->length > self->circle ? start - self->circle : start) *
                    CIRCLE_LIMIT -
                arc->length;
        if (homely && arc->home != NO_REG)
            arc->priority -= (int64_t)4 * CIRCLE_LIMIT * CIRCLE_LIMIT;
    }
    qsort(arcs->at, arcs->count, sizeof *arcs->at, compare_arcs);
}

static bool colour_file(Colourer *self, FileId id, Arcs *arcs)
{
    const RegFile *file = &self->problem->site->machine->files[id];
    const size_t cells = (size_t)file->count * (size_t)self->circle;
    const bool can_copy = self->problem->site->kit->copy[id] != OPCODE_UNKNOWN;

    self->busy = NEW_RAW(self->arena, bool, cells);
    for (unsigned ordering = 0; ordering < ORDERINGS; ordering++) {
        const bool homely = ordering == 0 || (!can_copy && ordering < ORDERINGS / 2);
        uint32_t done = 0;

        memset(self->busy, 0, cells);
        order_arcs(self, arcs, ordering, homely);
        while (done < arcs->count && colour_arc(self, file, &arcs->at[done], homely))
            done++;
        if (done == arcs->count)
            return true;
        for (const Arc *arc = arcs->at; arc < arcs->at + done; arc++)
            enter(self, arc,
                  self->kernel
                      ->reg[arc->web * (uint32_t)self->kernel->copies + (uint32_t)arc->instance],
                  true);
    }
    return false;
}

static Reg home_of(const Colourer *self, uint32_t web, int32_t instance)
{
    const Problem *problem = self->problem;
    const int32_t last = self->kernel->stages - 2;

    for (const Carry *carry = problem->carries.at;
         carry < problem->carries.at + problem->carries.count; carry++)
        if (carry->binding.web == web &&
            (problem->webs.at[web].steady ||
             floor_modulo(last - carry->binding.lag, self->kernel->copies) == instance))
            return carry->home;
    return NO_REG;
}

static Arcs find_arcs(const Colourer *self, FileId file)
{
    const Problem *problem = self->problem;
    Arcs arcs = {0};

    for (uint32_t i = 0; i < problem->webs.count; i++) {
        const Web *web = &problem->webs.at[i];
        const int32_t start = self->table->time[web->head];

        if (web->file != file)
            continue;
        if (web->steady && (web->touches.count || home_of(self, i, 0) != NO_REG))
            VEC_PUSH(self->arena, arcs, (Arc){i, 0, 0, self->circle, home_of(self, i, 0), 0});
        for (int32_t copy = 0; copy < self->kernel->copies && !web->steady; copy++)
            VEC_PUSH(self->arena, arcs,
                     (Arc){i, copy, cycle_of(self, start + copy * self->table->interval),
                           self->end[i] - start, home_of(self, i, copy), 0});
    }
    return arcs;
}

static bool ever_too_many(const Colourer *self, FileId file, const Arcs *arcs)
{
    const int32_t interval = self->table->interval;
    const uint32_t free = problem_registers(self->problem, file);
    uint32_t *live = NEW(self->arena, uint32_t, (size_t)interval);

    for (const Arc *arc = arcs->at; arc < arcs->at + arcs->count; arc++) {
        const int32_t length = self->problem->webs.at[arc->web].steady ? interval : arc->length;

        for (int32_t i = 0; i < length && arc->instance == 0; i++)
            if (++live[(arc->start + i) % interval] > free)
                return true;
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

static bool colour_all(Colourer *self, FileId *scarce, bool *hopeless)
{
    Kernel *kernel = self->kernel;
    const size_t cells = (size_t)self->problem->webs.count * (size_t)kernel->copies;
    Arcs arcs[FILE_COUNT];

    self->circle = kernel->copies * kernel->interval;
    for (FileId file = 0; file < FILE_COUNT; file++) {
        arcs[file] = find_arcs(self, file);
        *scarce = file;
        *hopeless = arcs[file].count && ever_too_many(self, file, &arcs[file]);
        if (*hopeless)
            return false;
    }
    self->effects = arena_zeroed(self->arena, (size_t)self->circle, sizeof *self->effects);
    kernel->reg = memset(NEW_RAW(self->arena, Reg, cells + 1), NO_REG, cells);
    memset(kernel->holder, 0xff, sizeof kernel->holder);
    note_fixed_registers(self);
    /* The small files choose first, while the bundles' orders are least constrained. */
    for (FileId file = FILE_COUNT; file-- > 0;) {
        *scarce = file;
        if (arcs[file].count && !colour_file(self, file, &arcs[file]))
            return false;
        note_holders(self, &arcs[file]);
    }
    kernel->cycles = NEW(self->arena, Row, (size_t)self->circle);
    for (int32_t cycle = 0; cycle < self->circle; cycle++)
        if (!order_cycle(self, cycle, &kernel->cycles[cycle]))
            return false;
    return true;
}

/* What the last iteration leaves in a register must outlast the kernel, if that writes it. */
static void find_ends(Colourer *self)
{
    const Problem *problem = self->problem;
    const int32_t interval = self->table->interval;

    self->end = NEW(self->arena, int32_t, problem->webs.count);
    for (uint32_t i = 0; i < problem->webs.count; i++)
        self->end[i] = problem->webs.at[i].steady ? 0 : web_end(&problem->webs.at[i], self->table->time, interval);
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
    bool hopeless = false;

    *kernel = (Kernel){.problem = problem, .interval = table->interval, .stages = LEAST_STAGES, .copies = 1};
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
        if (colour_all(&self, scarce, &hopeless))
            return true;
    return false;
}
