/* wm_model_convert has two halves: one makes vertex frames, and one goes between skeletal formats. */
#ifndef WM_CONVERT_H
#define WM_CONVERT_H

#include "model/model.h"

typedef struct wm_conversion {
    const wm_model *from;
    wm_model *to;           /* This has its format, name and frame count, and copies of the chosen frames' records. */
    const uint32_t *frames; /* Each frame of `to` is made from this frame of `from`. */
    bool all_frames;        /* Those are all the frames, in order. */
    wm_mdc_mode mdc_mode;
    wm_error *err;
} wm_conversion;

/* Fills an MD3, MDC or TAG from any model that has frames. */
wm_status wm_bake(const wm_conversion *conversion);

/* Fills an MDS, MDM or MDX from one of the three. */
wm_status wm_convert_skeletal(const wm_conversion *conversion, wm_arena *scratch);
/* This is its step between an MDS on one side and an MDM or MDX on the other. MDM tags are left without bone
 * references. */
wm_status wm_carry_skeleton_and_tags(const wm_conversion *conversion, wm_arena *scratch);
/* Completes whatever pieces splitting made of `wholes`. A model that has none is left as it is. */
wm_status wm_finish_weighted_pieces(wm_model *model, const wm_surface *wholes, uint32_t whole_count, wm_error *err);

#endif
