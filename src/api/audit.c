#include "api/audit.h"

#include "base/parallel.h"
#include "check/check.h"
#include "execute/confirm.h"
#include "prove/prove.h"
#include "schedule/schedule.h"

typedef struct {
    const char *reason; /* NULL if nothing is wrong. */
    Span span;
} Fault;

typedef struct {
    Pairing pairing;
    const Liveness *liveness;
    Fault *faults; /* By function. */
} Auditor;

static Span function_span(const Program *program, FunctionId id)
{
    const Function *function = &program->functions.at[id];

    return function->block_count
               ? block_bundles(program, &program->blocks.at[function->first_block])->span
               : (Span){0, 0};
}

static void confirm_one(void *context, uint32_t function, Worker *worker)
{
    Auditor *auditor = context;
    Fault *fault = &auditor->faults[function];
    Difference difference;

    if (fault->reason)
        return;
    if (!worker->state)
        worker->state = confirmer_create(worker->keep, &auditor->pairing, auditor->liveness);
    if (!confirm_function(worker->state, function, &difference))
        *fault = (Fault){arena_printf(worker->keep, "ran differently: %s", difference.what),
                         difference.span[BEFORE]};
}

static void prove_one(void *context, uint32_t function, Worker *worker)
{
    Auditor *auditor = context;
    Fault *fault = &auditor->faults[function];

    if (fault->reason)
        return;
    const Proof proof =
        prove_function(worker->scratch, &auditor->pairing, auditor->liveness, function);
    if (!proof.proved)
        *fault = (Fault){arena_printf(worker->keep, "could not be proved: %s", proof.reason),
                         proof.span[BEFORE]};
}

static Diagnostics errors_in(Arena *arena, const Program *program, unsigned jobs)
{
    const CheckOptions options = {.skipped = WARNING_RULES | RULE_BIT(RULE_BUDGET), .jobs = jobs};
    Diagnostics errors = {.arena = arena};

    check_program(arena, program, NULL, &options, &errors);
    diagnostics_sort(&errors);
    return errors;
}

/* An error that outlasts scheduling is the input's if the same function broke the same rule. */
static void blame(Arena *arena, Auditor *auditor, const Diagnostics *errors,
                  Diagnostics *diagnostics)
{
    const Program *input = auditor->pairing.program[BEFORE],
                  *output = auditor->pairing.program[AFTER];
    const Diagnostics inherited = errors_in(diagnostics->arena, input, 1);
    uint32_t *broken = NEW(arena, uint32_t, input->functions.count);

    for (uint32_t i = 0; i < errors->kept.count; i++) {
        const Diagnostic *error = errors->kept.at[i];
        const FunctionId id =
            MIN(output->blocks.at[block_holding(output, error->span.begin)].function,
                input->functions.count - 1);

        broken[id] |= RULE_BIT(error->rule);
        auditor->faults[id] = (Fault){arena_printf(arena, "broke a rule: %s", error->message),
                                      function_span(input, id)};
    }
    for (uint32_t i = 0; i < inherited.kept.count; i++) {
        const Diagnostic *error = inherited.kept.at[i];
        const Block *block = &input->blocks.at[block_holding(input, error->span.begin)];
        Diagnostic *copy = NULL;

        if (broken[block->function] & RULE_BIT(error->rule))
            copy = diagnostic_open(diagnostics, error->rule, error->severity, error->source,
                                   error->span);
        if (copy)
            *copy = *error;
        if (block->flags & BLOCK_PROTECTED)
            diagnostic_note(diagnostics, copy, NULL, error->span,
                            "this code is protected, so it cannot be mended");
    }
}

static bool has_pipelined_loop(const Program *program, FunctionId id)
{
    const Function *function = &program->functions.at[id];

    for (uint32_t i = 0; i < function->block_count; i++) {
        const SymbolId label = program->blocks.at[function->first_block + i].label;

        if (label != NONE &&
            !strncmp(program->symbols.at[label].name, PIPELINE_LABEL, strlen(PIPELINE_LABEL)))
            return true;
    }
    return false;
}

static void set_back(const Auditor *auditor, FunctionId id, const Setbacks *setbacks,
                     Diagnostics *diagnostics)
{
    const Program *input = auditor->pairing.program[BEFORE],
                  *output = auditor->pairing.program[AFTER];
    const Fault *fault = &auditor->faults[id];
    const bool was_pipelined = !setbacks->unpipelined[id] && id < output->functions.count &&
                               has_pipelined_loop(output, id);
    Diagnostic *finding = diagnose(
        diagnostics, RULE_SCHEDULE, setbacks->frozen[id] ? SEVERITY_ERROR : SEVERITY_WARNING,
        &input->source, fault->span, "%s is %s, as its schedule %s", function_name(input, id),
        was_pipelined ? "not pipelined" : "left in its order", fault->reason);

    diagnostic_note(diagnostics, finding, NULL, fault->span,
                    "this is a fault of flixsched; please report it");
    setbacks->unpipelined[id] = true;
    setbacks->frozen[id] |= !was_pipelined;
}

Audit audit_schedule(Arena *arena, const Program *input, const Liveness *liveness,
                     const Program *output, unsigned jobs, const Setbacks *setbacks,
                     Diagnostics *diagnostics)
{
    Auditor auditor = {pairing_compute(arena, input, output), liveness,
                       NEW(arena, Fault, input->functions.count)};
    const Diagnostics errors = errors_in(arena, output, jobs);
    Audit audit = {errors.kept.count == 0, auditor.pairing.regions.count};

    if (errors.kept.count)
        blame(arena, &auditor, &errors, diagnostics);
    if (diagnostics->count[SEVERITY_ERROR])
        return audit;
    /* One after the other, as each is faster with the caches and branch predictors to itself. */
    parallel_for(arena, jobs, input->functions.count, confirm_one, &auditor);
    parallel_for(arena, jobs, input->functions.count, prove_one, &auditor);
    for (FunctionId id = 0; id < input->functions.count; id++) {
        if (auditor.faults[id].reason) {
            set_back(&auditor, id, setbacks, diagnostics);
            audit.passed = false;
        }
    }
    return audit;
}
