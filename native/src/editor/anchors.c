/* An imported vertex is anchored to itself. New vertices form patches: one that grows out of the surface sits on the
 * triangles at its rim, never on another limb that happens to be near, and a loose one moves as a whole. */
#include "editor/anchors.h"

#include <string.h>

typedef struct search {
    const wm_anchoring *anchoring;
    const wm_vec3 *source, *edited;
    wm_anchor *anchors;
    bool *is_imported;
    uint32_t *patches;    /* Each new vertex has another of its patch here, which leads to the first. */
    uint32_t *rim_of;     /* Each stored vertex has the latest patch that it bordered. */
    uint32_t *candidates; /* These are the first corners of triangles. */
} search;

void wm_anchoring_start(wm_anchoring *anchoring, wm_arena *arena)
{
    const wm_import *import = anchoring->import;
    size_t corner_count = 0;
    for (uint32_t s = 0; s < import->model->surface_count; s++)
        corner_count += (size_t)3 * import->model->surfaces[s].triangle_count;
    anchoring->stored_of = WM_NEW(arena, uint32_t, import->vertex_count);
    anchoring->corners = WM_NEW(arena, uint32_t, corner_count);
    for (uint32_t s = 0; s < import->model->surface_count && !arena->failed; s++) {
        const wm_imported_surface *surface = &import->surfaces[s];
        for (uint32_t v = 0; v < surface->vertex_count; v++)
            anchoring->stored_of[surface->first_vertex + v] = anchoring->stored_count + surface->stored_vertices[v];
        for (uint32_t c = 0; c < 3 * surface->stored->triangle_count; c++)
            anchoring->corners[anchoring->corner_count++] = anchoring->stored_count + surface->stored->triangles[c];
        anchoring->stored_count += surface->stored->vertex_count;
    }
}

/* Copies share a mark; the nearest to the marked vertex is the original. */
static void anchor_imported(const search *s, uint32_t *claimants)
{
    const wm_anchoring *a = s->anchoring;
    memset(claimants, 0xff, a->import->vertex_count * sizeof *claimants);
    for (uint32_t v = 0; v < a->vertex_count; v++) {
        uint32_t imported = (uint32_t)a->marks[v] - 1;
        if (imported >= a->import->vertex_count)
            continue;
        wm_vec3 place = s->source[a->stored_of[imported]];
        uint32_t rival = claimants[imported];
        if (rival == WM_NONE || wm_distance_squared(s->edited[v], place) < wm_distance_squared(s->edited[rival], place))
            claimants[imported] = v;
    }
    for (uint32_t imported = 0; imported < a->import->vertex_count; imported++) {
        uint32_t v = claimants[imported];
        uint32_t stored = a->stored_of[imported];
        if (v != WM_NONE) {
            s->is_imported[v] = true;
            s->anchors[v] = (wm_anchor){{stored, stored, stored}, {1, 0, 0}};
        }
    }
}

static uint32_t patch_of(const search *s, uint32_t vertex)
{
    while (s->patches[vertex] != vertex)
        vertex = s->patches[vertex] = s->patches[s->patches[vertex]];
    return vertex;
}

static void join_patches(const search *s)
{
    const wm_anchoring *a = s->anchoring;
    for (uint32_t v = 0; v < a->vertex_count; v++)
        s->patches[v] = v;
    for (const uint32_t *edge = a->edges; edge < a->edges + (size_t)2 * a->edge_count; edge += 2)
        if (!s->is_imported[edge[0]] && !s->is_imported[edge[1]])
            s->patches[patch_of(s, edge[0])] = patch_of(s, edge[1]);
}

/* Lists the triangles at the patch's rim, or all of them. Returns how many. */
static uint32_t list_candidates(const search *s, uint32_t patch, bool all)
{
    const wm_anchoring *a = s->anchoring;
    for (size_t end = 0; end < (size_t)2 * a->edge_count && !all; end++)
        if (s->is_imported[a->edges[end]] && patch_of(s, a->edges[end ^ 1]) == patch)
            s->rim_of[s->anchors[a->edges[end]].vertices[0]] = patch;
    uint32_t count = 0;
    for (uint32_t c = 0; c < a->corner_count; c += 3) {
        const uint32_t *corner = a->corners + c;
        if (all || s->rim_of[corner[0]] == patch || s->rim_of[corner[1]] == patch || s->rim_of[corner[2]] == patch)
            s->candidates[count++] = c;
    }
    return count;
}

/* The anchor is exact for a point over the triangle. A point beside it is drawn in to the border. */
static wm_anchor anchor_on(const uint32_t *triangle, const wm_vec3 *source, wm_vec3 point)
{
    wm_vec3 to[3];
    for (int k = 0; k < 3; k++)
        to[k] = wm_subtract(source[triangle[k]], point);
    wm_vec3 normal = wm_normalise(wm_cross(wm_subtract(to[1], to[0]), wm_subtract(to[2], to[0])));
    wm_anchor anchor = {{triangle[0], triangle[1], triangle[2]}, {0}};
    float total = 0;
    for (int k = 0; k < 3; k++)
        total += anchor.shares[k] = wm_max(wm_dot(wm_cross(to[(k + 1) % 3], to[(k + 2) % 3]), normal), 0);
    for (int k = 0; k < 3; k++)
        anchor.shares[k] = total > 0 ? anchor.shares[k] / total : 1.0f / 3;
    return anchor;
}

/* Returns the square of the distance. */
static float anchor_to_nearest(const search *s, uint32_t vertex, uint32_t candidate_count)
{
    float least = INFINITY;
    for (uint32_t i = 0; i < candidate_count; i++) {
        wm_anchor anchor = anchor_on(s->anchoring->corners + s->candidates[i], s->source, s->edited[vertex]);
        float gap = wm_distance_squared(wm_anchor_point(&anchor, s->source), s->edited[vertex]);
        if (gap < least) {
            least = gap;
            s->anchors[vertex] = anchor;
        }
    }
    return least;
}

static void anchor_patch(const search *s, uint32_t patch)
{
    uint32_t candidate_count = list_candidates(s, patch, false);
    uint32_t nearest = patch;
    bool is_loose = candidate_count == 0;
    if (is_loose)
        candidate_count = list_candidates(s, patch, true);
    float least = INFINITY;
    for (uint32_t v = 0; v < s->anchoring->vertex_count; v++) {
        float gap = patch_of(s, v) == patch ? anchor_to_nearest(s, v, candidate_count) : INFINITY;
        if (gap < least) {
            least = gap;
            nearest = v;
        }
    }
    for (uint32_t v = 0; v < s->anchoring->vertex_count && is_loose; v++)
        if (patch_of(s, v) == patch)
            s->anchors[v] = s->anchors[nearest];
}

bool wm_find_anchors(const wm_anchoring *anchoring, const wm_vec3 *source, const wm_vec3 *edited, wm_anchor *anchors)
{
    wm_arena scratch = {0};
    search s = {.anchoring = anchoring,
                .source = source,
                .edited = edited,
                .anchors = anchors,
                .is_imported = WM_NEW(&scratch, bool, anchoring->vertex_count),
                .patches = WM_NEW(&scratch, uint32_t, anchoring->vertex_count),
                .rim_of = WM_NEW(&scratch, uint32_t, anchoring->stored_count),
                .candidates = WM_NEW(&scratch, uint32_t, anchoring->corner_count / 3)};
    uint32_t *claimants = WM_NEW(&scratch, uint32_t, anchoring->import->vertex_count);
    bool ready = !scratch.failed;
    if (ready) {
        memset(s.rim_of, 0xff, anchoring->stored_count * sizeof *s.rim_of);
        anchor_imported(&s, claimants);
        join_patches(&s);
        for (uint32_t v = 0; v < anchoring->vertex_count; v++)
            if (!s.is_imported[v] && patch_of(&s, v) == v)
                anchor_patch(&s, v);
    }
    wm_arena_free(&scratch);
    return ready;
}
