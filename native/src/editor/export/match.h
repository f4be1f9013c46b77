/* Finds which of a mesh's vertices, triangles and normals are still the source's. */
#ifndef WM_MATCH_H
#define WM_MATCH_H

#include "editor/export/export.h"

/* Allocates the mesh's matching arrays; the export's arena says whether that failed. */
void wm_take_marks(wm_export *exporting, wm_export_mesh *mesh, const int32_t *marks);

/* Fills the sample's `changes`, and gives untouched positions their exact stored value. The first sample also settles
 * which vertex is which, since copies share a mark. `changes` lives in `scratch`, which says whether that failed. */
void wm_match_sample(wm_export *exporting, wm_export_mesh *mesh, wm_mesh_sample *sample, wm_arena *scratch);

/* Returns the source's frame that a sample looks most like, since keys may have been moved in time. By default that is
 * its own. */
uint32_t wm_find_source_frame(wm_export *exporting, wm_export_mesh *mesh, const wm_mesh_sample *sample);

/* Adds WM_BENT to the sample's `changes`, given how far each vertex has moved. */
void wm_find_bends(const wm_export_mesh *mesh, wm_mesh_sample *sample, const wm_vec3 *shifts);

/* Sets a WM_SHADING_ value for each fan, from the reference normals that were given. Returns false if memory ran
 * out. */
bool wm_judge_shading(const wm_import *source, const wm_export_mesh *mesh, uint8_t *fan_shading);

#endif
