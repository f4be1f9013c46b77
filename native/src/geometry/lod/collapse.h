/* Takes a surface apart one vertex at a time, starting with the one that is least missed. */
#ifndef WM_LOD_COLLAPSE_H
#define WM_LOD_COLLAPSE_H

#include "model/model.h"

/* Error is measured in several frames, so that a joint which is straight in one of them keeps its vertices. */
enum { WM_LOD_POSES = 6 };

typedef struct wm_posed_vertex {
    wm_vec3 positions[WM_LOD_POSES];
    uint32_t point; /* This is the first vertex of the surface that is in the same place in every pose. */
    bool shared;    /* Another surface has a vertex there too. */
} wm_posed_vertex;

typedef struct wm_collapses {
    uint32_t *order;   /* This lists every vertex, starting with the last to go. */
    uint32_t *targets; /* Each vertex has the one that it moves onto, or WM_NONE if no triangle needs it by then. */
    uint32_t min_lod;
} wm_collapses;

/* `scratch` says whether it failed. */
wm_collapses wm_plan_collapses(const wm_surface *surface, const wm_posed_vertex *vertices, wm_arena *scratch);

#endif
