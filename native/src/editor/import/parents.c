/* An action turns each bone relative to its parent, so characters can share one only if their parents agree. Files of
 * one family differ in two ways: a Biped may hang its thighs from the spine, and may have a root above its hips.
 *
 * A bone gets another parent only where turning bones cannot change its distance from the file's. */
#include "editor/import/skeleton.h"
#include "geometry/humanoid/humanoid.h"

static void hang_thighs_from_hips(const wm_bone *bones, const wm_humanoid *body, int32_t hips, int32_t *parents)
{
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        int32_t thigh = wm_humanoid_bone(body, wm_role_on_side(WM_ROLE_LEFT_THIGH, side));
        int32_t above = bones[thigh].parent;
        if (above >= 0 && above == wm_humanoid_bone(body, WM_ROLE_SPINE) && bones[above].parent == hips)
            parents[thigh] = hips;
    }
}

static void make_hips_the_root(const wm_bone *bones, int32_t hips, int32_t *parents)
{
    int32_t above = bones[hips].parent;
    if (above >= 0 && bones[above].parent < 0) {
        parents[hips] = -1;
        parents[above] = hips;
    }
}

wm_status wm_import_parents(const wm_import *import, uint32_t bone_count, int32_t *parents, wm_error *err)
{
    wm_status status = wm_require_bone_count(import->model, bone_count, err);
    if (status != WM_OK)
        return status;
    const wm_bone *bones = import->model->skeleton.bones;
    for (uint32_t b = 0; b < bone_count; b++)
        parents[b] = bones[b].parent < 0 ? -1 : bones[b].parent;
    if (import->rest != WM_REST_T_POSE)
        return WM_OK;

    wm_humanoid body;
    status = wm_humanoid_of_model(import->model, import->bind, &body, NULL);
    if (status == WM_OK) {
        int32_t hips = wm_humanoid_bone(&body, WM_ROLE_HIPS);
        hang_thighs_from_hips(bones, &body, hips, parents);
        make_hips_the_root(bones, hips, parents);
    }
    return status == WM_ERR_MEMORY ? wm_out_of_memory(err) : WM_OK;
}
