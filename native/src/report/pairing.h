/* Which triangle of one mesh is which of another, whatever their order. */
#ifndef WM_PAIRING_H
#define WM_PAIRING_H

#include "report/mesh.h"

typedef struct wm_partner {
    uint32_t triangle; /* This is a triangle of the other mesh, or WM_NONE. */
    uint32_t turn;     /* Corner k here is corner (k + turn) % 3 there. */
} wm_partner;

/* Finds a partner for each triangle of `a`, judged over the first `frame_count` frames. No triangle of `b` is used
 * twice. Gives NULL if `scratch` failed. */
const wm_partner *wm_pair_triangles(wm_mesh *a, wm_mesh *b, uint32_t frame_count, wm_arena *scratch);

#endif
