/* What the parts of the reader ask of each other. */
#ifndef READ_READER_H
#define READ_READER_H

#include "read/state.h"

static inline bool is_blank(char c)
{
    return c <= ' ' && (c == ' ' || (c >= '\t' && c <= '\r'));
}

static inline bool is_name_character(char c)
{
    /* A bit for each of: `$`, `.` and the digits; the letters and `_`; all that is not ASCII. */
    static const uint64_t members[] = {0x03ff401000000000U, 0x07fffffe87fffffeU, UINT64_MAX,
                                       UINT64_MAX};

    return members[(uint8_t)c / 64] >> (uint8_t)c % 64 & 1;
}

/* 16 unless it is a hexadecimal digit. */
static inline unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (unsigned)((c | 0x20) - 'a' + 10) : 16;
}

/* As source_text. */
static inline const char *reader_source(const Reader *reader, Span span)
{
    const Source *source = &reader->program->source;

    return span.begin < reader->shelved ? source_text(source, span) : source->text;
}

static inline const char *reader_text(const Reader *reader, Span span)
{
    return reader_source(reader, span) + span.begin;
}

static inline uint32_t span_length(Span span)
{
    return span.end - span.begin;
}

/* Without the blanks at either end. */
static inline Span span_trim(const Reader *reader, Span span)
{
    const char *text = reader_source(reader, span);

    while (span.begin < span.end && is_blank(text[span.end - 1]))
        span.end--;
    while (span.begin < span.end && is_blank(text[span.begin]))
        span.begin++;
    return span;
}

static inline bool span_is(const Reader *reader, Span span, const char *word)
{
    return text_is_word(reader_text(reader, span), span_length(span), word);
}

/* Takes the next run of characters that are neither blanks nor commas. */
static inline Span span_take_word(const Reader *reader, Span *rest)
{
    const char *text = reader_source(reader, *rest);
    const uint32_t end = rest->end;
    uint32_t at = rest->begin;

    while (at < end && (is_blank(text[at]) || text[at] == ','))
        at++;
    const uint32_t begin = at;
    while (at < end && (text[at] > ',' || !(is_blank(text[at]) || text[at] == ',')))
        at++;
    rest->begin = at;
    return (Span){begin, at};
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
/* Puts away the text that is well behind an offset, if the options ask for that. */
void reader_shelve(Reader *reader, uint32_t offset);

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
void shortcut_end(Reader *reader);
/* Reads the plain statements from an offset on, and returns where it stopped. */
uint32_t shortcut_read(Reader *reader, uint32_t offset);

/* statement.c */
/* Takes what precedes the first comma outside quotes and brackets, and the comma, off `rest`. */
Span span_take_field(const Reader *reader, Span *rest);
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
/* `table@h + 3` is `(table + 3)@h`. */
Argument expression_suffix_offset(Reader *reader, const Argument *operand, Span suffix,
                                  const Argument *offset);
Sum argument_sum(Reader *reader, const Argument *argument);
/* False, with an error, unless it is a number already. */
bool argument_number(Reader *reader, const Argument *argument, int64_t *number);
/* Replaces assigned symbols by what they stand for, and works out what then can be. */
Sum sum_reduce(Reader *reader, Sum sum, Span span);
/* The sum as a symbol, which may be a new SYMBOL_EXPRESSION or NONE, and a number. */
SymbolId sum_split(Reader *reader, Sum sum, int32_t *number);
/* Records a use of each symbol in it. */
void sum_use(Reader *reader, Sum sum, unsigned uses);
/* The same, and keeps any arithmetic for protect.c. A whole word of data may be a table's entry,
 * which no growth of the code can overflow. */
void sum_observe(Reader *reader, Sum sum, unsigned uses, bool is_word);

/* definitions.c */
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
/* Room for the next operation, which bundle_take keeps once its operands are in place. */
static inline Op *operation_next(Reader *reader)
{
    VEC_RESERVE(reader->arena, reader->program->ops, 1);
    return &reader->program->ops.at[reader->program->ops.count];
}
/* Stands in for a statement that could not be parsed. */
void operation_invalid(Reader *reader, Span span);

/* judge.c */
/* Checks the immediates, and marks the operation if they make it relax. */
void operation_judge(Reader *reader, Op *op, bool packed);
/* Makes it an OPCODE_UNKNOWN that holds its text. */
void operation_disown(Reader *reader, Op *op, bool invalid);
Span operand_span(const Reader *reader, const Op *op, unsigned operand);
/* Judges those that waited for the end of the file. */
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
/* Keeps the next operation, in the open braces or as a bundle of its own. */
void bundle_take(Reader *reader, Op *op);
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
void labels_doubt_undefined(Reader *reader);
/* Flags the bundles that labels make the first of a block or a function. */
void labels_lead(Reader *reader);
/* Whether nothing but debug and frame information can tell where the label is. */
bool label_is_aside(const Reader *reader, SymbolId id);

/* blocks.c */
void blocks_build(Reader *reader);
BlockId block_of_bundle(const Program *program, BundleId bundle);

/* successors.c */
void edges_build(Reader *reader);

#endif
