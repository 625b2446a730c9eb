/* The text of a large file, whose parts can be put away and read again when they are wanted. The
 * file is copied, not mapped, so nothing that happens to it can raise a signal here. */
#ifndef BASE_SHELF_H
#define BASE_SHELF_H

#include "base/arena.h"

/* The text comes and goes in pieces, and a short one is not worth the trouble. */
enum { SHELF_PIECE = 64 * 1024, SHELF_LEAST = 2 << 20 };

typedef struct Shelf Shelf;

/* Reads the whole of a regular file, whose descriptor must stay open as long as the arena lives.
 * NULL if that fails, or if the file changes meanwhile. */
Shelf *shelf_load(Arena *arena, int descriptor, unsigned jobs);
/* Makes a regular file hold a text, whose memory the shelf then frees and fills. NULL if that
 * fails. */
Shelf *shelf_store(Arena *arena, int descriptor, char *text, uint32_t size);
/* It never moves. What is away may read as zeros. */
const char *shelf_text(const Shelf *shelf);
uint32_t shelf_size(const Shelf *shelf);

/* Frees the pieces that lie within [begin, end), which no thread may be using. */
void shelf_put_away(Shelf *shelf, uint32_t begin, uint32_t end);
/* Brings back the bytes from `first` to `last`. Any number of threads may call it. */
void shelf_fetch(Shelf *shelf, uint32_t first, uint32_t last);
/* The piece that starts at an offset. One that is away stays so, and is copied to `room`. */
const char *shelf_peek(Shelf *shelf, uint32_t begin, char room[SHELF_PIECE]);
/* Whether something that was brought back may differ from what was first read. */
bool shelf_is_stale(const Shelf *shelf);

#endif
