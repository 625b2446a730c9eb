#include "base/source.h"

#include "base/bisect.h"

#include <string.h>

static void scan_piece(Locator *locator)
{
    const Source *source = locator->source;
    const uint32_t begin = locator->scanned, size = MIN(SHELF_PIECE, source->size - begin);

    if (source->shelf && !locator->room)
        locator->room = NEW(locator->arena, char, SHELF_PIECE);
    const char *piece =
        source->shelf ? shelf_peek(source->shelf, begin, locator->room) : source->text + begin;

    for (const char *at = piece; (at = memchr(at, '\n', size - (size_t)(at - piece)));)
        VEC_PUSH(locator->arena, locator->line_starts, begin + (uint32_t)(++at - piece));
    locator->scanned += size;
}

/* The index then reaches to the end of that line. */
uint32_t source_line(Locator *locator, uint32_t offset)
{
    if (locator->line_starts.count == 0)
        VEC_PUSH(locator->arena, locator->line_starts, 0);
    while (locator->scanned < locator->source->size &&
           locator->line_starts.at[locator->line_starts.count - 1] <= offset)
        scan_piece(locator);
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
    const uint32_t line = source_line(locator, offset), begin = locator->line_starts.at[line];
    uint32_t end = line + 1 < locator->line_starts.count ? locator->line_starts.at[line + 1] - 1
                                                         : source->size;
    const char *text = source_text(source, (Span){begin, end});

    if (end > begin && text[end - 1] == '\r')
        end--;
    Position position = {source->name, line + 1, offset - begin + 1, {begin, end}, NULL, NULL};
    const Origin *origin = origin_at(source, offset);
    if (origin) {
        position.file = origin->place.file;
        position.line = origin->place.line + line - source_line(locator, origin->begin);
        position.address = origin->address;
        position.use = origin->place.use;
    }
    return position;
}
