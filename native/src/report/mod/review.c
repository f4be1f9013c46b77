/* Checking a mod. Its subjects are judged twice, with and without it, and the mod is blamed for the difference. */
#include "report/mod/review.h"

#include <string.h>

wm_found wm_review_require(wm_review *review, wm_severity severity, wm_engines where, const char *path,
                           const char *consequence)
{
    wm_found found = wm_find_model(&review->lookup, path);
    if (!found.path)
        wm_review_note(review, severity, where, "missing-file", path, "there is no such file, so %s; add it%s",
                       consequence, review->mod->base ? " to the mod" : ", or name the base game if that has it");
    else if (strlen(path) > WM_LONGEST_GAME_NAME && wm_format_of_path(path) == WM_FORMAT_NONE &&
             !wm_ends_with(path, ".skin"))
        wm_review_note(review, severity, where, "path-length", path,
                       "the path has %zu characters, and the game cuts it at %d, so %s; shorten it", strlen(path),
                       WM_LONGEST_GAME_NAME, consequence);
    return found;
}

bool wm_review_is_changed(wm_review *review, const wm_found *found)
{
    if (!wm_overlay_owns(review->mod, found))
        return false;
    wm_lookup base = {.game = review->mod->base};
    wm_found stock = wm_find(&base, found->path);
    wm_buffer *ours = NULL;
    wm_buffer *theirs = NULL;
    wm_status status = stock.path && stock.size == found->size ? WM_OK : WM_ERR_NOT_FOUND;
    if (status == WM_OK)
        status = wm_found_read(&base, &stock, &theirs, NULL);
    if (status == WM_OK)
        status = wm_found_read(&review->lookup, found, &ours, NULL);
    bool is_same = status == WM_OK && ours->size == theirs->size && memcmp(ours->data, theirs->data, ours->size) == 0;
    wm_buffer_free(ours);
    wm_buffer_free(theirs);
    review->arena->failed |= wm_lookup_end(&base, status, NULL) == WM_ERR_MEMORY;
    return !is_same;
}

static void review_subject(wm_review *review, const wm_subject *subject)
{
    if (subject->kind == WM_SUBJECT_PROP)
        wm_review_model(review, subject->path, WM_USED_AS_PROP);
    else if (subject->kind == WM_SUBJECT_WEAPON)
        wm_review_weapon(review, subject->path);
    else if (wm_ends_with(subject->path, ".char"))
        wm_review_character_file(review, subject->path);
    else
        wm_review_folder_player(review, subject->path);
}

static bool is_in_game(wm_review *review, const char *path)
{
    return wm_find_model(&review->lookup, path).path || wm_list(&review->lookup, path, WM_IN_FOLDER, "").count > 0;
}

static void review_model_or_skin(wm_review *review, const wm_found *found)
{
    if (wm_ends_with(found->path, ".skin"))
        wm_review_skin(review, found->path);
    if (wm_ends_with(found->path, ".mdm"))
        wm_review_mesh_without_character(review, found->path);
    if (wm_format_of_path(found->path) != WM_FORMAT_NONE)
        wm_review_model(review, found->path, WM_USED_AS_PART);
}

/* Applies a rule to whatever the reviewed game has at each of the mod's paths. */
static void review_files(wm_review *review, void (*rule)(wm_review *review, const wm_found *found))
{
    const wm_listing *files = &review->mod->files;
    for (size_t f = 0; f < files->count && !review->arena->failed; f++) {
        wm_found found = wm_find(&review->lookup, files->files[f].path);
        if (found.path)
            rule(review, &found);
        wm_review_next_step(review, files->files[f].path);
    }
}

static wm_status review_game(wm_review *review, wm_game *game, wm_error *err)
{
    const wm_overlay *mod = review->mod;
    review->game = game;
    review->lookup.game = game;
    wm_status status = wm_game_require_shaders(game, err);
    if (status != WM_OK)
        return status;
    if (game == mod->game)
        wm_review_archives(review);
    for (size_t s = 0; s < mod->subject_count && !review->arena->failed; s++) {
        if (game == mod->game || is_in_game(review, mod->subjects[s].path))
            review_subject(review, &mod->subjects[s]);
        wm_review_next_step(review, mod->subjects[s].path);
    }
    review_files(review, review_model_or_skin);
    review_files(review, wm_review_shader_script);
    review_files(review, wm_review_image);
    wm_review_next_step(review, "");
    return WM_OK;
}

/* A new character may share stock models that no character of the base game was judged with. */
static void review_shared_models(wm_review *before, const wm_review *after)
{
    for (size_t n = 0; n < after->note_count && !before->arena->failed; n++) {
        const char *path = after->notes[n]->file;
        if (wm_format_of_path(path) != WM_FORMAT_NONE)
            wm_review_model(before, path, WM_USED_AS_PART);
        wm_review_next_step(before, path);
    }
}

wm_status wm_mod_check(const char *path, const char *game_folder, wm_engine engine, wm_findings **findings,
                       wm_error *err)
{
    wm_overlay mod;
    wm_review after = {&mod, .arena = &mod.lookup.arena};
    wm_review before = {&mod, .arena = &mod.lookup.arena};
    wm_findings *made = NULL;
    wm_status status = wm_overlay_open(&mod, path, game_folder, engine, err);
    if (status == WM_OK)
        status = review_game(&after, mod.game, err);
    if (status == WM_OK && mod.base && after.note_count > 0)
        status = review_game(&before, mod.base, err);
    if (status == WM_OK && before.game)
        review_shared_models(&before, &after);
    if (status == WM_OK)
        status = wm_findings_create(&made, err);
    if (status == WM_OK)
        wm_review_deliver(&after, &before, made);
    return wm_findings_deliver(wm_overlay_close(&mod, status, err), made, findings, err);
}
