/* The description of the core. It holds no pointers, so the build writes it out as a constant and
 * an overlay starts from a plain copy. */
#ifndef MACHINE_MACHINE_H
#define MACHINE_MACHINE_H

#include "base/diagnostics.h"
#include "machine/action.h"
#include "machine/regset.h"

enum {
    OPCODE_LIMIT = 2560,
    OPERAND_LIMIT = 7,
    IMMEDIATE_LIMIT = 2, /* Labels count among them. */
    ACCESS_LIMIT = 3 * 4096,
    RANGE_LIMIT = 256,
    FORMAT_LIMIT = 16,
    SLOT_LIMIT = 64, /* Of all formats together. */
    BUNDLE_LIMIT = 5,
    FILE_SIZE_LIMIT = 32, /* Registers. */
    STAGE_LIMIT = 16,
    REGION_LIMIT = 32,
    ALIAS_LIMIT = 128,
    SHAPE_LIMIT = 512,
    SLOT_NAME_LIMIT = 256,
    NAME_BUCKETS = 8192,
    STRING_LIMIT = 256 * 1024,
    NO_OPERAND = OPERAND_LIMIT,
    NO_FORMAT = 255,
};

/* An offset into Machine.strings; 0 is the empty string. */
typedef uint32_t StringId;

typedef uint16_t OpcodeId;
/* Stands for a line that the tables do not describe: a barrier that any slot may hold. As a form
 * of another opcode or the result of a look-up, it means that there is none. */
enum { OPCODE_UNKNOWN = 0 };

/* The `a` registers are numbered from 0. States, such as SAR, follow the files. */
typedef enum FileId {
    FILE_AR,
    FILE_BR,
    FILE_VEC,
    FILE_VBOOL,
    FILE_VALIGN,
    FILE_WVEC,
    FILE_PR,
    FILE_GVR,
    FILE_COUNT,
    FILE_STATE = FILE_COUNT,
} FileId;
enum { AR_LIMIT = 16 };

typedef struct RegFile {
    StringId name, prefix; /* "vec", "v" */
    Reg first;
    uint8_t count;
    uint8_t earliest_read; /* No opcode reads the file at an earlier stage. */
    uint16_t bits;
    RegSet members;
} RegFile;

typedef struct Register {
    StringId name;
    uint8_t file; /* FileId */
    uint8_t lag;  /* A reader issues max(1, W - R + lag) cycles or more after the writer. */
} Register;

/* A bit for each slot of each format: Format.first_slot + the slot's number. */
typedef uint64_t SlotSet;

typedef struct Format {
    StringId name;
    uint8_t bytes, slot_count, first_slot;
} Format;

typedef enum RangeKind { RANGE_UNKNOWN, RANGE_STEPPED, RANGE_LISTED } RangeKind;

/* The values of an immediate, or for a label, of the label's address less the operation's. */
typedef struct Range {
    uint8_t kind; /* RangeKind */
    uint8_t listed_count;
    int32_t low, high, step;
    int32_t listed[16];
} Range;

typedef enum OperandKind { OPERAND_REGISTER, OPERAND_IMMEDIATE, OPERAND_LABEL } OperandKind;

typedef struct Operand {
    uint8_t kind;        /* OperandKind */
    uint8_t file;        /* FileId */
    uint8_t span;        /* How many registers it names: 1, or an aligned group of 4 or 8. */
    uint8_t read, write; /* Stages; 0 if it is not read, or not written. */
    uint8_t immediate;   /* Its index among the immediates and labels. */
    uint8_t range;       /* Into Machine.ranges. */
} Operand;

/* One register that an opcode touches: the one in `operand` plus `offset`. An implicit access has
 * NO_OPERAND, and the register itself as its offset. */
typedef struct Access {
    uint8_t operand, offset;
    uint8_t read, write; /* Stages, or 0. A sticky access has both. */
    bool sticky;         /* ORs flags in, and so commutes with other sticky accesses. */
} Access;

typedef enum MemoryKind {
    MEMORY_NONE,
    MEMORY_LOAD,
    MEMORY_STORE,
    MEMORY_GATHER,
    MEMORY_SCATTER,
    MEMORY_ATOMIC,
} MemoryKind;

typedef enum StreamRole {
    STREAM_NONE,
    STREAM_PRIME, /* Gives a valign register a value: zeroed, loaded or copied. */
    STREAM_LOAD,
    STREAM_STORE,
    STREAM_FLUSH,
    STREAM_SAVE, /* Stores the valign register itself. */
} StreamRole;

/* An access at p = base + offset touches the aligned units of `grain` bytes that hold p to
 * p + extent, or some of them. Afterwards the base may advance. */
typedef struct Memory {
    uint8_t kind;           /* MemoryKind */
    uint8_t ports;          /* 2 for an access that takes both load ports. */
    uint8_t bytes;          /* The most that it moves; 0 for a gather or scatter. */
    uint8_t grain, extent;  /* A grain of 0 is unbounded: a gather, scatter or atomic. */
    uint8_t base_operand;   /* A register, or a label for a literal load. */
    uint8_t offset_operand; /* An immediate, a register or NO_OPERAND. */
    uint8_t step_operand;   /* Likewise; added to the base after the access. */
    uint8_t step; /* With no step operand, the fixed advance; with one and if not 0, its clamp. */
} Memory;

typedef enum Trait {
    TRAIT_CONTROL = 1 << 0,      /* Transfers control, and so ends a block. */
    TRAIT_BARRIER = 1 << 1,      /* Nothing crosses it. */
    TRAIT_FENCE = 1 << 2,        /* A barrier that touches no register or memory itself. */
    TRAIT_NOT_LAST = 1 << 3,     /* May not end a zero-overhead loop. */
    TRAIT_TRAPS = 1 << 4,        /* A scalar access: it traps if misaligned, and is never masked. */
    TRAIT_DRAIN = 1 << 5,        /* Completes a gather, and so counts as reading what that reads. */
    TRAIT_OPTIONAL = 1 << 6,     /* The last immediate may be left out. */
    TRAIT_COMMUTES = 1 << 7,     /* Its last two operands may change places. */
    TRAIT_READS_MEMORY = 1 << 8, /* Scatters and atomics count as reading, too. */
    TRAIT_WRITES_MEMORY = 1 << 9,
} Trait;

/* Opcodes that do the same job. */
typedef enum Form {
    FORM_PLAIN,   /* What an assembler without bundles takes: add for add.a and add.n; or itself. */
    FORM_BUNDLED, /* What it becomes in braces: add for add.n, or for mov.n, beq.w15 for beq. */
    FORM_NARROW,  /* add.n */
    FORM_EARLY,   /* add.a, which reads and writes at the address stage. */
    FORM_INVERSE, /* The branch on the opposite condition. */
    FORM_OFFSET,  /* The four addressing modes of one access: _i, */
    FORM_OFFSET_STEP, /* _ip, */
    FORM_INDEX,       /* _x */
    FORM_INDEX_STEP,  /* and _xp. */
    FORM_COUNT,
} Form;

/* How the assembler rewrites a line whose operand does not fit; see Opcode.relax_with. */
typedef enum Relaxation {
    RELAX_NEVER,
    RELAX_WIDEN,    /* To FORM_PLAIN, which may relax in turn. */
    RELAX_CONSTANT, /* movi: with = the literal load. */
    RELAX_ADD,      /* addi: with = addmi, movi, add. */
    RELAX_OFFSET,   /* A load: with = movi, add. */
    RELAX_EXTRACT,  /* srli: with = extui. */
    RELAX_COPY,     /* slli by 0: with = or. */
    RELAX_BRANCH,   /* FORM_INVERSE around: with = j. */
    RELAX_LOOP,     /* with = the opcodes of the sequence that follows the loop, in order. */
    RELAX_CALL,     /* Under longcalls: with = the literal load, the indirect call. */
} Relaxation;
enum { RELAX_LIMIT = 10 };

typedef enum Basis { BASIS_OPCODE, BASIS_FAMILY, BASIS_GUESS } Basis;

/* What one operation, or those of a bundle, take of each shared resource. */
typedef union Ports {
    struct {
        uint8_t memory, stores, vec_reads, accumulations, controls;
        uint8_t vec_results; /* At all stages together. */
        uint8_t vec_writes[STAGE_LIMIT];
    };
    uint64_t word[3]; /* The counts are small, so they add up a word at a time. */
} Ports;
_Static_assert(sizeof(Ports) == sizeof(uint64_t[3]), "the words cover the counts");

typedef struct Opcode {
    SlotSet confirmed, likely; /* Disjoint. */
    Ports ports;
    uint16_t files_read, files_written; /* A bit for each FileId, FILE_STATE included. */
    uint16_t traits;                    /* Trait */
    /* Into Machine.accesses: all of its own, then those again that read, then those that write. */
    uint16_t first_access, first_read, first_write, write_end;
    uint8_t access_count, operand_count, immediate_count;
    uint8_t action;                     /* Action */
    uint8_t condition;                  /* Condition */
    int8_t argument;                    /* The action's n. */
    uint8_t hazard;                     /* The Rule that a stall on its `a` result falls under. */
    uint8_t stream;                     /* StreamRole */
    uint8_t operand_basis, stage_basis; /* Basis */
    uint8_t lone_bytes;                 /* The size of the smallest format that holds it alone. */
    uint8_t immediate_sum;              /* If not 0, the most that its two immediates add up to. */
    uint8_t relax;                      /* Relaxation */
    uint16_t macs;                      /* Multiplications that it does on the vector side. */
    Memory memory;
    Operand operand[OPERAND_LIMIT];
    OpcodeId form[FORM_COUNT];
    OpcodeId relax_with[RELAX_LIMIT];
    StringId name;
    StringId value; /* The executor's formula, from a `value` line; empty if there is none. */
} Opcode;

/* Another spelling, such as mov or bbsi.l. Operands beyond the opcode's are scratch registers. */
typedef struct Alias {
    StringId name;
    OpcodeId opcode;
    uint8_t scratch_operands;
} Alias;

/* An operand list or a set of slots that a table has named. */
typedef struct Shape {
    StringId name;
    uint8_t operand_count, immediate_count;
    uint8_t base_operand, offset_operand, step_operand;
    Operand operand[OPERAND_LIMIT];
} Shape;

typedef struct SlotName {
    StringId name;
    SlotSet slots;
} SlotName;

typedef struct MemoryRegion {
    StringId name;
    uint32_t start, size;
    uint32_t mirrors; /* The start of the region whose bytes it shows; its own, usually. */
    bool off_core;
} MemoryRegion;

/* X(field, name): the numbers that `set` lines give. */
#define MACHINE_PARAMETERS(X)                                                                      \
    X(memory_ports, "memory-ports")                                                                \
    X(store_ports, "store-ports")                                                                  \
    X(read_ports, "read-ports")                                                                    \
    X(read_port_stage, "read-port-stage")                                                          \
    X(write_ports, "write-ports")                                                                  \
    X(accumulate_ports, "accumulate-ports")                                                        \
    X(row_bytes, "row-bytes")                                                                      \
    X(loop_buffer_bytes, "loop-buffer-bytes")                                                      \
    X(stack_top, "stack-top")                                                                      \
    X(write_buffer_entries, "write-buffer-entries")                                                \
    X(off_core_load_cycles, "off-core-load-cycles")                                                \
    X(off_core_store_cycles, "off-core-store-cycles")                                              \
    X(taken_branch_cycles, "taken-branch-cycles")                                                  \
    X(divide_cycles, "divide-cycles")                                                              \
    X(safe_offsets, "safe-offsets")                                                                \
    X(safe_back_steps, "safe-back-steps")

/* X(field, name): the register sets that `registers` lines give. */
#define MACHINE_SETS(X)                                                                            \
    X(pinned, "pinned")                       /* Never renamed or borrowed. */                     \
    X(scratch, "scratch")                     /* Dead when a global function returns, */           \
    X(windowed_scratch, "windowed-scratch")   /* as are these after `entry`, */                    \
    X(unwritten_scratch, "unwritten-scratch") /* and these if the function never writes them. */   \
    X(arguments, "arguments")                 /* What may hold a value when a function starts. */  \
    X(loop_state, "loop-state")               /* LBEG, LEND and LCOUNT. */                         \
    X(stack_pointer, "stack-pointer")                                                              \
    X(shift_amount, "shift-amount")

#define MACHINE_PARAMETER(field, name) uint32_t field;
#define MACHINE_SET(field, name) RegSet field;

typedef struct Machine {
    MACHINE_PARAMETERS(MACHINE_PARAMETER)
    MACHINE_SETS(MACHINE_SET)
    uint32_t register_count, format_count, opcode_count, access_count, range_count, region_count,
        alias_count, shape_count, slot_name_count, string_bytes;
    RegSet sticky; /* What some opcode ORs flags into. */
    OpcodeId nop;
    SlotSet lone_slots; /* Those of the formats that hold one operation and take no braces. */
    SlotSet first_slots, last_slots; /* One of each format. */
    uint8_t slot_format[SLOT_LIMIT];
    RegFile files[FILE_COUNT];
    Register registers[REG_LIMIT];
    Format formats[FORMAT_LIMIT]; /* Smallest first. */
    MemoryRegion regions[REGION_LIMIT];
    Alias aliases[ALIAS_LIMIT];
    Shape shapes[SHAPE_LIMIT];
    SlotName slot_names[SLOT_NAME_LIMIT];
    Range ranges[RANGE_LIMIT];
    Access accesses[ACCESS_LIMIT];
    OpcodeId opcode_by_name[NAME_BUCKETS];
    Opcode opcodes[OPCODE_LIMIT];
    char strings[STRING_LIMIT];
} Machine;

/* The tables as built. */
const Machine *machine_builtin(void);

static inline const char *machine_string(const Machine *machine, StringId id)
{
    return machine->strings + id;
}

static inline const char *opcode_name(const Machine *machine, OpcodeId id)
{
    return machine_string(machine, machine->opcodes[id].name);
}

static inline const char *register_name(const Machine *machine, unsigned reg)
{
    return machine_string(machine, machine->registers[reg].name);
}

static inline FileId register_file(const Machine *machine, unsigned reg)
{
    return (FileId)machine->registers[reg].file;
}

/* The least distance in cycles from a write of a register to a read of it. */
static inline int register_delay(const Machine *machine, unsigned reg, unsigned write_stage,
                                 unsigned read_stage)
{
    const int delay = (int)write_stage - (int)read_stage + machine->registers[reg].lag;

    return MAX(1, delay);
}

static inline SlotSet slot_bit(const Format *format, unsigned slot)
{
    return UINT64_C(1) << (format->first_slot + slot);
}

/* Mnemonics and format names match in any case; registers only in lower case. */
OpcodeId machine_opcode(const Machine *machine, const char *name, size_t length);
const Alias *machine_alias(const Machine *machine, const char *name, size_t length);
/* The likeliest meaning of a misspelt mnemonic, or OPCODE_UNKNOWN. */
OpcodeId machine_nearest_opcode(const Machine *machine, const char *name, size_t length);
/* The first plain opcode that does this on `a` registers, or OPCODE_UNKNOWN. `operands` has a
 * letter for each: r for a register, i for an immediate, l for a label. */
OpcodeId machine_opcode_doing(const Machine *machine, Action action, Condition condition,
                              int argument, const char *operands);
/* The first opcode that copies one register of the file to another, or OPCODE_UNKNOWN. */
OpcodeId machine_copy_opcode(const Machine *machine, FileId file);
/* Where the name is, or would go, in opcode_by_name. */
uint32_t machine_name_bucket(const Machine *machine, const char *name, size_t length);
/* NO_FORMAT if there is none. */
unsigned machine_format(const Machine *machine, const char *name, size_t length);
/* A register of one of the files ("v31", "sp"), or NO_REG. */
Reg machine_register(const Machine *machine, const char *name, size_t length);
/* A state ("SAR"), or NO_REG. */
Reg machine_state(const Machine *machine, const char *name);
/* Adds one register or state, or a run such as "v20-v31"; false if the text is neither. */
bool machine_add_registers(const Machine *machine, const char *text, size_t length, RegSet *set);
/* The region that holds the address, or NULL. */
const MemoryRegion *machine_region(const Machine *machine, uint32_t address);

/* An unknown range holds every value. */
bool range_holds(const Range *range, int64_t value);
/* "-128..127", "0..1020 in steps of 4", "one of 1, 2, 3" */
void range_describe(const Range *range, Text *out);

#endif
