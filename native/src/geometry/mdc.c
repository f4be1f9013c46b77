#include "geometry/mdc.h"

#include "geometry/decode.h"
#include "geometry/mdc_seams.h"

#include <string.h>

bool wm_pack_delta(wm_vec3 position, const wm_packed_vertex *base, wm_delta *delta)
{
    wm_vec3 step = wm_subtract(position, wm_decode_position(base, NULL));
    const float steps[] = {step.x, step.y, step.z};
    for (int axis = 0; axis < 3; axis++) {
        long biased = lrintf(steps[axis] / WM_DELTA_STEP) + WM_DELTA_BIAS;
        if (biased < 0 || biased > UINT8_MAX)
            return false;
        delta->xyz[axis] = (uint8_t)biased;
    }
    return true;
}

bool wm_mdc_suits_mode(const wm_surface *surface, uint32_t frame_count, wm_mdc_mode mode)
{
    if (mode != WM_MDC_STANDARD)
        return mode == WM_MDC_AUTO || (mode == WM_MDC_EXACT && surface->delta_count == 0);
    int bases = 0, deltas = 0;
    for (uint32_t f = 0; f < frame_count; f++) {
        if (!wm_frame_delta(surface, f))
            bases++;
        else if (surface->delta_of_frame[f] != deltas++)
            return false;
        if (surface->base_of_frame[f] != bases - 1)
            return false;
    }
    return deltas > 0;
}

enum { REACH_BELOW = 407, REACH_ABOVE = 410 };

static bool reaches(const int16_t *base, const int16_t *lows, const int16_t *highs, size_t width)
{
    int outside = 0;
    for (size_t i = 0; i < width; i++)
        outside |= (base[i] - lows[i] > REACH_BELOW) | (highs[i] - base[i] > REACH_ABOVE);
    return !outside;
}

static void widen(int16_t *lows, int16_t *highs, const int16_t *row, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        lows[i] = row[i] < lows[i] ? row[i] : lows[i];
        highs[i] = row[i] > highs[i] ? row[i] : highs[i];
    }
}

/* Of the frames that could be the next base, takes the one whose run of deltas ends latest. */
static void choose_bases(const int16_t *rows, uint32_t count, size_t width, int16_t *box, bool *is_base)
{
    int16_t *lows = box, *highs = box + width;
    for (uint32_t first = 0, last = 0; last < count;) {
        uint32_t best = last, end = last + 1;
        memcpy(lows, rows + last * width, width * sizeof *rows);
        memcpy(highs, lows, width * sizeof *rows);
        for (uint32_t base = last + 1; base-- > first && end < count;) {
            const int16_t *row = rows + base * width;
            widen(lows, highs, row, width);
            widen(lows, highs, rows + end * width, width);
            if (!reaches(row, lows, highs, width))
                continue;
            best = base;
            for (; end < count && reaches(row, rows + end * width, rows + end * width, width); end++)
                widen(lows, highs, rows + end * width, width);
        }
        is_base[best] = true;
        first = last + 1;
        last = end;
    }
}

static bool encode_group(wm_model *model, const wm_frame_source *source, wm_mdc_mode mode, const uint32_t *members,
                         uint32_t member_count)
{
    wm_arena scratch = {0};
    size_t width = 0;
    for (uint32_t m = 0; m < member_count; m++)
        width += (size_t)3 * model->surfaces[members[m]].vertex_count;
    uint32_t frame_count = model->frame_count, base_count = 0;
    int16_t *rows = WM_NEW(&scratch, int16_t, width * frame_count), *box = WM_NEW(&scratch, int16_t, 2 * width);
    wm_vec3 *positions = WM_NEW(&scratch, wm_vec3, width / 3), *normals = WM_NEW(&scratch, wm_vec3, width / 3);
    bool *is_base = WM_NEW(&scratch, bool, frame_count), ready = !scratch.failed;
    int16_t *next = rows;
    for (uint32_t f = 0; ready && f < frame_count; f++)
        for (uint32_t m = 0; m < member_count; m++) {
            source->read(source->context, members[m], f, positions, NULL);
            for (uint32_t v = 0; v < model->surfaces[members[m]].vertex_count; v++, next += 3)
                wm_pack_position(positions[v], next);
        }
    if (ready && mode != WM_MDC_EXACT)
        choose_bases(rows, frame_count, width, box, is_base);
    for (uint32_t f = 0; ready && f < frame_count; f++)
        base_count += is_base[f] |= mode == WM_MDC_EXACT;

    for (uint32_t m = 0; ready && m < member_count; m++) {
        wm_surface *surface = &model->surfaces[members[m]];
        size_t count = surface->vertex_count;
        surface->base_count = base_count;
        surface->delta_count = frame_count - base_count;
        surface->bases = WM_NEW(&model->arena, wm_packed_vertex, base_count * count);
        surface->deltas = WM_NEW(&model->arena, wm_delta, surface->delta_count * count);
        surface->base_of_frame = WM_NEW(&model->arena, int16_t, frame_count);
        surface->delta_of_frame = WM_NEW(&model->arena, int16_t, frame_count);
        ready = !model->arena.failed;
        int base = -1, delta = -1;
        for (uint32_t f = 0; ready && f < frame_count; f++) {
            surface->base_of_frame[f] = (int16_t)(base += is_base[f]);
            surface->delta_of_frame[f] = (int16_t)(is_base[f] ? -1 : ++delta);
            if (is_base[f]) {
                source->pack(source->context, members[m], f, surface->bases + base * count);
                continue;
            }
            source->read(source->context, members[m], f, positions, normals);
            for (size_t v = 0; v < count; v++)
                wm_pack_delta(positions[v], &surface->bases[base * count + v], &surface->deltas[delta * count + v]);
            wm_nearest_mdc_normals(&model->normal_tables, normals, count, surface->deltas + delta * count);
        }
    }
    wm_arena_free(&scratch);
    return ready;
}

wm_status wm_mdc_encode(wm_model *model, const wm_frame_source *source, wm_mdc_mode mode, const bool *outgrown,
                        wm_error *err)
{
    wm_arena scratch = {0};
    uint32_t *groups = wm_seam_groups(model, source, &scratch);
    uint32_t *members = WM_NEW(&scratch, uint32_t, model->surface_count);
    bool ready = !scratch.failed;
    for (uint32_t group = 0; ready && group < model->surface_count; group++) {
        bool replan = false;
        uint32_t member_count = 0;
        for (uint32_t s = group; s < model->surface_count; s++)
            replan |= groups[s] == group && outgrown && outgrown[s];
        for (uint32_t s = group; s < model->surface_count; s++)
            if (groups[s] == group && (replan || !model->surfaces[s].bases))
                members[member_count++] = s;
        ready = member_count == 0 || encode_group(model, source, mode, members, member_count);
    }
    wm_arena_free(&scratch);
    return ready ? WM_OK : wm_out_of_memory(err);
}
