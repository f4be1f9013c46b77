/* An adjacency says which corners meet at each vertex. Corner c belongs to triangle c / 3. */
#ifndef WM_ADJACENCY_H
#define WM_ADJACENCY_H

#include "base/arena.h"

#include <stdint.h>

/* The corners at vertex v, ascending, are corners[starts[v]] up to corners[starts[v + 1]]. */
typedef struct wm_adjacency {
    uint32_t *starts, *corners;
} wm_adjacency;

/* `arena` says whether it failed. */
wm_adjacency wm_adjacency_make(const uint32_t *corner_vertices, uint32_t corner_count, uint32_t vertex_count,
                               wm_arena *arena);

/* Returns the corner that is `steps` further round the same triangle. */
static inline uint32_t wm_next_corner(uint32_t corner, uint32_t steps)
{
    return corner - corner % 3 + (corner + steps) % 3;
}

#endif
