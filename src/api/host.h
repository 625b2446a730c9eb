/* What the library asks of the operating system. */
#ifndef API_HOST_H
#define API_HOST_H

#include "api/flixsched.h"
#include "base/source.h"

/* How many cores this process may use; at least 1. */
unsigned host_cores(void);

/* Gets an input's bytes. Returns NULL, or a message that says why it could not. */
const char *host_load(Arena *arena, const flixsched_input *input, unsigned jobs, Source *source);
/* A message like that if the source has gone stale, or else NULL. */
const char *host_doubt(Arena *arena, const Source *source);

#endif
