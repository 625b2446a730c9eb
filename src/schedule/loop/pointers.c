/* Rewrites addressing: finds the families of accesses, and drops what only computed their
 * addresses. */
#include "schedule/loop/family.h"

#include <stdlib.h>

static bool is_increment(const Site *site, const Op *op)
{
    const Opcode *info = op_info(site->machine, op);

    return info->action == ACTION_ADD && info->immediate_count && op->symbol == NONE &&
           op->reg[0] == op->reg[1] && regset_has(&site->regular, op->reg[0]) &&
           regset_has(&site->pool, op->reg[0]);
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
