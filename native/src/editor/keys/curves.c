/* Reads animation curves at whole lists of frames. A value is given only where there is one way to work it out. */
#include "base/error.h"
#include "base/maths.h"

/* An editor takes a key to be on a frame if it is very near, and each has its own idea of near. */
#define TOO_NEAR 0.01f

typedef struct key {
    float frame, value;
} key;

static bool are_in_order(const key *keys, uint32_t count)
{
    bool in_order = true;
    for (uint32_t k = 1; k < count; k++)
        in_order &= keys[k].frame - keys[k - 1].frame > TOO_NEAR;
    return in_order;
}

static float value_between(const key *before, const key *after, int32_t join, float frame)
{
    float elapsed = frame - before->frame;
    if (elapsed == 0)
        return before->value;
    if (elapsed < TOO_NEAR || after->frame - frame < TOO_NEAR)
        return NAN;
    if (join == WM_JOIN_STEP)
        return before->value;
    if (join == WM_JOIN_LINE)
        return (after->value - before->value) * elapsed / (after->frame - before->frame) + before->value;
    return NAN;
}

/* The search for each frame's key starts from the last one, so frames in order cost one pass. */
static void read_curve(const key *keys, const int32_t *joins, uint32_t key_count, uint32_t frame_count,
                       const float *frames, float *values)
{
    const key *last = &keys[key_count - 1];
    const key *before = keys;
    for (uint32_t f = 0; f < frame_count; f++) {
        float frame = frames[f];
        if (frame >= last->frame) {
            values[f] = last->value;
        } else if (frame > keys->frame) {
            while (before->frame > frame)
                before--;
            while (before[1].frame <= frame)
                before++;
            values[f] = value_between(before, before + 1, joins[before - keys], frame);
        } else {
            values[f] = keys->value;
        }
    }
}

wm_status wm_keys_read_curves(uint32_t curve_count, const uint32_t *key_counts, const float *keys, const int32_t *joins,
                              uint32_t frame_count, const float *frames, float *values, size_t float_count,
                              wm_error *err)
{
    wm_status status = wm_require_room(float_count, (size_t)curve_count * frame_count, err);
    size_t first = 0;
    for (uint32_t c = 0; c < curve_count && status == WM_OK; first += key_counts[c++]) {
        float *own = values + (size_t)c * frame_count;
        if (key_counts[c] > 0 && are_in_order((const key *)keys + first, key_counts[c]))
            read_curve((const key *)keys + first, joins + first, key_counts[c], frame_count, frames, own);
        else
            for (uint32_t f = 0; f < frame_count; f++)
                own[f] = NAN;
    }
    return status;
}
