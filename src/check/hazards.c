/* The rules on waiting: H1 to H5, and stall. */
#include "check/checker.h"

#include "program/chains.h"

static void word_stall(const Checker *checker, const Bundle *bundle, const Stall *stall,
                       Diagnostic *diagnostic)
{
    const Op *producer = &checker->program->ops.at[stall->producer];
    const Op *consumer = &checker->program->ops.at[stall->consumer];
    const char *reg = register_name(checker->machine, stall->reg);

    diagnostic->stall = stall->cycles;
    CHECKER_SAY(checker, diagnostic, "'%s' stalls %u cycle%s waiting for %s from '%s'",
                checker_name(checker, consumer), stall->cycles, plural(stall->cycles), reg,
                checker_name(checker, producer));
    CHECKER_NOTE(checker, diagnostic, producer->span, "'%s' writes %s here%s",
                 checker_name(checker, producer), reg,
                 stall->producer >= bundle->first_op ? ", before control goes back" : "");
}

void check_stalls(const Checker *checker, const Timing *timing)
{
    const Program *program = checker->program;
    const BundleId end = checker->territory.first_bundle + checker->territory.bundle_count;

    for (BundleId id = checker->territory.first_bundle; id < end; id++) {
        const Stall stall = timing_stall(timing, id);
        const Bundle *bundle = &program->bundles.at[id];

        if (!stall.cycles)
            continue;
        Diagnostic *diagnostic =
            checker_open(checker, stall.rule, bundle, program->ops.at[stall.consumer].span);
        if (diagnostic)
            word_stall(checker, bundle, &stall, diagnostic);
    }
}

static void word_overwrite(const Checker *checker, const Clash *clash, Diagnostic *diagnostic)
{
    const Op *ops = checker->program->ops.at;
    const char *reg = register_name(checker->machine, clash->reg);
    const char *owner = checker_name(checker, &ops[clash->owner]);

    CHECKER_SAY(checker, diagnostic,
                "'%s' starts a chain in %s before the sum of the chain of '%s' is read",
                checker_name(checker, &ops[clash->op]), reg, owner);
    CHECKER_NOTE(checker, diagnostic, ops[clash->owner].span, "'%s' leaves that sum in %s here",
                 owner, reg);
}

static void word_crowd(const Checker *checker, const Clash *clash, Diagnostic *diagnostic)
{
    const Op *ops = checker->program->ops.at;
    const char *reg = register_name(checker->machine, clash->reg);
    const char *taker = "it", *owner = "the chain that enters the block";

    if (clash->taker != clash->op) {
        taker = arena_printf(checker->scratch, "the chain of '%s'",
                             checker_name(checker, &ops[clash->taker]));
        CHECKER_NOTE(checker, diagnostic, ops[clash->taker].span, "%s takes %s here", taker, reg);
    }
    if (clash->owner != NONE) {
        owner = arena_printf(checker->scratch, "the chain of '%s'",
                             checker_name(checker, &ops[clash->owner]));
        CHECKER_NOTE(checker, diagnostic, ops[clash->owner].span, "%s owns %s from here", owner,
                     reg);
    }
    CHECKER_SAY(checker, diagnostic,
                "'%s' starts one independent chain more than the %u accumulators hold, so %s "
                "reuses %s and cannot overlap %s",
                checker_name(checker, &ops[clash->op]), checker->machine->files[FILE_WVEC].count,
                taker, reg, owner);
}

void check_chains(const Checker *checker)
{
    const Program *program = checker->program;
    const Clashes clashes = chains_find_clashes(checker->scratch, program, &checker->territory);

    for (uint32_t i = 0; i < clashes.count; i++) {
        const Clash *clash = &clashes.at[i];
        Diagnostic *diagnostic = checker_open(checker, RULE_H5, &program->bundles.at[clash->bundle],
                                              program->ops.at[clash->op].span);

        if (diagnostic)
            (clash->kind == CLASH_OVERWRITE ? word_overwrite : word_crowd)(checker, clash,
                                                                           diagnostic);
    }
}
