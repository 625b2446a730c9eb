/* Runs a function, and words what came of it. */
#include "api/job.h"

#include "execute/run.h"
#include "report/escape.h"

#include <inttypes.h>

enum { STALL_LINES_SHOWN = 10 };

typedef struct Request {
    const flixsched_run_options *asked;
    RunOptions options;
    VEC(RunBuffer) buffers;
    VEC(const char *) places; /* Those to print, and then those to save. */
    uint32_t print_count;
    VEC(flixsched_file) files;
} Request;

/* Splits NAME=REST, and returns REST; NULL if either is missing. */
static const char *split(Job *job, const char *setting, const char **name)
{
    const char *equals = strchr(setting, '=');

    if (!equals || equals == setting || !equals[1])
        return NULL;
    *name = arena_string(job->arena, setting, (size_t)(equals - setting));
    return equals + 1;
}

static flixsched_status add_buffer(Job *job, Request *request, const char *setting)
{
    RunBuffer buffer = {0};
    const char *contents = split(job, setting, &buffer.name);
    Source file;

    if (!contents)
        return job_refuse(job, "a buffer is NAME=LANES or NAME=@FILE, not '%s'", setting);
    if (contents[0] != '@') {
        buffer.lanes = contents;
    } else if (job_load(job, &(flixsched_input){.name = contents + 1}, &file)) {
        buffer.bytes = (const uint8_t *)file.text;
        buffer.size = file.size;
    } else {
        return FLIXSCHED_INVALID;
    }
    VEC_PUSH(job->arena, request->buffers, buffer);
    return FLIXSCHED_OK;
}

static flixsched_status add_places(Job *job, Request *request)
{
    const flixsched_run_options *asked = request->asked;

    for (const char *const *place = asked->prints; place && *place; place++)
        VEC_PUSH(job->arena, request->places, *place);
    if (!asked->prints && !asked->saves)
        VEC_PUSH(job->arena, request->places, "a2");
    request->print_count = request->places.count;
    for (const char *const *setting = asked->saves; setting && *setting; setting++) {
        const char *place, *name = split(job, *setting, &place);

        if (!name)
            return job_refuse(job, "what to save is PLACE=FILE, not '%s'", *setting);
        VEC_PUSH(job->arena, request->places, place);
        VEC_PUSH(job->lasting, request->files,
                 (flixsched_file){.name = arena_string(job->lasting, name, strlen(name))});
    }
    VEC_PUSH(job->arena, request->places, NULL);
    return FLIXSCHED_OK;
}

static flixsched_status prepare(Job *job, Request *request)
{
    const flixsched_run_options *asked = request->asked;

    for (const char *const *setting = asked->buffers; setting && *setting; setting++)
        if (add_buffer(job, request, *setting) != FLIXSCHED_OK)
            return FLIXSCHED_INVALID;
    for (size_t i = 0; i < asked->data_count; i++)
        VEC_PUSH(job->arena, request->buffers,
                 (RunBuffer){.name = asked->data[i].name,
                             .bytes = (const uint8_t *)asked->data[i].bytes,
                             .size = asked->data[i].size});
    const flixsched_status status = add_places(job, request);

    request->options = (RunOptions){.entry = asked->entry,
                                    .arguments = asked->arguments,
                                    .settings = asked->registers,
                                    .outputs = request->places.at,
                                    .textless_outputs = request->files.count,
                                    .buffers = request->buffers.at,
                                    .buffer_count = request->buffers.count,
                                    .step_limit = asked->max_steps,
                                    .stack_bytes = asked->stack_bytes,
                                    .trace = asked->on_trace,
                                    .context = asked->context};
    return status;
}

static void write_stall(Job *job, const RunStall *stall, Text *out)
{
    const Source *source = &stall->program->source;
    Locator locator = {.arena = job->arena, .source = source};
    const Position position = source_locate(&locator, stall->span.begin);
    const uint32_t end = MAX(stall->span.begin, MIN(stall->span.end, position.line_span.end));

    text_printf(out, "%10" PRIu64 "  %-12s ", stall->cycles, stall->cause);
    escape_terminal(out, position.file, strlen(position.file));
    text_printf(out, ":%" PRIu32 ": ", position.line);
    escape_terminal(out, source->text + stall->span.begin, end - stall->span.begin);
    text_char(out, '\n');
}

static void write_profile(Job *job, const RunResult *run, Text *out)
{
    text_printf(out,
                "%" PRIu64 " cycle%s: %" PRIu64 " bundle%s, %" PRIu64 " operation%s, %" PRIu64
                " stall cycle%s\n",
                run->cycles, plural(run->cycles), run->bundles, plural(run->bundles),
                run->operations, plural(run->operations), run->stall_cycles,
                plural(run->stall_cycles));
    if (!run->stalls.count)
        return;
    text_put(out, "stalls by cause:\n");
    for (uint32_t i = 0; i < run->totals.count; i++)
        text_printf(out, "%10" PRIu64 "  %s\n", run->totals.at[i].cycles, run->totals.at[i].cause);
    text_put(out, "stalls by line:\n");
    const uint32_t shown = MIN(run->stalls.count, STALL_LINES_SHOWN);
    for (uint32_t i = 0; i < shown; i++)
        write_stall(job, &run->stalls.at[i], out);
    if (shown < run->stalls.count)
        text_printf(out, "%10s  and %" PRIu32 " more\n", "", run->stalls.count - shown);
}

static void present(Job *job, Request *request, const RunResult *run)
{
    Text *out = &job->output;
    const bool more = request->print_count || !request->asked->no_profile;

    if (more && out->count && out->at[out->count - 1] != '\n')
        text_char(out, '\n');
    for (uint32_t i = 0; i < request->print_count; i++)
        text_printf(out, "%s = %s\n", request->places.at[i], run->outputs[i].text);
    for (uint32_t i = 0; i < request->files.count; i++) {
        const RunOutput *saved = &run->outputs[request->print_count + i];

        request->files.at[i].bytes = arena_copy(job->lasting, saved->bytes, saved->size, 1);
        request->files.at[i].size = saved->size;
    }
    job->result->files = request->files.at;
    job->result->file_count = request->files.count;
    if (!request->asked->no_profile)
        write_profile(job, run, out);
}

static flixsched_status execute(Job *job, Request *request, const Program *const *programs)
{
    Unit all = {.diagnostics = job_diagnostics(job, job->arena)};
    const RunResult run =
        run_programs(job->arena, programs, job->input_count, &request->options, &all.diagnostics);

    findings_add(&job->findings, &all.diagnostics, NULL, NULL);
    const flixsched_status status = job_tell(job);
    if (run.status == RUN_BAD_REQUEST)
        return job_refuse(job, "%s", run.complaint);
    if (run.console.size)
        text_add(job_output(job), (const char *)run.console.bytes, run.console.size);
    if (run.status == RUN_FAILED)
        return FLIXSCHED_FINDINGS;
    job->has_output = true;
    present(job, request, &run);
    if (run.status != RUN_EXITED || run.exit_status == 0)
        return status;
    text_printf(&job->messages, "flixsched: the program exited with status %" PRId32 "\n",
                run.exit_status);
    return FLIXSCHED_FINDINGS;
}

static flixsched_status run_files(Job *job)
{
    const Program **programs = NEW(job->arena, const Program *, job->input_count);
    Request *request = job->argument;
    ReadOptions read = job_read_options(job);

    if (!job->input_count)
        return job_refuse(job, "there is nothing to run");
    if (prepare(job, request) != FLIXSCHED_OK)
        return FLIXSCHED_INVALID;
    read.keep_data = true;
    for (size_t i = 0; i < job->input_count; i++) {
        Unit *unit = job_read(job, &job->inputs[i], &read);

        if (!unit)
            return FLIXSCHED_INVALID;
        job_collect(job, unit);
        programs[i] = unit->program;
    }
    return job->findings.count[SEVERITY_ERROR] ? job_tell(job) : execute(job, request, programs);
}

flixsched_status flixsched_run(const flixsched_input *inputs, size_t count,
                               const flixsched_run_options *run, const flixsched_options *options,
                               flixsched_result *result)
{
    const flixsched_run_options defaults = {0};
    Request request = {.asked = run ? run : &defaults};
    const Job job = {.inputs = inputs, .input_count = count, .argument = &request};

    return job_run(job, run_files, options, result);
}
