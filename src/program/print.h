/* Writes operations and bundles, and edits a program's text. */
#ifndef PROGRAM_PRINT_H
#define PROGRAM_PRINT_H

#include "program/program.h"

/* As the user wrote it, unless it is OP_REWRITTEN or has no text; even then, immediates and labels
 * keep the user's spelling unless it is OP_DISPLACED. */
void print_op(const Program *program, const Op *op, Text *out);

/* A bundle to be written. An operation with a span brings its comments and debug lines along. */
typedef struct Packet {
    /* In an order that gives the same result one at a time, if there is one. */
    Op op[BUNDLE_LIMIT];
    uint8_t slot[BUNDLE_LIMIT];
    uint8_t count;
    uint8_t format;    /* NO_FORMAT for a lone operation, which takes no braces. */
    const char *label; /* If not NULL, the target of its control transfer, in print_packets. */
} Packet;

/* Lines for packets outside any block, such as a prologue; comments are not repeated. */
void print_packets(const Program *program, const Packet *packets, uint32_t count, Text *out);

typedef struct Edit {
    Span span;
    const char *text;
    uint32_t length;
} Edit;

/* The edit that replaces a block's bundles with packets, and writes each of its asides once. */
Edit print_block(Arena *arena, const Program *program, BlockId id, const Packet *packets,
                 uint32_t count);

/* Whether the aside starts its line, and only space lies between it and `at`. */
bool aside_introduces(const Program *program, const Aside *aside, uint32_t at);

/* An edit that puts whole lines just before a statement or comment. */
Edit edit_before(Arena *arena, const Source *source, uint32_t at, const char *lines);
/* An edit that puts whole lines just after a bundle and its comment, before any label. */
Edit edit_after_bundle(Arena *arena, const Program *program, BundleId bundle, const char *lines);

/* An edit that adds a comment, such as an `allow`, that speaks of the bundle. */
Edit edit_remark(Arena *arena, const Program *program, BundleId bundle, const char *comment);

typedef VEC(Edit) Edits;

/* The text with edits that do not overlap; insertions at one place keep their order. New lines
 * take the text's own line ending. */
Text edits_apply(Arena *arena, const Source *source, Edits *edits);

#endif
