/* Puts the operations of a bundle, which all read before any writes, into a sequence. */
#ifndef SCHEDULE_SERIAL_H
#define SCHEDULE_SERIAL_H

#include "program/op.h"

/* Writes the operations other than nops in an order that gives the bundle's result one at a time,
 * a control transfer last, and returns how many; NONE if there is no such order. */
uint32_t serial_order(const Machine *machine, const Op *ops, unsigned count, Op *out);

/* Of `total` operations, those from `begin` up to `end` cannot be parted. */
typedef struct Knot {
    unsigned begin, end, total;
} Knot;

/* Like serial_order, but orders what it can before and after the rest. */
Knot serial_untangle(const Machine *machine, const Op *ops, unsigned count, Op *out);

#endif
