/* Runs the steps of the match. The user's choices count most, then names that make a whole limb, and then shape. */
#include "geometry/humanoid/tree.h"

#include <stdio.h>
#include <string.h>

enum { MOST_BONES = 4096, JOINTS_OF_A_LIMB = 3 };

static const wm_role NEEDED[] = {WM_ROLE_LEFT_THIGH, WM_ROLE_LEFT_SHIN,     WM_ROLE_LEFT_FOOT, WM_ROLE_RIGHT_THIGH,
                                 WM_ROLE_RIGHT_SHIN, WM_ROLE_RIGHT_FOOT,    WM_ROLE_LEFT_ARM,  WM_ROLE_LEFT_FOREARM,
                                 WM_ROLE_RIGHT_ARM,  WM_ROLE_RIGHT_FOREARM, WM_ROLE_HIPS};

static wm_role first_missing(const wm_humanoid *body)
{
    for (size_t n = 0; n < WM_COUNT_OF(NEEDED); n++)
        if (!body->chains[NEEDED[n]].count)
            return NEEDED[n];
    return WM_ROLE_NONE;
}

static void apply_choices(const wm_tree *tree, const wm_rig_bone *bones, wm_humanoid *body)
{
    for (int32_t b = 0; b < tree->count; b++) {
        wm_role role = bones[b].chosen;
        if (role == WM_ROLE_AUTOMATIC)
            continue;
        wm_humanoid_remove(body, b);
        if (wm_role_is_chain(role))
            wm_humanoid_add(body, tree, role, b);
        else if (role != WM_ROLE_NONE)
            wm_humanoid_set(body, role, b);
    }
}

static bool is_whole_limb(const wm_tree *tree, const wm_humanoid *body, wm_role upper)
{
    int32_t bones[JOINTS_OF_A_LIMB];
    for (wm_role j = 0; j < JOINTS_OF_A_LIMB; j++)
        if ((bones[j] = wm_humanoid_bone(body, upper + j)) == WM_NO_BONE)
            return false;
    float first = wm_tree_distance(tree, bones[0], bones[1]);
    float second = wm_tree_distance(tree, bones[1], bones[2]);
    return wm_min(first, second) > wm_max(first, second) / 3;
}

static bool are_whole_limbs(const wm_tree *tree, const wm_humanoid *body, wm_role upper)
{
    return is_whole_limb(tree, body, upper) && is_whole_limb(tree, body, wm_role_mirrored(upper));
}

static void swap_sides(wm_humanoid *body, wm_role first, wm_role last)
{
    for (wm_role role = first; role <= last; role++) {
        wm_chain left = body->chains[role];
        body->chains[role] = body->chains[wm_role_mirrored(role)];
        body->chains[wm_role_mirrored(role)] = left;
    }
}

/* Feet and bent knees point forward. The result is near 1 if they agree with the body's sides, and near -1 if not. */
static float forwardness(const wm_tree *tree, const wm_humanoid *body)
{
    wm_vec3 hips = wm_tree_between(tree, body, WM_ROLE_LEFT_THIGH);
    wm_vec3 ankles = wm_tree_between(tree, body, WM_ROLE_LEFT_FOOT);
    wm_vec3 knees = wm_tree_between(tree, body, WM_ROLE_LEFT_SHIN);
    wm_vec3 up = wm_subtract(hips, ankles);
    wm_vec3 forward = wm_normalise(wm_cross(wm_tree_across(tree, body, WM_ROLE_LEFT_THIGH), up));
    float agreement = 2 * wm_dot(wm_subtract(knees, ankles), forward) / wm_length(up);
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        const wm_joint *foot = &tree->joints[wm_humanoid_bone(body, wm_role_on_side(WM_ROLE_LEFT_FOOT, side))];
        int32_t toe = wm_humanoid_bone(body, wm_role_on_side(WM_ROLE_LEFT_TOE, side));
        if (toe == WM_NO_BONE)
            toe = foot->heir;
        wm_vec3 tip = toe == WM_NO_BONE ? foot->tail : tree->joints[toe].head;
        agreement += wm_dot(wm_normalise(wm_subtract(tip, foot->head)), forward) / 2;
    }
    return agreement;
}

static void take_limbs(wm_humanoid *body, const wm_humanoid *shaped, wm_role upper)
{
    for (int side = 0; side < WM_SIDE_COUNT; side++)
        for (wm_role j = 0; j < JOINTS_OF_A_LIMB; j++) {
            wm_role role = wm_role_on_side(upper + j, side);
            wm_humanoid_remove(body, wm_humanoid_bone(shaped, role));
            body->chains[role] = shaped->chains[role];
        }
}

static void complete_limbs_by_shape(const wm_tree *tree, wm_humanoid *body)
{
    bool has_legs = are_whole_limbs(tree, body, WM_ROLE_LEFT_THIGH);
    bool has_arms = are_whole_limbs(tree, body, WM_ROLE_LEFT_ARM);
    wm_humanoid shaped = {0};
    if (!has_legs || !has_arms)
        wm_find_limbs_by_shape(tree, &shaped);
    if (!shaped.chains[WM_ROLE_LEFT_THIGH].count)
        return;
    if (forwardness(tree, &shaped) < 0)
        swap_sides(&shaped, WM_ROLE_LEFT_THIGH, WM_ROLE_LEFT_FOOT);
    if (!has_legs)
        take_limbs(body, &shaped, WM_ROLE_LEFT_THIGH);
    if (wm_dot(wm_tree_across(tree, &shaped, WM_ROLE_LEFT_ARM), wm_tree_across(tree, body, WM_ROLE_LEFT_THIGH)) < 0)
        swap_sides(&shaped, WM_ROLE_LEFT_ARM, WM_ROLE_LEFT_HAND);
    if (!has_arms)
        take_limbs(body, &shaped, WM_ROLE_LEFT_ARM);
}

static bool has_limbs(const wm_humanoid *body)
{
    return first_missing(body) == WM_ROLE_NONE || first_missing(body) == WM_ROLE_HIPS;
}

static void find_roles(const wm_tree *tree, const wm_rig_bone *bones, wm_humanoid *body)
{
    *body = (wm_humanoid){0};
    wm_find_limbs_by_name(tree, body);
    /* In a rig that was mirrored, the bones that are named left are on the right. */
    if (has_limbs(body) && forwardness(tree, body) < -0.5f)
        swap_sides(body, WM_ROLE_LEFT_CLAVICLE, WM_ROLE_LEFT_TOE);
    apply_choices(tree, bones, body);
    complete_limbs_by_shape(tree, body);
    apply_choices(tree, bones, body);
    if (!has_limbs(body))
        return;
    wm_find_digits(tree, body);
    wm_find_torso(tree, body);
    apply_choices(tree, bones, body);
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

static float floor_level(const wm_tree *tree, const wm_humanoid *body, wm_vec3 up)
{
    float lowest = INFINITY;
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        const wm_joint *foot = &tree->joints[wm_humanoid_bone(body, wm_role_on_side(WM_ROLE_LEFT_FOOT, side))];
        int32_t toe = wm_humanoid_bone(body, wm_role_on_side(WM_ROLE_LEFT_TOE, side));
        wm_vec3 tip = toe == WM_NO_BONE ? foot->tail : tree->joints[toe].head;
        lowest = wm_min(lowest, wm_min(wm_dot(foot->head, up), wm_dot(tip, up)));
    }
    return lowest;
}

static float mean_length(const wm_tree *tree, const wm_humanoid *body, wm_role left_role)
{
    float total = 0;
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        wm_role role = wm_role_on_side(left_role, side);
        total += wm_tree_distance(tree, wm_humanoid_bone(body, role), wm_humanoid_bone(body, role + 1));
    }
    return total / WM_SIDE_COUNT;
}

static void measure(const wm_tree *tree, wm_humanoid *body)
{
    wm_vec3 hips = wm_tree_between(tree, body, WM_ROLE_LEFT_THIGH);
    wm_vec3 ankles = wm_tree_between(tree, body, WM_ROLE_LEFT_FOOT);
    wm_vec3 shoulders = wm_tree_between(tree, body, WM_ROLE_LEFT_ARM);
    wm_vec3 up = snapped(wm_normalise(wm_subtract(shoulders, ankles)), 25);
    wm_vec3 forward = snapped(wm_normalise(wm_cross(wm_tree_across(tree, body, WM_ROLE_LEFT_THIGH), up)), 5);
    wm_vec3 left = wm_normalise(wm_cross(up, forward));
    float ground = floor_level(tree, body, up);
    body->space.origin = wm_add(hips, wm_scale(up, ground - wm_dot(hips, up)));
    body->space.axis[0] = wm_cross(left, up);
    body->space.axis[1] = left;
    body->space.axis[2] = up;

    int32_t head = wm_humanoid_bone(body, WM_ROLE_HEAD);
    wm_vec3 top = head == WM_NO_BONE ? shoulders : tree->joints[head].head;
    body->leg_length = mean_length(tree, body, WM_ROLE_LEFT_THIGH) + mean_length(tree, body, WM_ROLE_LEFT_SHIN);
    body->height = wm_dot(ankles, up) - ground + body->leg_length + wm_length(wm_subtract(top, hips));
}

static wm_status require_sound_bones(const wm_rig_bone *bones, uint32_t count, wm_error *err)
{
    if (count > MOST_BONES)
        return wm_fail(err, WM_ERR_LIMIT, "there are %u bones, and at most %d can be matched", count, MOST_BONES);
    for (uint32_t b = 0; b < count; b++) {
        if (!wm_within(bones[b].head, WM_LARGEST_VALUE) || !wm_within(bones[b].tail, WM_LARGEST_VALUE))
            return wm_fail(err, WM_ERR_ARGUMENT, "bone \"%s\" is too far away, or has no position", bones[b].name);
        if (bones[b].chosen >= WM_ROLE_COUNT && bones[b].chosen != WM_ROLE_AUTOMATIC)
            return wm_fail(err, WM_ERR_ARGUMENT, "there is no role %u for bone \"%s\"", bones[b].chosen, bones[b].name);
        uint32_t steps = 0;
        for (int32_t above = bones[b].parent; above >= 0; above = bones[above].parent)
            if ((uint32_t)above >= count || ++steps > count)
                return wm_fail(err, WM_ERR_ARGUMENT, "bone \"%s\" has no path to a root", bones[b].name);
    }
    return WM_OK;
}

static wm_status require_body(const wm_tree *tree, wm_humanoid *found, wm_error *err)
{
    wm_role missing = first_missing(found);
    if (missing != WM_ROLE_NONE) {
        char label[32];
        snprintf(label, sizeof label, "%s", wm_role_name(missing));
        for (char *gap = label; (gap = strchr(gap, '_'));)
            *gap = ' ';
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "no bone was found for the %s; if this is a human figure, give that bone its role by hand",
                       label);
    }
    measure(tree, found);
    if (!(found->leg_length > 0 && wm_determinant(&found->space) > 0.5f))
        return wm_fail(err, WM_ERR_DOES_NOT_FIT, "the legs have no length, or are in one place; check their roles");
    return WM_OK;
}

wm_status wm_humanoid_match(const wm_rig_bone *bones, uint32_t count, wm_humanoid *found, wm_error *err)
{
    *found = (wm_humanoid){0};
    wm_status status = require_sound_bones(bones, count, err);
    if (status != WM_OK)
        return status;
    wm_arena scratch = {0};
    wm_tree tree = {(int32_t)count, WM_NEW(&scratch, wm_joint, count)};
    if (!tree.joints)
        return wm_out_of_memory(err);

    wm_tree_build(&tree, bones, false);
    find_roles(&tree, bones, found);
    if (first_missing(found) != WM_ROLE_NONE) {
        wm_humanoid with_controls;
        wm_tree_build(&tree, bones, true);
        find_roles(&tree, bones, &with_controls);
        if (first_missing(&with_controls) == WM_ROLE_NONE)
            *found = with_controls;
    }
    status = require_body(&tree, found, err);
    wm_arena_free(&scratch);
    return status;
}
