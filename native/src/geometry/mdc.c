#include "geometry/mdc.h"

#include "geometry/decode.h"

bool wm_pack_delta(wm_vec3 position, const wm_packed_vertex *base, wm_delta *delta)
{
    wm_vec3 step = wm_subtract(position, wm_decode_position(base, NULL));
    const float steps[] = {step.x, step.y, step.z};
    for (int axis = 0; axis < 3; axis++) {
        long biased = lrintf(steps[axis] / WM_DELTA_STEP) + WM_DELTA_BIAS;
        if (biased < 0 || biased > UINT8_MAX)
            return false;
        delta->xyz[axis] = (uint8_t)biased;
    }
    return true;
}

bool wm_mdc_suits_mode(const wm_surface *surface, uint32_t frame_count, wm_mdc_mode mode)
{
    if (mode != WM_MDC_STANDARD)
        return mode == WM_MDC_AUTO || (mode == WM_MDC_EXACT && surface->delta_count == 0);
    int bases = 0, deltas = 0;
    for (uint32_t f = 0; f < frame_count; f++) {
        if (!wm_frame_delta(surface, f))
            bases++;
        else if (surface->delta_of_frame[f] != deltas++)
            return false;
        if (surface->base_of_frame[f] != bases - 1)
            return false;
    }
    return deltas > 0;
}

wm_status wm_mdc_encode(wm_model *model, const wm_frame_source *source, wm_mdc_mode mode, const bool *outgrown,
                        wm_error *err)
{
    (void)mode, (void)outgrown;
    for (uint32_t s = 0; s < model->surface_count; s++) {
        wm_surface *surface = &model->surfaces[s];
        if (surface->bases)
            continue;
        surface->base_count = model->frame_count;
        surface->bases = WM_NEW(&model->arena, wm_packed_vertex, (size_t)model->frame_count * surface->vertex_count);
        surface->base_of_frame = WM_NEW(&model->arena, int16_t, model->frame_count);
        surface->delta_of_frame = WM_NEW(&model->arena, int16_t, model->frame_count);
        if (model->arena.failed)
            return wm_out_of_memory(err);
        for (uint32_t f = 0; f < model->frame_count; f++) {
            surface->base_of_frame[f] = (int16_t)f;
            surface->delta_of_frame[f] = -1;
            source->pack(source->context, s, f, surface->bases + (size_t)f * surface->vertex_count);
        }
    }
    return WM_OK;
}
