/* A character, a weapon or a lone model: a tree of loaded parts, with their skins, materials and clips. */
#ifndef WM_FIGURE_H
#define WM_FIGURE_H

#include "game/relatives.h"
#include "game/shader.h"
#include "game/skin.h"
#include "model/model.h"

typedef struct wm_part {
    const char *role, *path, *mdx;
    wm_model *model;
    wm_skin skin;
    const struct wm_part *parent;
    const char *tag;
    int32_t tag_index;
    wm_motion motion;
    bool hidden;
    uint32_t *materials; /* for each surface, an index into the figure's */
} wm_part;

typedef struct wm_skin_choice {
    const char *wanted, *preferred; /* either may be NULL; only a wanted skin is missed */
    const char *name;               /* of the one used; NULL for none */
    wm_skin_choices all;
} wm_skin_choice;

typedef struct wm_figure {
    wm_inquiry inquiry; /* has the warnings */
    const char *kind, *name;
    const char *chosen; /* the model that the user named, which stands for its twin of the other extension */
    wm_skin_choice skin, head_skin;
    float scale;
    uint32_t part_count;
    wm_part parts[WM_MAX_PARTS]; /* parents first */
    wm_clip_table clips;
    uint32_t material_count, missing_count;
    wm_material *materials;
    const char **missing_textures;
} wm_figure;

/* As wm_game_assemble. Free the figure even if this fails. */
wm_status wm_figure_assemble(wm_figure *figure, wm_game *game, const char *path, const char *skin,
                             const char *head_skin, uint32_t flags, wm_error *err);
void wm_figure_free(wm_figure *figure);

/* ---- Steps that the kinds of figure share ---- */

/* These load a model, with the game's choice between .mdc and .md3. */
wm_status wm_figure_add_root(wm_figure *figure, const char *role, const char *path, wm_motion motion, wm_error *err);
/* NULL, with a warning, if the part cannot be had. `source` is the word that asked for it, or NULL. */
wm_part *wm_figure_attach(wm_figure *figure, const wm_part *parent, const char *tag, const char *role, const char *path,
                          const wm_token *source);
int32_t wm_part_tag(const wm_part *part, const char *tag);

/* Settles `choice` among `all`: the one wanted, else the one preferred, else "default", else the first.
 * Returns the skin's path, or NULL. */
const char *wm_figure_choose_skin(wm_figure *figure, wm_skin_choice *choice, wm_skin_choices all);

/* Each builds nothing, and succeeds, if `path` is not part of such a figure. */
wm_status wm_figure_add_player(wm_figure *figure, const char *path, wm_error *err);
wm_status wm_figure_add_weapon(wm_figure *figure, const char *path, wm_error *err);

/* Gives every surface its material. */
void wm_figure_dress(wm_figure *figure);
/* RTCW draws these eyelids only during a blink. */
bool wm_surface_is_blink(const wm_surface *surface);

#endif
