/* The state that the parts of the reader share. Reading has two halves: the grammar's actions
 * turn statements into operations, bundles and marks, and once every name is known, the passes
 * that read.c lists turn the marks into addresses and blocks. */
#ifndef READ_STATE_H
#define READ_STATE_H

#include "read/read.h"

typedef enum ArgumentKind {
    ARGUMENT_SUM,
    ARGUMENT_NAME,  /* A register or a symbol: its user decides. */
    ARGUMENT_GROUP, /* b8:b9:b10:b11 */
    ARGUMENT_STRING,
    ARGUMENT_TEXT, /* The rest of a statement that takes no expressions. */
    ARGUMENT_EMPTY,
} ArgumentKind;

typedef struct Argument {
    Sum sum;
    Span span;
    ArgumentKind kind;
} Argument;

typedef enum MarkKind {
    MARK_CODE,  /* A section resumes. */
    MARK_LABEL, /* value: the symbol. */
    MARK_DATA,  /* value: its size. */
    MARK_ALIGN, /* value: into Reader.gaps, as for the next two. */
    MARK_SPACE, /* Data whose size depends on the layout. */
    MARK_ORG,
    MARK_OPERATION, /* value: an operation that names a symbol, in the next bundle. */
} MarkKind;

/* Something that layout needs to stop at. It owns the bundles up to the next mark's. */
typedef struct Mark {
    BundleId bundle; /* The next in the text. */
    uint32_t value;
    uint32_t bytes; /* Of its data and its bundles. */
    uint32_t address;
    uint16_t section;
    uint8_t kind;    /* MarkKind */
    bool is_control; /* Of a MARK_OPERATION. */
} Mark;

typedef struct Gap {
    SymbolId symbol; /* With `number`: the alignment, the size or the address. */
    int32_t number;
    uint32_t most;  /* If not 0, an alignment that would skip more is dropped. */
    uint32_t datum; /* What fills it, or NONE. */
    Span span;
} Gap;

/* How a name is referred to. */
typedef enum Use {
    USE_TARGET = 1 << 0,
    USE_CALL = 1 << 1,
    USE_ADDRESS = 1 << 2,
    USE_FRAME = 1 << 3,
    USE_DEBUG = 1 << 4,
    USE_REFERENCES = (1 << 5) - 1, /* Those above. */
    USE_LOCAL = 1 << 5,            /* .local */
    USE_OPERAND = 1 << 6,          /* An instruction spells its name. */
    USE_SET_AGAIN = 1 << 7,
} Use;

/* What the reader alone needs to know of a symbol. */
typedef struct Name {
    uint32_t mark;    /* Of its label, or NONE. */
    BundleId bundle;  /* The code that it names, or NONE. */
    BundleId before;  /* The code that falls through to it, or NONE. */
    uint32_t run;     /* Labels of one section and run are a known distance apart. */
    SymbolId content; /* The symbol in the word that it names; if assigned, its newest version. */
    uint32_t assignment; /* Into Reader.assignments, or NONE. */
    uint8_t uses;        /* Use */
} Name;

typedef struct Assignment {
    SymbolId symbol;
    Sum sum;
    uint32_t version;
    bool fixed;      /* By .equiv: never again. */
    bool referenced; /* Something holds the symbol, not just its value. */
} Assignment;

/* An instruction's use of a constant's name. */
typedef struct Mention {
    int64_t value;
    Span span;
    SymbolId symbol; /* Its first version. */
} Mention;

/* A statement that gives a symbol a number. */
typedef struct Setting {
    Span span;
    SymbolId symbol; /* Its first version. */
    BundleId bundle; /* The next. */
} Setting;

/* An operation whose immediates wait for the end of the file. */
typedef struct Pending {
    uint32_t mark;
    Sum sum[IMMEDIATE_LIMIT];
} Pending;

/* An expression that may depend on how code is laid out. */
typedef struct Observation {
    Sum sum;
    uint32_t run;     /* For a word of data, the run that holds it, */
    uint32_t section; /* and its section; else NONE. */
} Observation;

/* Bundles [first, end) of one section. */
typedef struct Stretch {
    BundleId first, end;
    uint16_t section;
} Stretch;

typedef struct Site {
    BundleId bundle;
    uint32_t address;
    uint16_t section;
} Site;

typedef struct SectionState {
    uint32_t size; /* Of its fixed data so far; the address, while `run` is 0. */
    uint32_t run;  /* How many things of unknown size it holds. */
    BundleId last; /* Its last bundle, unless data has followed. */
    uint8_t use;   /* What a reference from its data counts as. */
} SectionState;

typedef enum RemarkKind {
    REMARK_NOALIAS = ANNOTATION_NOALIAS,
    REMARK_TRIPS = ANNOTATION_TRIPS,
    REMARK_BUDGET = ANNOTATION_BUDGET,
    REMARK_ALLOW,
    REMARK_ALLOW_PROTECTED,
    REMARK_RESERVE,
    REMARK_OFF,
    REMARK_ON,
} RemarkKind;

/* An annotation as written, until its bundle is known. */
typedef struct Remark {
    uint32_t value; /* For `reserve`, an index into Reader.reservations. */
    Span span, comment;
    BundleId bundle;
    uint32_t line_begin;
    uint8_t kind; /* RemarkKind */
    bool on_loop; /* Its bundle is a loop instruction. */
} Remark;

typedef enum RegionKind {
    REGION_TRANSFORM,
    REGION_SCHEDULE,
    REGION_LONGCALLS,
    REGION_LITERAL,
    REGION_LITERAL_PREFIX,
    REGION_ABSOLUTE_LITERALS,
    REGION_DENSITY,
    REGION_FREE_REGISTERS,
    REGION_GENERICS,
    REGION_RELAX,
    REGION_TARGET_ALIGN,
    REGION_COUNT,
} RegionKind;

/* From .begin to .end. */
typedef struct OpenRegion {
    Span name;
    uint8_t kind;     /* RegionKind */
    uint16_t outer;   /* Reader.modes outside it. */
    uint16_t section; /* Outside it. */
} OpenRegion;

/* These share Bundle.flags until the blocks are built. */
enum {
    BUNDLE_CONTROL = 1 << 3,
    BUNDLE_CALLED = 1 << 4,
    BUNDLE_ENTRY = 1 << 5,
    BUNDLE_PROTECTED = 1 << 6,
    BUNDLE_LEADS = 1 << 7, /* It starts a block. */
};
/* These share Op.flags until layout. */
enum {
    OP_FITS = 1 << 13,    /* Its immediates are known to be in range. */
    OP_PENDING = 1 << 14, /* Its immediates are in Reader.pending. */
    OP_LONG = 1 << 15,    /* A call under longcalls, or a jump with a scratch register. */
};

enum { PREFETCH_DISTANCE = 24 };
/* GCC drops calls to a function that only prefetches, unless it is inlined first. */
#define PREFETCHER __attribute__((always_inline)) static inline void

typedef struct Directive Directive;
typedef struct Shortcut Shortcut;

typedef struct Reader {
    Arena *arena, *scratch; /* The program's, and one that goes when reading ends. */
    Program *program;
    const Machine *machine;
    const ReadOptions *options;
    Diagnostics *diagnostics;
    Diagnostics warnings; /* Held until it is known which are allowed. */

    /* Scanning. */
    void *scanner;
    uint32_t offset, supplied, end; /* Scanned so far; given to the scanner; to stop at. */
    uint32_t piece;                 /* How much to give it next. */
    bool between_statements;
    Shortcut *shortcut;
    uint32_t expand_from; /* Where a statement that needs expansion starts, or NONE. */
    bool expanding;
    bool stopped;     /* A limit was passed, and the rest is not read. */
    bool ended;       /* By that, or by .end. */
    uint32_t shelved; /* The text before this may be away. */
    Locator lines;    /* For line markers. */
    Symbols file_names;
    VEC(const Source *) files; /* Those that were included. */
    uint64_t included_bytes;

    /* The statement being read. */
    Span head; /* Its mnemonic or directive; empty between statements. */
    const Directive *directive;
    VEC(Argument) arguments;
    uint32_t argument_count; /* A data directive keeps none, but counts them. */
    bool faulty;             /* An error was reported in it. */
    bool names_here;         /* It uses `.`. */
    bool evaluating;         /* It is a condition or a count, whose text will not be kept. */
    int64_t result;

    /* The bundle being read. */
    Bundle bundle;
    bool in_braces;
    uint8_t next_flags;
    uint16_t modes; /* A bit for each RegionKind that is on. */
    VEC(OpenRegion) regions;

    uint16_t section, previous_section;
    uint32_t literal_section;  /* NONE until it is needed. */
    uint32_t absolute_section; /* Of .struct; the same. */
    Symbols section_names;
    VEC(SectionState) sections;
    VEC(uint16_t) section_stack;

    VEC(Name) names;  /* By symbol. */
    Symbols numerals; /* For each numeric label, and `.`, how often it has been defined. */
    Symbols misspelt; /* For each unknown mnemonic, the nearest opcode. */
    VEC(Assignment) assignments;
    VEC(Mention) mentions;
    VEC(Setting) settings;
    VEC(Mark) marks;
    VEC(Gap) gaps;
    VEC(uint32_t) datum_marks; /* By datum: the mark that its address counts from. */
    VEC(Pending) pending;
    VEC(Observation) observations;
    VEC(Stretch) protected;
    VEC(Remark) remarks;
    VEC(RegSet) reservations;
    VEC(Aside) asides; /* But for labels. */
    VEC(BundleId) function_starts;
    Site *sites;   /* Every bundle, by section and address; NULL until needed. */
    Text spelling; /* Room to build a name in. */
} Reader;

#endif
