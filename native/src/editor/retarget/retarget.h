/* Retargeting works on a stage: X is forward, Z is up, the floor is at 0, and both actors have the target's size.
 * There a bone's pose is its position, with the rotation that it has made since it stood. */
#ifndef WM_RETARGET_H
#define WM_RETARGET_H

#include "geometry/humanoid/humanoid.h"

typedef struct wm_actor {
    uint32_t bone_count;
    wm_humanoid body;
    wm_transform *standing; /* These are in the space of the body. */
    wm_transform *poses;    /* During a run, each frame has bone_count of these. */
} wm_actor;

typedef struct wm_stage {
    wm_arena arena;
    wm_actor source, target;
    const int32_t *parents; /* These are the target's. */
    float unit;             /* This many game units make one unit of the stage. */
    uint32_t frame_count;
    float fps;
    bool replaces_t_pose;
    bool is_cycle;
    int32_t move_speed;
    wm_vec3 floor_step; /* The floor moves this far under the body in each frame. */
    wm_warnings *warnings;
} wm_stage;

static inline wm_transform *wm_actor_pose(const wm_actor *actor, uint32_t frame)
{
    return actor->poses + (size_t)frame * actor->bone_count;
}

/* The role must have a bone. */
static inline wm_vec3 wm_actor_joint(const wm_actor *actor, const wm_transform *pose, wm_role left_role, int side)
{
    return pose[wm_humanoid_bone(&actor->body, wm_role_on_side(left_role, side))].origin;
}

/* Gives the point between the left joint and the right. */
wm_vec3 wm_actor_middle(const wm_actor *actor, const wm_transform *pose, wm_role left_role);
/* Gives the toe, or the foot if it has none. */
wm_role wm_actor_tip(const wm_actor *actor, int side);
/* Gives how far a joint is above where it stood. */
float wm_actor_lift(const wm_actor *actor, const wm_transform *pose, wm_role left_role, int side);
/* Gives the lift of the ankle or of the toe, whichever is less. */
float wm_actor_sole(const wm_actor *actor, const wm_transform *pose, int side);
/* Fills in the body's measures, and `standing`, from a pose in any space. */
wm_status wm_actor_stand(wm_actor *actor, const wm_transform *pose, wm_arena *arena, wm_error *err);

/* The steps of a run follow, in order. */

/* Puts the source's frames on the stage. */
wm_status wm_stage_source(wm_stage *stage, const wm_transform *poses, wm_error *err);
/* Turns the source to face forward, and takes out its travel. */
void wm_stage_in_place(wm_stage *stage);
/* Poses the target as the source is posed. */
void wm_stage_target(wm_stage *stage);
/* Moves the hips, and bends the legs, so that planted feet do not slide. The arena says whether it failed. */
void wm_plant_feet(wm_stage *stage);

/* Works out the target's positions from the rotations of its roles. `hips` is the point between the thighs. */
void wm_place_target(const wm_stage *stage, wm_transform *pose, wm_vec3 hips);
/* Turns a pose the least way that takes one direction to another. */
void wm_swing_pose(wm_transform *pose, wm_vec3 from, wm_vec3 to);
/* Moves an ankle by `step`, keeping the foot's rotation. The target must be placed again afterwards. The legs turn a
 * few degrees at most, unless that would leave the ankle more than `slack` short. */
void wm_reach_with_leg(const wm_actor *target, wm_transform *pose, int side, wm_vec3 step, float slack);

#endif
