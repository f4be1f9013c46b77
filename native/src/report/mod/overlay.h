/* A mod on top of its base game: which files are its own, and the players, weapons and props that they belong to. */
#ifndef WM_OVERLAY_H
#define WM_OVERLAY_H

#include "base/table.h"
#include "game/characters/character.h"

typedef enum wm_subject_kind { WM_SUBJECT_PLAYER, WM_SUBJECT_WEAPON, WM_SUBJECT_PROP } wm_subject_kind;

typedef struct wm_subject {
    wm_subject_kind kind;
    const char *name;
    const char *path; /* This is a player's folder, a .char, a .weap, or a model. */
} wm_subject;

typedef struct wm_overlay {
    wm_lookup lookup; /* Its arena lasts as long as the mod. */
    const char *path;
    bool is_archive;
    bool lies_in_mod_folder; /* Such an archive is searched before the whole base game, whatever its name. */
    wm_engine engine;        /* The caller named this one. */
    wm_engines engines;      /* These are the ones that the mod may be for. */
    wm_game *game;           /* The mod's sources come first in it. */
    wm_game *base;           /* This is the same game without them. It is NULL if there is no base game. */
    wm_cache *cache, *base_cache;
    bool is_base_game; /* The mod is itself a whole game, or a part of one. */
    bool has_skeletal_models;
    bool *owns_source;
    wm_listing files; /* These are the mod's own. */
    wm_table folders; /* This has the key of each folder that has one of them at or below it. */
    size_t subject_count;
    wm_subject *subjects;
} wm_overlay;

/* The arguments are those of wm_mod_check. Close the mod even if this fails. */
wm_status wm_overlay_open(wm_overlay *mod, const char *path, const char *game_folder, wm_engine engine, wm_error *err);
/* Returns `status`, unless memory ran out. */
wm_status wm_overlay_close(wm_overlay *mod, wm_status status, wm_error *err);

/* `found` may be empty, and may come from the base game. */
bool wm_overlay_owns(const wm_overlay *mod, const wm_found *found);
bool wm_overlay_has_files_in(const wm_overlay *mod, const char *folder);
void wm_overlay_find_subjects(wm_overlay *mod);

#endif
