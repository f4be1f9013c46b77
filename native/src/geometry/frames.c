/* These are the public calls that decode runs of frames. */
#include "geometry/pose.h"
#include "geometry/tags.h"

static wm_status require_run(const wm_model *model, uint32_t first_frame, uint32_t frame_count, size_t frame_floats,
                             size_t float_count, wm_error *err)
{
    wm_status status = wm_model_require_frames(model, first_frame, frame_count, err);
    return status == WM_OK ? wm_require_room(float_count, frame_count * frame_floats, err) : status;
}

wm_status wm_model_vertices(const wm_model *model, uint32_t first_frame, uint32_t frame_count, float *positions,
                            float *normals, size_t float_count, wm_error *err)
{
    wm_arena scratch = {0};
    wm_decoder decoder = wm_decoder_make(model, &scratch);
    size_t frame_floats = (size_t)3 * wm_model_vertex_count(model);
    size_t done = 0;
    wm_status status = scratch.failed ? wm_out_of_memory(err)
                                      : require_run(model, first_frame, frame_count, frame_floats, float_count, err);
    for (uint32_t f = 0; f < frame_count && status == WM_OK; f++)
        for (uint32_t s = 0; s < model->surface_count; s++) {
            wm_decode_surface(&decoder, s, first_frame + f, positions ? (wm_vec3 *)positions + done : NULL,
                              normals ? (wm_vec3 *)normals + done : NULL);
            done += model->surfaces[s].vertex_count;
        }
    wm_arena_free(&scratch);
    return status;
}

wm_status wm_model_tags(const wm_model *model, uint32_t first_frame, uint32_t frame_count, float *transforms,
                        size_t float_count, wm_error *err)
{
    wm_arena scratch = {0};
    wm_decoder decoder = wm_decoder_make(model, &scratch);
    wm_transform *next = (wm_transform *)transforms;
    size_t frame_floats = (size_t)12 * model->tag_count;
    wm_status status = scratch.failed ? wm_out_of_memory(err)
                                      : require_run(model, first_frame, frame_count, frame_floats, float_count, err);
    for (uint32_t f = 0; f < frame_count && status == WM_OK; f++)
        for (uint32_t t = 0; t < model->tag_count; t++)
            *next++ = wm_decode_tag(&decoder, t, first_frame + f);
    wm_arena_free(&scratch);
    return status;
}

wm_status wm_model_bones(const wm_model *model, uint32_t first_frame, uint32_t frame_count, float *transforms,
                         size_t float_count, wm_error *err)
{
    size_t bone_count = model->skeleton.bone_count;
    wm_status status = require_run(model, first_frame, frame_count, 12 * bone_count, float_count, err);
    for (uint32_t f = 0; f < frame_count && bone_count > 0 && status == WM_OK; f++)
        wm_pose_bones(model, first_frame + f, (wm_transform *)transforms + f * bone_count);
    return status;
}
