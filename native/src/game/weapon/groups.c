/* Sorting the rig's pieces by how they move. */
#include "base/name_parts.h"
#include "editor/export/cut.h"
#include "game/weapon/weapon.h"

#include <stdio.h>
#include <string.h>

#define GUN_WORDS "gun,weapon,rifle,pistol,shotgun,launcher,body,receiver,frame"
#define ARM_WORDS "arm,arms,forearm,hand,hands,sleeve,sleeves,glove,gloves"
#define FLASH_WORDS "flash,muzzleflash"

/* This share of the rig's size is above an editor's rounding, and under a file's. */
#define RIGID_TOLERANCE 1e-4f

/* ---- Names ---- */

bool wm_name_has_word(const char *name, const char *words)
{
    while (*name) {
        size_t length = wm_word_length(name);
        char word[WM_NAME_SIZE];
        snprintf(word, sizeof word, "%.*s", (int)length, name);
        if (length > 0 && wm_is_listed(words, word))
            return true;
        name += length > 0 ? length : 1;
    }
    return false;
}

bool wm_is_arm(const wm_piece *piece)
{
    return wm_name_has_word(piece->mesh->label, ARM_WORDS) && !wm_name_has_word(piece->mesh->label, GUN_WORDS);
}

static bool is_flash(const wm_piece *piece)
{
    const char *name = piece->mesh->label;
    return !piece->choice && wm_name_has_word(name, FLASH_WORDS) && !wm_name_has_word(name, "hider,light,suppressor");
}

const char *wm_group_label(const wm_weapon *weapon, const wm_piece_group *group)
{
    if (group->part != WM_NONE)
        return weapon->parts[group->part].label;
    return group->carrier ? group->carrier->name : group->pieces.pieces[0].mesh->label;
}

/* ---- Carriers ---- */

float wm_group_drift(const wm_weapon *weapon, const wm_piece_group *group, const wm_carrier *carrier, uint32_t frame,
                     float enough)
{
    float farthest = 0;
    for (uint32_t p = 0; p < group->pieces.count && farthest <= enough; p++)
        farthest =
            wm_max(farthest, wm_piece_drift(&group->pieces.pieces[p], carrier->places, weapon->rest, frame, enough));
    return farthest;
}

static bool follows(const wm_weapon *weapon, const wm_piece_group *group, const wm_carrier *carrier)
{
    for (uint32_t f = 0; carrier && f < weapon->rig->frame_count; f++)
        if (wm_group_drift(weapon, group, carrier, f, weapon->tolerance) > weapon->tolerance)
            return false;
    return carrier != NULL;
}

/* Several carriers may move alike in the clips that there are so far. The likeliest to go on doing so is the mesh
 * itself, then a bone that is named as a gun, and then the nearest. */
static const wm_carrier *carrier_of(const wm_weapon *weapon, const wm_piece_group *group)
{
    const wm_carrier *best = NULL;
    float best_distance = INFINITY;
    wm_vec3 centre = wm_group_centre(weapon, group);
    for (const wm_carrier *each = weapon->carriers; each < weapon->carriers + weapon->carrier_count; each++) {
        float distance = wm_distance_squared(centre, each->places[weapon->rest].origin);
        if (wm_name_has_word(each->name, GUN_WORDS))
            distance = -1 / (1 + distance);
        if (strcmp(each->name, group->pieces.pieces[0].mesh->label) == 0)
            distance = -2;
        if (distance < best_distance && follows(weapon, group, each)) {
            best = each;
            best_distance = distance;
        }
    }
    return best;
}

static const wm_carrier *carrier_of_tag(wm_weapon *weapon, const char *name)
{
    const wm_export *rig = weapon->rig;
    uint32_t tag = wm_rig_tag_named(rig, name);
    wm_carrier *carrier = WM_NEW(&weapon->lookup.arena, wm_carrier, 1);
    wm_transform *places = WM_NEW(&weapon->lookup.arena, wm_transform, rig->frame_count);
    if (tag == WM_NONE || !carrier || !places)
        return NULL;
    for (uint32_t f = 0; f < rig->frame_count; f++)
        places[f] = wm_nearest_rotation(&rig->frames[f].tags[tag]);
    *carrier = (wm_carrier){name, places};
    return carrier;
}

/* ---- Groups ---- */

void wm_join_groups(wm_arena *arena, wm_piece_group *group, wm_piece_group *other)
{
    for (uint32_t p = 0; p < other->pieces.count; p++)
        WM_APPEND(arena, group->pieces.pieces, group->pieces.count, other->pieces.pieces[p]);
    other->pieces = (wm_pieces){0};
}

/* The groups have room for one for each named part, one for each carrier, and one that bends. */
static wm_piece_group *add_group(wm_weapon *weapon, uint32_t part, const wm_carrier *carrier)
{
    wm_piece_group *group = &weapon->groups[weapon->group_count++];
    *group = (wm_piece_group){.part = part, .carrier = carrier};
    return group;
}

static void add_named_groups(wm_weapon *weapon)
{
    uint32_t bending = WM_NONE;
    for (uint32_t p = 0; p < WM_MOST_WEAPON_PARTS; p++) {
        const wm_named_part *part = &weapon->parts[p];
        if (part->label && part->carrier == WM_PART_BENDS)
            bending = p;
        else if (part->label && part->carrier == WM_PART_CHOSEN)
            add_group(weapon, p, NULL)->is_chosen = true;
        else if (part->label)
            add_group(weapon, p, &weapon->carriers[part->carrier]);
    }
    weapon->bending = add_group(weapon, bending, NULL);
}

static wm_piece_group *group_for(wm_weapon *weapon, const wm_piece_group *lone)
{
    const wm_piece *piece = lone->pieces.pieces;
    wm_piece_group *end = weapon->groups + weapon->group_count;
    for (wm_piece_group *group = weapon->groups; group < end; group++)
        if (group->is_chosen && piece->choice == group->part + 1)
            return group;
    if (is_flash(piece))
        return &weapon->flash;
    if (follows(weapon, lone, weapon->gun.carrier))
        return &weapon->gun;
    for (wm_piece_group *group = weapon->groups; group < end; group++)
        if (follows(weapon, lone, group->carrier))
            return group;
    const wm_carrier *carrier = carrier_of(weapon, lone);
    return carrier ? add_group(weapon, WM_NONE, carrier) : weapon->bending;
}

static float likeness_to_gun(const wm_weapon *weapon, const wm_piece_group *group)
{
    enum { NAME_WEIGHT = 8 };
    float area = 0;
    for (const wm_piece *piece = group->pieces.pieces; piece && piece < group->pieces.pieces + group->pieces.count;
         piece++)
        area += wm_piece_area(piece, weapon->rest) / (wm_is_arm(piece) ? NAME_WEIGHT : 1);
    return wm_name_has_word(group->carrier->name, GUN_WORDS) ? NAME_WEIGHT * area : area;
}

/* Without a tag_weapon, the gun is the largest group that moves as one. If all of them bend, it has no triangles. */
static void choose_gun(wm_weapon *weapon)
{
    wm_piece_group *best = NULL;
    for (wm_piece_group *group = weapon->groups; group < weapon->groups + weapon->group_count; group++)
        if (group->carrier && group->pieces.count > 0 &&
            (!best || likeness_to_gun(weapon, group) > likeness_to_gun(weapon, best)))
            best = group;
    weapon->gun.carrier = best ? best->carrier : weapon->carriers;
    if (best)
        wm_join_groups(&weapon->lookup.arena, &weapon->gun, best);
}

/* The first piece of a group chooses its carrier, and the gun's should be chosen by the gun itself. */
static void put_main_piece_first(const wm_pieces *all, uint32_t frame)
{
    wm_piece *largest = all->pieces;
    float largest_area = 0;
    for (wm_piece *piece = all->pieces; piece < all->pieces + all->count; piece++) {
        float area = wm_is_arm(piece) ? 0 : wm_piece_area(piece, frame);
        largest = area > largest_area ? piece : largest;
        largest_area = wm_max(area, largest_area);
    }
    wm_piece first = all->pieces[0];
    all->pieces[0] = *largest;
    *largest = first;
}

static float size_of(const wm_pieces *all, uint32_t frame)
{
    float size = 0;
    wm_vec3 first = wm_piece_corner(all->pieces, 0, frame);
    for (const wm_piece *piece = all->pieces; piece < all->pieces + all->count; piece++)
        for (uint32_t c = 0; c < 3 * piece->triangle_count; c++)
            size = wm_max(size, wm_axis_distance(wm_piece_corner(piece, c, frame), first));
    return size;
}

wm_status wm_weapon_group_pieces(wm_weapon *weapon, bool goes_by_tag, wm_error *err)
{
    wm_arena *arena = &weapon->lookup.arena;
    const wm_export *rig = weapon->rig;
    wm_pieces all = {0};
    for (uint32_t m = 0; m < rig->mesh_count; m++)
        wm_add_pieces(&all, &rig->meshes[m], weapon->choices[m], WM_MOST_WEAPON_PARTS + 1, arena);
    weapon->groups = WM_NEW(arena, wm_piece_group, (size_t)WM_MOST_WEAPON_PARTS + weapon->carrier_count + 1);
    weapon->gun =
        (wm_piece_group){.part = WM_NONE, .carrier = goes_by_tag ? carrier_of_tag(weapon, "tag_weapon") : NULL};
    if (arena->failed)
        return wm_out_of_memory(err);
    if (all.count == 0)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT, "the weapon has no faces; parent the gun's meshes to its rig");

    weapon->tolerance = RIGID_TOLERANCE * size_of(&all, weapon->rest);
    add_named_groups(weapon);
    put_main_piece_first(&all, weapon->rest);
    for (uint32_t p = 0; p < all.count && !arena->failed; p++) {
        wm_piece_group lone = {.pieces = {1, &all.pieces[p]}};
        wm_join_groups(arena, group_for(weapon, &lone), &lone);
    }
    if (!weapon->gun.carrier && !arena->failed)
        choose_gun(weapon);
    for (wm_piece_group *group = weapon->groups; group < weapon->groups + weapon->group_count; group++)
        if (group->is_chosen && group->pieces.count > 0)
            group->carrier = carrier_of(weapon, group);
    return arena->failed ? wm_out_of_memory(err) : WM_OK;
}
