/* A value that is made and used up within a window may live in any register that is free for that
 * long. Each takes the one that has been idle longest, which removes false dependences. */
#include "schedule/window.h"

enum { FAR = 2 * WINDOW_LIMIT };

typedef struct {
    const Window *window;
    const Machine *machine;
    Op *ops;
    RegSet *named; /* By operation. */
    RegSet *live;  /* Before each operation, and after the last. */
    int16_t last_use[REG_LIMIT];
    int16_t final_write[REG_LIMIT]; /* Of a value that outlives the window. */
} Renamer;

/* A write of a register, its updates in place, and their reads. */
typedef struct {
    uint32_t first, last;
    unsigned operand;
    Reg reg;
    RegSet named; /* By its operations and those between them. */
} Web;

static RegSet named_by(const Machine *machine, const Op *op)
{
    Effects effects = {{{0}}, {{0}}};

    op_add_effects(machine, op, &effects);
    return regset_or(effects.reads, effects.writes);
}

/* False if the value must stay in its register. */
static bool trace_web(const Renamer *renamer, Web *web)
{
    web->named = renamer->named[web->first];
    for (uint32_t i = web->first + 1; regset_has(&renamer->live[i], web->reg); i++) {
        const Op *op = &renamer->ops[i];
        bool ends = false;

        if (i == renamer->window->count || op_touches_everything(renamer->machine, op))
            return false;
        web->named = regset_or(web->named, renamer->named[i]);
        web->last = i;
        if (!regset_has(&renamer->named[i], web->reg))
            continue;
        ACCESS_EACH (access, renamer->machine, op) {
            if (op_register(op, access) != web->reg)
                continue;
            if (access->operand == NO_OPERAND ||
                (op->flags & OP_SPELLED && op_has(renamer->machine, op, TRAIT_CONTROL)) ||
                op_info(renamer->machine, op)->operand[access->operand].span > 1)
                return false;
            ends |= !access->read;
        }
        if (ends)
            break;
    }
    return true;
}

/* How far the web would be from the register's other values. */
static int room_in(const Renamer *renamer, const Web *web, unsigned reg)
{
    const int before = (int)web->first - renamer->last_use[reg];
    const int after = renamer->final_write[reg] - (int)web->last;

    return MIN(MIN(before, after < 0 ? FAR : after), FAR / 2);
}

static Reg roomiest(const Renamer *renamer, const Web *web)
{
    const Machine *machine = renamer->machine;
    const RegSet taken =
        regset_or(regset_or(web->named, renamer->live[web->first]), renamer->window->untouchable);
    const RegSet free =
        regset_minus(machine->files[register_file(machine, web->reg)].members, taken);
    Reg best = web->reg;
    int most = room_in(renamer, web, best);

    REGSET_EACH (reg, &free) {
        const int room = room_in(renamer, web, reg);

        if (room > most) {
            best = (Reg)reg;
            most = room;
        }
    }
    return best;
}

static void move_web(Renamer *renamer, const Web *web, Reg reg)
{
    for (uint32_t i = web->first; i <= web->last; i++) {
        Op *op = &renamer->ops[i];
        const Opcode *info = op_info(renamer->machine, op);

        if (i > web->first) {
            regset_remove(&renamer->live[i], web->reg);
            regset_add(&renamer->live[i], reg);
        }
        if (!regset_has(&renamer->named[i], web->reg))
            continue;
        for (unsigned k = 0; k < info->operand_count; k++) {
            if (i == web->first ? k == web->operand
                                : info->operand[k].read && op->reg[k] == web->reg) {
                op->reg[k] = reg;
                op->flags |= OP_REWRITTEN;
            }
        }
        renamer->named[i] = named_by(renamer->machine, op);
    }
}

static bool rename_result(Renamer *renamer, uint32_t index, unsigned operand)
{
    const Op *op = &renamer->ops[index];
    const Operand *shape = &op_info(renamer->machine, op)->operand[operand];
    Web web = {index, index, operand, op->reg[operand], {{0}}};

    if (!shape->write || shape->read || shape->span > 1 ||
        op_has(renamer->machine, op, TRAIT_BARRIER | TRAIT_CONTROL) ||
        regset_has(&renamer->window->untouchable, web.reg) || !trace_web(renamer, &web))
        return false;
    const Reg reg = roomiest(renamer, &web);
    if (reg != web.reg)
        move_web(renamer, &web, reg);
    return reg != web.reg;
}

bool rename_registers(Arena *arena, const Window *window, Op *ops)
{
    const Machine *machine = window->pass->program->machine;
    Renamer renamer = {window,
                       machine,
                       ops,
                       NEW_RAW(arena, RegSet, window->count),
                       NEW_RAW(arena, RegSet, window->count + 1),
                       {0},
                       {0}};
    bool changed = false;

    for (unsigned reg = 0; reg < REG_LIMIT; reg++) {
        renamer.last_use[reg] = -FAR;
        renamer.final_write[reg] = -1;
    }
    renamer.live[window->count] = window->live_after;
    for (uint32_t i = window->count; i-- > 0;) {
        renamer.named[i] = named_by(machine, &ops[i]);
        renamer.live[i] = liveness_before(machine, &ops[i], 1, renamer.live[i + 1]);
        ACCESS_EACH (access, machine, &ops[i]) {
            const Reg reg = op_register(&ops[i], access);

            if (!access->read && renamer.final_write[reg] < 0 &&
                regset_has(&window->live_after, reg))
                renamer.final_write[reg] = (int16_t)i;
        }
    }
    for (uint32_t i = 0; i < window->count; i++) {
        for (unsigned k = 0; k < op_info(machine, &ops[i])->operand_count; k++)
            changed |= rename_result(&renamer, i, k);
        ACCESS_EACH (access, machine, &ops[i])
            renamer.last_use[op_register(&ops[i], access)] = (int16_t)i;
    }
    return changed;
}
