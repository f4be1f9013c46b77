#include "geometry/decode.h"

#include "geometry/pose.h"
#include "model/lanes.h"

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
    return wm_load_lanes(&bone->axis[0]) * v->x + wm_load_lanes(&bone->axis[1]) * v->y +
           wm_load_lanes(&bone->axis[2]) * v->z;
}

static void skin_positions(const wm_surface *surface, const wm_transform *bones, wm_vec3 *positions)
{
    const wm_weight *weights = surface->weights;
    const wm_skinned_vertex *vertex = surface->skinned, *last = vertex + surface->vertex_count;
    for (; vertex < last; vertex++) {
        wm_lanes position = {0};
        for (const wm_weight *w = weights + vertex->first_weight, *end = w + vertex->weight_count; w < end; w++)
            position += (rotate(&bones[w->bone], &w->offset) + wm_load_lanes(&bones[w->bone].origin)) * w->weight;
        wm_store_lanes(positions++, position);
    }
}

/* The game turns a normal by the first bone alone. */
static void skin_normals(const wm_surface *surface, const wm_transform *bones, wm_vec3 *normals)
{
    const wm_weight *weights = surface->weights;
    const wm_skinned_vertex *vertex = surface->skinned, *last = vertex + surface->vertex_count;
    for (; vertex < last; vertex++)
        wm_store_lanes(normals++, rotate(&bones[weights[vertex->first_weight].bone], &vertex->normal));
}

/* Stored normals may be junk. A surface that has none such, as nearly all do, is searched only once. */
static void clear_junk_normals(const wm_surface *surface, bool *known_clean, wm_vec3 *normals)
{
    if (*known_clean)
        return;
    *known_clean = true;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        if (!wm_within(surface->skinned[v].normal, WM_LARGEST_VALUE)) {
            normals[v] = (wm_vec3){0};
            *known_clean = false;
        }
}

/* wm_decode_position for a run of vertices. Flat runs of coordinates are what vectorises. */
static void decode_positions(const wm_packed_vertex *base, const wm_delta *delta, size_t count, wm_vec3 *positions)
{
    enum { BATCH = 128 };
    int16_t packed[3 * BATCH + 1];
    uint8_t steps[3 * BATCH + 1];
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = count - first < BATCH ? count - first : BATCH;
        float *coordinates = (float *)(positions + first);
        /* Each whole record is copied, and the next overwrites its normal. */
        for (size_t v = 0; v < size; v++)
            memcpy(packed + 3 * v, base + first + v, sizeof *base);
        if (!delta) {
            for (size_t i = 0; i < 3 * size; i++)
                coordinates[i] = (float)packed[i] * WM_POSITION_STEP;
            continue;
        }
        for (size_t v = 0; v < size; v++)
            memcpy(steps + 3 * v, delta + first + v, sizeof *delta);
        for (size_t i = 0; i < 3 * size; i++)
            coordinates[i] = (float)packed[i] * WM_POSITION_STEP + (float)(steps[i] - WM_DELTA_BIAS) * WM_DELTA_STEP;
    }
}

static void decode_normals(const wm_normal_tables *tables, const wm_packed_vertex *base, const wm_delta *delta,
                           size_t count, wm_vec3 *restrict normals)
{
    for (size_t v = 0; delta && v < count; v++)
        normals[v] = tables->mdc[delta[v].normal];
    for (size_t v = 0; !delta && v < count; v++)
        normals[v] = wm_unpack_normal(tables, base[v]);
}

void wm_decode_surface(wm_decoder *decoder, uint32_t surface, uint32_t frame, wm_vec3 *positions, wm_vec3 *normals)
{
    const wm_surface *stored = &decoder->model->surfaces[surface];
    if (stored->skinned) {
        const wm_transform *bones = wm_decode_bones(decoder, frame);
        if (positions)
            skin_positions(stored, bones, positions);
        if (normals) {
            skin_normals(stored, bones, normals);
            clear_junk_normals(stored, &decoder->clean_normals[surface], normals);
        }
        return;
    }
    const wm_packed_vertex *base = wm_frame_base(stored, frame);
    const wm_delta *delta = wm_frame_delta(stored, frame);
    if (positions)
        decode_positions(base, delta, stored->vertex_count, positions);
    if (normals)
        decode_normals(&decoder->model->normal_tables, base, delta, stored->vertex_count, normals);
}
