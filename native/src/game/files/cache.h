/* What a series of games has read, so that work on many files reads each thing once. Without a cache, every call here
 * goes to the disk and keeps nothing, so a plain game sees new files and may be shared by threads. */
#ifndef WM_CACHE_H
#define WM_CACHE_H

#include "game/files/search.h"

/* Games that have the same search path share one of these. The tables belong to skin.c. */
typedef struct wm_shared_files {
    wm_table skins, skin_indexes;
} wm_shared_files;

struct wm_cache {
    wm_arena arena;
    wm_table listings, archives, shared_files;
    wm_totals kept_text; /* No more side files are kept once this is past the limits. */
    /* Shader scripts are large, so only those of the game that was freed last are kept. */
    const wm_shared_files *shader_owner;
    struct wm_shader_library *shaders;
    wm_arena shader_arena;
};

/* Gives NULL if the lookup has no game, or its game has no cache. */
wm_cache *wm_cache_of(const wm_lookup *lookup);
/* A game calls the first once it has its sources, and the second before it is freed. */
void wm_cache_join(wm_game *game);
void wm_cache_leave(wm_game *game);

typedef struct wm_names {
    wm_arena *arena;
    size_t count;
    const char **items;
} wm_names;

/* Lists the names in a folder on disk that `wanted` accepts. */
wm_names wm_names_in(wm_lookup *lookup, const char *folder, bool (*wanted)(const char *name));
/* This is wm_system_list, but it may skip names whose keys do not have this beginning and ending. */
void wm_visit_names(wm_lookup *lookup, const char *folder, const char *beginning, const char *ending,
                    bool (*visit)(void *context, const char *name), void *context);
/* Indexes an archive, and adds its warnings to the game's. */
wm_index wm_game_index(wm_game *game, const char *archive);

#endif
