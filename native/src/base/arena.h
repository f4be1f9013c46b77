/* Memory with one owner and one free: a model's arrays, or a function's scratch space. */
#ifndef WM_ARENA_H
#define WM_ARENA_H

#include <stdbool.h>
#include <stddef.h>

/* An arena starts as {0}. `failed` stays set once an allocation fails, so a run of them needs one check. */
typedef struct wm_arena {
    union wm_allocation *latest;
    bool failed;
} wm_arena;

/* Gives zeroed memory. The result is NULL only on failure, even for a count of 0. */
void *wm_arena_allocate(wm_arena *arena, size_t count, size_t item_size);
/* A copy of NULL is NULL. */
void *wm_arena_copy(wm_arena *arena, const void *items, size_t count, size_t item_size);
/* Returns the array with room for item number `count`. It must have started as NULL, and gained one item at a time. */
void *wm_arena_grow(wm_arena *arena, void *items, size_t count, size_t item_size);
char *wm_arena_string(wm_arena *arena, const char *text);
/* Moves all the memory of `other` into `arena`. */
void wm_arena_adopt(wm_arena *arena, wm_arena *other);
void wm_arena_free(wm_arena *arena);

#define WM_NEW(arena, type, count) ((type *)wm_arena_allocate(arena, count, sizeof(type)))
#define WM_COPY(arena, items, count) wm_arena_copy(arena, items, count, sizeof *(items))
/* Adds an item to an array that wm_arena_grow keeps, and counts it; or, once the arena has failed, does neither. */
#define WM_APPEND(arena, items, count, ...)                                                                            \
    do {                                                                                                               \
        void *grown_ = wm_arena_grow(arena, items, count, sizeof *(items));                                            \
        if (grown_ && !(arena)->failed) {                                                                              \
            (items) = grown_;                                                                                          \
            (items)[count] = __VA_ARGS__;                                                                              \
            (count)++;                                                                                                 \
        }                                                                                                              \
    } while (0)
#define WM_COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
