/* Schedules files, breaks each schedule in seeded ways, and sets the prover against the executor.
 * usage: mutants COUNT SEED FILE...
 * It fails if a mutant is proved although the executor tells it from the original. */
#include "api/pipeline.h"
#include "base/hash.h"
#include "execute/witness.h"
#include "prove/prove.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Tally {
    unsigned mutants, proved, told_apart, refuted, unsound;
} Tally;

typedef struct Subject {
    const Program *original, *schedule;
    Liveness liveness;
} Subject;

typedef struct Mutation {
    Arena *arena;
    const Program *program;
    uint64_t *seed;
    const Bundle *bundle;
    const Op *op;
    Edits edits;
} Mutation;

static const ReadOptions read_options = {.keep_asides = true, .keep_data = true};

static void replace(Mutation *mutation, Span span, const char *text)
{
    VEC_PUSH(mutation->arena, mutation->edits, (Edit){span, text, (uint32_t)strlen(text)});
}

static const char *text_of(const Mutation *mutation, const Op *op)
{
    Text text = {.arena = mutation->arena};

    print_op(mutation->program, op, &text);
    return text_string(&text);
}

static void rewrite(Mutation *mutation, Op op)
{
    op.flags |= OP_REWRITTEN;
    replace(mutation, mutation->op->span, text_of(mutation, &op));
}

/* One of the operation's operands of this kind, or NO_OPERAND. */
static unsigned some_operand(const Mutation *mutation, OperandKind kind)
{
    const Opcode *info = op_info(mutation->program->machine, mutation->op);
    const unsigned operand = random_below(mutation->seed, MAX(1, info->operand_count));

    return operand < info->operand_count && info->operand[operand].kind == kind ? operand
                                                                                : NO_OPERAND;
}

static void swap(Mutation *mutation)
{
    const Program *program = mutation->program;
    const size_t index =
        (size_t)(mutation->op - program->ops.at) + 1 + random_below(mutation->seed, 8);

    if (index >= program->ops.count)
        return;
    replace(mutation, mutation->op->span, text_of(mutation, &program->ops.at[index]));
    replace(mutation, program->ops.at[index].span, text_of(mutation, mutation->op));
}

static void drop(Mutation *mutation)
{
    replace(mutation, mutation->op->span, "nop");
}

static void duplicate(Mutation *mutation)
{
    const uint32_t end = mutation->bundle->span.end;

    replace(mutation, (Span){end, end},
            arena_printf(mutation->arena, "\n\t%s", text_of(mutation, mutation->op)));
}

static void change_register(Mutation *mutation)
{
    const Machine *machine = mutation->program->machine;
    const unsigned operand = some_operand(mutation, OPERAND_REGISTER);
    Op op = *mutation->op;

    if (operand == NO_OPERAND)
        return;
    const RegFile *file = &machine->files[op_info(machine, &op)->operand[operand].file];
    const unsigned step = 1 + random_below(mutation->seed, MIN(file->count, 8) - 1U);

    op.reg[operand] = (Reg)(file->first + (op.reg[operand] - file->first + step) % file->count);
    rewrite(mutation, op);
}

static void change_immediate(Mutation *mutation)
{
    static const int32_t steps[] = {-64, -4, -2, -1, 1, 2, 4, 64};
    const unsigned operand = some_operand(mutation, OPERAND_IMMEDIATE);
    Op op = *mutation->op;

    if (operand == NO_OPERAND)
        return;
    int32_t *number = &op.imm[op_info(mutation->program->machine, &op)->operand[operand].immediate];

    *number = (int32_t)((uint32_t)*number +
                        (uint32_t)steps[random_below(mutation->seed, COUNT_OF(steps))]);
    op.flags |= OP_DISPLACED;
    rewrite(mutation, op);
}

/* Another addressing mode, or the opposite branch. */
static void change_form(Mutation *mutation)
{
    Op op = *mutation->op;
    const Form form = FORM_INVERSE + random_below(mutation->seed, FORM_COUNT - FORM_INVERSE);

    op.opcode = op_info(mutation->program->machine, &op)->form[form];
    op.flags |= form == FORM_INVERSE ? 0 : OP_DISPLACED;
    if (op.opcode != OPCODE_UNKNOWN && op.opcode != mutation->op->opcode)
        rewrite(mutation, op);
}

/* A mutant that reads without errors, or NULL; *function is where it differs. */
static const Program *mutate(Arena *arena, const Program *schedule, uint64_t *seed,
                             FunctionId *function)
{
    static void (*const kinds[])(Mutation *) = {swap,
                                                drop,
                                                duplicate,
                                                change_register,
                                                change_register,
                                                change_immediate,
                                                change_immediate,
                                                change_form,
                                                change_form};
    const BundleId id = random_below(seed, schedule->bundles.count);
    const Bundle *bundle = &schedule->bundles.at[id];
    Mutation mutation = {arena, schedule, seed, bundle,
                         .op = bundle_ops(schedule, bundle) + random_below(seed, bundle->op_count)};
    Diagnostics diagnostics = {.arena = arena};

    if (op_is_nop(schedule->machine, mutation.op))
        return NULL;
    kinds[random_below(seed, COUNT_OF(kinds))](&mutation);
    if (mutation.edits.count == 0)
        return NULL;
    for (BlockId i = 0; i < schedule->blocks.count && schedule->blocks.at[i].first_bundle <= id;
         i++)
        *function = schedule->blocks.at[i].function;
    const Text text = edits_apply(arena, &schedule->source, &mutation.edits);
    const Program *mutant = read_program(arena, schedule->machine, "mutant.s", text.at, text.count,
                                         &read_options, &diagnostics);

    return diagnostics.count[SEVERITY_ERROR] == 0 ? mutant : NULL;
}

static void judge(Arena *arena, const Subject *subject, const Program *mutant, FunctionId function,
                  Tally *tally)
{
    const Pairing pairing = pairing_compute(arena, subject->original, mutant);
    const Proof proof = prove_function(arena, &pairing, &subject->liveness, function);
    Witness witness = {0};
    const bool refuted = refute_function(refuter_create(arena, &pairing, &subject->liveness),
                                         function, proof.region, &witness);
    /* Starting each region from any state shows more than a whole run can, but says nothing against
     * a proof that joined regions. */
    const bool told_apart =
        refuted || ((!proof.proved || proof.joined == 0) &&
                    !confirm_function(confirmer_create(arena, &pairing, &subject->liveness),
                                      function, &witness.difference));

    tally->mutants++;
    tally->proved += proof.proved;
    tally->told_apart += told_apart;
    tally->refuted += refuted;
    if (!proof.proved || !told_apart)
        return;
    tally->unsound++;
    printf("%s: proved, but %s%s\n%.*s\n", subject->original->source.name,
           refuted ? "" : "within a region ", witness.difference.what, (int)mutant->source.size,
           mutant->source.text);
}

static bool try_file(Arena *arena, const char *name, unsigned count, uint64_t *seed, Tally *tally)
{
    const ScheduleOptions options = {.level = 2, .jobs = 1};
    Diagnostics diagnostics = {.arena = arena};
    Text text = {.arena = arena};

    if (read_file(name, &text) != 0)
        return false;
    Subject subject = {.original = read_program(arena, machine_builtin(), name, text.at, text.count,
                                                &read_options, &diagnostics)};

    subject.schedule =
        pipeline_schedule(arena, subject.original, &read_options, &options, -1, &diagnostics)
            .output;
    if (subject.schedule == NULL || subject.schedule->bundles.count == 0)
        return false;
    subject.liveness = liveness_compute(arena, subject.original);
    Arena *scratch = arena_child(arena);

    for (const unsigned goal = tally->mutants + count; tally->mutants < goal;
         arena_reset(scratch)) {
        FunctionId function = 0;
        const Program *mutant = mutate(scratch, subject.schedule, seed, &function);

        if (mutant != NULL)
            judge(scratch, &subject, mutant, function, tally);
    }
    return true;
}

int main(int argc, char **argv)
{
    Arena *arena = arena_create();
    Tally tally = {0};
    bool ok = arena != NULL && argc > 3;
    const unsigned count = ok ? (unsigned)strtoul(argv[1], NULL, 0) : 0;
    uint64_t seed = ok ? strtoull(argv[2], NULL, 0) : 0;

    for (int i = 3; ok && i < argc; i++) {
        ok =
            try_file(arena, argv[i], (count - tally.mutants) / (unsigned)(argc - i), &seed, &tally);
        if (!ok)
            fprintf(stderr, "%s cannot be scheduled\n", argv[i]);
        arena_reset(arena);
    }
    printf("%u mutants: %u proved, %u told apart, %u refuted, %u proved and told apart\n",
           tally.mutants, tally.proved, tally.told_apart, tally.refuted, tally.unsound);
    if (arena != NULL)
        arena_destroy(arena);
    return ok && tally.unsound == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
