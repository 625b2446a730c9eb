/* The block scheduler works on windows: sequences of operations, short enough that quadratic
 * steps stay cheap. */
#ifndef SCHEDULE_WINDOW_H
#define SCHEDULE_WINDOW_H

#include "schedule/address.h"
#include "schedule/profile.h"
#include "schedule/schedule.h"

enum { WINDOW_LIMIT = 256 };

typedef struct Window {
    const Pass *pass;
    const Op *ops; /* They have the block's meaning one at a time. */
    uint32_t count;
    const Lineages *lineages;
    const Footprint *footprints; /* By operation; set for those that touch memory. */
    RegSet live_after, untouchable;
    Pending entry;
    Demand demand;
    bool timed_only;   /* Nobody will write the result, so its size does not matter. */
    bool single_issue; /* Bundles would cost bytes that cannot be spared. */
} Window;

/* rename.c: gives short-lived values registers of their own. Returns whether any changed. */
bool rename_registers(Arena *arena, const Window *window, Op *ops);

/* fold.c: frees accesses from the updates of their bases. Returns whether it could. */
bool fold_offsets(Arena *arena, const Window *window, Window *folded);

/* early.c: uses the forms that compute at the address stage; if `eager`, even where only a busy
 * schedule would show a gain. Returns whether any changed. */
bool choose_early_forms(const Window *window, Op *ops, bool eager);

typedef VEC(Packet) Packets;

typedef struct WindowResult {
    uint32_t least;     /* The plan's length if none shorter is possible, otherwise 0. */
    uint32_t resources; /* The cycles that any order of the operations takes. */
} WindowResult;

/* window.c: appends a packet for each operation at most, and for each copy that it adds. */
WindowResult window_schedule(Arena *arena, const Window *window, Packet *packets, uint32_t *count);

#endif
