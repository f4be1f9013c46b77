/* Finds the parts of a human body in any skeleton, by the bones' names and by its shape. */
#ifndef WM_HUMANOID_H
#define WM_HUMANOID_H

#include "model/model.h"

enum { WM_NO_BONE = -1, WM_LONGEST_CHAIN = 32 };
enum { WM_LEFT, WM_RIGHT, WM_SIDE_COUNT };
enum { WM_ROLES_A_SIDE = WM_ROLE_RIGHT_CLAVICLE - WM_ROLE_LEFT_CLAVICLE };

typedef struct wm_named_bone {
    const char *name;
    int32_t parent;     /* This is negative for a root. A parent need not come first. */
    bool is_control;    /* True if the bone moves no vertex. */
    wm_vec3 head, tail; /* A bone that has no tail repeats its head. */
    wm_role chosen;     /* This is the user's correction, or WM_ROLE_AUTOMATIC. */
} wm_named_bone;

/* A chain holds the bones of one role, from the hips outwards. Only a spine, neck or finger has more than one. */
typedef struct wm_chain {
    uint32_t count;
    uint32_t bones[WM_LONGEST_CHAIN];
} wm_chain;

typedef struct wm_humanoid {
    wm_chain chains[WM_ROLE_COUNT];
    wm_transform space; /* The origin is on the floor under the hips. The axes point forward, left and up. */
    float height;       /* From the floor to the joint of the head, if the body stood straight. */
    float leg_length;   /* From the hip to the knee to the ankle. */
} wm_humanoid;

/* Takes the arguments of wm_match_humanoid. Gives NULL if the arena fails. */
wm_named_bone *wm_rig_bones_of_arrays(wm_arena *arena, uint32_t count, const char *const *names, const int32_t *parents,
                                      const uint32_t *flags, const float *ends, const wm_role *chosen);

/* Fails with WM_ERR_DOES_NOT_FIT unless it finds the hips, both arms and forearms, and both thighs, shins and feet.
 * `found` then holds the chains that it did find. */
wm_status wm_humanoid_match(const wm_named_bone *bones, uint32_t count, wm_humanoid *found, wm_error *err);
/* `pose` has a transform for each bone of the model. Any pose will do for finding the roles. */
wm_status wm_humanoid_of_model(const wm_model *model, const wm_transform *pose, wm_humanoid *found, wm_error *err);

/* Gives the first role that a body needs and this one lacks, or WM_ROLE_NONE. */
wm_role wm_humanoid_missing(const wm_humanoid *body);
/* Fills in the space and sizes of a body that has its chains. Only the heads and tails of the bones are read. */
wm_status wm_humanoid_measure(wm_humanoid *body, const wm_named_bone *bones, wm_error *err);

/* Gives the first bone of a role, or WM_NO_BONE. */
static inline int32_t wm_humanoid_bone(const wm_humanoid *body, wm_role role)
{
    return body->chains[role].count ? (int32_t)body->chains[role].bones[0] : WM_NO_BONE;
}

static inline wm_role wm_role_on_side(wm_role left_role, int side)
{
    return side == WM_RIGHT ? left_role + WM_ROLES_A_SIDE : left_role;
}

wm_role wm_humanoid_role(const wm_humanoid *body, uint32_t bone);
/* Gives the bone at whose head this one points, or WM_NO_BONE. A hand points at its middle finger, or the nearest. */
int32_t wm_humanoid_next(const wm_humanoid *body, uint32_t bone);

/* A role in the middle of the body is its own mirror image. */
wm_role wm_role_mirrored(wm_role role);
/* Gives the same role on the left side. */
wm_role wm_role_unsided(wm_role role);
bool wm_role_is_chain(wm_role role);

#endif
