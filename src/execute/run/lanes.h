/* Bytes as typed lanes, read from and written as text; run.h gives the syntax. */
#ifndef EXECUTE_RUN_LANES_H
#define EXECUTE_RUN_LANES_H

#include "base/text.h"

enum { LANES_SIZE_LIMIT = 1 << 29 };

typedef struct LaneType {
    char kind; /* i, u, x or f */
    uint8_t bytes;
} LaneType;

typedef struct Lanes {
    LaneType type;
    uint32_t count;
    const uint8_t *bytes; /* NULL for zeros. */
} Lanes;

/* These return what is wrong with the text, or NULL. */
/* Reads TYPE or TYPE[COUNT] and moves past it; the count is 0 if there is none. */
const char *lanes_read_shape(const char **text, Lanes *lanes);
const char *lanes_read(Arena *arena, const char *text, Lanes *lanes);
const char *lane_read(const char *text, size_t length, LaneType type, uint64_t *bits);

void lanes_write(const Lanes *lanes, Text *out);

static inline size_t lanes_size(const Lanes *lanes)
{
    return (size_t)lanes->count * lanes->type.bytes;
}

#endif
