/* A trial shows a mod in the user's own game. All that it adds lies in one scratch folder, which the game is given as
 * its home, so that the game writes nowhere else. */
#ifndef WM_TRIAL_H
#define WM_TRIAL_H

#include "base/maths.h"
#include "game/mod/mod.h"

/* The mod folder, the map and the picture are all named this. */
#define WM_TRIAL_NAME "wolfmodel"
/* The console script prints this line once the mod is in view. */
#define WM_SHOWN_LINE "wolfmodel: the mod is in view"

typedef enum wm_view { WM_VIEW_PROP, WM_VIEW_WEAPON, WM_VIEW_PLAYER } wm_view;

/* The room's middle is above the origin, and its floor is at a height of 0. */
typedef struct wm_room {
    float half_width, height;
    wm_vec3 feet;     /* The player starts here. If that is above the floor, he stands on glass. */
    float pitch, yaw; /* He looks this way, in degrees. A positive pitch is down. */
    const char *prop; /* This is a game path, or NULL. */
    wm_vec3 prop_origin;
} wm_room;

typedef struct wm_trial {
    wm_lookup lookup; /* It has the arena and the warnings. */
    const wm_mod *mod;
    const wm_engine_rules *engine;
    const char *skin, *head_skin;
    bool quits;
    wm_package *archive; /* This holds the mod and the room. */
    wm_package *loose;   /* These files go straight into the home folder. */

    wm_view view;
    const char *model_path;       /* This is the main model, where the mod puts it. */
    const char *player;           /* This is the name of the shown player's folder. */
    const wm_game_weapon *weapon; /* This is NULL if the user has to choose the weapon. */
    wm_room room;
    float field_of_view; /* This is in degrees, from left to right. */

    uint32_t argument_count;
    const char **arguments;
} wm_trial;

/* The camera stands this far from a player. */
enum { WM_PLAYER_DISTANCE = 160 };

/* ---- The steps, in order ---- */

/* Decides how the mod is shown, how large the room is and where the camera stands. */
wm_status wm_trial_choose_view(wm_trial *trial, wm_error *err);
wm_status wm_trial_add_room(wm_trial *trial, wm_error *err);
wm_status wm_trial_add_player(wm_trial *trial, wm_error *err);
wm_status wm_trial_add_scripts(wm_trial *trial, wm_error *err);
wm_status wm_trial_add_arguments(wm_trial *trial, const char *program, const char *home, wm_error *err);

/* ---- What the steps share ---- */

/* Gives the name of the mod folder. */
const char *wm_trial_folder(const wm_trial *trial);
wm_status wm_add_text(wm_package *package, const char *path, const char *text, wm_error *err);
/* Refuses a name that could not stand between quotation marks in a script, a map or a player's settings. */
wm_status wm_require_quotable(const char *name, wm_error *err);

#endif
