/* Gathering the models and side files that a player, a weapon or a prop needs. */
#include "game/mod/mod.h"
#include "game/text/script.h"
#include "game/text/skin.h"
#include "game/text/text_edits.h"
#include "model/model.h"

#include <string.h>

static uint32_t take_at(wm_mod *mod, const char *path, const char *why, uint32_t leader)
{
    wm_found found = wm_find(&mod->lookup, path);
    return wm_mod_take(mod, &found, why, leader);
}

static uint32_t take_named(wm_mod *mod, const wm_token *name, const char *why)
{
    return name ? take_at(mod, name->text, why, WM_NO_FILE) : WM_NO_FILE;
}

/* The editor's model counts, even where the game has one of the other extension that would hide it. */
static uint32_t take_model(wm_mod *mod, const char *path)
{
    wm_arena *arena = &mod->lookup.arena;
    for (size_t f = 0; f < mod->edits->count; f++)
        if (wm_is_model_path(mod->edits->files[f].path) &&
            wm_names_model(arena, &(wm_token){.text = mod->edits->files[f].path}, path))
            return take_at(mod, mod->edits->files[f].path, "a model", WM_NO_FILE);
    wm_found found = wm_find_model(&mod->lookup, path);
    return wm_mod_take(mod, &found, "a model", WM_NO_FILE);
}

/* Takes each file of a folder, the editor's too, whose name starts and ends like this. */
static bool take_matching(wm_mod *mod, const char *start, const char *ending, const char *why, uint32_t leader)
{
    wm_arena *arena = &mod->lookup.arena;
    const char *folder = wm_path_folder(arena, start);
    wm_listing files = wm_list_named(&mod->lookup, folder, wm_path_name(start), ending);
    bool has_any = false;
    bool is_only_editors = mod->skin != NULL; /* A new skin needs neither the other skins nor their icons. */
    for (size_t f = is_only_editors ? files.count : 0; f < files.count + mod->edits->count; f++) {
        const char *path = f < files.count ? files.files[f].path : mod->edits->files[f - files.count].path;
        if (wm_starts_with(path, start) && wm_ends_with(path, ending) &&
            wm_same_path(wm_path_folder(arena, path), folder))
            has_any |= take_at(mod, path, why, leader) != WM_NO_FILE;
    }
    return has_any;
}

static bool take_skins_named_after(wm_mod *mod, const char *model_path, uint32_t model)
{
    const char *start = wm_print(&mod->lookup.arena, "%s_", wm_path_without_extension(&mod->lookup.arena, model_path));
    return take_matching(mod, start, ".skin", "a skin", model);
}

static void set_skinned(wm_mod *mod, uint32_t model, bool is_skinned)
{
    if (model != WM_NO_FILE)
        mod->files[model].is_skinned |= is_skinned;
}

/* ---- Players ---- */

static void take_accessory(wm_mod *mod, const wm_token *value)
{
    if (mod->kind == WM_MOD_ET_PLAYER) {
        uint32_t next = mod->file_count;
        uint32_t model = take_model(mod, value->text);
        if (model == next)
            take_skins_named_after(mod, value->text, model);
        return;
    }
    wm_accessory accessory = wm_accessory_named(&mod->lookup, mod->old_home, value);
    take_model(mod, accessory.path);
    if (accessory.skin.path)
        take_at(mod, accessory.skin.path, "a skin", WM_NO_FILE);
}

/* Goes through the skins gathered so far. An accessory's own skin attaches nothing more. */
static void take_attached_models(wm_mod *mod)
{
    for (uint32_t f = 0, count = mod->file_count; f < count; f++) {
        wm_side_file text = wm_mod_text_of(&mod->files[f]);
        wm_skin skin = wm_ends_with(text.path, ".skin") ? wm_skin_parse(&mod->lookup, &text) : (wm_skin){0};
        for (const wm_skin_entry *entry = skin.entries; entry && entry < skin.entries + skin.count; entry++)
            if (entry->kind == WM_SKIN_MODEL && wm_token_is(entry->key, "md3_part"))
                set_skinned(mod, take_model(mod, wm_path_join(&mod->lookup.arena, mod->old_home, entry->value->text)),
                            true);
            else if (entry->kind == WM_SKIN_MODEL)
                take_accessory(mod, entry->value);
    }
}

/* Quake 3 keeps some heads in a folder of their own, which it finds by the player's name. */
static void take_shared_head(wm_mod *mod)
{
    wm_arena *arena = &mod->lookup.arena;
    const char *name = wm_path_name(mod->old_home), *folder = wm_print(arena, "models/players/heads/%s", name);
    uint32_t first = mod->file_count, head = take_model(mod, wm_print(arena, "%s/%s.md3", folder, name));
    if (head == WM_NO_FILE)
        return;
    set_skinned(mod, head, true);
    take_matching(mod, wm_print(arena, "%s/head_", folder), ".skin", "a skin", WM_NO_FILE);
    take_matching(mod, wm_print(arena, "%s/icon_", folder), ".tga", "an icon", WM_NO_FILE);
    for (uint32_t f = first; mod->is_renamed && f < mod->file_count; f++)
        wm_mod_move(mod, &mod->files[f],
                    wm_path_join(arena, mod->home, f == head ? "head.md3" : wm_path_name(mod->files[f].path)));
}

/* A player under a new name would otherwise speak with the default voice. */
static void take_sounds(wm_mod *mod)
{
    wm_arena *arena = &mod->lookup.arena;
    uint32_t first = mod->file_count;
    take_matching(mod, wm_print(arena, "sound/player/%s/", wm_path_name(mod->old_home)), "", "a sound", WM_NO_FILE);
    for (uint32_t f = first; f < mod->file_count; f++)
        wm_mod_move(mod, &mod->files[f],
                    wm_print(arena, "sound/player/%s/%s", wm_path_name(mod->home), wm_path_name(mod->files[f].path)));
}

static uint32_t file_in_old_home(wm_mod *mod, const char *name)
{
    return wm_mod_file_at(mod, wm_path_join(&mod->lookup.arena, mod->old_home, name));
}

static const char *first_skin_of_legs(wm_mod *mod)
{
    for (uint32_t f = 0; f < mod->file_count; f++) {
        const char *name = wm_path_name(mod->files[f].path);
        if (wm_starts_with(name, "lower_") && wm_ends_with(name, ".skin"))
            return wm_path_stem(&mod->lookup.arena, name + strlen("lower_"));
    }
    return NULL;
}

/* Quake 3's "model NAME" needs a default skin, and some players have only the two of the teams. */
static void add_default_skin(wm_mod *mod)
{
    static const char *const files[][2] = {{"lower", "skin"}, {"upper", "skin"}, {"head", "skin"}, {"icon", "tga"}};
    wm_arena *arena = &mod->lookup.arena;
    const char *skin = first_skin_of_legs(mod);
    if (!skin || file_in_old_home(mod, "animation.cfg") == WM_NO_FILE ||
        file_in_old_home(mod, "lower_default.skin") != WM_NO_FILE)
        return;
    for (size_t f = 0; f < WM_COUNT_OF(files); f++) {
        uint32_t number = file_in_old_home(mod, wm_print(arena, "%s_%s.%s", files[f][0], skin, files[f][1]));
        if (number == WM_NO_FILE)
            continue;
        const wm_mod_file *file = &mod->files[number];
        const char *name = wm_print(arena, "%s_default.%s", files[f][0], files[f][1]);
        wm_mod_put(mod, wm_path_join(arena, mod->old_home, name), file->data, file->size, file->why, WM_NO_FILE);
    }
    wm_warn(&mod->lookup.warnings, "the player has no default skin, so its skin \"%s\" was copied to make one", skin);
}

static void gather_player(wm_mod *mod)
{
    static const char *const skeletal_parts[] = {"body.mds", "head.md3", NULL};
    static const char *const halves[] = {"lower.md3", "upper.md3", "head.md3", "spinner.md3", NULL};
    static const char *const side_files[][2] = {{"animation.cfg", "the clip list"},
                                                {"wolfanim.cfg", "the clip list"},
                                                {"wolfanim.script", "the script that chooses clips"},
                                                {"gibs.cfg", "the list of gibs"}};
    wm_arena *arena = &mod->lookup.arena;
    for (const char *const *part = wm_ends_with(mod->path, ".mds") ? skeletal_parts : halves; *part; part++) {
        const char *path = wm_path_join(arena, mod->old_home, *part);
        uint32_t model = take_model(mod, path);
        set_skinned(mod, model, take_skins_named_after(mod, path, WM_NO_FILE));
    }
    if (!wm_find_model(&mod->lookup, wm_path_join(arena, mod->old_home, "head.md3")).path)
        take_shared_head(mod);
    wm_mod_replace_old_skins(mod);
    take_attached_models(mod);
    for (size_t f = 0; f < WM_COUNT_OF(side_files); f++)
        take_at(mod, wm_path_join(arena, mod->old_home, side_files[f][0]), side_files[f][1], WM_NO_FILE);
    take_matching(mod, wm_path_join(arena, mod->old_home, "icon_"), ".tga", "an icon", WM_NO_FILE);
    if (wm_is_model_path(mod->chosen_path))
        take_at(mod, mod->chosen_path, "a model", WM_NO_FILE);
    if (mod->is_renamed) {
        add_default_skin(mod);
        take_sounds(mod);
    }
}

static void take_clip_list(wm_mod *mod, const wm_clip_table *list)
{
    for (uint32_t f = 0; f < list->files.count; f++)
        take_at(mod, list->files.files[f].path, "a clip list", WM_NO_FILE);
    for (uint32_t c = 0; c < list->count; c++)
        if (list->clips[c].mdx && (c == 0 || list->clips[c].mdx != list->clips[c - 1].mdx))
            take_at(mod, list->clips[c].mdx, "an animation", WM_NO_FILE);
}

static void take_skinned_model(wm_mod *mod, const char *path)
{
    uint32_t model = take_model(mod, path);
    if (model != WM_NO_FILE)
        set_skinned(mod, model, take_skins_named_after(mod, path, model));
}

static void gather_et_player(wm_mod *mod)
{
    take_skinned_model(mod, mod->model_path);
    wm_char_file character = {0};
    uint32_t definition = wm_ends_with(mod->path, ".char")
                              ? take_at(mod, mod->path, "the character's definition", WM_NO_FILE)
                              : WM_NO_FILE;
    if (definition != WM_NO_FILE) {
        wm_side_file text = wm_mod_text_of(&mod->files[definition]);
        character = wm_char_file_parse(&mod->lookup, &text);
    }
    if (character.head)
        set_skinned(mod, take_model(mod, character.head->text), character.head_skin != NULL);
    if (character.corpse)
        take_skinned_model(mod, character.corpse->text);
    take_named(mod, character.head_skin, "a skin");
    take_named(mod, character.head_clips, "a clip list");
    take_named(mod, character.script, "the script that chooses clips");
    wm_mod_replace_old_skins(mod);
    take_attached_models(mod);
    const char *mdx;
    wm_clip_table group = wm_clips_of_mesh(&mod->lookup, mod->model_path, &character, &mdx);
    take_clip_list(mod, &group);
    if (mdx)
        take_at(mod, mdx, "an animation", WM_NO_FILE);
}

/* ---- Weapons ---- */

static const wm_token *block_named(const wm_token *token, const char *name, const char *stop)
{
    for (; token->kind != WM_TOKEN_END && !(stop && wm_token_is(token, stop)); token++)
        if (wm_token_is(token, name) && wm_token_is_punctuation(token + 1, '{'))
            return token + 1;
    return NULL;
}

/* The game loads only the parts that the .weap lists, so each new _barrelN of the editor's gets an entry. */
static wm_status list_new_parts(wm_mod *mod, wm_mod_file *file, const wm_weapon_file *weapon, wm_error *err)
{
    wm_arena *arena = &mod->lookup.arena;
    wm_text_edits edits = {arena, .file = wm_mod_text_of(file)};
    const wm_token *view = block_named(wm_tokenise(&mod->lookup, &edits.file, "{}"), "firstPerson", NULL);
    const wm_token *links = view ? block_named(view, "weaponLink", "thirdPerson") : NULL;
    for (size_t f = 0; view && f < mod->edits->count; f++) {
        const char *path = mod->edits->files[f].path;
        wm_motion motion = wm_is_model_path(path) ? wm_weapon_name_of(arena, path).motion : WM_MOTION_STILL;
        uint32_t part = motion - WM_MOTION_WEAPON_PART;
        bool is_listed = motion < WM_MOTION_WEAPON_PART || weapon->parts[part].model;
        for (size_t p = 0; p < WM_COUNT_OF(weapon->parts); p++)
            is_listed |= wm_names_model(arena, weapon->parts[p].model, path);
        if (is_listed)
            continue;
        const char *entry =
            wm_print(arena, "part %u { tag \"tag%s\" model \"%s\" }", part, wm_weapon_part_suffix(arena, part), path);
        const wm_token *brace = links ? links : view;
        wm_add_line_after(&edits, brace->start, brace->end,
                          wm_print(arena, links ? "\t%s" : "\tweaponLink { %s }", entry));
    }
    wm_side_file edited;
    wm_status status = wm_apply_text_edits(&edits, &edited, err);
    file->data = edited.text;
    file->size = edited.size;
    return status;
}

static wm_status gather_defined_weapon(wm_mod *mod, wm_error *err)
{
    uint32_t definition = take_at(mod, mod->path, "the weapon's definition", WM_NO_FILE);
    if (definition == WM_NO_FILE)
        return WM_OK;
    wm_side_file text = wm_mod_text_of(&mod->files[definition]);
    wm_weapon_file weapon = wm_weapon_file_parse(&mod->lookup, &text);
    take_skinned_model(mod, mod->model_path);
    take_named(mod, weapon.clips, "the clip list");
    for (const wm_weapon_part *part = weapon.parts; part < weapon.parts + WM_COUNT_OF(weapon.parts); part++) {
        if (part->model)
            take_model(mod, part->model->text);
        for (wm_team team = 0; team < WM_TEAM_COUNT; team++)
            take_named(mod, part->skins[team], "a skin");
    }
    const wm_token *others[] = {weapon.flash, weapon.mods[WM_MOD_SCOPE], weapon.mods[WM_MOD_SILENCER]};
    for (size_t o = 0; o < WM_COUNT_OF(others); o++)
        if (others[o] && wm_is_model_path(others[o]->text))
            take_model(mod, others[o]->text);
    return list_new_parts(mod, &mod->files[definition], &weapon, err);
}

static void gather_named_weapon(wm_mod *mod)
{
    static const char *const suffixes[] = {"", "_flash", "_scope", WM_SEVENTH_PART_SUFFIX};
    wm_arena *arena = &mod->lookup.arena;
    const char *base = wm_weapon_name_of(arena, mod->path).base;
    take_skinned_model(mod, wm_print(arena, "%s_hand.md3", base));
    for (size_t s = 0; s < WM_COUNT_OF(suffixes); s++)
        take_model(mod, wm_print(arena, "%s%s.md3", base, suffixes[s]));
    for (uint32_t part = 0; part < WM_MOST_WEAPON_PARTS; part++)
        take_model(mod, wm_print(arena, "%s%s.md3", base, wm_weapon_part_suffix(arena, part)));
    take_at(mod, wm_path_beside(arena, base, "weapon.cfg"), "the clip list", WM_NO_FILE);
}

/* ---- The whole ---- */

static bool move_alike(const wm_model *a, const wm_model *b)
{
    const wm_skeleton *one = &a->skeleton, *other = &b->skeleton;
    bool is_same = a->frame_count == b->frame_count && one->bone_count == other->bone_count && one->bone_count > 0 &&
                   one->torso_parent == other->torso_parent;
    for (uint32_t bone = 0; is_same && bone < one->bone_count; bone++)
        is_same = one->bones[bone].parent == other->bones[bone].parent &&
                  one->bones[bone].parent_distance == other->bones[bone].parent_distance &&
                  one->bones[bone].torso_weight == other->bones[bone].torso_weight;
    for (uint32_t f = 0; is_same && f < a->frame_count; f++)
        is_same = wm_distance_squared(a->frames[f].root, b->frames[f].root) == 0;
    return is_same &&
           memcmp(one->poses, other->poses, (size_t)a->frame_count * one->bone_count * sizeof *one->poses) == 0;
}

/* An MDX holds the bounds of every mesh that it poses. Fitting those to one new mesh would cull the others wrongly. */
static wm_status keep_shared_mdx(wm_mod *mod, uint32_t number, wm_error *err)
{
    wm_found found = wm_find_in(mod, &mod->sources, mod->files[number].path);
    wm_model *edited = NULL, *shared = NULL;
    wm_status status = found.path ? wm_mod_read_model(&mod->files[number], &edited, err) : WM_OK;
    if (edited && wm_found_load(&mod->lookup, &found, &shared, NULL) == WM_ERR_MEMORY)
        status = wm_out_of_memory(err);
    if (shared && move_alike(edited, shared)) {
        mod->files[number].is_edited = false;
        status = wm_mod_store_model(mod, number, shared, err);
        shared = NULL;
    }
    wm_model_free(edited);
    wm_model_free(shared);
    return status;
}

/* A new player may be like one from the game's other mode. */
static wm_status adapt_script(wm_mod *mod, wm_error *err)
{
    uint32_t number = file_in_old_home(mod, "wolfanim.script");
    if (number == WM_NO_FILE || !(mod->flags & WM_MOD_NEW_MESHES) || !wm_rules_of(mod->engine)->script.movements)
        return WM_OK;
    wm_mod_file *file = &mod->files[number];
    wm_side_file text = wm_mod_text_of(file);
    wm_status status = wm_script_adapt(&mod->lookup, &text, mod->engine, err);
    if (text.size != file->size)
        wm_warn(&mod->lookup.warnings,
                "%s is for the game's other mode, so the weapons, movements and choices that %s cannot take were left "
                "out of the new player's script",
                file->path, wm_rules_of(mod->engine)->title);
    file->data = text.text;
    file->size = text.size;
    return status;
}

wm_status wm_mod_gather(wm_mod *mod, wm_error *err)
{
    wm_status status = WM_OK;
    if (mod->kind == WM_MOD_PLAYER) {
        gather_player(mod);
        status = adapt_script(mod, err);
    } else if (mod->kind == WM_MOD_ET_PLAYER) {
        gather_et_player(mod);
    } else if (wm_ends_with(mod->path, ".weap")) {
        status = gather_defined_weapon(mod, err);
    } else if (mod->kind == WM_MOD_WEAPON) {
        gather_named_weapon(mod);
    } else {
        uint32_t model = take_at(mod, mod->path, "a model", WM_NO_FILE);
        take_skins_named_after(mod, mod->path, model);
    }
    for (size_t f = 0; f < mod->edits->count; f++)
        take_at(mod, mod->edits->files[f].path, wm_is_model_path(mod->edits->files[f].path) ? "a model" : "a side file",
                WM_NO_FILE);
    for (uint32_t f = 0; f < mod->file_count && status == WM_OK; f++)
        if (mod->files[f].is_edited && wm_ends_with(mod->files[f].path, ".mdx"))
            status = keep_shared_mdx(mod, f, err);
    return status;
}
