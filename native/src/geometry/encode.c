#include "geometry/encode.h"

#include "geometry/decode.h"
#include "geometry/mdc/mdc.h"

#include <string.h>

bool wm_positions_fit(const wm_vec3 *positions, size_t count)
{
    const float *coordinates = (const float *)positions;
    int outside = 0;
    for (size_t i = 0; i < 3 * count; i++)
        outside |= !wm_coordinate_fits(coordinates[i]);
    return !outside;
}

void wm_pack_vertices(const wm_vec3 *positions, const wm_vec3 *normals, size_t count, wm_packed_vertex *vertices)
{
    enum { BATCH = 128 };
    int16_t packed[3 * BATCH] = {0};
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = count - first < BATCH ? count - first : BATCH;
        const float *coordinates = (const float *)(positions + first);
        for (size_t i = 0; i < 3 * size; i++)
            packed[i] = wm_pack_coordinate(coordinates[i]);
        for (size_t v = 0; v < size; v++)
            memcpy(vertices[first + v].xyz, packed + 3 * v, sizeof vertices->xyz);
    }
    wm_pack_normals(normals, count, vertices);
}

int32_t wm_vertex_surface_ident(wm_format format)
{
    return format == WM_FORMAT_MDC ? WM_MDC_SURFACE_IDENT : 'I' | 'D' << 8 | 'P' << 16 | '3' << 24;
}

uint32_t wm_largest_vertex_count(const wm_model *model)
{
    uint32_t largest = 0;
    for (uint32_t s = 0; s < model->surface_count; s++)
        largest = model->surfaces[s].vertex_count > largest ? model->surfaces[s].vertex_count : largest;
    return largest;
}

wm_status wm_encode_frames(wm_model *model, const wm_frame_supplier *supplier, wm_mdc_mode mode, const bool *outgrown,
                           wm_error *err)
{
    if (model->format == WM_FORMAT_MDC)
        return wm_mdc_encode(model, supplier, mode, outgrown, err);

    for (uint32_t s = 0; s < model->surface_count; s++) {
        wm_surface *surface = &model->surfaces[s];
        surface->base_count = model->frame_count;
        surface->bases = WM_NEW(&model->arena, wm_packed_vertex, (size_t)model->frame_count * surface->vertex_count);
    }
    if (model->arena.failed)
        return wm_out_of_memory(err);
    for (uint32_t f = 0; f < model->frame_count; f++)
        for (uint32_t s = 0; s < model->surface_count; s++)
            supplier->pack(supplier->context, s, f,
                           model->surfaces[s].bases + (size_t)f * model->surfaces[s].vertex_count);
    return WM_OK;
}

/* The bits of floats that are not negative sort as the floats do, and a maximum of integers vectorises. */
static inline int32_t bits_of(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float largest_difference(const float *a, const float *b, size_t count)
{
    int32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t bits = bits_of(fabsf(a[i] - b[i]));
        largest = bits > largest ? bits : largest;
    }
    float difference;
    memcpy(&difference, &largest, sizeof difference);
    return difference;
}

/* The sphere is centred on the origin, as in nearly every real file; assimp misreads any other. */
static void enclose(wm_bounds *bounds, const wm_vec3 *points, uint32_t count)
{
    wm_vec3 mins = bounds->mins;
    wm_vec3 maxs = bounds->maxs;
    float farthest = 0;
    for (const wm_vec3 *p = points; p < points + count; p++) {
        mins = (wm_vec3){wm_min(mins.x, p->x), wm_min(mins.y, p->y), wm_min(mins.z, p->z)};
        maxs = (wm_vec3){wm_max(maxs.x, p->x), wm_max(maxs.y, p->y), wm_max(maxs.z, p->z)};
        farthest = wm_max(farthest, wm_dot(*p, *p));
    }
    bounds->mins = mins;
    bounds->maxs = maxs;
    /* The margin covers rounding, and avoids a radius of exactly 1, which RTCW replaces. */
    bounds->radius = wm_max(bounds->radius, sqrtf(farthest) * 1.000001f);
}

wm_status wm_measure_frames(wm_model *model, const wm_frame_supplier *supplier, const bool *keep_bounds, wm_error *err)
{
    wm_arena scratch = {0};
    uint32_t largest = wm_largest_vertex_count(model);
    wm_decoder decoder = wm_decoder_make(model, &scratch);
    wm_vec3 *wanted = WM_NEW(&scratch, wm_vec3, largest);
    wm_vec3 *decoded = WM_NEW(&scratch, wm_vec3, largest);
    wm_status status = scratch.failed ? wm_out_of_memory(err) : WM_OK;

    for (uint32_t f = 0; f < model->frame_count && status == WM_OK; f++) {
        wm_bounds bounds = {.mins = {INFINITY, INFINITY, INFINITY}, .maxs = {-INFINITY, -INFINITY, -INFINITY}};
        for (uint32_t s = 0; s < model->surface_count; s++) {
            supplier->read(supplier->context, s, f, wanted, NULL);
            wm_decode_surface(&decoder, s, f, decoded, NULL);
            uint32_t count = model->surfaces[s].vertex_count;
            enclose(&bounds, decoded, count);
            float error = largest_difference((const float *)wanted, (const float *)decoded, (size_t)3 * count);
            model->encoding_error = wm_max(model->encoding_error, error);
        }
        if (!keep_bounds || !keep_bounds[f])
            model->frames[f].bounds = largest > 0 ? bounds : (wm_bounds){0};
    }
    wm_arena_free(&scratch);
    return status;
}
