/* Writes results so that a failure or an interrupt leaves the old file as it was. */
#ifndef CLI_SAVE_H
#define CLI_SAVE_H

#include <stdbool.h>
#include <stddef.h>

/* NULL and "-" are standard output. A regular file is replaced whole, keeping its mode; a symbolic
 * link is followed; anything else is written to. Says why on standard error if it fails. */
bool save(const char *path, const char *bytes, size_t size);

enum { NO_DESCRIPTOR = -1 };
/* A file with no name, beside a path that is to be replaced; NO_DESCRIPTOR if there can be none. */
int spool_open(const char *path);
/* As save, for what a spool holds. */
bool save_spool(const char *path, int spool);

/* Whether the path leads to a regular file that is not empty. */
bool holds_something(const char *path);
/* Whether both paths lead to one regular file. */
bool same_file(const char *a, const char *b);

/* For what was printed through stdio; returns the exit status that its fate calls for. */
int flush_standard_output(void);

/* Makes an interrupt say so before it ends the program, and turns a closed pipe and the limit on a
 * file's size into errors that can be reported. */
void prepare_signals(void);

#endif
