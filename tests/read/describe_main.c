/* Prints what the reader makes of a file, for the golden cases.
 * usage: describe [-bqsl] [-I DIR] [-D NAME] [-S NAME=VALUE] [-P COMMAND] FILE
 * -b unknown opcodes are barriers, -l longcalls, -q diagnostics only, -s the flat text only. */
#include "tests/read/describe.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    int count;
    char **arguments;
    int status;
} Command;

static void describe_file(void *context)
{
    Command *command = context;
    Arena *arena = command->arena;
    const char **lists[3];
    unsigned counts[3] = {0};
    ReadOptions options = {.keep_asides = true, .keep_data = true};
    Diagnostics diagnostics = {.arena = arena};
    Text input = {.arena = arena}, out = {.arena = arena};
    int mode = 0;

    for (unsigned i = 0; i < COUNT_OF(lists); i++)
        lists[i] = NEW(arena, const char *, (size_t)command->count);
    for (int option; (option = getopt(command->count, command->arguments, "bqslI:D:S:P:")) > 0;) {
        const char *kinds = "IDS", *list = strchr(kinds, option);

        if (list)
            lists[list - kinds][counts[list - kinds]++] = optarg;
        options.unknown_is_barrier |= option == 'b';
        options.longcalls |= option == 'l';
        options.preprocessor = option == 'P' ? optarg : options.preprocessor;
        mode = option == 'q' || option == 's' ? option : mode;
    }
    options.include_dirs = lists[0];
    options.defines = lists[1];
    options.symbols = lists[2];
    const char *name = command->arguments[optind];
    if (!name || read_file(name, &input) != 0)
        return;
    const Program *program =
        read_program(arena, machine_builtin(), name, input.at, input.count, &options, &diagnostics);
    describe_diagnostics(&diagnostics, program, &out);
    if (mode == 's')
        text_add(&out, program->source.text, program->source.size);
    if (!mode)
        describe_program(program, &out);
    if (fputs(text_string(&out), stdout) >= 0)
        command->status = diagnostics.count[SEVERITY_ERROR] > 0;
}

int main(int count, char **arguments)
{
    Command command = {arena_create(), count, arguments, 2};

    if (command.arena)
        arena_guard(command.arena, describe_file, &command);
    arena_destroy(command.arena);
    return command.status;
}
