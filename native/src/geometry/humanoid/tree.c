#include "geometry/humanoid/tree.h"

#include <string.h>

#define SAME_PLACE 0.02f /* This is a share of a bone's length. */
enum { FEWEST_BONES_OF_A_BODY = 11 };

bool wm_tree_is_within(const wm_tree *tree, int32_t bone, int32_t ancestor)
{
    for (; bone != WM_NO_BONE; bone = tree->joints[bone].parent)
        if (bone == ancestor)
            return true;
    return false;
}

int32_t wm_tree_fork(const wm_tree *tree, int32_t a, int32_t b)
{
    while (a != b && a != WM_NO_BONE && b != WM_NO_BONE)
        if (tree->joints[a].depth > tree->joints[b].depth)
            a = tree->joints[a].parent;
        else
            b = tree->joints[b].parent;
    return a == b ? a : WM_NO_BONE;
}

wm_vec3 wm_tree_between(const wm_tree *tree, const wm_humanoid *body, wm_role left_role)
{
    wm_vec3 left = tree->joints[wm_humanoid_bone(body, left_role)].head;
    return wm_subtract(left, wm_scale(wm_tree_across(tree, body, left_role), 0.5f));
}

wm_vec3 wm_tree_across(const wm_tree *tree, const wm_humanoid *body, wm_role left_role)
{
    wm_vec3 left = tree->joints[wm_humanoid_bone(body, left_role)].head;
    wm_vec3 right = tree->joints[wm_humanoid_bone(body, wm_role_mirrored(left_role))].head;
    return wm_subtract(left, right);
}

void wm_humanoid_set(wm_humanoid *body, wm_role role, int32_t bone)
{
    body->chains[role] = (wm_chain){bone != WM_NO_BONE, {(uint32_t)bone}};
}

void wm_humanoid_add(wm_humanoid *body, const wm_tree *tree, wm_role role, int32_t bone)
{
    wm_chain *chain = &body->chains[role];
    if (chain->count == WM_LONGEST_CHAIN)
        return;
    uint32_t place = chain->count++;
    for (; place > 0 && tree->joints[chain->bones[place - 1]].depth > tree->joints[bone].depth; place--)
        chain->bones[place] = chain->bones[place - 1];
    chain->bones[place] = (uint32_t)bone;
}

void wm_humanoid_remove(wm_humanoid *body, int32_t bone)
{
    for (wm_chain *chain = body->chains; chain < body->chains + WM_ROLE_COUNT; chain++) {
        uint32_t kept = 0;
        for (uint32_t place = 0; place < chain->count; place++)
            if (chain->bones[place] != (uint32_t)bone)
                chain->bones[kept++] = chain->bones[place];
        chain->count = kept;
    }
}

static void choose_bones(const wm_tree *tree, const wm_named_bone *bones, bool use_controls)
{
    uint32_t marked_count = 0;
    for (int32_t b = 0; b < tree->count; b++) {
        wm_tree_bone *joint = &tree->joints[b];
        *joint = (wm_tree_bone){bones[b].head, bones[b].tail, wm_bone_words_of(bones[b].name), .parent = WM_NO_BONE};
        joint->heir = WM_NO_BONE;
        joint->is_chosen = bones[b].chosen != WM_ROLE_AUTOMATIC;
        marked_count += wm_says(joint->words, WM_WORD_DEFORM);
    }
    for (int32_t b = 0; b < tree->count; b++) {
        wm_tree_bone *joint = &tree->joints[b];
        bool is_unmarked = marked_count >= FEWEST_BONES_OF_A_BODY && !wm_says(joint->words, WM_WORD_DEFORM);
        bool is_control = bones[b].is_control || is_unmarked || wm_says(joint->words, WM_WORD_CONTROL);
        bool has_role = joint->is_chosen && bones[b].chosen != WM_ROLE_NONE;
        joint->is_used = !is_control || use_controls || has_role;
    }
}

static bool is_near(wm_vec3 a, wm_vec3 b, const wm_tree_bone *measure)
{
    return wm_distance_squared(a, b) < SAME_PLACE * SAME_PLACE * wm_distance_squared(measure->head, measure->tail);
}

static bool differ_only_in_prefix(const char *a, const char *b)
{
    const char *rest_of_a = strchr(a, '-');
    const char *rest_of_b = strchr(b, '-');
    return rest_of_a && rest_of_b && strcmp(rest_of_a, rest_of_b) == 0;
}

/* Rigify hangs DEF-thigh.L from the control ORG-spine, which stands for DEF-spine. */
static int32_t twin_of(const wm_tree *tree, const wm_named_bone *bones, int32_t control)
{
    const wm_tree_bone *own = &tree->joints[control];
    for (int32_t b = 0; b < tree->count; b++) {
        const wm_tree_bone *other = &tree->joints[b];
        if (other->is_used && is_near(own->head, other->head, own) &&
            (is_near(own->tail, other->tail, own) || differ_only_in_prefix(bones[control].name, bones[b].name)))
            return b;
    }
    return WM_NO_BONE;
}

static void join_past_controls(const wm_tree *tree, const wm_named_bone *bones, int32_t bone)
{
    for (int32_t above = bones[bone].parent; above >= 0; above = bones[above].parent) {
        int32_t parent = tree->joints[above].is_used ? above : twin_of(tree, bones, above);
        if (parent != WM_NO_BONE && !wm_tree_is_within(tree, parent, bone)) {
            tree->joints[bone].parent = parent;
            return;
        }
    }
}

static bool is_continued(const wm_tree *tree, int32_t bone)
{
    const wm_tree_bone *own = &tree->joints[bone];
    for (int32_t b = 0; b < tree->count; b++)
        if (tree->joints[b].parent == bone && is_near(tree->joints[b].head, own->tail, own))
            return true;
    return false;
}

/* A foot that is also its own IK control hangs from the root, though it starts where the shin ends. */
static void join_loose_bone(const wm_tree *tree, int32_t bone)
{
    wm_tree_bone *loose = &tree->joints[bone];
    if (loose->parent != WM_NO_BONE && tree->joints[loose->parent].parent != WM_NO_BONE)
        return;
    for (int32_t b = 0; b < tree->count; b++) {
        const wm_tree_bone *other = &tree->joints[b];
        if (other->is_used && other->parent != WM_NO_BONE && is_near(loose->head, other->tail, other) &&
            !wm_tree_is_within(tree, b, bone) && !is_continued(tree, b)) {
            loose->parent = b;
            return;
        }
    }
}

static void count_relatives(const wm_tree *tree)
{
    for (int32_t b = 0; b < tree->count; b++)
        for (int32_t above = tree->joints[b].parent; above != WM_NO_BONE; above = tree->joints[above].parent) {
            tree->joints[b].depth++;
            tree->joints[above].descendant_count++;
        }
    for (int32_t b = 0; b < tree->count; b++) {
        if (tree->joints[b].parent == WM_NO_BONE)
            continue;
        wm_tree_bone *parent = &tree->joints[tree->joints[b].parent];
        if (!parent->child_count++ || tree->joints[b].descendant_count > tree->joints[parent->heir].descendant_count)
            parent->heir = b;
    }
}

void wm_tree_build(wm_tree *tree, const wm_named_bone *bones, bool use_controls)
{
    choose_bones(tree, bones, use_controls);
    for (int32_t b = 0; b < tree->count; b++)
        if (tree->joints[b].is_used)
            join_past_controls(tree, bones, b);
    for (int32_t b = 0; b < tree->count; b++)
        if (tree->joints[b].is_used)
            join_loose_bone(tree, b);
    count_relatives(tree);
}
