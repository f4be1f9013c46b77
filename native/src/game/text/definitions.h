/* Enemy Territory's .char and .weap files. A path that a file does not give is NULL. */
#ifndef WM_DEFINITIONS_H
#define WM_DEFINITIONS_H

#include "game/text/clips.h"

typedef struct wm_char_file {
    const char *path;
    const wm_token *mesh, *skin, *group, *head, *head_skin, *head_clips, *corpse;
} wm_char_file;

wm_char_file wm_char_file_parse(wm_lookup *lookup, const wm_side_file *file);

typedef struct wm_weapon_link {
    const wm_token *tag, *model;
} wm_weapon_link;

/* The first-person view. */
typedef struct wm_weapon_file {
    const char *path;
    const wm_token *hands, *clips, *model, *flash;
    wm_weapon_link links[WM_WEAPON_ITSELF];
} wm_weapon_file;

wm_weapon_file wm_weapon_file_parse(wm_lookup *lookup, const wm_side_file *file);

#endif
