#include "editor/export/match.h"

#include <float.h>
#include <string.h>

/* A table of the whole model for each mesh would grow with the square of the number of surfaces. */
static void find_marked_range(const wm_import *source, wm_export_mesh *mesh, const int32_t *marks)
{
    uint32_t lowest = WM_NONE;
    uint32_t end = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        uint32_t imported = (uint32_t)marks[v] - 1;
        if (imported < source->vertex_count) {
            lowest = imported < lowest ? imported : lowest;
            end = imported < end ? end : imported + 1;
        }
    }
    mesh->lowest_marked = lowest;
    mesh->claimant_count = end > 0 ? end - lowest : 0;
}

void wm_take_marks(wm_export *exporting, wm_export_mesh *mesh, const int32_t *marks)
{
    const wm_import *source = exporting->source;
    wm_arena *arena = &exporting->arena;
    find_marked_range(source, mesh, marks);
    mesh->marks = WM_NEW(arena, wm_origin, mesh->vertex_count);
    mesh->claimants = WM_NEW(arena, uint32_t, mesh->claimant_count);
    mesh->corner_origins = WM_NEW(arena, wm_origin, mesh->corner_count);
    mesh->shading = WM_NEW(arena, uint8_t, mesh->corner_count);
    mesh->own_positions = WM_NEW(arena, wm_vec3, mesh->vertex_count);
    mesh->own_normals = WM_NEW(arena, wm_vec3, mesh->polygon_corner_count);
    if (arena->failed)
        return;
    memset(mesh->marks, 0xff, mesh->vertex_count * sizeof *mesh->marks);
    memset(mesh->claimants, 0xff, mesh->claimant_count * sizeof *mesh->claimants);
    memset(mesh->corner_origins, 0xff, mesh->corner_count * sizeof *mesh->corner_origins);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        uint32_t imported = (uint32_t)marks[v] - 1;
        if (imported < source->vertex_count) {
            uint32_t surface = wm_import_surface_of(source, imported);
            mesh->marks[v] = (wm_origin){surface, imported - source->surfaces[surface].first_vertex};
        }
    }
}

/* Of the vertices that share a mark, the one nearest to the marked vertex is the original. Among equals, the first
 * is. */
static void settle_claims(const wm_import *source, wm_export_mesh *mesh, const wm_vec3 *positions, uint32_t frame)
{
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        wm_origin mark = mesh->marks[v];
        if (mark.surface == WM_NONE)
            continue;
        const wm_imported_surface *surface = &source->surfaces[mark.surface];
        uint32_t *claimant = &mesh->claimants[surface->first_vertex + mark.index - mesh->lowest_marked];
        uint32_t stored = surface->stored_vertices[mark.index];
        wm_vec3 place = source->bind ? wm_rest_position(source, surface->stored, stored)
                                     : wm_stored_position(surface->stored, frame, stored);
        if (*claimant == WM_NONE ||
            wm_axis_distance(positions[v], place) + WM_SAME_POSITION < wm_axis_distance(positions[*claimant], place))
            *claimant = v;
    }
}

/* Triangles need no marks of their own: no two imported ones have the same three vertices. */
static void match_triangles(const wm_import *source, wm_export_mesh *mesh)
{
    for (uint32_t first = 0; first < mesh->corner_count; first += 3) {
        const uint32_t *vertices = mesh->corners + first;
        wm_origin a = mesh->marks[vertices[0]];
        wm_origin b = mesh->marks[vertices[1]];
        wm_origin c = mesh->marks[vertices[2]];
        bool claimed = a.surface == b.surface && a.surface == c.surface;
        for (int k = 0; k < 3; k++)
            claimed = claimed && wm_is_claimant(source, mesh, vertices[k]);
        uint32_t corner =
            claimed ? wm_import_find_triangle(&source->surfaces[a.surface], a.index, b.index, c.index) : WM_NONE;
        for (uint32_t k = 0; k < 3 && corner != WM_NONE; k++)
            mesh->corner_origins[first + k] = (wm_origin){a.surface, wm_next_corner(corner, k)};
    }
}

/* Returns whether any marked vertex moved. `shifts` receives how far each did. */
static bool find_moves(const wm_import *source, const wm_export_mesh *mesh, wm_mesh_sample *sample, uint32_t frame,
                       wm_vec3 *shifts)
{
    bool any = false;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        wm_origin mark = mesh->marks[v];
        sample->changes[v] = WM_MOVED;
        if (mark.surface == WM_NONE)
            continue;
        const wm_imported_surface *surface = &source->surfaces[mark.surface];
        wm_vec3 stored = wm_stored_position(surface->stored, frame, surface->stored_vertices[mark.index]);
        shifts[v] = wm_subtract(sample->positions[v], stored);
        if (wm_within(shifts[v], WM_SAME_POSITION)) {
            sample->positions[v] = stored;
            sample->changes[v] = 0;
        }
        any |= sample->changes[v] != 0;
    }
    return any;
}

/* Returns whether the triangle has only moved, grown or shrunk, so that its normals still hold. `positions` may be
 * NULL. */
static bool keeps_shape(const wm_vec3 *positions, const wm_vec3 *shifts, const uint32_t *vertices)
{
    wm_vec3 first = wm_subtract(shifts[vertices[1]], shifts[vertices[0]]);
    wm_vec3 second = wm_subtract(shifts[vertices[2]], shifts[vertices[0]]);
    if (wm_within(first, WM_SAME_POSITION) && wm_within(second, WM_SAME_POSITION))
        return true;
    if (!positions)
        return false;
    wm_vec3 a = wm_subtract(positions[vertices[1]], positions[vertices[0]]);
    wm_vec3 b = wm_subtract(positions[vertices[2]], positions[vertices[0]]);
    float growth = (wm_dot(first, a) + wm_dot(second, b)) / (wm_dot(a, a) + wm_dot(b, b) + FLT_MIN);
    return growth < 1 && wm_axis_distance(first, wm_scale(a, growth)) <= WM_SAME_POSITION &&
           wm_axis_distance(second, wm_scale(b, growth)) <= WM_SAME_POSITION;
}

void wm_find_bends(const wm_export_mesh *mesh, wm_mesh_sample *sample, const wm_vec3 *shifts)
{
    uint8_t *changes = sample->changes;
    for (uint32_t first = 0; first < mesh->corner_count; first += 3) {
        const uint32_t *vertices = mesh->corners + first;
        bool is_known = changes[vertices[0]] & changes[vertices[1]] & changes[vertices[2]] & WM_BENT;
        if (is_known || mesh->corner_origins[first].surface == WM_NONE)
            continue;
        if (!keeps_shape(sample->positions, shifts, vertices))
            for (int k = 0; k < 3; k++)
                changes[vertices[k]] |= WM_BENT;
    }
}

void wm_match_sample(wm_export *exporting, wm_export_mesh *mesh, wm_mesh_sample *sample, wm_arena *scratch)
{
    const wm_import *source = exporting->source;
    if (!source->bind)
        sample->source_frame = wm_find_source_frame(exporting, mesh, sample);
    uint32_t source_frame = sample->source_frame;
    if (mesh->sample_count == 0) {
        settle_claims(source, mesh, sample->positions, source_frame);
        match_triangles(source, mesh);
    }
    if (source->bind)
        return;

    wm_vec3 *shifts = WM_NEW(scratch, wm_vec3, mesh->vertex_count);
    sample->changes = WM_NEW(scratch, uint8_t, mesh->vertex_count);
    if (!scratch->failed && find_moves(source, mesh, sample, source_frame, shifts))
        wm_find_bends(mesh, sample, shifts);
}
