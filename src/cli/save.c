#include "cli/save.h"

#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_LIMIT = 40, NO_DESCRIPTOR = -1 };

static const int interrupts[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static void announce(int number)
{
    static const char message[] = "flixsched: interrupted\n";
    const ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);

    (void)written;
    (void)raise(number);
}

static bool is_ignored(int number)
{
    struct sigaction action;

    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void do_nothing(int number)
{
    (void)number;
}

void prepare_signals(void)
{
    const struct sigaction action = {.sa_handler = announce, .sa_flags = (int)SA_RESETHAND};
    /* Unlike SIG_IGN, a handler is not handed on to the preprocessor or the assembler. */
    const struct sigaction survive = {.sa_handler = do_nothing};

    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (!is_ignored(interrupts[i]))
            (void)sigaction(interrupts[i], &action, NULL);
    (void)sigaction(SIGPIPE, &survive, NULL);
    (void)sigaction(SIGXFSZ, &survive, NULL);
}

static bool interrupt_waits(void)
{
    sigset_t pending;

    (void)sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (sigismember(&pending, interrupts[i]) && !is_ignored(interrupts[i]))
            return true;
    return false;
}

/* This and the functions below return 0, or the errno of what failed. */
static int write_all(int descriptor, const char *bytes, size_t size)
{
    while (size) {
        const ssize_t written = write(descriptor, bytes, size);

        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            (void)poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

static int write_and_close(int descriptor, const char *bytes, size_t size)
{
    const int error = write_all(descriptor, bytes, size);

    return close(descriptor) == 0 || error ? error : errno;
}

/* Puts `name` in place of the path's last component. */
static int name_beside(char path[PATH_MAX], const char *name)
{
    const char *slash = strrchr(path, '/');
    const size_t kept = slash && name[0] != '/' ? (size_t)(slash - path) + 1 : 0;

    if (kept + strlen(name) >= PATH_MAX)
        return ENAMETOOLONG;
    memcpy(path + kept, name, strlen(name) + 1);
    return 0;
}

/* Replacing the file behind an open descriptor would lose what `>>` or a neighbour put there. */
static int descriptor_named(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};

    if (!strcmp(path, "/dev/stdout"))
        return STDOUT_FILENO;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) != 0)
            continue;
        const char *digits = path + strlen(folders[i]);
        char *end;
        const long number = strtol(digits, &end, 10);

        if (end > digits && !*end && number >= 0 && number <= INT_MAX)
            return (int)number;
    }
    return NO_DESCRIPTOR;
}

/* Unlike realpath, this reaches a file that does not exist yet. */
static int follow_links(char path[PATH_MAX])
{
    for (unsigned links = 0; links < LINK_LIMIT; links++) {
        char target[PATH_MAX];
        const ssize_t length = readlink(path, target, sizeof target - 1);

        if (length < 0 || descriptor_named(path) != NO_DESCRIPTOR)
            return 0;
        target[length] = '\0';
        const int error = name_beside(path, target);
        if (error)
            return error;
    }
    return ELOOP;
}

/* The old file's owner and mode, as far as we may give them, or those of any new file. */
static void give_mode(int descriptor, const struct stat *old)
{
    const mode_t mask = umask(0);

    umask(mask);
    if (!old) {
        (void)fchmod(descriptor, 0666 & ~mask);
        return;
    }
    const bool same_owner = fchown(descriptor, old->st_uid, old->st_gid) == 0;
    (void)fchmod(descriptor, old->st_mode & (same_owner ? 07777 : 0777));
}

static int write_and_rename(const char path[PATH_MAX], const struct stat *old, const char *bytes,
                            size_t size)
{
    char temporary[PATH_MAX];

    memcpy(temporary, path, strlen(path) + 1);
    int error = name_beside(temporary, ".flixsched-XXXXXX");
    if (error)
        return error;
    const int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return errno;
    give_mode(descriptor, old);
    error = write_and_close(descriptor, bytes, size);
    if (!error && interrupt_waits())
        error = EINTR;
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        (void)unlink(temporary);
    return error;
}

/* Interrupts wait until the temporary file is gone. */
static int replace(const char path[PATH_MAX], const struct stat *old, const char *bytes,
                   size_t size)
{
    sigset_t held, before;

    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        sigaddset(&held, interrupts[i]);
    (void)sigprocmask(SIG_BLOCK, &held, &before);
    const int error = write_and_rename(path, old, bytes, size);
    (void)sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

static int write_named(const char *name, const char *bytes, size_t size)
{
    char path[PATH_MAX] = "";
    struct stat old;
    int error = name_beside(path, name);

    if (error || (error = follow_links(path)) != 0)
        return error;
    if (descriptor_named(path) != NO_DESCRIPTOR)
        return write_all(descriptor_named(path), bytes, size);
    if (stat(name, &old) != 0)
        return errno == ENOENT ? replace(path, NULL, bytes, size) : errno;
    if (S_ISREG(old.st_mode))
        return access(path, W_OK) == 0 ? replace(path, &old, bytes, size) : errno;
    const int descriptor = open(name, O_WRONLY | O_NOCTTY);
    return descriptor < 0 ? errno : write_and_close(descriptor, bytes, size);
}

bool save(const char *path, const char *bytes, size_t size)
{
    const bool standard = !path || !strcmp(path, "-");
    const int error =
        standard ? write_all(STDOUT_FILENO, bytes, size) : write_named(path, bytes, size);

    if (error)
        trouble("cannot write %s: %s", standard ? "standard output" : path, strerror(error));
    return !error;
}

int flush_standard_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return trouble("cannot write standard output: %s", strerror(errno));
    return EXIT_SUCCESS;
}

bool holds_something(const char *path)
{
    struct stat status;

    return strcmp(path, "-") != 0 && descriptor_named(path) == NO_DESCRIPTOR &&
           stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

bool same_file(const char *a, const char *b)
{
    struct stat first, second;

    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
