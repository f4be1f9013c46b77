/* Poses a model as the renderers do while a game runs: between frames, in two halves, and at a distance. */
#ifndef WM_POSER_H
#define WM_POSER_H

#include "model/model.h"

/* A frame and the model that holds it. In Enemy Territory that may be any MDX of the character. */
typedef struct wm_frame_of {
    const wm_model *model;
    uint32_t frame;
} wm_frame_of;

typedef struct wm_blend {
    wm_frame_of from, to;
    float share_of_from; /* The games call this backlerp. It is 0 if the two frames are one. */
} wm_blend;

struct wm_poser {
    const wm_model *model;
    wm_engine engine;
    wm_blend legs, torso; /* A model without a skeleton has only `legs`. */
    wm_transform torso_turn;
    float half_view; /* Half the height of the view at the model, in game units. It is 0 for full detail. */
};

/* Fills a transform for each bone. */
void wm_blend_bones(const wm_poser *poser, wm_transform *bones);

static inline wm_vec3 wm_blend_points(wm_vec3 from, wm_vec3 to, float share_of_from)
{
    return wm_add(wm_scale(from, share_of_from), wm_scale(to, 1 - share_of_from));
}

#endif
