/* Walks a text, copying plain statements and expanding the others. */
#include "read/expand.h"

static const Slice nothing = {NULL, NULL};

int line_expander(const Line *line)
{
    const Directive *directive =
        slice_length(line->head) ? directive_find(line->head.at, slice_length(line->head)) : NULL;

    return directive && directive->syntax == SYNTAX_EXPANDED ? directive->parameter : -1;
}

bool expansion_afford(Expansion *expansion, const Line *line, uint64_t count, uint64_t bytes)
{
    Reader *reader = expansion->reader;

    expansion->count += count;
    expansion->bytes += bytes;
    if (!reader->ended &&
        (expansion->depth == NESTING_LIMIT || expansion->count > EXPANSION_COUNT_LIMIT ||
         expansion->bytes > EXPANSION_SIZE_LIMIT)) {
        const Span span = flat_show(expansion, line);

        if (reader->ended) /* By an .end that was only now read. */
            return false;
        if (expansion->depth == NESTING_LIMIT)
            READER_STOP(reader, span, "macros, repetitions and includes nest more than %d deep",
                        NESTING_LIMIT);
        else
            READER_STOP(reader, span, "the file takes more than %d expansions, or %d MiB of them",
                        EXPANSION_COUNT_LIMIT, EXPANSION_SIZE_LIMIT >> 20);
    }
    return !reader->ended;
}

const Place *line_as_use(Expansion *expansion, const Line *line, const char *role)
{
    Arena *arena = expansion->reader->arena;
    const char *end = slice_length(line->operands) ? line->operands.end : line->head.end;
    Place *use = arena_copy(arena, &line->place, 1, sizeof(Place));

    use->role = role;
    use->line_text = arena_string(arena, line->begin, (size_t)(end - line->begin));
    return use;
}

static void include(Expansion *expansion, const Line *line)
{
    Reader *reader = expansion->reader;
    const Span statement = flat_show(expansion, line);
    const Span name = {statement.end - (uint32_t)slice_length(line->operands), statement.end};

    if (!slice_length(line->operands) || *line->operands.at != '"') {
        READ_ERROR(reader, RULE_SYNTAX, statement, "'.include' needs a file's name in quotes");
        return;
    }
    const Source *found = include_load(reader, name, line->place.file, name);
    Source file = found ? *found : (Source){0};
    if (!found || !text_admit(reader, &file, &name))
        return;
    expansion->parsed = expansion->flat.count = statement.begin - 1;
    if (expansion_afford(expansion, line, 1, file.size))
        expand_nested(expansion, (Slice){file.text + byte_order_mark(&file), file.text + file.size},
                      (Place){.file = file.name,
                              .line = 1,
                              .use = line_as_use(expansion, line, "in the file included here")});
}

static bool mentions(Slice text, const char *word)
{
    for (const size_t length = strlen(word); slice_length(text) >= length; text.at++)
        if (!memcmp(text.at, word, length))
            return true;
    return false;
}

/* A comment on the line goes ahead of the expansion, and an annotation after it. */
static void use_macro(Expansion *expansion, Macro *macro, const Line *line)
{
    const bool annotates = mentions(line->comment, "flixsched");
    const bool allows = annotates && mentions(line->comment, "allow");
    const Slice outer = expansion->allowance;

    if (slice_length(line->comment) && !annotates)
        flat_line(expansion, line->comment, line->place);
    expansion->allowance = allows ? line->comment : outer;
    macro_use(expansion, macro, line);
    expansion->allowance = outer;
    if (annotates && !allows)
        flat_line(expansion, line->comment, line->place);
}

static void obey(Expansion *expansion, Input *input, const Line *line, int kind)
{
    if (mentions(line->comment, "flixsched"))
        flat_line(expansion, line->comment, line->place);
    if (kind >= EXPAND_IF)
        condition_open(expansion, input, line);
    else if (kind >= EXPAND_ELSE)
        condition_close(expansion, input, line);
    else if (kind == EXPAND_INCLUDE)
        include(expansion, line);
    else if (kind >= EXPAND_REPEAT && kind < EXPAND_END_REPEAT)
        repetition_expand(expansion, input, line);
    else if (kind == EXPAND_MACRO)
        macro_define(expansion, input, line);
    else if (kind == EXPAND_PURGE)
        macro_purge(expansion, line);
    else if (kind == EXPAND_EXIT_MACRO && expansion->open_bodies)
        expansion->exiting = true;
    else
        EXPAND_ERROR(expansion, line, "this '%.*s' has no '%s'", SLICE_QUOTED(line->head),
                     kind == EXPAND_END_REPEAT ? ".rept" : ".macro");
}

static void refuse_long_line(Expansion *expansion, Line line)
{
    line.operands.end = line.operands.at;
    const Span span = flat_show(expansion, &line);
    READER_STOP(expansion->reader, span, "a line may be %d MiB long at most, expanded too",
                READ_LINE_LIMIT >> 20);
}

static void expand_input(Expansion *expansion, Input *input)
{
    const Reader *reader = expansion->reader;
    bool has_code = false;

    flat_skip(input);
    for (Line line;
         !reader->ended && !expansion->exiting && input_next(reader->arena, input, &line);) {
        const int kind = line_expander(&line);
        Macro *macro = kind < 0 ? macro_find(expansion, line.head) : NULL;

        if (slice_length(line.operands) > READ_LINE_LIMIT) {
            refuse_long_line(expansion, line);
            return;
        }

        if (kind < 0 && !macro && !line.is_marker) {
            has_code |= slice_length(line.head) && *line.head.at != '.';
            if (line.ends_line && has_code && slice_length(expansion->allowance)) {
                flat_copy(expansion, input, line.comment.end, expansion->allowance);
                flat_skip(input);
            }
            has_code &= !line.ends_line;
            continue;
        }
        flat_copy(expansion, input, line.head.at, nothing);
        if (macro)
            use_macro(expansion, macro, &line);
        else if (kind >= 0)
            obey(expansion, input, &line, kind);
        flat_skip(input);
    }
    flat_copy(expansion, input, input->rest.at, nothing);
    if (input->open_conditions && !expansion->exiting && !reader->ended)
        EXPAND_ERROR(expansion, &input->condition, "this '%.*s' has no '.endif'",
                     SLICE_QUOTED(input->condition.head));
}

void expand_nested(Expansion *expansion, Slice text, Place place)
{
    Input input = {.rest = text, .begin = text.at, .counted = text.at, .place = place};

    expansion->depth++;
    expand_input(expansion, &input);
    expansion->depth--;
}

/* Written out as lines, the definitions travel with the code that was specialised for them. */
static void define_symbols(Expansion *expansion, const char *const *symbols)
{
    for (uint32_t i = 0; symbols && symbols[i]; i++) {
        const size_t length = strcspn(symbols[i], "=");
        const char *value = symbols[i] + length + (symbols[i][length] == '=');
        const char *text = arena_printf(expansion->reader->scratch, ".set\t%.*s, %s", (int)length,
                                        symbols[i], value);

        flat_line(expansion, (Slice){text, text + strlen(text)},
                  (Place){.file = "--defsym", .line = i + 1});
    }
}

void expand_text(Reader *reader, uint32_t from)
{
    source_whole(&reader->program->source);
    const Source source = reader->program->source;
    const uint32_t start = MAX(from, byte_order_mark(&source));
    Locator locator = {.arena = reader->scratch, .source = &source};
    const Position position = source_locate(&locator, start);
    Expansion *expansion = NEW_RAW(reader->scratch, Expansion, 1);
    Input input = {.rest = {source.text + start, source.text + source.size},
                   .begin = source.text + byte_order_mark(&source),
                   .counted = source.text + start,
                   .place = {.file = position.file, .line = position.line}};

    flat_begin(expansion, reader, from);
    define_symbols(expansion, reader->options->symbols);
    expand_input(expansion, &input);
    flat_parse(expansion);
}
