#include "report/mod/overlay.h"

#include "base/system.h"
#include "game/files/search_order.h"

#include <string.h>

/* ---- Telling the mod from the base game ---- */

static bool is_base_folder(const char *folder)
{
    wm_engine engine;
    return wm_base_folder_named(wm_path_name(folder), &engine) != NULL;
}

/* The mod is the source itself, the folder that the source lies in, or the install folder above a base game. */
static bool is_from_mod(wm_overlay *mod, const wm_source *source)
{
    wm_arena *arena = &mod->lookup.arena;
    const char *folder = wm_source_folder(arena, source);
    return wm_is_same_place(source->path, mod->path) || wm_is_same_place(folder, mod->path) ||
           (is_base_folder(folder) && wm_is_same_place(wm_path_folder(arena, folder), mod->path));
}

static void mark_own_sources(wm_overlay *mod)
{
    wm_arena *arena = &mod->lookup.arena;
    const wm_game *game = mod->game;
    mod->owns_source = WM_NEW(arena, bool, game->source_count);
    for (uint32_t s = 0; mod->owns_source && s < game->source_count; s++) {
        mod->owns_source[s] = is_from_mod(mod, &game->sources[s]);
        mod->is_base_game |=
            mod->owns_source[s] && !game->sources[s].is_archive && is_base_folder(game->sources[s].path);
    }
}

/* An archive takes the place of the one of its name, such as an earlier export, when it is copied into the game. */
static bool is_replaced(wm_overlay *mod, const wm_source *source)
{
    return mod->is_archive && strcmp(wm_path_name(source->path), wm_path_name(mod->path)) == 0 &&
           !is_from_mod(mod, source);
}

static void drop_sources(wm_overlay *mod, wm_game *game, bool (*is_dropped)(wm_overlay *mod, const wm_source *source))
{
    uint32_t kept = 0;
    for (uint32_t s = 0; s < game->source_count; s++)
        if (!is_dropped(mod, &game->sources[s]))
            game->sources[kept++] = game->sources[s];
    game->source_count = kept;
}

/* Each game has a cache of its own, since games that share one must keep the sources that they were opened with. */
static wm_status open_game(wm_overlay *mod, const char *lower, const char *upper, wm_cache **cache, wm_game **game,
                           wm_error *err)
{
    wm_status status = wm_cache_create(cache, err);
    if (status == WM_OK)
        status = wm_cache_open_game(*cache, lower, upper, NULL, mod->engine, game, err);
    if (status == WM_OK)
        drop_sources(mod, *game, is_replaced);
    return status;
}

static wm_status open_base(wm_overlay *mod, const char *lower, const char *upper, wm_error *err)
{
    uint32_t own_count = 0;
    for (uint32_t s = 0; s < mod->game->source_count; s++)
        own_count += mod->owns_source[s];
    if (own_count == mod->game->source_count)
        return WM_OK;
    wm_status status = open_game(mod, lower, upper, &mod->base_cache, &mod->base, err);
    if (status == WM_OK)
        drop_sources(mod, mod->base, is_from_mod);
    return status;
}

bool wm_overlay_owns(const wm_overlay *mod, const wm_found *found)
{
    for (uint32_t s = 0; found->path && s < mod->game->source_count; s++)
        if (found->source == &mod->game->sources[s])
            return mod->owns_source[s];
    return false;
}

bool wm_overlay_has_files_in(const wm_overlay *mod, const char *folder)
{
    return wm_path_table_get(&mod->folders, folder) != NULL;
}

static void list_own_files(wm_overlay *mod)
{
    wm_arena *arena = &mod->lookup.arena;
    wm_listing all = wm_list(&mod->lookup, "", WM_BELOW_FOLDER, "");
    for (const wm_found *file = all.files; file && file < all.files + all.count; file++) {
        if (!wm_overlay_owns(mod, file))
            continue;
        WM_APPEND(arena, mod->files.files, mod->files.count, *file);
        mod->has_skeletal_models |= wm_format_is_skeletal(wm_format_of_path(file->path));
        const char *folder = wm_path_folder(arena, file->path);
        for (; *folder && !wm_overlay_has_files_in(mod, folder); folder = wm_path_folder(arena, folder))
            wm_path_table_set(&mod->folders, arena, folder, mod);
    }
}

/* ---- The engines that a mod may be for ---- */

static wm_engines engines_that_use(const char *path)
{
    if (wm_ends_with(path, "/animation.cfg"))
        return wm_engines_with_list(WM_CLIP_LIST_ANIMATION);
    if (wm_ends_with(path, "/wolfanim.cfg") || wm_ends_with(path, ".mds"))
        return wm_engines_with_list(WM_CLIP_LIST_WOLFANIM);
    return wm_ends_with(path, ".char") || wm_ends_with(path, ".mdm") ? wm_engines_with_list(WM_CLIP_LIST_GROUP) : 0;
}

/* With no engine named, the base game's folder decides, and failing that the kinds of file in the game. */
static wm_engines likely_engines(wm_overlay *mod)
{
    if (mod->engine != WM_ENGINE_ANY)
        return 1u << mod->engine;
    wm_engines found = 0;
    for (uint32_t s = 0; s < mod->game->source_count; s++)
        for (wm_engine engine = 1; engine < wm_engine_count(); engine++)
            found |= (wm_engines)wm_engine_runs_folder(engine, wm_path_name(mod->game->sources[s].path)) << engine;
    if (found)
        return found;
    wm_listing all = wm_list(&mod->lookup, "", WM_BELOW_FOLDER, "");
    for (size_t f = 0; f < all.count; f++)
        found |= engines_that_use(all.files[f].path);
    return found ? found : wm_engines_reading(WM_FORMAT_MD3);
}

/* ---- Opening ---- */

/* Gives the folder around an archive if that is a base game's, or a mod's beside one. Otherwise gives NULL. */
static const char *game_around(wm_overlay *mod)
{
    wm_arena *arena = &mod->lookup.arena;
    char folder[WM_PATH_SIZE];
    if (!wm_system_resolve(wm_path_beside(arena, mod->path, "."), folder))
        return NULL;
    bool is_in_game = is_base_folder(folder);
    for (wm_engine engine = 1; engine < wm_engine_count(); engine++)
        for (size_t b = 0; b < WM_MOST_BASE_FOLDERS && wm_rules_of(engine)->base_folders[b].name; b++) {
            const char *beside = wm_path_beside(arena, folder, wm_rules_of(engine)->base_folders[b].name);
            is_in_game |= wm_system_inspect(wm_path_join(arena, beside, "pak0.pk3"), NULL) == WM_PATH_FILE;
        }
    return is_in_game ? wm_print(arena, "%s", folder) : NULL;
}

wm_status wm_overlay_open(wm_overlay *mod, const char *path, const char *game_folder, wm_engine engine, wm_error *err)
{
    *mod = (wm_overlay){.path = path, .engine = engine};
    wm_path_kind kind = path ? wm_system_inspect(path, NULL) : WM_PATH_MISSING;
    if (kind == WM_PATH_MISSING)
        return wm_fail(err, WM_ERR_NOT_FOUND, "%s: there is no such archive or folder", path ? path : "");
    mod->is_archive = kind != WM_PATH_FOLDER;
    const char *around = mod->is_archive ? game_around(mod) : NULL;
    mod->lies_in_mod_folder = around && !is_base_folder(around);
    if (!game_folder || !*game_folder)
        game_folder = around;
    bool is_alone = !game_folder || wm_is_same_place(game_folder, path);
    const char *lower = is_alone ? path : game_folder;
    /* A bare name would be looked for beside the base game. */
    const char *upper = wm_path_name(path) == path ? wm_path_join(&mod->lookup.arena, ".", path) : path;
    upper = is_alone ? NULL : upper;

    wm_status status = open_game(mod, lower, upper, &mod->cache, &mod->game, err);
    if (status != WM_OK)
        return status;
    mod->lookup.game = mod->game;
    mark_own_sources(mod);
    status = mod->lookup.arena.failed ? wm_out_of_memory(err) : open_base(mod, lower, upper, err);
    if (status != WM_OK)
        return status;
    mod->is_base_game &= !mod->base;
    list_own_files(mod);
    mod->engines = likely_engines(mod);
    wm_overlay_find_subjects(mod);
    return mod->lookup.arena.failed ? wm_out_of_memory(err) : WM_OK;
}

wm_status wm_overlay_close(wm_overlay *mod, wm_status status, wm_error *err)
{
    wm_game_free(mod->game);
    wm_game_free(mod->base);
    wm_cache_free(mod->cache);
    wm_cache_free(mod->base_cache);
    return wm_lookup_end(&mod->lookup, status, err);
}
