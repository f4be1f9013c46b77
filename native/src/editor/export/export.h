/* An export holds a scene as it was sampled, and how that corresponds to its source. In the editor, "source" always
 * means what was imported. */
#ifndef WM_EXPORT_H
#define WM_EXPORT_H

#include "editor/import/import.h"

/* "Untouched" means this near to what importing gave: above an editor's rounding, and under every tolerance. */
#define WM_SAME_POSITION 5e-4f
#define WM_SAME_NORMAL ((float)(0.1 * WM_DEGREE))
#define WM_SAME_AXES ((float)(0.005 * WM_DEGREE))
#define WM_SAME_UV 4e-7f

static inline bool wm_same_normal(wm_vec3 a, wm_vec3 b)
{
    return wm_distance_squared(a, b) <= WM_SAME_NORMAL * WM_SAME_NORMAL;
}

/* A fan is the corners at one vertex whose normals have been the same in every frame. Fan v starts with all the corners
 * of vertex v. */
typedef struct wm_fan {
    uint32_t leader; /* This polygon corner gives its normal. A loose vertex has WM_NONE. */
    uint32_t parent; /* It split from this fan, which gives its normal in the frames before. */
    uint32_t last_child, elder_sibling;
} wm_fan;

/* These flags say what happened to a vertex in one frame, compared with the source. */
enum {
    WM_MOVED = 1,
    WM_BENT = 2 /* A triangle at the vertex changed shape or turned, so its stored normal no longer holds. */
};

/* A sample is one frame of a mesh, in model space. Frames in which the mesh stands still share their arrays. */
typedef struct wm_mesh_sample {
    wm_vec3 *positions;
    uint32_t fan_count;
    wm_vec3 *normals; /* Each fan has one. */
    uint8_t *changes; /* Each vertex has its flags. This is NULL when there are no vertex frames to compare with. */
    uint32_t source_frame; /* The sample was compared with this. It is its frame's own, unless it was retimed. */
} wm_mesh_sample;

/* An origin is a place in the source: an imported vertex or corner, within its surface. */
typedef struct wm_origin {
    uint32_t surface, index; /* Both are WM_NONE for what is new. */
} wm_origin;

/* These say how a corner's normal compares with the reference. NEAR is as much as another version of the editor may
 * differ. */
enum { WM_SHADING_UNKNOWN, WM_SHADING_SAME, WM_SHADING_NEAR, WM_SHADING_EDITED };

/* "Corners" are those of its triangles; "polygon corners" are the caller's. */
typedef struct wm_export_mesh {
    const char *label, *name;
    uint32_t source_surface;
    uint32_t vertex_count, corner_count, polygon_corner_count, shader_count;
    const char **shaders;
    uint32_t *triangle_shaders;
    uint32_t *corners, *polygon_corners; /* Each corner has its vertex, and its polygon corner. */
    wm_uv *uvs;                          /* Each polygon corner has one. */
    wm_adjacency adjacency;
    bool has_had_volume, mirrored;

    uint32_t fan_count, sample_count;
    uint32_t unrecognised_count; /* This many of the latest samples in a row were like no frame of the source. */
    wm_fan *fans;
    uint32_t *corner_fans; /* Each polygon corner has one. */
    wm_mesh_sample *samples;

    /* Only a mesh with a skeleton has weights. Those of vertex v, heaviest first, run from weight_starts[v] up to
     * weight_starts[v + 1]. */
    wm_weight *weights;
    uint32_t *weight_starts;

    /* The rest is NULL without a source. */
    wm_origin *marks; /* Each vertex claims to be this imported one. */
    /* wm_claimant_of has an entry here for each imported vertex, from the lowest marked to the highest. */
    uint32_t *claimants;
    uint32_t lowest_marked, claimant_count;
    wm_origin *corner_origins;            /* These are set for the triangles that are in the source too. */
    uint8_t *shading;                     /* Each corner has a WM_SHADING_ value. */
    wm_vec3 *own_positions, *own_normals; /* These hold the latest sample, in the mesh's own space. */
} wm_export_mesh;

typedef struct wm_export_tag {
    const char *label, *name;
    uint32_t source_tag; /* A new tag has WM_NONE. */
} wm_export_tag;

typedef struct wm_export_frame {
    int32_t number;
    uint32_t source_frame; /* This is the nearest frame that the source has. */
    wm_transform *tags;    /* This is NULL until the tags are sampled. */
} wm_export_frame;

struct wm_export {
    wm_arena arena;
    const wm_import *source; /* This is NULL if nothing was imported. */
    uint32_t mesh_count, tag_count, frame_count;
    wm_export_mesh *meshes;
    wm_export_tag *tags;
    wm_export_frame *frames;
    uint64_t sampled_vertex_count, searched_frame_count;
    bool has_moving_mesh; /* Some mesh has looked different from its first sample. */
    struct wm_rig *rig;   /* This is NULL until a skeleton is set. */
};

static inline wm_vec3 wm_fan_normal(const wm_export_mesh *mesh, uint32_t fan, uint32_t frame)
{
    while (fan >= mesh->samples[frame].fan_count)
        fan = mesh->fans[fan].parent;
    return mesh->samples[frame].normals[fan];
}

/* Returns the vertex of the mesh that has the best claim to be this imported vertex of the whole model, or WM_NONE. */
static inline uint32_t wm_claimant_of(const wm_export_mesh *mesh, uint32_t imported)
{
    uint32_t place = imported - mesh->lowest_marked;
    return place < mesh->claimant_count ? mesh->claimants[place] : WM_NONE;
}

/* Returns whether the vertex is the one imported vertex that its mark names, rather than a copy. */
static inline bool wm_is_claimant(const wm_import *source, const wm_export_mesh *mesh, uint32_t vertex)
{
    if (!mesh->marks || mesh->marks[vertex].surface == WM_NONE)
        return false;
    wm_origin mark = mesh->marks[vertex];
    return wm_claimant_of(mesh, source->surfaces[mark.surface].first_vertex + mark.index) == vertex;
}

/* Checks that there is a frame, and that every mesh and tag was sampled in the latest. */
wm_status wm_export_require_samples(const wm_export *exporting, wm_error *err);

#endif
