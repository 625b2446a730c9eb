/* Most statements are a name and a list of registers, numbers and names. Splitting those here costs
 * a fraction of what tokens and a parser's stack do. The shortcut reports nothing: it leaves
 * whatever is unusual or wrong to the grammar, and the tests compare the two. This is its second
 * half, which takes the steps that split.c makes. */
#include "read/split.h"

#include "base/relay.h"

/* The text is split in batches: the lines that start within so many bytes. The grammar reads what a
 * batch has no room for. */
enum { BATCH_BYTES = 16 * 1024, BATCH_STEPS = BATCH_BYTES / 3, ITEM_LIMIT = 8 };
enum { BATCHES_FOR_A_THREAD = 64 };

typedef struct Batch {
    Step *steps;
    uint32_t count;
    uint32_t end; /* Of its lines. */
} Batch;

struct Shortcut {
    Span lines;
    Splitter splitters[RELAY_THREADS];
    Batch batches[RELAY_DEPTH];
    Arena *relay_arena;
    Relay *relay;             /* NULL where each batch is split in its turn, into the first. */
    uint32_t fetched;         /* How many batches. */
    const Step *next, *after; /* What is left of the last, */
    uint32_t end;             /* and where its lines end. */
};

/* The first start of a line from one offset on, or else the other. */
static uint32_t line_from(const char *text, uint32_t from, uint32_t to)
{
    const char *newline = from < to ? memchr(text + from - 1, '\n', to - from) : NULL;

    return newline ? (uint32_t)(newline + 1 - text) : to;
}

static void split_batch(const Splitter *splitter, Span all, uint32_t number, Batch *batch)
{
    const uint32_t from = all.begin + number * BATCH_BYTES, to = MIN(from + BATCH_BYTES, all.end);
    const uint32_t begin = number ? line_from(splitter->text, from, to) : from;

    batch->end = begin < to ? line_from(splitter->text, to, all.end) : begin;
    batch->count = split_lines(splitter, (Span){begin, batch->end}, batch->steps, BATCH_STEPS);
}

static void split_ahead(void *context, uint32_t item, unsigned thread)
{
    Shortcut *shortcut = context;

    split_batch(&shortcut->splitters[thread], shortcut->lines, item,
                &shortcut->batches[item % RELAY_DEPTH]);
}

static void fetch_batch(Reader *reader, Shortcut *shortcut)
{
    const uint32_t number = shortcut->fetched++;
    Batch *batch = &shortcut->batches[shortcut->relay ? number % RELAY_DEPTH : 0];

    if (shortcut->relay)
        relay_await(shortcut->relay, number);
    else
        split_batch(shortcut->splitters, shortcut->lines, number, batch);
    reader_shelve(reader, shortcut->lines.begin + number * BATCH_BYTES);
    shortcut->next = batch->steps;
    shortcut->after = batch->steps + batch->count;
    shortcut->end = batch->end;
}

/* Moves on to the step that starts at an offset; false if none does. */
static bool find_step(Reader *reader, Shortcut *shortcut, uint32_t offset)
{
    while (offset >= shortcut->end)
        fetch_batch(reader, shortcut);
    while (shortcut->next < shortcut->after && shortcut->next->op.span.begin < offset)
        shortcut->next++;
    return shortcut->next < shortcut->after && shortcut->next->op.span.begin == offset;
}

static const char *take_text(const Reader *reader, const char *at, Argument *item)
{
    const char *text = reader->program->source.text, *end = at;

    while (!ends_statement(*end) && *end != '"' && *end != '/')
        end++;
    *item =
        (Argument){.span = span_trim(reader, span_between(text, at, end)), .kind = ARGUMENT_TEXT};
    return end;
}

/* Returns where the statement ends, or NULL having changed nothing. */
static const char *take_directive(Reader *reader, const char *head)
{
    const char *text = reader->program->source.text, *at = head;
    const Directive *directive =
        take_meaning(reader->shortcut->splitters[0].lexicon, &at)->directive;
    const Span name = span_between(text, head, at);
    Argument items[ITEM_LIMIT];
    unsigned count = 0;

    if (!directive || reader->in_braces || directive->syntax == SYNTAX_EXPANDED ||
        directive->end == declare_end || (*at != '\t' && *at != ' ' && *at != '\r' && *at != '\n'))
        return NULL;
    at = past_blanks(at);
    if (*at == '=' || *at == ':' || *at == '\f' || *at == '\v')
        return NULL;
    if (directive->syntax == SYNTAX_TEXT && !ends_statement(*at))
        at = take_text(reader, at, &items[count++]);
    for (; directive->syntax != SYNTAX_TEXT && !ends_statement(*at); count++) {
        const char *begin = count ? past_comma(at) : at;
        int64_t number = 0;
        bool is_name;

        if (count == ITEM_LIMIT || !begin || !(at = take_item(begin, &number, &is_name)))
            return NULL;
        items[count] = (Argument){sum_number(number), span_between(text, begin, at),
                                  is_name ? ARGUMENT_NAME : ARGUMENT_SUM};
        at = past_blanks(at);
    }
    if (!ends_statement(*at))
        return NULL;
    reader->head = name;
    reader->directive = directive;
    for (unsigned i = 0; i < count; i++)
        statement_argument(reader, &items[i]);
    statement_end(reader);
    return at;
}

static void take_operation(Reader *reader, const Step *step)
{
    Op *op = operation_next(reader);

    *op = step->op;
    if (step->value)
        op->symbol = sum_split(reader, name_value(reader, (Span){step->value, op->span.end}),
                               &op->imm[op_info(reader->machine, op)->immediate_count - 1]);
    bundle_take(reader, op);
}

static bool take_data(Reader *reader, const Step *step)
{
    if (reader->in_braces ||
        (uint64_t)reader->sections.at[reader->section].size + step->value > SECTION_SIZE_LIMIT)
        return false;
    emit_datum(reader, DATUM_FILL, step->value, step->op.span);
    reader->next_flags |= BUNDLE_LEADS;
    return true;
}

/* False if it has changed nothing. */
static bool take_step(Reader *reader, const Step *step)
{
    if (step->kind == STEP_OPERATION)
        take_operation(reader, step);
    else if (step->kind == STEP_OPEN)
        bundle_open(reader, step->op.span.begin);
    else if (step->kind == STEP_CLOSE)
        bundle_close(reader, step->op.span.end);
    else if (step->kind == STEP_LABEL)
        statement_label(reader, step->op.span);
    else if (step->kind == STEP_COMMENT)
        reader_comment(reader, step->op.span);
    else
        return step->kind == STEP_DATA && take_data(reader, step);
    return true;
}

/* Takes steps up to the batch's end or a directive's. Returns where that is, or NULL if the next
 * step is for the grammar. */
static const char *take_steps(Reader *reader, Shortcut *shortcut)
{
    const char *text = reader->program->source.text;
    const Step *step = shortcut->next, *const after = shortcut->after;

    for (; step < after; step++) {
        if (after - step > PREFETCH_DISTANCE)
            symbols_prefetch(&reader->program->symbols, step[PREFETCH_DISTANCE].hash);
        if (!take_step(reader, step))
            break;
    }
    shortcut->next = step;
    if (step == after)
        return text + step[-1].op.span.end;
    return take_directive(reader, text + step->op.span.begin);
}

uint32_t shortcut_read(Reader *reader, uint32_t offset)
{
    Shortcut *shortcut = reader->shortcut;
    const char *text = reader->program->source.text;

    while (offset < shortcut->lines.end && !reader->ended) {
        offset = (uint32_t)(past_separators(text + offset, text + shortcut->lines.end) - text);
        if (offset == shortcut->lines.end || !find_step(reader, shortcut, offset))
            break;
        const char *end = take_steps(reader, shortcut);
        if (!end)
            return shortcut->next->op.span.begin;
        offset = (uint32_t)(end - text);
    }
    return offset;
}

static void equip(Reader *reader, Shortcut *shortcut, unsigned threads, unsigned batches)
{
    for (Splitter *splitter = shortcut->splitters; threads-- > 0; splitter++) {
        splitter->text = reader->program->source.text;
        splitter->keep_data = reader->options->keep_data;
        if (!splitter->lexicon)
            splitter->lexicon = lexicon_create(reader->scratch, reader->machine);
    }
    for (Batch *batch = shortcut->batches; batches-- > 0; batch++)
        if (!batch->steps)
            batch->steps = NEW_RAW(reader->scratch, Step, BATCH_STEPS);
}

void shortcut_begin(Reader *reader, Span span)
{
    const char *text = reader->program->source.text;
    const bool wanted = span_length(span) > LEXICON_SLACK && !reader->options->grammar_only;
    Span lines = {span.begin, wanted ? span.end - LEXICON_SLACK : span.begin};

    /* Stopping after a newline, short of the text's end, spares every loop a bound. */
    while (lines.end > lines.begin && text[lines.end - 1] != '\n')
        lines.end--;
    if (!reader->shortcut)
        reader->shortcut = NEW(reader->scratch, Shortcut, 1);
    Shortcut *shortcut = reader->shortcut;
    const uint32_t batches = (span_length(lines) + BATCH_BYTES - 1) / BATCH_BYTES;

    shortcut->lines = lines;
    shortcut->fetched = shortcut->end = 0;
    if (batches >= BATCHES_FOR_A_THREAD && reader->options->jobs > 1) {
        equip(reader, shortcut, RELAY_THREADS, RELAY_DEPTH);
        shortcut->relay_arena = arena_child(reader->scratch);
        shortcut->relay = relay_start(shortcut->relay_arena, batches, split_ahead, shortcut);
    } else if (batches) {
        equip(reader, shortcut, 1, 1);
    }
}

void shortcut_end(Reader *reader)
{
    arena_destroy(reader->shortcut->relay_arena);
    reader->shortcut->relay_arena = NULL;
    reader->shortcut->relay = NULL;
}
