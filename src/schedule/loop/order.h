/* The order in which the operations of a kernel's bundle could run one at a time: each before those
 * that write what it reads, and loads before a store. */
#ifndef SCHEDULE_LOOP_ORDER_H
#define SCHEDULE_LOOP_ORDER_H

#include "schedule/loop/table.h"

/* By place in a row: a bit for each member that must come earlier, directly or not. */
typedef struct Order {
    uint8_t earlier[BUNDLE_LIMIT];
} Order;

/* By row, what holds whichever registers the webs get; NULL if some row has no order even so. */
const Order *orders_find(Arena *arena, const Table *table);

/* Puts the members in a mask before another. False, changing nothing, if that makes a ring. */
static inline bool order_require(Order *order, unsigned first, unsigned then)
{
    unsigned all = first &= ~(1U << then);

    for (; first; first &= first - 1)
        all |= order->earlier[__builtin_ctz(first)];
    if (all >> then & 1)
        return false;
    for (unsigned i = 0; i < BUNDLE_LIMIT && all; i++)
        if (i == then || (order->earlier[i] >> then & 1))
            order->earlier[i] |= (uint8_t)all;
    return true;
}

/* The row's nodes in such an order, and otherwise in that of the body. */
Row order_row(const Order *order, const Row *row);

#endif
