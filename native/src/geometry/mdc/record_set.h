/* A record set is an array of records of one size, in which equal ones are stored once. */
#ifndef WM_RECORD_SET_H
#define WM_RECORD_SET_H

#include "base/arena.h"

#include <stdint.h>

typedef struct wm_record_set {
    uint8_t *records;
    size_t record_size;
    uint32_t count;
    uint32_t slot_count;
    uint16_t *slots; /* This is a hash table of record numbers, counted from 1. */
} wm_record_set;

/* `records` has room for `capacity` of them, which is at most WM_MAX_FRAMES. `scratch` says whether it failed. */
wm_record_set wm_record_set_make(void *records, size_t record_size, uint32_t capacity, wm_arena *scratch);

/* Write a record at wm_record_set_next; wm_record_set_keep then gives its number, or that of an earlier equal one. */
static inline void *wm_record_set_next(const wm_record_set *set)
{
    return set->records + set->count * set->record_size;
}
uint32_t wm_record_set_keep(wm_record_set *set);

#endif
