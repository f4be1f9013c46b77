/* Moving a mod's files under its new name, so that it stands beside the original and changes nothing of it. */
#include "game/mod/mod.h"
#include "game/text/text_edits.h"

#include <string.h>

static bool has_moved(const wm_mod_file *file)
{
    return file->written_path != file->path;
}

/* Gives what follows the old home in a path, or NULL if the path is not below it. */
static const char *below_old_home(wm_mod *mod, const char *path)
{
    const char *prefix = wm_path_join(&mod->lookup.arena, mod->old_home, "");
    return wm_starts_with(path, prefix) ? path + strlen(prefix) : NULL;
}

static bool is_written_to(const wm_mod *mod, const char *path)
{
    for (uint32_t f = 0; f < mod->file_count; f++)
        if (has_moved(&mod->files[f]) && wm_same_path(mod->files[f].written_path, path))
            return true;
    return false;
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
    for (uint32_t number = 2; is_written_to(mod, moved) && !arena->failed; number++)
        moved = wm_print(arena, "%s/%u%s", mod->home, number, wm_path_name(path));
    return moved;
}

/* Skins and levels of detail start with their model's name, and keep what follows it. */
static void move_with_followers(wm_mod *mod, uint32_t leader)
{
    wm_arena *arena = &mod->lookup.arena;
    wm_mod_file *first = &mod->files[leader];
    if (!has_moved(first))
        first->written_path = new_path_of(mod, first->path);
    size_t old_length = strlen(wm_path_without_extension(arena, first->path));
    const char *stem = wm_path_without_extension(arena, first->written_path);
    for (wm_mod_file *file = mod->files; file < mod->files + mod->file_count; file++)
        if (file->leader == leader && !has_moved(file) && strlen(file->path) >= old_length)
            file->written_path = wm_print(arena, "%s%s", stem, file->path + old_length);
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

static const wm_mod_file *moved_file_named(wm_mod *mod, const wm_token *word)
{
    for (const wm_mod_file *file = mod->files; file < mod->files + mod->file_count; file++) {
        bool is_model = wm_is_model_path(file->path) && wm_is_model_path(word->text);
        if (has_moved(file) &&
            (is_model ? wm_names_model(&mod->lookup.arena, word, file->path) : wm_same_path(word->text, file->path)))
            return file;
    }
    return NULL;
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
    if (mod->is_renamed && wm_find_in(mod, &mod->base, mod->files->written_path).path)
        return wm_fail(err, WM_ERR_ARGUMENT,
                       "the game already has %s, and the mod would replace it; choose another name",
                       mod->files->written_path);
    if (mod->flags & WM_MOD_IS_NEW && wm_find_in(mod, &mod->base, mod->files->written_path).path)
        wm_warn(&mod->lookup.warnings,
                "the game already has %s, which the mod replaces in every map; to keep both, choose another name",
                mod->files->written_path);
    return status;
}
