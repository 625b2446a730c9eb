/* How an operand that does not suit its opcode is reported. */
#ifndef READ_JUDGE_H
#define READ_JUDGE_H

#include "read/reader.h"

static inline bool is_guess(const Reader *reader, const Op *op)
{
    return op_info(reader->machine, op)->operand_basis == BASIS_GUESS;
}

static inline const char *mnemonic(const Reader *reader, const Op *op)
{
    return opcode_name(reader->machine, op->opcode);
}

/* A guessed operand list may itself be what is wrong, so breaking it is only a warning. */
#define MISMATCH(reader, op, span, ...)                                                            \
    explain_guess((reader), (op),                                                                  \
                  diagnose(is_guess((reader), (op)) ? &(reader)->warnings : (reader)->diagnostics, \
                           RULE_OPERAND,                                                           \
                           is_guess((reader), (op)) ? SEVERITY_WARNING : SEVERITY_ERROR,           \
                           &(reader)->program->source, (span), __VA_ARGS__))

Diagnostic *explain_guess(Reader *reader, const Op *op, Diagnostic *diagnostic);
/* False, with a report, unless it is a signed or unsigned 32-bit number. */
bool fits_word(Reader *reader, const Op *op, Sum sum, Span span);

#endif
