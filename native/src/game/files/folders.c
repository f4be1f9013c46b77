/* Finding the folders that make up a game, and opening it. */
#include "base/system.h"
#include "game/files/search_order.h"

#include <stdlib.h>
#include <string.h>

static bool is_given(const char *name)
{
    return name && *name;
}

static bool is_folder(const char *path)
{
    return wm_system_inspect(path, NULL) == WM_PATH_FOLDER;
}

/* ---- Looking around on disk ---- */

static bool names_game_data(const char *name)
{
    return wm_names_an_archive(name) || wm_equal_ignoring_case(name, "models");
}

static bool names_a_base_game(const char *name)
{
    wm_engine engine;
    return wm_base_folder_named(name, &engine) != NULL;
}

/* Descending names put a Wolfenstein game before Quake 3, where one folder holds both. */
static int by_base_game(const void *a, const void *b)
{
    char key_a[WM_KEY_SIZE], key_b[WM_KEY_SIZE];
    wm_path_key(*(const char *const *)a, key_a);
    wm_path_key(*(const char *const *)b, key_b);
    return strcmp(key_b, key_a);
}

/* Lists the base games directly in `folder`: those that `engine` runs or, if there are none, those of every engine.
 * "main" is a common name, so each must hold something of a game too. */
static wm_names base_games_in(wm_lookup *lookup, const char *folder, wm_engine engine)
{
    wm_arena *arena = &lookup->arena;
    wm_names named = wm_names_in(lookup, folder, names_a_base_game), found = {.arena = arena};
    for (size_t n = 0; n < named.count; n++) {
        const char *path = wm_path_join(arena, folder, named.items[n]);
        bool is_wanted = engine == WM_ENGINE_ANY || wm_engine_runs_folder(engine, named.items[n]);
        if (is_wanted && wm_names_in(lookup, path, names_game_data).count > 0)
            WM_APPEND(arena, found.items, found.count, path);
    }
    if (found.count > 1)
        qsort(found.items, found.count, sizeof *found.items, by_base_game);
    return found.count == 0 && engine != WM_ENGINE_ANY ? base_games_in(lookup, folder, WM_ENGINE_ANY) : found;
}

static const char *resolved(wm_arena *arena, const char *path)
{
    char real[WM_PATH_SIZE];
    return wm_print(arena, "%s", wm_system_resolve(path, real) ? real : path);
}

/* Follows a link only where ".." needs it, since a game's folders may be links to elsewhere. */
static const char *absolute(wm_arena *arena, const char *path)
{
    bool has_drive = path[0] && path[1] == ':';
    size_t root = has_drive ? 2 + strspn(path + 2, "/\\") : strspn(path, "/\\");
    const char *whole = root ? wm_print(arena, "%.*s", (int)root, path) : resolved(arena, ".");
    for (path += root; *path && strlen(whole) < WM_PATH_SIZE; path += strspn(path, "/\\")) {
        const char *step = wm_print(arena, "%.*s", (int)strcspn(path, "/\\"), path);
        path += strcspn(path, "/\\");
        if (strcmp(step, ".") != 0)
            whole = wm_path_join(arena, whole, step);
        if (strcmp(step, "..") == 0)
            whole = resolved(arena, whole);
    }
    return whole;
}

/* Gives NULL for a path that has no parent. */
static const char *parent_of(wm_arena *arena, const char *path)
{
    const char *parent = wm_path_folder(arena, path);
    return *parent && strlen(parent) < strlen(path) ? parent : NULL;
}

static bool is_top_folder_of_a_game(const char *path)
{
    static const char *const others[] = {"animations", "characters", "gfx", "scripts", "textures", "weapons"};
    const char *name = wm_path_name(path);
    /* Under models/, those names are used again. */
    for (size_t o = 0; o < WM_COUNT_OF(others); o++)
        if (wm_equal_ignoring_case(name, others[o])) {
            char inner[2][32];
            snprintf(inner[0], sizeof *inner, "/models/%s", name);
            snprintf(inner[1], sizeof *inner, "/models/players/%s", name);
            return !wm_ends_with(path, inner[0]) && !wm_ends_with(path, inner[1]);
        }
    return wm_equal_ignoring_case(name, "models");
}

/* Returns true for a base game, and for a mod beside one. */
static bool is_installed_game(wm_lookup *lookup, const char *folder)
{
    wm_arena *arena = &lookup->arena;
    const char *above = parent_of(arena, folder);
    return above && wm_names_in(lookup, folder, names_game_data).count > 0 &&
           (names_a_base_game(wm_path_name(folder)) || base_games_in(lookup, above, WM_ENGINE_ANY).count > 0);
}

/* Finds the game's or mod's folder around the absolute path `file`, or gives NULL. It is main for
 * main/models/tank/textures/x, and main/pak0 for main/pak0/models/x, which was unzipped there. */
static const char *infer_game_folder(wm_lookup *lookup, const char *file)
{
    wm_arena *arena = &lookup->arena;
    const char *nearest = NULL;
    for (const char *child = file, *folder; (folder = parent_of(arena, child)); child = folder) {
        bool holds_top_folder = child != file && is_top_folder_of_a_game(child);
        if (is_installed_game(lookup, folder))
            return holds_top_folder || !nearest ? folder : nearest;
        if (holds_top_folder && !nearest)
            nearest = folder;
    }
    return nearest;
}

/* Gives the nearest folder around `file` that is one of `known`, or else the inferred one. */
static const char *game_folder_of(wm_lookup *lookup, const char *file, const wm_names *known)
{
    wm_arena *arena = &lookup->arena;
    for (const char *folder = file; known->count > 0 && (folder = parent_of(arena, folder));) {
        const char *real = resolved(arena, folder);
        for (size_t k = 0; k < known->count; k++)
            if (strcmp(real, resolved(arena, known->items[k])) == 0)
                return folder;
    }
    return infer_game_folder(lookup, file);
}

/* ---- Choosing the folders ---- */

static void add_folder(wm_names *folders, const char *path)
{
    const char *real = resolved(folders->arena, path);
    for (size_t f = 0; f < folders->count; f++)
        if (strcmp(real, resolved(folders->arena, folders->items[f])) == 0)
            return;
    WM_APPEND(folders->arena, folders->items, folders->count, path);
}

static void add_base_games(wm_lookup *lookup, wm_names *folders, const char *install, wm_engine engine)
{
    wm_names bases = install ? base_games_in(lookup, install, engine) : (wm_names){0};
    for (size_t b = 0; b < bases.count; b++)
        add_folder(folders, bases.items[b]);
}

/* Gives the name of the first folder that is a base game, or NULL. */
static const char *base_game_among(const wm_names *folders)
{
    for (size_t f = 0; f < folders->count; f++)
        if (names_a_base_game(wm_path_name(folders->items[f])))
            return wm_path_name(folders->items[f]);
    return NULL;
}

static wm_status require_place(const char *path, const char *what, wm_error *err)
{
    wm_path_kind kind = wm_system_inspect(path, NULL);
    if (kind == WM_PATH_FOLDER || (kind == WM_PATH_FILE && (wm_ends_with(path, ".pk3") || wm_ends_with(path, ".zip"))))
        return WM_OK;
    return wm_fail(err, kind == WM_PATH_MISSING ? WM_ERR_NOT_FOUND : WM_ERR_ARGUMENT, "%s: %s; choose %s, or a .pk3",
                   path, kind == WM_PATH_MISSING ? "there is no such folder" : "this is not a folder", what);
}

static wm_status add_given(wm_lookup *lookup, wm_names *folders, const char *folder, const char *mod, wm_engine engine,
                           wm_error *err)
{
    wm_arena *arena = folders->arena;
    wm_names below = {.arena = arena};
    if (is_given(folder)) {
        wm_status status = require_place(folder, "the game's folder, such as main, etmain or baseq3", err);
        if (status != WM_OK)
            return status;
        folder = absolute(arena, folder);
        add_base_games(lookup, &below, folder, engine);
        if (below.count == 0)
            add_folder(&below, folder);
    }
    if (is_given(mod)) {
        const char *beside = below.count > 0 ? wm_path_beside(arena, below.items[0], mod) : mod;
        mod = wm_path_name(mod) == mod && is_folder(beside) ? beside : mod;
        wm_status status = require_place(mod, "the mod's folder", err);
        if (status != WM_OK)
            return status;
        add_folder(folders, absolute(arena, mod));
    }
    for (size_t b = 0; b < below.count; b++)
        add_folder(folders, below.items[b]);
    return WM_OK;
}

/* ---- Opening ---- */

/* Makes the game path of `file` give that very file, and says so if the game would load another. */
static void set_opened_file(wm_game *game, wm_lookup *lookup, const char *file, const char *folder, const char *path)
{
    char key[WM_KEY_SIZE];
    wm_path_key(path, key);
    wm_found opened = {wm_print(&game->arena, "%s", path), wm_print(&game->arena, "%s", key), game->sources,
                       .file = wm_print(&game->arena, "%s", file)};
    wm_system_inspect(file, &opened.size);
    const char *real = resolved(&lookup->arena, folder);
    for (uint32_t s = 0; s < game->source_count; s++)
        if (!game->sources[s].is_archive && strcmp(real, resolved(&lookup->arena, game->sources[s].path)) == 0)
            opened.source = &game->sources[s];

    wm_found winner = wm_find(lookup, path);
    if (winner.path && winner.source != opened.source)
        wm_warn(&game->warnings, "%s: the game would load %s instead, which comes earlier in its search", file,
                wm_found_label(lookup, &winner));
    game->opened = opened;
}

static wm_status open_game(wm_game *game, wm_lookup *lookup, const char *folder, const char *mod, const char *file,
                           wm_error *err)
{
    wm_arena *arena = &lookup->arena;
    wm_path_kind kind = is_given(file) ? wm_system_inspect(file, NULL) : WM_PATH_MISSING;
    const char *path = file, *home = NULL;
    /* A folder is looked at as a file in it would be. */
    const char *inside = kind == WM_PATH_MISSING  ? NULL
                         : kind == WM_PATH_FOLDER ? wm_path_join(arena, absolute(arena, file), "-")
                                                  : absolute(arena, file);
    if (inside && !is_given(folder) && is_given(mod) && !is_folder(mod))
        folder = infer_game_folder(lookup, inside); /* A mod's bare name is looked for beside this. */

    wm_names named = {.arena = arena}, folders = {.arena = arena};
    wm_status status = add_given(lookup, &named, folder, mod, game->engine, err);
    if (status != WM_OK)
        return status;
    if (inside) {
        home = game_folder_of(lookup, inside, &named);
        home = home && wm_path_clean(arena, inside + strlen(home)) ? home : wm_path_folder(arena, inside);
        path = wm_path_clean(arena, inside + strlen(home));
        path = kind == WM_PATH_FOLDER && path ? wm_path_folder(arena, path) : path;
        /* The file's own folder goes on top, unless it is the base game or was named. */
        size_t count = named.count;
        add_folder(&named, home);
        if (named.count > count && (!names_a_base_game(wm_path_name(home)) || !is_given(mod)))
            add_folder(&folders, home);
    }
    for (size_t n = 0; n < named.count; n++)
        add_folder(&folders, named.items[n]);
    if (folders.count == 0)
        return is_given(file) ? wm_fail(err, WM_ERR_NOT_FOUND, "%s: there is no such file", file)
                              : wm_fail(err, WM_ERR_ARGUMENT, "no game folder was given");
    const char *lowest = folders.items[folders.count - 1];
    if (!base_game_among(&folders) && is_folder(lowest) && wm_names_in(lookup, lowest, names_game_data).count > 0)
        add_base_games(lookup, &folders, parent_of(arena, lowest), game->engine);

    wm_game_add_folders(game, lookup, folders.items, folders.count, base_game_among(&folders));
    game->opened_path = wm_escaped(&game->arena, path ? path : "");
    if (kind != WM_PATH_MISSING && kind != WM_PATH_FOLDER && path && !game->arena.failed)
        set_opened_file(game, lookup, file, home, path);
    return WM_OK;
}

wm_status wm_cache_open_game(wm_cache *cache, const char *folder, const char *mod_folder, const char *file,
                             wm_engine engine, wm_game **game, wm_error *err)
{
    *game = NULL;
    wm_status status = wm_require_engine(engine, err);
    if (status != WM_OK)
        return status;
    wm_game *made = calloc(1, sizeof *made);
    if (!made)
        return wm_out_of_memory(err);
    made->engine = engine;
    made->cache = cache;
    wm_lookup lookup = {.game = made};
    status = open_game(made, &lookup, folder, mod_folder, file, err);
    for (uint32_t s = 0; s < made->source_count; s++)
        made->sources[s].shown_path = wm_escaped(&made->arena, made->sources[s].path);
    lookup.arena.failed |= made->arena.failed;
    status = wm_lookup_end(&lookup, status, err);
    if (status == WM_OK)
        *game = made;
    else
        wm_game_free(made);
    return status;
}

wm_status wm_game_open(const char *folder, const char *mod_folder, const char *file, wm_engine engine, wm_game **game,
                       wm_error *err)
{
    return wm_cache_open_game(NULL, folder, mod_folder, file, engine, game, err);
}

void wm_game_free(wm_game *game)
{
    if (!game)
        return;
    wm_cache_leave(game);
    wm_arena_free(&game->shader_arena);
    wm_arena_free(&game->arena);
    free(game);
}

wm_engine wm_game_engine(const wm_game *game)
{
    return game->engine;
}

const char *wm_game_opened_path(const wm_game *game)
{
    return game->opened_path;
}

uint32_t wm_game_source_count(const wm_game *game)
{
    return game->source_count;
}

const char *wm_game_source(const wm_game *game, uint32_t source)
{
    return source < game->source_count ? game->sources[source].shown_path : "";
}

uint32_t wm_game_warning_count(const wm_game *game)
{
    return game->warnings.count;
}

const char *wm_game_warning(const wm_game *game, uint32_t warning)
{
    return warning < game->warnings.count ? game->warnings.text[warning] : "";
}

wm_status wm_game_path_of(const wm_game *game, const char *file, wm_buffer **path, wm_error *err)
{
    *path = NULL;
    wm_lookup lookup = {.game = game};
    wm_arena *arena = &lookup.arena;
    wm_names known = {.arena = arena};
    for (uint32_t s = 0; game && s < game->source_count; s++)
        if (!game->sources[s].is_archive)
            WM_APPEND(arena, known.items, known.count, game->sources[s].path);
    const char *whole = absolute(arena, file), *folder = game_folder_of(&lookup, whole, &known);
    const char *clean = folder ? wm_path_clean(arena, whole + strlen(folder)) : NULL;
    wm_status status = clean && !arena->failed
                           ? wm_buffer_create(clean, strlen(clean), path, err)
                           : wm_fail(err, WM_ERR_NOT_FOUND, "%s: this file is not in a game folder", file);
    return wm_lookup_end(&lookup, status, err);
}

/* RTCW and Enemy Territory try both extensions for each level, whichever the model has. */
wm_status wm_level_beside(const char *file, uint32_t level, wm_buffer **level_file, wm_error *err)
{
    wm_lookup scratch = {0};
    const char *own = wm_path_extension(file), *found = "";
    const char *extensions[] = {own, wm_format_of_path(file) == WM_FORMAT_MDC ? ".md3" : ".mdc"};
    for (size_t e = 0; e < WM_COUNT_OF(extensions) && !*found; e++) {
        const char *path =
            wm_print(&scratch.arena, "%.*s_%u%s", (int)(strlen(file) - strlen(own)), file, level, extensions[e]);
        if (wm_system_inspect(path, NULL) == WM_PATH_FILE)
            found = path;
    }
    return wm_lookup_answer(&scratch, wm_buffer_create(found, strlen(found), level_file, err), level_file, err);
}
