/* One rig is sampled once, and the game wants several models. A cut makes a smaller export from some of the triangles,
 * frames and tags, in a space of its own. */
#ifndef WM_CUT_H
#define WM_CUT_H

#include "editor/export/export.h"

typedef struct wm_cut_triangle {
    uint32_t shader;
    uint32_t vertices[3]; /* These are counter-clockwise in model space. Added vertices follow the mesh's own. */
    uint32_t corners[3];  /* These polygon corners of the mesh give the UVs and the normals. */
} wm_cut_triangle;

/* A hold takes a vertex some of the way to a place that is fixed to one of the cut's carriers. */
typedef struct wm_hold {
    float share; /* An added vertex has 1. */
    uint32_t carrier;
    wm_vec3 place;
} wm_hold;

/* A mesh with no triangles is left out. */
typedef struct wm_cut_mesh {
    uint32_t triangle_count, added_count;
    wm_cut_triangle *triangles; /* WM_APPEND keeps this array, and the next. */
    wm_hold *added;
    wm_hold *holds; /* There is one for each of the mesh's own vertices, or this is NULL. */
} wm_cut_mesh;

/* Every transform here is in the model space of the whole export. */
typedef struct wm_cut {
    const wm_cut_mesh *meshes; /* There is one for each mesh of the whole. */
    uint32_t frame_count, tag_count, carrier_count;
    const uint32_t *frames;     /* These are the whole's frames, in any order. */
    const wm_transform *spaces; /* Each frame is written relative to one of these. They have no scale. */
    const wm_export_tag *tags;
    const wm_transform *tag_places; /* Each frame has tag_count of these. */
    const wm_transform *carriers;   /* Each frame has carrier_count of these. */
    /* If this is not NULL, the cut keeps the skeleton and its poses, and each carrier has its bone here. The cut then
     * has the frame at rest and all the tags, in the whole's own space. */
    const uint32_t *carrier_bones;
} wm_cut;

/* Gives the first tag of that name, or WM_NONE. */
uint32_t wm_rig_tag_named(const wm_export *rig, const char *name);

/* `chosen` has a flag for each triangle of the mesh, or is NULL for all. `arena` says whether it failed. */
wm_cut_mesh wm_choose_triangles(const wm_export_mesh *mesh, const bool *chosen, wm_arena *arena);

/* The result is for wm_export_finish, and `whole` must outlive it. */
wm_status wm_export_cut(const wm_export *whole, const wm_cut *cut, wm_export **made, wm_error *err);

#endif
