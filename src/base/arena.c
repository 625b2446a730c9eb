#include "base/arena.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Anything LARGE has a chunk to itself, so that it can grow in place. */
enum { CHUNK_BYTES = 128 * 1024 - 64, LARGE = 32 * 1024, ALIGNMENT = alignof(max_align_t) };

typedef struct Chunk {
    struct Chunk *next, **link;
    alignas(max_align_t) char bytes[];
} Chunk;

typedef struct Deferred {
    struct Deferred *next;
    void (*release)(void *);
    void *resource;
} Deferred;

struct Arena {
    char *free;
    size_t left;
    Chunk *small, *large, *spare;
    Deferred *deferred;
    Arena *parent, *children, *sibling, **link;
    jmp_buf *guard;
};

Arena *arena_create(void)
{
    return calloc(1, sizeof(Arena));
}

static void leave_parent(Arena *arena)
{
    if (!arena->parent)
        return;
    *arena->link = arena->sibling;
    if (arena->sibling)
        arena->sibling->link = arena->link;
}

void arena_adopt(Arena *parent, Arena *child)
{
    leave_parent(child);
    child->parent = parent;
    child->sibling = parent->children;
    if (child->sibling)
        child->sibling->link = &child->sibling;
    child->link = &parent->children;
    parent->children = child;
}

Arena *arena_child(Arena *parent)
{
    Arena *child = arena_create();

    if (!child)
        arena_fail(parent);
    arena_adopt(parent, child);
    return child;
}

static void free_chunks(Chunk *chunk)
{
    while (chunk) {
        Chunk *next = chunk->next;

        free(chunk);
        chunk = next;
    }
}

void arena_reset(Arena *arena)
{
    for (; arena->deferred; arena->deferred = arena->deferred->next)
        arena->deferred->release(arena->deferred->resource);
    for (Arena *child = arena->children, *next; child; child = next) {
        next = child->sibling;
        arena_destroy(child);
    }
    free_chunks(arena->large);
    arena->large = NULL;
    while (arena->small) {
        Chunk *chunk = arena->small;

        arena->small = chunk->next;
        chunk->next = arena->spare;
        arena->spare = chunk;
    }
    arena->free = NULL;
    arena->left = 0;
}

void arena_destroy(Arena *arena)
{
    if (!arena)
        return;
    arena_reset(arena);
    free_chunks(arena->spare);
    leave_parent(arena);
    free(arena);
}

void arenas_trim(void)
{
#ifdef __GLIBC__
    (void)malloc_trim(0);
#endif
}

static Arena *root_of(Arena *arena)
{
    while (arena->parent)
        arena = arena->parent;
    return arena;
}

bool arena_guard(Arena *arena, void (*work)(void *), void *context)
{
    Arena *volatile root = root_of(arena);
    jmp_buf *volatile outer = root->guard;
    jmp_buf here;

    root->guard = &here;
    if (setjmp(here)) {
        root->guard = outer;
        return false;
    }
    work(context);
    root->guard = outer;
    return true;
}

_Noreturn void arena_fail(Arena *arena)
{
    longjmp(*root_of(arena)->guard, 1);
}

static void link_large(Chunk *chunk, Chunk **link, Chunk *next)
{
    chunk->link = link;
    chunk->next = next;
    *link = chunk;
    if (next)
        next->link = &chunk->next;
}

static void *try_small(Arena *arena, size_t bytes)
{
    bytes = (MAX(bytes, 1) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (bytes > arena->left) {
        Chunk *chunk = arena->spare;

        if (chunk)
            arena->spare = chunk->next;
        else
            chunk = malloc(sizeof(Chunk) + CHUNK_BYTES);
        if (!chunk)
            return NULL;
        chunk->next = arena->small;
        arena->small = chunk;
        arena->free = chunk->bytes;
        arena->left = CHUNK_BYTES;
    }
    arena->free += bytes;
    arena->left -= bytes;
    return arena->free - bytes;
}

void arena_defer(Arena *arena, void (*release)(void *), void *resource)
{
    Deferred *item = try_small(arena, sizeof *item);

    if (!item) {
        release(resource);
        arena_fail(arena);
    }
    *item = (Deferred){arena->deferred, release, resource};
    arena->deferred = item;
}

static void *allocate(Arena *arena, size_t count, size_t size, bool clear)
{
    size_t bytes;

    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX - sizeof(Chunk))
        arena_fail(arena);
    if (bytes < LARGE) {
        void *memory = try_small(arena, bytes);

        if (!memory)
            arena_fail(arena);
        return clear ? memset(memory, 0, bytes) : memory;
    }
    Chunk *chunk = clear ? calloc(1, sizeof(Chunk) + bytes) : malloc(sizeof(Chunk) + bytes);
    if (!chunk)
        arena_fail(arena);
    link_large(chunk, &arena->large, arena->large);
    return chunk->bytes;
}

void *arena_zeroed(Arena *arena, size_t count, size_t size)
{
    return allocate(arena, count, size, true);
}

void *arena_raw(Arena *arena, size_t count, size_t size)
{
    return allocate(arena, count, size, false);
}

void *arena_grow(Arena *arena, void *old, size_t old_bytes, size_t new_bytes)
{
    if (new_bytes <= old_bytes)
        return old;
    if (old_bytes < LARGE) {
        void *memory = arena_raw(arena, new_bytes, 1);

        return old_bytes ? memcpy(memory, old, old_bytes) : memory;
    }
    Chunk *chunk = realloc((char *)old - offsetof(Chunk, bytes), sizeof(Chunk) + new_bytes);
    if (!chunk)
        arena_fail(arena);
    link_large(chunk, chunk->link, chunk->next);
    return chunk->bytes;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_raw(arena, count, size);

    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_raw(arena, length + 1, 1);

    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void *vec_enlarge(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t size)
{
    const size_t wanted = MIN(MAX(needed, MAX((size_t)*capacity * 2, 8)), NONE);

    if (needed > wanted)
        arena_fail(arena);
    items = arena_grow(arena, items, *capacity * size, wanted * size);
    *capacity = (uint32_t)wanted;
    return items;
}
