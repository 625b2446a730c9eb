#include "program/symbols.h"

#include "base/hash.h"

/* A bucket holds some bits of the hash above the symbol's number, so a probe seldom has to fetch a
 * symbol that is not the one sought. */
enum { ID_MASK = (1 << 27) - 1 };

static uint32_t tagged(SymbolId id, uint32_t hash)
{
    return id | (hash & ~(uint32_t)ID_MASK);
}

static SymbolId *bucket_for(const Symbols *symbols, const char *name, size_t length, uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        SymbolId *bucket = &symbols->buckets[i & (symbols->bucket_count - 1)];

        if (*bucket == NONE)
            return bucket;
        if ((*bucket ^ hash) > ID_MASK)
            continue;
        const Symbol *symbol = &symbols->at[*bucket & ID_MASK];
        if (symbol->hash == hash && strnlen(symbol->name, length + 1) == length &&
            !memcmp(symbol->name, name, length))
            return bucket;
    }
}

SymbolId symbols_find(const Symbols *symbols, const char *name, size_t length)
{
    const uint32_t found =
        symbols->bucket_count ? *bucket_for(symbols, name, length, hash_bytes(name, length)) : NONE;

    return found == NONE ? NONE : found & ID_MASK;
}

static void rehash(Arena *arena, Symbols *symbols)
{
    const uint32_t count =
        MAX(64, symbols->bucket_count * (symbols->bucket_count < 1 << 18 ? 4 : 2));

    symbols->buckets = arena_grow(arena, symbols->buckets, symbols->bucket_count * sizeof(SymbolId),
                                  count * sizeof(SymbolId));
    symbols->bucket_count = count;
    memset(symbols->buckets, 0xff, count * sizeof(SymbolId));
    for (SymbolId id = 0; id < symbols->count; id++) {
        uint32_t i = symbols->at[id].hash;

        while (symbols->buckets[i & (count - 1)] != NONE)
            i++;
        symbols->buckets[i & (count - 1)] = tagged(id, symbols->at[id].hash);
    }
}

SymbolId symbols_intern(Arena *arena, Symbols *symbols, const char *name, size_t length)
{
    const uint32_t hash = hash_bytes(name, length);

    if (symbols->count >= symbols->bucket_count / 2)
        rehash(arena, symbols);
    SymbolId *bucket = bucket_for(symbols, name, length, hash);
    if (*bucket == NONE) {
        const Symbol symbol = {
            .name = arena_string(arena, name, length), .hash = hash, .block = NONE};

        VEC_PUSH(arena, *symbols, symbol);
        *bucket = tagged(symbols->count - 1, hash);
    }
    return *bucket & ID_MASK;
}
