#include "execute/trial/sandbox.h"

enum { WORD_BYTES = 4, FIRST_SLOT_COUNT = 1024 };

static void forget_rows(Sandbox *sandbox)
{
    for (uint32_t i = 0; i < sandbox->rows.count; i++)
        sandbox->slots[sandbox->rows.at[i].slot] = 0;
    sandbox->rows.count = 0;
    sandbox->touched.count = 0;
    sandbox->read_further = false;
}

void sandbox_settle(Sandbox *sandbox, bool forget)
{
    for (uint32_t i = 0; i < sandbox->touched.count; i++)
        sandbox->rows.at[sandbox->touched.at[i]].touched = false;
    sandbox->touched.count = 0;
    sandbox->read_further = false;
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        sandbox->settled[side] = sandbox->log[side].count;
    if (forget) {
        forget_rows(sandbox);
        sandbox->epoch++;
    }
}

/* Where the row is, or would go. */
static inline uint32_t find_slot(const Sandbox *sandbox, uint32_t address)
{
    const uint32_t mask = sandbox->slot_count - 1;
    uint32_t slot = (uint32_t)(address * UINT64_C(0x9e3779b97f4a7c15) >> 36) & mask;

    while (sandbox->slots[slot] && sandbox->rows.at[sandbox->slots[slot] - 1].address != address)
        slot = (slot + 1) & mask;
    return slot;
}

static void grow_slots(Sandbox *sandbox)
{
    sandbox->slot_count = MAX(4 * sandbox->slot_count, (uint32_t)FIRST_SLOT_COUNT);
    sandbox->slots = NEW(sandbox->arena, uint32_t, sandbox->slot_count);
    for (uint32_t i = 0; i < sandbox->rows.count; i++) {
        Row *row = &sandbox->rows.at[i];

        row->slot = find_slot(sandbox, row->address);
        sandbox->slots[row->slot] = i + 1;
    }
}

void sandbox_start(Sandbox *sandbox, const Input *input)
{
    if (!sandbox->slots)
        grow_slots(sandbox);
    forget_rows(sandbox);
    sandbox->input = input;
    sandbox->epoch = 0;
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        sandbox->log[side].count = sandbox->settled[side] = 0;
}

/* A mirror would make two addresses of one row, so it counts as unmapped. */
static bool is_usable(const Sandbox *sandbox, uint32_t address)
{
    if (!sandbox->image)
        return true;
    const MemoryRegion *region = machine_region(sandbox->image->machine, address);

    return region && region->mirrors == region->start;
}

static bool add_row(Sandbox *sandbox, uint32_t address, uint32_t slot)
{
    if (!is_usable(sandbox, address))
        return false;
    VEC_RESERVE(sandbox->arena, sandbox->rows, 1);
    Row *row = &sandbox->rows.at[sandbox->rows.count++];

    sandbox->slots[slot] = sandbox->rows.count;
    row->address = address;
    row->slot = slot;
    row->known = row->constant = 0;
    row->touched = false;
    if (4 * sandbox->rows.count >= sandbox->slot_count)
        grow_slots(sandbox);
    return true;
}

static uint64_t word_at(unsigned at)
{
    return low_bits(WORD_BYTES) << at;
}

/* Gives a value to each word that holds a byte of the mask. */
static void fill_words(const Sandbox *sandbox, Row *row, uint64_t mask)
{
    if (mask == UINT64_MAX && !sandbox->image) {
        input_fill(sandbox->input, key_make(KEY_MEMORY, row->address, sandbox->epoch),
                   key_make(0, WORD_BYTES, 0), row->bytes[BEFORE], ROW_BYTES);
        memcpy(row->bytes[AFTER], row->bytes[BEFORE], ROW_BYTES);
        row->known = mask;
        return;
    }
    for (; mask; mask &= ~row->known) {
        const unsigned at = (unsigned)__builtin_ctzll(mask) / WORD_BYTES * WORD_BYTES;
        const uint32_t address = row->address + at;

        row->known |= word_at(at);
        if (sandbox->image && image_is_read_only(sandbox->image, address)) {
            for (Side side = BEFORE; side < SIDE_COUNT; side++)
                memcpy(row->bytes[side] + at, ram_at(&sandbox->constants[side], address),
                       WORD_BYTES);
            row->constant |= word_at(at);
            continue;
        }
        const uint32_t value =
            input_value(sandbox->input, key_make(KEY_MEMORY, address, sandbox->epoch));

        put32(row->bytes[BEFORE] + at, value);
        put32(row->bytes[AFTER] + at, value);
    }
}

static void begin_use(Sandbox *sandbox, Row *row, uint32_t index)
{
    row->touched = true;
    row->unmatched = NONE;
    row->read[BEFORE] = row->read[AFTER] = row->written[BEFORE] = row->written[AFTER] = 0;
    VEC_PUSH(sandbox->arena, sandbox->touched, index);
}

/* The row is in use, the bytes are known, and the log has room. */
SPECIALISED uint8_t *use_row(const Cpu *cpu, const Step *step, uint32_t address, uint64_t mask,
                             bool write, uint32_t index)
{
    const Guest *guest = cpu->owner;
    const Side side = guest->side;
    Sandbox *sandbox = guest->sandbox;
    Row *row = &sandbox->rows.at[index];
    const bool constant = !(mask & ~row->constant);

    if (write) {
        if (mask & row->constant)
            return NULL;
        row->written[side] |= mask;
    } else {
        row->read[side] |= constant ? 0 : mask;
        if (row->read[AFTER] & ~row->read[BEFORE])
            sandbox->read_further = true;
    }
    Touch *touch = &sandbox->log[side].at[sandbox->log[side].count++];

    touch->moment = (Moment){guest->visit, step};
    touch->mask = mask;
    touch->address = address;
    touch->row = index;
    touch->sp = cpu_word(cpu, cpu->sp);
    touch->epoch = sandbox->epoch;
    touch->write = write;
    touch->constant = constant;
    return row->bytes[side];
}

/* Kept out of line, so that the usual access makes no call. */
__attribute__((noinline)) static uint8_t *prepare_row(const Cpu *cpu, const Step *step,
                                                      uint32_t address, uint64_t mask, bool write,
                                                      uint32_t slot)
{
    const Guest *guest = cpu->owner;
    Sandbox *sandbox = guest->sandbox;
    const uint32_t index = sandbox->slots[slot] ? sandbox->slots[slot] - 1 : sandbox->rows.count;

    if (!sandbox->slots[slot] && !add_row(sandbox, address - address % ROW_BYTES, slot))
        return NULL;
    Row *row = &sandbox->rows.at[index];

    fill_words(sandbox, row, mask & ~row->known);
    if (!row->touched)
        begin_use(sandbox, row, index);
    VEC_RESERVE(sandbox->arena, sandbox->log[guest->side], 1);
    return use_row(cpu, step, address, mask, write, index);
}

static uint8_t *reach_row(Cpu *cpu, const Step *step, uint32_t address, uint64_t mask, bool write)
{
    const Guest *guest = cpu->owner;
    const Sandbox *sandbox = guest->sandbox;
    const uint32_t slot = find_slot(sandbox, address - address % ROW_BYTES);
    const uint32_t index = sandbox->slots[slot] - 1;

    if (index == NONE || !sandbox->rows.at[index].touched ||
        mask & ~sandbox->rows.at[index].known ||
        sandbox->log[guest->side].count == sandbox->log[guest->side].capacity)
        return prepare_row(cpu, step, address, mask, write, slot);
    return use_row(cpu, step, address, mask, write, index);
}

static void take_remark(Cpu *cpu, const Step *step, Remark remark, uint32_t address)
{
    (void)address;
    if (remark == REMARK_STALE_GATHER)
        ((Guest *)cpu->owner)->stale_drain = step;
}

const Bus *sandbox_bus(void)
{
    static const Bus bus = {reach_row, take_remark, .merges_lanes = true};

    return &bus;
}

bool sandbox_new_read(const Sandbox *sandbox, uint32_t *address)
{
    for (uint32_t i = 0; i < sandbox->touched.count; i++) {
        const Row *row = &sandbox->rows.at[sandbox->touched.at[i]];
        const uint64_t extra = row->read[AFTER] & ~row->read[BEFORE];

        if (extra) {
            *address = row->address + (uint32_t)__builtin_ctzll(extra);
            return true;
        }
    }
    return false;
}

bool sandbox_unequal(const Sandbox *sandbox, uint32_t *address, uint8_t value[SIDE_COUNT])
{
    for (uint32_t i = 0; i < sandbox->touched.count; i++) {
        const Row *row = &sandbox->rows.at[sandbox->touched.at[i]];
        uint64_t written = row->written[BEFORE] | row->written[AFTER];

        if (written == UINT64_MAX && !memcmp(row->bytes[BEFORE], row->bytes[AFTER], ROW_BYTES))
            continue;
        for (; written; written &= written - 1) {
            const unsigned at = (unsigned)__builtin_ctzll(written);

            if (row->bytes[BEFORE][at] == row->bytes[AFTER][at])
                continue;
            *address = row->address + at;
            value[BEFORE] = row->bytes[BEFORE][at];
            value[AFTER] = row->bytes[AFTER][at];
            return true;
        }
    }
    return false;
}

const Touch *sandbox_last_touch(const Sandbox *sandbox, Side side, uint32_t address, bool write)
{
    for (uint32_t i = sandbox->log[side].count; i-- > sandbox->settled[side];) {
        const Touch *touch = &sandbox->log[side].at[i];

        if (touch->write == write && touch->address / ROW_BYTES == address / ROW_BYTES &&
            touch->mask >> address % ROW_BYTES & 1)
            return touch;
    }
    return NULL;
}
