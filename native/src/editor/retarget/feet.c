/* Keeps planted feet from sliding. Limbs that point as the source's do end elsewhere, since their proportions differ.
 * So each time that a foot is planted, it gets a correction that holds it still. The hips take what the feet have in
 * common, which bends nothing, and the legs take the rest.
 *
 * A cycle is worked on three times over, and the middle one is kept, so that its ends agree. A time counts all three.
 */
#include "editor/retarget/retarget.h"
#include "editor/retarget/stays.h"

/* These are shares of the leg. */
#define SLOW 0.4f /* A planted foot moves less than this in a second. */
#define HIGHEST_STEP 0.4f
#define RAISED_HEEL 0.04f
#define RAISED_TOE 0.01f
#define LONGEST_SLIP 0.06f
#define LONGEST_WOBBLE 0.03f
#define SLACK 0.009f

#define AT_REST 0.4f /* This is a share of the speed that counts as still. */
#define EASING_SECONDS 0.15f

typedef struct planter {
    const wm_stage *stage;
    const wm_actor *source, *target;
    uint32_t period;  /* This is 0 unless the clip is a cycle. It is also the time of the first frame that is kept. */
    float leg, still; /* A joint is still if it moves less than `still` in a frame. */
    wm_stays feet[WM_SIDE_COUNT];
    wm_vec3 *shifts; /* These move the hips. */
} planter;

static wm_transform *pose_at(const planter *p, const wm_actor *actor, uint32_t time)
{
    return wm_actor_pose(actor, p->period ? time % p->period : time);
}

/* Gives how far a joint has moved over the floor since the time before. */
static wm_vec3 slide_of(const planter *p, const wm_actor *actor, wm_role left_role, int side, uint32_t time)
{
    wm_vec3 before = wm_actor_joint(actor, pose_at(p, actor, time - 1), left_role, side);
    wm_vec3 now = wm_actor_joint(actor, pose_at(p, actor, time), left_role, side);
    return wm_subtract(wm_subtract(now, before), p->stage->floor_step);
}

static wm_vec3 heel_slide(const planter *p, const wm_actor *actor, int side, uint32_t time)
{
    return slide_of(p, actor, WM_ROLE_LEFT_FOOT, side, time);
}

static wm_vec3 toe_slide(const planter *p, const wm_actor *actor, int side, uint32_t time)
{
    return slide_of(p, actor, wm_actor_tip(actor, side), side, time);
}

static float sole_of(const planter *p, const wm_actor *actor, int side, uint32_t time)
{
    return wm_actor_sole(actor, pose_at(p, actor, time), side);
}

static bool is_planted(const planter *p, float slip, int side, uint32_t time)
{
    return slip <= p->still && sole_of(p, p->source, side, time) <= HIGHEST_STEP * p->leg;
}

/* ---- Holding each foot ---- */

/* A foot that wobbles a little moves its toe a lot if its ankle is high. So it is steadied while both ends are still.
 */
static void steady_foot(const planter *p, int side, const wm_stays *toe)
{
    const wm_actor *target = p->target;
    for (uint32_t t = 1; t < toe->count; t++) {
        wm_vec3 wobble = wm_subtract(toe_slide(p, target, side, t), heel_slide(p, target, side, t));
        float faster =
            wm_max(wm_length(heel_slide(p, p->source, side, t)), wm_length(toe_slide(p, p->source, side, t)));
        if (is_planted(p, faster / AT_REST, side, t))
            wm_stays_add(toe, t, wobble, wobble, false);
    }
    wm_stays_settle(toe, LONGEST_WOBBLE * p->leg);
    wm_stays_ease(toe);
    for (uint32_t f = 0; f < p->stage->frame_count; f++) {
        const wm_hold *hold = &toe->holds[p->period + f];
        wm_transform *pose = wm_actor_pose(target, f);
        wm_transform *foot = &pose[wm_humanoid_bone(&target->body, wm_role_on_side(WM_ROLE_LEFT_FOOT, side))];
        wm_vec3 way = wm_subtract(wm_actor_joint(target, pose, wm_actor_tip(target, side), side), foot->origin);
        wm_swing_pose(foot, way, wm_add(way, wm_scale(hold->correction, hold->weight)));
        wm_place_target(p->stage, pose, wm_actor_middle(target, pose, WM_ROLE_LEFT_THIGH));
    }
}

/* Gives how much higher the heel is than the toe, as a share of the leg. It is 0 for a flat foot. */
static float heel_rise(const planter *p, int side, uint32_t time)
{
    const wm_transform *pose = pose_at(p, p->source, time);
    float toe = wm_actor_lift(p->source, pose, wm_actor_tip(p->source, side), side);
    return (wm_actor_lift(p->source, pose, WM_ROLE_LEFT_FOOT, side) - toe) / p->leg;
}

/* A flat foot stands on whichever end moves less. */
static bool is_on_toe(const planter *p, int side, uint32_t time)
{
    float toe = wm_length(toe_slide(p, p->source, side, time));
    bool is_raised = heel_rise(p, side, time) > RAISED_HEEL;
    return (is_raised && toe <= p->still) || toe < wm_length(heel_slide(p, p->source, side, time));
}

static void hold_foot(const planter *p, int side)
{
    const wm_stays *foot = &p->feet[side];
    for (uint32_t t = 1; t < foot->count; t++) {
        bool on_toe = is_on_toe(p, side, t);
        wm_vec3 slip = on_toe ? toe_slide(p, p->source, side, t) : heel_slide(p, p->source, side, t);
        wm_vec3 slide = on_toe ? toe_slide(p, p->target, side, t) : heel_slide(p, p->target, side, t);
        bool has_raised_toe = heel_rise(p, side, t - 1) < -RAISED_TOE;
        bool rolls_over_heel = !on_toe && has_raised_toe && wm_length(slip) > AT_REST * p->still;
        if (is_planted(p, wm_length(slip), side, t))
            wm_stays_add(foot, t, slip, slide, rolls_over_heel);
    }
    if (p->stage->move_speed == 0)
        wm_stays_drop_glides(foot, AT_REST * p->still);
    wm_stays_settle(foot, LONGEST_SLIP * p->leg);
    for (wm_frames stay = {0}; wm_stays_next(foot, &stay);) {
        float too_low = 0;
        for (uint32_t t = stay.first; t < stay.end; t++)
            too_low += sole_of(p, p->source, side, t) - sole_of(p, p->target, side, t);
        wm_stays_move(foot, stay, (wm_vec3){0, 0, too_low / (float)(stay.end - stay.first)});
    }
    wm_stays_ease(foot);
}

/* ---- Sharing the corrections between the hips and the legs ---- */

static wm_vec3 common_correction(const planter *p, uint32_t time)
{
    wm_frames around = wm_stays_around(p->feet, time);
    wm_vec3 total = {0};
    float weight = 0.02f; /* This fades the shift out when the body leaves the floor. */
    for (uint32_t t = around.first; t < around.end; t++)
        for (int side = 0; side < WM_SIDE_COUNT; side++) {
            const wm_hold *hold = &p->feet[side].holds[t];
            float share = hold->weight * wm_stays_nearness(p->feet, time, t);
            share *= share * share;
            total = wm_add(total, wm_scale(hold->correction, share));
            weight += share;
        }
    return wm_scale(total, 1 / weight);
}

/* Gives how far the hips must sink for an upright leg to reach its planted foot. */
static float lack_of_reach(const planter *p, int side, uint32_t time)
{
    const wm_hold *hold = &p->feet[side].holds[time];
    const wm_transform *pose = pose_at(p, p->target, time);
    wm_vec3 hip = wm_actor_joint(p->target, pose, WM_ROLE_LEFT_THIGH, side);
    wm_vec3 knee = wm_actor_joint(p->target, pose, WM_ROLE_LEFT_SHIN, side);
    wm_vec3 ankle = wm_actor_joint(p->target, pose, WM_ROLE_LEFT_FOOT, side);
    float reach = wm_length(wm_subtract(knee, hip)) + wm_length(wm_subtract(ankle, knee));
    wm_vec3 rise = wm_subtract(wm_add(hip, p->shifts[time]), wm_add(ankle, hold->correction));
    if (!hold->is_held || rise.z < reach / 2)
        return 0;
    float highest = sqrtf(wm_max(reach * reach - rise.x * rise.x - rise.y * rise.y, reach * reach / 4));
    return wm_max(rise.z - highest, 0);
}

static void shift_hips(const planter *p, float *lacks)
{
    for (uint32_t t = 0; t < p->feet->count; t++) {
        p->shifts[t] = common_correction(p, t);
        lacks[t] = wm_max(lack_of_reach(p, WM_LEFT, t), lack_of_reach(p, WM_RIGHT, t));
    }
    for (uint32_t t = 0; t < p->feet->count; t++) {
        wm_frames around = wm_stays_around(p->feet, t);
        float sinking = 0;
        for (uint32_t other = around.first; other < around.end; other++)
            sinking = wm_max(sinking, lacks[other] * wm_stays_nearness(p->feet, t, other));
        p->shifts[t].z -= sinking;
    }
}

/* Leaves only the leg's part of the corrections. A foot that barely touches down may do so wherever it is. */
static void leave_to_leg(const planter *p, const wm_stays *foot)
{
    for (wm_frames stay = {0}; wm_stays_next(foot, &stay);) {
        wm_vec3 total = {0};
        for (uint32_t t = stay.first; t < stay.end; t++) {
            foot->holds[t].correction = wm_subtract(foot->holds[t].correction, p->shifts[t]);
            total = wm_add(total, foot->holds[t].correction);
        }
        if (stay.end - stay.first <= 2 * foot->easing)
            wm_stays_move(foot, stay, wm_scale(total, -1 / (float)(stay.end - stay.first)));
    }
    wm_stays_ease(foot);
}

static void correct_frame(const planter *p, uint32_t frame)
{
    wm_transform *pose = wm_actor_pose(p->target, frame);
    uint32_t time = p->period + frame;
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        const wm_hold *hold = &p->feet[side].holds[time];
        float slack = hold->is_held ? SLACK * p->leg : INFINITY;
        wm_reach_with_leg(p->target, pose, side, wm_scale(hold->correction, hold->weight), slack);
    }
    wm_place_target(p->stage, pose, wm_add(wm_actor_middle(p->target, pose, WM_ROLE_LEFT_THIGH), p->shifts[time]));
}

static wm_stays new_stays(wm_stage *stage)
{
    uint32_t count = stage->is_cycle ? 3 * (stage->frame_count - 1) + 1 : stage->frame_count;
    return (wm_stays){count, (uint32_t)ceilf(EASING_SECONDS * stage->fps), WM_NEW(&stage->arena, wm_hold, count)};
}

void wm_plant_feet(wm_stage *stage)
{
    planter p = {stage, &stage->source, &stage->target, .leg = stage->target.body.leg_length};
    p.period = stage->is_cycle ? stage->frame_count - 1 : 0;
    p.still = SLOW * p.leg / stage->fps + wm_length(stage->floor_step) / 6;
    wm_stays toes[WM_SIDE_COUNT];
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        p.feet[side] = new_stays(stage);
        toes[side] = new_stays(stage);
    }
    p.shifts = WM_NEW(&stage->arena, wm_vec3, p.feet->count);
    float *lacks = WM_NEW(&stage->arena, float, p.feet->count);
    if (stage->arena.failed)
        return;
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        steady_foot(&p, side, &toes[side]);
        hold_foot(&p, side);
    }
    shift_hips(&p, lacks);
    for (int side = 0; side < WM_SIDE_COUNT; side++)
        leave_to_leg(&p, &p.feet[side]);
    for (uint32_t f = 0; f < stage->frame_count; f++)
        correct_frame(&p, f);
}
