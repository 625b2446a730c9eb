/* An access whose base was just moved by a constant can add that to its offset and use the old
 * value, and so need not wait for the update. The updates stay. If the old value is gone, a free
 * register keeps a copy of it. */
#include "schedule/window.h"

/* A register's value, as an older one plus a constant. */
typedef struct {
    Reg root;       /* Where the older value still is; NO_REG if it was overwritten in place. */
    Reg lost;       /* Then, the register that held it, or NO_REG if nothing is known, */
    uint32_t until; /* up to this operation, */
    bool late;      /* and whether an update since may wait for something slow. */
    int32_t delta;
} Derivation;

typedef struct {
    const Window *window;
    const Machine *machine;
    Op *ops;
    Op *copy_before; /* By operation; its opcode is OPCODE_UNKNOWN where there is none. */
    uint32_t copies;
    RegSet free;
    uint32_t free_from;
    Derivation of[AR_LIMIT];
    uint32_t roots; /* A bit for each register that may be the root of one. */
} Folder;

static const Derivation underived = {NO_REG, NO_REG, 0, false, 0};

/* No register is free before an operation that may read them all. */
static void find_free_registers(Folder *folder)
{
    const Window *window = folder->window;
    Effects effects = {window->live_after, window->untouchable};

    for (folder->free_from = window->count;
         folder->free_from > 0 &&
         !op_touches_everything(folder->machine, &window->ops[folder->free_from - 1]);)
        op_add_effects(folder->machine, &window->ops[--folder->free_from], &effects);
    folder->free = regset_minus(folder->machine->files[FILE_AR].members,
                                regset_or(effects.reads, effects.writes));
}

/* Whether it sets *to to *from plus *step, and what those are. */
static bool is_constant_step(const Machine *machine, const Op *op, Reg *to, Reg *from,
                             int32_t *step)
{
    const Opcode *info = op_info(machine, op);
    const bool adds = info->action == ACTION_ADD && info->argument == 1;
    const unsigned operand = adds ? 2 : info->memory.step_operand;

    if (operand == NO_OPERAND || info->operand[operand].kind != OPERAND_IMMEDIATE ||
        op->symbol != NONE)
        return false;
    *to = op->reg[adds ? 0 : info->memory.base_operand];
    *from = adds ? op->reg[1] : *to;
    *step = op_immediate(machine, op, operand);
    return *step >= INT16_MIN && *step <= INT16_MAX;
}

static bool keep_copy(Folder *folder, Derivation *derivation)
{
    if (!derivation->late || derivation->until < folder->free_from || regset_empty(folder->free) ||
        folder->copy_before[derivation->until].opcode ||
        folder->window->count + folder->copies == WINDOW_LIMIT)
        return false;
    derivation->root = (Reg)regset_next(&folder->free, 0);
    regset_remove(&folder->free, derivation->root);
    folder->roots |= 1U << derivation->root;
    folder->copy_before[derivation->until] =
        (Op){.opcode = machine_copy_opcode(folder->machine, FILE_AR),
             .reg = {derivation->root, derivation->lost},
             .symbol = NONE};
    folder->copies++;
    return true;
}

static bool has_free_offset(const Machine *machine, const Op *op)
{
    const Opcode *info = op_info(machine, op);
    const Memory *memory = &info->memory;

    return memory->offset_operand != NO_OPERAND &&
           info->operand[memory->offset_operand].kind == OPERAND_IMMEDIATE &&
           !info->operand[memory->base_operand].write && info->immediate_count == 1 &&
           op->symbol == NONE && !(op->flags & OP_RELAXED) && !(info->traits & TRAIT_BARRIER);
}

static bool fold_access(Folder *folder, Op *op)
{
    const Opcode *info = op_info(folder->machine, op);
    const Memory *memory = &info->memory;
    Derivation *base = &folder->of[op->reg[memory->base_operand]];
    const int32_t offset = (int32_t)((uint32_t)op->imm[0] + (uint32_t)base->delta);
    const Permits *permits = folder->window->pass->permits;
    const OpcodeId opcode =
        permitted_immediate(permits, op->opcode, offset) ? op->opcode : info->form[FORM_PLAIN];
    if ((base->root == NO_REG && base->lost == NO_REG) ||
        !permitted_immediate(permits, opcode, offset) ||
        (base->root == NO_REG && !keep_copy(folder, base)))
        return false;
    op->opcode = opcode;
    op->reg[memory->base_operand] = base->root;
    op->imm[0] = offset;
    op->flags |= OP_REWRITTEN | OP_DISPLACED;
    return true;
}

static void follow(Folder *folder, uint32_t index)
{
    const Machine *machine = folder->machine;
    const Op *op = &folder->ops[index];
    Derivation result = underived;
    Reg to = NO_REG, from;
    int32_t step;

    /* A copy of the stack pointer would outlive the frame that it points to. */
    if (is_constant_step(machine, op, &to, &from, &step) && !regset_has(&machine->pinned, to)) {
        result = folder->of[from];
        if (result.root == NO_REG && to != from)
            result = (Derivation){from, NO_REG, 0, false, 0};
        else if (result.root == NO_REG && result.lost == NO_REG)
            result = (Derivation){NO_REG, from, index, false, 0};
        result.delta += step;
        result.late |= op_has(machine, op, TRAIT_WRITES_MEMORY) || result.delta != step;
    }
    WRITE_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);

        if (reg >= AR_LIMIT)
            continue;
        for (unsigned other = 0; other < AR_LIMIT && (folder->roots >> reg & 1); other++)
            if (folder->of[other].root == reg)
                folder->of[other] = underived;
        folder->roots &= ~(1U << reg);
        folder->of[reg] = reg == to && result.root != reg ? result : underived;
        if (folder->of[reg].root != NO_REG)
            folder->roots |= 1U << folder->of[reg].root;
    }
    for (unsigned reg = 0; reg < AR_LIMIT && op_has(machine, op, TRAIT_BARRIER); reg++)
        folder->of[reg] = underived;
}

static Window with_copies(Arena *arena, const Folder *folder)
{
    Window folded = *folder->window;
    Op *ops = NEW_RAW(arena, Op, folded.count + folder->copies);
    Footprint *footprints = NEW(arena, Footprint, folded.count + folder->copies);

    folded.count = 0;
    for (uint32_t i = 0; i < folder->window->count; i++) {
        if (folder->copy_before[i].opcode)
            ops[folded.count++] = folder->copy_before[i];
        footprints[folded.count] = folder->window->footprints[i];
        ops[folded.count++] = folder->ops[i];
    }
    folded.ops = ops;
    folded.footprints = footprints;
    return folded;
}

/* Whether some access with an offset follows a constant step of its base. */
static bool may_fold(const Machine *machine, const Window *window)
{
    uint32_t stepped = 0;

    for (const Op *op = window->ops; op < window->ops + window->count; op++) {
        Reg to, from;
        int32_t step;

        if (stepped && has_free_offset(machine, op) &&
            (stepped >> op->reg[op_info(machine, op)->memory.base_operand] & 1))
            return true;
        if (is_constant_step(machine, op, &to, &from, &step))
            stepped |= 1U << to;
    }
    return false;
}

bool fold_offsets(Arena *arena, const Window *window, Window *folded)
{
    const Machine *machine = window->pass->program->machine;

    if (!may_fold(machine, window))
        return false;
    Folder folder = {window, machine, arena_copy(arena, window->ops, window->count, sizeof(Op)),
                     NEW(arena, Op, window->count), .copies = 0};
    bool changed = false;

    find_free_registers(&folder);
    for (unsigned reg = 0; reg < AR_LIMIT; reg++)
        folder.of[reg] = underived;
    for (uint32_t i = 0; i < window->count; i++) {
        if (has_free_offset(machine, &folder.ops[i]))
            changed |= fold_access(&folder, &folder.ops[i]);
        follow(&folder, i);
    }
    if (changed)
        *folded = with_copies(arena, &folder);
    return changed;
}
