/* Which operations can share a bundle: slots and ports. */
#ifndef MACHINE_SLOTS_H
#define MACHINE_SLOTS_H

#include "machine/machine.h"

/* What the operations of a bundle take of each shared resource. */
typedef struct Ports {
    uint8_t memory, stores, vec_reads, accumulations, controls;
    uint8_t vec_writes[STAGE_LIMIT];
} Ports;

void ports_add(Ports *ports, const Opcode *opcode);
/* The rule that they break, or RULE_COUNT. */
Rule ports_broken_rule(const Machine *machine, const Ports *ports);

/* The format's slots among the allowed ones, as bits from 0. */
static inline unsigned format_slots(const Format *format, SlotSet allowed)
{
    return (unsigned)(allowed >> format->first_slot) & ((1U << format->slot_count) - 1);
}

/* How many there are of one format's slots. */
static inline unsigned slots_counted(unsigned slots)
{
    return (unsigned)(UINT64_C(0x4332322132212110) >> (slots & 15) * 4 & 15) + (slots >> 4);
}

/* A bit for each format that has exactly `count` slots and admits allowed[i] in slot i. */
uint32_t slots_admit(const Machine *machine, const SlotSet *allowed, unsigned count);

typedef struct Placement {
    uint8_t format;
    uint8_t slot[BUNDLE_LIMIT]; /* For each operation. */
} Placement;

/* Finds the smallest braced format that takes the operations in some order, nops filling the
 * rest. `formats` has a bit for each format to try. */
bool slots_place(const Machine *machine, const SlotSet *allowed, unsigned count, uint32_t formats,
                 Placement *placement);

#endif
