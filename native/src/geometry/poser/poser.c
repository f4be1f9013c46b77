/* A poser's settings. */
#include "geometry/poser/poser.h"

#include "model/engines.h"

#include <stdlib.h>

wm_status wm_poser_create(const wm_model *model, wm_engine engine, wm_poser **poser, wm_error *err)
{
    *poser = NULL;
    wm_status status = wm_require_engine(engine, err);
    if (status == WM_OK)
        status = wm_model_require_frames(model, 0, 1, err);
    if (status != WM_OK)
        return status;
    wm_poser *made = malloc(sizeof *made);
    if (!made)
        return wm_out_of_memory(err);
    wm_blend first_frame = {.from = {model, 0}, .to = {model, 0}};
    *made = (wm_poser){model, engine, first_frame, first_frame, WM_IDENTITY, 0};
    *poser = made;
    return WM_OK;
}

void wm_poser_free(wm_poser *poser)
{
    free(poser);
}

static wm_status require_frame(const wm_model *posed, wm_frame_of wanted, wm_error *err)
{
    const wm_model *holder = wanted.model;
    if (holder != posed && (posed->format != WM_FORMAT_MDM || holder->format != WM_FORMAT_MDX))
        return wm_fail(err, WM_ERR_ARGUMENT, "only an MDM takes frames from another model, and only from an MDX");
    if (holder->skeleton.bone_count != posed->skeleton.bone_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "the MDX has %u bones and the model has %u; use one of its own MDX files",
                       holder->skeleton.bone_count, posed->skeleton.bone_count);
    return wm_model_require_frames(holder, wanted.frame, 1, err);
}

wm_status wm_poser_set_mdx_frames(wm_poser *poser, uint32_t halves, const wm_model *from_mdx, uint32_t from,
                                  const wm_model *to_mdx, uint32_t to, float fraction, wm_error *err)
{
    if (halves == 0 || halves > WM_POSE_WHOLE)
        return wm_fail(err, WM_ERR_ARGUMENT, "%u names neither the legs, the torso nor both", halves);
    if (!(fraction >= 0 && fraction <= 1))
        return wm_fail(err, WM_ERR_ARGUMENT, "the fraction between two frames is %g; it must be from 0 to 1", fraction);
    wm_blend blend = {
        .from = {from_mdx ? from_mdx : poser->model, from},
        .to = {to_mdx ? to_mdx : poser->model, to},
    };
    wm_status status = require_frame(poser->model, blend.from, err);
    if (status == WM_OK)
        status = require_frame(poser->model, blend.to, err);
    if (status != WM_OK)
        return status;

    if (from != to || blend.from.model != blend.to.model)
        blend.share_of_from = 1 - fraction;
    if (halves & WM_POSE_LEGS)
        poser->legs = blend;
    if (halves & WM_POSE_TORSO)
        poser->torso = blend;
    return WM_OK;
}

wm_status wm_poser_set_frames(wm_poser *poser, uint32_t halves, uint32_t from, uint32_t to, float fraction,
                              wm_error *err)
{
    return wm_poser_set_mdx_frames(poser, halves, NULL, from, NULL, to, fraction, err);
}

static wm_transform rotation_of_degrees(float pitch, float yaw, float roll)
{
    return wm_rotation_of_angles((wm_angles){pitch * WM_DEGREE, yaw * WM_DEGREE, roll * WM_DEGREE});
}

wm_status wm_poser_set_torso_angles(wm_poser *poser, float pitch, float yaw, float roll, wm_error *err)
{
    if (!isfinite(pitch) || !isfinite(yaw) || !isfinite(roll))
        return wm_fail(err, WM_ERR_ARGUMENT, "the torso's angles are %g, %g and %g; each must be finite", pitch, yaw,
                       roll);
    poser->torso_turn = rotation_of_degrees(pitch, yaw, roll);
    return WM_OK;
}

wm_status wm_poser_set_distance(wm_poser *poser, float distance, float field_of_view, wm_error *err)
{
    if (!(distance >= 0))
        return wm_fail(err, WM_ERR_ARGUMENT, "the distance is %g; it must be 0 or more", distance);
    if (!(field_of_view > 0 && field_of_view < 180))
        return wm_fail(err, WM_ERR_ARGUMENT, "the field of view is %g degrees; it must be between 0 and 180",
                       field_of_view);
    poser->half_view = distance * tanf(field_of_view * (float)WM_DEGREE / 2);
    return WM_OK;
}
