/* What the tables say of one opcode, in words. */
#include "api/job.h"

#include "api/slot_names.h"
#include "execute/run.h"
#include "execute/values/values.h"

#include <stdlib.h>
#include <strings.h>

enum { LABEL_WIDTH = 12, COMPLETION_LIMIT = 8 };

static const char *const basis_words[] = {[BASIS_OPCODE] = "stated for this opcode",
                                          [BASIS_FAMILY] = "stated for its family",
                                          [BASIS_GUESS] = "a guess"};

static void heading(Text *out, const char *label)
{
    text_printf(out, "  %-*s", LABEL_WIDTH, label);
}

static void write_stages(unsigned read, unsigned write, Text *out)
{
    if (read)
        text_printf(out, ", read at stage %u", read);
    if (write)
        text_printf(out, ", written at stage %u", write);
}

static void write_operand(const Machine *machine, const Operand *operand, Text *out)
{
    const Range *range = &machine->ranges[operand->range];

    if (operand->kind == OPERAND_REGISTER) {
        const RegFile *file = &machine->files[operand->file];

        if (operand->span > 1)
            text_printf(out, "an aligned group of %u of ", operand->span);
        text_printf(out, "%s-%s (%s)", register_name(machine, file->first),
                    register_name(machine, file->first + file->count - 1U),
                    machine_string(machine, file->name));
        write_stages(operand->read, operand->write, out);
        return;
    }
    text_put(out, operand->kind == OPERAND_LABEL ? "label, " : "immediate, ");
    if (range->kind == RANGE_UNKNOWN) {
        text_put(out, "range unknown");
        return;
    }
    range_describe(range, out);
    if (operand->kind == OPERAND_LABEL)
        text_put(out, " bytes away");
}

static void write_operands(const Machine *machine, const Opcode *opcode, Text *out)
{
    for (unsigned i = 0; i < opcode->operand_count; i++) {
        heading(out, arena_printf(out->arena, "operand %u", i + 1));
        write_operand(machine, &opcode->operand[i], out);
        if (i + 1 == opcode->operand_count && (opcode->traits & TRAIT_OPTIONAL))
            text_put(out, ", optional");
        text_char(out, '\n');
    }
    for (unsigned i = 0; i < opcode->access_count; i++) {
        const Access *access = &machine->accesses[opcode->first_access + i];

        if (access->operand != NO_OPERAND)
            continue;
        heading(out, "implicit");
        text_put(out, register_name(machine, access->offset));
        if (access->sticky)
            text_printf(out, ", sticky flags set at stage %u", access->write);
        else
            write_stages(access->read, access->write, out);
        text_char(out, '\n');
    }
    heading(out, "basis");
    text_printf(out, "operands: %s; stages: %s\n", basis_words[opcode->operand_basis],
                basis_words[opcode->stage_basis]);
}

static void write_effects(const Opcode *opcode, Text *out)
{
    static const char *const kinds[] = {[MEMORY_LOAD] = "load",
                                        [MEMORY_STORE] = "store",
                                        [MEMORY_GATHER] = "gather",
                                        [MEMORY_SCATTER] = "scatter",
                                        [MEMORY_ATOMIC] = "atomic"};
    const Memory *memory = &opcode->memory;

    if (memory->kind != MEMORY_NONE) {
        heading(out, "memory");
        text_put(out, kinds[memory->kind]);
        if (memory->bytes)
            text_printf(out, " of at most %u byte%s", memory->bytes, plural(memory->bytes));
        text_put(out, memory->ports > 1 ? ", on both load ports\n" : "\n");
    }
    if (opcode->traits & (TRAIT_CONTROL | TRAIT_BARRIER)) {
        heading(out, "order");
        text_put(out, opcode->traits & TRAIT_CONTROL ? "transfers control\n"
                                                     : "a barrier: nothing crosses it\n");
    }
}

static void write_slots(const Machine *machine, const char *label, SlotSet slots, Text *out)
{
    heading(out, label);
    write_slot_names(machine, slots, " ", out);
    text_char(out, '\n');
}

static void write_value(const Machine *machine, OpcodeId id, Text *out)
{
    static const char *const words[] = {
        [FIDELITY_REAL] = "real: 'run' computes it",
        [FIDELITY_INFERRED] = "real, but inferred from a similar opcode: 'run' computes it",
        [FIDELITY_PARTLY] = "real in part: 'run' stops where it needs the unpublished part",
        [FIDELITY_UNPUBLISHED] = "unpublished: confirmation hashes its inputs, and 'run' stops"};

    heading(out, "value");
    text_printf(out, "%s\n", words[opcode_fidelity(out->arena, machine, id)]);
    if (machine->opcodes[id].value) {
        const ValuePlan *plan = value_compile(out->arena, machine, id);

        heading(out, "formula");
        text_printf(out, "%s%s\n", machine_string(machine, machine->opcodes[id].value),
                    plan && value_is_inferred(plan) ? " (inferred, not stated in the sources)"
                                                    : "");
    }
}

static void write_opcode(const Machine *machine, OpcodeId id, Text *out)
{
    const Opcode *opcode = &machine->opcodes[id];
    const OpcodeId bundled = opcode->form[FORM_BUNDLED];

    text_printf(out, "%s\n", opcode_name(machine, id));
    write_operands(machine, opcode, out);
    write_effects(opcode, out);
    write_slots(machine, "confirmed", opcode->confirmed, out);
    write_slots(machine, "likely", opcode->likely, out);
    if (bundled != OPCODE_UNKNOWN && bundled != id) {
        heading(out, "in braces");
        text_printf(out, "becomes %s\n", opcode_name(machine, bundled));
    }
    write_value(machine, id, out);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static flixsched_status list_opcodes(Job *job)
{
    const uint32_t count = job->machine->opcode_count - 1;
    const char **names = NEW(job->arena, const char *, count);

    for (uint32_t i = 0; i < count; i++)
        names[i] = opcode_name(job->machine, (OpcodeId)(i + 1));
    qsort(names, count, sizeof *names, compare_names);
    for (uint32_t i = 0; i < count; i++)
        text_printf(job_output(job), "%s\n", names[i]);
    return FLIXSCHED_OK;
}

/* "rsr.sar, rsr.lcount, ..." for "rsr"; empty if no opcode starts so. */
static const char *completions(Job *job, const char *start)
{
    Text names = {.arena = job->arena};
    unsigned count = 0;

    for (OpcodeId id = OPCODE_UNKNOWN + 1; id < job->machine->opcode_count; id++) {
        const char *name = opcode_name(job->machine, id);

        if (strncasecmp(name, start, strlen(start)) == 0 && ++count <= COMPLETION_LIMIT + 1)
            text_printf(&names, "%s%s", count > 1 ? ", " : "",
                        count > COMPLETION_LIMIT ? "..." : name);
    }
    return text_string(&names);
}

static flixsched_status refuse_unknown(Job *job, const char *typed, const char *name)
{
    const OpcodeId nearest = machine_nearest_opcode(job->machine, name, strlen(name));
    Text advice = {.arena = job->arena};

    if (nearest != OPCODE_UNKNOWN)
        text_printf(&advice, "; did you mean '%s'?", opcode_name(job->machine, nearest));
    else
        text_put(&advice, "; flixsched-tables(5) says how to add one");
    job_refuse(job, "unknown opcode '%s'%s", typed, text_string(&advice));
    const char *longer = completions(job, name);
    if (*longer)
        job_refuse(job, "these start with it: %s", longer);
    return FLIXSCHED_FINDINGS;
}

static flixsched_status describe(Job *job)
{
    const Machine *machine = job->machine;
    const char *typed = *(const char **)job->argument;

    if (!typed)
        return list_opcodes(job);
    const char *name = typed + (typed[0] == '_');
    const size_t length = strlen(name);
    const Alias *alias = machine_alias(machine, name, length);
    OpcodeId id = machine_opcode(machine, name, length);

    if (id == OPCODE_UNKNOWN && alias) {
        id = alias->opcode;
        text_printf(job_output(job), "%s is the assembler's name for a use of ",
                    machine_string(machine, alias->name));
    }
    if (id != OPCODE_UNKNOWN) {
        write_opcode(machine, id, job_output(job));
        return FLIXSCHED_OK;
    }
    return refuse_unknown(job, typed, name);
}

flixsched_status flixsched_describe(const char *mnemonic, const flixsched_options *options,
                                    flixsched_result *result)
{
    return job_run((Job){.argument = &mnemonic}, describe, options, result);
}
