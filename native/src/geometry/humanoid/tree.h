/* The bones of a rig that may be parts of the body, joined as the body joins them. The steps of the match work on it.
 */
#ifndef WM_TREE_H
#define WM_TREE_H

#include "geometry/humanoid/humanoid.h"
#include "geometry/humanoid/words.h"

typedef struct wm_tree_bone {
    wm_vec3 head, tail;
    wm_bone_words words;
    bool is_used;   /* A bone that is not used has no parent and no children here. */
    bool is_chosen; /* True if the user has said what it is. */
    int32_t parent; /* This may differ from the rig's. */
    int32_t heir;   /* Of its children, this one has the most bones below it. */
    uint32_t depth, child_count, descendant_count;
} wm_tree_bone;

typedef struct wm_tree {
    int32_t count;
    wm_tree_bone *joints;
} wm_tree;

/* The bones have no cycle, and `tree` has room for them. Controls are left out unless `use_controls` is set. */
void wm_tree_build(wm_tree *tree, const wm_named_bone *bones, bool use_controls);

/* A bone is within itself. Nothing is within WM_NO_BONE. */
bool wm_tree_is_within(const wm_tree *tree, int32_t bone, int32_t ancestor);
/* Gives the deepest bone that both are within, or WM_NO_BONE. */
int32_t wm_tree_fork(const wm_tree *tree, int32_t a, int32_t b);

static inline float wm_tree_distance(const wm_tree *tree, int32_t a, int32_t b)
{
    return sqrtf(wm_distance_squared(tree->joints[a].head, tree->joints[b].head));
}

/* These need the role to have a bone on both sides. They give the point between the two, and the way from right to
 * left. */
wm_vec3 wm_tree_between(const wm_tree *tree, const wm_humanoid *body, wm_role left_role);
wm_vec3 wm_tree_across(const wm_tree *tree, const wm_humanoid *body, wm_role left_role);

/* Makes `bone` the only one of its role. WM_NO_BONE leaves the role empty. */
void wm_humanoid_set(wm_humanoid *body, wm_role role, int32_t bone);
/* Adds to a chain, which stays in order of depth. A full chain is left as it is. */
void wm_humanoid_add(wm_humanoid *body, const wm_tree *tree, wm_role role, int32_t bone);
void wm_humanoid_remove(wm_humanoid *body, int32_t bone);

/* The steps of the match follow, in order. A limb is three roles in a row, from WM_ROLE_LEFT_ARM or _THIGH. */

void wm_find_limbs_by_name(const wm_tree *tree, wm_humanoid *body);
/* Fills the arms and legs of an empty body, or nothing. It pairs them up, but cannot tell left from right. */
void wm_find_limbs_by_shape(const wm_tree *tree, wm_humanoid *body);
/* These need the limbs. The first finds the toes and fingers, and the second all that lies between the limbs. */
void wm_find_digits(const wm_tree *tree, wm_humanoid *body);
void wm_find_torso(const wm_tree *tree, wm_humanoid *body);

/* Returns true if the rig ends each chain with a bone that only marks its tip. It needs the toes. */
bool wm_has_end_markers(const wm_tree *tree, const wm_humanoid *body);

#endif
