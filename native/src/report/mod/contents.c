/* What a mod holds, as JSON. */
#include "report/mod/overlay.h"
#include "report/needed_files.h"

#include <stdlib.h>
#include <string.h>

/* A .char or .weap becomes a subject if the mod has files near those that it names. This looks at the files themselves.
 */
static bool has_file_of(wm_overlay *mod, const wm_subject *subject)
{
    wm_found definition = wm_find(&mod->lookup, subject->path);
    if (wm_overlay_owns(mod, &definition) || !wm_is_listed(".char,.weap", wm_path_extension(subject->path)))
        return true;
    wm_character character;
    wm_status status = wm_character_assemble(&character, mod->game, subject->path, NULL, NULL, 0, NULL);
    wm_needed_files needed = status == WM_OK ? wm_files_needed_by(&character) : (wm_needed_files){0};
    bool has_file = false;
    for (size_t f = 0; f < needed.count; f++) {
        wm_found found = wm_find(&character.lookup, needed.files[f].path);
        has_file |= wm_overlay_owns(mod, &found);
    }
    mod->lookup.arena.failed |= status == WM_ERR_MEMORY || character.lookup.arena.failed;
    wm_character_clear(&character);
    return has_file;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* They are in the order of a check's findings, so that a report can merge the two. */
static void describe_models(wm_json *json, wm_json_node *list, wm_overlay *mod)
{
    const char **paths = NULL;
    size_t count = 0;
    for (size_t f = 0; f < mod->files.count; f++)
        if (wm_format_of_path(mod->files.files[f].path) != WM_FORMAT_NONE)
            WM_APPEND(&mod->lookup.arena, paths, count, mod->files.files[f].path);
    if (count > 1)
        qsort(paths, count, sizeof *paths, by_text);
    for (size_t p = 0; p < count; p++)
        wm_json_text(json, list, NULL, paths[p]);
}

static void describe(wm_json *json, wm_overlay *mod)
{
    wm_json_node *root = wm_json_object(json, NULL, NULL);
    wm_json_node *lists[3];
    lists[WM_SUBJECT_PLAYER] = wm_json_array(json, root, "players");
    lists[WM_SUBJECT_WEAPON] = wm_json_array(json, root, "weapons");
    lists[WM_SUBJECT_PROP] = wm_json_array(json, root, "props");
    for (size_t s = 0; s < mod->subject_count; s++) {
        const wm_subject *subject = &mod->subjects[s];
        if (!has_file_of(mod, subject))
            continue;
        wm_json_node *item = wm_json_object(json, lists[subject->kind], NULL);
        wm_json_text(json, item, "name", subject->name);
        wm_json_text(json, item, "path", subject->path);
    }
    describe_models(json, wm_json_array(json, root, "models"), mod);
}

wm_status wm_mod_contents(const char *path, const char *game_folder, wm_engine engine, wm_buffer **text, wm_error *err)
{
    *text = NULL;
    wm_overlay mod;
    wm_status status = wm_overlay_open(&mod, path, game_folder, engine, err);
    if (status == WM_OK && mod.is_archive && mod.files.count == 0 && mod.game->warnings.count > 0)
        status = wm_fail(err, WM_ERR_DAMAGED, "%s", mod.game->warnings.text[0]);
    if (status == WM_OK) {
        wm_json json = {0};
        describe(&json, &mod);
        json.failed |= mod.lookup.arena.failed;
        status = wm_json_finish(&json, text, err);
    }
    return wm_overlay_close(&mod, status, err);
}
