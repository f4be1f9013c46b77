/* Recovers the pose that a skeletal model's mesh was bound in, which no format stores. Each call fills a transform for
 * each bone, as wm_pose_bones_and_tags does, such that all the weight offsets of a vertex land on one point, or as near
 * to one as they can. They differ in what they do with the bones that this leaves free. */
#ifndef WM_BIND_H
#define WM_BIND_H

#include "model/model.h"

/* What is free is as in `guess`, relative to the parent. */
wm_status wm_fit_bind_pose(const wm_model *model, const wm_transform *guess, wm_transform *bones, wm_error *err);

/* What is free is as in frame 0, and a character stands upright. Scenes that were saved with release 1.0 hold this
 * pose and no record of it, so it must never change. */
wm_status wm_first_frame_bind_pose(const wm_model *model, wm_transform *bones, wm_error *err);

/* In a human figure, what is free mirrors its twin, or else is as in the T pose. Any other model gets the above. */
wm_status wm_neutral_bind_pose(const wm_model *model, wm_transform *bones, wm_error *err);

#endif
