/* Matches the skeleton of a model, or of an editor. */
#include "geometry/humanoid/humanoid.h"

#include <string.h>

wm_status wm_humanoid_of_model(const wm_model *model, const wm_transform *pose, wm_humanoid *found, wm_error *err)
{
    const wm_skeleton *skeleton = &model->skeleton;
    wm_arena scratch = {0};
    wm_named_bone *bones = WM_NEW(&scratch, wm_named_bone, skeleton->bone_count);
    if (!bones)
        return wm_out_of_memory(err);
    for (uint32_t b = 0; b < skeleton->bone_count; b++) {
        const wm_bone *bone = &skeleton->bones[b];
        bool is_tag = bone->flags & WM_BONE_IS_TAG;
        wm_vec3 head = pose[b].origin;
        bones[b] = (wm_named_bone){bone->name.text, bone->parent, is_tag, head, head, WM_ROLE_AUTOMATIC};
    }
    wm_status status = wm_humanoid_match(bones, skeleton->bone_count, found, err);
    wm_arena_free(&scratch);
    return status;
}

static void list_roles(const wm_humanoid *body, uint32_t bone_count, wm_role *roles, uint32_t *places)
{
    for (uint32_t b = 0; b < bone_count; b++) {
        roles[b] = WM_ROLE_NONE;
        places[b] = 0;
    }
    for (wm_role role = WM_ROLE_HIPS; role < WM_ROLE_COUNT; role++)
        for (uint32_t place = 0; place < body->chains[role].count; place++) {
            roles[body->chains[role].bones[place]] = role;
            places[body->chains[role].bones[place]] = place;
        }
}

wm_named_bone *wm_rig_bones_of_arrays(wm_arena *arena, uint32_t count, const char *const *names, const int32_t *parents,
                                      const uint32_t *flags, const float *ends, const wm_role *chosen)
{
    wm_named_bone *bones = WM_NEW(arena, wm_named_bone, count);
    for (uint32_t b = 0; bones && b < count; b++) {
        const float *own = ends + (size_t)6 * b;
        bones[b] = (wm_named_bone){.name = names[b], .parent = parents[b], .is_control = flags[b] & WM_BONE_CONTROL};
        bones[b].head = (wm_vec3){own[0], own[1], own[2]};
        bones[b].tail = (wm_vec3){own[3], own[4], own[5]};
        bones[b].chosen = chosen ? chosen[b] : WM_ROLE_AUTOMATIC;
    }
    return bones;
}

wm_status wm_match_humanoid(uint32_t bone_count, const char *const *names, const int32_t *parents,
                            const uint32_t *flags, const float *ends, const wm_role *chosen, wm_role *roles,
                            uint32_t *places, float *space, float *height, wm_error *err)
{
    wm_arena scratch = {0};
    wm_named_bone *bones = wm_rig_bones_of_arrays(&scratch, bone_count, names, parents, flags, ends, chosen);
    if (!bones)
        return wm_out_of_memory(err);
    wm_humanoid body;
    wm_status status = wm_humanoid_match(bones, bone_count, &body, err);
    wm_arena_free(&scratch);
    list_roles(&body, bone_count, roles, places);
    memcpy(space, &body.space, sizeof body.space);
    *height = body.height;
    return status;
}
