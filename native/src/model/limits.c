/* These limits keep a small file from costing much time or memory. docs/limits.md lists them. */
#include "model/model.h"
#include "wolfmodel.h"

typedef struct totals {
    uint64_t vertices, triangles, weights, shaders;
    uint64_t vertex_frames, triangle_frames; /* Only MD3 and MDC have these. */
} totals;

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static totals add_up(const wm_model *model)
{
    totals sum = {0};
    for (uint32_t s = 0; model->surfaces && s < model->surface_count; s++) {
        const wm_surface *surface = &model->surfaces[s];
        sum.vertices += surface->vertex_count;
        sum.triangles += surface->triangle_count;
        sum.weights += surface->weight_count;
        sum.shaders += surface->shader_count;
        if (wm_format_is_skeletal(model->format))
            continue;
        /* An MDC may store records that no frame uses, and they are copied like the rest. */
        uint64_t frames = larger(model->frame_count, larger(surface->base_count, surface->delta_count));
        sum.vertex_frames += surface->vertex_count * frames;
        sum.triangle_frames += surface->triangle_count * frames;
    }
    return sum;
}

wm_status wm_model_require_limits(const wm_model *model, wm_error *err)
{
    uint64_t frames = model->frame_count;
    uint64_t surfaces = model->surface_count;
    uint64_t bones = model->skeleton.bone_count;
    totals sum = add_up(model);
    /* A product can only have wrapped round if one of its factors, which come first, is over its own limit. */
    const struct {
        const char *what;
        uint64_t count, limit;
    } limits[] = {
        {"frames", frames, WM_MAX_FRAMES},
        {"surfaces", surfaces, WM_MAX_SURFACES},
        {"tags", model->tag_count, WM_MAX_TAGS},
        {"bones", bones, WM_MAX_BONES},
        {"vertices", sum.vertices, WM_MAX_VERTICES},
        {"triangles", sum.triangles, WM_MAX_TRIANGLES},
        {"weights", sum.weights, WM_MAX_WEIGHTS},
        {"shader names", sum.shaders, WM_MAX_SHADERS},
        {"tags over all its frames", model->tag_count * frames, WM_MAX_TAG_FRAMES},
        {"vertices over all its frames", sum.vertex_frames, WM_MAX_VERTEX_FRAMES},
        {"triangles over all its frames", sum.triangle_frames, WM_MAX_TRIANGLE_FRAMES},
        {"weights over all its frames", sum.weights * frames, WM_MAX_WEIGHT_FRAMES},
        {"surfaces over all its frames", surfaces * frames, WM_MAX_SURFACE_FRAMES},
        {"bones over all its frames", bones * frames, WM_MAX_BONE_FRAMES},
        {"bones over all its surfaces and frames", surfaces * bones * frames, WM_MAX_SURFACE_BONE_FRAMES},
    };
    for (size_t i = 0; i < WM_COUNT_OF(limits); i++)
        if (limits[i].count > limits[i].limit)
            return wm_fail(err, WM_ERR_LIMIT, "the model has %llu %s, and the limit is %llu",
                           (unsigned long long)limits[i].count, limits[i].what, (unsigned long long)limits[i].limit);
    return WM_OK;
}
