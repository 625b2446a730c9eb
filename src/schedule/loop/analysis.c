#include "schedule/loop/analysis.h"

#include "schedule/loop/explain.h"
#include "schedule/loop/splice.h"

#include <stdlib.h>

static LoopBounds bounds_of(const Problem *problem)
{
    return (LoopBounds){
        .resource = rate_lowest_terms(problem->resource.cycles, problem->resource.iterations),
        .recurrence = rate_lowest_terms(problem->recurrence.cycles, problem->recurrence.iterations),
        .limit = problem->limit};
}

LoopBounds graph_bounds(Arena *arena, const Graph *graph)
{
    Problem problem = {.style = {.unroll = 1}, .graph = *graph};

    bounds_compute(arena, &problem);
    LoopBounds bounds = bounds_of(&problem);
    for (uint32_t i = 0; i < problem.cycle.count; i++)
        VEC_PUSH(arena, bounds.chain, problem.cycle.at[i]);
    return bounds;
}

const char *loop_analyse(Arena *arena, const Permits *permits, const Lineages *lineages,
                         BlockId block, LoopBounds *bounds)
{
    const Program *program = lineages->program;
    Site site = {.program = program,
                 .machine = program->machine,
                 .permits = permits,
                 .lineages = lineages,
                 .block = block};
    const char *refusal = site_read(arena, &site);

    if (refusal)
        return refusal;
    const Problem *problem = problem_as_written(arena, &site);
    *bounds = bounds_of(problem);
    bounds->through = explain_carrier(problem);
    bounds->advice = explain_advice(arena, problem);
    for (uint32_t i = 0; i < problem->cycle.count; i++)
        VEC_PUSH(arena, bounds->chain,
                 problem->steps.at[problem->graph.edges.at[problem->cycle.at[i]].from].origin);
    return NULL;
}

static bool is_ours(const Program *program, SymbolId label, const char *suffix)
{
    const char *name = label == NONE ? "" : program->symbols.at[label].name;
    const char *tail = strrchr(name, '_');

    return !strncmp(name, PIPELINE_LABEL, strlen(PIPELINE_LABEL)) && tail && !strcmp(tail, suffix);
}

/* The loop instruction that starts a block's iterations, or else the block's own branch. */
static const Op *loop_control(const Program *program, BlockId block)
{
    const Block *body = &program->blocks.at[block];

    if (body->target == block)
        return block_control(program, body);
    return block && body->loop_head == block ? block_control(program, body - 1) : NULL;
}

static bool is_kernel(const Program *program, BlockId block)
{
    const Op *control = loop_control(program, block);

    return control && (is_ours(program, control->symbol, KERNEL_SUFFIX) ||
                       is_ours(program, control->symbol, DRAIN_SUFFIX));
}

LoopRole loop_role(const Program *program, BlockId block)
{
    const Block *body = &program->blocks.at[block];
    const bool zero_overhead = body->loop_head == block;

    if (is_kernel(program, block))
        return LOOP_KERNEL;
    if (!loop_control(program, block))
        return LOOP_PLAIN;
    if (is_ours(program, body[-zero_overhead].label, SHORT_SUFFIX))
        return LOOP_REMAINDER;
    /* With no guard there is no such label, and only the epilogue lies in between. */
    for (BlockId back = 2; zero_overhead && back <= MIN(block, 3); back++)
        if (body[-(int)back].loop_head != NONE && is_kernel(program, block - back) &&
            body[1 - (int)back].next == block + 2 - back &&
            loop_pass_iterations(program, block - back) > 1)
            return LOOP_REMAINDER;
    return LOOP_PLAIN;
}

/* The last operation before `end` in a block to write a register, or NULL. */
static const Op *last_writer(const Program *program, const Block *block, const Op *end, Reg reg)
{
    for (const Op *op = end; op-- > program->ops.at + block_first_op(program, block);) {
        const Effects effects = op_effects(program->machine, op);

        if (regset_has(&effects.writes, reg))
            return op;
    }
    return NULL;
}

/* How far one iteration moves the index that a closing branch tests. */
static uint32_t block_stride(const Program *program, BlockId id)
{
    const Block *block = &program->blocks.at[id];
    const Op *branch = block_control(program, block);
    AddressTracker after[2];
    int32_t stride = 0;

    address_start(&after[1], program, (LineageState){0});
    for (unsigned iteration = 0; iteration < 2; iteration++) {
        after[0] = after[1];
        for (OpId op = block_first_op(program, block); op < block_end_op(program, block); op++)
            address_step(&after[1], &program->ops.at[op]);
    }
    for (const Reg *reg = branch->reg; reg < branch->reg + 2 && !stride; reg++)
        if (*reg >= AR_LIMIT ||
            !linear_difference(&after[0].reg[*reg], &after[1].reg[*reg], &stride))
            stride = 0;
    return (uint32_t)MAX(llabs(stride), 1);
}

/* The kernel's count is the iterations, or the distance to the bound, shifted right. */
uint32_t loop_pass_iterations(const Program *program, BlockId block)
{
    if (!block || !is_kernel(program, block))
        return 1;
    const Block *ahead = &program->blocks.at[block - 1];
    const Op *shift = last_writer(program, ahead, program->ops.at + block_end_op(program, ahead),
                                  loop_control(program, block)->reg[0]);

    if (!shift || op_info(program->machine, shift)->action != ACTION_SHIFT_RIGHT)
        return 1;
    for (BlockId at = block + 1; program->blocks.at[block].target == block && at <= block + 2; at++)
        if (at < program->blocks.count && program->blocks.at[at].target == at)
            return MAX((1U << (shift->imm[0] & 31)) / block_stride(program, at), 1);
    return 1U << (shift->imm[0] & 31);
}
