/* Writes weighted vertices. Weights, offsets, normals, bone lists and collapse maps each keep their stored form until
 * they are touched. A vertex is compared with where the scene's own bones put the stored offsets, so moving the whole
 * rig, or applying a pose, moves no vertex. */
#include "editor/export/match.h"
#include "editor/export/skeletal/rig.h"
#include "geometry/encode.h"
#include "geometry/skeleton/skeletal.h"

#include <string.h>

#define SAME_WEIGHT 1e-6f
#define SAME_SCATTER 0.005f
#define SAME_TURN ((float)(0.3 * WM_DEGREE))

enum { REPAINTED = 4 }; /* This flag goes with WM_MOVED and WM_BENT. */

/* Returns the bone that an imported one now is, or NULL. */
static const wm_rig_bone *bone_of_source(const wm_rigger *r, uint32_t source_bone)
{
    uint32_t joint = r->source_joints[source_bone];
    return joint != WM_NONE && r->joints[joint].bone != WM_NONE ? &r->rig->bones[r->joints[joint].bone] : NULL;
}

static bool has_stored_weights(const wm_rigger *r, const wm_export_mesh *mesh, uint32_t vertex,
                               const wm_surface *stored, uint32_t stored_vertex)
{
    wm_weight imported[WM_MAX_BONES];
    uint32_t count = wm_editor_weights(stored, stored_vertex, imported);
    uint32_t matched = 0;
    const uint32_t *starts = mesh->weight_starts + vertex;
    if (count != starts[1] - starts[0])
        return false;
    for (const wm_weight *weight = mesh->weights + starts[0]; weight < mesh->weights + starts[1]; weight++)
        for (uint32_t w = 0; w < count; w++)
            matched += r->rig->bones[weight->bone].source == imported[w].bone &&
                       fabsf(weight->weight - imported[w].weight) <= SAME_WEIGHT;
    return matched == count;
}

/* `shift` receives how far the vertex is from where its stored offsets put it. */
static uint8_t compare_vertex(wm_rigger *r, const wm_export_mesh *mesh, uint32_t vertex, wm_vec3 *shift)
{
    const wm_import *source = r->exporting->source;
    const wm_imported_surface *surface = &source->surfaces[mesh->marks[vertex].surface];
    uint32_t stored = surface->stored_vertices[mesh->marks[vertex].index];
    wm_vec3 position = mesh->samples[0].positions[vertex];
    wm_vec3 rest = wm_rest_position(source, surface->stored, stored);
    const wm_weighted_vertex *weighted = &surface->stored->weighted[stored];
    bool scattered = false;
    *shift = position;
    for (uint32_t w = 0; w < weighted->weight_count; w++) {
        const wm_weight *weight = &surface->stored->weights[weighted->first_weight + w];
        const wm_rig_bone *bone = bone_of_source(r, weight->bone);
        if (!bone) {
            *shift = wm_subtract(position, rest);
            return WM_MOVED | REPAINTED;
        }
        wm_vec3 now = wm_apply(&bone->bind, weight->offset);
        wm_vec3 then = wm_apply(&source->bind[weight->bone], weight->offset);
        if (wm_axis_distance(position, rest) <= WM_SAME_POSITION &&
            weight->weight * wm_axis_distance(now, then) > WM_RIG_TOLERANCE)
            r->displaced = bone->name;
        *shift = wm_subtract(*shift, wm_scale(now, weight->weight));
        scattered |= weight->weight > 0 &&
                     wm_length(wm_subtract(now, position)) > wm_length(wm_subtract(then, rest)) + SAME_SCATTER;
    }
    return (scattered || !wm_within(*shift, WM_SAME_POSITION) ? WM_MOVED : 0) |
           (has_stored_weights(r, mesh, vertex, surface->stored, stored) ? 0 : REPAINTED);
}

/* Returns whether a triangle has turned, since it was imported, just as the bone that turns the normal of its corner
 * has. */
static bool turns_with_bone(const wm_rigger *r, const wm_export_mesh *mesh, uint32_t corner)
{
    const wm_import *source = r->exporting->source;
    wm_origin origin = mesh->corner_origins[corner];
    const wm_imported_surface *surface = &source->surfaces[origin.surface];
    const wm_surface *stored = surface->stored;
    uint32_t stored_vertex = wm_stored_vertex_at(surface, origin.index);
    uint32_t stored_bone = stored->weights[stored->weighted[stored_vertex].first_weight].bone;
    const wm_rig_bone *bone = bone_of_source(r, stored_bone);
    if (!bone)
        return false;
    wm_transform to_bone = wm_transpose(&source->bind[stored_bone]);
    wm_transform turn = wm_compose(&bone->bind, &to_bone);
    const wm_vec3 *positions = mesh->samples[0].positions;
    wm_vec3 imported_start = wm_rest_position(source, stored, stored_vertex);
    for (uint32_t k = 1; k < 3; k++) {
        uint32_t stored_end = wm_stored_vertex_at(surface, wm_next_corner(origin.index, k));
        wm_vec3 imported = wm_subtract(wm_rest_position(source, stored, stored_end), imported_start);
        wm_vec3 edge =
            wm_subtract(positions[mesh->corners[wm_next_corner(corner, k)]], positions[mesh->corners[corner]]);
        if (wm_axis_distance(edge, wm_rotate(&turn, imported)) > 4 * WM_SAME_POSITION + SAME_TURN * wm_length(edge))
            return false;
    }
    return true;
}

/* The game turns a stored normal with one bone alone. In a new rest pose, the surface at a joint has turned by less or
 * more than that bone, so the normal no longer holds. If the imported motion still plays, an unmoved vertex looks in
 * the game as it always did, and keeps its normal. */
static void find_turns(const wm_rigger *r, const wm_export_mesh *mesh, uint8_t *changes)
{
    for (uint32_t c = 0; c < mesh->corner_count; c++) {
        uint8_t *own = &changes[mesh->corners[c]];
        bool plays_as_imported = r->keeps_motion && !(*own & (WM_MOVED | REPAINTED));
        if (plays_as_imported || (*own & WM_BENT) || mesh->corner_origins[c].surface == WM_NONE)
            continue;
        if (!turns_with_bone(r, mesh, c))
            *own |= WM_BENT;
    }
}

/* Returns what happened to each of a mesh's vertices. Returns NULL if memory ran out. */
static const uint8_t *find_changes(wm_rigger *r, const wm_export_mesh *mesh)
{
    wm_mesh_sample sample = {.changes = WM_NEW(&r->scratch, uint8_t, mesh->vertex_count)};
    wm_vec3 *shifts = WM_NEW(&r->scratch, wm_vec3, mesh->vertex_count);
    if (r->scratch.failed)
        return NULL;
    bool comparable = mesh->marks && r->exporting->source->bind;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        sample.changes[v] = comparable && mesh->marks[v].surface != WM_NONE ? compare_vertex(r, mesh, v, &shifts[v])
                                                                            : WM_MOVED | WM_BENT | REPAINTED;
    if (comparable) {
        wm_find_bends(mesh, &sample, shifts);
        find_turns(r, mesh, sample.changes);
    }
    return sample.changes;
}

/* Returns the stored surface that a planned vertex came from, if it has weights. */
static const wm_surface *stored_surface(const wm_rigger *r, const wm_planned_vertex *vertex)
{
    const wm_import *source = r->exporting->source;
    return vertex->source_surface != WM_NONE && source->bind ? &source->model->surfaces[vertex->source_surface] : NULL;
}

/* Returns how many there are. `weights` may be NULL, to count them. */
static uint32_t write_weights(const wm_rigger *r, const wm_export_mesh *mesh, const wm_planned_vertex *vertex,
                              uint8_t changes, wm_weight *weights)
{
    const wm_surface *stored = stored_surface(r, vertex);
    if (!stored || (changes & REPAINTED)) {
        const uint32_t *starts = mesh->weight_starts + vertex->vertex;
        for (uint32_t w = starts[0]; weights && w < starts[1]; w++, weights++) {
            *weights = mesh->weights[w];
            weights->bone = r->bone_joints[weights->bone];
        }
        return starts[1] - starts[0];
    }
    const wm_weighted_vertex *weighted = &stored->weighted[vertex->source_vertex];
    for (uint32_t w = 0; weights && w < weighted->weight_count; w++, weights++) {
        *weights = stored->weights[weighted->first_weight + w];
        if (changes & WM_MOVED) {
            wm_transform to_bone = wm_invert_rigid(&bone_of_source(r, weights->bone)->bind);
            weights->offset = wm_apply(&to_bone, mesh->samples[0].positions[vertex->vertex]);
        }
        weights->bone = r->source_joints[weights->bone];
    }
    return weighted->weight_count;
}

/* Returns the normal in the space of the first weight's joint, which alone turns it in the game. */
static wm_vec3 choose_normal(const wm_rigger *r, const wm_export_mesh *mesh, const wm_planned_vertex *vertex,
                             uint8_t changes, uint32_t joint)
{
    const wm_rig_bone *bone = &r->rig->bones[r->joints[joint].bone];
    wm_vec3 normal = wm_fan_normal(mesh, vertex->fan, 0);
    const wm_surface *stored = stored_surface(r, vertex);
    const wm_weighted_vertex *weighted = stored ? &stored->weighted[vertex->source_vertex] : NULL;
    const wm_rig_bone *stored_bone = stored ? bone_of_source(r, stored->weights[weighted->first_weight].bone) : NULL;
    if (stored_bone) {
        wm_vec3 imported = wm_normalise(wm_rotate(&stored_bone->bind, weighted->normal));
        bool untouched = (vertex->keeps_shading && !(changes & WM_BENT)) || wm_same_normal(imported, normal);
        if (untouched && stored_bone == bone)
            return weighted->normal;
        if (untouched && wm_length(imported) > 0)
            normal = imported;
    }
    wm_transform to_bone = wm_transpose(&bone->bind);
    return wm_rotate(&to_bone, normal);
}

/* Stored weights that do not add up to 1 would misplace a vertex that has moved. */
static uint8_t changes_of(const wm_rigger *r, const wm_planned_vertex *vertex, const uint8_t *changes)
{
    const wm_surface *stored = stored_surface(r, vertex);
    if (!stored)
        return WM_MOVED | WM_BENT | REPAINTED;
    const wm_weighted_vertex *weighted = &stored->weighted[vertex->source_vertex];
    float total = 0;
    for (uint32_t w = 0; w < weighted->weight_count; w++)
        total += fabsf(stored->weights[weighted->first_weight + w].weight);
    uint8_t own = changes[vertex->vertex];
    return own | ((own & WM_MOVED) && fabsf(total - 1) > 1e-5f ? REPAINTED : 0);
}

static wm_status weigh_surface(const wm_rigger *r, const wm_surface_plan *plan, const uint8_t *changes,
                               wm_surface *surface)
{
    for (const wm_planned_vertex *vertex = plan->vertices; vertex < plan->vertices + plan->vertex_count; vertex++)
        surface->weight_count += write_weights(r, plan->mesh, vertex, changes_of(r, vertex, changes), NULL);
    surface->weighted = WM_NEW(&r->model->arena, wm_weighted_vertex, plan->vertex_count);
    surface->weights = WM_NEW(&r->model->arena, wm_weight, surface->weight_count);
    if (r->model->arena.failed)
        return wm_out_of_memory(r->err);
    for (uint32_t v = 0, first = 0; v < plan->vertex_count; v++) {
        const wm_planned_vertex *vertex = &plan->vertices[v];
        const wm_surface *stored = stored_surface(r, vertex);
        wm_weighted_vertex *weighted = &surface->weighted[v];
        uint8_t own = changes_of(r, vertex, changes);
        if (stored)
            *weighted = stored->weighted[vertex->source_vertex];
        weighted->first_weight = first;
        weighted->weight_count = write_weights(r, plan->mesh, vertex, own, surface->weights + first);
        weighted->normal = choose_normal(r, plan->mesh, vertex, own, surface->weights[first].bone);
        for (uint32_t end = first + weighted->weight_count; first < end; first++)
            if (!wm_within(surface->weights[first].offset, WM_LARGEST_VALUE))
                return wm_fail(r->err, WM_ERR_DOES_NOT_FIT,
                               "%s has a vertex more than %.0f units from its bone; move it closer", plan->mesh->label,
                               WM_LARGEST_VALUE);
    }
    return WM_OK;
}

static bool has_stored_vertices(const wm_surface_plan *plan, const wm_surface *home)
{
    bool same = plan->vertex_count == home->vertex_count;
    for (uint32_t v = 0; same && v < plan->vertex_count; v++)
        same = plan->vertices[v].source_surface == plan->home && plan->vertices[v].source_vertex == v;
    return same;
}

/* The game's own lists are not always complete by the rules, and work all the same. */
static bool needs_no_other_bones(const wm_rigger *r, const wm_surface *surface, const wm_surface *home)
{
    bool used[WM_MAX_BONES] = {0};
    bool enough = r->same_skeleton;
    for (uint32_t w = 0; w < home->weight_count; w++)
        used[home->weights[w].bone] = true;
    for (uint32_t w = 0; enough && w < surface->weight_count; w++)
        enough = used[surface->weights[w].bone];
    for (uint32_t i = 0; enough && i < home->reference_count; i++)
        enough = home->references[i] < r->joint_count;
    return enough;
}

static void keep_lists(const wm_rigger *r, const wm_surface_plan *plan, wm_surface *surface)
{
    if (plan->home == WM_NONE || !r->exporting->source->bind)
        return;
    const wm_surface *home = &r->exporting->source->model->surfaces[plan->home];
    if (has_stored_vertices(plan, home)) {
        surface->collapse_map = WM_COPY(&r->model->arena, home->collapse_map, home->vertex_count);
        surface->min_lod = home->min_lod;
    }
    surface->references = WM_COPY(&r->model->arena, home->references, home->reference_count);
    surface->reference_count = home->reference_count;
    bool suffice = surface->references && (needs_no_other_bones(r, surface, home) ||
                                           (r->same_skeleton && wm_references_suffice(&r->model->skeleton, surface)));
    if (!suffice) {
        surface->references = NULL;
        surface->reference_count = 0;
    }
}

/* Enemy Territory's own boxes have their corners swapped. */
static bool holds(const wm_bounds *bounds, wm_vec3 p)
{
    wm_vec3 a = wm_subtract(p, bounds->mins);
    wm_vec3 b = wm_subtract(p, bounds->maxs);
    return a.x * b.x <= 0 && a.y * b.y <= 0 && a.z * b.z <= 0 &&
           wm_distance_squared(p, bounds->centre) <= bounds->radius * bounds->radius;
}

/* A frame keeps its bounds as long as they hold whatever was edited. An MDX's are meant for any MDM. */
static void check_bounds(const wm_rigger *r, uint32_t index, const uint8_t *changes, wm_decoder *decoder)
{
    const wm_surface_plan *plan = &r->plans[index];
    const wm_surface *surface = &r->model->surfaces[index];
    const wm_model *source = r->exporting->source ? r->exporting->source->model : NULL;
    bool made_for_it = source && (source == r->rig->source || source->format == WM_FORMAT_MDM);
    for (uint32_t f = 0; f < r->model->frame_count; f++)
        for (uint32_t v = 0; v < plan->vertex_count && r->keep_bounds[f]; v++) {
            if (made_for_it && !(changes[plan->vertices[v].vertex] & (WM_MOVED | REPAINTED)))
                continue;
            const wm_weighted_vertex *vertex = &surface->weighted[v];
            wm_vec3 position = wm_blend_weights(surface->weights + vertex->first_weight, vertex->weight_count,
                                                wm_decode_bones(decoder, f));
            r->keep_bounds[f] = holds(&r->model->frames[f].bounds, position);
        }
}

wm_status wm_reconcile_weights(wm_rigger *r)
{
    wm_decoder decoder = wm_decoder_make(r->model, &r->scratch);
    wm_status status = WM_OK;
    for (uint32_t s = 0; s < r->model->surface_count && status == WM_OK; s++) {
        const uint8_t *changes = find_changes(r, r->plans[s].mesh);
        status = changes ? weigh_surface(r, &r->plans[s], changes, &r->model->surfaces[s]) : wm_out_of_memory(r->err);
        if (status == WM_OK) {
            keep_lists(r, &r->plans[s], &r->model->surfaces[s]);
            check_bounds(r, s, changes, &decoder);
        }
    }
    return status == WM_OK && (r->model->arena.failed || r->scratch.failed) ? wm_out_of_memory(r->err) : status;
}
