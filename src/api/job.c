#include "api/job.h"

#include "api/host.h"
#include "base/parallel.h"
#include "report/escape.h"

enum { DEFAULT_LEVEL = 2, HIGHEST_LEVEL = 3, DEFAULT_FINDINGS = 100, PORT_LIMIT = UINT8_MAX };

const char *flixsched_version(void)
{
    return PACKAGE_VERSION;
}

flixsched_options flixsched_defaults(void)
{
    return (flixsched_options){.level = DEFAULT_LEVEL, .max_findings = DEFAULT_FINDINGS};
}

const char *flixsched_warning_name(unsigned index)
{
    return index < RULE_COUNT && (WARNING_RULES & RULE_BIT(index)) ? rule_name((Rule)index) : NULL;
}

void flixsched_result_free(flixsched_result *result)
{
    if (!result)
        return;
    arena_destroy(result->memory);
    *result = (flixsched_result){.status = result->status, .messages = ""};
}

flixsched_status job_refuse(Job *job, const char *format, ...)
{
    Text message = {.arena = job->arena};
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    text_put(&job->messages, "flixsched: ");
    escape_terminal(&job->messages, message.at, message.count);
    text_char(&job->messages, '\n');
    return FLIXSCHED_INVALID;
}

Text *job_output(Job *job)
{
    job->has_output = true;
    return &job->output;
}

static flixsched_status silence(Job *job, const char *name)
{
    const Rule rule = rule_named(name, strlen(name));
    Text known = {.arena = job->arena};

    if (rule != RULE_COUNT && (WARNING_RULES & RULE_BIT(rule))) {
        job->silenced |= RULE_BIT(rule);
        return FLIXSCHED_OK;
    }
    for (unsigned i = 0; flixsched_warning_name(i); i++)
        text_printf(&known, "%s%s", i ? ", " : "", flixsched_warning_name(i));
    return job_refuse(job, "'%s' is not a warning; the warnings are %s", name, text_string(&known));
}

static const Machine *choose_machine(Job *job)
{
    const flixsched_options *options = job->options;
    const Machine *machine = options->tables ? &options->tables->machine : machine_builtin();

    if (!options->read_ports && !options->write_ports)
        return machine;
    Machine *changed = arena_copy(job->arena, machine, 1, sizeof *machine);
    if (options->read_ports)
        changed->read_ports = options->read_ports;
    if (options->write_ports)
        changed->write_ports = options->write_ports;
    return changed;
}

static flixsched_status apply_options(Job *job)
{
    const flixsched_options *options = job->options;

    if (options->level > HIGHEST_LEVEL)
        return job_refuse(job, "the level must be 0 to %d", HIGHEST_LEVEL);
    if (options->read_ports > PORT_LIMIT || options->write_ports > PORT_LIMIT)
        return job_refuse(job, "there can be at most %d ports of a kind", PORT_LIMIT);
    if (job->input_count > NONE || (job->input_count && !job->inputs))
        return job_refuse(job, "the inputs are missing, or too many");
    for (const char *const *name = options->silenced; name && *name; name++)
        if (silence(job, *name) != FLIXSCHED_OK)
            return FLIXSCHED_INVALID;
    job->machine = choose_machine(job);
    job->jobs = options->jobs ? options->jobs : host_cores();
    job->jobs = MIN(job->jobs, WORKER_LIMIT);
    return FLIXSCHED_OK;
}

typedef struct Call {
    Job *job;
    JobWork *work;
} Call;

static void call_work(void *context)
{
    const Call *call = context;
    Job *job = call->job;
    flixsched_result *result = job->result;

    job->arena = arena_child(job->lasting);
    job->output.arena = job->messages.arena = job->lasting;
    job->findings = (Findings){.arena = job->arena, .limit = job->options->max_findings};
    result->status = apply_options(job);
    if (result->status == FLIXSCHED_OK)
        result->status = call->work(job);
    arena_destroy(job->arena);
    if (job->has_output) {
        result->output = text_string(&job->output);
        result->output_size = job->output.count;
    }
    result->messages = text_string(&job->messages);
    result->messages_size = job->messages.count;
}

flixsched_status job_run(Job job, JobWork *work, const flixsched_options *options,
                         flixsched_result *result)
{
    static const char no_memory[] = "flixsched: out of memory\n";
    const flixsched_options defaults = flixsched_defaults();
    Call call = {&job, work};

    job.options = options ? options : &defaults;
    job.result = result;
    job.lasting = arena_create();
    *result = (flixsched_result){.memory = job.lasting};
    if (!job.lasting || !arena_guard(job.lasting, call_work, &call)) {
        arena_destroy(job.lasting);
        *result = (flixsched_result){.status = FLIXSCHED_NO_MEMORY,
                                     .messages = no_memory,
                                     .messages_size = sizeof no_memory - 1};
    }
    return result->status;
}

bool job_load(Job *job, const flixsched_input *input, Source *source)
{
    const char *problem = host_load(job->arena, input, job->jobs, source);

    if (problem)
        job_refuse(job, "%s", problem);
    return !problem;
}

ReadOptions job_read_options(const Job *job)
{
    const flixsched_options *options = job->options;

    return (ReadOptions){.unknown_is_barrier = options->unknown_is_barrier,
                         .jobs = job->jobs,
                         .no_files = options->no_files,
                         .include_dirs = options->include_dirs,
                         .symbols = options->symbols,
                         .defines = options->defines,
                         .preprocessor = options->preprocessor,
                         .longcalls = options->longcalls,
                         .no_preprocess = options->no_preprocess};
}

Diagnostics job_diagnostics(const Job *job, Arena *arena)
{
    return (Diagnostics){
        .arena = arena, .limit = job->options->max_findings, .silenced = job->silenced};
}

Unit *job_read(Job *job, const flixsched_input *input, const ReadOptions *options)
{
    Unit *unit = NEW(job->arena, Unit, 1);

    if (!job_load(job, input, &unit->written))
        return NULL;
    unit->diagnostics = job_diagnostics(job, job->arena);
    unit->program =
        read_source(job->arena, job->machine, &unit->written, options, &unit->diagnostics);
    return unit;
}

void job_collect(Job *job, Unit *unit)
{
    findings_add(&job->findings, &unit->diagnostics, unit->program, &unit->written);
    unit->diagnostics = job_diagnostics(job, job->arena);
}

static flixsched_location public_location(const Location *location)
{
    return (flixsched_location){location->file, location->begin.line, location->begin.column,
                                location->end.line, location->end.column};
}

static void call_back(Job *job, const Finding *finding)
{
    static const flixsched_severity severities[] = {[SEVERITY_ERROR] = FLIXSCHED_ERROR,
                                                    [SEVERITY_WARNING] = FLIXSCHED_WARNING,
                                                    [SEVERITY_NOTE] = FLIXSCHED_NOTE};
    flixsched_note *notes = NEW(job->arena, flixsched_note, finding->remarks.count);
    const flixsched_diagnostic diagnostic = {.severity = severities[finding->severity],
                                             .rule = rule_name(finding->rule),
                                             .message = finding->message,
                                             .location = public_location(&finding->location),
                                             .function = finding->function,
                                             .stall = finding->stall,
                                             .notes = notes,
                                             .note_count = finding->remarks.count,
                                             .fix = finding->fix,
                                             .fix_location =
                                                 public_location(&finding->fix_location)};

    for (uint32_t i = 0; i < finding->remarks.count; i++)
        notes[i] = (flixsched_note){public_location(&finding->remarks.at[i].location),
                                    finding->remarks.at[i].message};
    job->options->on_diagnostic(job->options->context, &diagnostic);
}

flixsched_status job_deliver(Job *job)
{
    flixsched_result *result = job->result;

    result->errors = job->findings.count[SEVERITY_ERROR];
    result->warnings = job->findings.count[SEVERITY_WARNING];
    for (uint32_t i = 0; job->options->on_diagnostic && i < findings_shown(&job->findings); i++)
        call_back(job, findings_at(&job->findings, i));
    return result->errors || (result->warnings && job->options->werror) ? FLIXSCHED_FINDINGS
                                                                        : FLIXSCHED_OK;
}

flixsched_status job_tell(Job *job)
{
    findings_write_text(&job->findings, (TextStyle){.colour = job->options->colour},
                        &job->messages);
    return job_deliver(job);
}
