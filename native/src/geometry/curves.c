/* Turns transforms into the keys that animation formats hold. */
#include "base/error.h"
#include "base/maths.h"

#include <float.h>
#include <string.h>

enum { KEY_FLOATS = 10 };

wm_status wm_transform_keys(uint32_t count, const float *transforms, float *keys, size_t float_count, wm_error *err)
{
    wm_status status = wm_require_room(float_count, (size_t)KEY_FLOATS * count, err);
    wm_quaternion turn = {1, 0, 0, 0};
    for (size_t i = 0; i < count && status == WM_OK; i++) {
        const wm_transform *transform = (const wm_transform *)transforms + i;
        if (!wm_transform_within(transform, FLT_MAX))
            return wm_fail(err, WM_ERR_ARGUMENT, "a position or rotation is not a finite number");
        wm_transform rotation = wm_nearest_rotation(transform);
        turn = wm_quaternion_of_rotation(&rotation, turn);
        float *key = keys + KEY_FLOATS * i;
        memcpy(key, &transform->origin, sizeof transform->origin);
        memcpy(key + 3, &turn, sizeof turn);
        for (int axis = 0; axis < 3; axis++)
            key[7 + axis] = wm_dot(transform->axis[axis], rotation.axis[axis]);
    }
    return status;
}
