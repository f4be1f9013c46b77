/* Collapses edges in order of quadric error (Garland and Heckbert, 1997), each onto a vertex that is already there. The
 * game may stop after any one vertex, so the two sides of a UV seam cannot move together, and two surfaces do not keep
 * step at all. So the points inside UV islands go first, until that would spoil the shape, which is where min_lod stops
 * the game. Seams go next, and borders last. */
#include "geometry/lod/collapse.h"

#include "geometry/adjacency.h"
#include "geometry/decode.h"
#include "geometry/lod/queue.h"

#include <float.h>
#include <stdlib.h>

/* The game is stopped at this error, which is a share of the surface's size. */
#define LARGEST_ERROR 0.04f
/* This share of a move's squared length counts as error even along a plane, for the texture and shading on it. */
#define SLIDING_COST 0.005f
/* A triangle that turns by more than 75 degrees has as good as turned over. */
#define LEAST_TURN_COSINE 0.26f

/* Weighing a point's moves takes the square of its triangles, so a hub waits until its neighbours have thinned. */
enum { MOST_TRIANGLES_TO_MOVE = 32 };

typedef enum point_kind { INSIDE, SEAM, BORDER, GONE } point_kind;

/* A quadric is the weighted sum of squared distances from some planes. It holds the upper half of a symmetric 4 x 4
 * matrix. */
typedef struct quadric {
    double terms[10];
} quadric;

/* A point is the vertices that are in one place, which move as one. It has the number of the first of them. */
typedef struct point {
    point_kind kind;
    /* Both start lists. The list of corners may still have those of dead triangles. */
    uint32_t first_vertex, first_corner;
    uint32_t triangle_count;
    uint32_t target;
    double weight;
    quadric quadrics[WM_LOD_POSES];
} point;

typedef struct reducer {
    const wm_surface *surface;
    const wm_lod_vertex *vertices;
    point *points;
    uint32_t *corner_vertices; /* These follow the moves so far. */
    uint32_t *next_corner, *next_vertex;
    wm_queue queue;
    point_kind movable; /* This kind may move, and so may the kinds before it. */
    uint32_t remaining; /* This many vertices are left. */
    wm_collapses plan;
} reducer;

/* Holds the live triangles at a point, each by its corner there, and the other points that they reach. */
typedef struct fan {
    uint32_t count, corners[MOST_TRIANGLES_TO_MOVE];
    uint32_t neighbour_count, neighbours[2 * MOST_TRIANGLES_TO_MOVE];
} fan;

static uint32_t point_at(const reducer *r, uint32_t corner, uint32_t steps)
{
    return r->vertices[r->corner_vertices[wm_next_corner(corner, steps)]].point;
}

static bool is_live(const reducer *r, uint32_t corner)
{
    uint32_t a = point_at(r, corner, 0);
    uint32_t b = point_at(r, corner, 1);
    uint32_t c = point_at(r, corner, 2);
    return a != b && b != c && c != a;
}

static wm_vec3 position(const reducer *r, uint32_t p, int pose)
{
    return r->vertices[p].positions[pose];
}

/* Returns the normal of the triangle at `corner`, with that corner at point `p`. Its length is twice the area. */
static wm_vec3 face_normal(const reducer *r, uint32_t corner, uint32_t p, int pose)
{
    wm_vec3 tip = position(r, p, pose);
    return wm_cross(wm_subtract(position(r, point_at(r, corner, 1), pose), tip),
                    wm_subtract(position(r, point_at(r, corner, 2), pose), tip));
}

static float uv_distance(const reducer *r, uint32_t a, uint32_t b)
{
    wm_uv from = wm_decode_uv(r->surface->uvs[a]);
    wm_uv to = wm_decode_uv(r->surface->uvs[b]);
    return fabsf(from.s - to.s) + fabsf(from.t - to.t);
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

static bool reaches(const fan *around, uint32_t p)
{
    for (uint32_t i = 0; i < around->neighbour_count; i++)
        if (around->neighbours[i] == p)
            return true;
    return false;
}

static void gather_fan(reducer *r, uint32_t p, fan *around)
{
    around->count = around->neighbour_count = 0;
    for (uint32_t *link = &r->points[p].first_corner; *link != WM_NONE;) {
        uint32_t corner = *link;
        if (!is_live(r, corner)) {
            *link = r->next_corner[corner];
            continue;
        }
        around->corners[around->count++] = corner;
        for (uint32_t steps = 1; steps < 3; steps++)
            if (!reaches(around, point_at(r, corner, steps)))
                around->neighbours[around->neighbour_count++] = point_at(r, corner, steps);
        link = &r->next_corner[corner];
    }
}

/* Returns the vertex at point `target` that shares a triangle with `vertex`, or failing that with one that has its UV.
 * Returns WM_NONE if there is none, or if there are two with different UVs. */
static uint32_t vertex_across(const reducer *r, const fan *around, uint32_t vertex, uint32_t target)
{
    uint32_t across = WM_NONE;
    for (uint32_t i = 0; i < around->count; i++)
        for (uint32_t steps = 1; steps < 3; steps++) {
            uint32_t corner = around->corners[i];
            uint32_t own = r->corner_vertices[corner];
            if (point_at(r, corner, steps) != target || uv_distance(r, own, vertex) > 0)
                continue;
            uint32_t other = r->corner_vertices[wm_next_corner(corner, steps)];
            if (across != WM_NONE && uv_distance(r, across, other) > 0)
                return WM_NONE;
            across = across == WM_NONE || own == vertex ? other : across;
        }
    return across;
}

/* Returns whether the move would flatten a tube or a tetrahedron, which is how thin shapes vanish. */
static bool pinches(reducer *r, const fan *around, uint32_t target)
{
    if (r->points[target].triangle_count > MOST_TRIANGLES_TO_MOVE)
        return false;
    fan beyond;
    gather_fan(r, target, &beyond);
    uint32_t common_count = 0;
    for (uint32_t i = 0; i < around->neighbour_count; i++)
        common_count += reaches(&beyond, around->neighbours[i]);
    return common_count > 2 || around->count + beyond.count <= 6;
}

static bool turns_over(const reducer *r, uint32_t corner, uint32_t p, uint32_t target)
{
    wm_vec3 before = face_normal(r, corner, p, 0);
    wm_vec3 after = face_normal(r, corner, target, 0);
    return wm_dot(before, after) < LEAST_TURN_COSINE * wm_length(before) * wm_length(after);
}

/* Returns whether the move would pinch, turn a triangle over, or drag one into another UV island. */
static bool spoils(reducer *r, const fan *around, uint32_t p, uint32_t target)
{
    for (uint32_t i = 0; i < around->count; i++) {
        uint32_t corner = around->corners[i];
        uint32_t vertex = r->corner_vertices[corner];
        if ((i == 0 || r->points[p].kind != INSIDE) && vertex_across(r, around, vertex, target) == WM_NONE)
            return true;
        if (point_at(r, corner, 1) != target && point_at(r, corner, 2) != target && turns_over(r, corner, p, target))
            return true;
    }
    return pinches(r, around, target);
}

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
    point *moving = &r->points[p];
    if (moving->kind > r->movable || moving->triangle_count > MOST_TRIANGLES_TO_MOVE)
        return INFINITY;
    fan around;
    gather_fan(r, p, &around);
    float least = around.count > 0 ? INFINITY : 0;
    moving->target = WM_NONE;
    for (uint32_t i = 0; i < around.neighbour_count; i++) {
        uint32_t target = around.neighbours[i];
        float move = wm_distance_squared(position(r, p, 0), position(r, target, 0));
        float cost = shape_error(r, p, target) + SLIDING_COST * move;
        if (cost < least && spoils(r, &around, p, target)) /* Below min_lod, the map must go on somehow. */
            cost += r->movable == INSIDE ? INFINITY : move;
        if (cost < least) {
            least = cost;
            moving->target = target;
        }
    }
    return least;
}

static void weigh(reducer *r, uint32_t p)
{
    wm_queue_set(&r->queue, p, choose_move(r, p));
}

/* ---- Making a move ---- */

static void remove_vertex(reducer *r, uint32_t vertex, uint32_t target)
{
    r->plan.order[--r->remaining] = vertex;
    r->plan.targets[vertex] = target;
}

static uint32_t target_vertex(const reducer *r, const fan *around, uint32_t vertex, uint32_t target)
{
    uint32_t across = vertex_across(r, around, vertex, target);
    if (across != WM_NONE || target == WM_NONE)
        return across;
    uint32_t nearest = r->points[target].first_vertex;
    for (uint32_t other = nearest; other != WM_NONE; other = r->next_vertex[other])
        nearest = uv_distance(r, vertex, other) < uv_distance(r, vertex, nearest) ? other : nearest;
    return nearest;
}

/* Vertices that differ only in their normals join the first of them, which then moves alone, so nothing opens. */
static void remove_vertices(reducer *r, const fan *around, const point *moving)
{
    uint32_t first = moving->first_vertex;
    for (uint32_t v = r->next_vertex[first]; v != WM_NONE; v = r->next_vertex[v])
        remove_vertex(r, v, uv_distance(r, v, first) == 0 ? first : target_vertex(r, around, v, moving->target));
    remove_vertex(r, first, target_vertex(r, around, first, moving->target));
}

static void attach_corner(reducer *r, uint32_t corner)
{
    point *p = &r->points[point_at(r, corner, 0)];
    r->next_corner[corner] = p->first_corner;
    p->first_corner = corner;
    p->triangle_count++;
}

static void move_point(reducer *r, uint32_t p)
{
    point *moving = &r->points[p];
    fan around;
    gather_fan(r, p, &around);
    remove_vertices(r, &around, moving);
    moving->kind = GONE;
    weigh(r, p);
    if (moving->target != WM_NONE)
        add_quadrics(&r->points[moving->target], moving);
    for (uint32_t i = 0; i < around.count; i++) {
        uint32_t corner = around.corners[i];
        uint32_t *vertex = &r->corner_vertices[corner];
        while (r->vertices[*vertex].point == p)
            *vertex = r->plan.targets[*vertex];
        if (is_live(r, corner))
            attach_corner(r, corner);
        else
            for (uint32_t steps = 1; steps < 3; steps++)
                r->points[point_at(r, corner, steps)].triangle_count--;
    }
    for (uint32_t i = 0; i < around.neighbour_count; i++)
        weigh(r, around.neighbours[i]);
}

static void move_points(reducer *r, point_kind movable, float largest_cost)
{
    r->movable = movable;
    for (uint32_t p = 0; p < r->surface->vertex_count; p++)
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

typedef struct edge {
    uint32_t low, high, corner; /* An edge has two points, and the corner where it starts in its triangle. */
} edge;

static int by_points(const void *a, const void *b)
{
    const edge *left = a;
    const edge *right = b;
    if (left->low != right->low)
        return left->low < right->low ? -1 : 1;
    return (left->high > right->high) - (left->high < right->high);
}

/* Adds a plane that stands upright on the edge, which holds its ends to the line that it draws. */
static void hold_edge(reducer *r, const edge *e)
{
    for (int pose = 0; pose < WM_LOD_POSES; pose++) {
        wm_vec3 start = position(r, e->low, pose);
        wm_vec3 along = wm_subtract(position(r, e->high, pose), start);
        wm_vec3 face = face_normal(r, e->corner, point_at(r, e->corner, 0), pose);
        wm_vec3 normal = wm_cross(along, wm_normalise(face));
        add_plane(&r->points[e->low], pose, normal, start, wm_dot(along, along));
        add_plane(&r->points[e->high], pose, normal, start, wm_dot(along, along));
    }
}

/* An edge is a border unless exactly two triangles meet at it. */
static void find_borders(reducer *r, edge *edges, uint32_t count)
{
    qsort(edges, count, sizeof *edges, by_points);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_points(&edges[first], &edges[end]) == 0)
            end++;
        if (end - first != 2)
            r->points[edges[first].low].kind = r->points[edges[first].high].kind = BORDER;
        if (end - first == 1)
            hold_edge(r, &edges[first]);
    }
}

static void add_triangles(reducer *r, edge *edges)
{
    uint32_t edge_count = 0;
    for (uint32_t corner = 0; corner < 3 * r->surface->triangle_count; corner++) {
        if (!is_live(r, corner))
            continue;
        uint32_t p = point_at(r, corner, 0);
        uint32_t next = point_at(r, corner, 1);
        attach_corner(r, corner);
        edges[edge_count++] = p < next ? (edge){p, next, corner} : (edge){next, p, corner};
        for (int pose = 0; pose < WM_LOD_POSES; pose++) {
            wm_vec3 normal = face_normal(r, corner, p, pose);
            add_plane(&r->points[p], pose, normal, position(r, p, pose), wm_length(normal));
        }
    }
    find_borders(r, edges, edge_count);
}

static void add_vertices(reducer *r)
{
    for (uint32_t v = 0; v < r->surface->vertex_count; v++)
        r->points[v] = (point){.kind = GONE, .first_vertex = WM_NONE, .first_corner = WM_NONE};
    for (uint32_t v = 0; v < r->surface->vertex_count; v++) {
        point *p = &r->points[r->vertices[v].point];
        if (p->first_vertex == WM_NONE)
            p->kind = r->vertices[v].shared ? BORDER : INSIDE;
        else if (p->kind == INSIDE && uv_distance(r, v, p->first_vertex) > 0)
            p->kind = SEAM;
        r->next_vertex[v] = p->first_vertex;
        p->first_vertex = v;
    }
}

/* Returns roughly the squared distance between the two vertices that are furthest apart. */
static float size_squared(const reducer *r)
{
    uint32_t end = 0;
    float largest = 0;
    for (int round = 0; round < 2; round++)
        for (uint32_t v = 0, start = end; v < r->surface->vertex_count; v++) {
            float distance = wm_distance_squared(position(r, start, 0), position(r, v, 0));
            end = distance > largest ? v : end;
            largest = wm_max(largest, distance);
        }
    return largest;
}

wm_collapses wm_plan_collapses(const wm_surface *surface, const wm_lod_vertex *vertices, wm_arena *scratch)
{
    uint32_t count = surface->vertex_count;
    size_t corner_count = (size_t)3 * surface->triangle_count;
    reducer r = {.surface = surface,
                 .vertices = vertices,
                 .points = WM_NEW(scratch, point, count),
                 .corner_vertices = WM_COPY(scratch, surface->triangles, corner_count),
                 .next_corner = WM_NEW(scratch, uint32_t, corner_count),
                 .next_vertex = WM_NEW(scratch, uint32_t, count),
                 .queue = wm_queue_make(count, scratch),
                 .remaining = count,
                 .plan = {WM_NEW(scratch, uint32_t, count), WM_NEW(scratch, uint32_t, count), count}};
    edge *edges = WM_NEW(scratch, edge, corner_count);
    if (scratch->failed)
        return r.plan;
    add_vertices(&r);
    add_triangles(&r, edges);

    move_points(&r, INSIDE, LARGEST_ERROR * LARGEST_ERROR * size_squared(&r));
    r.plan.min_lod = r.remaining > 0 ? r.remaining : 1; /* Every corner needs a vertex to end on. */
    move_points(&r, SEAM, INFINITY);
    move_points(&r, BORDER, INFINITY);
    for (uint32_t p = 0; p < count; p++) /* What is left are hubs that have only each other for neighbours. */
        for (uint32_t v = r.points[p].first_vertex; r.points[p].kind != GONE && v != WM_NONE; v = r.next_vertex[v])
            remove_vertex(&r, v, WM_NONE);
    return r.plan;
}
