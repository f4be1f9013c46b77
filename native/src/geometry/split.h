/* Cutting surfaces down to what an engine draws at once. */
#ifndef WM_SPLIT_H
#define WM_SPLIT_H

#include "model/model.h"

/* Gives the engine whose limits a surface must meet, or WM_NONE if it may have any size. With none named, that is the
 * strictest that drew `original`, which is the surface that it came from, or NULL. */
wm_engine wm_engine_to_fit(wm_engine named, const wm_surface *original);

/* Replaces each surface that is too large for its entry in `engines` by pieces of the same name. Stored values are
 * copied, so the cuts never open. Pieces with weights are left without a collapse map or bone references. */
wm_status wm_split_surfaces(wm_model *model, const wm_engine *engines, wm_error *err);

#endif
