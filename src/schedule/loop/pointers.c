/* Rewrites addressing. The accesses whose addresses differ by constants form a family, which gets
 * one pointer, or up to three, with as few updates as its immediates allow. */
#include "schedule/loop/problem.h"

#include <stdlib.h>

/* Left for renaming, which needs them more. */
enum { FRESH_RESERVE = 1 };

typedef struct Family {
    Linear terms;
    int32_t stride; /* In one iteration of the unrolled body. */
    Reg own;        /* The register that is its whole address but for a constant, or NO_REG. */
    Indexes members;
    bool active, whole; /* It is being rewritten; it may not be split. */
} Family;

typedef struct Rewriter {
    Arena *arena;
    const Site *site;
    const Kit *kit;
    const Problem *problem;
    VEC(Family) families;
    uint32_t *family_of; /* By step, or NONE. */
    /* The result of one attempt. */
    Steps steps;
    bool *dropped;
    Ops before, biases, after;
    RegSet fresh, taken;
    Ops constants;
    bool split;
} Rewriter;

static OpcodeId offset_form(const Machine *machine, const Op *op)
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

static bool is_increment(const Site *site, const Op *op)
{
    const Opcode *info = op_info(site->machine, op);

    return info->action == ACTION_ADD && info->immediate_count && op->symbol == NONE &&
           op->reg[0] == op->reg[1] && regset_has(&site->regular, op->reg[0]) &&
           regset_has(&site->pool, op->reg[0]);
}

static int32_t address_of(const Step *step)
{
    return (int32_t)(step->reach->footprint.address.constant +
                     step->copy * (uint32_t)step->reach->stride);
}

static Reg own_register(const Site *site, const Linear *address)
{
    return address->scale[0] == 1 && !address->scale[1] &&
                   regset_has(&site->pool, address->unknown[0])
               ? (Reg)address->unknown[0]
               : NO_REG;
}

static bool is_movable(const Site *site, const Step *step)
{
    const Memory *memory = &op_info(site->machine, &step->op)->memory;
    const Reach *reach = step->reach;

    if (!reach || !reach->regular || !reach->stride || llabs(reach->stride) > OFFSET_LIMIT ||
        llabs(address_of(step)) > OFFSET_LIMIT / 2 || step->op.symbol != NONE ||
        offset_form(site->machine, &step->op) == OPCODE_UNKNOWN)
        return false;
    return memory->step_operand == NO_OPERAND ||
           step->op.reg[memory->base_operand] == own_register(site, &reach->footprint.address);
}

static void find_families(Rewriter *self)
{
    const Steps *steps = &self->problem->steps;

    self->family_of = NEW_RAW(self->arena, uint32_t, steps->count);
    for (uint32_t i = 0; i < steps->count; i++) {
        const Reach *reach = steps->at[i].reach;
        uint32_t found = 0;
        int32_t difference;

        self->family_of[i] = NONE;
        if (!is_movable(self->site, &steps->at[i]))
            continue;
        while (found < self->families.count &&
               !linear_difference(&self->families.at[found].terms, &reach->footprint.address,
                                  &difference))
            found++;
        if (found == self->families.count)
            VEC_PUSH(self->arena, self->families,
                     (Family){.terms = reach->footprint.address,
                              .stride = reach->stride * self->problem->style.unroll,
                              .own = own_register(self->site, &reach->footprint.address),
                              .active = true});
        VEC_PUSH(self->arena, self->families.at[found].members, i);
        self->family_of[i] = found;
    }
}

/* The effects that remain once an active family's access has its new pointer. */
static Effects lasting_effects(const Rewriter *self, uint32_t index)
{
    const Machine *machine = self->site->machine;
    const Op *op = &self->steps.at[index].op;
    const Memory *memory = &op_info(machine, op)->memory;
    Effects effects = {0};

    if (self->family_of[index] == NONE || !self->families.at[self->family_of[index]].active)
        return op_effects(machine, op);
    ACCESS_EACH (access, machine, op) {
        if (access->operand != NO_OPERAND &&
            (access->operand == memory->base_operand || access->operand == memory->offset_operand ||
             access->operand == memory->step_operand))
            continue;
        if (access->read)
            regset_add(&effects.reads, op_register(op, access));
        if (access->write)
            regset_add(&effects.writes, op_register(op, access));
    }
    return effects;
}

/* Drops what only computed addresses, and returns the registers that the rest touch otherwise than
 * by incrementing them: their values matter at every step. */
static RegSet find_observed(Rewriter *self)
{
    RegSet live = self->site->needed, observed = {0};

    for (uint32_t i = self->steps.count; i-- > 0;) {
        const Op *op = &self->steps.at[i].op;
        const Effects effects = lasting_effects(self, i);

        if (is_increment(self->site, op))
            continue;
        self->dropped[i] =
            op_is_pure(self->site->machine, op) && regset_empty(regset_and(live, effects.writes));
        if (self->dropped[i])
            continue;
        live = regset_or(regset_minus(live, effects.writes), effects.reads);
        observed = regset_or(observed, regset_or(effects.reads, effects.writes));
    }
    return observed;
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

/* Gives an access another mode, with `amount` as its offset, step or step register. */
static void readdress(const Machine *machine, Step *step, OpcodeId form, Reg base, int32_t amount)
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

/* Ends the body with one increment, or two halves; false if even those do not fit. */
static bool add_increments(Rewriter *self, Reg reg, int32_t amount, bool moves_pointer)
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

static bool rewrite_family(Rewriter *self, const Family *family)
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

/* An induction register that nothing observes is updated by its family, or else just once. */
static void drop_increments(Rewriter *self, RegSet observed, uint32_t count)
{
    const Site *site = self->site;

    for (Reg reg = 0; reg < (Reg)AR_LIMIT; reg++) {
        const int64_t total = (int64_t)site->stride[reg] * self->problem->style.unroll;
        uint32_t increments = 0;

        for (uint32_t i = 0; i < count && !regset_has(&observed, reg); i++)
            increments +=
                is_increment(site, &self->steps.at[i].op) && self->steps.at[i].op.reg[0] == reg;
        if (!increments || (!regset_has(&self->taken, reg) &&
                            (increments == 1 || !total || llabs(total) > OFFSET_LIMIT ||
                             !add_increments(self, reg, (int32_t)total, false))))
            continue;
        for (uint32_t i = 0; i < count; i++)
            if (is_increment(site, &self->steps.at[i].op) && self->steps.at[i].op.reg[0] == reg)
                self->dropped[i] = true;
    }
}

/* False if a family had to give up its split or its rewriting, which changes things for the rest.
 */
static bool attempt(Rewriter *self)
{
    const Site *site = self->site;
    const Steps *input = &self->problem->steps;

    self->steps = (Steps){arena_copy(self->arena, input->at, input->count, sizeof(Step)),
                          input->count, input->count};
    self->dropped = NEW(self->arena, bool, input->count);
    self->before = self->biases = self->after = self->constants = (Ops){0};
    self->fresh = regset_minus(regset_and(site->pool, site->machine->files[FILE_AR].members),
                               site->effects.writes);
    self->taken = (RegSet){0};
    self->split = false;
    const RegSet observed = find_observed(self);
    for (uint32_t i = 0; i < self->families.count; i++) {
        Family *family = &self->families.at[i];

        if (family->active && ((family->own != NO_REG && regset_has(&observed, family->own)) ||
                               !rewrite_family(self, family))) {
            family->active = !family->whole;
            family->whole = true;
            return false;
        }
    }
    drop_increments(self, observed, input->count);
    return true;
}

/* Merges `add p, p, stride` into the access at p just before it. */
static bool merge_register_step(Rewriter *self, uint32_t index)
{
    const Machine *machine = self->site->machine;
    const Op *add = &self->steps.at[index].op;
    const Opcode *info = op_info(machine, add);
    const Reg pointer = add->reg[0], amount = add->reg[add->reg[1] == pointer ? 2 : 1];

    if (info->action != ACTION_ADD || info->argument != 1 || info->immediate_count ||
        (add->reg[1] != pointer && add->reg[2] != pointer) ||
        regset_has(&self->site->effects.writes, amount))
        return false;
    while (index-- > 0) {
        Step *step = &self->steps.at[index];
        const Opcode *access = op_info(machine, &step->op);
        const Effects effects = op_effects(machine, &step->op);

        if (self->dropped[index] ||
            !(regset_has(&effects.reads, pointer) || regset_has(&effects.writes, pointer)))
            continue;
        if (access->form[FORM_OFFSET] != step->op.opcode || !access->form[FORM_INDEX_STEP] ||
            step->op.imm[0] || step->op.symbol != NONE || step->floats ||
            regset_has(&effects.writes, pointer) ||
            step->op.reg[access->memory.base_operand] != pointer)
            return false;
        readdress(machine, step, access->form[FORM_INDEX_STEP], pointer, amount);
        return true;
    }
    return false;
}

static void append(Arena *arena, Ops *to, const Ops *from)
{
    for (uint32_t i = 0; i < from->count; i++)
        VEC_PUSH(arena, *to, from->at[i]);
}

bool pointers_rewrite(Arena *arena, Problem *problem)
{
    Rewriter self = {
        .arena = arena, .site = problem->site, .kit = problem->site->kit, .problem = problem};
    const uint32_t count = problem->steps.count;
    const bool splits = problem->style.pointers == POINTERS_SPLIT;

    find_families(&self);
    for (uint32_t i = 0; i < self.families.count; i++)
        self.families.at[i].whole = !splits;
    while (!attempt(&self))
        continue;
    for (uint32_t i = 0; i < count; i++)
        if (!self.dropped[i])
            self.dropped[i] = merge_register_step(&self, i);
    problem->steps = (Steps){0};
    for (uint32_t i = 0; i < self.steps.count; i++)
        if (i >= count || !self.dropped[i])
            VEC_PUSH(arena, problem->steps, self.steps.at[i]);
    append(arena, &problem->before, &self.constants);
    append(arena, &problem->before, &self.before);
    append(arena, &problem->before, &self.biases);
    problem->after = self.after;
    problem->fixed = self.taken;
    return splits ? self.split : !regset_empty(self.taken) || problem->steps.count != count;
}
