/* Renumbers bones so that each comes after its parent. An ET: Legacy server stops at an MDX where one does not. */
#include "geometry/skeleton/skeletal.h"

#include <string.h>

static bool has_parents_first(const wm_skeleton *skeleton)
{
    for (uint32_t b = 0; b < skeleton->bone_count; b++)
        if (skeleton->bones[b].parent >= (int32_t)b)
            return false;
    return true;
}

static void renumber_skeleton(wm_model *model, const uint32_t *numbers)
{
    wm_skeleton *skeleton = &model->skeleton;
    uint32_t count = skeleton->bone_count;
    wm_bone old_bones[WM_GAME_MAX_BONES];
    memcpy(old_bones, skeleton->bones, count * sizeof *old_bones);
    for (uint32_t b = 0; b < count; b++) {
        wm_bone *bone = &skeleton->bones[numbers[b]];
        *bone = old_bones[b];
        if (bone->parent >= 0)
            bone->parent = (int32_t)numbers[bone->parent];
        skeleton->parents_first[b] = b;
    }
    skeleton->torso_parent = numbers[skeleton->torso_parent];
    for (size_t f = 0; f < model->frame_count; f++) {
        wm_pose old_poses[WM_GAME_MAX_BONES];
        wm_pose *poses = skeleton->poses + f * count;
        memcpy(old_poses, poses, count * sizeof *poses);
        for (uint32_t b = 0; b < count; b++)
            poses[numbers[b]] = old_poses[b];
    }
}

void wm_put_parents_first(wm_model *model)
{
    const wm_skeleton *skeleton = &model->skeleton;
    if (has_parents_first(skeleton))
        return;
    uint32_t numbers[WM_GAME_MAX_BONES] = {0};
    for (uint32_t i = 0; i < skeleton->bone_count; i++)
        numbers[skeleton->parents_first[i]] = i;
    renumber_skeleton(model, numbers);
    for (wm_surface *surface = model->surfaces; surface < model->surfaces + model->surface_count; surface++) {
        for (uint32_t w = 0; w < surface->weight_count; w++)
            surface->weights[w].bone = numbers[surface->weights[w].bone];
        surface->references = NULL;
    }
    for (uint32_t t = 0; t < model->tag_count; t++)
        model->tags[t].bone = numbers[model->tags[t].bone];
    wm_warn(&model->warnings, "the bones were renumbered, because ET: Legacy needs each one to come after its parent");
}
