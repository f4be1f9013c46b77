/* The skeleton starts in its usual pose, and is straightened from the hips outwards. That leaves a few degrees of twist
 * that depend on the animations. But tools lay a bone's axes along the body's, so rounding to quarter turns removes
 * them. */
#include "geometry/skeleton/t_pose.h"

#include "geometry/skeleton/usual_pose.h"

#define QUARTER_TURN ((float)(WM_PI / 2))
#define ALONG_AN_AXIS ((float)(10 * WM_DEGREE))
#define FURTHEST_HELD ((float)(72 * WM_DEGREE))
#define LEAST_BEND ((float)(5 * WM_DEGREE))

static const wm_vec3 FORWARD = {1, 0, 0}, BACK = {-1, 0, 0}, LEFT = {0, 1, 0}, UP = {0, 0, 1}, DOWN = {0, 0, -1};

typedef struct figure {
    const wm_skeleton *skeleton;
    const wm_humanoid *body;
    wm_sampled_poses poses;
    wm_transform *bones;
    bool is_square; /* The bones' axes lie along the body's, so they may be rounded. */
} figure;

static int32_t bone_on_side(const figure *f, wm_role left_role, int side)
{
    return wm_humanoid_bone(f->body, wm_role_on_side(left_role, side));
}

static wm_vec3 on_side(wm_vec3 left, int side)
{
    return side == WM_LEFT ? left : wm_other_side(left);
}

/* Gives the direction from one bone to another, or zero if there is no other. */
static wm_vec3 way_to(const figure *f, int32_t from, int32_t to)
{
    return to == WM_NO_BONE ? (wm_vec3){0} : wm_normalise(wm_subtract(f->bones[to].origin, f->bones[from].origin));
}

static wm_vec3 way_on(const figure *f, int32_t bone)
{
    return way_to(f, bone, wm_humanoid_next(f->body, (uint32_t)bone));
}

static wm_vec3 in_bone(const figure *f, int32_t bone, wm_vec3 direction)
{
    wm_transform to_bone = wm_transpose(&f->bones[bone]);
    return wm_rotate(&to_bone, direction);
}

/* Gives the direction that is to `bone` what `direction` is to the bone before it. Tools give all the bones of a limb
 * the same axis along it, so this tells where the last one points. */
static wm_vec3 carried_on(const figure *f, int32_t before, wm_vec3 direction, int32_t bone)
{
    return wm_rotate(&f->bones[bone], in_bone(f, before, direction));
}

/* Gives whichever of the bone's axes and their opposites is nearest to a direction. */
static wm_vec3 nearest_axis(const figure *f, int32_t bone, wm_vec3 direction)
{
    const wm_vec3 *axes = f->bones[bone].axis;
    wm_vec3 best = axes[0];
    for (int i = 1; i < 3; i++)
        if (fabsf(wm_dot(axes[i], direction)) > fabsf(wm_dot(best, direction)))
            best = axes[i];
    return wm_dot(best, direction) < 0 ? wm_scale(best, -1) : best;
}

static bool is_along_an_axis(const figure *f, int32_t bone, wm_vec3 direction)
{
    return wm_angle_between(nearest_axis(f, bone, direction), direction) < ALONG_AN_AXIS;
}

/* ---- Turning bones ---- */

/* Turns a bone about its origin, with all that hangs from it. WM_NO_BONE turns the whole skeleton. */
static void turn(const figure *f, int32_t bone, wm_transform rotation)
{
    wm_vec3 pivot = bone == WM_NO_BONE ? (wm_vec3){0} : f->bones[bone].origin;
    rotation.origin = wm_subtract(pivot, wm_rotate(&rotation, pivot));
    bool follows[WM_MAX_BONES];
    for (uint32_t i = 0; i < f->skeleton->bone_count; i++) {
        uint32_t b = f->skeleton->parents_first[i];
        int32_t parent = f->skeleton->bones[b].parent;
        follows[b] = (int32_t)b == bone || (parent < 0 ? bone == WM_NO_BONE : follows[parent]);
        if (follows[b])
            f->bones[b] = wm_compose(&rotation, &f->bones[b]);
    }
}

static void swing(const figure *f, int32_t bone, wm_vec3 from, wm_vec3 to)
{
    turn(f, bone, wm_rotation_between(from, to));
}

static void twist(const figure *f, int32_t bone, wm_vec3 axis, wm_vec3 from, wm_vec3 to)
{
    turn(f, bone, wm_rotation_about(axis, wm_angle_about(axis, from, to)));
}

/* Rounds the twist of a bone that points along `axis`. */
static void square_twist(const figure *f, int32_t bone, wm_vec3 axis)
{
    if (!f->is_square)
        return;
    wm_vec3 across = axis.z == 0 ? UP : LEFT;
    if (axis.x == 0 && !is_along_an_axis(f, bone, axis))
        across = FORWARD; /* Such a limb was built at a slant, as in an A pose, but still facing forward. */
    twist(f, bone, axis, nearest_axis(f, bone, across), across);
}

/* Rounds the whole rotation of a bone. */
static void square(const figure *f, int32_t bone)
{
    if (!f->is_square)
        return;
    swing(f, bone, nearest_axis(f, bone, LEFT), LEFT);
    twist(f, bone, LEFT, nearest_axis(f, bone, UP), UP);
}

/* A short animation may keep a head or a foot turned by more than rounding would undo. But tools most often give these
 * the axes of the bone before, so those win unless the bone is nearly a quarter turn from them. */
static void square_like_parent(const figure *f, int32_t bone)
{
    int32_t parent = f->skeleton->bones[bone].parent;
    if (f->is_square && parent >= 0 && wm_axes_angle(&f->bones[bone], &f->bones[parent]) < FURTHEST_HELD) {
        wm_transform undone = wm_transpose(&f->bones[bone]);
        turn(f, bone, wm_compose(&f->bones[parent], &undone));
    }
    square(f, bone);
}

static void point(const figure *f, int32_t bone, wm_vec3 direction)
{
    swing(f, bone, way_on(f, bone), direction);
    square_twist(f, bone, direction);
}

/* Twists a bone so that the joint after it bends the given way. `beyond` is where the bone after that joint points. */
static void turn_hinge(const figure *f, int32_t bone, wm_vec3 axis, wm_vec3 beyond, wm_vec3 bend)
{
    if (wm_length(wm_perpendicular_part(beyond, axis)) > sinf(LEAST_BEND))
        twist(f, bone, axis, beyond, bend);
}

/* Gives where the bone after `before` points, when `before` points along `direction`. */
static wm_vec3 way_beyond(const figure *f, int32_t before, wm_vec3 direction, int32_t bone)
{
    bool is_last = wm_humanoid_next(f->body, (uint32_t)bone) == WM_NO_BONE;
    return is_last ? carried_on(f, before, direction, bone) : way_on(f, bone);
}

/* Straightens the two long bones of an arm or leg. */
static void straighten_limb(const figure *f, int32_t upper, wm_vec3 direction, wm_vec3 bend)
{
    int32_t lower = wm_humanoid_next(f->body, (uint32_t)upper);
    swing(f, upper, way_on(f, upper), direction);
    turn_hinge(f, upper, direction, way_beyond(f, upper, direction, lower), bend);
    square_twist(f, upper, direction);
    swing(f, lower, way_beyond(f, upper, direction, lower), direction);
    square_twist(f, lower, direction);
}

/* ---- The parts of the body ---- */

static wm_vec3 way_across(const figure *f, wm_role left_role)
{
    return way_to(f, bone_on_side(f, left_role, WM_RIGHT), bone_on_side(f, left_role, WM_LEFT));
}

static void stand_up(figure *f)
{
    int32_t hips = wm_humanoid_bone(f->body, WM_ROLE_HIPS);
    swing(f, WM_NO_BONE, way_across(f, WM_ROLE_LEFT_THIGH), LEFT);
    wm_vec3 spine = way_on(f, hips);
    if (wm_length(spine) == 0)
        spine = way_to(f, hips, bone_on_side(f, WM_ROLE_LEFT_ARM, WM_LEFT));
    twist(f, WM_NO_BONE, LEFT, spine, UP);
    f->is_square = is_along_an_axis(f, hips, LEFT);
    if (!f->is_square)
        return;
    swing(f, WM_NO_BONE, nearest_axis(f, hips, LEFT), LEFT);
    twist(f, WM_NO_BONE, LEFT, nearest_axis(f, hips, UP), UP);
}

static void straighten_back(const figure *f)
{
    for (wm_role role = WM_ROLE_SPINE; role <= WM_ROLE_HEAD; role++)
        for (uint32_t place = 0; place < f->body->chains[role].count; place++) {
            int32_t bone = (int32_t)f->body->chains[role].bones[place];
            swing(f, bone, way_on(f, bone), UP);
            square_like_parent(f, bone);
        }
}

static void straighten_finger(const figure *f, int32_t hand, wm_role left_role, int side)
{
    const wm_chain *finger = &f->body->chains[wm_role_on_side(left_role, side)];
    bool is_thumb = left_role == WM_ROLE_LEFT_THUMB;
    wm_vec3 direction = on_side(is_thumb ? wm_normalise(wm_add(LEFT, FORWARD)) : LEFT, side);
    int32_t before = hand;
    wm_vec3 way_before = on_side(LEFT, side);
    for (uint32_t place = 0; place < finger->count; place++) {
        int32_t bone = (int32_t)finger->bones[place];
        swing(f, bone, way_beyond(f, before, way_before, bone), direction);
        if (is_thumb && place == 0 && finger->count > 1)
            turn_hinge(f, bone, direction, way_beyond(f, bone, direction, (int32_t)finger->bones[1]), BACK);
        square_twist(f, bone, direction);
        before = bone;
        way_before = direction;
    }
}

/* Gives the way from the last finger to the first, or zero if the hand has fewer than two. */
static wm_vec3 way_to_thumb(const figure *f, int side)
{
    int32_t first = WM_NO_BONE;
    int32_t last = WM_NO_BONE;
    for (wm_role role = WM_ROLE_LEFT_THUMB; role <= WM_ROLE_LEFT_LITTLE; role++) {
        int32_t finger = bone_on_side(f, role, side);
        if (finger != WM_NO_BONE)
            last = finger;
        if (first == WM_NO_BONE)
            first = finger;
    }
    return way_to(f, last, first);
}

/* With no fingers to show its palm, a hand is taken to have the forearm's axes. A Biped's are a quarter turn from
 * those, which shows if both hands are usually twisted that far. */
static void turn_palms_down(const figure *f, const int32_t hands[WM_SIDE_COUNT])
{
    float twists[WM_SIDE_COUNT];
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        int32_t forearm = bone_on_side(f, WM_ROLE_LEFT_FOREARM, side);
        twists[side] = wm_angle_about(LEFT, FORWARD, carried_on(f, forearm, FORWARD, hands[side]));
    }
    /* Mirror images twist the same way about an axis that crosses the mirror. */
    float mean = (twists[WM_LEFT] + twists[WM_RIGHT]) / 2;
    float wanted = fabsf(mean) > 0.75f * QUARTER_TURN ? copysignf(QUARTER_TURN, mean) : 0;
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        wm_vec3 thumb = way_to_thumb(f, side);
        float angle = wm_length(thumb) > 0 ? wm_angle_about(LEFT, thumb, FORWARD) : wanted - twists[side];
        turn(f, hands[side], wm_rotation_about(LEFT, angle));
        square_twist(f, hands[side], on_side(LEFT, side));
    }
}

static void spread_arms(const figure *f)
{
    int32_t hands[WM_SIDE_COUNT];
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        wm_vec3 out = on_side(LEFT, side);
        int32_t clavicle = bone_on_side(f, WM_ROLE_LEFT_CLAVICLE, side);
        if (clavicle != WM_NO_BONE)
            point(f, clavicle, out);
        straighten_limb(f, bone_on_side(f, WM_ROLE_LEFT_ARM, side), out, FORWARD);
        int32_t hand = hands[side] = bone_on_side(f, WM_ROLE_LEFT_HAND, side);
        if (hand != WM_NO_BONE)
            swing(f, hand, carried_on(f, bone_on_side(f, WM_ROLE_LEFT_FOREARM, side), out, hand), out);
    }
    if (hands[WM_LEFT] == WM_NO_BONE || hands[WM_RIGHT] == WM_NO_BONE)
        return;
    turn_palms_down(f, hands);
    for (int side = 0; side < WM_SIDE_COUNT; side++)
        for (wm_role role = WM_ROLE_LEFT_THUMB; role <= WM_ROLE_LEFT_LITTLE; role++)
            straighten_finger(f, hands[side], role, side);
}

/* Some tools lay a foot's axes along its sole. Others point it at the toe, and then only the frames show the sole. */
static void plant_foot(const figure *f, int32_t foot, int32_t toe)
{
    bool points_at_toe = toe == WM_NO_BONE || is_along_an_axis(f, foot, way_on(f, foot));
    if (points_at_toe || !f->is_square) {
        wm_vec3 sole = wm_usual_up(&f->poses, (uint32_t)foot, in_bone(f, foot, UP));
        swing(f, foot, wm_rotate(&f->bones[foot], sole), UP);
        twist(f, foot, UP, way_on(f, foot), FORWARD);
    }
    if (!points_at_toe)
        square_like_parent(f, foot);
    else if (is_along_an_axis(f, foot, UP))
        square(f, foot);
    else if (f->is_square)
        swing(f, foot, nearest_axis(f, foot, LEFT), LEFT);
    if (toe != WM_NO_BONE)
        square(f, toe);
}

static void straighten_legs(const figure *f)
{
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        straighten_limb(f, bone_on_side(f, WM_ROLE_LEFT_THIGH, side), DOWN, BACK);
        plant_foot(f, bone_on_side(f, WM_ROLE_LEFT_FOOT, side), bone_on_side(f, WM_ROLE_LEFT_TOE, side));
    }
}

/* ---- Placing the joints ---- */

int32_t wm_twin_of(const wm_humanoid *body, uint32_t bone)
{
    wm_role role = wm_humanoid_role(body, bone);
    const wm_chain *own = &body->chains[role];
    const wm_chain *other = &body->chains[wm_role_mirrored(role)];
    for (uint32_t place = 0; own->count == other->count && place < own->count; place++)
        if (own->bones[place] == bone)
            return (int32_t)other->bones[place];
    return WM_NO_BONE;
}

/* Twins leave their parents in mirrored directions. Their lengths stay the file's, even where those differ. */
static void mirror_joints(const figure *f, wm_vec3 *ways)
{
    const wm_bone *stored = f->skeleton->bones;
    for (uint32_t b = 0; b < f->skeleton->bone_count; b++)
        if (stored[b].parent >= 0)
            ways[b] = way_to(f, stored[b].parent, (int32_t)b);
    for (uint32_t i = 0; i < f->skeleton->bone_count; i++) {
        uint32_t b = f->skeleton->parents_first[i];
        if (stored[b].parent < 0)
            continue;
        int32_t twin = wm_twin_of(f->body, b);
        bool has_like_twin = twin != WM_NO_BONE && stored[twin].parent == wm_twin_of(f->body, stored[b].parent);
        wm_vec3 way = ways[b];
        if (has_like_twin && wm_dot(way, wm_other_side(ways[twin])) > 0)
            way = wm_normalise(wm_add(way, wm_other_side(ways[twin])));
        f->bones[b].origin = wm_add(f->bones[stored[b].parent].origin, wm_scale(way, fabsf(stored[b].parent_distance)));
    }
}

static void put_on_floor(const figure *f)
{
    uint32_t feet[2 * WM_SIDE_COUNT];
    uint32_t count = 0;
    float lowest = INFINITY;
    for (int side = 0; side < WM_SIDE_COUNT; side++)
        for (wm_role role = WM_ROLE_LEFT_FOOT; role <= WM_ROLE_LEFT_TOE; role++) {
            int32_t bone = bone_on_side(f, role, side);
            if (bone == WM_NO_BONE)
                continue;
            feet[count++] = (uint32_t)bone;
            lowest = wm_min(lowest, f->bones[bone].origin.z);
        }
    wm_vec3 hips = f->bones[wm_humanoid_bone(f->body, WM_ROLE_HIPS)].origin;
    wm_vec3 shift = {-hips.x, -hips.y, wm_usual_height(&f->poses, feet, count) - lowest};
    for (uint32_t b = 0; b < f->skeleton->bone_count; b++) {
        f->bones[b].origin = wm_add(f->bones[b].origin, shift);
        f->bones[b] = wm_nearest_rotation(&f->bones[b]); /* Many turns have added up their rounding. */
    }
}

wm_status wm_t_pose_and_roles(const wm_model *model, wm_transform *bones, wm_humanoid *body, wm_error *err)
{
    wm_arena scratch = {0};
    figure f = {&model->skeleton, body, wm_sample_poses(model, &scratch), bones, false};
    wm_vec3 *ways = WM_NEW(&scratch, wm_vec3, model->skeleton.bone_count);
    wm_status status = scratch.failed ? wm_out_of_memory(err) : WM_OK;
    if (status == WM_OK) {
        wm_usual_pose(&f.poses, bones);
        status = wm_humanoid_of_model(model, bones, body, err);
    }
    if (status == WM_OK) {
        stand_up(&f);
        straighten_back(&f);
        spread_arms(&f);
        straighten_legs(&f);
        mirror_joints(&f, ways);
        put_on_floor(&f);
    } else if (status != WM_ERR_MEMORY) {
        status = wm_fail(err, WM_ERR_DOES_NOT_FIT,
                         "a T pose needs a skeleton with hips, two arms and two legs, and they were not found");
    }
    wm_arena_free(&scratch);
    return status;
}

wm_status wm_t_pose(const wm_model *model, wm_transform *bones, wm_error *err)
{
    wm_humanoid body;
    return wm_t_pose_and_roles(model, bones, &body, err);
}
