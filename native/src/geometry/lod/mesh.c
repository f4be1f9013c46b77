#include "geometry/lod/mesh.h"

#include <stdlib.h>

/* A triangle that turns by more than 75 degrees has as good as turned over. */
#define LEAST_TURN_COSINE 0.26f

float wm_uv_distance(const wm_lod_mesh *mesh, uint32_t a, uint32_t b)
{
    const wm_lod_vertex *from = &mesh->vertices[a];
    const wm_lod_vertex *to = &mesh->vertices[b];
    return from->surface == to->surface ? fabsf(from->uv.s - to->uv.s) + fabsf(from->uv.t - to->uv.t) : INFINITY;
}

/* ---- Judging a move ---- */

bool wm_fan_reaches(const wm_point_fan *fan, uint32_t point)
{
    for (uint32_t i = 0; i < fan->neighbour_count; i++)
        if (fan->neighbours[i] == point)
            return true;
    return false;
}

void wm_gather_fan(wm_lod_mesh *mesh, uint32_t point, wm_point_fan *fan)
{
    fan->point = point;
    fan->count = fan->neighbour_count = 0;
    for (uint32_t *link = &mesh->points[point].first_corner; *link != WM_NONE;) {
        uint32_t corner = *link;
        if (!wm_corner_is_live(mesh, corner)) {
            *link = mesh->next_corner[corner];
            continue;
        }
        fan->corners[fan->count++] = corner;
        for (uint32_t steps = 1; steps < 3; steps++)
            if (!wm_fan_reaches(fan, wm_point_at(mesh, corner, steps)))
                fan->neighbours[fan->neighbour_count++] = wm_point_at(mesh, corner, steps);
        link = &mesh->next_corner[corner];
    }
}

uint32_t wm_vertex_across(const wm_lod_mesh *mesh, const wm_point_fan *fan, uint32_t vertex, uint32_t target)
{
    uint32_t across = WM_NONE;
    float most_alike = -INFINITY;
    for (uint32_t i = 0; i < fan->count; i++)
        for (uint32_t steps = 1; steps < 3; steps++) {
            uint32_t corner = fan->corners[i];
            uint32_t own = mesh->corner_vertices[corner];
            if (wm_point_at(mesh, corner, steps) != target || wm_uv_distance(mesh, own, vertex) > 0)
                continue;
            uint32_t other = mesh->corner_vertices[wm_next_corner(corner, steps)];
            if (across != WM_NONE && wm_uv_distance(mesh, across, other) > 0)
                return WM_NONE;
            /* At a sharp edge, the normal says which side the vertex is on. */
            float alike = wm_dot(mesh->vertices[own].normal, mesh->vertices[vertex].normal);
            if (own == vertex || alike > most_alike) {
                across = other;
                most_alike = own == vertex ? INFINITY : alike;
            }
        }
    return across;
}

/* Returns the normal of the triangle at `corner`, with that corner at `point`. Its length is twice the area. */
static wm_vec3 face_normal(const wm_lod_mesh *mesh, uint32_t corner, uint32_t point)
{
    wm_vec3 tip = mesh->vertices[point].position;
    return wm_cross(wm_subtract(mesh->vertices[wm_point_at(mesh, corner, 1)].position, tip),
                    wm_subtract(mesh->vertices[wm_point_at(mesh, corner, 2)].position, tip));
}

static bool turns_over(const wm_lod_mesh *mesh, uint32_t corner, uint32_t target)
{
    wm_vec3 before = face_normal(mesh, corner, wm_point_at(mesh, corner, 0));
    wm_vec3 after = face_normal(mesh, corner, target);
    /* A triangle that loses its area counts too, because the next move could turn it over unseen. */
    float size = wm_length(before);
    return size > 0 && wm_dot(before, after) <= LEAST_TURN_COSINE * size * wm_length(after);
}

bool wm_move_spoils(const wm_lod_mesh *mesh, const wm_point_fan *fan, uint32_t target)
{
    bool has_one_uv = mesh->points[fan->point].kind == WM_POINT_INSIDE;
    for (uint32_t i = 0; i < fan->count; i++) {
        uint32_t corner = fan->corners[i];
        if ((i == 0 || !has_one_uv) && wm_vertex_across(mesh, fan, mesh->corner_vertices[corner], target) == WM_NONE)
            return true;
        if (wm_corner_survives(mesh, corner, target) && turns_over(mesh, corner, target))
            return true;
    }
    return false;
}

bool wm_move_pinches(wm_lod_mesh *mesh, const wm_point_fan *fan, uint32_t target)
{
    if (mesh->points[target].triangle_count > WM_LARGEST_FAN)
        return false;
    wm_point_fan beyond;
    wm_gather_fan(mesh, target, &beyond);
    uint32_t common_count = 0;
    for (uint32_t i = 0; i < fan->neighbour_count; i++)
        common_count += wm_fan_reaches(&beyond, fan->neighbours[i]);
    return common_count > 2 || fan->count + beyond.count <= 6;
}

/* ---- Making a move ---- */

static uint32_t target_vertex(const wm_lod_mesh *mesh, const wm_point_fan *fan, uint32_t vertex, uint32_t target)
{
    uint32_t across = wm_vertex_across(mesh, fan, vertex, target);
    if (across != WM_NONE || target == WM_NONE)
        return across;
    uint32_t nearest = mesh->points[target].first_vertex;
    for (uint32_t other = nearest; other != WM_NONE; other = mesh->next_vertex[other])
        if (wm_uv_distance(mesh, vertex, other) < wm_uv_distance(mesh, vertex, nearest))
            nearest = other;
    return nearest;
}

static void attach_corner(wm_lod_mesh *mesh, uint32_t corner)
{
    wm_point *point = &mesh->points[wm_point_at(mesh, corner, 0)];
    mesh->next_corner[corner] = point->first_corner;
    point->first_corner = corner;
    point->triangle_count++;
}

void wm_aim_vertices(wm_lod_mesh *mesh, const wm_point_fan *fan, uint32_t target)
{
    for (uint32_t v = mesh->points[fan->point].first_vertex; v != WM_NONE; v = mesh->next_vertex[v])
        mesh->targets[v] = target_vertex(mesh, fan, v, target);
}

void wm_move_point(wm_lod_mesh *mesh, const wm_point_fan *fan)
{
    mesh->points[fan->point].kind = WM_POINT_GONE;
    for (uint32_t i = 0; i < fan->count; i++) {
        uint32_t corner = fan->corners[i];
        uint32_t *vertex = &mesh->corner_vertices[corner];
        while (mesh->vertices[*vertex].point == fan->point)
            *vertex = mesh->targets[*vertex];
        if (wm_corner_is_live(mesh, corner))
            attach_corner(mesh, corner);
        else
            for (uint32_t steps = 1; steps < 3; steps++)
                mesh->points[wm_point_at(mesh, corner, steps)].triangle_count--;
    }
}

/* ---- Setting out ---- */

static void add_vertices(wm_lod_mesh *mesh)
{
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        mesh->points[v] = (wm_point){.kind = WM_POINT_GONE, .first_vertex = WM_NONE, .first_corner = WM_NONE};
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        wm_point *point = &mesh->points[mesh->vertices[v].point];
        if (point->first_vertex == WM_NONE)
            point->kind = WM_POINT_INSIDE;
        else if (wm_uv_distance(mesh, v, point->first_vertex) > 0)
            point->kind = WM_POINT_SEAM;
        mesh->next_vertex[v] = point->first_vertex;
        point->first_vertex = v;
    }
}

static int by_points(const void *a, const void *b)
{
    const wm_edge *left = a;
    const wm_edge *right = b;
    if (left->low != right->low)
        return left->low < right->low ? -1 : 1;
    return (left->high > right->high) - (left->high < right->high);
}

/* An edge is a border unless exactly two triangles meet at it. The open edges end up at the start of `edges`. */
static void find_borders(wm_lod_mesh *mesh, wm_edge *edges, uint32_t count)
{
    qsort(edges, count, sizeof *edges, by_points);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_points(&edges[first], &edges[end]) == 0)
            end++;
        if (end - first != 2)
            mesh->points[edges[first].low].kind = mesh->points[edges[first].high].kind = WM_POINT_BORDER;
        if (end - first == 1)
            edges[mesh->open_edge_count++] = edges[first];
    }
}

static void add_triangles(wm_lod_mesh *mesh)
{
    wm_edge *edges = mesh->open_edges;
    uint32_t edge_count = 0;
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        if (!wm_corner_is_live(mesh, corner))
            continue;
        uint32_t start = wm_point_at(mesh, corner, 0);
        uint32_t end = wm_point_at(mesh, corner, 1);
        attach_corner(mesh, corner);
        edges[edge_count++] = start < end ? (wm_edge){start, end, corner} : (wm_edge){end, start, corner};
    }
    find_borders(mesh, edges, edge_count);
}

wm_lod_mesh wm_lod_mesh_make(const wm_lod_vertex *vertices, uint32_t vertex_count, const uint32_t *triangles,
                             uint32_t triangle_count, wm_arena *arena)
{
    uint32_t corner_count = 3 * triangle_count;
    wm_lod_mesh mesh = {.vertex_count = vertex_count,
                        .corner_count = corner_count,
                        .vertices = vertices,
                        .points = WM_NEW(arena, wm_point, vertex_count),
                        .corner_vertices = WM_COPY(arena, triangles, corner_count),
                        .next_corner = WM_NEW(arena, uint32_t, corner_count),
                        .next_vertex = WM_NEW(arena, uint32_t, vertex_count),
                        .targets = WM_NEW(arena, uint32_t, vertex_count),
                        .open_edges = WM_NEW(arena, wm_edge, corner_count)};
    if (arena->failed)
        return mesh;
    add_vertices(&mesh);
    add_triangles(&mesh);
    return mesh;
}
