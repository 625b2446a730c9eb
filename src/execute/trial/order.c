/* Matches each access of AFTER with one of BEFORE, to see what changed order. A swap is harmless
 * in this trial; it tells the search which two addresses to bring together in the next. */
#include "execute/trial/duel.h"

enum { ZONE_LIMIT = 8, ZONE_BYTES = 0x1000, MATCH_PATIENCE = 64, STACK_REACH = 0x10000 };

/* Of the accesses near one address that AFTER has made so far, the latest in BEFORE's order. */
typedef struct Zone {
    uint32_t address;
    uint32_t access, store; /* Indexes into BEFORE's log, plus 1. */
} Zone;

typedef struct Zones {
    Zone at[ZONE_LIMIT];
    unsigned made;
} Zones;

static bool same_order(const Sandbox *sandbox)
{
    const uint32_t count = sandbox->log[BEFORE].count - sandbox->settled[BEFORE];

    if (count != sandbox->log[AFTER].count - sandbox->settled[AFTER])
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const Touch *a = &sandbox->log[BEFORE].at[sandbox->settled[BEFORE] + i];
        const Touch *b = &sandbox->log[AFTER].at[sandbox->settled[AFTER] + i];

        if (a->address != b->address || a->write != b->write || a->sp != b->sp)
            return false;
    }
    return true;
}

static void chain_by_row(Sandbox *sandbox)
{
    for (uint32_t i = sandbox->log[BEFORE].count; i-- > sandbox->settled[BEFORE];) {
        Touch *touch = &sandbox->log[BEFORE].at[i];
        Row *row = &sandbox->rows.at[touch->row];

        touch->next_in_row = row->unmatched;
        row->unmatched = i;
    }
}

static uint32_t take_match(Sandbox *sandbox, const Touch *wanted)
{
    uint32_t *link = &sandbox->rows.at[wanted->row].unmatched;

    for (unsigned tries = 0; *link != NONE && tries < MATCH_PATIENCE; tries++) {
        const uint32_t index = *link;
        Touch *touch = &sandbox->log[BEFORE].at[index];

        if (touch->address == wanted->address && touch->write == wanted->write) {
            *link = touch->next_in_row;
            return index;
        }
        link = &touch->next_in_row;
    }
    return NONE;
}

static bool are_near(uint32_t a, uint32_t b)
{
    return a - b + ZONE_BYTES < 2 * ZONE_BYTES;
}

static void note_swap(Duel *duel, uint32_t first, uint32_t second)
{
    const Touch *log = duel->sandbox.log[BEFORE].at;

    if (duel->swap_count == SWAP_LIMIT || log[first].constant || log[second].constant ||
        promised_apart(duel, &log[first], &log[second]))
        return;
    for (unsigned i = 0; i < duel->swap_count; i++)
        if (log[duel->swaps[i].first].moment.step == log[first].moment.step &&
            log[duel->swaps[i].second].moment.step == log[second].moment.step)
            return;
    duel->swaps[duel->swap_count++] = (Swap){first, second};
}

/* Two accesses near each other have the same base, so their distance is no accident of the input:
 * the plain trials show whether they overlap. Only those far apart need steering. */
static void find_swaps(Duel *duel, Zones *zones, uint32_t index)
{
    const Touch *touch = &duel->sandbox.log[BEFORE].at[index];
    Zone *own = NULL;

    for (Zone *zone = zones->at; zone < zones->at + MIN(zones->made, ZONE_LIMIT); zone++) {
        const uint32_t latest = touch->write ? zone->access : zone->store;

        if (are_near(zone->address, touch->address))
            own = zone;
        else if (latest > index + 1)
            note_swap(duel, index, latest - 1);
    }
    if (!own) {
        own = &zones->at[zones->made++ % ZONE_LIMIT];
        *own = (Zone){0};
    }
    own->address = touch->address;
    own->access = MAX(own->access, index + 1);
    if (touch->write)
        own->store = MAX(own->store, index + 1);
}

static bool is_below_stack(const Touch *touch)
{
    return touch->sp - touch->address - 1 < STACK_REACH;
}

/* A schedule moves nothing across a write of the stack pointer. A witness must show the harm. */
static bool crosses_stack_write(const Duel *duel, const Touch *before, const Touch *after)
{
    return before->sp != after->sp &&
           (duel->scope.region || (is_below_stack(after) && !is_below_stack(before)));
}

bool order_agrees(Duel *duel)
{
    Sandbox *sandbox = &duel->sandbox;
    Zones zones = {0};

    if (same_order(sandbox))
        return true;
    chain_by_row(sandbox);
    for (uint32_t i = sandbox->settled[AFTER]; i < sandbox->log[AFTER].count; i++) {
        const Touch *after = &sandbox->log[AFTER].at[i];
        const uint32_t match = take_match(sandbox, after);

        if (match == NONE)
            continue;
        const Touch *before = &sandbox->log[BEFORE].at[match];

        if (crosses_stack_write(duel, before, after)) {
            duel->mismatch = (Mismatch){.kind = MISMATCH_STACK,
                                        .where = after->address,
                                        .step = {before->moment.step, after->moment.step}};
            return false;
        }
        find_swaps(duel, &zones, match);
    }
    return true;
}
