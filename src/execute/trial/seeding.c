/* The registers at the start of a trial. */
#include "execute/trial/duel.h"

enum { INHERITED_LOOP_COUNTS = 4 };

/* Makes a value fit for a word of the register. */
static inline uint32_t fitted(const Duel *duel, unsigned reg, unsigned word, uint32_t value)
{
    const Cpu *cpu = &duel->runner[BEFORE].cpu;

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

uint32_t duel_register_word(const Duel *duel, const Input *input, unsigned reg, unsigned word)
{
    return fitted(duel, reg, word, input_value(input, key_make(KEY_REGISTER, reg, word)));
}

static inline uint64_t drawn_word(const Duel *duel, const Input *input, unsigned reg, unsigned word)
{
    return fitted(duel, reg, word, input_drawn(input, key_make(KEY_REGISTER, reg, word)));
}

static void draw_cells(Duel *duel, const Input *input, RegSet registers)
{
    const uint16_t *size = duel->runner[BEFORE].cpu.size;
    Seeding *seeding = &duel->seeding;
    unsigned count = 0;

    seeding->seed = input->seed;
    seeding->style = input->style;
    seeding->registers = registers;
    seeding->wide = (RegSet){0};
    REGSET_EACH (reg, &registers) {
        if (size[reg] > CELL_BYTES) {
            regset_add(&seeding->wide, reg);
            continue;
        }
        seeding->reg[count] = (Reg)reg;
        seeding->cell[count++] =
            drawn_word(duel, input, reg, 0) |
            (size[reg] > sizeof(uint32_t) ? drawn_word(duel, input, reg, 1) << 32 : 0);
    }
    seeding->count = count;
}

static void seed_cells(Duel *duel, const Input *input)
{
    const Seeding *seeding = &duel->seeding;
    uint8_t *const before = duel->runner[BEFORE].cpu.now, *const after =
                                                              duel->runner[AFTER].cpu.now;
    const Setting *setting = input->settings.at;

    for (size_t i = 0, count = seeding->count; i < count; i++) {
        const size_t at = (size_t)seeding->reg[i] * CELL_BYTES;
        const uint64_t cell = seeding->cell[i];

        put64(before + at, cell);
        put64(after + at, cell);
    }
    for (uint32_t i = 0; i < input->settings.count && key_kind(setting[i].key) == KEY_REGISTER;
         i++) {
        const unsigned reg = key_where(setting[i].key), word = key_when(setting[i].key);
        const size_t at = (size_t)reg * CELL_BYTES + word * sizeof(uint32_t);

        if (duel->runner[BEFORE].cpu.size[reg] > CELL_BYTES)
            continue;
        put32(before + at, fitted(duel, reg, word, setting[i].value));
        put32(after + at, get32(before + at));
    }
}

static void seed_wide(Duel *duel, const Input *input, unsigned reg)
{
    const Cpu *before = &duel->runner[BEFORE].cpu;
    uint8_t *bytes = cpu_register(before, reg);

    input_fill(input, key_make(KEY_REGISTER, reg, 0), key_make(0, 0, 1), bytes, before->size[reg]);
    copy_bytes(cpu_register(&duel->runner[AFTER].cpu, reg), bytes, before->size[reg]);
}

/* A dead register need only hold something that no other does, in case AFTER reads it. */
static void spoil(Duel *duel, unsigned reg)
{
    const Cpu *before = &duel->runner[BEFORE].cpu;
    Seeding *seeding = &duel->seeding;

    if (!seeding->junk) {
        seeding->junk = NEW_RAW(duel->arena, uint8_t, before->state_bytes);
        input_fill(&(Input){.style = STYLE_APART, .upper_style = STYLE_WILD}, 1, 1, seeding->junk,
                   before->state_bytes);
    }
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        copy_bytes(cpu_register(&duel->runner[side].cpu, reg), seeding->junk + before->offset[reg],
                   before->size[reg]);
}

void seed_registers(Duel *duel, const Input *input)
{
    const Scope *scope = &duel->scope;
    const Seeding *seeding = &duel->seeding;
    const RegSet seeded = duel->sketching
                              ? regset_and(scope->registers, duel->runner[BEFORE].code.scalars)
                              : regset_minus(scope->registers, scope->dead);

    if (seeding->seed != input->seed || seeding->style != input->style ||
        !regset_equal(seeding->registers, seeded))
        draw_cells(duel, input, seeded);
    seed_cells(duel, input);
    if (duel->sketching || regset_empty(regset_or(seeding->wide, scope->dead)))
        return;
    REGSET_EACH (reg, &seeding->wide)
        seed_wide(duel, input, reg);
    REGSET_EACH (reg, &scope->dead)
        spoil(duel, reg);
}
