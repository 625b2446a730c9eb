/* Takes a block's bundles apart into a sequence with the same meaning. */
#ifndef SCHEDULE_UNPACK_H
#define SCHEDULE_UNPACK_H

#include "schedule/window.h"

/* Operations that cannot be parted, or, with no packet, a run that can be reordered. */
typedef struct Stretch {
    uint32_t first, count;
    const Packet *packet;
} Stretch;

typedef struct Unpacked {
    VEC(Op) ops;           /* Without nops. */
    Footprint *footprints; /* By operation; all zeros in a block that stores nothing. */
    VEC(Stretch) stretches;
    /* The block in its own order: as written where it may stay so, and otherwise split. */
    Packets in_order;
    bool as_written; /* All of it. */
} Unpacked;

/* False, after an error, if a bundle has no meaning or cannot be split. */
bool unpack_block(Arena *arena, const Pass *pass, BlockId block, const Lineages *lineages,
                  Diagnostics *diagnostics, Unpacked *unpacked);

#endif
