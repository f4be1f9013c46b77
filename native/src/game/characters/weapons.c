/* How the games put a weapon together: in first person on a hand that is nothing but tags, or else by itself. */
#include "game/characters/character.h"

static void attach_flash(wm_character *character, const wm_part *weapon, const char *path, const wm_token *source)
{
    wm_part *flash = wm_character_attach(character, weapon, "tag_flash", "flash", path, source);
    if (flash)
        flash->hidden = true;
}

static wm_part *attach_moving(wm_character *character, const wm_part *parent, const char *tag, uint32_t bit,
                              const char *path, const wm_token *source)
{
    wm_part *part =
        wm_character_attach(character, parent, tag, bit == WM_WEAPON_ITSELF ? "weapon" : "barrel", path, source);
    if (part)
        part->motion = wm_motion_of_part(bit);
    return part;
}

/* ---- Skins ---- */

/* RealRTCW gives the weapon and its parts the skin HAND_MAP.skin of the map that is played. */
static void apply_hand_skin(wm_character *character)
{
    wm_lookup *lookup = &character->lookup;
    wm_skin_choices skins = wm_skins_named_after(lookup, character->parts->path);
    if (skins.count == 0)
        return;
    const char *path = wm_character_choose_skin(character, &character->skin, skins);
    bool is_needed = character->skin.wanted != NULL;
    for (const wm_part *part = character->parts; part < character->parts + character->part_count; part++)
        is_needed |= wm_motion_mask(part->motion) && !part->skin.path && !wm_part_needs_no_skin(lookup, part);
    if (!is_needed) {
        character->skin.name = NULL;
        return;
    }
    wm_skin skin = wm_skin_load(lookup, path);
    for (wm_part *part = character->parts; part < character->parts + character->part_count; part++)
        if (wm_motion_mask(part->motion))
            part->skin = skin;
}

static wm_team choose_team(wm_character *character, const wm_weapon_file *defined)
{
    static const char *team_names[] = {"allied", "axis"};
    bool has_teams = false;
    for (const wm_weapon_part *part = defined->parts; part < defined->parts + WM_COUNT_OF(defined->parts); part++)
        has_teams |= part->skins[WM_TEAM_ALLIED] || part->skins[WM_TEAM_AXIS];
    if (!has_teams)
        return WM_TEAM_NONE;
    /* A team's name stands for a skin on each part, so it has no one path. */
    wm_skin_choices teams = {WM_COUNT_OF(team_names), team_names, team_names};
    wm_character_choose_skin(character, &character->skin, teams);
    return wm_contains(character->skin.name, "axis") ? WM_TEAM_AXIS : WM_TEAM_ALLIED;
}

/* ---- Weapons that a .weap defines ---- */

static wm_part *attach_defined(wm_character *character, const wm_weapon_file *defined, uint32_t number, wm_team team)
{
    const wm_weapon_part *wanted = &defined->parts[number];
    if (!wanted->model)
        return NULL;
    const char *tag = wanted->tag ? wanted->tag->text : "tag_barrel";
    wm_part *part = attach_moving(character, character->parts, number == WM_WEAPON_ITSELF ? "tag_weapon" : tag, number,
                                  wanted->model->text, wanted->model);
    const wm_token *skin = wanted->skins[team] ? wanted->skins[team] : wanted->skins[WM_TEAM_NONE];
    if (part && skin)
        part->skin = wm_skin_load(&character->lookup, skin->text);
    if (part && skin && !part->skin.path)
        wm_mistake(&character->lookup, skin, "there is no skin %s that names a surface", skin->text);
    return part;
}

/* The games' code, and not the file, says which weapons carry their first modModels, and on which tag. */
static const struct {
    const char *weapon, *role, *tag;
    uint32_t mod;
    bool is_on_hand;
} mods[] = {
    {"k43", "scope", "tag_scope", WM_MOD_SCOPE, false},
    {"k43", "silencer", "tag_flash", WM_MOD_SILENCER, false},
    {"m1_garand_s", "scope", "tag_scope2", WM_MOD_SCOPE, false},
    {"m1_garand_s", "silencer", "tag_flash", WM_MOD_SILENCER, false},
    {"kar98", "grenade", "tag_scope", WM_MOD_SCOPE, true},
    {"gpg40", "grenade", "tag_scope", WM_MOD_SCOPE, true},
    {"m1_garand", "grenade", "tag_scope", WM_MOD_SCOPE, true},
    {"m1garand", "grenade", "tag_scope", WM_MOD_SCOPE, true},
    {"m7", "grenade", "tag_scope", WM_MOD_SCOPE, true},
    {"mauser", "scope", "tag_scope", WM_MOD_SCOPE, true},
    {"delisle", "scope", "tag_scope", WM_MOD_SCOPE, true},
    {"m1941", "scope", "tag_scope", WM_MOD_SCOPE, true},
};

bool wm_weapon_carries_mod(const char *weapon, uint32_t mod)
{
    for (size_t m = 0; m < WM_COUNT_OF(mods); m++)
        if (mods[m].mod == mod && wm_equal_ignoring_case(weapon, mods[m].weapon))
            return true;
    return false;
}

static void attach_mods(wm_character *character, const wm_weapon_file *defined, const wm_part *weapon)
{
    for (size_t m = 0; m < WM_COUNT_OF(mods); m++) {
        const wm_token *model = defined->mods[mods[m].mod];
        if (!model || !wm_equal_ignoring_case(character->name, mods[m].weapon))
            continue;
        const wm_part *carrier = mods[m].is_on_hand ? character->parts : weapon;
        wm_part *part = wm_character_attach(character, carrier, mods[m].tag, mods[m].role, model->text, model);
        if (part)
            part->hidden = wm_equal_ignoring_case(part->role, "grenade");
    }
}

static wm_status add_defined_weapon(wm_character *character, const wm_weapon_file *defined, wm_error *err)
{
    wm_lookup *lookup = &character->lookup;
    if (!defined->hands)
        return wm_fail(err, WM_ERR_DAMAGED, "%s: the weapon names no handsModel", defined->path);
    character->name = wm_path_stem(&lookup->arena, defined->path);
    wm_status status = wm_character_add_root(character, "hand", defined->hands->text, WM_MOTION_WHOLE, err);
    if (status != WM_OK)
        return wm_fail_in(err, status, wm_print(&lookup->arena, "%s:%u", defined->path, defined->hands->line));
    character->clips = wm_clips_named_by(lookup, defined->clips, WM_CLIP_LIST_WEAPON);

    wm_team team = choose_team(character, defined);
    const wm_part *weapon = attach_defined(character, defined, WM_WEAPON_ITSELF, team);
    for (uint32_t part = 0; part < WM_MOST_WEAPON_PARTS; part++)
        attach_defined(character, defined, part, team);
    if (defined->flash)
        attach_flash(character, weapon, defined->flash->text, defined->flash);
    attach_mods(character, defined, weapon);
    if (team == WM_TEAM_NONE)
        apply_hand_skin(character);
    return WM_OK;
}

/* ---- Weapons whose parts are found by name ---- */

static const char *model_named(wm_lookup *lookup, const char *base, const char *suffix)
{
    return wm_find_model(lookup, wm_print(&lookup->arena, "%s%s.md3", base, suffix)).path;
}

/* RTCW's hand carries the barrels. In Quake 3, and in third person, the weapon does. */
static void attach_barrels(wm_character *character, const char *base, const wm_part *hand, const wm_part *weapon)
{
    wm_lookup *lookup = &character->lookup;
    for (uint32_t bit = 0; bit < WM_MOST_WEAPON_PARTS; bit++) {
        const char *suffix = wm_weapon_part_suffix(&lookup->arena, bit);
        const char *tag = wm_print(&lookup->arena, "tag%s", suffix);
        const char *path = bit == WM_SEVENTH_PART ? model_named(lookup, base, WM_SEVENTH_PART_SUFFIX) : NULL;
        path = path ? path : model_named(lookup, base, suffix);
        bool weapon_has_tag = weapon && wm_part_tag(weapon, tag) >= 0,
             hand_has_tag = hand && wm_part_tag(hand, tag) >= 0;
        if (path && (weapon_has_tag || hand_has_tag))
            attach_moving(character, hand_has_tag && (character->clips.path || !weapon_has_tag) ? hand : weapon, tag,
                          bit, path, NULL);
        else if (path)
            wm_warn(&lookup->warnings, "%s: this part is left out, as the weapon has no %s", path, tag);
    }
}

static wm_status add_named_weapon(wm_character *character, const char *base, wm_error *err)
{
    wm_lookup *lookup = &character->lookup;
    const char *hands = model_named(lookup, base, "_hand"), *model = model_named(lookup, base, "");
    const char *flash = model_named(lookup, base, "_flash");
    if (!hands && !(model && (flash || model_named(lookup, base, "_barrel"))))
        return WM_OK;
    character->name = wm_path_name(base);
    wm_status status = hands ? wm_character_add_root(character, "hand", hands, WM_MOTION_WHOLE, err)
                             : wm_character_add_root(character, "weapon", model, WM_MOTION_STILL, err);
    if (status != WM_OK)
        return status;
    const wm_part *hand = hands ? character->parts : NULL, *weapon = character->parts;
    if (hand) {
        character->clips =
            wm_clip_table_load(lookup, wm_path_beside(&lookup->arena, base, "weapon.cfg"), WM_CLIP_LIST_WEAPON);
        weapon = attach_moving(character, hand, "tag_weapon", WM_WEAPON_ITSELF,
                               wm_print(&lookup->arena, "%s.md3", base), NULL);
    }
    attach_barrels(character, base, hand, weapon);
    if (flash)
        attach_flash(character, weapon, flash, NULL);
    const char *scope = model_named(lookup, base, "_scope");
    if (scope && weapon && wm_part_tag(weapon, "tag_scope") >= 0)
        wm_character_attach(character, weapon, "tag_scope", "scope", scope, NULL);
    if (hand)
        apply_hand_skin(character);
    return WM_OK;
}

wm_status wm_character_add_weapon(wm_character *character, const char *path, wm_error *err)
{
    wm_lookup *lookup = &character->lookup;
    wm_side_file file = wm_ends_with(path, ".weap") ? wm_side_file_at(lookup, path) : (wm_side_file){0};
    wm_weapon_file defined = file.path ? wm_weapon_file_parse(lookup, &file) : wm_weapon_file_with(lookup, path);
    character->kind = "weapon";
    if (defined.path)
        return add_defined_weapon(character, &defined, err);
    return add_named_weapon(character, wm_weapon_name_of(&lookup->arena, path).base, err);
}
