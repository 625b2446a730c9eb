/* The report for programs; docs/report.md describes it. */
#include "report/json.h"
#include "report/totals.h"
#include "report/writer.h"

enum { REPORT_FORMAT_VERSION = 1, CHAPTER_DEPTH = 2 };

typedef struct Encoder {
    JsonStream *stream;
    const Machine *machine;
    const char *file; /* The function's. */
} Encoder;

/* These two write nothing for NULL, and for false. */
static void write_text(JsonStream *stream, const char *key, const char *text)
{
    if (text)
        stream_string(stream, key, text);
}

static void write_flag(JsonStream *stream, const char *key, bool flag)
{
    if (flag)
        stream_boolean(stream, key, true);
}

static void write_rate(JsonStream *stream, const char *key, Rate rate)
{
    stream_value(stream, key, json_of_ratio(rate.cycles, rate.iterations));
}

/* An object or array that takes one line. */
static void open_line(JsonStream *stream, const char *key, char bracket)
{
    stream_begin_line(stream);
    stream_open(stream, key, bracket);
}

static void close_line(JsonStream *stream, char bracket)
{
    stream_close(stream, bracket);
    stream_end_line(stream);
}

static void write_site(JsonStream *stream, Site site, const char *file)
{
    if (!file || (site.file != file && strcmp(site.file, file) != 0))
        write_text(stream, "file", site.file);
    stream_number(stream, "line", site.line);
    write_text(stream, "address", site.address);
}

static void write_mention(const Encoder *encoder, const char *key, const Mention *mention)
{
    stream_open(encoder->stream, key, '{');
    write_text(encoder->stream, "text", mention->text);
    write_site(encoder->stream, mention->site, encoder->file);
    stream_close(encoder->stream, '}');
}

static void write_wait(const Encoder *encoder, const char *key, const Wait *wait)
{
    JsonStream *stream = encoder->stream;

    if (!wait)
        return;
    stream_open(stream, key, '{');
    stream_number(stream, "cycles", wait->cycles);
    write_text(stream, "rule", rule_name(wait->rule));
    write_text(stream, "register", wait->reg);
    write_mention(encoder, "producer", &wait->producer);
    write_mention(encoder, "consumer", &wait->consumer);
    stream_close(stream, '}');
}

static void write_stages(JsonStream *stream, const char *key, unsigned stages)
{
    stream_open(stream, key, '[');
    for (; stages; stages &= stages - 1)
        stream_number(stream, NULL, (unsigned)__builtin_ctz(stages));
    stream_close(stream, ']');
}

static void write_step(JsonStream *stream, const Row *row, const Step *step, bool in_loop)
{
    stream_open(stream, NULL, '{');
    write_text(stream, "text", step->mention.text);
    if (step->slot != NO_SLOT)
        stream_number(stream, "slot", step->slot);
    if (step->mention.site.line != row->site.line)
        stream_number(stream, "line", step->mention.site.line);
    if (in_loop) {
        write_stages(stream, "read_stages", step->reads);
        write_stages(stream, "write_stages", step->writes);
        write_flag(stream, "on_chain", step->on_chain);
    }
    stream_close(stream, '}');
}

static void write_ports(JsonStream *stream, const Row *row)
{
    static const char *const keys[PORT_COUNT] = {"memory", "store", "read", "write", "accumulate"};
    static const uint8_t idle[PORT_COUNT];

    if (memcmp(row->ports, idle, sizeof idle) == 0)
        return;
    stream_open(stream, "ports", '{');
    for (Port port = 0; port < PORT_COUNT; port++)
        if (row->ports[port])
            stream_number(stream, keys[port], row->ports[port]);
    stream_close(stream, '}');
}

static void write_row(const Encoder *encoder, const Timeline *timeline, const Row *row,
                      bool in_loop)
{
    JsonStream *stream = encoder->stream;

    open_line(stream, NULL, '{');
    stream_number(stream, "cycle", row->cycle);
    write_site(stream, row->site, encoder->file);
    write_text(stream, "format", row->format);
    stream_number(stream, "bytes", row->bytes);
    if (row->duration > 1)
        stream_number(stream, "duration", row->duration);
    stream_open(stream, "operations", '[');
    for (uint32_t i = 0; i < row->step_count; i++)
        write_step(stream, row, &timeline->steps.at[row->first_step + i], in_loop);
    stream_close(stream, ']');
    write_ports(stream, row);
    write_wait(encoder, "stall", row->stall);
    write_wait(encoder, "other_stall", row->other_stall);
    close_line(stream, '}');
}

static void write_rows(const Encoder *encoder, const Timeline *timeline, bool in_loop)
{
    stream_open(encoder->stream, "timeline", '[');
    for (uint32_t i = 0; i < timeline->rows.count; i++)
        write_row(encoder, timeline, &timeline->rows.at[i], in_loop);
    stream_close(encoder->stream, ']');
}

static void write_totals(const Encoder *encoder, const Totals *totals)
{
    const Machine *machine = encoder->machine;
    JsonStream *stream = encoder->stream;

    stream_number(stream, "operations", totals->operations);
    stream_number(stream, "bundles", totals->bundles);
    stream_number(stream, "bytes", totals->bytes);
    stream_open(stream, "registers", '{');
    for (FileId file = 0; file < FILE_COUNT; file++) {
        const unsigned used = registers_in(machine, totals->used, file);

        if (!used && !totals->live[file])
            continue;
        stream_open(stream, machine_string(machine, machine->files[file].prefix), '{');
        stream_number(stream, "live", totals->live[file]);
        stream_number(stream, "used", used);
        stream_number(stream, "available", machine->files[file].count);
        stream_close(stream, '}');
    }
    stream_close(stream, '}');
}

static void write_multiplies(JsonStream *stream, Multiplies multiplies)
{
    if (!multiplies.count)
        return;
    stream_open(stream, "macs", '{');
    stream_number(stream, "count", multiplies.count);
    stream_value(stream, "per_cycle", json_of_ratio(multiplies.count, multiplies.cycles));
    stream_number(stream, "peak", multiplies.peak);
    stream_close(stream, '}');
}

static void write_budget(JsonStream *stream, uint32_t budget)
{
    if (budget != NONE)
        stream_number(stream, "budget", budget);
}

static void write_bounds(JsonStream *stream, const LoopFacts *loop)
{
    const LoopBounds *bounds = &loop->bounds;

    write_rate(stream, "resource", bounds->resource);
    write_text(stream, "limit", bounds->limit);
    write_rate(stream, "recurrence", bounds->recurrence);
    write_flag(stream, "path_only", loop->path_only);
    if (loop->chain.count)
        write_text(stream, "through", bounds->through);
    stream_open(stream, "chain", '[');
    for (uint32_t i = 0; i < loop->chain.count; i++)
        stream_number(stream, NULL, loop->chain.at[i]);
    stream_close(stream, ']');
    write_text(stream, "advice", bounds->advice);
}

static void write_usage(JsonStream *stream, const LoopFacts *loop)
{
    open_line(stream, "usage", '[');
    for (uint32_t i = 0; i < loop->usage.count; i++) {
        const Usage *usage = &loop->usage.at[i];

        stream_open(stream, NULL, '{');
        write_text(stream, "resource", usage->name);
        stream_number(stream, "used", usage->used);
        stream_number(stream, "available", usage->available);
        write_flag(stream, "limiting", usage->limiting);
        stream_close(stream, '}');
    }
    close_line(stream, ']');
}

static void write_dependences(JsonStream *stream, const Timeline *timeline)
{
    stream_open(stream, "dependences", '[');
    for (uint32_t i = 0; i < timeline->dependences.count; i++) {
        const Dependence *dependence = &timeline->dependences.at[i];

        open_line(stream, NULL, '{');
        stream_number(stream, "from", dependence->from);
        stream_number(stream, "to", dependence->to);
        write_text(stream, "register", dependence->reg);
        stream_number(stream, "latency", dependence->latency);
        write_flag(stream, "carried", dependence->carried);
        write_flag(stream, "stalls", dependence->stalls);
        write_flag(stream, "on_chain", dependence->on_chain);
        close_line(stream, '}');
    }
    stream_close(stream, ']');
}

static void write_loop_summary(const Encoder *encoder, const LoopFacts *loop)
{
    static const char *const roles[] = {
        [LOOP_PLAIN] = "plain", [LOOP_KERNEL] = "pipelined", [LOOP_REMAINDER] = "remainder"};
    JsonStream *stream = encoder->stream;

    stream_begin_line(stream);
    write_text(stream, "label", loop->label);
    write_site(stream, loop->site, encoder->file);
    write_rate(stream, "cycles_per_iteration", loop->rate);
    write_budget(stream, loop->budget);
    stream_number(stream, "iterations_per_pass", loop->unrolled);
    write_text(stream, "role", roles[loop->role]);
    stream_number(stream, "depth", loop->depth);
    stream_boolean(stream, "innermost", loop->innermost);
    stream_boolean(stream, "zero_overhead", loop->zero_overhead);
    if (loop->zero_overhead)
        stream_boolean(stream, "fits_loop_buffer", loop->fits_buffer);
    write_totals(encoder, &loop->totals);
    write_multiplies(stream, loop->multiplies);
    stream_end_line(stream);
}

static void write_cycles(JsonStream *stream, const Timeline *timeline)
{
    stream_number(stream, "cycles", timeline->cycles);
    stream_number(stream, "stall_cycles", timeline->stall_cycles);
}

static void write_loop(const Encoder *encoder, const LoopFacts *loop)
{
    JsonStream *stream = encoder->stream;

    stream_open(stream, NULL, '{');
    write_loop_summary(encoder, loop);
    open_line(stream, "bounds", '{');
    if (loop->unbounded)
        write_text(stream, "unknown", loop->unbounded);
    else
        write_bounds(stream, loop);
    close_line(stream, '}');
    if (loop->innermost) {
        stream_begin_line(stream);
        write_cycles(stream, &loop->timeline);
        stream_end_line(stream);
        write_usage(stream, loop);
        write_rows(encoder, &loop->timeline, true);
        write_dependences(stream, &loop->timeline);
    }
    stream_close(stream, '}');
}

static void write_block(const Encoder *encoder, const Timeline *block)
{
    JsonStream *stream = encoder->stream;

    stream_open(stream, NULL, '{');
    stream_begin_line(stream);
    write_text(stream, "label", block->label);
    write_cycles(stream, block);
    write_flag(stream, "on_longest_path", block->on_longest_path);
    stream_end_line(stream);
    write_rows(encoder, block, false);
    stream_close(stream, '}');
}

static void write_function(JsonStream *stream, const Machine *machine,
                           const FunctionFacts *function)
{
    const Encoder encoder = {stream, machine, function->site.file};

    stream_begin_line(stream);
    write_text(stream, "name", function->name);
    write_site(stream, function->site, NULL);
    stream_number(stream, "cycles", function->cycles);
    write_budget(stream, function->budget);
    write_totals(&encoder, &function->totals);
    write_multiplies(stream, function->multiplies);
    stream_end_line(stream);
    stream_open(stream, "loops", '[');
    for (uint32_t i = 0; i < function->loops.count; i++)
        write_loop(&encoder, &function->loops.at[i]);
    stream_close(stream, ']');
    stream_open(stream, "blocks", '[');
    for (uint32_t i = 0; i < function->blocks.count; i++)
        write_block(&encoder, &function->blocks.at[i]);
    stream_close(stream, ']');
}

static void write_beginning(Arena *scratch, const Overview *overview, Text *out)
{
    JsonStream stream = stream_start(scratch, out, 0);

    stream_open(&stream, NULL, '{');
    stream_begin_line(&stream);
    stream_number(&stream, "version", REPORT_FORMAT_VERSION);
    stream_string(&stream, "file", overview->file);
    stream_boolean(&stream, "incomplete", overview->incomplete);
    stream_number(&stream, "peak_macs", overview->peak_multiplies);
    stream_end_line(&stream);
    stream_open(&stream, "functions", '[');
}

static void write_chapter(Arena *scratch, const Chapter *chapter, Text *out)
{
    const Machine *machine = chapter->overview->machine;
    JsonStream stream = stream_start(scratch, out, CHAPTER_DEPTH);

    stream.empty = chapter->number == 0;
    stream_open(&stream, NULL, '{');
    write_function(&stream, machine, chapter->input);
    if (chapter->scheduled) {
        stream_open(&stream, "scheduled", '{');
        write_function(&stream, machine, chapter->scheduled);
        stream_close(&stream, '}');
    }
    stream_close(&stream, '}');
}

static void write_end(Arena *scratch, const Overview *overview, Text *out)
{
    JsonStream stream = stream_start(scratch, out, CHAPTER_DEPTH);

    stream.empty = overview->function_count == 0;
    stream_close(&stream, ']');
    stream_close(&stream, '}');
}

const Writer json_writer = {write_beginning, write_chapter, write_end, false};
