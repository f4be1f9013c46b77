/* Chooses between the two sets of angles, or branches, that give each rotation. The game blends angle by angle, so the
 * wrong branch makes a bone take a detour between two frames. Avoiding detours is not enough. The game also blends from
 * any clip into any other, and the legs' frame with the torso's, so a bone that one clip takes over the pole must come
 * home, to a pitch within 90 degrees, for the clips that follow. Each bone therefore takes its cheapest path through
 * the frames (Viterbi's algorithm). A frame away from home costs 1. */
#include "geometry/pose.h"
#include "geometry/skeleton/skeletal.h"

#include <stdlib.h>

/* A detour costs the square of its degrees, times one of these. */
#define RATE_IF_CONVERTED 1.0 /* A detour that is 10 degrees wider than the example's costs 100 frames away. */
#define RATE_AT_A_CUT 0.004   /* Where a bone jumps anyway, the two frames may belong to different clips. */
#define RATE_IN_MOTION 1000.0
#define MOST_IF_SHARED 300.0 /* A bone that legs and torso share is wrong in every frame away. */
#define CUT_ANGLE (60 * WM_DEGREE)

enum { EIGHTH_TURN = 8192, QUARTER_TURN = 16384, HALF_TURN = 32768, SMALL_STEP = 2048 };

typedef struct bone_track {
    wm_pose *poses;
    const wm_keep *keep;     /* This may be NULL. */
    const wm_pose *examples; /* This may be NULL too. */
    size_t stride;
    bool shared;
} bone_track;

static wm_pose flipped(wm_pose pose)
{
    pose.angles[0] = wm_wrap_angle(HALF_TURN - pose.angles[0]);
    pose.angles[1] = wm_wrap_angle(HALF_TURN + pose.angles[1]);
    pose.angles[2] = wm_wrap_angle(HALF_TURN + pose.angles[2]);
    return pose;
}

static wm_quaternion quaternion_of(const wm_pose *pose, wm_quaternion near)
{
    wm_transform rotation = wm_pose_rotation(pose);
    return wm_quaternion_of_rotation(&rotation, near);
}

static double dot(wm_quaternion a, wm_quaternion b)
{
    return (double)a.w * b.w + (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

/* Returns the degrees between the game's pose half way from one frame to the next, and the one on the shortest way. */
static double detour(wm_pose before, wm_pose after)
{
    wm_pose between = before;
    for (int i = 0; i < 3; i++)
        between.angles[i] = wm_wrap_angle(before.angles[i] + wm_wrap_angle(after.angles[i] - before.angles[i]) / 2);
    wm_quaternion start = quaternion_of(&before, (wm_quaternion){0});
    wm_quaternion end = quaternion_of(&after, start);
    wm_quaternion played = quaternion_of(&between, start);
    double cosine = fabs(dot(played, start) + dot(played, end)) / sqrt(2 + 2 * dot(start, end));
    return 2 * acos(fmin(cosine, 1)) / WM_DEGREE;
}

/* Nearly every step is small and far from the pole, where there is nothing to measure. */
static bool is_plain_step(wm_pose before, wm_pose after)
{
    bool plain = abs(before.angles[0]) < EIGHTH_TURN;
    for (int i = 0; i < 3; i++)
        plain &= abs(wm_wrap_angle(after.angles[i] - before.angles[i])) < SMALL_STEP;
    return plain;
}

static bool is_cut(wm_pose before, wm_pose after)
{
    wm_transform from = wm_pose_rotation(&before);
    wm_transform to = wm_pose_rotation(&after);
    return wm_axes_angle(&from, &to) > CUT_ANGLE;
}

/* Entry 0 receives the cost of entering `frame` with both poses as they stand, and entry 1 with one of them flipped. */
static void price_step(const bone_track *track, uint32_t frame, double prices[2])
{
    size_t index = frame * track->stride;
    wm_pose before = track->poses[index - track->stride];
    wm_pose after = track->poses[index];
    double detours[2] = {0, 180};
    double allowance = 0;
    double rate = track->examples ? RATE_IF_CONVERTED : RATE_IN_MOTION;
    if (!is_plain_step(before, after)) {
        detours[0] = detour(before, after);
        detours[1] = detour(before, flipped(after));
        if (track->examples)
            allowance = detour(track->examples[index - track->stride], track->examples[index]);
        else if (is_cut(before, after))
            rate = RATE_AT_A_CUT;
    }
    double excesses[2] = {fmax(detours[0] - allowance, 0), fmax(detours[1] - allowance, 0)};
    double unavoidable = fmin(excesses[0], excesses[1]);
    for (int flip = 0; flip < 2; flip++) {
        prices[flip] = rate * (excesses[flip] * excesses[flip] - unavoidable * unavoidable);
        if (track->shared)
            prices[flip] = fmin(prices[flip], MOST_IF_SHARED);
    }
}

/* In `costs` and `came_flipped`, entry 0 is for the frame's pose as it stands and entry 1 for the pose flipped. */
static void extend_paths(const bone_track *track, uint32_t frame, double costs[2], bool came_flipped[2])
{
    double prices[2] = {0, 0};
    if (frame > 0)
        price_step(track, frame, prices);
    const double earlier[2] = {costs[0], costs[1]};
    bool stands_away = abs(track->poses[frame * track->stride].angles[0]) > QUARTER_TURN;
    for (int flip = 0; flip < 2; flip++) {
        double from_unflipped = earlier[0] + prices[flip];
        double from_flipped = earlier[1] + prices[!flip];
        bool away = flip != stands_away;
        came_flipped[flip] = from_flipped < from_unflipped;
        costs[flip] = fmin(from_flipped, from_unflipped) + away;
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

wm_status wm_choose_euler_branches(wm_model *model, const wm_keep *keep, const wm_pose *examples, wm_error *err)
{
    const wm_skeleton *skeleton = &model->skeleton;
    wm_arena scratch = {0};
    bool(*came_flipped)[2] = wm_arena_allocate(&scratch, model->frame_count, sizeof *came_flipped);
    if (!came_flipped)
        return wm_out_of_memory(err);
    for (uint32_t b = 0; b < skeleton->bone_count; b++) {
        bone_track track = {.poses = skeleton->poses + b,
                            .keep = keep ? keep + b : NULL,
                            .examples = examples ? examples + b : NULL,
                            .stride = skeleton->bone_count,
                            .shared = wm_bone_is_shared(&skeleton->bones[b])};
        if (is_all_kept(&track, model->frame_count))
            continue;
        double costs[2] = {0, 0};
        for (uint32_t f = 0; f < model->frame_count; f++)
            extend_paths(&track, f, costs, came_flipped[f]);
        bool flip = costs[1] < costs[0];
        for (uint32_t f = model->frame_count; f-- > 0; flip = came_flipped[f][flip])
            if (flip)
                track.poses[f * track.stride] = flipped(track.poses[f * track.stride]);
    }
    wm_arena_free(&scratch);
    return WM_OK;
}
