/* Moving a mod's files under its new name, so that it stands beside the original and changes nothing of it. */
#include "game/mod/mod.h"
#include "game/text/text_edits.h"

#include <string.h>

static bool has_moved(const wm_mod_file *file)
{
    return file->written_path != file->path;
}

void wm_mod_move(wm_mod *mod, wm_mod_file *file, const char *written_path)
{
    file->written_path = written_path;
    wm_path_table_set(&mod->destinations, &mod->lookup.arena, written_path, mod);
}

/* Gives what follows the old home in a path, or NULL if the path is not below it. */
static const char *below_old_home(wm_mod *mod, const char *path)
{
    const char *prefix = wm_path_join(&mod->lookup.arena, mod->old_home, "");
    return wm_starts_with(path, prefix) ? path + strlen(prefix) : NULL;
}

static const char *new_path_of(wm_mod *mod, const char *path)
{
    wm_arena *arena = &mod->lookup.arena;
    if (mod->kind == WM_MOD_PROP && wm_same_path(path, mod->path))
        return wm_print(arena, "%s/%s%s", mod->home, mod->name, wm_path_extension(path));
    if (wm_ends_with(path, ".char"))
        return wm_path_beside(arena, path, wm_print(arena, "%s.char", wm_path_name(mod->home)));
    const char *rest = below_old_home(mod, path);
    const char *moved = wm_path_join(arena, mod->home, rest ? rest : wm_path_name(path));
    for (uint32_t number = 2; wm_path_table_get(&mod->destinations, moved) && !arena->failed; number++)
        moved = wm_print(arena, "%s/%u%s", mod->home, number, wm_path_name(path));
    return moved;
}

/* Skins and levels of detail start with their model's name, and keep what follows it. */
static void move_with_followers(wm_mod *mod, uint32_t leader)
{
    wm_arena *arena = &mod->lookup.arena;
    wm_mod_file *first = &mod->files[leader];
    if (!has_moved(first))
        wm_mod_move(mod, first, new_path_of(mod, first->path));
    size_t old_length = strlen(wm_path_without_extension(arena, first->path));
    const char *stem = wm_path_without_extension(arena, first->written_path);
    for (wm_mod_file *file = mod->files; file < mod->files + mod->file_count; file++)
        if (file->leader == leader && !has_moved(file) && strlen(file->path) >= old_length)
            wm_mod_move(mod, file, wm_print(arena, "%s%s", stem, file->path + old_length));
}

/* Enemy Territory names each file in full, so its characters can go on sharing whatever they have not changed. */
static bool must_move(wm_mod *mod, const wm_mod_file *file)
{
    if (file->is_placed || has_moved(file))
        return false;
    if (mod->kind != WM_MOD_ET_PLAYER)
        return below_old_home(mod, file->path) || has_moved(&mod->files[file->leader]);
    if (wm_same_path(file->path, mod->model_path) || wm_ends_with(file->path, ".char"))
        return true;
    if (mod->flags & WM_MOD_ALL_FILES && below_old_home(mod, file->path))
        return true;
    return !wm_game_holds(mod, &mod->base, file->path, file->data, file->size);
}

/* The game takes an .md3 and an .mdc for one another. */
static const wm_mod_file *moved_file_named(wm_mod *mod, const wm_token *word)
{
    uint32_t number = wm_mod_file_at(mod, word->text);
    bool is_md3 = wm_ends_with(word->text, ".md3");
    if (number == WM_NO_FILE && (is_md3 || wm_ends_with(word->text, ".mdc"))) {
        const char *bare = wm_path_without_extension(&mod->lookup.arena, word->text);
        number = wm_mod_file_at(mod, wm_print(&mod->lookup.arena, "%s.%s", bare, is_md3 ? "mdc" : "md3"));
    }
    return number != WM_NO_FILE && has_moved(&mod->files[number]) ? &mod->files[number] : NULL;
}

static bool names_other_files(const char *path)
{
    return wm_ends_with(path, ".char") || wm_ends_with(path, ".anim") || wm_ends_with(path, ".aninc") ||
           wm_ends_with(path, ".skin");
}

static wm_status follow_moves(wm_mod *mod, wm_mod_file *file, wm_error *err)
{
    wm_arena *arena = &mod->lookup.arena;
    wm_text_edits edits = {arena, .file = wm_mod_text_of(file)};
    for (const wm_token *word = wm_tokenise(&mod->lookup, &edits.file, "{},"); word->kind != WM_TOKEN_END; word++) {
        const wm_mod_file *named = strpbrk(word->text, "/\\") ? moved_file_named(mod, word) : NULL;
        if (named && !wm_same_path(named->written_path, word->text))
            wm_replace_text(&edits, word->start, word->end, wm_print(arena, "\"%s\"", named->written_path));
    }
    wm_side_file edited;
    wm_status status = wm_apply_text_edits(&edits, &edited, err);
    file->data = edited.text;
    file->size = edited.size;
    return status;
}

/* Gives the base game's file that the game would load for this path, or NULL. */
static const char *stock_file_at(wm_mod *mod, const char *path)
{
    wm_lookup base = wm_lookup_aside(&mod->lookup);
    base.game = &mod->base;
    base.package = NULL;
    const char *found = wm_find_model(&base, path).path;
    found = found ? wm_print(&mod->lookup.arena, "%s", found) : NULL;
    wm_lookup_end_aside(&mod->lookup, &base);
    return found;
}

static wm_status require_usable_place(wm_mod *mod, const wm_mod_file *file, wm_error *err)
{
    const char *stock = stock_file_at(mod, file->written_path);
    if (stock)
        return wm_fail(err, WM_ERR_ARGUMENT,
                       "the game already has %s, and the mod would replace it; choose another name", stock);
    size_t length = strlen(file->written_path);
    if (length > WM_LONGEST_GAME_NAME && strlen(file->path) <= WM_LONGEST_GAME_NAME)
        return wm_fail(err, WM_ERR_ARGUMENT,
                       "the path %s would have %zu characters, and the game reads only %d; choose a shorter name",
                       file->written_path, length, WM_LONGEST_GAME_NAME);
    return WM_OK;
}

wm_status wm_mod_move_files(wm_mod *mod, wm_error *err)
{
    wm_status status = WM_OK;
    /* A file that names a moved one changes, and so must move too. */
    for (bool is_moving = mod->is_renamed; is_moving && status == WM_OK && !mod->lookup.arena.failed;) {
        is_moving = false;
        for (wm_mod_file *file = mod->files; file < mod->files + mod->file_count; file++)
            if (must_move(mod, file)) {
                move_with_followers(mod, file->leader);
                is_moving |= has_moved(file);
            }
        for (uint32_t f = 0; mod->kind == WM_MOD_ET_PLAYER && f < mod->file_count && status == WM_OK; f++)
            if (names_other_files(mod->files[f].path))
                status = follow_moves(mod, &mod->files[f], err);
    }
    for (uint32_t f = 0; f < mod->file_count && status == WM_OK; f++)
        if (has_moved(&mod->files[f]))
            status = require_usable_place(mod, &mod->files[f], err);
    if (mod->flags & WM_MOD_IS_NEW && stock_file_at(mod, mod->files->written_path))
        wm_warn(&mod->lookup.warnings,
                "the game already has %s, which the mod replaces in every map; to keep both, choose another name",
                mod->files->written_path);
    return status;
}
