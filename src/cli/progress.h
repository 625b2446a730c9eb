/* A line on the terminal that shows how far a long search has come. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "api/flixsched.h"

/* Both do nothing unless the level is 3 and standard error is a terminal. */
void progress_begin(flixsched_options *options);
void progress_end(const flixsched_options *options);

#endif
