/* Vectors, rotations and the games' Euler angles. */
#ifndef WM_MATHS_H
#define WM_MATHS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define WM_PI 3.14159265358979323846
#define WM_DEGREE (WM_PI / 180)

typedef struct wm_vec3 {
    float x, y, z;
} wm_vec3;

/* A transform takes a point p to origin + p.x * axis[0] + p.y * axis[1] + p.z * axis[2]. It is laid out as in an MD3
 * tag. */
typedef struct wm_transform {
    wm_vec3 origin;
    wm_vec3 axis[3];
} wm_transform;

#define WM_IDENTITY ((wm_transform){{0, 0, 0}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

typedef struct wm_quaternion {
    float w, x, y, z;
} wm_quaternion;

/* The angles are in radians, and the rotation is Rz(yaw) Ry(pitch) Rx(roll). */
typedef struct wm_angles {
    double pitch, yaw, roll;
} wm_angles;

static inline wm_vec3 wm_add(wm_vec3 a, wm_vec3 b)
{
    return (wm_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline wm_vec3 wm_subtract(wm_vec3 a, wm_vec3 b)
{
    return (wm_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline wm_vec3 wm_scale(wm_vec3 v, float factor)
{
    return (wm_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline float wm_dot(wm_vec3 a, wm_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline wm_vec3 wm_cross(wm_vec3 a, wm_vec3 b)
{
    return (wm_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float wm_length(wm_vec3 v)
{
    return sqrtf(wm_dot(v, v));
}

static inline float wm_distance_squared(wm_vec3 a, wm_vec3 b)
{
    wm_vec3 step = wm_subtract(a, b);
    return wm_dot(step, step);
}

/* Unlike fminf and fmaxf, these compile to one instruction. */
static inline float wm_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float wm_max(float a, float b)
{
    return a > b ? a : b;
}

/* Rounds as lrintf does for a value within 4 million, in a form that compilers vectorise. */
static inline int32_t wm_round(float value)
{
    const float no_fraction = 0x1.8p23f;
    float shifted = value + no_fraction;
    return (int32_t)(shifted - no_fraction);
}

/* Gives the largest difference along any axis. */
static inline float wm_axis_distance(wm_vec3 a, wm_vec3 b)
{
    return wm_max(fabsf(a.x - b.x), wm_max(fabsf(a.y - b.y), fabsf(a.z - b.z)));
}

/* Returns true if no component is beyond the limit or NaN. */
static inline bool wm_within(wm_vec3 v, float limit)
{
    return fabsf(v.x) <= limit && fabsf(v.y) <= limit && fabsf(v.z) <= limit;
}

/* A vector that has no direction gives zero. */
static inline wm_vec3 wm_normalise(wm_vec3 v)
{
    float length = wm_length(v);
    return length > 1e-18f && length < INFINITY ? wm_scale(v, 1 / length) : (wm_vec3){0, 0, 0};
}

/* Gives the part of `v` that is at right angles to a unit vector. */
static inline wm_vec3 wm_perpendicular_part(wm_vec3 v, wm_vec3 unit)
{
    return wm_subtract(v, wm_scale(unit, wm_dot(v, unit)));
}

static inline wm_vec3 wm_rotate(const wm_transform *t, wm_vec3 v)
{
    return wm_add(wm_add(wm_scale(t->axis[0], v.x), wm_scale(t->axis[1], v.y)), wm_scale(t->axis[2], v.z));
}

static inline wm_vec3 wm_apply(const wm_transform *t, wm_vec3 point)
{
    return wm_add(wm_rotate(t, point), t->origin);
}

static inline float wm_determinant(const wm_transform *t)
{
    return wm_dot(t->axis[0], wm_cross(t->axis[1], t->axis[2]));
}

/* Gives radians, and is accurate for small angles too. */
float wm_angle_between(wm_vec3 a, wm_vec3 b);
/* Gives the largest angle between an axis of `a` and the same axis of `b`. */
float wm_axes_angle(const wm_transform *a, const wm_transform *b);
bool wm_transform_within(const wm_transform *t, float limit);

/* The result applies `inner` first, and then `outer`. */
wm_transform wm_compose(const wm_transform *outer, const wm_transform *inner);
/* These keep the origin. */
wm_transform wm_transpose(const wm_transform *t);
wm_transform wm_unit_axes(const wm_transform *t);
/* Scale is removed first. A mirror image has its Y axis turned round, which keeps forward and up. */
wm_transform wm_nearest_rotation(const wm_transform *t);
/* The result is all zero for a transform that flattens space. */
wm_transform wm_invert(const wm_transform *t);
/* The transform must be only a rotation and a translation. */
wm_transform wm_invert_rigid(const wm_transform *t);
/* Gives `t` as it is seen in a rigid space. */
wm_transform wm_relative(const wm_transform *t, const wm_transform *space);
/* Takes normals where `t` takes their surface, on the same side of it; they need normalising afterwards. */
wm_transform wm_normal_transform(const wm_transform *t);

/* The axis is a unit vector, and the angle is in radians. */
wm_transform wm_rotation_about(wm_vec3 axis, float angle);
/* Gives the least rotation that takes one direction to another. If either is zero, there is none. */
wm_transform wm_rotation_between(wm_vec3 from, wm_vec3 to);
/* Gives the angle about a unit vector that takes `from` nearest to `to`. */
float wm_angle_about(wm_vec3 axis, wm_vec3 from, wm_vec3 to);

wm_transform wm_rotation_of_angles(wm_angles angles);
wm_angles wm_angles_of_rotation(const wm_transform *rotation);
/* Of the two quaternions for a rotation, gives the one nearer `near`, so that a curve through them takes the short
 * way. */
wm_quaternion wm_quaternion_of_rotation(const wm_transform *rotation, wm_quaternion near);

#endif
