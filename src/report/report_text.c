/* The report for a terminal. */
#include "report/escape.h"
#include "report/phrases.h"

/* A pipeline chart is as wide as it is tall, so only short loops get one. */
enum { CHART_CYCLE_LIMIT = 48, OPERATION_WIDTH_LIMIT = 56, BAR_WIDTH = 20, TOPIC_WIDTH = 18 };

#define TABLE_HEADING "  cycle   line  format   mem st rd wr acc  slot  operation"

typedef struct Printer {
    Arena *arena;
    const Overview *overview;
    const char *file;
    Text *out;
    Text phrase;
} Printer;

static void put_spaces(Text *out, uint32_t count)
{
    VEC_RESERVE(out->arena, *out, count + 1);
    memset(out->at + out->count, ' ', count);
    out->count += count;
}

static void put_padded(Text *out, const char *string, uint32_t width)
{
    const uint32_t taken = escape_string(out, string);

    put_spaces(out, width - MIN(taken, width));
}

static void put_right(Text *out, uint32_t number, uint32_t width)
{
    uint32_t digits = 1;

    for (uint32_t rest = number; rest >= 10; rest /= 10)
        digits++;
    put_spaces(out, width > digits ? width - digits : 1);
    text_number(out, number);
}

/* Ends the line with the phrase that has been built. */
static void end_with_phrase(Printer *printer)
{
    escape_terminal(printer->out, printer->phrase.at, printer->phrase.count);
    text_char(printer->out, '\n');
    printer->phrase.count = 0;
}

static void put_statements(Text *out, Statements statements, uint32_t indent)
{
    for (uint32_t i = 0; i < statements.count; i++) {
        put_spaces(out, indent);
        put_padded(out, statements.at[i].topic, TOPIC_WIDTH);
        escape_string(out, statements.at[i].text);
        text_char(out, '\n');
    }
}

static void put_stalls(Printer *printer, const Row *row)
{
    if (row->stall) {
        put_right(printer->out, row->cycle - row->stall->cycles, 7);
        text_put(printer->out, "     --  ");
        phrase_wait(&printer->phrase, row->stall, printer->file);
        end_with_phrase(printer);
    }
    if (row->other_stall) {
        text_put(printer->out, "            --  on another path, ");
        phrase_wait(&printer->phrase, row->other_stall, printer->file);
        end_with_phrase(printer);
    }
}

static void put_bundle_columns(Text *out, const Row *row)
{
    static const uint32_t widths[PORT_COUNT] = {5, 3, 3, 3, 4};

    put_right(out, row->cycle, 7);
    put_right(out, row->site.line, 7);
    put_spaces(out, 2);
    put_padded(out, row->format, 7);
    for (Port port = 0; port < PORT_COUNT; port++) {
        if (row->ports[port]) {
            put_right(out, row->ports[port], widths[port]);
        } else {
            put_spaces(out, widths[port] - 1);
            text_char(out, '.');
        }
    }
}

static void put_stages(Text *out, const Row *row, const Step *step)
{
    const uint32_t waited = row->stall ? row->stall->cycles : 0;

    put_spaces(out, row->cycle - waited);
    for (uint32_t i = 0; i < waited; i++)
        text_char(out, '=');
    text_char(out, 'I');
    for (unsigned stage = 1; (step->reads | step->writes) >> stage; stage++)
        text_char(out, "-rwx"[(step->reads >> stage & 1) | (step->writes >> stage & 1) << 1]);
}

/* With a width for the operations, the pipeline chart follows them. */
static void put_row(Printer *printer, const Timeline *timeline, const Row *row, uint32_t width)
{
    Text *out = printer->out;

    put_stalls(printer, row);
    put_bundle_columns(out, row);
    if (!row->step_count)
        text_put(out, "        nop\n");
    for (uint32_t i = 0; i < row->step_count; i++) {
        const Step *step = &timeline->steps.at[row->first_step + i];

        if (i)
            put_spaces(out, (uint32_t)(strstr(TABLE_HEADING, "  slot") - TABLE_HEADING));
        if (step->slot == NO_SLOT)
            put_spaces(out, 6);
        else
            put_right(out, step->slot, 6);
        text_put(out, step->on_chain ? " *" : "  ");
        put_padded(out, step->mention.text, width);
        if (width) {
            text_put(out, "  ");
            put_stages(out, row, step);
        }
        text_char(out, '\n');
    }
    if (row->duration > 1)
        text_printf(out, "            --  " LONG_LINE_NOTICE "\n", row->duration);
}

static uint32_t chart_indent(const Timeline *timeline)
{
    size_t width = strlen("operation");

    for (uint32_t i = 0; i < timeline->steps.count; i++)
        width = MAX(width, strlen(timeline->steps.at[i].mention.text));
    return timeline->cycles <= CHART_CYCLE_LIMIT && width <= OPERATION_WIDTH_LIMIT ? (uint32_t)width
                                                                                   : 0;
}

static void put_loop_table(Printer *printer, const Timeline *timeline)
{
    Text *out = printer->out;
    const uint32_t width = chart_indent(timeline);

    text_put(out, "\n" TABLE_HEADING);
    if (width) {
        put_spaces(out, width + 2 - (uint32_t)strlen("operation"));
        text_char(out, '0');
        for (uint32_t cycle = 5; cycle < timeline->cycles + STAGE_LIMIT - 2; cycle += 5)
            put_right(out, cycle, cycle == 10 ? 6 : 5);
    }
    text_char(out, '\n');
    for (uint32_t i = 0; i < timeline->rows.count; i++)
        put_row(printer, timeline, &timeline->rows.at[i], width);
}

static void put_usage(Text *out, const Usage *usage)
{
    const uint64_t filled =
        ((uint64_t)usage->used * BAR_WIDTH + usage->available - 1) / MAX(usage->available, 1);

    put_spaces(out, 4);
    put_padded(out, usage->name, TOPIC_WIDTH);
    for (unsigned i = 0; i < BAR_WIDTH; i++)
        text_char(out, i < filled ? '#' : '.');
    text_printf(out, "  %u of %u%s\n", usage->used, usage->available,
                usage->limiting ? "  <- sets the resource bound" : "");
}

static void put_loop(Printer *printer, const LoopFacts *loop)
{
    text_put(printer->out, "\n  ");
    phrase_loop(&printer->phrase, loop, printer->file);
    text_put(&printer->phrase, ": ");
    text_rate(&printer->phrase, loop->rate);
    phrase_rate_unit(&printer->phrase, loop);
    end_with_phrase(printer);
    put_statements(printer->out, loop_statements(printer->arena, printer->overview, loop), 4);
    for (uint32_t i = 0; i < loop->usage.count; i++)
        put_usage(printer->out, &loop->usage.at[i]);
    if (loop->innermost)
        put_loop_table(printer, &loop->timeline);
}

static void put_function(Printer *printer, const FunctionFacts *function, bool scheduled)
{
    Text *out = printer->out;

    printer->file = function->site.file;
    text_printf(&printer->phrase, "function %s%s at ", function->name,
                scheduled ? " as scheduled," : "");
    phrase_site(&printer->phrase, function->site,
                scheduled ? printer->file : printer->overview->file);
    text_char(out, '\n');
    end_with_phrase(printer);
    put_statements(out, function_statements(printer->arena, printer->overview, function), 2);
    for (uint32_t i = 0; i < function->loops.count; i++)
        put_loop(printer, &function->loops.at[i]);
    if (function->blocks.count)
        text_put(out, "\n" TABLE_HEADING "\n");
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const Timeline *block = &function->blocks.at[i];

        put_spaces(out, 2);
        phrase_block(&printer->phrase, block, printer->file);
        end_with_phrase(printer);
        for (uint32_t row = 0; row < block->rows.count; row++)
            put_row(printer, block, &block->rows.at[row], 0);
    }
}

static void write_beginning(Arena *scratch, const Overview *overview, Text *out)
{
    (void)scratch;
    escape_string(out, overview->file);
    text_printf(out, ": %u function%s. " MODEL_NOTICE "\n%s", overview->function_count,
                plural(overview->function_count),
                overview->incomplete ? INCOMPLETE_NOTICE "\n" : "");
}

static void write_chapter(Arena *scratch, const Chapter *chapter, Text *out)
{
    Printer printer = {scratch, chapter->overview, NULL, out, {.arena = scratch}};

    put_function(&printer, chapter->input, false);
    if (chapter->scheduled)
        put_function(&printer, chapter->scheduled, true);
}

static void write_end(Arena *scratch, const Overview *overview, Text *out)
{
    (void)scratch;
    if (overview->function_count)
        text_put(out,
                 "\nPorts: mem memory, st store, rd and wr vector read and write, acc accumulate.\n"
                 "Chart: = stalled, I issues, r reads, w writes, x reads and writes.\n");
}

const Writer text_writer = {write_beginning, write_chapter, write_end, false};
