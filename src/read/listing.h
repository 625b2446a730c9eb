/* Listings from `objdump -d` and `-dr`. Each section's rows are gathered, and then written as
 * assembly, with labels where the branches go. */
#ifndef READ_LISTING_H
#define READ_LISTING_H

#include "read/expand.h"

typedef enum RowKind {
    ROW_OTHER,
    ROW_SECTION, /* text: its name. */
    ROW_SYMBOL,  /* text: its name. */
    ROW_CODE,
    ROW_DATA,
    ROW_RELOCATION, /* text: its symbol. */
} RowKind;

typedef struct Row {
    Slice text;
    uint32_t address, line;
    int32_t addend; /* Of a relocation, */
    uint8_t slot;   /* as is this. */
    bool high;      /* It is for the upper half of a constant. */
    bool is_target;
    uint8_t kind; /* RowKind */
} Row;

/* listing_rows.c */
Row row_parse(Slice line);
/* Takes hexadecimal digits, with or without 0x; false if there are none. */
bool slice_take_hex(Slice *rest, uint32_t *number);
Slice slice_trim(Slice slice);

#endif
