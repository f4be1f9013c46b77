#include "geometry/lod/queue.h"

#include <math.h>

static void play(wm_queue *queue, size_t match)
{
    uint32_t left = queue->winners[2 * match];
    uint32_t right = queue->winners[2 * match + 1];
    queue->winners[match] = queue->costs[right] < queue->costs[left] ? right : left;
}

wm_queue wm_queue_make(uint32_t count, wm_arena *arena)
{
    wm_queue queue = {count, WM_NEW(arena, float, count), WM_NEW(arena, uint32_t, (size_t)2 * count)};
    if (arena->failed)
        return queue;
    for (uint32_t item = 0; item < count; item++) {
        queue.costs[item] = INFINITY;
        queue.winners[count + item] = item;
    }
    for (size_t match = count - 1; match > 0; match--)
        play(&queue, match);
    return queue;
}

void wm_queue_set(wm_queue *queue, uint32_t item, float cost)
{
    queue->costs[item] = cost;
    for (size_t match = (queue->count + item) / 2; match > 0; match /= 2)
        play(queue, match);
}
