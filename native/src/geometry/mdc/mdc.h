/* Chooses an MDC's base frames, and encodes the other frames against them. */
#ifndef WM_MDC_H
#define WM_MDC_H

#include "geometry/encode.h"

/* Encodes every surface whose `bases` is NULL. Surfaces that share vertices are planned together, so that seams stay
 * shut. A surface that already has frames keeps them, unless it shares vertices with one that `outgrown` flags as
 * having left the plan they had in common. `outgrown` may be NULL. */
wm_status wm_mdc_encode(wm_model *model, const wm_frame_supplier *supplier, wm_mdc_mode mode, const bool *outgrown,
                        wm_error *err);

/* Returns whether a surface's stored frames may stand when `mode` is asked for. Encoding them again would only add
 * error. */
bool wm_mdc_suits_mode(const wm_surface *surface, uint32_t frame_count, wm_mdc_mode mode);

/* Sets the position of `delta`. Returns false if `position` is out of reach of `base`. */
bool wm_pack_delta(wm_vec3 position, const wm_packed_vertex *base, wm_delta *delta);

#endif
