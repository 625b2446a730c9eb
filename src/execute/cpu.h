/* The state of the core, and the steps that change it. `run` and confirmation share all of this,
 * and differ in the memory behind the bus and in what they do when the steps stop. */
#ifndef EXECUTE_CPU_H
#define EXECUTE_CPU_H

#include "execute/bytes.h"
#include "execute/recall.h"
#include "program/op.h"

enum {
    ROW_BYTES = 64,
    CELL_BYTES = 8,
    REGISTER_BYTES_LIMIT = 256,
    ZERO_REG = REG_LIMIT, /* Always 0; an immediate is this plus a constant. */
    WINDOW_REGISTERS = 8,
    LANE_LIMIT = 64,
    EVERY_OPCODE = OPCODE_LIMIT,
    FIRST_ARGUMENT = 2,
    RESULT_REGISTERS = 2,
    LINK_ADDRESS_MASK = 0x3fffffff, /* The bits above give a windowed call's rotation, in fours. */
};

/* Besides these, a step's kind may be any Action. */
typedef enum StepKind {
    STEP_PAUSE = ACTION_COUNT, /* Stops before a barrier, for the caller to deal with it. */
    STEP_SAVE,                 /* Keeps a register's value for the later steps of its bundle. */
    STEP_COPY_WIDE,
    STEP_ADVANCE,  /* Of a vector access, only what it does to its base. */
    STEP_TRANSFER, /* A vector access to memory. */
    STEP_FORMULA,  /* See values/. */
    STEP_HASH,     /* An opcode whose value is not published. */
} StepKind;

/* A decoded operation. Its sources are the register `a` plus `a_plus`, and likewise for `b`;
 * in an access to memory, they add up to the address. */
typedef struct Step {
    uint8_t kind, condition;
    int8_t n;
    bool reads_saved;
    Reg d, a, b;
    uint8_t size; /* Of a scalar access. */
    uint32_t a_plus, b_plus;
    uint32_t extra; /* A mask, or for the kinds that are not actions, the value of the symbol. */
    uint32_t bundle;
    const Op *op;
} Step;

typedef enum Fault {
    FAULT_NONE,
    FAULT_MISALIGNED,
    FAULT_UNMAPPED,
    FAULT_DIVIDE,
    FAULT_UNPUBLISHED,
    FAULT_INTERIM, /* A value that only serves the next step of its sequence was used. */
} Fault;

typedef enum Remark {
    REMARK_UNALIGNED,    /* A vector access ignored low bits of its address. */
    REMARK_UNDOCUMENTED, /* Part of the result is one of two readings; see Cpu.other_reading. */
    REMARK_INFERRED,     /* The formula goes beyond its sources. */
    REMARK_STALE_GATHER, /* Memory changed between a gather and its drain. */
} Remark;

typedef struct Cpu Cpu;

typedef struct Bus {
    /* The row that holds `address`, of which the access touches the bytes in `mask`; or NULL if
     * it is unmapped. The pointer is good until the next call. */
    uint8_t *(*row)(Cpu *cpu, const Step *step, uint32_t address, uint64_t mask, bool write);
    void (*remark)(Cpu *cpu, const Step *step, Remark remark, uint32_t address);
    bool merges_lanes; /* A gather's lanes in one row make one access. */
} Bus;

/* Lanes of a gather that are read together. */
typedef struct Cluster {
    uint64_t mask, lanes; /* A bit for each byte of the row, and for each lane. */
    uint32_t address;     /* Of the first lane. */
} Cluster;

/* What a gather read, until it is drained. */
typedef struct Gather {
    Cluster cluster[LANE_LIMIT];
    uint8_t place[LANE_LIMIT]; /* In its row. */
    uint32_t value[LANE_LIMIT];
    uint8_t count, bytes; /* Of clusters, and of an element. */
} Gather;

typedef struct Window {
    uint32_t reg[WINDOW_REGISTERS];
} Window;

/* Each opcode's formula, compiled when it is first needed. */
typedef struct Plans Plans;

struct Cpu {
    const Machine *machine;
    Arena *arena;
    Plans *plans;
    Recall *recall; /* Or NULL. Cores on one thread may share it. */
    const Bus *bus;
    void *owner;
    /* A register of at most 8 bytes is in the cell with its number; the rest follow the cells. */
    uint8_t *now, *saved;
    uint32_t state_bytes;
    uint32_t offset[REG_LIMIT];
    uint16_t size[REG_LIMIT];
    Reg sp, sar, loop_begin, loop_end, loop_count;

    /* What the last control transfer compared, or its target in `left`. Side by side, the two would
     * tempt a compiler to work out every step's sources in a vector register. */
    uint32_t left;
    bool taken;
    uint32_t right;
    bool window_call; /* The next `entry` rotates the window. */
    VEC(Window) windows;
    Gather *gathers; /* By gather register. */
    RegSet interim;

    /* A lenient core notes its first fault and goes on, and hashes what is not published. */
    bool lenient;
    bool anonymous_hashes;  /* Hashes leave out the opcode. */
    uint64_t hashed;        /* A bit, by hash, for each opcode that was hashed. */
    OpcodeId other_reading; /* Takes the less likely reading of its undocumented part. */
    Fault fault;
    uint32_t fault_address;
    const Step *fault_step;
};

uint16_t register_bytes(const Machine *machine, unsigned reg);
/* All registers start at 0. Cores on one thread may share their plans. */
void cpu_start(Cpu *cpu, Arena *arena, const Machine *machine, Plans *plans, const Bus *bus,
               void *owner);
/* Forgets all but the registers. */
void cpu_restart(Cpu *cpu);

/* Returns the step that it stopped at: a STEP_PAUSE, one that faulted, or `end`. */
const Step *cpu_execute(Cpu *cpu, const Step *step, const Step *end);
bool condition_holds(Condition condition, uint32_t a, uint32_t b);

/* These finish what a call, a return or a loop does, once the caller knows the addresses. */
void cpu_link(Cpu *cpu, const Step *call, uint32_t return_address);
uint32_t cpu_return(Cpu *cpu, const Step *step);
void cpu_begin_loop(Cpu *cpu, uint32_t begin, uint32_t end);
void cpu_enter(Cpu *cpu, const Step *step);

/* Returns whether execution goes on. */
bool cpu_fault(Cpu *cpu, const Step *step, Fault fault, uint32_t address);
const char *fault_describe(Arena *arena, const Cpu *cpu);
/* Accesses that may cross rows. A write takes a bit for each byte, so at most 64. */
bool cpu_read(Cpu *cpu, const Step *step, uint32_t address, uint8_t *bytes, unsigned size);
bool cpu_write(Cpu *cpu, const Step *step, uint32_t address, const uint8_t *bytes, uint64_t mask);

/* The bytes of an access within one row, from its address on. After a fault it is NULL, and
 * execution goes on only if the core is lenient. */
static inline uint8_t *cpu_reach(Cpu *cpu, const Step *step, uint32_t address, uint64_t mask,
                                 bool write)
{
    const unsigned at = address % ROW_BYTES;
    uint8_t *row = cpu->bus->row(cpu, step, address, mask << at, write);

    if (row)
        return row + at;
    cpu_fault(cpu, step, FAULT_UNMAPPED, address);
    return NULL;
}

static inline uint32_t cell_word(const uint8_t *cells, unsigned reg)
{
    return get32(cells + (size_t)reg * CELL_BYTES);
}

static inline uint32_t cpu_word(const Cpu *cpu, unsigned reg)
{
    return cell_word(cpu->now, reg);
}

static inline void cpu_set_word(Cpu *cpu, unsigned reg, uint32_t value)
{
    put32(cpu->now + (size_t)reg * CELL_BYTES, value);
}

/* At the end of a loop's body: whether it goes round again. */
static inline bool cpu_iterate(Cpu *cpu)
{
    const uint32_t count = cpu_word(cpu, cpu->loop_count);

    if (count)
        cpu_set_word(cpu, cpu->loop_count, count - 1);
    return count != 0;
}

static inline uint8_t *cpu_register(const Cpu *cpu, unsigned reg)
{
    return cpu->now + cpu->offset[reg];
}

/* Only a strict core cares. */
static inline void cpu_set_interim(Cpu *cpu, unsigned reg, bool interim)
{
    if (cpu->lenient)
        return;
    if (interim)
        regset_add(&cpu->interim, reg);
    else if (regset_has(&cpu->interim, reg))
        regset_remove(&cpu->interim, reg);
}

/* The registers as they were when the step's bundle issued. */
static inline const uint8_t *step_cells(const Cpu *cpu, const Step *step)
{
    return step->reads_saved ? cpu->saved : cpu->now;
}

static inline const uint8_t *step_input(const Cpu *cpu, const Step *step, unsigned reg)
{
    return step_cells(cpu, step) + cpu->offset[reg];
}

#endif
