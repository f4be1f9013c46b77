#include "geometry/encode.h"

#include "geometry/decode.h"
#include "geometry/mdc.h"

int32_t wm_vertex_surface_ident(wm_format format)
{
    return format == WM_FORMAT_MDC ? WM_MDC_SURFACE_IDENT : 'I' | 'D' << 8 | 'P' << 16 | '3' << 24;
}

uint32_t wm_largest_vertex_count(const wm_model *model)
{
    uint32_t largest = 0;
    for (uint32_t s = 0; s < model->surface_count; s++)
        largest = model->surfaces[s].vertex_count > largest ? model->surfaces[s].vertex_count : largest;
    return largest;
}

wm_status wm_encode_frames(wm_model *model, const wm_frame_source *source, wm_mdc_mode mode, const bool *outgrown,
                           wm_error *err)
{
    if (model->format == WM_FORMAT_MDC)
        return wm_mdc_encode(model, source, mode, outgrown, err);

    for (uint32_t s = 0; s < model->surface_count; s++) {
        wm_surface *surface = &model->surfaces[s];
        surface->base_count = model->frame_count;
        surface->bases = WM_NEW(&model->arena, wm_packed_vertex, (size_t)model->frame_count * surface->vertex_count);
    }
    if (model->arena.failed)
        return wm_out_of_memory(err);
    for (uint32_t f = 0; f < model->frame_count; f++)
        for (uint32_t s = 0; s < model->surface_count; s++)
            source->pack(source->context, s, f, model->surfaces[s].bases + (size_t)f * model->surfaces[s].vertex_count);
    return WM_OK;
}

/* The sphere is centred on the origin, as in nearly every real file; assimp misreads any other. */
static void enclose(wm_bounds *bounds, const wm_vec3 *points, uint32_t count)
{
    float farthest = 0;
    for (uint32_t v = 0; v < count; v++) {
        wm_vec3 p = points[v], mins = bounds->mins, maxs = bounds->maxs;
        bounds->mins = (wm_vec3){wm_min(mins.x, p.x), wm_min(mins.y, p.y), wm_min(mins.z, p.z)};
        bounds->maxs = (wm_vec3){wm_max(maxs.x, p.x), wm_max(maxs.y, p.y), wm_max(maxs.z, p.z)};
        farthest = wm_max(farthest, wm_dot(p, p));
    }
    /* The margin covers rounding, and avoids a radius of exactly 1, which RTCW replaces. */
    bounds->radius = wm_max(bounds->radius, sqrtf(farthest) * 1.000001f);
}

wm_status wm_measure_frames(wm_model *model, const wm_frame_source *source, const bool *keep_bounds, wm_error *err)
{
    wm_arena scratch = {0};
    uint32_t largest = wm_largest_vertex_count(model);
    wm_decoder decoder = wm_decoder_make(model, &scratch);
    wm_vec3 *wanted = WM_NEW(&scratch, wm_vec3, largest), *decoded = WM_NEW(&scratch, wm_vec3, largest);
    wm_status status = scratch.failed ? wm_out_of_memory(err) : WM_OK;

    for (uint32_t f = 0; f < model->frame_count && status == WM_OK; f++) {
        wm_bounds bounds = {.mins = {INFINITY, INFINITY, INFINITY}, .maxs = {-INFINITY, -INFINITY, -INFINITY}};
        for (uint32_t s = 0; s < model->surface_count; s++) {
            source->read(source->context, s, f, wanted, NULL);
            wm_decode_surface(&decoder, s, f, decoded, NULL);
            enclose(&bounds, decoded, model->surfaces[s].vertex_count);
            for (uint32_t v = 0; v < model->surfaces[s].vertex_count; v++)
                model->encoding_error = wm_max(model->encoding_error, wm_axis_distance(wanted[v], decoded[v]));
        }
        if (!keep_bounds || !keep_bounds[f])
            model->frames[f].bounds = largest > 0 ? bounds : (wm_bounds){0};
    }
    wm_arena_free(&scratch);
    return status;
}
