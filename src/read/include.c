/* Finds the files that .include and .incbin name. */
#include "read/directive.h"

#include <errno.h>

static int load(Reader *reader, const char *path, const Source **source)
{
    const SymbolId known = symbols_find(&reader->file_names, path, strlen(path));
    Text text = {.arena = reader->arena};

    if (reader->options->no_files)
        return EPERM;
    if (known != NONE) {
        *source = reader->files.at[known];
        return 0;
    }
    const int error = read_regular_file(path, &text);
    if (error)
        return error;
    Source *file = NEW(reader->arena, Source, 1);
    *file = (Source){.name = arena_string(reader->arena, path, strlen(path)),
                     .text = text_string(&text),
                     .size = text.count};
    symbols_intern(reader->scratch, &reader->file_names, path, strlen(path));
    VEC_PUSH(reader->scratch, reader->files, file);
    *source = file;
    return 0;
}

static int load_from(Reader *reader, const char *folder, size_t length, const char *name,
                     const Source **source)
{
    const bool slash = length && folder[length - 1] != '/';

    reader->spelling.count = 0;
    text_printf(&reader->spelling, "%.*s%s%s", (int)length, folder, slash ? "/" : "", name);
    return load(reader, text_string(&reader->spelling), source);
}

const Source *include_load(Reader *reader, Span quoted_name, const char *beside, Span span)
{
    const char *const *folder = reader->options->include_dirs;
    const char *slash = strrchr(beside, '/');
    const Source *source = NULL;
    Text decoded = {.arena = reader->scratch};

    strings_decode(reader, quoted_name, 0, &decoded);
    const char *name = text_string(&decoded);
    int error = load(reader, name, &source);
    for (; error == ENOENT && *name != '/' && folder && *folder; folder++)
        error = load_from(reader, *folder, strlen(*folder), name, &source);
    if (error == ENOENT && *name != '/' && slash)
        error = load_from(reader, beside, (size_t)(slash + 1 - beside), name, &source);
    if (error) {
        READ_ERROR(reader, RULE_SYNTAX, span, "cannot read '%.200s': %s", name,
                   error_text(reader->scratch, error));
        return NULL;
    }
    reader->included_bytes += source->size;
    if (reader->included_bytes <= READ_SIZE_LIMIT)
        return source;
    READER_STOP(reader, span, "the included files come to more than %d MiB", READ_SIZE_LIMIT >> 20);
    return NULL;
}
