/* How large a model is. */
#ifndef WM_SIZE_H
#define WM_SIZE_H

#include "model/model.h"

/* Measures the vertices of the first frame along each axis, since the stored bounds may be anything. A model with
 * nothing to draw has no size. `scratch` says whether memory ran out. */
wm_vec3 wm_model_size(const wm_model *model, wm_arena *scratch);

#endif
