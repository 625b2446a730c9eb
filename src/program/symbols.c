#include "program/symbols.h"

#include "base/hash.h"

static SymbolId *bucket_for(const Symbols *symbols, const char *name, size_t length, uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        SymbolId *bucket = &symbols->buckets[i & (symbols->bucket_count - 1)];

        if (*bucket == NONE)
            return bucket;
        const Symbol *symbol = &symbols->at[*bucket];
        if (symbol->hash == hash && strnlen(symbol->name, length + 1) == length &&
            !memcmp(symbol->name, name, length))
            return bucket;
    }
}

SymbolId symbols_find(const Symbols *symbols, const char *name, size_t length)
{
    return symbols->bucket_count ? *bucket_for(symbols, name, length, hash_bytes(name, length))
                                 : NONE;
}

static void rehash(Arena *arena, Symbols *symbols)
{
    const uint32_t count = MAX(64, symbols->bucket_count * 4);

    symbols->buckets = arena_grow(arena, symbols->buckets, symbols->bucket_count * sizeof(SymbolId),
                                  count * sizeof(SymbolId));
    symbols->bucket_count = count;
    memset(symbols->buckets, 0xff, count * sizeof(SymbolId));
    for (SymbolId id = 0; id < symbols->count; id++) {
        uint32_t i = symbols->at[id].hash;

        while (symbols->buckets[i & (count - 1)] != NONE)
            i++;
        symbols->buckets[i & (count - 1)] = id;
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
        *bucket = symbols->count - 1;
    }
    return *bucket;
}
