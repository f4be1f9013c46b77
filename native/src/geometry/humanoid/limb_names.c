/* Finds the arms and legs by name. A word means different bones in different rigs: a "leg" is the shin if there is a
 * thigh, and a "shoulder" is the upper arm if nothing else is. So the clearest words choose first. */
#include "geometry/humanoid/tree.h"

static const struct {
    wm_role role;
    wm_bone_word word;
} MEANINGS[] = {
    {WM_ROLE_LEFT_HAND, WM_WORD_HAND},         {WM_ROLE_LEFT_FOREARM, WM_WORD_FOREARM},
    {WM_ROLE_LEFT_FOREARM, WM_WORD_ELBOW},     {WM_ROLE_LEFT_ARM, WM_WORD_UPPER_ARM},
    {WM_ROLE_LEFT_ARM, WM_WORD_ARM},           {WM_ROLE_LEFT_ARM, WM_WORD_SHOULDER},
    {WM_ROLE_LEFT_CLAVICLE, WM_WORD_CLAVICLE}, {WM_ROLE_LEFT_CLAVICLE, WM_WORD_SHOULDER},
    {WM_ROLE_LEFT_TOE, WM_WORD_TOE},           {WM_ROLE_LEFT_FOOT, WM_WORD_FOOT},
    {WM_ROLE_LEFT_FOOT, WM_WORD_ANKLE},        {WM_ROLE_LEFT_THIGH, WM_WORD_THIGH},
    {WM_ROLE_LEFT_SHIN, WM_WORD_SHIN},         {WM_ROLE_LEFT_THIGH, WM_WORD_LEG},
    {WM_ROLE_LEFT_SHIN, WM_WORD_LEG},          {WM_ROLE_LEFT_SHIN, WM_WORD_KNEE},
    {WM_ROLE_LEFT_THIGH, WM_WORD_HIP},
};

static bool names_a_finger(wm_bone_words words)
{
    for (wm_bone_word word = WM_WORD_FINGER; word <= WM_WORD_LITTLE; word++)
        if (wm_says(words, word))
            return true;
    return false;
}

static bool may_be(const wm_tree_bone *joint, wm_bone_word word, int side)
{
    wm_bone_words words = joint->words;
    bool is_on_side = wm_says(words, side == WM_LEFT ? WM_WORD_LEFT : WM_WORD_RIGHT);
    return joint->is_used && !joint->is_chosen && is_on_side && wm_says(words, word) &&
           !wm_says(words, WM_WORD_TWIST) && !names_a_finger(words);
}

/* "DEF-thigh.L" is plainer than its second half, "DEF-thigh.L.001". */
static bool is_plainer(const wm_tree_bone *a, const wm_tree_bone *b)
{
    return a->words.count != b->words.count ? a->words.count < b->words.count : a->depth < b->depth;
}

static int32_t plainest_free_bone(const wm_tree *tree, const wm_humanoid *body, wm_bone_word word, int side)
{
    int32_t best = WM_NO_BONE;
    for (int32_t b = 0; b < tree->count; b++)
        if (may_be(&tree->joints[b], word, side) && wm_humanoid_role(body, (uint32_t)b) == WM_ROLE_NONE &&
            (best == WM_NO_BONE || is_plainer(&tree->joints[b], &tree->joints[best])))
            best = b;
    return best;
}

/* In a rig whose "foot" hangs from an "ankle", the ankle is the joint. */
static void prefer_ankle(const wm_tree *tree, wm_humanoid *body, int side)
{
    wm_role role = wm_role_on_side(WM_ROLE_LEFT_FOOT, side);
    int32_t foot = wm_humanoid_bone(body, role);
    int32_t parent = foot == WM_NO_BONE ? WM_NO_BONE : tree->joints[foot].parent;
    if (parent != WM_NO_BONE && may_be(&tree->joints[parent], WM_WORD_ANKLE, side))
        wm_humanoid_set(body, role, parent);
}

void wm_find_limbs_by_name(const wm_tree *tree, wm_humanoid *body)
{
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        for (size_t m = 0; m < WM_COUNT_OF(MEANINGS); m++) {
            wm_role role = wm_role_on_side(MEANINGS[m].role, side);
            if (!body->chains[role].count)
                wm_humanoid_set(body, role, plainest_free_bone(tree, body, MEANINGS[m].word, side));
        }
        prefer_ankle(tree, body, side);
    }
}
