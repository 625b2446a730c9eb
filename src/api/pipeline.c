#include "api/pipeline.h"

#include "api/audit.h"
#include "program/pairing.h"
#include "schedule/finish.h"
#include "schedule/reach.h"

enum { ATTEMPT_LIMIT = 6, BUBBLE_ROUNDS = 8, EDGE_ROUNDS = 3 };

/* One try at the whole file. */
typedef struct {
    Arena *arena;
    Arena *home; /* Holds the current program and what is known of it, unless that is the input. */
    const Program *input;
    const Liveness *input_liveness;
    ReadOptions read_options;
    Pass pass;
    const Setbacks *setbacks;
    bool cautious;
    const Timing *timing;
    Diagnostics unreadable; /* What the reader made of our own text. */
    Scheduled result;
} Draft;

/* Reads a text that lives in `home`, and lets go of the program before it. */
static void read_back(Draft *draft, Arena *home, Text text)
{
    arena_destroy(draft->home);
    draft->home = draft->pass.arena = home;
    draft->unreadable = (Diagnostics){.arena = home, .limit = 1};
    draft->pass.program =
        read_program(home, draft->input->machine, draft->input->source.name, text.at, text.count,
                     &draft->read_options, &draft->unreadable);
    draft->pass.liveness = NULL;
    draft->pass.tight =
        draft->cautious ? reach_tight_blocks(home, draft->pass.program, draft->pass.options) : NULL;
    draft->timing = NULL;
}

static bool revise(Draft *draft, Edits edits)
{
    if (edits.count == 0 || draft->unreadable.count[SEVERITY_ERROR])
        return false;
    Arena *home = arena_child(draft->arena);
    read_back(draft, home, edits_apply(home, &draft->pass.program->source, &edits));
    return true;
}

static const Timing *timing_of(Draft *draft)
{
    if (!draft->timing)
        draft->timing = timing_compute(draft->home, draft->pass.program, draft->pass.options->jobs);
    return draft->timing;
}

/* Pipelining may drop reads, but the audit holds each region to what was live in the input. */
static const Liveness *liveness_after_pipelining(const Draft *draft)
{
    const Program *program = draft->pass.program;
    const Pairing pairing = pairing_compute(draft->home, draft->input, program);
    RegSet *kept = NEW(draft->home, RegSet, program->blocks.count);
    Liveness *liveness = NEW(draft->home, Liveness, 1);

    for (uint32_t i = 0; i < pairing.regions.count; i++) {
        const Region *region = &pairing.regions.at[i];

        if (region->count[BEFORE] && region->count[AFTER])
            kept[region->first[AFTER]] = draft->input_liveness->in[region->first[BEFORE]];
    }
    *liveness = liveness_compute_keeping(draft->home, program, kept);
    return liveness;
}

/* The pipeliner only adds code, so it skips the functions in which something must not grow. */
static Edits pipeline_loops(const Pass *pass, const Setbacks *setbacks)
{
    const Program *program = pass->program;
    bool *skipped =
        arena_copy(pass->arena, setbacks->unpipelined, program->functions.count, sizeof(bool));
    Pass loops = *pass;

    for (BlockId id = 0; id < program->blocks.count && pass->tight; id++)
        skipped[program->blocks.at[id].function] |= pass->tight[id];
    loops.frozen = skipped;
    return schedule_loops(&loops);
}

static uint64_t cycles_of(const Timing *timing, const Program *program)
{
    uint64_t cycles = 0;

    for (BlockId id = 0; id < program->blocks.count; id++)
        cycles += timing_block_cycles(timing, id);
    return cycles;
}

/* A pipelined loop counts as the block that enters it and one iteration of its steady state. */
static uint64_t scheduled_cycles(Draft *draft)
{
    const Program *program = draft->pass.program;
    const Timing *timing = timing_of(draft);

    if (draft->result.counts.pipelined_loops == 0)
        return cycles_of(timing, program);
    const Pairing pairing = pairing_compute(draft->home, draft->input, program);
    uint64_t cycles = (uint64_t)(draft->result.counts.pipelined_cycles + 0.5);
    for (uint32_t i = 0; i < pairing.regions.count; i++)
        if (pairing.regions.at[i].count[AFTER])
            cycles += timing_block_cycles(timing, pairing.regions.at[i].first[AFTER]);
    return cycles;
}

static void widen_branches(Draft *draft)
{
    if (draft->pass.options->level > 0)
        revise(draft, reach_widen(&draft->pass));
}

/* A serial schedule is bundled too, as its cycles are those of the bundles. */
static void schedule_all_blocks(Draft *draft)
{
    Edits serial = {0};
    const Edits bundled = schedule_blocks(&draft->pass, &serial);
    Arena *home = draft->pass.options->serial ? arena_child(draft->arena) : NULL;
    const Text text = home ? edits_apply(home, &draft->pass.program->source, &serial) : (Text){0};

    revise(draft, bundled);
    widen_branches(draft);
    draft->result.cycles_after = scheduled_cycles(draft);
    if (home)
        read_back(draft, home, text);
}

static void propose(Draft *draft)
{
    Pass *pass = &draft->pass;
    const ScheduleOptions *options = pass->options;

    if (options->level >= 2 && revise(draft, pipeline_loops(pass, draft->setbacks)))
        pass->liveness = liveness_after_pipelining(draft);
    if (draft->unreadable.count[SEVERITY_ERROR])
        return;
    schedule_all_blocks(draft);
    for (unsigned round = 0; options->bubbles && round < BUBBLE_ROUNDS; round++) {
        if (!revise(draft, finish_bubbles(pass, timing_of(draft), round < EDGE_ROUNDS)) &&
            round >= EDGE_ROUNDS)
            break;
        if (!options->serial)
            widen_branches(draft);
    }
    draft->read_options.keep_asides = false;
    revise(draft, finish_allow(pass, timing_of(draft)));
}

static uint64_t bytes_of(const Program *program)
{
    uint64_t bytes = 0;

    for (BundleId id = 0; id < program->bundles.count; id++)
        bytes += program->bundles.at[id].bytes;
    return bytes;
}

static void report_unreadable(Draft *draft, Diagnostics *diagnostics)
{
    diagnostics_sort(&draft->unreadable);
    const Diagnostic *first = draft->unreadable.kept.at[0];
    Diagnostic *diagnostic =
        diagnose(diagnostics, RULE_SCHEDULE, SEVERITY_ERROR, &draft->input->source, (Span){0, 0},
                 "the schedule would not assemble: %s", first->message);
    diagnostic_note(diagnostics, diagnostic, first->source, first->span,
                    "in this line of the schedule");
}

/* Whether the draft is the last, good or bad. If not, the next one will attempt less. */
static bool settle(Draft *draft, bool is_last, Diagnostics *diagnostics)
{
    if (draft->pass.diagnostics->count[SEVERITY_ERROR]) {
        diagnostics_merge(diagnostics, draft->pass.diagnostics);
        return true;
    }
    if (draft->unreadable.count[SEVERITY_ERROR]) {
        if (draft->cautious || is_last)
            report_unreadable(draft, diagnostics);
        return draft->cautious || is_last;
    }
    const Audit audit =
        audit_schedule(draft->arena, draft->input, draft->input_liveness, draft->pass.program,
                       draft->pass.options->jobs, draft->setbacks, diagnostics);
    if (audit.passed) {
        draft->result.output = draft->pass.program;
        draft->result.regions = audit.regions;
        diagnostics_merge(diagnostics, draft->pass.diagnostics);
    } else if (is_last && !diagnostics->count[SEVERITY_ERROR])
        diagnose(diagnostics, RULE_SCHEDULE, SEVERITY_ERROR, &draft->input->source, (Span){0, 0},
                 "no schedule could be confirmed; please report this as a fault of flixsched");
    return audit.passed || diagnostics->count[SEVERITY_ERROR];
}

/* Errors in the scheduler's own copy of the text are moved to the user's lines by an -O0 pass. */
static void locate_in_input(Draft *draft, const Pass *fresh)
{
    const ScheduleOptions in_order = {.serial = fresh->options->serial,
                                      .trust_likely = fresh->options->trust_likely};
    Pass pass = *fresh;

    pass.options = &in_order;
    pass.arena = draft->arena;
    *pass.diagnostics = (Diagnostics){.arena = draft->arena};
    schedule_blocks(&pass, &(Edits){0});
}

Scheduled pipeline_schedule(Arena *arena, const Program *input, const ReadOptions *read_options,
                            const ScheduleOptions *options, Diagnostics *diagnostics)
{
    if (input->listing)
        diagnose(diagnostics, RULE_SCHEDULE, SEVERITY_ERROR, &input->source, (Span){0, 0},
                 "a disassembly can be checked but not scheduled, as it would not assemble");
    if (diagnostics->count[SEVERITY_ERROR])
        return (Scheduled){0};
    const Liveness liveness = liveness_compute(arena, input);
    const Permits *permits = permits_learn(arena, input, options->trust_likely);
    const Setbacks setbacks = {NEW(arena, bool, input->functions.count),
                               NEW(arena, bool, input->functions.count)};
    bool cautious = false;

    for (unsigned attempt = 1;; attempt++) {
        Arena *own = arena_child(arena);
        Diagnostics said = {.arena = own};
        Draft draft = {.arena = own,
                       .home = arena_child(own),
                       .input = input,
                       .input_liveness = &liveness,
                       .read_options = *read_options,
                       .setbacks = &setbacks,
                       .cautious = cautious};
        const Pass fresh = {draft.home,
                            input,
                            &liveness,
                            options,
                            permits,
                            setbacks.frozen,
                            cautious ? reach_tight_blocks(own, input, options) : NULL,
                            &said,
                            &draft.result.counts};

        draft.pass = fresh;
        draft.read_options.flat = true;
        draft.result.cycles_before = cycles_of(timing_of(&draft), input);
        propose(&draft);
        if (said.count[SEVERITY_ERROR])
            locate_in_input(&draft, &fresh);
        if (settle(&draft, attempt == ATTEMPT_LIMIT, diagnostics)) {
            draft.result.bytes_before = bytes_of(input);
            draft.result.bytes_after = bytes_of(draft.pass.program);
            for (FunctionId id = 0; id < input->functions.count; id++)
                draft.result.kept_functions += setbacks.frozen[id];
            return draft.result;
        }
        cautious |= draft.unreadable.count[SEVERITY_ERROR] > 0;
        arena_destroy(own);
    }
}
