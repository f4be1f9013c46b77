#include "formats/oddities.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static int compare_starts(const void *left, const void *right)
{
    const wm_span *a = left;
    const wm_span *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* Counts the bytes that belong to at least one block. This sorts the reader's spans. */
static size_t count_used_bytes(wm_reader *reader)
{
    qsort(reader->spans, reader->span_count, sizeof *reader->spans, compare_starts);
    size_t used = 0;
    size_t reach = 0;
    for (const wm_span *span = reader->spans; span < reader->spans + reader->span_count; span++) {
        size_t start = span->start > reach ? span->start : reach;
        size_t end = span->start + span->size;
        if (end > start) {
            used += end - start;
            reach = end;
        }
    }
    return used;
}

static void check_size(wm_reader *reader)
{
    wm_model *model = reader->model;
    size_t used = count_used_bytes(reader);
    if (used < reader->size)
        wm_warn(&model->warnings,
                "%zu bytes of the file belong to no block; they are kept unless an edit needs a new layout",
                reader->size - used);
    if (used < reader->claimed_size)
        wm_warn(&model->warnings, "blocks of the file overlap; they are written apart if an edit needs that");
    int64_t stated_size = model->layout.end;
    if (stated_size < (int64_t)wm_reader_reach(reader) || stated_size > (int64_t)reader->size)
        wm_warn(&model->warnings, "the header gives the file's size as %d, but it is %zu; any edit corrects that",
                model->layout.end, reader->size);
}

static void check_bounds(wm_model *model)
{
    for (uint32_t f = 0; f < model->frame_count; f++) {
        const wm_bounds *bounds = &model->frames[f].bounds;
        if (!wm_within(bounds->mins, FLT_MAX) || !wm_within(bounds->maxs, FLT_MAX) ||
            !wm_within(bounds->centre, FLT_MAX) || !isfinite(bounds->radius)) {
            wm_warn(&model->warnings, "the bounds of frame %u are not finite numbers", f);
            return;
        }
    }
}

static void check_surface(wm_model *model, const wm_surface *surface)
{
    bool bad_uv = false;
    bool bad_normal = false;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        bad_uv |= !isfinite(surface->uvs[v].s) || !isfinite(surface->uvs[v].t);
        bad_normal |= surface->weighted && !wm_within(surface->weighted[v].normal, WM_LARGEST_VALUE);
    }
    if (surface->triangle_count == 0)
        wm_warn(&model->warnings, "surface \"%s\" has no triangles", surface->name.text);
    if (bad_uv || bad_normal)
        wm_warn(&model->warnings, "surface \"%s\" has %s that are not finite numbers, which are read as 0",
                surface->name.text, bad_uv ? "UVs" : "normals");
}

/* Tools round their axes to a few decimals; anything under the tolerance for tags is no shear. */
static bool is_sheared(const wm_transform *unit)
{
    const float limit = (float)(0.02 * WM_DEGREE);
    const wm_vec3 *axis = unit->axis;
    return !wm_within((wm_vec3){wm_dot(axis[0], axis[1]), wm_dot(axis[1], axis[2]), wm_dot(axis[2], axis[0])}, limit);
}

static const char *tag_fault(const wm_transform *tag)
{
    if (!wm_transform_within(tag, WM_LARGEST_VALUE))
        return "not made of usable numbers";
    wm_transform unit = wm_unit_axes(tag);
    float determinant = wm_determinant(&unit);
    if (determinant < 0)
        return "mirrored";
    if (determinant == 0)
        return "flat";
    return is_sheared(&unit) ? "sheared" : NULL;
}

static void check_tag(wm_model *model, uint32_t tag)
{
    for (uint32_t f = 0; f < model->frame_count; f++) {
        const char *fault = tag_fault(&model->md3_tags[(size_t)f * model->tag_count + tag].transform);
        if (fault) {
            const char *who = strcmp(fault, "mirrored") == 0 ? "an MDC" : "an editor or an MDC";
            wm_warn(&model->warnings, "tag \"%s\" is %s in frame %u; %s gets the nearest rotation instead",
                    model->tags[tag].name.text, fault, f, who);
            return;
        }
    }
}

void wm_warn_of_oddities(wm_reader *reader)
{
    wm_model *model = reader->model;
    check_size(reader);
    check_bounds(model);
    for (uint32_t s = 0; s < model->surface_count; s++)
        check_surface(model, &model->surfaces[s]);
    for (uint32_t t = 0; model->md3_tags && t < model->tag_count; t++)
        check_tag(model, t);
}
