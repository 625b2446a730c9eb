#include "schedule/loop/dispatch.h"

#include "schedule/serial.h"

#include <stdlib.h>

enum {
    CONTEXT_BUNDLES = 16, /* Nothing further from the loop can wait for it, or it for that. */
    THRESHOLD_LIMIT =
        128,          /* A pipeline that needs more iterations to pay is not worth its bytes. */
    PACKING_GAIN = 6, /* Roughly what packing the set-up code will save. */
};

typedef struct Planner {
    Arena *arena;
    const Kernel *kernel;
    const Site *site;
    const Kit *kit;
    Dispatch *dispatch;
    int32_t ramp, pass;  /* Iterations. */
    Scoreboard *arrival; /* By way in: as the loop instruction, or else the body, is reached. */
} Planner;

static void add(const Planner *self, Packets *packets, Op op)
{
    packets_add(self->arena, self->site, packets, &op, 1);
}

/* The least value from `wanted` on that a branch can compare with, or 0. */
static int32_t encodable(const Planner *self, OpcodeId branch, int32_t wanted)
{
    const Machine *machine = self->site->machine;
    const Range *range = &machine->ranges[machine->opcodes[branch].operand[1].range];

    for (int32_t value = wanted; value <= 2 * wanted; value++)
        if (range_holds(range, value))
            return value;
    return 0;
}

/* Returns the count below which the original runs instead. */
static int32_t plan_zero_overhead(const Planner *self, int32_t minimum)
{
    const Kit *kit = self->kit;
    const Condition skips = op_info(kit->machine, self->site->loop)->condition;
    const OpcodeId branch = skips == CONDITION_LE ? kit->if_less_constant : kit->if_below_constant;
    const Reg count = self->site->loop->reg[0], counter = self->site->counter;
    const int32_t shift = __builtin_ctz((unsigned)self->pass);
    Dispatch *dispatch = self->dispatch;

    dispatch->remaining = shift ? counter : minimum ? count : NO_REG;
    if (minimum && dispatch->remaining != count)
        add(self, &dispatch->guard, kit_offset(kit, counter, count, 0));
    if (minimum) {
        minimum = encodable(self, branch, minimum);
        add(self, &dispatch->guard, kit_op(kit, branch, count, minimum, 0));
    }
    const bool lasts = self->site->count_lasts;
    const Reg passes = lasts || shift ? self->kernel->spare : counter;
    const Reg beyond_ramp = lasts ? passes : counter;
    add(self, lasts ? &dispatch->start : &dispatch->count,
        kit_offset(kit, beyond_ramp, count, -self->ramp));
    if (shift)
        add(self, &dispatch->start, kit_op(kit, kit->shift_right, passes, beyond_ramp, shift));
    add(self, &dispatch->start, kit_op(kit, kit->loop_unless_zero, passes, 0, 0));
    if (!shift && dispatch->guard.count)
        add(self, &dispatch->leave, kit_op(kit, kit->jump, 0, 0, 0));
    if (!shift)
        return minimum;
    Op remainder = kit_op(kit, kit->extract, counter, counter, 0);
    remainder.imm[1] = shift;
    if (lasts && self->ramp % self->pass)
        add(self, &dispatch->leave, kit_offset(kit, counter, count, -self->ramp));
    else if (lasts)
        remainder.reg[1] = count;
    add(self, &dispatch->leave, remainder);
    if (skips == CONDITION_NEVER)
        add(self, &dispatch->leave, kit_op(kit, kit->if_zero, counter, 0, 0));
    return minimum;
}

/* Computes how far the index is from its bound; returns the register that then holds that. */
static Reg measure_distance(const Planner *self, Ops *ops)
{
    const Countdown *countdown = &self->site->countdown;
    const Kit *kit = self->kit;
    const Reg counter = self->site->gauge, index = countdown->index;
    const bool up = countdown->stride > 0;

    if (countdown->bound != NO_REG)
        VEC_PUSH(self->arena, *ops,
                 kit_op(kit, kit->subtract, counter, up ? countdown->bound : index,
                        up ? index : countdown->bound));
    else if (up) {
        VEC_PUSH(self->arena, *ops, kit_op(kit, kit->constant, counter, countdown->limit, 0));
        VEC_PUSH(self->arena, *ops, kit_op(kit, kit->subtract, counter, counter, index));
    } else if (countdown->limit)
        VEC_PUSH(self->arena, *ops, kit_offset(kit, counter, index, -countdown->limit));
    return ops->count ? counter : index;
}

/* Compares the distance with a threshold, which goes into a register if no immediate is near. */
static bool compare_distance(const Planner *self, Reg distance, int32_t threshold, Op *load,
                             Op *test)
{
    const Kit *kit = self->kit;
    const int32_t near = encodable(self, kit->if_below_constant, threshold);
    RegSet free = regset_minus(self->site->pool, self->site->needed);

    regset_remove(&free, self->site->gauge);
    const unsigned spare = regset_next(&free, 0);

    *load = kit_op(kit, kit->constant, (int32_t)spare, threshold, 0);
    *test = kit_op(kit, kit->if_below, distance, (int32_t)spare, 0);
    if (near) {
        load->opcode = OPCODE_UNKNOWN;
        *test = kit_op(kit, kit->if_below_constant, distance, near, 0);
    }
    return near || (spare < AR_LIMIT && op_immediates_fit(kit->machine, load));
}

/* The closing branch, inverted, on the index as it arrives. */
static Op already_there(const Planner *self)
{
    const Site *site = self->site;
    const Countdown *countdown = &site->countdown;
    const OpcodeId plain = op_info(site->machine, site->branch)->form[FORM_PLAIN];
    const OpcodeId inverse = site->machine->opcodes[plain].form[FORM_INVERSE];

    if (site->branch->reg[0] == countdown->bound)
        return kit_op(self->kit, inverse, countdown->bound, countdown->index, 0);
    return kit_op(self->kit, inverse, countdown->index,
                  countdown->bound == NO_REG ? countdown->limit : countdown->bound, 0);
}

/* One iteration is left, so the index is one stride short of the bound. */
static Op restore_counter(const Planner *self)
{
    const Countdown *countdown = &self->site->countdown;

    if (self->site->counter == countdown->bound)
        return kit_offset(self->kit, countdown->bound, countdown->index, countdown->stride);
    if (countdown->bound != NO_REG)
        return kit_offset(self->kit, countdown->index, countdown->bound, -countdown->stride);
    Op op = kit_op(self->kit, self->kit->constant, countdown->index,
                   countdown->limit - countdown->stride, 0);
    if (!op_immediates_fit(self->site->machine, &op))
        op.flags |= OP_RELAXED;
    return op;
}

/* An iteration surely repeats while the index stays short of its bound, so the pipeline takes at
 * most one fewer than the strides in the distance. */
static int32_t plan_branch_closed(const Planner *self, int32_t minimum)
{
    const Site *site = self->site;
    const Kit *kit = self->kit;
    const Opcode *closing = op_info(site->machine, site->branch);
    const int32_t size = abs(site->countdown.stride);
    Dispatch *dispatch = self->dispatch;
    Ops ops = {0};
    const Reg distance = measure_distance(self, &ops);
    Op pair[2], test;
    Packet both;

    if (!compare_distance(self, distance, minimum * size, &pair[1], &test) ||
        (ops.count && !op_immediates_fit(site->machine, &ops.at[0])))
        return 0;
    for (uint32_t i = 0; i < ops.count; i++)
        add(self, &dispatch->guard, pair[0] = ops.at[i]);
    if (pair[1].opcode && ops.count && packet_make(site->permits, pair, 2, &both))
        dispatch->guard.at[dispatch->guard.count - 1] = both;
    else if (pair[1].opcode)
        add(self, &dispatch->guard, pair[1]);
    if (closing->condition != CONDITION_NE)
        add(self, &dispatch->guard, already_there(self));
    add(self, &dispatch->guard, test);
    add(self, &dispatch->count, kit_offset(kit, site->counter, distance, -(self->ramp + 1) * size));
    if (size * self->pass > 1)
        add(self, &dispatch->count,
            kit_op(kit, kit->shift_right, site->counter, site->counter,
                   __builtin_ctz((unsigned)(size * self->pass))));
    if (site->borrows)
        add(self, &dispatch->leave, restore_counter(self));
    return minimum;
}

/* A minimum of 0 asks for no guard. Returns the one that the guard enforces, or 0. */
static int32_t plan(const Planner *self, int32_t minimum)
{
    *self->dispatch = (Dispatch){.companions = self->dispatch->companions};
    return self->site->branch ? plan_branch_closed(self, minimum)
                              : plan_zero_overhead(self, minimum);
}

static void issue_bundles(Scoreboard *board, const Program *program, const Bundle *bundles,
                          uint32_t count)
{
    for (const Bundle *bundle = bundles; bundle < bundles + count; bundle++)
        scoreboard_issue(board, program->machine, bundle_ops(program, bundle), bundle->op_count, 0);
}

static void run_body(const Planner *self, Scoreboard *board, int32_t iterations)
{
    while (iterations-- > 0)
        scoreboard_run_block(board, self->site->program, self->site->block, self->site->block);
}

/* Runs the last iterations, and then enough of what follows to meet every result still in flight.
 */
static int64_t finish(const Planner *self, Scoreboard board, int32_t iterations)
{
    const Program *program = self->site->program;
    const Block *body = &program->blocks.at[self->site->block],
                *next = &program->blocks.at[body->next];

    run_body(self, &board, iterations - 1);
    if (iterations)
        scoreboard_run_block(&board, program, self->site->block, body->next);
    issue_bundles(&board, program, block_bundles(program, next),
                  MIN(next->bundle_count, CONTEXT_BUNDLES));
    return (int64_t)board.cycle;
}

/* Brings the input from a way in to the start of its first iteration. */
static void enter_input(const Planner *self, Scoreboard *board)
{
    const Site *site = self->site;

    if (site->loop)
        issue_bundles(board, site->program, block_last_bundle(site->program, site_ahead(site)), 1);
}

/* Brings the output from a way in to the start of the remainder. With `passes` of -1, the guard
 * sends every iteration there. */
static void run_pipeline(const Planner *self, Scoreboard *board, int32_t passes)
{
    const Machine *machine = self->site->machine;
    const Dispatch *dispatch = self->dispatch;

    packets_issue(board, machine, &dispatch->companions);
    packets_issue(board, machine, &dispatch->guard);
    if (passes >= 0) {
        packets_issue(board, machine, &dispatch->count);
        packets_issue(board, machine, &self->kernel->prologue);
        packets_issue(board, machine, &dispatch->start);
        for (int32_t i = 0; i < passes; i++)
            packets_issue(board, machine, &self->kernel->body);
        packets_issue(board, machine, &self->kernel->epilogue);
        packets_issue(board, machine, &dispatch->leave);
    }
    board->cycle +=
        machine->taken_branch_cycles * (uint64_t)(self->site->loop ? 1 : MAX(passes, 1));
    if (self->site->loop && (passes < 0 || self->pass > 1)) {
        const Op loop = kit_op(self->kit, self->kit->loop_unless_zero, dispatch->remaining, 0, 0);

        scoreboard_issue(board, machine, &loop, 1, 0);
    }
}

/* The most that so many passes lose against the input, whatever is left over. */
static int64_t loss(const Planner *self, int32_t passes)
{
    const int32_t taken = passes < 0 ? 0 : self->ramp + passes * self->pass;
    const int32_t least = self->site->branch != NULL;
    const int32_t most = passes < 0 ? 2 : least + (self->pass > 1);
    const int32_t shared = MAX(taken + least - 1, 0); /* Iterations that are never the last. */
    int64_t worst = INT64_MIN;

    for (uint32_t way = 0; way < self->site->way_count; way++) {
        Scoreboard input = self->arrival[way], output = input;

        enter_input(self, &input);
        run_body(self, &input, shared);
        run_pipeline(self, &output, passes);
        for (int32_t remainder = least; remainder <= most; remainder++) {
            const int64_t lost =
                finish(self, output, remainder) - finish(self, input, taken + remainder - shared);

            worst = MAX(worst, lost);
        }
    }
    return worst;
}

/* What an iteration of the input takes, once the first is over. */
static int64_t cycles_as_written(const Planner *self)
{
    Scoreboard board = self->arrival[0];

    enter_input(self, &board);
    run_body(self, &board, 1);
    const uint64_t start = board.cycle;
    run_body(self, &board, 1);
    return (int64_t)(board.cycle - start);
}

static bool arrive(Planner *self)
{
    const Site *site = self->site;
    Op ops[BUNDLE_LIMIT];

    for (uint32_t way = 0; way < site->way_count; way++) {
        const Block *ahead = &site->program->blocks.at[site->ways[way]];
        const uint32_t before = ahead->bundle_count - (site->loop != NULL);
        const uint32_t skipped = before - MIN(before, CONTEXT_BUNDLES);

        issue_bundles(&self->arrival[way], site->program,
                      block_bundles(site->program, ahead) + skipped, before - skipped);
    }
    *self->dispatch = (Dispatch){0};
    if (!site->loop)
        return true;
    const Bundle *last = block_last_bundle(site->program, site_ahead(site));
    const uint32_t count =
        last->op_count > BUNDLE_LIMIT
            ? NONE
            : serial_order(site->machine, bundle_ops(site->program, last), last->op_count, ops);
    if (count != NONE)
        packets_add(self->arena, site, &self->dispatch->companions, ops, count - 1);
    return count != NONE;
}

/* A kernel's pass is faster than the iterations that it replaces, so the fewest passes lose most.
 */
static bool needs_no_guard(const Planner *self)
{
    const Site *site = self->site;
    const uint32_t known = site->known_trips == NONE ? site->least_trips : site->known_trips;
    const int32_t least = (int32_t)MIN(known, THRESHOLD_LIMIT);

    if (!site->loop || least < self->ramp)
        return false;
    plan(self, 0);
    return loss(self, (least - self->ramp) / self->pass) <= SLOWDOWN_LIMIT;
}

const char *dispatch_plan(Arena *arena, const Kernel *kernel, Rate listed, Dispatch *dispatch)
{
    const Site *site = kernel->problem->site;
    const int32_t last = site->branch != NULL;
    Planner self = {.arena = arena,
                    .kernel = kernel,
                    .site = site,
                    .kit = site->kit,
                    .dispatch = dispatch,
                    .arrival = NEW(arena, Scoreboard, site->way_count),
                    .ramp = (int32_t)kernel_ramp_iterations(kernel),
                    .pass = (int32_t)kernel_pass_iterations(kernel)};

    if (!arrive(&self))
        return "its loop instruction cannot leave its bundle";
    if (needs_no_guard(&self))
        return NULL;
    const int64_t written = cycles_as_written(&self);
    for (int32_t passes = last;; passes++) {
        const int32_t wanted = self.ramp + passes * self.pass + last;
        const int64_t saved =
            written * wanted - (int64_t)listed.cycles * wanted / listed.iterations;
        const int32_t minimum = wanted <= THRESHOLD_LIMIT ? plan(&self, wanted) : 0;

        if (!minimum || (uint32_t)minimum > site->known_trips)
            return "it would need more iterations to pay";
        if (loss(&self, passes) <= MIN(0, PACKING_GAIN - saved))
            return loss(&self, -1) <= SLOWDOWN_LIMIT ? NULL : "counting it would slow short runs";
    }
}
