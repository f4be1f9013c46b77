/* A file's vertex has one UV and one normal, so a mesh's vertex becomes one for each different pair at its corners. */
#include "editor/export/plan.h"

#include <string.h>

typedef struct planner {
    const wm_import *source;
    const wm_export_mesh *mesh;
    const wm_imported_surface *home; /* This is NULL for a new surface. */
    wm_surface_plan *plan;
    const bool *in_plan;
    wm_planned_vertex *drafts; /* These are in the mesh's order. */
    uint32_t draft_count;
    uint32_t *corner_drafts;
    uint32_t *heirs;  /* Each stored vertex of the home has the draft that takes its place, or WM_NONE. */
    uint32_t *places; /* Each draft has the number of its planned vertex. */
} planner;

static bool same_uv(wm_uv a, wm_uv b)
{
    return fabsf(a.s - b.s) <= WM_SAME_UV && fabsf(a.t - b.t) <= WM_SAME_UV;
}

static bool is_stored_uv(const wm_surface *surface, uint32_t vertex, wm_uv uv)
{
    return same_uv(uv, wm_flip_uv(wm_decode_uv(surface->uvs[vertex])));
}

/* A welded vertex stands for several stored ones. A new triangle's corner continues the one whose UV it has. */
static uint32_t stored_vertex_with_uv(const wm_imported_surface *surface, uint32_t vertex, wm_uv uv)
{
    for (uint32_t i = surface->adjacency.starts[vertex]; i < surface->adjacency.starts[vertex + 1]; i++) {
        uint32_t stored = wm_stored_vertex_at(surface, surface->adjacency.corners[i]);
        if (is_stored_uv(surface->stored, stored, uv))
            return stored;
    }
    return surface->stored_vertices[vertex];
}

/* A draft's UV is the editor's until the plan is finished. */
static wm_planned_vertex draft_at(const planner *p, uint32_t corner, const uint8_t *fan_shading)
{
    const wm_export_mesh *mesh = p->mesh;
    uint32_t vertex = mesh->corners[corner];
    uint32_t polygon_corner = mesh->polygon_corners[corner];
    wm_planned_vertex draft = {vertex, mesh->corner_fans[polygon_corner], WM_NONE, WM_NONE,
                               false,  mesh->uvs[polygon_corner]};
    if (!wm_is_claimant(p->source, mesh, vertex))
        return draft;
    wm_origin mark = mesh->marks[vertex];
    wm_origin origin = mesh->corner_origins[corner];
    const wm_imported_surface *surface = &p->source->surfaces[mark.surface];
    draft.source_surface = mark.surface;
    draft.source_vertex = origin.surface != WM_NONE ? wm_stored_vertex_at(surface, origin.index)
                                                    : stored_vertex_with_uv(surface, mark.index, draft.uv);
    draft.keeps_shading = fan_shading[draft.fan] == WM_SHADING_SAME;
    return draft;
}

static bool look_alike(const wm_planned_vertex *a, const wm_planned_vertex *b)
{
    if (a->keeps_shading != b->keeps_shading || !same_uv(a->uv, b->uv))
        return false;
    return a->keeps_shading ? a->source_vertex == b->source_vertex : a->fan == b->fan;
}

static void make_drafts(planner *p, const uint8_t *fan_shading)
{
    const wm_adjacency *adjacency = &p->mesh->adjacency;
    for (uint32_t v = 0; v < p->mesh->vertex_count; v++) {
        uint32_t first = p->draft_count;
        for (uint32_t i = adjacency->starts[v]; i < adjacency->starts[v + 1]; i++) {
            uint32_t corner = adjacency->corners[i];
            uint32_t found = first;
            if (!p->in_plan[corner / 3])
                continue;
            wm_planned_vertex draft = draft_at(p, corner, fan_shading);
            while (found < p->draft_count && !look_alike(&p->drafts[found], &draft))
                found++;
            if (found == p->draft_count)
                p->drafts[p->draft_count++] = draft;
            p->corner_drafts[corner] = found;
        }
    }
}

static bool is_at_home(const planner *p, const wm_planned_vertex *draft)
{
    return p->home && draft->source_surface == p->plan->home;
}

static int likeness_to_stored(const planner *p, const wm_planned_vertex *draft)
{
    return 2 * is_stored_uv(p->home->stored, draft->source_vertex, draft->uv) + draft->keeps_shading;
}

static void choose_heirs(planner *p)
{
    for (uint32_t d = 0; d < p->draft_count; d++) {
        if (!is_at_home(p, &p->drafts[d]))
            continue;
        uint32_t *heir = &p->heirs[p->drafts[d].source_vertex];
        if (*heir == WM_NONE || likeness_to_stored(p, &p->drafts[d]) > likeness_to_stored(p, &p->drafts[*heir]))
            *heir = d;
    }
}

/* Stored vertices that no triangle uses stay for as long as the scene has them, so that the others keep their numbers.
 */
static void keep_loose_vertices(planner *p, bool *was_used)
{
    const wm_surface *stored = p->home->stored;
    for (uint32_t c = 0; c < 3 * stored->triangle_count; c++)
        was_used[stored->triangles[c]] = true;
    for (uint32_t s = 0; p->mesh->marks && s < stored->vertex_count; s++) {
        uint32_t vertex = wm_claimant_of(p->mesh, p->home->first_vertex + p->home->main_vertices[s]);
        if (vertex == WM_NONE || p->heirs[s] != WM_NONE)
            continue;
        const uint32_t *starts = p->mesh->adjacency.starts + vertex;
        if (was_used[s] && starts[0] != starts[1])
            continue;
        p->heirs[s] = p->draft_count;
        p->drafts[p->draft_count++] =
            (wm_planned_vertex){vertex, vertex, p->plan->home, s, true, wm_flip_uv(wm_decode_uv(stored->uvs[s]))};
    }
}

static bool same_weights(const wm_export_mesh *mesh, uint32_t a, uint32_t b)
{
    const uint32_t *starts = mesh->weight_starts;
    bool same = !starts || starts[a + 1] - starts[a] == starts[b + 1] - starts[b];
    for (uint32_t w = 0; starts && same && w < starts[a + 1] - starts[a]; w++) {
        const wm_weight *one = &mesh->weights[starts[a] + w];
        const wm_weight *other = &mesh->weights[starts[b] + w];
        same = one->bone == other->bone && one->weight == other->weight;
    }
    return same;
}

/* A vertex that import set apart joins its original again, unless an edit has separated them. */
static bool rejoins(const planner *p, const wm_planned_vertex *draft, const wm_planned_vertex *heir)
{
    bool together = draft->vertex != heir->vertex && draft->keeps_shading && look_alike(draft, heir) &&
                    same_weights(p->mesh, draft->vertex, heir->vertex);
    for (uint32_t f = 0; together && f < p->mesh->sample_count; f++) {
        const wm_vec3 *positions = p->mesh->samples[f].positions;
        together = wm_axis_distance(positions[draft->vertex], positions[heir->vertex]) <= WM_SAME_POSITION;
    }
    return together;
}

static void place(planner *p, uint32_t draft)
{
    wm_planned_vertex vertex = p->drafts[draft];
    const wm_surface *stored =
        vertex.source_surface == WM_NONE ? NULL : p->source->surfaces[vertex.source_surface].stored;
    bool untouched = stored && is_stored_uv(stored, vertex.source_vertex, vertex.uv);
    vertex.uv = untouched ? stored->uvs[vertex.source_vertex] : wm_flip_uv(vertex.uv);
    p->places[draft] = p->plan->vertex_count;
    p->plan->vertices[p->plan->vertex_count++] = vertex;
}

static void place_vertices(planner *p)
{
    for (uint32_t s = 0; p->home && s < p->home->stored->vertex_count; s++)
        if (p->heirs[s] != WM_NONE)
            place(p, p->heirs[s]);
    for (uint32_t d = 0; d < p->draft_count; d++) {
        uint32_t heir = is_at_home(p, &p->drafts[d]) ? p->heirs[p->drafts[d].source_vertex] : WM_NONE;
        if (heir != WM_NONE && (heir == d || rejoins(p, &p->drafts[d], &p->drafts[heir])))
            p->places[d] = p->places[heir];
        else
            place(p, d);
    }
}

/* Mirroring has already reversed a mesh's triangles, from the editor's winding to the file's. */
static void place_triangle(planner *p, uint32_t first_corner)
{
    uint32_t *triangle = p->plan->triangles + (size_t)3 * p->plan->triangle_count++;
    for (uint32_t k = 0; k < 3; k++)
        triangle[p->mesh->mirrored ? k : wm_flip_corner(k)] =
            p->places[p->corner_drafts[wm_next_corner(first_corner, k)]];
}

/* `first_corners` has room for each triangle of the home. */
static void place_triangles(planner *p, uint32_t *first_corners)
{
    const wm_export_mesh *mesh = p->mesh;
    uint32_t home_count = p->home && mesh->marks ? p->home->stored->triangle_count : 0;
    memset(first_corners, 0xff, home_count * sizeof *first_corners);
    for (uint32_t c = 0; c < mesh->corner_count && home_count > 0; c++) {
        wm_origin origin = mesh->corner_origins[c];
        if (p->in_plan[c / 3] && origin.surface == p->plan->home && origin.index % 3 == 0)
            first_corners[origin.index / 3] = c;
    }
    for (uint32_t t = 0; t < home_count; t++)
        if (first_corners[t] != WM_NONE)
            place_triangle(p, first_corners[t]);
    for (uint32_t c = 0; c < mesh->corner_count; c += 3) {
        bool placed = home_count > 0 && mesh->corner_origins[c].surface == p->plan->home &&
                      first_corners[mesh->corner_origins[c].index / 3] / 3 == c / 3;
        if (p->in_plan[c / 3] && !placed)
            place_triangle(p, c);
    }
}

bool wm_plan_vertices(const wm_import *source, wm_surface_plan *plan, const bool *in_plan, const uint8_t *fan_shading,
                      bool keeps_loose, wm_arena *arena)
{
    const wm_export_mesh *mesh = plan->mesh;
    bool has_home = plan->home != WM_NONE;
    const wm_imported_surface *home = has_home ? &source->surfaces[plan->home] : NULL;
    size_t stored_count = has_home ? home->stored->vertex_count : 0;
    size_t most = mesh->corner_count + stored_count;
    wm_arena scratch = {0};
    planner p = {.source = source,
                 .mesh = mesh,
                 .home = home,
                 .plan = plan,
                 .in_plan = in_plan,
                 .drafts = WM_NEW(&scratch, wm_planned_vertex, most),
                 .corner_drafts = WM_NEW(&scratch, uint32_t, mesh->corner_count),
                 .heirs = WM_NEW(&scratch, uint32_t, stored_count),
                 .places = WM_NEW(&scratch, uint32_t, most)};
    bool *was_used = WM_NEW(&scratch, bool, stored_count);
    uint32_t *first_corners = WM_NEW(&scratch, uint32_t, has_home ? home->stored->triangle_count : 0);
    if (!scratch.failed) {
        memset(p.heirs, 0xff, stored_count * sizeof *p.heirs);
        make_drafts(&p, fan_shading);
        choose_heirs(&p);
        if (has_home && keeps_loose)
            keep_loose_vertices(&p, was_used);
        plan->vertices = WM_NEW(arena, wm_planned_vertex, p.draft_count);
        plan->triangles = WM_NEW(arena, uint32_t, mesh->corner_count);
    }
    bool ready = !scratch.failed && !arena->failed;
    if (ready) {
        place_vertices(&p);
        place_triangles(&p, first_corners);
    }
    wm_arena_free(&scratch);
    return ready;
}
