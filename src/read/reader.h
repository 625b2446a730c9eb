/* The state that the parts of the reader share. Reading has two halves: the grammar's actions
 * turn statements into operations, bundles and marks, and once every name is known, the passes
 * that read.c lists turn the marks into addresses and blocks. */
#ifndef READ_READER_H
#define READ_READER_H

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
    uint32_t run;     /* For data, the run that holds it, */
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
    REMARK_RESERVE,
    REMARK_OFF,
    REMARK_ON,
} RemarkKind;

/* An annotation as written, until its bundle is known. */
typedef struct Remark {
    RemarkKind kind;
    uint32_t value;
    RegSet registers;
    Span span, comment;
    BundleId bundle;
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
    uint32_t shortcut_end;
    uint32_t expand_from; /* Where a statement that needs expansion starts, or NONE. */
    bool expanding;
    bool stopped;                       /* A limit was passed, and the rest is not read. */
    bool ended;                         /* By that, or by .end. */
    uint32_t counted_to, counted_lines; /* For line markers. */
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
    uint32_t literal_section; /* NONE until it is needed. */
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
    VEC(Aside) asides; /* But for labels. */
    VEC(BundleId) function_starts;
    Site *sites;   /* Every bundle, by section and address; NULL until needed. */
    Text spelling; /* Room to build a name in. */
} Reader;

static inline bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

static inline bool is_name_character(char c)
{
    return (uint8_t)((c | 0x20) - 'a') < 26 || (uint8_t)(c - '0') < 10 || c == '_' || c == '.' ||
           c == '$' || (uint8_t)c > 127;
}

/* 16 unless it is a hexadecimal digit. */
static inline unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (unsigned)((c | 0x20) - 'a' + 10) : 16;
}

static inline const char *reader_text(const Reader *reader, Span span)
{
    return reader->program->source.text + span.begin;
}

static inline uint32_t span_length(Span span)
{
    return span.end - span.begin;
}

/* The arguments of "%.*s" for a span, cut to a length that suits a message. */
#define QUOTED(reader, span) (int)MIN(span_length(span), 80), reader_text((reader), (span))

#define READ_ERROR(reader, rule, span, ...)                                                        \
    ((reader)->faulty = true, diagnose((reader)->diagnostics, (rule), SEVERITY_ERROR,              \
                                       &(reader)->program->source, (span), __VA_ARGS__))
#define READ_WARNING(reader, rule, span, ...)                                                      \
    diagnose(&(reader)->warnings, (rule), SEVERITY_WARNING, &(reader)->program->source, (span),    \
             __VA_ARGS__)
#define READER_STOP(reader, span, ...)                                                             \
    ((reader)->stopped = (reader)->ended = true, READ_ERROR(reader, RULE_LIMIT, span, __VA_ARGS__))
#define READ_NOTE(reader, diagnostic, ...)                                                         \
    diagnostic_note((reader)->diagnostics, (diagnostic), NULL, (Span){0, 0}, __VA_ARGS__)

static inline Sum sum_number(int64_t number)
{
    return (Sum){number, NONE, NONE};
}

static inline Sum sum_symbol(SymbolId symbol)
{
    return (Sum){0, symbol, NONE};
}

static inline bool sum_is_number(Sum sum)
{
    return sum.symbol == NONE && sum.term == NONE;
}

static inline Symbol *reader_symbol(const Reader *reader, SymbolId symbol)
{
    return &reader->program->symbols.at[symbol];
}

static inline bool reader_in_mode(const Reader *reader, RegionKind kind)
{
    return reader->modes >> kind & 1;
}

static inline uint32_t reader_mark(Reader *reader, MarkKind kind, uint32_t value)
{
    VEC_PUSH(
        reader->scratch, reader->marks,
        (Mark){reader->program->bundles.count, value, 0, 0, reader->section, (uint8_t)kind, false});
    return reader->marks.count - 1;
}

/* Whether it takes a format of several slots, in which nothing relaxes. */
static inline bool bundle_is_packed(const Bundle *bundle)
{
    return bundle->op_count > 1;
}

/* A pass over the marks visits operations too far apart for the processor to foresee. */
PREFETCHER mark_prefetch(const Reader *reader, uint32_t index)
{
    const Mark *ahead = &reader->marks.at[MIN(index + PREFETCH_DISTANCE, reader->marks.count - 1)];

    if (ahead->bundle < reader->program->bundles.count)
        __builtin_prefetch(&reader->program->bundles.at[ahead->bundle]);
    if (ahead->kind == MARK_OPERATION)
        __builtin_prefetch(&reader->program->ops.at[ahead->value]);
}

static inline BundleId mark_end(const Reader *reader, const Mark *mark)
{
    return mark + 1 < reader->marks.at + reader->marks.count ? mark[1].bundle
                                                             : reader->program->bundles.count;
}

static inline uint32_t mark_code_address(const Mark *mark)
{
    return mark->address + (mark->kind == MARK_DATA ? mark->value : 0);
}

static inline bool mark_is_gap(const Mark *mark)
{
    return mark->kind >= MARK_ALIGN && mark->kind <= MARK_ORG;
}

static inline bool mark_holds_data(const Mark *mark)
{
    return mark->kind == MARK_DATA || mark->kind == MARK_SPACE || mark->kind == MARK_ORG;
}

/* admit.c */
/* How many bytes it takes at the start of the file. */
uint32_t byte_order_mark(const Source *file);
/* False after an error, which is put at the .include if there is one. */
bool text_admit(Reader *reader, Source *file, const Span *included_at);

/* file.c */
/* As read_file, but refuses devices and pipes, which may never end. */
int read_regular_file(const char *path, Text *out);

/* preprocess.c */
bool preprocess_wanted(const Reader *reader);
/* Replaces the program's text, until reading ends; false after an error. */
bool preprocess(Reader *reader);

/* listing_rows.c and listing.c */
bool listing_recognise(const Source *source);
/* Replaces the program's text. */
void listing_convert(Reader *reader);

/* grammar/assembly.l */
/* Reads the statements in a part of the text. */
void reader_parse(Reader *reader, Span span);
/* The value of the expression in a part of the text; false after an error. */
bool reader_evaluate(Reader *reader, Span span, int64_t *number);

/* shortcut.c */
void shortcut_begin(Reader *reader, Span span);
/* Reads the plain statements from an offset on, and returns where it stopped. */
uint32_t shortcut_read(Reader *reader, uint32_t offset);

/* statement.c */
/* Without the blanks at either end. */
Span span_trim(const Reader *reader, Span span);
bool span_is(const Reader *reader, Span span, const char *word);
/* Takes what precedes the first comma outside quotes and brackets, and the comma, off `rest`. */
Span span_take_field(const Reader *reader, Span *rest);
/* Takes the next run of characters that are neither blanks nor commas. */
Span span_take_word(const Reader *reader, Span *rest);
Span statement_span(const Reader *reader);
void statement_label(Reader *reader, Span name);
void statement_argument(Reader *reader, const Argument *argument);
void statement_end(Reader *reader);
void statement_fail(Reader *reader);
void reader_comment(Reader *reader, Span span);
void reader_aside(Reader *reader, Span span, AsideKind kind);
/* Keeps a part of the text from travelling. The cursor starts at 0, and the parts come in order. */
void asides_withdraw(Reader *reader, Span part, uint32_t *cursor);

/* expression.c */
/* Reads one character of a string, which may be an escape, and moves `at` past it. */
uint8_t string_character(const char **at, const char *end);
Argument expression_number(Reader *reader, Span span);
Argument expression_character(Reader *reader, Span span);
Argument expression_apply(Reader *reader, Operator operation, const Argument *left,
                          const Argument *right);
Argument expression_prefix(Reader *reader, Span sign, const Argument *operand);
Argument expression_suffix(Reader *reader, const Argument *operand, Span suffix);
Sum argument_sum(Reader *reader, const Argument *argument);
/* False, with an error, unless it is a number already. */
bool argument_number(Reader *reader, const Argument *argument, int64_t *number);
/* Replaces assigned symbols by what they stand for, and works out what then can be. */
Sum sum_reduce(Reader *reader, Sum sum, Span span);
/* The sum as a symbol, which may be a new SYMBOL_EXPRESSION or NONE, and a number. */
SymbolId sum_split(Reader *reader, Sum sum, int32_t *number);
/* Records a use of each symbol in it. */
void sum_use(Reader *reader, Sum sum, unsigned uses);
/* The same, and keeps any arithmetic for protect.c. Data is in the current section and run. */
void sum_observe(Reader *reader, Sum sum, unsigned uses, bool in_data);

/* names.c */
SymbolId name_intern(Reader *reader, const char *text, size_t length);
/* The newest version of the symbol written there. */
SymbolId name_at(Reader *reader, Span span);
Sum name_value(Reader *reader, Span span);
Sum name_numeric(Reader *reader, Span span);
void name_define(Reader *reader, Span span);
void name_assign(Reader *reader, Span span, Sum sum, bool fixed);
bool name_is_defined(const Reader *reader, SymbolId symbol);
void names_resolve(Reader *reader);
void names_finish(Reader *reader);

/* counters.c */
void counter_named(Reader *reader, SymbolId first, Span span, Sum value);
void counter_set(Reader *reader, SymbolId first, Span statement);
/* Ends a block at each setting of a constant that an instruction names. */
void counters_place(Reader *reader);
/* Rewrites the text, if it has counters; it must then be read again. */
bool counters_inline(Reader *reader);

/* operation.c */
void operation_read(Reader *reader);
/* Room for the next operation, which operation_add keeps once its operands are in place. */
static inline Op *operation_next(Reader *reader)
{
    VEC_RESERVE(reader->arena, reader->program->ops, 1);
    return &reader->program->ops.at[reader->program->ops.count];
}
void operation_add(Reader *reader, bool has_scratch);
/* Stands in for a statement that could not be parsed. */
void operation_invalid(Reader *reader, Span span);
/* Checks the immediates, and marks the operation if they make it relax. */
void operation_judge(Reader *reader, Op *op, bool packed);
void operation_disown(Reader *reader, Op *op, bool invalid);
Span operand_span(const Reader *reader, const Op *op, unsigned operand);
void operations_resolve(Reader *reader);

/* unknown.c */
/* Reports the statement's mnemonic; true if that was an error. */
bool unknown_opcode(Reader *reader);

/* bundle.c */
void bundle_open(Reader *reader, uint32_t offset);
void bundle_close(Reader *reader, uint32_t offset);
/* Ends braces that were left open. */
void bundle_abandon(Reader *reader);
/* Whether a label or directive may stand here; if not, it is reported. */
bool bundle_outside(Reader *reader, Span span, const char *what);
/* Adds the program's last operation to the open braces, or makes it a bundle. */
void bundle_take(Reader *reader);
/* Whether the statement was the name of the bundle's format. */
bool bundle_name_format(Reader *reader);

/* Updates the size of a mark's first bundle, after its operation has relaxed. */
void bundle_resize(Reader *reader, Mark *mark);

/* remarks.c */
/* Reads the annotations in a comment, and keeps it as an aside if it can move. */
void remarks_read(Reader *reader, Span comment);

/* annotate.c */
void remarks_place(Reader *reader);
void remarks_attach(Reader *reader);
/* Passes on the warnings that no annotation allows. */
void warnings_release(Reader *reader);

/* markers.c */
bool marker_parse(Arena *arena, const char *at, const char *end, Place *place);
void marker_read(Reader *reader, Span comment);

/* layout.c */
void layout_compute(Reader *reader);

/* protect.c */
void protection_compute(Reader *reader);
void protect(Reader *reader, uint16_t section, BundleId first, BundleId end);
/* The bundle that starts some bytes from a label, or NONE. */
BundleId bundle_at(Reader *reader, SymbolId label, int32_t offset);

/* labels.c */
/* Records the use of the label of a mark's operation; false if it has none. */
bool target_resolve(Reader *reader, const Mark *mark);
void labels_classify(Reader *reader);
/* Flags the bundles that labels make the first of a block or a function. */
void labels_lead(Reader *reader);
/* Whether nothing but debug and frame information can tell where the label is. */
bool label_is_aside(const Reader *reader, SymbolId id);

/* blocks.c */
void blocks_build(Reader *reader);
BlockId block_of_bundle(const Program *program, BundleId bundle);

/* edges.c */
void edges_build(Reader *reader);

#endif
