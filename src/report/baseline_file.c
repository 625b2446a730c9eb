#include "report/baseline_file.h"

#include "report/escape.h"

#include <errno.h>

#define VERSION_KEY "baseline_version"
#define REMEDY "restore it, or delete it and write it again"

Baseline *baseline_create(Arena *arena)
{
    Baseline *baseline = NEW(arena, Baseline, 1);

    *baseline = (Baseline){arena, json_holder(arena)};
    *baseline->files = json_object();
    if (!*baseline->files)
        arena_fail(arena);
    return baseline;
}

static bool is_count(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           json_integer_value(value) <= UINT32_MAX;
}

static bool loops_are_valid(const json_t *loops)
{
    for (size_t i = 0; i < json_array_size(loops); i++) {
        const json_t *loop = json_array_get(loops, i), *cycles = json_object_get(loop, "cycles");

        if (json_object_size(loop) != 2 || !json_is_string(json_object_get(loop, "shape")) ||
            !json_is_number(cycles) || json_number_value(cycles) < 0)
            return false;
    }
    return json_is_array(loops);
}

static bool findings_are_valid(json_t *findings)
{
    for (void *at = json_object_iter(findings); at; at = json_object_iter_next(findings, at)) {
        const json_t *entry = json_object_iter_value(at), *stall = json_object_get(entry, "stall");

        if (json_object_size(entry) != (stall ? 2 : 1) ||
            !is_count(json_object_get(entry, "count")) || (stall && !is_count(stall)))
            return false;
    }
    return json_is_object(findings);
}

static bool function_is_valid(json_t *function)
{
    for (void *at = json_object_iter(function); at; at = json_object_iter_next(function, at)) {
        const char *key = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);

        if (!(strcmp(key, "cycles") == 0 && is_count(value)) &&
            !(strcmp(key, "loops") == 0 && loops_are_valid(value)) &&
            !(strcmp(key, "findings") == 0 && findings_are_valid(value)))
            return false;
    }
    return json_is_object(function);
}

/* What is wrong with the record of the files, or NULL. */
static const char *damage_in(Arena *arena, json_t *files)
{
    if (!json_is_object(files))
        return "it has no \"files\" object";
    for (void *file = json_object_iter(files); file; file = json_object_iter_next(files, file)) {
        const char *name = json_object_iter_key(file);
        json_t *functions = json_object_iter_value(file);

        if (!json_is_object(functions))
            return arena_printf(arena, "the entry for '%s' is not an object", name);
        for (void *at = json_object_iter(functions); at; at = json_object_iter_next(functions, at))
            if (!function_is_valid(json_object_iter_value(at)))
                return arena_printf(arena, "the entry for '%s' in '%s' is not valid",
                                    json_object_iter_key(at), name);
    }
    return NULL;
}

/* What keeps this version from using the document, or NULL. */
static const char *objection_to(Arena *arena, json_t *document)
{
    const json_int_t version = json_integer_value(json_object_get(document, VERSION_KEY));

    if (version < 1)
        return "this is not a baseline: it has no \"" VERSION_KEY "\" format version";
    if (version > BASELINE_FORMAT_VERSION)
        return arena_printf(arena,
                            "the baseline has format version %" JSON_INTEGER_FORMAT
                            ", and this flixsched reads version %d; use a newer flixsched",
                            version, BASELINE_FORMAT_VERSION);
    const char *damage = damage_in(arena, json_object_get(document, "files"));

    return damage ? arena_printf(arena, "the baseline is damaged: %s; " REMEDY, damage) : NULL;
}

Baseline *baseline_read(Arena *arena, const Source *source, Diagnostics *diagnostics)
{
    Baseline *baseline = baseline_create(arena);
    json_t **document = json_holder(arena);
    const uint32_t start = byte_order_mark_length(source->text, source->size);
    json_error_t error;

    errno = 0;
    *document =
        json_loadb(source->text + start, source->size - start, JSON_REJECT_DUPLICATES, &error);
    if (!*document) {
        /* Jansson calls some failed allocations syntax errors. */
        if (errno == ENOMEM)
            arena_fail(arena);
        const uint32_t end = start + (uint32_t)error.position;

        diagnose(diagnostics, RULE_BASELINE, SEVERITY_ERROR, source, (Span){end - (end > 0), end},
                 "the baseline is damaged: %s; " REMEDY, error.text);
        return NULL;
    }
    const char *objection = objection_to(arena, *document);
    if (objection) {
        diagnose(diagnostics, RULE_BASELINE, SEVERITY_ERROR, source, (Span){0, 0}, "%s", objection);
        return NULL;
    }
    if (json_object_update(*baseline->files, json_object_get(*document, "files")) != 0)
        arena_fail(arena);
    return baseline;
}

void baseline_merge(Baseline *into, const Baseline *from)
{
    if (json_object_update(*into->files, *from->files) != 0)
        arena_fail(into->arena);
}

void baseline_write(Baseline *baseline, Text *out)
{
    json_t **document = json_holder(baseline->arena);

    *document =
        json_pack("{si sO}", VERSION_KEY, BASELINE_FORMAT_VERSION, "files", *baseline->files);
    if (!*document)
        arena_fail(baseline->arena);
    json_write(out, *document, JSON_INDENT(1) | JSON_SORT_KEYS);
    text_char(out, '\n');
}
