/* Run by the build: reads and validates the tables, and prints the machine as a C constant. */
#include "machine/tables.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    char **paths;
    bool succeeded;
} Job;

static bool read_table(Arena *arena, Machine *machine, const char *path)
{
    FILE *file = fopen(path, "rb");
    Source source = {.name = path};
    Locator locator = {.arena = arena, .source = &source};
    Diagnostics diagnostics = {.arena = arena};
    char *text = NULL;
    size_t capacity = 0;

    const ssize_t size = file ? getdelim(&text, &capacity, '\0', file) : -1;
    arena_defer(arena, free, text);
    if (!file || fclose(file) != 0 || size < 0) {
        perror(path);
        return false;
    }
    source.text = text;
    source.size = (uint32_t)size;
    const bool valid = tables_read(machine, &source, &diagnostics);
    for (uint32_t i = 0; i < diagnostics.kept.count; i++) {
        const Position position = source_locate(&locator, diagnostics.kept.at[i]->span.begin);

        fprintf(stderr, "%s:%" PRIu32 ":%" PRIu32 ": error: %s\n", path, position.line,
                position.column, diagnostics.kept.at[i]->message);
    }
    return valid;
}

static void print_machine(const Machine *machine)
{
    const size_t count = sizeof *machine / sizeof(uint64_t);
    size_t next = 0;

    printf("#include \"machine/machine.h\"\n\n"
           "_Static_assert(sizeof(Machine) == %zu, \"generated for another host\");\n\n"
           "static const union {\n    uint64_t words[%zu];\n    Machine machine;\n} builtin = {{\n",
           sizeof *machine, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t word;

        memcpy(&word, (const char *)machine + i * sizeof word, sizeof word);
        if (!word)
            continue;
        if (i != next)
            printf("\n[%zu]=", i);
        printf("%#" PRIx64 ",%s", word, i % 8 ? "" : "\n");
        next = i + 1;
    }
    puts("}};\n\nconst Machine *machine_builtin(void)\n{\n    return &builtin.machine;\n}");
}

static void generate(void *context)
{
    Job *job = context;
    Machine *machine = NEW(job->arena, Machine, 1);

    tables_begin(machine);
    for (char **path = job->paths; *path; path++)
        if (!read_table(job->arena, machine, *path))
            return;
    /* Our own names for shapes and slot sets may change, so no overlay may come to rely on them. */
    memset(machine->shapes, 0, sizeof machine->shapes);
    memset(machine->slot_names, 0, sizeof machine->slot_names);
    machine->shape_count = machine->slot_name_count = 0;
    print_machine(machine);
    job->succeeded = fflush(stdout) == 0 && !ferror(stdout);
}

int main(int argc, char **argv)
{
    Job job = {.arena = arena_create(), .paths = argv + 1};

    if (argc > 1 && job.arena)
        arena_guard(job.arena, generate, &job);
    arena_destroy(job.arena);
    return job.succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
