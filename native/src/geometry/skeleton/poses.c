/* Encodes bone transforms as the poses of MDS and MDX. */
#include "geometry/pose.h"
#include "geometry/skeleton/skeletal.h"

static int16_t pack_angle(double radians)
{
    return wm_wrap_angle(lrint(radians / WM_BONE_ANGLE_STEP));
}

void wm_encode_rotation(const wm_transform *rotation, wm_pose *pose)
{
    wm_transform inverse = wm_transpose(rotation);
    wm_angles angles = wm_angles_of_rotation(&inverse);
    pose->angles[0] = pack_angle(angles.pitch);
    pose->angles[1] = pack_angle(angles.yaw);
    pose->angles[2] = pack_angle(angles.roll);
}

void wm_encode_direction(wm_vec3 direction, wm_pose *pose)
{
    double x = direction.x;
    double y = direction.y;
    pose->direction[0] = pack_angle(atan2(-direction.z, sqrt(x * x + y * y)));
    pose->direction[1] = pack_angle(atan2(y, x));
}

void wm_encode_bones(wm_model *model, uint32_t frame, const wm_transform *bones, const wm_keep *keep, wm_vec3 *origins)
{
    const wm_skeleton *skeleton = &model->skeleton;
    wm_pose *poses = skeleton->poses + (size_t)frame * skeleton->bone_count;
    wm_vec3 *root = &model->frames[frame].root;
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        uint32_t b = skeleton->parents_first[i];
        const wm_bone *bone = &skeleton->bones[b];
        wm_keep kept = keep ? keep[b] : 0;
        if (!(kept & WM_KEEP_ANGLES))
            wm_encode_rotation(&bones[b], &poses[b]);
        if (bone->parent < 0) {
            if (i == 0 && !(kept & WM_KEEP_DIRECTION)) /* Any further root is where the first is. */
                *root = bones[b].origin;
            origins[b] = *root;
            continue;
        }
        wm_vec3 parent = origins[bone->parent];
        if (!(kept & WM_KEEP_DIRECTION))
            wm_encode_direction(wm_scale(wm_subtract(bones[b].origin, parent), bone->parent_distance), &poses[b]);
        origins[b] = wm_add(parent, wm_scale(wm_pose_direction(&poses[b]), bone->parent_distance));
    }
}
