#include "geometry/pose.h"

#include <string.h>

/* These are the 16-bit numbers of a wm_pose, in order. */
enum { PITCH, YAW, ROLL, PADDING, DIRECTION_PITCH, DIRECTION_YAW, POSE_NUMBERS };

/* The results are good to the last bit or so of a float. Unlike the C library's, they vectorise and are the same on
 * every system. */
static inline void sines_and_cosines(const int16_t *angles, size_t count, float *sines, float *cosines)
{
    for (size_t i = 0; i < count; i++) {
        /* This is the Taylor series about the nearest quarter turn. */
        int32_t shifted = (uint16_t)(angles[i] + 0x2000);
        int32_t quarter = shifted >> 14;
        float x = (float)((shifted & 0x3fff) - 0x2000) * (float)WM_BONE_ANGLE_STEP;
        float s = x * x;
        float sine = x + x * s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 + s * (1.0f / 362880))));
        float cosine = 1 + s * (-1.0f / 2 + s * (1.0f / 24 + s * (-1.0f / 720 + s * (1.0f / 40320))));
        float odd = (float)(quarter & 1);
        float even = 1 - odd;
        float sign = (float)(1 - (quarter & 2));
        sines[i] = sign * (even * sine + odd * cosine);
        cosines[i] = sign * (even * cosine - odd * sine);
    }
}

/* Returns the transpose of wm_rotation_of_angles, with the direction from the parent in place of an origin. */
static inline wm_transform assemble(const float *sines, const float *cosines)
{
    float sp = sines[PITCH];
    float cp = cosines[PITCH];
    float sy = sines[YAW];
    float cy = cosines[YAW];
    float sr = sines[ROLL];
    float cr = cosines[ROLL];
    float level = cosines[DIRECTION_PITCH];
    return (wm_transform){{level * cosines[DIRECTION_YAW], level * sines[DIRECTION_YAW], -sines[DIRECTION_PITCH]},
                          {{cp * cy, sr * sp * cy - cr * sy, cr * sp * cy + sr * sy},
                           {cp * sy, sr * sp * sy + cr * cy, cr * sp * sy - sr * cy},
                           {-sp, sr * cp, cr * cp}}};
}

static void unpack_poses(const wm_pose *poses, size_t count, wm_transform *unpacked)
{
    enum { BATCH = 16 };
    int16_t angles[POSE_NUMBERS * BATCH];
    float sines[POSE_NUMBERS * BATCH] = {0};
    float cosines[POSE_NUMBERS * BATCH] = {0};
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = count - first < BATCH ? count - first : BATCH;
        memcpy(angles, poses + first, size * sizeof *poses);
        sines_and_cosines(angles, POSE_NUMBERS * size, sines, cosines);
        for (size_t b = 0; b < size; b++)
            unpacked[first + b] = assemble(sines + POSE_NUMBERS * b, cosines + POSE_NUMBERS * b);
    }
}

/* Eight angles fill whole vectors, so they take less time than a pose's six. */
static inline wm_transform unpack_pose(const wm_pose *pose)
{
    enum { COUNT = 8 };
    int16_t angles[COUNT] = {0};
    float sines[COUNT], cosines[COUNT];
    memcpy(angles, pose, sizeof *pose);
    sines_and_cosines(angles, COUNT, sines, cosines);
    return assemble(sines, cosines);
}

wm_transform wm_pose_rotation(const wm_pose *pose)
{
    wm_transform rotation = unpack_pose(pose);
    rotation.origin = (wm_vec3){0};
    return rotation;
}

wm_vec3 wm_pose_direction(const wm_pose *pose)
{
    return unpack_pose(pose).origin;
}

void wm_pose_bones(const wm_model *model, uint32_t frame, wm_transform *bones)
{
    const wm_skeleton *skeleton = &model->skeleton;
    unpack_poses(skeleton->poses + (size_t)frame * skeleton->bone_count, skeleton->bone_count, bones);
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        uint32_t b = skeleton->parents_first[i];
        const wm_bone *bone = &skeleton->bones[b];
        if (bone->parent < 0)
            bones[b].origin = model->frames[frame].root;
        else
            bones[b].origin = wm_add(bones[bone->parent].origin, wm_scale(bones[b].origin, bone->parent_distance));
    }
}
