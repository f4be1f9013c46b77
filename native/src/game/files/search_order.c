#include "game/files/search_order.h"

#include "base/system.h"
#include "game/files/archive_names.h"

#include <stdlib.h>
#include <string.h>

bool wm_names_an_archive(const char *name)
{
    return name[0] != '.' && (wm_ends_with(name, ".pk3") || wm_ends_with(name, ".pk3dir"));
}

bool wm_source_is_packed(const wm_source *source)
{
    return source->is_archive || wm_ends_with(source->path, ".pk3dir");
}

const char *wm_source_folder(wm_arena *arena, const wm_source *source)
{
    return wm_source_is_packed(source) ? wm_path_folder(arena, source->path) : source->path;
}

bool wm_is_same_place(const char *a, const char *b)
{
    char real_a[WM_PATH_SIZE];
    char real_b[WM_PATH_SIZE];
    return b && wm_system_resolve(a, real_a) && wm_system_resolve(b, real_b) && strcmp(real_a, real_b) == 0;
}

typedef struct archive {
    const char *name;
    const wm_engine_rules *rules;
} archive;

static int by_descending_name(const void *left, const void *right)
{
    const archive *a = left;
    const archive *b = right;
    return wm_compare_archive_names(a->rules, b->name, a->name);
}

static void add_source(wm_game *game, const char *path)
{
    wm_path_kind kind = wm_system_inspect(path, NULL);
    wm_source source = {.path = wm_print(&game->arena, "%s", path), .is_archive = kind != WM_PATH_FOLDER};
    if (kind == WM_PATH_FILE)
        source.index = wm_game_index(game, path);
    else if (source.is_archive)
        wm_warn(&game->warnings, "%s: this is not a file that can be read", path);
    WM_APPEND(&game->arena, game->sources, game->source_count, source);
}

static bool is_loaded(wm_game *game, const wm_engine_rules *rules, const char *folder, const char *name)
{
    if (wm_ends_with(name, ".pk3dir"))
        return game->traits & WM_READS_PK3DIR;
    if (wm_system_inspect(wm_path_join(&game->arena, folder, name), NULL) == WM_PATH_FOLDER) {
        wm_warn(&game->warnings,
                "%s/%s: this is a folder, and the game loads only a ZIP archive of this name; pack its files", folder,
                name);
        return false;
    }
    const char *refused = wm_refused_archive_prefix(rules, name);
    if (refused && strcmp(refused, WM_SORTED_LAST) == 0) {
        wm_warn(&game->warnings,
                "%s/%s: RTCW never loads an archive whose name starts with %s; rename it to _%s, which wins over the "
                "game's own",
                folder, name, refused, name + strlen(refused));
        return false;
    }
    /* With no engine named, the archives of both of RTCW's modes are searched. */
    return game->engine == WM_ENGINE_ANY || !refused;
}

static void add_archives(wm_game *game, wm_lookup *lookup, const wm_engine_rules *rules, const char *folder)
{
    wm_arena *scratch = &lookup->arena;
    wm_names names = wm_names_in(lookup, folder, wm_names_an_archive);
    archive *archives = NULL;
    size_t count = 0;
    for (size_t n = 0; n < names.count; n++) {
        const char *name = names.items[n];
        if (is_loaded(game, rules, folder, name))
            WM_APPEND(scratch, archives, count, (archive){name, rules});
    }
    if (count > 1)
        qsort(archives, count, sizeof *archives, by_descending_name);
    for (size_t a = 0; a < count; a++)
        add_source(game, wm_path_join(scratch, folder, archives[a].name));
}

wm_engine wm_folder_engine(const char *folder)
{
    char key[WM_KEY_SIZE];
    wm_path_key(folder, key);
    size_t length = strlen(key);
    if (length > 0 && key[length - 1] == '/')
        key[length - 1] = '\0';
    wm_engine engine;
    wm_base_folder_named(wm_path_name(key), &engine);
    /* A folder that serves single player and multiplayer does not say which is meant. */
    return wm_rules_of(engine)->skipped_archive_prefix ? WM_ENGINE_ANY : engine;
}

void wm_game_add_folders(wm_game *game, wm_lookup *lookup, const char *const *folders, size_t count,
                         const char *base_game)
{
    wm_engine usual_engine = WM_ENGINE_ANY;
    const wm_base_folder *base = base_game ? wm_base_folder_named(base_game, &usual_engine) : NULL;
    const wm_engine_rules *rules = wm_rules_of(game->engine == WM_ENGINE_ANY ? usual_engine : game->engine);
    game->traits = wm_rules_of(game->engine)->traits | rules->traits | (base ? base->extra_traits : 0);
    if (game->engine == WM_ENGINE_ANY && base)
        game->engine = wm_folder_engine(base_game);

    for (size_t f = 0; f < count; f++) {
        if (game->traits & WM_LOOSE_FILES_FIRST)
            add_source(game, folders[f]);
        add_archives(game, lookup, rules, folders[f]);
        if (!(game->traits & WM_LOOSE_FILES_FIRST))
            add_source(game, folders[f]);
    }
    wm_cache_join(game);
}
