#include "execute/trial/duel.h"

#include "execute/vector.h"

enum { TRIAL_OVERHEAD = 16 };

Duel *duel_create(Arena *arena, const Pairing *pairing, const Liveness *liveness,
                  const Linker linker[SIDE_COUNT])
{
    const Machine *machine = pairing->program[BEFORE]->machine;
    Plans *plans = plans_create(arena, machine);
    Duel *duel = NEW(arena, Duel, 1);

    duel->arena = duel->sandbox.arena = duel->recall.arena = arena;
    duel->scratch = arena_child(arena);
    duel->pairing = pairing;
    duel->liveness = liveness;
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        Runner *runner = &duel->runner[side];

        runner->duel = duel;
        runner->side = side;
        runner->program = pairing->program[side];
        runner->code = code_start(arena, runner->program, plans, linker[side]);
        runner->guest = (Guest){.sandbox = &duel->sandbox, .side = side};
        cpu_start(&runner->cpu, arena, machine, plans, sandbox_bus(), &runner->guest);
        runner->cpu.lenient = true;
        runner->cpu.recall = &duel->recall;
    }
    return duel;
}

void duel_begin_function(Duel *duel, FunctionId function)
{
    arena_reset(duel->scratch);
    duel->scope.function = function;
    duel->promises = promises_of(duel->scratch, duel->pairing->program[BEFORE], function);
}

static void start(Duel *duel, const Input *input, uint32_t visit_limit)
{
    /* Another seed gives other values, and a small store of them stays in the cache. */
    if (input->seed != duel->seeding.seed)
        recall_forget(&duel->recall);
    seed_registers(duel, input);
    sandbox_start(&duel->sandbox, input);
    duel->visit_limit = visit_limit;
    duel->unknown_calls = duel->swap_count = 0;
    duel->work += TRIAL_OVERHEAD;
    runner_start(&duel->runner[BEFORE]);
}

/* Whatever a barrier lets happen may change memory. A whole function does without that, so that
 * its input is one that can be written down. */
static void settle(Duel *duel)
{
    const Runner *before = &duel->runner[BEFORE];

    sandbox_settle(&duel->sandbox, duel->scope.region != NULL);
    duel->unknown_calls += before->pause == PAUSE_CALL && before->target == NONE;
}

void duel_probe(Duel *duel, const Input *input, uint32_t visit_limit)
{
    Runner *before = &duel->runner[BEFORE];

    start(duel, input, visit_limit);
    do {
        runner_advance(before);
        settle(duel);
    } while (runner_resume(before));
}

/* Where the sides are out of step, one may be making a call that the other has no need of. */
static Runner *straying(Duel *duel)
{
    Runner *before = &duel->runner[BEFORE], *after = &duel->runner[AFTER];

    if (runner_stays_inside(after) &&
        (!runner_stays_inside(before) || after->returns.count > before->returns.count))
        return after;
    return runner_stays_inside(before) ? before : NULL;
}

static Verdict meet(Duel *duel)
{
    Runner *before = &duel->runner[BEFORE], *after = &duel->runner[AFTER];

    runner_advance(before);
    if (before->pause == PAUSE_LIMIT && !runner_has_wrapped(before))
        return VERDICT_UNFINISHED;
    runner_advance(after);
    if (before->pause == PAUSE_LIMIT) {
        duel->mismatch = (Mismatch){.kind = MISMATCH_ENDLESS, .where = BEFORE};
        return after->pause == PAUSE_LIMIT ? VERDICT_UNFINISHED : VERDICT_DIFFERENT;
    }
    while (!pauses_agree(duel)) {
        Runner *stray = straying(duel);

        if (!stray || (after->pause == PAUSE_LIMIT && !after->cpu.fault))
            return VERDICT_DIFFERENT;
        if (!runner_resume(stray))
            return VERDICT_UNFINISHED;
        runner_advance(stray);
        if (before->pause == PAUSE_LIMIT)
            return VERDICT_UNFINISHED;
    }
    return states_agree(duel) ? VERDICT_SAME : VERDICT_DIFFERENT;
}

Verdict duel_run(Duel *duel, const Input *input, uint32_t visit_limit)
{
    Runner *before = &duel->runner[BEFORE], *after = &duel->runner[AFTER];

    start(duel, input, visit_limit);
    runner_start(after);
    for (;;) {
        const Verdict verdict = meet(duel);

        if (verdict != VERDICT_SAME)
            return verdict;
        settle(duel);
        /* What a callee was free to borrow is no difference when its caller goes on. */
        if (before->pause == PAUSE_RETURN && before->returns.count)
            memcpy(after->cpu.now, before->cpu.now, before->cpu.state_bytes);
        if (!runner_resume(before) || !runner_resume(after))
            return before->pause == PAUSE_LIMIT ? VERDICT_UNFINISHED : VERDICT_SAME;
    }
}

bool duel_is_telling(const Duel *duel)
{
    return !duel->runner[BEFORE].cpu.fault && !duel->sketching && promises_kept(duel);
}

bool duel_proves_difference(const Duel *duel, Verdict verdict)
{
    const Cpu *before = &duel->runner[BEFORE].cpu, *after = &duel->runner[AFTER].cpu;

    return verdict == VERDICT_DIFFERENT &&
           (!before->anonymous_hashes || before->hashed == after->hashed) && duel_is_telling(duel);
}
