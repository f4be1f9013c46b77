/* Decodes a skeleton's frames as transforms in model space. */
#ifndef WM_POSE_H
#define WM_POSE_H

#include "model/model.h"

/* Fills a transform for each bone, with the legs and the torso on the same frame and the torso not turned. */
void wm_pose_bones(const wm_model *model, uint32_t frame, wm_transform *bones);

/* These decode the two halves of one pose. The rotation is the one that moves vertices: the inverse of the stored
 * angles. */
wm_transform wm_pose_rotation(const wm_pose *pose);
wm_vec3 wm_pose_direction(const wm_pose *pose);

#endif
