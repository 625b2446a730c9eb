/* Schedules a file, to write it out or to report on it. */
#include "api/job.h"

#include "api/host.h"
#include "api/pipeline.h"
#include "report/report.h"

static Scheduled schedule_unit(const Job *job, Unit *unit, const ReadOptions *read, int spool)
{
    const flixsched_options *options = job->options;
    const ScheduleOptions schedule = {.level = options->level,
                                      .serial = options->serial,
                                      .bubbles = options->bubbles,
                                      .trust_likely = options->trust_likely,
                                      .jobs = job->jobs,
                                      .conflict_budget = options->conflict_budget,
                                      .progress = options->on_progress,
                                      .progress_context = options->context};

    return pipeline_schedule(job->arena, unit->program, read, &schedule, spool, &unit->diagnostics);
}

static flixsched_summary summarise(const Program *input, const Scheduled *scheduled)
{
    return (flixsched_summary){.cycles_before = scheduled->cycles_before,
                               .cycles_after = scheduled->cycles_after,
                               .bytes_before = scheduled->bytes_before,
                               .bytes_after = scheduled->bytes_after,
                               .regions = scheduled->regions,
                               .kept_functions = scheduled->kept_functions,
                               .blocks = scheduled->counts.blocks,
                               .optimal_blocks = scheduled->counts.optimal_blocks,
                               .loops = scheduled->counts.loops,
                               .pipelined_loops = scheduled->counts.pipelined_loops,
                               .optimal_loops = scheduled->counts.optimal_loops,
                               .expanded = input->expanded,
                               .incomplete = input->incomplete};
}

static bool refuse_if_changed(Job *job, const Unit *unit)
{
    const char *problem = host_doubt(job->arena, &unit->written);

    if (problem)
        job_refuse(job, "%s", problem);
    return problem;
}

static void hand_over(Job *job, const Scheduled *scheduled)
{
    const Source *source = &scheduled->output->source;

    if (!scheduled->text.arena) {
        text_add(job_output(job), source->text, source->size);
    } else if (!source->shelf) {
        arena_adopt(job->lasting, scheduled->text.arena);
        *job_output(job) = scheduled->text;
    }
}

static flixsched_status schedule_file(Job *job)
{
    ReadOptions read = job_read_options(job);

    read.keep_asides = true;
    Unit *unit = job_read(job, job->inputs, &read);
    if (!unit)
        return FLIXSCHED_INVALID;
    const Scheduled scheduled = schedule_unit(job, unit, &read, *(const int *)job->argument);

    if (scheduled.output && !scheduled.text.arena)
        source_whole(&unit->program->source);
    job_collect(job, unit);
    if (refuse_if_changed(job, unit))
        return FLIXSCHED_INVALID;
    if (job_tell(job) != FLIXSCHED_OK || !scheduled.output)
        return FLIXSCHED_FINDINGS;
    hand_over(job, &scheduled);
    job->result->summary = summarise(unit->program, &scheduled);
    return FLIXSCHED_OK;
}

/* Code that cannot be scheduled can still be explained, so the reasons become warnings. */
static const Program *schedule_to_show(Job *job, Unit *unit, const ReadOptions *read)
{
    if (unit->program->listing)
        return NULL;
    const Program *scheduled = schedule_unit(job, unit, read, -1).output;

    source_whole(&unit->written);
    if (!scheduled) {
        unit->diagnostics = job_diagnostics(job, job->arena);
        diagnose(&unit->diagnostics, RULE_SCHEDULE, SEVERITY_WARNING, &unit->program->source,
                 (Span){0, 0}, "the report has no schedule; 'flixsched schedule' says why");
    }
    job_collect(job, unit);
    return scheduled;
}

static flixsched_status report_file(Job *job)
{
    const flixsched_options *options = job->options;
    ReadOptions read = job_read_options(job);
    ReportRequest request = {
        .function = options->function, .trust_likely = options->trust_likely, .jobs = job->jobs};

    if (options->format == FLIXSCHED_JSON)
        request.format = REPORT_JSON;
    else if (options->format == FLIXSCHED_HTML)
        request.format = REPORT_HTML;
    else if (options->format != FLIXSCHED_TEXT)
        return job_refuse(job, "the format of a report must be text, json or html");
    read.keep_asides = options->with_schedule;
    Unit *unit = job_read(job, job->inputs, &read);
    if (!unit)
        return FLIXSCHED_INVALID;
    job_collect(job, unit);
    request.program = unit->program;
    if (options->with_schedule && !job->findings.count[SEVERITY_ERROR])
        request.scheduled = schedule_to_show(job, unit, &read);
    if (refuse_if_changed(job, unit))
        return FLIXSCHED_INVALID;
    if (job_tell(job) != FLIXSCHED_OK)
        return FLIXSCHED_FINDINGS;
    if (!report_write(job->arena, &request, &job->output))
        return job_refuse(job, "%s has no function '%s'", unit->written.name, options->function);
    job->has_output = true;
    return FLIXSCHED_OK;
}

flixsched_status flixsched_schedule(const flixsched_input *input, const flixsched_options *options,
                                    flixsched_result *result)
{
    return flixsched_schedule_to(input, -1, options, result);
}

flixsched_status flixsched_schedule_to(const flixsched_input *input, int spool,
                                       const flixsched_options *options, flixsched_result *result)
{
    return job_run((Job){.inputs = input, .input_count = 1, .argument = &spool}, schedule_file,
                   options, result);
}

flixsched_status flixsched_report(const flixsched_input *input, const flixsched_options *options,
                                  flixsched_result *result)
{
    return job_run((Job){.inputs = input, .input_count = 1}, report_file, options, result);
}
