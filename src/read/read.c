/* The reader from end to end. */
#include "read/expand.h"

static void reader_start(Reader *reader, Arena *arena, Program *program, const ReadOptions *options,
                         Diagnostics *diagnostics)
{
    *reader = (Reader){.arena = arena,
                       .scratch = arena_child(arena),
                       .program = program,
                       .machine = program->machine,
                       .options = options,
                       .diagnostics = diagnostics};
    reader->spelling.arena = reader->scratch;
    reader->lines = (Locator){.arena = reader->scratch, .source = &program->source};
    reader->warnings = (Diagnostics){.arena = reader->diagnostics->arena,
                                     .silenced = reader->diagnostics->silenced};
    reader->expand_from = reader->literal_section = reader->absolute_section = NONE;
    reader->expanding = reader->options->flat;
    reader->modes = 1U << REGION_TRANSFORM | 1U << REGION_SCHEDULE |
                    (reader->options->longcalls ? 1U << REGION_LONGCALLS : 0);
    section_named(reader, ".text", strlen(".text"));
    reader_mark(reader, MARK_CODE, 0);
}

/* Lines that end in a lone CR would all be one to the assembler, and to the rest of us. */
static void mend_line_ends(Reader *reader)
{
    Source *source = &reader->program->source;

    if (memchr(source->text, '\n', source->size) || !memchr(source->text, '\r', source->size))
        return;
    char *text = arena_string(reader->arena, source->text, source->size);
    for (char *at = text; (at = memchr(at, '\r', (size_t)(text + source->size - at)));)
        *at = '\n';
    source_replace(source, text, source->size);
}

static void read_statements(Reader *reader)
{
    const Source *source = &reader->program->source;
    const ReadOptions *options = reader->options;

    if (!options->flat && listing_recognise(source)) {
        listing_convert(reader);
    } else if (!options->flat && preprocess_wanted(reader)) {
        if (!preprocess(reader))
            return;
        reader->expand_from = 0;
    } else if (!options->flat && options->symbols && *options->symbols) {
        reader->expand_from = 0;
    }
    if (reader->expand_from == NONE)
        reader_parse(reader, (Span){byte_order_mark(source), source->size});
    if (reader->expand_from != NONE)
        expand_text(reader, reader->expand_from);
    bundle_abandon(reader);
}

static void build_program(Reader *reader)
{
    names_resolve(reader);
    operations_resolve(reader);
    labels_classify(reader);
    layout_compute(reader);
    labels_lead(reader);
    protection_compute(reader);
    counters_place(reader);
    remarks_place(reader);
    labels_doubt_undefined(reader);
    blocks_build(reader);
    names_finish(reader);
    edges_build(reader);
    remarks_attach(reader);
    warnings_release(reader);
}

/* Reads the rewritten text afresh, in the same vectors. */
static void start_again(Reader *reader, const ReadOptions *flat)
{
    Program *program = reader->program;

    arena_destroy(reader->scratch);
    *program = (Program){.machine = program->machine,
                         .source = program->source,
                         .ops = {program->ops.at, 0, program->ops.capacity},
                         .bundles = {program->bundles.at, 0, program->bundles.capacity},
                         .expanded = true};
    reader_start(reader, reader->arena, program, flat, reader->diagnostics);
    read_statements(reader);
}

Program *read_source(Arena *arena, const Machine *machine, const Source *source,
                     const ReadOptions *options, Diagnostics *diagnostics)
{
    Program *program = NEW(arena, Program, 1);
    const uint32_t errors = diagnostics->count[SEVERITY_ERROR];
    ReadOptions flat = *options;
    Reader reader;

    program->machine = machine;
    program->source = *source;
    reader_start(&reader, arena, program, options, diagnostics);
    mend_line_ends(&reader);
    if (text_admit(&reader, &program->source, NULL))
        read_statements(&reader);
    flat.flat = true;
    if (program->expanded && diagnostics->count[SEVERITY_ERROR] == errors &&
        counters_inline(&reader))
        start_again(&reader, &flat);
    build_program(&reader);
    arena_destroy(reader.scratch);
    return program;
}

Program *read_program(Arena *arena, const Machine *machine, const char *name, const char *text,
                      size_t size, const ReadOptions *options, Diagnostics *diagnostics)
{
    const Source source = {
        .name = name, .text = size ? text : "", .size = (uint32_t)MIN(size, READ_SIZE_LIMIT + 1U)};

    return read_source(arena, machine, &source, options, diagnostics);
}
