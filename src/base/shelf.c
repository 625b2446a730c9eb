#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for madvise */
#include "base/shelf.h"

#include "base/parallel.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOAD_BYTES = 32 * SHELF_PIECE };
/* A larger write takes huge pages of cache, which a virtual machine can be slow to provide. */
enum { WRITE_BYTES = 256 * 1024 };

struct Shelf {
    char *text;
    uint32_t size;
    int descriptor;
    struct timespec modified;
    atomic_bool *away; /* By piece. */
    atomic_bool stale;
    pthread_mutex_t fetching;
};

static bool is_unchanged(const Shelf *shelf)
{
    struct stat status;

    return fstat(shelf->descriptor, &status) == 0 && status.st_size == shelf->size &&
           status.st_mtim.tv_sec == shelf->modified.tv_sec &&
           status.st_mtim.tv_nsec == shelf->modified.tv_nsec;
}

/* Copies at most `most` bytes from an offset in the file. */
static void copy_out(Shelf *shelf, uint32_t begin, uint32_t most, char *to)
{
    const uint32_t count = MIN(most, shelf->size - begin);
    uint32_t done = 0;

    while (done < count) {
        const ssize_t got = pread(shelf->descriptor, to + done, count - done, begin + done);

        if (got > 0)
            done += (uint32_t)got;
        else if (got == 0 || errno != EINTR)
            break;
    }
    if (done < count || !is_unchanged(shelf))
        atomic_store(&shelf->stale, true);
}

static void load_part(void *context, uint32_t item, Worker *worker)
{
    Shelf *shelf = context;
    const uint32_t begin = item * LOAD_BYTES;

    (void)worker;
    copy_out(shelf, begin, LOAD_BYTES, shelf->text + begin);
}

static Shelf *shelf_create(Arena *arena, int descriptor, const struct stat *status)
{
    const uint32_t size = (uint32_t)status->st_size;
    Shelf *shelf = NEW(arena, Shelf, 1);

    *shelf = (Shelf){.size = size,
                     .descriptor = descriptor,
                     .modified = status->st_mtim,
                     .away = NEW(arena, atomic_bool, size / SHELF_PIECE + 1),
                     .fetching = PTHREAD_MUTEX_INITIALIZER};
    return shelf;
}

Shelf *shelf_load(Arena *arena, int descriptor, unsigned jobs)
{
    struct stat status;

    if (fstat(descriptor, &status) != 0 || status.st_size > INT32_MAX)
        return NULL;
    Arena *own = arena_child(arena);
    Shelf *shelf = shelf_create(own, descriptor, &status);

    shelf->text = NEW_RAW(own, char, shelf->size + 1);
    shelf->text[shelf->size] = '\0';
    parallel_for(own, jobs, shelf->size / LOAD_BYTES + 1, load_part, shelf);
    if (!shelf_is_stale(shelf))
        return shelf;
    arena_destroy(own);
    return NULL;
}

Shelf *shelf_store(Arena *arena, int descriptor, char *text, uint32_t size)
{
    struct stat status;

    for (uint32_t done = 0; done < size;) {
        const ssize_t written =
            pwrite(descriptor, text + done, MIN(size - done, WRITE_BYTES), done);

        if (written > 0)
            done += (uint32_t)written;
        else if (written == 0 || errno != EINTR)
            return NULL;
    }
    if (ftruncate(descriptor, size) != 0 || fstat(descriptor, &status) != 0)
        return NULL;
    Shelf *shelf = shelf_create(arena, descriptor, &status);
    shelf->text = text;
    return shelf;
}

const char *shelf_text(const Shelf *shelf)
{
    return shelf->text;
}

uint32_t shelf_size(const Shelf *shelf)
{
    return shelf->size;
}

static void free_pages(char *bytes, size_t count)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), lead = (0 - (uintptr_t)bytes) % page;

    if (lead < count)
        (void)madvise(bytes + lead, (count - lead) / page * page, MADV_DONTNEED);
}

void shelf_put_away(Shelf *shelf, uint32_t begin, uint32_t end)
{
    const size_t first = (begin + SHELF_PIECE - 1) / SHELF_PIECE;
    const size_t after = MIN(end, shelf->size) / SHELF_PIECE;

    if (first >= after)
        return;
    for (size_t piece = first; piece < after; piece++)
        atomic_store(&shelf->away[piece], true);
    free_pages(shelf->text + first * SHELF_PIECE, (after - first) * SHELF_PIECE);
}

void shelf_fetch(Shelf *shelf, uint32_t first, uint32_t last)
{
    for (uint32_t piece = first / SHELF_PIECE; piece <= MIN(last, shelf->size) / SHELF_PIECE;
         piece++) {
        const uint32_t begin = piece * SHELF_PIECE;

        if (!atomic_load(&shelf->away[piece]))
            continue;
        pthread_mutex_lock(&shelf->fetching);
        if (atomic_load(&shelf->away[piece]))
            copy_out(shelf, begin, SHELF_PIECE, shelf->text + begin);
        atomic_store(&shelf->away[piece], false);
        pthread_mutex_unlock(&shelf->fetching);
    }
}

const char *shelf_peek(Shelf *shelf, uint32_t begin, char room[SHELF_PIECE])
{
    if (!atomic_load(&shelf->away[begin / SHELF_PIECE]))
        return shelf->text + begin;
    copy_out(shelf, begin, SHELF_PIECE, room);
    return room;
}

bool shelf_is_stale(const Shelf *shelf)
{
    return atomic_load(&shelf->stale);
}
