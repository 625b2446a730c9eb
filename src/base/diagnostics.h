/* Findings about a source, collected for the caller to present. */
#ifndef BASE_DIAGNOSTICS_H
#define BASE_DIAGNOSTICS_H

#include "base/source.h"
#include "base/text.h"

/* X(constant, name, summary). The warnings come first, so that 16 bits hold any set of them. */
#define RULES(X)                                                                                   \
    X(H1, "H1", "A scalar multiply's result is used before it is ready.")                          \
    X(H2, "H2", "A scalar load's result is used before it is ready.")                              \
    X(H3, "H3", "A count, flag or status from the vector side is used before it is ready.")        \
    X(H4, "H4", "A scalar taken from a vector is used before it is ready.")                        \
    X(H5, "H5", "Accumulation chains compete for an accumulator.")                                 \
    X(STALL, "stall", "A result is used before it is ready.")                                      \
    X(STALE_READ, "stale-read", "A slot reads an undefined register that its bundle writes.")      \
    X(STREAM, "stream", "An unaligned stream is not primed, or not flushed.")                      \
    X(ADDRESS, "address", "A constant address is misaligned or unmapped.")                         \
    X(UNCONFIRMED, "unconfirmed", "A placement or operand list is not confirmed.")                 \
    X(UNKNOWN_OPCODE, "unknown-opcode", "The tables have no such opcode.")                         \
    X(OPERAND, "operand", "An operand is missing, of the wrong kind or out of range.")             \
    X(SYNTAX, "syntax", "The text is not valid assembly.")                                         \
    X(SLOT, "slot", "No format admits the operations in this order.")                              \
    X(STORE_SLOT, "store-slot", "A store is in a slot that cannot store.")                         \
    X(MEMORY_PORTS, "memory-ports", "A bundle has too many memory operations.")                    \
    X(READ_PORTS, "read-ports", "A bundle reads too many vector registers.")                       \
    X(WRITE_PORTS, "write-ports", "A bundle writes too many vector registers at once.")            \
    X(DOUBLE_WRITE, "double-write", "A bundle writes one register twice.")                         \
    X(CONTROL, "control", "A bundle transfers control twice.")                                     \
    X(LOOP_END, "loop-end", "A zero-overhead loop is empty, backward or ends badly.")              \
    X(BUDGET, "budget", "A loop or function takes more cycles than it is allowed.")                \
    X(BASELINE, "baseline", "Code is slower than its baseline, or the baseline is not valid.")     \
    X(ANNOTATION, "annotation", "A flixsched comment is misspelt or misplaced.")                   \
    X(LIMIT, "limit", "The input is larger or deeper than the documented limits.")                 \
    X(TABLE, "table", "A table or overlay is not valid.")                                          \
    X(SCHEDULE, "schedule", "Code could not be scheduled as asked.")                               \
    X(VERIFY, "verify", "Two programs differ, or could not be proved the same.")                   \
    X(RUN, "run", "A running program faulted or did something doubtful.")

#define RULE_CONSTANT(constant, name, summary) RULE_##constant,
typedef enum Rule { RULES(RULE_CONSTANT) RULE_COUNT } Rule;
#define RULE_BIT(rule) (UINT32_C(1) << (rule))
/* The rules that can be warnings, which `allow` and -Wno- accept. */
#define WARNING_RULES (RULE_BIT(RULE_SYNTAX) - 1)

const char *rule_name(Rule rule);
const char *rule_summary(Rule rule);
/* RULE_COUNT if there is none. Case does not matter. */
Rule rule_named(const char *name, size_t length);

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_COUNT } Severity;

typedef struct Note {
    const Source *source; /* NULL for a remark with no place. */
    Span span;
    const char *message;
} Note;

typedef struct Diagnostic {
    Rule rule;
    Severity severity;
    const Source *source;
    Span span;
    const char *message;
    uint32_t stall; /* Cycles, for the rules that stall. */
    VEC(Note) notes;
    Span fix_span;   /* Replacing this with `fix` mends the fault. */
    const char *fix; /* May be NULL. */
} Diagnostic;

/* Start one as `Diagnostics diagnostics = {.arena = arena}`. */
typedef struct Diagnostics {
    Arena *arena;
    uint32_t limit;    /* Keeps this many of each severity, the earliest in the text; 0 for all. */
    uint32_t silenced; /* RULE_BITs of the warnings to drop uncounted. */
    uint32_t count[SEVERITY_COUNT];
    uint32_t rule_count[SEVERITY_COUNT][RULE_COUNT];
    VEC(Diagnostic *) kept;
    uint32_t cutoff[SEVERITY_COUNT]; /* If not 0, findings from this offset on are only counted. */
} Diagnostics;

/* False if enough findings come before a place that one there, or later, is only counted. */
static inline bool diagnostics_would_show(const Diagnostics *diagnostics, Severity severity,
                                          Span span)
{
    return !diagnostics->cutoff[severity] || span.begin < diagnostics->cutoff[severity];
}

/* Counts a finding, and returns it for the caller to give a message, or NULL if it will not be
 * shown; this spares a hot path from wording what nobody reads. */
Diagnostic *diagnostic_open(Diagnostics *diagnostics, Rule rule, Severity severity,
                            const Source *source, Span span);
/* diagnostic_open, with the message. */
Diagnostic *diagnose(Diagnostics *diagnostics, Rule rule, Severity severity, const Source *source,
                     Span span, const char *format, ...) PRINTF_LIKE(6, 7);
/* Does nothing if diagnostic is NULL. */
void diagnostic_note(Diagnostics *diagnostics, Diagnostic *diagnostic, const Source *source,
                     Span span, const char *format, ...) PRINTF_LIKE(5, 6);
/* Adds another collection, such as a thread's, whose arena must live as long. */
void diagnostics_merge(Diagnostics *into, const Diagnostics *from);
/* Orders `kept`, errors first and then by position, and cuts each severity to the limit. */
void diagnostics_sort(Diagnostics *diagnostics);

#endif
