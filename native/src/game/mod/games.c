/* The three views that a mod has of a game: all its files, the base game alone, and the mod's own destination. */
#include "base/system.h"
#include "game/files/search_order.h"
#include "game/mod/mod.h"

#include <string.h>

/* An archive that is named to win is somebody's mod, which other players will not have. */
static bool is_base_source(wm_mod *mod, const wm_source *source, const char *destination)
{
    wm_arena *arena = &mod->lookup.arena;
    const char *folder = wm_source_folder(arena, source), *name = wm_path_name(source->path);
    wm_engine engine;
    if (strcmp(folder, mod->base_folder) != 0 && !wm_base_folder_named(wm_path_name(folder), &engine))
        return false;
    if (!wm_source_is_packed(source))
        return true;
    return source->is_archive && name[0] != '_' && wm_lower(name[0]) != 'z' &&
           !wm_is_same_place(source->path, destination);
}

static void add_source(wm_mod *mod, wm_game *view, const wm_source *source)
{
    WM_APPEND(&mod->lookup.arena, view->sources, view->source_count, *source);
}

static void choose_sources(wm_mod *mod, const char *destination)
{
    const wm_source *first = mod->game->sources, *end = first + mod->game->source_count;
    if (first < end)
        mod->base_folder = wm_source_folder(&mod->lookup.arena, end - 1);
    /* An installed game is all in archives, so loose files beside them are the author's own. */
    bool has_archives = false;
    for (const wm_source *source = first; source < end; source++)
        has_archives |= source->is_archive && is_base_source(mod, source, destination);
    for (const wm_source *source = first; source < end; source++)
        if (source->is_archive == has_archives && is_base_source(mod, source, destination))
            add_source(mod, &mod->base, source);

    /* What an earlier export left must not decide what this one holds. */
    for (int is_earlier = 0; is_earlier <= 1; is_earlier++)
        for (const wm_source *source = first; source < end; source++)
            if ((source->is_archive && wm_is_same_place(source->path, destination)) == is_earlier)
                add_source(mod, &mod->sources, source);
    mod->sources.opened = mod->game->opened;
}

static void open_previous(wm_mod *mod, const char *destination)
{
    wm_path_kind kind = destination ? wm_system_inspect(destination, NULL) : WM_PATH_MISSING;
    if (kind != WM_PATH_FILE && kind != WM_PATH_FOLDER)
        return;
    wm_warnings unwanted = {0}; /* Saving will say what is wrong with the archive. */
    wm_source source = {wm_print(&mod->lookup.arena, "%s", destination), .is_archive = kind == WM_PATH_FILE};
    if (source.is_archive)
        source.index = wm_archive_index(destination, &mod->lookup.arena, &unwanted);
    add_source(mod, &mod->previous, &source);
}

wm_status wm_mod_open_games(wm_mod *mod, const char *destination, wm_error *err)
{
    mod->sources.engine = mod->game ? mod->game->engine : mod->engine;
    mod->sources.traits = mod->game ? mod->game->traits : wm_rules_of(mod->engine)->traits;
    mod->base = mod->sources;
    mod->lookup.game = &mod->sources;
    if (mod->game && mod->game->source_count > 0)
        choose_sources(mod, destination);
    open_previous(mod, destination);
    wm_status status = wm_game_require_shaders(&mod->sources, err);
    return status == WM_OK ? wm_game_require_shaders(&mod->base, err) : status;
}

wm_found wm_find_in(wm_mod *mod, const wm_game *game, const char *path)
{
    mod->lookup.game = game;
    mod->lookup.package = NULL;
    wm_found found = wm_find(&mod->lookup, path);
    mod->lookup.game = &mod->sources;
    mod->lookup.package = mod->edits;
    return found;
}

bool wm_game_holds(wm_mod *mod, const wm_game *game, const char *path, const void *data, size_t size)
{
    wm_found found = wm_find_in(mod, game, path);
    wm_buffer *bytes = NULL;
    if (found.path && found.size == size && wm_found_read(&mod->lookup, &found, &bytes, NULL) == WM_ERR_MEMORY)
        mod->lookup.arena.failed = true;
    bool is_same = bytes && bytes->size == size && memcmp(bytes->data, data, size) == 0;
    wm_buffer_free(bytes);
    return is_same;
}

static bool is_installed(wm_mod *mod, const char *path)
{
    uint32_t number = wm_mod_file_at(mod, path);
    if (number != WM_NO_FILE && mod->files[number].is_edited)
        return false;
    const wm_entry *stock = wm_find_in(mod, &mod->base, path).entry;
    return stock && stock == wm_find_in(mod, &mod->sources, path).entry;
}

/* A parser's warning starts with "PATH:LINE:". */
void wm_mod_forget_stock_mistakes(wm_mod *mod)
{
    wm_warnings *warnings = &mod->lookup.warnings;
    for (uint32_t w = warnings->count; w-- > 0;) {
        const char *text = warnings->text[w];
        const char *colon = strchr(text, ':');
        bool has_line = colon && colon[1] >= '0' && colon[1] <= '9';
        if (has_line && is_installed(mod, wm_print(&mod->lookup.arena, "%.*s", (int)(colon - text), text)))
            wm_unwarn(warnings, text);
    }
}

void wm_mod_warn_if_hidden(wm_mod *mod, const char *destination)
{
    wm_game ahead = {.engine = mod->sources.engine, .traits = mod->sources.traits, .sources = mod->sources.sources};
    while (ahead.source_count < mod->sources.source_count &&
           !wm_is_same_place(ahead.sources[ahead.source_count].path, destination))
        ahead.source_count++;
    if (ahead.source_count == mod->sources.source_count || ahead.sources[ahead.source_count].is_archive)
        return;
    for (const wm_mod_file *file = mod->files; file < mod->files + mod->file_count; file++) {
        wm_found winner = wm_find_in(mod, &ahead, file->written_path);
        if (file->is_written && winner.source && !wm_game_holds(mod, &ahead, winner.path, file->data, file->size))
            wm_warn(&mod->lookup.warnings, "%s: the game loads the one in %s instead; export to a .pk3 such as _%s.pk3",
                    file->written_path, wm_path_name(winner.source->shown_path), mod->name);
    }
}
