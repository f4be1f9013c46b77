#include "geometry/convert.h"

#include "geometry/split.h"

static wm_status require_sense(const wm_model *from, wm_format format, wm_error *err)
{
    const char *from_title = wm_format_title(from->format);
    const char *to_title = wm_format_title(format);
    if (wm_format_is_skeletal(format) && !wm_format_is_skeletal(from->format))
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "%s has no skeleton, so it cannot become %s; rig it in Blender and export from there",
                       from_title, to_title);
    if (from->format == WM_FORMAT_MDX && format != WM_FORMAT_MDX)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "an MDX has no surfaces or tags, so it cannot become %s; convert the MDM that it poses",
                       to_title);
    if (format == WM_FORMAT_TAG && from->format != WM_FORMAT_TAG && from->tag_count == 0)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT, "the model has no tags, so a TAG file would be empty");
    return WM_OK;
}

static wm_status choose_frames(wm_conversion *conversion, const uint32_t *frames, uint32_t count, wm_arena *scratch)
{
    const wm_model *from = conversion->from;
    wm_model *to = conversion->to;
    if (frames && count == 0)
        return wm_fail(conversion->err, WM_ERR_ARGUMENT, "no frames were chosen");
    bool needs_frames = frames || from->format != to->format;
    wm_status status = needs_frames ? wm_model_require_frames(from, 0, 1, conversion->err) : WM_OK;
    for (uint32_t f = 0; frames && f < count && status == WM_OK; f++)
        status = wm_model_require_frames(from, frames[f], 1, conversion->err);
    to->frame_count = frames ? count : from->frame_count;
    if (status == WM_OK)
        status = wm_model_require_limits(to, conversion->err);
    if (status != WM_OK)
        return status;

    uint32_t *chosen = WM_NEW(scratch, uint32_t, to->frame_count);
    to->frames = WM_NEW(&to->arena, wm_frame, to->frame_count);
    if (scratch->failed || to->arena.failed)
        return wm_out_of_memory(conversion->err);
    conversion->frames = chosen;
    conversion->all_frames = to->frame_count == from->frame_count;
    for (uint32_t f = 0; f < to->frame_count; f++) {
        chosen[f] = frames ? frames[f] : f;
        to->frames[f] = from->frames[chosen[f]];
        conversion->all_frames &= chosen[f] == f;
    }
    return WM_OK;
}

static wm_status split(wm_model *model, wm_engine engine, wm_arena *scratch, wm_error *err)
{
    wm_engine *engines = WM_NEW(scratch, wm_engine, model->surface_count);
    if (!engines)
        return wm_out_of_memory(err);
    for (uint32_t s = 0; s < model->surface_count; s++)
        engines[s] = wm_engine_to_fit(engine, &model->surfaces[s]);
    const wm_surface *wholes = model->surfaces;
    uint32_t whole_count = model->surface_count;
    wm_status status = wm_split_surfaces(model, engines, err);
    if (status == WM_OK && wm_format_is_skeletal(model->format))
        status = wm_finish_weighted_pieces(model, wholes, whole_count, err);
    return status;
}

wm_status wm_model_convert(const wm_model *model, wm_format format, wm_engine engine, wm_mdc_mode mdc_mode,
                           const uint32_t *frames, uint32_t frame_count, wm_model **converted, wm_error *err)
{
    wm_conversion conversion = {.from = model, .mdc_mode = mdc_mode, .err = err};
    wm_arena scratch = {0};
    wm_status status = wm_require_choices(format, engine, mdc_mode, err);
    if (status == WM_OK)
        status = require_sense(model, format, err);
    if (status == WM_OK)
        status = wm_model_create(format, &conversion.to, err);
    if (status == WM_OK) {
        conversion.to->name = model->name;
        status = choose_frames(&conversion, frames, frame_count, &scratch);
    }
    if (status == WM_OK)
        status = wm_format_is_skeletal(format) ? wm_convert_skeletal(&conversion, &scratch) : wm_bake(&conversion);
    if (status == WM_OK)
        status = split(conversion.to, engine, &scratch, err);
    wm_arena_free(&scratch);
    return wm_model_deliver(status, conversion.to, converted);
}
