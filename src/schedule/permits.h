/* What the scheduler may write: less than the checker accepts, as the tables are incomplete. */
#ifndef SCHEDULE_PERMITS_H
#define SCHEDULE_PERMITS_H

#include "program/print.h"

typedef struct Permits {
    const Machine *machine;
    SlotSet *slots;           /* By opcode. */
    uint8_t *slot_numbers;    /* The same, as slots_numbers gives them. */
    VEC(uint64_t) immediates; /* Sorted keys of opcode and value, for ranges that are unknown. */
} Permits;

/* Confirmed placements and safe immediates, and those that the input itself uses. */
const Permits *permits_learn(Arena *arena, const Program *input, bool trust_likely);

/* Where the operation may go in a bundle with others, as itself or as its bundled form; 0 if it
 * must stand alone, as a relaxed line or a barrier does. */
static inline SlotSet permitted_slots(const Permits *permits, const Op *op)
{
    return op->flags & (OP_RELAXED | OP_LITERAL) ? 0 : permits->slots[op->opcode];
}

/* Whether the opcode may be given this value as its last immediate. */
bool permitted_immediate(const Permits *permits, OpcodeId opcode, int32_t value);

/* Makes the smallest packet of operations that are already in a serial order, widening those that
 * need it. False if no format or port allows them. One operation always succeeds. */
bool packet_make(const Permits *permits, const Op *ops, unsigned count, Packet *packet);
unsigned packet_bytes(const Machine *machine, const Packet *packet);

#endif
