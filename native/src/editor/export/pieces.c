#include "editor/export/pieces.h"

#include <stdlib.h>

typedef struct placed_vertex {
    wm_vec3 position;
    uint32_t vertex;
} placed_vertex;

static uint32_t root_of(uint32_t *parents, uint32_t vertex)
{
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

static void join(uint32_t *parents, uint32_t a, uint32_t b)
{
    uint32_t root = root_of(parents, b);
    parents[root_of(parents, a)] = root;
}

static int compare_places(const void *left, const void *right)
{
    const placed_vertex *a = left, *b = right;
    if (a->position.x != b->position.x)
        return a->position.x < b->position.x ? -1 : 1;
    if (a->position.y != b->position.y)
        return a->position.y < b->position.y ? -1 : 1;
    if (a->position.z != b->position.z)
        return a->position.z < b->position.z ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static bool always_coincide(const wm_export_mesh *mesh, uint32_t a, uint32_t b)
{
    for (uint32_t f = 0; f < mesh->sample_count; f++)
        if (wm_distance_squared(mesh->samples[f].positions[a], mesh->samples[f].positions[b]) > 0)
            return false;
    return true;
}

/* glTF cuts a mesh along its UV seams and sharp edges, and the vertices on both sides keep the same values. */
static void join_seams(const wm_export_mesh *mesh, uint32_t *parents, placed_vertex *sorted)
{
    enum { MOST_AT_ONE_PLACE = 16 };
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        sorted[v] = (placed_vertex){mesh->samples[0].positions[v], v};
    qsort(sorted, mesh->vertex_count, sizeof *sorted, compare_places);
    for (uint32_t v = 1; v < mesh->vertex_count; v++)
        for (uint32_t back = 1; back <= v && back < MOST_AT_ONE_PLACE; back++)
            if (always_coincide(mesh, sorted[v].vertex, sorted[v - back].vertex)) {
                join(parents, sorted[v].vertex, sorted[v - back].vertex);
                break;
            }
}

void wm_add_pieces(wm_pieces *found, const wm_export_mesh *mesh, const uint32_t *choices, uint32_t choice_count,
                   wm_arena *arena)
{
    uint32_t *parents = WM_NEW(arena, uint32_t, mesh->vertex_count);
    placed_vertex *sorted = WM_NEW(arena, placed_vertex, mesh->vertex_count);
    /* Each root, and then each choice, has the number of its piece here. They count from 1. */
    uint32_t *numbers = WM_NEW(arena, uint32_t, (size_t)mesh->vertex_count + choice_count);
    if (arena->failed)
        return;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        parents[v] = v;
    for (uint32_t c = 0; c < mesh->corner_count; c++)
        join(parents, mesh->corners[c], mesh->corners[c - c % 3]);
    join_seams(mesh, parents, sorted);

    for (uint32_t c = 0; c < mesh->corner_count; c += 3) {
        uint32_t choice = choices ? choices[c / 3] : 0;
        uint32_t *number = &numbers[choice ? mesh->vertex_count + choice : root_of(parents, mesh->corners[c])];
        if (!*number) {
            WM_APPEND(arena, found->pieces, found->count, (wm_piece){.mesh = mesh, .choice = choice});
            *number = found->count;
        }
        if (arena->failed)
            return;
        wm_piece *piece = &found->pieces[*number - 1];
        WM_APPEND(arena, piece->triangles, piece->triangle_count, c / 3);
    }
}

float wm_piece_area(const wm_piece *piece, uint32_t frame)
{
    float area = 0;
    for (uint32_t c = 0; c < 3 * piece->triangle_count; c += 3) {
        wm_vec3 first = wm_piece_corner(piece, c, frame);
        wm_vec3 side = wm_subtract(wm_piece_corner(piece, c + 1, frame), first);
        wm_vec3 other_side = wm_subtract(wm_piece_corner(piece, c + 2, frame), first);
        area += wm_length(wm_cross(side, other_side)) / 2;
    }
    return area;
}

float wm_piece_drift(const wm_piece *piece, const wm_transform *places, uint32_t rest, uint32_t frame, float enough)
{
    wm_transform from_rest = wm_invert_rigid(&places[rest]);
    wm_transform motion = wm_compose(&places[frame], &from_rest);
    float farthest = 0;
    for (uint32_t c = 0; c < 3 * piece->triangle_count && farthest <= enough; c++) {
        wm_vec3 carried = wm_apply(&motion, wm_piece_corner(piece, c, rest));
        farthest = wm_max(farthest, wm_axis_distance(carried, wm_piece_corner(piece, c, frame)));
    }
    return farthest;
}
