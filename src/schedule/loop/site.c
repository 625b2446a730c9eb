/* Reads a loop's body, and follows its addresses from one iteration to the next. */
#include "schedule/loop/site.h"

#include "schedule/serial.h"

const Block *site_ahead(const Site *site)
{
    const Block *block = &site->program->blocks.at[site->block];

    return site->block && !site->jumped_into && block[-1].next == site->block ? block - 1 : NULL;
}

static const char *refuse_op(const Machine *machine, const Op *op)
{
    const Effects effects = op_effects(machine, op);

    if (op_has(machine, op, TRAIT_BARRIER) || op_info(machine, op)->memory.kind == MEMORY_ATOMIC)
        return "its body has a barrier";
    if (!regset_empty(regset_and(effects.writes, machine->stack_pointer)))
        return "its body moves the stack pointer";
    return NULL;
}

static OpId origin_of(const Program *program, const Bundle *bundle, const Op *op)
{
    OpId id = bundle->first_op;

    while (id + 1 < bundle->first_op + bundle->op_count &&
           program->ops.at[id].span.begin != op->span.begin)
        id++;
    return id;
}

static const char knotted[] = "one of its bundles has no serial order";

/* Steps of one bundle, whose order holds only if its store and its load are apart. */
typedef VEC(Span) Presumptions;

static const char *read_bundle(Arena *arena, Site *site, const Bundle *bundle,
                               Presumptions *presumed)
{
    const Machine *machine = site->machine;
    Sequence sequence;

    if ((bundle->flags & BUNDLE_INVALID) || bundle->op_count > BUNDLE_LIMIT)
        return "its body has an illegal bundle";
    serial_sequence(machine, bundle_ops(site->program, bundle), bundle->op_count, false, &sequence);
    if (sequence_has_knot(&sequence)) {
        serial_sequence(machine, bundle_ops(site->program, bundle), bundle->op_count, true,
                        &sequence);
        VEC_PUSH(arena, *presumed,
                 (Span){site->steps.count, site->steps.count + sequence.op_count});
    }
    if (sequence_has_knot(&sequence))
        return knotted;
    const Op *ops = sequence.ops;
    for (uint32_t i = 0; i < sequence.op_count; i++) {
        const OpId origin = origin_of(site->program, bundle, &ops[i]);
        const char *refusal = refuse_op(machine, &ops[i]);

        if (refusal)
            return refusal;
        if (op_has(machine, &ops[i], TRAIT_CONTROL)) {
            site->branch = &site->program->ops.at[origin];
            continue;
        }
        op_add_effects(machine, &ops[i], &site->effects);
        VEC_PUSH(arena, site->steps,
                 (Step){.op = ops[i], .origin = origin, .position = (uint16_t)site->steps.count});
    }
    return site->steps.count > BODY_LIMIT ? "its body is too long" : NULL;
}

/* A `noalias` at the head of the body names values anew in each iteration. What it says of the
 * first holds of the others only if every register keeps its lineage around the loop. */
static LineageState steady_lineage(const Site *site)
{
    const LineageState entry = lineages_at(site->lineages, site->block);
    LineageState state = entry;

    if (!block_annotation(site->program, site->block, ANNOTATION_NOALIAS))
        return entry;
    for (uint32_t i = 0; i < site->steps.count; i++)
        lineage_step(site->machine, &state, &site->steps.at[i].op, 1);
    for (unsigned reg = 0; reg < AR_LIMIT; reg++)
        if (entry.reg[reg].based_on &&
            memcmp(&entry.reg[reg], &state.reg[reg], sizeof(Lineage)) != 0)
            return (LineageState){0};
    return entry;
}

/* Runs the block ahead, if the loop's own set-up will join it. */
static void run_ahead(const Site *site, AddressTracker *tracker)
{
    const Block *ahead = site_ahead(site);
    const LineageState none = {0};

    address_start(tracker, site->program, none);
    if (!ahead || (site->branch && block_control(site->program, ahead)) ||
        (ahead->flags & BLOCK_PROTECTED))
        return;
    for (uint32_t i = 0; i < ahead->bundle_count; i++) {
        const Bundle *bundle = block_bundles(site->program, ahead) + i;
        Op ops[BUNDLE_LIMIT];
        const uint32_t count = bundle->op_count > BUNDLE_LIMIT
                                   ? NONE
                                   : serial_order(site->machine, bundle_ops(site->program, bundle),
                                                  bundle->op_count, ops);

        if (count == NONE) {
            address_start(tracker, site->program, none);
            return;
        }
        for (uint32_t k = 0; k < count; k++)
            address_step(tracker, &ops[k]);
    }
}

static void find_stride(const Site *site, Reach *reach)
{
    const Linear *address = &reach->footprint.address;
    uint32_t stride = 0;

    for (unsigned i = 0; i < LINEAR_TERMS && address->scale[i]; i++) {
        if (address->unknown[i] >= AR_LIMIT || !regset_has(&site->regular, address->unknown[i]))
            return;
        stride += address->scale[i] * (uint32_t)site->stride[address->unknown[i]];
    }
    reach->regular = true;
    reach->stride = (int32_t)stride;
}

/* A drain reads what the gather before it reads; anything, if that is not one plain gather. */
static const Reach *drained_reach(Arena *arena, const Site *site, uint32_t drain)
{
    const Steps *steps = &site->steps;
    const RegSet source = regset_and(op_effects(site->machine, &steps->at[drain].op).reads,
                                     site->machine->files[FILE_GVR].members);
    Reach *reach = NEW(arena, Reach, 1);

    for (uint32_t i = drain; i-- > 0;) {
        const Effects effects = op_effects(site->machine, &steps->at[i].op);

        if (regset_empty(regset_and(effects.writes, source)))
            continue;
        if (op_gathers_afresh(site->machine, &steps->at[i].op))
            reach->footprint.lineage = steps->at[i].reach->footprint.lineage;
        break;
    }
    return reach;
}

static void follow_addresses(Arena *arena, Site *site)
{
    Reach *reaches = NEW(arena, Reach, site->steps.count);
    AddressTracker each, first;

    address_start(&each, site->program, steady_lineage(site));
    run_ahead(site, &first);
    /* A stride may be in a register that the block ahead set. */
    for (unsigned reg = 0; reg < AR_LIMIT; reg++)
        if (!first.reg[reg].scale[0] && !regset_has(&site->effects.writes, reg))
            each.reg[reg] = first.reg[reg];
    const AddressTracker start = each;
    memcpy(site->entry, first.reg, sizeof site->entry);
    for (uint32_t i = 0; i < site->steps.count; i++) {
        Step *step = &site->steps.at[i];

        if (op_has(site->machine, &step->op, TRAIT_DRAIN))
            step->reach = drained_reach(arena, site, i);
        else if (op_info(site->machine, &step->op)->memory.kind != MEMORY_NONE) {
            reaches[i].footprint = address_footprint(&each, &step->op);
            reaches[i].first = address_footprint(&first, &step->op).address;
            step->reach = &reaches[i];
        }
        address_step(&each, &step->op);
        address_step(&first, &step->op);
    }
    memcpy(site->exit, each.reg, sizeof site->exit);
    for (unsigned reg = 0; reg < AR_LIMIT; reg++)
        if (linear_difference(&start.reg[reg], &each.reg[reg], &site->stride[reg]))
            regset_add(&site->regular, reg);
    for (uint32_t i = 0; i < site->steps.count; i++)
        if (reaches[i].footprint.grain && !reaches[i].footprint.constant)
            find_stride(site, &reaches[i]);
}

static bool store_is_apart(const Site *site, Span steps)
{
    for (uint32_t i = steps.begin; i < MIN(steps.end, site->steps.count); i++)
        for (uint32_t k = steps.begin; k < i; k++) {
            const Reach *a = site->steps.at[k].reach, *b = site->steps.at[i].reach;

            if (a && b && a->footprint.writes && reaches_overlap(site, a, b, 0))
                return false;
        }
    return true;
}

const char *site_read(Arena *arena, Site *site)
{
    const Block *block = &site->program->blocks.at[site->block];
    Presumptions presumed = {0};

    for (uint32_t i = 0; i < block->bundle_count; i++) {
        const char *refusal =
            read_bundle(arena, site, block_bundles(site->program, block) + i, &presumed);

        if (refusal)
            return refusal;
    }
    if (site->branch && block->loop_head != NONE)
        return "its body ends in a branch";
    if (!site->steps.count)
        return "its body does nothing";
    follow_addresses(arena, site);
    for (uint32_t i = 0; i < presumed.count; i++)
        if (!store_is_apart(site, presumed.at[i]))
            return knotted;
    return NULL;
}

bool reaches_related(const Reach *a, const Reach *b, int32_t *distance)
{
    return a->regular && b->regular && a->stride == b->stride &&
           (linear_difference(&a->footprint.address, &b->footprint.address, distance) ||
            linear_difference(&a->first, &b->first, distance));
}

bool reaches_overlap(const Site *site, const Reach *earlier, const Reach *later, int32_t iterations)
{
    const Footprint *a = &earlier->footprint, *b = &later->footprint;
    int32_t distance;

    if (a->constant || b->constant || lineages_separate(site->lineages, a->lineage, b->lineage))
        return false;
    if (reaches_related(earlier, later, &distance))
        return !footprints_apart_at(
            a, b, (int32_t)((uint32_t)distance + (uint32_t)iterations * (uint32_t)later->stride));
    return iterations || !footprints_apart(site->lineages, a, b);
}
