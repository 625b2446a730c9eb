/* Overlays. */
#include "api/job.h"

#include "execute/values/values.h"
#include "machine/tables.h"

#include <stdlib.h>

static bool same_formula(const Machine *a, const Machine *b, OpcodeId id)
{
    return id < a->opcode_count && a->opcodes[id].value == b->opcodes[id].value &&
           a->opcodes[id].first_access == b->opcodes[id].first_access &&
           !memcmp(a->opcodes[id].operand, b->opcodes[id].operand, sizeof a->opcodes[id].operand);
}

/* Where an overlay last names an opcode, as it does on the line that gives its formula. */
static Span last_mention(const Source *source, const char *name)
{
    const uint32_t length = (uint32_t)strlen(name);

    for (uint32_t end = source->size; end >= length; end--)
        if (!memcmp(source->text + end - length, name, length) &&
            (end == source->size || strchr(" \t\r\n,", source->text[end])))
            return (Span){end - length, end};
    return (Span){0, 0};
}

static void check_formulas(Job *job, const Machine *before, const Machine *after, Unit *overlay)
{
    for (OpcodeId id = 0; id < after->opcode_count; id++) {
        const Opcode *opcode = &after->opcodes[id];

        if (opcode->action != ACTION_OTHER || opcode->memory.kind != MEMORY_NONE ||
            same_formula(before, after, id))
            continue;
        const char *problem = value_problem(job->arena, after, id);
        if (problem)
            diagnose(&overlay->diagnostics, RULE_TABLE, SEVERITY_ERROR, &overlay->written,
                     last_mention(&overlay->written, opcode_name(after, id)), "%s", problem);
    }
}

static flixsched_status load_tables(Job *job)
{
    flixsched_tables **tables = job->argument;
    Machine *before = NEW_RAW(job->arena, Machine, 1);

    *tables = malloc(sizeof **tables);
    if (!*tables)
        arena_fail(job->arena);
    Machine *machine = memcpy(&(*tables)->machine, job->machine, sizeof *machine);
    for (size_t i = 0; i < job->input_count && !job->findings.count[SEVERITY_ERROR]; i++) {
        Unit overlay = {.diagnostics = job_diagnostics(job, job->arena)};

        if (!job_load(job, &job->inputs[i], &overlay.written))
            return FLIXSCHED_INVALID;
        memcpy(before, machine, sizeof *machine);
        if (tables_read(machine, &overlay.written, &overlay.diagnostics))
            check_formulas(job, before, machine, &overlay);
        job_collect(job, &overlay);
    }
    job_tell(job);
    return job->result->errors ? FLIXSCHED_INVALID : FLIXSCHED_OK;
}

flixsched_status flixsched_tables_load(const flixsched_input *overlays, size_t count,
                                       const flixsched_options *options, flixsched_tables **tables,
                                       flixsched_result *result)
{
    flixsched_tables *loaded = NULL;
    const Job job = {.inputs = overlays, .input_count = count, .argument = &loaded};

    if (job_run(job, load_tables, options, result) != FLIXSCHED_OK) {
        free(loaded);
        loaded = NULL;
    }
    *tables = loaded;
    return result->status;
}

void flixsched_tables_free(flixsched_tables *tables)
{
    free(tables);
}
