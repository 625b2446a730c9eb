/* Compares the two sides of a trial where both have paused. */
#include "execute/trial/duel.h"

static bool symbols_correspond(const Pairing *pairing, SymbolId before, SymbolId after)
{
    if (before == NONE || after == NONE)
        return before == after;
    const Symbol *a = &pairing->program[BEFORE]->symbols.at[before];
    const Symbol *b = &pairing->program[AFTER]->symbols.at[after];

    return a->hash == b->hash && !strcmp(a->name, b->name);
}

static bool blocks_correspond(const Pairing *pairing, BlockId before, BlockId after)
{
    if (before == NONE || after == NONE)
        return before == after;
    const uint32_t index = pairing->region_at[BEFORE][before];
    const SymbolId label = pairing->program[BEFORE]->blocks.at[before].label;

    if (index != NONE && pairing->regions.at[index].first[BEFORE] == before)
        return pairing->regions.at[index].first[AFTER] == after;
    return label != NONE &&
           symbols_correspond(pairing, label, pairing->program[AFTER]->blocks.at[after].label);
}

static bool ops_correspond(const Pairing *pairing, const Op *before, const Op *after)
{
    const Machine *machine = pairing->program[BEFORE]->machine;

    return !memcmp(before->reg, after->reg, sizeof before->reg) &&
           !memcmp(before->imm, after->imm, sizeof before->imm) &&
           op_info(machine, before)->form[FORM_PLAIN] ==
               op_info(machine, after)->form[FORM_PLAIN] &&
           symbols_correspond(pairing, before->symbol, after->symbol);
}

bool edges_correspond(const Pairing *pairing, BlockId before, BlockId after)
{
    const Block *a = &pairing->program[BEFORE]->blocks.at[before];
    const Block *b = &pairing->program[AFTER]->blocks.at[after];

    return blocks_correspond(pairing, a->next, b->next) &&
           blocks_correspond(pairing, a->target, b->target) &&
           blocks_correspond(pairing, a->loop_head, b->loop_head);
}

bool region_is_unchanged(const Pairing *pairing, const Region *region)
{
    const Program *before = pairing->program[BEFORE], *after = pairing->program[AFTER];

    if (!region_is_one_pass(region))
        return false;
    const Block *a = &before->blocks.at[region->first[BEFORE]];
    const Block *b = &after->blocks.at[region->first[AFTER]];

    if (a->bundle_count != b->bundle_count)
        return false;
    for (uint32_t i = 0; i < a->bundle_count; i++) {
        const Bundle *x = block_bundles(before, a) + i, *y = block_bundles(after, b) + i;

        if (x->op_count != y->op_count)
            return false;
        for (unsigned k = 0; k < x->op_count; k++)
            if (!ops_correspond(pairing, bundle_ops(before, x) + k, bundle_ops(after, y) + k))
                return false;
    }
    return edges_correspond(pairing, region->first[BEFORE], region->first[AFTER]);
}

static bool differ(Duel *duel, MismatchKind kind, uint32_t where)
{
    duel->mismatch = (Mismatch){.kind = kind, .where = where};
    return false;
}

static bool same_destination(const Duel *duel)
{
    const Runner *before = &duel->runner[BEFORE], *after = &duel->runner[AFTER];

    if (before->pause == PAUSE_BARRIER)
        return ops_correspond(duel->pairing, before->at->op, after->at->op);
    if (before->pause == PAUSE_EXIT)
        return blocks_correspond(duel->pairing, before->target, after->target);
    if (before->pause != PAUSE_AWAY && before->routine->control->n != after->routine->control->n)
        return false;
    return before->address == after->address ||
           (before->pause == PAUSE_CALL && !before->unit && before->target != NONE &&
            blocks_correspond(duel->pairing, before->target, after->target));
}

bool pauses_agree(Duel *duel)
{
    const Runner *before = &duel->runner[BEFORE], *after = &duel->runner[AFTER];
    uint32_t address;

    if (after->cpu.fault && !before->cpu.fault)
        return differ(duel, MISMATCH_FAULT, after->cpu.fault_address);
    if (after->pause == PAUSE_LIMIT)
        return sandbox_new_read(&duel->sandbox, &address) ? differ(duel, MISMATCH_READ, address)
                                                          : differ(duel, MISMATCH_ENDLESS, AFTER);
    return (before->pause == after->pause && before->returns.count == after->returns.count &&
            same_destination(duel)) ||
           differ(duel, MISMATCH_CONTROL, 0);
}

static RegSet visible_registers(const Duel *duel)
{
    const Runner *before = &duel->runner[BEFORE];
    const Machine *machine = before->program->machine;
    const RegSet out = duel->liveness->out[runner_visit(before)->block];

    if (before->pause == PAUSE_BARRIER && op_has(machine, before->at->op, TRAIT_FENCE))
        return (RegSet){0};
    if (before->pause == PAUSE_EXIT && !duel->scope.any_exit)
        return duel->liveness->in[before->target];
    if (before->pause == PAUSE_EXIT || before->pause == PAUSE_RETURN)
        return out;
    return regset_minus(REGSET_ALL, regset_minus(machine->loop_state, out));
}

/* A promise can rule out a path that keeps a register live in BEFORE, and AFTER may lack that
 * path. What AFTER no longer writes at all does not count as dead. */
static bool is_dead_after(Duel *duel, unsigned reg)
{
    const Runner *after = &duel->runner[AFTER];
    Liveness *liveness = &duel->after_liveness;

    if (after->pause != PAUSE_EXIT || duel->scope.any_exit)
        return false;
    /* The answer is dear, and such a trial shows nothing either way. */
    if (!duel_is_telling(duel))
        return false;
    if (!liveness->in)
        *liveness = liveness_compute(duel->arena, after->program);
    const RegSet forgotten =
        regset_minus(liveness->dead_at_return[after->program->blocks.at[after->target].function],
                     duel->liveness->dead_at_return[duel->scope.function]);

    return !regset_has(&liveness->in[after->target], reg) && !regset_has(&forgotten, reg);
}

static bool registers_agree(Duel *duel)
{
    const Cpu *before = &duel->runner[BEFORE].cpu, *after = &duel->runner[AFTER].cpu;
    const RegSet live = regset_and(visible_registers(duel), duel->scope.registers);

    REGSET_EACH (reg, &live) {
        if (duel->sketching && reg >= AR_LIMIT)
            break;
        const bool same = reg < AR_LIMIT ? cpu_word(before, reg) == cpu_word(after, reg)
                                         : !memcmp(cpu_register(before, reg),
                                                   cpu_register(after, reg), before->size[reg]);

        if (!same && !is_dead_after(duel, reg))
            return differ(duel, MISMATCH_REGISTER, reg);
    }
    return true;
}

bool states_agree(Duel *duel)
{
    Mismatch *mismatch = &duel->mismatch;
    uint32_t address;

    if (!registers_agree(duel))
        return false;
    if (duel->sandbox.touched.count == 0 || duel->sketching)
        return true;
    if (sandbox_unequal(&duel->sandbox, &mismatch->where, mismatch->value)) {
        mismatch->kind = MISMATCH_BYTE;
        return false;
    }
    if (sandbox_new_read(&duel->sandbox, &address))
        return differ(duel, MISMATCH_READ, address);
    if (duel->runner[AFTER].guest.stale_drain && !duel->runner[BEFORE].guest.stale_drain)
        return differ(duel, MISMATCH_GATHER, 0);
    return order_agrees(duel);
}
