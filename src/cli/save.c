#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for O_TMPFILE */
#include "cli/save.h"

#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_LIMIT = 40, WRITE_BYTES = 256 * 1024 };

typedef struct {
    const char *bytes;
    size_t size;
    int spool; /* One that holds them already, or NO_DESCRIPTOR. */
} Content;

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
        const ssize_t written = write(descriptor, bytes, size < WRITE_BYTES ? size : WRITE_BYTES);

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

/* Makes a new file, and names it in `temporary`. Negative, with errno set, if it cannot. */
static int create_beside(const char path[PATH_MAX], char temporary[PATH_MAX])
{
    memcpy(temporary, path, strlen(path) + 1);
    errno = name_beside(temporary, ".flixsched-XXXXXX");
    return errno ? NO_DESCRIPTOR : mkstemp(temporary);
}

/* Gives the spool a new name, so that it need not be copied. */
static bool name_spool(int spool, const char path[PATH_MAX], char temporary[PATH_MAX])
{
    char link[sizeof "/proc/self/fd/2147483647"];
    const int placeholder = create_beside(path, temporary);

    if (placeholder < 0)
        return false;
    (void)close(placeholder);
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", spool);
    return unlink(temporary) == 0 &&
           linkat(AT_FDCWD, link, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) == 0;
}

static int write_and_rename(const char path[PATH_MAX], const struct stat *old,
                            const Content *content)
{
    char temporary[PATH_MAX];
    const bool named =
        content->spool != NO_DESCRIPTOR && name_spool(content->spool, path, temporary);
    const int descriptor = named ? content->spool : create_beside(path, temporary);

    if (descriptor < 0)
        return errno;
    give_mode(descriptor, old);
    int error = write_and_close(descriptor, content->bytes, named ? 0 : content->size);
    if (!error && interrupt_waits())
        error = EINTR;
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        (void)unlink(temporary);
    return error;
}

/* Interrupts wait until the temporary file is gone. */
static int replace(const char path[PATH_MAX], const struct stat *old, const Content *content)
{
    sigset_t held, before;

    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        sigaddset(&held, interrupts[i]);
    (void)sigprocmask(SIG_BLOCK, &held, &before);
    const int error = write_and_rename(path, old, content);
    (void)sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

static int write_named(const char *name, const Content *content)
{
    char path[PATH_MAX] = "";
    struct stat old;
    int error = name_beside(path, name);

    if (error || (error = follow_links(path)) != 0)
        return error;
    if (descriptor_named(path) != NO_DESCRIPTOR)
        return write_all(descriptor_named(path), content->bytes, content->size);
    if (stat(name, &old) != 0)
        return errno == ENOENT ? replace(path, NULL, content) : errno;
    if (S_ISREG(old.st_mode))
        return access(path, W_OK) == 0 ? replace(path, &old, content) : errno;
    const int descriptor = open(name, O_WRONLY | O_NOCTTY);
    return descriptor < 0 ? errno : write_and_close(descriptor, content->bytes, content->size);
}

static bool save_content(const char *path, const Content *content)
{
    const bool standard = !path || !strcmp(path, "-");
    const int error = standard ? write_all(STDOUT_FILENO, content->bytes, content->size)
                               : write_named(path, content);

    if (error)
        trouble("cannot write %s: %s", standard ? "standard output" : path, strerror(error));
    return !error;
}

bool save(const char *path, const char *bytes, size_t size)
{
    return save_content(path, &(Content){bytes, size, NO_DESCRIPTOR});
}

int spool_open(const char *path)
{
    char folder[PATH_MAX] = "";
    struct stat old;

    if (!path || !strcmp(path, "-") || (stat(path, &old) == 0 && !S_ISREG(old.st_mode)))
        return NO_DESCRIPTOR;
    if (name_beside(folder, path) || follow_links(folder) ||
        descriptor_named(folder) != NO_DESCRIPTOR || name_beside(folder, "."))
        return NO_DESCRIPTOR;
#ifdef O_TMPFILE
    return open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
#else
    return NO_DESCRIPTOR;
#endif
}

bool save_spool(const char *path, int spool)
{
    const off_t size = lseek(spool, 0, SEEK_END);
    void *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, spool, 0);

    if (bytes == MAP_FAILED) {
        trouble("cannot write %s: %s", path, strerror(errno));
        return false;
    }
    const bool saved = save_content(path, &(Content){bytes, (size_t)size, spool});
    (void)munmap(bytes, (size_t)size);
    return saved;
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
