/* A model holds these records just as files do. They are copied in and out whole. */
#ifndef WM_RECORDS_H
#define WM_RECORDS_H

#include "base/maths.h"
#include "base/text.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Records are copied as they are, which needs a little-endian machine."
#endif

#define WM_POSITION_STEP (1.0f / 64)
#define WM_DELTA_STEP 0.05f
#define WM_DELTA_BIAS 127
#define WM_TAG_ANGLE_STEP (2 * WM_PI / 32700)
#define WM_BONE_ANGLE_STEP (2 * WM_PI / 65536)

typedef struct wm_uv {
    float s, t;
} wm_uv;

/* MD3 frames and MDC base frames are made of these. */
typedef struct wm_packed_vertex {
    int16_t xyz[3];
    uint8_t polar, azimuth;
} wm_packed_vertex;

typedef struct wm_delta {
    uint8_t xyz[3];
    uint8_t normal; /* This replaces the base frame's normal. */
} wm_delta;

typedef struct wm_md3_tag {
    char name[WM_NAME_SIZE];
    wm_transform transform;
} wm_md3_tag;

typedef struct wm_mdc_tag {
    int16_t xyz[3];
    int16_t angles[3]; /* These are pitch, yaw and roll. */
} wm_mdc_tag;

/* The game culls by these. Do not trust them: real files have swapped and non-finite ones. */
typedef struct wm_bounds {
    wm_vec3 mins, maxs, centre;
    float radius;
} wm_bounds;

/* A pose is one bone in one frame, in model space. */
typedef struct wm_pose {
    int16_t angles[3]; /* These are the pitch, yaw and roll of the inverse of the bone's rotation. */
    int16_t padding;
    int16_t direction[2]; /* These are the pitch and yaw from the parent to the bone. */
} wm_pose;

typedef struct wm_weight {
    uint32_t bone;
    float weight;
    wm_vec3 offset; /* This is the vertex in that bone's space. */
} wm_weight;

_Static_assert(sizeof(wm_packed_vertex) == 8 && sizeof(wm_delta) == 4 && sizeof(wm_md3_tag) == 112 &&
                   sizeof(wm_mdc_tag) == 12 && sizeof(wm_bounds) == 40 && sizeof(wm_pose) == 12 &&
                   sizeof(wm_weight) == 20,
               "records have no padding");

#endif
