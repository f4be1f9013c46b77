/* Taking a surface apart one vertex at a time, least missed first. */
#ifndef WM_LOD_COLLAPSE_H
#define WM_LOD_COLLAPSE_H

#include "model/model.h"

/* Error is measured in several frames, so that a joint which is straight in one of them keeps its vertices. */
enum { WM_LOD_POSES = 6 };

typedef struct wm_lod_vertex {
    wm_vec3 positions[WM_LOD_POSES];
    uint32_t point; /* the first vertex of the surface that is in the same place in every pose */
    bool shared;    /* another surface has a vertex there too */
} wm_lod_vertex;

typedef struct wm_collapses {
    uint32_t *order;   /* every vertex, the last to go first */
    uint32_t *targets; /* each vertex: the one that it moves onto, or WM_NONE if no triangle needs it by then */
    uint32_t min_lod;
} wm_collapses;

/* `scratch` says whether it failed. */
wm_collapses wm_plan_collapses(const wm_surface *surface, const wm_lod_vertex *vertices, wm_arena *scratch);

#endif
