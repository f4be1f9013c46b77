#include "geometry/lod/simplify.h"

#include "geometry/lod/queue.h"
#include "geometry/lod/samples.h"

typedef struct simplifier {
    wm_lod_mesh *mesh;
    wm_samples samples;
    wm_queue queue;
    float largest_error;
    uint32_t *targets; /* Each point has the neighbour that it moves to most cheaply. */
    bool *is_stale;    /* Each point's triangles may have changed since it was weighed. */
    uint32_t triangle_count, *surface_triangle_counts;
} simplifier;

static uint32_t *count_of_surface_at(const simplifier *s, uint32_t corner)
{
    return &s->surface_triangle_counts[s->mesh->vertices[s->mesh->corner_vertices[corner]].surface];
}

static uint32_t count_dying(const simplifier *s, const wm_point_fan *fan, uint32_t target)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < fan->count; i++)
        count += !wm_corner_survives(s->mesh, fan->corners[i], target);
    return count;
}

/* Every surface keeps a triangle, because it may be all that shows its shader. */
static bool may_empty_a_surface(const simplifier *s, const wm_point_fan *fan, uint32_t target)
{
    uint32_t dying_count = count_dying(s, fan, target);
    for (const uint32_t *corner = fan->corners; corner < fan->corners + fan->count; corner++)
        if (!wm_corner_survives(s->mesh, *corner, target) && *count_of_surface_at(s, *corner) <= dying_count)
            return true;
    return false;
}

/* A border stays a border, because another model may meet it, as a head meets a neck. */
static bool may_move(const simplifier *s, const wm_point_fan *fan, uint32_t target)
{
    const wm_point *points = s->mesh->points;
    if (points[fan->point].kind == WM_POINT_BORDER && points[target].kind != WM_POINT_BORDER)
        return false;
    return !wm_move_spoils(s->mesh, fan, target) && !may_empty_a_surface(s, fan, target);
}

/* Sets the point's target, and returns what moving there costs. */
static float choose_move(simplifier *s, uint32_t point)
{
    if (s->mesh->points[point].kind == WM_POINT_GONE || s->mesh->points[point].triangle_count > WM_LARGEST_FAN)
        return INFINITY;
    wm_point_fan fan;
    wm_gather_fan(s->mesh, point, &fan);
    float least = INFINITY;
    for (const uint32_t *target = fan.neighbours; target < fan.neighbours + fan.neighbour_count; target++) {
        if (!may_move(s, &fan, *target))
            continue;
        float cost = wm_move_cost(&s->samples, &fan, *target, least, s->largest_error);
        if (cost < least) {
            least = cost;
            s->targets[point] = *target;
        }
    }
    return least;
}

static void weigh(simplifier *s, uint32_t point)
{
    wm_queue_set(&s->queue, point, choose_move(s, point));
    s->is_stale[point] = false;
}

static void move_point(simplifier *s, const wm_point_fan *fan, uint32_t target)
{
    s->triangle_count -= count_dying(s, fan, target);
    for (uint32_t i = 0; i < fan->count; i++)
        *count_of_surface_at(s, fan->corners[i]) -= !wm_corner_survives(s->mesh, fan->corners[i], target);
    wm_move_samples(&s->samples, fan, target);
    wm_aim_vertices(s->mesh, fan, target);
    wm_move_point(s->mesh, fan);
    weigh(s, fan->point);
    /* A move seldom makes the next one cheaper, so a neighbour is weighed again only when its turn comes. */
    for (const uint32_t *point = fan->neighbours; point < fan->neighbours + fan->neighbour_count; point++) {
        s->is_stale[*point] = true;
        if (s->queue.costs[*point] == INFINITY)
            weigh(s, *point);
    }
}

static void move_points(simplifier *s, uint32_t triangle_count)
{
    for (uint32_t point = 0; point < s->mesh->vertex_count; point++)
        weigh(s, point);
    while (s->triangle_count > triangle_count) {
        uint32_t point = wm_queue_cheapest(&s->queue);
        if (s->queue.costs[point] == INFINITY)
            return;
        if (s->is_stale[point]) {
            weigh(s, point);
            continue;
        }
        wm_point_fan fan;
        wm_gather_fan(s->mesh, point, &fan);
        if (may_empty_a_surface(s, &fan, s->targets[point])) /* Moves anywhere on the surface can bring this about. */
            weigh(s, point);
        else
            move_point(s, &fan, s->targets[point]);
    }
}

wm_lod_mesh wm_simplify(const wm_animated_mesh *full, uint32_t triangle_count, float largest_error, wm_arena *arena)
{
    wm_lod_mesh mesh =
        wm_lod_mesh_make(full->vertices, full->vertex_count, full->triangles, full->triangle_count, arena);
    simplifier s = {.mesh = &mesh,
                    .samples = wm_samples_make(full, &mesh, arena),
                    .queue = wm_queue_make(full->vertex_count, arena),
                    .largest_error = largest_error,
                    .targets = WM_NEW(arena, uint32_t, full->vertex_count),
                    .is_stale = WM_NEW(arena, bool, full->vertex_count),
                    .surface_triangle_counts = WM_NEW(arena, uint32_t, full->model->surface_count)};
    if (arena->failed)
        return mesh;
    for (uint32_t corner = 0; corner < mesh.corner_count; corner += 3)
        if (wm_corner_is_live(&mesh, corner)) {
            s.triangle_count++;
            ++*count_of_surface_at(&s, corner);
        }
    move_points(&s, triangle_count);
    return mesh;
}
