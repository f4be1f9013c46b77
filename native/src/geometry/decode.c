#include "geometry/decode.h"

#include "base/lanes.h"
#include "geometry/pose.h"

wm_decoder wm_decoder_make(const wm_model *model, wm_arena *scratch)
{
    wm_transform *bones = WM_NEW(scratch, wm_transform, model->skeleton.bone_count + 1);
    return (wm_decoder){model, WM_NONE, bones, WM_NEW(scratch, bool, model->surface_count)};
}

const wm_transform *wm_decode_bones(wm_decoder *decoder, uint32_t frame)
{
    if (decoder->posed_frame != frame && decoder->model->skeleton.bone_count > 0)
        wm_pose_bones(decoder->model, frame, decoder->bones);
    decoder->posed_frame = frame;
    return decoder->bones;
}

/* A decoder has one more bone than the skeleton, so the last axis can be loaded too. */
static inline wm_lanes rotate(const wm_transform *bone, const wm_vec3 *v)
{
    wm_lanes x = wm_scale_lanes(wm_load_lanes(&bone->axis[0]), v->x);
    wm_lanes y = wm_scale_lanes(wm_load_lanes(&bone->axis[1]), v->y);
    wm_lanes z = wm_scale_lanes(wm_load_lanes(&bone->axis[2]), v->z);
    return wm_add_lanes(wm_add_lanes(x, y), z);
}

static inline wm_lanes share_of(const wm_weight *weight, const wm_transform *bones)
{
    const wm_transform *bone = &bones[weight->bone];
    return wm_scale_lanes(wm_add_lanes(rotate(bone, &weight->offset), wm_load_lanes(&bone->origin)), weight->weight);
}

/* Every vertex has a weight, and most have no other. The game turns a normal by the first bone alone. */
static inline void pose_vertices(const wm_surface *surface, const wm_transform *bones, wm_vec3 *positions,
                                 wm_vec3 *normals)
{
    const wm_weight *all_weights = surface->weights;
    const wm_weighted_vertex *vertices = surface->weighted;
    for (size_t v = 0, count = surface->vertex_count; v < count; v++) {
        const wm_weight *weights = all_weights + vertices[v].first_weight;
        wm_lanes normal = rotate(&bones[weights->bone], &vertices[v].normal);
        wm_lanes position = share_of(weights, bones);
        for (uint32_t w = 1; w < vertices[v].weight_count; w++)
            position = wm_add_lanes(position, share_of(&weights[w], bones));
        if (positions)
            wm_fill_lanes(positions, v, count, position);
        if (normals)
            wm_fill_lanes(normals, v, count, normal);
    }
}

/* Stored normals may be junk. Nearly every surface has none such, and is searched only once. */
static void clear_junk_normals(const wm_surface *surface, bool *known_clean, wm_vec3 *normals)
{
    if (*known_clean)
        return;
    *known_clean = true;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        if (!wm_within(surface->weighted[v].normal, WM_LARGEST_VALUE)) {
            normals[v] = (wm_vec3){0};
            *known_clean = false;
        }
}

static inline wm_lanes base_position(const wm_packed_vertex *base)
{
    return wm_scale_lanes(wm_lanes_of_shorts(base), WM_POSITION_STEP);
}

static inline wm_lanes delta_offset(const wm_delta *delta)
{
    return wm_scale_lanes(wm_add_lanes(wm_lanes_of_bytes(delta), wm_lanes_of(-WM_DELTA_BIAS)), WM_DELTA_STEP);
}

/* Does the work of wm_decode_position for a run of vertices. A record's normal rides along in the spare lane. */
static void decode_positions(const wm_packed_vertex *base, const wm_delta *delta, size_t count, wm_vec3 *positions)
{
    for (size_t v = 0; delta && v < count; v++)
        wm_fill_lanes(positions, v, count, wm_add_lanes(base_position(&base[v]), delta_offset(&delta[v])));
    for (size_t v = 0; !delta && v < count; v++)
        wm_fill_lanes(positions, v, count, base_position(&base[v]));
}

static void decode_normals(const wm_normal_tables *tables, const wm_packed_vertex *base, const wm_delta *delta,
                           size_t count, wm_vec3 *normals)
{
    for (size_t v = 0; delta && v < count; v++)
        wm_fill_lanes(normals, v, count, wm_load_lanes(&tables->mdc[delta[v].normal]));
    for (size_t v = 0; !delta && v < count; v++)
        wm_fill_lanes(normals, v, count, wm_normal_lanes(tables, &base[v]));
}

void wm_decode_surface(wm_decoder *decoder, uint32_t surface, uint32_t frame, wm_vec3 *positions, wm_vec3 *normals)
{
    const wm_surface *stored = &decoder->model->surfaces[surface];
    if (stored->weighted) {
        pose_vertices(stored, wm_decode_bones(decoder, frame), positions, normals);
        if (normals)
            clear_junk_normals(stored, &decoder->clean_normals[surface], normals);
        return;
    }
    const wm_packed_vertex *base = wm_frame_base(stored, frame);
    const wm_delta *delta = wm_frame_delta(stored, frame);
    if (positions)
        decode_positions(base, delta, stored->vertex_count, positions);
    if (normals)
        decode_normals(&decoder->model->normal_tables, base, delta, stored->vertex_count, normals);
}

wm_status wm_surface_uvs(const wm_model *model, uint32_t surface, float *uvs, size_t uv_count, wm_error *err)
{
    size_t vertex_count = wm_surface_vertex_count(model, surface);
    wm_status status = wm_model_require_surface(model, surface, err);
    if (status == WM_OK)
        status = wm_require_room(uv_count, 2 * vertex_count, err);
    for (size_t v = 0; v < vertex_count && status == WM_OK; v++)
        ((wm_uv *)uvs)[v] = wm_decode_uv(model->surfaces[surface].uvs[v]);
    return status;
}
