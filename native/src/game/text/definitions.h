/* Reads Enemy Territory's .char and .weap files. A path that a file does not give is NULL. */
#ifndef WM_DEFINITIONS_H
#define WM_DEFINITIONS_H

#include "game/text/clips.h"

typedef struct wm_char_file {
    const char *path;
    const wm_token *mesh, *skin, *group, *script, *head, *head_skin, *head_clips, *corpse;
} wm_char_file;

wm_char_file wm_char_file_parse(wm_lookup *lookup, const wm_side_file *file);

typedef enum wm_team { WM_TEAM_NONE, WM_TEAM_ALLIED, WM_TEAM_AXIS, WM_TEAM_COUNT } wm_team;

typedef struct wm_weapon_part {
    const wm_token *tag, *model;
    const wm_token *skins[WM_TEAM_COUNT]; /* A team that has none of its own takes the first. */
} wm_weapon_part;

enum { WM_MOD_SCOPE, WM_MOD_SILENCER, WM_MOD_COUNT };

/* Only the first-person view is read. */
typedef struct wm_weapon_file {
    const char *path;
    const wm_token *hands, *clips, *flash;
    wm_weapon_part parts[WM_WEAPON_ITSELF + 1];
    const wm_token *mods[WM_MOD_COUNT]; /* These are the first modModels, whose use the game's code decides. */
} wm_weapon_file;

wm_weapon_file wm_weapon_file_parse(wm_lookup *lookup, const wm_side_file *file);

#endif
