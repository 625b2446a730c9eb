/* Which operations can share a bundle: slots and ports. */
#ifndef MACHINE_SLOTS_H
#define MACHINE_SLOTS_H

#include "machine/machine.h"

static inline void ports_add(Ports *ports, const Opcode *opcode)
{
    ports->word[0] += opcode->ports.word[0];
    ports->word[1] += opcode->ports.word[1];
    ports->word[2] += opcode->ports.word[2];
}

/* The rule that they break, or RULE_COUNT. */
static inline Rule ports_broken_rule(const Machine *machine, const Ports *ports)
{
    if (ports->memory > machine->memory_ports || ports->stores > machine->store_ports)
        return RULE_MEMORY_PORTS;
    if (ports->controls > 1)
        return RULE_CONTROL;
    if (ports->vec_reads > machine->read_ports)
        return RULE_READ_PORTS;
    if (ports->accumulations > machine->accumulate_ports)
        return RULE_WRITE_PORTS;
    if (ports->vec_results > machine->write_ports)
        for (unsigned stage = 0; stage < STAGE_LIMIT; stage++)
            if (ports->vec_writes[stage] > machine->write_ports)
                return RULE_WRITE_PORTS;
    return RULE_COUNT;
}

/* The format's slots among the allowed ones, as bits from 0. */
static inline unsigned format_slots(const Format *format, SlotSet allowed)
{
    return (unsigned)(allowed >> format->first_slot) & ((1U << format->slot_count) - 1);
}

/* The slots' numbers, whatever their format, as bits. */
static inline unsigned slots_numbers(const Machine *machine, SlotSet slots)
{
    unsigned numbers = 0, bit = 1;

    for (SlotSet at = machine->first_slots; at; at = (at & ~machine->last_slots) << 1, bit *= 2)
        numbers |= slots & at ? bit : 0;
    return numbers;
}

/* How many there are of one format's slots. */
static inline unsigned slots_counted(unsigned slots)
{
    return (unsigned)(UINT64_C(0x4332322132212110) >> (slots & 15) * 4 & 15) + (slots >> 4);
}

/* A bit for each format that has exactly `count` slots and admits allowed[i] in slot i. */
uint32_t slots_admit(const Machine *machine, const SlotSet *allowed, unsigned count);

/* The operations of a braced bundle, in every format at once, before they are given slots. */
typedef struct Seating {
    /* The slots that one more could take, if the others moved to make room. */
    SlotSet open;
    unsigned count;
    SlotSet unions[1 << (BUNDLE_LIMIT - 1)]; /* By subset of the operations: their slots. */
} Seating;

static inline void seating_start(const Machine *machine, Seating *seating)
{
    seating->open = ~machine->lone_slots;
    seating->count = 0;
    seating->unions[0] = 0;
}

/* The smallest format that has room for one more operation, or NO_FORMAT. */
static inline unsigned seating_format(const Machine *machine, const Seating *seating,
                                      SlotSet allowed)
{
    allowed &= seating->open;
    return allowed ? machine->slot_format[__builtin_ctzll(allowed)] : NO_FORMAT;
}

/* If there is no room for it, nothing is open afterwards. */
void seating_add(const Machine *machine, Seating *seating, SlotSet allowed);

typedef struct Placement {
    uint8_t format;
    uint8_t slot[BUNDLE_LIMIT]; /* For each operation. */
} Placement;

/* Finds the smallest braced format that takes the operations in some order, nops filling the
 * rest. `formats` has a bit for each format to try. */
bool slots_place(const Machine *machine, const SlotSet *allowed, unsigned count, uint32_t formats,
                 Placement *placement);

#endif
