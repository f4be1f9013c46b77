/* Naming the files of a plan, so that none replaces a file that belongs to another model. */
#include "base/system.h"
#include "game/characters/related_files.h"
#include "game/clip_plan/plan.h"

#include <string.h>

/* This is the folder that the files go into, as the game sees it. */
typedef struct destination {
    wm_clip_plan *plan;
    wm_lookup lookup;
    const char *file;   /* This is the first model's place on disk. */
    const char *folder; /* This is a game path. */
} destination;

static const char *list_name(wm_clip_plan *plan, const wm_planned_file *file)
{
    wm_arena *arena = &plan->lookup.arena;
    const wm_planned_model *model = file->model ? file->model : plan->models;
    const char *usual = wm_clip_list_name(file->model ? WM_CLIP_LIST_INCLUDE : plan->kind);
    bool is_renamed =
        file->model && !wm_same_path(wm_path_stem(arena, model->path), wm_path_stem(arena, model->written_path));
    if (file->original_path && !is_renamed)
        return wm_path_name(file->original_path);
    return usual[0] == '.' ? wm_print(arena, "%s%s", wm_path_stem(arena, model->written_path), usual) : usual;
}

static void name_by_game_path(wm_clip_plan *plan)
{
    for (uint32_t m = 0; m < plan->model_count; m++)
        plan->models[m].written_path = plan->models[m].path;
    for (wm_planned_file *file = plan->files; file < plan->files + plan->file_count; file++) {
        const char *beside = file->model ? file->model->path : plan->models->path;
        const char *path = file->original_path;
        /* A list that the game finds by its name must lie beside the model, wherever that has gone. */
        bool is_found_by_name = plan->kind == WM_CLIP_LIST_ANIMATION || plan->kind == WM_CLIP_LIST_WOLFANIM;
        if (!path || is_found_by_name)
            path = wm_path_beside(&plan->lookup.arena, beside, list_name(plan, file));
        file->is_changed |= file->original_path && !wm_same_path(path, file->original_path);
        file->text.path = wm_escaped(&plan->lookup.arena, path);
    }
}

/* ---- What is in the folder already ---- */

static wm_found find_beside(destination *to, const char *name)
{
    return wm_find(&to->lookup, wm_path_join(&to->lookup.arena, to->folder, name));
}

/* A file in an archive stays where it is, whatever is written. */
static bool is_on_disk(destination *to, const char *name)
{
    return wm_system_inspect(wm_path_beside(&to->lookup.arena, to->file, name), NULL) != WM_PATH_MISSING ||
           find_beside(to, name).file;
}

static bool holds_text(destination *to, const char *name, const wm_side_file *text)
{
    wm_found found = find_beside(to, name);
    wm_side_file present = wm_side_file_read(&to->lookup, &found);
    return found.file && present.size == text->size && memcmp(present.text, text->text, text->size) == 0;
}

static const char *spare_name(wm_arena *arena, const char *model_name, const char *name)
{
    if (wm_ends_with(name, ".aninc"))
        return wm_print(arena, "%s.new.aninc", wm_path_stem(arena, name));
    return wm_print(arena, "%s.%s", wm_path_stem(arena, model_name), name);
}

/* Gives what the model is to the list of this name beside it, or WM_MOTION_STILL if the game plays it from no such. */
static wm_motion use_of_list(destination *to, const char *model_path, const char *name)
{
    wm_lookup aside = {.game = to->lookup.game};
    const char *mdx, *list_path = wm_path_join(&aside.arena, to->folder, name);
    wm_motion motion;
    wm_clip_table table = wm_clips_of_model(&aside, model_path, &mdx, &motion);
    bool is_read = false;
    for (uint32_t f = 0; f < table.files.count; f++)
        is_read |= wm_same_path(table.files.files[f].path, list_path);
    if (table.kind == WM_CLIP_LIST_WOLFANIM && (table.skeletal != NULL) != wm_ends_with(model_path, ".mds"))
        is_read = false;
    /* A model that was given a list under a spare name is played from that one. */
    if (is_on_disk(to, spare_name(&aside.arena, model_path, name)))
        is_read = false;
    to->lookup.arena.failed |= aside.arena.failed;
    wm_arena_free(&aside.arena);
    return is_read ? motion : WM_MOTION_STILL;
}

static bool is_planned(destination *to, const char *path)
{
    wm_arena *arena = &to->lookup.arena;
    for (uint32_t m = 0; m < to->plan->model_count; m++)
        if (wm_same_path(wm_model_stem(arena, path), wm_path_stem(arena, to->plan->models[m].written_path)))
            return true;
    return false;
}

/* The other half of a character, or a weapon's part, does not count if its rows are kept. */
static bool has_other_user(destination *to, const wm_planned_file *list, const char *name, wm_motion motion)
{
    bool keeps_other_rows = list->original_path && !to->plan->only_clips;
    wm_listing files = wm_list(&to->lookup, to->folder, WM_IN_FOLDER, "");
    for (const wm_found *file = files.files; file && file < files.files + files.count; file++) {
        if (wm_format_of_path(file->path) == WM_FORMAT_NONE || is_planned(to, file->path))
            continue;
        wm_motion use = use_of_list(to, file->path, name);
        if (use == WM_MOTION_WHOLE || use == motion || (use != WM_MOTION_STILL && !keeps_other_rows))
            return true;
    }
    return false;
}

/* A list is replaced only together with the model whose frames it counts. */
static bool is_own_list(destination *to, const wm_planned_file *file, const char *name)
{
    const char *model_name = (file->model ? file->model : to->plan->models)->written_path;
    const char *model = wm_find_named_model(&to->lookup, wm_path_join(&to->lookup.arena, to->folder, model_name)).path;
    wm_motion motion = model ? use_of_list(to, model, name) : WM_MOTION_STILL;
    return motion != WM_MOTION_STILL &&
           (wm_is_animation_group(to->plan->kind) || !has_other_user(to, file, name, motion));
}

/* ---- Names beside a file ---- */

static const char *step_aside(destination *to, const char *name)
{
    wm_clip_plan *plan = to->plan;
    const char *spare = spare_name(&plan->lookup.arena, to->file, name);
    wm_warn(&plan->lookup.warnings,
            "%s was left as it is, because it belongs to another model; the game needs %s in its place to play %s",
            name, spare, wm_path_name(to->file));
    return spare;
}

static void name_models(destination *to)
{
    wm_clip_plan *plan = to->plan;
    wm_arena *arena = &plan->lookup.arena;
    bool keeps_name = wm_same_path(wm_path_stem(arena, to->file), wm_path_stem(arena, plan->models->path));
    plan->models->written_path = wm_escaped(arena, wm_path_name(to->file));
    for (wm_planned_model *model = plan->models + 1; model < plan->models + plan->model_count; model++) {
        const char *name = wm_path_name(model->path);
        bool is_anothers = !keeps_name && model->run_count > 0 && is_on_disk(to, name);
        model->written_path = is_anothers ? step_aside(to, name) : name;
    }
}

static void warn_if_read_elsewhere(destination *to, const wm_planned_file *file, const char *name)
{
    wm_arena *arena = &to->lookup.arena;
    const char *model_path = wm_path_join(arena, to->folder, to->plan->models->written_path);
    bool is_in_its_place = wm_same_path(model_path, to->plan->models->path);
    if (is_in_its_place && file->original_path && file->is_changed &&
        !wm_same_path(wm_path_folder(arena, file->original_path), to->folder))
        wm_warn(&to->plan->lookup.warnings, "the game reads this model's clips from %s; move %s there",
                file->original_path, name);
}

static void name_lists(destination *to)
{
    wm_clip_plan *plan = to->plan;
    for (wm_planned_file *file = plan->files; file < plan->files + plan->file_count; file++) {
        const char *name = list_name(plan, file);
        if (is_on_disk(to, name) && !holds_text(to, name, &file->text) && !is_own_list(to, file, name))
            name = step_aside(to, name);
        warn_if_read_elsewhere(to, file, name);
        file->text.path = wm_escaped(&plan->lookup.arena, name);
    }
}

/* Files from different folders of the game may have one name, and here they all go into one folder. */
static wm_status require_distinct_names(const wm_clip_plan *plan, wm_error *err)
{
    const char *shared = NULL;
    for (uint32_t f = 0; f < plan->file_count; f++)
        for (uint32_t other = 0; other < f; other++)
            if (wm_same_path(plan->files[f].text.path, plan->files[other].text.path))
                shared = plan->files[f].text.path;
    for (const wm_planned_model *model = plan->models; model < plan->models + plan->model_count; model++)
        for (const wm_planned_model *other = plan->models; other < model; other++)
            if (model->run_count > 0 && other->run_count > 0 && wm_same_path(model->written_path, other->written_path))
                shared = model->written_path;
    if (shared)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "two of the files would both be called %s; choose another name, or export the whole character",
                       shared);
    return WM_OK;
}

wm_status wm_plan_names(wm_clip_plan *plan, const char *file, wm_error *err)
{
    if (!file) {
        name_by_game_path(plan);
        return WM_OK;
    }
    destination to = {plan, .file = file, .folder = ""};
    const char *folder = wm_path_beside(&to.lookup.arena, file, ".");
    wm_game *game = NULL;
    wm_status status = WM_OK;
    if (wm_system_inspect(folder, NULL) == WM_PATH_FOLDER)
        status = wm_game_open(NULL, NULL, folder, plan->engine, &game, err);
    if (status == WM_OK) {
        to.lookup.game = game;
        to.folder = game ? wm_game_opened_path(game) : "";
        name_models(&to);
        name_lists(&to);
        status = require_distinct_names(plan, err);
    }
    status = wm_lookup_end(&to.lookup, status, err);
    wm_game_free(game);
    return status;
}
