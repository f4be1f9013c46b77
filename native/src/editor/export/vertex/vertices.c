#include "editor/export/vertex/reconcile.h"

bool wm_keeps_position(const wm_surface_plan *plan, const wm_planned_vertex *vertex, uint32_t frame)
{
    const uint8_t *changes = plan->mesh->samples[frame].changes;
    return changes && !(changes[vertex->vertex] & WM_MOVED);
}

bool wm_keeps_normal(const wm_reconciler *r, const wm_surface_plan *plan, const wm_planned_vertex *vertex,
                     uint32_t frame)
{
    const uint8_t *changes = plan->mesh->samples[frame].changes;
    if (!changes || vertex->source_surface == WM_NONE)
        return false;
    if (vertex->keeps_shading && !(changes[vertex->vertex] & WM_BENT))
        return true;
    wm_vec3 stored = wm_stored_normal(r->source, &r->source->surfaces[vertex->source_surface],
                                      plan->mesh->samples[frame].source_frame, vertex->source_vertex);
    return wm_same_normal(stored, wm_fan_normal(plan->mesh, vertex->fan, frame));
}

wm_vec3 wm_reconciled_normal(const wm_reconciler *r, const wm_surface_plan *plan, const wm_planned_vertex *vertex,
                             uint32_t frame)
{
    if (!wm_keeps_normal(r, plan, vertex, frame))
        return wm_fan_normal(plan->mesh, vertex->fan, frame);
    return wm_stored_normal(r->source, &r->source->surfaces[vertex->source_surface],
                            plan->mesh->samples[frame].source_frame, vertex->source_vertex);
}

static void read_frame(void *context, uint32_t surface, uint32_t frame, wm_vec3 *positions, wm_vec3 *normals)
{
    const wm_reconciler *r = context;
    const wm_surface_plan *plan = &r->plans[surface];
    const wm_vec3 *sampled = plan->mesh->samples[frame].positions;
    for (uint32_t v = 0; positions && v < plan->vertex_count; v++)
        positions[v] = sampled[plan->vertices[v].vertex];
    for (uint32_t v = 0; normals && v < plan->vertex_count; v++)
        normals[v] = wm_reconciled_normal(r, plan, &plan->vertices[v], frame);
}

/* Several codes can mean one direction, so an untouched normal is copied rather than packed again. */
static void pack_frame(void *context, uint32_t surface, uint32_t frame, wm_packed_vertex *packed)
{
    const wm_reconciler *r = context;
    const wm_surface_plan *plan = &r->plans[surface];
    uint32_t source_frame = plan->mesh->samples[frame].source_frame;
    for (uint32_t v = 0; v < plan->vertex_count; v++) {
        const wm_planned_vertex *vertex = &plan->vertices[v];
        uint32_t stored = vertex->source_surface;
        if (wm_keeps_normal(r, plan, vertex, frame) && !wm_frame_delta(&r->source->surfaces[stored], source_frame))
            packed[v] = wm_frame_base(&r->source->surfaces[stored], source_frame)[vertex->source_vertex];
        else
            wm_pack_normal(wm_reconciled_normal(r, plan, vertex, frame), &packed[v]);
        wm_pack_position(plan->mesh->samples[frame].positions[vertex->vertex], packed[v].xyz);
    }
}

wm_frame_supplier wm_reconciled_frames(wm_reconciler *r)
{
    return (wm_frame_supplier){.read = read_frame, .pack = pack_frame, .context = r};
}
