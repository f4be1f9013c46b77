/* Questions about either actor on the stage. */
#include "editor/retarget/retarget.h"

wm_vec3 wm_actor_middle(const wm_actor *actor, const wm_transform *pose, wm_role left_role)
{
    wm_vec3 left = wm_actor_joint(actor, pose, left_role, WM_LEFT);
    return wm_scale(wm_add(left, wm_actor_joint(actor, pose, left_role, WM_RIGHT)), 0.5f);
}

wm_role wm_actor_tip(const wm_actor *actor, int side)
{
    return actor->body.chains[wm_role_on_side(WM_ROLE_LEFT_TOE, side)].count ? WM_ROLE_LEFT_TOE : WM_ROLE_LEFT_FOOT;
}

float wm_actor_lift(const wm_actor *actor, const wm_transform *pose, wm_role left_role, int side)
{
    return wm_actor_joint(actor, pose, left_role, side).z - wm_actor_joint(actor, actor->standing, left_role, side).z;
}

float wm_actor_sole(const wm_actor *actor, const wm_transform *pose, int side)
{
    float heel = wm_actor_lift(actor, pose, WM_ROLE_LEFT_FOOT, side);
    return wm_min(heel, wm_actor_lift(actor, pose, wm_actor_tip(actor, side), side));
}

wm_status wm_actor_stand(wm_actor *actor, const wm_transform *pose, wm_arena *arena, wm_error *err)
{
    wm_named_bone *bones = WM_NEW(arena, wm_named_bone, actor->bone_count);
    actor->standing = WM_NEW(arena, wm_transform, actor->bone_count);
    if (arena->failed)
        return wm_out_of_memory(err);
    for (uint32_t b = 0; b < actor->bone_count; b++)
        bones[b].head = bones[b].tail = pose[b].origin;
    wm_status status = wm_humanoid_measure(&actor->body, bones, err);
    for (uint32_t b = 0; b < actor->bone_count && status == WM_OK; b++) {
        wm_transform rigid = wm_nearest_rotation(&pose[b]);
        actor->standing[b] = wm_relative(&rigid, &actor->body.space);
    }
    return status;
}

void wm_swing_pose(wm_transform *pose, wm_vec3 from, wm_vec3 to)
{
    wm_transform swing = wm_rotation_between(from, to);
    for (int a = 0; a < 3; a++)
        pose->axis[a] = wm_rotate(&swing, pose->axis[a]);
}
