/* The order in which an engine searches the archives and loose files of its folders. */
#ifndef WM_SEARCH_ORDER_H
#define WM_SEARCH_ORDER_H

#include "game/files/search.h"

typedef struct wm_names {
    wm_arena *arena;
    size_t count;
    const char **items;
} wm_names;

/* Lists the names in a folder on disk that `wanted` accepts. */
wm_names wm_names_in(wm_arena *arena, const char *folder, bool (*wanted)(const char *name));
bool wm_names_an_archive(const char *name);

/* Fills in the game's engine, traits and sources. `base_game` is the name of the base game's folder, or NULL. */
void wm_game_add_folders(wm_game *game, wm_arena *scratch, const char *const *folders, size_t count,
                         const char *base_game);

#endif
