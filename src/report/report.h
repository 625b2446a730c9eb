/* Explains where a program's cycles go. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "program/program.h"

typedef enum ReportFormat { REPORT_TEXT, REPORT_JSON, REPORT_HTML } ReportFormat;

typedef struct ReportRequest {
    ReportFormat format;
    const Program *program;   /* Read without errors. */
    const Program *scheduled; /* Its schedule, to show with it in any format; may be NULL. */
    const char *function;     /* The only one to report on, or NULL for all. */
    bool trust_likely;        /* Bounds may count on likely placements. */
    unsigned jobs;
} ReportRequest;

/* False, with nothing written, if the program has no function of the name asked for. */
bool report_write(Arena *arena, const ReportRequest *request, Text *out);

#endif
