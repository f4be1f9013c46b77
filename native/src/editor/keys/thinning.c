/* Finds the keys of an imported skeleton that say nothing.
 *
 * A file gives each bone's direction from its parent in coarse steps, so the location of a bone that stays in place
 * trembles a little in every frame. Export gives back the stored direction if the bone is near enough to it. */
#include "editor/export/export.h"

enum { CURVES_PER_BONE = 7 };

/* Three axes that are each this far off leave a third of WM_SAME_POSITION for the editor's rounding. */
#define LEEWAY (0.38f * WM_SAME_POSITION)

/* Each key is the furthest one to which a line from the last passes within `leeway` of every value between. The lines
 * that do so have a range of slopes, which narrows with each value. */
static uint32_t next_key(const float *values, uint32_t last, uint32_t limit, float leeway)
{
    double least = -INFINITY;
    double greatest = INFINITY;
    uint32_t next = last + 1;
    for (uint32_t f = last + 1; f <= limit && least <= greatest; f++) {
        double slope = ((double)values[f] - values[last]) / (f - last);
        double play = (double)leeway / (f - last);
        if (slope >= least && slope <= greatest)
            next = f;
        least = slope - play > least ? slope - play : least;
        greatest = slope + play < greatest ? slope + play : greatest;
    }
    return next;
}

/* The limit on a gap bounds the search, whose cost would otherwise grow with the square of the frames. */
static void thin_curve(float *values, uint32_t frame_count, const uint32_t *is_kept, float leeway)
{
    enum { LONGEST_GAP = 256 };
    uint32_t limit = 0;
    for (uint32_t last = 0; last + 1 < frame_count;) {
        limit = limit > last ? limit : last + 1;
        while (limit + 1 < frame_count && !is_kept[limit] && limit - last < LONGEST_GAP)
            limit++;
        uint32_t next = next_key(values, last, limit, leeway);
        for (last++; last < next; last++)
            values[last] = NAN;
    }
}

/* Far from the origin, an editor's rounding takes up the leeway too. */
static float leeway_of(const wm_model *model)
{
    float reach = 0;
    for (uint32_t f = 0; f < model->frame_count; f++)
        reach = wm_max(reach, wm_axis_distance(model->frames[f].root, (wm_vec3){0}));
    float size = 0;
    for (uint32_t b = 0; b < model->skeleton.bone_count; b++)
        size = wm_max(size, fabsf(model->skeleton.bones[b].parent_distance));
    return reach + 4 * size < 512 ? LEEWAY : 0;
}

static bool only_trembles(const float *values, uint32_t frame_count)
{
    const float tremble = 0.02f;
    for (uint32_t f = 1; f < frame_count; f++)
        if (!(fabsf(values[f] - values[0]) <= tremble))
            return false;
    return true;
}

wm_status wm_keys_thin_bone_curves(const wm_model *model, const uint32_t *is_kept, float *curves, size_t float_count,
                                   wm_error *err)
{
    const wm_skeleton *skeleton = &model->skeleton;
    size_t frame_count = model->frame_count;
    wm_status status = wm_require_room(float_count, frame_count * CURVES_PER_BONE * skeleton->bone_count, err);
    float leeway = leeway_of(model);
    for (size_t b = 0; b < skeleton->bone_count && status == WM_OK; b++) {
        float *location = curves + b * CURVES_PER_BONE * frame_count;
        bool stays_in_place = skeleton->bones[b].parent >= 0;
        for (size_t axis = 0; axis < 3; axis++)
            stays_in_place = stays_in_place && only_trembles(location + axis * frame_count, model->frame_count);
        for (size_t axis = 0; axis < 3 && stays_in_place; axis++)
            thin_curve(location + axis * frame_count, model->frame_count, is_kept, leeway);
    }
    return status;
}
