#include "geometry/pose.h"

wm_transform wm_pose_rotation(const wm_pose *pose)
{
    wm_transform inverse =
        wm_rotation_of_angles((wm_angles){pose->angles[0] * WM_BONE_ANGLE_STEP, pose->angles[1] * WM_BONE_ANGLE_STEP,
                                          pose->angles[2] * WM_BONE_ANGLE_STEP});
    return wm_transpose(&inverse);
}

wm_vec3 wm_pose_direction(const wm_pose *pose)
{
    double pitch = pose->direction[0] * WM_BONE_ANGLE_STEP, yaw = pose->direction[1] * WM_BONE_ANGLE_STEP;
    return (wm_vec3){(float)(cos(pitch) * cos(yaw)), (float)(cos(pitch) * sin(yaw)), (float)-sin(pitch)};
}

void wm_pose_bones(const wm_model *model, uint32_t frame, wm_transform *bones)
{
    const wm_skeleton *skeleton = &model->skeleton;
    const wm_pose *poses = skeleton->poses + (size_t)frame * skeleton->bone_count;
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        uint32_t b = skeleton->parents_first[i];
        const wm_bone *bone = &skeleton->bones[b];
        bones[b] = wm_pose_rotation(&poses[b]);
        if (bone->parent < 0)
            bones[b].origin = model->frames[frame].root;
        else
            bones[b].origin =
                wm_add(bones[bone->parent].origin, wm_scale(wm_pose_direction(&poses[b]), bone->parent_distance));
    }
}
