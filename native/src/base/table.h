/* A hash table from strings to pointers. */
#ifndef WM_TABLE_H
#define WM_TABLE_H

#include "base/arena.h"

/* A table starts as {0}. Every call on it must be given the same arena, which owns its memory. */
typedef struct wm_table {
    size_t count, capacity;
    struct wm_table_slot *slots;
} wm_table;

/* Gives NULL if the key has no value. */
void *wm_table_get(const wm_table *table, const char *key);
/* Copies the key, and replaces any value that it had. Once the arena has failed, this does nothing. */
void wm_table_set(wm_table *table, wm_arena *arena, const char *key, void *value);

#endif
