/* Checks any number of files, against a baseline or to make one. */
#include "api/job.h"

#include "api/host.h"
#include "base/parallel.h"
#include "check/check.h"
#include "report/baseline.h"

/* Threads take runs of consecutive files, so that the findings keep their order and each run keeps
 * no more of them than can be shown. A file of LARGE_FILE bytes is worth threads of its own. */
enum { BATCHES_PER_JOB = 8, LARGE_FILE = 1 << 20 };

typedef struct Batch {
    Findings findings;
    Baseline *recorded;
    VEC(const char *) unreadable;
} Batch;

typedef struct Survey {
    const Job *job;
    Baseline *baseline; /* May be NULL, unless it is being recorded. */
    bool recording;
    Batch *batches;
    uint32_t batch_count;
} Survey;

static void check_file(const Survey *survey, const Source *written, Batch *batch, Arena *scratch)
{
    const Job *job = survey->job;
    const bool alone = job->input_count == 1 || written->size >= LARGE_FILE;
    const CheckOptions check = {.strict = job->options->strict, .jobs = alone ? job->jobs : 1};
    ReadOptions read = job_read_options(job);
    Diagnostics diagnostics = job_diagnostics(job, scratch);
    Checked checked = {.diagnostics = &diagnostics};

    read.shelve = true;
    if (survey->baseline)
        diagnostics.limit = 0;
    checked.program = read_source(scratch, job->machine, written, &read, &diagnostics);
    check_program(scratch, checked.program, NULL, &check, &diagnostics);
    if (survey->recording)
        baseline_record(batch->recorded, scratch, &checked);
    if (survey->baseline)
        batch->findings.accepted += baseline_apply(
            survey->recording ? batch->recorded : survey->baseline, scratch, &checked);
    findings_add(&batch->findings, &diagnostics, checked.program, written);
}

/* Returns why it could not be read, or NULL. */
static const char *check_input(const Survey *survey, const flixsched_input *input, Batch *batch,
                               Arena *scratch)
{
    const Findings before = batch->findings;
    Source written;
    const char *problem = host_load(scratch, input, survey->job->jobs, &written);

    if (problem)
        return problem;
    check_file(survey, &written, batch, scratch);
    problem = host_doubt(scratch, &written);
    if (problem)
        findings_rewind(&batch->findings, before);
    return problem;
}

static void check_batch(void *context, uint32_t item, Worker *worker)
{
    const Survey *survey = context;
    const Job *job = survey->job;
    Batch *batch = &survey->batches[item];
    const uint64_t count = job->input_count, end = count * (item + 1) / survey->batch_count;

    batch->findings = (Findings){.arena = worker->keep,
                                 .limit = job->findings.limit,
                                 .for_sarif = job->options->format == FLIXSCHED_SARIF};
    if (survey->recording)
        batch->recorded = baseline_create(worker->keep);
    for (uint64_t i = count * item / survey->batch_count; i < end; i++) {
        const char *problem = check_input(survey, &job->inputs[i], batch, worker->scratch);

        if (problem)
            VEC_PUSH(worker->keep, batch->unreadable,
                     arena_string(worker->keep, problem, strlen(problem)));
        arena_reset(worker->scratch);
    }
}

/* False if a file could not be read. */
static bool survey_files(Job *job, Baseline *baseline, bool recording)
{
    Survey survey = {.job = job, .baseline = baseline, .recording = recording};
    bool complete = true;

    survey.batch_count = (uint32_t)MIN(job->input_count, (size_t)job->jobs * BATCHES_PER_JOB);
    survey.batches = NEW(job->arena, Batch, survey.batch_count);
    parallel_for(job->arena, job->jobs, survey.batch_count, check_batch, &survey);
    for (const Batch *batch = survey.batches; batch < survey.batches + survey.batch_count;
         batch++) {
        findings_merge(&job->findings, &batch->findings);
        if (recording)
            baseline_merge(baseline, batch->recorded);
        for (uint32_t i = 0; i < batch->unreadable.count; i++)
            job_refuse(job, "%s", batch->unreadable.at[i]);
        complete &= batch->unreadable.count == 0;
    }
    return complete;
}

/* False, with messages, if the options name a baseline that cannot be used. */
static bool load_baseline(Job *job, Baseline **baseline)
{
    Unit *unit = NEW(job->arena, Unit, 1);

    *baseline = NULL;
    if (!job->options->baseline)
        return true;
    if (!job_load(job, job->options->baseline, &unit->written))
        return false;
    unit->diagnostics = job_diagnostics(job, job->arena);
    *baseline = baseline_read(job->arena, &unit->written, &unit->diagnostics);
    if (!*baseline) {
        job_collect(job, unit);
        job_tell(job);
    }
    return *baseline != NULL;
}

static flixsched_status check_files(Job *job)
{
    const flixsched_options *options = job->options;
    Baseline *baseline;

    if (options->format > FLIXSCHED_SARIF)
        return job_refuse(job, "the format of findings must be text, json or sarif");
    if (!load_baseline(job, &baseline))
        return FLIXSCHED_INVALID;
    const bool complete = survey_files(job, baseline, false);

    if (options->format == FLIXSCHED_JSON)
        findings_write_json(&job->findings, job_output(job));
    else if (options->format == FLIXSCHED_SARIF)
        findings_write_sarif(&job->findings, options->root, job_output(job));
    else
        findings_write_text(&job->findings, (TextStyle){.colour = options->colour, .summary = true},
                            job_output(job));
    const flixsched_status status = job_deliver(job);
    return complete ? status : FLIXSCHED_INVALID;
}

static flixsched_status record_files(Job *job)
{
    Baseline *baseline;

    if (!load_baseline(job, &baseline))
        return FLIXSCHED_INVALID;
    if (!baseline)
        baseline = baseline_create(job->arena);
    if (!survey_files(job, baseline, true))
        return FLIXSCHED_INVALID;
    /* What is left is what no baseline can accept. */
    const flixsched_status status = job_tell(job);
    if (status == FLIXSCHED_OK)
        baseline_write(baseline, job_output(job));
    return status;
}

flixsched_status flixsched_check(const flixsched_input *inputs, size_t count,
                                 const flixsched_options *options, flixsched_result *result)
{
    return job_run((Job){.inputs = inputs, .input_count = count}, check_files, options, result);
}

flixsched_status flixsched_record_baseline(const flixsched_input *inputs, size_t count,
                                           const flixsched_options *options,
                                           flixsched_result *result)
{
    return job_run((Job){.inputs = inputs, .input_count = count}, record_files, options, result);
}
