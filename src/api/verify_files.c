#include "api/verify_files.h"

#include "api/long_jumps.h"
#include "base/parallel.h"
#include "execute/witness.h"
#include "prove/prove.h"
#include "prove/statics.h"

/* A search that finds nothing is slow, so searching stops after a batch in which this many have
 * been made in all. Batches keep the result the same on any number of threads. */
enum { SEARCH_BATCH = 32, VAIN_SEARCH_LIMIT = 32 };

typedef struct Outcome {
    Verdict verdict;
    Proof proof;
    Witness witness;
} Outcome;

typedef struct Verifier {
    Arena *arena;
    Pairing pairing;
    Liveness liveness;
    VEC(FunctionId) batch;
    Outcome *outcomes; /* By function of BEFORE. */
    Diagnostics *diagnostics;
    Verification result;
} Verifier;

static Proof keep_proof(Arena *keep, Proof proof)
{
    if (proof.reason != NULL)
        proof.reason = arena_string(keep, proof.reason, strlen(proof.reason));
    if (proof.annotations.count > 0)
        proof.annotations.at = arena_copy(keep, proof.annotations.at, proof.annotations.count,
                                          sizeof *proof.annotations.at);
    if (proof.guessed_opcodes.count > 0)
        proof.guessed_opcodes.at = arena_copy(keep, proof.guessed_opcodes.at,
                                              proof.guessed_opcodes.count, sizeof(OpcodeId));
    return proof;
}

static bool has_counterpart(const Pairing *pairing, FunctionId function)
{
    return pairing->first_region[function] < pairing->first_region[function + 1];
}

static void prove_one(void *context, uint32_t function, Worker *worker)
{
    const Verifier *verifier = context;
    Outcome *outcome = &verifier->outcomes[function];

    outcome->proof = keep_proof(worker->keep, prove_function(worker->scratch, &verifier->pairing,
                                                             &verifier->liveness, function));
    outcome->verdict = outcome->proof.proved ? VERDICT_PROVED : VERDICT_UNDECIDED;
}

static void search_one(void *context, uint32_t item, Worker *worker)
{
    const Verifier *verifier = context;
    const FunctionId function = verifier->batch.at[item];
    Outcome *outcome = &verifier->outcomes[function];
    if (worker->state == NULL)
        worker->state = refuter_create(worker->keep, &verifier->pairing, &verifier->liveness);
    if (refute_function(worker->state, function, outcome->proof.region, &outcome->witness))
        outcome->verdict = VERDICT_REFUTED;
}

/* Looks for witnesses in the functions that were proved, or in those that were not. */
static void search(Verifier *verifier, bool proved, unsigned jobs)
{
    const uint32_t count = verifier->pairing.program[BEFORE]->functions.count;
    unsigned in_vain = 0;

    for (FunctionId id = 0; id < count && in_vain < VAIN_SEARCH_LIMIT;) {
        for (verifier->batch.count = 0; id < count && verifier->batch.count < SEARCH_BATCH; id++)
            if (verifier->outcomes[id].proof.proved == proved &&
                has_counterpart(&verifier->pairing, id))
                VEC_PUSH(verifier->arena, verifier->batch, id);
        parallel_for(verifier->arena, jobs, verifier->batch.count, search_one, verifier);
        for (uint32_t i = 0; i < verifier->batch.count; i++)
            in_vain += verifier->outcomes[verifier->batch.at[i]].verdict != VERDICT_REFUTED;
    }
}

/* A finding at the place in AFTER, with a note of the one in BEFORE; either may be empty. */
static Diagnostic *report(const Verifier *verifier, Verdict verdict, const Span span[SIDE_COUNT],
                          const char *message)
{
    const Program *const *program = verifier->pairing.program;
    const Side side = span[AFTER].end == 0 && span[BEFORE].end != 0 ? BEFORE : AFTER;
    Diagnostic *diagnostic =
        diagnose(verifier->diagnostics, RULE_VERIFY,
                 verdict == VERDICT_REFUTED ? SEVERITY_ERROR : SEVERITY_WARNING,
                 &program[side]->source, span[side], "%s", message);

    if (side == AFTER && span[BEFORE].end != 0)
        diagnostic_note(verifier->diagnostics, diagnostic, &program[BEFORE]->source, span[BEFORE],
                        "the original is here");
    return diagnostic;
}

static void worsen(Verification *result, Verdict verdict)
{
    if (result->verdict != VERDICT_REFUTED && verdict != VERDICT_PROVED)
        result->verdict = verdict;
}

static void report_function(Verifier *verifier, FunctionId function)
{
    const Program *before = verifier->pairing.program[BEFORE];
    const Outcome *outcome = &verifier->outcomes[function];
    const char *name = function_name(before, function);
    const SymbolId symbol = before->functions.at[function].symbol;
    Verdict verdict = outcome->verdict;

    if (verdict == VERDICT_PROVED) {
        verifier->result.regions += verifier->pairing.first_region[function + 1] -
                                    verifier->pairing.first_region[function] -
                                    outcome->proof.joined;
    } else if (verdict == VERDICT_REFUTED) {
        const Difference *difference = &outcome->witness.difference;
        Diagnostic *diagnostic =
            report(verifier, verdict, difference->span,
                   arena_printf(verifier->arena, "%s differs: %s", name, difference->what));

        diagnostic_note(verifier->diagnostics, diagnostic, NULL, (Span){0}, "on the input %s",
                        outcome->witness.input);
    } else if (symbol != NONE && statics_lost_export(&verifier->pairing, symbol)) {
        verdict = VERDICT_REFUTED; /* It is reported among the symbols. */
    } else {
        report(verifier, verdict, outcome->proof.span,
               arena_printf(verifier->arena, "%s is neither proved nor refuted: %s", name,
                            outcome->proof.reason));
    }
    verifier->result.functions[verdict]++;
    worsen(&verifier->result, verdict);
}

static void assume(Verifier *verifier, Span span, const char *message)
{
    verifier->result.assumptions++;
    diagnose(verifier->diagnostics, RULE_VERIFY, SEVERITY_NOTE,
             &verifier->pairing.program[BEFORE]->source, span, "the proof assumes %s", message);
}

static const char *describe_annotation(const Verifier *verifier, const Annotation *annotation)
{
    const Machine *machine = verifier->pairing.program[BEFORE]->machine;
    Text text = {.arena = verifier->arena};
    const RegSet listed = {{annotation->value}};
    const char *joint = "noalias ";

    if (annotation->kind == ANNOTATION_TRIPS)
        return arena_printf(verifier->arena, "trips %u", annotation->value);
    REGSET_EACH (reg, &listed) {
        text_printf(&text, "%s%s", joint, register_name(machine, reg));
        joint = ", ";
    }
    return text_string(&text);
}

/* The ABI and each guessed opcode are listed once, at the first function that needs them. */
static void report_assumptions(Verifier *verifier)
{
    const Program *before = verifier->pairing.program[BEFORE];
    bool *listed = NEW(verifier->arena, bool, OPCODE_LIMIT), abi_listed = false;

    for (FunctionId id = 0; id < before->functions.count; id++) {
        const Proof *proof = &verifier->outcomes[id].proof;
        const SymbolId symbol = before->functions.at[id].symbol;
        const Span place = symbol == NONE ? (Span){0} : before->symbols.at[symbol].span;

        for (uint32_t i = 0; i < proof->annotations.count; i++)
            assume(verifier, proof->annotations.at[i]->span,
                   describe_annotation(verifier, proof->annotations.at[i]));
        if (proof->used_abi && !abi_listed)
            assume(verifier, place,
                   "the ABI: no caller relies on the scratch registers after a global function "
                   "returns");
        abi_listed |= proof->used_abi;
        for (uint32_t i = 0; i < proof->guessed_opcodes.count; i++) {
            const OpcodeId opcode = proof->guessed_opcodes.at[i];

            if (!listed[opcode])
                assume(verifier, place,
                       arena_printf(verifier->arena, "the guessed operand list of %s",
                                    opcode_name(before->machine, opcode)));
            listed[opcode] = true;
        }
    }
}

Verification verify_files(Arena *arena, const Program *before, const Program *after, unsigned jobs,
                          Diagnostics *diagnostics)
{
    Verifier verifier = {
        arena, pairing_compute(arena, before, after), liveness_compute(arena, before),
        .outcomes = NEW(arena, Outcome, before->functions.count), .diagnostics = diagnostics};
    Discrepancies discrepancies = statics_compare(arena, &verifier.pairing);

    long_jumps_compare(arena, &verifier.pairing, &discrepancies);
    for (uint32_t i = 0; i < discrepancies.count; i++) {
        const Discrepancy *found = &discrepancies.at[i];
        const Verdict verdict = found->certain ? VERDICT_REFUTED : VERDICT_UNDECIDED;

        report(&verifier, verdict, found->span, found->what);
        worsen(&verifier.result, verdict);
    }
    parallel_for(arena, jobs, before->functions.count, prove_one, &verifier);
    search(&verifier, false, jobs);
    /* Proofs take the data to be the same; where it is not, a run may show that it matters. */
    if (verifier.result.verdict == VERDICT_UNDECIDED)
        search(&verifier, true, jobs);
    for (FunctionId id = 0; id < before->functions.count; id++)
        report_function(&verifier, id);
    if (verifier.result.verdict == VERDICT_PROVED)
        report_assumptions(&verifier);
    return verifier.result;
}
