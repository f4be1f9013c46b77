/* A tag's origin and its axes each keep their stored form until they are touched. */
#include "geometry/tags.h"
#include "editor/export/vertex/reconcile.h"

#include <string.h>

typedef struct kept_fields {
    bool origin, axes;
} kept_fields;

/* An editor was given the nearest rotation, and may have shown the mirroring as a scale. */
static bool has_imported_axes(const wm_reconciler *r, const wm_transform *tag, const wm_transform *stored)
{
    wm_transform imported = wm_nearest_rotation(stored);
    bool is_mirrored = wm_determinant(tag) < 0;
    if (wm_determinant(stored) < 0 && (is_mirrored || r->shows_mirroring))
        imported.axis[1] = wm_scale(imported.axis[1], -1);
    return wm_axes_angle(tag, &imported) <= WM_SAME_AXES;
}

/* Where it is untouched, `tag` gets back what was stored, with any shear. */
static kept_fields restore_untouched(const wm_reconciler *r, wm_transform *tag, const wm_transform *stored)
{
    kept_fields kept = {wm_axis_distance(tag->origin, stored->origin) <= WM_SAME_POSITION,
                        has_imported_axes(r, tag, stored)};
    if (kept.origin)
        tag->origin = stored->origin;
    if (kept.axes)
        memcpy(tag->axis, stored->axis, sizeof tag->axis);
    return kept;
}

static void keep_md3_fields(wm_md3_tag *tag, const wm_md3_tag *stored, kept_fields kept)
{
    if (strncmp(tag->name, stored->name, WM_NAME_SIZE) == 0)
        memcpy(tag->name, stored->name, WM_NAME_SIZE);
    if (kept.origin)
        tag->transform.origin = stored->transform.origin;
    if (kept.axes)
        memcpy(tag->transform.axis, stored->transform.axis, sizeof tag->transform.axis);
}

static void keep_stored_fields(wm_reconciler *r, uint32_t tag, uint32_t source_tag, uint32_t frame, kept_fields kept)
{
    size_t index = (size_t)frame * r->model->tag_count + tag;
    uint32_t source_frame = r->exporting->frames[frame].source_frame;
    if (r->model->md3_tags) {
        keep_md3_fields(&r->model->md3_tags[index], wm_find_md3_tag(r->source, source_tag, source_frame), kept);
    } else if (kept.axes) {
        const wm_mdc_tag *stored = &r->source->mdc_tags[(size_t)source_frame * r->source->tag_count + source_tag];
        memcpy(r->model->mdc_tags[index].angles, stored->angles, sizeof stored->angles);
    }
}

/* Clears `untouched` if the tag is not as it was imported. */
static wm_status reconcile_tag(wm_reconciler *r, wm_decoder *decoder, uint32_t index, uint32_t sampled, uint32_t frame,
                               bool *untouched)
{
    const wm_export_tag *tag = &r->exporting->tags[sampled];
    const wm_export_frame *sample = &r->exporting->frames[frame];
    wm_transform transform = sample->tags[sampled];
    wm_transform unit = wm_unit_axes(&transform);
    float volume = wm_determinant(&unit);
    if (fabsf(volume) < 1e-4f || (r->model->format == WM_FORMAT_MDC && volume < 0.9999f))
        wm_warn(&r->model->warnings, "%s is mirrored, sheared or scaled flat, and was written as the nearest rotation",
                tag->label);
    if (fabsf(volume) < 1e-4f)
        transform = wm_nearest_rotation(&transform);

    kept_fields kept = {false, false};
    if (tag->source_tag != WM_NONE) {
        wm_transform stored = wm_decode_tag(decoder, tag->source_tag, sample->source_frame);
        kept = restore_untouched(r, &transform, &stored);
    }
    *untouched &= kept.origin && kept.axes;
    if (!wm_store_tag(r->model, index, frame, &transform))
        return wm_fail(r->err, WM_ERR_DOES_NOT_FIT, "%s is at (%g, %g, %g) in frame %d, but MDC " WM_RANGE_ADVICE,
                       tag->label, transform.origin.x, transform.origin.y, transform.origin.z, sample->number);
    if (r->source && r->same_format && tag->source_tag != WM_NONE)
        keep_stored_fields(r, index, tag->source_tag, frame, kept);
    return WM_OK;
}

static bool has_stored_md3_tags(const wm_reconciler *r, const uint32_t *order)
{
    if (!r->source || !r->same_format || !r->model->md3_tags)
        return false;
    bool same = r->model->tag_count == r->source->tag_count;
    for (uint32_t t = 0; same && t < r->model->tag_count; t++)
        same = r->exporting->tags[order[t]].source_tag == t &&
               strcmp(r->model->tags[t].name.text, r->source->tags[t].name.text) == 0;
    return same;
}

/* Each frame of an MD3 names its tags again, and may do so in its own order or with other names. */
static void copy_stored_frame(wm_reconciler *r, uint32_t frame)
{
    size_t count = r->model->tag_count;
    const wm_md3_tag *stored = r->source->md3_tags + r->exporting->frames[frame].source_frame * count;
    memcpy(r->model->md3_tags + frame * count, stored, count * sizeof *stored);
}

wm_status wm_reconcile_tags(wm_reconciler *r)
{
    uint32_t *order;
    wm_status status = wm_plan_tags(r->exporting, r->model, &r->scratch, &order, r->err);
    if (status != WM_OK)
        return status;
    wm_allocate_tag_frames(r->model);
    wm_decoder decoder = r->source ? wm_decoder_make(r->source, &r->scratch) : (wm_decoder){0};
    if (r->model->arena.failed || r->scratch.failed)
        return wm_out_of_memory(r->err);
    bool same_tags = has_stored_md3_tags(r, order);
    for (uint32_t f = 0; f < r->model->frame_count && status == WM_OK; f++) {
        bool untouched = true;
        for (uint32_t t = 0; t < r->model->tag_count && status == WM_OK; t++)
            status = reconcile_tag(r, &decoder, t, order[t], f, &untouched);
        if (same_tags && untouched)
            copy_stored_frame(r, f);
    }
    return status;
}
