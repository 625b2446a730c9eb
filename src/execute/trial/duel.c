#include "execute/trial/duel.h"

#include "execute/vector.h"

enum { INHERITED_LOOP_COUNTS = 4, TRIAL_OVERHEAD = 16 };

static uint8_t *reach_row(Cpu *cpu, const Step *step, uint32_t address, uint64_t mask, bool write)
{
    const Runner *runner = cpu->owner;
    Touch *touch = sandbox_next_touch(&runner->duel->sandbox, runner->side);

    touch->moment = (Moment){runner->path.count - 1, step};
    touch->mask = mask;
    touch->address = address;
    touch->sp = cpu_word(cpu, cpu->sp);
    touch->write = write;
    return sandbox_access(&runner->duel->sandbox, runner->side, touch);
}

static void take_remark(Cpu *cpu, const Step *step, Remark remark, uint32_t address)
{
    (void)address;
    if (remark == REMARK_STALE_GATHER)
        ((Runner *)cpu->owner)->stale_drain = step;
}

Duel *duel_create(Arena *arena, const Pairing *pairing, const Liveness *liveness,
                  const Linker linker[SIDE_COUNT])
{
    static const Bus bus = {reach_row, take_remark};
    const Machine *machine = pairing->program[BEFORE]->machine;
    Plans *plans = plans_create(arena, machine);
    Duel *duel = NEW(arena, Duel, 1);

    duel->arena = duel->sandbox.arena = arena;
    duel->scratch = arena_child(arena);
    duel->recall = recall_create(arena);
    duel->pairing = pairing;
    duel->liveness = liveness;
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        Runner *runner = &duel->runner[side];

        runner->duel = duel;
        runner->side = side;
        runner->program = pairing->program[side];
        runner->code = code_start(arena, runner->program, plans, linker[side]);
        cpu_start(&runner->cpu, arena, machine, plans, &bus, runner);
        runner->cpu.lenient = true;
        runner->cpu.recall = duel->recall;
    }
    return duel;
}

void duel_begin_function(Duel *duel, FunctionId function)
{
    arena_reset(duel->scratch);
    duel->scope.function = function;
    duel->promises = promises_of(duel->scratch, duel->pairing->program[BEFORE], function);
}

uint32_t duel_register_word(const Duel *duel, const Input *input, unsigned reg, unsigned word)
{
    const Cpu *cpu = &duel->runner[BEFORE].cpu;
    const uint32_t value = input_value(input, key_make(KEY_REGISTER, reg, word));

    if (reg < AR_LIMIT && (duel->scope.region || reg > cpu->sp))
        return value;
    if (reg < AR_LIMIT)
        return reg == cpu->sp ? cpu->machine->stack_top : RETURN_ADDRESS;
    if (cpu->size[reg] > CELL_BYTES)
        return value;
    /* Most styles draw aligned words, but in these registers the low bits matter most. */
    const uint32_t bits = value ^ value >> 2;

    if (reg == cpu->loop_count)
        return duel->scope.region && !word ? bits % INHERITED_LOOP_COUNTS : 0;
    if (reg == cpu->sar)
        return word ? 0 : bits % 32;
    return register_file(cpu->machine, reg) == FILE_BR ? bits & 1 : bits;
}

static void seed_register(Duel *duel, const Input *input, unsigned reg)
{
    const Cpu *before = &duel->runner[BEFORE].cpu;
    const unsigned size = before->size[reg];
    uint8_t *bytes = cpu_register(before, reg), *twin = cpu_register(&duel->runner[AFTER].cpu, reg);

    if (size <= CELL_BYTES) {
        for (unsigned at = 0; at < size; at += sizeof(uint32_t))
            put32(bytes + at, duel_register_word(duel, input, reg, at / sizeof(uint32_t)));
        memcpy(twin, bytes, CELL_BYTES);
    } else if (!before->sketching) {
        input_fill(input, key_make(KEY_REGISTER, reg, 0), key_make(0, 0, 1), bytes, size);
        memcpy(twin, bytes, size);
    }
}

static void start(Duel *duel, const Input *input, uint32_t visit_limit)
{
    REGSET_EACH (reg, &duel->scope.registers)
        seed_register(duel, input, reg);
    sandbox_start(&duel->sandbox, input);
    duel->visit_limit = visit_limit;
    duel->unknown_calls = duel->swap_count = 0;
    duel->work += TRIAL_OVERHEAD;
    runner_start(&duel->runner[BEFORE]);
    runner_start(&duel->runner[AFTER]);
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

bool duel_proves_difference(Duel *duel, Verdict verdict)
{
    const Cpu *before = &duel->runner[BEFORE].cpu, *after = &duel->runner[AFTER].cpu;

    return verdict == VERDICT_DIFFERENT && !before->fault && !before->sketching &&
           (!before->anonymous_hashes || before->hashed == after->hashed) && promises_kept(duel);
}
