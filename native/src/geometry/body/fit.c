/* The shape of a fit: a stretch for each bone, from the torso outwards. Lengths become the goal's. Thickness keeps its
 * proportion to the body's height, so the figure still looks like itself. */
#include "geometry/body/fit.h"

#define NARROWEST 0.7f /* The torso and the hands change their width by no more than these two factors. */
#define WIDEST 1.25f
#define HIGHEST_CROWN                                                                                                  \
    1.2f /* A larger head is shrunk to end at this many times the height of the goal's head joint.                     \
          */
#define SMALLEST_HEAD 0.4f
#define SLIGHT_BEND (float)(20 * WM_DEGREE) /* A limb that is bent less does not show which way its joint hinges. */
#define PLAIN_BEND (float)(40 * WM_DEGREE)
#define THUMB_LEEWAY (float)(65 * WM_DEGREE)

typedef struct fitter {
    const wm_body *body, *goal;
    wm_stretch *stretches;
    wm_transform upright; /* It turns the body to face as the goal does, and scales it to the same height. */
    float scale;
} fitter;

/* ---- Transforms ---- */

static float clamped(float value, float least, float most)
{
    return wm_max(least, wm_min(value, most));
}

static wm_transform scaled(wm_transform t, float factor)
{
    for (int a = 0; a < 3; a++)
        t.axis[a] = wm_scale(t.axis[a], factor);
    return t;
}

/* Follows `t` with a scaling along one unit direction. */
static wm_transform widened(wm_transform t, wm_vec3 direction, float factor)
{
    for (int a = 0; a < 3; a++)
        t.axis[a] = wm_add(t.axis[a], wm_scale(direction, (factor - 1) * wm_dot(t.axis[a], direction)));
    return t;
}

/* Keeps the axes of `t`, and shifts it so that it takes one point to another. */
static wm_transform anchored(wm_transform t, wm_vec3 from, wm_vec3 to)
{
    t.origin = wm_subtract(to, wm_rotate(&t, from));
    return t;
}

/* Follows `t` with the least turn that makes it take one direction to another. */
static wm_transform aimed(wm_transform t, wm_vec3 from, wm_vec3 to)
{
    wm_transform turn = wm_rotation_between(wm_rotate(&t, from), to);
    return wm_compose(&turn, &t);
}

/* Follows `t` with a share of the turn about `axis` that makes it take one direction towards another. */
static wm_transform twisted(wm_transform t, wm_vec3 from, wm_vec3 to, wm_vec3 axis, float share)
{
    axis = wm_normalise(axis);
    wm_transform turn = wm_rotation_about(axis, share * wm_angle_about(axis, wm_rotate(&t, from), to));
    return wm_compose(&turn, &t);
}

static float width_factor(float wanted, float found)
{
    return found > 0 ? clamped(wanted / found, NARROWEST, WIDEST) : 1;
}

/* ---- Joints ---- */

static bool has(const wm_body *body, wm_role role)
{
    return body->humanoid.chains[role].count > 0;
}

static bool both_have(const fitter *f, wm_role role)
{
    return has(f->body, role) && has(f->goal, role);
}

static wm_vec3 between(const wm_body *body, wm_role from, wm_role to)
{
    return wm_subtract(wm_body_joint(body, to), wm_body_joint(body, from));
}

static wm_vec3 middle_of_pair(const wm_body *body, wm_role left)
{
    return wm_scale(wm_add(wm_body_joint(body, left), wm_body_joint(body, wm_role_mirrored(left))), 0.5f);
}

static wm_vec3 goal_axis(const fitter *f, int axis)
{
    return f->goal->humanoid.space.axis[axis];
}

static void set_stretch(fitter *f, wm_role role, wm_stretch stretch)
{
    const wm_chain *chain = &f->body->humanoid.chains[role];
    for (uint32_t place = 0; place < chain->count; place++)
        f->stretches[chain->bones[place]] = stretch;
}

static wm_stretch rigid(wm_transform t)
{
    return (wm_stretch){.first = t, .last = t};
}

static wm_stretch stretch_along(wm_transform t, wm_vec3 start, wm_vec3 end, wm_vec3 goal_start, wm_vec3 goal_end)
{
    return (wm_stretch){anchored(t, start, goal_start), anchored(t, end, goal_end), start, wm_subtract(end, start)};
}

/* ---- The torso and the head ---- */

/* Gives the transform for one end of the torso, where a pair of limbs starts. */
static wm_transform fit_girdle(const fitter *f, wm_transform straight, wm_role left, wm_vec3 goal_spine)
{
    wm_vec3 width = between(f->body, wm_role_mirrored(left), left);
    wm_vec3 goal_width = between(f->goal, wm_role_mirrored(left), left);
    wm_transform t = twisted(straight, width, goal_width, goal_spine, 1);
    t = widened(t, goal_axis(f, 1), width_factor(wm_length(goal_width), f->scale * wm_length(width)));
    return anchored(t, middle_of_pair(f->body, left), middle_of_pair(f->goal, left));
}

/* Rigs put the joints of the spine anywhere from the back to the belly, so only the hips and shoulders are matched. */
static wm_stretch fit_torso(fitter *f)
{
    wm_vec3 hips = middle_of_pair(f->body, WM_ROLE_LEFT_THIGH);
    wm_vec3 spine = wm_subtract(middle_of_pair(f->body, WM_ROLE_LEFT_ARM), hips);
    wm_vec3 goal_hips = middle_of_pair(f->goal, WM_ROLE_LEFT_THIGH);
    wm_vec3 goal_spine = wm_subtract(middle_of_pair(f->goal, WM_ROLE_LEFT_ARM), goal_hips);
    wm_transform straight = aimed(f->upright, spine, goal_spine);
    wm_stretch torso = {fit_girdle(f, straight, WM_ROLE_LEFT_THIGH, goal_spine),
                        fit_girdle(f, straight, WM_ROLE_LEFT_ARM, goal_spine), hips, spine};
    set_stretch(f, WM_ROLE_HIPS, torso);
    set_stretch(f, WM_ROLE_SPINE, torso);
    return torso;
}

/* The head goes only as far towards the goal's as its neck can stretch. */
static void fit_head(fitter *f, const wm_transform *chest, float crown)
{
    set_stretch(f, WM_ROLE_NECK, rigid(*chest));
    if (!has(f->body, WM_ROLE_HEAD))
        return;
    wm_vec3 joint = wm_body_joint(f->body, WM_ROLE_HEAD);
    wm_vec3 neck = has(f->body, WM_ROLE_NECK) ? between(f->body, WM_ROLE_NECK, WM_ROLE_HEAD) : (wm_vec3){0};
    wm_vec3 place = wm_apply(chest, joint);
    if (has(f->goal, WM_ROLE_HEAD)) {
        wm_vec3 way = wm_subtract(wm_body_joint(f->goal, WM_ROLE_HEAD), place);
        place = wm_add(place, wm_scale(wm_normalise(way), wm_min(wm_length(way), f->scale * wm_length(neck) / 2)));
    }

    const wm_transform *space = &f->body->humanoid.space;
    const wm_humanoid *goal = &f->goal->humanoid;
    float size = f->scale * (crown - wm_dot(wm_subtract(joint, space->origin), space->axis[2]));
    float room = HIGHEST_CROWN * goal->height - wm_dot(wm_subtract(place, goal->space.origin), goal_axis(f, 2));
    float factor = size > 0 ? clamped(room / size, SMALLEST_HEAD, 1) : 1;
    wm_transform head = anchored(scaled(f->upright, factor), joint, place);
    set_stretch(f, WM_ROLE_HEAD, rigid(head));
    set_stretch(f, WM_ROLE_NECK, (wm_stretch){*chest, head, wm_subtract(joint, neck), neck});
}

/* ---- Limbs ---- */

/* Fits the bone from one joint to the next. `t` is its parent's transform, and the result is that at its far end. */
static wm_transform fit_segment(fitter *f, wm_role role, wm_transform t)
{
    wm_vec3 start = wm_body_joint(f->body, role);
    wm_vec3 goal_start = wm_body_joint(f->goal, role);
    wm_stretch stretch = rigid(anchored(t, start, goal_start));
    if (both_have(f, role + 1)) {
        t = aimed(t, between(f->body, role, role + 1), between(f->goal, role, role + 1));
        stretch =
            stretch_along(t, start, wm_body_joint(f->body, role + 1), goal_start, wm_body_joint(f->goal, role + 1));
    }
    set_stretch(f, role, stretch);
    return stretch.last;
}

/* Fits an arm and forearm, or a thigh and shin. In the T pose, the joint between them bends towards `goal_bend`. */
static wm_transform fit_limb(fitter *f, wm_role upper, wm_transform t, wm_vec3 goal_bend)
{
    wm_vec3 along = between(f->body, upper, upper + 1);
    wm_vec3 goal_along = between(f->goal, upper, upper + 1);
    t = aimed(scaled(wm_nearest_rotation(&t), f->scale), along, goal_along);
    if (has(f->body, upper + 2)) {
        wm_vec3 lower = between(f->body, upper + 1, upper + 2);
        float share = clamped((wm_angle_between(along, lower) - SLIGHT_BEND) / (PLAIN_BEND - SLIGHT_BEND), 0, 1);
        t = twisted(t, lower, goal_bend, goal_along, share);
    }
    return fit_segment(f, upper + 1, fit_segment(f, upper, t));
}

static void fit_finger(fitter *f, wm_role role, wm_transform t)
{
    const wm_chain *chain = &f->body->humanoid.chains[role];
    const wm_chain *goal = &f->goal->humanoid.chains[wm_fit_role(f->body, role)];
    for (uint32_t place = 0; place < chain->count; place++) {
        wm_vec3 start = f->body->bones[chain->bones[place]].head;
        wm_stretch stretch = rigid(t);
        if (place + 1 < chain->count && place + 1 < goal->count) {
            wm_vec3 end = f->body->bones[chain->bones[place + 1]].head;
            wm_vec3 goal_start = f->goal->bones[goal->bones[place]].head;
            wm_vec3 goal_end = f->goal->bones[goal->bones[place + 1]].head;
            t = aimed(t, wm_subtract(end, start), wm_subtract(goal_end, goal_start));
            stretch = stretch_along(t, start, end, goal_start, goal_end);
        }
        f->stretches[chain->bones[place]] = stretch;
        t = stretch.last;
    }
}

/* Turns the palm down, as the row of knuckles shows it, or else the thumb. */
static wm_transform turn_palm(const fitter *f, int side, wm_transform t, wm_vec3 goal_along)
{
    wm_role index = wm_role_on_side(WM_ROLE_LEFT_INDEX, side);
    wm_role little = wm_role_on_side(WM_ROLE_LEFT_LITTLE, side);
    if (both_have(f, index) && both_have(f, little))
        return twisted(t, between(f->body, little, index), between(f->goal, little, index), goal_along, 1);
    const wm_chain *thumb = &f->body->humanoid.chains[wm_role_on_side(WM_ROLE_LEFT_THUMB, side)];
    if (thumb->count == 0)
        return t;
    wm_vec3 wrist = wm_body_joint(f->body, wm_role_on_side(WM_ROLE_LEFT_HAND, side));
    wm_vec3 to_thumb = wm_subtract(f->body->bones[thumb->bones[thumb->count - 1]].head, wrist);
    float twist = wm_angle_about(wm_normalise(goal_along), wm_rotate(&t, to_thumb), goal_axis(f, 0));
    return fabsf(twist) > THUMB_LEEWAY ? twisted(t, to_thumb, goal_axis(f, 0), goal_along, 1) : t;
}

/* Gives the way from the wrist to the knuckles, or zero. */
static wm_vec3 palm_of(const wm_body *body, wm_role hand)
{
    int32_t knuckle = wm_humanoid_next(&body->humanoid, body->humanoid.chains[hand].bones[0]);
    return knuckle == WM_NO_BONE ? (wm_vec3){0} : wm_subtract(body->bones[knuckle].head, wm_body_joint(body, hand));
}

static void fit_hand(fitter *f, int side, wm_transform t)
{
    wm_role hand = wm_role_on_side(WM_ROLE_LEFT_HAND, side);
    if (both_have(f, hand)) {
        wm_vec3 palm = palm_of(f->body, hand);
        wm_vec3 goal_palm = palm_of(f->goal, hand);
        if (wm_length(palm) > 0 && wm_length(goal_palm) > 0)
            t = scaled(aimed(t, palm, goal_palm), width_factor(wm_length(goal_palm), f->scale * wm_length(palm)));
        t = turn_palm(f, side, t, wm_length(goal_palm) > 0 ? goal_palm : between(f->goal, hand - 1, hand));
        t = anchored(t, wm_body_joint(f->body, hand), wm_body_joint(f->goal, hand));
    }
    set_stretch(f, hand, rigid(t));
    for (wm_role finger = WM_ROLE_LEFT_THUMB; finger <= WM_ROLE_LEFT_LITTLE; finger++)
        fit_finger(f, wm_role_on_side(finger, side), t);
}

static void fit_arm(fitter *f, int side, const wm_transform *chest)
{
    wm_role clavicle = wm_role_on_side(WM_ROLE_LEFT_CLAVICLE, side);
    wm_role arm = wm_role_on_side(WM_ROLE_LEFT_ARM, side);
    if (has(f->body, clavicle)) {
        wm_transform shoulder = anchored(*chest, wm_body_joint(f->body, arm), wm_body_joint(f->goal, arm));
        wm_vec3 start = wm_body_joint(f->body, clavicle);
        set_stretch(f, clavicle, (wm_stretch){*chest, shoulder, start, between(f->body, clavicle, arm)});
    }
    fit_hand(f, side, fit_limb(f, arm, *chest, goal_axis(f, 0)));
}

static float height_of(const wm_body *body, wm_role role)
{
    return wm_dot(wm_subtract(wm_body_joint(body, role), body->humanoid.space.origin), body->humanoid.space.axis[2]);
}

/* A foot stays level, and is stretched from the ankle down until its sole is on the goal's floor. */
static void fit_foot(fitter *f, int side, float sole, float goal_sole)
{
    wm_role foot = wm_role_on_side(WM_ROLE_LEFT_FOOT, side);
    wm_role toe = wm_role_on_side(WM_ROLE_LEFT_TOE, side);
    wm_transform t = f->upright;
    if (both_have(f, toe))
        t = twisted(t, between(f->body, foot, toe), between(f->goal, foot, toe), goal_axis(f, 2), 1);
    wm_vec3 ankle = wm_body_joint(f->body, foot);
    wm_vec3 goal_ankle = wm_body_joint(f->goal, foot);
    wm_vec3 down = wm_scale(f->body->humanoid.space.axis[2], sole - height_of(f->body, foot));
    wm_vec3 goal_down = wm_scale(goal_axis(f, 2), goal_sole - height_of(f->goal, foot));
    wm_stretch stretch = stretch_along(t, ankle, wm_add(ankle, down), goal_ankle, wm_add(goal_ankle, goal_down));
    /* Some rigs have the ankle's joint on the floor. */
    if (height_of(f->body, foot) - sole < f->body->humanoid.leg_length / 100)
        stretch = rigid(stretch.last);
    set_stretch(f, foot, stretch);
    set_stretch(f, toe, stretch);
}

wm_fit wm_fit_make(const wm_body *body, wm_stature stature, const wm_body *goal, wm_stature goal_stature,
                   wm_arena *arena)
{
    fitter f = {.body = body, .goal = goal, .scale = goal->humanoid.height / body->humanoid.height};
    f.stretches = WM_NEW(arena, wm_stretch, body->bone_count);
    if (!f.stretches)
        return (wm_fit){0};
    wm_transform into_space = wm_invert_rigid(&body->humanoid.space);
    f.upright = scaled(wm_compose(&goal->humanoid.space, &into_space), f.scale);

    wm_stretch torso = fit_torso(&f);
    fit_head(&f, &torso.last, stature.crown);
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        fit_arm(&f, side, &torso.last);
        fit_limb(&f, wm_role_on_side(WM_ROLE_LEFT_THIGH, side), torso.first, wm_scale(goal_axis(&f, 0), -1));
        fit_foot(&f, side, stature.soles[side], goal_stature.soles[side]);
    }
    return (wm_fit){body, goal, f.stretches};
}

static wm_vec3 blended(wm_vec3 a, wm_vec3 b, float share)
{
    return wm_add(a, wm_scale(wm_subtract(b, a), share));
}

wm_transform wm_fit_at(const wm_fit *fit, uint32_t bone, wm_vec3 point)
{
    const wm_stretch *stretch = &fit->stretches[fit->body->leaders[bone]];
    float squared = wm_dot(stretch->span, stretch->span);
    float share = squared > 0 ? clamped(wm_dot(wm_subtract(point, stretch->start), stretch->span) / squared, 0, 1) : 0;
    wm_transform t = {.origin = blended(stretch->first.origin, stretch->last.origin, share)};
    for (int a = 0; a < 3; a++)
        t.axis[a] = blended(stretch->first.axis[a], stretch->last.axis[a], share);
    return t;
}
