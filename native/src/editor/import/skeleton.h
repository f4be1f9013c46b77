/* Says what an editor was given for a file's weights and bones, so that export can compare the scene with it. */
#ifndef WM_IMPORT_SKELETON_H
#define WM_IMPORT_SKELETON_H

#include "editor/import/import.h"
#include "geometry/skeleton/tag_bones.h"

/* Fills one stored vertex's weights as an editor gets them: each bone once, above 0, adding up to 1. Returns how
 * many. */
uint32_t wm_editor_weights(const wm_surface *surface, uint32_t vertex, wm_weight weights[WM_MAX_BONES]);

wm_status wm_require_bone_count(const wm_model *model, uint32_t count, wm_error *err);

#endif
