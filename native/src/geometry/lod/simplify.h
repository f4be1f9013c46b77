/* Takes triangles out of an animated mesh, starting with those that are least missed. */
#ifndef WM_LOD_SIMPLIFY_H
#define WM_LOD_SIMPLIFY_H

#include "geometry/lod/animated.h"

/* Stops at `triangle_count`, or above it once every move would spoil the mesh or leave an error of more than
 * `largest_error` units. `arena` says whether it failed, or had failed already. */
wm_lod_mesh wm_simplify(const wm_animated_mesh *full, uint32_t triangle_count, float largest_error, wm_arena *arena);

#endif
