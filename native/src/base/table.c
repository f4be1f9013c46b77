#include "base/table.h"

#include <stdint.h>
#include <string.h>

typedef struct wm_table_slot {
    const char *key;
    void *value;
} wm_table_slot;

/* This is FNV-1a. Its high bits are folded in, because the low ones alone mix poorly. */
static size_t hash(const char *key)
{
    uint64_t sum = 0xcbf29ce484222325u;
    for (; *key; key++)
        sum = (sum ^ (unsigned char)*key) * 0x100000001b3u;
    return (size_t)(sum ^ sum >> 32);
}

/* Gives the key's slot, or the free one where it belongs. The capacity is a power of two, and is never used up. */
static wm_table_slot *slot_of(const wm_table *table, const char *key)
{
    size_t at = hash(key) & (table->capacity - 1);
    while (table->slots[at].key && strcmp(table->slots[at].key, key) != 0)
        at = (at + 1) & (table->capacity - 1);
    return &table->slots[at];
}

static void grow(wm_table *table, wm_arena *arena)
{
    wm_table grown = {.count = table->count, .capacity = table->capacity ? 2 * table->capacity : 8};
    grown.slots = WM_NEW(arena, wm_table_slot, grown.capacity);
    if (!grown.slots)
        return;
    for (size_t s = 0; s < table->capacity; s++)
        if (table->slots[s].key)
            *slot_of(&grown, table->slots[s].key) = table->slots[s];
    *table = grown;
}

void *wm_table_get(const wm_table *table, const char *key)
{
    return table->count > 0 ? slot_of(table, key)->value : NULL;
}

void wm_table_set(wm_table *table, wm_arena *arena, const char *key, void *value)
{
    if (2 * table->count >= table->capacity)
        grow(table, arena);
    const char *copy = wm_arena_string(arena, key);
    if (!copy)
        return;
    wm_table_slot *slot = slot_of(table, key);
    table->count += !slot->key;
    *slot = (wm_table_slot){copy, value};
}
