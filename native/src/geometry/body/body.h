/* A body is a humanoid's bones and the meshes that they move, in one pose. */
#ifndef WM_BODY_H
#define WM_BODY_H

#include "geometry/humanoid/humanoid.h"

/* As in an MDS, each weight has a point of its own, and the vertex is their weighted sum. Posing a body therefore
 * loses nothing. */
typedef struct wm_body_weight {
    uint32_t vertex, bone;
    float weight;
    wm_vec3 point;
} wm_body_weight;

typedef struct wm_body_part {
    uint32_t vertex_count, weight_count, triangle_count;
    wm_body_weight *weights; /* They are sorted by vertex. Each vertex has some, and they add up to 1. */
    uint32_t *triangles;
} wm_body_part;

struct wm_body {
    wm_arena arena;
    uint32_t bone_count, mesh_count;
    wm_named_bone *bones;
    wm_humanoid humanoid;
    uint32_t *leaders; /* Each bone goes with this bone, which has a role. A bone with a role leads itself. */
    wm_body_part *meshes;
};

/* Copies the bones, and finds their roles. */
wm_status wm_body_of_bones(const wm_named_bone *bones, uint32_t count, wm_body **body, wm_error *err);
/* Takes a mesh whose arrays are in the body's arena. */
wm_status wm_body_keep_mesh(wm_body *body, wm_body_part mesh, wm_error *err);
void wm_body_positions(const wm_body_part *mesh, wm_vec3 *positions);
wm_status wm_require_points(const wm_vec3 *points, size_t count, wm_error *err);

static inline wm_vec3 wm_body_joint(const wm_body *body, wm_role role)
{
    return body->bones[wm_humanoid_bone(&body->humanoid, role)].head;
}

/* These are heights along the body's own up axis, from the origin of its space. */
typedef struct wm_stature {
    float soles[WM_SIDE_COUNT], crown;
} wm_stature;

/* Measures the meshes. What the hands hold does not count. */
wm_stature wm_body_stature(const wm_body *body);

#endif
