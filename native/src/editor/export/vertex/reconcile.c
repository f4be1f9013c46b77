#include "editor/export/vertex/reconcile.h"

#include "geometry/mdc/mdc.h"

#include <string.h>

static bool tags_are_still(const wm_export *exporting)
{
    for (uint32_t f = 1; f < exporting->frame_count; f++)
        for (uint32_t t = 0; t < exporting->tag_count; t++) {
            const wm_transform *first = &exporting->frames[0].tags[t];
            const wm_transform *tag = &exporting->frames[f].tags[t];
            if (wm_axis_distance(tag->origin, first->origin) > WM_SAME_POSITION ||
                wm_axes_angle(tag, first) > WM_SAME_AXES)
                return false;
        }
    return true;
}

static uint32_t count_frames(const wm_export *exporting, wm_model *model, uint32_t flags)
{
    if (model->format == WM_FORMAT_TAG) {
        if (!tags_are_still(exporting))
            wm_warn(&model->warnings, "a TAG file has no animation, so it holds only frame %d",
                    exporting->frames[0].number);
        return 1;
    }
    bool is_still = !exporting->has_moving_mesh && tags_are_still(exporting);
    return is_still && (flags & WM_EXPORT_ONE_FRAME_IF_STILL) ? 1 : exporting->frame_count;
}

static bool is_source_frame(const wm_reconciler *r, uint32_t frame)
{
    return r->source && r->exporting->frames[frame].number == (int32_t)r->exporting->frames[frame].source_frame;
}

static bool is_retimed(const wm_export *exporting, const wm_export_mesh *mesh, uint32_t frame)
{
    return mesh->samples[frame].source_frame != exporting->frames[frame].source_frame;
}

static wm_status start_model(wm_reconciler *r, uint32_t flags)
{
    wm_model *model = r->model;
    const wm_model *source = r->source;
    model->frame_count = count_frames(r->exporting, model, flags);
    model->frames = WM_NEW(&model->arena, wm_frame, model->frame_count);
    if (!model->frames)
        return wm_out_of_memory(r->err);
    if (!source)
        return WM_OK;

    model->name = source->name;
    model->flags = source->flags;
    model->skin_count = source->skin_count;
    r->same_format = source->format == model->format;
    wm_model_inherit_layout(model, source);
    r->same_frames = r->same_format && model->frame_count == source->frame_count;
    for (uint32_t f = 0; f < model->frame_count; f++) {
        if (is_source_frame(r, f))
            model->frames[f].bounds = source->frames[r->exporting->frames[f].source_frame].bounds;
        r->same_frames &= r->exporting->frames[f].number == (int32_t)f;
        for (uint32_t m = 0; m < r->exporting->mesh_count; m++)
            r->same_frames &= !is_retimed(r->exporting, &r->exporting->meshes[m], f);
    }
    return WM_OK;
}

/* Also clears the flag of each frame whose stored bounds may no longer hold. */
static wm_status survey_positions(const wm_reconciler *r, const wm_surface_plan *plan, uint32_t frame,
                                  bool *keep_bounds)
{
    keep_bounds[frame] &= !is_retimed(r->exporting, plan->mesh, frame);
    for (const wm_planned_vertex *vertex = plan->vertices; vertex < plan->vertices + plan->vertex_count; vertex++) {
        wm_vec3 p = plan->mesh->samples[frame].positions[vertex->vertex];
        keep_bounds[frame] &= wm_keeps_position(plan, vertex, frame);
        if (!wm_position_fits(p))
            return wm_fail(r->err, WM_ERR_DOES_NOT_FIT,
                           "%s has a vertex at (%g, %g, %g) in frame %d, but %s " WM_RANGE_ADVICE, plan->mesh->label,
                           p.x, p.y, p.z, r->exporting->frames[frame].number, wm_format_title(r->model->format));
    }
    return WM_OK;
}

/* Keeps what can be kept of an MDC's frames, and flags the surfaces that must be planned again. */
static wm_status keep_mdc_frames(wm_reconciler *r, wm_mdc_mode mode, bool *outgrown)
{
    wm_status status = WM_OK;
    for (uint32_t s = 0; s < r->model->surface_count && r->same_frames && status == WM_OK; s++) {
        uint32_t home = r->plans[s].home;
        if (home == WM_NONE)
            continue;
        if (wm_mdc_suits_mode(&r->source->surfaces[home], r->model->frame_count, mode))
            status = wm_reconcile_mdc(r, s);
        outgrown[s] = !r->model->surfaces[s].bases;
    }
    return status;
}

static void set_surface_headers(wm_reconciler *r)
{
    for (uint32_t s = 0; s < r->model->surface_count; s++) {
        uint32_t home = r->plans[s].home;
        if (home == WM_NONE || !r->same_format)
            r->model->surfaces[s].ident = wm_vertex_surface_ident(r->model->format);
        else if (r->same_frames)
            r->model->surfaces[s].frame_count_error = r->source->surfaces[home].frame_count_error;
    }
}

static bool is_encoded_exactly(const wm_reconciler *r, uint32_t surface, uint32_t frame)
{
    const wm_surface_plan *plan = &r->plans[surface];
    for (uint32_t v = 0; v < plan->vertex_count; v++)
        if (wm_axis_distance(wm_stored_position(&r->model->surfaces[surface], frame, v),
                             plan->mesh->samples[frame].positions[plan->vertices[v].vertex]) > 0)
            return false;
    return true;
}

static wm_status encode_surfaces(wm_reconciler *r, wm_mdc_mode mode)
{
    wm_model *model = r->model;
    bool *keep_bounds = WM_NEW(&r->scratch, bool, model->frame_count);
    bool *outgrown = WM_NEW(&r->scratch, bool, model->surface_count);
    wm_status status = r->scratch.failed ? wm_out_of_memory(r->err) : WM_OK;
    for (uint32_t f = 0; f < model->frame_count && status == WM_OK; f++) {
        keep_bounds[f] = r->same_format && is_source_frame(r, f);
        for (uint32_t s = 0; s < model->surface_count && status == WM_OK; s++)
            status = survey_positions(r, &r->plans[s], f, keep_bounds);
    }
    if (status == WM_OK && model->format == WM_FORMAT_MDC)
        status = keep_mdc_frames(r, mode, outgrown);
    if (status != WM_OK)
        return status;

    wm_frame_supplier frames = wm_reconciled_frames(r);
    status = wm_encode_frames(model, &frames, mode, outgrown, r->err);
    /* Encoding against another base moves even an untouched vertex a little. */
    for (uint32_t f = 0; f < model->frame_count && status == WM_OK && model->format == WM_FORMAT_MDC; f++)
        for (uint32_t s = 0; s < model->surface_count && keep_bounds[f]; s++)
            keep_bounds[f] = is_encoded_exactly(r, s, f);
    return status == WM_OK ? wm_measure_frames(model, &frames, keep_bounds, r->err) : status;
}

/* Reshaping one shape key is the usual way to lose an edit: it flashes past in the game. */
static void warn_of_one_frame_edit(const wm_reconciler *r, const wm_export_mesh *mesh)
{
    if (r->model->frame_count < 2 || r->source->frame_count < 2 || !mesh->samples[0].changes)
        return;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        uint32_t moved_count = 0;
        uint32_t frame = 0;
        for (uint32_t f = 0; f < mesh->sample_count && moved_count < 2; f++)
            if (mesh->samples[f].changes[v] & WM_MOVED) {
                moved_count++;
                frame = f;
            }
        /* A retimed frame may have been taken for a near twin. */
        if (moved_count == 1 && !is_retimed(r->exporting, mesh, frame)) {
            wm_warn(&r->model->warnings,
                    "%s was reshaped in only one frame (frame %d); to take the edit to all of them, use Carry Edit "
                    "Through Frames",
                    mesh->label, r->exporting->frames[frame].number);
            return;
        }
    }
}

static wm_status reconcile_surfaces(wm_reconciler *r, wm_engine engine, wm_mdc_mode mode)
{
    wm_status status = wm_plan_surfaces(r->exporting, r->model, &r->scratch, &r->plans, r->err);
    if (status != WM_OK)
        return status;
    set_surface_headers(r);
    for (uint32_t m = 0; r->source && m < r->exporting->mesh_count; m++)
        warn_of_one_frame_edit(r, &r->exporting->meshes[m]);
    status = wm_name_frames(r);
    if (status == WM_OK)
        status = encode_surfaces(r, mode);
    return status == WM_OK ? wm_split_planned(r->exporting, r->model, r->plans, engine, r->err) : status;
}

wm_status wm_finish_vertex_model(const wm_export *exporting, wm_format format, wm_engine engine, wm_mdc_mode mdc_mode,
                                 uint32_t flags, wm_model **model, wm_error *err)
{
    wm_reconciler r = {.exporting = exporting,
                       .source = exporting->source ? exporting->source->model : NULL,
                       .shows_mirroring = flags & WM_EXPORT_MIRRORING_SHOWN,
                       .err = err};
    wm_status status = wm_export_require_samples(exporting, err);
    if (status == WM_OK)
        status = wm_model_create(format, &r.model, err);
    if (status == WM_OK)
        status = start_model(&r, flags);
    if (status == WM_OK)
        status = wm_reconcile_tags(&r);
    if (status == WM_OK && format != WM_FORMAT_TAG)
        status = reconcile_surfaces(&r, engine, mdc_mode);
    wm_arena_free(&r.scratch);
    return wm_model_deliver(status, r.model, model);
}
