#include "program/lineage.h"

#include "program/flow.h"

/* The lineage of a sum. */
static Lineage lineage_add(Lineage a, Lineage b)
{
    /* A term that involves the value too might cancel it. */
    return (Lineage){(a.based_on & ~b.involves) | (b.based_on & ~a.involves),
                     a.involves | b.involves};
}

static Lineage operand_lineage(const Opcode *info, const LineageState *state, const Op *op,
                               unsigned operand)
{
    if (operand >= info->operand_count || info->operand[operand].kind != OPERAND_REGISTER)
        return (Lineage){0, 0};
    return state->reg[op->reg[operand]];
}

static Lineage term_of(Lineage value)
{
    return (Lineage){0, value.involves};
}

Lineage lineage_of_address(const Machine *machine, const LineageState *state, const Op *op)
{
    const Opcode *info = op_info(machine, op);
    const Memory *memory = &info->memory;
    const Lineage base = operand_lineage(info, state, op, memory->base_operand);

    if (memory->kind == MEMORY_GATHER || memory->kind == MEMORY_SCATTER)
        return lineage_add(base, (Lineage){0, state->elsewhere});
    return lineage_add(base, operand_lineage(info, state, op, memory->offset_operand));
}

/* The lineage of what an operation writes to an `a` register; `mixed` is all that it read. */
static Lineage result_of(const Machine *machine, const LineageState *state, const Op *op,
                         unsigned operand, Lineage mixed)
{
    const Opcode *info = op_info(machine, op);

    if (info->memory.kind != MEMORY_NONE) {
        const Memory *memory = &info->memory;

        if (operand != memory->base_operand)
            return (Lineage){0, 0};
        if (memory->step_operand == NO_OPERAND && !memory->step)
            return mixed;
        return lineage_add(operand_lineage(info, state, op, operand),
                           term_of(operand_lineage(info, state, op, memory->step_operand)));
    }
    if (op_is_copy(machine, op))
        return state->reg[op->reg[1]];
    if (info->action != ACTION_ADD && info->action != ACTION_SUB)
        return mixed;
    const Lineage a = operand_lineage(info, state, op, 1), b = operand_lineage(info, state, op, 2);
    return lineage_add(info->argument == 1 ? a : term_of(a),
                       info->action == ACTION_ADD ? b : term_of(b));
}

/* Any register from `first` on may now hold anything computed from the others. */
static void scramble(LineageState *state, unsigned first)
{
    for (unsigned reg = 0; reg < AR_LIMIT; reg++)
        state->elsewhere |= state->reg[reg].involves;
    for (unsigned reg = first; reg < AR_LIMIT; reg++)
        state->reg[reg] = (Lineage){0, state->elsewhere};
}

static void step_one(const Machine *machine, const LineageState *old, LineageState *state,
                     const Op *op)
{
    const Opcode *info = op_info(machine, op);
    const bool computes = info->memory.kind == MEMORY_NONE;
    Lineage mixed = {0, 0};
    uint16_t roots = 0;

    READ_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);

        mixed.involves |= reg < AR_LIMIT ? old->reg[reg].involves : old->elsewhere;
        roots |= reg < AR_LIMIT ? old->roots[reg] : 0;
    }
    WRITE_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);

        if (reg < AR_LIMIT) {
            const bool derived = roots && (computes || access->read);

            state->reg[reg] = result_of(machine, old, op, access->operand, mixed);
            state->roots[reg] = (uint16_t)(derived ? roots : 1U << reg);
        } else if (computes && !(info->traits & TRAIT_CONTROL))
            state->elsewhere |= mixed.involves;
    }
    if (op_touches_everything(machine, op))
        scramble(state, info->action == ACTION_CALL ? (unsigned)info->argument : 0);
}

/* Most vector operations name no `a` register, or only read an address from some. */
static bool may_change_lineage(const Machine *machine, const Op *op)
{
    const Opcode *info = op_info(machine, op);

    if (info->traits & TRAIT_BARRIER)
        return true;
    if (info->memory.kind == MEMORY_NONE)
        return op_names_file(machine, op, FILE_AR);
    return op_writes_file(machine, op, FILE_AR);
}

void lineage_step(const Machine *machine, LineageState *state, const Op *ops, unsigned count)
{
    const Op *op = ops, *end = ops + count;

    while (op < end && !may_change_lineage(machine, op))
        op++;
    if (op == end)
        return;
    const LineageState old = *state;
    for (; op < end; op++)
        if (may_change_lineage(machine, op))
            step_one(machine, &old, state, op);
}

const Annotation *lineages_separate(const Lineages *lineages, Lineage a, Lineage b)
{
    for (uint32_t i = 0; i < lineages->group_count && a.based_on && b.based_on; i++) {
        const uint32_t group = lineages->group[i];
        const uint32_t x = a.involves & group, y = b.involves & group;

        if (x != y && x && y && !(x & (x - 1)) && !(y & (y - 1)) && (a.based_on & x) &&
            (b.based_on & y))
            return lineages->annotation[i];
    }
    return NULL;
}

/* A register that shares a root with a listed one was computed from it, or it from the register:
 * after `sub a8, a3, a2`, a2 + a8 is a3. */
static void name_values(LineageState *state, uint32_t group, uint32_t listed)
{
    uint32_t values = group;

    for (unsigned reg = 0; reg < AR_LIMIT; reg++) {
        state->reg[reg].based_on &= ~group;
        if (listed >> reg & 1)
            state->reg[reg].involves &= ~group;
    }
    for (uint32_t rest = listed; rest; rest &= rest - 1, values &= values - 1) {
        const unsigned named = (unsigned)__builtin_ctz(rest);
        const uint32_t value = values & -values;

        state->reg[named].based_on |= value;
        state->reg[named].involves |= value;
        for (unsigned reg = 0; reg < AR_LIMIT; reg++)
            if (!(listed >> reg & 1) && (state->roots[reg] & state->roots[named]))
                state->reg[reg].involves |= value;
    }
}

static bool join(void *joined, const void *arriving)
{
    LineageState *into = joined;
    const LineageState *from = arriving;
    const LineageState old = *into;

    into->elsewhere |= from->elsewhere;
    for (unsigned reg = 0; reg < AR_LIMIT; reg++) {
        into->reg[reg].based_on &= from->reg[reg].based_on;
        into->reg[reg].involves |= from->reg[reg].involves;
        into->roots[reg] |= from->roots[reg];
    }
    return memcmp(&old, into, sizeof old) != 0;
}

static void number_values(Lineages *lineages, const Function *function)
{
    unsigned used = 0;

    for (uint32_t i = 0; i < function->annotation_count; i++) {
        const Annotation *annotation =
            &lineages->program->annotations.at[function->first_annotation + i];
        const unsigned count = (unsigned)__builtin_popcount(annotation->value);

        if (annotation->kind != ANNOTATION_NOALIAS || count < 2 ||
            used + count > LINEAGE_VALUE_LIMIT)
            continue;
        lineages->group[lineages->group_count] = ((1U << count) - 1) << used;
        lineages->annotation[lineages->group_count++] = annotation;
        used += count;
    }
}

static void apply_annotations(const Lineages *lineages, BlockId block, LineageState *state)
{
    for (uint32_t i = 0; i < lineages->group_count; i++)
        if (lineages->annotation[i]->block == block)
            name_values(state, lineages->group[i], lineages->annotation[i]->value);
}

static void start(void *context, BlockId block, void *result)
{
    const Lineages *lineages = context;
    LineageState *state = result;

    *state = (LineageState){.elsewhere = block == lineages->first_block ? 0 : UINT32_MAX};
    scramble(state, 0);
    for (unsigned reg = 0; reg < AR_LIMIT; reg++)
        state->roots[reg] = (uint16_t)(1U << reg);
}

static void step(void *context, BlockId id, void *state)
{
    const Lineages *lineages = context;
    const Program *program = lineages->program;
    const Block *block = &program->blocks.at[id];

    apply_annotations(lineages, id, state);
    for (uint32_t i = 0; i < block->bundle_count; i++) {
        const Bundle *bundle = &block_bundles(program, block)[i];

        lineage_step(program->machine, state, bundle_ops(program, bundle), bundle->op_count);
    }
}

Lineages lineages_compute(Arena *arena, const Program *program, FunctionId id)
{
    static const Flow flow = {sizeof(LineageState), start, step, join};
    const Function *function = &program->functions.at[id];
    const Territory blocks = {.first_block = function->first_block,
                              .block_count = function->block_count};
    Lineages lineages = {.program = program, .first_block = function->first_block};

    number_values(&lineages, function);
    if (lineages.group_count == 0)
        return lineages;
    lineages.at_entry = flow_solve(arena, program, &blocks, &flow, &lineages);
    for (uint32_t i = 0; i < function->block_count; i++)
        apply_annotations(&lineages, function->first_block + i, &lineages.at_entry[i]);
    return lineages;
}

LineageState lineages_at(const Lineages *lineages, BlockId block)
{
    return lineages->at_entry ? lineages->at_entry[block - lineages->first_block]
                              : (LineageState){0};
}
