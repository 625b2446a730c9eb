/* Line markers, `# 12 "file.S"`, as preprocessors and compilers write them. */
#include "read/reader.h"

bool marker_parse(Arena *arena, const char *at, const char *end, Place *place)
{
    Text name = {.arena = arena};
    uint32_t line = 0;

    if (end - at < 6 || at[0] != '#' || at[1] != ' ' || at[2] < '0' || at[2] > '9')
        return false;
    for (at += 2; at < end && *at >= '0' && *at <= '9' && line < NONE / 10 - 1; at++)
        line = line * 10 + (uint32_t)(*at - '0');
    if (end - at < 3 || at[0] != ' ' || at[1] != '"')
        return false;
    const char *first = at + 2, *last = end - 1;
    while (last > first && (*last == ' ' || *last == '\r' || (*last >= '1' && *last <= '4')))
        last--;
    if (*last != '"')
        return false;
    for (at = first; at < last;)
        text_char(&name, (char)string_character(&at, last));
    place->file = text_string(&name);
    place->line = line;
    return true;
}

void marker_read(Reader *reader, Span comment)
{
    Source *source = &reader->program->source;
    Origin origin = {0};

    if (reader->expanding || (comment.begin && source->text[comment.begin - 1] != '\n') ||
        !marker_parse(reader->arena, source->text + comment.begin, source->text + comment.end,
                      &origin.place))
        return;
    const char *newline = memchr(source->text + comment.end, '\n', source->size - comment.end);
    if (!newline)
        return;
    origin.begin = (uint32_t)(newline + 1 - source->text);
    /* GCC ends inline assembly with a marker that names no file. */
    if (!*origin.place.file)
        origin.place =
            (Place){.file = source->name, .line = source_line(&reader->lines, origin.begin) + 1};
    VEC_PUSH(reader->arena, source->origins, origin);
}
