/* Makes an overlay from the names of the vendor's encoders, one for each opcode in each slot. */
#include "api/job.h"

#include "api/slot_names.h"
#include "machine/tables.h"

#include <ctype.h>
#include <stdlib.h>

#define PREFIX "Opcode_"
#define INFIX "_Slot_"
#define SUFFIX "_encode"
#define LENGTH(literal) (sizeof(literal) - 1)

enum { CORE_BYTES = 3, NARROW_BYTES = 2 };

typedef struct Encoder {
    const char *mnemonic, *slot; /* In lower case. */
    Span span;
} Encoder;

/* An opcode's name as a C identifier spells it. */
typedef struct Spelling {
    const char *name;
    OpcodeId opcode;
} Spelling;

typedef struct Import {
    Job *job;
    Unit listing;
    VEC(Encoder) encoders;
    VEC(Spelling) spellings;
} Import;

static bool in_identifier(char c)
{
    return (isalnum((unsigned char)c) && (unsigned char)c < 0x80) || c == '_';
}

static char *identifier_copy(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_string(arena, text, length);

    for (char *c = copy; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c = (char)(*c - 'A' + 'a');
        else if (*c == '.')
            *c = '_';
    return copy;
}

static void consider_word(Import *import, Span span)
{
    Arena *arena = import->job->arena;
    const char *word = import->listing.written.text + span.begin;
    size_t length = span.end - span.begin;

    /* Some systems start every C symbol with an underscore. */
    if (word[0] == '_')
        word++, length--;
    if (length <= LENGTH(PREFIX INFIX SUFFIX) || memcmp(word, PREFIX, LENGTH(PREFIX)) != 0 ||
        memcmp(word + length - LENGTH(SUFFIX), SUFFIX, LENGTH(SUFFIX)) != 0)
        return;
    const char *middle = arena_string(arena, word + LENGTH(PREFIX), length - LENGTH(PREFIX SUFFIX));
    const char *infix = strstr(middle, INFIX);
    if (!infix || infix == middle)
        return;
    const char *slot = infix + LENGTH(INFIX);
    VEC_PUSH(arena, import->encoders,
             (Encoder){identifier_copy(arena, middle, (size_t)(infix - middle)),
                       identifier_copy(arena, slot, strlen(slot)), span});
}

static void find_encoders(Import *import)
{
    const Source *source = &import->listing.written;

    for (uint32_t at = 0; at < source->size; at++) {
        const uint32_t begin = at;

        while (at < source->size && in_identifier(source->text[at]))
            at++;
        if (at > begin)
            consider_word(import, (Span){begin, at});
    }
}

static int compare_encoders(const void *left, const void *right)
{
    const Encoder *a = left, *b = right;
    const int order = strcmp(a->mnemonic, b->mnemonic);

    return order ? order : (a->span.begin > b->span.begin) - (a->span.begin < b->span.begin);
}

static int compare_spellings(const void *left, const void *right)
{
    return strcmp(((const Spelling *)left)->name, ((const Spelling *)right)->name);
}

static void spell_opcodes(Import *import)
{
    const Machine *machine = import->job->machine;
    Arena *arena = import->job->arena;

    for (OpcodeId id = OPCODE_UNKNOWN + 1; id < machine->opcode_count; id++) {
        const char *name = opcode_name(machine, id);

        VEC_PUSH(arena, import->spellings,
                 (Spelling){identifier_copy(arena, name, strlen(name)), id});
    }
    if (import->spellings.count)
        qsort(import->spellings.at, import->spellings.count, sizeof(Spelling), compare_spellings);
}

static OpcodeId opcode_spelt(const Import *import, const char *name)
{
    const OpcodeId exact = machine_opcode(import->job->machine, name, strlen(name));

    if (exact != OPCODE_UNKNOWN || !import->spellings.count)
        return exact;
    const Spelling *found = bsearch(&(Spelling){.name = name}, import->spellings.at,
                                    import->spellings.count, sizeof(Spelling), compare_spellings);
    return found ? found->opcode : OPCODE_UNKNOWN;
}

static SlotSet lone_slot(const Machine *machine, unsigned bytes)
{
    for (uint32_t i = 0; i < machine->format_count; i++)
        if (machine->formats[i].bytes == bytes)
            return slot_bit(&machine->formats[i], 0) & machine->lone_slots;
    return 0;
}

/* "inst", "inst16a" or "f0_s3_alu"; 0 if the tables have no such slot. */
static SlotSet slot_named(const Machine *machine, const char *name)
{
    if (!strcmp(name, "inst"))
        return lone_slot(machine, CORE_BYTES);
    if (!strncmp(name, "inst16", LENGTH("inst16")))
        return lone_slot(machine, NARROW_BYTES);
    const size_t length = strcspn(name, "_");
    const unsigned format = machine_format(machine, name, length);
    char *end;

    if (format == NO_FORMAT || strncmp(name + length, "_s", LENGTH("_s")) != 0)
        return 0;
    const char *digits = name + length + LENGTH("_s");
    const unsigned long slot = strtoul(digits, &end, 10);
    if (end == digits || (*end && *end != '_') || slot >= machine->formats[format].slot_count)
        return 0;
    return slot_bit(&machine->formats[format], (unsigned)slot);
}

static SlotSet slots_of(Import *import, const Encoder *first, const Encoder *end)
{
    Unit *listing = &import->listing;
    SlotSet slots = 0;

    for (const Encoder *encoder = first; encoder < end; encoder++) {
        const SlotSet slot = slot_named(import->job->machine, encoder->slot);

        if (!slot)
            diagnose(&listing->diagnostics, RULE_TABLE, SEVERITY_WARNING, &listing->written,
                     encoder->span, "the tables have no slot '%s', so this placement is left out",
                     encoder->slot);
        slots |= slot;
    }
    return slots;
}

/* The line for the opcode that these encoders share; a comment if the tables lack it. */
static void write_opcode(Import *import, const Encoder *first, const Encoder *end, Text *out)
{
    const Machine *machine = import->job->machine;
    const OpcodeId id = opcode_spelt(import, first->mnemonic);
    const SlotSet slots = slots_of(import, first, end);
    Unit *listing = &import->listing;

    if (id == OPCODE_UNKNOWN) {
        diagnose(&listing->diagnostics, RULE_UNKNOWN_OPCODE, SEVERITY_WARNING, &listing->written,
                 first->span, "the tables lack '%s'; give it operands in the overlay to use it",
                 first->mnemonic);
        text_printf(out, "# opcode %s operands=? confirmed=", first->mnemonic);
    } else if (slots) {
        text_printf(out, "opcode %s confirmed=", opcode_name(machine, id));
    } else {
        return;
    }
    write_slot_names(machine, slots, ",", out);
    text_put(out, " likely=none\n");
}

/* An overlay that --tables would refuse is better refused now, with its reasons. */
static void try_overlay(Job *job, const Text *overlay)
{
    Unit unit = {.written = {.name = "<overlay>", .text = overlay->at, .size = overlay->count},
                 .diagnostics = job_diagnostics(job, job->arena)};

    tables_read(arena_copy(job->arena, job->machine, 1, sizeof(Machine)), &unit.written,
                &unit.diagnostics);
    job_collect(job, &unit);
}

static flixsched_status import_listing(Job *job)
{
    Import import = {.job = job, .listing.diagnostics = job_diagnostics(job, job->arena)};
    Text *out = &job->output;

    if (!job_load(job, job->inputs, &import.listing.written))
        return FLIXSCHED_INVALID;
    find_encoders(&import);
    if (!import.encoders.count) {
        job_refuse(job, "%s names no " PREFIX "MNEMONIC" INFIX "SLOT" SUFFIX " symbol",
                   import.listing.written.name);
        return FLIXSCHED_FINDINGS;
    }
    qsort(import.encoders.at, import.encoders.count, sizeof(Encoder), compare_encoders);
    spell_opcodes(&import);
    text_printf(out, "# The vendor's placements, from flixsched import.\nversion %d\n",
                TABLE_FORMAT_VERSION);
    const Encoder *const last = import.encoders.at + import.encoders.count;
    for (const Encoder *first = import.encoders.at, *end = first; first < last; first = end) {
        while (end < last && !strcmp(end->mnemonic, first->mnemonic))
            end++;
        write_opcode(&import, first, end, out);
    }
    job_collect(job, &import.listing);
    try_overlay(job, out);
    const flixsched_status status = job_tell(job);
    job->has_output = status == FLIXSCHED_OK;
    return status;
}

flixsched_status flixsched_import(const flixsched_input *listing, const flixsched_options *options,
                                  flixsched_result *result)
{
    return job_run((Job){.inputs = listing, .input_count = 1}, import_listing, options, result);
}
