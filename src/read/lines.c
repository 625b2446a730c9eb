/* Splits text into statements without parsing them, as a macro's body is not yet assembly. */
#include "read/expand.h"

Slice slice_take_name(Slice *rest)
{
    const char *begin = rest->at;

    while (rest->at < rest->end && is_name_character(*rest->at))
        rest->at++;
    return (Slice){begin, rest->at};
}

Place input_place(Input *input, const char *at)
{
    for (const char *newline; input->counted < at; input->counted = newline ? newline + 1 : at) {
        newline = memchr(input->counted, '\n', (size_t)(at - input->counted));
        input->place.line += newline != NULL;
    }
    return input->place;
}

static bool starts_pair(Slice rest, char first, char second)
{
    return slice_length(rest) >= 2 && rest.at[0] == first && rest.at[1] == second;
}

static const char *comment_end(Slice rest)
{
    for (rest.at += 2; rest.at < rest.end; rest.at++)
        if (starts_pair(rest, '*', '/'))
            return rest.at + 2;
    return rest.end;
}

/* Past a string, a character constant, a block comment, or else one byte. */
static const char *piece_end(Slice rest)
{
    const char first = *rest.at;
    const char *at = rest.at + 1;

    if (starts_pair(rest, '/', '*'))
        return comment_end(rest);
    if (first != '"' && first != '\'')
        return at;
    do {
        if (at == rest.end || *at == '\n' || (first == '"' && *at == '"'))
            break;
        at += *at == '\\' && at + 1 < rest.end ? 2 : 1;
    } while (first == '"');
    return at < rest.end && *at == first ? at + 1 : at;
}

static void skip_space(Slice *rest)
{
    while (rest->at < rest->end &&
           ((is_blank(*rest->at) && *rest->at != '\n') || starts_pair(*rest, '/', '*')))
        rest->at = piece_end(*rest);
}

static Slice take_head(Slice *rest)
{
    for (;; rest->at++) {
        skip_space(rest);
        const Slice name = slice_take_name(rest);
        skip_space(rest);
        if (!slice_length(name) || rest->at == rest->end || (*rest->at != ':' && *rest->at != '='))
            return name;
        if (*rest->at == '=')
            return (Slice){rest->at, rest->at};
    }
}

static bool ends_statement(Slice rest)
{
    const char c = *rest.at;

    return c == '\n' || c == ';' || c == '{' || c == '}' || c == '#' || starts_pair(rest, '/', '/');
}

static void take_comment(Arena *arena, Input *input, Line *line)
{
    Slice *rest = &input->rest;
    const char *newline = memchr(rest->at, '\n', slice_length(*rest));
    const bool first = rest->at == input->begin || rest->at[-1] == '\n';

    line->comment.end = rest->at = newline ? newline : rest->end;
    line->comment.end -= line->comment.end[-1] == '\r';
    line->is_marker = first && marker_parse(arena, line->comment.at, rest->at, &input->place);
    if (line->is_marker)
        input->counted = rest->at + (newline != NULL);
}

bool input_next(Arena *arena, Input *input, Line *line)
{
    Slice *rest = &input->rest;

    if (rest->at == rest->end)
        return false;
    *line = (Line){.begin = rest->at};
    line->head = take_head(rest);
    line->place = input_place(input, line->head.at);
    line->operands = (Slice){rest->at, rest->at};
    while (rest->at < rest->end && !ends_statement(*rest)) {
        rest->at = piece_end(*rest);
        line->operands.end = is_blank(rest->at[-1]) ? line->operands.end : rest->at;
    }
    line->comment = (Slice){rest->at, rest->at};
    if (rest->at < rest->end && (*rest->at == '#' || *rest->at == '/'))
        take_comment(arena, input, line);
    line->ends_line = rest->at == rest->end || *rest->at == '\n';
    /* A brace after a statement is the next one. */
    if (rest->at < rest->end && (line->ends_line || *rest->at == ';' || rest->at == line->begin))
        rest->at++;
    return true;
}

static bool is_word_edge(char c)
{
    return is_name_character(c) || c == '"' || c == '\'' || c == '\\';
}

Slice line_operands(const Line *line, Text *room)
{
    bool spaced = false;

    room->count = 0;
    for (Slice rest = line->operands; rest.at < rest.end;) {
        const char *end = piece_end(rest);
        const bool is_space = is_blank(*rest.at) || starts_pair(rest, '/', '*');

        if (!is_space && spaced && room->count && is_word_edge(room->at[room->count - 1]) &&
            is_word_edge(*rest.at))
            text_char(room, ' ');
        if (!is_space)
            text_add(room, rest.at, (size_t)(end - rest.at));
        spaced = is_space;
        rest.at = end;
    }
    const char *text = text_string(room);
    return (Slice){text, text + room->count};
}

Slice operands_take(Slice *rest)
{
    Slice value = {rest->at, rest->at};

    if (rest->at < rest->end && *rest->at == '"') {
        rest->at = piece_end(*rest);
        value.at++;
        value.end = rest->at - (rest->at > value.at && rest->at[-1] == '"');
    } else {
        for (int depth = 0;
             rest->at < rest->end && *rest->at != ',' && (depth > 0 || *rest->at != ' ');
             rest->at = piece_end(*rest))
            depth +=
                (*rest->at == '(' || *rest->at == '[') - (*rest->at == ')' || *rest->at == ']');
        value.end = rest->at;
    }
    rest->at += rest->at < rest->end && (*rest->at == ',' || *rest->at == ' ');
    return value;
}
