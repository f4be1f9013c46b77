/* The game moves a character itself, and plays a clip in place. So the source's travel becomes a speed. */
#include "editor/retarget/retarget.h"

#include <stdlib.h>

#define QUARTER_TURN ((float)(WM_PI / 2))
#define ALONG_AN_AXIS ((float)(25 * WM_DEGREE))
#define FACES_AWAY ((float)(60 * WM_DEGREE))
/* These are shares of the leg. */
#define ONE_STEP 0.5f
#define SLOWEST_WALK 0.2f /* This and the next are how far the body goes in a second. */
#define SLOWEST_RUN 2.0f
#define ON_THE_FLOOR 0.04f

static const wm_vec3 UP = {0, 0, 1};

static wm_vec3 level(wm_vec3 v)
{
    return (wm_vec3){v.x, v.y, 0};
}

static float yaw_of(wm_vec3 v)
{
    return atan2f(v.y, v.x);
}

static wm_vec3 hips_at(const wm_stage *stage, uint32_t frame)
{
    return wm_actor_middle(&stage->source, wm_actor_pose(&stage->source, frame), WM_ROLE_LEFT_THIGH);
}

static wm_vec3 way_of(const wm_stage *stage, wm_role left_role, int side, uint32_t from, uint32_t to)
{
    const wm_actor *source = &stage->source;
    wm_vec3 start = wm_actor_joint(source, wm_actor_pose(source, from), left_role, side);
    return level(wm_subtract(wm_actor_joint(source, wm_actor_pose(source, to), left_role, side), start));
}

/* A lunge or a fall is not travel. The game would wait for the character to move before it played such a clip. */
static wm_vec3 travel_of(const wm_stage *stage)
{
    uint32_t last = stage->frame_count - 1;
    float leg = stage->target.body.leg_length;
    wm_vec3 way = wm_subtract(hips_at(stage, last), hips_at(stage, 0));
    bool falls = way.z < -leg / 2 && hips_at(stage, last).z < leg / 2;
    float shortest = wm_length(level(way));
    for (int side = 0; side < WM_SIDE_COUNT; side++)
        shortest = wm_min(shortest, wm_dot(way_of(stage, WM_ROLE_LEFT_FOOT, side, 0, last), wm_normalise(level(way))));
    float least = stage->is_cycle ? leg / 20 : ONE_STEP * leg;
    return shortest > least && !falls ? level(way) : (wm_vec3){0};
}

/* This goes by the line across the hips, which stays level when the body bows or rolls. */
static float facing_of(const wm_stage *stage, uint32_t frame_count)
{
    int32_t hips = wm_humanoid_bone(&stage->source.body, WM_ROLE_HIPS);
    wm_vec3 left = {0};
    for (uint32_t f = 0; f < frame_count; f++)
        left = wm_add(left, wm_actor_pose(&stage->source, f)[hips].axis[1]);
    return yaw_of(wm_cross(left, UP));
}

/* Gives the yaw that is to become forward. A body that travels forward, back or sideways will do so exactly. */
static float heading_of(const wm_stage *stage, wm_vec3 travel)
{
    if (wm_length(travel) > 0) {
        float facing = facing_of(stage, stage->frame_count);
        float drift = remainderf(yaw_of(travel) - facing, QUARTER_TURN);
        if (fabsf(drift) < ALONG_AN_AXIS)
            return facing + drift;
        if (fabsf(remainderf(yaw_of(travel), QUARTER_TURN)) > WM_DEGREE)
            return facing;
    }
    float at_first = facing_of(stage, 1);
    return fabsf(at_first) > FACES_AWAY ? at_first : 0;
}

static void move_frame(const wm_stage *stage, uint32_t frame, wm_transform by)
{
    wm_transform *pose = wm_actor_pose(&stage->source, frame);
    for (uint32_t b = 0; b < stage->source.bone_count; b++)
        pose[b] = wm_compose(&by, &pose[b]);
}

static void shift_frame(const wm_stage *stage, uint32_t frame, wm_vec3 by)
{
    wm_transform shift = WM_IDENTITY;
    shift.origin = by;
    move_frame(stage, frame, shift);
}

/* A clip that was made around the origin stays as it was made. */
static void centre(const wm_stage *stage, bool has_travelled)
{
    float leg = stage->target.body.leg_length;
    wm_vec3 middle = {0};
    if (has_travelled)
        for (uint32_t f = 0; f < stage->frame_count; f++)
            middle = wm_add(middle, wm_scale(level(hips_at(stage, f)), 1 / (float)stage->frame_count));
    else if (wm_length(level(hips_at(stage, 0))) > ONE_STEP * leg)
        middle = level(hips_at(stage, 0));
    float farthest = 0;
    for (uint32_t f = 0; f < stage->frame_count; f++) {
        shift_frame(stage, f, wm_scale(middle, -1));
        farthest = wm_max(farthest, wm_length(level(hips_at(stage, f))));
    }
    if (farthest > 2 * leg)
        wm_warn(
            stage->warnings,
            "the body strays up to %.0f units from its place, because the game has only one speed and direction for "
            "a clip; choose fewer frames",
            farthest * stage->unit);
}

static int by_value(const void *left, const void *right)
{
    const float *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/* Sorts the values too. */
static float median(float *values, uint32_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

/* Gives the side whose toe stays on the floor from the frame before to this one, or WM_SIDE_COUNT. */
static int standing_side(const wm_stage *stage, uint32_t frame)
{
    const wm_actor *source = &stage->source;
    float lifts[WM_SIDE_COUNT];
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        wm_role tip = wm_actor_tip(source, side);
        lifts[side] = wm_max(wm_actor_lift(source, wm_actor_pose(source, frame - 1), tip, side),
                             wm_actor_lift(source, wm_actor_pose(source, frame), tip, side));
    }
    int side = lifts[WM_LEFT] < lifts[WM_RIGHT] ? WM_LEFT : WM_RIGHT;
    return lifts[side] < ON_THE_FLOOR * stage->target.body.leg_length ? side : WM_SIDE_COUNT;
}

/* Of sorted steps, gives those that go the usual way at half the usual speed or more. A low foot may be swinging. */
static uint32_t steady_steps(const float **steps, uint32_t count)
{
    float usual = (*steps)[count / 2];
    uint32_t steady_count = 0;
    for (uint32_t s = 0; s < count; s++)
        steady_count += (*steps)[s] * usual >= usual * usual / 2;
    if (usual > 0)
        *steps += count - steady_count;
    return steady_count;
}

/* Feet that shuffle or paddle carry nobody. A walk keeps a foot on the floor, and only a run leaves it for long. */
static bool is_gait(const wm_stage *stage, wm_vec3 step, uint32_t steady_count, uint32_t count)
{
    float speed = wm_length(step) * stage->fps / stage->target.body.leg_length;
    if (speed > SLOWEST_RUN)
        return (float)steady_count > 0.7f * (float)count && 12 * steady_count >= stage->frame_count;
    return speed > SLOWEST_WALK && (float)steady_count > 0.66f * (float)stage->frame_count;
}

/* In a walk that was made in place, the standing foot moves as the floor would. Gives how far that is in a frame. */
static wm_vec3 treadmill_step(wm_stage *stage)
{
    float *forward = WM_NEW(&stage->arena, float, stage->frame_count);
    float *sideways = WM_NEW(&stage->arena, float, stage->frame_count);
    uint32_t count = 0;
    for (uint32_t f = 1; f < stage->frame_count && !stage->arena.failed; f++) {
        int side = standing_side(stage, f);
        if (side == WM_SIDE_COUNT)
            continue;
        wm_vec3 step = way_of(stage, wm_actor_tip(&stage->source, side), side, f - 1, f);
        forward[count] = step.x;
        sideways[count++] = step.y;
    }
    if (count < 2)
        return (wm_vec3){0};
    wm_vec3 step = {median(forward, count), median(sideways, count), 0};
    bool is_forward = fabsf(step.x) > fabsf(step.y);
    const float *steady = is_forward ? forward : sideways;
    uint32_t steady_count = steady_steps(&steady, count);
    *(is_forward ? &step.x : &step.y) = steady[steady_count / 2];
    if (!is_gait(stage, step, steady_count, count))
        return (wm_vec3){0};
    if (fabsf(remainderf(yaw_of(step), QUARTER_TURN)) > ALONG_AN_AXIS)
        return step;
    return is_forward ? (wm_vec3){step.x, 0, 0} : (wm_vec3){0, step.y, 0};
}

void wm_stage_in_place(wm_stage *stage)
{
    wm_vec3 travel = travel_of(stage);
    bool travels = wm_length(travel) > 0;
    wm_transform turn = wm_rotation_about(UP, -heading_of(stage, travel));
    wm_vec3 step = travels ? wm_scale(wm_rotate(&turn, travel), -1 / (float)(stage->frame_count - 1)) : travel;
    for (uint32_t f = 0; f < stage->frame_count; f++) {
        turn.origin = wm_scale(step, (float)f);
        move_frame(stage, f, turn);
    }
    centre(stage, travels);
    if (!travels)
        step = treadmill_step(stage);
    /* A clip list holds a whole number, and the feet must keep to that. */
    stage->move_speed = wm_round(wm_min(wm_length(step) * stage->fps * stage->unit, 1e6f));
    stage->floor_step = wm_scale(wm_normalise(step), (float)stage->move_speed / (stage->fps * stage->unit));
}
