/* A queue gives numbered items by cost, cheapest first. A cost may change while its item waits. */
#ifndef WM_LOD_QUEUE_H
#define WM_LOD_QUEUE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct wm_queue {
    uint32_t count;
    float *costs;      /* Each item has one, which starts at infinity. */
    uint32_t *winners; /* This is a knock-out tournament: entry i is the cheaper of entries 2i and 2i + 1. */
} wm_queue;

/* `count` is at least 1. `arena` says whether it failed. */
wm_queue wm_queue_make(uint32_t count, wm_arena *arena);
void wm_queue_set(wm_queue *queue, uint32_t item, float cost);

static inline uint32_t wm_queue_cheapest(const wm_queue *queue)
{
    return queue->winners[1];
}

#endif
