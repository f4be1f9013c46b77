/* The order in which an engine searches the archives and loose files of its folders. */
#ifndef WM_SEARCH_ORDER_H
#define WM_SEARCH_ORDER_H

#include "game/files/cache.h"

bool wm_names_an_archive(const char *name);

/* Fills in the game's engine, traits and sources. `base_game` is the name of the base game's folder, or NULL. */
void wm_game_add_folders(wm_game *game, wm_lookup *lookup, const char *const *folders, size_t count,
                         const char *base_game);

#endif
