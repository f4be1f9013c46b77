#include "geometry/skeleton/usual_pose.h"

#include "geometry/skeleton/tag_bones.h"

#include <stdlib.h>

enum { MOST_POSES = 128 };

wm_sampled_poses wm_sample_poses(const wm_model *model, wm_arena *arena)
{
    size_t bone_count = model->skeleton.bone_count;
    uint32_t count = model->frame_count < MOST_POSES ? model->frame_count : MOST_POSES;
    wm_transform *bones = WM_NEW(arena, wm_transform, count * bone_count);
    wm_tag_bones tags = wm_find_tag_bones(model);
    for (uint32_t p = 0; bones && p < count; p++)
        wm_pose_bones_and_tags(model, &tags, p * model->frame_count / count, bones + p * bone_count);
    return (wm_sampled_poses){&model->skeleton, count, bones};
}

static const wm_transform *bone_in(const wm_sampled_poses *poses, uint32_t pose, uint32_t bone)
{
    return &poses->bones[(size_t)pose * poses->skeleton->bone_count + bone];
}

/* Adds up the bone's transforms in its parent's space, number by number. */
static wm_transform sum_in_parent(const wm_sampled_poses *poses, uint32_t bone)
{
    int32_t parent = poses->skeleton->bones[bone].parent;
    wm_transform sum = {0};
    for (uint32_t p = 0; p < poses->count; p++) {
        wm_transform local = *bone_in(poses, p, bone);
        if (parent >= 0)
            local = wm_relative(&local, bone_in(poses, p, (uint32_t)parent));
        sum.origin = wm_add(sum.origin, local.origin);
        for (int i = 0; i < 3; i++)
            sum.axis[i] = wm_add(sum.axis[i], local.axis[i]);
    }
    return sum;
}

static wm_vec3 step_along(const wm_bone *bone, wm_vec3 way)
{
    wm_vec3 direction = wm_normalise(way);
    if (wm_length(direction) == 0)
        direction.x = 1;
    return wm_scale(direction, bone->parent < 0 ? 0 : fabsf(bone->parent_distance));
}

wm_vec3 wm_usual_step(const wm_sampled_poses *poses, uint32_t bone)
{
    return step_along(&poses->skeleton->bones[bone], sum_in_parent(poses, bone).origin);
}

void wm_usual_pose(const wm_sampled_poses *poses, wm_transform *bones)
{
    const wm_skeleton *skeleton = poses->skeleton;
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        uint32_t b = skeleton->parents_first[i];
        int32_t parent = skeleton->bones[b].parent;
        wm_transform sum = sum_in_parent(poses, b);
        wm_transform local = wm_nearest_rotation(&sum);
        local.origin = step_along(&skeleton->bones[b], sum.origin);
        bones[b] = parent < 0 ? local : wm_compose(&bones[parent], &local);
    }
}

/* This is a mean shift: each round averages the directions in a narrower cone about the last answer. */
wm_vec3 wm_usual_up(const wm_sampled_poses *poses, uint32_t bone, wm_vec3 guess)
{
    static const double CONES[] = {45, 30, 20, 10, 5, 2};
    for (size_t round = 0; round < WM_COUNT_OF(CONES); round++) {
        wm_vec3 sum = {0};
        for (uint32_t p = 0; p < poses->count; p++) {
            wm_vec3 up = wm_transpose(bone_in(poses, p, bone)).axis[2];
            if (wm_dot(up, guess) > cos(CONES[round] * WM_DEGREE))
                sum = wm_add(sum, up);
        }
        if (wm_length(sum) > 0)
            guess = wm_normalise(sum);
    }
    return guess;
}

static int compare_heights(const void *left, const void *right)
{
    float a = *(const float *)left;
    float b = *(const float *)right;
    return (a > b) - (a < b);
}

float wm_usual_height(const wm_sampled_poses *poses, const uint32_t *bones, uint32_t count)
{
    float heights[MOST_POSES];
    for (uint32_t p = 0; p < poses->count; p++) {
        heights[p] = INFINITY;
        for (uint32_t i = 0; i < count; i++)
            heights[p] = wm_min(heights[p], bone_in(poses, p, bones[i])->origin.z);
    }
    qsort(heights, poses->count, sizeof *heights, compare_heights);
    return heights[poses->count / 2];
}
