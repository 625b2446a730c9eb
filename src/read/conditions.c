/* .if and its relatives. */
#include "read/expand.h"

static Slice unquoted(Slice text)
{
    const bool quoted = slice_length(text) >= 2 && (*text.at == '\'' || *text.at == '"') &&
                        text.end[-1] == *text.at;

    return quoted ? (Slice){text.at + 1, text.end - 1} : text;
}

static bool strings_match(Expansion *expansion, const Line *line)
{
    const Slice both = line_operands(line, &expansion->operands);
    const char *from = *both.at == '"' ? strchr(both.at + 1, '"') : NULL;
    const char *comma = strchr(from ? from : both.at, ',');

    if (!comma)
        EXPAND_ERROR(expansion, line, "'%.*s' needs two strings", SLICE_QUOTED(line->head));
    return comma &&
           slices_equal(unquoted((Slice){both.at, comma}), unquoted((Slice){comma + 1, both.end}));
}

static bool is_defined(Expansion *expansion, const Line *line)
{
    Slice rest = line_operands(line, &expansion->operands);
    const Slice name = slice_take_name(&rest);

    if (!slice_length(name) || slice_length(rest))
        EXPAND_ERROR(expansion, line, "'%.*s' needs one name", SLICE_QUOTED(line->head));
    flat_parse(expansion);
    const SymbolId id =
        symbols_find(&expansion->reader->program->symbols, name.at, slice_length(name));
    return id != NONE && name_is_defined(expansion->reader, id);
}

static bool holds(Expansion *expansion, const Line *line)
{
    const int kind = line_expander(line);
    int64_t number;

    if (kind == EXPAND_ELSE)
        return true;
    if (kind == EXPAND_IF_DEFINED || kind == EXPAND_IF_UNDEFINED)
        return is_defined(expansion, line) == (kind == EXPAND_IF_DEFINED);
    if (kind == EXPAND_IF_BLANK || kind == EXPAND_IF_NOT_BLANK)
        return !slice_length(line->operands) == (kind == EXPAND_IF_BLANK);
    if (kind == EXPAND_IF_SAME || kind == EXPAND_IF_DIFFERENT)
        return strings_match(expansion, line) == (kind == EXPAND_IF_SAME);
    if (!flat_evaluate(expansion, line, &number))
        return false;
    if (kind == EXPAND_IF_NEGATIVE || kind == EXPAND_IF_NOT_NEGATIVE)
        return (number < 0) == (kind == EXPAND_IF_NEGATIVE);
    if (kind == EXPAND_IF_POSITIVE || kind == EXPAND_IF_NOT_POSITIVE)
        return (number > 0) == (kind == EXPAND_IF_POSITIVE);
    return (number == 0) == (kind == EXPAND_IF_ZERO);
}

/* Skips to the matching .endif, or if `seeking`, to a branch that holds. */
static void skip_branches(Expansion *expansion, Input *input, bool seeking)
{
    unsigned depth = 0;

    for (Line line; input_next(expansion->reader->arena, input, &line);) {
        const int kind = line_expander(&line);

        if (kind >= EXPAND_IF) {
            depth++;
        } else if (kind == EXPAND_END_IF && depth-- == 0) {
            input->open_conditions--;
            return;
        } else if ((kind == EXPAND_ELSE || kind == EXPAND_ELSE_IF) && seeking && !depth &&
                   holds(expansion, &line)) {
            return;
        }
    }
}

void condition_open(Expansion *expansion, Input *input, const Line *line)
{
    if (input->open_conditions++ == 0)
        input->condition = *line;
    if (!holds(expansion, line))
        skip_branches(expansion, input, true);
}

void condition_close(Expansion *expansion, Input *input, const Line *line)
{
    if (!input->open_conditions)
        EXPAND_ERROR(expansion, line, "this '%.*s' has no '.if'", SLICE_QUOTED(line->head));
    else if (line_expander(line) == EXPAND_END_IF)
        input->open_conditions--;
    else
        skip_branches(expansion, input, false);
}
