/* Encoding bone transforms as the poses of MDS and MDX. */
#include "geometry/pose.h"
#include "geometry/skeleton/skeletal.h"

#include <stdlib.h>

enum { QUARTER_TURN = 16384, HALF_TURN = 32768 };

static int16_t wrap(long steps)
{
    return (int16_t)(((steps + HALF_TURN) & 0xffff) - HALF_TURN);
}

static int16_t pack_angle(double radians)
{
    return wrap(lrint(radians / WM_BONE_ANGLE_STEP));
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
    double x = direction.x, y = direction.y;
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
            if (i == 0 && !(kept & WM_KEEP_DIRECTION)) /* any further root is where the first is */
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

/* ---- Euler branches ----
 * Following the previous frame is not enough. The game also blends from any clip into any other, and the legs' frame
 * with the torso's, so a bone that one clip takes over the pole must come home, to a pitch within 90 degrees, for the
 * clips that follow. Each bone therefore takes its cheapest path through the frames (Viterbi's algorithm): a frame away
 * from home costs 1, and leaving the branch of the frame before costs one of these. */
#define COST_AT_A_CUT 30.0   /* the bone jumps there anyway, so the two frames belong to different clips */
#define COST_IF_SHARED 300.0 /* legs and torso both move the bone, so it would be wrong in every frame away */
#define COST_IN_MOTION 1e6
#define CUT_ANGLE (60 * WM_DEGREE)

typedef struct bone_track {
    wm_pose *poses;
    const wm_keep *keep;
    size_t stride;
    bool shared;
} bone_track;

static wm_pose flipped(wm_pose pose)
{
    pose.angles[0] = wrap(HALF_TURN - pose.angles[0]);
    pose.angles[1] = wrap(HALF_TURN + pose.angles[1]);
    pose.angles[2] = wrap(HALF_TURN + pose.angles[2]);
    return pose;
}

static int angle_steps(wm_pose a, wm_pose b)
{
    int steps = 0;
    for (int i = 0; i < 3; i++)
        steps += abs(wrap(a.angles[i] - b.angles[i]));
    return steps;
}

static double cost_of_leaving(const bone_track *track, const wm_pose *before, const wm_pose *pose)
{
    wm_transform from = wm_pose_rotation(before), to = wm_pose_rotation(pose);
    if (wm_axes_angle(&from, &to) > CUT_ANGLE)
        return COST_AT_A_CUT;
    return track->shared ? COST_IF_SHARED : COST_IN_MOTION;
}

/* In `costs` and `sources`, entry 0 is for a pose as it stands and entry 1 for the pose flipped. */
static void extend_paths(const bone_track *track, uint32_t frame, double costs[2], bool sources[2])
{
    const wm_pose *pose = &track->poses[frame * track->stride], *before = frame > 0 ? pose - track->stride : pose;
    bool crosses = angle_steps(*before, flipped(*pose)) < angle_steps(*before, *pose);
    bool may_leave = fabs(costs[0] - costs[1]) > COST_AT_A_CUT;
    double leaving = may_leave ? cost_of_leaving(track, before, pose) : COST_IN_MOTION;
    const double earlier[2] = {costs[0], costs[1]};
    for (int flip = 0; flip < 2; flip++) {
        bool follows = flip != crosses, leaves = earlier[!follows] + leaving < earlier[follows];
        bool away = flip != (abs(pose->angles[0]) > QUARTER_TURN);
        sources[flip] = follows != leaves;
        costs[flip] = earlier[sources[flip]] + (leaves ? leaving : 0) + away;
    }
    if (track->keep && track->keep[frame * track->stride] & WM_KEEP_ANGLES)
        costs[1] = INFINITY;
}

static bool is_all_kept(const bone_track *track, uint32_t frame_count)
{
    for (uint32_t f = 0; f < frame_count; f++)
        if (!track->keep || !(track->keep[f * track->stride] & WM_KEEP_ANGLES))
            return false;
    return true;
}

wm_status wm_choose_euler_branches(wm_model *model, const wm_keep *keep, wm_error *err)
{
    const wm_skeleton *skeleton = &model->skeleton;
    wm_arena scratch = {0};
    bool(*sources)[2] = wm_arena_allocate(&scratch, model->frame_count, sizeof *sources);
    if (!sources)
        return wm_out_of_memory(err);
    for (uint32_t b = 0; b < skeleton->bone_count; b++) {
        bone_track track = {skeleton->poses + b, keep ? keep + b : NULL, skeleton->bone_count,
                            wm_bone_is_shared(&skeleton->bones[b])};
        if (is_all_kept(&track, model->frame_count))
            continue;
        double costs[2] = {0, 0};
        for (uint32_t f = 0; f < model->frame_count; f++)
            extend_paths(&track, f, costs, sources[f]);
        bool flip = costs[1] < costs[0];
        for (uint32_t f = model->frame_count; f-- > 0; flip = sources[f][flip])
            if (flip)
                track.poses[f * track.stride] = flipped(track.poses[f * track.stride]);
    }
    wm_arena_free(&scratch);
    return WM_OK;
}
