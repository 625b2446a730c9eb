/* Cuts a large file into pieces that can each be read, and so scheduled, as a file of its own. */
#ifndef API_PIECES_H
#define API_PIECES_H

#include "program/program.h"

/* Whole functions, and the text from the end of the function before them. */
typedef struct Piece {
    Span span;
    BlockId first_block;
    uint32_t block_count;
    uint32_t loops_before; /* In earlier pieces. */
} Piece;

typedef VEC(Piece) Pieces;

/* They cover the text, in its order. There are none if the file is better left whole. */
Pieces pieces_find(Arena *arena, const Program *whole);

/* Whether a piece's text, read alone, gave what it gives in its place. It need not: it may use a
 * constant that an earlier piece sets, for one. */
bool piece_stands_alone(const Program *whole, const Piece *piece, const Program *alone);

#endif
