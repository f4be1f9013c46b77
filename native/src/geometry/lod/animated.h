/* All the surfaces of an MD3 or MDC as one mesh, with the poses that stand for its whole animation. */
#ifndef WM_LOD_ANIMATED_H
#define WM_LOD_ANIMATED_H

#include "geometry/lod/mesh.h"

enum { WM_TRACK_POSES = 16 };

/* A track says where one spot is in each pose. The poses lie side by side, so that loops over them vectorise. */
typedef struct wm_track {
    float x[WM_TRACK_POSES], y[WM_TRACK_POSES], z[WM_TRACK_POSES];
} wm_track;

typedef struct wm_animated_mesh {
    const wm_model *model;
    uint32_t vertex_count, triangle_count;
    wm_lod_vertex *vertices; /* They are in pose 0. */
    wm_track *tracks;        /* There is one for each vertex. */
    uint32_t *triangles;
    float size; /* This is the diagonal of the box round pose 0. */
} wm_animated_mesh;

uint32_t wm_count_triangles(const wm_model *model);
/* The model has a triangle. `arena` says whether it failed. */
wm_animated_mesh wm_animated_mesh_make(const wm_model *model, wm_arena *arena);

#endif
