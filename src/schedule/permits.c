#include "schedule/permits.h"

#include "machine/slots.h"

#include <stdlib.h>

static uint64_t immediate_key(OpcodeId opcode, int32_t value)
{
    return (uint64_t)opcode << 32 | (uint32_t)value;
}

static int compare_keys(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

    return (a > b) - (a < b);
}

static OpcodeId bundled_form(const Machine *machine, OpcodeId id)
{
    const OpcodeId wide = machine->opcodes[id].form[FORM_BUNDLED];

    return wide ? wide : id;
}

static const Range *last_range(const Machine *machine, const Opcode *info)
{
    for (unsigned i = info->operand_count; i-- > 0;)
        if (info->operand[i].kind == OPERAND_IMMEDIATE)
            return &machine->ranges[info->operand[i].range];
    return NULL;
}

/* A bundle vouches for its placements only if it leaves no doubt about its format. */
static void learn_placements(const Machine *machine, const Op *ops, const Bundle *bundle,
                             SlotSet *used)
{
    SlotSet allowed[BUNDLE_LIMIT];

    for (unsigned i = 0; i < bundle->op_count; i++) {
        if (ops[i].opcode == OPCODE_UNKNOWN)
            return;
        allowed[i] = op_slots(machine, &ops[i], true);
    }
    uint32_t formats = slots_admit(machine, allowed, bundle->op_count);
    if (bundle->format != NO_FORMAT)
        formats &= 1U << bundle->format;
    if (formats == 0 || (formats & (formats - 1)))
        return;
    for (unsigned i = 0; i < bundle->op_count; i++)
        used[bundled_form(machine, ops[i].opcode)] |=
            slot_bit(&machine->formats[__builtin_ctz(formats)], i);
}

static void learn_slots(Arena *arena, const Program *input, bool trust_likely, Permits *permits)
{
    const Machine *machine = input->machine;
    SlotSet *used = NEW(arena, SlotSet, machine->opcode_count);

    for (BundleId id = 0; id < input->bundles.count && !trust_likely; id++) {
        const Bundle *bundle = &input->bundles.at[id];

        if (bundle->op_count > 1 && bundle->op_count <= BUNDLE_LIMIT)
            learn_placements(machine, bundle_ops(input, bundle), bundle, used);
    }
    permits->slots = NEW(arena, SlotSet, machine->opcode_count);
    permits->slot_numbers = NEW(arena, uint8_t, machine->opcode_count);
    for (OpcodeId id = 0; id < machine->opcode_count; id++) {
        const OpcodeId wide = bundled_form(machine, id);
        const Opcode *info = &machine->opcodes[wide];

        if (info->traits & TRAIT_BARRIER)
            continue;
        permits->slots[id] =
            (info->confirmed | (trust_likely ? info->likely : info->likely & used[wide])) &
            ~machine->lone_slots;
        permits->slot_numbers[id] = (uint8_t)slots_numbers(machine, permits->slots[id]);
    }
}

static void learn_immediates(Arena *arena, const Program *input, Permits *permits)
{
    /* Few values recur many times, and this keeps most repeats from the sort. */
    enum { RECENT = 509 };
    const Machine *machine = input->machine;
    uint64_t recent[RECENT] = {0};

    for (OpId id = 0; id < input->ops.count; id++) {
        const Op *op = &input->ops.at[id];
        const Opcode *info = op_info(machine, op);
        const Range *range = info->immediate_count ? last_range(machine, info) : NULL;

        if (!range || range->kind != RANGE_UNKNOWN || op->symbol != NONE)
            continue;
        const uint64_t key = immediate_key(op->opcode, op->imm[info->immediate_count - 1]);
        if (recent[key % RECENT] != key)
            VEC_PUSH(arena, permits->immediates, key);
        recent[key % RECENT] = key;
    }
    if (permits->immediates.count)
        qsort(permits->immediates.at, permits->immediates.count, sizeof(uint64_t), compare_keys);
}

const Permits *permits_learn(Arena *arena, const Program *input, bool trust_likely)
{
    Permits *permits = NEW(arena, Permits, 1);

    permits->machine = input->machine;
    learn_slots(arena, input, trust_likely, permits);
    learn_immediates(arena, input, permits);
    return permits;
}

bool permitted_immediate(const Permits *permits, OpcodeId opcode, int32_t value)
{
    const Machine *machine = permits->machine;
    const Opcode *info = &machine->opcodes[opcode];
    const Range *range = last_range(machine, info);
    const uint64_t key = immediate_key(opcode, value);
    const int32_t size = info->memory.bytes;

    if (!range || range->kind != RANGE_UNKNOWN)
        return range && range_holds(range, value);
    if (size && value % size == 0 && value / size <= (int32_t)machine->safe_offsets &&
        value / size >=
            (info->memory.step_operand == NO_OPERAND ? 0 : -(int32_t)machine->safe_back_steps))
        return true;
    return permits->immediates.count &&
           bsearch(&key, permits->immediates.at, permits->immediates.count, sizeof key,
                   compare_keys);
}

bool packet_make(const Permits *permits, const Op *ops, unsigned count, Packet *packet)
{
    const Machine *machine = permits->machine;
    SlotSet allowed[BUNDLE_LIMIT];
    Placement placement = {.format = NO_FORMAT};
    Ports ports = {0};

    if (count > BUNDLE_LIMIT)
        return false;
    for (unsigned i = 0; i < count && count > 1; i++) {
        allowed[i] = permitted_slots(permits, &ops[i]);
        ports_add(&ports, op_info(machine, &ops[i]));
    }
    if (count > 1 && (ports_broken_rule(machine, &ports) != RULE_COUNT ||
                      !slots_place(machine, allowed, count, UINT32_MAX, &placement)))
        return false;
    for (unsigned i = 0; i < count; i++) {
        packet->op[i] = count > 1
                            ? op_with_opcode(machine, &ops[i], bundled_form(machine, ops[i].opcode))
                            : ops[i];
        packet->slot[i] = placement.slot[i];
    }
    packet->count = (uint8_t)count;
    packet->format = placement.format;
    packet->label = NULL;
    return true;
}

unsigned packet_bytes(const Machine *machine, const Packet *packet)
{
    return packet->format == NO_FORMAT ? op_info(machine, &packet->op[0])->lone_bytes
                                       : machine->formats[packet->format].bytes;
}
