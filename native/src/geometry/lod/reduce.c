/* Levels of detail for MD3 and MDC, each of which is a whole model with fewer triangles. The vertices that stay keep
 * their stored bytes in every frame, so nothing is rounded again and no seam can open. */
#include "geometry/encode.h"
#include "geometry/lod/simplify.h"

#include <string.h>

/* This is far more than a game draws of one model, and takes seconds to reduce. */
enum { MOST_TRIANGLES = 131072 };

typedef struct level_rule {
    float triangle_share;
    float largest_error; /* This is a share of the model's size. It keeps a box from losing its corners. */
} level_rule;

/* The first two shares of the triangles are the medians of OpenArena's players. */
static const level_rule level_rules[] = {{0.7f, 0.025f}, {0.43f, 0.05f}, {0.25f, 0.075f}};

/* Closes up the kept vertices of each record, in place. `slots` has each vertex's new number, or WM_NONE. */
static void close_up(void *records, uint32_t record_count, size_t item_size, const uint32_t *slots, uint32_t old_count)
{
    uint8_t *to = records;
    const uint8_t *from = records;
    for (uint32_t r = 0; r < record_count; r++)
        for (uint32_t v = 0; v < old_count; v++, from += item_size)
            if (slots[v] != WM_NONE) {
                memmove(to, from, item_size);
                to += item_size;
            }
}

static void drop_unused_vertices(wm_surface *surface, uint32_t *slots)
{
    uint32_t old_count = surface->vertex_count;
    memset(slots, 0xff, old_count * sizeof *slots);
    for (uint32_t c = 0; c < 3 * surface->triangle_count; c++)
        slots[surface->triangles[c]] = 0;
    surface->vertex_count = 0;
    for (uint32_t v = 0; v < old_count; v++)
        if (slots[v] != WM_NONE)
            slots[v] = surface->vertex_count++;
    for (uint32_t c = 0; c < 3 * surface->triangle_count; c++)
        surface->triangles[c] = slots[surface->triangles[c]];
    close_up(surface->uvs, 1, sizeof *surface->uvs, slots, old_count);
    close_up(surface->bases, surface->base_count, sizeof *surface->bases, slots, old_count);
    close_up(surface->deltas, surface->delta_count, sizeof *surface->deltas, slots, old_count);
}

/* Triangles keep their order, because translucent ones are drawn in it. A surface that never had a triangle with three
 * corners apart is left as it is. */
static void keep_live_triangles(wm_model *model, const wm_lod_mesh *mesh, uint32_t *slots)
{
    uint32_t first_vertex = 0;
    uint32_t corner = 0;
    for (wm_surface *surface = model->surfaces; surface && surface < model->surfaces + model->surface_count;
         surface++) {
        uint32_t kept_count = 0;
        for (uint32_t c = 0; c < 3 * surface->triangle_count; c++, corner++)
            if (wm_corner_is_live(mesh, corner))
                surface->triangles[kept_count++] = mesh->corner_vertices[corner] - first_vertex;
        first_vertex += surface->vertex_count;
        if (kept_count > 0) {
            surface->triangle_count = kept_count / 3;
            drop_unused_vertices(surface, slots);
        }
    }
}

static wm_status reduce(wm_model *model, uint32_t triangle_count, float largest_error, wm_error *err)
{
    if (wm_count_triangles(model) > MOST_TRIANGLES)
        return wm_fail(
            err, WM_ERR_LIMIT,
            "the model has %u triangles, and the limit for making a level of detail is %d; simplify it first",
            wm_count_triangles(model), MOST_TRIANGLES);
    wm_arena scratch = {0};
    uint32_t *slots = WM_NEW(&scratch, uint32_t, wm_largest_vertex_count(model));
    wm_animated_mesh full = wm_animated_mesh_make(model, &scratch);
    wm_lod_mesh mesh = wm_simplify(&full, triangle_count, largest_error * full.size, &scratch);
    bool failed = scratch.failed;
    if (!failed)
        keep_live_triangles(model, &mesh, slots);
    wm_arena_free(&scratch);
    return failed ? wm_out_of_memory(err) : WM_OK;
}

static wm_status reduce_copy(const wm_model *model, uint32_t triangle_count, float largest_error, wm_model **reduced,
                             wm_error *err)
{
    *reduced = NULL;
    if (model->format != WM_FORMAT_MD3 && model->format != WM_FORMAT_MDC)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT, "%s has no files for levels of detail; only MD3 and MDC do",
                       wm_format_title(model->format));
    wm_model *copy;
    wm_status status = wm_model_convert(model, model->format, WM_ENGINE_ANY, WM_MDC_AUTO, NULL, 0, &copy, err);
    if (status == WM_OK && triangle_count < wm_count_triangles(model))
        status = reduce(copy, triangle_count, largest_error, err);
    return wm_model_deliver(status, copy, reduced);
}

wm_status wm_model_reduce(const wm_model *model, uint32_t triangle_count, wm_model **reduced, wm_error *err)
{
    return reduce_copy(model, triangle_count, INFINITY, reduced, err);
}

wm_status wm_model_level_of_detail(const wm_model *model, uint32_t level, wm_model **reduced, wm_error *err)
{
    *reduced = NULL;
    if (level < 1 || level > WM_COUNT_OF(level_rules))
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no level of detail %u; the games read levels 1 to %zu", level,
                       WM_COUNT_OF(level_rules));
    const level_rule *rule = &level_rules[level - 1];
    uint32_t triangle_count = (uint32_t)ceilf(rule->triangle_share * (float)wm_count_triangles(model));
    return reduce_copy(model, triangle_count, rule->largest_error, reduced, err);
}
