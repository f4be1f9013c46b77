/* What a game needs to know of a humanoid rig to make a player of it: where the waist and the neck are, and the tags.
 */
#include "geometry/humanoid/humanoid.h"
#include "model/engines.h"

typedef struct rig {
    uint32_t count;
    const int32_t *parents;
    const wm_role *roles;
    const uint32_t *places;
    const wm_vec3 *ends; /* Each bone has its head, then its tail. */
} rig;

static wm_vec3 head_of(const rig *body, int32_t bone)
{
    return body->ends[(size_t)2 * (size_t)bone];
}

static wm_vec3 tail_of(const rig *body, int32_t bone)
{
    return body->ends[(size_t)2 * (size_t)bone + 1];
}

static int32_t bone_at(const rig *body, wm_role role, uint32_t place)
{
    for (uint32_t b = 0; b < body->count; b++)
        if (body->roles[b] == role && body->places[b] == place)
            return (int32_t)b;
    return WM_NO_BONE;
}

static uint32_t count_bones(const rig *body, wm_role role)
{
    uint32_t count = 0;
    while (bone_at(body, role, count) != WM_NO_BONE)
        count++;
    return count;
}

static wm_status require_body(const rig *body, wm_error *err)
{
    static const wm_role needed[] = {WM_ROLE_HIPS,       WM_ROLE_LEFT_ARM,  WM_ROLE_LEFT_FOREARM,
                                     WM_ROLE_LEFT_THIGH, WM_ROLE_LEFT_SHIN, WM_ROLE_LEFT_FOOT};
    for (uint32_t b = 0; b < body->count; b++)
        if (body->parents[b] >= (int64_t)b || body->roles[b] >= WM_ROLE_COUNT)
            return wm_fail(err, WM_ERR_ARGUMENT, "bone %u comes before its parent, or has no known role", b);
    for (size_t n = 0; n < 2 * WM_COUNT_OF(needed); n++) {
        wm_role role = n % 2 ? wm_role_mirrored(needed[n / 2]) : needed[n / 2];
        if (bone_at(body, role, 0) == WM_NO_BONE)
            return wm_fail(err, WM_ERR_ARGUMENT, "no bone has the role %s", wm_role_name(role));
    }
    return WM_OK;
}

/* ---- Sections ---- */

static bool carries_legs(const rig *body, int32_t bone)
{
    int32_t above = bone_at(body, WM_ROLE_LEFT_THIGH, 0);
    while (above >= 0 && above != bone)
        above = body->parents[above];
    return above == bone;
}

/* Gives the place in the spine at which the torso starts. A Biped's thighs hang from its first spine bone. */
static uint32_t waist_place(const rig *body)
{
    uint32_t count = count_bones(body, WM_ROLE_SPINE);
    uint32_t place = 0;
    while (place + 1 < count && carries_legs(body, bone_at(body, WM_ROLE_SPINE, place)))
        place++;
    return place;
}

static wm_player_section section_of_role(const rig *body, uint32_t bone)
{
    wm_role role = wm_role_unsided(body->roles[bone]);
    if (role == WM_ROLE_SPINE)
        return body->places[bone] < waist_place(body) ? WM_SECTION_LEGS : WM_SECTION_TORSO;
    if (role == WM_ROLE_HEAD)
        return WM_SECTION_HEAD;
    return role == WM_ROLE_HIPS || role >= WM_ROLE_LEFT_THIGH ? WM_SECTION_LEGS : WM_SECTION_TORSO;
}

static wm_vec3 middle_of(const rig *body, uint32_t bone)
{
    return wm_scale(wm_add(head_of(body, (int32_t)bone), tail_of(body, (int32_t)bone)), 0.5f);
}

static uint32_t nearest_with_role(const rig *body, uint32_t bone)
{
    uint32_t nearest = (uint32_t)bone_at(body, WM_ROLE_HIPS, 0);
    for (uint32_t b = 0; b < body->count; b++)
        if (body->roles[b] != WM_ROLE_NONE && wm_distance_squared(middle_of(body, b), middle_of(body, bone)) <
                                                  wm_distance_squared(middle_of(body, nearest), middle_of(body, bone)))
            nearest = b;
    return nearest;
}

/* Gives the bone whose role decides for this one. In rigs such as Rigify's, bones hang from controls that have none. */
static uint32_t leader_of(const rig *body, uint32_t bone)
{
    for (int32_t above = (int32_t)bone; above >= 0; above = body->parents[above])
        if (body->roles[above] != WM_ROLE_NONE)
            return (uint32_t)above;
    return nearest_with_role(body, bone);
}

static float torso_weight_of(const rig *body, uint32_t leader)
{
    if (section_of_role(body, leader) == WM_SECTION_LEGS)
        return 0;
    if (body->roles[leader] != WM_ROLE_SPINE)
        return 1;
    uint32_t waist = waist_place(body);
    return (float)(body->places[leader] - waist + 1) / (float)(count_bones(body, WM_ROLE_SPINE) - waist);
}

wm_status wm_player_sections(uint32_t bone_count, const int32_t *parents, const wm_role *roles, const uint32_t *places,
                             const float *ends, wm_player_section *sections, float *torso_weights, wm_error *err)
{
    rig body = {bone_count, parents, roles, places, (const wm_vec3 *)ends};
    wm_status status = require_body(&body, err);
    for (uint32_t b = 0; b < bone_count && status == WM_OK; b++) {
        uint32_t leader = leader_of(&body, b);
        sections[b] = section_of_role(&body, leader);
        torso_weights[b] = torso_weight_of(&body, leader);
    }
    return status;
}

/* ---- Tags ---- */

typedef enum spot { AT_JOINT, AT_WAIST, AT_CHEST, AT_HEAD, IN_PALM } spot;

enum { QUAKE_TAG_COUNT = 3 };

/* The offsets are in units, for a player of the usual size. */
static const struct {
    const char *name;
    spot where;
    wm_role role;
    wm_vec3 offset;
} player_tags[] = {
    {"tag_torso", .where = AT_WAIST},
    {"tag_head", .where = AT_HEAD},
    {"tag_weapon", IN_PALM, .role = WM_ROLE_RIGHT_HAND},
    {"tag_weapon2", IN_PALM, .role = WM_ROLE_LEFT_HAND},
    {"tag_mouth", AT_HEAD, .offset = {4, 0, 0}},
    {"tag_chest", AT_CHEST, .offset = {5, 0, 0}},
    {"tag_back", AT_CHEST, .offset = {-5, 0, 0}},
    {"tag_ubelt", .where = AT_WAIST},
    {"tag_bleft", AT_JOINT, WM_ROLE_HIPS, {0, 7, 0}},
    {"tag_bright", AT_JOINT, WM_ROLE_HIPS, {0, -7, 0}},
    {"tag_armleft", AT_JOINT, .role = WM_ROLE_LEFT_FOREARM},
    {"tag_armright", AT_JOINT, .role = WM_ROLE_RIGHT_FOREARM},
    {"tag_legleft", AT_JOINT, .role = WM_ROLE_LEFT_SHIN},
    {"tag_legright", AT_JOINT, .role = WM_ROLE_RIGHT_SHIN},
    {"tag_footleft", AT_JOINT, .role = WM_ROLE_LEFT_FOOT},
    {"tag_footright", AT_JOINT, .role = WM_ROLE_RIGHT_FOOT},
};

uint32_t wm_player_tag_count(wm_engine engine)
{
    return wm_rules_of(engine)->player_clip_list == WM_CLIP_LIST_ANIMATION ? QUAKE_TAG_COUNT : WM_COUNT_OF(player_tags);
}

const char *wm_player_tag_name(uint32_t tag)
{
    return tag < WM_COUNT_OF(player_tags) ? player_tags[tag].name : "";
}

static int32_t last_bone(const rig *body, wm_role role)
{
    return bone_at(body, role, count_bones(body, role) - 1);
}

/* A bone that the rig lacks gives way to the one before it. */
static int32_t bone_for(const rig *body, spot where, wm_role role)
{
    int32_t bone = bone_at(body, where == AT_HEAD ? WM_ROLE_HEAD : role, 0);
    if (where == AT_JOINT || (bone != WM_NO_BONE && (where == AT_HEAD || where == IN_PALM)))
        return bone;
    if (where == IN_PALM)
        return bone_at(body, role - (WM_ROLE_LEFT_HAND - WM_ROLE_LEFT_FOREARM), 0);
    bone = where == AT_HEAD ? last_bone(body, WM_ROLE_NECK) : WM_NO_BONE;
    if (bone == WM_NO_BONE)
        bone = where == AT_WAIST ? bone_at(body, WM_ROLE_SPINE, waist_place(body)) : last_bone(body, WM_ROLE_SPINE);
    return bone == WM_NO_BONE ? bone_at(body, WM_ROLE_HIPS, 0) : bone;
}

/* A file need not say where a bone ends, so the hand's own tail is not used. */
static wm_vec3 palm_of(const rig *body, wm_role hand_role)
{
    int side = hand_role == WM_ROLE_LEFT_HAND ? WM_LEFT : WM_RIGHT;
    int32_t hand = bone_at(body, hand_role, 0);
    int32_t forearm = bone_at(body, wm_role_on_side(WM_ROLE_LEFT_FOREARM, side), 0);
    if (hand == WM_NO_BONE)
        return tail_of(body, forearm);
    int32_t finger = bone_at(body, wm_role_on_side(WM_ROLE_LEFT_MIDDLE, side), 0);
    if (finger == WM_NO_BONE)
        finger = bone_at(body, wm_role_on_side(WM_ROLE_LEFT_INDEX, side), 0);
    wm_vec3 wrist = head_of(body, hand);
    if (finger != WM_NO_BONE)
        return wm_add(wrist, wm_scale(wm_subtract(head_of(body, finger), wrist), 0.8f));
    return wm_add(wrist, wm_scale(wm_subtract(wrist, head_of(body, forearm)), 0.3f));
}

wm_status wm_player_tags(uint32_t bone_count, const int32_t *parents, const wm_role *roles, const uint32_t *places,
                         const float *ends, uint32_t tag_count, int32_t *bones, float *origins, wm_error *err)
{
    if (tag_count > WM_COUNT_OF(player_tags))
        return wm_fail(err, WM_ERR_ARGUMENT, "a player has at most %zu tags", WM_COUNT_OF(player_tags));
    rig body = {bone_count, parents, roles, places, (const wm_vec3 *)ends};
    wm_status status = require_body(&body, err);
    for (uint32_t t = 0; t < tag_count && status == WM_OK; t++) {
        bones[t] = bone_for(&body, player_tags[t].where, player_tags[t].role);
        wm_vec3 start =
            player_tags[t].where == IN_PALM ? palm_of(&body, player_tags[t].role) : head_of(&body, bones[t]);
        ((wm_vec3 *)origins)[t] = wm_add(start, player_tags[t].offset);
    }
    return status;
}
