/* A value that is made and used up within a window may live in any register that is free for that
 * long. Each takes the one that has been idle longest, which removes false dependences. */
#include "schedule/window.h"

enum { FAR = 2 * WINDOW_LIMIT, AMPLE = WINDOW_LIMIT };

typedef struct {
    const Window *window;
    const Machine *machine;
    Op *ops;
    RegSet *named; /* By operation. */
    RegSet *live;  /* Before each operation, and after the last. */
    /* By operation: the next that touches everything, or the end. No web can reach it. */
    uint16_t next_wall[WINDOW_LIMIT];
    int16_t last_use[REG_LIMIT];
    int16_t final_write[REG_LIMIT]; /* Of a value that outlives the window. */
} Renamer;

/* A write of a register, its updates in place, and their reads. */
typedef struct {
    uint32_t first, last;
    unsigned operand;
    Reg reg;
    /* By its operations and those between them, in the word of a RegSet that holds `reg`. */
    uint64_t named;
} Web;

static RegSet named_by(const Machine *machine, const Op *op)
{
    RegSet named = {{0}};

    ACCESS_EACH (access, machine, op)
        regset_add(&named, op_register(op, access));
    return named;
}

/* Whether an operation could name another register instead. Sets *ends if it overwrites this. */
static bool can_rename_in(const Machine *machine, const Op *op, Reg reg, bool *ends)
{
    const Opcode *info = op_info(machine, op);

    if (op->flags & OP_SPELLED && (info->traits & TRAIT_CONTROL))
        return false;
    ACCESS_EACH (access, machine, op) {
        if (op_register(op, access) != reg)
            continue;
        if (access->operand == NO_OPERAND || info->operand[access->operand].span > 1)
            return false;
        *ends |= !access->read;
    }
    return true;
}

/* False if the value must stay in its register. */
static bool trace_web(const Renamer *renamer, Web *web)
{
    const unsigned word = web->reg / 64;
    const uint64_t bit = UINT64_C(1) << web->reg % 64;
    bool ends = false;

    web->named = renamer->named[web->first].word[word];
    for (uint32_t i = web->first + 1; !ends && (renamer->live[i].word[word] & bit); i++) {
        if (i == renamer->next_wall[web->first])
            return false;
        const uint64_t named = renamer->named[i].word[word];

        web->named |= named;
        web->last = i;
        if ((named & bit) && !can_rename_in(renamer->machine, &renamer->ops[i], web->reg, &ends))
            return false;
    }
    return true;
}

/* How far the web would be from the register's other values. */
static int room_in(const Renamer *renamer, const Web *web, unsigned reg)
{
    const int before = (int)web->first - renamer->last_use[reg];
    const int after = renamer->final_write[reg] - (int)web->last;

    return MIN(MIN(before, after < 0 ? FAR : after), AMPLE);
}

static Reg roomiest(const Renamer *renamer, const Web *web)
{
    const Machine *machine = renamer->machine;
    const unsigned word = web->reg / 64;
    const uint64_t taken =
        web->named | renamer->live[web->first].word[word] | renamer->window->untouchable.word[word];
    uint64_t free = machine->files[register_file(machine, web->reg)].members.word[word] & ~taken;
    Reg best = web->reg;

    for (int most = room_in(renamer, web, best); free && most < AMPLE; free &= free - 1) {
        const unsigned reg = word * 64 + (unsigned)__builtin_ctzll(free);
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
    const unsigned word = reg / 64;
    const uint64_t old = UINT64_C(1) << web->reg % 64, new = UINT64_C(1) << reg % 64;

    renamer->ops[web->first].reg[web->operand] = reg;
    renamer->ops[web->first].flags |= OP_REWRITTEN;
    renamer->named[web->first] = named_by(renamer->machine, &renamer->ops[web->first]);
    for (uint32_t i = web->first + 1; i <= web->last; i++) {
        Op *op = &renamer->ops[i];

        renamer->live[i].word[word] = (renamer->live[i].word[word] & ~old) | new;
        if (!(renamer->named[i].word[word] & old))
            continue;
        READ_EACH (access, renamer->machine, op) {
            if (op_register(op, access) == web->reg) {
                op->reg[access->operand] = reg;
                op->flags |= OP_REWRITTEN;
            }
        }
        renamer->named[i] = named_by(renamer->machine, op);
    }
}

static bool rename_result(Renamer *renamer, uint32_t index, const Access *result)
{
    const Op *op = &renamer->ops[index];
    const Opcode *info = op_info(renamer->machine, op);
    Web web = {index, index, result->operand, op_register(op, result), 0};

    if (result->read || result->operand == NO_OPERAND || info->operand[result->operand].span > 1 ||
        (info->traits & (TRAIT_BARRIER | TRAIT_CONTROL)) ||
        regset_has(&renamer->window->untouchable, web.reg) || !trace_web(renamer, &web))
        return false;
    const Reg reg = roomiest(renamer, &web);
    if (reg != web.reg)
        move_web(renamer, &web, reg);
    return reg != web.reg;
}

static void survey(Renamer *renamer)
{
    const Window *window = renamer->window;
    const Machine *machine = renamer->machine;
    uint16_t wall = (uint16_t)window->count;

    for (unsigned reg = 0; reg < REG_LIMIT; reg++) {
        renamer->last_use[reg] = -FAR;
        renamer->final_write[reg] = -1;
    }
    renamer->live[window->count] = window->live_after;
    for (uint32_t i = window->count; i-- > 0;) {
        const Op *op = &renamer->ops[i];
        RegSet *live = &renamer->live[i], *named = &renamer->named[i];

        *live = live[1];
        *named = (RegSet){{0}};
        WRITE_EACH (access, machine, op) {
            const Reg reg = op_register(op, access);

            regset_add(named, reg);
            regset_remove(live, reg);
            if (!access->read && renamer->final_write[reg] < 0 &&
                regset_has(&window->live_after, reg))
                renamer->final_write[reg] = (int16_t)i;
        }
        READ_EACH (access, machine, op) {
            regset_add(named, op_register(op, access));
            regset_add(live, op_register(op, access));
        }
        renamer->next_wall[i] = wall;
        if (op_touches_everything(machine, op)) {
            *live = REGSET_ALL;
            wall = (uint16_t)i;
        }
    }
}

bool rename_registers(Arena *arena, const Window *window, Op *ops)
{
    const Machine *machine = window->pass->program->machine;
    Renamer renamer;
    bool changed = false;

    renamer.window = window;
    renamer.machine = machine;
    renamer.ops = ops;
    renamer.named = NEW_RAW(arena, RegSet, window->count);
    renamer.live = NEW_RAW(arena, RegSet, window->count + 1);
    survey(&renamer);
    for (uint32_t i = 0; i < window->count; i++) {
        WRITE_EACH (access, machine, &ops[i])
            changed |= rename_result(&renamer, i, access);
        ACCESS_EACH (access, machine, &ops[i])
            renamer.last_use[op_register(&ops[i], access)] = (int16_t)i;
    }
    return changed;
}
