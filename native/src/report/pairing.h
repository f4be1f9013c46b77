/* Which triangle of one mesh is which of another, whatever their order. */
#ifndef WM_PAIRING_H
#define WM_PAIRING_H

#include "report/mesh.h"

typedef struct wm_partner {
    uint32_t triangle; /* of the other mesh, or WM_NONE */
    uint32_t turn;     /* corner k here is corner (k + turn) % 3 there */
} wm_partner;

/* A partner for each triangle of `a`, judged over the first `frame_count` frames; no triangle of `b` is used twice.
 * NULL if `scratch` failed. */
const wm_partner *wm_pair_triangles(wm_mesh *a, wm_mesh *b, uint32_t frame_count, wm_arena *scratch);

#endif
