/* The least that an expansion is sure to take, so that a few lines which multiply beyond the limits
 * are refused before the work is done. It counts up to the first line that could change the rest.
 */
#include "read/expand.h"

/* Two of these can be multiplied, and either is over every limit. */
enum { BEYOND = 1 << 30 };

static void add_times(Forecast *sum, Forecast part, uint64_t times)
{
    times = part.complete ? times : MIN(times, 1);
    sum->count = MIN(sum->count + (1 + part.count) * times, BEYOND);
    sum->bytes = MIN(sum->bytes + part.bytes * times, BEYOND);
    sum->complete = part.complete;
}

/* A count that is a plain decimal number, or else 0. */
static uint64_t written_count(const Line *line)
{
    uint64_t count = 0;

    for (const char *at = line->operands.at; at < line->operands.end; at++) {
        if (digit_value(*at) >= 10 || *line->operands.at == '0')
            return 0;
        count = MIN(count * 10 + digit_value(*at), BEYOND);
    }
    return count;
}

static bool has_parameter(const char *at, const char *end)
{
    return memchr(at, '\\', (size_t)(end - at)) || memchr(at, '&', (size_t)(end - at));
}

/* Whether it may stand for any statement, or end the file. */
static bool is_unknowable(const Line *line)
{
    const Directive *directive =
        slice_length(line->head) ? directive_find(line->head.at, slice_length(line->head)) : NULL;

    return (directive && directive->end == declare_end) ||
           (slice_length(line->operands) && line->operands.at == line->head.end &&
            has_parameter(line->operands.at, line->operands.at + 1));
}

/* Up to the end of the input, or to the .endr of a repetition that was open. */
static Forecast walk(Expansion *expansion, Input *input, unsigned depth);

static Forecast of_text(Expansion *expansion, Slice text, unsigned depth)
{
    Input input = {.rest = text, .begin = text.at, .counted = text.at};

    return walk(expansion, &input, depth);
}

static Forecast of_macro(Expansion *expansion, Macro *macro, unsigned depth)
{
    if (macro->forecast_edition != expansion->edition) {
        macro->forecast_edition = expansion->edition;
        macro->forecast = (Forecast){0}; /* For a use of it within itself. */
        macro->forecast = of_text(expansion, macro->body, depth);
    }
    return macro->forecast;
}

static Forecast walk(Expansion *expansion, Input *input, unsigned depth)
{
    Forecast sum = {.complete = depth < NESTING_LIMIT};

    for (Line line; sum.complete && input_next(expansion->reader->scratch, input, &line);) {
        const int kind = line_expander(&line);
        Macro *macro = kind < 0 ? macro_find(expansion, line.head) : NULL;

        if (kind == EXPAND_END_REPEAT)
            break;
        if (kind == EXPAND_REPEAT && written_count(&line))
            add_times(&sum, walk(expansion, input, depth + 1), written_count(&line));
        else if (kind >= 0 || is_unknowable(&line))
            sum.complete = false;
        else if (macro)
            add_times(&sum, of_macro(expansion, macro, depth + 1), 1);
        else if (!has_parameter(line.begin, input->rest.at))
            sum.bytes = MIN(sum.bytes + (uint64_t)(input->rest.at - line.begin), BEYOND);
    }
    return sum;
}

static bool afford(Expansion *expansion, const Line *line, Forecast each, uint64_t times)
{
    Forecast sum = {0};

    add_times(&sum, each, MIN(times, BEYOND));
    return (expansion->count + sum.count <= EXPANSION_COUNT_LIMIT &&
            expansion->bytes + sum.bytes <= EXPANSION_SIZE_LIMIT) ||
           expansion_afford(expansion, line, sum.count, sum.bytes);
}

bool forecast_macro(Expansion *expansion, Macro *macro, const Line *line)
{
    return afford(expansion, line, of_macro(expansion, macro, expansion->depth), 1);
}

void forecast_repetition(Expansion *expansion, Slice body, uint64_t times, const Line *line)
{
    afford(expansion, line, of_text(expansion, body, expansion->depth), times);
}
