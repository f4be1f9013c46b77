#include "geometry/lod/lod.h"

#include "geometry/decode.h"
#include "geometry/encode.h"
#include "geometry/lod/collapse.h"

#include <stdlib.h>
#include <string.h>

/* The game's work array for reducing a surface holds no more. */
enum { MOST_REDUCIBLE_VERTICES = 6000 };

/* Places are compared on a grid this fine. Two vertices that it happens to separate both count as borders, and stay. */
#define STEPS_PER_UNIT 1024

typedef struct placed_vertex {
    float place[3 * WM_LOD_POSES];
    uint32_t surface, vertex;
    wm_posed_vertex *record;
} placed_vertex;

static int compare_places(const placed_vertex *a, const placed_vertex *b)
{
    for (size_t i = 0; i < WM_COUNT_OF(a->place); i++)
        if (a->place[i] != b->place[i])
            return a->place[i] < b->place[i] ? -1 : 1;
    return 0;
}

static int by_place_then_number(const void *a, const void *b)
{
    const placed_vertex *left = a;
    const placed_vertex *right = b;
    int order = compare_places(left, right);
    return order ? order : (left->record > right->record) - (left->record < right->record);
}

static void find_points(placed_vertex *placed, uint32_t count)
{
    qsort(placed, count, sizeof *placed, by_place_then_number);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_places(&placed[first], &placed[end]) == 0)
            end++;
        for (uint32_t i = first; i < end; i++) {
            bool follows = i > first && placed[i].surface == placed[i - 1].surface;
            placed[i].record->point = follows ? placed[i - 1].record->point : placed[i].vertex;
            placed[i].record->shared = placed[first].surface != placed[end - 1].surface;
        }
    }
}

/* The result covers every surface, joined in order. It is NULL if `scratch` failed. */
static wm_posed_vertex *pose_vertices(const wm_model *model, wm_arena *scratch)
{
    uint32_t count = wm_model_vertex_count(model);
    wm_posed_vertex *vertices = WM_NEW(scratch, wm_posed_vertex, count);
    placed_vertex *placed = WM_NEW(scratch, placed_vertex, count);
    wm_vec3 *positions = WM_NEW(scratch, wm_vec3, wm_largest_vertex_count(model));
    wm_decoder decoder = wm_decoder_make(model, scratch);
    if (scratch->failed)
        return NULL;
    for (uint32_t pose = 0; pose < WM_LOD_POSES; pose++)
        for (uint32_t s = 0, i = 0; s < model->surface_count; s++) {
            wm_decode_surface(&decoder, s, pose * model->frame_count / WM_LOD_POSES, positions, NULL);
            for (uint32_t v = 0; v < model->surfaces[s].vertex_count; v++, i++) {
                wm_vec3 steps = wm_scale(positions[v], STEPS_PER_UNIT);
                const float place[3] = {rintf(steps.x), rintf(steps.y), rintf(steps.z)};
                memcpy(&placed[i].place[(size_t)3 * pose], place, sizeof place);
                placed[i].surface = s;
                placed[i].vertex = v;
                placed[i].record = &vertices[i];
                vertices[i].positions[pose] = positions[v];
            }
        }
    find_points(placed, count);
    return vertices;
}

static void reorder(wm_surface *surface, const wm_collapses *collapses, uint32_t *slots, wm_arena *arena)
{
    const wm_surface old = *surface;
    surface->uvs = WM_NEW(arena, wm_uv, old.vertex_count);
    surface->weighted = WM_NEW(arena, wm_weighted_vertex, old.vertex_count);
    surface->weights = WM_NEW(arena, wm_weight, old.weight_count);
    surface->triangles = WM_NEW(arena, uint32_t, (size_t)3 * old.triangle_count);
    surface->collapse_map = WM_NEW(arena, uint32_t, old.vertex_count);
    surface->min_lod = (int32_t)collapses->min_lod;
    if (arena->failed)
        return;
    for (uint32_t v = 0, first_weight = 0; v < old.vertex_count; v++) {
        uint32_t from = collapses->order[v];
        uint32_t target = collapses->targets[from];
        slots[from] = v;
        surface->collapse_map[v] = target == WM_NONE ? 0 : slots[target];
        surface->uvs[v] = old.uvs[from];
        surface->weighted[v] = old.weighted[from];
        surface->weighted[v].first_weight = first_weight;
        for (uint32_t w = 0; w < old.weighted[from].weight_count; w++)
            surface->weights[first_weight++] = old.weights[old.weighted[from].first_weight + w];
    }
    for (uint32_t c = 0; c < 3 * old.triangle_count; c++)
        surface->triangles[c] = slots[old.triangles[c]];
}

void wm_leave_unreduced(wm_surface *surface, wm_arena *arena)
{
    surface->collapse_map = WM_NEW(arena, uint32_t, surface->vertex_count);
    surface->min_lod = (int32_t)surface->vertex_count;
}

static bool reduce(wm_model *model, wm_surface *surface, const wm_posed_vertex *vertices)
{
    if (surface->vertex_count > MOST_REDUCIBLE_VERTICES || surface->triangle_count == 0) {
        wm_leave_unreduced(surface, &model->arena);
        return !model->arena.failed;
    }
    wm_arena scratch = {0};
    uint32_t *slots = WM_NEW(&scratch, uint32_t, surface->vertex_count);
    wm_collapses collapses = wm_plan_collapses(surface, vertices, &scratch);
    bool planned = !scratch.failed;
    if (planned)
        reorder(surface, &collapses, slots, &model->arena);
    wm_arena_free(&scratch);
    return planned && !model->arena.failed;
}

wm_status wm_build_lod(wm_model *model, wm_error *err)
{
    wm_arena scratch = {0};
    const wm_posed_vertex *vertices = NULL;
    bool done = true;
    for (uint32_t s = 0, first = 0; done && s < model->surface_count; first += model->surfaces[s++].vertex_count) {
        if (model->surfaces[s].collapse_map)
            continue;
        vertices = vertices ? vertices : pose_vertices(model, &scratch);
        done = vertices && reduce(model, &model->surfaces[s], vertices + first);
    }
    wm_arena_free(&scratch);
    return done ? WM_OK : wm_out_of_memory(err);
}
