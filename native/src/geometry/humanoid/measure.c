/* Finds the axes and the size of a body whose bones have their roles. */
#include "geometry/humanoid/humanoid.h"

#include <stdio.h>
#include <string.h>

static const wm_role NEEDED[] = {WM_ROLE_LEFT_THIGH, WM_ROLE_LEFT_SHIN,    WM_ROLE_LEFT_FOOT,
                                 WM_ROLE_LEFT_ARM,   WM_ROLE_LEFT_FOREARM, WM_ROLE_HIPS};

wm_role wm_humanoid_missing(const wm_humanoid *body)
{
    for (size_t n = 0; n < WM_COUNT_OF(NEEDED); n++) {
        if (!body->chains[NEEDED[n]].count)
            return NEEDED[n];
        if (!body->chains[wm_role_mirrored(NEEDED[n])].count)
            return wm_role_mirrored(NEEDED[n]);
    }
    return WM_ROLE_NONE;
}

static wm_vec3 joint_of(const wm_humanoid *body, const wm_named_bone *bones, wm_role left_role, int side)
{
    return bones[wm_humanoid_bone(body, wm_role_on_side(left_role, side))].head;
}

static wm_vec3 between(const wm_humanoid *body, const wm_named_bone *bones, wm_role left_role)
{
    return wm_scale(wm_add(joint_of(body, bones, left_role, WM_LEFT), joint_of(body, bones, left_role, WM_RIGHT)),
                    0.5f);
}

/* A rig is built along axes, though its body may lean. */
static wm_vec3 snapped(wm_vec3 direction, double degrees)
{
    for (int a = 0; a < 3; a++) {
        wm_vec3 axis = WM_IDENTITY.axis[a];
        float along = wm_dot(direction, axis);
        if (fabsf(along) > cos(degrees * WM_DEGREE))
            return along > 0 ? axis : wm_scale(axis, -1);
    }
    return direction;
}

static float floor_level(const wm_humanoid *body, const wm_named_bone *bones, wm_vec3 up)
{
    float lowest = INFINITY;
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        const wm_named_bone *foot = &bones[wm_humanoid_bone(body, wm_role_on_side(WM_ROLE_LEFT_FOOT, side))];
        int32_t toe = wm_humanoid_bone(body, wm_role_on_side(WM_ROLE_LEFT_TOE, side));
        wm_vec3 tip = toe == WM_NO_BONE ? foot->tail : bones[toe].head;
        lowest = wm_min(lowest, wm_min(wm_dot(foot->head, up), wm_dot(tip, up)));
    }
    return lowest;
}

static float mean_leg_length(const wm_humanoid *body, const wm_named_bone *bones)
{
    float total = 0;
    for (int side = 0; side < WM_SIDE_COUNT; side++)
        for (wm_role role = WM_ROLE_LEFT_THIGH; role < WM_ROLE_LEFT_FOOT; role++)
            total += wm_length(wm_subtract(joint_of(body, bones, role + 1, side), joint_of(body, bones, role, side)));
    return total / WM_SIDE_COUNT;
}

static void measure(wm_humanoid *body, const wm_named_bone *bones)
{
    wm_vec3 hips = between(body, bones, WM_ROLE_LEFT_THIGH);
    wm_vec3 ankles = between(body, bones, WM_ROLE_LEFT_FOOT);
    wm_vec3 shoulders = between(body, bones, WM_ROLE_LEFT_ARM);
    wm_vec3 outwards = wm_subtract(joint_of(body, bones, WM_ROLE_LEFT_THIGH, WM_LEFT), hips);
    wm_vec3 up = snapped(wm_normalise(wm_subtract(shoulders, ankles)), 25);
    wm_vec3 forward = snapped(wm_normalise(wm_cross(outwards, up)), 5);
    wm_vec3 left = wm_normalise(wm_cross(up, forward));
    float ground = floor_level(body, bones, up);
    body->space.origin = wm_add(hips, wm_scale(up, ground - wm_dot(hips, up)));
    body->space.axis[0] = wm_cross(left, up);
    body->space.axis[1] = left;
    body->space.axis[2] = up;

    int32_t head = wm_humanoid_bone(body, WM_ROLE_HEAD);
    wm_vec3 top = head == WM_NO_BONE ? shoulders : bones[head].head;
    body->leg_length = mean_leg_length(body, bones);
    body->height = wm_dot(ankles, up) - ground + body->leg_length + wm_length(wm_subtract(top, hips));
}

wm_status wm_humanoid_measure(wm_humanoid *body, const wm_named_bone *bones, wm_error *err)
{
    wm_role missing = wm_humanoid_missing(body);
    if (missing != WM_ROLE_NONE) {
        char label[32];
        snprintf(label, sizeof label, "%s", wm_role_name(missing));
        for (char *gap = label; (gap = strchr(gap, '_'));)
            *gap = ' ';
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "no bone was found for the %s; if this is a human figure, give that bone its role by hand",
                       label);
    }
    measure(body, bones);
    if (!(body->leg_length > 0 && wm_determinant(&body->space) > 0.5f))
        return wm_fail(err, WM_ERR_DOES_NOT_FIT, "the legs have no length, or are in one place; check their roles");
    return WM_OK;
}
