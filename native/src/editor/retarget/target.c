/* Poses the target. A bone first takes the stance of its partner in the source, which makes up for a T pose against an
 * A pose. It then turns as its partner does. The back and the head only turn, so they keep their own curves. */
#include "editor/retarget/retarget.h"

#define SPLAYED ((float)(15 * WM_DEGREE))

static const wm_vec3 FORWARD = {1, 0, 0}, UP = {0, 0, 1}, DOWN = {0, 0, -1};

/* A bone follows a blend of two of the source's. */
typedef struct link {
    int32_t from, to; /* `from` is WM_NO_BONE if the bone only follows its parent. */
    float share;
    wm_transform stance;
    wm_vec3 way;    /* If the bone is aimed, it points this way when it stands. */
    int32_t aim_at; /* This bone of the source gives the direction from `from`, or is WM_NO_BONE. */
} link;

static wm_vec3 way_between(const wm_transform *pose, int32_t from, int32_t to)
{
    return wm_subtract(pose[to].origin, pose[from].origin);
}

static link link_to(int32_t partner, wm_transform stance)
{
    return (link){partner, partner, .stance = stance, .aim_at = WM_NO_BONE};
}

/* ---- The back ---- */

/* Gives the middle of each bone, as a share of the chain's length. */
static void find_middles(const wm_actor *actor, const wm_chain *chain, float *middles)
{
    float total = 0;
    for (uint32_t place = 0; place < chain->count; place++) {
        int32_t bone = (int32_t)chain->bones[place];
        int32_t next = wm_humanoid_next(&actor->body, chain->bones[place]);
        float length = next == WM_NO_BONE ? 0 : wm_length(way_between(actor->standing, bone, next));
        middles[place] = total + length / 2;
        total += length;
    }
    for (uint32_t place = 0; place < chain->count && total > 0; place++)
        middles[place] /= total;
}

/* A bone follows those that are as far along the source's chain. `before` is the source's bone before that chain. */
static void link_chain(const wm_stage *stage, link *links, wm_role role, int32_t before)
{
    const wm_chain *own = &stage->target.body.chains[role];
    const wm_chain *other = &stage->source.body.chains[role];
    float own_middles[WM_LONGEST_CHAIN];
    float other_middles[WM_LONGEST_CHAIN];
    find_middles(&stage->target, own, own_middles);
    find_middles(&stage->source, other, other_middles);
    for (uint32_t place = 0; place < own->count; place++) {
        link *made = &links[own->bones[place]];
        *made = link_to(before, WM_IDENTITY);
        float passed = 0;
        for (uint32_t next = 0; next < other->count; next++) {
            made->to = (int32_t)other->bones[next];
            if (other_middles[next] > own_middles[place]) {
                made->share = (own_middles[place] - passed) / (other_middles[next] - passed);
                break;
            }
            made->from = made->to;
            passed = other_middles[next];
        }
    }
}

static int32_t chest_of(const wm_humanoid *body)
{
    const wm_chain *spine = &body->chains[WM_ROLE_SPINE];
    return spine->count ? (int32_t)spine->bones[spine->count - 1] : wm_humanoid_bone(body, WM_ROLE_HIPS);
}

/* ---- The limbs ---- */

static void link_role(const wm_stage *stage, link *links, wm_role role, wm_transform stance)
{
    int32_t bone = wm_humanoid_bone(&stage->target.body, role);
    if (bone != WM_NO_BONE)
        links[bone] = link_to(wm_humanoid_bone(&stage->source.body, role), stance);
}

/* Makes a linked bone point at `next` as its partner points at `partners_next`, if both are there to point at. */
static void aim(const wm_stage *stage, link *made, int32_t bone, int32_t next, int32_t partners_next)
{
    if (made->from == WM_NO_BONE || next == WM_NO_BONE || partners_next == WM_NO_BONE)
        return;
    wm_vec3 own = way_between(stage->target.standing, bone, next);
    wm_vec3 other = way_between(stage->source.standing, made->from, partners_next);
    if (wm_min(wm_length(own), wm_length(other)) < stage->target.body.leg_length / 200)
        return;
    wm_swing_pose(&made->stance, wm_rotate(&made->stance, own), other);
    made->way = own;
    made->aim_at = partners_next;
}

/* Returns the bone's stance, from which the next bone's starts. */
static wm_transform link_limb(const wm_stage *stage, link *links, wm_role role, wm_role next, wm_transform stance)
{
    const wm_humanoid *own = &stage->target.body;
    int32_t bone = wm_humanoid_bone(own, role);
    if (bone == WM_NO_BONE)
        return stance;
    link_role(stage, links, role, stance);
    aim(stage, &links[bone], bone, wm_humanoid_bone(own, next), wm_humanoid_bone(&stage->source.body, next));
    return links[bone].stance;
}

/* A finger that the source lacks moves with the one before it. */
static const wm_chain *partner_finger(const wm_humanoid *source, wm_role left_role, int side)
{
    while (left_role > WM_ROLE_LEFT_INDEX && !source->chains[wm_role_on_side(left_role, side)].count)
        left_role--;
    return &source->chains[wm_role_on_side(left_role, side)];
}

static void link_finger(const wm_stage *stage, link *links, wm_role left_role, int side, wm_transform stance)
{
    const wm_chain *own = &stage->target.body.chains[wm_role_on_side(left_role, side)];
    const wm_chain *other = partner_finger(&stage->source.body, left_role, side);
    for (uint32_t place = 0; place < own->count && place < other->count; place++) {
        link *made = &links[own->bones[place]];
        *made = link_to((int32_t)other->bones[place], stance);
        if (place + 1 < own->count && place + 1 < other->count)
            aim(stage, made, (int32_t)own->bones[place], (int32_t)own->bones[place + 1],
                (int32_t)other->bones[place + 1]);
        stance = made->stance;
    }
}

static void link_arm(const wm_stage *stage, link *links, int side)
{
    wm_role arm = wm_role_on_side(WM_ROLE_LEFT_ARM, side);
    wm_role forearm = wm_role_on_side(WM_ROLE_LEFT_FOREARM, side);
    wm_role hand = wm_role_on_side(WM_ROLE_LEFT_HAND, side);
    wm_role clavicle = wm_role_on_side(WM_ROLE_LEFT_CLAVICLE, side);
    int32_t own_clavicle = wm_humanoid_bone(&stage->target.body, clavicle);
    link_role(stage, links, clavicle, WM_IDENTITY);
    if (own_clavicle != WM_NO_BONE && links[own_clavicle].from == WM_NO_BONE)
        links[own_clavicle] = link_to(chest_of(&stage->source.body), WM_IDENTITY);

    wm_transform stance = link_limb(stage, links, arm, forearm, WM_IDENTITY);
    stance = link_limb(stage, links, forearm, hand, stance);
    stance = link_limb(stage, links, hand, wm_role_on_side(WM_ROLE_LEFT_MIDDLE, side), stance);
    for (wm_role finger = WM_ROLE_LEFT_THUMB; finger <= WM_ROLE_LEFT_LITTLE; finger++)
        link_finger(stage, links, finger, side, stance);
}

static wm_vec3 standing_way(const wm_actor *actor, wm_role from, wm_role to, int side)
{
    wm_vec3 start = wm_actor_joint(actor, actor->standing, from, side);
    return wm_subtract(wm_actor_joint(actor, actor->standing, to, side), start);
}

/* Both feet stand flat, however high their ankles are, so only their yaw is matched. But the skeletons of motion
 * captures rest with their legs splayed, and their feet tilted with them. */
static wm_transform foot_stance(const wm_stage *stage, int side)
{
    const wm_actor *source = &stage->source;
    const wm_actor *target = &stage->target;
    float splay = wm_angle_about(FORWARD, DOWN, standing_way(source, WM_ROLE_LEFT_SHIN, WM_ROLE_LEFT_FOOT, side));
    wm_transform tilt = wm_rotation_about(FORWARD, fabsf(splay) > SPLAYED ? splay : 0);
    wm_transform untilt = wm_transpose(&tilt);
    wm_vec3 own = standing_way(target, WM_ROLE_LEFT_FOOT, wm_actor_tip(target, side), side);
    wm_vec3 other = wm_rotate(&untilt, standing_way(source, WM_ROLE_LEFT_FOOT, wm_actor_tip(source, side), side));
    bool have_toes = wm_length(own) > 0 && wm_length(other) > 0;
    wm_transform yaw = wm_rotation_about(UP, have_toes ? wm_angle_about(UP, own, other) : 0);
    return wm_compose(&tilt, &yaw);
}

static void link_leg(const wm_stage *stage, link *links, int side)
{
    wm_role shin = wm_role_on_side(WM_ROLE_LEFT_SHIN, side);
    wm_role foot = wm_role_on_side(WM_ROLE_LEFT_FOOT, side);
    wm_transform stance = link_limb(stage, links, wm_role_on_side(WM_ROLE_LEFT_THIGH, side), shin, WM_IDENTITY);
    link_limb(stage, links, shin, foot, stance);
    stance = foot_stance(stage, side);
    link_role(stage, links, foot, stance);
    link_role(stage, links, wm_role_on_side(WM_ROLE_LEFT_TOE, side), stance);
}

static void link_bones(const wm_stage *stage, link *links)
{
    const wm_humanoid *source = &stage->source.body;
    for (uint32_t b = 0; b < stage->target.bone_count; b++)
        links[b] = link_to(WM_NO_BONE, WM_IDENTITY);
    link_role(stage, links, WM_ROLE_HIPS, WM_IDENTITY);
    link_chain(stage, links, WM_ROLE_SPINE, wm_humanoid_bone(source, WM_ROLE_HIPS));
    if (stage->target.body.chains[WM_ROLE_SPINE].count)
        links[chest_of(&stage->target.body)] = link_to(chest_of(source), WM_IDENTITY);
    link_chain(stage, links, WM_ROLE_NECK, chest_of(source));
    link_role(stage, links, WM_ROLE_HEAD, WM_IDENTITY);
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        link_arm(stage, links, side);
        link_leg(stage, links, side);
    }
}

/* ---- Posing ---- */

static wm_transform linked_rotation(const link *followed, const wm_transform *source)
{
    wm_transform blend = WM_IDENTITY;
    for (int a = 0; a < 3; a++)
        blend.axis[a] = wm_add(wm_scale(source[followed->from].axis[a], 1 - followed->share),
                               wm_scale(source[followed->to].axis[a], followed->share));
    blend = wm_nearest_rotation(&blend);
    wm_transform made = wm_compose(&blend, &followed->stance);
    /* The source's bones may stretch or bend, so its joints have the last word. */
    if (followed->aim_at != WM_NO_BONE)
        wm_swing_pose(&made, wm_rotate(&made, followed->way), way_between(source, followed->from, followed->aim_at));
    return made;
}

/* A Biped hangs its thighs from the spine and its clavicles from the neck, but they move with the hips and chest. */
static int32_t carrier_of(const wm_humanoid *body, wm_role role, int32_t parent)
{
    if (wm_role_unsided(role) == WM_ROLE_LEFT_THIGH && wm_humanoid_role(body, (uint32_t)parent) == WM_ROLE_SPINE)
        return wm_humanoid_bone(body, WM_ROLE_HIPS);
    if (role > WM_ROLE_HEAD && wm_humanoid_role(body, (uint32_t)parent) == WM_ROLE_NECK)
        return chest_of(body);
    return parent;
}

void wm_place_target(const wm_stage *stage, wm_transform *pose, wm_vec3 hips)
{
    const wm_actor *target = &stage->target;
    for (uint32_t b = 0; b < target->bone_count; b++) {
        int32_t parent = stage->parents[b];
        pose[b].origin = target->standing[b].origin;
        if (parent < 0)
            continue;
        wm_role role = wm_humanoid_role(&target->body, b);
        if (role == WM_ROLE_NONE)
            pose[b] = pose[parent];
        wm_vec3 step = way_between(target->standing, parent, (int32_t)b);
        pose[b].origin = wm_add(pose[parent].origin, wm_rotate(&pose[carrier_of(&target->body, role, parent)], step));
    }
    wm_vec3 shift = wm_subtract(hips, wm_actor_middle(target, pose, WM_ROLE_LEFT_THIGH));
    for (uint32_t b = 0; b < target->bone_count; b++)
        pose[b].origin = wm_add(pose[b].origin, shift);
}

void wm_stage_target(wm_stage *stage)
{
    const wm_actor *source = &stage->source;
    wm_actor *target = &stage->target;
    link *links = WM_NEW(&stage->arena, link, target->bone_count);
    target->poses = WM_NEW(&stage->arena, wm_transform, (size_t)stage->frame_count * target->bone_count);
    if (stage->arena.failed)
        return;
    link_bones(stage, links);
    float taller_ankles = wm_actor_middle(target, target->standing, WM_ROLE_LEFT_FOOT).z -
                          wm_actor_middle(source, source->standing, WM_ROLE_LEFT_FOOT).z;
    for (uint32_t f = 0; f < stage->frame_count; f++) {
        wm_transform *pose = wm_actor_pose(target, f);
        for (uint32_t b = 0; b < target->bone_count; b++)
            if (links[b].from != WM_NO_BONE)
                pose[b] = linked_rotation(&links[b], wm_actor_pose(source, f));
            else
                pose[b] = stage->parents[b] < 0 ? WM_IDENTITY : pose[stage->parents[b]];
        wm_vec3 hips = wm_actor_middle(source, wm_actor_pose(source, f), WM_ROLE_LEFT_THIGH);
        hips.z += taller_ankles;
        wm_place_target(stage, pose, hips);
    }
}
