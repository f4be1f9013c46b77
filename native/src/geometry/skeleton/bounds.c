/* Fits the box and sphere by which the game culls each frame of a skeletal model. */
#include "geometry/decode.h"
#include "geometry/encode.h"
#include "geometry/skeleton/skeletal.h"

/* The stock characters stick out of their own boxes by up to 0.2 units. */
#define STOCK_OVERHANG 0.25f

typedef struct extent {
    wm_vec3 mins, maxs;
    wm_vec3 pivot;
    float reach_squared; /* The torso reaches this far from the vertical through the pivot. */
} extent;

static void include(extent *e, wm_vec3 point, bool turns)
{
    e->mins = (wm_vec3){wm_min(e->mins.x, point.x), wm_min(e->mins.y, point.y), wm_min(e->mins.z, point.z)};
    e->maxs = (wm_vec3){wm_max(e->maxs.x, point.x), wm_max(e->maxs.y, point.y), wm_max(e->maxs.z, point.z)};
    float x = point.x - e->pivot.x;
    float y = point.y - e->pivot.y;
    e->reach_squared = wm_max(e->reach_squared, turns ? x * x + y * y : 0);
}

static bool turns_with_torso(const wm_skeleton *skeleton, const wm_surface *surface, uint32_t vertex)
{
    const wm_weight *weights = surface->weights + surface->weighted[vertex].first_weight;
    for (uint32_t w = 0; w < surface->weighted[vertex].weight_count; w++)
        if (skeleton->bones[weights[w].bone].torso_weight > 0)
            return true;
    return false;
}

static wm_bounds fit_frame(wm_decoder *decoder, uint32_t frame, wm_vec3 *positions)
{
    const wm_model *model = decoder->model;
    const wm_skeleton *skeleton = &model->skeleton;
    const wm_transform *bones = wm_decode_bones(decoder, frame);
    const wm_vec3 far = {INFINITY, INFINITY, INFINITY};
    extent e = {far, wm_scale(far, -1), bones[skeleton->torso_parent].origin, 0};
    for (uint32_t s = 0; s < model->surface_count; s++) {
        wm_decode_surface(decoder, s, frame, positions, NULL);
        for (uint32_t v = 0; v < model->surfaces[s].vertex_count; v++)
            include(&e, positions[v], turns_with_torso(skeleton, &model->surfaces[s], v));
    }
    bool bare = e.mins.x > e.maxs.x;
    for (uint32_t b = 0; bare && b < skeleton->bone_count; b++)
        include(&e, bones[b].origin, skeleton->bones[b].torso_weight > 0);

    float reach = sqrtf(e.reach_squared);
    if (reach > 0) {
        include(&e, (wm_vec3){e.pivot.x - reach, e.pivot.y - reach, e.mins.z}, false);
        include(&e, (wm_vec3){e.pivot.x + reach, e.pivot.y + reach, e.mins.z}, false);
    }
    /* A human's flesh lies within a fifth of the skeleton's size of its joints. */
    float margin = bare ? wm_max(wm_axis_distance(e.mins, e.maxs) / 5, 1) : 0;
    wm_vec3 room = {margin, margin, margin};
    wm_vec3 mins = wm_subtract(e.mins, room);
    wm_vec3 maxs = wm_add(e.maxs, room);
    return (wm_bounds){mins, maxs, wm_scale(wm_add(mins, maxs), 0.5f), wm_length(wm_subtract(maxs, mins)) / 2};
}

/* The radius also sets the level of detail, so bounds grow no more than they must. */
static wm_bounds mend_frame(wm_decoder *decoder, uint32_t frame, wm_vec3 *positions)
{
    wm_bounds bounds = decoder->model->frames[frame].bounds;
    if (!wm_within(bounds.mins, WM_LARGEST_VALUE) || !wm_within(bounds.maxs, WM_LARGEST_VALUE) ||
        !wm_within(bounds.centre, WM_LARGEST_VALUE) || !(bounds.radius > 0 && bounds.radius < WM_LARGEST_VALUE))
        return fit_frame(decoder, frame, positions);

    extent e = {.mins = bounds.mins, .maxs = bounds.mins};
    include(&e, bounds.maxs, false); /* This puts a swapped box right. */
    bounds.mins = e.mins;
    bounds.maxs = e.maxs;
    float farthest = 0;
    for (uint32_t s = 0; s < decoder->model->surface_count; s++) {
        wm_decode_surface(decoder, s, frame, positions, NULL);
        for (uint32_t v = 0; v < decoder->model->surfaces[s].vertex_count; v++) {
            include(&e, positions[v], false);
            farthest = wm_max(farthest, wm_distance_squared(positions[v], bounds.centre));
        }
    }
    if (wm_axis_distance(e.mins, bounds.mins) > STOCK_OVERHANG)
        bounds.mins = e.mins;
    if (wm_axis_distance(e.maxs, bounds.maxs) > STOCK_OVERHANG)
        bounds.maxs = e.maxs;
    bounds.radius = wm_max(bounds.radius, sqrtf(farthest));
    return bounds;
}

static wm_status set_bounds(wm_model *model, const bool *keep_bounds,
                            wm_bounds (*make)(wm_decoder *decoder, uint32_t frame, wm_vec3 *positions), wm_error *err)
{
    wm_arena scratch = {0};
    wm_decoder decoder = wm_decoder_make(model, &scratch);
    wm_vec3 *positions = WM_NEW(&scratch, wm_vec3, wm_largest_vertex_count(model));
    wm_status status = scratch.failed ? wm_out_of_memory(err) : WM_OK;
    for (uint32_t f = 0; f < model->frame_count && status == WM_OK; f++)
        if (!keep_bounds || !keep_bounds[f])
            model->frames[f].bounds = make(&decoder, f, positions);
    wm_arena_free(&scratch);
    return status;
}

wm_status wm_fit_skeletal_bounds(wm_model *model, const bool *keep_bounds, wm_error *err)
{
    return set_bounds(model, keep_bounds, fit_frame, err);
}

wm_status wm_mend_skeletal_bounds(wm_model *model, wm_error *err)
{
    return set_bounds(model, NULL, mend_frame, err);
}
