#include "geometry/mdc/plan.h"

#include <string.h>

void wm_shape_set_vertices(int16_t *shape, size_t vertex_count, const wm_packed_vertex *vertices)
{
    for (size_t v = 0; v < vertex_count; v++) {
        memcpy(shape + 3 * v, vertices[v].xyz, sizeof vertices->xyz);
        shape[3 * vertex_count + v] = (int16_t)(vertices[v].polar | vertices[v].azimuth << 8);
    }
}

wm_packed_vertex wm_shape_vertex(const int16_t *shape, size_t vertex_count, size_t vertex)
{
    const int16_t *xyz = shape + 3 * vertex;
    uint16_t normal = (uint16_t)shape[3 * vertex_count + vertex];
    return (wm_packed_vertex){{xyz[0], xyz[1], xyz[2]}, (uint8_t)normal, (uint8_t)(normal >> 8)};
}

wm_extent wm_extent_make(size_t coordinate_count, wm_arena *arena)
{
    int16_t *lows = WM_NEW(arena, int16_t, coordinate_count);
    int16_t *highs = WM_NEW(arena, int16_t, coordinate_count);
    return (wm_extent){coordinate_count, lows, highs};
}

void wm_extent_start(const wm_extent *extent, const int16_t *shape)
{
    memcpy(extent->lows, shape, extent->coordinate_count * sizeof *shape);
    memcpy(extent->highs, shape, extent->coordinate_count * sizeof *shape);
}

void wm_extent_widen(const wm_extent *extent, const int16_t *shape)
{
    int16_t *restrict lows = extent->lows, *restrict highs = extent->highs;
    for (size_t i = 0; i < extent->coordinate_count; i++) {
        lows[i] = wm_least(lows[i], shape[i]);
        highs[i] = wm_greatest(highs[i], shape[i]);
    }
}

bool wm_base_reaches(const int16_t *base, const int16_t *lows, const int16_t *highs, size_t coordinate_count)
{
    enum { BATCH = 256 }; /* A loop that can stop at any item does not vectorise. */
    int16_t missed = 0;
    for (size_t first = 0; first < coordinate_count && !missed; first += BATCH) {
        size_t end = first + BATCH < coordinate_count ? first + BATCH : coordinate_count;
        for (size_t i = first; i < end; i++)
            missed = (int16_t)(missed | (wm_rise(lows[i], base[i]) > WM_REACH_BELOW) |
                               (wm_rise(base[i], highs[i]) > WM_REACH_ABOVE));
    }
    return !missed;
}

wm_mdc_plan wm_mdc_plan_make(uint32_t frame_count, wm_arena *arena)
{
    wm_mdc_plan plan = {.bases = WM_NEW(arena, const int16_t *, frame_count)};
    plan.base_of_frame = WM_NEW(arena, uint16_t, frame_count);
    plan.has_delta = WM_NEW(arena, bool, frame_count);
    return plan;
}

static const int16_t *frame_shape(const wm_shapes *shapes, uint32_t frame)
{
    return wm_shape(shapes, shapes->of_frame[frame]);
}

/* Of the frames from `first` to `last`, finds the one that reaches farthest as a base, and where its run ends.
 * An earlier frame is better only if it reaches all that lies between it and the best end so far. One extent holds
 * those frames and only ever grows, so the time is linear. */
static uint32_t best_base(const wm_shapes *shapes, uint32_t first, uint32_t last, const wm_extent *run, uint32_t *end)
{
    uint32_t best = last;
    *end = last + 1;
    wm_extent_start(run, frame_shape(shapes, last));
    for (uint32_t frame = last + 1; frame-- > first && *end < shapes->frame_count;) {
        const int16_t *base = frame_shape(shapes, frame);
        const int16_t *next = frame_shape(shapes, *end);
        wm_extent_widen(run, base);
        if (!wm_base_reaches(base, next, next, run->coordinate_count) ||
            !wm_base_reaches(base, run->lows, run->highs, run->coordinate_count))
            continue;
        best = frame;
        do {
            wm_extent_widen(run, next);
            next = ++*end < shapes->frame_count ? frame_shape(shapes, *end) : NULL;
        } while (next && wm_base_reaches(base, next, next, run->coordinate_count));
    }
    return best;
}

/* The next base may be any frame up to the one that ends the present run. Always taking the one that reaches farthest
 * is optimal; the game takes the last. */
wm_mdc_plan wm_plan_in_order(const wm_shapes *shapes, wm_arena *arena)
{
    wm_mdc_plan plan = wm_mdc_plan_make(shapes->frame_count, arena);
    wm_extent run = wm_extent_make(3 * shapes->vertex_count, arena);
    for (uint32_t first = 0, last = 0, end; last < shapes->frame_count && !arena->failed;
         first = last + 1, last = end) {
        uint32_t base = best_base(shapes, first, last, &run, &end);
        for (uint32_t f = base; f < end; f++) {
            plan.base_of_frame[f] = (uint16_t)plan.base_count;
            plan.has_delta[f] = f != base;
        }
        plan.bases[plan.base_count++] = frame_shape(shapes, base);
    }
    plan.delta_count = shapes->frame_count - plan.base_count;
    return plan;
}
