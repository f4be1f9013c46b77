/* The pieces of a sampled scene, and whether they keep their shape as they move. */
#ifndef WM_PIECES_H
#define WM_PIECES_H

#include "editor/export/export.h"

/* A piece is triangles of one mesh that hang together. A seam that never opens does not divide it. */
typedef struct wm_piece {
    const wm_export_mesh *mesh;
    uint32_t choice; /* The caller gave its triangles this number. */
    uint32_t triangle_count;
    uint32_t *triangles;
} wm_piece;

typedef struct wm_pieces {
    uint32_t count;
    wm_piece *pieces;
} wm_pieces;

/* Adds the pieces of a mesh. `choices` has a number below `choice_count` for each triangle, or is NULL for all 0. The
 * triangles of each number but 0 are one piece, whether or not they hang together. */
void wm_add_pieces(wm_pieces *found, const wm_export_mesh *mesh, const uint32_t *choices, uint32_t choice_count,
                   wm_arena *arena);

static inline wm_vec3 wm_piece_corner(const wm_piece *piece, uint32_t corner, uint32_t frame)
{
    uint32_t vertex = piece->mesh->corners[3 * piece->triangles[corner / 3] + corner % 3];
    return piece->mesh->samples[frame].positions[vertex];
}

float wm_piece_area(const wm_piece *piece, uint32_t frame);

/* `places` has a transform with no scale for each frame. Gives the farthest that a corner is in `frame` from where that
 * motion takes it from the frame `rest`. The search ends once that is past `enough`. */
float wm_piece_drift(const wm_piece *piece, const wm_transform *places, uint32_t rest, uint32_t frame, float enough);

#endif
