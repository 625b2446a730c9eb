/* Follows one side of a trial along its flow graph. Code addresses differ between the sides, so
 * links and loop bounds all get one token, and the blocks that they stand for are kept aside. */
#include "execute/trial/duel.h"

enum {
    CALL_DEPTH_LIMIT = 200,
    SLACK = 200000,
    SHORT_SLACK = 1000,
    SLOWDOWN = 16,
    VECTOR_EFFORT = 40
};

static inline void visit(Runner *runner, BlockId block)
{
    const uint32_t trail = runner->path.count ? runner_visit(runner)->trail : 0;

    runner->guest.visit = runner->path.count;
    VEC_PUSH(runner->duel->arena, runner->path,
             (Visit){.block = block,
                     .trail = (trail + block + 1) * 0x9e3779b1U,
                     .depth = (uint16_t)runner->returns.count});
    runner->routine = code_routine(&runner->code, block);
    runner->at = runner->routine->first;
    runner->operations += runner->routine->operations + 1;
    runner->duel->work +=
        runner->routine->operations + 1 + VECTOR_EFFORT * runner->routine->vector_steps;
}

void runner_start(Runner *runner)
{
    cpu_restart(&runner->cpu);
    runner->path.count = runner->returns.count = 0;
    runner->loop_head = NONE;
    runner->operations = 0;
    runner->fault = (Moment){NONE, NULL};
    runner->guest.stale_drain = NULL;
    visit(runner, runner->duel->scope.entry[runner->side]);
}

static BlockId block_at(const Runner *runner, uint32_t address)
{
    const PlacedBlock *placed = runner->unit ? image_block_at(runner->unit->image, address) : NULL;

    if (!placed || placed->unit == runner->unit)
        return placed ? placed->block : NONE;
    const Program *other = placed->unit->program;
    const SymbolId label = other->blocks.at[placed->block].label;

    return label == NONE ? NONE : block_labelled(runner->program, other->symbols.at[label].name);
}

/* For a transfer that the flow graph does not follow. */
static void aim(Runner *runner, const Step *control)
{
    const Linker *linker = &runner->code.linker;
    const Op *op = control->op;

    if (control->kind != ACTION_BRANCH && control->kind != ACTION_LOOP &&
        !step_is_direct(control)) {
        runner->address = runner->cpu.left;
        runner->target = block_at(runner, runner->address);
        return;
    }
    runner->address = op->symbol == NONE ? 0 : linker->value(linker->context, op->symbol);
    runner->address += (uint32_t)op_label_offset(runner->program->machine, op);
    runner->target = named_block(runner->program, op);
}

static BlockId fall_through(Runner *runner, const Block *block)
{
    if (block->loop_head != NONE &&
        (runner->loop_head == block->loop_head || runner->loop_head == NONE) &&
        cpu_iterate(&runner->cpu))
        return block->loop_head;
    return block->next;
}

/* Sets the target from a block's end, and returns the pause that going there would be. */
static Pause finish_block(Runner *runner)
{
    Cpu *cpu = &runner->cpu;
    Visit *now = runner_visit(runner);
    const Block *block = &runner->program->blocks.at[now->block];
    const Step *control = runner->routine->control;
    const unsigned kind = control ? control->kind : ACTION_NOP;

    now->finished = true;
    now->left = cpu->left;
    now->right = cpu->right;
    now->taken = control && (kind == ACTION_JUMP || cpu->taken) &&
                 (kind != STEP_HASH || block->target != NONE);
    runner->address = 0;
    if (kind == ACTION_RETURN) {
        runner->address = cpu->left;
        return PAUSE_RETURN;
    }
    if (kind == ACTION_CALL) {
        aim(runner, control);
        cpu_link(cpu, control, RETURN_ADDRESS);
        return PAUSE_CALL;
    }
    if (kind == ACTION_LOOP) {
        cpu_begin_loop(cpu, RETURN_ADDRESS, RETURN_ADDRESS);
        runner->loop_head = block->next;
        runner->loop_count = cpu->left;
    }
    runner->target = now->taken ? block->target : fall_through(runner, block);
    if (now->taken && runner->target == NONE)
        aim(runner, control);
    return runner->target == NONE ? PAUSE_AWAY : PAUSE_EXIT;
}

static bool in_scope(const Runner *runner, BlockId block)
{
    const Region *region = runner->duel->scope.region;

    return !region || (!region_is_one_pass(region) &&
                       block - region->first[runner->side] < region->count[runner->side]);
}

bool runner_has_wrapped(const Runner *runner)
{
    const Block *block = &runner->program->blocks.at[runner_visit(runner)->block];

    return !runner->cpu.fault && runner->loop_head != NONE &&
           block->loop_head == runner->loop_head && runner->loop_count == 0;
}

static inline bool exhausted(const Runner *runner)
{
    const Duel *duel = runner->duel;
    const Runner *before = &duel->runner[BEFORE];

    if (runner == before)
        return runner->path.count >= duel->visit_limit ||
               runner->operations > duel->scope.operation_limit;
    /* AFTER gets long enough that only an endless loop is stopped, unless little is at stake. */
    const bool brief = duel->sketching || before->pause == PAUSE_LIMIT ||
                       (duel->sandbox.read_further && !runner_stays_inside(before));

    return runner->operations > SLOWDOWN * before->operations + (brief ? SHORT_SLACK : SLACK);
}

void runner_advance(Runner *runner)
{
    for (;;) {
        runner->at = cpu_execute(&runner->cpu, runner->at, runner->routine->end);
        if (runner->cpu.fault && !runner->fault.step)
            runner->fault = (Moment){runner->path.count - 1, runner->cpu.fault_step};
        runner->pause = runner->at < runner->routine->end ? PAUSE_BARRIER : finish_block(runner);
        if (runner->cpu.fault && runner->unit)
            break;
        if (runner->pause != PAUSE_EXIT || !in_scope(runner, runner->target))
            return;
        if (exhausted(runner))
            break;
        visit(runner, runner->target);
    }
    runner->pause = PAUSE_LIMIT;
}

static bool returns_to_caller(const Runner *runner)
{
    return runner->returns.count && (runner->address & LINK_ADDRESS_MASK) == RETURN_ADDRESS;
}

bool runner_stays_inside(const Runner *runner)
{
    return runner->unit && ((runner->pause == PAUSE_CALL && runner->target != NONE) ||
                            (runner->pause == PAUSE_RETURN && returns_to_caller(runner)));
}

/* Unknown code does the least that a function can: it returns a result. */
static void pass_unknown_call(Runner *runner)
{
    const Duel *duel = runner->duel;
    const unsigned first = FIRST_ARGUMENT + (uint8_t)runner->routine->control->n;

    for (unsigned reg = first; reg < first + RESULT_REGISTERS; reg++)
        cpu_set_word(
            &runner->cpu, reg,
            input_value(duel->sandbox.input, key_make(KEY_RESULT, reg, duel->unknown_calls)));
    runner->cpu.window_call = false;
    runner_visit(runner)->unknown_call = duel->unknown_calls;
}

static BlockId pass_call(Runner *runner)
{
    const BlockId next = runner->program->blocks.at[runner_visit(runner)->block].next;

    if (runner->target == NONE) {
        pass_unknown_call(runner);
        return next;
    }
    if (runner->returns.count == CALL_DEPTH_LIMIT)
        return NONE;
    VEC_PUSH(runner->duel->arena, runner->returns, next);
    return runner->target;
}

bool runner_resume(Runner *runner)
{
    BlockId next = NONE;

    if (runner->pause == PAUSE_BARRIER)
        return op_info(runner->program->machine, runner->at++->op)->action != ACTION_TRAP ||
               !runner->unit;
    if (runner->unit && runner->pause == PAUSE_CALL) {
        next = pass_call(runner);
    } else if (runner->pause == PAUSE_RETURN && returns_to_caller(runner)) {
        cpu_return(&runner->cpu, runner->routine->control);
        next = runner->returns.at[--runner->returns.count];
    }
    if (next == NONE)
        return false;
    if (exhausted(runner)) {
        runner->pause = PAUSE_LIMIT;
        return false;
    }
    visit(runner, next);
    return true;
}
