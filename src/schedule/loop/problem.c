/* Applies a style to a body: unrolling, early forms, and the operations that close a kernel. */
#include "schedule/loop/problem.h"
#include "machine/slots.h"

/* An index that serves as the kernel's counter loses its own updates. */
static bool updates_counter(const Site *site, const Step *step)
{
    const Effects effects = op_effects(site->machine, &step->op);

    return regset_has(&effects.writes, site->counter);
}

static void unroll(Arena *arena, Problem *problem)
{
    const Steps *body = &problem->site->steps;

    VEC_RESERVE(arena, problem->steps, (size_t)body->count * problem->style.unroll + 2);
    for (uint8_t copy = 0; copy < problem->style.unroll; copy++)
        for (uint32_t i = 0; i < body->count; i++) {
            if (problem->site->borrows && updates_counter(problem->site, &body->at[i]))
                continue;
            Step *step = &problem->steps.at[problem->steps.count++];

            *step = body->at[i];
            step->copy = copy;
        }
}

static bool sets_constant_shift(const Site *site, const Op *op)
{
    const Action action = op_info(site->machine, op)->action;

    return (action == ACTION_SAR_LEFT || action == ACTION_SAR_RIGHT) &&
           regset_empty(regset_and(op_effects(site->machine, op).reads, site->effects.writes));
}

/* Whether it sets the shift amount to the same value in every iteration, and nothing else does. */
static bool sets_state_once(const Site *site, uint32_t index)
{
    if (!sets_constant_shift(site, &site->steps.at[index].op))
        return false;
    const Effects own = op_effects(site->machine, &site->steps.at[index].op);
    for (uint32_t i = 0; i < site->steps.count; i++) {
        const Effects other = op_effects(site->machine, &site->steps.at[i].op);
        const RegSet clash = i < index ? regset_or(other.reads, other.writes) : other.writes;

        if (i != index && !regset_empty(regset_and(clash, own.writes)))
            return false;
    }
    return true;
}

static void hoist_state(Arena *arena, Problem *problem)
{
    const Site *site = problem->site;
    Steps *steps = &problem->steps;

    for (uint32_t i = 0; i < site->steps.count; i++) {
        uint32_t kept = 0;

        if (!sets_state_once(site, i))
            continue;
        VEC_PUSH(arena, problem->before, site->steps.at[i].op);
        for (uint32_t k = 0; k < steps->count; k++)
            if (steps->at[k].origin != site->steps.at[i].origin)
                steps->at[kept++] = steps->at[k];
        steps->count = kept;
    }
}

/* Keeps only the first copy's settings of the shift amount; false unless the body has several, all
 * constant, and never reads the one that it starts with. */
static bool share_shifts(Problem *problem)
{
    const Site *site = problem->site;
    const RegSet amount = site->machine->shift_amount;
    Steps *steps = &problem->steps;
    uint32_t kept = 0, settings = 0;

    for (uint32_t i = 0; i < steps->count; i++) {
        Step step = steps->at[i];
        const Effects effects = op_effects(site->machine, &step.op);
        const bool sets = !regset_empty(regset_and(effects.writes, amount));

        if (sets ? !sets_constant_shift(site, &step.op)
                 : !settings && !regset_empty(regset_and(effects.reads, amount)))
            return false;
        settings += sets;
        if (!sets || step.copy == 0)
            steps->at[kept++] = step;
    }
    steps->count = kept;
    return settings > problem->style.unroll;
}

/* The stage at which the operation writes the register, or 0. */
static unsigned write_stage(const Machine *machine, const Op *op, Reg reg)
{
    ACCESS_EACH (access, machine, op)
        if (access->write && op_register(op, access) == reg)
            return access->write;
    return 0;
}

typedef struct Feed {
    uint32_t from, to;
    Reg reg;
    uint8_t read;
} Feed;
typedef VEC(Feed) Feeds;

/* Every use of an `a` register that the body writes, found by going round the loop twice. */
static Feeds find_feeds(Arena *arena, const Problem *problem)
{
    const Machine *machine = problem->site->machine;
    const uint32_t count = problem->steps.count;
    uint32_t writer[AR_LIMIT];
    Feeds feeds = {0};

    memset(writer, 0xff, sizeof writer);
    for (uint32_t turn = 0; turn < 2 * count; turn++) {
        const uint32_t index = turn < count ? turn : turn - count;
        const Op *op = &problem->steps.at[index].op;

        ACCESS_EACH (access, machine, op) {
            const Reg reg = op_register(op, access);

            if (turn >= count && access->read && reg < AR_LIMIT && writer[reg] != NONE)
                VEC_PUSH(arena, feeds, (Feed){writer[reg], index, reg, access->read});
        }
        ACCESS_EACH (access, machine, op)
            if (access->write && op_register(op, access) < AR_LIMIT)
                writer[op_register(op, access)] = index;
    }
    return feeds;
}

/* An early form reads early too, so it gains only if its inputs are early. */
static void drop_late_fed(const Problem *problem, const Feeds *feeds, const Op *early, bool *chosen)
{
    const Machine *machine = problem->site->machine;

    for (bool changed = true; changed;) {
        changed = false;
        for (const Feed *feed = feeds->at; feed < feeds->at + feeds->count; feed++) {
            const Op *from =
                chosen[feed->from] ? &early[feed->from] : &problem->steps.at[feed->from].op;

            if (chosen[feed->to] && write_stage(machine, from, feed->reg) >
                                        op_info(machine, &early[feed->to])->operand[1].read) {
                chosen[feed->to] = false;
                changed = true;
            }
        }
    }
}

/* Marks those whose result is read before the plain form would have it, or feeds one that is. */
static void mark_wanted(const Problem *problem, const Feeds *feeds, const bool *chosen,
                        bool *wanted)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (const Feed *feed = feeds->at; feed < feeds->at + feeds->count; feed++) {
            const Op *from = &problem->steps.at[feed->from].op;

            if (chosen[feed->from] && !wanted[feed->from] &&
                (wanted[feed->to] ||
                 feed->read < write_stage(problem->site->machine, from, feed->reg)))
                changed = wanted[feed->from] = true;
        }
    }
}

/* Returns whether it took one that fits fewer slots than the plain form. */
static bool take_early_forms(Arena *arena, Problem *problem)
{
    const Site *site = problem->site;
    const uint32_t count = problem->steps.count;
    Op *early = NEW_RAW(arena, Op, count);
    bool *chosen = NEW(arena, bool, count), *cramped = NEW(arena, bool, count);
    bool *wanted = NEW(arena, bool, count), took_cramped = false;
    const Feeds feeds = find_feeds(arena, problem);

    for (uint32_t i = 0; i < count; i++) {
        const Op *op = &problem->steps.at[i].op;

        early[i] = op_early(site->machine, op);
        if (early[i].opcode == op->opcode)
            continue;
        cramped[i] = __builtin_popcountll(permitted_slots(site->permits, &early[i])) * 2 <
                     __builtin_popcountll(permitted_slots(site->permits, op));
        chosen[i] = problem->style.eager || !cramped[i];
        problem->passed_over |= !chosen[i];
    }
    drop_late_fed(problem, &feeds, early, chosen);
    mark_wanted(problem, &feeds, chosen, wanted);
    for (uint32_t i = 0; i < count; i++)
        if (wanted[i]) {
            problem->steps.at[i].op = early[i];
            took_cramped |= cramped[i];
        }
    return took_cramped;
}

static void add_closing(Arena *arena, Problem *problem)
{
    const Site *site = problem->site;
    const Op down = kit_offset(site->kit, site->counter, site->counter, -1);
    const Op back = kit_op(site->kit, site->kit->if_not_zero, site->counter, 0, 0);
    Step step = {.op = op_early(site->machine, &down), .origin = NONE, .closes = true};

    for (unsigned i = 0; i < OPERAND_LIMIT; i++) {
        step.producer[i].step = NONE;
        step.binding[i].web = NONE;
    }
    VEC_PUSH(arena, problem->steps, step);
    step.op = back;
    VEC_PUSH(arena, problem->steps, step);
    regset_add(&problem->fixed, site->counter);
}

/* The counter may be one of the body's temporaries, provided that this is renamed. */
static bool counter_is_free(const Problem *problem)
{
    const Site *site = problem->site;

    return site->count_lasts || !regset_has(&site->effects.writes, site->counter) ||
           !regset_has(&problem->fixed, site->counter);
}

Problem *problem_create(Arena *arena, const Site *site, Style style)
{
    Problem *problem = NEW(arena, Problem, 1);

    *problem = (Problem){.site = site, .style = style, .pool = site->pool};
    unroll(arena, problem);
    if (!style.literal)
        hoist_state(arena, problem);
    if (style.shares_shifts && !share_shifts(problem))
        return NULL;
    if (style.pointers != POINTERS_KEPT && !pointers_rewrite(arena, problem))
        return NULL;
    if (take_early_forms(arena, problem) != style.eager)
        return NULL;
    webs_build(arena, problem);
    if (!problem->steps.count || !counter_is_free(problem))
        return NULL;
    if (site->branch)
        add_closing(arena, problem);
    dependences_build(arena, problem);
    if (style.shares_shifts && bounds_infinite(arena, &problem->graph))
        return NULL;
    bounds_compute(arena, problem);
    return problem;
}

/* A format that admits the bundle, if the permitted placements give it none; else NO_FORMAT. */
static unsigned unexplained_format(const Site *site, const Bundle *bundle)
{
    const Op *ops = bundle_ops(site->program, bundle);
    SlotSet permitted[BUNDLE_LIMIT], likely[BUNDLE_LIMIT];

    for (unsigned slot = 0; slot < bundle->op_count; slot++) {
        likely[slot] = op_slots(site->machine, &ops[slot], true);
        permitted[slot] = op_is_nop(site->machine, &ops[slot])
                              ? likely[slot]
                              : permitted_slots(site->permits, &ops[slot]);
    }
    if (bundle->op_count < 2 || slots_admit(site->machine, permitted, bundle->op_count))
        return NO_FORMAT;
    const uint32_t formats = slots_admit(site->machine, likely, bundle->op_count);
    return formats ? (unsigned)__builtin_ctz(formats) : NO_FORMAT;
}

/* A bundle whose format is in doubt teaches the permits nothing, yet it is there. */
static void admit_own_placements(Problem *problem)
{
    const Program *program = problem->site->program;
    const Block *block = &program->blocks.at[problem->site->block];
    const Bundle *bundle = block_bundles(program, block);

    for (uint32_t i = 0; i < problem->steps.count; i++) {
        const Step *step = &problem->steps.at[i];
        while (step->origin >= bundle->first_op + bundle->op_count)
            bundle++;
        const unsigned format = unexplained_format(problem->site, bundle);
        if (format != NO_FORMAT)
            problem->graph.nodes.at[i].slots |=
                slot_bit(&program->machine->formats[format], step->origin - bundle->first_op);
    }
}

Problem *problem_as_written(Arena *arena, const Site *site)
{
    Problem *problem = NEW(arena, Problem, 1);
    Site *open = arena_copy(arena, site, 1, sizeof *site);

    open->counter = NO_REG;
    open->borrows = false;
    open->needed = (RegSet){0};
    *problem = (Problem){.site = open,
                         .style = {.unroll = 1, .literal = true},
                         .pool = registers_in_files(site->machine)};
    unroll(arena, problem);
    if (site->branch)
        VEC_PUSH(
            arena, problem->steps,
            (Step){.op = *site->branch, .origin = (OpId)(site->branch - site->program->ops.at)});
    webs_build(arena, problem);
    dependences_build(arena, problem);
    admit_own_placements(problem);
    bounds_compute(arena, problem);
    return problem;
}
