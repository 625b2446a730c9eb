/* Region allocation. Running out of memory unwinds to the nearest arena_guard, so no caller tests
 * for NULL; in return, whatever must be released has to belong to an arena. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Arena Arena;

/* A root arena, or NULL. One thread at a time may use a root and its children. */
Arena *arena_create(void);
/* An arena that can be reset or destroyed early, and otherwise goes with its parent. */
Arena *arena_child(Arena *parent);
void arena_destroy(Arena *arena);
/* Releases everything allocated, children included, but keeps a chunk for the next use. */
void arena_reset(Arena *arena);
/* Makes an arena a child of another, in place of any parent that it had. */
void arena_adopt(Arena *parent, Arena *child);

/* Gives the system what the C library has kept of the memory that arenas released. */
void arenas_trim(void);

/* Runs work(context); false if memory ran out in the arena or in any relative of it. */
bool arena_guard(Arena *arena, void (*work)(void *), void *context);
/* Reports that memory ran out elsewhere, such as in a library. */
_Noreturn void arena_fail(Arena *arena);
/* Calls release(resource) when the arena is reset or destroyed. */
void arena_defer(Arena *arena, void (*release)(void *), void *resource);

void *arena_zeroed(Arena *arena, size_t count, size_t size);
void *arena_raw(Arena *arena, size_t count, size_t size);
/* Grows an allocation whose size was old_bytes; what is added is not cleared. */
void *arena_grow(Arena *arena, void *old, size_t old_bytes, size_t new_bytes);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);

#define NEW(arena, type, count) ((type *)arena_zeroed((arena), (count), sizeof(type)))
#define NEW_RAW(arena, type, count) ((type *)arena_raw((arena), (count), sizeof(type)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* The handle that refers to nothing. */
#define NONE UINT32_MAX

/* A growable array; all zeros is an empty one. Pushing may move the items. */
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *at;                                                                                  \
        uint32_t count, capacity;                                                                  \
    }

void *vec_enlarge(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t size);

#define VEC_RESERVE(arena, vec, extra)                                                             \
    ((size_t)(vec).count + (extra) > (vec).capacity                                                \
         ? (void)((vec).at = vec_enlarge((arena), (vec).at, &(vec).capacity,                       \
                                         (size_t)(vec).count + (extra), sizeof *(vec).at))         \
         : (void)0)
#define VEC_PUSH(arena, vec, ...)                                                                  \
    (VEC_RESERVE(arena, vec, 1), (vec).at[(vec).count] = (__VA_ARGS__), (void)(vec).count++)

#endif
