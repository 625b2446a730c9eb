#include "machine/slots.h"

void ports_add(Ports *ports, const Opcode *opcode)
{
    ports->memory += opcode->memory.ports;
    if (opcode->traits & TRAIT_WRITES_MEMORY)
        ports->stores++;
    if (opcode->traits & TRAIT_CONTROL)
        ports->controls++;
    ports->vec_reads += opcode->vec_reads;
    ports->accumulations += opcode->accumulations;
    for (unsigned stage = 0; stage < STAGE_LIMIT; stage++)
        ports->vec_writes[stage] += opcode->vec_writes[stage];
}

Rule ports_broken_rule(const Machine *machine, const Ports *ports)
{
    uint8_t writes = 0;

    if (ports->memory > machine->memory_ports || ports->stores > machine->store_ports)
        return RULE_MEMORY_PORTS;
    if (ports->controls > 1)
        return RULE_CONTROL;
    if (ports->vec_reads > machine->read_ports)
        return RULE_READ_PORTS;
    for (unsigned stage = 0; stage < STAGE_LIMIT; stage++)
        writes = MAX(writes, ports->vec_writes[stage]);
    if (writes > machine->write_ports || ports->accumulations > machine->accumulate_ports)
        return RULE_WRITE_PORTS;
    return RULE_COUNT;
}

uint32_t slots_admit(const Machine *machine, const SlotSet *allowed, unsigned count)
{
    uint32_t formats = 0;

    for (unsigned id = 0; id < machine->format_count; id++) {
        const Format *format = &machine->formats[id];
        bool admits = format->slot_count == count;

        for (unsigned slot = 0; slot < count && admits; slot++)
            admits = allowed[slot] & slot_bit(format, slot);
        if (admits)
            formats |= 1U << id;
    }
    return formats;
}

static bool assign(const uint8_t *allowed, unsigned count, unsigned taken, uint8_t *slot)
{
    if (count == 0)
        return true;
    for (unsigned open = *allowed & ~taken; open; open &= open - 1) {
        *slot = (uint8_t)__builtin_ctz(open);
        if (assign(allowed + 1, count - 1, taken | 1U << *slot, slot + 1))
            return true;
    }
    return false;
}

bool slots_place(const Machine *machine, const SlotSet *allowed, unsigned count, uint32_t formats,
                 Placement *placement)
{
    for (formats &= (1U << machine->format_count) - 1; formats; formats &= formats - 1) {
        const Format *format = &machine->formats[__builtin_ctz(formats)];
        uint8_t open[BUNDLE_LIMIT];
        unsigned any = 0, i = 0;

        if (format->slot_count < MAX(count, 2))
            continue;
        for (; i < count && (open[i] = (uint8_t)format_slots(format, allowed[i])); i++)
            any |= open[i];
        if (i == count && slots_counted(any) >= count && assign(open, count, 0, placement->slot)) {
            placement->format = (uint8_t)__builtin_ctz(formats);
            return true;
        }
    }
    return false;
}
