/* What print.c lends to print_block.c and edit.c. */
#ifndef PROGRAM_PRINT_PACKET_H
#define PROGRAM_PRINT_PACKET_H

#include "program/print.h"

/* Whole lines. `remarks`, if not NULL, has the text to put after each operation. */
void print_packet(const Program *program, const Packet *packet, const Text *remarks, Text *out);

/* The edit that puts whole lines in place of a span, which may share its lines with other text. */
Edit edit_lines(Arena *arena, const Source *source, Span span, const char *lines, size_t length);

#endif
