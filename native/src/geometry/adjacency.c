#include "geometry/adjacency.h"

wm_adjacency wm_adjacency_make(const uint32_t *corner_vertices, uint32_t corner_count, uint32_t vertex_count,
                               wm_arena *arena)
{
    wm_adjacency made = {WM_NEW(arena, uint32_t, (size_t)vertex_count + 1), WM_NEW(arena, uint32_t, corner_count)};
    if (arena->failed)
        return made;
    for (uint32_t c = 0; c < corner_count; c++)
        made.starts[corner_vertices[c]]++;
    for (uint32_t v = 0; v < vertex_count; v++)
        made.starts[v + 1] += made.starts[v];
    for (uint32_t c = corner_count; c-- > 0;)
        made.corners[--made.starts[corner_vertices[c]]] = c;
    return made;
}
