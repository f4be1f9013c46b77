#include "geometry/skeleton/tag_bones.h"

#include "geometry/pose.h"

wm_tag_bones wm_find_tag_bones(const wm_model *model)
{
    wm_tag_bones found = {0};
    if (model->format != WM_FORMAT_MDS)
        return found;
    for (uint32_t t = 0; t < model->tag_count; t++)
        found.has[model->tags[t].bone] = true;
    for (uint32_t s = 0; s < model->surface_count; s++)
        for (uint32_t w = 0; w < model->surfaces[s].weight_count; w++)
            found.has[model->surfaces[s].weights[w].bone] = false;
    return found;
}

void wm_pose_bones_and_tags(const wm_model *model, const wm_tag_bones *tags, uint32_t frame, wm_transform *bones)
{
    wm_pose_bones(model, frame, bones);
    for (uint32_t b = 0; b < model->skeleton.bone_count; b++)
        if (tags->has[b])
            bones[b] = wm_transpose(&bones[b]);
}
