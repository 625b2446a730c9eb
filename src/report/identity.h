/* What a diagnostic is about, in terms that survive moved lines, respacing and recompiling. */
#ifndef REPORT_IDENTITY_H
#define REPORT_IDENTITY_H

#include "program/program.h"

/* The function whose text holds the diagnostic, or NONE. The program may be NULL. */
FunctionId diagnostic_function(const Program *program, const Diagnostic *diagnostic);
/* Adds the marked code, canonically: the whole operation, if the mark lies within one. */
void diagnostic_code(const Program *program, const Diagnostic *diagnostic, Text *out);
/* Adds assembly with no comments, even spacing, and no numbers in the names that compilers make. */
void canonical_code(const char *text, size_t length, Text *out);

#endif
