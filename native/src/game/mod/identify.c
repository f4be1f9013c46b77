/* What a mod is of: a player, a weapon or a prop, and where it lives. */
#include "game/mod/mod.h"

#include <string.h>

static bool has_model(wm_mod *mod, const char *path)
{
    return wm_find_model(&mod->lookup, path).path != NULL;
}

static const char *player_model_beside(wm_mod *mod, const char *path)
{
    wm_arena *arena = &mod->lookup.arena;
    const char *stem = wm_model_stem(arena, path), *folder = wm_character_folder(arena, path);
    bool is_half = wm_starts_with(stem, "lower") || wm_starts_with(stem, "upper");
    bool is_accessory = strlen(folder) < strlen(wm_path_folder(arena, path));
    if (!is_half && !is_accessory && !wm_starts_with(stem, "head") && !wm_starts_with(stem, "body"))
        return NULL;
    const char *body = wm_find(&mod->lookup, wm_path_join(arena, folder, "body.mds")).path;
    const char *legs = wm_find_model(&mod->lookup, wm_path_join(arena, folder, "lower.md3")).path;
    return body && !(is_half && legs) ? body : legs;
}

static bool identify_et_player(wm_mod *mod)
{
    wm_side_file text = wm_ends_with(mod->path, ".char") ? wm_side_file_at(&mod->lookup, mod->path) : (wm_side_file){0};
    wm_char_file file =
        text.path ? wm_char_file_parse(&mod->lookup, &text) : wm_char_file_with(&mod->lookup, mod->path, NULL);
    if (!file.mesh && !wm_ends_with(mod->path, ".mdm"))
        return false;
    mod->kind = WM_MOD_ET_PLAYER;
    mod->model_path = file.mesh ? file.mesh->text : mod->path;
    mod->path = file.mesh ? file.path : mod->path;
    return true;
}

static bool has_weapon_parts(wm_mod *mod, const char *base)
{
    static const char *const suffixes[] = {"_hand", "_flash", "_barrel"};
    for (size_t s = 0; s < WM_COUNT_OF(suffixes); s++)
        if (has_model(mod, wm_print(&mod->lookup.arena, "%s%s.md3", base, suffixes[s])))
            return true;
    return false;
}

static bool identify_weapon(wm_mod *mod)
{
    wm_arena *arena = &mod->lookup.arena;
    wm_side_file text = wm_ends_with(mod->path, ".weap") ? wm_side_file_at(&mod->lookup, mod->path) : (wm_side_file){0};
    wm_weapon_file file =
        text.path ? wm_weapon_file_parse(&mod->lookup, &text) : wm_weapon_file_with(&mod->lookup, mod->path);
    const char *base = wm_weapon_name_of(arena, mod->path).base;
    if (file.hands) {
        mod->path = file.path;
        mod->model_path = file.hands->text;
    } else if (!has_weapon_parts(mod, base)) {
        return false;
    }
    mod->kind = WM_MOD_WEAPON;
    return true;
}

static bool identify_player(wm_mod *mod)
{
    const char *model = player_model_beside(mod, mod->path);
    if (!model)
        return false;
    mod->kind = WM_MOD_PLAYER;
    mod->path = mod->model_path = model;
    return true;
}

/* ---- The home ---- */

/* An editor may have given the main model a path in another folder, which moves the whole player there. */
static const char *folder_given_by_editor(wm_mod *mod)
{
    if (mod->kind < WM_MOD_PLAYER || wm_package_find(mod->edits, mod->model_path))
        return NULL;
    for (const wm_package_file *file = mod->edits->files; file && file < mod->edits->files + mod->edits->count; file++)
        if (wm_same_path(wm_path_name(file->path), wm_path_name(mod->model_path)))
            return wm_path_folder(&mod->lookup.arena, file->path);
    return NULL;
}

/* Files are gathered where they were, so those that the editor has moved already go back there for now. */
static const char *path_in_old_home(wm_mod *mod, const char *path)
{
    wm_arena *arena = &mod->lookup.arena;
    const char *prefix = wm_path_join(arena, mod->given_folder, "");
    return wm_starts_with(path, prefix) ? wm_path_join(arena, mod->old_home, path + strlen(prefix)) : path;
}

static const char *editors_model(const wm_mod *mod)
{
    for (size_t f = 0; f < mod->edits->count; f++)
        if (wm_is_model_path(mod->edits->files[f].path))
            return mod->edits->files[f].path;
    return NULL;
}

/* A model from outside any game has no game path yet. An editor chooses its own. */
static bool is_homeless(const wm_mod *mod)
{
    return !*mod->old_home && mod->edits->count == 0 && mod->kind != WM_MOD_WEAPON;
}

static const char *name_for_homeless(wm_mod *mod)
{
    wm_arena *arena = &mod->lookup.arena;
    const char *name = mod->kind == WM_MOD_PLAYER ? wm_player_name(mod->game, "") : wm_path_stem(arena, mod->path);
    const char *plain = wm_plain_name(arena, name);
    return wm_print(arena, "%.*s", WM_LONGEST_PROP_NAME, *plain ? plain : "mod");
}

static wm_status choose_home(wm_mod *mod, wm_error *err)
{
    wm_arena *arena = &mod->lookup.arena;
    /* A prop is one model, so the editor's model is the prop, whatever path it was given. */
    if (mod->kind == WM_MOD_PROP && !wm_package_find(mod->edits, mod->path) && editors_model(mod))
        mod->path = mod->model_path = editors_model(mod);
    mod->model_path = wm_print(arena, "%s", mod->model_path);
    mod->path = wm_print(arena, "%s", mod->path);
    mod->home = mod->old_home = wm_path_folder(arena, mod->model_path);
    mod->given_folder = folder_given_by_editor(mod);
    if (is_homeless(mod) && !mod->name)
        mod->name = name_for_homeless(mod);
    bool is_player = mod->kind >= WM_MOD_PLAYER;
    const char *own_name = is_player ? wm_path_name(mod->old_home) : wm_path_stem(arena, mod->path);
    if (mod->kind == WM_MOD_WEAPON && wm_is_model_path(mod->path))
        own_name = wm_path_name(wm_weapon_name_of(arena, mod->path).base);
    if (mod->name && mod->kind == WM_MOD_WEAPON)
        wm_warn(&mod->lookup.warnings,
                "the game finds a weapon by a fixed path, so this mod replaces %s, and \"%s\" names only its shaders",
                own_name, mod->name);
    else if (mod->name && (is_homeless(mod) || !wm_same_path(mod->name, own_name)))
        mod->home = wm_print(arena, "models/%s/%s", is_player ? "players" : "mapobjects", mod->name);
    else if (mod->given_folder)
        mod->home = mod->given_folder;
    mod->is_renamed = !wm_same_path(mod->home, mod->old_home) ||
                      (mod->kind == WM_MOD_PROP && mod->name && !wm_same_path(mod->name, own_name));
    if (!mod->name)
        mod->name = wm_plain_name(arena, is_player ? wm_path_name(mod->home) : own_name);
    if (!*mod->name)
        mod->name = "mod";
    return mod->given_folder ? wm_mod_rename_edits(mod, path_in_old_home, err) : WM_OK;
}

wm_status wm_mod_identify(wm_mod *mod, wm_error *err)
{
    wm_found found = wm_find_named_model(&mod->lookup, mod->path);
    if (!found.path) {
        /* A player's folder stands for the player. */
        const char *model = player_model_beside(mod, wm_path_join(&mod->lookup.arena, mod->path, "body"));
        found = wm_find(&mod->lookup, model ? model : wm_path_join(&mod->lookup.arena, mod->path, "body.mdm"));
    }
    /* If the game is gone, there is still what the editor has. */
    if (!found.path && editors_model(mod))
        found.path = editors_model(mod);
    if (!found.path)
        return wm_fail(err, WM_ERR_NOT_FOUND, "%s: there is no such model; check the game folder", mod->path);
    mod->path = mod->model_path = mod->chosen_path = wm_print(&mod->lookup.arena, "%s", found.path);
    if (!identify_player(mod) && !identify_et_player(mod) && !identify_weapon(mod) && !wm_is_model_path(mod->path))
        return wm_fail(err, WM_ERR_ARGUMENT, "%s: this file names no model; choose a model, a .char or a .weap",
                       mod->path);
    return choose_home(mod, err);
}
