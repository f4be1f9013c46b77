#include "geometry/tags.h"

#include "geometry/encode.h"

#include <string.h>

static wm_transform decode_md3_tag(const wm_transform *stored)
{
    wm_transform tag = wm_unit_axes(stored);
    if (!wm_within(tag.origin, WM_LARGEST_VALUE))
        tag.origin = (wm_vec3){0};
    return tag;
}

static wm_transform decode_mdc_tag(const wm_mdc_tag *packed)
{
    wm_transform tag =
        wm_rotation_of_angles((wm_angles){packed->angles[0] * WM_TAG_ANGLE_STEP, packed->angles[1] * WM_TAG_ANGLE_STEP,
                                          packed->angles[2] * WM_TAG_ANGLE_STEP});
    tag.origin = wm_scale((wm_vec3){packed->xyz[0], packed->xyz[1], packed->xyz[2]}, WM_POSITION_STEP);
    return tag;
}

wm_transform wm_decode_tag(wm_decoder *decoder, uint32_t tag, uint32_t frame)
{
    const wm_model *model = decoder->model;
    const wm_tag *stored = &model->tags[tag];
    switch (model->format) {
    case WM_FORMAT_MDC:
        return decode_mdc_tag(&model->mdc_tags[(size_t)frame * model->tag_count + tag]);
    case WM_FORMAT_MDS: /* The angles that mean a rotation's inverse for vertices mean the rotation itself here. */
        return wm_transpose(&wm_decode_bones(decoder, frame)[stored->bone]);
    case WM_FORMAT_MDM:
        return wm_compose(&wm_decode_bones(decoder, frame)[stored->bone], &stored->local);
    default:
        return decode_md3_tag(&wm_find_md3_tag(model, tag, frame)->transform);
    }
}

void wm_allocate_tag_frames(wm_model *model)
{
    size_t count = (size_t)model->frame_count * model->tag_count;
    if (model->format == WM_FORMAT_MDC)
        model->mdc_tags = WM_NEW(&model->arena, wm_mdc_tag, count);
    else
        model->md3_tags = WM_NEW(&model->arena, wm_md3_tag, count);
}

bool wm_store_tag(wm_model *model, uint32_t tag, uint32_t frame, const wm_transform *transform)
{
    size_t index = (size_t)frame * model->tag_count + tag;
    if (model->format != WM_FORMAT_MDC) {
        memcpy(model->md3_tags[index].name, model->tags[tag].name.stored, WM_NAME_SIZE);
        model->md3_tags[index].transform = wm_unit_axes(transform);
        return true;
    }
    if (!wm_position_fits(transform->origin))
        return false;
    wm_transform rotation = wm_nearest_rotation(transform);
    wm_angles angles = wm_angles_of_rotation(&rotation);
    wm_mdc_tag *packed = &model->mdc_tags[index];
    wm_pack_position(transform->origin, packed->xyz);
    packed->angles[0] = (int16_t)lround(angles.pitch / WM_TAG_ANGLE_STEP);
    packed->angles[1] = (int16_t)lround(angles.yaw / WM_TAG_ANGLE_STEP);
    packed->angles[2] = (int16_t)lround(angles.roll / WM_TAG_ANGLE_STEP);
    return true;
}
