/* Works out the normals that Blender shows on a mesh with custom normals, in any shape of it.
 *
 * The corners at a vertex that smooth edges join are a fan. A fan has a space, made of its mean normal and its first
 * edge, and a custom normal is two angles in that space. So it follows the surface as that bends. As in matrices.c,
 * every step must round as Blender's does.
 *
 * The fans are found once. The shapes are then worked on several at a time, one in each lane, so that the loops
 * vectorise. */
#include "base/arena.h"
#include "base/error.h"
#include "base/maths.h"

#include <stdlib.h>

enum { LANES = 8 };

#define NO_CORNER UINT32_MAX
#define WHOLE_TURN ((float)(2 * WM_PI))
#define PARALLEL (1 - 1e-4f) /* Directions with this cosine cannot span a space. */
#define NO_LENGTH 1e-35f     /* This is a squared length. */

typedef struct points {
    float x[LANES], y[LANES], z[LANES];
} points;

typedef struct corner {
    uint32_t vertex, face;
    uint32_t next, previous; /* These are the corners beside it in its face. */
    uint32_t follower;       /* This is the corner of its fan across the edge to `previous`, or NO_CORNER. */
    bool follows;            /* It is the follower of some corner. */
    bool is_placed;          /* It has been put in a fan. */
} corner;

typedef struct fan {
    const uint32_t *corners;
    uint32_t count;
    bool is_closed;    /* Its last edge is its first, which may be a sharp one. */
    float tilt, swing; /* These are the custom normal's angles, as shares of the space's own, from -1 to 1. */
} fan;

struct wm_custom_normals {
    wm_arena arena;
    uint32_t vertex_count, face_count, corner_count, fan_count;
    corner *corners;
    uint32_t *face_starts; /* One more ends the last face. */
    fan *fans;
    points *positions, *face_normals;
    points *spokes; /* These are the directions of the edges of the fan in hand. */
};

/* ---- Finding the fans ---- */

static bool describe_corners(wm_custom_normals *mesh, const uint32_t *face_sizes, const uint32_t *corner_vertices)
{
    uint32_t start = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        uint32_t size = face_sizes[f];
        if (size < 3 || size > mesh->corner_count - start)
            return false;
        for (uint32_t k = 0; k < size; k++) {
            if (corner_vertices[start + k] >= mesh->vertex_count)
                return false;
            mesh->corners[start + k] = (corner){.vertex = corner_vertices[start + k],
                                                .face = f,
                                                .next = start + (k + 1) % size,
                                                .previous = start + (k + size - 1) % size,
                                                .follower = NO_CORNER};
        }
        mesh->face_starts[f + 1] = start += size;
    }
    return start == mesh->corner_count;
}

typedef struct edge {
    uint32_t use_count;
    uint32_t corners[2]; /* The edge leaves these. */
    bool is_sharp;
} edge;

static void join(corner *corners, uint32_t leaving, uint32_t coming_back)
{
    corners[corners[coming_back].next].follower = leaving;
    corners[leaving].follows = true;
}

/* An edge is smooth only between two faces that run along it in opposite directions. */
static bool link_corners(wm_custom_normals *mesh, const uint32_t *corner_edges, const uint32_t *are_sharp, edge *edges,
                         uint32_t edge_count)
{
    corner *corners = mesh->corners;
    for (uint32_t c = 0; c < mesh->corner_count; c++) {
        if (corner_edges[c] >= edge_count)
            return false;
        edge *used = &edges[corner_edges[c]];
        used->corners[used->use_count++ % 2] = c;
        used->is_sharp |= are_sharp[c] != 0;
    }
    for (const edge *e = edges; e < edges + edge_count; e++) {
        if (e->use_count != 2 || e->is_sharp || corners[e->corners[0]].vertex == corners[e->corners[1]].vertex)
            continue;
        join(corners, e->corners[0], e->corners[1]);
        join(corners, e->corners[1], e->corners[0]);
    }
    return true;
}

/* `members` receives the fan's corners. Its custom normal is the mean of theirs, in whole steps. */
static fan follow_fan(corner *corners, uint32_t first, const int32_t *angles, uint32_t *members)
{
    fan found = {.corners = members};
    int64_t tilt = 0;
    int64_t swing = 0;
    uint32_t c = first;
    do {
        corners[c].is_placed = true;
        members[found.count++] = c;
        tilt += angles[(size_t)2 * c];
        swing += angles[(size_t)2 * c + 1];
        c = corners[c].follower;
    } while (c != NO_CORNER && !corners[c].is_placed);
    const corner *last = &corners[members[found.count - 1]];
    found.is_closed = corners[last->previous].vertex == corners[corners[first].next].vertex;
    tilt /= found.count;
    swing /= found.count;
    found.tilt = (float)tilt / INT16_MAX;
    found.swing = (float)swing / INT16_MAX;
    return found;
}

/* A fan starts at the corner that follows none. One that is smooth all round starts at its lowest corner. */
static void find_fans(wm_custom_normals *mesh, const int32_t *angles, uint32_t *members)
{
    for (int is_ring = 0; is_ring < 2; is_ring++)
        for (uint32_t c = 0; c < mesh->corner_count; c++) {
            if (mesh->corners[c].is_placed || mesh->corners[c].follows != is_ring)
                continue;
            mesh->fans[mesh->fan_count] = follow_fan(mesh->corners, c, angles, members);
            members += mesh->fans[mesh->fan_count++].count;
        }
}

wm_status wm_custom_normals_create(uint32_t vertex_count, uint32_t edge_count, uint32_t face_count,
                                   const uint32_t *face_sizes, uint32_t corner_count, const uint32_t *corner_vertices,
                                   const uint32_t *corner_edges, const uint32_t *are_sharp, const int32_t *angles,
                                   wm_custom_normals **normals, wm_error *err)
{
    *normals = NULL;
    wm_custom_normals *mesh = malloc(sizeof *mesh);
    if (!mesh)
        return wm_out_of_memory(err);
    *mesh = (wm_custom_normals){.vertex_count = vertex_count, .face_count = face_count, .corner_count = corner_count};
    wm_arena *arena = &mesh->arena;
    mesh->corners = WM_NEW(arena, corner, corner_count);
    mesh->face_starts = WM_NEW(arena, uint32_t, (size_t)face_count + 1);
    mesh->fans = WM_NEW(arena, fan, corner_count);
    mesh->positions = WM_NEW(arena, points, vertex_count);
    mesh->face_normals = WM_NEW(arena, points, face_count);
    mesh->spokes = WM_NEW(arena, points, (size_t)corner_count + 1);
    edge *edges = WM_NEW(arena, edge, edge_count);
    uint32_t *members = WM_NEW(arena, uint32_t, corner_count);

    wm_status status = arena->failed ? wm_out_of_memory(err) : WM_OK;
    if (status == WM_OK && !(describe_corners(mesh, face_sizes, corner_vertices) &&
                             link_corners(mesh, corner_edges, are_sharp, edges, edge_count)))
        status = wm_fail(err, WM_ERR_ARGUMENT, "the faces do not match the corners, or a corner is out of range");
    if (status != WM_OK) {
        wm_custom_normals_free(mesh);
        return status;
    }
    find_fans(mesh, angles, members);
    *normals = mesh;
    return WM_OK;
}

void wm_custom_normals_free(wm_custom_normals *normals)
{
    if (normals)
        wm_arena_free(&normals->arena);
    free(normals);
}

/* ---- One lane. Nothing here branches, or it would not vectorise. ---- */

static inline wm_vec3 get(const points *from, int lane)
{
    return (wm_vec3){from->x[lane], from->y[lane], from->z[lane]};
}

static inline void put(points *to, int lane, wm_vec3 point)
{
    to->x[lane] = point.x;
    to->y[lane] = point.y;
    to->z[lane] = point.z;
}

/* A vector of no length is given an infinite one, so that dividing by it leaves zero. */
static inline float divisor_of(wm_vec3 v)
{
    float squared = wm_dot(v, v);
    return sqrtf(squared) + (squared > NO_LENGTH ? 0 : INFINITY);
}

static inline wm_vec3 unit(wm_vec3 v)
{
    float length = divisor_of(v);
    return (wm_vec3){v.x / length, v.y / length, v.z / length};
}

/* Custom normals are stored against this rough arc cosine, so a better one would read them wrongly. */
static inline float rough_angle(wm_vec3 a, wm_vec3 b)
{
    float cosine = wm_dot(a, b);
    float lack = 1 - fabsf(cosine);
    float size = 1 - (lack + fabsf(lack)) / 2; /* This is at most 1. */
    float series = 1.5707963267f + size * (-0.213300989f + size * (0.077980478f + size * -0.02164095f));
    return fabsf((cosine < 0 ? (float)WM_PI : 0) - sqrtf(1 - size) * series);
}

static inline wm_vec3 level_part(wm_vec3 direction, wm_vec3 up)
{
    return unit(wm_subtract(direction, wm_scale(up, wm_dot(direction, up))));
}

/* ---- All the lanes ---- */

/* This is Newell's method. A face with no area points up. */
static points normal_of_face(const wm_custom_normals *mesh, uint32_t face)
{
    points sum = {0};
    for (uint32_t c = mesh->face_starts[face]; c < mesh->face_starts[face + 1]; c++) {
        const points *from = &mesh->positions[mesh->corners[mesh->corners[c].previous].vertex];
        const points *to = &mesh->positions[mesh->corners[c].vertex];
        for (int lane = 0; lane < LANES; lane++) {
            wm_vec3 gap = wm_subtract(get(from, lane), get(to, lane));
            wm_vec3 both = wm_add(get(from, lane), get(to, lane));
            put(&sum, lane, wm_add(get(&sum, lane), (wm_vec3){gap.y * both.z, gap.z * both.x, gap.x * both.y}));
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        float factor = 1 / divisor_of(get(&sum, lane));
        put(&sum, lane, wm_add(wm_scale(get(&sum, lane), factor), (wm_vec3){0, 0, factor == 0 ? 1.0f : 0}));
    }
    return sum;
}

static points direction_between(const wm_custom_normals *mesh, uint32_t start, uint32_t end)
{
    const points *from = &mesh->positions[mesh->corners[start].vertex];
    const points *to = &mesh->positions[mesh->corners[end].vertex];
    points direction;
    for (int lane = 0; lane < LANES; lane++)
        put(&direction, lane, unit(wm_subtract(get(to, lane), get(from, lane))));
    return direction;
}

/* Corner k of the fan lies between spokes k and k + 1. */
static void find_spokes(wm_custom_normals *mesh, const fan *f)
{
    for (uint32_t k = 0; k < f->count; k++)
        mesh->spokes[k] = direction_between(mesh, f->corners[k], mesh->corners[f->corners[k]].next);
    uint32_t last = f->corners[f->count - 1];
    mesh->spokes[f->count] =
        f->is_closed ? mesh->spokes[0] : direction_between(mesh, last, mesh->corners[last].previous);
}

/* Each face counts as much as its angle at the vertex. */
static points mean_normal(const wm_custom_normals *mesh, const fan *f)
{
    if (f->count == 1)
        return mesh->face_normals[mesh->corners[f->corners[0]].face];
    points sum = {0};
    for (uint32_t k = 0; k < f->count; k++) {
        const points *face = &mesh->face_normals[mesh->corners[f->corners[k]].face];
        const points *spokes = &mesh->spokes[k];
        for (int lane = 0; lane < LANES; lane++) {
            float angle = rough_angle(get(&spokes[0], lane), get(&spokes[1], lane));
            put(&sum, lane, wm_add(get(&sum, lane), wm_scale(get(face, lane), angle)));
        }
    }
    for (int lane = 0; lane < LANES; lane++)
        put(&sum, lane, unit(get(&sum, lane)));
    return sum;
}

typedef struct fan_space {
    points up, forward, left;
    float tilt[LANES];     /* This is the mean angle from `up` to the spokes. */
    float swing[LANES];    /* This is the angle about `up` from the first spoke to the last. */
    float steepest[LANES]; /* This is the larger cosine of those two spokes with `up`. */
} fan_space;

static fan_space space_of(const wm_custom_normals *mesh, const fan *f)
{
    fan_space space = {.up = mean_normal(mesh, f)};
    uint32_t spoke_count = f->is_closed ? f->count : f->count + 1;
    for (const points *spoke = mesh->spokes; spoke < mesh->spokes + spoke_count; spoke++)
        for (int lane = 0; lane < LANES; lane++)
            space.tilt[lane] += rough_angle(get(spoke, lane), get(&space.up, lane));

    const points *first = mesh->spokes;
    const points *last = &mesh->spokes[f->count];
    for (int lane = 0; lane < LANES; lane++) {
        wm_vec3 up = get(&space.up, lane);
        wm_vec3 forward = level_part(get(first, lane), up);
        wm_vec3 left = unit(wm_cross(up, forward));
        wm_vec3 end = level_part(get(last, lane), up);
        float swing = fabsf((wm_dot(left, end) < 0 ? WHOLE_TURN : 0) - rough_angle(forward, end));
        put(&space.forward, lane, forward);
        put(&space.left, lane, left);
        space.tilt[lane] /= (float)spoke_count;
        space.swing[lane] = wm_max(swing, wm_dot(forward, end) < PARALLEL ? 0 : WHOLE_TURN);
        space.steepest[lane] = wm_max(fabsf(wm_dot(get(first, lane), up)), fabsf(wm_dot(get(last, lane), up)));
    }
    return space;
}

/* A negative share is of the rest of the circle. */
static float angle_of_share(float share, float whole)
{
    return (share > 0 ? whole : WHOLE_TURN - whole) * share;
}

/* A fan that has no space has no normal either. */
static wm_vec3 custom_normal(const fan *f, const fan_space *space, int lane)
{
    if (space->steepest[lane] >= PARALLEL)
        return (wm_vec3){0};
    wm_vec3 up = get(&space->up, lane);
    if (f->tilt == 0 || space->tilt[lane] == 0 || space->swing[lane] == 0)
        return up;
    float tilt = angle_of_share(f->tilt, space->tilt[lane]);
    float swing = angle_of_share(f->swing, space->swing[lane]);
    float level = sinf(tilt);
    wm_vec3 normal = wm_add(wm_scale(up, cosf(tilt)), wm_scale(get(&space->forward, lane), level * cosf(swing)));
    return wm_add(normal, wm_scale(get(&space->left, lane), level * sinf(swing)));
}

static void derive_lanes(wm_custom_normals *mesh, int lane_count, const wm_vec3 *positions, wm_vec3 *normals)
{
    for (int lane = 0; lane < lane_count; lane++)
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            put(&mesh->positions[v], lane, positions[(size_t)lane * mesh->vertex_count + v]);
    for (uint32_t face = 0; face < mesh->face_count; face++)
        mesh->face_normals[face] = normal_of_face(mesh, face);
    for (const fan *f = mesh->fans; f < mesh->fans + mesh->fan_count; f++) {
        find_spokes(mesh, f);
        fan_space space = space_of(mesh, f);
        for (int lane = 0; lane < lane_count; lane++) {
            wm_vec3 normal = custom_normal(f, &space, lane);
            for (uint32_t k = 0; k < f->count; k++)
                normals[(size_t)lane * mesh->corner_count + f->corners[k]] = normal;
        }
    }
}

wm_status wm_custom_normals_derive(wm_custom_normals *normals, uint32_t frame_count, const float *positions,
                                   float *corner_normals, size_t float_count, wm_error *err)
{
    wm_status status = wm_require_room(float_count, (size_t)3 * frame_count * normals->corner_count, err);
    for (size_t first = 0; first < frame_count && status == WM_OK; first += LANES) {
        int lane_count = frame_count - first < LANES ? (int)(frame_count - first) : LANES;
        derive_lanes(normals, lane_count, (const wm_vec3 *)positions + first * normals->vertex_count,
                     (wm_vec3 *)corner_normals + first * normals->corner_count);
    }
    return status;
}
