/* What the families of rules share. Each checks one territory. */
#ifndef CHECK_CHECKER_H
#define CHECK_CHECKER_H

#include "check/check.h"

/* What an opcode's presence calls for. */
typedef enum Interest {
    INTEREST_KNOWN = 1 << 0, /* The other bits have been worked out. */
    INTEREST_ALONE = 1 << 1, /* It can break a rule of bundles all by itself. */
    INTEREST_LOOP = 1 << 2,
    INTEREST_STREAM = 1 << 3,
    INTEREST_CHAIN = 1 << 4,
    INTEREST_MEMORY = 1 << 5,
    INTEREST_CROSSING = 1 << 6, /* Not of an opcode: a slot reads what another writes. */
    INTEREST_EXIT = 1 << 7,     /* It calls, returns, or is not understood. */
} Interest;

typedef struct Checker {
    Arena *scratch;
    const Program *program;
    const Machine *machine;
    Territory territory;
    uint32_t rules; /* RULE_BITs of those to run. */
    Diagnostics *diagnostics;
    const uint8_t *interests; /* By block of the territory: the Interest of all that is in it. */
} Checker;

static inline bool checker_runs(const Checker *checker, Rule rule)
{
    return checker->rules & RULE_BIT(rule);
}

/* Counts a finding in a bundle. NULL if it is not to be worded: its rule is off or allowed there,
 * the bundle has an error from the reader, or enough findings are on show. */
static inline Diagnostic *checker_open(const Checker *checker, Rule rule, const Bundle *bundle,
                                       Span span)
{
    const bool warning = WARNING_RULES & RULE_BIT(rule);

    if (!checker_runs(checker, rule) || (bundle->flags & BUNDLE_INVALID) ||
        (warning && (bundle->allowed & RULE_BIT(rule))))
        return NULL;
    return diagnostic_open(checker->diagnostics, rule, warning ? SEVERITY_WARNING : SEVERITY_ERROR,
                           &checker->program->source, span);
}

#define CHECKER_SAY(checker, diagnostic, ...)                                                      \
    ((diagnostic)->message = arena_printf((checker)->diagnostics->arena, __VA_ARGS__))
#define CHECKER_NOTE(checker, diagnostic, span, ...)                                               \
    diagnostic_note((checker)->diagnostics, (diagnostic), &(checker)->program->source, (span),     \
                    __VA_ARGS__)
#define CHECKER_REMARK(checker, diagnostic, ...)                                                   \
    diagnostic_note((checker)->diagnostics, (diagnostic), NULL, (Span){0}, __VA_ARGS__)

/* An operation's mnemonic: the tables' name, or the alias that the user wrote. */
const char *checker_name(const Checker *checker, const Op *op);
/* Whether whatever enters a block from outside must keep to the calling convention. A subroutine
 * or the target of a computed jump may instead be handed anything. */
bool checker_entered_by_abi(const Checker *checker, BlockId id);

/* Returns whether it reported that the bundle needs more ports than there are. */
bool check_ports(const Checker *checker, const Bundle *bundle);
void check_placement(const Checker *checker, const Bundle *bundle);
void check_guesses(const Checker *checker, const Bundle *bundle);
/* Returns whether one slot reads what another writes, as a stale read does. */
bool check_writes(const Checker *checker, const Bundle *bundle);

void check_loop_end(const Checker *checker, BlockId id, const Op *loop);
void check_stalls(const Checker *checker, const Timing *timing);
void check_chains(const Checker *checker);
void check_stale_reads(const Checker *checker);
void check_streams(const Checker *checker);
void check_addresses(const Checker *checker);
void check_budgets(const Checker *checker, FunctionId id);

#endif
