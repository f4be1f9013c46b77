/* A triangle that is prepared for finding the nearest spot on it many times. */
#ifndef WM_LOD_FACET_H
#define WM_LOD_FACET_H

#include "geometry/lod/animated.h"

/* A spot is a place on a triangle, which follows the triangle from frame to frame. */
typedef struct wm_spot {
    uint32_t vertices[3];
    float weights[3];
} wm_spot;

typedef struct wm_facet {
    uint32_t vertices[3];
    wm_vec3 origin, first, second; /* These are the first corner in pose 0, and the edges from there. */
    float first_squared, second_squared, product;
} wm_facet;

wm_facet wm_facet_make(const wm_animated_mesh *mesh, const uint32_t vertices[3]);
/* Finds the spot that is nearest to `position` in pose 0, and returns its squared distance. */
float wm_nearest_spot(const wm_facet *facet, wm_vec3 position, wm_spot *spot);

static inline float wm_facet_area(const wm_facet *facet)
{
    return wm_length(wm_cross(facet->first, facet->second)) / 2;
}

wm_uv wm_spot_uv(const wm_animated_mesh *mesh, const wm_spot *spot);
wm_vec3 wm_spot_position(const wm_animated_mesh *mesh, const wm_spot *spot);

/* These are squared distances. */
typedef struct wm_gap {
    float mean, worst;
} wm_gap;

/* Measures between two spots in every pose. */
wm_gap wm_gap_between(const wm_animated_mesh *mesh, const wm_spot *a, const wm_spot *b);

#endif
