/* Blends a skeleton between frames and between its legs and torso. The games blend angle by angle, so a bone may take
 * another way than it would in an editor. MDS follows RTCW's arithmetic, and MDM and MDX follow Enemy Territory's. */
#include "geometry/poser/poser.h"

#include <string.h>

enum { FULL_TURN = 65536, TABLE_SIZE = 4096 };
enum { PITCH, YAW, ROLL, ANGLE_COUNT };

/* These count steps of WM_BONE_ANGLE_STEP, and need not be whole. */
typedef struct steps {
    double of[ANGLE_COUNT];
} steps;

/* Enemy Territory cuts blended angles to whole steps, looks them up in a table of sines, and normalises roughly. */
typedef enum arithmetic { EXACT, BY_TABLE } arithmetic;

static double within_one_turn(double angle)
{
    return angle - FULL_TURN * floor(angle / FULL_TURN);
}

static double short_way_round(double difference)
{
    return within_one_turn(difference + FULL_TURN / 2.0) - FULL_TURN / 2.0;
}

/* The table's period is one entry short. */
static float sine(double angle, arithmetic kind)
{
    if (kind == EXACT)
        return (float)sin(angle * WM_BONE_ANGLE_STEP);
    double entry = floor(within_one_turn(angle) * TABLE_SIZE / FULL_TURN);
    return (float)sin(2 * WM_PI * entry / (TABLE_SIZE - 1));
}

static float cosine(double angle, arithmetic kind)
{
    return sine(angle + FULL_TURN / 4.0, kind);
}

static const wm_pose *pose_in(wm_frame_of place, uint32_t bone)
{
    const wm_skeleton *skeleton = &place.model->skeleton;
    return &skeleton->poses[(size_t)place.frame * skeleton->bone_count + bone];
}

static steps angles_in(wm_frame_of place, uint32_t bone)
{
    const int16_t *angles = pose_in(place, bone)->angles;
    return (steps){{angles[PITCH], angles[YAW], angles[ROLL]}};
}

static steps move_towards(steps start, steps goal, float share, arithmetic kind)
{
    for (int i = 0; i < ANGLE_COUNT; i++) {
        start.of[i] += share * short_way_round(goal.of[i] - start.of[i]);
        if (kind == BY_TABLE)
            start.of[i] = trunc((float)start.of[i]);
    }
    return start;
}

static steps blended_angles(const wm_blend *blend, uint32_t bone, arithmetic kind)
{
    return move_towards(angles_in(blend->to, bone), angles_in(blend->from, bone), blend->share_of_from, kind);
}

/* The stored angles are those of the rotation's inverse. */
static wm_transform rotation_of(steps angles, arithmetic kind)
{
    float sp = sine(angles.of[PITCH], kind);
    float cp = cosine(angles.of[PITCH], kind);
    float sy = sine(angles.of[YAW], kind);
    float cy = cosine(angles.of[YAW], kind);
    float sr = sine(angles.of[ROLL], kind);
    float cr = cosine(angles.of[ROLL], kind);
    return (wm_transform){.axis = {{cp * cy, sr * sp * cy - cr * sy, cr * sp * cy + sr * sy},
                                   {cp * sy, sr * sp * sy + cr * cy, cr * sp * sy - sr * cy},
                                   {-sp, sr * cp, cr * cp}}};
}

static bool is_between_frames(const wm_poser *poser)
{
    return poser->legs.share_of_from != 0 || poser->torso.share_of_from != 0;
}

static arithmetic arithmetic_of(const wm_poser *poser)
{
    return poser->model->format == WM_FORMAT_MDS ? EXACT : BY_TABLE;
}

static wm_transform bone_rotation(const wm_poser *poser, uint32_t bone, float torso_weight)
{
    arithmetic kind = is_between_frames(poser) ? arithmetic_of(poser) : EXACT;
    steps legs = blended_angles(&poser->legs, bone, kind);
    steps torso = blended_angles(&poser->torso, bone, kind);
    return rotation_of(move_towards(legs, torso, torso_weight, kind), kind);
}

static wm_vec3 direction_in(wm_frame_of place, uint32_t bone, arithmetic kind)
{
    const int16_t *angles = pose_in(place, bone)->direction;
    float level = cosine(angles[PITCH], kind);
    return (wm_vec3){level * cosine(angles[YAW], kind), level * sine(angles[YAW], kind), -sine(angles[PITCH], kind)};
}

/* Guesses 1 / sqrt(x) from the bits of x, and improves that once. The result is up to 0.17% too small. */
static float rough_inverse_root(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits = 0x5f3759dfu - (bits >> 1);
    float guess;
    memcpy(&guess, &bits, sizeof guess);
    return guess * (1.5f - x / 2 * guess * guess);
}

static wm_vec3 mix_directions(wm_vec3 one, wm_vec3 other, float share_of_one, arithmetic kind)
{
    wm_vec3 mixed = wm_blend_points(one, other, share_of_one);
    return kind == EXACT ? wm_normalise(mixed) : wm_scale(mixed, rough_inverse_root(wm_dot(mixed, mixed)));
}

/* A direction from the table is not quite of unit length, and stays so unless it is blended. */
static wm_vec3 blended_direction(const wm_poser *poser, const wm_blend *blend, uint32_t bone)
{
    wm_vec3 to = direction_in(blend->to, bone, arithmetic_of(poser));
    if (!is_between_frames(poser))
        return to;
    wm_vec3 from = direction_in(blend->from, bone, arithmetic_of(poser));
    return mix_directions(from, to, blend->share_of_from, arithmetic_of(poser));
}

static wm_vec3 bone_direction(const wm_poser *poser, uint32_t bone, float torso_weight)
{
    if (torso_weight == 1)
        return blended_direction(poser, &poser->torso, bone);
    wm_vec3 legs = blended_direction(poser, &poser->legs, bone);
    if (torso_weight == 0)
        return legs;
    wm_blend torso = poser->torso;
    if (arithmetic_of(poser) == BY_TABLE) /* Enemy Territory reads the later frame twice here. */
        torso.from = torso.to;
    return mix_directions(blended_direction(poser, &torso, bone), legs, torso_weight, arithmetic_of(poser));
}

static wm_vec3 root_position(const wm_blend *legs)
{
    wm_vec3 from = legs->from.model->frames[legs->from.frame].root;
    wm_vec3 to = legs->to.model->frames[legs->to.frame].root;
    return wm_blend_points(from, to, legs->share_of_from);
}

/* The games blend the two matrices number by number, so a bone that is turned in part also shrinks. */
static wm_transform part_of_turn(const wm_transform *turn, float share)
{
    wm_transform part = WM_IDENTITY;
    for (int i = 0; i < 3; i++)
        part.axis[i] = wm_blend_points(turn->axis[i], part.axis[i], share);
    return part;
}

static void turn_torso(const wm_poser *poser, const wm_skeleton *skeleton, wm_transform *bones)
{
    wm_vec3 pivot = bones[skeleton->torso_parent].origin;
    for (uint32_t b = 0; b < skeleton->bone_count; b++) {
        const wm_bone *stored = &skeleton->bones[b];
        if (stored->torso_weight <= 0)
            continue;
        wm_transform turn = part_of_turn(&poser->torso_turn, stored->torso_weight);
        turn.origin = pivot;
        bool is_transposed = poser->model->format == WM_FORMAT_MDS && (stored->flags & WM_BONE_IS_TAG);
        wm_transform bone = is_transposed ? wm_transpose(&bones[b]) : bones[b];
        bone.origin = wm_subtract(bone.origin, pivot);
        bone = wm_compose(&turn, &bone);
        bones[b] = is_transposed ? wm_transpose(&bone) : bone;
    }
}

void wm_blend_bones(const wm_poser *poser, wm_transform *bones)
{
    /* The MDX files of one character differ in the lengths of their bones, and the legs' file decides. */
    const wm_skeleton *skeleton = &poser->legs.to.model->skeleton;
    if (skeleton->bone_count == 0)
        return;
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        uint32_t b = skeleton->parents_first[i];
        const wm_bone *stored = &skeleton->bones[b];
        bones[b] = bone_rotation(poser, b, stored->torso_weight);
        if (stored->parent < 0) {
            bones[b].origin = root_position(&poser->legs);
            continue;
        }
        wm_vec3 direction = bone_direction(poser, b, stored->torso_weight);
        bones[b].origin = wm_add(bones[stored->parent].origin, wm_scale(direction, stored->parent_distance));
    }
    turn_torso(poser, skeleton, bones);
}
