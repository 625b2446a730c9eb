/* Tells the kinds of line in a listing apart. */
#include "read/listing.h"

Slice slice_trim(Slice slice)
{
    while (slice.at < slice.end && is_blank(*slice.at))
        slice.at++;
    while (slice.at < slice.end && is_blank(slice.end[-1]))
        slice.end--;
    return slice;
}

static bool take_text(Slice *rest, const char *text)
{
    const bool found = slice_length(*rest) >= strlen(text) && !memcmp(rest->at, text, strlen(text));

    rest->at += found ? strlen(text) : 0;
    return found;
}

bool slice_take_hex(Slice *rest, uint32_t *number)
{
    take_text(rest, "0x");
    const char *begin = rest->at;

    for (*number = 0; rest->at < rest->end && digit_value(*rest->at) < 16; rest->at++)
        *number = *number << 4 | digit_value(*rest->at);
    return rest->at > begin;
}

/* R_XTENSA_SLOT0_OP  .literal+0x8 */
static void parse_relocation(Slice rest, Row *row)
{
    if (!take_text(&rest, "SLOT"))
        return;
    for (; rest.at < rest.end && digit_value(*rest.at) < 10; rest.at++)
        row->slot = (uint8_t)(row->slot * 10U + digit_value(*rest.at));
    row->high = take_text(&rest, "_ALT");
    slice_take_name(&rest);
    row->kind = ROW_RELOCATION;
    row->text = slice_trim(rest);
    const char *sign = row->text.end;
    while (sign > row->text.at && *--sign != '+' && *sign != '-')
        continue;
    Slice digits = {MIN(sign + 1, row->text.end), row->text.end};
    uint32_t addend;
    if (sign > row->text.at && take_text(&digits, "0x") && slice_take_hex(&digits, &addend)) {
        row->addend = (int32_t)(*sign == '-' ? 0 - addend : addend);
        row->text.end = sign;
    }
}

/* Bytes come in pairs of digits before a space; the mnemonic `bf` comes before a tab. */
static Slice without_bytes(Slice rest)
{
    for (uint32_t bytes;;) {
        Slice after = rest = slice_trim(rest);

        if (!slice_take_hex(&after, &bytes) || (after.at - rest.at) % 2 != 0 ||
            (after.at < after.end && *after.at != ' ' &&
             (*after.at != '\t' || after.at - rest.at == 2)))
            return rest;
        rest = after;
    }
}

Row row_parse(Slice line)
{
    Slice rest = slice_trim(line);
    Row row = {.text = rest};

    if (take_text(&rest, "Disassembly of section ")) {
        row.kind = ROW_SECTION;
        row.text = (Slice){rest.at, rest.end - (rest.end[-1] == ':')};
    } else if (take_text(&rest, "...")) {
        row.kind = rest.at == rest.end ? ROW_DATA : ROW_OTHER;
    } else if (!slice_take_hex(&rest, &row.address)) {
        return row;
    } else if (take_text(&rest, " <") && slice_length(rest) > 2 && !memcmp(rest.end - 2, ">:", 2)) {
        row.kind = ROW_SYMBOL;
        row.text = (Slice){rest.at, rest.end - 2};
    } else if (take_text(&rest, ": R_XTENSA_")) {
        parse_relocation(rest, &row);
    } else if (take_text(&rest, ":\t") || (is_blank(*line.at) && take_text(&rest, ": "))) {
        row.text = without_bytes(rest);
        row.kind = slice_length(row.text) && *row.text.at != '.' ? ROW_CODE : ROW_DATA;
    }
    return row;
}

bool listing_recognise(const Source *source)
{
    Slice rest =
        slice_trim((Slice){source->text + byte_order_mark(source), source->text + source->size});
    const char *newline = memchr(rest.at, '\n', slice_length(rest));

    if (!slice_length(rest) || *rest.at == '#')
        return false;
    rest.end = newline ? newline : rest.end;
    const RowKind kind = (RowKind)row_parse(rest).kind;
    if (kind == ROW_SECTION || kind == ROW_SYMBOL || take_text(&rest, "In archive "))
        return true;
    for (; rest.at < rest.end && *rest.at != '"' && *rest.at != '#'; rest.at++)
        if (take_text(&rest, ":     file format "))
            return true;
    return false;
}
