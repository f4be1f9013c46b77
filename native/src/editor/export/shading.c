/* Tells edited normals from those that the editor merely derives in its own way. The reference is the source's mesh in
 * the scene's shape, so it differs only where the shading was changed. */
#include "editor/export/match.h"

/* Editors store custom normals coarsely, and two versions of one do not store them quite alike. */
#define AS_GOOD_AS_STORED ((float)(0.5 * WM_DEGREE))

uint32_t wm_export_uses_surface(const wm_export *exporting, uint32_t mesh, uint32_t surface)
{
    if (mesh >= exporting->mesh_count || !exporting->meshes[mesh].marks || surface == WM_NONE)
        return false;
    const wm_export_mesh *sampled = &exporting->meshes[mesh];
    for (uint32_t c = 0; c < sampled->corner_count; c += 3)
        if (sampled->corner_origins[c].surface == surface)
            return true;
    return false;
}

static wm_status require_use(const wm_export *exporting, uint32_t mesh, uint32_t surface, wm_error *err)
{
    if (wm_export_uses_surface(exporting, mesh, surface))
        return WM_OK;
    return wm_fail(err, WM_ERR_ARGUMENT, "mesh %u is not sampled, or has no triangle of surface %u", mesh, surface);
}

wm_status wm_export_reference_positions(const wm_export *exporting, uint32_t mesh, uint32_t surface, float *positions,
                                        size_t float_count, wm_error *err)
{
    wm_status status = require_use(exporting, mesh, surface, err);
    if (status != WM_OK)
        return status;
    const wm_export_mesh *sampled = &exporting->meshes[mesh];
    const wm_imported_surface *imported = &exporting->source->surfaces[surface];
    status = wm_require_room(float_count, (size_t)3 * imported->vertex_count, err);
    for (uint32_t v = 0; v < imported->vertex_count && status == WM_OK; v++) {
        uint32_t claimant = wm_claimant_of(sampled, imported->first_vertex + v);
        ((wm_vec3 *)positions)[v] =
            claimant != WM_NONE ? sampled->own_positions[claimant]
                                : wm_rest_position(exporting->source, imported->stored, imported->stored_vertices[v]);
    }
    return status;
}

wm_status wm_export_reference_normals(wm_export *exporting, uint32_t mesh, uint32_t surface,
                                      const float *corner_normals, size_t float_count, wm_error *err)
{
    wm_status status = require_use(exporting, mesh, surface, err);
    if (status != WM_OK)
        return status;
    wm_export_mesh *sampled = &exporting->meshes[mesh];
    const wm_import *source = exporting->source;
    const wm_imported_surface *imported = &source->surfaces[surface];
    uint32_t frame = sampled->samples[sampled->sample_count - 1].source_frame;
    status = wm_require_room(float_count, (size_t)9 * imported->stored->triangle_count, err);
    for (uint32_t c = 0; c < sampled->corner_count && status == WM_OK; c++) {
        wm_origin origin = sampled->corner_origins[c];
        if (origin.surface != surface || sampled->shading[c] == WM_SHADING_EDITED)
            continue;
        uint32_t vertex = wm_stored_vertex_at(imported, origin.index);
        wm_vec3 normal = sampled->own_normals[sampled->polygon_corners[c]];
        wm_vec3 stored = source->bind ? wm_rest_normal(source, imported->stored, vertex)
                                      : wm_stored_normal(source->model, imported->stored, frame, vertex);
        wm_vec3 reference = ((const wm_vec3 *)corner_normals)[origin.index];
        /* In the rest pose a flat face may happen to have the stored normal too; so the reference must have it also. */
        bool both_as_stored = wm_distance_squared(normal, stored) < AS_GOOD_AS_STORED * AS_GOOD_AS_STORED &&
                              wm_distance_squared(reference, stored) < AS_GOOD_AS_STORED * AS_GOOD_AS_STORED;
        if (!wm_same_normal(normal, reference))
            sampled->shading[c] = both_as_stored ? WM_SHADING_NEAR : WM_SHADING_EDITED;
        else if (sampled->shading[c] == WM_SHADING_UNKNOWN)
            sampled->shading[c] = WM_SHADING_SAME;
    }
    return status;
}

/* Returns whether the vertex has lost triangles and gained none. */
static bool is_thinned(const wm_import *source, const wm_export_mesh *mesh, uint32_t vertex)
{
    const uint32_t *starts = mesh->adjacency.starts + vertex;
    for (uint32_t i = starts[0]; i < starts[1]; i++)
        if (mesh->corner_origins[mesh->adjacency.corners[i]].surface == WM_NONE)
            return false;
    if (starts[0] == starts[1])
        return false;
    wm_origin mark = mesh->marks[vertex];
    const uint32_t *imported_starts = source->surfaces[mark.surface].adjacency.starts + mark.index;
    return starts[1] - starts[0] < imported_starts[1] - imported_starts[0];
}

typedef struct tally {
    uint64_t compared, different, edited;
} tally;

static tally count_corners(const wm_export_mesh *mesh, const bool *thinned)
{
    tally corners = {0};
    for (uint32_t c = 0; c < mesh->corner_count; c++) {
        uint8_t shading = thinned[mesh->corners[c]] ? WM_SHADING_UNKNOWN : mesh->shading[c];
        corners.compared += shading >= WM_SHADING_SAME;
        corners.different += shading >= WM_SHADING_NEAR;
        corners.edited += shading == WM_SHADING_EDITED;
    }
    return corners;
}

/* Deleting a face disturbs the normals that an editor derives around the hole, though nobody edited them. There, a
 * difference counts only if the triangle's other corners, or most of the mesh, differ too. */
static bool is_only_disturbed(const wm_export_mesh *mesh, const bool *thinned, uint32_t corner)
{
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t other = wm_next_corner(corner, k);
        if (!thinned[mesh->corners[other]] && mesh->shading[other] == WM_SHADING_EDITED)
            return false;
    }
    return true;
}

/* When a mesh is shaded anew, some corners agree with the reference by chance, and only in the frame compared. */
static uint8_t judge_corner(const wm_export_mesh *mesh, const bool *thinned, tally corners, uint32_t corner)
{
    bool much_is_edited = 4 * corners.edited > corners.compared;
    switch (mesh->shading[corner]) {
    case WM_SHADING_SAME:
        return much_is_edited && 10 * corners.different > 9 * corners.compared ? WM_SHADING_EDITED : WM_SHADING_SAME;
    case WM_SHADING_NEAR:
        return much_is_edited ? WM_SHADING_EDITED : WM_SHADING_SAME;
    case WM_SHADING_EDITED:
        return 2 * corners.edited < corners.compared && is_only_disturbed(mesh, thinned, corner) ? WM_SHADING_SAME
                                                                                                 : WM_SHADING_EDITED;
    default:
        return WM_SHADING_UNKNOWN;
    }
}

bool wm_judge_shading(const wm_import *source, const wm_export_mesh *mesh, uint8_t *fan_shading)
{
    if (!mesh->marks || mesh->mirrored)
        return true;
    wm_arena scratch = {0};
    bool *thinned = WM_NEW(&scratch, bool, mesh->vertex_count);
    if (!thinned)
        return false;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        thinned[v] = is_thinned(source, mesh, v);
    tally corners = count_corners(mesh, thinned);
    for (uint32_t c = 0; c < mesh->corner_count; c++) {
        uint8_t shading = judge_corner(mesh, thinned, corners, c);
        uint8_t *verdict = &fan_shading[mesh->corner_fans[mesh->polygon_corners[c]]];
        *verdict = shading > *verdict ? shading : *verdict;
    }
    wm_arena_free(&scratch);
    return true;
}
