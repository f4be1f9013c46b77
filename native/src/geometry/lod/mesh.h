/* A mesh whose edges collapse one at a time, each by moving one end onto the other. It knows which moves are sound.
 * What a move costs, and so which comes first, is for its user to say. */
#ifndef WM_LOD_MESH_H
#define WM_LOD_MESH_H

#include "geometry/adjacency.h"
#include "model/model.h"

/* Weighing a point's moves takes the square of its triangles, so a hub waits until its neighbours have thinned. */
enum { WM_LARGEST_FAN = 32 };

typedef struct wm_lod_vertex {
    wm_vec3 position, normal; /* These are for one pose, in which no triangle may turn over. The normal may be zero. */
    wm_uv uv;
    uint32_t surface;
    uint32_t point; /* Vertices that are always in the same place all name the same one of them. */
} wm_lod_vertex;

typedef enum wm_point_kind { WM_POINT_INSIDE, WM_POINT_SEAM, WM_POINT_BORDER, WM_POINT_GONE } wm_point_kind;

/* A point is the vertices that are in one place, which move as one, so that no seam opens. */
typedef struct wm_point {
    wm_point_kind kind;
    /* Both start lists. The list of corners may still have those of dead triangles. */
    uint32_t first_vertex, first_corner;
    uint32_t triangle_count;
} wm_point;

typedef struct wm_edge {
    uint32_t low, high, corner; /* An edge has two points, and the corner where it starts in its triangle. */
} wm_edge;

typedef struct wm_lod_mesh {
    uint32_t vertex_count, corner_count;
    const wm_lod_vertex *vertices;
    wm_point *points;          /* There is one for each vertex. Those that no vertex names are gone from the start. */
    uint32_t *corner_vertices; /* These follow the moves so far. */
    uint32_t *next_corner, *next_vertex;
    uint32_t *targets; /* A vertex that has gone has the one that it moved onto, or WM_NONE if no triangle needed it. */
    uint32_t open_edge_count;
    wm_edge *open_edges; /* Each of these had only one triangle at the start. */
} wm_lod_mesh;

/* Holds the live triangles at a point, each by its corner there, and the other points that they reach. */
typedef struct wm_point_fan {
    uint32_t point;
    uint32_t count, corners[WM_LARGEST_FAN];
    uint32_t neighbour_count, neighbours[2 * WM_LARGEST_FAN];
} wm_point_fan;

/* `arena` says whether it failed. */
wm_lod_mesh wm_lod_mesh_make(const wm_lod_vertex *vertices, uint32_t vertex_count, const uint32_t *triangles,
                             uint32_t triangle_count, wm_arena *arena);

static inline uint32_t wm_point_at(const wm_lod_mesh *mesh, uint32_t corner, uint32_t steps)
{
    return mesh->vertices[mesh->corner_vertices[wm_next_corner(corner, steps)]].point;
}

static inline bool wm_corner_is_live(const wm_lod_mesh *mesh, uint32_t corner)
{
    uint32_t a = wm_point_at(mesh, corner, 0);
    uint32_t b = wm_point_at(mesh, corner, 1);
    uint32_t c = wm_point_at(mesh, corner, 2);
    return a != b && b != c && c != a;
}

/* Returns whether the triangle is still there once `corner` has moved to point `target`. */
static inline bool wm_corner_survives(const wm_lod_mesh *mesh, uint32_t corner, uint32_t target)
{
    return wm_point_at(mesh, corner, 1) != target && wm_point_at(mesh, corner, 2) != target;
}

/* The point has at most WM_LARGEST_FAN triangles. */
void wm_gather_fan(wm_lod_mesh *mesh, uint32_t point, wm_point_fan *fan);
bool wm_fan_reaches(const wm_point_fan *fan, uint32_t point);

/* Returns the vertex at point `target` that shares a triangle with `vertex`, or failing that with one that has its UV.
 * Returns WM_NONE if there is none, or if there are two with different UVs. Moving there would then drag a triangle
 * into another UV island or another surface. */
uint32_t wm_vertex_across(const wm_lod_mesh *mesh, const wm_point_fan *fan, uint32_t vertex, uint32_t target);
/* Returns whether the move would turn a triangle over, or leave a vertex with none across from it. */
bool wm_move_spoils(const wm_lod_mesh *mesh, const wm_point_fan *fan, uint32_t target);
/* Returns whether the move would flatten a tube or a tetrahedron, which is how thin shapes vanish. */
bool wm_move_pinches(wm_lod_mesh *mesh, const wm_point_fan *fan, uint32_t target);

/* Returns 0 only for vertices of one surface that have the same UV. */
float wm_uv_distance(const wm_lod_mesh *mesh, uint32_t a, uint32_t b);

/* Sets the targets of the vertices at the fan's point. `target` is a neighbour, or WM_NONE if the point has none. */
void wm_aim_vertices(wm_lod_mesh *mesh, const wm_point_fan *fan, uint32_t target);
/* Moves those vertices onto their targets. */
void wm_move_point(wm_lod_mesh *mesh, const wm_point_fan *fan);

#endif
