/* Fits an edited surface into the base frames and tables that its MDC already has. */
#include "geometry/mdc/mdc.h"
#include "editor/export/vertex/reconcile.h"

#include <string.h>

typedef struct patcher {
    wm_reconciler *r;
    uint32_t index;
    const wm_surface_plan *plan;
    const wm_surface *home;
    wm_surface *surface;
    bool *base_written, *delta_written;
    wm_packed_vertex *base; /* This and the next have room for one record each. */
    wm_delta *delta;
} patcher;

static bool is_at_home(const patcher *p, uint32_t vertex)
{
    return p->plan->vertices[vertex].source_surface == p->plan->home;
}

/* This covers the records that no frame shows as they are. */
static void copy_records(patcher *p)
{
    size_t count = p->surface->vertex_count;
    size_t stored_count = p->home->vertex_count;
    for (uint32_t v = 0; v < count; v++) {
        size_t stored = p->plan->vertices[v].source_vertex;
        for (size_t b = 0; is_at_home(p, v) && b < p->home->base_count; b++)
            p->surface->bases[b * count + v] = p->home->bases[b * stored_count + stored];
        for (size_t d = 0; is_at_home(p, v) && d < p->home->delta_count; d++)
            p->surface->deltas[d * count + v] = p->home->deltas[d * stored_count + stored];
    }
}

/* Frames may share a record only for as long as they still agree on it. */
static bool write_record(void *record, const void *wanted, size_t size, bool *written)
{
    if (*written)
        return memcmp(record, wanted, size) == 0;
    memcpy(record, wanted, size);
    return *written = true;
}

static bool patch_bases(patcher *p)
{
    wm_frame_supplier frames = wm_reconciled_frames(p->r);
    size_t count = p->surface->vertex_count;
    for (uint32_t f = 0; f < p->r->model->frame_count; f++) {
        size_t base = (size_t)p->home->base_of_frame[f];
        if (wm_frame_delta(p->home, f))
            continue;
        frames.pack(frames.context, p->index, f, p->base);
        if (!write_record(p->surface->bases + base * count, p->base, count * sizeof *p->base, &p->base_written[base]))
            return false;
    }
    return true;
}

static bool make_delta(const patcher *p, uint32_t frame, uint32_t v, wm_delta *delta)
{
    const wm_planned_vertex *vertex = &p->plan->vertices[v];
    const wm_packed_vertex *base = wm_frame_base(p->surface, frame) + v;
    bool at_home = is_at_home(p, v);
    if (at_home)
        *delta = wm_frame_delta(p->home, frame)[vertex->source_vertex];
    if (!at_home || !wm_keeps_normal(p->r, p->plan, vertex, frame))
        delta->normal =
            wm_nearest_mdc_normal(&p->r->model->normal_tables, wm_reconciled_normal(p->r, p->plan, vertex, frame));
    if (at_home && wm_keeps_position(p->plan, vertex, frame) &&
        memcmp(base->xyz, wm_frame_base(p->home, frame)[vertex->source_vertex].xyz, sizeof base->xyz) == 0)
        return true;
    return wm_pack_delta(p->plan->mesh->samples[frame].positions[vertex->vertex], base, delta);
}

static bool patch_deltas(patcher *p)
{
    size_t count = p->surface->vertex_count;
    for (uint32_t f = 0; f < p->r->model->frame_count; f++) {
        if (!wm_frame_delta(p->home, f))
            continue;
        for (uint32_t v = 0; v < count; v++)
            if (!make_delta(p, f, v, &p->delta[v]))
                return false;
        size_t delta = (size_t)p->home->delta_of_frame[f];
        if (!write_record(p->surface->deltas + delta * count, p->delta, count * sizeof *p->delta,
                          &p->delta_written[delta]))
            return false;
    }
    return true;
}

wm_status wm_reconcile_mdc(wm_reconciler *r, uint32_t surface)
{
    const wm_surface *home = &r->source->surfaces[r->plans[surface].home];
    wm_surface patched = r->model->surfaces[surface];
    size_t count = patched.vertex_count;
    /* Records that no frame uses are not worth widening: an empty surface can claim any number of them. */
    uint32_t frame_count = r->model->frame_count;
    if (count > home->vertex_count && (home->base_count > frame_count || home->delta_count > frame_count))
        return WM_OK;
    const size_t most_records = INT16_MAX + 1; /* The tables can number no more. */
    wm_arena *arena = &r->model->arena;
    wm_arena scratch = {0};
    patched.base_count = home->base_count;
    patched.delta_count = home->delta_count;
    patched.bases = WM_NEW(arena, wm_packed_vertex, count * home->base_count);
    patched.deltas = WM_NEW(arena, wm_delta, count * home->delta_count);
    patched.base_of_frame = WM_COPY(arena, home->base_of_frame, frame_count);
    patched.delta_of_frame = WM_COPY(arena, home->delta_of_frame, frame_count);
    patcher p = {.r = r,
                 .index = surface,
                 .plan = &r->plans[surface],
                 .home = home,
                 .surface = &patched,
                 .base_written = WM_NEW(&scratch, bool, most_records),
                 .delta_written = WM_NEW(&scratch, bool, most_records),
                 .base = WM_NEW(&scratch, wm_packed_vertex, count),
                 .delta = WM_NEW(&scratch, wm_delta, count)};
    wm_status status = arena->failed || scratch.failed ? wm_out_of_memory(r->err) : WM_OK;
    if (status == WM_OK) {
        copy_records(&p);
        if (patch_bases(&p) && patch_deltas(&p))
            r->model->surfaces[surface] = patched;
    }
    wm_arena_free(&scratch);
    return status;
}
