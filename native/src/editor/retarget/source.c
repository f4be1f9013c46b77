/* Puts the source on the stage, whatever its units, its axes and the level of its floor. */
#include "editor/retarget/retarget.h"

#define SAME_POSE ((float)(4 * WM_DEGREE))
#define SUDDEN ((float)(30 * WM_DEGREE))
#define OUTSTRETCHED ((float)(70 * WM_DEGREE)) /* The arms of an A pose are this far apart. */
#define OTHER_FLOOR 0.6f                       /* This is a share of the leg. */

static wm_vec3 torso_of(const wm_actor *actor, const wm_transform *pose)
{
    wm_vec3 hips = wm_actor_middle(actor, pose, WM_ROLE_LEFT_THIGH);
    return wm_normalise(wm_subtract(wm_actor_middle(actor, pose, WM_ROLE_LEFT_ARM), hips));
}

/* Some motion captures lay every bone along one axis, and show the body only in their frames. */
static bool stands(const wm_actor *actor)
{
    wm_vec3 hips = wm_actor_middle(actor, actor->standing, WM_ROLE_LEFT_THIGH);
    wm_vec3 legs = wm_subtract(hips, wm_actor_middle(actor, actor->standing, WM_ROLE_LEFT_FOOT));
    return wm_angle_between(legs, torso_of(actor, actor->standing)) < 60 * WM_DEGREE;
}

/* A rig may rest on its back, and be stood up by its animation. */
static wm_transform space_of_motion(const wm_stage *stage, const wm_transform *poses)
{
    const wm_actor *source = &stage->source;
    wm_vec3 usual_up = {0};
    for (uint32_t f = 0; f < stage->frame_count; f++)
        usual_up = wm_add(usual_up, torso_of(source, poses + (size_t)f * source->bone_count));
    wm_vec3 own_up = source->body.space.axis[2];
    return own_up.z < 1 && usual_up.z >= wm_dot(usual_up, own_up) ? WM_IDENTITY : source->body.space;
}

static void convert_poses(const wm_stage *stage, const wm_transform *poses, const wm_transform *space, float scale)
{
    const wm_actor *source = &stage->source;
    for (size_t p = 0; p < (size_t)stage->frame_count * source->bone_count; p++) {
        wm_transform rigid = wm_nearest_rotation(&poses[p]);
        wm_transform staged = wm_relative(&rigid, space);
        wm_transform undo_standing = wm_transpose(&source->standing[p % source->bone_count]);
        source->poses[p] = wm_compose(&staged, &undo_standing);
        source->poses[p].origin = wm_scale(staged.origin, scale);
    }
    for (uint32_t b = 0; b < source->bone_count; b++)
        source->standing[b].origin = wm_scale(source->standing[b].origin, scale);
}

/* A motion capture's rest pose has its hips where the floor is. Only the frames show where the feet stand. */
static void find_floor(const wm_stage *stage)
{
    const wm_actor *source = &stage->source;
    float leg = stage->target.body.leg_length;
    float lowest = INFINITY;
    for (uint32_t f = 0; f < stage->frame_count; f++)
        for (int side = 0; side < WM_SIDE_COUNT; side++)
            lowest = wm_min(lowest, wm_actor_sole(source, wm_actor_pose(source, f), side));
    if (fabsf(lowest) < OTHER_FLOOR * leg)
        return;

    float total = 0;
    uint32_t count = 0;
    for (uint32_t f = 0; f < stage->frame_count; f++)
        for (int side = 0; side < WM_SIDE_COUNT; side++) {
            float sole = wm_actor_sole(source, wm_actor_pose(source, f), side);
            if (sole <= lowest + leg / 12) {
                total += sole;
                count++;
            }
        }
    for (size_t p = 0; p < (size_t)stage->frame_count * source->bone_count; p++)
        source->poses[p].origin.z -= total / (float)count;
}

/* Gives the most that the hips or a long bone turns between two frames. */
static float change_between(const wm_actor *actor, uint32_t one, uint32_t other)
{
    static const wm_role LARGE[] = {WM_ROLE_HIPS, WM_ROLE_LEFT_ARM, WM_ROLE_LEFT_FOREARM, WM_ROLE_LEFT_THIGH,
                                    WM_ROLE_LEFT_SHIN};
    float most = 0;
    for (size_t r = 0; r < WM_COUNT_OF(LARGE); r++) {
        const wm_role sides[] = {LARGE[r], wm_role_mirrored(LARGE[r])};
        for (int side = 0; side < WM_SIDE_COUNT; side++) {
            int32_t b = wm_humanoid_bone(&actor->body, sides[side]);
            most = wm_max(most, wm_axes_angle(&wm_actor_pose(actor, one)[b], &wm_actor_pose(actor, other)[b]));
        }
    }
    return most;
}

static bool ends_as_it_starts(const wm_stage *stage)
{
    const wm_actor *source = &stage->source;
    uint32_t last = stage->frame_count - 1;
    float first_height = wm_actor_middle(source, wm_actor_pose(source, 0), WM_ROLE_LEFT_THIGH).z;
    float last_height = wm_actor_middle(source, wm_actor_pose(source, last), WM_ROLE_LEFT_THIGH).z;
    bool is_level = fabsf(last_height - first_height) < stage->target.body.leg_length / 30;
    return last > 0 && is_level && change_between(source, 0, last) < SAME_POSE;
}

static wm_vec3 reach_of_arm(const wm_actor *actor, const wm_transform *pose, int side)
{
    wm_vec3 shoulder = wm_actor_joint(actor, pose, WM_ROLE_LEFT_ARM, side);
    return wm_subtract(wm_actor_joint(actor, pose, WM_ROLE_LEFT_FOREARM, side), shoulder);
}

/* A blow may start as suddenly, but not from outstretched arms. */
static bool opens_with_t_pose(const wm_stage *stage)
{
    const wm_actor *source = &stage->source;
    if (stage->frame_count < 3 || ends_as_it_starts(stage))
        return false;
    const wm_transform *first = wm_actor_pose(source, 0);
    float spread = wm_angle_between(reach_of_arm(source, first, WM_LEFT), reach_of_arm(source, first, WM_RIGHT));
    float change = change_between(source, 0, 1);
    return spread > OUTSTRETCHED && change > SUDDEN && change > 5 * change_between(source, 1, 2);
}

/* Each joint gets the place that it was coming from, so the clip keeps its length and its speed. */
static void replace_first_frame(const wm_actor *actor)
{
    wm_transform *first = wm_actor_pose(actor, 0);
    const wm_transform *second = wm_actor_pose(actor, 1);
    const wm_transform *third = wm_actor_pose(actor, 2);
    for (uint32_t b = 0; b < actor->bone_count; b++) {
        first[b] = second[b];
        first[b].origin = wm_subtract(wm_scale(second[b].origin, 2), third[b].origin);
    }
}

static void mind_t_pose(const wm_stage *stage)
{
    if (!opens_with_t_pose(stage))
        return;
    if (stage->replaces_t_pose)
        replace_first_frame(&stage->source);
    wm_warn(stage->warnings, "the first frame is a T pose that is no part of the motion; %s",
            stage->replaces_t_pose ? "it was replaced" : "to leave it out, start one frame later");
}

wm_status wm_stage_source(wm_stage *stage, const wm_transform *poses, wm_error *err)
{
    wm_actor *source = &stage->source;
    source->standing = WM_COPY(&stage->arena, source->standing, source->bone_count);
    source->poses = WM_NEW(&stage->arena, wm_transform, (size_t)stage->frame_count * source->bone_count);
    if (stage->arena.failed)
        return wm_out_of_memory(err);
    wm_status status = stands(source) ? WM_OK : wm_actor_stand(source, poses, &stage->arena, err);
    if (status != WM_OK)
        return status;
    wm_transform space = space_of_motion(stage, poses);
    convert_poses(stage, poses, &space, stage->target.body.leg_length / source->body.leg_length);
    for (size_t p = 0; p < (size_t)stage->frame_count * source->bone_count; p++)
        if (!wm_transform_within(&source->poses[p], WM_LARGEST_VALUE))
            return wm_fail(err, WM_ERR_DOES_NOT_FIT, "the bones move much too far for their size; check their keys");
    mind_t_pose(stage);
    find_floor(stage);
    stage->is_cycle = ends_as_it_starts(stage);
    return WM_OK;
}
