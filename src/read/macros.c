/* Macros and repetitions: bodies of text with parameters. */
#include "read/expand.h"

static Symbol *macro_name(Expansion *expansion, Slice name, bool add)
{
    Text *lower = &expansion->name;

    lower->count = 0;
    text_add(lower, name.at, slice_length(name));
    for (uint32_t i = 0; i < lower->count; i++)
        lower->at[i] = lower_case(lower->at[i]);
    const SymbolId id =
        add ? symbols_intern(lower->arena, &expansion->macro_names, lower->at, lower->count)
            : symbols_find(&expansion->macro_names, lower->at, lower->count);
    return id == NONE ? NULL : &expansion->macro_names.at[id];
}

Macro *macro_find(Expansion *expansion, Slice name)
{
    const Symbol *symbol = expansion->macros.count ? macro_name(expansion, name, false) : NULL;

    return symbol && symbol->value ? &expansion->macros.at[symbol->value - 1] : NULL;
}

/* Takes the text up to the directive that closes `opening`. */
static bool take_body(Expansion *expansion, Input *input, const Line *opening, Macro *macro)
{
    const bool is_macro = line_expander(opening) == EXPAND_MACRO;
    unsigned depth = 0;

    macro->body.at = input->rest.at;
    macro->place = input_place(input, input->rest.at);
    for (Line line; input_next(expansion->reader->arena, input, &line);) {
        const int kind = line_expander(&line);

        if (is_macro ? kind == EXPAND_MACRO : kind >= EXPAND_REPEAT && kind < EXPAND_END_REPEAT) {
            depth++;
        } else if (kind == (is_macro ? EXPAND_END_MACRO : EXPAND_END_REPEAT) && depth-- == 0) {
            macro->body.end = line.head.at;
            return true;
        }
    }
    EXPAND_ERROR(expansion, opening, "this '%.*s' has no '%s'", SLICE_QUOTED(opening->head),
                 is_macro ? ".endm" : ".endr");
    return false;
}

static Slice slice_keep(Arena *arena, Slice slice)
{
    const char *copy = arena_string(arena, slice.at, slice_length(slice));

    return (Slice){copy, copy + slice_length(slice)};
}

static bool take_character(Slice *rest, char c)
{
    const bool found = rest->at < rest->end && *rest->at == c;

    rest->at += found;
    return found;
}

static bool take_separator(Slice *rest)
{
    return take_character(rest, ',') || take_character(rest, ' ') || rest->at == rest->end;
}

static bool slice_is(Slice slice, const char *word)
{
    return slices_equal(slice, (Slice){word, word + strlen(word)});
}

static bool take_parameter(Slice *rest, Parameter *parameter)
{
    *parameter = (Parameter){.name = slice_take_name(rest), .fallback = {rest->at, rest->at}};
    if (take_character(rest, ':')) {
        const Slice qualifier = slice_take_name(rest);

        parameter->required = slice_is(qualifier, "req");
        parameter->takes_rest = slice_is(qualifier, "vararg");
        if (!parameter->required && !parameter->takes_rest)
            return false;
    }
    if (take_character(rest, '='))
        parameter->fallback = operands_take(rest);
    else if (!take_separator(rest))
        return false;
    return slice_length(parameter->name);
}

void macro_define(Expansion *expansion, Input *input, const Line *line)
{
    Arena *arena = expansion->reader->scratch;
    Slice rest = slice_keep(arena, line_operands(line, &expansion->operands));
    const Slice name = slice_take_name(&rest);
    bool valid = slice_length(name) && take_separator(&rest);
    Macro macro = {0};

    for (Parameter parameter; valid && rest.at < rest.end;) {
        valid = take_parameter(&rest, &parameter) && macro.parameters.count < PARAMETER_LIMIT;
        VEC_PUSH(arena, macro.parameters, parameter);
    }
    if (!valid)
        EXPAND_ERROR(expansion, line,
                     "expected a macro's name and up to %d parameters, such as 'x, y=1, z:req'",
                     PARAMETER_LIMIT);
    else if (macro_find(expansion, name))
        EXPAND_ERROR(expansion, line, "macro '%.*s' is already defined", SLICE_QUOTED(name));
    if (!take_body(expansion, input, line, &macro) || !valid)
        return;
    macro.body = slice_keep(arena, macro.body);
    macro.role =
        arena_printf(expansion->reader->arena, "in macro '%.*s', used here", SLICE_QUOTED(name));
    VEC_PUSH(arena, expansion->macros, macro);
    macro_name(expansion, name, true)->value = expansion->macros.count;
    expansion->edition++;
}

void macro_purge(Expansion *expansion, const Line *line)
{
    for (Slice rest = line_operands(line, &expansion->operands); rest.at < rest.end;)
        macro_name(expansion, operands_take(&rest), true)->value = 0;
    expansion->edition++;
}

static Parameter *parameter_named(const Macro *macro, Slice name)
{
    for (uint32_t i = 0; i < macro->parameters.count; i++)
        if (slices_equal(macro->parameters.at[i].name, name))
            return &macro->parameters.at[i];
    return NULL;
}

/* Copies what follows a `\` or a `&`, both of which introduce a parameter. */
static void substitute_one(const Expansion *expansion, const Macro *macro, Slice *rest, Text *out)
{
    const char *sign = rest->at++;
    const char *close = *sign == '\\' && rest->at < rest->end && *rest->at == '('
                            ? memchr(rest->at, ')', slice_length(*rest))
                            : NULL;

    if (close) {
        text_add(out, rest->at + 1, (size_t)(close - rest->at - 1));
        rest->at = close + 1;
        return;
    }
    if (*sign == '\\' && take_character(rest, '@')) {
        text_number(out, expansion->uses);
        return;
    }
    const Parameter *parameter = parameter_named(macro, slice_take_name(rest));
    if (!parameter) {
        text_add(out, sign, (size_t)(rest->at - sign));
        return;
    }
    take_character(rest, *sign == '&' ? '&' : '\'');
    text_add(out, parameter->value.at, slice_length(parameter->value));
}

static Slice substitute(Expansion *expansion, const Macro *macro)
{
    Text *out = &expansion->bodies[expansion->depth];

    out->arena = expansion->reader->scratch;
    out->count = 0;
    for (Slice rest = macro->body; rest.at < rest.end && out->count <= EXPANSION_SIZE_LIMIT;) {
        const char *begin = rest.at;

        while (rest.at < rest.end && *rest.at != '\\' && *rest.at != '&')
            rest.at++;
        text_add(out, begin, (size_t)(rest.at - begin));
        if (rest.at < rest.end)
            substitute_one(expansion, macro, &rest, out);
    }
    const char *text = text_string(out);
    return (Slice){text, text + out->count};
}

/* False if the expansion was left early, or went past a limit. */
static bool expand_body(Expansion *expansion, Slice text, Place place, const Line *line)
{
    if (!expansion_afford(expansion, line, 1, slice_length(text)))
        return false;
    expansion->open_bodies++;
    expand_nested(expansion, text, place);
    expansion->open_bodies--;
    const bool exited = expansion->exiting;
    expansion->exiting = false;
    return !exited && !expansion->reader->ended;
}

static bool bind_arguments(Expansion *expansion, const Macro *macro, const Line *line)
{
    Slice rest = line_operands(line, &expansion->operands);
    Parameter *parameters = macro->parameters.at;
    const uint32_t count = macro->parameters.count;

    for (uint32_t i = 0; i < count; i++)
        parameters[i].value = (Slice){rest.at, rest.at};
    for (uint32_t position = 0; rest.at < rest.end;) {
        Slice after = rest;
        const Slice name = slice_take_name(&after);
        const bool named = slice_length(name) && take_character(&after, '=') && *after.at != '=';
        Parameter *parameter = named              ? parameter_named(macro, name)
                               : position < count ? &parameters[position++]
                                                  : NULL;

        if (!parameter && named)
            EXPAND_ERROR(expansion, line, "macro '%.*s' has no parameter '%.*s'",
                         SLICE_QUOTED(line->head), SLICE_QUOTED(name));
        else if (!parameter)
            EXPAND_ERROR(expansion, line, "macro '%.*s' takes %u argument%s",
                         SLICE_QUOTED(line->head), count, plural(count));
        if (!parameter)
            return false;
        rest = named ? after : rest;
        parameter->value = parameter->takes_rest && !named ? rest : operands_take(&rest);
        rest.at = MAX(rest.at, parameter->value.end);
    }
    return true;
}

void macro_use(Expansion *expansion, Macro *macro, const Line *line)
{
    Place place = macro->place;

    if (!bind_arguments(expansion, macro, line) || !forecast_macro(expansion, macro, line))
        return;
    for (uint32_t i = 0; i < macro->parameters.count; i++) {
        Parameter *parameter = &macro->parameters.at[i];

        if (slice_length(parameter->value))
            continue;
        parameter->value = parameter->fallback;
        if (parameter->required) {
            EXPAND_ERROR(expansion, line, "macro '%.*s' needs a value for '%.*s'",
                         SLICE_QUOTED(line->head), SLICE_QUOTED(parameter->name));
            return;
        }
    }
    const Slice text = substitute(expansion, macro);
    place.use = line_as_use(expansion, line, macro->role);
    expansion->uses++;
    expand_body(expansion, text, place, line);
}

static void repeat(Expansion *expansion, const Macro *block, const Line *line)
{
    const uint64_t size = slice_length(block->body);
    int64_t count;

    if (!flat_evaluate(expansion, line, &count))
        return;
    if (count < 0)
        EXPAND_ERROR(expansion, line, "a repeat count may not be negative");
    /* Asking for it all at once refuses a huge count before any of the work is done. */
    if (count > EXPANSION_COUNT_LIMIT ||
        (count > 0 && (uint64_t)count * size > EXPANSION_SIZE_LIMIT))
        expansion_afford(expansion, line, (uint64_t)count, EXPANSION_SIZE_LIMIT + 1);
    else if (count > 1)
        forecast_repetition(expansion, block->body, (uint64_t)count, line);
    while (count-- > 0 && expand_body(expansion, block->body, block->place, line))
        continue;
}

static void repeat_for_each(Expansion *expansion, Macro *block, const Line *line)
{
    const bool by_character = line_expander(line) == EXPAND_EACH_CHARACTER;
    Slice rest = slice_keep(expansion->reader->scratch, line_operands(line, &expansion->operands));
    Parameter parameter = {.name = slice_take_name(&rest)};
    Slice word = {rest.at, rest.at};

    if (!slice_length(parameter.name) || !take_separator(&rest)) {
        EXPAND_ERROR(expansion, line, "'%.*s' needs a name, and then its values",
                     SLICE_QUOTED(line->head));
        return;
    }
    block->parameters.at = &parameter;
    block->parameters.count = 1;
    do {
        if (!slice_length(word) && by_character && *rest.at != '"') {
            word = (Slice){rest.at, rest.at + strcspn(rest.at, " ")};
            rest.at = word.end + (word.end < rest.end);
        } else if (!slice_length(word)) {
            word = operands_take(&rest);
        }
        parameter.value = (Slice){word.at, by_character ? MIN(word.at + 1, word.end) : word.end};
        word.at = parameter.value.end;
    } while (expand_body(expansion, substitute(expansion, block), block->place, line) &&
             slice_length(word) + slice_length(rest) > 0);
    block->parameters.at = NULL;
}

void repetition_expand(Expansion *expansion, Input *input, const Line *line)
{
    Macro block = {0};

    if (!take_body(expansion, input, line, &block))
        return;
    block.place.use = line_as_use(expansion, line, "in the repetition that starts here");
    if (line_expander(line) == EXPAND_REPEAT)
        repeat(expansion, &block, line);
    else
        repeat_for_each(expansion, &block, line);
}
