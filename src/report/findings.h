/* Diagnostics of any number of files, tied to the user's lines and ready to be written. They hold
 * their own copies, so a file's text and program can be released once they have been added. */
#ifndef REPORT_FINDINGS_H
#define REPORT_FINDINGS_H

#include "program/program.h"
#include "report/line_hash.h"

/* All count from 1; a column of 0 is not known. */
typedef struct Point {
    uint32_t line;
    uint32_t column;       /* In bytes. */
    uint32_t utf16_column; /* As SARIF counts. */
} Point;

/* A line, or as much of a long one as surrounds the marked bytes. */
typedef struct Excerpt {
    const char *text; /* NULL if there is none. */
    uint32_t length;
    Span mark;
    bool cut_before, cut_after;
} Excerpt;

typedef struct Location {
    const char *file;    /* NULL for no place. */
    const char *address; /* In a listing; otherwise NULL. */
    Point begin, end;    /* `end` is just past the last byte. */
    bool verbatim;       /* The columns are those of the user's file, not of an expansion. */
    Excerpt excerpt;
} Location;

typedef struct Remark {
    Location location;
    const char *message;
} Remark;

typedef struct Finding {
    Rule rule;
    Severity severity;
    uint32_t stall;
    Location location;
    const char *message;
    const char *function; /* NULL outside any. */
    VEC(Remark) remarks;  /* The notes, and the macros and includes that led to each place. */
    const char *fix;      /* What to put at fix_location; may be NULL. */
    Location fix_location;
    Fingerprint identity;  /* Of the rule, function and code; the same when lines move. */
    Fingerprint line_hash; /* With Findings.for_sarif, where the file was at hand; else zeros. */
} Finding;

/* Start one as `Findings findings = {.arena = arena, .limit = 100}`. */
typedef struct Findings {
    Arena *arena;
    uint32_t limit;    /* How many errors and warnings to show in all; 0 for no limit. */
    bool for_sarif;    /* Also compute what only SARIF needs. */
    uint32_t accepted; /* How many a baseline took away; the caller adds to it. */
    uint32_t count[SEVERITY_COUNT];
    uint32_t rule_count[SEVERITY_COUNT][RULE_COUNT];
    VEC(const Finding *) kept[SEVERITY_COUNT];
} Findings;

/* Sorts one file's diagnostics and adds them. `program` names their functions, and `written` is
 * the file before any expansion, which shows where columns still hold; either may be NULL. */
void findings_add(Findings *findings, Diagnostics *diagnostics, const Program *program,
                  const Source *written);
/* Drops what was added since a copy of the struct was taken. */
void findings_rewind(Findings *findings, Findings earlier);
/* Appends another collection, such as a thread's, whose arena must live as long. */
void findings_merge(Findings *into, const Findings *from);

/* The findings to show are numbered from 0: errors, then warnings, then notes. */
uint32_t findings_shown(const Findings *findings);
const Finding *findings_at(const Findings *findings, uint32_t index);
/* How many errors and warnings the limit hides. */
uint32_t findings_left_out(const Findings *findings);
/* Whether it has a fix that none of its notes spells out. */
bool finding_has_untold_fix(const Finding *finding);
/* "error", "warning" or "note". */
const char *severity_name(Severity severity);

typedef struct TextStyle {
    bool colour;
    bool summary; /* End with the counts by rule. They come anyway if findings were left out. */
} TextStyle;

void findings_write_text(const Findings *findings, TextStyle style, Text *out);
void findings_write_json(const Findings *findings, Text *out);
/* `root` is the absolute directory that absolute file names are made relative to, or NULL. */
void findings_write_sarif(const Findings *findings, const char *root, Text *out);

#endif
