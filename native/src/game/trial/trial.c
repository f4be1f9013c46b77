/* Preparing a trial: its steps, and writing what they made. */
#include "game/trial/trial.h"

#include "base/json.h"

#include <string.h>

const char *wm_trial_folder(const wm_trial *trial)
{
    const char *needed = trial->engine->trial.code_folder;
    return needed ? needed : WM_TRIAL_NAME;
}

wm_status wm_add_text(wm_package *package, const char *path, const char *text, wm_error *err)
{
    return wm_package_add(package, path, text, strlen(text), err);
}

wm_status wm_require_quotable(const char *name, wm_error *err)
{
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("\";\\%", *at))
            return wm_fail(err, WM_ERR_ARGUMENT,
                           "the game's console cannot take the name %s; use letters, digits, - and _", name);
    return WM_OK;
}

static wm_status require_ready(const wm_mod *mod, wm_error *err)
{
    if (!mod->is_finished || mod->file_count == 0)
        return wm_fail(err, WM_ERR_ARGUMENT, "the mod is not finished; call wm_mod_finish first");
    if (mod->engine == WM_ENGINE_ANY)
        return wm_fail(err, WM_ERR_ARGUMENT, "it is not clear which game the program is; choose the engine");
    if (!wm_engine_reads(mod->engine, wm_format_of_path(mod->model_path)))
        return wm_fail(err, WM_ERR_ARGUMENT, "%s is a model for another game than %s; choose that game's program",
                       mod->model_path, wm_rules_of(mod->engine)->title);
    return WM_OK;
}

static wm_status make_files(wm_trial *trial, wm_error *err)
{
    static wm_status (*const steps[])(wm_trial *, wm_error *) = {wm_trial_choose_view, wm_trial_add_room,
                                                                 wm_trial_add_player, wm_trial_add_scripts};
    wm_status status = wm_mod_package(trial->mod, &trial->archive, err);
    if (status == WM_OK)
        status = wm_package_create(&trial->loose, err);
    for (size_t s = 0; s < WM_COUNT_OF(steps) && status == WM_OK; s++)
        status = steps[s](trial, err);
    return status;
}

/* The mod goes in an archive, since letter case matters to the games for loose files. */
static wm_status save(wm_trial *trial, const char *home, wm_error *err)
{
    const char *archive = wm_print(&trial->lookup.arena, "%s/%s/_" WM_TRIAL_NAME ".pk3", home, wm_trial_folder(trial));
    if (trial->lookup.arena.failed)
        return wm_out_of_memory(err);
    wm_status status = wm_package_save(trial->loose, home, err);
    return status == WM_OK ? wm_package_save(trial->archive, archive, err) : status;
}

static wm_status describe(wm_trial *trial, const char *home, wm_buffer **text, wm_error *err)
{
    wm_arena *arena = &trial->lookup.arena;
    wm_json json = {0};
    wm_json_node *root = wm_json_object(&json, NULL, NULL);
    wm_json_node *list = wm_json_array(&json, root, "arguments");
    for (uint32_t a = 0; a < trial->argument_count; a++)
        wm_json_text(&json, list, NULL, trial->arguments[a]);
    wm_json_text(&json, root, "picture",
                 wm_print(arena, "%s/%s/screenshots/" WM_TRIAL_NAME ".tga", home, wm_trial_folder(trial)));
    list = wm_json_array(&json, root, "warnings");
    for (uint32_t w = 0; w < trial->lookup.warnings.count; w++)
        wm_json_text(&json, list, NULL, trial->lookup.warnings.text[w]);
    return wm_json_finish(&json, text, err);
}

wm_status wm_trial_prepare(const wm_mod *mod, const char *program, const char *folder, const char *skin,
                           const char *head_skin, uint32_t flags, wm_buffer **json, wm_error *err)
{
    *json = NULL;
    wm_trial trial = {.mod = mod, .engine = wm_rules_of(mod->engine), .quits = flags & WM_TRIAL_QUITS};
    trial.skin = skin && *skin ? skin : "default";
    trial.head_skin = head_skin && *head_skin ? head_skin : NULL;
    wm_status status = require_ready(mod, err);
    if (status == WM_OK)
        status = make_files(&trial, err);
    if (status == WM_OK)
        status = wm_trial_add_arguments(&trial, program, folder, err);
    if (status == WM_OK)
        status = save(&trial, folder, err);
    if (status == WM_OK)
        status = describe(&trial, folder, json, err);
    wm_package_free(trial.archive);
    wm_package_free(trial.loose);
    return wm_lookup_answer(&trial.lookup, status, json, err);
}
