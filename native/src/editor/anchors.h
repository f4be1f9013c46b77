/* Finds where on its source each vertex of an edited mesh sits, so that it can follow the source's motion. */
#ifndef WM_ANCHORS_H
#define WM_ANCHORS_H

#include "editor/import/import.h"

/* An anchor is a point on a triangle. Stored vertices are numbered through all surfaces. */
typedef struct wm_anchor {
    uint32_t vertices[3];
    float shares[3];
} wm_anchor;

typedef struct wm_anchoring {
    const wm_import *import;
    uint32_t stored_count, corner_count;
    uint32_t *stored_of; /* This gives each imported vertex its stored one. */
    uint32_t *corners;   /* These are the corners of every stored triangle. */

    uint32_t vertex_count, edge_count; /* From here on, the fields describe the edited mesh. */
    const int32_t *marks;
    const uint32_t *edges;
} wm_anchoring;

/* Fills in the source's half; `arena` says whether that failed. */
void wm_anchoring_start(wm_anchoring *anchoring, wm_arena *arena);

/* `source` and `edited` are the two meshes in one frame. Returns false if memory ran out. */
bool wm_find_anchors(const wm_anchoring *anchoring, const wm_vec3 *source, const wm_vec3 *edited, wm_anchor *anchors);

static inline wm_vec3 wm_anchor_point(const wm_anchor *anchor, const wm_vec3 *source)
{
    wm_vec3 point = {0};
    for (int k = 0; k < 3; k++)
        point = wm_add(point, wm_scale(source[anchor->vertices[k]], anchor->shares[k]));
    return point;
}

#endif
