/* Rules for how a mod is packed: whether the game opens its archives, and takes its files from them. */
#include "game/files/archive_names.h"
#include "game/files/search_order.h"
#include "report/mod/review.h"

#include <string.h>

#define GAME_FOLDERS "models,scripts,textures,characters,animations,weapons"

static void check_name(wm_review *review, const char *name)
{
    const wm_overlay *mod = review->mod;
    if (!wm_ends_with(name, ".pk3") && !wm_ends_with(name, ".pk3dir"))
        wm_review_note(review, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "archive-name", "",
                       "the game opens only archives whose names end in .pk3; rename %s", name);
    for (wm_engine engine = 1; engine < wm_engine_count(); engine++) {
        const char *prefix = wm_refused_archive_prefix(wm_rules_of(engine), name);
        /* A game's folder holds the archives of both of RTCW's modes. */
        if (prefix && (mod->is_archive || strcmp(prefix, WM_SORTED_LAST) == 0))
            wm_review_note(review, WM_SEVERITY_ERROR, 1u << engine, "archive-name", "",
                           "the game never loads an archive whose name starts with %s; rename %s to _%s", prefix, name,
                           name + strlen(prefix));
    }
}

static bool is_searched_first(const wm_overlay *mod, wm_engine engine, const wm_source *stock)
{
    if (!wm_source_is_packed(stock))
        return mod->base->traits & WM_LOOSE_FILES_FIRST;
    return wm_compare_archive_names(wm_rules_of(engine), wm_path_name(stock->path), wm_path_name(mod->path)) > 0;
}

static void check_order(wm_review *review, wm_engine engine)
{
    const wm_overlay *mod = review->mod;
    wm_lookup base = {.game = mod->base};
    const char **lost = NULL;
    size_t count = 0;
    const wm_source *winner = NULL;
    for (size_t f = 0; f < mod->files.count; f++) {
        const wm_found *file = &mod->files.files[f];
        wm_found stock = wm_find(&base, file->path);
        if (!stock.path || !strchr(file->path, '/') || !is_searched_first(mod, engine, stock.source) ||
            !wm_review_is_changed(review, file))
            continue;
        WM_APPEND(&base.arena, lost, count, file->path);
        winner = winner && winner->is_archive ? winner : stock.source;
    }
    if (winner && winner->is_archive)
        wm_review_note(review, WM_SEVERITY_ERROR, 1u << engine, "archive-order", "",
                       "the game searches %s before this archive, and so never loads the mod's %s; rename it to _%s",
                       wm_path_name(winner->path), wm_print_list(&base.arena, lost, count), wm_path_name(mod->path));
    else if (winner)
        wm_review_note(review, WM_SEVERITY_WARNING, 1u << engine, "archive-order", "",
                       "loose files in %s hide the mod's %s on this computer; move them away to see the mod",
                       winner->path, wm_print_list(&base.arena, lost, count));
    review->arena->failed |= wm_lookup_end(&base, WM_OK, NULL) != WM_OK;
}

/* Zipping the folder around a mod, and not its contents, puts every file one level too deep. */
static void check_layout(wm_review *review)
{
    const wm_listing *files = &review->mod->files;
    const char *misplaced = NULL;
    for (size_t f = 0; f < files->count; f++) {
        const char *path = files->files[f].path;
        if (wm_is_listed(GAME_FOLDERS, wm_print(&review->lookup.arena, "%.*s", (int)strcspn(path, "/"), path)))
            return;
        misplaced = wm_contains(path, "/models/") ? path : misplaced;
    }
    if (misplaced)
        wm_review_note(
            review, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "archive-layout", "",
            "the files lie inside an extra folder, as %s does, where the game does not look; pack the mod so "
            "that \"models\" is at its top",
            misplaced);
    else if (files->count == 0)
        wm_review_note(review, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "archive-layout", "",
                       "the mod has no files that the game would load; pack it again");
}

static void note_damage(wm_review *review, const wm_source *source)
{
    const wm_warnings *warnings = &review->game->warnings;
    for (uint32_t w = 0; w < warnings->count; w++)
        if (wm_starts_with(warnings->text[w], source->shown_path) && !strstr(warnings->text[w], "never loads"))
            wm_review_note(review, source->index.count ? WM_SEVERITY_WARNING : WM_SEVERITY_ERROR, WM_EVERY_ENGINE,
                           "unreadable", "", "%s", warnings->text[w]);
}

void wm_review_archives(wm_review *review)
{
    const wm_overlay *mod = review->mod;
    for (uint32_t s = 0; s < mod->game->source_count; s++) {
        const wm_source *source = &mod->game->sources[s];
        if (!mod->owns_source[s])
            continue;
        if (source->is_archive) {
            note_damage(review, source);
            continue;
        }
        wm_names names = wm_names_in(&review->lookup, source->path, wm_names_an_archive);
        for (size_t n = 0; n < names.count; n++)
            check_name(review, names.items[n]);
    }
    if (review->note_count == 0)
        check_layout(review);
    if (!mod->is_archive)
        return;
    check_name(review, wm_path_name(mod->path));
    for (wm_engine engine = 1; mod->base && !mod->lies_in_mod_folder && engine < wm_engine_count(); engine++)
        if (mod->engines >> engine & 1 && !wm_refused_archive_prefix(wm_rules_of(engine), wm_path_name(mod->path)))
            check_order(review, engine);
}
