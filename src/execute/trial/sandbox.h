/* The memory of both sides of a trial. Words get their values from the input when they are first
 * touched, and every access is logged. */
#ifndef EXECUTE_TRIAL_SANDBOX_H
#define EXECUTE_TRIAL_SANDBOX_H

#include "execute/cpu.h"
#include "execute/image.h"
#include "execute/trial/input.h"
#include "program/pairing.h"

typedef struct Row {
    uint32_t address, slot;
    uint64_t known, constant; /* A bit for each byte: its word has a value; it is read-only. */
    bool touched;             /* Since the sides were last compared, as is all that follows. */
    uint32_t unmatched;       /* BEFORE's first access that no access of AFTER has matched. */
    uint64_t read[SIDE_COUNT], written[SIDE_COUNT];
    uint8_t bytes[SIDE_COUNT][ROW_BYTES];
} Row;

/* A moment of a run: a step, in one of the run's visits to blocks. */
typedef struct Moment {
    uint32_t visit;
    const Step *step;
} Moment;

typedef struct Touch {
    Moment moment;
    uint64_t mask; /* Of the row's bytes. */
    uint32_t address, row, sp, epoch;
    uint32_t next_in_row;
    bool write, constant;
} Touch;

/* The word of the input that holds its first byte. */
static inline Key touch_key(const Touch *touch)
{
    return key_make(KEY_MEMORY, touch->address & ~UINT32_C(3), touch->epoch);
}

typedef struct Sandbox {
    Arena *arena;
    const Input *input;
    /* With an image, the memory map holds and the programs' read-only data is there. */
    const Image *image;
    Ram *constants; /* By side. */
    uint32_t epoch;
    VEC(Row) rows;
    VEC(uint32_t) touched;
    uint32_t *slots, slot_count; /* Each holds a row's index plus 1. */
    VEC(Touch) log[SIDE_COUNT];
    uint32_t settled[SIDE_COUNT]; /* How much of each log has been compared. */
    bool read_further;            /* Since then, AFTER has read a byte before BEFORE did. */
} Sandbox;

/* The owner of a core on the sandbox's bus. */
typedef struct Guest {
    Sandbox *sandbox;
    Side side;
    uint32_t visit; /* For the moments of its accesses. */
    const Step *stale_drain;
} Guest;

/* Every access is logged. A store to read-only data fails too. */
const Bus *sandbox_bus(void);
void sandbox_start(Sandbox *sandbox, const Input *input);
/* Starts the next stretch between comparisons. If `forget`, all of memory takes new values. */
void sandbox_settle(Sandbox *sandbox, bool forget);

/* Each finds the first such byte since the sandbox last settled. */
bool sandbox_new_read(const Sandbox *sandbox, uint32_t *address);
bool sandbox_unequal(const Sandbox *sandbox, uint32_t *address, uint8_t value[SIDE_COUNT]);
/* The side's last access to a byte since then, or NULL. */
const Touch *sandbox_last_touch(const Sandbox *sandbox, Side side, uint32_t address, bool write);

#endif
