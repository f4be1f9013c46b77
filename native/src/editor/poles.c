/* Places the pole of a limb for inverse kinematics, so that the solver leaves the limb as it is.
 *
 * A solver turns the limb about the line through its two ends, until one side of the upper bone faces the pole. */
#include "base/error.h"
#include "base/maths.h"

/* These are in lengths of the limb. */
#define POLE_DISTANCE 0.6f
#define HINT_WEIGHT 0.02f /* The hint counts as much as a bend of about 5 degrees. */
#define LEAST_BEND 6e-4f  /* If the joint sticks out less, Blender's solver gives up before the limb starts to bend. */
#define MOST_SHIFT 0.01f

typedef struct limb {
    wm_transform upper, lower, end;
} limb;

/* Gives the part of `v` that is at right angles to the line through the limb's ends. */
static wm_vec3 across(const limb *posed, wm_vec3 v)
{
    wm_vec3 along = wm_normalise(wm_subtract(posed->end.origin, posed->upper.origin));
    return wm_subtract(v, wm_scale(along, wm_dot(v, along)));
}

static wm_vec3 upper_step(const limb *posed)
{
    return wm_subtract(posed->lower.origin, posed->upper.origin);
}

static float length_of(const limb *posed)
{
    return wm_length(upper_step(posed)) + wm_length(wm_subtract(posed->end.origin, posed->lower.origin));
}

float wm_limb_pole_angle(uint32_t frame_count, const float *poses, float hint)
{
    float x = 0;
    float z = 0;
    for (uint32_t f = 0; f < frame_count; f++) {
        const limb *posed = (const limb *)poses + f;
        wm_transform upper = wm_unit_axes(&posed->upper);
        wm_vec3 bend = across(posed, upper_step(posed));
        float weight = HINT_WEIGHT * length_of(posed);
        x += wm_dot(bend, upper.axis[0]) + weight * cosf(hint);
        z += wm_dot(bend, upper.axis[2]) + weight * sinf(hint);
    }
    return atan2f(z, x);
}

/* Gives the direction in which the elbow or knee is to stick out. */
static wm_vec3 outward(const limb *posed, float angle)
{
    wm_transform upper = wm_unit_axes(&posed->upper);
    return wm_normalise(across(posed, wm_rotate(&upper, (wm_vec3){cosf(angle), 0, sinf(angle)})));
}

void wm_limb_aims(uint32_t frame_count, const float *poses, float angle, float *aims)
{
    for (uint32_t f = 0; f < frame_count; f++) {
        const limb *posed = (const limb *)poses + f;
        wm_vec3 out = outward(posed, angle);
        float length = length_of(posed);
        /* The joint is about half way along, so the end must move twice as far as the joint falls short. */
        float shift = 2 * (LEAST_BEND * length - wm_dot(upper_step(posed), out));
        shift = wm_min(wm_max(shift, 0), MOST_SHIFT * length);
        ((wm_vec3 *)aims)[f] = wm_subtract(posed->end.origin, wm_scale(out, shift));
    }
}

void wm_limb_poles(uint32_t frame_count, const float *poses, float angle, float *poles)
{
    for (uint32_t f = 0; f < frame_count; f++) {
        const limb *posed = (const limb *)poses + f;
        wm_vec3 bend = across(posed, upper_step(posed));
        wm_vec3 out = wm_scale(outward(posed, angle), wm_length(bend) + POLE_DISTANCE * length_of(posed));
        ((wm_vec3 *)poles)[f] = wm_add(wm_subtract(posed->lower.origin, bend), out);
    }
}
