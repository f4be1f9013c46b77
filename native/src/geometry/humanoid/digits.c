/* Finds the toes and fingers. */
#include "geometry/humanoid/tree.h"

enum { FINGER_COUNT = 5, BONES_OF_A_FINGER = 3 };

bool wm_has_end_markers(const wm_tree *tree, const wm_humanoid *body)
{
    int32_t toe = wm_humanoid_bone(body, WM_ROLE_LEFT_TOE);
    return toe != WM_NO_BONE && tree->joints[toe].descendant_count == 1;
}

static void find_toe(const wm_tree *tree, wm_humanoid *body, int side)
{
    wm_role role = wm_role_on_side(WM_ROLE_LEFT_TOE, side);
    int32_t foot = wm_humanoid_bone(body, wm_role_on_side(WM_ROLE_LEFT_FOOT, side));
    if (body->chains[role].count)
        return;
    float farthest = 0;
    for (int32_t b = 0; b < tree->count; b++) {
        const wm_tree_bone *joint = &tree->joints[b];
        if (joint->parent != foot || joint->is_chosen || wm_says(joint->words, WM_WORD_TWIST))
            continue;
        if (wm_tree_distance(tree, foot, b) > farthest) {
            farthest = wm_tree_distance(tree, foot, b);
            wm_humanoid_set(body, role, b);
        }
    }
}

static wm_role named_finger(wm_bone_words words)
{
    if (wm_says(words, WM_WORD_PALM) && !wm_says(words, WM_WORD_THUMB))
        return WM_ROLE_NONE;
    for (wm_role finger = 0; finger < FINGER_COUNT; finger++)
        if (wm_says(words, WM_WORD_THUMB + finger))
            return WM_ROLE_LEFT_THUMB + finger;
    return wm_says(words, WM_WORD_FINGER) ? WM_ROLE_LEFT_INDEX : WM_ROLE_NONE;
}

/* A loose finger counts if it is near the hand. That leaves out a "middle toe", and a "ring" in an ear. */
static bool is_at_hand(const wm_tree *tree, int32_t bone, int32_t hand, int32_t forearm)
{
    if (wm_tree_is_within(tree, bone, hand))
        return true;
    bool is_loose = wm_tree_fork(tree, bone, hand) == WM_NO_BONE || tree->joints[hand].child_count == 0;
    return is_loose && wm_tree_distance(tree, bone, hand) < wm_tree_distance(tree, hand, forearm);
}

static bool find_fingers_by_name(const wm_tree *tree, wm_humanoid *body, int side, int32_t hand)
{
    int32_t forearm = wm_humanoid_bone(body, wm_role_on_side(WM_ROLE_LEFT_FOREARM, side));
    bool has_found = false;
    for (int32_t b = 0; b < tree->count; b++) {
        const wm_tree_bone *joint = &tree->joints[b];
        wm_role role = named_finger(joint->words);
        bool is_on_other_side = wm_says(joint->words, side == WM_LEFT ? WM_WORD_RIGHT : WM_WORD_LEFT);
        if (role == WM_ROLE_NONE || !joint->is_used || wm_humanoid_role(body, (uint32_t)b) != WM_ROLE_NONE)
            continue;
        if (is_on_other_side ? wm_tree_is_within(tree, b, hand) : is_at_hand(tree, b, hand, forearm)) {
            wm_humanoid_add(body, tree, wm_role_on_side(role, side), b);
            has_found = true;
        }
    }
    return has_found;
}

/* Gives the last bones before a tip, back to where the hand branches. */
static wm_chain finger_to(const wm_tree *tree, int32_t tip, int32_t hand)
{
    int32_t first = tip;
    wm_chain finger = {.count = 1};
    for (; finger.count < BONES_OF_A_FINGER; finger.count++) {
        int32_t parent = tree->joints[first].parent;
        if (parent == hand || tree->joints[parent].child_count > 1)
            break;
        first = parent;
    }
    for (uint32_t place = 0; place < finger.count; place++, first = tree->joints[first].heir)
        finger.bones[place] = (uint32_t)first;
    return finger;
}

static uint32_t list_fingers(const wm_tree *tree, int32_t hand, bool has_end_markers, wm_chain *fingers)
{
    uint32_t count = 0;
    for (int32_t b = 0; b < tree->count && count < FINGER_COUNT; b++) {
        const wm_tree_bone *joint = &tree->joints[b];
        /* A single bone on a hand is more often there to hold something. */
        if (b == hand || joint->child_count || joint->parent == hand || !wm_tree_is_within(tree, b, hand))
            continue;
        fingers[count++] = finger_to(tree, has_end_markers ? joint->parent : b, hand);
    }
    return count;
}

/* The thumb starts nearest the wrist, and each other finger nearest the one before it. */
static void find_fingers_by_shape(const wm_tree *tree, wm_humanoid *body, int side, int32_t hand)
{
    wm_chain fingers[FINGER_COUNT];
    uint32_t count = list_fingers(tree, hand, wm_has_end_markers(tree, body), fingers);
    wm_role role = count == 1 ? WM_ROLE_LEFT_INDEX : WM_ROLE_LEFT_THUMB;
    for (int32_t previous = hand; count > 0; role++) {
        wm_chain *nearest = fingers;
        for (wm_chain *finger = fingers; finger < fingers + count; finger++)
            if (wm_tree_distance(tree, previous, (int32_t)finger->bones[0]) <
                wm_tree_distance(tree, previous, (int32_t)nearest->bones[0]))
                nearest = finger;
        body->chains[wm_role_on_side(role, side)] = *nearest;
        previous = (int32_t)nearest->bones[0];
        *nearest = fingers[--count];
    }
}

void wm_find_digits(const wm_tree *tree, wm_humanoid *body)
{
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        find_toe(tree, body, side);
        int32_t hand = wm_humanoid_bone(body, wm_role_on_side(WM_ROLE_LEFT_HAND, side));
        if (hand != WM_NO_BONE && !find_fingers_by_name(tree, body, side, hand))
            find_fingers_by_shape(tree, body, side, hand);
    }
}
