/* What is left of a routine without its vector work: the scalar steps, and the advances of
 * pointers. Where a vector step would write an `a` register, that gets a constant. */
#include "execute/code.h"
#include "execute/vector.h"

enum { STAND_IN = 4 }; /* Serves as a count, a shift or an offset. */

static Step scalar_step(const Step *step, unsigned kind, Reg d)
{
    return (Step){.kind = (uint8_t)kind,
                  .condition = CONDITION_NEVER,
                  .n = 1,
                  .reads_saved = step->reads_saved,
                  .d = d,
                  .a = ZERO_REG,
                  .b = ZERO_REG,
                  .bundle = step->bundle,
                  .op = step->op};
}

static Step advance_of(const Opcode *info, const Step *step)
{
    const unsigned operand = info->memory.step_operand;
    Step advance = scalar_step(step, ACTION_ADD, step->a);

    advance.a = step->a;
    if (operand == NO_OPERAND) {
        advance.b_plus = info->memory.step;
    } else if (info->memory.step) {
        advance = *step;
        advance.kind = STEP_ADVANCE;
    } else if (info->operand[operand].kind == OPERAND_REGISTER) {
        advance.b = step->op->reg[operand];
    } else {
        advance.b_plus = step_immediate(info, step, operand);
    }
    return advance;
}

static Step *outline_vector_step(const Machine *machine, const Step *step, Step *next)
{
    const Opcode *info = op_info(machine, step->op);

    WRITE_EACH (access, machine, step->op) {
        const Reg reg = op_register(step->op, access);

        if (reg >= AR_LIMIT)
            continue;
        if (access->operand != NO_OPERAND && access->operand == info->memory.base_operand) {
            *next++ = advance_of(info, step);
        } else {
            *next = scalar_step(step, ACTION_COPY, reg);
            next++->a_plus = STAND_IN;
        }
    }
    if (info->traits & TRAIT_CONTROL)
        *next++ = scalar_step(step, ACTION_BRANCH, 0);
    return next;
}

static size_t most_steps(const Machine *machine, const Routine *routine)
{
    size_t count = 1;

    for (const Step *step = routine->first; step < routine->end; step++)
        count += 1U + op_info(machine, step->op)->access_count;
    return count;
}

const Routine *code_outline(const Code *code, const Routine *whole)
{
    const Machine *machine = code->program->machine;
    Step *const first = NEW_RAW(code->arena, Step, most_steps(machine, whole)), *next = first;
    Routine outline = *whole;

    for (const Step *step = whole->first; step < whole->end; step++) {
        if (step->kind >= STEP_TRANSFER)
            next = outline_vector_step(machine, step, next);
        else if (step->kind == STEP_SAVE ? regset_has(&code->scalars, step->d)
                                         : step->kind != STEP_COPY_WIDE)
            *next++ = *step;
    }
    outline.first = first;
    outline.end = next;
    outline.control = whole->control ? next - 1 : NULL;
    return arena_copy(code->arena, &outline, 1, sizeof outline);
}
