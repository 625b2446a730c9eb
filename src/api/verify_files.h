/* The whole job of `verify`: prove, and where that fails, look for an input that shows why. */
#ifndef API_VERIFY_FILES_H
#define API_VERIFY_FILES_H

#include "program/program.h"

typedef enum Verdict { VERDICT_PROVED, VERDICT_REFUTED, VERDICT_UNDECIDED, VERDICT_COUNT } Verdict;

typedef struct Verification {
    Verdict verdict;                   /* One refutation outweighs anything undecided. */
    uint32_t functions[VERDICT_COUNT]; /* How many functions of BEFORE got each verdict. */
    uint32_t regions;                  /* In the functions that were proved. */
    uint32_t assumptions;
} Verification;

/* Both programs must have been read with keep_data and without errors. Findings go to the
 * diagnostics under RULE_VERIFY, and may point into either source: an error for each refutation,
 * with the witness in its notes; a warning for whatever is undecided; and, if all is proved, a
 * note for each assumption. */
Verification verify_files(Arena *arena, const Program *before, const Program *after, unsigned jobs,
                          Diagnostics *diagnostics);

#endif
