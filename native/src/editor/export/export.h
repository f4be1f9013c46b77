/* A scene as it was sampled, and how it corresponds to the model that it was imported from. */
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

/* The corners at one vertex whose normals have been the same in every frame. Fan v starts with all those of vertex v.
 */
typedef struct wm_fan {
    uint32_t leader; /* the polygon corner that gives its normal; WM_NONE at a loose vertex */
    uint32_t parent; /* the fan that it split from, which gives its normal in the frames before */
    uint32_t last_child, elder_sibling;
} wm_fan;

/* What happened to a vertex in one frame, against the source. */
enum {
    WM_MOVED = 1,
    WM_BENT = 2 /* a triangle at it changed shape or turned, so its stored normal no longer holds */
};

/* One frame of a mesh, in model space. Frames in which the mesh stands still share their arrays. */
typedef struct wm_mesh_sample {
    wm_vec3 *positions;
    uint32_t fan_count;
    wm_vec3 *normals;      /* each fan's */
    uint8_t *changes;      /* each vertex's; NULL when there are no vertex frames to compare with */
    uint32_t source_frame; /* what it was compared with: its frame's, unless it was retimed */
} wm_mesh_sample;

/* A place in the source: an imported vertex or corner, within its surface. */
typedef struct wm_origin {
    uint32_t surface, index; /* WM_NONE for what is new */
} wm_origin;

/* How a corner's normal compares with the reference. NEAR is as much as another version of the editor may differ. */
enum { WM_SHADING_UNKNOWN, WM_SHADING_SAME, WM_SHADING_NEAR, WM_SHADING_EDITED };

/* "Corners" are those of its triangles; "polygon corners" are the caller's. */
typedef struct wm_export_mesh {
    const char *label, *name;
    uint32_t source_surface;
    uint32_t vertex_count, corner_count, polygon_corner_count, shader_count;
    const char **shaders;
    uint32_t *triangle_shaders;
    uint32_t *corners, *polygon_corners; /* each corner: its vertex, and its polygon corner */
    wm_uv *uvs;                          /* each polygon corner's */
    wm_adjacency adjacency;
    bool has_had_volume, mirrored;

    uint32_t fan_count, sample_count;
    uint32_t unrecognised_count; /* of the latest samples, how many in a row were like no frame of the source */
    wm_fan *fans;
    uint32_t *corner_fans; /* each polygon corner's */
    wm_mesh_sample *samples;

    /* With a skeleton. Those of vertex v, heaviest first, run from weight_starts[v] up to weight_starts[v + 1]. */
    wm_weight *weights;
    uint32_t *weight_starts;

    /* The rest is NULL without a source. */
    wm_origin *marks;    /* each vertex: what it claims to be */
    uint32_t *claimants; /* for wm_claimant_of: each imported vertex from the lowest marked to the highest */
    uint32_t lowest_marked, claimant_count;
    wm_origin *corner_origins;            /* each corner of a triangle that is in the source too */
    uint8_t *shading;                     /* each corner: a WM_SHADING_ value */
    wm_vec3 *own_positions, *own_normals; /* the latest sample, in the mesh's own space */
} wm_export_mesh;

typedef struct wm_export_tag {
    const char *label, *name;
    uint32_t source_tag; /* or WM_NONE */
} wm_export_tag;

typedef struct wm_export_frame {
    int32_t number;
    uint32_t source_frame; /* the nearest that the source has */
    wm_transform *tags;    /* NULL until sampled */
} wm_export_frame;

struct wm_export {
    wm_arena arena;
    const wm_import *source; /* or NULL */
    uint32_t mesh_count, tag_count, frame_count;
    wm_export_mesh *meshes;
    wm_export_tag *tags;
    wm_export_frame *frames;
    uint64_t sampled_vertex_count, searched_frame_count;
    bool has_moving_mesh; /* some mesh has looked different from its first sample */
    struct wm_rig *rig;   /* or NULL */
};

static inline wm_vec3 wm_fan_normal(const wm_export_mesh *mesh, uint32_t fan, uint32_t frame)
{
    while (fan >= mesh->samples[frame].fan_count)
        fan = mesh->fans[fan].parent;
    return mesh->samples[frame].normals[fan];
}

/* The vertex of the mesh that best is this imported vertex of the whole model, or WM_NONE. */
static inline uint32_t wm_claimant_of(const wm_export_mesh *mesh, uint32_t imported)
{
    uint32_t place = imported - mesh->lowest_marked;
    return place < mesh->claimant_count ? mesh->claimants[place] : WM_NONE;
}

/* Whether the vertex is the one imported vertex that its mark names, rather than a copy. */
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
