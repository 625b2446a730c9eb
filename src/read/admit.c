/* Refuses, with one message, a file that is not assembly text of a size that we take. */
#include "read/reader.h"

static bool starts_with(const Source *file, const char *magic)
{
    return file->size >= strlen(magic) && !memcmp(file->text, magic, strlen(magic));
}

uint32_t byte_order_mark(const Source *file)
{
    return starts_with(file, "\xef\xbb\xbf") ? 3 : 0;
}

/* Where the first line over the limit starts, or NONE. Most bytes are never looked at. */
static uint32_t long_line(const Source *file)
{
    for (uint32_t start = 0; file->size - start > READ_LINE_LIMIT;) {
        uint32_t end = start + READ_LINE_LIMIT + 1;

        while (end > start && file->text[end - 1] != '\n')
            end--;
        if (end == start)
            return start;
        start = end;
    }
    return NONE;
}

static const char *what_it_is(const Source *file, const char *nul)
{
    if (starts_with(file, "\177ELF") || starts_with(file, "!<arch>\n"))
        return "this is an object file, not assembly; 'objdump -dr' makes a listing that can be "
               "checked";
    if (starts_with(file, "\xff\xfe") || starts_with(file, "\xfe\xff"))
        return "this file is in UTF-16, which the assembler does not read; save it as UTF-8";
    return nul ? "this file has a NUL byte, so it is not assembly text" : NULL;
}

bool text_admit(Reader *reader, Source *file, const Span *included_at)
{
    const char *nul = memchr(file->text, '\0', file->size);
    const char *binary = what_it_is(file, nul);
    const uint32_t line = binary ? NONE : long_line(file);
    uint32_t at = 0;

    if (!binary && line == NONE && file->size <= READ_SIZE_LIMIT)
        return true;
    if (line != NONE)
        at = line;
    else if (nul && binary == what_it_is(&(Source){0}, nul))
        at = (uint32_t)(nul - file->text);
    const Span span = included_at ? *included_at : (Span){at, at};
    if (binary)
        READ_ERROR(reader, RULE_SYNTAX, span, "%s", binary);
    else if (line != NONE)
        READ_ERROR(reader, RULE_LIMIT, span, "a line may be %d MiB long at most",
                   READ_LINE_LIMIT >> 20);
    else
        READ_ERROR(reader, RULE_LIMIT, span, "a file may be %d MiB at most", READ_SIZE_LIMIT >> 20);
    /* Nobody should print the rest as the line in error. */
    if (!included_at)
        file->size = binary ? at : MIN(file->size, at + 80);
    return false;
}
