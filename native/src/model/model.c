#include "model/model.h"

#include <stdlib.h>
#include <string.h>

wm_status wm_model_create(wm_format format, wm_model **model, wm_error *err)
{
    *model = calloc(1, sizeof **model);
    if (!*model)
        return wm_out_of_memory(err);
    (*model)->format = format;
    (*model)->lod_scale = 1;
    memcpy((*model)->tag_file_ident, "TAG3", 4); /* Real files have this, though the game's headers say TAG1. */
    wm_normal_tables_fill(&(*model)->normal_tables);
    return WM_OK;
}

void wm_model_free(wm_model *model)
{
    if (model)
        wm_arena_free(&model->arena);
    free(model);
}

wm_status wm_model_deliver(wm_status status, wm_model *made, wm_model **model)
{
    if (status != WM_OK)
        wm_model_free(made);
    *model = status == WM_OK ? made : NULL;
    return status;
}

wm_original wm_original_copy(wm_original original, wm_arena *arena)
{
    return (wm_original){WM_COPY(arena, original.bytes, original.size), original.size};
}

void wm_model_inherit_layout(wm_model *model, const wm_model *from)
{
    if (model->format != from->format)
        return;
    model->layout = from->layout;
    model->original = wm_original_copy(from->original, &model->arena);
    memcpy(model->tag_file_ident, from->tag_file_ident, sizeof model->tag_file_ident);
}

wm_status wm_model_require_frames(const wm_model *model, uint32_t first, uint32_t count, wm_error *err)
{
    if (model->frame_count == 0)
        return wm_fail(err, WM_ERR_ARGUMENT, "an MDM has no skeleton or frames of its own; name the MDX that poses it");
    if (first < model->frame_count && count <= model->frame_count - first)
        return WM_OK;
    return wm_fail(err, WM_ERR_ARGUMENT, "there is no frame %u; the model has frames 0 to %u",
                   first < model->frame_count ? model->frame_count : first, model->frame_count - 1);
}

wm_status wm_model_require_surface(const wm_model *model, uint32_t surface, wm_error *err)
{
    if (surface < model->surface_count)
        return WM_OK;
    return wm_fail(err, WM_ERR_ARGUMENT, "there is no surface %u; the model has %u", surface, model->surface_count);
}

static uint32_t highest(const uint32_t *numbers, uint32_t count, uint32_t so_far)
{
    for (uint32_t i = 0; i < count; i++)
        so_far = numbers[i] > so_far ? numbers[i] : so_far;
    return so_far;
}

wm_status wm_model_require_bones(const wm_model *model, uint32_t bone_count, wm_error *err)
{
    for (uint32_t s = 0; s < model->surface_count; s++) {
        const wm_surface *surface = &model->surfaces[s];
        uint32_t bone = highest(surface->references, surface->reference_count, 0);
        for (uint32_t w = 0; w < surface->weight_count; w++)
            bone = highest(&surface->weights[w].bone, 1, bone);
        if (bone >= bone_count)
            return wm_fail(err, WM_ERR_DAMAGED,
                           "surface \"%s\" has a weight or bone reference to bone %d, but there are only %u bones",
                           surface->name.text, (int32_t)bone, bone_count);
    }
    for (uint32_t t = 0; t < model->tag_count; t++) {
        const wm_tag *tag = &model->tags[t];
        uint32_t bone = highest(tag->references, tag->reference_count, tag->bone);
        if (bone >= bone_count)
            return wm_fail(err, WM_ERR_DAMAGED, "tag \"%s\" uses bone %d, but there are only %u bones", tag->name.text,
                           (int32_t)bone, bone_count);
    }
    return WM_OK;
}

wm_status wm_skeleton_order(wm_skeleton *skeleton, wm_arena *arena, wm_error *err)
{
    uint32_t count = skeleton->bone_count;
    uint32_t placed_count = 0;
    skeleton->parents_first = WM_NEW(arena, uint32_t, count);
    bool *placed = WM_NEW(arena, bool, count);
    if (arena->failed)
        return wm_out_of_memory(err);

    for (uint32_t before = WM_NONE; before != placed_count;) {
        before = placed_count;
        for (uint32_t b = 0; b < count; b++) {
            int32_t parent = skeleton->bones[b].parent;
            if (!placed[b] && (parent < 0 || ((uint32_t)parent < count && placed[parent]))) {
                placed[b] = true;
                skeleton->parents_first[placed_count++] = b;
            }
        }
    }
    for (uint32_t b = 0; b < count; b++)
        if (!placed[b])
            return wm_fail(err, WM_ERR_DAMAGED,
                           "bone \"%s\" has parent %d, which leads in a circle or out of the %u bones, not to a root",
                           skeleton->bones[b].name.text, skeleton->bones[b].parent, count);
    return WM_OK;
}

wm_surface wm_surface_copy_without_frames(const wm_surface *surface, wm_arena *arena)
{
    wm_surface copy = *surface;
    copy.shaders = WM_COPY(arena, surface->shaders, surface->shader_count);
    copy.triangles = WM_COPY(arena, surface->triangles, (size_t)3 * surface->triangle_count);
    copy.uvs = WM_COPY(arena, surface->uvs, surface->vertex_count);
    copy.weighted = WM_COPY(arena, surface->weighted, surface->vertex_count);
    copy.weights = WM_COPY(arena, surface->weights, surface->weight_count);
    copy.references = WM_COPY(arena, surface->references, surface->reference_count);
    copy.collapse_map = WM_COPY(arena, surface->collapse_map, surface->vertex_count);
    copy.base_count = copy.delta_count = 0;
    copy.bases = NULL;
    copy.deltas = NULL;
    copy.base_of_frame = copy.delta_of_frame = NULL;
    return copy;
}

wm_skeleton wm_skeleton_copy(const wm_skeleton *skeleton, uint32_t frame_count, wm_arena *arena)
{
    wm_skeleton copy = *skeleton;
    copy.mdx_original = wm_original_copy(skeleton->mdx_original, arena);
    copy.bones = WM_COPY(arena, skeleton->bones, skeleton->bone_count);
    copy.parents_first = WM_COPY(arena, skeleton->parents_first, skeleton->bone_count);
    copy.poses = WM_COPY(arena, skeleton->poses, (size_t)frame_count * skeleton->bone_count);
    return copy;
}
