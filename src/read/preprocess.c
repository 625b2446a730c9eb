/* Runs the C preprocessor on a .S file, with no shell in between. */
#include "read/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* The host's own macros and headers would be wrong for the target. */
static const char default_command[] =
    "cpp -undef -nostdinc -D__XTENSA__ -D__xtensa__ -D__XTENSA_EL__ -D__ELF__";

typedef VEC(char *) Words;

typedef struct {
    FILE *input, *errors;
    int output[2];
    pid_t child;
} Process;

bool preprocess_wanted(const Reader *reader)
{
    const char *suffix = strrchr(reader->program->source.name, '.');

    return !reader->options->no_preprocess && suffix &&
           (!strcmp(suffix, ".S") || !strcmp(suffix, ".sx"));
}

static void add_word(Arena *arena, Words *words, const char *flag, const char *text, size_t length)
{
    const char *word = arena_printf(arena, "%s%.*s", flag, (int)length, text);

    VEC_PUSH(arena, *words, arena_string(arena, word, strlen(word)));
}

static void add_command(Arena *arena, Words *words, const char *command)
{
    for (size_t length; command += strspn(command, " \t"), *command; command += length) {
        length = strcspn(command, " \t");
        add_word(arena, words, "", command, length);
    }
}

static void add_flags(Arena *arena, Words *words, const char *flag, const char *const *values)
{
    for (; values && *values; values++)
        if (**values)
            add_word(arena, words, flag, *values, strlen(*values));
}

/* Given the file itself, the preprocessor finds the headers beside it first. */
static bool is_on_disk(Arena *arena, const Source *source)
{
    Text text = {.arena = arena};

    return read_regular_file(source->name, &text) == 0 && text.count == source->size &&
           !memcmp(text_string(&text), source->text, source->size);
}

static Words command_line(Arena *arena, const Reader *reader, bool on_disk)
{
    const ReadOptions *options = reader->options;
    const char *name = reader->program->source.name, *slash = strrchr(name, '/');
    Words words = {0};

    add_command(arena, &words, options->preprocessor ? options->preprocessor : "");
    add_command(arena, &words, words.count ? "" : default_command);
    add_command(arena, &words, "-x assembler-with-cpp -C");
    add_flags(arena, &words, "-D", options->defines);
    if (!on_disk && slash)
        add_word(arena, &words, "-I", name, (size_t)(slash + 1 - name));
    add_flags(arena, &words, "-I", options->include_dirs);
    if (on_disk)
        add_word(arena, &words, *name == '-' || *name == '@' ? "./" : "", name, strlen(name));
    else
        add_command(arena, &words, "-");
    VEC_PUSH(arena, words, NULL);
    return words;
}

static void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* With its output closed, a child that still runs ends at its next write. */
static int process_wait(Process *process)
{
    int status = -1;

    close_descriptor(&process->output[0]);
    close_descriptor(&process->output[1]);
    while (process->child > 0 && waitpid(process->child, &status, 0) < 0 && errno == EINTR)
        continue;
    process->child = 0;
    return status;
}

static void process_release(void *resource)
{
    Process *process = resource;

    process_wait(process);
    if (process->input)
        (void)fclose(process->input);
    if (process->errors)
        (void)fclose(process->errors);
}

static bool write_input(FILE *file, const Source *source)
{
    const uint32_t skip = byte_order_mark(source);

    (void)fputs("#line 1 \"", file);
    for (const char *at = source->name; *at; at++)
        (void)fprintf(file, "\\%03o", (unsigned char)*at);
    (void)fputs("\"\n", file);
    (void)fwrite(source->text + skip, 1, source->size - skip, file);
    return !ferror(file) && fflush(file) == 0 && lseek(fileno(file), 0, SEEK_SET) == 0;
}

/* Input and errors go through files, so only one pipe needs attention. Returns an errno. */
static int process_start(Process *process, char *const *words, const Source *input)
{
    posix_spawn_file_actions_t actions;

    if (!(process->input = tmpfile()) || !(process->errors = tmpfile()) ||
        (input && !write_input(process->input, input)) || pipe(process->output) != 0)
        return errno;
    const int streams[] = {fileno(process->input), process->output[1], fileno(process->errors),
                           process->output[0]};
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int i = 0; i < (int)COUNT_OF(streams) && !error; i++) {
        fcntl(streams[i], F_SETFD, FD_CLOEXEC);
        error = i > STDERR_FILENO ? 0 : posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    if (!error)
        error = posix_spawnp(&process->child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close_descriptor(&process->output[1]);
    return error;
}

/* Where "FILE:LINE:" points, if it is into our own file. */
static Span span_named(const Source *source, const char *message)
{
    const size_t length = strlen(source->name);
    uint32_t at = 0;

    if (strncmp(message, source->name, length) != 0 || message[length] != ':')
        return (Span){NONE, NONE};
    for (unsigned long line = strtoul(message + length + 1, NULL, 10);
         line > 1 && at < source->size;)
        line -= source->text[at++] == '\n';
    return (Span){at, at};
}

static void report_failure(Reader *reader, Arena *arena, const char *command, FILE *errors)
{
    enum { REPORT_LIMIT = 100 };
    Text text = {.arena = arena};
    unsigned count = 0;

    if (lseek(fileno(errors), 0, SEEK_SET) == 0)
        read_descriptor(fileno(errors), &text);
    text_string(&text);
    for (char *state, *line = strtok_r(text.at, "\n", &state); line && count < REPORT_LIMIT;
         line = strtok_r(NULL, "\n", &state)) {
        const char *label = strstr(line, "error: ");

        if (!label || *line == ' ')
            continue;
        const Span span = span_named(&reader->program->source, line);
        count++;
        if (span.begin == NONE)
            READ_ERROR(reader, RULE_SYNTAX, ((Span){0, 0}), "the preprocessor says: %.400s", line);
        else
            READ_ERROR(reader, RULE_SYNTAX, span, "%.400s", label + strlen("error: "));
    }
    if (!count)
        READ_ERROR(reader, RULE_SYNTAX, ((Span){0, 0}), "the preprocessor '%s' failed%s%.400s",
                   command, text.count ? ": " : "", text.at);
}

bool preprocess(Reader *reader)
{
    Source *source = &reader->program->source;
    Arena *arena = arena_child(reader->scratch);
    Process *process = NEW(arena, Process, 1);
    const bool on_disk = is_on_disk(arena, source);
    const Words words = command_line(arena, reader, on_disk);
    Text output = {.arena = reader->scratch};

    process->output[0] = process->output[1] = -1;
    arena_defer(arena, process_release, process);
    int error = process_start(process, words.at, on_disk ? NULL : source);
    if (!error)
        error = read_descriptor(process->output[0], &output);
    const bool succeeded = process_wait(process) == 0 && !error;
    Source result = {.text = text_string(&output), .size = output.count};
    const bool admitted = text_admit(reader, &result, &(Span){0, 0});
    if (error)
        READ_ERROR(reader, RULE_SYNTAX, ((Span){0, 0}),
                   "cannot run the preprocessor '%s': %s; --cpp names another", words.at[0],
                   error_text(arena, error));
    else if (admitted && !succeeded)
        report_failure(reader, arena, words.at[0], process->errors);
    arena_destroy(arena);
    if (!succeeded || !admitted)
        return false;
    source_replace(source, result.text, result.size);
    return true;
}
