#include "execute/run/clock.h"

#include "execute/cpu.h"

#include <stdlib.h>

enum { WAIT_BACKLOG = 4096 };

Clock clock_start(Arena *arena, const Program *const *programs)
{
    const Machine *machine = programs[0]->machine;

    return (Clock){.arena = arena,
                   .machine = machine,
                   .programs = programs,
                   .drained = NEW(arena, uint64_t, MAX(machine->write_buffer_entries, 1U))};
}

/* What a register is called after a windowed call or return; NO_REG if it is out of sight. The
 * callee's `entry` reads the caller's stack pointer. */
static Reg renamed(const Machine *machine, const Op *control, unsigned reg)
{
    const Opcode *info = control ? op_info(machine, control) : NULL;

    if (!info || !info->argument || reg >= AR_LIMIT)
        return (Reg)reg;
    if (info->action == ACTION_RETURN)
        return reg < WINDOW_REGISTERS ? (Reg)(reg + WINDOW_REGISTERS) : NO_REG;
    if (info->action != ACTION_CALL || regset_has(&machine->stack_pointer, reg))
        return (Reg)reg;
    return reg < WINDOW_REGISTERS || regset_has(&machine->stack_pointer, reg - WINDOW_REGISTERS)
               ? NO_REG
               : (Reg)(reg - WINDOW_REGISTERS);
}

static Pipeline in_flight(const Clock *clock, const Scoreboard *board, const Op *control)
{
    Flight flights[REG_LIMIT];
    uint32_t count = 0;

    REGSET_EACH (reg, &board->written) {
        const Reg name = renamed(clock->machine, control, reg);

        if (board->ready[reg] > board->cycle + 1 && name != NO_REG)
            flights[count++] =
                (Flight){name, (uint8_t)(board->ready[reg] - board->cycle), board->rule[reg]};
    }
    return (Pipeline){count ? arena_copy(clock->arena, flights, count, sizeof *flights) : NULL,
                      count};
}

static void time_passage(const Clock *clock, Passage *passage)
{
    const Program *program = passage->program;
    const Bundle *bundles = block_bundles(program, passage->block);
    Scoreboard board = {.cycle = passage->idle};

    for (uint32_t i = 0; i < passage->entry.count; i++) {
        const Flight flight = passage->entry.flights[i];

        board.ready[flight.reg] = flight.cycles_left;
        board.rule[flight.reg] = flight.rule;
        regset_add(&board.written, flight.reg);
    }
    passage->beats = NEW_RAW(clock->arena, Beat, passage->block->bundle_count);
    for (uint32_t i = 0; i < passage->block->bundle_count; i++) {
        const Stall stall =
            scoreboard_issue(&board, clock->machine, bundle_ops(program, &bundles[i]),
                             bundles[i].op_count, bundles[i].first_op);

        passage->beats[i] = (Beat){(uint32_t)board.cycle - 1, stall};
    }
    passage->cycles = (uint32_t)board.cycle;
    passage->exit = in_flight(clock, &board, block_control(program, passage->block));
}

Passage *clock_passage(Clock *clock, Passage **known, const Program *program, BlockId block,
                       Pipeline entry, uint32_t idle)
{
    for (Passage *passage = *known; passage; passage = passage->sibling)
        if (passage->idle == idle && passage->entry.count == entry.count &&
            (!entry.count ||
             !memcmp(passage->entry.flights, entry.flights, entry.count * sizeof(Flight))))
            return passage;
    Passage *passage = NEW(clock->arena, Passage, 1);

    *passage = (Passage){.idle = idle,
                         .program = program,
                         .block = &program->blocks.at[block],
                         .entry = entry,
                         .sibling = *known};
    time_passage(clock, passage);
    return *known = passage;
}

uint64_t clock_issue_cycle(const Clock *clock, const Passage *passage, BundleId bundle)
{
    return clock->cycle + passage->beats[bundle - passage->block->first_bundle].issue;
}

static int order_of(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_place(const void *left, const void *right)
{
    const Wait *a = left, *b = right;

    if (a->order != b->order)
        return order_of(a->order, b->order);
    return a->span.begin != b->span.begin ? order_of(a->span.begin, b->span.begin)
                                          : order_of(a->cause, b->cause);
}

static int by_cycles(const void *left, const void *right)
{
    const Wait *a = left, *b = right;

    return a->cycles != b->cycles ? order_of(b->cycles, a->cycles) : by_place(a, b);
}

static void merge_waits(Clock *clock)
{
    Wait *waits = clock->waits.at;
    uint32_t kept = 0;

    qsort(waits, clock->waits.count, sizeof *waits, by_place);
    for (uint32_t i = 0; i < clock->waits.count; i++) {
        if (kept && !by_place(&waits[kept - 1], &waits[i]))
            waits[kept - 1].cycles += waits[i].cycles;
        else
            waits[kept++] = waits[i];
    }
    clock->waits.count = clock->merged_waits = kept;
}

void clock_note_wait(Clock *clock, const Program *program, const Op *op, unsigned cause,
                     uint64_t cycles)
{
    uint32_t order = 0;

    if (!cycles)
        return;
    while (clock->programs[order] != program)
        order++;
    VEC_PUSH(clock->arena, clock->waits, (Wait){program, order, op->span, cause, cycles});
    if (clock->waits.count > 2 * clock->merged_waits + WAIT_BACKLOG)
        merge_waits(clock);
}

static void hold(Clock *clock, const Passage *passage, const Op *op, Cause cause, uint64_t cycles)
{
    clock->cycle += cycles;
    clock_note_wait(clock, passage->program, op, cause, cycles);
}

void clock_load_off_core(Clock *clock, const Passage *passage, const Op *op)
{
    hold(clock, passage, op, CAUSE_OFF_CORE, clock->machine->off_core_load_cycles);
}

static void await_buffer(Clock *clock, const Passage *passage, BundleId bundle, const Op *op,
                         uint64_t until)
{
    const uint64_t now = clock_issue_cycle(clock, passage, bundle);

    if (until > now)
        hold(clock, passage, op, CAUSE_WRITE_BUFFER, until - now);
}

static uint32_t buffer_entries(const Clock *clock)
{
    return MAX(clock->machine->write_buffer_entries, 1U);
}

static uint64_t last_drained(const Clock *clock)
{
    return clock->drained[(clock->oldest + buffer_entries(clock) - 1) % buffer_entries(clock)];
}

/* The buffer drains one store at a time. */
void clock_store_off_core(Clock *clock, const Passage *passage, BundleId bundle, const Op *op)
{
    await_buffer(clock, passage, bundle, op, clock->drained[clock->oldest]);
    const uint64_t start = MAX(clock_issue_cycle(clock, passage, bundle), last_drained(clock));

    clock->drained[clock->oldest] = start + clock->machine->off_core_store_cycles;
    clock->oldest = (clock->oldest + 1) % buffer_entries(clock);
}

void clock_fence(Clock *clock, const Passage *passage, BundleId bundle, const Op *op)
{
    if (clock->machine->off_core_store_cycles)
        await_buffer(clock, passage, bundle, op, last_drained(clock));
}

void clock_account(Clock *clock, const Passage *passage, uint32_t bundles, uint64_t times)
{
    const Program *program = passage->program;

    clock->bundles += bundles * times;
    for (uint32_t i = 0; i < bundles; i++) {
        const Bundle *bundle = block_bundles(program, passage->block) + i;
        const Stall *stall = &passage->beats[i].stall;
        const Op *ops = bundle_ops(program, bundle), *divider = NULL;

        for (const Op *op = ops; op < ops + bundle->op_count; op++) {
            const Action action = op_info(clock->machine, op)->action;

            clock->operations += op_is_nop(clock->machine, op) ? 0 : times;
            divider = action == ACTION_QUOTIENT || action == ACTION_REMAINDER ? op : divider;
        }
        if (divider)
            clock_note_wait(clock, program, divider, CAUSE_DIVIDE,
                            clock->machine->divide_cycles * times);
        if (stall->cycles)
            clock_note_wait(clock, program, &program->ops.at[stall->consumer], stall->rule,
                            stall->cycles * times);
    }
}

static const char *cause_name(unsigned cause)
{
    static const char *const names[] = {"off-core", "write-buffer", "branch", "divide"};

    return cause < RULE_COUNT ? rule_name((Rule)cause) : names[cause - RULE_COUNT];
}

void clock_report(Clock *clock, RunResult *result)
{
    uint64_t total[CAUSE_COUNT] = {0};

    result->cycles = clock->cycle;
    result->bundles = clock->bundles;
    result->operations = clock->operations;
    if (!clock->waits.count)
        return;
    merge_waits(clock);
    qsort(clock->waits.at, clock->waits.count, sizeof(Wait), by_cycles);
    for (const Wait *wait = clock->waits.at; wait < clock->waits.at + clock->waits.count; wait++) {
        total[wait->cause] += wait->cycles;
        result->stall_cycles += wait->cycles;
        VEC_PUSH(clock->arena, result->stalls,
                 (RunStall){wait->program, wait->span, cause_name(wait->cause), wait->cycles});
    }
    for (unsigned cause = 0; cause < CAUSE_COUNT; cause++)
        if (total[cause])
            VEC_PUSH(clock->arena, result->totals, (RunTotal){cause_name(cause), total[cause]});
}
