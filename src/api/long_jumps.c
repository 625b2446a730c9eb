#include "api/long_jumps.h"

#include "program/liveness.h"

static const Op *long_jump(const Program *program, const Block *block)
{
    const Op *op = block_control(program, block);

    return op && op->flags & OP_SCRATCH ? op : NULL;
}

static Reg scratch_register(const Program *program, const Op *jump)
{
    return jump->reg[op_info(program->machine, jump)->operand_count];
}

/* Its target and register, in a form that both files share. */
static SymbolId intern_jump(Arena *arena, Symbols *jumps, const Program *program, const Op *jump)
{
    const char *label = jump->symbol == NONE ? "" : program->symbols.at[jump->symbol].name;
    const char *key = arena_printf(arena, "%s%+d %u", label, (int)jump->imm[0],
                                   (unsigned)scratch_register(program, jump));

    return symbols_intern(arena, jumps, key, strlen(key));
}

void long_jumps_compare(Arena *arena, const Pairing *pairing, Discrepancies *discrepancies)
{
    const Program *before = pairing->program[BEFORE], *after = pairing->program[AFTER];
    Symbols jumps = {0};
    Liveness liveness = {0};

    for (BlockId id = 0; id < before->blocks.count; id++) {
        const Op *jump = long_jump(before, &before->blocks.at[id]);

        if (jump)
            intern_jump(arena, &jumps, before, jump);
    }
    const uint32_t in_original = jumps.count;
    for (BlockId id = 0; id < after->blocks.count; id++) {
        const Op *jump = long_jump(after, &after->blocks.at[id]);

        if (!jump || intern_jump(arena, &jumps, after, jump) < in_original)
            continue;
        if (!liveness.out)
            liveness = liveness_compute(arena, after);
        const Reg scratch = scratch_register(after, jump);
        if (regset_has(&liveness.out[id], scratch))
            VEC_PUSH(arena, *discrepancies,
                     (Discrepancy){
                         .span[AFTER] = jump->span,
                         .what = arena_printf(arena, "this jump may overwrite %s, which is needed",
                                              register_name(after->machine, scratch))});
    }
}
