/* Keeps planted feet from sliding. Limbs that point as the source's do end elsewhere, since their proportions differ.
 * So each time that a foot is planted, it gets a correction that holds it still. The hips take what the feet have in
 * common, which bends nothing, and the legs take the rest.
 *
 * A cycle is worked on three times over, and the middle one is kept, so that its ends agree. */
#include "editor/retarget/retarget.h"

/* These are shares of the leg. */
#define SLOW 0.4f /* A planted foot moves less than this in a second. */
#define HIGHEST_STEP 0.4f
#define LONGEST_SLIP 0.06f /* The source's own foot may slip this far either way, and still be held. */
#define SLACK 0.009f

#define EASING_SECONDS 0.15f

typedef struct footing {
    bool stays; /* True if the foot is planted from the frame before to this one. */
    bool is_planted;
    float weight; /* This fades from 1 where the foot is not planted. */
    wm_vec3 slip, correction;
} footing;

typedef struct planter {
    const wm_stage *stage;
    uint32_t count, first_kept, easing;
    float leg;
    footing *feet[WM_SIDE_COUNT];
    wm_vec3 *shifts; /* These move the hips. */
} planter;

static uint32_t frame_of(const planter *p, uint32_t time)
{
    return p->stage->is_cycle ? time % (p->stage->frame_count - 1) : time;
}

/* Gives how far a joint has moved over the floor since the time before. */
static wm_vec3 slide_of(const planter *p, const wm_figure *figure, wm_role left_role, int side, uint32_t time)
{
    wm_vec3 before = wm_figure_joint(figure, wm_figure_pose(figure, frame_of(p, time - 1)), left_role, side);
    wm_vec3 now = wm_figure_joint(figure, wm_figure_pose(figure, frame_of(p, time)), left_role, side);
    return wm_subtract(wm_subtract(now, before), p->stage->floor_step);
}

static float sole_of(const planter *p, const wm_figure *figure, int side, uint32_t time)
{
    return wm_figure_sole(figure, wm_figure_pose(figure, frame_of(p, time)), side);
}

/* A foot stands on its toe or its heel, whichever moves less. Slips and corrections add up while it stays. */
static void follow_foot(const planter *p, int side)
{
    const wm_stage *stage = p->stage;
    float still = SLOW * p->leg / stage->fps + wm_length(stage->floor_step) / 4;
    for (uint32_t t = 1; t < p->count; t++) {
        footing *now = &p->feet[side][t];
        footing *before = now - 1;
        wm_vec3 heel = slide_of(p, &stage->source, WM_ROLE_LEFT_FOOT, side, t);
        wm_vec3 toe = slide_of(p, &stage->source, wm_figure_tip(&stage->source, side), side, t);
        bool is_on_toe = wm_length(toe) < wm_length(heel);
        wm_vec3 slip = is_on_toe ? toe : heel;
        if (wm_length(slip) > still || sole_of(p, &stage->source, side, t) > HIGHEST_STEP * p->leg)
            continue;
        wm_role pivot = is_on_toe ? wm_figure_tip(&stage->target, side) : WM_ROLE_LEFT_FOOT;
        now->stays = now->is_planted = before->is_planted = true;
        now->slip = wm_add(before->slip, slip);
        now->correction = wm_subtract(before->correction, slide_of(p, &stage->target, pivot, side, t));
    }
}

/* Makes the corrections of one stay as small as they can be, with the sole as high as the source's. */
static void settle_stay(const planter *p, int side, uint32_t first, uint32_t end)
{
    footing *feet = p->feet[side];
    float each = 1 / (float)(end - first);
    wm_vec3 mean_slip = {0};
    for (uint32_t t = first; t < end; t++)
        mean_slip = wm_add(mean_slip, wm_scale(feet[t].slip, each));
    wm_vec3 mean = {0};
    for (uint32_t t = first; t < end; t++) {
        wm_vec3 slip = wm_subtract(feet[t].slip, mean_slip);
        float meant = wm_max(wm_length(slip) - LONGEST_SLIP * p->leg, 0);
        feet[t].correction = wm_add(feet[t].correction, wm_scale(wm_normalise(slip), meant));
        mean = wm_add(mean, wm_scale(feet[t].correction, each));
        mean.z += each * (sole_of(p, &p->stage->target, side, t) - sole_of(p, &p->stage->source, side, t));
    }
    for (uint32_t t = first; t < end; t++) {
        feet[t].correction = wm_subtract(feet[t].correction, mean);
        feet[t].weight = 1;
    }
}

static void settle_stays(const planter *p, int side)
{
    const footing *feet = p->feet[side];
    for (uint32_t first = 0, end = 1; first < p->count; first = end++) {
        while (end < p->count && feet[end].stays)
            end++;
        if (feet[first].is_planted)
            settle_stay(p, side, first, end);
    }
}

/* Gives the first time of the window around `time`, and the time after its last. */
static uint32_t window_start(const planter *p, uint32_t time)
{
    return time > p->easing ? time - p->easing : 0;
}

static uint32_t window_end(const planter *p, uint32_t time)
{
    return time + p->easing < p->count ? time + p->easing + 1 : p->count;
}

static float nearness(const planter *p, uint32_t a, uint32_t b)
{
    return 1 - fabsf((float)a - (float)b) / (float)(p->easing + 1);
}

/* A foot in the air takes its correction from the nearest time that it was planted. */
static void ease_foot(const planter *p, int side)
{
    footing *feet = p->feet[side];
    for (uint32_t t = 0; t < p->count; t++)
        for (uint32_t near = window_start(p, t); near < window_end(p, t) && !feet[t].is_planted; near++)
            if (feet[near].is_planted && nearness(p, t, near) > feet[t].weight) {
                feet[t].weight = nearness(p, t, near);
                feet[t].correction = feet[near].correction;
            }
}

static wm_vec3 common_correction(const planter *p, uint32_t time)
{
    wm_vec3 total = {0};
    float weight = 0.02f; /* This fades the shift out when the body leaves the floor. */
    for (uint32_t near = window_start(p, time); near < window_end(p, time); near++)
        for (int side = 0; side < WM_SIDE_COUNT; side++) {
            const footing *foot = &p->feet[side][near];
            float share = powf(foot->weight * nearness(p, time, near), 3);
            total = wm_add(total, wm_scale(foot->correction, share));
            weight += share;
        }
    return wm_scale(total, 1 / weight);
}

/* Gives how far the hips must sink for a leg to reach its planted foot. */
static float lack_of_reach(const planter *p, int side, uint32_t time)
{
    const wm_figure *target = &p->stage->target;
    const wm_transform *pose = wm_figure_pose(target, frame_of(p, time));
    wm_vec3 hip = wm_figure_joint(target, pose, WM_ROLE_LEFT_THIGH, side);
    wm_vec3 knee = wm_figure_joint(target, pose, WM_ROLE_LEFT_SHIN, side);
    wm_vec3 ankle = wm_figure_joint(target, pose, WM_ROLE_LEFT_FOOT, side);
    float reach = wm_length(wm_subtract(knee, hip)) + wm_length(wm_subtract(ankle, knee));
    wm_vec3 rise = wm_subtract(wm_add(hip, p->shifts[time]), wm_add(ankle, p->feet[side][time].correction));
    bool is_upright = rise.z > reach / 2;
    if (!p->feet[side][time].is_planted || !is_upright)
        return 0;
    return wm_max(rise.z - sqrtf(wm_max(reach * reach - rise.x * rise.x - rise.y * rise.y, reach * reach / 4)), 0);
}

static void shift_hips(const planter *p, float *lacks)
{
    for (uint32_t t = 0; t < p->count; t++) {
        p->shifts[t] = common_correction(p, t);
        lacks[t] = wm_max(lack_of_reach(p, WM_LEFT, t), lack_of_reach(p, WM_RIGHT, t));
    }
    for (uint32_t t = 0; t < p->count; t++) {
        float sinking = 0;
        for (uint32_t near = window_start(p, t); near < window_end(p, t); near++)
            sinking = wm_max(sinking, lacks[near] * nearness(p, t, near));
        p->shifts[t].z -= sinking;
    }
}

static void correct_frame(const planter *p, uint32_t frame)
{
    const wm_figure *target = &p->stage->target;
    wm_transform *pose = wm_figure_pose(target, frame);
    uint32_t time = p->first_kept + frame;
    wm_vec3 shift = p->shifts[time];
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        const footing *foot = &p->feet[side][time];
        wm_vec3 step = wm_scale(wm_subtract(foot->correction, shift), foot->weight);
        wm_vec3 goal = wm_add(wm_figure_joint(target, pose, WM_ROLE_LEFT_FOOT, side), step);
        wm_reach_with_leg(target, pose, side, goal, foot->is_planted ? SLACK * p->leg : INFINITY);
    }
    wm_place_target(p->stage, pose, wm_add(wm_figure_middle(target, pose, WM_ROLE_LEFT_THIGH), shift));
}

void wm_plant_feet(wm_stage *stage)
{
    uint32_t period = stage->frame_count - 1;
    planter p = {stage, stage->frame_count, .leg = stage->target.body.leg_length};
    p.easing = (uint32_t)ceilf(EASING_SECONDS * stage->fps);
    if (stage->is_cycle) {
        p.count = 3 * period + 1;
        p.first_kept = period;
    }
    for (int side = 0; side < WM_SIDE_COUNT; side++)
        p.feet[side] = WM_NEW(&stage->arena, footing, p.count);
    p.shifts = WM_NEW(&stage->arena, wm_vec3, p.count);
    float *lacks = WM_NEW(&stage->arena, float, p.count);
    if (stage->arena.failed)
        return;
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        follow_foot(&p, side);
        settle_stays(&p, side);
        ease_foot(&p, side);
    }
    shift_hips(&p, lacks);
    for (uint32_t f = 0; f < stage->frame_count; f++)
        correct_frame(&p, f);
}
