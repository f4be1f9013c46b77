/* Finds what a skeleton usually does, from frames spread over its whole animation. */
#ifndef WM_USUAL_POSE_H
#define WM_USUAL_POSE_H

#include "model/model.h"

typedef struct wm_sampled_poses {
    const wm_skeleton *skeleton;
    uint32_t count;
    wm_transform *bones; /* Each pose has a transform for each bone, as wm_pose_bones_and_tags gives them. */
} wm_sampled_poses;

/* The model has bones and frames. `arena` says whether this failed. */
wm_sampled_poses wm_sample_poses(const wm_model *model, wm_arena *arena);

/* Gives the way from the parent to the bone, in the parent's space. It has the file's length. */
wm_vec3 wm_usual_step(const wm_sampled_poses *poses, uint32_t bone);
/* Gives each bone its usual step, and its mean rotation relative to its parent. Every root is at the origin. */
void wm_usual_pose(const wm_sampled_poses *poses, wm_transform *bones);
/* Gives the direction in the bone's own space that most often points up, of those near `guess`. */
wm_vec3 wm_usual_up(const wm_sampled_poses *poses, uint32_t bone, wm_vec3 guess);
/* Gives the median height of the lowest of these bones. */
float wm_usual_height(const wm_sampled_poses *poses, const uint32_t *bones, uint32_t count);

#endif
