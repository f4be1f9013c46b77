/* A point in one vector register, for loops that go point by point and that compilers do not vectorise on their own.
 * Each lane rounds exactly as a float does. The fourth is spare, and holds any finite number. */
#ifndef WM_LANES_H
#define WM_LANES_H

#include "model/maths.h"

#include <string.h>

typedef float wm_lanes __attribute__((vector_size(16)));

/* Reads the float after `point` too, so there must be one. */
static inline wm_lanes wm_load_lanes(const wm_vec3 *point)
{
    wm_lanes lanes;
    memcpy(&lanes, point, sizeof lanes);
    return lanes;
}

static inline void wm_store_lanes(wm_vec3 *point, wm_lanes lanes)
{
    memcpy(point, &lanes, sizeof *point);
}

#endif
