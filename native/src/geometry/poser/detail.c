/* What the games leave out of a model that is far away, with their default settings. */
#include "geometry/poser/poser.h"

#include "model/engines.h"

#define LOD_SCALE 5.0f /* This is r_lodscale. */

static const wm_bounds *bounds_of(const wm_poser *poser)
{
    return &poser->legs.to.model->frames[poser->legs.to.frame].bounds;
}

/* Gives a sphere's share of the view's height. A radius that is not a number fills the view. */
static float size_in_view(const wm_poser *poser, float radius)
{
    return wm_min(fabsf(radius) / poser->half_view, 1);
}

static float share_of_vertices(const wm_poser *poser)
{
    const wm_model *model = poser->model;
    float radius = bounds_of(poser)->radius;
    float share = radius == 0 ? 1 : size_in_view(poser, radius) * LOD_SCALE * model->lod_scale;
    return wm_max(wm_min(share - model->lod_bias, 1), 0);
}

uint32_t wm_poser_vertex_count(const wm_poser *poser, uint32_t surface)
{
    uint32_t all = wm_surface_vertex_count(poser->model, surface);
    if (all == 0 || poser->half_view == 0 || !poser->model->surfaces[surface].collapse_map)
        return all;
    float wanted = (float)all * share_of_vertices(poser);
    if (wm_engine_has(poser->engine, WM_ROUNDS_VERTEX_COUNT))
        wanted = roundf(wanted);
    float fewest = (float)poser->model->surfaces[surface].min_lod;
    return (uint32_t)wm_min(wm_max(wanted, fewest), (float)all);
}

/* Finds the kept vertex that stands in for each. A map that does not lead downwards is taken to lead to vertex 0. */
static void follow_collapses(const wm_surface *surface, uint32_t kept_count, uint32_t *stand_ins)
{
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        if (v < kept_count)
            stand_ins[v] = v;
        else
            stand_ins[v] = surface->collapse_map[v] < v ? stand_ins[surface->collapse_map[v]] : 0;
}

static uint32_t collapse_triangles(const wm_surface *surface, const uint32_t *stand_ins, uint32_t *indices)
{
    uint32_t count = 0;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        uint32_t *corners = indices + (size_t)3 * count;
        for (int i = 0; i < 3; i++)
            corners[i] = stand_ins[surface->triangles[3 * t + i]];
        count += corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
    }
    return count;
}

wm_status wm_poser_triangles(const wm_poser *poser, uint32_t surface, uint32_t *indices, size_t index_count,
                             uint32_t *triangle_count, wm_error *err)
{
    *triangle_count = 0;
    wm_status status = wm_surface_triangles(poser->model, surface, indices, index_count, err);
    if (status != WM_OK)
        return status;
    const wm_surface *stored = &poser->model->surfaces[surface];
    uint32_t kept_count = wm_poser_vertex_count(poser, surface);
    if (kept_count == stored->vertex_count) {
        *triangle_count = stored->triangle_count;
        return WM_OK;
    }
    wm_arena scratch = {0};
    uint32_t *stand_ins = WM_NEW(&scratch, uint32_t, stored->vertex_count);
    if (!stand_ins)
        return wm_out_of_memory(err);
    follow_collapses(stored, kept_count, stand_ins);
    *triangle_count = collapse_triangles(stored, stand_ins, indices);
    wm_arena_free(&scratch);
    return WM_OK;
}

/* For an MD3 or MDC the games measure from the origin to the farthest corner of the box, and ignore the sphere. */
static float radius_of_box(const wm_bounds *box)
{
    return wm_length((wm_vec3){wm_max(fabsf(box->mins.x), fabsf(box->maxs.x)),
                               wm_max(fabsf(box->mins.y), fabsf(box->maxs.y)),
                               wm_max(fabsf(box->mins.z), fabsf(box->maxs.z))});
}

uint32_t wm_poser_level(const wm_poser *poser, uint32_t level_count)
{
    uint32_t most = poser->engine == WM_ENGINE_ANY ? level_count : wm_engine_max_level(poser->engine) + 1;
    float count = (float)(level_count < most ? level_count : most);
    float radius = radius_of_box(bounds_of(poser));
    if (poser->half_view == 0 || radius == 0 || poser->model->skeleton.bone_count > 0)
        return 0;
    float level = count * (1 - size_in_view(poser, radius) * LOD_SCALE);
    return (uint32_t)wm_max(wm_min(level, count - 1), 0);
}
