/* .skin files: which shader each surface takes, and what is attached. */
#ifndef WM_SKIN_H
#define WM_SKIN_H

#include "game/text/tokens.h"

typedef enum wm_skin_entry_kind { WM_SKIN_SURFACE, WM_SKIN_MODEL, WM_SKIN_SCALE } wm_skin_entry_kind;

typedef struct wm_skin_entry {
    wm_skin_entry_kind kind;
    const wm_token *key, *value;
} wm_skin_entry;

typedef struct wm_skin {
    const char *path; /* This is NULL if there is no skin. */
    uint32_t count, surface_count;
    wm_skin_entry *entries;
    uint32_t bare_key_count;
    const wm_token **bare_keys; /* These are the keys whose value was forgotten. */
    float scale;                /* This is 0 if the skin sets no scale. */
} wm_skin;

wm_skin wm_skin_parse(wm_lookup *lookup, const wm_side_file *file);
/* Returns the first entry for a surface's key or an md3_ key, or NULL. */
const wm_skin_entry *wm_skin_find(const wm_skin *skin, const char *key);
/* The game drops a last "_x" from the surface names of an MD3 or MDC. */
const char *wm_skin_key(wm_arena *arena, wm_format format, const char *surface_name);

typedef struct wm_skin_choices {
    size_t count;
    const char **names, **paths;
} wm_skin_choices;

/* Lists the skins named after the model, as body_NAME.skin is. */
wm_skin_choices wm_skins_named_after(wm_lookup *lookup, const char *model_path);
/* Lists the skins named after the model, or else any beside it that have an entry for its first surface. */
wm_skin_choices wm_skins_of(wm_lookup *lookup, const char *model_path, const wm_model *model);
/* Gives no skin if there is no such file or, as in the game, if it names no surface. `path` may be NULL. */
wm_skin wm_skin_load(wm_lookup *lookup, const char *path);

#endif
