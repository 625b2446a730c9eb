/* Writes out a pipeline. The prologue and epilogue are straight code, with registers of their own
 * choosing: each is told where values are at its start and where they must be at its end, and
 * copies whatever it could not compute in the right place. */
#include "schedule/loop/kernel.h"

/* A value is an instance of a web; see value_of. */
typedef uint32_t Value;

typedef struct Issue {
    const Step *step;
    Op op;
    int32_t iteration;
    int32_t cycle; /* Operations with the same one share a bundle. */
} Issue;

typedef struct Ramp {
    Arena *arena;
    const Kernel *kernel;
    const Problem *problem;
    const Machine *machine;
    int32_t span; /* Instances run from -span to span - 1. */
    VEC(Issue) issues;
    Reg *place;         /* By value. */
    uint32_t *last_use; /* By value: one past the last issue to touch it; NONE if it is wanted. */
    uint32_t *birth;    /* By value: one past the issue that starts it, or 0. */
    Value held[REG_LIMIT], wanted[REG_LIMIT];
    uint32_t freed[REG_LIMIT];  /* When it was last in use, so that the oldest is reused first. */
    int32_t written[REG_LIMIT]; /* The cycle of its last write. */
    FileId *scarce;
} Ramp;

void packets_add(Arena *arena, const Site *site, Packets *packets, const Op *ops, unsigned count)
{
    Packet packet;

    if (count && packet_make(site->permits, ops, count, &packet))
        VEC_PUSH(arena, *packets, packet);
    else
        for (unsigned i = 0; i < count; i++)
            packets_add(arena, site, packets, &ops[i], 1);
}

void packets_issue(Scoreboard *board, const Machine *machine, const Packets *packets)
{
    for (const Packet *packet = packets->at; packet < packets->at + packets->count; packet++)
        scoreboard_issue(board, machine, packet->op, packet->count, 0);
}

static void add_lines(Arena *arena, const Site *site, Packets *packets, const Ops *ops)
{
    for (uint32_t i = 0; i < ops->count; i++)
        packets_add(arena, site, packets, &ops->at[i], 1);
}

static Value value_of(const Ramp *self, uint32_t web, int32_t instance)
{
    return web * 2 * (uint32_t)self->span +
           (uint32_t)(self->span + (self->problem->webs.at[web].steady ? 0 : instance));
}

static Value bound_value(const Ramp *self, Binding binding, int32_t iteration)
{
    return value_of(self, binding.web, iteration - binding.lag);
}

/* A step of one iteration out of `iterations`, with the offset that its pointer then needs. */
static Op instantiate(const Kernel *kernel, uint32_t node, int32_t iteration, int32_t iterations)
{
    const Steps *steps = &kernel->problem->steps;
    const Step *step = &steps->at[node];
    const int32_t now = kernel->time[node] + iteration * kernel->interval;
    Op op = step->op;

    if (!step->floats)
        return op;
    op.imm[0] = step->offset;
    for (uint32_t i = 0; i < steps->count; i++) {
        const int32_t done = -floor_divide(kernel->time[i] - now, kernel->interval);

        if (steps->at[i].pointer == step->pointer)
            op.imm[0] += steps->at[i].advance * (iteration - MIN(MAX(done, 0), iterations));
    }
    return op;
}

static const Row *row_at(const Kernel *kernel, int32_t time)
{
    return &kernel->cycles[floor_modulo(time - (kernel->stages - 1) * kernel->interval,
                                        kernel->copies * kernel->interval)];
}

/* Lists what the first S - 1 iterations issue in a range of cycles. */
static void list_issues(Ramp *self, int32_t from, int32_t to)
{
    const Kernel *kernel = self->kernel;

    for (int32_t time = from; time < to; time++) {
        const Row *row = row_at(kernel, time);

        for (const uint32_t *node = row->node; node < row->node + row->count; node++) {
            const Step *step = &self->problem->steps.at[*node];
            const int32_t iteration = (time - kernel->time[*node]) / kernel->interval;

            if (!step->closes && iteration >= 0 && iteration < kernel->stages - 1)
                VEC_PUSH(self->arena, self->issues,
                         (Issue){step, instantiate(kernel, *node, iteration, kernel->stages - 1),
                                 iteration, time});
        }
    }
}

static void find_lifetimes(Ramp *self)
{
    const size_t values = (size_t)self->problem->webs.count * 2 * (size_t)self->span;

    self->place = memset(NEW_RAW(self->arena, Reg, values + 1), NO_REG, values);
    self->last_use = NEW(self->arena, uint32_t, values);
    self->birth = NEW(self->arena, uint32_t, values);
    for (uint32_t i = self->issues.count; i-- > 0;) {
        const Issue *issue = &self->issues.at[i];

        for (const Binding *at = issue->step->binding; at < issue->step->binding + OPERAND_LIMIT;
             at++)
            if (at->web != NONE) {
                const Value value = bound_value(self, *at, issue->iteration);

                self->last_use[value] = MAX(self->last_use[value], i + 1);
                self->birth[value] = i + 1;
            }
    }
    for (unsigned reg = 0; reg < REG_LIMIT; reg++) {
        self->written[reg] = INT32_MIN;
        if (self->wanted[reg] != NONE)
            self->last_use[self->wanted[reg]] = NONE;
    }
    for (unsigned reg = 0; reg < REG_LIMIT; reg++) {
        const Value value = self->held[reg];

        if (value == NONE)
            continue;
        self->birth[value] = 0;
        self->place[value] = (Reg)reg;
        self->held[reg] = self->last_use[value] ? value : NONE;
    }
}

/* Best is where the value is wanted; next, where it is in no other's way. */
static Reg choose_register(const Ramp *self, Value value, FileId file, int32_t cycle)
{
    const RegSet choices = regset_and(self->problem->pool, self->machine->files[file].members);
    uint64_t least = UINT64_MAX;
    Reg best = NO_REG;

    REGSET_EACH (reg, &choices) {
        const Value wanted = self->wanted[reg];

        if (self->held[reg] != NONE || self->written[reg] == cycle)
            continue;
        if (wanted == value)
            return (Reg)reg;
        if (self->freed[reg] >= least)
            continue;
        const bool in_the_way = wanted != NONE && self->birth[wanted] > self->birth[value] &&
                                self->birth[wanted] < self->last_use[value];
        const bool stays = wanted != NONE && self->last_use[value] == NONE;
        const uint64_t cost = self->freed[reg] + ((uint64_t)(in_the_way + stays) << 32);

        if (cost < least) {
            least = cost;
            best = (Reg)reg;
        }
    }
    return best;
}

static void release(Ramp *self, const Issue *issue, uint32_t now, bool results)
{
    const Opcode *info = op_info(self->machine, &issue->op);

    for (unsigned operand = 0; operand < info->operand_count; operand++) {
        const Binding binding = issue->step->binding[operand];
        const Reg reg = issue->op.reg[operand];

        if (binding.web == NONE || (!results && !info->operand[operand].read))
            continue;
        const Value value = bound_value(self, binding, issue->iteration);
        self->freed[reg] = now;
        if (info->operand[operand].write)
            self->written[reg] = issue->cycle;
        if (self->last_use[value] == now && self->held[reg] == value)
            self->held[reg] = NONE;
    }
}

static bool allocate(Ramp *self, uint32_t index)
{
    Issue *issue = &self->issues.at[index];
    const Opcode *info = op_info(self->machine, &issue->op);
    const Binding *bindings = issue->step->binding;

    for (unsigned operand = 0; operand < info->operand_count; operand++)
        if (bindings[operand].web != NONE && info->operand[operand].read)
            op_set_register(&issue->op, operand,
                            self->place[bound_value(self, bindings[operand], issue->iteration)]);
    release(self, issue, index + 1, false);
    for (unsigned operand = 0; operand < info->operand_count; operand++) {
        if (bindings[operand].web == NONE || info->operand[operand].read)
            continue;
        const Value value = bound_value(self, bindings[operand], issue->iteration);
        *self->scarce = info->operand[operand].file;
        const Reg reg = choose_register(self, value, *self->scarce, issue->cycle);
        if (reg == NO_REG)
            return false;
        self->held[reg] = value;
        self->place[value] = reg;
        op_set_register(&issue->op, operand, reg);
    }
    release(self, issue, index + 1, true);
    return true;
}

static bool is_source(const Reg *from, unsigned reg)
{
    return memchr(from, (int)reg, REG_LIMIT) != NULL;
}

static bool copy(Ramp *self, Packets *out, unsigned to, Reg from)
{
    const Site *site = self->problem->site;
    const FileId file = register_file(self->machine, from);

    *self->scarce = file;
    if (site->kit->copy[file] == OPCODE_UNKNOWN || to == REG_LIMIT)
        return false;
    const Op op = kit_op(site->kit, site->kit->copy[file], (int32_t)to, from, from);
    packets_add(self->arena, site, out, &op, 1);
    return true;
}

/* Frees a register in a ring of copies, by way of one that nothing wants. */
static bool break_ring(Ramp *self, Packets *out, Reg *from, Reg source)
{
    RegSet choices = regset_and(self->problem->pool,
                                self->machine->files[register_file(self->machine, source)].members);

    for (unsigned reg = 0; reg < REG_LIMIT; reg++)
        if (self->wanted[reg] != NONE || is_source(from, reg))
            regset_remove(&choices, reg);
    const unsigned spare = regset_next(&choices, 0);
    for (unsigned reg = 0; reg < REG_LIMIT; reg++)
        from[reg] = from[reg] == source ? (Reg)spare : from[reg];
    return copy(self, out, spare, source);
}

static bool copy_into_place(Ramp *self, Packets *out)
{
    Reg from[REG_LIMIT];

    for (unsigned reg = 0; reg < REG_LIMIT; reg++) {
        const Reg place = self->wanted[reg] == NONE ? NO_REG : self->place[self->wanted[reg]];

        from[reg] = place == reg ? NO_REG : place;
    }
    for (;;) {
        Reg blocked = NO_REG;
        bool progress = false;

        for (unsigned reg = 0; reg < REG_LIMIT; reg++) {
            if (from[reg] == NO_REG)
                continue;
            if (is_source(from, reg)) {
                blocked = (Reg)reg;
                continue;
            }
            if (!copy(self, out, reg, from[reg]))
                return false;
            from[reg] = NO_REG;
            progress = true;
        }
        if (blocked == NO_REG)
            return true;
        if (!progress && !break_ring(self, out, from, blocked))
            return false;
    }
}

static bool write_ramp(Ramp *self, Packets *out)
{
    Op ops[BUNDLE_LIMIT];
    unsigned count = 0;

    find_lifetimes(self);
    for (uint32_t i = 0; i < self->issues.count; i++) {
        if (!allocate(self, i))
            return false;
        ops[count++] = self->issues.at[i].op;
        if (i + 1 == self->issues.count ||
            self->issues.at[i + 1].cycle != self->issues.at[i].cycle) {
            packets_add(self->arena, self->problem->site, out, ops, count);
            count = 0;
        }
    }
    return copy_into_place(self, out);
}

static void note_kernel_registers(const Ramp *self, Value *values)
{
    for (unsigned reg = 0; reg < REG_LIMIT; reg++) {
        const struct Holder *holder = &self->kernel->holder[reg];

        values[reg] = holder->web == NONE ? NONE : value_of(self, holder->web, holder->instance);
    }
}

/* Where the input keeps its values after an iteration; before the first, only those that it reads.
 */
static void note_homes(const Ramp *self, Value *values, int32_t iteration)
{
    const Problem *problem = self->problem;

    memset(values, 0xff, REG_LIMIT * sizeof *values);
    for (const Carry *carry = problem->carries.at;
         carry < problem->carries.at + problem->carries.count; carry++)
        if (iteration >= 0 || carry->enters)
            values[carry->home] = bound_value(self, carry->binding, iteration);
}

static bool write_prologue(Ramp self, Kernel *kernel)
{
    const Problem *problem = self.problem;

    add_lines(self.arena, problem->site, &kernel->prologue, &problem->before);
    for (uint32_t i = 0; i < problem->hoisted.count; i++)
        VEC_PUSH(self.arena, self.issues,
                 (Issue){&problem->hoisted.at[i], problem->hoisted.at[i].op, 0, -1 - (int32_t)i});
    list_issues(&self, 0, (kernel->stages - 1) * kernel->interval);
    note_homes(&self, self.held, -1);
    note_kernel_registers(&self, self.wanted);
    return write_ramp(&self, &kernel->prologue);
}

static bool write_epilogue(Ramp self, Kernel *kernel)
{
    const int32_t start = (kernel->stages - 1) * kernel->interval;

    list_issues(&self, start, 2 * start);
    note_kernel_registers(&self, self.held);
    note_homes(&self, self.wanted, kernel->stages - 2);
    if (!write_ramp(&self, &kernel->epilogue))
        return false;
    add_lines(self.arena, self.problem->site, &kernel->epilogue, &self.problem->after);
    return true;
}

static void write_body(Arena *arena, Kernel *kernel)
{
    const Problem *problem = kernel->problem;
    const int32_t start = (kernel->stages - 1) * kernel->interval;
    const int32_t end = start + kernel->copies * kernel->interval;

    for (int32_t time = start; time < end; time++) {
        const Row *row = row_at(kernel, time);
        Op ops[BUNDLE_LIMIT];
        unsigned count = 0;

        for (const uint32_t *node = row->node; node < row->node + row->count; node++) {
            const Step *step = &problem->steps.at[*node];
            const int32_t iteration = (time - kernel->time[*node]) / kernel->interval;

            if (step->closes && time < end - kernel->interval)
                continue;
            ops[count] = instantiate(kernel, *node, iteration, INT32_MAX);
            for (unsigned i = 0; i < OPERAND_LIMIT; i++)
                if (step->binding[i].web != NONE)
                    op_set_register(
                        &ops[count], i,
                        kernel->reg[step->binding[i].web * (uint32_t)kernel->copies +
                                    (uint32_t)floor_modulo(iteration - step->binding[i].lag,
                                                           kernel->copies)]);
            count++;
        }
        packets_add(arena, problem->site, &kernel->body, ops, count);
    }
}

static uint32_t packets_bytes(const Machine *machine, const Packets *packets)
{
    uint32_t bytes = 0;

    for (uint32_t i = 0; i < packets->count; i++)
        bytes += packet_bytes(machine, &packets->at[i]);
    return bytes;
}

/* Relaxed lines and divisions take more than a row, and an empty row may take nothing. */
static bool takes_its_rows(const Kernel *kernel)
{
    for (int32_t row = 0; row < kernel->interval; row++)
        if (!kernel->cycles[row].count)
            return false;
    return kernel->body.count == (uint32_t)(kernel->copies * kernel->interval) &&
           !kernel->problem->extra_cycles && !kernel->problem->site->machine->divide_cycles &&
           !kernel->problem->site->branch;
}

/* Times the kernel as the checker will. */
static Rate measure_rate(const Kernel *kernel)
{
    enum { WARM_UP = 2, PASSES = 2 };
    const Site *site = kernel->problem->site;
    Scoreboard board = {0};
    uint64_t start = 0;

    for (unsigned pass = 0; pass < WARM_UP + PASSES; pass++) {
        start = pass == WARM_UP ? board.cycle : start;
        packets_issue(&board, site->machine, &kernel->body);
        board.cycle += site->branch ? site->machine->taken_branch_cycles : 0;
    }
    return (Rate){(uint32_t)(board.cycle - start), PASSES * kernel_pass_iterations(kernel)};
}

static void measure(Kernel *kernel)
{
    const Site *site = kernel->problem->site;

    kernel->rate = takes_its_rows(kernel)
                       ? (Rate){kernel->body.count, kernel_pass_iterations(kernel)}
                       : measure_rate(kernel);
    kernel->bytes = packets_bytes(site->machine, &kernel->body);
    kernel->total_bytes = kernel->bytes + packets_bytes(site->machine, &kernel->prologue) +
                          packets_bytes(site->machine, &kernel->epilogue);
}

/* One that the prologue is done with early lets the count be ready in time. */
static void find_spare(Kernel *kernel)
{
    const Machine *machine = kernel->problem->site->machine;
    RegSet free = {0};

    for (unsigned reg = 0; reg < AR_LIMIT; reg++)
        if (regset_has(&kernel->problem->pool, reg) && kernel->holder[reg].web == NONE)
            regset_add(&free, reg);
    for (uint32_t i = kernel->prologue.count; i-- > 0;)
        for (unsigned k = 0; k < kernel->prologue.at[i].count; k++) {
            const Effects effects = op_effects(machine, &kernel->prologue.at[i].op[k]);
            const RegSet idle = regset_minus(free, regset_or(effects.reads, effects.writes));

            free = regset_empty(idle) ? free : idle;
        }
    kernel->spare = regset_empty(free) ? NO_REG : (Reg)regset_next(&free, 0);
}

bool kernel_write(Arena *arena, Kernel *kernel, FileId *scarce)
{
    const Problem *problem = kernel->problem;
    Ramp ramp = {.arena = arena,
                 .kernel = kernel,
                 .problem = problem,
                 .machine = problem->site->machine,
                 .span = kernel->stages + kernel->copies + 1,
                 .scarce = scarce};
    int32_t lag = 0;

    for (const Web *web = problem->webs.at; web < problem->webs.at + problem->webs.count; web++)
        for (uint32_t i = 0; i < web->touches.count; i++)
            lag = MAX(lag, web->touches.at[i].lag);
    for (uint32_t i = 0; i < problem->carries.count; i++)
        lag = MAX(lag, problem->carries.at[i].binding.lag);
    ramp.span += lag;
    if (!write_prologue(ramp, kernel) || !write_epilogue(ramp, kernel))
        return false;
    find_spare(kernel);
    *scarce = FILE_AR;
    if (kernel->spare == NO_REG && site_needs_spare(problem->site, kernel_pass_iterations(kernel)))
        return false;
    write_body(arena, kernel);
    measure(kernel);
    return true;
}
