/* The game's program: which engine it is, where it will find its data, and its command line. */
#include "base/system.h"
#include "game/trial/trial.h"

#include <string.h>

enum { SCRIPT_SIZE = 8192 }; /* Only this much of a script is read. */

/* A script starts the real program. `text` is left empty for a program that is not one. */
static bool read_script(const char *program, char text[SCRIPT_SIZE])
{
    FILE *file = wm_system_inspect(program, NULL) == WM_PATH_FILE ? wm_system_open(program) : NULL;
    size_t size = file ? fread(text, 1, SCRIPT_SIZE - 1, file) : 0;
    if (file)
        fclose(file);
    text[size] = '\0';
    bool is_script = wm_starts_with(text, "#!") || wm_ends_with(program, ".bat") || wm_ends_with(program, ".cmd");
    if (!is_script)
        text[0] = '\0';
    return is_script;
}

/* ---- The engine ---- */

static bool mentions(const char *text, const char *words)
{
    while (*words) {
        char word[WM_NAME_SIZE];
        size_t length = strcspn(words, ",");
        snprintf(word, sizeof word, "%.*s", (int)length, words);
        if (wm_contains(text, word))
            return true;
        words += length + (words[length] == ',');
    }
    return false;
}

/* Of two related engines the later is meant, as "rtcw" is also in the paths of wolfmp and of RealRTCW. */
static wm_engine engine_mentioned_in(const char *text)
{
    wm_engine found = WM_ENGINE_ANY;
    for (wm_engine engine = 1; engine < wm_engine_count(); engine++) {
        const wm_engine_rules *rules = wm_rules_of(engine);
        if (!mentions(text, rules->trial.program_words))
            continue;
        if (found != WM_ENGINE_ANY && !wm_engine_runs_folder(found, rules->base_folders[0].name))
            return WM_ENGINE_ANY;
        found = engine;
    }
    return found;
}

wm_engine wm_engine_of_program(const char *program)
{
    char text[SCRIPT_SIZE];
    read_script(program, text);
    wm_engine engine = engine_mentioned_in(text);
    /* The slash and the dot let a short name, such as "et", be matched whole. */
    snprintf(text, sizeof text, "/%s.", wm_path_name(program));
    return engine != WM_ENGINE_ANY ? engine : engine_mentioned_in(text);
}

/* ---- The command line ---- */

static void add_argument(wm_trial *trial, const char *argument)
{
    WM_APPEND(&trial->lookup.arena, trial->arguments, trial->argument_count, argument);
}

static void set(wm_trial *trial, const char *name, const char *value)
{
    add_argument(trial, "+set");
    add_argument(trial, name);
    add_argument(trial, value);
}

/* The games join their arguments and split them again, and have no way to escape these characters. */
static wm_status require_plain_values(const wm_trial *trial, wm_error *err)
{
    for (uint32_t a = 2; a < trial->argument_count; a += 3) {
        const char *value = trial->arguments[a];
        if (strpbrk(value, "+\";\r\n"))
            return wm_fail(err, WM_ERR_ARGUMENT,
                           "%s: a game cannot be given a folder with + or ; or \" in its path; use another folder",
                           value);
    }
    return WM_OK;
}

/* No game starts without default.cfg, so the folder that has it is a base game. */
static bool is_base_game(wm_trial *trial, const char *folder)
{
    wm_game *game = NULL;
    if (wm_system_inspect(folder, NULL) != WM_PATH_FOLDER)
        return false;
    wm_status status = wm_game_open(folder, NULL, NULL, trial->mod->engine, &game, NULL);
    wm_lookup lookup = {.game = game};
    bool is_found = wm_find(&lookup, "default.cfg").path != NULL;
    trial->lookup.arena.failed |= wm_lookup_end(&lookup, status, NULL) == WM_ERR_MEMORY;
    wm_game_free(game);
    return is_found;
}

/* Gives the name of the base game that lies beside the program, or NULL. That of the mod's own is tried first. */
static const char *base_game_in(wm_trial *trial, const char *install_folder)
{
    const char *own = trial->mod->base_folder;
    const char *names[1 + WM_MOST_BASE_FOLDERS] = {own ? wm_path_name(own) : NULL};
    for (size_t f = 0; f < WM_MOST_BASE_FOLDERS; f++)
        names[1 + f] = trial->engine->base_folders[f].name;
    for (size_t n = 0; n < WM_COUNT_OF(names); n++)
        if (names[n] && is_base_game(trial, wm_path_join(&trial->lookup.arena, install_folder, names[n])))
            return names[n];
    return NULL;
}

/* The game code may lie beside the program, in the folder of the usual name. */
static void name_base_game(wm_trial *trial, const char *name)
{
    set(trial, "com_basegame", name);
    if (!wm_engine_runs_folder(trial->mod->engine, name))
        set(trial, "fs_basegame", trial->engine->base_folders[0].name);
}

/* Under another name than its own, the base game needs only these files. Any real ones hide them. */
static wm_status add_empty_base_game(wm_trial *trial, wm_error *err)
{
#define EMPTY_GAME WM_TRIAL_NAME "_base"
    static const char *const menus[] = {EMPTY_GAME "/ui/menus.txt", EMPTY_GAME "/ui/ingame.txt",
                                        EMPTY_GAME "/ui/hud.txt"};
    name_base_game(trial, EMPTY_GAME);
    wm_status status = wm_add_text(trial->loose, EMPTY_GAME "/default.cfg", "// This is empty.\n", err);
    for (size_t m = 0; m < WM_COUNT_OF(menus) && status == WM_OK; m++)
        status = wm_add_text(trial->loose, menus[m], "{ }\n", err);
    return status;
}

static wm_status point_to_data(wm_trial *trial, const char *program, wm_error *err)
{
    wm_arena *arena = &trial->lookup.arena;
    const char *install_folder = wm_path_folder(arena, program);
    const char *beside = base_game_in(trial, install_folder);
    const char *own = trial->mod->base_folder;
    if (beside) {
        set(trial, "fs_basepath", install_folder);
        name_base_game(trial, beside);
    } else if (own && is_base_game(trial, own)) {
        set(trial, "fs_basepath", wm_path_folder(arena, own));
        /* The ports search the first of these too, and id's engines the second. */
        set(trial, "fs_steampath", install_folder);
        set(trial, "fs_cdpath", install_folder);
        name_base_game(trial, wm_path_name(own));
    } else if (trial->engine->trial.runs_without_data) {
        return add_empty_base_game(trial, err);
    }
    return WM_OK;
}

wm_status wm_trial_add_arguments(wm_trial *trial, const char *program, const char *home, wm_error *err)
{
    char text[SCRIPT_SIZE];
    /* A script says for itself where the data lies, and a later setting would override it. */
    wm_status status = read_script(program, text) ? WM_OK : point_to_data(trial, program, err);
    set(trial, "fs_homepath", home);
    set(trial, "fs_game", wm_trial_folder(trial));
    /* The ports know the first of these, and id's engines the other two. */
    set(trial, "net_enabled", "0");
    set(trial, "net_noudp", "1");
    set(trial, "net_noipx", "1");
    /* On Windows a game may print nothing, so it also writes each line to a file. */
    set(trial, "logfile", "2");
    if (status == WM_OK)
        status = require_plain_values(trial, err);
    add_argument(trial, wm_print(&trial->lookup.arena, "+%s", trial->engine->trial.map_command));
    add_argument(trial, WM_TRIAL_NAME);
    return status;
}
