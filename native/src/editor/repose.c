/* Takes a skinned mesh into another rest pose. */
#include "model/model.h"

#define LEAST_TOTAL_WEIGHT 1e-4f /* With less, Blender leaves a vertex where it is. */

static void add_share(wm_transform *sum, const wm_transform *term, float share)
{
    sum->origin = wm_add(sum->origin, wm_scale(term->origin, share));
    for (int i = 0; i < 3; i++)
        sum->axis[i] = wm_add(sum->axis[i], wm_scale(term->axis[i], share));
}

static wm_transform blend(const wm_transform *from, const wm_transform *to, const uint32_t *bones, const float *weights,
                          uint32_t count)
{
    float total = 0;
    for (uint32_t w = 0; w < count; w++)
        total += weights[w];
    if (!(total > LEAST_TOTAL_WEIGHT))
        return WM_IDENTITY;
    wm_transform sum = {0};
    for (uint32_t w = 0; w < count; w++) {
        wm_transform to_bone = wm_invert(&from[bones[w]]);
        wm_transform motion = wm_compose(&to[bones[w]], &to_bone);
        add_share(&sum, &motion, weights[w] / total);
    }
    return sum;
}

wm_status wm_skinning_motions(uint32_t bone_count, const float *from, const float *to, uint32_t weight_count,
                              const uint32_t *vertices, const uint32_t *bones, const float *weights,
                              uint32_t vertex_count, float *motions, wm_error *err)
{
    for (uint32_t w = 0; w < weight_count; w++)
        if (vertices[w] >= vertex_count || (w > 0 && vertices[w] < vertices[w - 1]) || bones[w] >= bone_count)
            return wm_fail(err, WM_ERR_ARGUMENT, "weight %u (of vertex %u to bone %u) is out of range or order", w,
                           vertices[w], bones[w]);
    for (uint32_t v = 0, end = 0; v < vertex_count; v++) {
        uint32_t first = end;
        while (end < weight_count && vertices[end] == v)
            end++;
        wm_transform *motion = (wm_transform *)motions + v;
        *motion = WM_IDENTITY;
        if (end > first)
            *motion = blend((const wm_transform *)from, (const wm_transform *)to, bones + first, weights + first,
                            end - first);
    }
    return WM_OK;
}
