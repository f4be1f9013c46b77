/* Builds a progressive level of detail. The game draws the first n vertices of a weighted surface, and moves each of
 * the others onto an earlier one. */
#ifndef WM_LOD_H
#define WM_LOD_H

#include "model/model.h"

/* Gives every surface whose collapse map is NULL a map and a min_lod, and reorders its vertices to suit. At every n
 * from min_lod up, its seams are shut and its borders have not moved. The model has at least one frame. */
wm_status wm_build_lod(wm_model *model, wm_error *err);

/* Gives a surface a collapse map that the game never uses. `arena` says whether that failed. */
void wm_leave_unreduced(wm_surface *surface, wm_arena *arena);

#endif
