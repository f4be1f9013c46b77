/* What belongs with a model, going by its name and by the files that name it. */
#ifndef WM_RELATED_FILES_H
#define WM_RELATED_FILES_H

#include "game/text/definitions.h"
#include "game/text/skin.h"

enum { WM_LAST_LEVEL = 3 }; /* No engine reads a level of detail past this one. */

/* Gives the path of a model's level of detail, as in lower_1.md3. */
const char *wm_level_path(wm_arena *arena, const char *path, uint32_t level);
/* Gives the file's stem without the _1 of a level of detail. */
const char *wm_model_stem(wm_arena *arena, const char *path);
/* True if the token names this model, as either .md3 or .mdc. `token` may be NULL. */
bool wm_names_model(wm_arena *arena, const wm_token *token, const char *path);

typedef struct wm_weapon_name {
    const char *base; /* For both v_mp40_hand and v_mp40_barrel2, this is the path up to v_mp40. */
    wm_motion motion; /* This is what the named model is to the first-person weapon. */
} wm_weapon_name;

/* RTCW loads a weapon's seventh part under this name, where the others are _barrel, _barrel2 and so on. */
#define WM_SEVENTH_PART_SUFFIX "_barrel6b"
enum { WM_SEVENTH_PART = 6 };

const char *wm_weapon_part_suffix(wm_arena *arena, uint32_t part);
wm_weapon_name wm_weapon_name_of(wm_arena *arena, const char *path);

/* Gives the name of the player in `folder`. One that lies outside any game is named after its folder on disk. */
const char *wm_player_name(const wm_game *game, const char *folder);
/* Gives the folder of the character that a model belongs to. */
const char *wm_character_folder(wm_arena *arena, const char *path);

typedef struct wm_accessory {
    const char *path;
    const wm_token *named_by;
    wm_skin skin;
} wm_accessory;

/* Gives the model and skin that RTCW loads for an md3_ value, in a skin of the character in `folder`. */
wm_accessory wm_accessory_named(wm_lookup *lookup, const char *folder, const wm_token *value);

/* Finds the .char that has this model as its body or head, with that skin if there is a choice. `skin` may be NULL. */
wm_char_file wm_char_file_with(wm_lookup *lookup, const char *model_path, const char *skin);
/* Finds the first .char whose animation group is, or uses, `path`. */
wm_char_file wm_char_file_animated_by(wm_lookup *lookup, const char *path);
/* Warns that no .char names this MDM. It adds the first mistake of each .char that names no mesh at all. */
void wm_warn_of_no_char_file(wm_lookup *lookup, const char *mdm_path);
wm_weapon_file wm_weapon_file_with(wm_lookup *lookup, const char *model_path);
/* Loads the list that a .char or .weap names. `name` may be NULL. */
wm_clip_table wm_clips_named_by(wm_lookup *lookup, const wm_token *name, wm_clip_list kind);

/* Loads the wolfanim.cfg or animation.cfg in a character's folder. */
wm_clip_table wm_clips_of_player(wm_lookup *lookup, const char *model_path);
/* Gives an MDM's clips, and sets `mdx` as wm_game_find_mdx would, or to NULL. `char_file` may be empty. */
wm_clip_table wm_clips_of_mesh(wm_lookup *lookup, const char *mdm_path, const wm_char_file *char_file,
                               const char **mdx);
/* Gives the clips in the model's own frame numbers, and says what the model is to their list. */
wm_clip_table wm_clips_of_model(wm_lookup *lookup, const char *path, const char **mdx, wm_motion *motion);

/* This is wm_game_clips without the clips of frame names, which the games ignore. */
wm_status wm_listed_clips(const wm_game *game, const char *path, wm_clips **clips, wm_error *err);

/* Gives an MDM the skeleton of the MDX at `path`. */
wm_status wm_take_skeleton(wm_lookup *lookup, wm_model *mdm, const char *path, wm_error *err);

#endif
