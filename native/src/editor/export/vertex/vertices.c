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
static void pack_stored_normal(const wm_reconciler *r, const wm_planned_vertex *vertex, uint32_t source_frame,
                               wm_packed_vertex *packed)
{
    const wm_surface *stored = &r->source->surfaces[vertex->source_surface];
    if (wm_frame_delta(stored, source_frame))
        wm_pack_normal(wm_stored_normal(r->source, stored, source_frame, vertex->source_vertex), packed);
    else
        *packed = wm_frame_base(stored, source_frame)[vertex->source_vertex];
}

/* Packing all the sampled normals in batches costs less than packing only the changed ones, one by one. */
static void pack_sampled_normals(const wm_surface_plan *plan, uint32_t frame, wm_packed_vertex *packed)
{
    enum { BATCH = 128 };
    wm_vec3 normals[BATCH];
    for (uint32_t first = 0; first < plan->vertex_count; first += BATCH) {
        uint32_t count = plan->vertex_count - first < BATCH ? plan->vertex_count - first : BATCH;
        for (uint32_t i = 0; i < count; i++)
            normals[i] = wm_fan_normal(plan->mesh, plan->vertices[first + i].fan, frame);
        wm_pack_normals(normals, count, packed + first);
    }
}

static void pack_frame(void *context, uint32_t surface, uint32_t frame, wm_packed_vertex *packed)
{
    const wm_reconciler *r = context;
    const wm_surface_plan *plan = &r->plans[surface];
    const wm_mesh_sample *sample = &plan->mesh->samples[frame];
    pack_sampled_normals(plan, frame, packed);
    for (uint32_t v = 0; v < plan->vertex_count; v++) {
        const wm_planned_vertex *vertex = &plan->vertices[v];
        if (wm_keeps_normal(r, plan, vertex, frame))
            pack_stored_normal(r, vertex, sample->source_frame, &packed[v]);
        wm_pack_position(sample->positions[vertex->vertex], packed[v].xyz);
    }
}

wm_frame_supplier wm_reconciled_frames(wm_reconciler *r)
{
    return (wm_frame_supplier){.read = read_frame, .pack = pack_frame, .context = r};
}
