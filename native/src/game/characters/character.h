/* A character, a weapon or a lone model: a tree of loaded parts, with their skins, materials and clips. */
#ifndef WM_CHARACTER_H
#define WM_CHARACTER_H

#include "game/characters/related_files.h"
#include "game/text/shader.h"
#include "game/text/skin.h"
#include "model/model.h"

typedef struct wm_part {
    const char *role, *path, *mdx;
    wm_model *model;
    wm_skin skin;
    const struct wm_part *parent;
    const char *tag;
    int32_t tag_index;
    wm_motion motion;
    wm_motion listed_motion; /* A lone model has its own clips whole, so this says what it is to their list. */
    bool hidden;
    uint32_t *materials; /* Each surface has an index into the character's materials. */
} wm_part;

typedef struct wm_skin_choice {
    const char *wanted, *preferred; /* Either may be NULL. Only a missing `wanted` gives a warning. */
    const char *name;               /* This is the skin that is used, or NULL. */
    wm_skin_choices all;
} wm_skin_choice;

struct wm_character {
    wm_lookup lookup; /* This collects the warnings. */
    const char *kind, *name;
    const char *chosen; /* The user named this model, so it is loaded even if an .mdc or .md3 hides it. */
    wm_skin_choice skin, head_skin;
    float scale;
    uint32_t part_count;
    wm_part parts[WM_MAX_PARTS]; /* Parents come before their children. */
    wm_clip_table clips;
    wm_clip_table head_clips; /* An Enemy Territory head has a list of its own. `clips` has its rows too. */
    uint32_t material_count, missing_count;
    wm_material *materials;
    const char **missing_textures;
};

/* The arguments are those of wm_game_assemble. Clear the character even if this fails. */
wm_status wm_character_assemble(wm_character *character, wm_game *game, const char *path, const char *skin,
                                const char *head_skin, uint32_t flags, wm_error *err);
void wm_character_clear(wm_character *character);

/* ---- Steps that the kinds of character share ---- */

/* These load a model, with the game's choice between .mdc and .md3. */
wm_status wm_character_add_root(wm_character *character, const char *role, const char *path, wm_motion motion,
                                wm_error *err);
/* Gives NULL, with a warning, if the part cannot be loaded. `source` is the word that asked for it, or NULL. */
wm_part *wm_character_attach(wm_character *character, const wm_part *parent, const char *tag, const char *role,
                             const char *path, const wm_token *source);
int32_t wm_part_tag(const wm_part *part, const char *tag);

/* Settles `choice` among `all`: the one wanted, else the one preferred, else "default", else the first.
 * Returns the skin's path, or NULL. */
const char *wm_character_choose_skin(wm_character *character, wm_skin_choice *choice, wm_skin_choices all);

/* True if the model names a texture that exists for every surface, so that skins are only variations. */
bool wm_part_needs_no_skin(wm_lookup *lookup, const wm_part *part);

/* Each builds nothing, and succeeds, if `path` is not part of such a character. */
wm_status wm_character_add_player(wm_character *character, const char *path, wm_error *err);
wm_status wm_character_add_weapon(wm_character *character, const char *path, wm_error *err);

/* True if the game draws this modModel with the weapon of this .weap in first person. */
bool wm_weapon_carries_mod(const char *weapon, uint32_t mod);

/* Gives every surface its material. */
void wm_character_add_materials(wm_character *character);
/* RTCW draws these eyelids only during a blink. */
bool wm_surface_is_blink(const wm_surface *surface);

#endif
