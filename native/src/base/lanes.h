/* A point in one vector register, for loops that go point by point and that compilers do not vectorise on their own.
 * Each lane rounds exactly as a float does, so the plain C below gives the same bytes. The fourth lane is spare, and
 * holds any finite number. */
#ifndef WM_LANES_H
#define WM_LANES_H

#include "base/compiler.h"
#include "base/maths.h"

#include <string.h>

#if WM_HAS_VECTORS

typedef float wm_lanes __attribute__((vector_size(16)));
typedef int64_t wm_longs __attribute__((vector_size(16)));
typedef int32_t wm_ints __attribute__((vector_size(16)));
typedef int16_t wm_shorts __attribute__((vector_size(16)));

static inline wm_lanes wm_add_lanes(wm_lanes a, wm_lanes b)
{
    return a + b;
}

static inline wm_lanes wm_multiply_lanes(wm_lanes a, wm_lanes b)
{
    return a * b;
}

static inline wm_lanes wm_lanes_of(float value)
{
    return (wm_lanes){value, value, value, value};
}

/* Loads four int16_t. Widening by doubling each and shifting needs no more than SSE2. */
static inline wm_lanes wm_lanes_of_shorts(const void *four)
{
    int64_t bits;
    memcpy(&bits, four, sizeof bits);
    wm_shorts s = (wm_shorts)(wm_longs){bits};
    return __builtin_convertvector((wm_ints)(wm_shorts){s[0], s[0], s[1], s[1], s[2], s[2], s[3], s[3]} >> 16,
                                   wm_lanes);
}

/* Loads three of four uint8_t. Each lane keeps its own byte where it lies, and a power of two scales it down. */
static inline wm_lanes wm_lanes_of_bytes(const void *four)
{
    int32_t bits;
    memcpy(&bits, four, sizeof bits);
    wm_ints in_place = (wm_ints){bits, bits, bits, bits} & (wm_ints){0xff, 0xff00, 0xff0000, 0};
    return __builtin_convertvector(in_place, wm_lanes) * (wm_lanes){1, 0x1p-8f, 0x1p-16f, 0};
}

static inline void wm_store_lanes(wm_vec3 *point, wm_lanes lanes)
{
    memcpy(point, &lanes, 2 * sizeof(float)); /* GCC would copy three floats through the stack. */
    point->z = lanes[2];
}

#else

typedef wm_vec3 wm_lanes;

static inline wm_lanes wm_add_lanes(wm_lanes a, wm_lanes b)
{
    return wm_add(a, b);
}

static inline wm_lanes wm_multiply_lanes(wm_lanes a, wm_lanes b)
{
    return (wm_lanes){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline wm_lanes wm_lanes_of(float value)
{
    return (wm_lanes){value, value, value};
}

static inline wm_lanes wm_lanes_of_shorts(const void *four)
{
    int16_t shorts[3];
    memcpy(shorts, four, sizeof shorts);
    return (wm_lanes){shorts[0], shorts[1], shorts[2]};
}

static inline wm_lanes wm_lanes_of_bytes(const void *four)
{
    const uint8_t *bytes = four;
    return (wm_lanes){bytes[0], bytes[1], bytes[2]};
}

static inline void wm_store_lanes(wm_vec3 *point, wm_lanes lanes)
{
    *point = lanes;
}

#endif

static inline wm_lanes wm_scale_lanes(wm_lanes lanes, float factor)
{
    return wm_multiply_lanes(lanes, wm_lanes_of(factor));
}

/* This may read the float after `point` too, so there must be one. */
static inline wm_lanes wm_load_lanes(const wm_vec3 *point)
{
    wm_lanes lanes;
    memcpy(&lanes, point, sizeof lanes);
    return lanes;
}

/* This is for filling an array in order. All four lanes go in one store while there is a next point to overwrite the
 * spare. */
static inline void wm_fill_lanes(wm_vec3 *points, size_t index, size_t count, wm_lanes lanes)
{
    if (index + 1 < count)
        memcpy(&points[index], &lanes, sizeof lanes);
    else
        wm_store_lanes(&points[index], lanes);
}

#endif
