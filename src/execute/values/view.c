/* Moves elements between rows and little-endian bytes. Each type gets loops of its own. */
#include "execute/bytes.h"
#include "execute/values/plan.h"

/* Which part of each element a loop moves: `bytes` from its start, with elements `stride` apart. */
typedef struct Part {
    unsigned stride, bytes;
    bool is_signed;
} Part;

SPECIALISED Lane read_part(const uint8_t *at, Part part)
{
    /* The sign comes with the highest piece that one access can read. */
    const unsigned top = part.bytes & -part.bytes, low = part.bytes - top, spare = 64 - 8 * top;
    const uint64_t high = get_bytes(at + low, top);
    const uint64_t extended = part.is_signed ? (uint64_t)((Lane)(high << spare) >> spare) : high;

    return (Lane)(extended << 8 * low | get_bytes(at, low));
}

SPECIALISED void load_parts(const Step *step, const uint8_t *from, Part part, unsigned count,
                            const Lane *index, Lane *out)
{
    const size_t last = step->view.count - 1U;

    if (!step->in_order) {
        LANES_EACH (i, count)
            out[i] = read_part(from + ((size_t)index[i] & last) * part.stride, part);
        return;
    }
    from += (size_t)index[0] * part.stride;
    LANES_EACH (i, count)
        out[i] = read_part(from + i * part.stride, part);
}

static bool stores_in_order(const Step *step, const Lanes *lanes)
{
    return step->in_order && lanes->enabled == low_bits(lanes->count);
}

SPECIALISED void store_parts(const Step *step, uint8_t *to, Part part, const Lanes *lanes,
                             const Lane *index, const Lane *row)
{
    const size_t last = step->view.count - 1U;

    if (stores_in_order(step, lanes)) {
        to += (size_t)index[0] * part.stride;
        LANES_EACH (i, lanes->count)
            put_bytes(to + i * part.stride, part.bytes, (uint64_t)row[i]);
        return;
    }
    for (uint64_t rest = lanes->enabled; rest; rest &= rest - 1) {
        const int i = __builtin_ctzll(rest);

        put_bytes(to + ((size_t)index[i] & last) * part.stride, part.bytes, (uint64_t)row[i]);
    }
}

static size_t first_bit(View view, Lane index)
{
    return ((size_t)index & (view.count - 1U)) * view.type.bits;
}

/* Whether the lanes' flags are those of one word, in order. */
static bool fills_word(const Step *step, unsigned count)
{
    return step->in_order && step->view.count == count && count * step->view.type.bits == 64;
}

static void load_flags(const Step *step, const uint8_t *from, unsigned count, const Lane *index,
                       Lane *out)
{
    const View view = step->view;

    if (fills_word(step, count)) {
        uint64_t word = get64(from);

        LANES_EACH (i, count) {
            out[i] = (Lane)(word & 1);
            word >>= view.type.bits;
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t bit = first_bit(view, index[i]);

        out[i] = from[bit / 8] >> bit % 8 & 1;
    }
}

static void store_flags(const Step *step, uint8_t *to, const Lanes *lanes, const Lane *index,
                        const Lane *row)
{
    const View view = step->view;

    if (fills_word(step, lanes->count) && stores_in_order(step, lanes)) {
        uint64_t word = 0;

        LANES_EACH (i, view.count)
            word = word << view.type.bits | (row[view.count - 1 - i] != 0);
        put64(to, word * low_bits(view.type.bits));
        return;
    }
    for (uint64_t rest = lanes->enabled; rest; rest &= rest - 1) {
        const int i = __builtin_ctzll(rest);
        const size_t bit = first_bit(view, index[i]);
        const unsigned field = ((1U << view.type.bits) - 1) << bit % 8;

        to[bit / 8] = (uint8_t)((to[bit / 8] & ~field) | (field * (row[i] != 0)));
    }
}

#define SIGNED_WIDTHS(X) X(1) X(2) X(3) X(4) X(6) X(8)
#define UNSIGNED_WIDTHS(X) X(1) X(2) X(4)
#define WIDE_LOW_PART ((Part){WIDE_BITS / 8, 8, true})
#define WIDE_HIGH_PART ((Part){WIDE_BITS / 8, 4, true})

void view_load(const Step *step, const ValuePorts *ports, unsigned count, const Lane *index,
               Lane *out)
{
    const View *view = &step->view;
    uint8_t joined[2 * PORT_BYTE_LIMIT];
    const uint8_t *from = ports->in[view->port];

    if (view->high_port != NO_PORT) {
        copy_bytes(joined, from, view->bytes);
        copy_bytes(joined + view->bytes, ports->in[view->high_port], view->bytes);
        from = joined;
    }
    if (view->type.is_flag) {
        load_flags(step, from, count, index, out);
        return;
    }
#define LOAD(bytes, is_signed)                                                                     \
    case 2 * (bytes) + (is_signed):                                                                \
        load_parts(step, from, (Part){bytes, bytes, is_signed}, count, index, out);                \
        break;
#define LOAD_SIGNED(bytes) LOAD(bytes, true)
#define LOAD_UNSIGNED(bytes) LOAD(bytes, false)
    switch (2 * (view->type.bits / 8) + view->type.is_signed) {
        SIGNED_WIDTHS(LOAD_SIGNED)
        UNSIGNED_WIDTHS(LOAD_UNSIGNED)
    default:
        load_parts(step, from, WIDE_LOW_PART, count, index, out);
        load_parts(step, from + 8, WIDE_HIGH_PART, count, index, out + WIDE_HIGH);
    }
}

void view_store(const Step *step, const ValuePorts *ports, const Lanes *lanes, const Lane *index,
                const Lane *row)
{
    uint8_t *const to = ports->out[step->view.port];

    if (step->view.type.is_flag) {
        store_flags(step, to, lanes, index, row);
        return;
    }
#define STORE(bytes)                                                                               \
    case bytes:                                                                                    \
        store_parts(step, to, (Part){bytes, bytes, true}, lanes, index, row);                      \
        break;
    switch (step->view.type.bits / 8) {
        SIGNED_WIDTHS(STORE)
    default:
        store_parts(step, to, WIDE_LOW_PART, lanes, index, row);
        store_parts(step, to + 8, WIDE_HIGH_PART, lanes, index, row + WIDE_HIGH);
    }
}
