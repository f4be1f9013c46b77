/* Collapses edges in order of quadric error (Garland and Heckbert, 1997), each onto a vertex that is already there. The
 * game may stop after any one vertex, so the two sides of a UV seam cannot move together, and two surfaces do not keep
 * step at all. So the points inside UV islands go first, until that would spoil the shape, which is where min_lod stops
 * the game. Seams go next, and borders last. */
#include "geometry/lod/collapse.h"

#include "geometry/decode.h"
#include "geometry/lod/mesh.h"
#include "geometry/lod/queue.h"

#include <float.h>

/* The game is stopped at this error, which is a share of the surface's size. */
#define LARGEST_ERROR 0.04f
/* This share of a move's squared length counts as error even along a plane, for the texture and shading on it. */
#define SLIDING_COST 0.005f

/* A quadric is the weighted sum of squared distances from some planes. It holds the upper half of a symmetric 4 x 4
 * matrix. */
typedef struct quadric {
    double terms[10];
} quadric;

typedef struct point {
    uint32_t target;
    double weight;
    quadric quadrics[WM_LOD_POSES];
} point;

typedef struct reducer {
    wm_lod_mesh mesh;
    const wm_posed_vertex *vertices;
    point *points;
    wm_queue queue;
    wm_point_kind movable; /* This kind may move, and so may the kinds before it. */
    uint32_t remaining;    /* This many vertices are left. */
    wm_collapses plan;
} reducer;

static wm_vec3 position(const reducer *r, uint32_t p, int pose)
{
    return r->vertices[p].positions[pose];
}

/* Its length is twice the triangle's area. */
static wm_vec3 face_normal(const reducer *r, uint32_t corner, int pose)
{
    wm_vec3 tip = position(r, wm_point_at(&r->mesh, corner, 0), pose);
    return wm_cross(wm_subtract(position(r, wm_point_at(&r->mesh, corner, 1), pose), tip),
                    wm_subtract(position(r, wm_point_at(&r->mesh, corner, 2), pose), tip));
}

/* ---- Quadrics ---- */

static void add_plane(point *p, int pose, wm_vec3 normal, wm_vec3 on_plane, double weight)
{
    wm_vec3 unit = wm_normalise(normal);
    double plane[4] = {unit.x, unit.y, unit.z, 0};
    double *term = p->quadrics[pose].terms;
    plane[3] = -(plane[0] * on_plane.x + plane[1] * on_plane.y + plane[2] * on_plane.z);
    for (int row = 0; row < 4; row++)
        for (int column = row; column < 4; column++)
            *term++ += (row == column ? 1 : 2) * weight * plane[row] * plane[column];
    p->weight += weight;
}

static double quadric_error(const quadric *q, wm_vec3 at)
{
    const double *t = q->terms;
    const double x = at.x;
    const double y = at.y;
    const double z = at.z;
    return x * (t[0] * x + t[1] * y + t[2] * z + t[3]) + y * (t[4] * y + t[5] * z + t[6]) + z * (t[7] * z + t[8]) +
           t[9];
}

static void add_quadrics(point *to, const point *from)
{
    to->weight += from->weight;
    for (int pose = 0; pose < WM_LOD_POSES; pose++)
        for (size_t i = 0; i < WM_COUNT_OF(to->quadrics[pose].terms); i++)
            to->quadrics[pose].terms[i] += from->quadrics[pose].terms[i];
}

/* ---- Choosing a move ---- */

/* The result is a mean squared distance. */
static float shape_error(const reducer *r, uint32_t p, uint32_t target)
{
    const point *moving = &r->points[p];
    double error = 0;
    for (int pose = 0; pose < WM_LOD_POSES; pose++)
        error += quadric_error(&moving->quadrics[pose], position(r, target, pose));
    return moving->weight > 0 ? (float)fmin(fabs(error) / moving->weight, FLT_MAX) : 0;
}

/* Sets the point's target, and returns what moving there costs. */
static float choose_move(reducer *r, uint32_t p)
{
    if (r->mesh.points[p].kind > r->movable || r->mesh.points[p].triangle_count > WM_LARGEST_FAN)
        return INFINITY;
    wm_point_fan fan;
    wm_gather_fan(&r->mesh, p, &fan);
    float least = fan.count > 0 ? INFINITY : 0;
    r->points[p].target = WM_NONE;
    for (uint32_t i = 0; i < fan.neighbour_count; i++) {
        uint32_t target = fan.neighbours[i];
        float move = wm_distance_squared(position(r, p, 0), position(r, target, 0));
        float cost = shape_error(r, p, target) + SLIDING_COST * move;
        if (cost < least && (wm_move_spoils(&r->mesh, &fan, target) || wm_move_pinches(&r->mesh, &fan, target)))
            cost += r->movable == WM_POINT_INSIDE ? INFINITY : move; /* Below min_lod, the map must go on somehow. */
        if (cost < least) {
            least = cost;
            r->points[p].target = target;
        }
    }
    return least;
}

static void weigh(reducer *r, uint32_t p)
{
    wm_queue_set(&r->queue, p, choose_move(r, p));
}

/* ---- Making a move ---- */

static void remove_vertex(reducer *r, uint32_t vertex)
{
    r->plan.order[--r->remaining] = vertex;
}

/* Vertices that differ only in their normals join the first of them, which then moves alone, so nothing opens. */
static void remove_vertices(reducer *r, uint32_t p)
{
    uint32_t first = r->mesh.points[p].first_vertex;
    for (uint32_t v = r->mesh.next_vertex[first]; v != WM_NONE; v = r->mesh.next_vertex[v]) {
        if (wm_uv_distance(&r->mesh, v, first) == 0)
            r->mesh.targets[v] = first;
        remove_vertex(r, v);
    }
    remove_vertex(r, first);
}

static void move_point(reducer *r, uint32_t p)
{
    uint32_t target = r->points[p].target;
    wm_point_fan fan;
    wm_gather_fan(&r->mesh, p, &fan);
    wm_aim_vertices(&r->mesh, &fan, target);
    remove_vertices(r, p);
    wm_move_point(&r->mesh, &fan);
    if (target != WM_NONE)
        add_quadrics(&r->points[target], &r->points[p]);
    weigh(r, p);
    for (uint32_t i = 0; i < fan.neighbour_count; i++)
        weigh(r, fan.neighbours[i]);
}

static void move_points(reducer *r, wm_point_kind movable, float largest_cost)
{
    r->movable = movable;
    for (uint32_t p = 0; p < r->mesh.vertex_count; p++)
        weigh(r, p);
    for (;;) {
        uint32_t p = wm_queue_cheapest(&r->queue);
        if (r->queue.costs[p] >= largest_cost)
            return;
        float cost = choose_move(r, p); /* A move beyond its neighbours may have made this one a pinch. */
        if (cost > r->queue.costs[p])
            wm_queue_set(&r->queue, p, cost);
        else
            move_point(r, p);
    }
}

/* ---- Setting out ---- */

/* Adds a plane that stands upright on the edge, which holds its ends to the line that it draws. */
static void hold_edge(reducer *r, const wm_edge *e)
{
    for (int pose = 0; pose < WM_LOD_POSES; pose++) {
        wm_vec3 start = position(r, e->low, pose);
        wm_vec3 along = wm_subtract(position(r, e->high, pose), start);
        wm_vec3 face = face_normal(r, e->corner, pose);
        wm_vec3 normal = wm_cross(along, wm_normalise(face));
        add_plane(&r->points[e->low], pose, normal, start, wm_dot(along, along));
        add_plane(&r->points[e->high], pose, normal, start, wm_dot(along, along));
    }
}

static void add_planes(reducer *r)
{
    for (uint32_t corner = 0; corner < r->mesh.corner_count; corner++) {
        uint32_t p = wm_point_at(&r->mesh, corner, 0);
        for (int pose = 0; pose < WM_LOD_POSES && wm_corner_is_live(&r->mesh, corner); pose++) {
            wm_vec3 normal = face_normal(r, corner, pose);
            add_plane(&r->points[p], pose, normal, position(r, p, pose), wm_length(normal));
        }
    }
    for (uint32_t i = 0; i < r->mesh.open_edge_count; i++)
        hold_edge(r, &r->mesh.open_edges[i]);
}

static wm_lod_mesh make_mesh(const wm_surface *surface, const wm_posed_vertex *posed, wm_arena *scratch)
{
    uint32_t count = surface->vertex_count;
    wm_lod_vertex *vertices = WM_NEW(scratch, wm_lod_vertex, count);
    for (uint32_t v = 0; vertices && v < count; v++)
        vertices[v] = (wm_lod_vertex){
            .position = posed[v].positions[0], .uv = wm_decode_uv(surface->uvs[v]), .point = posed[v].point};
    wm_lod_mesh mesh = wm_lod_mesh_make(vertices, count, surface->triangles, surface->triangle_count, scratch);
    for (uint32_t v = 0; v < count && !scratch->failed; v++)
        if (posed[v].shared)
            mesh.points[posed[v].point].kind = WM_POINT_BORDER;
    return mesh;
}

/* Returns roughly the squared distance between the two vertices that are furthest apart. */
static float size_squared(const reducer *r)
{
    uint32_t end = 0;
    float largest = 0;
    for (int round = 0; round < 2; round++)
        for (uint32_t v = 0, start = end; v < r->mesh.vertex_count; v++) {
            float distance = wm_distance_squared(position(r, start, 0), position(r, v, 0));
            end = distance > largest ? v : end;
            largest = wm_max(largest, distance);
        }
    return largest;
}

wm_collapses wm_plan_collapses(const wm_surface *surface, const wm_posed_vertex *vertices, wm_arena *scratch)
{
    uint32_t count = surface->vertex_count;
    wm_lod_mesh mesh = make_mesh(surface, vertices, scratch);
    reducer r = {.mesh = mesh,
                 .vertices = vertices,
                 .points = WM_NEW(scratch, point, count),
                 .queue = wm_queue_make(count, scratch),
                 .remaining = count,
                 .plan = {WM_NEW(scratch, uint32_t, count), mesh.targets, count}};
    if (scratch->failed)
        return r.plan;
    add_planes(&r);

    move_points(&r, WM_POINT_INSIDE, LARGEST_ERROR * LARGEST_ERROR * size_squared(&r));
    r.plan.min_lod = r.remaining > 0 ? r.remaining : 1; /* Every corner needs a vertex to end on. */
    move_points(&r, WM_POINT_SEAM, INFINITY);
    move_points(&r, WM_POINT_BORDER, INFINITY);
    for (uint32_t v = 0; v < count; v++) /* What is left are hubs that have only each other for neighbours. */
        if (mesh.points[vertices[v].point].kind != WM_POINT_GONE) {
            mesh.targets[v] = WM_NONE;
            remove_vertex(&r, v);
        }
    return r.plan;
}
