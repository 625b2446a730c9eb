/* Frees the body from its register names: finds which operation produces each operand, removes
 * copies, dead and invariant operations, and joins the values that must share a register. */
#include "schedule/loop/problem.h"

enum { DISTANCE_LIMIT = 8 };

typedef enum Fate { FATE_KEPT, FATE_DROPPED, FATE_HOISTED } Fate;

typedef struct Flow {
    Arena *arena;
    Problem *problem;
    const Machine *machine;
    Step *steps;
    uint32_t count;
    uint8_t *fate;             /* Fate, by step. */
    RegSet renamed, exposed;   /* Exposed registers are read before they are written. */
    RegSet carried;            /* The renamed ones that matter between iterations, */
    Producer final[REG_LIMIT]; /* and what they hold when one ends. */
    RegSet varying;            /* Fixed registers that the body writes. */
} Flow;

static const Producer no_producer = {.step = NONE};

static const Operand *operand_of(const Flow *flow, uint32_t step, unsigned operand)
{
    return &op_info(flow->machine, &flow->steps[step].op)->operand[operand];
}

static bool same_value(Producer a, Producer b)
{
    return a.step == b.step && a.operand == b.operand;
}

static void choose_renamed(Flow *flow)
{
    Problem *problem = flow->problem;
    RegSet written = {0}, fixed = problem->fixed, pool = problem->pool;

    for (uint32_t i = 0; i < flow->count; i++) {
        const Op *op = &flow->steps[i].op;
        /* An expansion may need its registers to differ, or to be the same. */
        const bool rigid = op_extra_cycles(flow->machine, op) > 0;

        ACCESS_EACH (access, flow->machine, op) {
            if (access->write)
                regset_add(&written, op_register(op, access));
            if (rigid || access->operand == NO_OPERAND ||
                operand_of(flow, i, access->operand)->span > 1)
                regset_add(&fixed, op_register(op, access));
        }
    }
    for (unsigned file = 0; file < FILE_COUNT; file++)
        if (problem->style.fixed_files >> file & 1)
            fixed = regset_or(fixed, flow->machine->files[file].members);
    if (problem->site->counter != NO_REG)
        regset_add(&pool, problem->site->counter);
    flow->renamed = regset_minus(regset_and(written, pool), fixed);
    flow->varying = regset_minus(written, flow->renamed);
    problem->fixed = flow->varying;
    problem->pool = regset_minus(regset_minus(problem->pool, fixed),
                                 regset_minus(problem->site->needed, flow->renamed));
}

static void note_writes(Flow *flow, uint32_t index)
{
    const Op *op = &flow->steps[index].op;

    ACCESS_EACH (access, flow->machine, op)
        if (access->write && regset_has(&flow->renamed, op_register(op, access)))
            flow->final[op_register(op, access)] = (Producer){index, access->operand, 0};
}

static void find_producers(Flow *flow)
{
    for (uint32_t i = 0; i < flow->count; i++)
        note_writes(flow, i);
    REGSET_EACH (reg, &flow->renamed)
        flow->final[reg].distance = 1;
    for (uint32_t i = 0; i < flow->count; i++) {
        Step *step = &flow->steps[i];

        for (unsigned operand = 0; operand < OPERAND_LIMIT; operand++) {
            step->producer[operand] = no_producer;
            step->binding[operand].web = NONE;
        }
        ACCESS_EACH (access, flow->machine, &step->op) {
            const Reg reg = op_register(&step->op, access);

            if (!access->read || !regset_has(&flow->renamed, reg))
                continue;
            step->producer[access->operand] = flow->final[reg];
            if (flow->final[reg].distance)
                regset_add(&flow->exposed, reg);
        }
        note_writes(flow, i);
    }
    flow->carried =
        regset_or(flow->exposed, regset_and(flow->renamed, flow->problem->site->needed));
}

/* What an operand reads if the copy is bypassed. */
static Producer bypass(const Flow *flow, Producer producer, uint32_t copy)
{
    Producer source = flow->steps[copy].producer[1];

    if (producer.step != copy)
        return producer;
    source.distance = (uint8_t)(source.distance + producer.distance);
    return source;
}

/* A value that is overwritten in place can have no reader after that, and no second overwriter. */
static bool overwritten_last(const Flow *flow, uint32_t copy)
{
    const Producer source = flow->steps[copy].producer[1];
    uint32_t last_read = 0, overwritten = NONE;

    for (uint32_t i = 0; i < flow->count; i++)
        for (unsigned operand = 0; operand < OPERAND_LIMIT; operand++) {
            const Producer producer = bypass(flow, flow->steps[i].producer[operand], copy);
            const uint32_t when = producer.distance * flow->count + i;

            if (i == copy || flow->fate[i] != FATE_KEPT || !same_value(producer, source))
                continue;
            last_read = MAX(last_read, when);
            if (!operand_of(flow, i, operand)->write)
                continue;
            if (overwritten != NONE)
                return false;
            overwritten = when;
        }
    REGSET_EACH (reg, &flow->carried) {
        const Producer producer = bypass(flow, flow->final[reg], copy);

        if (same_value(producer, source) && overwritten < (producer.distance + 1U) * flow->count)
            return false;
    }
    return last_read <= overwritten && last_read < DISTANCE_LIMIT * flow->count;
}

/* Two registers that enter with different values cannot stand for the same one. */
static bool entries_stay_apart(const Flow *flow, uint32_t copy)
{
    const Producer source = flow->steps[copy].producer[1];
    uint32_t seen = 0;

    REGSET_EACH (reg, &flow->exposed) {
        const Producer producer = bypass(flow, flow->final[reg], copy);

        if (!same_value(producer, source))
            continue;
        if (producer.distance >= DISTANCE_LIMIT || (seen >> producer.distance & 1))
            return false;
        seen |= 1U << producer.distance;
    }
    return true;
}

/* The iterations that a value takes to come round to itself in place; 0 if it never does. */
static uint32_t orbit(const Flow *flow, Producer start, uint32_t copy)
{
    Producer at = start;
    uint32_t distance = 0;

    for (uint32_t hops = 0; hops <= flow->count * OPERAND_LIMIT && at.step != NONE; hops++) {
        at = flow->steps[at.step].producer[at.operand];
        at = copy == NONE ? at : bypass(flow, at, copy);
        distance += at.distance;
        if (same_value(at, start))
            return distance;
    }
    return 0;
}

static void remove_copy(Flow *flow, uint32_t copy)
{
    const Step *step = &flow->steps[copy];
    const Producer source = step->producer[1];

    if (flow->fate[copy] != FATE_KEPT || !op_is_copy(flow->machine, &step->op) ||
        source.step == NONE || source.step == copy ||
        !regset_has(&flow->renamed, step->op.reg[0]) || !overwritten_last(flow, copy) ||
        !entries_stay_apart(flow, copy) || orbit(flow, source, copy) > 1)
        return;
    for (uint32_t i = 0; i < flow->count; i++)
        for (unsigned operand = 0; operand < OPERAND_LIMIT; operand++)
            flow->steps[i].producer[operand] = bypass(flow, flow->steps[i].producer[operand], copy);
    REGSET_EACH (reg, &flow->carried)
        flow->final[reg] = bypass(flow, flow->final[reg], copy);
    flow->fate[copy] = FATE_DROPPED;
}

static void mark_useful(const Flow *flow, bool *useful, uint32_t index)
{
    if (index == NONE || useful[index])
        return;
    useful[index] = true;
    for (unsigned operand = 0; operand < OPERAND_LIMIT; operand++)
        mark_useful(flow, useful, flow->steps[index].producer[operand].step);
}

static bool writes_only_renamed(const Flow *flow, const Op *op)
{
    return regset_empty(regset_minus(op_effects(flow->machine, op).writes, flow->renamed));
}

static void remove_dead(Flow *flow)
{
    bool *useful = NEW(flow->arena, bool, flow->count);

    for (uint32_t i = 0; i < flow->count; i++)
        if (flow->fate[i] == FATE_KEPT && (!op_is_pure(flow->machine, &flow->steps[i].op) ||
                                           !writes_only_renamed(flow, &flow->steps[i].op)))
            mark_useful(flow, useful, i);
    REGSET_EACH (reg, &flow->carried)
        mark_useful(flow, useful, flow->final[reg].step);
    for (uint32_t i = 0; i < flow->count; i++)
        flow->fate[i] = useful[i] ? flow->fate[i] : FATE_DROPPED;
}

static bool may_hoist(const Flow *flow, uint32_t index)
{
    const Step *step = &flow->steps[index];
    const bool literal = step->reach && step->reach->footprint.constant;

    for (const Producer *at = step->producer; at < step->producer + OPERAND_LIMIT; at++)
        if (at->step < index && flow->fate[at->step] == FATE_KEPT)
            return false;
    return (literal || op_is_pure(flow->machine, &step->op)) &&
           writes_only_renamed(flow, &step->op) &&
           regset_empty(regset_and(op_effects(flow->machine, &step->op).reads, flow->varying));
}

static bool unhoist(Flow *flow, uint32_t index)
{
    if (flow->fate[index] != FATE_HOISTED)
        return false;
    flow->fate[index] = FATE_KEPT;
    return true;
}

static const uint32_t *count_readers(const Flow *flow)
{
    uint32_t *readers = NEW(flow->arena, uint32_t, flow->count);

    for (uint32_t i = 0; i < flow->count; i++)
        for (unsigned operand = 0; operand < OPERAND_LIMIT; operand++)
            if (flow->fate[i] != FATE_DROPPED && flow->steps[i].producer[operand].step != NONE)
                readers[flow->steps[i].producer[operand].step]++;
    return readers;
}

/* An operation stays hoisted only if its inputs do, and nothing in the kernel overwrites it. */
static void unhoist_dependent(Flow *flow, const uint32_t *readers)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < flow->count; i++)
            for (unsigned operand = 0; operand < OPERAND_LIMIT; operand++) {
                const Producer producer = flow->steps[i].producer[operand];

                if (producer.step == NONE || flow->fate[i] == FATE_DROPPED)
                    continue;
                if (flow->fate[producer.step] == FATE_KEPT)
                    changed |= unhoist(flow, i);
                else if (operand_of(flow, i, operand)->write &&
                         (flow->fate[i] == FATE_KEPT || readers[producer.step] > 1))
                    changed |= unhoist(flow, producer.step);
            }
    }
}

/* Returns whether there are any. */
static bool hoist_invariants(Flow *flow)
{
    uint32_t hoisted = 0;

    for (uint32_t i = 0; i < flow->count; i++)
        if (flow->fate[i] == FATE_KEPT && may_hoist(flow, i))
            flow->fate[i] = FATE_HOISTED;
    if (!memchr(flow->fate, FATE_HOISTED, flow->count))
        return false;
    const uint32_t *readers = count_readers(flow);
    /* The first iteration would find another value in these. */
    REGSET_EACH (reg, &flow->carried)
        if (regset_has(&flow->exposed, reg) || flow->final[reg].distance)
            unhoist(flow, flow->final[reg].step);
    unhoist_dependent(flow, readers);
    for (uint32_t i = 0; i < flow->count; i++)
        hoisted += flow->fate[i] == FATE_HOISTED;
    for (uint32_t i = flow->count, allowed = hoisted >> flow->problem->style.thrift;
         hoisted > allowed;)
        hoisted -= unhoist(flow, --i);
    unhoist_dependent(flow, readers);
    return hoisted > 0;
}

/* The operation that overwrites a step's result in place, or NONE. */
static uint32_t overwriter(const Flow *flow, uint32_t index)
{
    for (uint32_t i = index + 1; i < flow->count; i++)
        for (unsigned operand = 0; operand < OPERAND_LIMIT; operand++)
            if (flow->fate[i] == FATE_HOISTED && flow->steps[i].producer[operand].step == index &&
                operand_of(flow, i, operand)->write)
                return i;
    return NONE;
}

/* Whether two hoisted steps have the same result; `first` says so of those before them. */
static bool computes_same(const Flow *flow, const uint32_t *first, const Step *a, const Step *b)
{
    if (a->op.opcode != b->op.opcode || a->op.symbol != b->op.symbol ||
        memcmp(a->op.imm, b->op.imm, sizeof a->op.imm) != 0)
        return false;
    ACCESS_EACH (access, flow->machine, &a->op) {
        if (!access->read || access->operand == NO_OPERAND)
            continue;
        const Producer x = a->producer[access->operand], y = b->producer[access->operand];
        if (x.step == NONE || y.step == NONE
                ? x.step != y.step || a->op.reg[access->operand] != b->op.reg[access->operand]
                : first[x.step] != first[y.step] || x.operand != y.operand)
            return false;
    }
    return true;
}

/* Equal invariants share a register, and the operations that only served the others are dropped. */
static void share_hoisted(Flow *flow)
{
    uint32_t *equal = NEW_RAW(flow->arena, uint32_t, flow->count);
    uint32_t *first = NEW_RAW(flow->arena, uint32_t, flow->count);
    bool *lasts = NEW(flow->arena, bool, flow->count);

    for (uint32_t i = 0; i < flow->count; i++) {
        first[i] = equal[i] = i;
        lasts[i] = flow->fate[i] == FATE_HOISTED && overwriter(flow, i) == NONE;
        for (uint32_t k = 0; k < i && flow->fate[i] == FATE_HOISTED; k++)
            if (flow->fate[k] == FATE_HOISTED &&
                computes_same(flow, equal, &flow->steps[k], &flow->steps[i])) {
                equal[i] = equal[k];
                first[i] = lasts[i] && lasts[k] ? first[k] : first[i];
            }
    }
    for (uint32_t i = 0; i < flow->count; i++)
        for (Producer *at = flow->steps[i].producer; at < flow->steps[i].producer + OPERAND_LIMIT;
             at++)
            at->step = at->step == NONE ? NONE : first[at->step];
    REGSET_EACH (reg, &flow->carried)
        flow->final[reg].step = first[flow->final[reg].step];
    remove_dead(flow);
}

/* The binding of what a producer wrote, as a reader that far behind sees it. */
static Binding bind(Flow *flow, Producer value)
{
    Step *step = &flow->steps[value.step];
    Binding *own = &step->binding[value.operand];
    const Producer tied = step->producer[value.operand];
    Problem *problem = flow->problem;

    if (own->web == NONE && (tied.step == NONE || orbit(flow, value, NONE))) {
        *own = (Binding){problem->webs.count, 0};
        VEC_PUSH(flow->arena, problem->webs,
                 (Web){.file = operand_of(flow, value.step, value.operand)->file,
                       .steady = tied.step != NONE || flow->fate[value.step] == FATE_HOISTED});
        for (Producer at = tied; at.step != NONE && !same_value(at, value);
             at = flow->steps[at.step].producer[at.operand])
            flow->steps[at.step].binding[at.operand] = *own;
    } else if (own->web == NONE)
        *own = bind(flow, tied);
    return (Binding){own->web, problem->webs.at[own->web].steady ? 0 : own->lag + value.distance};
}

static void bind_step(Flow *flow, uint32_t index)
{
    Step *step = &flow->steps[index];

    ACCESS_EACH (access, flow->machine, &step->op) {
        if (!regset_has(&flow->renamed, op_register(&step->op, access)))
            continue;
        step->binding[access->operand] =
            bind(flow, access->write ? (Producer){index, access->operand, 0}
                                     : step->producer[access->operand]);
    }
}

static void add_touches(Arena *arena, Problem *problem, uint32_t index)
{
    const Step *step = &problem->steps.at[index];
    const Opcode *info = op_info(problem->site->machine, &step->op);

    for (uint8_t operand = 0; operand < info->operand_count; operand++) {
        const Binding binding = step->binding[operand];
        const Touch touch = {index, binding.lag, operand, info->operand[operand].read != 0,
                             info->operand[operand].write != 0};

        if (binding.web == NONE)
            continue;
        VEC_PUSH(arena, problem->webs.at[binding.web].touches, touch);
        if (!touch.reads)
            problem->webs.at[binding.web].head = index;
    }
}

/* Leaves the kernel's steps in the problem, numbered afresh. */
static void compact(Flow *flow)
{
    Problem *problem = flow->problem;
    uint32_t *number = NEW_RAW(flow->arena, uint32_t, flow->count), kept = 0;

    for (uint32_t i = 0; i < flow->count; i++)
        number[i] = flow->fate[i] == FATE_KEPT ? kept++ : NONE;
    REGSET_EACH (reg, &flow->carried) {
        const Producer final = flow->final[reg];

        VEC_PUSH(flow->arena, problem->carries,
                 (Carry){(Reg)reg, bind(flow, final), number[final.step], final.distance,
                         regset_has(&flow->exposed, reg)});
    }
    for (uint32_t i = 0; i < flow->count; i++) {
        Step step = flow->steps[i];

        for (Producer *at = step.producer; at < step.producer + OPERAND_LIMIT; at++)
            at->step = at->step == NONE ? NONE : number[at->step];
        if (flow->fate[i] == FATE_HOISTED)
            VEC_PUSH(flow->arena, problem->hoisted, step);
        else if (flow->fate[i] == FATE_KEPT)
            flow->steps[number[i]] = step;
    }
    problem->steps.count = kept;
    for (uint32_t i = 0; i < kept; i++)
        add_touches(flow->arena, problem, i);
}

void webs_build(Arena *arena, Problem *problem)
{
    Flow flow = {.arena = arena,
                 .problem = problem,
                 .machine = problem->site->machine,
                 .steps = problem->steps.at,
                 .count = problem->steps.count,
                 .fate = NEW(arena, uint8_t, problem->steps.count)};

    choose_renamed(&flow);
    find_producers(&flow);
    if (!problem->style.literal) {
        remove_dead(&flow);
        for (uint32_t i = 0; i < flow.count; i++)
            remove_copy(&flow, i);
        if (hoist_invariants(&flow))
            share_hoisted(&flow);
    }
    for (uint32_t i = 0; i < flow.count; i++)
        if (flow.fate[i] != FATE_DROPPED)
            bind_step(&flow, i);
    compact(&flow);
}
