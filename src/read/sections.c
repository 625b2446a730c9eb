/* Sections. A numbered subsection is a section of its own, named "NAME NUMBER". */
#include "read/directive.h"

enum { SECTION_LIMIT = UINT16_MAX };

static uint8_t flags_by_name(const char *name)
{
    static const struct {
        const char *prefix;
        uint8_t flags;
    } families[] = {
        {".debug_frame", SECTION_DEBUG | SECTION_UNWIND},
        {".debug", SECTION_DEBUG},
        {".zdebug", SECTION_DEBUG},
        {".stab", SECTION_DEBUG},
        {".line", SECTION_DEBUG},
        {".eh_frame", SECTION_UNWIND},
        {".gcc_except_table", SECTION_UNWIND},
        {".xt_except", SECTION_UNWIND},
        {".data", SECTION_WRITABLE},
        {".sdata", SECTION_WRITABLE},
        {".tdata", SECTION_WRITABLE},
        {".bss", SECTION_WRITABLE},
        {".sbss", SECTION_WRITABLE},
        {".tbss", SECTION_WRITABLE},
        {"COMMON", SECTION_WRITABLE},
    };

    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (!strncmp(name, families[i].prefix, strlen(families[i].prefix)))
            return families[i].flags;
    return 0;
}

uint16_t section_named(Reader *reader, const char *name, size_t length)
{
    const SymbolId id = symbols_intern(reader->scratch, &reader->section_names, name, length);

    if (id >= SECTION_LIMIT) {
        READER_STOP(reader, reader->head, "a file may have %d sections at most", SECTION_LIMIT);
        return 0;
    }
    if (id == reader->sections.count) {
        const char *copy = arena_string(reader->arena, name, length);

        VEC_PUSH(reader->arena, reader->program->data.sections,
                 (Section){copy, 0, 1, flags_by_name(copy)});
        /* The frames of .eh_frame only follow the code; other unwind tables point into it. */
        const bool frames = !strncmp(copy, ".eh_frame", 9) || !strcmp(copy, ".debug_frame");
        const uint8_t use = frames                                ? USE_FRAME
                            : flags_by_name(copy) & SECTION_DEBUG ? USE_DEBUG
                                                                  : USE_ADDRESS;
        VEC_PUSH(reader->scratch, reader->sections, (SectionState){0, 0, NONE, use});
    }
    return (uint16_t)id;
}

uint16_t section_of_literals(Reader *reader)
{
    if (reader->literal_section == NONE) {
        reader->literal_section = section_named(reader, ".literal", strlen(".literal"));
        reader->program->data.sections.at[reader->literal_section].alignment = sizeof(uint32_t);
    }
    return (uint16_t)reader->literal_section;
}

static void enter(Reader *reader, const char *name, size_t length, int64_t subsection)
{
    reader->spelling.count = 0;
    text_add(&reader->spelling, name, length);
    if (subsection)
        text_printf(&reader->spelling, " %d", (int)(int32_t)subsection);
    reader->previous_section = reader->section;
    reader->section = section_named(reader, reader->spelling.at, reader->spelling.count);
}

static int64_t subsection_number(Reader *reader)
{
    int64_t number = 0;

    if (reader->arguments.count)
        argument_number(reader, reader->arguments.at, &number);
    return number;
}

void section_standard(Reader *reader)
{
    char name[sizeof ".text"] = ".";

    memcpy(name + 1, reader->directive->name, strlen(reader->directive->name));
    enter(reader, name, strlen(name), subsection_number(reader));
}

void section_subsection(Reader *reader)
{
    const char *name = reader->program->data.sections.at[reader->section].name;

    enter(reader, name, strcspn(name, " "), subsection_number(reader));
}

void section_offset(Reader *reader)
{
    int64_t offset = 0;

    if (!argument_number(reader, reader->arguments.at, &offset))
        return;
    if (offset < 0 || offset > SECTION_SIZE_LIMIT)
        READ_ERROR(reader, RULE_SYNTAX, reader->arguments.at->span, "an offset is from 0 to 2^30");
    else
        reader->sections.at[reader->section].size = (uint32_t)offset;
}

/* Until the next change of section, labels are offsets and nothing is stored. */
void section_absolute(Reader *reader)
{
    enter(reader, "*ABS*", strlen("*ABS*"), 0);
    if (reader->stopped)
        return;
    reader->absolute_section = reader->section;
    reader->program->data.sections.at[reader->section].flags |= SECTION_DEBUG;
    section_offset(reader);
}

static bool is_quoted(const Reader *reader, Span span)
{
    return span_length(span) >= 2 && *reader_text(reader, span) == '"';
}

void section_switch(Reader *reader)
{
    Span rest = directive_text(reader), name = span_take_field(reader, &rest);
    Span flags = span_take_field(reader, &rest);
    int64_t subsection = 0;

    if (is_quoted(reader, name))
        name = (Span){name.begin + 1, name.end - 1};
    if (!span_length(name)) {
        READ_ERROR(reader, RULE_SYNTAX, reader->head, "'%.*s' needs a name",
                   QUOTED(reader, reader->head));
        return;
    }
    if (reader->directive->parameter == SECTION_PUSHED) {
        VEC_PUSH(reader->scratch, reader->section_stack, reader->previous_section);
        VEC_PUSH(reader->scratch, reader->section_stack, reader->section);
    }
    if (span_length(flags) && *reader_text(reader, flags) >= '0' &&
        *reader_text(reader, flags) <= '9') {
        subsection = expression_number(reader, flags).sum.number;
        flags = span_take_field(reader, &rest);
    }
    enter(reader, reader_text(reader, name), span_length(name), subsection);
    if (is_quoted(reader, flags) && memchr(reader_text(reader, flags), 'w', span_length(flags)))
        reader->program->data.sections.at[reader->section].flags |= SECTION_WRITABLE;
}

void section_pop(Reader *reader)
{
    if (!reader->section_stack.count) {
        READ_ERROR(reader, RULE_SYNTAX, reader->head, "there is no '.pushsection' to end");
        return;
    }
    reader->section = reader->section_stack.at[--reader->section_stack.count];
    reader->previous_section = reader->section_stack.at[--reader->section_stack.count];
}

void section_previous(Reader *reader)
{
    const uint16_t previous = reader->previous_section;

    reader->previous_section = reader->section;
    reader->section = previous;
}
