#include "geometry/lod/animated.h"

#include "geometry/decode.h"

#include <stdlib.h>

/* Rounding may have parted the two sides of a seam by this much along each axis. Two surfaces of an MDC may also have
 * been rounded from different bases. */
#define SEAM_GAP WM_POSITION_STEP
#define DELTA_SEAM_GAP (WM_DELTA_STEP + WM_POSITION_STEP)

/* A vertex is compared with this many of the points before it. Exact copies sort next to each other. */
enum { MOST_POINTS_TRIED = 64 };

uint32_t wm_count_triangles(const wm_model *model)
{
    uint32_t count = 0;
    for (uint32_t s = 0; s < model->surface_count; s++)
        count += model->surfaces[s].triangle_count;
    return count;
}

static void join_surfaces(wm_animated_mesh *mesh)
{
    uint32_t *corner = mesh->triangles;
    for (uint32_t s = 0, first = 0; s < mesh->model->surface_count; s++) {
        const wm_surface *surface = &mesh->model->surfaces[s];
        for (uint32_t c = 0; c < 3 * surface->triangle_count; c++)
            *corner++ = first + surface->triangles[c];
        for (uint32_t v = 0; v < surface->vertex_count; v++)
            mesh->vertices[first++] = (wm_lod_vertex){.uv = wm_decode_uv(surface->uvs[v]), .surface = s};
    }
}

/* ---- Choosing poses ---- */

typedef struct range {
    float least, most;
} range;

typedef struct poser {
    wm_animated_mesh *mesh;
    wm_decoder decoder;
    wm_vec3 *positions, *normals; /* These hold one frame of every surface. */
    range *sizes;                 /* Each triangle has had these sizes in the poses so far. */
} poser;

/* `normals` may be NULL. */
static void decode_frame(poser *p, uint32_t frame, wm_vec3 *normals)
{
    const wm_model *model = p->mesh->model;
    for (uint32_t s = 0, first = 0; s < model->surface_count; first += model->surfaces[s++].vertex_count)
        wm_decode_surface(&p->decoder, s, frame, p->positions + first, normals ? normals + first : NULL);
}

/* The size changes when a triangle stretches, as it does at a joint, but not when it only moves or turns. */
static inline float triangle_size(const poser *p, size_t triangle)
{
    const uint32_t *corners = p->mesh->triangles + 3 * triangle;
    wm_vec3 a = p->positions[corners[0]];
    wm_vec3 b = p->positions[corners[1]];
    wm_vec3 c = p->positions[corners[2]];
    return sqrtf(wm_distance_squared(a, b) + wm_distance_squared(b, c) + wm_distance_squared(c, a));
}

/* Returns the frame, from `first` up to `end`, whose triangles are furthest outside the sizes that they have had. */
static uint32_t most_novel_frame(poser *p, uint32_t first, uint32_t end)
{
    uint32_t chosen = first;
    float most = 0;
    for (uint32_t f = first; f < end; f++) {
        decode_frame(p, f, NULL);
        float novelty = 0;
        for (uint32_t t = 0; t < p->mesh->triangle_count; t++) {
            float size = triangle_size(p, t);
            float excess = wm_max(0, wm_max(p->sizes[t].least - size, size - p->sizes[t].most));
            novelty += excess * excess;
        }
        chosen = novelty > most ? f : chosen;
        most = wm_max(most, novelty);
    }
    return chosen;
}

static void add_pose(poser *p, uint32_t pose, uint32_t frame)
{
    decode_frame(p, frame, p->normals);
    for (uint32_t v = 0; v < p->mesh->vertex_count; v++) {
        wm_track *track = &p->mesh->tracks[v];
        track->x[pose] = p->positions[v].x;
        track->y[pose] = p->positions[v].y;
        track->z[pose] = p->positions[v].z;
    }
    for (uint32_t t = 0; t < p->mesh->triangle_count; t++) {
        float size = triangle_size(p, t);
        p->sizes[t].least = pose == 0 ? size : wm_min(p->sizes[t].least, size);
        p->sizes[t].most = wm_max(p->sizes[t].most, size);
    }
}

static void place_vertices(const poser *p)
{
    wm_vec3 mins = p->positions[0];
    wm_vec3 maxs = mins;
    for (uint32_t v = 0; v < p->mesh->vertex_count; v++) {
        wm_vec3 at = p->positions[v];
        p->mesh->vertices[v].position = at;
        p->mesh->vertices[v].normal = p->normals[v];
        mins = (wm_vec3){wm_min(mins.x, at.x), wm_min(mins.y, at.y), wm_min(mins.z, at.z)};
        maxs = (wm_vec3){wm_max(maxs.x, at.x), wm_max(maxs.y, at.y), wm_max(maxs.z, at.z)};
    }
    p->mesh->size = wm_length(wm_subtract(maxs, mins));
}

/* No sizes are known at first, so pose 0 is the frame with the largest triangles, and not one that hides a part by
 * shrinking it. Each other pose comes from its own stretch of the animation. */
static void choose_poses(poser *p)
{
    const uint32_t stretch_count = WM_TRACK_POSES - 1;
    uint32_t frame_count = p->mesh->model->frame_count;
    add_pose(p, 0, most_novel_frame(p, 0, frame_count));
    place_vertices(p);
    for (uint32_t i = 0; i < stretch_count; i++)
        add_pose(p, i + 1, most_novel_frame(p, i * frame_count / stretch_count, (i + 1) * frame_count / stretch_count));
}

/* ---- Finding points ---- */

typedef struct sorted_vertex {
    float key; /* This is a mean of its coordinates, so the keys of two vertices are no further apart than they are. */
    uint32_t joined, in_surface;
    const wm_surface *surface;
} sorted_vertex;

static float key_of(const wm_track *track)
{
    double sum = 0;
    for (int pose = 0; pose < WM_TRACK_POSES; pose++) /* Uneven shares keep the rows of a grid apart. */
        sum += 0.4871 * track->x[pose] + 0.3163 * track->y[pose] + 0.1966 * track->z[pose];
    return (float)(sum / WM_TRACK_POSES);
}

static int by_key(const void *a, const void *b)
{
    const sorted_vertex *left = a;
    const sorted_vertex *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->joined > right->joined) - (left->joined < right->joined);
}

static wm_vec3 position_in(const sorted_vertex *vertex, uint32_t frame)
{
    const wm_delta *deltas = wm_frame_delta(vertex->surface, frame);
    return wm_decode_position(wm_frame_base(vertex->surface, frame) + vertex->in_surface,
                              deltas ? deltas + vertex->in_surface : NULL);
}

static bool always_meet(const sorted_vertex *a, const sorted_vertex *b, uint32_t frame_count)
{
    bool has_deltas = a->surface->delta_count > 0 || b->surface->delta_count > 0;
    float gap = has_deltas && a->surface != b->surface ? DELTA_SEAM_GAP : SEAM_GAP;
    for (uint32_t f = 0; f < frame_count; f++)
        if (wm_axis_distance(position_in(a, f), position_in(b, f)) > gap)
            return false;
    return true;
}

static void find_points(wm_animated_mesh *mesh, sorted_vertex *sorted)
{
    const wm_model *model = mesh->model;
    for (uint32_t s = 0, joined = 0; s < model->surface_count; s++)
        for (uint32_t v = 0; v < model->surfaces[s].vertex_count; v++, joined++)
            sorted[joined] = (sorted_vertex){key_of(&mesh->tracks[joined]), joined, v, &model->surfaces[s]};
    qsort(sorted, mesh->vertex_count, sizeof *sorted, by_key);

    uint32_t point_count = 0; /* The vertices that start a point gather at the front of `sorted`. */
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        sorted_vertex vertex = sorted[i];
        uint32_t point = vertex.joined;
        for (uint32_t back = 1; back <= point_count && back <= MOST_POINTS_TRIED && point == vertex.joined; back++) {
            const sorted_vertex *earlier = &sorted[point_count - back];
            if (vertex.key - earlier->key > DELTA_SEAM_GAP)
                break;
            if (always_meet(&vertex, earlier, model->frame_count))
                point = earlier->joined;
        }
        mesh->vertices[vertex.joined].point = point;
        if (point == vertex.joined)
            sorted[point_count++] = vertex;
    }
}

wm_animated_mesh wm_animated_mesh_make(const wm_model *model, wm_arena *arena)
{
    uint32_t vertex_count = wm_model_vertex_count(model);
    uint32_t triangle_count = wm_count_triangles(model);
    wm_animated_mesh mesh = {.model = model,
                             .vertex_count = vertex_count,
                             .triangle_count = triangle_count,
                             .vertices = WM_NEW(arena, wm_lod_vertex, vertex_count),
                             .tracks = WM_NEW(arena, wm_track, vertex_count),
                             .triangles = WM_NEW(arena, uint32_t, (size_t)3 * triangle_count)};
    poser p = {.mesh = &mesh,
               .decoder = wm_decoder_make(model, arena),
               .positions = WM_NEW(arena, wm_vec3, vertex_count),
               .normals = WM_NEW(arena, wm_vec3, vertex_count),
               .sizes = WM_NEW(arena, range, triangle_count)};
    sorted_vertex *sorted = WM_NEW(arena, sorted_vertex, vertex_count);
    if (arena->failed)
        return mesh;
    join_surfaces(&mesh);
    choose_poses(&p);
    find_points(&mesh, sorted);
    return mesh;
}
