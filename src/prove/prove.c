/* Why a proof is sound.
 *
 * A cut is a block of each program. The claim is that whenever BEFORE comes to a cut, AFTER comes
 * to it too, with the same memory and the same values in the registers that are live there. Each
 * way into the function is a cut, and for each cut we show that the claim carries over to the next,
 * or that both programs leave in the same way. Both execute a block at least on the way, so the
 * claim holds throughout a run, even one that never ends. The pairing only suggests the cuts.
 *
 * Between cuts, both programs are executed on terms (step.c). A term stands for one value in any
 * one run: an operation is a function of the inputs that the tables give it, and the only
 * identities used are those of arithmetic modulo 2^32. Equal terms are thus equal values. A
 * register that is not live starts as a different variable on each side, so liveness is believed
 * only where the function ends.
 *
 * All else is an event in BEFORE's trace (trace.c): accesses, divisions, sticky flags, fences,
 * writes of the stack pointer, and barriers, whose inputs are all the registers. Each event of
 * AFTER must be one of these, with equal inputs, and each that changes anything must be done
 * exactly once. Two may change places only if they commute. So the stores to any one byte keep
 * their order, and a load follows exactly those that it followed in BEFORE: it reads the same
 * value, and no new byte, and it faults only if BEFORE does.
 *
 * Every pair of paths is followed (walk.c), unless their conditions contradict each other
 * (facts.c). A loop that holds no cut is proved by induction (induction.c), with an invariant that
 * is guessed (guess.c) and then checked. Every limit, when reached, loses the proof.
 *
 * What is believed: the tables, the reader, liveness at exits, and what `noalias` and `trips` say.
 */
#include "prove/prove.h"

#include "prove/names.h"
#include "prove/walk.h"

/* How many cuts may be given up for one stubborn place, and in a whole function. */
enum { DROP_LIMIT = 6, TOTAL_DROP_LIMIT = 256 };

static bool same_op(Walk *walk, const Op *before, const Op *after, bool has_target)
{
    const Opcode *info = op_info(walk->stepper.machine, before);

    if (before->opcode != after->opcode ||
        memcmp(before->reg, after->reg, sizeof before->reg) != 0 ||
        memcmp(before->imm, after->imm, sizeof before->imm) != 0)
        return false;
    if (before->symbol == NONE || after->symbol == NONE)
        return before->symbol == after->symbol && before->opcode != OPCODE_UNKNOWN;
    if (info->action == ACTION_LOOP || (has_target && (info->traits & TRAIT_CONTROL)))
        return true;
    return step_symbol(&walk->stepper, BEFORE, before) == step_symbol(&walk->stepper, AFTER, after);
}

static bool same_edge(const Cuts *cuts, BlockId before, BlockId after)
{
    return before == NONE ? after == NONE
                          : after != NONE && cuts_partner(cuts, BEFORE, before) == after;
}

/* The same operations on the same live values need no terms. */
static bool same_block(Walk *walk, const BlockId id[SIDE_COUNT])
{
    const Cuts *cuts = &walk->prover->cuts;
    const Program *const *program = cuts->pairing->program;
    const Block *before = &program[BEFORE]->blocks.at[id[BEFORE]];
    const Block *after = &program[AFTER]->blocks.at[id[AFTER]];

    if (before->bundle_count != after->bundle_count ||
        !same_edge(cuts, before->next, after->next) ||
        !same_edge(cuts, before->target, after->target) ||
        !same_edge(cuts, before->loop_head, after->loop_head))
        return false;
    for (uint32_t i = 0; i < before->bundle_count; i++) {
        const Bundle *old = block_bundles(program[BEFORE], before) + i;
        const Bundle *new = block_bundles(program[AFTER], after) + i;

        if (old->op_count != new->op_count)
            return false;
        for (unsigned k = 0; k < old->op_count; k++)
            if (!same_op(walk, bundle_ops(program[BEFORE], old) + k,
                         bundle_ops(program[AFTER], new) + k, before->target != NONE))
                return false;
    }
    return true;
}

/* The first region that resists, or NONE. */
static uint32_t prove_cuts(Walk *walk, bool *changed)
{
    const Cuts *cuts = &walk->prover->cuts;

    for (uint32_t i = 0; i < cuts->region_count; i++) {
        const BlockId *first = cuts->pairing->regions.at[cuts->first_region + i].first;

        if (cuts->dropped[i] || same_block(walk, first))
            continue;
        *changed = true;
        if (!walk_prove(walk, first[BEFORE], first[AFTER]))
            return cuts->first_region + i;
    }
    return NONE;
}

/* An edit that crosses a cut breaks the claim there. If AFTER read a dead register, the edit began
 * before this cut; otherwise it may end after the next. */
static bool drop_a_cut(Walk *walk)
{
    Cuts *cuts = &walk->prover->cuts;

    return (walk->stepper.read_stray && cuts_drop(cuts, BEFORE, walk->start[BEFORE])) ||
           cuts_drop(cuts, BEFORE, walk->arrival[BEFORE]) ||
           cuts_drop(cuts, AFTER, walk->arrival[AFTER]) ||
           cuts_drop(cuts, BEFORE, walk->start[BEFORE]);
}

static void record_failure(const Walk *walk, uint32_t index)
{
    const Cuts *cuts = &walk->prover->cuts;
    const Failure *failure = &walk->stepper.failure;
    Proof *proof = walk->prover->proof;

    proof->region = index;
    proof->reason =
        failure->reg == NO_REG
            ? failure->reason
            : arena_printf(cuts->arena, "%s %s", register_name(walk->stepper.machine, failure->reg),
                           failure->reason);
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Program *program = cuts->pairing->program[side];
        const Block *first = &program->blocks.at[cuts->pairing->regions.at[index].first[side]];

        proof->span[side] = failure->span[side].end != 0 ? failure->span[side]
                                                         : block_bundles(program, first)->span;
    }
}

static void add_guesses(Proof *proof, Arena *arena, const Program *program, FunctionId id)
{
    const Function *function = &program->functions.at[id];
    const Block *blocks = program->blocks.at + function->first_block;
    const OpId end = block_end_op(program, &blocks[function->block_count - 1]);

    for (OpId op = block_first_op(program, blocks); op < end; op++) {
        const OpcodeId opcode = program->ops.at[op].opcode;
        uint32_t known = 0;

        if (opcode == OPCODE_UNKNOWN ||
            program->machine->opcodes[opcode].operand_basis != BASIS_GUESS)
            continue;
        while (known < proof->guessed_opcodes.count && proof->guessed_opcodes.at[known] != opcode)
            known++;
        if (known == proof->guessed_opcodes.count)
            VEC_PUSH(arena, proof->guessed_opcodes, opcode);
    }
}

static void prove_regions(Prover *prover)
{
    const Pairing *pairing = prover->cuts.pairing;
    Proof *proof = prover->proof;
    Walk *walk = walk_create(prover);
    unsigned drops = 0;
    bool changed = false;

    for (uint32_t stubborn; (stubborn = prove_cuts(walk, &changed)) != NONE;) {
        if (proof->region == NONE || stubborn > proof->region) {
            record_failure(walk, stubborn);
            drops = 0;
        }
        if (drops++ == DROP_LIMIT || proof->joined++ == TOTAL_DROP_LIMIT || !drop_a_cut(walk))
            return;
        proof->annotations.count = 0;
        proof->used_abi = false;
        prover->cuts.unequal = NULL;
    }
    proof->proved = true;
    proof->region = NONE;
    proof->reason = NULL;
    for (Side side = BEFORE; side < SIDE_COUNT && changed; side++) {
        const BlockId first = pairing->regions.at[prover->cuts.first_region].first[side];

        add_guesses(proof, prover->cuts.arena, pairing->program[side],
                    pairing->program[side]->blocks.at[first].function);
    }
}

/* Whether every way into the function is a cut, and the function's name leads to the first. */
static bool entries_pair(const Cuts *cuts, Proof *proof)
{
    const Pairing *pairing = cuts->pairing;
    const Program *before = pairing->program[BEFORE];
    const Function *function = &before->functions.at[cuts->function];

    for (uint32_t i = 0; i < function->block_count; i++) {
        const BlockId id = function->first_block + i;
        const Block *block = &before->blocks.at[id];
        const BlockId partner = cuts_partner(cuts, BEFORE, id);
        const SymbolId name = i == 0 && function->symbol != NONE
                                  ? names_namesake(pairing, BEFORE, function->symbol)
                                  : NONE;

        if ((partner == NONE && (i == 0 || (block->flags & BLOCK_ENTRY))) ||
            (name != NONE && pairing->program[AFTER]->symbols.at[name].block != partner)) {
            proof->span[BEFORE] = block_bundles(before, block)->span;
            proof->reason = i == 0 ? "the function has no counterpart"
                                   : "this way into the function has no counterpart";
            return false;
        }
    }
    return true;
}

/* The loop's state holds code addresses, and counts only in a function that looks at it. */
static RegSet visible_loop_state(const Program *program, const Liveness *liveness,
                                 const Function *function)
{
    const RegSet loop_state = program->machine->loop_state;

    for (uint32_t i = 0; i < function->block_count; i++)
        if (!regset_empty(
                regset_and(loop_state, regset_or(liveness->in[function->first_block + i],
                                                 liveness->out[function->first_block + i]))))
            return loop_state;
    return (RegSet){0};
}

static unsigned useful_means(const Program *program, const Function *function)
{
    unsigned means = MEANS_FOLDING;

    for (uint32_t i = 0; i < function->annotation_count; i++) {
        const AnnotationKind kind = program->annotations.at[function->first_annotation + i].kind;

        means |= kind == ANNOTATION_NOALIAS ? MEANS_NOALIAS : 0;
        means |= kind == ANNOTATION_TRIPS ? MEANS_TRIPS : 0;
    }
    return means;
}

Proof prove_function(Arena *scratch, const Pairing *pairing, const Liveness *liveness,
                     FunctionId function)
{
    const Program *before = pairing->program[BEFORE];
    const Function *info = &before->functions.at[function];
    Proof proof = {.proved = info->block_count == 0, .region = NONE};
    Prover prover = {cuts_create(scratch, pairing, liveness, function), &proof,
                     useful_means(before, info),
                     .loop_state = visible_loop_state(before, liveness, info)};

    if (prover.means & MEANS_NOALIAS)
        prover.addresses = addresses_create(scratch, before, function);
    if (!proof.proved && entries_pair(&prover.cuts, &proof))
        prove_regions(&prover);
    return proof;
}
