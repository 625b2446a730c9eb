/* Puts the operations of a bundle, which all read before any writes, into a sequence. */
#ifndef SCHEDULE_SERIAL_H
#define SCHEDULE_SERIAL_H

#include "program/op.h"

enum { SEQUENCE_LIMIT = 64 };

/* Groups that give the bundle's result one after another, a control transfer last. A group of
 * several is a knot: each of its operations reads what another writes. Nops are left out. */
typedef struct Sequence {
    Op ops[SEQUENCE_LIMIT];
    uint8_t size[SEQUENCE_LIMIT]; /* By group. */
    unsigned op_count, group_count;
} Sequence;

/* For at most SEQUENCE_LIMIT operations. With `apart`, no two of their accesses overlap. */
void serial_sequence(const Machine *machine, const Op *ops, unsigned count, bool apart,
                     Sequence *sequence);

static inline bool sequence_has_knot(const Sequence *sequence)
{
    return sequence->group_count < sequence->op_count;
}

/* Writes the sequence's operations and returns how many; NONE if it has a knot. */
uint32_t serial_order(const Machine *machine, const Op *ops, unsigned count, Op *out);

#endif
