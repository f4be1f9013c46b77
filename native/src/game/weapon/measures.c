/* Guessing from a gun's shape where it points, how large it is meant to be, and where its tags go. */
#include "game/weapon/weapon.h"

#define UNITS_IN_A_METRE 39.37f
/* A gun is between these lengths in game units, so a shorter one is in metres and a longer one in centimetres. */
#define SHORTEST_GUN 2.5f
#define LONGEST_GUN 70.0f
#define USUAL_GUN 30.0f
#define NEAR_PLANE 4.0f /* The games draw nothing that is nearer to the eye. */

typedef struct box {
    wm_vec3 low, high;
} box;

/* A shape is some pieces at rest, as a transform places them. */
typedef struct shape {
    const wm_pieces *pieces;
    uint32_t frame;
    bool skips_arms;
    wm_transform placement;
} shape;

/* Gives the box around the corners whose x is in a range. Without any, `low` is above `high`. */
static box box_between(const shape *measured, float least_x, float most_x)
{
    box found = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t p = 0; p < measured->pieces->count; p++) {
        const wm_piece *piece = &measured->pieces->pieces[p];
        uint32_t corner_count = measured->skips_arms && wm_is_arm(piece) ? 0 : 3 * piece->triangle_count;
        for (uint32_t c = 0; c < corner_count; c++) {
            wm_vec3 at = wm_apply(&measured->placement, wm_piece_corner(piece, c, measured->frame));
            if (at.x < least_x || at.x > most_x)
                continue;
            found.low = (wm_vec3){wm_min(found.low.x, at.x), wm_min(found.low.y, at.y), wm_min(found.low.z, at.z)};
            found.high = (wm_vec3){wm_max(found.high.x, at.x), wm_max(found.high.y, at.y), wm_max(found.high.z, at.z)};
        }
    }
    return found;
}

static box box_of(const shape *measured)
{
    return box_between(measured, -INFINITY, INFINITY);
}

static bool is_empty(box b)
{
    return b.low.x > b.high.x;
}

static wm_vec3 centre_of(box b)
{
    return wm_scale(wm_add(b.low, b.high), 0.5f);
}

static float length_of(box b)
{
    return wm_axis_distance(b.low, b.high);
}

wm_vec3 wm_group_centre(const wm_weapon *weapon, const wm_piece_group *group)
{
    return centre_of(box_of(&(shape){&group->pieces, weapon->rest, false, WM_IDENTITY}));
}

static shape shape_of_gun(const wm_weapon *weapon)
{
    const wm_piece_group *group = &weapon->gun;
    for (uint32_t g = 0; g < weapon->group_count && group->pieces.count == 0; g++)
        group = &weapon->groups[g];
    shape gun = {group->pieces.count > 0 ? &group->pieces : &weapon->flash.pieces, weapon->rest, true, WM_IDENTITY};
    gun.skips_arms = !is_empty(box_of(&gun));
    return gun;
}

/* ---- Putting it in front of the eye ---- */

static float scale_for(float length)
{
    if (length < SHORTEST_GUN)
        return UNITS_IN_A_METRE;
    if (length <= LONGEST_GUN)
        return 1;
    return length * UNITS_IN_A_METRE / 100 <= LONGEST_GUN ? UNITS_IN_A_METRE / 100 : USUAL_GUN / length;
}

/* Gives what takes `eye` to the origin, and the level axis that is nearest to `forward` to +X. */
static wm_transform view_from(wm_vec3 eye, wm_vec3 forward, float scale)
{
    bool is_along_x = fabsf(forward.x) >= fabsf(forward.y);
    float x = is_along_x ? copysignf(scale, forward.x) : 0;
    float y = is_along_x ? 0 : copysignf(scale, forward.y);
    wm_transform view = {{0, 0, 0}, {{x, -y, 0}, {y, x, 0}, {0, 0, scale}}};
    view.origin = wm_rotate(&view, wm_scale(eye, -1));
    return view;
}

/* True if the gun is held as a player holds it: ahead of the eye, below it, and not across the view. */
static bool is_held(const shape *gun)
{
    box seen = box_of(gun);
    wm_vec3 centre = centre_of(seen);
    wm_vec3 size = wm_subtract(seen.high, seen.low);
    bool is_clear_of_eye = seen.low.x > 1 || seen.high.z < -1 || seen.low.y > 1 || seen.high.y < -1;
    bool is_in_view = centre.x > NEAR_PLANE && centre.x < LONGEST_GUN && fabsf(centre.y) < centre.x && centre.z < 0 &&
                      -centre.z < centre.x;
    return is_clear_of_eye && is_in_view && size.y < 2 * size.x;
}

static bool is_held_from(shape *gun, wm_vec3 eye, float scale)
{
    gun->placement = WM_IDENTITY;
    gun->placement = view_from(eye, wm_subtract(centre_of(box_of(gun)), eye), scale);
    return is_held(gun);
}

/* A gun points along its longer side, away from the arms. With no arms, the end that hangs lower is the back. */
static wm_vec3 forward_of(const wm_weapon *weapon, shape gun)
{
    gun.placement = WM_IDENTITY;
    box whole = box_of(&gun);
    bool is_along_x = whole.high.x - whole.low.x >= whole.high.y - whole.low.y;
    wm_vec3 along = {is_along_x ? 1 : 0, is_along_x ? 0 : 1, 0};
    gun.placement = view_from(centre_of(whole), along, 1);
    box arms = box_of(&(shape){&weapon->bending->pieces, weapon->rest, false, gun.placement});
    if (!is_empty(arms) && fabsf(centre_of(arms).x) > length_of(whole) / 10)
        return wm_scale(along, -centre_of(arms).x);
    bool is_backwards = box_between(&gun, 0, INFINITY).low.z < box_between(&gun, -INFINITY, 0).low.z;
    return wm_scale(along, is_backwards ? -1 : 1);
}

static void place(const wm_weapon *weapon, shape *gun)
{
    box whole = box_of(gun);
    float scale = scale_for(length_of(whole));
    for (const wm_carrier *each = weapon->carriers; each < weapon->carriers + weapon->carrier_count; each++)
        if (wm_name_has_word(each->name, "camera,cam,eye,view") &&
            is_held_from(gun, each->places[weapon->rest].origin, scale))
            return;
    if (is_held_from(gun, (wm_vec3){0}, scale))
        return;
    const wm_vec3 usual_place = {12 + scale * length_of(whole) / 4, -5.5f, -6.5f};
    gun->placement = view_from(centre_of(whole), forward_of(weapon, *gun), scale);
    gun->placement.origin = wm_add(gun->placement.origin, usual_place);
}

/* ---- Tags ---- */

static wm_transform tag_at(wm_vec3 origin)
{
    wm_transform tag = WM_IDENTITY;
    tag.origin = origin;
    return tag;
}

void wm_weapon_measure(wm_weapon *weapon, bool may_move)
{
    shape gun = shape_of_gun(weapon);
    if (may_move)
        place(weapon, &gun);
    weapon->placement = gun.placement;

    box whole = box_of(&gun);
    float length = whole.high.x - whole.low.x;
    wm_vec3 centre = centre_of(whole);
    wm_vec3 tip = centre_of(box_between(&gun, whole.high.x - length / 100, INFINITY));
    weapon->grip = tag_at((wm_vec3){whole.low.x + length / 4, centre.y, centre.z});
    weapon->muzzle = tag_at((wm_vec3){whole.high.x, tip.y, tip.z});
    weapon->ejector = tag_at((wm_vec3){centre.x, whole.low.y, tip.z});
}
