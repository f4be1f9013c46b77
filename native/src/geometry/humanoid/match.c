/* Runs the steps of the match. The user's choices count most, then names that make a whole limb, and then shape. */
#include "geometry/humanoid/tree.h"

enum { MOST_BONES = 4096, JOINTS_OF_A_LIMB = 3 };

static void apply_choices(const wm_tree *tree, const wm_named_bone *bones, wm_humanoid *body)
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
        bones[j] = wm_humanoid_bone(body, upper + j);
    if (bones[0] == WM_NO_BONE || bones[1] == WM_NO_BONE)
        return false;
    if (bones[2] == WM_NO_BONE) /* A simple rig has no hands. */
        return wm_role_unsided(upper) == WM_ROLE_LEFT_ARM && !tree->joints[bones[1]].child_count;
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
        const wm_tree_bone *foot = &tree->joints[wm_humanoid_bone(body, wm_role_on_side(WM_ROLE_LEFT_FOOT, side))];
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
    return wm_humanoid_missing(body) == WM_ROLE_NONE || wm_humanoid_missing(body) == WM_ROLE_HIPS;
}

static void find_roles(const wm_tree *tree, const wm_named_bone *bones, wm_humanoid *body)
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

static wm_status require_sound_bones(const wm_named_bone *bones, uint32_t count, wm_error *err)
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

wm_status wm_humanoid_match(const wm_named_bone *bones, uint32_t count, wm_humanoid *found, wm_error *err)
{
    *found = (wm_humanoid){0};
    wm_status status = require_sound_bones(bones, count, err);
    if (status != WM_OK)
        return status;
    wm_arena scratch = {0};
    wm_tree tree = {(int32_t)count, WM_NEW(&scratch, wm_tree_bone, count)};
    if (!tree.joints)
        return wm_out_of_memory(err);

    wm_tree_build(&tree, bones, false);
    find_roles(&tree, bones, found);
    if (wm_humanoid_missing(found) != WM_ROLE_NONE) {
        wm_humanoid with_controls;
        wm_tree_build(&tree, bones, true);
        find_roles(&tree, bones, &with_controls);
        if (wm_humanoid_missing(&with_controls) == WM_ROLE_NONE)
            *found = with_controls;
    }
    wm_arena_free(&scratch);
    return wm_humanoid_measure(found, bones, err);
}
