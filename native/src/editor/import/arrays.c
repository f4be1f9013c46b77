/* Fills the arrays that an editor builds its scene from. */
#include "editor/import/import.h"
#include "geometry/tags.h"

wm_vec3 wm_rest_position(const wm_import *import, const wm_surface *surface, uint32_t vertex)
{
    if (!surface->weighted)
        return wm_stored_position(surface, 0, vertex);
    wm_vec3 position = {0};
    const wm_weight *weight = surface->weights + surface->weighted[vertex].first_weight;
    for (uint32_t w = 0; w < surface->weighted[vertex].weight_count; w++, weight++)
        position = wm_add(position, wm_scale(wm_apply(&import->bind[weight->bone], weight->offset), weight->weight));
    return position;
}

wm_vec3 wm_rest_normal(const wm_import *import, const wm_surface *surface, uint32_t vertex)
{
    if (!surface->weighted)
        return wm_stored_normal(import->model, surface, 0, vertex);
    const wm_weighted_vertex *weighted = &surface->weighted[vertex];
    if (!wm_within(weighted->normal, WM_LARGEST_VALUE))
        return (wm_vec3){0};
    return wm_normalise(wm_rotate(&import->bind[surface->weights[weighted->first_weight].bone], weighted->normal));
}

uint32_t wm_import_vertex_count(const wm_import *import, uint32_t surface)
{
    return surface < import->model->surface_count ? import->surfaces[surface].vertex_count : 0;
}

wm_status wm_import_mesh(const wm_import *import, uint32_t surface, uint32_t vertex_count, int32_t *marks,
                         float *positions, uint32_t corner_count, uint32_t *corner_vertices, float *corner_uvs,
                         float *corner_normals, wm_error *err)
{
    wm_status status = wm_model_require_surface(import->model, surface, err);
    if (status != WM_OK)
        return status;
    const wm_imported_surface *imported = &import->surfaces[surface];
    const wm_surface *stored = imported->stored;
    if (vertex_count != imported->vertex_count || corner_count != 3 * stored->triangle_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "the surface has %u vertices and %u corners, not %u and %u",
                       imported->vertex_count, 3 * stored->triangle_count, vertex_count, corner_count);

    for (uint32_t v = 0; v < vertex_count; v++) {
        marks[v] = (int32_t)(imported->first_vertex + v + 1);
        ((wm_vec3 *)positions)[v] = wm_rest_position(import, stored, imported->stored_vertices[v]);
    }
    for (uint32_t c = 0; c < corner_count; c++) {
        uint32_t vertex = wm_stored_vertex_at(imported, c);
        corner_vertices[c] = imported->corners[c];
        ((wm_uv *)corner_uvs)[c] = wm_flip_uv(wm_decode_uv(stored->uvs[vertex]));
        ((wm_vec3 *)corner_normals)[c] = wm_rest_normal(import, stored, vertex);
    }
    return WM_OK;
}

wm_status wm_import_positions(const wm_import *import, uint32_t surface, uint32_t first_frame, uint32_t frame_count,
                              float *positions, size_t float_count, wm_error *err)
{
    wm_status status = wm_model_require_surface(import->model, surface, err);
    if (status == WM_OK)
        status = wm_model_require_frames(import->model, first_frame, frame_count, err);
    if (status == WM_OK)
        status = wm_require_room(float_count, (size_t)3 * frame_count * import->surfaces[surface].vertex_count, err);
    if (status != WM_OK)
        return status;

    const wm_imported_surface *imported = &import->surfaces[surface];
    wm_arena scratch = {0};
    wm_decoder decoder = wm_decoder_make(import->model, &scratch);
    wm_vec3 *decoded = WM_NEW(&scratch, wm_vec3, imported->stored->vertex_count);
    wm_vec3 *next = (wm_vec3 *)positions;
    status = scratch.failed ? wm_out_of_memory(err) : WM_OK;
    for (uint32_t f = 0; f < frame_count && status == WM_OK; f++) {
        wm_decode_surface(&decoder, surface, first_frame + f, decoded, NULL);
        for (uint32_t v = 0; v < imported->vertex_count; v++)
            *next++ = decoded[imported->stored_vertices[v]];
    }
    wm_arena_free(&scratch);
    return status;
}

void wm_store_curve_values(const wm_transform *rigid, wm_quaternion *turn, float *first, size_t frame_count)
{
    *turn = wm_quaternion_of_rotation(rigid, *turn);
    const float values[7] = {rigid->origin.x, rigid->origin.y, rigid->origin.z, turn->w, turn->x, turn->y, turn->z};
    for (size_t curve = 0; curve < 7; curve++)
        first[curve * frame_count] = values[curve];
}

wm_status wm_import_tag_curves(const wm_import *import, float *curves, size_t float_count, wm_error *err)
{
    const wm_model *model = import->model;
    size_t frame_count = model->frame_count;
    wm_arena scratch = {0};
    wm_decoder decoder = wm_decoder_make(model, &scratch);
    wm_quaternion *turns = WM_NEW(&scratch, wm_quaternion, model->tag_count);
    wm_status status =
        scratch.failed ? wm_out_of_memory(err) : wm_require_room(float_count, 7 * frame_count * model->tag_count, err);
    for (uint32_t f = 0; f < frame_count && status == WM_OK; f++)
        for (uint32_t t = 0; t < model->tag_count; t++) {
            wm_transform tag = wm_decode_tag(&decoder, t, f);
            tag = wm_nearest_rotation(&tag);
            wm_store_curve_values(&tag, &turns[t], curves + 7 * frame_count * t + f, frame_count);
        }
    wm_arena_free(&scratch);
    return status;
}

wm_status wm_import_tag_mirroring(const wm_import *import, float *curves, size_t float_count, wm_error *err)
{
    const wm_model *model = import->model;
    size_t frame_count = model->frame_count;
    wm_arena scratch = {0};
    wm_decoder decoder = wm_decoder_make(model, &scratch);
    wm_status status =
        scratch.failed ? wm_out_of_memory(err) : wm_require_room(float_count, frame_count * model->tag_count, err);
    for (uint32_t f = 0; f < frame_count && status == WM_OK; f++)
        for (uint32_t t = 0; t < model->tag_count; t++) {
            wm_transform tag = wm_decode_tag(&decoder, t, f);
            curves[frame_count * t + f] = wm_determinant(&tag) < 0 ? -1 : 1;
        }
    wm_arena_free(&scratch);
    return status;
}
