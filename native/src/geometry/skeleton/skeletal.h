/* To make an MDS, MDM or MDX, fill in the bones and call wm_skeleton_order. Then encode each frame, choose the Euler
 * branches, split the surfaces and finish them, and fit the bounds. */
#ifndef WM_SKELETAL_H
#define WM_SKELETAL_H

#include "model/model.h"

/* These flags name the fields of a pose that already hold the value they are to have. A root's direction is its frame's
 * `root`. */
typedef uint8_t wm_keep;
enum { WM_KEEP_ANGLES = 1, WM_KEEP_DIRECTION = 2, WM_KEEP_POSE = WM_KEEP_ANGLES | WM_KEEP_DIRECTION };

/* Returns whether the game blends the bone between the legs' frame and the torso's. */
static inline bool wm_bone_is_shared(const wm_bone *bone)
{
    return bone->torso_weight != 0 && bone->torso_weight != 1;
}

/* Brings any number of angle steps into the range that a pose holds. */
static inline int16_t wm_wrap_angle(long steps)
{
    return (int16_t)(((steps + 0x8000) & 0xffff) - 0x8000);
}

/* These are the inverses of wm_pose_rotation and wm_pose_direction. `rotation` has no scale; `direction` has any
 * length. */
void wm_encode_rotation(const wm_transform *rotation, wm_pose *pose);
void wm_encode_direction(wm_vec3 direction, wm_pose *pose);

/* This is the inverse of wm_pose_bones, so an MDS tag's bone is given as the transpose of the tag. `bones` are finite
 * and have no scale. Each is aimed from where the game will put its parent, so rounding does not add up along a chain.
 * `keep` has an entry a bone, or is NULL. `origins` receives where the game will put each bone. */
void wm_encode_bones(wm_model *model, uint32_t frame, const wm_transform *bones, const wm_keep *keep, wm_vec3 *origins);

/* Two sets of angles give each rotation, and the game blends frames angle by angle. This picks for every pose the set
 * that keeps the blends from spinning; no frame moves. `keep` has an entry a bone in each frame, or is NULL.
 * `examples` has the same shape, or is NULL: it holds the poses that these were converted from, and a blend may stray
 * as far as theirs does. */
wm_status wm_choose_euler_branches(wm_model *model, const wm_keep *keep, const wm_pose *examples, wm_error *err);

/* Renumbers the bones, with a warning, if one comes before its parent. The model has at most WM_GAME_MAX_BONES, and its
 * tags have no bone references yet. The surfaces lose theirs. */
void wm_put_parents_first(wm_model *model);

/* Gives every surface the ident and header offset that the game needs, and makes whatever is NULL among the bone
 * references of surfaces and MDM tags, and the collapse maps. Making a map reorders its surface's vertices. The model
 * has its skeleton and at least one frame, even an MDM that will be saved without them. */
wm_status wm_finish_weighted_surfaces(wm_model *model, wm_error *err);

/* Returns whether a surface's bone references are all that the game needs, each after its parent, and none twice. */
bool wm_references_suffice(const wm_skeleton *skeleton, const wm_surface *surface);

/* Fits each frame's box and sphere to the surfaces, however far the torso is turned about the vertical. With no
 * vertices, it leaves room for a body around the bones. `keep_bounds` has a flag a frame, or is NULL to fit them all.
 */
wm_status wm_fit_skeletal_bounds(wm_model *model, const bool *keep_bounds, wm_error *err);
/* Turns swapped boxes the right way round, grows bounds that the surfaces stick out of, and fits unusable ones. */
wm_status wm_mend_skeletal_bounds(wm_model *model, wm_error *err);

#endif
