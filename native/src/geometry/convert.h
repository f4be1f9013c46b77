/* The two halves of wm_model_convert: into vertex frames, and between skeletal formats. */
#ifndef WM_CONVERT_H
#define WM_CONVERT_H

#include "model/model.h"

typedef struct wm_conversion {
    const wm_model *from;
    wm_model *to;           /* has its format, name and frame count, and copies of the chosen frames' records */
    const uint32_t *frames; /* the frame of `from` behind each frame of `to` */
    bool all_frames;        /* those are every frame, in order */
    wm_mdc_mode mdc_mode;
    wm_error *err;
} wm_conversion;

/* Fills an MD3, MDC or TAG from any model that has frames. */
wm_status wm_bake(const wm_conversion *conversion);

#endif
