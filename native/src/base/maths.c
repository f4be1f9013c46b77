#include "base/maths.h"

float wm_angle_between(wm_vec3 a, wm_vec3 b)
{
    return atan2f(wm_length(wm_cross(a, b)), wm_dot(a, b));
}

float wm_axes_angle(const wm_transform *a, const wm_transform *b)
{
    float largest = 0;
    for (int i = 0; i < 3; i++)
        largest = wm_max(largest, wm_angle_between(a->axis[i], b->axis[i]));
    return largest;
}

bool wm_transform_within(const wm_transform *t, float limit)
{
    return wm_within(t->origin, limit) && wm_within(t->axis[0], limit) && wm_within(t->axis[1], limit) &&
           wm_within(t->axis[2], limit);
}

wm_transform wm_compose(const wm_transform *outer, const wm_transform *inner)
{
    return (wm_transform){
        wm_apply(outer, inner->origin),
        {wm_rotate(outer, inner->axis[0]), wm_rotate(outer, inner->axis[1]), wm_rotate(outer, inner->axis[2])}};
}

wm_transform wm_transpose(const wm_transform *t)
{
    const wm_vec3 *a = t->axis;
    return (wm_transform){t->origin, {{a[0].x, a[1].x, a[2].x}, {a[0].y, a[1].y, a[2].y}, {a[0].z, a[1].z, a[2].z}}};
}

wm_transform wm_unit_axes(const wm_transform *t)
{
    return (wm_transform){t->origin, {wm_normalise(t->axis[0]), wm_normalise(t->axis[1]), wm_normalise(t->axis[2])}};
}

wm_transform wm_invert_rigid(const wm_transform *t)
{
    wm_transform inverse = wm_transpose(t);
    inverse.origin = wm_scale(wm_rotate(&inverse, t->origin), -1);
    return inverse;
}

wm_transform wm_relative(const wm_transform *t, const wm_transform *space)
{
    wm_transform inverse = wm_invert_rigid(space);
    return wm_compose(&inverse, t);
}

wm_transform wm_normal_transform(const wm_transform *t)
{
    float side = wm_determinant(t) < 0 ? -1 : 1;
    wm_transform cofactors = {0};
    for (int i = 0; i < 3; i++)
        cofactors.axis[i] = wm_scale(wm_cross(t->axis[(i + 1) % 3], t->axis[(i + 2) % 3]), side);
    return cofactors;
}

wm_transform wm_invert(const wm_transform *t)
{
    float volume = fabsf(wm_determinant(t));
    wm_transform cofactors = wm_normal_transform(t), inverse = wm_transpose(&cofactors);
    for (int i = 0; i < 3; i++)
        inverse.axis[i] = wm_scale(inverse.axis[i], volume > 1e-24f ? 1 / volume : 0);
    inverse.origin = wm_scale(wm_rotate(&inverse, t->origin), -1);
    return inverse;
}

/* Axes that lie in a plane have no one nearest rotation. Two that still span it give one; fewer give none. */
static wm_transform rotation_of_flat_axes(const wm_transform *flat)
{
    wm_transform rotation = WM_IDENTITY;
    rotation.origin = flat->origin;
    for (int i = 0; i < 3; i++) {
        wm_vec3 third = wm_cross(flat->axis[i], flat->axis[(i + 1) % 3]);
        if (wm_length(third) > 1e-3f) {
            third = wm_normalise(third);
            rotation.axis[i] = flat->axis[i];
            rotation.axis[(i + 1) % 3] = wm_cross(third, flat->axis[i]);
            rotation.axis[(i + 2) % 3] = third;
            break;
        }
    }
    return rotation;
}

/* This is Newton's iteration for the polar decomposition, which averages the matrix with its inverse transpose. */
wm_transform wm_nearest_rotation(const wm_transform *t)
{
    wm_transform rotation = wm_unit_axes(t);
    if (wm_determinant(&rotation) < 0)
        rotation.axis[1] = wm_scale(rotation.axis[1], -1);
    if (wm_determinant(&rotation) < 1e-4f)
        return rotation_of_flat_axes(&rotation);

    float moved = 1;
    for (int round = 0; round < 32 && moved > 1e-5f; round++) {
        wm_transform cofactors = wm_normal_transform(&rotation);
        float determinant = wm_determinant(&rotation);
        moved = 0;
        for (int i = 0; i < 3; i++) {
            wm_vec3 mean = wm_scale(wm_add(rotation.axis[i], wm_scale(cofactors.axis[i], 1 / determinant)), 0.5f);
            moved = wm_max(moved, wm_axis_distance(mean, rotation.axis[i]));
            rotation.axis[i] = mean;
        }
    }
    return rotation;
}

wm_transform wm_rotation_about(wm_vec3 axis, float angle)
{
    wm_transform rotation = WM_IDENTITY;
    for (int i = 0; i < 3; i++) {
        wm_vec3 across = wm_perpendicular_part(rotation.axis[i], axis);
        wm_vec3 change = wm_add(wm_scale(across, cosf(angle) - 1), wm_scale(wm_cross(axis, across), sinf(angle)));
        rotation.axis[i] = wm_add(rotation.axis[i], change);
    }
    return rotation;
}

wm_transform wm_rotation_between(wm_vec3 from, wm_vec3 to)
{
    from = wm_normalise(from);
    to = wm_normalise(to);
    if (wm_length(from) == 0 || wm_length(to) == 0)
        return WM_IDENTITY;
    wm_vec3 axis = wm_cross(from, to);
    if (wm_length(axis) < 1e-4f && wm_dot(from, to) < 0) /* Any axis across them takes opposites to each other. */
        axis = wm_cross(from, WM_IDENTITY.axis[fabsf(from.x) < 0.7f ? 0 : 1]);
    return wm_rotation_about(wm_normalise(axis), wm_angle_between(from, to));
}

float wm_angle_about(wm_vec3 axis, wm_vec3 from, wm_vec3 to)
{
    return atan2f(wm_dot(wm_cross(from, to), axis), wm_dot(wm_perpendicular_part(from, axis), to));
}

wm_transform wm_rotation_of_angles(wm_angles angles)
{
    double sp = sin(angles.pitch), cp = cos(angles.pitch);
    double sy = sin(angles.yaw), cy = cos(angles.yaw);
    double sr = sin(angles.roll), cr = cos(angles.roll);
    return (wm_transform){{0, 0, 0},
                          {{(float)(cp * cy), (float)(cp * sy), (float)-sp},
                           {(float)(sr * sp * cy - cr * sy), (float)(sr * sp * sy + cr * cy), (float)(sr * cp)},
                           {(float)(cr * sp * cy + sr * sy), (float)(cr * sp * sy - sr * cy), (float)(cr * cp)}}};
}

wm_angles wm_angles_of_rotation(const wm_transform *rotation)
{
    wm_vec3 forward = rotation->axis[0], left = rotation->axis[1], up = rotation->axis[2];
    double level = hypot(forward.x, forward.y);
    double yaw = level > 1e-6 ? atan2(forward.y, forward.x) : atan2(-left.x, left.y);
    /* Near the vertical, yaw is mostly noise. Measuring roll after undoing that same yaw cancels the noise. */
    double sy = sin(yaw), cy = cos(yaw);
    return (wm_angles){atan2(-forward.z, level), yaw, atan2(up.x * sy - up.y * cy, left.y * cy - left.x * sy)};
}

/* Each row below is the quaternion times one of its own components; the longest is the most accurate. */
wm_quaternion wm_quaternion_of_rotation(const wm_transform *rotation, wm_quaternion near)
{
    wm_vec3 x = rotation->axis[0], y = rotation->axis[1], z = rotation->axis[2];
    wm_quaternion q;
    if (z.z >= 0 && x.x + y.y >= 0)
        q = (wm_quaternion){1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x};
    else if (z.z >= 0)
        q = (wm_quaternion){x.y - y.x, z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z};
    else if (x.x > y.y)
        q = (wm_quaternion){y.z - z.y, 1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z};
    else
        q = (wm_quaternion){z.x - x.z, x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y};

    float factor = 1 / sqrtf(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
    if (q.w * near.w + q.x * near.x + q.y * near.y + q.z * near.z < 0)
        factor = -factor;
    return (wm_quaternion){q.w * factor, q.x * factor, q.y * factor, q.z * factor};
}
