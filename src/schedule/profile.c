#include "schedule/profile.h"

void rehearsal_start(Rehearsal *rehearsal, const Pending *entry, Demand *demand)
{
    Scoreboard *board = &rehearsal->board;

    /* Letting time pass empties the pipeline faster than clearing it would. */
    board->cycle += UINT8_MAX;
    board->written = (RegSet){{0}};
    rehearsal->start = board->cycle;
    rehearsal->demand = demand;
    rehearsal->entry_delayed = false;
    rehearsal->written = (RegSet){{0}};
    if (demand)
        *demand = demand_none();
    for (unsigned first = 0; entry && first < PROFILE_REGS; first += sizeof(uint64_t)) {
        uint64_t any;

        memcpy(&any, entry->at + first, sizeof any);
        for (unsigned reg = first; any && reg < first + sizeof any; reg++) {
            if (entry->at[reg]) {
                board->ready[reg] = board->cycle + entry->at[reg];
                board->producer[reg] = NONE;
                regset_add(&board->written, reg);
            }
        }
    }
}

uint32_t rehearsal_cycles(const Rehearsal *rehearsal)
{
    return (uint32_t)(rehearsal->board.cycle - rehearsal->start);
}

static void note_demand(Rehearsal *rehearsal, const Op *ops, unsigned count, uint32_t cycle)
{
    for (unsigned i = 0; i < count; i++) {
        READ_EACH (access, rehearsal->machine, &ops[i]) {
            const Reg reg = op_register(&ops[i], access);

            if (reg < PROFILE_REGS && !regset_has(&rehearsal->written, reg))
                rehearsal->demand->at[reg] =
                    (uint8_t)MIN(rehearsal->demand->at[reg], cycle + access->read);
        }
    }
    rehearsal->written = rehearsal->board.written;
}

static inline void issue(Rehearsal *rehearsal, const Op *ops, unsigned count)
{
    const uint32_t before = rehearsal_cycles(rehearsal);
    const Stall stall = scoreboard_issue(&rehearsal->board, rehearsal->machine, ops, count, 0);

    if (stall.cycles)
        rehearsal->entry_delayed |= stall.producer == NONE || (ops->flags & OP_RELAXED);
    if (rehearsal->demand && before + stall.cycles < STAGE_LIMIT)
        note_demand(rehearsal, ops, count, before + stall.cycles);
}

void rehearsal_issue(Rehearsal *rehearsal, const Op *ops, unsigned count)
{
    issue(rehearsal, ops, count);
}

void rehearsal_issue_packets(Rehearsal *rehearsal, const Packet *packets, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        issue(rehearsal, packets[i].op, packets[i].count);
}

static bool is_pending(const Rehearsal *rehearsal, unsigned reg)
{
    const Machine *machine = rehearsal->machine;
    const FileId file = register_file(machine, reg);

    return rehearsal->board.ready[reg] >
           rehearsal->board.cycle + (file < FILE_COUNT ? machine->files[file].earliest_read : 1);
}

Pending rehearsal_pending(const Rehearsal *rehearsal)
{
    const Scoreboard *board = &rehearsal->board;
    Pending pending = {{0}};

    REGSET_EACH (reg, &board->written)
        if (reg < PROFILE_REGS && is_pending(rehearsal, reg))
            pending.at[reg] = (uint8_t)(board->ready[reg] - board->cycle);
    return pending;
}

bool rehearsal_forgot_entry(const Rehearsal *rehearsal)
{
    if (rehearsal->entry_delayed)
        return false;
    if (rehearsal_cycles(rehearsal) < STAGE_LIMIT)
        REGSET_EACH (reg, &rehearsal->board.written)
            if (rehearsal->board.producer[reg] == NONE && is_pending(rehearsal, reg))
                return false;
    return true;
}

void rehearsal_followed_by(Rehearsal *rehearsal, const Demand *next)
{
    const uint32_t cycles = rehearsal_cycles(rehearsal);
    Demand later;

    if (cycles >= STAGE_LIMIT)
        return;
    for (unsigned reg = 0; reg < PROFILE_REGS; reg++)
        later.at[reg] = next->at[reg] < STAGE_LIMIT ? (uint8_t)(next->at[reg] + cycles) : NOT_READ;
    REGSET_EACH (reg, &rehearsal->written)
        if (reg < PROFILE_REGS)
            later.at[reg] = NOT_READ;
    demand_merge(rehearsal->demand, &later);
}

Demand demand_none(void)
{
    Demand demand;

    memset(&demand, NOT_READ, sizeof demand);
    return demand;
}

void demand_merge(Demand *restrict into, const Demand *restrict from)
{
    for (unsigned reg = 0; reg < PROFILE_REGS; reg++)
        into->at[reg] = MIN(into->at[reg], from->at[reg]);
}

void pending_merge(Pending *restrict into, const Pending *restrict from)
{
    for (unsigned reg = 0; reg < PROFILE_REGS; reg++)
        into->at[reg] = MAX(into->at[reg], from->at[reg]);
}

uint32_t exposure(const Pending *pending, const Demand *demand)
{
    uint8_t longest = 0;

    for (unsigned reg = 0; reg < PROFILE_REGS; reg++) {
        const uint8_t later = MAX(pending->at[reg], demand->at[reg]);
        const uint8_t wait = (uint8_t)(later - demand->at[reg]);

        longest = MAX(longest, wait);
    }
    return longest;
}
