/* Decodes any model's frames as the game draws them. */
#ifndef WM_DECODE_H
#define WM_DECODE_H

#include "model/model.h"

/* A decoder remembers the last frame that it posed, so ask for all you need of one frame before the next. */
typedef struct wm_decoder {
    const wm_model *model;
    uint32_t posed_frame;
    wm_transform *bones;
    bool *clean_normals; /* A surface's flag is set once none of its stored normals is known to be junk. */
} wm_decoder;

/* Its memory comes from `scratch`, which says whether that failed. */
wm_decoder wm_decoder_make(const wm_model *model, wm_arena *scratch);

/* Either output may be NULL. */
void wm_decode_surface(wm_decoder *decoder, uint32_t surface, uint32_t frame, wm_vec3 *positions, wm_vec3 *normals);
const wm_transform *wm_decode_bones(wm_decoder *decoder, uint32_t frame);

static inline wm_uv wm_decode_uv(wm_uv stored)
{
    return (wm_uv){isfinite(stored.s) ? stored.s : 0, isfinite(stored.t) ? stored.t : 0};
}

/* Decodes one vertex of an MD3 or MDC. `delta` may be NULL. */
static inline wm_vec3 wm_decode_position(const wm_packed_vertex *base, const wm_delta *delta)
{
    wm_vec3 position = wm_scale((wm_vec3){base->xyz[0], base->xyz[1], base->xyz[2]}, WM_POSITION_STEP);
    if (!delta)
        return position;
    wm_vec3 steps = {(float)(delta->xyz[0] - WM_DELTA_BIAS), (float)(delta->xyz[1] - WM_DELTA_BIAS),
                     (float)(delta->xyz[2] - WM_DELTA_BIAS)};
    return wm_add(position, wm_scale(steps, WM_DELTA_STEP));
}

#endif
