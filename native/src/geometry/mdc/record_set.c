#include "geometry/mdc/record_set.h"

#include <string.h>

/* This bounds the work on records made to collide. Giving up stores a record twice, which is only wasteful. */
enum { MAX_PROBES = 32 };

wm_record_set wm_record_set_make(void *records, size_t record_size, uint32_t capacity, wm_arena *scratch)
{
    uint32_t slot_count = 2 * capacity + 1;
    return (wm_record_set){records, record_size, 0, slot_count, WM_NEW(scratch, uint16_t, slot_count)};
}

/* Records are whole numbers of 4-byte words. The shift brings the high bits of each product back down. */
static uint64_t hash(const uint8_t *record, size_t size)
{
    uint64_t sum = 0;
    for (size_t at = 0; at + sizeof(uint32_t) <= size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, record + at, sizeof word);
        sum = (sum ^ word) * 0x9e3779b97f4a7c15u;
        sum ^= sum >> 32;
    }
    return sum;
}

uint32_t wm_record_set_keep(wm_record_set *set)
{
    const uint8_t *record = wm_record_set_next(set);
    uint32_t home = (uint32_t)(hash(record, set->record_size) % set->slot_count);
    for (uint32_t probe = 0; probe < MAX_PROBES; probe++) {
        uint16_t *slot = &set->slots[(home + probe) % set->slot_count];
        if (*slot == 0) {
            *slot = (uint16_t)(set->count + 1);
            break;
        }
        if (memcmp(set->records + (*slot - 1u) * set->record_size, record, set->record_size) == 0)
            return *slot - 1u;
    }
    return set->count++;
}
