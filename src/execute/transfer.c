/* Vector loads and stores, aligning streams, gathers and scatters. */
#include "execute/vector.h"

/* A store stream never holds a whole row, so its last byte is free to say that it holds any. */
enum { PENDING_FLAG = ROW_BYTES - 1 };

typedef struct Transfer {
    Cpu *cpu;
    const Step *step;
    const TransferPlan *plan;
    uint32_t address;
    unsigned size; /* In memory. */
} Transfer;

static const uint8_t *input(const Transfer *t, unsigned operand)
{
    return step_input(t->cpu, t->step, t->step->op->reg[operand]);
}

static uint8_t *output(const Transfer *t, unsigned operand)
{
    cpu_set_interim(t->cpu, t->step->op->reg[operand], false);
    return cpu_register(t->cpu, t->step->op->reg[operand]);
}

static uint32_t aligned(const Transfer *t, uint32_t address, unsigned size)
{
    if (address & (size - 1))
        t->cpu->bus->remark(t->cpu, t->step, REMARK_UNALIGNED, address);
    return address & ~(size - 1);
}

static uint64_t mask_flags(const Transfer *t)
{
    const unsigned mask = t->plan->mask;

    return mask == NO_OPERAND ? UINT64_MAX : get_bytes(input(t, mask), CELL_BYTES);
}

static uint64_t extended(const TransferPlan *plan, uint64_t element)
{
    return plan->is_signed ? (uint64_t)sign_extended(element, 8U * plan->bytes) : element;
}

static void widen(const Transfer *t, const uint8_t *elements)
{
    const TransferPlan *plan = t->plan;
    const size_t filled = (size_t)plan->count * plan->lane;
    uint8_t *lanes = output(t, plan->data);

    if (plan->bytes == plan->lane)
        memcpy(lanes, elements, filled);
    for (size_t i = 0; plan->bytes != plan->lane && i < plan->count; i++)
        put_bytes(lanes + i * plan->lane, plan->lane,
                  extended(plan, get_bytes(elements + i * plan->bytes, plan->bytes)));
    if (plan->verb == VERB_REPLICATE)
        for (size_t done = filled; done < ROW_BYTES; done *= 2)
            memcpy(lanes + done, lanes, MIN(done, ROW_BYTES - done));
    else if (filled < ROW_BYTES)
        memset(lanes + filled, takes_other_reading(t->cpu, t->step) ? OTHER_FILL : 0,
               ROW_BYTES - filled);
}

/* Where a lane does not fit its element, the core may truncate it or saturate it. */
static uint64_t narrowed(const Transfer *t, const uint8_t *lane)
{
    const TransferPlan *plan = t->plan;
    const uint64_t bits = get_bytes(lane, plan->lane);
    const int64_t value = plan->is_signed ? sign_extended(bits, 8U * plan->lane) : (int64_t)bits;
    const int64_t high = (int64_t)low_bits(8U * plan->bytes - plan->is_signed);
    const int64_t saturated = MIN(MAX(value, -high - 1), high);

    if (plan->truncates || saturated == value || !takes_other_reading(t->cpu, t->step))
        return bits;
    return (uint64_t)saturated;
}

/* Returns a bit for each byte that is to be stored. */
static uint64_t narrow(const Transfer *t, uint8_t *elements)
{
    const TransferPlan *plan = t->plan;
    const uint8_t *lanes = input(t, plan->data);
    const uint64_t flags = mask_flags(t);
    uint64_t mask = 0;

    memcpy(elements, lanes, ROW_BYTES);
    if (plan->bytes == plan->lane && (plan->mask == NO_OPERAND || plan->bytes == 1))
        return flags & low_bits(t->size);
    for (unsigned i = 0; i * plan->bytes < t->size; i++) {
        if (!(flags >> i * plan->lane & 1))
            continue;
        mask |= low_bits(plan->bytes) << i * plan->bytes;
        if (plan->bytes != plan->lane)
            put_bytes(elements + (size_t)i * plan->bytes, plan->bytes,
                      narrowed(t, lanes + (size_t)i * plan->lane));
    }
    return mask & low_bits(t->size);
}

static bool load(const Transfer *t)
{
    uint8_t elements[ROW_BYTES];

    if (!cpu_read(t->cpu, t->step, aligned(t, t->address, t->size), elements, t->size))
        return false;
    widen(t, elements);
    return true;
}

static bool store(const Transfer *t)
{
    uint8_t elements[ROW_BYTES];
    const uint64_t mask = narrow(t, elements);

    return cpu_write(t->cpu, t->step, aligned(t, t->address, t->size), elements, mask);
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

    if (!cpu_read(t->cpu, t->step, aligned(t, t->address, size), packed, size))
        return false;
    for (unsigned i = 0; i < t->plan->count; i++)
        if (packed[i / 8] >> i % 8 & 1)
            flags |= low_bits(width) << i * width;
    put_bytes(output(t, t->plan->data), CELL_BYTES, flags);
    return true;
}

static bool store_flags(const Transfer *t)
{
    const unsigned size = flag_bytes(t->plan), width = ROW_BYTES / t->plan->count;
    const uint64_t flags = get_bytes(input(t, t->plan->data), CELL_BYTES);
    uint8_t packed[CELL_BYTES] = {0};

    for (unsigned i = 0; i < t->plan->count; i++)
        packed[i / 8] |= (uint8_t)((flags >> i * width & 1) << i % 8);
    return cpu_write(t->cpu, t->step, aligned(t, t->address, size), packed, low_bits(size));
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
        memcpy(rows, input(t, t->plan->stream), ROW_BYTES);
    else if (crosses && !read_row(t, t->address, rows))
        return false;
    if (t->size) {
        if (!read_row(t, t->address + t->size - 1, newest))
            return false;
        memcpy(elements, rows + at, t->size);
        if (t->plan->stream != NO_OPERAND)
            memcpy(output(t, t->plan->stream), newest, ROW_BYTES);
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

    memcpy(rows, input(t, t->plan->stream), ROW_BYTES);
    const uint64_t waiting = rows[PENDING_FLAG] ? low_bits(at) : 0;
    const uint64_t fresh = end > at ? narrow(t, rows + at) << at : 0;

    if (!cpu_write(t->cpu, t->step, t->address - at, rows, waiting | fresh))
        return false;
    uint8_t *stream = output(t, t->plan->stream);

    memset(stream, 0, ROW_BYTES);
    if (end > ROW_BYTES) {
        memcpy(stream, rows + ROW_BYTES, end - ROW_BYTES);
        stream[PENDING_FLAG] = 1;
    }
    return true;
}

static uint32_t lane_address(const Transfer *t, size_t lane)
{
    const unsigned width = MIN(ROW_BYTES / (unsigned)t->plan->count, 4U);
    const uint64_t offset = get_bytes(input(t, t->plan->offsets) + lane * width, width);

    return aligned(t, t->address + (uint32_t)offset, t->plan->bytes);
}

static bool lane_is_on(const Transfer *t, unsigned lane)
{
    return mask_flags(t) >> lane * (ROW_BYTES / t->plan->count) & 1;
}

static bool read_element(Cpu *cpu, const Step *step, uint32_t address, unsigned size,
                         uint32_t *value)
{
    uint8_t bytes[sizeof *value] = {0};
    const bool read = cpu_read(cpu, step, address, bytes, size);

    *value = get32(bytes);
    return read;
}

static Gather *gather_record(const Cpu *cpu, unsigned reg)
{
    if (register_file(cpu->machine, reg) != FILE_GVR)
        return NULL;
    return &cpu->gathers[reg - cpu->machine->files[FILE_GVR].first];
}

static bool gather(const Transfer *t)
{
    const TransferPlan *plan = t->plan;
    Gather *kept = gather_record(t->cpu, t->step->op->reg[plan->data]);
    Gather record = {.bytes = plan->bytes};
    uint8_t lanes[ROW_BYTES] = {0};

    for (unsigned i = 0; i < plan->count; i++) {
        uint32_t value;

        if (lane_is_on(t, i)) {
            record.address[record.count] = lane_address(t, i);
            if (!read_element(t->cpu, t->step, record.address[record.count], plan->bytes, &value))
                return false;
            record.value[record.count++] = value;
        } else {
            value = takes_other_reading(t->cpu, t->step) ? UINT32_MAX : 0;
        }
        put_bytes(lanes + (size_t)i * plan->lane, plan->lane, extended(plan, value));
    }
    memcpy(output(t, plan->data), lanes, ROW_BYTES);
    if (kept)
        *kept = record;
    return true;
}

/* The core reads memory at some time from the gather to its drain, so the two must agree. */
bool check_drain(Cpu *cpu, const Step *step)
{
    ACCESS_EACH (access, cpu->machine, step->op) {
        Gather *record = gather_record(cpu, op_register(step->op, access));

        for (unsigned i = 0; record && i < record->count; i++) {
            uint32_t value;

            if (!read_element(cpu, step, record->address[i], record->bytes, &value))
                return false;
            if (value != record->value[i])
                cpu->bus->remark(cpu, step, REMARK_STALE_GATHER, record->address[i]);
        }
        if (record)
            record->count = 0;
    }
    return true;
}

static bool repeats(const uint32_t *addresses, unsigned count)
{
    for (unsigned i = 0; i + 1 < count; i++)
        if (addresses[i] == addresses[count - 1])
            return true;
    return false;
}

/* Of the lanes that share an address the last is taken to win, though the first may. */
static bool scatter(const Transfer *t)
{
    const TransferPlan *plan = t->plan;
    uint32_t addresses[LANE_LIMIT];
    unsigned count = 0;

    for (unsigned i = 0; i < plan->count; i++) {
        if (!lane_is_on(t, i))
            continue;
        const uint8_t *lane = input(t, plan->data) + (size_t)(plan->first + i) * plan->lane;

        addresses[count++] = lane_address(t, i);
        if (repeats(addresses, count) && takes_other_reading(t->cpu, t->step))
            continue;
        if (!cpu_write(t->cpu, t->step, addresses[count - 1], lane, low_bits(plan->bytes)))
            return false;
    }
    return true;
}

static bool increment(const Transfer *t)
{
    for (unsigned i = 0; i < t->plan->count; i++) {
        if (!lane_is_on(t, i))
            continue;
        const uint32_t address = lane_address(t, i);
        uint8_t bytes[sizeof(uint32_t)];
        uint32_t value;

        if (!read_element(t->cpu, t->step, address, t->plan->bytes, &value))
            return false;
        put32(bytes, value + 1);
        if (!cpu_write(t->cpu, t->step, address, bytes, low_bits(t->plan->bytes)))
            return false;
    }
    return true;
}

static bool prime(const Transfer *t)
{
    return read_row(t, t->address, output(t, t->plan->stream));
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
        [VERB_GATHER] = gather,
        [VERB_STORE] = store,
        [VERB_STORE_FLAGS] = store_flags,
        [VERB_STREAM_OUT] = stream_out,
        [VERB_FLUSH] = stream_out,
        [VERB_SCATTER] = scatter,
        [VERB_INCREMENT] = increment,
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
