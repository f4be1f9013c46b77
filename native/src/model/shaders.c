/* Changing the shader that a surface names. */
#include "model/model.h"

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
