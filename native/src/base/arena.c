#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Each array is a heap block of its own, so that sanitizers see an overrun. */
union wm_allocation {
    union wm_allocation *earlier;
    max_align_t alignment;
};

void *wm_arena_allocate(wm_arena *arena, size_t count, size_t item_size)
{
    union wm_allocation *block = NULL;
    if (!arena->failed && count <= (SIZE_MAX - sizeof *block) / item_size)
        block = calloc(1, sizeof *block + count * item_size);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->earlier = arena->latest;
    arena->latest = block;
    return block + 1;
}

void *wm_arena_copy(wm_arena *arena, const void *items, size_t count, size_t item_size)
{
    void *copy = items ? wm_arena_allocate(arena, count, item_size) : NULL;
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

void *wm_arena_grow(wm_arena *arena, void *items, size_t count, size_t item_size)
{
    bool full = (count & (count - 1)) == 0; /* The capacity is always a power of two. */
    if (!full)
        return items;
    void *grown = wm_arena_allocate(arena, count ? 2 * count : 1, item_size);
    return grown && count ? memcpy(grown, items, count * item_size) : grown;
}

char *wm_arena_string(wm_arena *arena, const char *text)
{
    return wm_arena_copy(arena, text, strlen(text) + 1, 1);
}

void wm_arena_adopt(wm_arena *arena, wm_arena *other)
{
    if (!other->latest)
        return;
    if (arena->latest) {
        union wm_allocation *first = other->latest;
        while (first->earlier)
            first = first->earlier;
        first->earlier = arena->latest;
    }
    arena->latest = other->latest;
    other->latest = NULL;
}

void wm_arena_free(wm_arena *arena)
{
    while (arena->latest) {
        union wm_allocation *block = arena->latest;
        arena->latest = block->earlier;
        free(block);
    }
    arena->failed = false;
}
