/* The console scripts that steer the game, and what its console says back. */
#include "base/json.h"
#include "game/trial/trial.h"

#include <math.h>
#include <string.h>

#define SCRIPT WM_TRIAL_NAME ".cfg"

/* ---- Scripts ---- */

/* A command line holds only 32 commands, so these go in autoexec.cfg. A game ignores those that it does not know. */
static const char settings[] = "set r_fullscreen 0\n"
                               "set r_mode -1\n"
                               "set r_customwidth 1024\n"
                               "set r_customheight 768\n"
                               "set r_picmip 0\n"
                               "set r_picmip2 0\n"
                               "set r_screenshotFormat 0\n"
                               "set s_initsound 0\n"
                               "set com_introplayed 1\n"
                               "set com_recommendedSet 1\n"
                               "set cl_motd 0\n"
                               "set cl_allowDownload 0\n"
                               "set sv_pure 0\n"
                               "set bot_enable 0\n"
                               "set g_doWarmup 0\n"
                               "set con_notifytime -1\n"
                               "set cg_draw2D 0\n"
                               "set cg_shadows 0\n"
                               "set cg_deferPlayers 0\n"
                               "set cg_forceModel 0\n"
                               "set cg_autoswitch 0\n"
                               "set activeAction \"exec " SCRIPT "\"\n";

/* The game does not read the user's own keys, which are in the real home folder. */
static const char keys[] = "bind w +forward; bind s +back; bind a +moveleft; bind d +moveright\n"
                           "bind SPACE +moveup; bind c +movedown; bind MOUSE1 +attack; bind r +reload\n"
                           "bind v \"toggle cg_thirdPersonAngle 160 90 0 270\"\n"
                           "bind q quit\n";

/* Without a mouse to move it, the view stays where it was put. */
static const char picture_settings[] = "set in_nograb 1\n"
                                       "set sensitivity 0\n"
                                       "set com_maxfps 0\n";

static void add_line(wm_writer *script, const char *line)
{
    wm_write(script, line);
    wm_write(script, "\n");
}

/* The script fixes each frame at 50 ms of the game's time, however busy the machine is. Two waits make a frame. */
static void let_pass(wm_writer *script, int milliseconds)
{
    add_line(script, wm_print(script->arena, "wait %d", milliseconds / 25));
}

static void choose_player(const wm_trial *trial, wm_writer *script)
{
    wm_arena *arena = script->arena;
    const char *head_setting = trial->engine->trial.head_setting;
    const char *head_skin = trial->head_skin ? trial->head_skin : trial->skin;
    if (head_setting)
        add_line(script, wm_print(arena, "set %s \"%s\"", head_setting, trial->head_skin ? head_skin : "default"));
    else
        add_line(script, wm_print(arena, "set headmodel \"%s/%s\"", trial->player, head_skin));
    add_line(script, wm_print(arena, "set model \"%s/%s\"", trial->player, trial->skin));
}

static void show_player(const wm_trial *trial, wm_writer *script)
{
    /* From the start, this setting would also make the game load all that it has. */
    if (trial->engine->trial.hides_broken_player) {
        add_line(script, "set com_buildScript 1");
        choose_player(trial, script);
    }
    add_line(script, wm_print(script->arena, "cg_thirdPerson 1; cg_thirdPersonAngle 160; cg_thirdPersonRange %d",
                              WM_PLAYER_DISTANCE));
}

static void show_weapon(const wm_trial *trial, wm_writer *script)
{
    const wm_game_weapon *weapon = trial->weapon;
    add_line(script, wm_print(script->arena, "cg_drawGun 1; give %s; give ammo", weapon ? weapon->item : "all"));
    let_pass(script, 500);
    if (weapon)
        add_line(script, wm_print(script->arena, "weapon %u", weapon->number));
}

/* The map holds the prop, and says nothing if it cannot be loaded. The command testmodel does. */
static void show_prop(const wm_trial *trial, wm_writer *script)
{
    add_line(script, wm_print(script->arena, "testmodel \"%s\"", trial->model_path));
    add_line(script, "testmodel; cg_drawGun 0; noclip");
}

static wm_writer script_of(wm_trial *trial)
{
    static void (*const show[])(const wm_trial *, wm_writer *) = {
        [WM_VIEW_PROP] = show_prop, [WM_VIEW_WEAPON] = show_weapon, [WM_VIEW_PLAYER] = show_player};
    wm_writer script = {.arena = &trial->lookup.arena};
    /* Nothing is drawn while the player arrives and settles, which saves most of the time. */
    add_line(&script, "fixedtime 50; r_norefresh 1");
    add_line(&script, wm_print(script.arena, "cg_fov %d", (int)ceilf(trial->field_of_view)));
    let_pass(&script, 1000);
    if (trial->engine->trial.join_commands) {
        add_line(&script, trial->engine->trial.join_commands);
        let_pass(&script, 1000);
    }
    show[trial->view](trial, &script);
    let_pass(&script, 2000);
    add_line(&script, "r_norefresh 0; wait 6; set com_buildScript 0");
    if (trial->quits)
        add_line(&script, "screenshot " WM_TRIAL_NAME "; wait 4");
    add_line(&script, "fixedtime 0; echo " WM_SHOWN_LINE);
    if (trial->quits)
        add_line(&script, "quit");
    return script;
}

wm_status wm_trial_add_scripts(wm_trial *trial, wm_error *err)
{
    wm_arena *arena = &trial->lookup.arena;
    wm_writer first = {.arena = arena};
    wm_write(&first, settings);
    wm_write(&first, trial->quits ? picture_settings : keys);
    if (trial->player && !trial->engine->trial.hides_broken_player)
        choose_player(trial, &first);
    wm_writer script = script_of(trial);
    const char *first_path = wm_path_join(arena, wm_trial_folder(trial), "autoexec.cfg");
    const char *script_path = wm_path_join(arena, wm_trial_folder(trial), SCRIPT);
    if (arena->failed)
        return wm_out_of_memory(err);
    wm_status status = wm_package_add(trial->loose, first_path, first.text, first.size, err);
    return status == WM_OK ? wm_package_add(trial->loose, script_path, script.text, script.size, err) : status;
}

/* ---- The log ---- */

/* Gives the line without the colours of the game (^3) or of a terminal, and without its line end. */
static void copy_plainly(char *plain, size_t room, const char *line, const char *end)
{
    const char *last = plain + room - 1;
    for (const char *at = line; at < end && plain < last; at++) {
        if (*at == '\033')
            while (at + 1 < end && *at != 'm')
                at++;
        else if (*at == '^' && at + 1 < end && at[1] >= '0' && at[1] <= '9')
            at++;
        else if ((unsigned char)*at >= ' ')
            *plain++ = *at;
    }
    *plain = '\0';
}

/* Gives the game's own words if the line says that the trial has failed, or else NULL. */
static const char *error_in(char *line)
{
    static const char *const beginnings[] = {"ERROR: ",         "Sys_Error: ",          "recursive error",
                                             "Received signal", "Can't register model", "Couldn't load default.cfg"};
    static const char crash[] = "fatal crashed: ";
    /* The game goes on with another player after this. */
    if (strstr(line, "Failed to load") == line && strstr(line, " file"))
        return line;
    if (strstr(line, ".pk3\" is missing") || strstr(line, " files are missing"))
        return line;
    for (size_t b = 0; b < WM_COUNT_OF(beginnings); b++)
        if (strstr(line, beginnings[b]) == line)
            return line;
    char *reason = strstr(line, crash);
    char *closing = reason ? strstr(reason, ") ---") : NULL;
    if (closing)
        *closing = '\0';
    return reason ? reason + strlen(crash) : NULL;
}

wm_status wm_trial_read_log(const char *log, size_t size, wm_buffer **text, wm_error *err)
{
    char line[512] = "";
    const char *error = NULL;
    bool is_shown = false;
    const char *end;
    /* A line without its end is still being written. */
    for (size_t at = 0; !error && at < size && (end = memchr(log + at, '\n', size - at));
         at = (size_t)(end - log) + 1) {
        if (end == log + at)
            continue;
        copy_plainly(line, sizeof line, log + at, end);
        is_shown |= strstr(line, WM_SHOWN_LINE) != NULL;
        /* The games print in colour only the errors that they survive. */
        error = log[at] == '^' ? NULL : error_in(line);
    }
    wm_json json = {0};
    wm_json_node *root = wm_json_object(&json, NULL, NULL);
    wm_json_bool(&json, root, "shown", is_shown);
    wm_json_text(&json, root, "error", error);
    wm_json_text(&json, root, "last_line", line);
    return wm_json_finish(&json, text, err);
}
