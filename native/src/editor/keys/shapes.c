/* Mixes a mesh's shape keys. */
#include "base/error.h"

#include <string.h>

static void add_shape(const float *shape, const float *base, float weight, size_t float_count, float *positions)
{
    for (size_t i = 0; i < float_count; i++)
        positions[i] += weight * (shape[i] - base[i]);
}

wm_status wm_keys_mix_shapes(uint32_t shape_count, uint32_t vertex_count, const float *shapes, const uint32_t *bases,
                             uint32_t frame_count, const float *weights, float *positions, size_t float_count,
                             wm_error *err)
{
    size_t size = (size_t)3 * vertex_count;
    if (shape_count == 0)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no shape to start from");
    for (uint32_t s = 0; s < shape_count; s++)
        if (bases[s] >= shape_count)
            return wm_fail(err, WM_ERR_ARGUMENT, "shape %u is relative to shape %u, which does not exist", s, bases[s]);
    wm_status status = wm_require_room(float_count, size * frame_count, err);
    for (uint32_t f = 0; f < frame_count && size > 0 && status == WM_OK; f++) {
        float *mixed = memcpy(positions + size * f, shapes, size * sizeof *shapes);
        for (uint32_t s = 1; s < shape_count; s++) {
            float weight = weights[(size_t)s * frame_count + f];
            if (weight != 0)
                add_shape(shapes + size * s, shapes + size * bases[s], weight, size, mixed);
        }
    }
    return status;
}
