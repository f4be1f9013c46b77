/* Levels of detail for MD3 and MDC, each of which is a whole model with fewer triangles. */
#include "geometry/decode.h"
#include "geometry/lod/collapse.h"

#include <stdlib.h>
#include <string.h>

/* Each level has this share of the full model's triangles. */
static const float level_shares[] = {0.7f, 0.43f, 0.25f};

static uint32_t count_triangles(const wm_model *model)
{
    uint32_t count = 0;
    for (uint32_t s = 0; s < model->surface_count; s++)
        count += model->surfaces[s].triangle_count;
    return count;
}

static int by_place(const void *a, const void *b)
{
    const wm_lod_vertex *left = *(wm_lod_vertex *const *)a, *right = *(wm_lod_vertex *const *)b;
    int order = memcmp(left->positions, right->positions, sizeof left->positions);
    return order ? order : (left > right) - (left < right);
}

static wm_lod_vertex *pose_vertices(const wm_model *model, wm_arena *scratch)
{
    uint32_t count = wm_model_vertex_count(model);
    wm_lod_vertex *vertices = WM_NEW(scratch, wm_lod_vertex, count), **sorted = WM_NEW(scratch, wm_lod_vertex *, count);
    wm_vec3 *positions = WM_NEW(scratch, wm_vec3, count);
    for (uint32_t pose = 0; pose < WM_LOD_POSES && !scratch->failed; pose++) {
        uint32_t frame = pose * model->frame_count / WM_LOD_POSES;
        scratch->failed = wm_model_vertices(model, frame, 1, &positions->x, NULL, (size_t)3 * count, NULL) != WM_OK;
        for (uint32_t v = 0; v < count; v++) {
            vertices[v].positions[pose] = positions[v];
            sorted[v] = &vertices[v];
        }
    }
    if (scratch->failed)
        return NULL;
    qsort(sorted, count, sizeof *sorted, by_place);
    for (uint32_t i = 0; i < count; i++) {
        bool follows = i > 0 && !memcmp(sorted[i]->positions, sorted[i - 1]->positions, sizeof vertices->positions);
        sorted[i]->point = follows ? sorted[i - 1]->point : (uint32_t)(sorted[i] - vertices);
    }
    return vertices;
}

static void *gather(const void *records, uint32_t record_count, size_t size, const wm_surface *whole,
                    const uint32_t *kept, uint32_t kept_count, wm_arena *arena)
{
    uint8_t *gathered = records ? wm_arena_allocate(arena, (size_t)record_count * kept_count, size) : NULL;
    for (size_t r = 0; gathered && r < record_count; r++)
        for (size_t v = 0; v < kept_count; v++)
            memcpy(gathered + (r * kept_count + v) * size,
                   (const uint8_t *)records + (r * whole->vertex_count + kept[v]) * size, size);
    return gathered;
}

/* Takes the first vertices of the plan, but only while the seams are shut. */
static void reduce_surface(wm_surface *surface, wm_lod_vertex *vertices, uint32_t first, float share, wm_arena *arena,
                           wm_arena *scratch)
{
    const wm_surface whole = *surface;
    uint32_t *slots = WM_NEW(scratch, uint32_t, whole.vertex_count);
    for (uint32_t v = 0; v < whole.vertex_count; v++)
        vertices[v].point = vertices[v].point < first ? v : vertices[v].point - first;
    wm_collapses plan = wm_plan_collapses(surface, vertices, scratch);
    if (scratch->failed)
        return;
    uint32_t count = (uint32_t)wm_max(share * (float)whole.vertex_count, (float)plan.min_lod);
    while (count < whole.vertex_count && vertices[plan.order[count]].point == vertices[plan.order[count - 1]].point)
        count++;
    for (uint32_t v = 0; v < whole.vertex_count; v++) {
        uint32_t target = plan.targets[plan.order[v]];
        slots[plan.order[v]] = v < count ? v : target == WM_NONE ? 0 : slots[target];
    }
    surface->vertex_count = count;
    surface->triangle_count = 0;
    for (const uint32_t *t = whole.triangles; t < whole.triangles + (size_t)3 * whole.triangle_count; t += 3) {
        uint32_t corners[] = {slots[t[0]], slots[t[1]], slots[t[2]]};
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            memcpy(surface->triangles + (size_t)3 * surface->triangle_count++, corners, sizeof corners);
    }
    surface->uvs = gather(whole.uvs, 1, sizeof(wm_uv), &whole, plan.order, count, arena);
    surface->bases = gather(whole.bases, whole.base_count, sizeof(wm_packed_vertex), &whole, plan.order, count, arena);
    surface->deltas = gather(whole.deltas, whole.delta_count, sizeof(wm_delta), &whole, plan.order, count, arena);
}

static wm_status reduce(wm_model *model, uint32_t triangle_count, wm_error *err)
{
    wm_arena scratch = {0};
    float share = (float)triangle_count / (float)count_triangles(model);
    wm_lod_vertex *vertices = pose_vertices(model, &scratch);
    for (uint32_t s = 0, first = 0; s < model->surface_count && !scratch.failed; s++) {
        uint32_t count = model->surfaces[s].vertex_count;
        if (model->surfaces[s].triangle_count > 0)
            reduce_surface(&model->surfaces[s], vertices + first, first, share, &model->arena, &scratch);
        first += count;
    }
    bool failed = scratch.failed || model->arena.failed;
    wm_arena_free(&scratch);
    return failed ? wm_out_of_memory(err) : WM_OK;
}

wm_status wm_model_reduce(const wm_model *model, uint32_t triangle_count, wm_model **reduced, wm_error *err)
{
    *reduced = NULL;
    if (model->format != WM_FORMAT_MD3 && model->format != WM_FORMAT_MDC)
        return wm_fail(err, WM_ERR_ARGUMENT, "only MD3 and MDC have files for levels of detail, and this is %s",
                       wm_format_title(model->format));
    wm_model *copy;
    wm_status status = wm_model_convert(model, model->format, WM_ENGINE_ANY, WM_MDC_AUTO, NULL, 0, &copy, err);
    if (status == WM_OK && triangle_count < count_triangles(model))
        status = reduce(copy, triangle_count, err);
    return wm_model_deliver(status, copy, reduced);
}

wm_status wm_model_level_of_detail(const wm_model *model, uint32_t level, wm_model **reduced, wm_error *err)
{
    *reduced = NULL;
    if (level < 1 || level > WM_COUNT_OF(level_shares))
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no level of detail %u; the games read levels 1 to %zu", level,
                       WM_COUNT_OF(level_shares));
    return wm_model_reduce(model, (uint32_t)(level_shares[level - 1] * (float)count_triangles(model)), reduced, err);
}
