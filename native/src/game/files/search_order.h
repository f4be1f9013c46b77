/* The order in which an engine searches the archives and loose files of its folders. */
#ifndef WM_SEARCH_ORDER_H
#define WM_SEARCH_ORDER_H

#include "game/files/cache.h"

bool wm_names_an_archive(const char *name);
/* True for an archive, and for a .pk3dir, which counts as one. */
bool wm_source_is_packed(const wm_source *source);
/* Gives the game folder that the source is, or that it lies in. */
const char *wm_source_folder(wm_arena *arena, const wm_source *source);
/* True if two paths on disk lead to one file or folder. `b` may be NULL. */
bool wm_is_same_place(const char *a, const char *b);

/* Fills in the game's engine, traits and sources. `base_game` is the name of the base game's folder, or NULL. */
void wm_game_add_folders(wm_game *game, wm_lookup *lookup, const char *const *folders, size_t count,
                         const char *base_game);

#endif
