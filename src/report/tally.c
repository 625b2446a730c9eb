#include "report/tally.h"

#include "base/hash.h"

struct TallyEntry {
    uint64_t key;
    uint32_t value;
    bool used;
};

static TallyEntry *find(const Tally *tally, uint64_t key)
{
    for (size_t at = (size_t)hash_scramble(key);; at++) {
        TallyEntry *entry = &tally->entries[at & (tally->capacity - 1)];

        if (!entry->used || entry->key == key)
            return entry;
    }
}

static void enlarge(Tally *tally)
{
    const Tally old = *tally;

    tally->capacity = MAX(old.capacity * 2, 16);
    tally->entries = NEW(tally->arena, TallyEntry, tally->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].used)
            *find(tally, old.entries[i].key) = old.entries[i];
}

uint32_t *tally_at(Tally *tally, uint64_t key)
{
    if (tally->count * 2 >= tally->capacity)
        enlarge(tally);
    TallyEntry *entry = find(tally, key);

    tally->count += !entry->used;
    entry->used = true;
    entry->key = key;
    return &entry->value;
}

uint64_t tally_key(const char *string)
{
    uint64_t key = 0;

    for (; *string; string++)
        key = hash_combine(key, (uint8_t)*string);
    return key;
}
