/* Changing the names in a loaded model: of shaders, surfaces, tags and frames. */
#include "model/model.h"

#include <string.h>

wm_status wm_surface_set_shader(wm_model *model, uint32_t surface, const char *shader, wm_error *err)
{
    wm_status status = wm_model_require_surface(model, surface, err);
    if (status != WM_OK)
        return status;
    wm_surface *stored = &model->surfaces[surface];
    wm_shader first = stored->shader_count > 0 ? stored->shaders[0] : (wm_shader){0};
    if (!wm_name_set(&first.name, shader))
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "surface \"%s\" cannot have a shader name longer than %d bytes; shorten \"%s\"",
                       stored->name.text, WM_NAME_SIZE - 1, shader);

    /* The pieces of a split surface share their records, so this surface gets its own. */
    uint32_t count = stored->shader_count > 0 ? stored->shader_count : 1;
    wm_shader *shaders = WM_NEW(&model->arena, wm_shader, count);
    if (!shaders)
        return wm_out_of_memory(err);
    shaders[0] = first;
    for (uint32_t i = 1; i < count; i++)
        shaders[i] = stored->shaders[i];
    stored->shaders = shaders;
    stored->shader_count = count;
    return WM_OK;
}

static wm_status set_name(wm_name *name, const char *kind, const char *text, wm_error *err)
{
    if (!wm_name_set(name, text))
        return wm_fail(err, WM_ERR_DOES_NOT_FIT, "%s \"%s\" cannot have a name longer than %d bytes; shorten \"%s\"",
                       kind, name->text, WM_NAME_SIZE - 1, text);
    return WM_OK;
}

wm_status wm_surface_set_name(wm_model *model, uint32_t surface, const char *name, wm_error *err)
{
    wm_status status = wm_model_require_surface(model, surface, err);
    return status == WM_OK ? set_name(&model->surfaces[surface].name, "surface", name, err) : status;
}

wm_status wm_tag_set_name(wm_model *model, uint32_t tag, const char *name, wm_error *err)
{
    if (tag >= model->tag_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no tag %u, as the model has %u", tag, model->tag_count);
    wm_name renamed = model->tags[tag].name;
    wm_status status = set_name(&renamed, "tag", name, err);
    if (status != WM_OK || strcmp(renamed.text, model->tags[tag].name.text) == 0)
        return status;
    /* An MD3 repeats the name in every frame. */
    for (uint32_t f = 0; model->md3_tags && f < model->frame_count; f++)
        memcpy(wm_find_md3_tag(model, tag, f)->name, renamed.stored, WM_NAME_SIZE);
    model->tags[tag].name = renamed;
    return WM_OK;
}

/* ---- Frames ---- */

enum { FRAME_NAME_SIZE = sizeof((wm_frame *)0)->name };

wm_status wm_model_require_named_frames(const wm_model *model, uint32_t first, uint32_t count, wm_error *err)
{
    if (model->format != WM_FORMAT_MD3 && model->format != WM_FORMAT_MDC)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT, "%s has no frame names; use MD3 or MDC",
                       wm_format_title(model->format));
    return wm_model_require_frames(model, first, count, err);
}

static wm_name name_of_frame(const wm_frame *frame)
{
    char field[WM_NAME_SIZE] = {0};
    memcpy(field, frame->name, FRAME_NAME_SIZE);
    return wm_name_of_field(field);
}

void wm_frame_name(const wm_model *model, uint32_t frame, char *text, size_t text_size)
{
    wm_name name = name_of_frame(frame < model->frame_count ? &model->frames[frame] : &(wm_frame){0});
    wm_make_printable(name.stored, text, text_size);
}

wm_status wm_frame_set_name(wm_model *model, uint32_t frame, const char *name, wm_error *err)
{
    wm_status status = wm_model_require_named_frames(model, frame, 1, err);
    if (status != WM_OK)
        return status;
    wm_name renamed = name_of_frame(&model->frames[frame]);
    if (strcmp(renamed.text, name) == 0)
        return WM_OK;
    if (!wm_name_set(&renamed, name) || strlen(renamed.stored) >= FRAME_NAME_SIZE)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT, "frame %u cannot have a name longer than %d bytes; shorten \"%s\"",
                       frame, FRAME_NAME_SIZE - 1, name);
    memcpy(model->frames[frame].name, renamed.stored, FRAME_NAME_SIZE);
    return WM_OK;
}
