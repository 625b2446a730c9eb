/* Where part of a result is undocumented, the run takes the likelier reading. It is then run
 * again with the other, and stands only if nothing that the user sees depends on the choice. */
#include "execute/run/simulator.h"

typedef struct Job {
    const Program *const *programs;
    size_t count;
    const RunOptions *options;
} Job;

static Simulator *simulate(Arena *arena, const Job *job, OpcodeId other_reading,
                           Diagnostics *diagnostics)
{
    Simulator *simulator = NEW(arena, Simulator, 1);

    simulator->arena = arena;
    simulator->options = job->options;
    simulator->diagnostics = diagnostics;
    simulator->result.console.text = "";
    if (!simulator_prepare(simulator, job->programs, job->count))
        return simulator;
    simulator->cpu.other_reading = other_reading;
    simulator_run(simulator);
    if (simulator->result.status != RUN_FAILED)
        simulator_outputs(simulator, true);
    return simulator;
}

static bool same_output(const RunOutput *a, const RunOutput *b)
{
    return a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}

static bool same_result(const RunResult *a, const RunResult *b)
{
    if (a->status != b->status || a->exit_status != b->exit_status || a->cycles != b->cycles ||
        !same_output(&a->console, &b->console))
        return false;
    for (size_t i = 0; a->outputs[i].bytes; i++)
        if (!same_output(&a->outputs[i], &b->outputs[i]))
            return false;
    return true;
}

static bool reading_matters(Arena *arena, Job job, OpcodeId opcode, const RunResult *first)
{
    Arena *scratch = arena_child(arena);
    Diagnostics unheard = {.arena = scratch};
    RunOptions quiet = *job.options;

    quiet.trace = NULL;
    quiet.textless_outputs = SIZE_MAX;
    job.options = &quiet;
    const bool matters = !same_result(first, &simulate(scratch, &job, opcode, &unheard)->result);

    arena_destroy(scratch);
    return matters;
}

static void blame_assumption(Simulator *simulator, const Job *job)
{
    const Assumption *blamed = simulator->assumptions.at;

    while (blamed + 1 < simulator->assumptions.at + simulator->assumptions.count &&
           !reading_matters(simulator->arena, *job, blamed->op->opcode, &simulator->result))
        blamed++;
    diagnose(simulator->diagnostics, RULE_RUN, SEVERITY_ERROR, &blamed->program->source,
             blamed->op->span,
             "the output depends on a part of what '%s' does that is not published",
             opcode_name(blamed->program->machine, blamed->op->opcode));
    simulator->result.status = RUN_FAILED;
    simulator->result.console.size = 0;
    simulator->result.console.text = "";
}

RunResult run_programs(Arena *arena, const Program *const *programs, size_t count,
                       const RunOptions *options, Diagnostics *diagnostics)
{
    const Job job = {programs, count, options};

    if (!count)
        return (RunResult){.status = RUN_BAD_REQUEST, .complaint = "there is no file to run"};
    Simulator *simulator = simulate(arena, &job, OPCODE_UNKNOWN, diagnostics);

    if (simulator->assumptions.count && simulator->result.status != RUN_FAILED &&
        reading_matters(arena, job, EVERY_OPCODE, &simulator->result))
        blame_assumption(simulator, &job);
    return simulator->result;
}
