/* Verifies one file against another, and words the verdict. */
#include "api/job.h"

#include "api/verify_files.h"

#include <inttypes.h>

static flixsched_status write_verdict(const Verification *verification, Text *out)
{
    const uint32_t *functions = verification->functions;

    if (verification->verdict == VERDICT_PROVED) {
        text_printf(
            out, "proved: %" PRIu32 " function%s, %" PRIu32 " region%s, %" PRIu32 " assumption%s\n",
            functions[VERDICT_PROVED], plural(functions[VERDICT_PROVED]), verification->regions,
            plural(verification->regions), verification->assumptions,
            plural(verification->assumptions));
        return FLIXSCHED_OK;
    }
    const bool refuted = verification->verdict == VERDICT_REFUTED;

    text_printf(out,
                "%s: %" PRIu32 " function%s different, %" PRIu32 " not decided, %" PRIu32
                " the same\n",
                refuted ? "refuted" : "undecided", functions[VERDICT_REFUTED],
                plural(functions[VERDICT_REFUTED]), functions[VERDICT_UNDECIDED],
                functions[VERDICT_PROVED]);
    return refuted ? FLIXSCHED_FINDINGS : FLIXSCHED_UNDECIDED;
}

static flixsched_status verify_pair(Job *job)
{
    ReadOptions read = job_read_options(job);

    read.keep_data = true;
    Unit *before = job_read(job, &job->inputs[0], &read);
    Unit *after = job_read(job, &job->inputs[1], &read);
    if (!before || !after)
        return FLIXSCHED_INVALID;
    job_collect(job, before);
    job_collect(job, after);
    job_tell(job);
    if (job->result->errors)
        return FLIXSCHED_FINDINGS;

    /* With no limit, as a proof is only as good as its whole list of assumptions. */
    Diagnostics reasons = {.arena = job->arena};
    const Verification verification =
        verify_files(job->arena, before->program, after->program, job->jobs, &reasons);

    job->findings = (Findings){
        .arena = job->arena,
        .limit = verification.verdict == VERDICT_PROVED ? 0 : job->options->max_findings};
    findings_add(&job->findings, &reasons, NULL, NULL);
    findings_write_text(&job->findings, (TextStyle){.colour = job->options->colour},
                        job_output(job));
    job_deliver(job);
    return write_verdict(&verification, &job->output);
}

flixsched_status flixsched_verify(const flixsched_input *before, const flixsched_input *after,
                                  const flixsched_options *options, flixsched_result *result)
{
    const flixsched_input none = {0};
    const flixsched_input inputs[] = {before ? *before : none, after ? *after : none};

    return job_run((Job){.inputs = inputs, .input_count = COUNT_OF(inputs)}, verify_pair, options,
                   result);
}
