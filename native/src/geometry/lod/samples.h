/* Measures what a move would do to an animated mesh. Samples are spread over the full mesh, and each is kept on the
 * list of the remaining triangle that is nearest to it. Unlike a quadric, this sees the worst error, a gap that is
 * bridged, and a texture that slides. */
#ifndef WM_LOD_SAMPLES_H
#define WM_LOD_SAMPLES_H

#include "geometry/lod/facet.h"

typedef struct wm_samples {
    const wm_animated_mesh *full;
    wm_lod_mesh *mesh;
    wm_facet *facets;      /* These are the triangles of the full mesh. */
    float mean_area;       /* This is for one of those triangles. */
    float *texture_scales; /* Each surface has its area, divided by its area in the texture. */
    uint32_t count;
    struct wm_sample *items;
    uint32_t *lists; /* Each triangle has its first sample, or WM_NONE. */
    /* These are the facets that the samples of one fan came from, as a list and as a flag for each facet. */
    uint32_t source_count, *sources;
    bool *is_source;
} wm_samples;

/* `mesh` is `full`, before any move. `arena` says whether it failed. */
wm_samples wm_samples_make(const wm_animated_mesh *full, wm_lod_mesh *mesh, wm_arena *arena);

/* Returns what moving the fan's point costs. Returns infinity if that is `enough` or more, or if the two meshes would
 * be further apart than `largest_error`. The move spoils nothing. */
float wm_move_cost(wm_samples *samples, const wm_point_fan *fan, uint32_t target, float enough, float largest_error);
/* Hands the fan's samples on to the triangles that will be left. Call it before the move is made. */
void wm_move_samples(wm_samples *samples, const wm_point_fan *fan, uint32_t target);

#endif
