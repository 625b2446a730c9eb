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

Shelf *shelf_load(Arena *arena, int descriptor, unsigned jobs)
{
    struct stat status;

    if (fstat(descriptor, &status) != 0 || status.st_size > INT32_MAX)
        return NULL;
    Arena *own = arena_child(arena);
    const uint32_t size = (uint32_t)status.st_size;
    char *room = NEW_RAW(own, char, (size_t)size + SHELF_PIECE);
    Shelf *shelf = NEW(own, Shelf, 1);

    *shelf = (Shelf){.text = room + (0 - (uintptr_t)room) % SHELF_PIECE,
                     .size = size,
                     .descriptor = descriptor,
                     .modified = status.st_mtim,
                     .away = NEW(own, atomic_bool, size / SHELF_PIECE + 1),
                     .fetching = PTHREAD_MUTEX_INITIALIZER};
    shelf->text[size] = '\0';
    parallel_for(own, jobs, size / LOAD_BYTES + 1, load_part, shelf);
    if (!shelf_is_stale(shelf))
        return shelf;
    arena_destroy(own);
    return NULL;
}

const char *shelf_text(const Shelf *shelf)
{
    return shelf->text;
}

uint32_t shelf_size(const Shelf *shelf)
{
    return shelf->size;
}

void shelf_put_away(Shelf *shelf, uint32_t begin, uint32_t end)
{
    const size_t first = (begin + SHELF_PIECE - 1) / SHELF_PIECE;
    const size_t after = MIN(end, shelf->size) / SHELF_PIECE;

    if (first >= after)
        return;
    for (size_t piece = first; piece < after; piece++)
        atomic_store(&shelf->away[piece], true);
    (void)madvise(shelf->text + first * SHELF_PIECE, (after - first) * SHELF_PIECE, MADV_DONTNEED);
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
