#include "schedule/reach.h"

/* How many times larger code is assumed to get: as a rule, at worst, and at worst with nops. */
enum { USUAL_GROWTH = 3, WORST_GROWTH = 8, PADDED_GROWTH = 24, WIDENING_ROUNDS = 12 };

static const Range *label_range(const Machine *machine, OpcodeId opcode)
{
    const Opcode *info = &machine->opcodes[opcode];

    for (unsigned i = 0; i < info->operand_count; i++)
        if (info->operand[i].kind == OPERAND_LABEL)
            return &machine->ranges[info->operand[i].range];
    return NULL;
}

static bool reaches(const Machine *machine, OpcodeId opcode, int64_t distance)
{
    const Range *range = label_range(machine, opcode);

    return range &&
           (range->kind == RANGE_UNKNOWN || (distance >= range->low && distance <= range->high));
}

/* The operation's label, if it has one in the block's section. */
static const Symbol *local_target(const Program *program, const Block *block, const Op *op)
{
    const Symbol *symbol = op->symbol == NONE ? NULL : &program->symbols.at[op->symbol];

    return symbol && (symbol->kind == SYMBOL_CODE || symbol->kind == SYMBOL_DATA) &&
                   symbol->section == block->section && !(symbol->flags & SYMBOL_WEAK) &&
                   label_range(program->machine, op->opcode)
               ? symbol
               : NULL;
}

static uint32_t last_bundle_address(const Program *program, const Block *block)
{
    return block->address + block_bytes(program, block) - block_last_bundle(program, block)->bytes;
}

static int64_t worst_growth(const ScheduleOptions *options)
{
    return options->bubbles ? PADDED_GROWTH : WORST_GROWTH;
}

Op reach_best_form(const Pass *pass, BlockId id, const Op *op)
{
    const Program *program = pass->program;
    const Machine *machine = program->machine;
    const Block *block = &program->blocks.at[id];
    const OpcodeId plain = op_info(machine, op)->form[FORM_PLAIN];
    const OpcodeId wide = machine->opcodes[plain].form[FORM_BUNDLED];
    const Symbol *target = wide ? local_target(program, block, op) : NULL;

    if (!target)
        return *op;
    const int64_t distance = (int64_t)target->value - last_bundle_address(program, block);
    const int64_t grown = distance * (pass->tight ? worst_growth(pass->options) : USUAL_GROWTH);
    Op best = *op;
    if (!reaches(machine, wide, grown)) {
        /* This keeps it out of bundles, where it could not relax. */
        if (op->opcode != wide)
            best.flags |= OP_RELAXED;
        return best;
    }
    if (!reaches(machine, plain, distance))
        best = op_with_opcode(machine, op, wide);
    else if (op->opcode == wide ? reaches(machine, plain, grown) : (op->flags & OP_RELAXED))
        best = op_with_opcode(machine, op, plain);
    best.flags &= (uint16_t) ~(OP_RELAXED | OP_FAR);
    return best;
}

const bool *reach_tight_blocks(Arena *arena, const Program *program, const ScheduleOptions *options)
{
    const Machine *machine = program->machine;
    int32_t *opened = NEW(arena, int32_t, (size_t)program->blocks.count + 1);
    bool *tight = NEW(arena, bool, program->blocks.count);

    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Block *block = &program->blocks.at[id];
        const int64_t size = block_bytes(program, block);

        for (OpId i = block_first_op(program, block); i < block_end_op(program, block); i++) {
            const Op *op = &program->ops.at[i];
            const Opcode *info = op_info(machine, op);
            const Symbol *target = local_target(program, block, op);
            const bool in_braces = block_last_bundle(program, block)->flags & BUNDLE_BRACED &&
                                   info->form[FORM_BUNDLED];

            if (!target || (info->relax != RELAX_NEVER && info->relax != RELAX_CALL &&
                            !(op->flags & OP_LITERAL) && !in_braces))
                continue;
            const bool forward = target->value > block->address;
            const int64_t span = (int64_t)target->value - block->address - (forward ? 0 : size);
            if (reaches(machine, in_braces ? info->form[FORM_BUNDLED] : op->opcode,
                        span * worst_growth(options)))
                continue;
            const BlockId other = first_block_from(program, target->span.begin);
            opened[MIN(id, other)]++;
            opened[MAX(id + 1, other)]--;
        }
    }
    for (BlockId id = 0; id < program->blocks.count; id++) {
        tight[id] = opened[id] > 0;
        opened[id + 1] += opened[id];
    }
    return tight;
}

typedef struct {
    BlockId block, target; /* The target is the first block from the label on. */
    const Op *op;
    int64_t distance;
    bool widened;
} Candidate;

static Candidate candidate_at(const Pass *pass, BlockId id)
{
    const Program *program = pass->program;
    const Block *block = &program->blocks.at[id];
    const Op *op = block_control(program, block);
    const Symbol *target = op && op_info(program->machine, op)->form[FORM_BUNDLED]
                               ? local_target(program, block, op)
                               : NULL;

    if (!target || block_last_bundle(program, block)->flags & BUNDLE_BRACED ||
        (block->flags & BLOCK_PROTECTED) || pass->frozen[block->function] ||
        (pass->tight && pass->tight[id]))
        return (Candidate){0};
    return (Candidate){
        id, target->block != NONE ? target->block : first_block_from(program, target->span.begin),
        op, (int64_t)target->value - last_bundle_address(program, block), false};
}

/* Widening one line may put others out of reach, so sizes are followed here until they settle. */
Edits reach_widen(const Pass *pass)
{
    const Program *program = pass->program;
    const Machine *machine = program->machine;
    VEC(Candidate) candidates = {0};
    int32_t *moved = NEW(pass->arena, int32_t, (size_t)program->blocks.count + 1);
    int8_t *growth = NEW(pass->arena, int8_t, program->blocks.count);
    Edits edits = {0};
    bool changed = true;

    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Candidate candidate = candidate_at(pass, id);

        if (candidate.op)
            VEC_PUSH(pass->arena, candidates, candidate);
    }
    for (unsigned round = 0; changed && round < WIDENING_ROUNDS; round++) {
        changed = false;
        for (Candidate *next = candidates.at; next < candidates.at + candidates.count; next++) {
            const Opcode *info = op_info(machine, next->op);
            const int64_t distance = next->distance + moved[next->target] - moved[next->block];

            if (next->widened ||
                (reaches(machine, info->form[FORM_PLAIN], distance) &&
                 !(next->op->flags & OP_FAR)) ||
                !reaches(machine, info->form[FORM_BUNDLED],
                         distance * (pass->tight ? worst_growth(pass->options) : 2)))
                continue;
            next->widened = changed = true;
            growth[next->block] =
                (int8_t)(machine->opcodes[info->form[FORM_BUNDLED]].lone_bytes -
                         block_last_bundle(program, &program->blocks.at[next->block])->bytes);
        }
        for (BlockId id = 0; id < program->blocks.count && changed; id++)
            moved[id + 1] = moved[id] + growth[id];
    }
    for (uint32_t i = 0; i < candidates.count; i++) {
        const Op *op = candidates.at[i].op;
        const Op wide = op_with_opcode(machine, op, op_info(machine, op)->form[FORM_BUNDLED]);
        Text text = {.arena = pass->arena};

        if (!candidates.at[i].widened)
            continue;
        print_op(program, &wide, &text);
        VEC_PUSH(pass->arena, edits, (Edit){op->span, text.at, text.count});
    }
    return edits;
}
