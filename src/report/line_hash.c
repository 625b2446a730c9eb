#include "report/line_hash.h"

#include "report/escape.h"
#include "report/tally.h"

enum { WINDOW = 100, BASE = 37, END_MARK = 0xffff };

/* The text in UTF-16 without blanks, with plain newlines and the end mark, and then zeros. */
static uint16_t *significant_units(Arena *arena, const Source *file, size_t *count)
{
    uint16_t *units = NEW_RAW(arena, uint16_t, (size_t)file->size + 1 + WINDOW);
    const uint32_t length = utf16_encode(units, source_whole(file), file->size);
    uint16_t previous = 0;

    *count = 0;
    for (uint32_t i = 0; i < length; i++) {
        const uint16_t unit = units[i];

        if (unit != ' ' && unit != '\t' && (unit != '\n' || previous != '\r'))
            units[(*count)++] = unit == '\r' ? '\n' : unit;
        previous = unit;
    }
    units[(*count)++] = END_MARK;
    memset(units + *count, 0, WINDOW * sizeof *units);
    return units;
}

/* A line's hash is a polynomial over the WINDOW units from its start. */
LineHashes line_hashes(Arena *arena, const Source *file)
{
    size_t count;
    const uint16_t *units = significant_units(arena, file, &count);
    LineHashes lines = {0};
    Tally seen = {.arena = arena};
    uint64_t hash = 0, leaving = 1;

    for (size_t i = 0; i < WINDOW; i++) {
        hash = hash * BASE + units[i];
        leaving *= BASE;
    }
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || units[i - 1] == '\n')
            VEC_PUSH(arena, lines, (Fingerprint){hash, ++*tally_at(&seen, hash)});
        hash = hash * BASE + units[i + WINDOW] - leaving * units[i];
    }
    return lines;
}
