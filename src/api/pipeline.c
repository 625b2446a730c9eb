#include "api/pipeline.h"

#include "api/piecework.h"

#include <stdlib.h>

enum { ATTEMPT_LIMIT = 6 };

/* One more than the highest number in a label of an earlier run. */
static uint64_t unused_label(const Symbols *symbols)
{
    const size_t length = strlen(PIPELINE_LABEL);
    uint64_t unused = 1;

    for (const Symbol *symbol = symbols->at; symbol < symbols->at + symbols->count; symbol++)
        if (!strncmp(symbol->name, PIPELINE_LABEL, length)) {
            const uint64_t number = strtoull(symbol->name + length, NULL, 10);

            unused = number < UINT32_MAX ? MAX(unused, number + 1) : unused;
        }
    return unused;
}

static bool fetch_input(const Brief *brief)
{
    source_whole(&brief->input->source);
    return !source_is_stale(&brief->input->source);
}

/* False if the input's file changed while its text was put away. */
static bool draft_and_read(Arena *arena, const Brief *brief, Draft *draft)
{
    if (fetch_input(brief) && draft_in_pieces(arena, brief, draft))
        return true;
    if (!fetch_input(brief))
        return false;
    *draft = draft_propose(arena, brief);
    draft_read(arena, brief, draft);
    return true;
}

static void report_unreadable(const Brief *brief, Draft *draft, Diagnostics *diagnostics)
{
    diagnostics_sort(&draft->unreadable);
    const Diagnostic *first = draft->unreadable.kept.at[0];
    Diagnostic *diagnostic =
        diagnose(diagnostics, RULE_SCHEDULE, SEVERITY_ERROR, &brief->input->source, (Span){0, 0},
                 "the schedule would not assemble: %s", first->message);
    diagnostic_note(diagnostics, diagnostic, first->source, first->span,
                    "in this line of the schedule");
}

static Scheduled accept(const Brief *brief, const Draft *draft, const Audit *audit)
{
    const Tallies *tallies = &draft->tallies;
    Scheduled scheduled = {.output = draft->program,
                           .text = draft->text,
                           .cycles_before = tallies->cycles_before,
                           .cycles_after = tallies->cycles_after +
                                           (uint64_t)(tallies->counts.pipelined_cycles + 0.5),
                           .bytes_before = program_bytes(brief->input),
                           .bytes_after = program_bytes(draft->program),
                           .regions = audit->regions,
                           .counts = tallies->counts};

    for (FunctionId id = 0; id < brief->input->functions.count; id++)
        scheduled.kept_functions += brief->setbacks.frozen[id];
    return scheduled;
}

/* Whether this try is the last, good or bad. If not, the next one will attempt less. */
static bool attempt(Arena *arena, Brief *brief, bool is_last, Diagnostics *diagnostics,
                    Scheduled *result)
{
    Draft draft;

    if (!draft_and_read(arena, brief, &draft))
        return true;
    if (draft.said.count[SEVERITY_ERROR]) {
        diagnostics_merge(diagnostics, &draft.said);
        return true;
    }
    if (draft.unreadable.count[SEVERITY_ERROR]) {
        is_last |= brief->cautious;
        if (is_last)
            report_unreadable(brief, &draft, diagnostics);
        brief->cautious = true;
        return is_last;
    }
    const Audit audit = audit_schedule(arena, brief->input, &brief->liveness, draft.program,
                                       brief->options->jobs, &brief->setbacks, diagnostics);
    if (audit.passed) {
        *result = accept(brief, &draft, &audit);
        diagnostics_merge(diagnostics, &draft.said);
    } else if (is_last && !diagnostics->count[SEVERITY_ERROR])
        diagnose(diagnostics, RULE_SCHEDULE, SEVERITY_ERROR, &brief->input->source, (Span){0, 0},
                 "no schedule could be confirmed; please report this as a fault of flixsched");
    return audit.passed || diagnostics->count[SEVERITY_ERROR];
}

Scheduled pipeline_schedule(Arena *arena, const Program *input, const ReadOptions *read_options,
                            const ScheduleOptions *options, int spool, Diagnostics *diagnostics)
{
    Scheduled result = {0};

    if (input->listing)
        diagnose(diagnostics, RULE_SCHEDULE, SEVERITY_ERROR, &input->source, (Span){0, 0},
                 "a disassembly can be checked but not scheduled, as it would not assemble");
    if (diagnostics->count[SEVERITY_ERROR])
        return result;
    Brief brief = {.input = input,
                   .liveness = liveness_compute(arena, input),
                   .read_options = read_options,
                   .options = options,
                   .permits = permits_learn(arena, input, options->trust_likely),
                   .setbacks = {NEW(arena, bool, input->functions.count),
                                NEW(arena, bool, input->functions.count)},
                   .first_label = unused_label(&input->symbols),
                   .spool = spool};

    for (unsigned number = 1;; number++) {
        Arena *own = arena_child(arena);

        if (attempt(own, &brief, number == ATTEMPT_LIMIT, diagnostics, &result))
            return result;
        arena_destroy(own);
    }
}
