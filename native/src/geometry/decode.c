#include "geometry/decode.h"

#include "geometry/pose.h"

wm_decoder wm_decoder_make(const wm_model *model, wm_arena *scratch)
{
    return (wm_decoder){model, WM_NONE, WM_NEW(scratch, wm_transform, model->skeleton.bone_count)};
}

const wm_transform *wm_decode_bones(wm_decoder *decoder, uint32_t frame)
{
    if (decoder->posed_frame != frame && decoder->model->skeleton.bone_count > 0)
        wm_pose_bones(decoder->model, frame, decoder->bones);
    decoder->posed_frame = frame;
    return decoder->bones;
}

static void skin(const wm_surface *surface, const wm_transform *bones, wm_vec3 *positions, wm_vec3 *normals)
{
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        const wm_skinned_vertex *vertex = &surface->skinned[v];
        const wm_weight *weights = surface->weights + vertex->first_weight;
        wm_vec3 position = {0};
        for (uint32_t w = 0; w < vertex->weight_count; w++)
            position =
                wm_add(position, wm_scale(wm_apply(&bones[weights[w].bone], weights[w].offset), weights[w].weight));
        if (positions)
            positions[v] = position;
        if (normals) /* the game turns a normal by the first bone alone */
            normals[v] = wm_within(vertex->normal, WM_LARGEST_VALUE)
                             ? wm_rotate(&bones[weights[0].bone], vertex->normal)
                             : (wm_vec3){0};
    }
}

void wm_decode_surface(wm_decoder *decoder, uint32_t surface, uint32_t frame, wm_vec3 *positions, wm_vec3 *normals)
{
    const wm_surface *stored = &decoder->model->surfaces[surface];
    if (stored->skinned) {
        skin(stored, wm_decode_bones(decoder, frame), positions, normals);
        return;
    }
    const wm_normal_tables *tables = &decoder->model->normal_tables;
    const wm_packed_vertex *base = wm_frame_base(stored, frame);
    const wm_delta *delta = wm_frame_delta(stored, frame);
    for (uint32_t v = 0; positions && v < stored->vertex_count; v++)
        positions[v] = wm_decode_position(&base[v], delta ? &delta[v] : NULL);
    for (uint32_t v = 0; normals && v < stored->vertex_count; v++)
        normals[v] = delta ? tables->mdc[delta[v].normal] : wm_unpack_normal(tables, base[v]);
}
