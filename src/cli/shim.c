#include "cli/shim.h"

#include "cli/assembler.h"
#include "cli/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Set for the assembler, so that a wrapper that leads back to the shim cannot loop. */
#define INSIDE "FLIXSCHED_INSIDE_SHIM"

enum { RESPONSE_FILE_DEPTH = 20 };

/* The assembler's command line, taken apart. */
typedef struct Invocation {
    Words all;    /* With response files expanded. */
    Words theirs; /* For the assembler, after a place for its name, and without the inputs. */
    Words ours;   /* For settings_parse. */
    Words inputs;
    const char *assembler;
    bool untouched; /* There is nothing to schedule, or nothing may be. */
} Invocation;

static const Command shim_command = {
    .name = "the assembler shim",
    .operands = "options",
    .groups = GROUP_SEARCH | GROUP_SCHEDULE | GROUP_WARNINGS | GROUP_READ,
};

bool shim_is_meant(const char *program)
{
    const char *name = file_name(program), *dash = strrchr(name, '-');

    return !strcmp(dash ? dash + 1 : name, "as");
}

/* As in GNU as, an @FILE that cannot be read is an ordinary argument. */
static void add_argument(Words *all, const char *argument, unsigned depth)
{
    FILE *file =
        argument[0] == '@' && depth < RESPONSE_FILE_DEPTH ? fopen(argument + 1, "r") : NULL;
    char *text = NULL;
    size_t room = 0;
    Words inner = {0};

    if (!file) {
        words_add(all, words_own(all, strdup(argument)));
        return;
    }
    if (getdelim(&text, &room, '\0', file) > 0)
        words_split(&inner, text);
    (void)fclose(file);
    free(text);
    for (size_t i = 0; i < inner.count; i++)
        add_argument(all, inner.at[i], depth + 1);
    words_free(&inner);
}

/* GNU as takes a long option with one dash or two. */
static const char *undashed(const char *option)
{
    return option + (option[1] == '-' ? 2 : 1);
}

static bool is_one_of(const char *option, const char *const *names)
{
    for (; *names; names++)
        if (!strcmp(undashed(option), *names))
            return true;
    return false;
}

#define IS(option, ...) is_one_of((option), (const char *const[]){__VA_ARGS__, NULL})

/* The rest of an option whose name starts so, or NULL. */
static const char *after(const char *option, const char *start)
{
    return strncmp(undashed(option), start, strlen(start)) ? NULL
                                                           : undashed(option) + strlen(start);
}

static bool takes_next_word(const char *option)
{
    return IS(option, "o", "I", "defsym", "MD", "debug-prefix-map", "rename-section", "hash-size",
              "size-check", "elf-stt-common", "generate-missing-build-notes", "gdwarf-cie-version",
              "multibyte-handling", "auto-litpool-limit", "listing-lhs-width", "listing-lhs-width2",
              "listing-rhs-width", "listing-cont-lines", "xtensa-system", "xtensa-core",
              "xtensa-params");
}

static void add_ours(Invocation *invocation, const char *option, const char *value)
{
    words_add(&invocation->ours, option);
    if (value)
        words_add(&invocation->ours, value);
}

/* Takes note of an assembler's option that changes what the text means. */
static void heed(Invocation *invocation, const char *option, const char *value)
{
    if (after(option, "I") && (value || *after(option, "I")))
        add_ours(invocation, "-I", value ? value : after(option, "I"));
    else if (IS(option, "defsym") ? value != NULL : after(option, "defsym=") != NULL)
        add_ours(invocation, "--defsym", value ? value : after(option, "defsym="));
    else if (IS(option, "longcalls"))
        add_ours(invocation, "--longcalls", NULL);
    else if (IS(option, "no-allow-flix"))
        add_ours(invocation, "--serial", NULL);
    else if (IS(option, "version", "help", "target-help", "dump-config", "no-transform",
                "alternate", "M", "mri"))
        invocation->untouched = true;
}

static void take_apart(Invocation *invocation)
{
    const Words *all = &invocation->all;

    for (size_t i = 0; i < all->count; i++) {
        const char *word = all->at[i];

        if (word[0] != '-' || !*undashed(word)) {
            words_add(&invocation->inputs, word[0] == '-' ? "-" : word);
        } else if (after(word, "flixsched=")) {
            add_ours(invocation, after(word, "flixsched="), NULL);
        } else if (after(word, "flixsched-as=")) {
            invocation->assembler = after(word, "flixsched-as=");
        } else {
            const char *value = takes_next_word(word) && i + 1 < all->count ? all->at[++i] : NULL;

            words_add(&invocation->theirs, word);
            if (value)
                words_add(&invocation->theirs, value);
            heed(invocation, word, value);
        }
    }
}

static bool copy_stream(FILE *from, FILE *to)
{
    char buffer[BUFSIZ];

    for (size_t size; (size = fread(buffer, 1, sizeof buffer, from)) > 0;)
        if (fwrite(buffer, 1, size, to) != size)
            return false;
    return !ferror(from);
}

/* The assembler reads several files as one; a line marker keeps each one's name. */
static bool append_file(const char *name, FILE *joined)
{
    const flixsched_input input = input_named(name);
    FILE *stream = input.standard_input ? stdin : fopen(name, "rb");

    (void)fputs("\n# 1 \"", joined);
    for (const char *c = input.name; *c; c++)
        if (*c == '"' || *c == '\\' || (unsigned char)*c < ' ')
            (void)fprintf(joined, "\\%03o", (unsigned char)*c);
        else
            (void)fputc(*c, joined);
    (void)fputs("\"\n", joined);
    const bool copied = stream && copy_stream(stream, joined);
    if (!copied)
        trouble("cannot read %s: %s", input.name, strerror(errno));
    if (stream && !input.standard_input)
        (void)fclose(stream);
    return copied;
}

static bool gather_input(Words *inputs, flixsched_input *input)
{
    char *text = NULL;
    bool complete = true;

    *input = input_named(inputs->count ? inputs->at[0] : "-");
    if (inputs->count <= 1)
        return true;
    FILE *joined = allocated(open_memstream(&text, &input->size));
    for (size_t i = 0; i < inputs->count && complete; i++)
        complete = append_file(inputs->at[i], joined);
    input->text = words_own(inputs, fclose(joined) == 0 ? text : NULL);
    return complete;
}

/* A file with no name leaves nothing behind, however the assembler ends. */
static int become_standard_input(const char *text, size_t size)
{
    FILE *file = tmpfile();

    if (!file || fwrite(text, 1, size, file) != size || fflush(file) != 0 ||
        dup2(fileno(file), STDIN_FILENO) < 0 || lseek(STDIN_FILENO, 0, SEEK_SET) != 0)
        return trouble("cannot write a temporary file: %s", strerror(errno));
    if (fileno(file) != STDIN_FILENO)
        (void)fclose(file);
    return EXIT_SUCCESS;
}

/* getopt and exec leave their arguments alone, though their types do not say so. */
static char **as_arguments(const Words *words)
{
    char **arguments;

    memcpy(&arguments, &words->at, sizeof arguments);
    return arguments;
}

static int schedule_inputs(Invocation *invocation)
{
    const Words *ours = &invocation->ours;
    Settings settings;
    flixsched_input input;
    flixsched_result result;
    int status = EXIT_TROUBLE;

    if (settings_parse(&settings, &shim_command, (int)ours->count, as_arguments(ours)) &&
        settings_load(&settings) && gather_input(&invocation->inputs, &input)) {
        settings.options.no_preprocess = true;
        flixsched_schedule(&input, &settings.options, &result);
        status = show_messages(&result);
        if (status == EXIT_SUCCESS)
            status = become_standard_input(result.output, result.output_size);
        flixsched_result_free(&result);
    }
    settings_free(&settings);
    return status;
}

static int assemble(Invocation *invocation, const char *program)
{
    Words *theirs = &invocation->theirs;
    char *found = invocation->assembler ? NULL : assembler_find(program);

    if (!invocation->assembler && !found)
        return trouble("cannot find the real assembler; name it with FLIXSCHED_AS");
    theirs->at[0] = found ? words_own(theirs, found) : invocation->assembler;
    for (size_t i = 0; invocation->untouched && i < invocation->inputs.count; i++)
        words_add(theirs, invocation->inputs.at[i]);
    const int status = invocation->untouched ? EXIT_SUCCESS : schedule_inputs(invocation);

    if (status != EXIT_SUCCESS)
        return status;
    if (setenv(INSIDE, "1", true) == 0)
        execvp(theirs->at[0], as_arguments(theirs));
    return trouble("cannot start %s: %s", theirs->at[0], strerror(errno));
}

int shim_main(int argc, char **argv)
{
    const char *flags = getenv("FLIXSCHED_FLAGS"), *assembler = getenv("FLIXSCHED_AS");
    Invocation invocation = {.assembler = assembler && *assembler ? assembler : NULL};

    if (getenv(INSIDE))
        return trouble("the real assembler leads back to the shim; name it with FLIXSCHED_AS");
    words_add(&invocation.theirs, argv[0]);
    words_add(&invocation.ours, argv[0]);
    words_split(&invocation.ours, flags ? flags : "");
    for (int i = 1; i < argc; i++)
        add_argument(&invocation.all, argv[i], 0);
    take_apart(&invocation);
    const int status = assemble(&invocation, argv[0]);

    words_free(&invocation.all);
    words_free(&invocation.theirs);
    words_free(&invocation.ours);
    words_free(&invocation.inputs);
    return status;
}
