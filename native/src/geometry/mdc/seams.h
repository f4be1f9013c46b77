/* Finds which surfaces share vertices. Deltas round differently from different bases, so these must share one plan. */
#ifndef WM_MDC_SEAMS_H
#define WM_MDC_SEAMS_H

#include "geometry/encode.h"

/* Returns, for each surface, the first surface of its group. Returns NULL if `scratch` failed. */
uint32_t *wm_seam_groups(const wm_model *model, const wm_frame_supplier *supplier, wm_arena *scratch);

#endif
