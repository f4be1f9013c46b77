/* Gives a human skeleton the T pose. Its bones' rotations are the same for all skeletons with the same kind of axes,
 * whatever their lengths and their animations. */
#ifndef WM_T_POSE_H
#define WM_T_POSE_H

#include "geometry/humanoid/humanoid.h"

/* Fills a transform for each bone, as wm_pose_bones_and_tags does. The body faces +X, with its arms along Y and its
 * palms down. Its hips are above the origin, its feet are as low as they usually are, and each bone is at the file's
 * distance from its parent. The model has bones and frames. WM_ERR_DOES_NOT_FIT if it is not a human figure. */
wm_status wm_t_pose(const wm_model *model, wm_transform *bones, wm_error *err);
/* Does the same, and gives the roles that it found. */
wm_status wm_t_pose_and_roles(const wm_model *model, wm_transform *bones, wm_humanoid *body, wm_error *err);

/* Gives the bone's twin on the other side. A bone in the middle is its own twin, and one with no role has none. */
int32_t wm_twin_of(const wm_humanoid *body, uint32_t bone);

/* Reflects between the left and the right of a body that faces +X. */
static inline wm_vec3 wm_other_side(wm_vec3 v)
{
    return (wm_vec3){v.x, -v.y, v.z};
}

#endif
