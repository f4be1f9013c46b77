/* The player who stands in the room: the mod's own, or an unseen one who looks at a prop or holds a weapon. */
#include "game/trial/trial.h"
#include "model/model.h"

#include <string.h>

#define UNSEEN WM_TRIAL_NAME "_unseen"
#define UNSEEN_FOLDER "models/players/" UNSEEN "/"

static wm_status add_empty_model(wm_trial *trial, const char *path, wm_error *err)
{
    wm_frame frame = {0};
    wm_model nothing = {.format = WM_FORMAT_MD3, .frame_count = 1, .frames = &frame};
    wm_buffer *bytes = NULL;
    wm_status status = wm_model_write(&nothing, &bytes, err);
    if (status == WM_OK)
        status = wm_package_add(trial->archive, path, bytes->data, bytes->size, err);
    wm_buffer_free(bytes);
    return status;
}

/* RTCW loads the parts of v_NAME only if it has NAME, which other players see. The game's own MDC hides this MD3. */
static wm_status add_unseen_weapon(wm_trial *trial, wm_error *err)
{
    wm_arena *arena = &trial->lookup.arena;
    const char *name = wm_print(arena, "%s.md3", trial->weapon->model + strlen("v_"));
    const char *path = wm_path_beside(arena, trial->model_path, name);
    return wm_package_find(trial->archive, path) ? WM_OK : add_empty_model(trial, path, err);
}

/* A game that runs without its data has no player of its own, and does not start without one. */
static wm_status add_unseen_player(wm_trial *trial, wm_error *err)
{
    static const char skin[] = "md3_part,nothing.md3\nnothing,white\n";
    static const char *const texts[][2] = {
        {UNSEEN_FOLDER "body_default.skin", skin},
        {UNSEEN_FOLDER "head_default.skin", skin},
        {UNSEEN_FOLDER "wolfanim.cfg", "VERSION 2\nSTARTANIMS\nidle 0 1 1 10 0\nENDANIMS\n"},
        {UNSEEN_FOLDER "wolfanim.script", "DEFINES\nANIMATIONS\nEVENTS\n"},
    };
    wm_status status = add_empty_model(trial, UNSEEN_FOLDER "nothing.md3", err);
    for (size_t t = 0; t < WM_COUNT_OF(texts) && status == WM_OK; t++)
        status = wm_add_text(trial->archive, texts[t][0], texts[t][1], err);
    trial->player = UNSEEN;
    trial->skin = "default";
    trial->head_skin = NULL;
    return status == WM_OK && trial->weapon ? add_unseen_weapon(trial, err) : status;
}

/* Enemy Territory chooses a .char by team and class, so the mod's takes the place of the one that will be chosen. */
static wm_status wear_char_file(wm_trial *trial, wm_error *err)
{
    const wm_mod *mod = trial->mod;
    const char *worn = trial->engine->trial.team_player;
    uint32_t number = wm_mod_file_at(mod, mod->path);
    if (number == WM_NO_FILE || !wm_ends_with(mod->path, ".char"))
        return wm_fail(err, WM_ERR_ARGUMENT, "%s: %s shows only a player that has a .char file; import that file",
                       mod->path, trial->engine->title);
    if (wm_package_find(trial->archive, worn))
        return WM_OK;
    return wm_package_add(trial->archive, worn, mod->files[number].data, mod->files[number].size, err);
}

static wm_status name_player(wm_trial *trial, wm_error *err)
{
    const char *home = trial->mod->home;
    const char *worn = trial->engine->trial.team_player;
    if (!wm_starts_with(home, "models/players/"))
        return wm_fail(err, WM_ERR_ARGUMENT, "%s: the game looks for players only in models/players; give it a name",
                       trial->model_path);
    trial->player = wm_path_name(home);
    if (worn && !wm_same_path(worn, trial->player))
        return wm_fail(err, WM_ERR_ARGUMENT, "%s chooses the player by team; test this one under the name %s",
                       trial->engine->title, worn);
    wm_status status = wm_require_quotable(trial->player, err);
    if (status == WM_OK)
        status = wm_require_quotable(trial->skin, err);
    return status == WM_OK && trial->head_skin ? wm_require_quotable(trial->head_skin, err) : status;
}

wm_status wm_trial_add_player(wm_trial *trial, wm_error *err)
{
    if (trial->view != WM_VIEW_PLAYER)
        return trial->engine->trial.runs_without_data ? add_unseen_player(trial, err) : WM_OK;
    return trial->engine->player_clip_list == WM_CLIP_LIST_GROUP ? wear_char_file(trial, err) : name_player(trial, err);
}
