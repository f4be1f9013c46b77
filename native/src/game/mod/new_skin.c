/* A mod that adds one skin to a player, and leaves the player's other skins as they are. */
#include "game/mod/mod.h"

#include <string.h>

/* The game finds a part's skin as PART_SKIN.skin, in the player's own folder. */
static const char *path_in_new_skin(wm_mod *mod, const char *path)
{
    wm_arena *arena = &mod->lookup.arena;
    const char *name = wm_path_name(path), *end_of_part = strchr(name, '_');
    bool is_accessory = strlen(wm_character_folder(arena, path)) < strlen(wm_path_folder(arena, path));
    if (!wm_ends_with(path, ".skin") || !end_of_part || is_accessory)
        return path;
    return wm_print(arena, "%.*s_%s.skin", (int)(end_of_part - path), path, mod->skin);
}

wm_status wm_mod_name_new_skin(wm_mod *mod, wm_error *err)
{
    if (!mod->skin)
        return WM_OK;
    if (mod->kind != WM_MOD_PLAYER)
        return wm_fail(err, WM_ERR_ARGUMENT,
                       "%s: only a player of RTCW or Quake 3 can choose among skins; give the mod a new name instead",
                       mod->path);
    if (mod->is_renamed)
        return wm_fail(err, WM_ERR_ARGUMENT,
                       "%s: a mod is a new player or a new skin, but not both; leave one of the two names empty",
                       mod->path);
    mod->name = wm_print(&mod->lookup.arena, "%s_%s", mod->name, mod->skin);
    return wm_mod_rename_edits(mod, path_in_new_skin, err);
}

/* A copy of the player's own files would hide later changes to the mod that they came from. */
bool wm_mod_skin_needs(wm_mod *mod, const wm_mod_file *file)
{
    const char *stem = wm_path_stem(&mod->lookup.arena, file->written_path);
    bool is_named_after_skin = wm_starts_with(stem, wm_print(&mod->lookup.arena, "%s_", mod->skin)) ||
                               wm_ends_with(stem, wm_print(&mod->lookup.arena, "_%s", mod->skin));
    return is_named_after_skin || !wm_game_holds(mod, &mod->sources, file->written_path, file->data, file->size);
}

void wm_mod_warn_of_shared_models(wm_mod *mod)
{
    for (const wm_mod_file *file = mod->files; mod->skin && file < mod->files + mod->file_count; file++)
        if (wm_is_model_path(file->path) && wm_package_find(mod->edits, file->path) &&
            wm_find_in(mod, &mod->sources, file->path).path &&
            !wm_game_holds(mod, &mod->sources, file->path, file->data, file->size))
            wm_warn(&mod->lookup.warnings,
                    "%s has changed too, and every skin uses it; to keep the others as they are, give the mod a new "
                    "name instead",
                    file->path);
}
