/* Tools that have no empties model a tag as a right triangle. This reads one by the convention of id's q3data. */
#include "editor/export/export.h"

#define SAME_LENGTH 0.999f /* Between sides that are nearer in length than this, rounding would choose. */

wm_status wm_tag_of_triangle(const float *transform, const float *corners, float *tag, wm_error *err)
{
    const wm_transform *to_tag_space = (const wm_transform *)transform;
    bool is_mirrored = wm_determinant(to_tag_space) < 0;
    wm_vec3 clockwise[3];
    for (int i = 0; i < 3; i++)
        clockwise[i] = wm_apply(to_tag_space, ((const wm_vec3 *)corners)[is_mirrored ? i : 2 - i]);

    wm_vec3 sides[3]; /* Each side lies opposite the corner that has its number. */
    int origin = 0;
    for (int i = 0; i < 3; i++) {
        sides[i] = wm_subtract(clockwise[(i + 2) % 3], clockwise[(i + 1) % 3]);
        if (wm_length(sides[i]) > wm_length(sides[origin]))
            origin = i;
    }
    wm_vec3 leaving = sides[(origin + 2) % 3];
    wm_vec3 arriving = sides[(origin + 1) % 3];
    bool leaves_by_longer = wm_length(leaving) > wm_length(arriving);
    wm_vec3 longer = leaves_by_longer ? leaving : arriving;
    wm_vec3 shorter = leaves_by_longer ? arriving : leaving;

    wm_vec3 left = wm_normalise(shorter);
    wm_vec3 up = wm_cross(wm_normalise(longer), left);
    bool has_area = wm_length(up) > 1e-3f;
    bool sides_differ = wm_length(shorter) < SAME_LENGTH * wm_length(longer) &&
                        wm_length(longer) < SAME_LENGTH * wm_length(sides[origin]);
    if (!has_area || !sides_differ)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "its sides are %.4g, %.4g and %.4g long, but a tag needs a right triangle with one leg clearly "
                       "longer than the other",
                       wm_length(shorter), wm_length(longer), wm_length(sides[origin]));
    up = wm_normalise(up);
    *(wm_transform *)tag = (wm_transform){clockwise[origin], {wm_cross(left, up), left, up}};
    return WM_OK;
}
