/* These are the public calls that say what a model holds. */
#include "model/model.h"

#include <string.h>

wm_format wm_model_format(const wm_model *model)
{
    return model->format;
}

uint32_t wm_model_frame_count(const wm_model *model)
{
    return model->frame_count;
}

uint32_t wm_model_surface_count(const wm_model *model)
{
    return model->surface_count;
}

uint32_t wm_model_vertex_count(const wm_model *model)
{
    uint32_t count = 0;
    for (uint32_t s = 0; s < model->surface_count; s++)
        count += model->surfaces[s].vertex_count;
    return count;
}

uint32_t wm_model_tag_count(const wm_model *model)
{
    return model->tag_count;
}

uint32_t wm_model_bone_count(const wm_model *model)
{
    return model->skeleton.bone_count;
}

uint32_t wm_model_warning_count(const wm_model *model)
{
    return model->warnings.count;
}

const char *wm_model_warning(const wm_model *model, uint32_t warning)
{
    return warning < model->warnings.count ? model->warnings.text[warning] : "";
}

float wm_model_encoding_error(const wm_model *model)
{
    return model->encoding_error;
}

const char *wm_surface_name(const wm_model *model, uint32_t surface)
{
    return surface < model->surface_count ? model->surfaces[surface].name.text : "";
}

const char *wm_surface_shader(const wm_model *model, uint32_t surface)
{
    bool has_one = surface < model->surface_count && model->surfaces[surface].shader_count > 0;
    return has_one ? model->surfaces[surface].shaders[0].name.text : "";
}

uint32_t wm_surface_vertex_count(const wm_model *model, uint32_t surface)
{
    return surface < model->surface_count ? model->surfaces[surface].vertex_count : 0;
}

uint32_t wm_surface_triangle_count(const wm_model *model, uint32_t surface)
{
    return surface < model->surface_count ? model->surfaces[surface].triangle_count : 0;
}

wm_status wm_surface_triangles(const wm_model *model, uint32_t surface, uint32_t *indices, size_t index_count,
                               wm_error *err)
{
    size_t needed = (size_t)3 * wm_surface_triangle_count(model, surface);
    wm_status status = wm_model_require_surface(model, surface, err);
    if (status == WM_OK)
        status = wm_require_room(index_count, needed, err);
    if (status == WM_OK && needed > 0)
        memcpy(indices, model->surfaces[surface].triangles, needed * sizeof *indices);
    return status;
}

const char *wm_tag_name(const wm_model *model, uint32_t tag)
{
    return tag < model->tag_count ? model->tags[tag].name.text : "";
}

const char *wm_bone_name(const wm_model *model, uint32_t bone)
{
    return bone < model->skeleton.bone_count ? model->skeleton.bones[bone].name.text : "";
}

int32_t wm_bone_parent(const wm_model *model, uint32_t bone)
{
    bool has_one = bone < model->skeleton.bone_count && model->skeleton.bones[bone].parent >= 0;
    return has_one ? model->skeleton.bones[bone].parent : -1;
}

wm_md3_tag *wm_find_md3_tag(const wm_model *model, uint32_t tag, uint32_t frame)
{
    wm_md3_tag *records = model->md3_tags + (size_t)frame * model->tag_count;
    const char *name = model->tags[tag].name.stored;
    if (strncmp(records[tag].name, name, WM_NAME_SIZE) != 0)
        for (uint32_t other = 0; other < model->tag_count && other < 256; other++)
            if (strncmp(records[other].name, name, WM_NAME_SIZE) == 0)
                return &records[other];
    return &records[tag];
}
