/* The report for programs; docs/report.md describes it. */
#include "report/json.h"
#include "report/totals.h"
#include "report/writer.h"

enum { REPORT_FORMAT_VERSION = 1, CHAPTER_DEPTH = 2 };

typedef struct Encoder {
    JsonStream stream;
    const Machine *machine;
    const char *file; /* The function's. */
} Encoder;

static json_t *with_number(json_t *object, const char *key, uint32_t number)
{
    return json_with(object, key, json_integer(number));
}

static json_t *with_text(json_t *object, const char *key, const char *text)
{
    return text ? json_with(object, key, json_of_string(text)) : object;
}

static json_t *with_flag(json_t *object, const char *key, bool flag)
{
    return flag ? json_with(object, key, json_true()) : object;
}

static json_t *with_rate(json_t *object, const char *key, Rate rate)
{
    return json_with(object, key, json_of_ratio(rate.cycles, rate.iterations));
}

static json_t *with_site(json_t *object, Site site, const char *file)
{
    if (!file || (site.file != file && strcmp(site.file, file) != 0))
        object = with_text(object, "file", site.file);
    return with_text(with_number(object, "line", site.line), "address", site.address);
}

static json_t *mention_json(const Mention *mention, const char *file)
{
    return with_site(with_text(json_object(), "text", mention->text), mention->site, file);
}

static json_t *with_wait(json_t *row, const char *key, const Wait *wait, const char *file)
{
    if (!wait)
        return row;
    json_t *object = with_number(json_object(), "cycles", wait->cycles);

    object = with_text(with_text(object, "rule", rule_name(wait->rule)), "register", wait->reg);
    object = json_with(object, "producer", mention_json(&wait->producer, file));
    return json_with(row, key, json_with(object, "consumer", mention_json(&wait->consumer, file)));
}

static json_t *stages_json(unsigned stages)
{
    json_t *list = json_array();

    for (unsigned stage = 0; stage < STAGE_LIMIT; stage++)
        if (stages >> stage & 1)
            list = json_then(list, json_integer(stage));
    return list;
}

static json_t *step_json(const Row *row, const Step *step, bool in_loop)
{
    json_t *object = with_text(json_object(), "text", step->mention.text);

    if (step->slot != NO_SLOT)
        object = with_number(object, "slot", step->slot);
    if (step->mention.site.line != row->site.line)
        object = with_number(object, "line", step->mention.site.line);
    if (!in_loop)
        return object;
    object = json_with(object, "read_stages", stages_json(step->reads));
    object = json_with(object, "write_stages", stages_json(step->writes));
    return with_flag(object, "on_chain", step->on_chain);
}

static json_t *with_ports(json_t *object, const Row *row)
{
    static const char *const keys[PORT_COUNT] = {"memory", "store", "read", "write", "accumulate"};
    static const uint8_t idle[PORT_COUNT];

    if (memcmp(row->ports, idle, sizeof idle) == 0)
        return object;
    json_t *ports = json_object();

    for (Port port = 0; port < PORT_COUNT; port++)
        if (row->ports[port])
            ports = with_number(ports, keys[port], row->ports[port]);
    return json_with(object, "ports", ports);
}

static json_t *row_json(const Timeline *timeline, const Row *row, const char *file, bool in_loop)
{
    json_t *object = with_site(with_number(json_object(), "cycle", row->cycle), row->site, file);
    json_t *operations = json_array();

    object = with_number(with_text(object, "format", row->format), "bytes", row->bytes);
    if (row->duration > 1)
        object = with_number(object, "duration", row->duration);
    for (uint32_t i = 0; i < row->step_count; i++)
        operations = json_then(operations,
                               step_json(row, &timeline->steps.at[row->first_step + i], in_loop));
    object = with_ports(json_with(object, "operations", operations), row);
    object = with_wait(object, "stall", row->stall, file);
    return with_wait(object, "other_stall", row->other_stall, file);
}

static void write_rows(Encoder *encoder, const Timeline *timeline, bool in_loop)
{
    stream_open(&encoder->stream, "timeline", '[');
    for (uint32_t i = 0; i < timeline->rows.count; i++)
        stream_value(&encoder->stream, NULL,
                     row_json(timeline, &timeline->rows.at[i], encoder->file, in_loop));
    stream_close(&encoder->stream, ']');
}

static json_t *with_totals(json_t *object, const Machine *machine, const Totals *totals)
{
    json_t *registers = json_object();

    for (FileId file = 0; file < FILE_COUNT; file++) {
        const int used = (int)registers_in(machine, totals->used, file);

        if (used || totals->live[file])
            registers = json_with(registers, machine_string(machine, machine->files[file].prefix),
                                  json_pack("{si si si}", "live", totals->live[file], "used", used,
                                            "available", machine->files[file].count));
    }
    object = with_number(object, "operations", totals->operations);
    object = with_number(with_number(object, "bundles", totals->bundles), "bytes", totals->bytes);
    return json_with(object, "registers", registers);
}

static json_t *with_multiplies(json_t *object, Multiplies multiplies)
{
    if (!multiplies.count)
        return object;
    return json_with(object, "macs",
                     json_pack("{sI so sI}", "count", (json_int_t)multiplies.count, "per_cycle",
                               json_of_ratio(multiplies.count, multiplies.cycles), "peak",
                               (json_int_t)multiplies.peak));
}

static json_t *with_budget(json_t *object, uint32_t budget)
{
    return budget == NONE ? object : with_number(object, "budget", budget);
}

static json_t *bounds_json(const LoopFacts *loop)
{
    const LoopBounds *bounds = &loop->bounds;

    if (loop->unbounded)
        return with_text(json_object(), "unknown", loop->unbounded);
    json_t *object = with_rate(json_object(), "resource", bounds->resource), *chain = json_array();

    object = with_rate(with_text(object, "limit", bounds->limit), "recurrence", bounds->recurrence);
    object = with_flag(object, "path_only", loop->path_only);
    if (loop->chain.count)
        object = with_text(object, "through", bounds->through);
    for (uint32_t i = 0; i < loop->chain.count; i++)
        chain = json_then(chain, json_integer(loop->chain.at[i]));
    return with_text(json_with(object, "chain", chain), "advice", bounds->advice);
}

static json_t *usage_json(const LoopFacts *loop)
{
    json_t *list = json_array();

    for (uint32_t i = 0; i < loop->usage.count; i++) {
        const Usage *usage = &loop->usage.at[i];
        json_t *object = with_text(json_object(), "resource", usage->name);

        object =
            with_number(with_number(object, "used", usage->used), "available", usage->available);
        list = json_then(list, with_flag(object, "limiting", usage->limiting));
    }
    return list;
}

static json_t *dependence_json(const Dependence *dependence)
{
    json_t *object = with_number(json_object(), "from", dependence->from);

    object = with_text(with_number(object, "to", dependence->to), "register", dependence->reg);
    object = with_number(object, "latency", dependence->latency);
    object =
        with_flag(with_flag(object, "carried", dependence->carried), "stalls", dependence->stalls);
    return with_flag(object, "on_chain", dependence->on_chain);
}

static json_t *loop_json(const Encoder *encoder, const LoopFacts *loop)
{
    static const char *const roles[] = {
        [LOOP_PLAIN] = "plain", [LOOP_KERNEL] = "pipelined", [LOOP_REMAINDER] = "remainder"};
    json_t *object =
        with_site(with_text(json_object(), "label", loop->label), loop->site, encoder->file);

    object = with_rate(object, "cycles_per_iteration", loop->rate);
    object = with_number(with_budget(object, loop->budget), "iterations_per_pass", loop->unrolled);
    object = with_number(with_text(object, "role", roles[loop->role]), "depth", loop->depth);
    object = json_with(object, "innermost", json_boolean(loop->innermost));
    object = json_with(object, "zero_overhead", json_boolean(loop->zero_overhead));
    if (loop->zero_overhead)
        object = json_with(object, "fits_loop_buffer", json_boolean(loop->fits_buffer));
    return with_multiplies(with_totals(object, encoder->machine, &loop->totals), loop->multiplies);
}

static json_t *with_cycles(json_t *object, const Timeline *timeline)
{
    return with_number(with_number(object, "cycles", timeline->cycles), "stall_cycles",
                       timeline->stall_cycles);
}

static void write_loop(Encoder *encoder, const LoopFacts *loop)
{
    JsonStream *stream = &encoder->stream;

    stream_open(stream, NULL, '{');
    stream_members(stream, loop_json(encoder, loop));
    stream_value(stream, "bounds", bounds_json(loop));
    if (loop->innermost) {
        stream_members(stream, with_cycles(json_object(), &loop->timeline));
        stream_value(stream, "usage", usage_json(loop));
        write_rows(encoder, &loop->timeline, true);
        stream_open(stream, "dependences", '[');
        for (uint32_t i = 0; i < loop->timeline.dependences.count; i++)
            stream_value(stream, NULL, dependence_json(&loop->timeline.dependences.at[i]));
        stream_close(stream, ']');
    }
    stream_close(stream, '}');
}

static void write_block(Encoder *encoder, const Timeline *block)
{
    stream_open(&encoder->stream, NULL, '{');
    stream_members(&encoder->stream,
                   with_flag(with_cycles(with_text(json_object(), "label", block->label), block),
                             "on_longest_path", block->on_longest_path));
    write_rows(encoder, block, false);
    stream_close(&encoder->stream, '}');
}

static void write_function(Encoder *encoder, const FunctionFacts *function)
{
    JsonStream *stream = &encoder->stream;
    json_t *object =
        with_site(with_text(json_object(), "name", function->name), function->site, NULL);

    encoder->file = function->site.file;
    object = with_budget(with_number(object, "cycles", function->cycles), function->budget);
    object = with_totals(object, encoder->machine, &function->totals);
    stream_members(stream, with_multiplies(object, function->multiplies));
    stream_open(stream, "loops", '[');
    for (uint32_t i = 0; i < function->loops.count; i++)
        write_loop(encoder, &function->loops.at[i]);
    stream_close(stream, ']');
    stream_open(stream, "blocks", '[');
    for (uint32_t i = 0; i < function->blocks.count; i++)
        write_block(encoder, &function->blocks.at[i]);
    stream_close(stream, ']');
}

static void write_beginning(Arena *scratch, const Overview *overview, Text *out)
{
    JsonStream stream = stream_start(scratch, out, 0);

    stream_open(&stream, NULL, '{');
    stream_members(&stream,
                   json_pack("{si so sb sI}", "version", REPORT_FORMAT_VERSION, "file",
                             json_of_string(overview->file), "incomplete", overview->incomplete,
                             "peak_macs", (json_int_t)overview->peak_multiplies));
    stream_open(&stream, "functions", '[');
}

static void write_chapter(Arena *scratch, const Chapter *chapter, Text *out)
{
    Encoder encoder = {stream_start(scratch, out, CHAPTER_DEPTH), chapter->overview->machine, NULL};

    encoder.stream.empty = chapter->number == 0;
    stream_open(&encoder.stream, NULL, '{');
    write_function(&encoder, chapter->input);
    if (chapter->scheduled) {
        stream_open(&encoder.stream, "scheduled", '{');
        write_function(&encoder, chapter->scheduled);
        stream_close(&encoder.stream, '}');
    }
    stream_close(&encoder.stream, '}');
}

static void write_end(Arena *scratch, const Overview *overview, Text *out)
{
    JsonStream stream = stream_start(scratch, out, CHAPTER_DEPTH);

    stream.empty = overview->function_count == 0;
    stream_close(&stream, ']');
    stream_close(&stream, '}');
}

const Writer json_writer = {write_beginning, write_chapter, write_end, false};
