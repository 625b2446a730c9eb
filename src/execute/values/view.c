/* Moves elements between rows and little-endian bytes. Each width gets a loop of its own. */
#include "execute/values/plan.h"

#include <string.h>

#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED uint64_t read_bytes(const uint8_t *at, unsigned bytes)
{
    uint64_t value = 0;

#pragma GCC unroll 8
    for (unsigned i = 0; i < bytes; i++)
        value |= (uint64_t)at[i] << 8 * i;
    return value;
}

SPECIALISED void write_bytes(uint8_t *at, unsigned bytes, Lane value)
{
#pragma GCC unroll 8
    for (unsigned i = 0; i < bytes; i++)
        at[i] = (uint8_t)((uint64_t)value >> 8 * i);
}

/* Reads `bytes` from the start of elements that are `stride` apart. */
SPECIALISED void load_bytes(const View *view, const uint8_t *from, unsigned stride, unsigned bytes,
                            unsigned count, const Lane *index, Lane *out)
{
    const size_t last = view->count - 1U;
    const uint64_t sign = (uint64_t)view->type.is_signed << (8 * bytes - 1);

    for (size_t i = 0; i < count; i++)
        out[i] =
            (Lane)((read_bytes(from + ((size_t)index[i] & last) * stride, bytes) ^ sign) - sign);
}

SPECIALISED void store_bytes(const View *view, uint8_t *to, unsigned stride, unsigned bytes,
                             const Lanes *lanes, const Lane *index, const Lane *row)
{
    const size_t last = view->count - 1U;

    for (uint64_t rest = lanes->enabled; rest; rest &= rest - 1) {
        const int i = __builtin_ctzll(rest);

        write_bytes(to + ((size_t)index[i] & last) * stride, bytes, row[i]);
    }
}

static size_t first_bit(const View *view, Lane index)
{
    return ((size_t)index & (view->count - 1U)) * view->type.bits;
}

static void load_flags(const View *view, const uint8_t *from, unsigned count, const Lane *index,
                       Lane *out)
{
    for (size_t i = 0; i < count; i++) {
        const size_t bit = first_bit(view, index[i]);

        out[i] = from[bit / 8] >> bit % 8 & 1;
    }
}

static void store_flags(View view, uint8_t *to, const Lanes *lanes, const Lane *index,
                        const Lane *row)
{
    for (uint64_t rest = lanes->enabled; rest; rest &= rest - 1) {
        const int i = __builtin_ctzll(rest);
        const size_t bit = first_bit(&view, index[i]);
        const unsigned field = ((1U << view.type.bits) - 1) << bit % 8;

        to[bit / 8] = (uint8_t)((to[bit / 8] & ~field) | (field * (row[i] != 0)));
    }
}

#define NARROW_WIDTHS(X) X(1) X(2) X(3) X(4) X(6) X(8)

void view_load(const View *view, const ValuePorts *ports, unsigned count, const Lane *index,
               Lane *out)
{
    uint8_t joined[2 * PORT_BYTE_LIMIT];
    const uint8_t *from = ports->in[view->port];

    if (view->high_port != NO_PORT) {
        memcpy(joined, from, view->bytes);
        memcpy(joined + view->bytes, ports->in[view->high_port], view->bytes);
        from = joined;
    }
    if (view->type.is_flag) {
        load_flags(view, from, count, index, out);
        return;
    }
#define LOAD(bytes)                                                                                \
    case bytes:                                                                                    \
        load_bytes(view, from, bytes, bytes, count, index, out);                                   \
        break;
    switch (view->type.bits / 8) {
        NARROW_WIDTHS(LOAD)
    default:
        load_bytes(view, from, WIDE_BITS / 8, 8, count, index, out);
        load_bytes(view, from + 8, WIDE_BITS / 8, 4, count, index, out + WIDE_HIGH);
    }
}

void view_store(const View *view, const ValuePorts *ports, const Lanes *lanes, const Lane *index,
                const Lane *row)
{
    uint8_t *const to = ports->out[view->port];

    if (view->type.is_flag) {
        store_flags(*view, to, lanes, index, row);
        return;
    }
#define STORE(bytes)                                                                               \
    case bytes:                                                                                    \
        store_bytes(view, to, bytes, bytes, lanes, index, row);                                    \
        break;
    switch (view->type.bits / 8) {
        NARROW_WIDTHS(STORE)
    default:
        store_bytes(view, to, WIDE_BITS / 8, 8, lanes, index, row);
        store_bytes(view, to + 8, WIDE_BITS / 8, 4, lanes, index, row + WIDE_HIGH);
    }
}
