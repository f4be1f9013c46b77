/* The plan for a mod: every file that a character, weapon or prop needs, where it goes, and whether it is written.
 * Files are gathered under the paths that they have now. Only the last steps move them, and choose among them. */
#ifndef WM_MOD_H
#define WM_MOD_H

#include "game/characters/related_files.h"
#include "game/text/shader.h"

#define WM_NO_FILE UINT32_MAX

enum { WM_LONGEST_PROP_NAME = 19 }; /* A prop's path has room for this twice, and for the _1 of a level of detail. */

typedef enum wm_mod_kind { WM_MOD_PROP, WM_MOD_WEAPON, WM_MOD_PLAYER, WM_MOD_ET_PLAYER } wm_mod_kind;

typedef struct wm_mod_file {
    const char *path, *written_path;
    const char *why; /* This completes "It is ...". */
    const void *data;
    size_t size;
    uint32_t leader; /* The game finds this file by the leader's name, so they move together. It may be itself. */
    bool is_edited;  /* The editor gave other bytes than the game has. */
    bool is_skinned; /* A skin decides this model's shaders. */
    bool is_placed;  /* Its written path is final, as an image's is. */
    bool is_new;     /* The editor says that it is not the base game's, though it may lie loose among those files. */
    bool is_written;
} wm_mod_file;

typedef struct wm_mod_image {
    const char *key, *path; /* The path is a game path, or only a name. */
    const void *data;
    size_t size;
    bool is_new;
    const char *written_path; /* This is NULL until something uses the image. */
} wm_mod_image;

typedef struct wm_mod_material {
    const char *shader, *name, *image;
    wm_look look;
    bool is_spare;
    const char *glow; /* This is the key of a second image, or NULL. */
} wm_mod_material;

typedef struct wm_new_name {
    const char *old, *now;
} wm_new_name;

struct wm_mod {
    wm_lookup lookup; /* It finds the editor's files first, and then those of `sources`. */
    const wm_game *game;
    wm_game sources;         /* This is the game, with the mod's own destination searched last. */
    wm_game base;            /* This is the game as a player has it, without any mod. */
    wm_game previous;        /* This is what the destination holds already. */
    const char *base_folder; /* This is NULL if there is no game. */
    wm_package *edits;
    wm_engine engine;
    uint32_t flags;
    float scale;
    wm_mod_kind kind;
    const char *path;            /* This is the main model, or the .char or .weap. */
    const char *model_path;      /* This is the main model. */
    const char *chosen_path;     /* The user named this file, which may be any part of the whole. */
    const char *name;            /* The mod's new script and shaders are named after this. */
    const char *skin;            /* This is NULL unless the mod is a new skin. */
    const char *old_home, *home; /* The model's folder, and where it goes. New images go there too. */
    const char *given_folder;    /* The editor has moved the player here. Otherwise this is NULL. */
    bool is_renamed, is_finished;
    wm_side_file icon;
    uint32_t file_count, image_count, material_count, shader_count;
    wm_mod_file *files;
    wm_table numbers;      /* This gives a file's number for its path. */
    wm_table destinations; /* This has the written path of each file that has moved. */
    wm_mod_image *images;
    wm_mod_material *materials;
    wm_new_name *shaders; /* Each shader that has been seen, and what it is called in the mod. */
    wm_writer script;     /* This collects the shaders that the mod defines. */
};

/* ---- The steps, in order ---- */

wm_status wm_mod_open_games(wm_mod *mod, const char *destination, wm_error *err);
/* Works out the kind of mod, its main model and its home. */
wm_status wm_mod_identify(wm_mod *mod, wm_error *err);
wm_status wm_mod_name_new_skin(wm_mod *mod, wm_error *err);
wm_status wm_mod_gather(wm_mod *mod, wm_error *err);
wm_status wm_mod_share_new_surfaces(wm_mod *mod, wm_error *err);
wm_status wm_mod_scale_models(wm_mod *mod, wm_error *err);
wm_status wm_mod_add_levels(wm_mod *mod, wm_error *err);
wm_status wm_mod_add_textures(wm_mod *mod, wm_error *err);
wm_status wm_mod_move_files(wm_mod *mod, wm_error *err);
void wm_mod_warn_of_shared_models(wm_mod *mod);
/* Takes back the warnings about lines that came with the installed game. */
void wm_mod_forget_stock_mistakes(wm_mod *mod);
/* Warns if the destination is a game folder whose archives the engine searches first. */
void wm_mod_warn_if_hidden(wm_mod *mod, const char *destination);

/* ---- What the steps share ---- */

/* Carries out WM_MOD_NEW_MESHES for the skins that have been gathered. */
void wm_mod_replace_old_skins(wm_mod *mod);
uint32_t wm_mod_file_at(const wm_mod *mod, const char *path);
/* These give the file's number, or WM_NO_FILE. A file that is there already is not added again. */
uint32_t wm_mod_take(wm_mod *mod, const wm_found *found, const char *why, uint32_t leader);
uint32_t wm_mod_put(wm_mod *mod, const char *path, const void *data, size_t size, const char *why, uint32_t leader);
void wm_mod_move(wm_mod *mod, wm_mod_file *file, const char *written_path);
/* Gives each of the editor's files the path that `new_path` returns for it. This frees the old paths. */
wm_status wm_mod_rename_edits(wm_mod *mod, const char *(*new_path)(wm_mod *mod, const char *path), wm_error *err);
wm_status wm_mod_read_model(const wm_mod_file *file, wm_model **model, wm_error *err);
/* Makes the model the file's bytes, and frees it. */
wm_status wm_mod_store_model(wm_mod *mod, uint32_t file, wm_model *model, wm_error *err);

static inline wm_side_file wm_mod_text_of(const wm_mod_file *file)
{
    return (wm_side_file){file->path, file->data, file->size};
}

static inline bool wm_is_model_path(const char *path)
{
    return wm_format_of_path(path) != WM_FORMAT_NONE;
}

wm_found wm_find_in(wm_mod *mod, const wm_game *game, const char *path);
/* True if `game` has exactly these bytes at `path`. */
bool wm_game_holds(wm_mod *mod, const wm_game *game, const char *path, const void *data, size_t size);
/* Keeps the letters, digits, - and _ of a name, in lower case. Those are safe in every path, script and command. */
const char *wm_plain_name(wm_arena *arena, const char *name);
/* Gives a path in the mod's home, without an extension, that no image, shader or file has yet. */
const char *wm_mod_free_path(wm_mod *mod, const char *name);

/* Adds the file of an image, and gives the path that it is written to. */
const char *wm_mod_place_image(wm_mod *mod, wm_mod_image *image);
/* Does the same for the image that the game loads for `name`. Gives NULL if `name` can stay as it is. */
const char *wm_mod_place_named_image(wm_mod *mod, const char *name, const char *model_path);
bool wm_mod_skin_needs(wm_mod *mod, const wm_mod_file *file);
wm_status wm_mod_add_icons(wm_mod *mod, wm_error *err);

#endif
