/* Recovers the pose that a skeletal model's mesh was bound in, which no format stores. */
#ifndef WM_BIND_H
#define WM_BIND_H

#include "model/model.h"

/* Fills a transform for each bone, such that all the weight offsets of a vertex land on one point, or as near to one as
 * they can. What that leaves free is as in frame 0, relative to the parent, and a humanoid stands upright. */
wm_status wm_recover_bind_pose(const wm_model *model, wm_transform *bones, wm_error *err);

#endif
