/* Reshapes one body to the proportions and the pose of another, and hands its weights to the other's bones. */
#ifndef WM_FIT_H
#define WM_FIT_H

#include "geometry/body/body.h"

/* A stretch moves what is around one bone. Points at `start` take the `first` transform, those a whole `span` further
 * take the `last`, and those between take a blend. So the bone gets a new length, and both its joints stay whole. */
typedef struct wm_stretch {
    wm_transform first, last;
    wm_vec3 start, span;
} wm_stretch;

typedef struct wm_fit {
    const wm_body *body, *goal;
    wm_stretch *stretches; /* The body's bones that have a role have one each. */
} wm_fit;

/* The goal stands in a T pose. The arena says whether this failed. */
wm_fit wm_fit_make(const wm_body *body, wm_stature stature, const wm_body *goal, wm_stature goal_stature,
                   wm_arena *arena);
/* Gives the transform that takes a point, which this bone of the body moves, to the goal. */
wm_transform wm_fit_at(const wm_fit *fit, uint32_t bone, wm_vec3 point);

/* Gives the goal's role for one of the body's. They differ for a mitten, whose one finger is taken for the middle. */
wm_role wm_fit_role(const wm_body *body, wm_role role);

/* A weight goes to two bones of the goal, which may be the same one. */
typedef struct wm_heirs {
    uint32_t first, second;
    float second_share;
} wm_heirs;

static inline uint32_t wm_main_heir(wm_heirs heirs)
{
    return heirs.second_share > 0.5f ? heirs.second : heirs.first;
}

/* `fitted` is the point on the goal. */
wm_heirs wm_fit_heirs(const wm_fit *fit, uint32_t bone, wm_vec3 fitted);
/* Gives the mesh on the goal's bones, with new weights in `arena`, which says whether that failed. */
wm_body_part wm_fit_mesh(const wm_fit *fit, const wm_body_part *mesh, wm_arena *arena);

#endif
