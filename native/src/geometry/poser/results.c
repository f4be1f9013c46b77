/* The vertices, tags and bones of a poser's pose. */
#include "geometry/poser/poser.h"
#include "geometry/tags.h"

static bool has_skeleton(const wm_poser *poser)
{
    return poser->model->skeleton.bone_count > 0;
}

/* For a skeletal model, the decoder takes the blended bones for those of the legs' frame. */
static wm_decoder posed_decoder(const wm_poser *poser, wm_arena *scratch)
{
    wm_decoder decoder = wm_decoder_make(poser->model, scratch);
    if (!scratch->failed) {
        wm_blend_bones(poser, decoder.bones);
        decoder.posed_frame = poser->legs.to.frame;
    }
    return decoder;
}

static void decode_vertices(wm_decoder *decoder, uint32_t frame, wm_vec3 *positions, wm_vec3 *normals)
{
    size_t done = 0;
    for (uint32_t s = 0; s < decoder->model->surface_count; s++) {
        wm_decode_surface(decoder, s, frame, positions ? positions + done : NULL, normals ? normals + done : NULL);
        done += decoder->model->surfaces[s].vertex_count;
    }
}

wm_status wm_poser_vertices(const wm_poser *poser, float *positions, float *normals, size_t float_count, wm_error *err)
{
    size_t count = wm_model_vertex_count(poser->model);
    float share = poser->legs.share_of_from;
    size_t blended_count = has_skeleton(poser) || share == 0 ? 0 : count;
    wm_arena scratch = {0};
    wm_decoder decoder = posed_decoder(poser, &scratch);
    wm_vec3 *old_positions = WM_NEW(&scratch, wm_vec3, blended_count);
    wm_vec3 *old_normals = WM_NEW(&scratch, wm_vec3, blended_count);
    wm_status status = scratch.failed ? wm_out_of_memory(err) : wm_require_room(float_count, 3 * count, err);
    if (status == WM_OK) {
        wm_vec3 *new_positions = (wm_vec3 *)positions;
        wm_vec3 *new_normals = (wm_vec3 *)normals;
        decode_vertices(&decoder, poser->legs.to.frame, new_positions, new_normals);
        if (blended_count > 0)
            decode_vertices(&decoder, poser->legs.from.frame, old_positions, old_normals);
        for (size_t v = 0; positions && v < blended_count; v++)
            new_positions[v] = wm_blend_points(old_positions[v], new_positions[v], share);
        for (size_t v = 0; normals && v < blended_count; v++)
            new_normals[v] = wm_normalise(wm_blend_points(old_normals[v], new_normals[v], share));
    }
    wm_arena_free(&scratch);
    return status;
}

/* An MD3's axes are blended as they are stored, and lose their scale only afterwards. */
static wm_transform tag_to_blend(wm_decoder *decoder, uint32_t tag, uint32_t frame)
{
    const wm_model *model = decoder->model;
    const wm_transform *stored = model->md3_tags ? &wm_find_md3_tag(model, tag, frame)->transform : NULL;
    return stored && wm_transform_within(stored, WM_LARGEST_VALUE) ? *stored : wm_decode_tag(decoder, tag, frame);
}

static wm_transform blended_tag(wm_decoder *decoder, uint32_t tag, const wm_blend *blend)
{
    wm_transform from = tag_to_blend(decoder, tag, blend->from.frame);
    wm_transform to = tag_to_blend(decoder, tag, blend->to.frame);
    to.origin = wm_blend_points(from.origin, to.origin, blend->share_of_from);
    for (int i = 0; i < 3; i++)
        to.axis[i] = wm_blend_points(from.axis[i], to.axis[i], blend->share_of_from);
    return wm_unit_axes(&to);
}

wm_status wm_poser_tags(const wm_poser *poser, float *transforms, size_t float_count, wm_error *err)
{
    size_t count = poser->model->tag_count;
    wm_transform *tags = (wm_transform *)transforms;
    wm_arena scratch = {0};
    wm_decoder decoder = posed_decoder(poser, &scratch);
    wm_status status = scratch.failed ? wm_out_of_memory(err) : wm_require_room(float_count, 12 * count, err);
    for (uint32_t t = 0; t < count && status == WM_OK; t++)
        tags[t] = has_skeleton(poser) ? wm_decode_tag(&decoder, t, poser->legs.to.frame)
                                      : blended_tag(&decoder, t, &poser->legs);
    wm_arena_free(&scratch);
    return status;
}

wm_status wm_poser_bones(const wm_poser *poser, float *transforms, size_t float_count, wm_error *err)
{
    wm_status status = wm_require_room(float_count, (size_t)12 * poser->model->skeleton.bone_count, err);
    if (status == WM_OK)
        wm_blend_bones(poser, (wm_transform *)transforms);
    return status;
}
