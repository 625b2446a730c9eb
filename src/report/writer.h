/* What each format of the report provides. */
#ifndef REPORT_WRITER_H
#define REPORT_WRITER_H

#include "report/facts.h"

#define MODEL_NOTICE "Cycles are those of a model, not measurements."
#define INCOMPLETE_NOTICE "The file has unknown opcodes, so its cycle counts are incomplete."
#define LONG_LINE_NOTICE "that line takes %u cycles"

typedef struct Overview {
    const Machine *machine;
    const char *file;
    uint32_t function_count; /* Those reported on. */
    uint32_t peak_multiplies;
    bool incomplete;
} Overview;

typedef struct Chapter {
    const Overview *overview;
    uint32_t number;            /* From 0. */
    uint32_t operations_before; /* In earlier chapters. */
    const FunctionFacts *input;
    const FunctionFacts *scheduled; /* May be NULL. */
} Chapter;

/* Chapters are written on several threads, each to a text of its own. */
typedef struct Writer {
    void (*begin)(Arena *scratch, const Overview *overview, Text *out);
    void (*chapter)(Arena *scratch, const Chapter *chapter, Text *out);
    void (*end)(Arena *scratch, const Overview *overview, Text *out);
    bool block_dependences;
} Writer;

extern const Writer text_writer, json_writer, html_writer;

#endif
