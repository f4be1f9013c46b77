/* A model's surfaces joined into one mesh, so that how they were split no longer matters. */
#ifndef WM_MESH_H
#define WM_MESH_H

#include "geometry/decode.h"

typedef struct wm_mesh {
    wm_decoder decoder;
    uint32_t vertex_count, triangle_count;
    uint32_t *triangles;
    uint32_t *surface_of_vertex;
    wm_uv *uvs;
    wm_vec3 *positions, *normals; /* These are for the frame that was last posed. */
} wm_mesh;

/* Its memory comes from `scratch`, which says whether that failed. */
wm_mesh wm_mesh_make(const wm_model *model, wm_arena *scratch);
void wm_mesh_pose(wm_mesh *mesh, uint32_t frame);

#endif
