/* How a stretch of code meets its neighbours in the pipeline. */
#ifndef SCHEDULE_PROFILE_H
#define SCHEDULE_PROFILE_H

#include "program/print.h"
#include "program/timing.h"

/* Only the register files and the first states can make anything wait. */
enum { PROFILE_REGS = 128, NOT_READ = UINT8_MAX };

/* The results in flight: a reader at stage R, t cycles later, waits while t + R is less. */
typedef struct Pending {
    uint8_t at[PROFILE_REGS];
} Pending;

/* The least t + R at which the code that follows reads each register, or NOT_READ. */
typedef struct Demand {
    uint8_t at[PROFILE_REGS];
} Demand;

/* A scoreboard that can also note what the first cycles read. */
typedef struct Rehearsal {
    const Machine *machine;
    Scoreboard board;
    uint64_t start;
    Demand *demand; /* May be NULL. */
    RegSet written;
    bool
        entry_delayed; /* Something may have waited for a result that was in flight at the start. */
} Rehearsal;

/* The rehearsal need be zeroed, and given its machine, only once. `entry` may be NULL. */
void rehearsal_start(Rehearsal *rehearsal, const Pending *entry, Demand *demand);
void rehearsal_issue(Rehearsal *rehearsal, const Op *ops, unsigned count);
void rehearsal_issue_packets(Rehearsal *rehearsal, const Packet *packets, uint32_t count);
uint32_t rehearsal_cycles(const Rehearsal *rehearsal);
Pending rehearsal_pending(const Rehearsal *rehearsal);
/* Whether all would be as it is now if the pipeline had been empty at the start. */
bool rehearsal_forgot_entry(const Rehearsal *rehearsal);
/* Adds to the noted demand that of the code which follows. */
void rehearsal_followed_by(Rehearsal *rehearsal, const Demand *next);

Demand demand_none(void);
void demand_merge(Demand *into, const Demand *from);
void pending_merge(Pending *into, const Pending *from);
/* The cycles that the following code waits. */
uint32_t exposure(const Pending *pending, const Demand *demand);

#endif
