/* Words a trial's mismatch, and finds the line on each side that made it. */
#include "execute/trial/duel.h"

/* The operation that the runner paused at. */
static Span pause_span(const Runner *runner)
{
    const Block *block = &runner->program->blocks.at[runner_visit(runner)->block];

    if (runner->pause == PAUSE_BARRIER)
        return runner->at->op->span;
    if (runner->routine->control)
        return runner->routine->control->op->span;
    return block_last_bundle(runner->program, block)->span;
}

static const Step *last_write(const Runner *runner, unsigned reg)
{
    for (uint32_t i = runner->path.count; i--;) {
        const Routine *routine = runner->code.by_block[runner->path.at[i].block];

        for (const Step *step = i + 1 == runner->path.count ? runner->at : routine->end;
             step-- > routine->first;) {
            Effects effects = {0};

            op_add_effects(runner->program->machine, step->op, &effects);
            if (step->kind != STEP_SAVE && regset_has(&effects.writes, reg))
                return step;
        }
    }
    return NULL;
}

static const Step *culprit(const Duel *duel, Side side)
{
    const Mismatch *mismatch = &duel->mismatch;
    const Runner *runner = &duel->runner[side];
    const Touch *touch;

    switch (mismatch->kind) {
    case MISMATCH_REGISTER:
        return last_write(runner, mismatch->where);
    case MISMATCH_BYTE:
    case MISMATCH_READ:
        touch = sandbox_last_touch(&duel->sandbox, side, mismatch->where,
                                   mismatch->kind == MISMATCH_BYTE);
        return touch ? touch->moment.step : NULL;
    case MISMATCH_FAULT:
        return runner->fault.step;
    case MISMATCH_GATHER:
        return runner->guest.stale_drain;
    default:
        return mismatch->step[side];
    }
}

static const char *describe_register(const Duel *duel, unsigned reg)
{
    const Cpu *before = &duel->runner[BEFORE].cpu, *after = &duel->runner[AFTER].cpu;
    const uint8_t *a = cpu_register(before, reg), *b = cpu_register(after, reg);
    const char *name = register_name(before->machine, reg);
    size_t at = 0;

    while (get32(a + at) == get32(b + at))
        at += sizeof(uint32_t);
    if (at || before->size[reg] > CELL_BYTES)
        name = arena_printf(duel->arena, "word %zu of %s", at / sizeof(uint32_t), name);
    return arena_printf(duel->arena, "%s is %#x before and %#x after", name, get32(a + at),
                        get32(b + at));
}

static const char *describe_destination(const Runner *runner)
{
    const Program *program = runner->program;
    const Step *control = runner->routine->control;
    SymbolId symbol = runner->target == NONE ? NONE : program->blocks.at[runner->target].label;

    if (symbol == NONE && runner->pause != PAUSE_EXIT && control)
        symbol = control->op->symbol;
    if (symbol != NONE)
        return program->symbols.at[symbol].name;
    return runner->pause == PAUSE_EXIT ? "the next block"
                                       : arena_printf(runner->duel->arena, "%#x", runner->address);
}

static const char *describe_pause(const Runner *runner)
{
    Arena *arena = runner->duel->arena;

    if (runner->pause == PAUSE_BARRIER) {
        const Span span = runner->at->op->span;

        return arena_printf(arena, "reaches '%.*s'", (int)(span.end - span.begin),
                            source_text(&runner->program->source, span) + span.begin);
    }
    if (runner->pause == PAUSE_RETURN)
        return runner->unit && runner->address == RETURN_ADDRESS
                   ? "returns"
                   : arena_printf(arena, "returns to %#x", runner->address);
    if (runner->pause == PAUSE_AWAY && !runner_visit(runner)->taken)
        return "runs off its end";
    return arena_printf(arena, "%s %s", runner->pause == PAUSE_CALL ? "calls" : "goes to",
                        describe_destination(runner));
}

static const char *describe_mismatch(const Duel *duel)
{
    const Mismatch *mismatch = &duel->mismatch;
    const Runner *before = &duel->runner[BEFORE], *after = &duel->runner[AFTER];
    Arena *arena = duel->arena;

    switch (mismatch->kind) {
    case MISMATCH_REGISTER:
        return describe_register(duel, mismatch->where);
    case MISMATCH_BYTE:
        return arena_printf(arena, "the byte at %#x is %#x before and %#x after", mismatch->where,
                            mismatch->value[BEFORE], mismatch->value[AFTER]);
    case MISMATCH_READ:
        return arena_printf(arena, "the byte at %#x is read after but not before", mismatch->where);
    case MISMATCH_STACK:
        return arena_printf(arena, "the access to %#x has crossed a write of the stack pointer",
                            mismatch->where);
    case MISMATCH_GATHER:
        return "a store has come between a gather and its drain, and changes what is gathered";
    case MISMATCH_FAULT:
        return arena_printf(arena, "it faults after but not before: %s",
                            fault_describe(arena, &after->cpu));
    case MISMATCH_ENDLESS:
        if (mismatch->where == BEFORE)
            return arena_printf(arena, "a count of 0 loops 2^32 times before, but it %s after",
                                describe_pause(after));
        return arena_printf(arena, "it %s before, but is still looping %llu operations on after",
                            describe_pause(before), (unsigned long long)after->operations);
    default:
        return arena_printf(arena, "it %s before and %s after", describe_pause(before),
                            describe_pause(after));
    }
}

Difference duel_describe(Duel *duel)
{
    Difference difference = {.what = describe_mismatch(duel)};

    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Step *step = culprit(duel, side);

        difference.span[side] = step ? step->op->span : pause_span(&duel->runner[side]);
    }
    return difference;
}
