#include "schedule/address.h"

/* A symbol's address, and the word at a literal, are the same each time that they are met. */
enum { SYMBOL_ADDRESS = 1 << 30, LITERAL_WORD = 1 << 29 };

static Linear unknown_value(uint32_t unknown)
{
    return (Linear){.unknown = {unknown}, .scale = {1}};
}

static Linear fresh(AddressTracker *tracker)
{
    return unknown_value(tracker->next_unknown++);
}

/* a_scale * a + b_scale * b */
static Linear combine(AddressTracker *tracker, Linear a, uint32_t a_scale, Linear b,
                      uint32_t b_scale)
{
    Linear sum = {.constant = a.constant * a_scale + b.constant * b_scale};
    unsigned i = 0, k = 0, count = 0;

    if (a_scale == 1 && !b.scale[0]) {
        a.constant = sum.constant;
        return a;
    }
    for (;;) {
        const uint32_t left = i < LINEAR_TERMS && a.scale[i] ? a.unknown[i] : NONE;
        const uint32_t right = k < LINEAR_TERMS && b.scale[k] ? b.unknown[k] : NONE;
        const uint32_t unknown = MIN(left, right);
        uint32_t scale = 0;

        if (unknown == NONE)
            return sum;
        if (left == unknown)
            scale += a.scale[i++] * a_scale;
        if (right == unknown)
            scale += b.scale[k++] * b_scale;
        if (scale == 0)
            continue;
        if (count == LINEAR_TERMS)
            return fresh(tracker);
        sum.unknown[count] = unknown;
        sum.scale[count++] = scale;
    }
}

static Linear operand_value(const AddressTracker *tracker, const Op *op, unsigned operand)
{
    const Machine *machine = tracker->program->machine;
    Linear value = {0};

    if (operand == NO_OPERAND)
        return value;
    if (op_info(machine, op)->operand[operand].kind == OPERAND_REGISTER)
        return tracker->reg[op->reg[operand]];
    if (op->symbol != NONE)
        value = unknown_value(SYMBOL_ADDRESS | op->symbol);
    value.constant = (uint32_t)op_immediate(machine, op, operand);
    return value;
}

void address_start(AddressTracker *tracker, const Program *program, LineageState lineage)
{
    tracker->program = program;
    tracker->lineage = lineage;
    tracker->next_unknown = 0;
    tracker->has_lineage = false;
    for (unsigned reg = 0; reg < AR_LIMIT; reg++) {
        tracker->reg[reg] = fresh(tracker);
        tracker->has_lineage |= lineage.reg[reg].based_on != 0;
    }
}

static bool loads_literal(const Program *program, const Op *op)
{
    const Opcode *info = op_info(program->machine, op);

    return info->action == ACTION_LOAD && info->operand[1].kind == OPERAND_LABEL &&
           op->symbol != NONE && program->symbols.at[op->symbol].kind == SYMBOL_LITERAL;
}

Footprint address_footprint(AddressTracker *tracker, const Op *op)
{
    const Machine *machine = tracker->program->machine;
    const Opcode *info = op_info(machine, op);
    const Memory *memory = &info->memory;
    Footprint footprint = {.address = operand_value(tracker, op, memory->base_operand),
                           .grain = memory->grain,
                           .extent = memory->extent,
                           .traps = info->traits & TRAIT_TRAPS,
                           .writes = info->traits & TRAIT_WRITES_MEMORY,
                           .constant = loads_literal(tracker->program, op)};

    footprint.address = combine(tracker, footprint.address, 1,
                                operand_value(tracker, op, memory->offset_operand), 1);
    if (tracker->has_lineage)
        footprint.lineage = lineage_of_address(machine, &tracker->lineage, op);
    return footprint;
}

static Linear advanced_base(AddressTracker *tracker, const Op *op, const Memory *memory)
{
    const bool has_operand = memory->step_operand != NO_OPERAND;
    const Linear step = has_operand ? operand_value(tracker, op, memory->step_operand)
                                    : (Linear){.constant = memory->step};

    if (has_operand == (memory->step != 0))
        return fresh(tracker);
    return combine(tracker, operand_value(tracker, op, memory->base_operand), 1, step, 1);
}

static Linear result_of(AddressTracker *tracker, const Op *op, unsigned operand)
{
    const Machine *machine = tracker->program->machine;
    const Opcode *info = op_info(machine, op);
    const Linear zero = {0};

    if (operand != NO_OPERAND && operand == info->memory.base_operand)
        return advanced_base(tracker, op, &info->memory);
    if (operand != 0)
        return fresh(tracker);
    if (info->action == ACTION_COPY || op_is_copy(machine, op))
        return operand_value(tracker, op, 1);
    if (info->action == ACTION_ADD || info->action == ACTION_SUB)
        return combine(tracker, operand_value(tracker, op, 1), (uint32_t)info->argument,
                       operand_value(tracker, op, 2), info->action == ACTION_ADD ? 1 : UINT32_MAX);
    if (info->action == ACTION_SHIFT_LEFT && info->immediate_count && op->symbol == NONE)
        return combine(tracker, operand_value(tracker, op, 1), 1U << (op->imm[0] & 31), zero, 0);
    if (loads_literal(tracker->program, op) && op->imm[0] == 0)
        return unknown_value(LITERAL_WORD | op->symbol);
    return fresh(tracker);
}

void address_step_together(AddressTracker *tracker, const Op *ops, unsigned count)
{
    const Machine *machine = tracker->program->machine;
    Linear results[AR_LIMIT];
    uint32_t written = 0;
    bool forgets = false;

    for (const Op *op = ops; op < ops + count; op++) {
        forgets |= op_touches_everything(machine, op);
        WRITE_EACH (access, machine, op) {
            const Reg reg = op_register(op, access);

            if (reg < AR_LIMIT) {
                results[reg] = result_of(tracker, op, access->operand);
                written |= 1U << reg;
            }
        }
    }
    for (; written; written &= written - 1)
        tracker->reg[__builtin_ctz(written)] = results[__builtin_ctz(written)];
    for (unsigned reg = 0; reg < AR_LIMIT && forgets; reg++)
        tracker->reg[reg] = fresh(tracker);
    if (tracker->has_lineage)
        lineage_step(machine, &tracker->lineage, ops, count);
}

bool linear_difference(const Linear *a, const Linear *b, int32_t *difference)
{
    *difference = (int32_t)(b->constant - a->constant);
    return !memcmp(a->unknown, b->unknown, sizeof a->unknown) &&
           !memcmp(a->scale, b->scale, sizeof a->scale);
}

bool footprints_apart_at(const Footprint *a, const Footprint *b, int64_t distance)
{
    if (!a->grain || !b->grain)
        return false;
    if (a->traps && b->traps)
        return distance >= a->grain + a->extent || -distance >= b->grain + b->extent;
    /* Neither base need be aligned, so only a whole unit of the larger grain surely parts them. */
    const int64_t grain = MAX(a->grain, b->grain);
    return distance - a->extent >= grain || -distance - b->extent >= grain;
}

/* Two addresses name the same byte if they differ as a region and its mirror do. */
static bool apart_in_mirrors(const Machine *machine, const Footprint *a, const Footprint *b,
                             int32_t distance)
{
    for (uint32_t i = 0; i < machine->region_count && (int16_t)distance != distance; i++) {
        const uint32_t shift = machine->regions[i].start - machine->regions[i].mirrors;

        if (!footprints_apart_at(a, b, (int32_t)((uint32_t)distance + shift)) ||
            !footprints_apart_at(a, b, (int32_t)((uint32_t)distance - shift)))
            return false;
    }
    return true;
}

bool footprints_apart(const Lineages *lineages, const Footprint *a, const Footprint *b)
{
    int32_t distance;

    if (a->constant || b->constant)
        return true;
    if (linear_difference(&a->address, &b->address, &distance))
        return footprints_apart_at(a, b, distance) &&
               apart_in_mirrors(lineages->program->machine, a, b, distance);
    return lineages_separate(lineages, a->lineage, b->lineage);
}
