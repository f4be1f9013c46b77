#include "geometry/mdc/mdc.h"

#include "geometry/decode.h"
#include "geometry/mdc/plan.h"
#include "geometry/mdc/record_set.h"
#include "geometry/mdc/seams.h"

#include <string.h>

/* A group is the surfaces that are planned together, with their vertices joined in order. */
typedef struct group {
    wm_shapes shapes;
    wm_record_set shape_set;
    wm_mdc_plan plan;
    struct member *members;
} group;

typedef struct member {
    uint32_t surface;
    size_t first_vertex;
    wm_record_set deltas;
    struct member *next;
} member;

/* The encoder always takes a frame at a time, so that a skeleton is posed once for all surfaces. */
typedef struct encoder {
    wm_model *model;
    const wm_frame_supplier *supplier;
    wm_mdc_mode mode;
    wm_arena scratch;
    uint32_t group_count;
    group *groups;
    wm_packed_vertex *packed;     /* This has room for the largest group. */
    wm_vec3 *positions, *normals; /* These have room for the largest surface. */
    uint8_t *steps;               /* So has this, at 3 steps a vertex. */
} encoder;

static inline int32_t biased_steps(float coordinate, int16_t base)
{
    return wm_round((coordinate - (float)base * WM_POSITION_STEP) * (1 / WM_DELTA_STEP)) + WM_DELTA_BIAS;
}

bool wm_pack_delta(wm_vec3 position, const wm_packed_vertex *base, wm_delta *delta)
{
    if (!wm_within(position, 1024))
        return false;
    const float coordinates[] = {position.x, position.y, position.z};
    for (int axis = 0; axis < 3; axis++) {
        int32_t steps = biased_steps(coordinates[axis], base->xyz[axis]);
        if (steps < 0 || steps > UINT8_MAX)
            return false;
        delta->xyz[axis] = (uint8_t)steps;
    }
    return true;
}

bool wm_mdc_suits_mode(const wm_surface *surface, uint32_t frame_count, wm_mdc_mode mode)
{
    if (mode != WM_MDC_STANDARD)
        return mode == WM_MDC_AUTO || (mode == WM_MDC_EXACT && surface->delta_count == 0);
    int bases = 0;
    int deltas = 0;
    for (uint32_t f = 0; f < frame_count; f++) {
        if (!wm_frame_delta(surface, f))
            bases++;
        else if (surface->delta_of_frame[f] != deltas++)
            return false;
        if (surface->base_of_frame[f] != bases - 1)
            return false;
    }
    return deltas > 0;
}

/* ---- Gathering ---- */

static void form_groups(encoder *e, const bool *outgrown)
{
    const wm_model *model = e->model;
    uint32_t *leaders = wm_seam_groups(model, e->supplier, &e->scratch);
    bool *replanned = WM_NEW(&e->scratch, bool, model->surface_count);
    group **group_of_leader = WM_NEW(&e->scratch, group *, model->surface_count);
    member *members = WM_NEW(&e->scratch, member, model->surface_count);
    e->groups = WM_NEW(&e->scratch, group, model->surface_count);
    if (e->scratch.failed)
        return;
    for (uint32_t s = 0; outgrown && s < model->surface_count; s++)
        replanned[leaders[s]] |= outgrown[s];
    for (uint32_t s = 0; s < model->surface_count; s++) {
        if (model->surfaces[s].bases && !replanned[leaders[s]])
            continue;
        if (!group_of_leader[leaders[s]])
            group_of_leader[leaders[s]] = &e->groups[e->group_count++];
        group *g = group_of_leader[leaders[s]];
        members[s] = (member){.surface = s, .first_vertex = g->shapes.vertex_count, .next = g->members};
        g->members = &members[s];
        g->shapes.vertex_count += model->surfaces[s].vertex_count;
    }
}

static void gather_shapes(encoder *e)
{
    uint32_t frame_count = e->model->frame_count;
    for (group *g = e->groups; g < e->groups + e->group_count; g++) {
        size_t shape_size = g->shapes.vertex_count * sizeof(wm_packed_vertex);
        g->shapes.frame_count = frame_count;
        g->shapes.numbers = WM_NEW(&e->scratch, int16_t, 4 * g->shapes.vertex_count * frame_count);
        g->shapes.of_frame = WM_NEW(&e->scratch, uint16_t, frame_count);
        g->shape_set = wm_record_set_make(g->shapes.numbers, shape_size, frame_count, &e->scratch);
    }
    for (uint32_t f = 0; f < frame_count && !e->scratch.failed; f++)
        for (group *g = e->groups; g < e->groups + e->group_count; g++) {
            for (const member *m = g->members; m; m = m->next)
                e->supplier->pack(e->supplier->context, m->surface, f, e->packed + m->first_vertex);
            wm_shape_set_vertices(wm_record_set_next(&g->shape_set), g->shapes.vertex_count, e->packed);
            g->shapes.of_frame[f] = (uint16_t)wm_record_set_keep(&g->shape_set);
            g->shapes.count = g->shape_set.count;
        }
}

/* ---- Planning ---- */

/* The size is counted in deltas. A base takes twice the bytes of one. */
static uint32_t plan_size(const wm_mdc_plan *plan)
{
    return 2 * plan->base_count + plan->delta_count;
}

/* The plan in order is never larger than the game's, so neither is the smaller of the two. */
static wm_mdc_plan choose_plan(encoder *e, const wm_shapes *shapes)
{
    wm_mdc_plan in_order = wm_plan_in_order(shapes, &e->scratch);
    if (e->mode != WM_MDC_COMPACT || shapes->vertex_count == 0)
        return in_order;
    wm_mdc_plan free_form = wm_plan_freely(shapes, &e->model->normal_tables, &e->scratch);
    return plan_size(&free_form) <= plan_size(&in_order) ? free_form : in_order;
}

/* ---- Writing records ---- */

static bool allocate_frames(wm_model *model, wm_surface *surface, uint32_t base_count, uint32_t delta_room)
{
    surface->base_count = base_count;
    surface->delta_count = 0;
    surface->bases = WM_NEW(&model->arena, wm_packed_vertex, (size_t)base_count * surface->vertex_count);
    surface->deltas = WM_NEW(&model->arena, wm_delta, (size_t)delta_room * surface->vertex_count);
    surface->base_of_frame = WM_NEW(&model->arena, int16_t, model->frame_count);
    surface->delta_of_frame = WM_NEW(&model->arena, int16_t, model->frame_count);
    return !model->arena.failed;
}

static void write_bases(encoder *e, const group *g, member *m)
{
    wm_surface *surface = &e->model->surfaces[m->surface];
    if (!allocate_frames(e->model, surface, g->plan.base_count, g->plan.delta_count))
        return;
    size_t count = surface->vertex_count;
    m->deltas = wm_record_set_make(surface->deltas, count * sizeof(wm_delta), g->plan.delta_count, &e->scratch);
    for (size_t b = 0; b < g->plan.base_count; b++)
        for (size_t v = 0; v < count; v++)
            surface->bases[b * count + v] =
                wm_shape_vertex(g->plan.bases[b], g->shapes.vertex_count, m->first_vertex + v);
}

static void pack_steps(const float *coordinates, const int16_t *base, size_t count, uint8_t *restrict steps)
{
    for (size_t i = 0; i < count; i++)
        steps[i] = (uint8_t)biased_steps(coordinates[i], base[i]);
}

/* Returns the number of the record that was written. */
static uint32_t write_delta(encoder *e, const group *g, member *m, uint32_t frame)
{
    wm_surface *surface = &e->model->surfaces[m->surface];
    size_t count = surface->vertex_count;
    const int16_t *base = g->plan.bases[g->plan.base_of_frame[frame]] + 3 * m->first_vertex;
    wm_delta *deltas = wm_record_set_next(&m->deltas);
    uint8_t *steps = e->steps;
    e->supplier->read(e->supplier->context, m->surface, frame, e->positions, e->normals);
    pack_steps((const float *)e->positions, base, 3 * count, steps);
    for (size_t v = 0; v < count; v++)
        memcpy(deltas[v].xyz, steps + 3 * v, sizeof deltas->xyz);
    wm_nearest_mdc_normals(&e->model->normal_tables, e->normals, count, deltas);

    uint32_t record = e->mode == WM_MDC_COMPACT ? wm_record_set_keep(&m->deltas) : m->deltas.count++;
    surface->delta_count = m->deltas.count;
    return record;
}

static void write_frame(encoder *e, const group *g, uint32_t frame)
{
    for (member *m = g->members; m; m = m->next) {
        wm_surface *surface = &e->model->surfaces[m->surface];
        surface->base_of_frame[frame] = (int16_t)g->plan.base_of_frame[frame];
        surface->delta_of_frame[frame] =
            (int16_t)(g->plan.has_delta[frame] ? (int32_t)write_delta(e, g, m, frame) : -1);
    }
}

static bool has_failed(const encoder *e)
{
    return e->scratch.failed || e->model->arena.failed;
}

static void encode_with_deltas(encoder *e)
{
    size_t largest = wm_largest_vertex_count(e->model);
    e->packed = WM_NEW(&e->scratch, wm_packed_vertex, wm_model_vertex_count(e->model));
    e->positions = WM_NEW(&e->scratch, wm_vec3, largest);
    e->normals = WM_NEW(&e->scratch, wm_vec3, largest);
    e->steps = WM_NEW(&e->scratch, uint8_t, 3 * largest);
    gather_shapes(e);
    for (group *g = e->groups; g < e->groups + e->group_count && !has_failed(e); g++) {
        g->plan = choose_plan(e, &g->shapes);
        for (member *m = g->members; m && !has_failed(e); m = m->next)
            write_bases(e, g, m);
    }
    for (uint32_t f = 0; f < e->model->frame_count && !has_failed(e); f++)
        for (const group *g = e->groups; g < e->groups + e->group_count; g++)
            write_frame(e, g, f);
}

static void encode_bases_only(encoder *e)
{
    wm_model *model = e->model;
    for (const group *g = e->groups; g < e->groups + e->group_count; g++)
        for (const member *m = g->members; m; m = m->next)
            if (!allocate_frames(model, &model->surfaces[m->surface], model->frame_count, 0))
                return;
    for (uint32_t f = 0; f < model->frame_count; f++)
        for (const group *g = e->groups; g < e->groups + e->group_count; g++)
            for (const member *m = g->members; m; m = m->next) {
                wm_surface *surface = &model->surfaces[m->surface];
                surface->base_of_frame[f] = (int16_t)f;
                surface->delta_of_frame[f] = -1;
                e->supplier->pack(e->supplier->context, m->surface, f,
                                  surface->bases + (size_t)f * surface->vertex_count);
            }
}

wm_status wm_mdc_encode(wm_model *model, const wm_frame_supplier *supplier, wm_mdc_mode mode, const bool *outgrown,
                        wm_error *err)
{
    encoder e = {.model = model, .supplier = supplier, .mode = mode};
    form_groups(&e, outgrown);
    if (!has_failed(&e) && (mode == WM_MDC_EXACT || model->frame_count == 1))
        encode_bases_only(&e);
    else if (!has_failed(&e))
        encode_with_deltas(&e);
    wm_status status = has_failed(&e) ? wm_out_of_memory(err) : WM_OK;
    wm_arena_free(&e.scratch);
    return status;
}
