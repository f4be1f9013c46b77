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
        part->motion = (wm_motion){WM_WEAPON_PART, bit};
    return part;
}

static wm_status add_defined_weapon(wm_character *character, const wm_weapon_file *defined, wm_error *err)
{
    wm_lookup *lookup = &character->lookup;
    if (!defined->hands)
        return wm_fail(err, WM_ERR_DAMAGED, "%s: the weapon names no handsModel", defined->path);
    character->name = wm_path_stem(&lookup->arena, defined->path);
    wm_status status = wm_character_add_root(character, "hand", defined->hands->text, (wm_motion){WM_WHOLE, 0}, err);
    if (status != WM_OK)
        return wm_fail_in(err, status, wm_print(&lookup->arena, "%s:%u", defined->path, defined->hands->line));
    character->clips = wm_clips_named_by(lookup, defined->clips, WM_CLIP_LIST_WEAPON);

    const wm_part *hand = character->parts, *weapon = NULL;
    if (defined->model)
        weapon = attach_moving(character, hand, "tag_weapon", WM_WEAPON_ITSELF, defined->model->text, defined->model);
    for (uint32_t bit = 0; bit < WM_WEAPON_ITSELF; bit++) {
        const wm_weapon_link *link = &defined->links[bit];
        if (link->model)
            attach_moving(character, hand, link->tag ? link->tag->text : "tag_barrel", bit, link->model->text,
                          link->model);
    }
    if (defined->flash)
        attach_flash(character, weapon, defined->flash->text, defined->flash);
    return WM_OK;
}

static const char *model_named(wm_lookup *lookup, const char *base, const char *suffix)
{
    return wm_find_model(lookup, wm_print(&lookup->arena, "%s%s.md3", base, suffix)).path;
}

/* RTCW's hand carries the barrels. In Quake 3, and in third person, the weapon does. */
static void attach_barrels(wm_character *character, const char *base, const wm_part *hand, const wm_part *weapon)
{
    wm_lookup *lookup = &character->lookup;
    for (uint32_t bit = 0; bit < WM_WEAPON_ITSELF; bit++) {
        const char *suffix = bit ? wm_print(&lookup->arena, "_barrel%u", bit + 1) : "_barrel";
        const char *path = model_named(lookup, base, suffix), *tag = wm_print(&lookup->arena, "tag%s", suffix);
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
    wm_status status = hands ? wm_character_add_root(character, "hand", hands, (wm_motion){WM_WHOLE, 0}, err)
                             : wm_character_add_root(character, "weapon", model, (wm_motion){WM_STILL, 0}, err);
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
