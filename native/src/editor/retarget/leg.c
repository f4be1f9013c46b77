/* Bends one leg to move its ankle. */
#include "editor/retarget/retarget.h"

#define UNNOTICED ((float)(4 * WM_DEGREE))
enum { HALVINGS = 12 };

typedef struct leg {
    wm_vec3 thigh, shin; /* Each goes from its joint to the next. */
} leg;

/* `to_knee` says which way the knee is to bend. */
static leg moved(leg from, wm_vec3 to_knee, wm_vec3 step)
{
    float upper = wm_length(from.thigh);
    float lower = wm_length(from.shin);
    wm_vec3 whole = wm_add(wm_add(from.thigh, from.shin), step);
    float length = wm_min(wm_max(wm_length(whole), fabsf(upper - lower) + upper / 1000), upper + lower);
    wm_vec3 axis = wm_normalise(whole);
    float along = (upper * upper - lower * lower + length * length) / (2 * length);
    float across = sqrtf(wm_max(upper * upper - along * along, 0));
    wm_vec3 thigh = wm_add(wm_scale(axis, along), wm_scale(wm_normalise(wm_perpendicular_part(to_knee, axis)), across));
    return (leg){thigh, wm_subtract(wm_scale(axis, length), thigh)};
}

static bool looks_the_same(leg a, leg b)
{
    return wm_angle_between(a.thigh, b.thigh) <= UNNOTICED && wm_angle_between(a.shin, b.shin) <= UNNOTICED;
}

static float unnoticed_share(leg from, wm_vec3 to_knee, wm_vec3 step)
{
    if (looks_the_same(from, moved(from, to_knee, step)))
        return 1;
    float share = 0;
    float more = 0.5f;
    for (int i = 0; i < HALVINGS; i++) {
        if (looks_the_same(from, moved(from, to_knee, wm_scale(step, share + more))))
            share += more;
        more /= 2;
    }
    return share;
}

void wm_reach_with_leg(const wm_actor *target, wm_transform *pose, int side, wm_vec3 step, float slack)
{
    wm_transform *thigh = &pose[wm_humanoid_bone(&target->body, wm_role_on_side(WM_ROLE_LEFT_THIGH, side))];
    wm_transform *shin = &pose[wm_humanoid_bone(&target->body, wm_role_on_side(WM_ROLE_LEFT_SHIN, side))];
    wm_vec3 ankle = wm_actor_joint(target, pose, WM_ROLE_LEFT_FOOT, side);
    leg from = {wm_subtract(shin->origin, thigh->origin), wm_subtract(ankle, shin->origin)};
    if (wm_length(step) == 0 || wm_length(from.thigh) == 0)
        return;
    /* A straight knee bends forward. */
    wm_vec3 bend = wm_perpendicular_part(from.thigh, wm_normalise(wm_add(from.thigh, from.shin)));
    wm_vec3 to_knee = wm_add(bend, wm_scale(thigh->axis[0], wm_length(from.thigh) / 50));

    float share = wm_max(unnoticed_share(from, to_knee, step), 1 - slack / wm_length(step));
    leg to = moved(from, to_knee, wm_scale(step, share));
    wm_swing_pose(thigh, from.thigh, to.thigh);
    wm_swing_pose(shin, from.shin, to.shin);
}
