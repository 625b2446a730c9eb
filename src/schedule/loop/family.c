/* Gives a family one pointer, or up to three, with as few updates as its immediates allow. */
#include "schedule/loop/family.h"

/* Left for renaming, which needs them more. */
enum { FRESH_RESERVE = 1 };

OpcodeId offset_form(const Machine *machine, const Op *op)
{
    const OpcodeId plain = op_info(machine, op)->form[FORM_PLAIN];
    const Opcode *info = &machine->opcodes[plain];
    const OpcodeId form = info->form[FORM_OFFSET] ? info->form[FORM_OFFSET] : plain;
    const Opcode *chosen = &machine->opcodes[form];

    if (chosen->immediate_count != 1 || chosen->stream != STREAM_NONE ||
        chosen->memory.offset_operand == NO_OPERAND || chosen->memory.step_operand != NO_OPERAND ||
        chosen->operand[chosen->memory.offset_operand].kind != OPERAND_IMMEDIATE)
        return OPCODE_UNKNOWN;
    return form;
}

static Reg take_fresh(Rewriter *self)
{
    const unsigned reg = regset_next(&self->fresh, 0);

    if (regset_size(self->fresh) <= FRESH_RESERVE)
        return NO_REG;
    regset_remove(&self->fresh, reg);
    regset_add(&self->taken, reg);
    return (Reg)reg;
}

static Reg constant_register(Rewriter *self, int32_t value)
{
    Op op = kit_op(self->kit, self->kit->constant, 0, value, 0);

    for (uint32_t i = 0; i < self->constants.count; i++)
        if (self->constants.at[i].imm[0] == value)
            return self->constants.at[i].reg[0];
    if (!op_immediates_fit(self->site->machine, &op) || (op.reg[0] = take_fresh(self)) == NO_REG)
        return NO_REG;
    VEC_PUSH(self->arena, self->constants, op);
    return op.reg[0];
}

void readdress(const Machine *machine, Step *step, OpcodeId form, Reg base, int32_t amount)
{
    const Opcode *info = &machine->opcodes[form];
    const Memory *memory = &info->memory;
    const unsigned operand =
        memory->step_operand == NO_OPERAND ? memory->offset_operand : memory->step_operand;
    const bool in_register = info->operand[operand].kind == OPERAND_REGISTER;

    step->op.opcode = form;
    step->op.flags = OP_REWRITTEN | OP_DISPLACED;
    step->op.reg[memory->base_operand] = base;
    step->op.reg[operand] = in_register ? (Reg)amount : 0;
    step->op.imm[0] = in_register ? 0 : amount;
}

static bool reaches_from(const Rewriter *self, const Step *step, int32_t position)
{
    return permitted_immediate(self->site->permits, offset_form(self->site->machine, &step->op),
                               address_of(step) - position);
}

static void make_floating(const Rewriter *self, Step *step, Reg pointer, int32_t bias)
{
    const Machine *machine = self->site->machine;

    readdress(machine, step, offset_form(machine, &step->op), pointer, 0);
    step->floats = true;
    step->pointer = pointer;
    step->offset = address_of(step) - bias;
}

static bool make_stepping(Rewriter *self, Step *step, Reg pointer, int32_t advance)
{
    const Machine *machine = self->site->machine;
    const OpcodeId *forms = op_info(machine, &step->op)->form;
    Reg amount;

    if (permitted_immediate(self->site->permits, forms[FORM_OFFSET_STEP], advance))
        readdress(machine, step, forms[FORM_OFFSET_STEP], pointer, advance);
    else if (forms[FORM_INDEX_STEP] && (amount = constant_register(self, advance)) != NO_REG)
        readdress(machine, step, forms[FORM_INDEX_STEP], pointer, amount);
    else
        return false;
    step->pointer = pointer;
    step->advance = advance;
    return true;
}

static bool can_step(const Rewriter *self, const Step *step)
{
    return op_info(self->site->machine, &step->op)->form[FORM_OFFSET_STEP] != OPCODE_UNKNOWN;
}

/* The accesses that share a pointer, which stands `bias` past the family's terms between
 * iterations. */
typedef struct Group {
    Indexes members;
    Reg pointer;
    int32_t stride, bias;
} Group;

/* From the last access back, each takes an offset from where the next post-increment stands, or
 * else becomes one. False if some access can do neither. */
static bool choose_steppers(const Rewriter *self, Group *group, bool *steps)
{
    uint32_t last = NONE;

    for (uint32_t i = group->members.count; i-- > 0;) {
        const Step *step = &self->steps.at[group->members.at[i]];

        if (last == NONE ? !can_step(self, step) : reaches_from(self, step, group->bias))
            continue;
        if (!can_step(self, step))
            return false;
        steps[i] = true;
        last = last == NONE ? i : last;
        group->bias = address_of(step);
    }
    for (uint32_t i = last + 1; last != NONE && i < group->members.count; i++)
        if (!reaches_from(self, &self->steps.at[group->members.at[i]], group->bias + group->stride))
            return false;
    return last != NONE;
}

static bool use_post_increments(Rewriter *self, const Group *group, const bool *steps)
{
    int32_t next = group->bias + group->stride;

    for (uint32_t i = group->members.count; i-- > 0;) {
        Step *step = &self->steps.at[group->members.at[i]];
        const int32_t address = address_of(step);

        if (!steps[i] || (address == next && reaches_from(self, step, next)))
            make_floating(self, step, group->pointer, group->bias);
        else if (make_stepping(self, step, group->pointer, next - address))
            next = address;
        else
            return false;
    }
    return true;
}

static bool all_reach_from(const Rewriter *self, const Group *group, int32_t position)
{
    for (uint32_t i = 0; i < group->members.count; i++)
        if (!reaches_from(self, &self->steps.at[group->members.at[i]], position))
            return false;
    return true;
}

bool add_increments(Rewriter *self, Reg reg, int32_t amount, bool moves_pointer)
{
    const bool halves = kit_offset(self->kit, reg, reg, amount).flags & OP_RELAXED;
    const int32_t part = halves ? amount / 2 : amount;
    const Op op = kit_offset(self->kit, reg, reg, part);
    const Step step = {.op = moves_pointer ? op_early(self->site->machine, &op) : op,
                       .origin = NONE,
                       .advance = moves_pointer ? part : 0,
                       .pointer = reg};

    if ((op.flags & OP_RELAXED) || (halves && amount % 2))
        return false;
    for (unsigned i = 0; i <= halves; i++)
        VEC_PUSH(self->arena, self->steps, step);
    return true;
}

static bool use_offsets(Rewriter *self, Group *group)
{
    group->bias = 0;
    if (!all_reach_from(self, group, 0)) {
        group->bias = INT32_MAX;
        for (uint32_t i = 0; i < group->members.count; i++)
            group->bias = MIN(group->bias, address_of(&self->steps.at[group->members.at[i]]));
        if (!all_reach_from(self, group, group->bias))
            return false;
    }
    for (uint32_t i = 0; i < group->members.count; i++)
        make_floating(self, &self->steps.at[group->members.at[i]], group->pointer, group->bias);
    return add_increments(self, group->pointer, group->stride, true);
}

/* Computes a new pointer's first value; false if its terms take more than one addition. */
static bool start_pointer(Rewriter *self, const Linear *terms, Reg pointer, int32_t bias)
{
    const unsigned plain = terms->scale[0] == 1 ? 0 : 1, scaled = 1 - plain;
    Reg from = (Reg)terms->unknown[plain];

    if (terms->scale[plain] != 1 || terms->scale[2])
        return false;
    if (terms->scale[scaled]) {
        const unsigned shift = (unsigned)__builtin_ctz(terms->scale[scaled]);

        if (shift >= SCALE_COUNT || terms->scale[scaled] != 1U << shift)
            return false;
        VEC_PUSH(
            self->arena, self->before,
            kit_op(self->kit, self->kit->add[shift], pointer, (Reg)terms->unknown[scaled], from));
        from = pointer;
    }
    if (from != pointer || bias)
        VEC_PUSH(self->arena, self->before, kit_offset(self->kit, pointer, from, bias));
    return true;
}

static bool rewrite_group(Rewriter *self, const Family *family, Group *group, bool owns)
{
    bool *steps = NEW(self->arena, bool, group->members.count);

    group->pointer = owns ? family->own : take_fresh(self);
    group->stride = family->stride;
    if (group->pointer == NO_REG)
        return false;
    if (choose_steppers(self, group, steps) ? !use_post_increments(self, group, steps)
                                            : !use_offsets(self, group))
        return false;
    regset_add(&self->taken, group->pointer);
    if (!owns)
        return start_pointer(self, &family->terms, group->pointer, group->bias);
    if (group->bias) {
        VEC_PUSH(self->arena, self->biases,
                 kit_offset(self->kit, family->own, family->own, group->bias));
        VEC_PUSH(self->arena, self->after,
                 kit_offset(self->kit, family->own, family->own, -group->bias));
    }
    return true;
}

bool rewrite_family(Rewriter *self, const Family *family)
{
    enum { STORES, EVEN_LOADS, ODD_LOADS, GROUP_COUNT };
    Group groups[GROUP_COUNT] = {0};
    unsigned stepping_loads = 0, done = 0;

    for (uint32_t i = 0; i < family->members.count; i++) {
        const Step *step = &self->steps.at[family->members.at[i]];
        unsigned group = STORES;

        if (!family->whole && !step->reach->footprint.writes)
            group = can_step(self, step) && stepping_loads++ % 2 ? ODD_LOADS : EVEN_LOADS;
        VEC_PUSH(self->arena, groups[group].members, family->members.at[i]);
    }
    for (Group *group = groups; group < groups + GROUP_COUNT; group++)
        if (group->members.count &&
            !rewrite_group(self, family, group, done++ == 0 && family->own != NO_REG))
            return false;
    self->split |= done > 1;
    return true;
}
