/* Decides whether a loop's iterations can be counted ahead, and which registers are to spare. */
#include "schedule/loop/site.h"

#include <stdlib.h>

/* The guard scales its threshold by the stride, and must still find an immediate for it. */
enum { STRIDE_LIMIT = 256, EARLY_ITERATIONS = 4 };

/* Whether a branch on `first` and `second` keeps looping while the index nears the bound. */
static bool approaches(Condition condition, bool index_first, int32_t stride)
{
    switch (condition) {
    case CONDITION_NE:
        return true;
    case CONDITION_LT:
    case CONDITION_LTU:
        return index_first == (stride > 0);
    case CONDITION_GE:
    case CONDITION_GEU:
        return index_first == (stride < 0);
    default:
        return false;
    }
}

static bool is_power_of_two(int32_t stride)
{
    const uint32_t size = stride < 0 ? 0 - (uint32_t)stride : (uint32_t)stride;

    return size && size <= STRIDE_LIMIT && !(size & (size - 1));
}

static const char *find_countdown(Site *site)
{
    static const char uncounted[] = "its count is not known when it starts";
    const Op *branch = site->branch;
    const Opcode *info = op_info(site->machine, branch);
    const bool two_registers = info->operand[1].kind == OPERAND_REGISTER;
    const bool index_first = !two_registers || regset_has(&site->effects.writes, branch->reg[0]);
    Countdown *countdown = &site->countdown;

    if (info->action != ACTION_BRANCH || info->operand[0].file != FILE_AR)
        return uncounted;
    const Linear *tested = &site->exit[branch->reg[index_first ? 0 : 1]];
    if (tested->scale[0] != 1 || tested->scale[1] || tested->unknown[0] >= AR_LIMIT)
        return uncounted;
    countdown->index = (Reg)tested->unknown[0];
    countdown->bound = two_registers ? branch->reg[index_first ? 1 : 0] : NO_REG;
    if (info->operand[1].kind == OPERAND_IMMEDIATE)
        countdown->limit = op_immediate(site->machine, branch, 1);
    if (!regset_has(&site->regular, countdown->index) ||
        (two_registers && regset_has(&site->effects.writes, countdown->bound)))
        return uncounted;
    countdown->stride = site->stride[countdown->index];
    /* The branch may test a copy of the index, from before its update or after. */
    const int32_t ahead = (int32_t)tested->constant;
    if (!countdown->stride || ahead < MIN(countdown->stride, 0) ||
        ahead > MAX(countdown->stride, 0) ||
        !approaches(info->condition, index_first, countdown->stride))
        return uncounted;
    return is_power_of_two(countdown->stride) ? NULL : "its count would need a division";
}

static uint32_t constant_trips(const Site *site)
{
    const Countdown *countdown = &site->countdown;
    const Linear limit = {.constant = (uint32_t)countdown->limit};
    int32_t distance;

    if (site->loop)
        return linear_difference(&limit, &site->entry[site->loop->reg[0]], &distance) &&
                       distance > 0
                   ? (uint32_t)distance
                   : NONE;
    if (!linear_difference(&site->entry[countdown->index],
                           countdown->bound == NO_REG ? &limit : &site->entry[countdown->bound],
                           &distance))
        return NONE;
    return (uint32_t)(llabs(distance) / abs(countdown->stride));
}

/* The count's own register if nothing needs it; else one that the body leaves alone, if any. */
static Reg choose_counter(const Site *site)
{
    const RegSet spare =
        regset_minus(regset_and(site->pool, site->machine->files[FILE_AR].members), site->needed);
    const RegSet untouched = regset_minus(spare, site->effects.writes);
    const RegSet *choice = regset_empty(untouched) ? &spare : &untouched;

    if (site->loop && regset_has(choice, site->loop->reg[0]))
        return site->loop->reg[0];
    /* A compiler's loop that has no register left over has none for overlapping iterations. */
    return regset_empty(site->loop ? spare : untouched) ? NO_REG : (Reg)regset_next(choice, 0);
}

/* Whether the steps that touch a register do nothing but update it. */
static bool only_counts(const Site *site, Reg reg)
{
    for (uint32_t i = 0; i < site->steps.count; i++) {
        const Op *op = &site->steps.at[i].op;
        const Effects effects = op_effects(site->machine, op);

        if (regset_has(&effects.writes, reg)
                ? !op_is_pure(site->machine, op) || regset_size(effects.writes) > 1
                : regset_has(&effects.reads, reg))
            return false;
    }
    return true;
}

/* With a stride of one and a pass of one iteration, the kernel ends one short of the bound. So a
 * bound or an index that only the branch needs can count, and be worked out again from the other.
 */
static void borrow_counter(Site *site, RegSet untouchable)
{
    const Countdown *countdown = &site->countdown;
    const RegSet temporaries =
        regset_minus(regset_and(site->pool, site->machine->files[FILE_AR].members), site->needed);

    if (!site->branch || abs(countdown->stride) != 1 || regset_empty(temporaries))
        return;
    if (only_counts(site, countdown->index) && !regset_has(&untouchable, countdown->index))
        site->counter = countdown->index;
    else if (countdown->bound != NO_REG && !regset_has(&site->effects.reads, countdown->bound) &&
             !regset_has(&untouchable, countdown->bound))
        site->counter = countdown->bound;
    site->borrows = site->counter != NO_REG;
    site->gauge = (Reg)regset_next(&temporaries, 0);
}

/* Copies of the body are written above it, where `1b` may mean another label. */
static bool names_numeric_label(const Site *site)
{
    for (uint32_t i = 0; i < site->steps.count; i++) {
        const SymbolId symbol = site->steps.at[i].op.symbol;

        if (symbol != NONE && (site->program->symbols.at[symbol].flags & SYMBOL_NUMERIC))
            return true;
    }
    return false;
}

/* A `noalias` at the head of the body, met again by the back edge, taints the registers that
 * were added to its pointers; met once, above a prologue, it does not. */
static bool taints_input(const Site *site, const Annotation *noalias, RegSet live_in)
{
    const LineageState state = lineages_at(site->lineages, site->block);
    const RegSet inputs = regset_and(site->effects.reads, live_in);

    for (unsigned reg = 0; reg < AR_LIMIT; reg++)
        if (regset_has(&inputs, reg) && !(noalias->value >> reg & 1) && state.reg[reg].involves &&
            !state.reg[reg].based_on)
            return true;
    return false;
}

/* Whether `noalias` says more of an early iteration than of all of them. The prologue would show
 * that, and be scheduled by a promise that the proof, which looks at the loop, cannot see. */
static bool fades_from(const Site *site, BlockId way)
{
    const Block *ahead = &site->program->blocks.at[way];
    LineageState state = lineages_at(site->lineages, way);

    for (uint32_t i = 0; i < ahead->bundle_count && site->lineages->group_count; i++) {
        const Bundle *bundle = block_bundles(site->program, ahead) + i;

        lineage_step(site->machine, &state, bundle_ops(site->program, bundle), bundle->op_count);
    }
    for (uint32_t i = 0; i < EARLY_ITERATIONS * site->steps.count && site->lineages->group_count;
         i++) {
        const Step *step = &site->steps.at[i % site->steps.count];

        if (op_info(site->machine, &step->op)->memory.kind != MEMORY_NONE) {
            const Lineage early = lineage_of_address(site->machine, &state, &step->op);
            const Lineage always = step->reach->footprint.lineage;

            if (early.based_on & ~always.based_on ||
                (early.based_on && always.involves & ~early.involves))
                return true;
        }
        lineage_step(site->machine, &state, &step->op, 1);
    }
    return false;
}

static bool lineage_fades(const Site *site, RegSet live_in)
{
    const Annotation *noalias = block_annotation(site->program, site->block, ANNOTATION_NOALIAS);

    if (noalias)
        return taints_input(site, noalias, live_in);
    for (uint32_t i = 0; i < site->way_count; i++)
        if (fades_from(site, site->ways[i]))
            return true;
    return false;
}

const char *site_prepare(Site *site, RegSet live_in, RegSet live_after)
{
    const Machine *machine = site->machine;
    const Program *program = site->program;
    const Function *function = &program->functions.at[program->blocks.at[site->block].function];
    const Annotation *trips = block_annotation(program, site->block, ANNOTATION_TRIPS);
    const char *refusal = site->branch ? find_countdown(site) : NULL;

    if (refusal)
        return refusal;
    if (!regset_empty(regset_and(regset_or(live_in, live_after), machine->loop_state)))
        return "its function uses the loop registers";
    if (names_numeric_label(site))
        return "its body names a numeric label";
    if (lineage_fades(site, live_in))
        return "what noalias says of its pointers changes between iterations";
    site->loop = site->branch ? NULL : block_control(program, site_ahead(site));
    /* The original runs last after a kernel that a branch closes. */
    site->needed = site->branch ? live_in : regset_or(live_in, live_after);
    site->least_trips = trips ? trips->value : 0;
    site->known_trips = constant_trips(site);
    site->pool =
        regset_minus(registers_in_files(machine), regset_minus(site->needed, site->effects.writes));
    const RegSet untouchable = regset_or(machine->pinned, function->reserved);
    site->pool = regset_minus(site->pool, untouchable);
    site->counter = site->gauge = choose_counter(site);
    if (site->counter == NO_REG)
        borrow_counter(site, untouchable);
    if (site->counter == NO_REG)
        return function_is_global(program, function) ? "no register is free to count it"
                                                     : "no register is free to count it; a .global "
                                                       "of .type @function has scratch ones";
    site->count_lasts = site->loop && regset_has(&site->needed, site->loop->reg[0]) &&
                        !regset_has(&site->effects.writes, site->loop->reg[0]);
    if (!site->count_lasts)
        regset_remove(&site->pool, site->counter);
    return NULL;
}
