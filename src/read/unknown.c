/* What to say about a mnemonic that the tables lack. */
#include "read/reader.h"

#include <strings.h>

/* The search is slow, and a file tends to repeat its mistakes. */
static OpcodeId nearest_opcode(Reader *reader, Span name)
{
    const char *text = reader_text(reader, name);
    const uint32_t known = reader->misspelt.count;
    const SymbolId id = symbols_intern(reader->scratch, &reader->misspelt, text, span_length(name));

    if (id == known)
        reader->misspelt.at[id].value =
            machine_nearest_opcode(reader->machine, text, span_length(name));
    return (OpcodeId)reader->misspelt.at[id].value;
}

/* Whether the line is like `rsr a2, sar`, so that its mnemonic is right and its state is not. */
static bool names_a_state(const Reader *reader, Span name)
{
    const char *text = reader_text(reader, name);
    const size_t length = span_length(name);

    if (reader->arguments.count != 2)
        return false;
    for (OpcodeId opcode = 1; opcode < reader->machine->opcode_count; opcode++) {
        const char *known = opcode_name(reader->machine, opcode);

        if (!strncasecmp(known, text, length) && known[length] == '.' &&
            reader->machine->opcodes[opcode].operand_count == 1)
            return true;
    }
    return false;
}

static void suggest_opcode(Reader *reader, Span name, Diagnostic *diagnostic, Text *message)
{
    const OpcodeId nearest = nearest_opcode(reader, name);

    if (!nearest)
        return;
    diagnostic->fix_span = name;
    diagnostic->fix = opcode_name(reader->machine, nearest);
    text_printf(message, "; did you mean '%s'?", diagnostic->fix);
}

bool unknown_opcode(Reader *reader)
{
    const bool fatal = !reader->options->unknown_is_barrier;
    const Span head = reader->head;
    const Span name = {head.begin + (*reader_text(reader, head) == '_'), head.end};
    Diagnostic *diagnostic =
        diagnostic_open(fatal ? reader->diagnostics : &reader->warnings, RULE_UNKNOWN_OPCODE,
                        fatal ? SEVERITY_ERROR : SEVERITY_WARNING, &reader->program->source, head);

    if (!diagnostic)
        return fatal;
    Text message = {.arena = reader->diagnostics->arena};
    if (names_a_state(reader, name)) {
        text_printf(&message, "unknown opcode '%.*s.%.*s'", QUOTED(reader, head),
                    QUOTED(reader, reader->arguments.at[1].span));
    } else {
        text_printf(&message, "unknown opcode '%.*s'", QUOTED(reader, head));
        suggest_opcode(reader, name, diagnostic, &message);
    }
    diagnostic->message = text_string(&message);
    if (fatal)
        READ_NOTE(reader, diagnostic,
                  "if the core has it, describe it in an overlay for --tables (see "
                  "flixsched-tables(5)), or pass --unknown=barrier to keep it as a barrier");
    else
        READ_NOTE(reader, diagnostic, "it is kept as a barrier, so cycle counts are incomplete");
    return fatal;
}
