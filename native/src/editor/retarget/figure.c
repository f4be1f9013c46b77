/* Questions about either figure on the stage. */
#include "editor/retarget/retarget.h"

wm_vec3 wm_figure_middle(const wm_figure *figure, const wm_transform *pose, wm_role left_role)
{
    wm_vec3 left = wm_figure_joint(figure, pose, left_role, WM_LEFT);
    return wm_scale(wm_add(left, wm_figure_joint(figure, pose, left_role, WM_RIGHT)), 0.5f);
}

wm_role wm_figure_tip(const wm_figure *figure, int side)
{
    return figure->body.chains[wm_role_on_side(WM_ROLE_LEFT_TOE, side)].count ? WM_ROLE_LEFT_TOE : WM_ROLE_LEFT_FOOT;
}

float wm_figure_lift(const wm_figure *figure, const wm_transform *pose, wm_role left_role, int side)
{
    return wm_figure_joint(figure, pose, left_role, side).z -
           wm_figure_joint(figure, figure->standing, left_role, side).z;
}

float wm_figure_sole(const wm_figure *figure, const wm_transform *pose, int side)
{
    float heel = wm_figure_lift(figure, pose, WM_ROLE_LEFT_FOOT, side);
    return wm_min(heel, wm_figure_lift(figure, pose, wm_figure_tip(figure, side), side));
}

wm_status wm_figure_stand(wm_figure *figure, const wm_transform *pose, wm_arena *arena, wm_error *err)
{
    wm_rig_bone *bones = WM_NEW(arena, wm_rig_bone, figure->bone_count);
    figure->standing = WM_NEW(arena, wm_transform, figure->bone_count);
    if (arena->failed)
        return wm_out_of_memory(err);
    for (uint32_t b = 0; b < figure->bone_count; b++)
        bones[b].head = bones[b].tail = pose[b].origin;
    wm_status status = wm_humanoid_measure(&figure->body, bones, err);
    for (uint32_t b = 0; b < figure->bone_count && status == WM_OK; b++) {
        wm_transform rigid = wm_nearest_rotation(&pose[b]);
        figure->standing[b] = wm_relative(&rigid, &figure->body.space);
    }
    return status;
}

void wm_swing_pose(wm_transform *pose, wm_vec3 from, wm_vec3 to)
{
    wm_transform swing = wm_rotation_between(from, to);
    for (int a = 0; a < 3; a++)
        pose->axis[a] = wm_rotate(&swing, pose->axis[a]);
}
