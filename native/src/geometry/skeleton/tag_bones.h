/* An MDS keeps each tag as a bone, and the game reads that bone's rotation the other way round. */
#ifndef WM_TAG_BONES_H
#define WM_TAG_BONES_H

#include "model/model.h"

/* Holds the answer of wm_bone_is_tag for every bone. */
typedef struct wm_tag_bones {
    bool has[WM_MAX_BONES];
} wm_tag_bones;

wm_tag_bones wm_find_tag_bones(const wm_model *model);

/* Does as wm_pose_bones, but gives a tag's bone as the tag itself, so that it turns with its parent. */
void wm_pose_bones_and_tags(const wm_model *model, const wm_tag_bones *tags, uint32_t frame, wm_transform *bones);

#endif
