#include "execute/trial/sandbox.h"

enum { WORD_BYTES = 4, FIRST_SLOT_COUNT = 64 };

static void forget_rows(Sandbox *sandbox)
{
    for (uint32_t i = 0; i < sandbox->rows.count; i++)
        sandbox->slots[sandbox->rows.at[i].slot] = 0;
    sandbox->rows.count = 0;
    sandbox->touched.count = 0;
    sandbox->read_further = false;
}

void sandbox_start(Sandbox *sandbox, const Input *input)
{
    forget_rows(sandbox);
    sandbox->input = input;
    sandbox->epoch = 0;
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        sandbox->log[side].count = sandbox->settled[side] = 0;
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
static uint32_t find_slot(const Sandbox *sandbox, uint32_t address)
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

/* A mirror would make two addresses of one row, so it counts as unmapped. */
static bool is_usable(const Sandbox *sandbox, uint32_t address)
{
    if (!sandbox->image)
        return true;
    const MemoryRegion *region = machine_region(sandbox->image->machine, address);

    return region && region->mirrors == region->start;
}

static Row *find_row(Sandbox *sandbox, uint32_t address)
{
    if (2 * sandbox->rows.count >= sandbox->slot_count)
        grow_slots(sandbox);
    const uint32_t slot = find_slot(sandbox, address);

    if (sandbox->slots[slot])
        return &sandbox->rows.at[sandbox->slots[slot] - 1];
    if (!is_usable(sandbox, address))
        return NULL;
    VEC_RESERVE(sandbox->arena, sandbox->rows, 1);
    Row *row = &sandbox->rows.at[sandbox->rows.count++];

    sandbox->slots[slot] = sandbox->rows.count;
    row->address = address;
    row->slot = slot;
    row->known = row->constant = 0;
    row->touched = false;
    return row;
}

/* A bit for each word from the first byte of the mask to the last. */
static unsigned words_of(uint64_t mask)
{
    const unsigned first = (unsigned)__builtin_ctzll(mask) / WORD_BYTES;
    const unsigned last = (63 - (unsigned)__builtin_clzll(mask)) / WORD_BYTES;

    return (2U << last) - (1U << first);
}

static void fill_words(const Sandbox *sandbox, Row *row, unsigned words)
{
    row->known |= (uint16_t)words;
    if (words == UINT16_MAX && !sandbox->image) {
        input_fill(sandbox->input, key_make(KEY_MEMORY, row->address, sandbox->epoch),
                   key_make(0, WORD_BYTES, 0), row->bytes[BEFORE], ROW_BYTES);
        memcpy(row->bytes[AFTER], row->bytes[BEFORE], ROW_BYTES);
        return;
    }
    for (; words; words &= words - 1) {
        const unsigned at = (unsigned)__builtin_ctz(words) * WORD_BYTES;
        const uint32_t address = row->address + at;

        if (sandbox->image && image_is_read_only(sandbox->image, address)) {
            for (Side side = BEFORE; side < SIDE_COUNT; side++)
                memcpy(row->bytes[side] + at, ram_at(&sandbox->constants[side], address),
                       WORD_BYTES);
            row->constant |= (uint16_t)(1U << at / WORD_BYTES);
            continue;
        }
        const uint32_t value =
            input_value(sandbox->input, key_make(KEY_MEMORY, address, sandbox->epoch));

        put32(row->bytes[BEFORE] + at, value);
        put32(row->bytes[AFTER] + at, value);
    }
}

static void note_use(Sandbox *sandbox, Side side, Row *row, const Touch *touch)
{
    if (!row->touched) {
        row->touched = true;
        row->unmatched = NONE;
        row->read[BEFORE] = row->read[AFTER] = row->written[BEFORE] = row->written[AFTER] = 0;
        VEC_PUSH(sandbox->arena, sandbox->touched, touch->row);
    }
    if (touch->write)
        row->written[side] |= touch->mask;
    else if (!touch->constant)
        row->read[side] |= touch->mask;
    sandbox->read_further |= (row->read[AFTER] & ~row->read[BEFORE]) != 0;
}

uint8_t *sandbox_access(Sandbox *sandbox, Side side, Touch *touch)
{
    Row *row = find_row(sandbox, touch->address - touch->address % ROW_BYTES);

    if (!row)
        return NULL;
    const unsigned words = words_of(touch->mask);

    if (words & ~row->known)
        fill_words(sandbox, row, words & ~row->known);
    if (touch->write && words & row->constant)
        return NULL;
    touch->constant = (words & row->constant) == words;
    touch->row = (uint32_t)(row - sandbox->rows.at);
    touch->epoch = sandbox->epoch;
    sandbox->log[side].count++;
    note_use(sandbox, side, row, touch);
    return row->bytes[side];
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
