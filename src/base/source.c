#include "base/source.h"

#include "base/bisect.h"

#include <string.h>

/* The number, from 0, of the line that holds the offset. */
static uint32_t line_at(Locator *locator, uint32_t offset)
{
    const Source *source = locator->source;

    if (locator->line_starts.count == 0)
        VEC_PUSH(locator->arena, locator->line_starts, 0);
    while (locator->scanned < offset) {
        const char *newline =
            memchr(source->text + locator->scanned, '\n', source->size - locator->scanned);

        locator->scanned = newline ? (uint32_t)(newline - source->text) + 1 : source->size;
        if (newline)
            VEC_PUSH(locator->arena, locator->line_starts, locator->scanned);
    }
    uint32_t after;
    BISECT(after, locator->line_starts.count, locator->line_starts.at[after] <= offset);
    return after - 1;
}

static const Origin *origin_at(const Source *source, uint32_t offset)
{
    uint32_t after;

    BISECT(after, source->origins.count, source->origins.at[after].begin <= offset);
    return after ? &source->origins.at[after - 1] : NULL;
}

Position source_locate(Locator *locator, uint32_t offset)
{
    const Source *source = locator->source;

    offset = MIN(offset, source->size);
    const uint32_t line = line_at(locator, offset), begin = locator->line_starts.at[line];
    const char *newline = memchr(source->text + begin, '\n', source->size - begin);
    uint32_t end = newline ? (uint32_t)(newline - source->text) : source->size;

    if (end > begin && source->text[end - 1] == '\r')
        end--;
    Position position = {source->name, line + 1, offset - begin + 1, {begin, end}, NULL, NULL};
    const Origin *origin = origin_at(source, offset);
    if (origin) {
        position.file = origin->place.file;
        position.line = origin->place.line + line - line_at(locator, origin->begin);
        position.address = origin->address;
        position.use = origin->place.use;
    }
    return position;
}
