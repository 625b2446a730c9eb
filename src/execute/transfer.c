/* Vector loads and stores, and aligning streams. */
#include "execute/transfer.h"

/* A store stream never holds a whole row, so its last byte is free to say that it holds any. */
enum { PENDING_FLAG = ROW_BYTES - 1 };

static void widen(const Transfer *t, const uint8_t *elements)
{
    const TransferPlan plan = *t->plan;
    const unsigned filled = (unsigned)plan.count * plan.lane;
    uint8_t *lanes = transfer_output(t, plan.data);

    if (plan.bytes == plan.lane)
        copy_bytes(lanes, elements, filled);
    for (size_t i = 0; plan.bytes != plan.lane && i < plan.count; i++)
        put_element(lanes + i * plan.lane, plan.lane,
                    element_extended(plan, get_element(elements + i * plan.bytes, plan.bytes)));
    if (plan.verb == VERB_REPLICATE)
        for (size_t done = filled; done < ROW_BYTES; done *= 2)
            memcpy(lanes + done, lanes, MIN(done, ROW_BYTES - done));
    else if (filled < ROW_BYTES)
        memset(lanes + filled, takes_other_reading(t->cpu, t->step) ? OTHER_FILL : 0,
               ROW_BYTES - filled);
}

/* Where a lane does not fit its element, the core may truncate it or saturate it. Returns whether
 * that makes a difference to a lane whose flag is set. */
static bool narrow_lanes(const Transfer *t, uint64_t flags, bool saturates, uint8_t *elements)
{
    const TransferPlan plan = *t->plan;
    const uint8_t *lanes = transfer_input(t, plan.data);
    const int64_t high = (int64_t)low_bits(8U * plan.bytes - plan.is_signed);
    const int64_t sign = (int64_t)plan.is_signed << (8 * plan.lane - 1);
    uint64_t misfits = 0;

    for (size_t i = 0, size = t->size; i * plan.bytes < size; i++) {
        const int64_t value = (get_element(lanes + i * plan.lane, plan.lane) ^ sign) - sign;
        const int64_t saturated = MIN(MAX(value, -high - 1), high);

        misfits |= (uint64_t)(saturated != value) << i * plan.lane;
        put_element(elements + i * plan.bytes, plan.bytes,
                    (uint32_t)(saturates ? saturated : value));
    }
    return misfits & flags;
}

/* Returns a bit for each byte that is to be stored. */
static uint64_t narrow(const Transfer *t, uint8_t *elements)
{
    const TransferPlan *plan = t->plan;
    const uint64_t flags = transfer_flags(t);
    uint64_t mask = 0;

    memcpy(elements, transfer_input(t, plan->data), ROW_BYTES);
    if (plan->bytes != plan->lane && narrow_lanes(t, flags, false, elements) && !plan->truncates &&
        takes_other_reading(t->cpu, t->step))
        narrow_lanes(t, flags, true, elements);
    if (plan->mask == NO_OPERAND || plan->lane == 1)
        return flags & low_bits(t->size);
    for (unsigned i = 0; i * plan->bytes < t->size; i++)
        mask |= (flags >> i * plan->lane & 1) * low_bits(plan->bytes) << i * plan->bytes;
    return mask & low_bits(t->size);
}

static bool load(const Transfer *t)
{
    const uint8_t *elements = cpu_reach(t->cpu, t->step, transfer_aligned(t, t->address, t->size),
                                        low_bits(t->size), false);

    if (!elements)
        return t->cpu->lenient;
    widen(t, elements);
    return true;
}

static bool store(const Transfer *t)
{
    uint8_t elements[ROW_BYTES];
    const uint64_t mask = narrow(t, elements);

    return cpu_write(t->cpu, t->step, transfer_aligned(t, t->address, t->size), elements, mask);
}

static unsigned flag_bytes(const TransferPlan *plan)
{
    return (plan->count + 7U) / 8;
}

/* In a register, a flag has a bit for each byte of its lane; in memory it has one. */
static bool load_flags(const Transfer *t)
{
    const unsigned size = flag_bytes(t->plan), width = ROW_BYTES / t->plan->count;
    uint8_t packed[CELL_BYTES];
    uint64_t flags = 0;

    if (!cpu_read(t->cpu, t->step, transfer_aligned(t, t->address, size), packed, size))
        return false;
    for (unsigned i = 0; i < t->plan->count; i++)
        if (packed[i / 8] >> i % 8 & 1)
            flags |= low_bits(width) << i * width;
    put_bytes(transfer_output(t, t->plan->data), CELL_BYTES, flags);
    return true;
}

static bool store_flags(const Transfer *t)
{
    const unsigned size = flag_bytes(t->plan), width = ROW_BYTES / t->plan->count;
    const uint64_t flags = get_bytes(transfer_input(t, t->plan->data), CELL_BYTES);
    uint8_t packed[CELL_BYTES] = {0};

    for (unsigned i = 0; i < t->plan->count; i++)
        packed[i / 8] |= (uint8_t)((flags >> i * width & 1) << i % 8);
    return cpu_write(t->cpu, t->step, transfer_aligned(t, t->address, size), packed,
                     low_bits(size));
}

static bool read_row(const Transfer *t, uint32_t address, uint8_t *row)
{
    return cpu_read(t->cpu, t->step, address - address % ROW_BYTES, row, ROW_BYTES);
}

/* Reads the row that holds the last byte, and keeps it in the stream's register. Bytes from the
 * row before come from that register too, unless both ports are used to read them. */
static bool stream_in(const Transfer *t)
{
    const unsigned at = t->address % ROW_BYTES;
    const bool crosses = at + t->size > ROW_BYTES;
    uint8_t rows[2 * ROW_BYTES], elements[ROW_BYTES] = {0};
    uint8_t *newest = crosses ? rows + ROW_BYTES : rows;

    if (crosses && t->plan->verb == VERB_STREAM_IN)
        memcpy(rows, transfer_input(t, t->plan->stream), ROW_BYTES);
    else if (crosses && !read_row(t, t->address, rows))
        return false;
    if (t->size) {
        if (!read_row(t, t->address + t->size - 1, newest))
            return false;
        memcpy(elements, rows + at, t->size);
        if (t->plan->stream != NO_OPERAND)
            memcpy(transfer_output(t, t->plan->stream), newest, ROW_BYTES);
    }
    widen(t, elements);
    return true;
}

/* Writes the row that holds the address: what waited in the stream's register, then as much of
 * the data as fits. The rest waits there in turn. A flush is a store of no data. */
static bool stream_out(const Transfer *t)
{
    const unsigned at = t->address % ROW_BYTES;
    const unsigned end = at + (t->plan->verb == VERB_FLUSH ? 0 : t->size);
    uint8_t rows[2 * ROW_BYTES];

    memcpy(rows, transfer_input(t, t->plan->stream), ROW_BYTES);
    const uint64_t waiting = rows[PENDING_FLAG] ? low_bits(at) : 0;
    const uint64_t fresh = end > at ? narrow(t, rows + at) << at : 0;

    if (!cpu_write(t->cpu, t->step, t->address - at, rows, waiting | fresh))
        return false;
    uint8_t *stream = transfer_output(t, t->plan->stream);

    memset(stream, 0, ROW_BYTES);
    if (end > ROW_BYTES) {
        memcpy(stream, rows + ROW_BYTES, end - ROW_BYTES);
        stream[PENDING_FLAG] = 1;
    }
    return true;
}

static bool prime(const Transfer *t)
{
    return read_row(t, t->address, transfer_output(t, t->plan->stream));
}

bool execute_transfer(Cpu *cpu, const Step *step, const TransferPlan *plan)
{
    static bool (*const verbs[VERB_COUNT])(const Transfer *) = {
        [VERB_LOAD] = load,
        [VERB_REPLICATE] = load,
        [VERB_LOAD_FLAGS] = load_flags,
        [VERB_LOAD_UNALIGNED] = stream_in,
        [VERB_PRIME] = prime,
        [VERB_STREAM_IN] = stream_in,
        [VERB_GATHER] = transfer_gather,
        [VERB_STORE] = store,
        [VERB_STORE_FLAGS] = store_flags,
        [VERB_STREAM_OUT] = stream_out,
        [VERB_FLUSH] = stream_out,
        [VERB_SCATTER] = transfer_scatter,
        [VERB_INCREMENT] = transfer_increment,
    };
    const Addressing addressing = step_addressing(cpu, step);
    const bool streams = plan->verb == VERB_STREAM_IN || plan->verb == VERB_STREAM_OUT;
    Transfer transfer = {cpu, step, plan, addressing.address, (unsigned)plan->count * plan->bytes};

    if (streams && addressing.counted)
        transfer.size = MIN(transfer.size, addressing.advance);
    if (!verbs[plan->verb](&transfer))
        return false;
    step_advance_base(cpu, step, addressing);
    return true;
}
