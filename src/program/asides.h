/* The asides of a block that is being rewritten: what print_block.c and asides.c share. */
#ifndef PROGRAM_ASIDES_H
#define PROGRAM_ASIDES_H

#include "program/print.h"

typedef struct {
    uint32_t packet;                  /* Where it went; NONE for a nop that was dropped. */
    uint32_t first_aside, last_aside; /* A list, through Printer.next_aside. */
    uint32_t loc;                     /* The aside that gives its line, or NONE. */
} OpNotes;

typedef struct {
    const Program *program;
    const Block *block;
    const Op *ops;
    uint32_t op_count;
    const Packet *packets;
    uint32_t packet_count;
    uint32_t first, end; /* The block's asides. */
    Span span;
    OpNotes *notes;
    /* By aside, from `first`. A marker is an aside that stands between packets, not with one. */
    uint32_t *next_aside, *marker_before;
    bool *trails, *is_statement;
    uint32_t current_loc;
    bool statement, entry_statement; /* is_stmt stays in force from one .loc to the next. */
    Text out;
} Printer;

static inline const char *aside_text(const Printer *printer, uint32_t aside)
{
    return printer->program->source.text + printer->program->asides.at[aside].span.begin;
}

static inline uint32_t aside_length(const Printer *printer, uint32_t aside)
{
    const Span span = printer->program->asides.at[aside].span;

    return span.end - span.begin;
}

static inline AsideKind aside_kind(const Printer *printer, uint32_t aside)
{
    return printer->program->asides.at[aside].kind;
}

/* What follows the word in the aside, or NULL. */
static inline const char *aside_find(const Printer *printer, uint32_t aside, const char *word)
{
    const char *text = aside_text(printer, aside);
    const size_t length = strlen(word);

    for (size_t at = 0; at + length <= aside_length(printer, aside); at++)
        if (text[at] == word[0] && !memcmp(text + at, word, length))
            return text + at + length;
    return NULL;
}

static inline bool is_comment(AsideKind kind)
{
    return kind == ASIDE_COMMENT || kind == ASIDE_ALLOW;
}

static inline bool sets_statement(const Printer *printer, uint32_t aside, bool *value)
{
    const char *after = aside_find(printer, aside, "is_stmt ");

    if (after)
        *value = *after != '0';
    return after;
}

/* The index in the block of the operation that was written there, or NONE. */
static inline uint32_t op_index(const Printer *printer, const Op *op)
{
    const OpId id = block_op_written_at(printer->program, printer->block, op->span);

    return id == NONE ? NONE : id - block_first_op(printer->program, printer->block);
}

/* Sets `first` and `end`, and widens `span` to the asides that belong to the block. */
void asides_claim(Printer *printer);
/* Whether any of those is to be written again. */
bool asides_survive(const Printer *printer);
/* Gives each claimed aside to an operation, or a place between packets. */
void asides_place(Arena *arena, Printer *printer);

#endif
