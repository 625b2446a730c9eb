/* What the executor's tests share. */
#ifndef TESTS_EXECUTE_TRIALS_H
#define TESTS_EXECUTE_TRIALS_H

#include "execute/run.h"
#include "tests/support/support.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

TCase *scalar_cases(void);
TCase *memory_cases(void);
TCase *kernel_cases(void);
TCase *confirm_cases(void);

/* Assembly in which " / " separates lines. */
const Program *read_lines(const char *text);
/* Fails the test unless the function returns, with no warning but of inferred values. */
RunResult run_to_return(const Program *program, const RunOptions *options);
/* Runs the lines and a `ret`, and gives the text of the one output. */
const char *run_lines(const char *text, const char *const *settings, const char *output);

#endif
