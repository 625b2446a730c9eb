#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for realpath */
#include "cli/assembler.h"

#include "cli/cli.h"
#include "cli/save.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

/* A program, but neither this one nor a link to another installation of it. */
static bool is_assembler(const char *path, const char *program)
{
    char target[PATH_MAX];
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0 &&
           !same_file(path, "/proc/self/exe") &&
           !(strchr(program, '/') && same_file(path, program)) && realpath(path, target) &&
           strcmp(file_name(target), PACKAGE_NAME) != 0;
}

static char *try_path(const char *prefix, size_t length, const char *joint, const char *name,
                      const char *program)
{
    char path[PATH_MAX];
    const int size = snprintf(path, sizeof path, "%.*s%s%s", (int)length, prefix, joint, name);

    return size < PATH_MAX && is_assembler(path, program) ? allocated(strdup(path)) : NULL;
}

/* `folders` is separated by colons, and may be NULL. */
static char *search(const char *folders, const char *name, const char *program)
{
    while (folders) {
        const size_t length = strcspn(folders, ":");
        char *found = try_path(folders, length, length ? "/" : "./", name, program);

        if (found)
            return found;
        folders = folders[length] ? folders + length + 1 : NULL;
    }
    return NULL;
}

/* The compiler's other -B options, each a folder or the start of a name. */
static char *search_prefixes(const char *program)
{
    const char *text = getenv("COLLECT_GCC_OPTIONS");
    Words options = {0};
    char *found = NULL;

    words_split(&options, text ? text : "");
    for (size_t i = 1; i < options.count && !found; i++) {
        const char *prefix = options.at[i];

        if (strcmp(options.at[i - 1], "-B") != 0)
            continue;
        found = try_path(prefix, strlen(prefix), "/", "as", program);
        if (!found)
            found = try_path(prefix, strlen(prefix), "", "as", program);
    }
    words_free(&options);
    return found;
}

/* What `COMPILER -print-prog-name=as` prints, or the empty string. */
static void ask_compiler(const char *compiler, char answer[PATH_MAX])
{
    int ends[2];

    answer[0] = '\0';
    if (pipe(ends) != 0)
        return;
    const pid_t child = fork();
    if (child == 0) {
        if (dup2(ends[1], STDOUT_FILENO) >= 0 && unsetenv("COMPILER_PATH") == 0)
            execlp(compiler, compiler, "-print-prog-name=as", (char *)NULL);
        _exit(EXIT_TROUBLE);
    }
    (void)close(ends[1]);
    FILE *stream = allocated(fdopen(ends[0], "r"));
    if (!fgets(answer, PATH_MAX, stream))
        answer[0] = '\0';
    answer[strcspn(answer, "\n")] = '\0';
    (void)fclose(stream);
    if (child > 0)
        (void)waitpid(child, NULL, 0);
}

char *assembler_find(const char *program)
{
    const char *compiler = getenv("COLLECT_GCC");
    char answer[PATH_MAX];

    if (!compiler)
        return search(getenv("PATH"), file_name(program), program);
    char *found = search_prefixes(program);
    if (!found)
        found = search(getenv("COMPILER_PATH"), "as", program);
    if (found)
        return found;
    ask_compiler(compiler, answer);
    return strchr(answer, '/') ? try_path("", 0, "", answer, program)
                               : search(getenv("PATH"), answer, program);
}
