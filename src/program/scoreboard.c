/* The pipeline along one path. */
#include "program/relax.h"
#include "program/timing.h"

static inline void await_operands(const Scoreboard *board, const Machine *machine, const Op *op,
                                  OpId id, Stall *stall)
{
    READ_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);
        const int64_t wait = (int64_t)(board->ready[reg] - board->cycle) - access->read;

        if (wait > stall->cycles && !access->sticky)
            *stall = (Stall){(uint32_t)wait, board->producer[reg], id, reg, board->rule[reg]};
    }
}

static inline void post_results(Scoreboard *restrict board, const Machine *machine, const Op *op,
                                OpId id)
{
    WRITE_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);
        const uint64_t ready = board->cycle + access->write + machine->registers[reg].lag;

        /* A sticky flag is complete only when every earlier contribution is. */
        if (access->sticky && ready < board->ready[reg])
            continue;
        board->ready[reg] = ready;
        board->producer[reg] = id;
        board->rule[reg] = reg < AR_LIMIT ? op_info(machine, op)->hazard : RULE_STALL;
        regset_add(&board->written, reg);
    }
}

static bool divides(const Machine *machine, const Op *ops, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const Action action = op_info(machine, &ops[i])->action;

        if (action == ACTION_QUOTIENT || action == ACTION_REMAINDER)
            return true;
    }
    return false;
}

static inline Stall issue(Scoreboard *board, const Machine *machine, const Op *ops, unsigned count,
                          OpId first)
{
    Stall stall = {0};

    for (unsigned i = 0; i < count; i++)
        await_operands(board, machine, &ops[i], first + i, &stall);
    board->cycle += stall.cycles;
    if (machine->divide_cycles && divides(machine, ops, count))
        board->cycle += machine->divide_cycles;
    for (unsigned i = 0; i < count; i++)
        post_results(board, machine, &ops[i], first + i);
    board->cycle++;
    return stall;
}

static Stall issue_expansion(Scoreboard *board, const Machine *machine, const Op *op, OpId id)
{
    Op steps[EXPANSION_LIMIT];
    const unsigned length = relax_expand(machine, op, steps);
    const unsigned count = op_info(machine, op)->action == ACTION_BRANCH ? 1 : length;
    Effects own = {0};
    Stall longest = {0};
    uint32_t total = 0;

    for (unsigned i = 0; i < count; i++) {
        const Stall stall = issue(board, machine, &steps[i], 1, id);

        if (stall.cycles && !regset_has(&own.writes, stall.reg)) {
            total += stall.cycles;
            if (stall.cycles > longest.cycles)
                longest = stall;
        }
        op_add_effects(machine, &steps[i], &own);
    }
    longest.cycles = total;
    return longest;
}

Stall scoreboard_issue(Scoreboard *board, const Machine *machine, const Op *ops, unsigned count,
                       OpId first)
{
    if (count != 1)
        return issue(board, machine, ops, count, first);
    if (ops->flags & OP_RELAXED)
        return issue_expansion(board, machine, ops, first);
    return issue(board, machine, ops, 1, first);
}

uint32_t branch_penalty(const Machine *machine, const Op *op)
{
    Op steps[EXPANSION_LIMIT];

    if ((op->flags & OP_RELAXED) && op_info(machine, op)->action == ACTION_BRANCH)
        return machine->taken_branch_cycles + relax_expand(machine, op, steps) - 1;
    return machine->taken_branch_cycles;
}

BlockExit block_exit(const Program *program, const Block *block)
{
    const Machine *machine = program->machine;
    const Op *control = block_control(program, block);

    if (!control)
        return (BlockExit){0};
    return (BlockExit){branch_penalty(machine, control),
                       op_info(machine, control)->action == ACTION_CALL};
}

uint32_t block_exit_cycles(const Program *program, const Block *block, BlockId to)
{
    const BlockExit exit = block_exit(program, block);
    const bool falls =
        to != NONE && to != block->target && (to == block->next || to == block->loop_head);

    return falls && !exit.calls ? 0 : exit.taken_penalty;
}

void scoreboard_issue_block(Scoreboard *board, const Program *program, const Block *block)
{
    const Bundle *bundles = block_bundles(program, block);

    for (const Bundle *bundle = bundles; bundle < bundles + block->bundle_count; bundle++)
        scoreboard_issue(board, program->machine, bundle_ops(program, bundle), bundle->op_count,
                         bundle->first_op);
}

void scoreboard_run_block(Scoreboard *board, const Program *program, BlockId block, BlockId to)
{
    const Block *from = &program->blocks.at[block];

    scoreboard_issue_block(board, program, from);
    board->cycle += block_exit_cycles(program, from, to);
    if (block_exit(program, from).calls) {
        REGSET_EACH (reg, &board->written)
            board->ready[reg] = 0;
        board->written = (RegSet){0};
    }
}

static void run_path(Scoreboard *board, const Program *program, const BlockId *blocks,
                     uint32_t count, BlockId then)
{
    for (uint32_t i = 0; i < count; i++)
        scoreboard_run_block(board, program, blocks[i], i + 1 < count ? blocks[i + 1] : then);
}

uint32_t timing_path_cycles(const Program *program, const BlockId *blocks, uint32_t count)
{
    Scoreboard board = {0};

    run_path(&board, program, blocks, count, NONE);
    return (uint32_t)board.cycle;
}

/* All of a board that can affect what issues next. */
typedef struct Snapshot {
    uint8_t left[REG_LIMIT];
} Snapshot;

static Snapshot snapshot_of(const Scoreboard *board)
{
    Snapshot snapshot = {0};

    REGSET_EACH (reg, &board->written)
        if (board->ready[reg] > board->cycle)
            snapshot.left[reg] = (uint8_t)(board->ready[reg] - board->cycle);
    return snapshot;
}

Rate rate_lowest_terms(uint64_t cycles, uint64_t iterations)
{
    uint64_t divisor = iterations;

    for (uint64_t rest = cycles % divisor; rest;) {
        const uint64_t next = divisor % rest;

        divisor = rest;
        rest = next;
    }
    return (Rate){(uint32_t)(cycles / divisor), (uint32_t)(iterations / divisor)};
}

/* Brent's search for the period with which the pipeline's state repeats. */
Rate timing_loop_rate(const Program *program, const BlockId *blocks, uint32_t count)
{
    Scoreboard board = {0};

    if (!count)
        return (Rate){0, 1};
    for (uint64_t patience = 1;; patience *= 2) {
        const Snapshot mark = snapshot_of(&board);
        const uint64_t start = board.cycle;

        for (uint64_t iterations = 1; iterations <= patience; iterations++) {
            run_path(&board, program, blocks, count, blocks[0]);
            const Snapshot now = snapshot_of(&board);

            if (!memcmp(&now, &mark, sizeof now))
                return rate_lowest_terms(board.cycle - start, iterations);
        }
    }
}
