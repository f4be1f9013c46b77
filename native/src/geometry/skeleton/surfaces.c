/* Makes what the game needs of a weighted surface besides its mesh. */
#include "geometry/lod/lod.h"
#include "geometry/skeleton/skeletal.h"

typedef struct bone_set {
    bool has[WM_MAX_BONES];
} bone_set;

static void add_with_ancestors(bone_set *set, const wm_skeleton *skeleton, uint32_t bone)
{
    for (int32_t b = (int32_t)bone; b >= 0 && !set->has[b]; b = skeleton->bones[b].parent)
        set->has[b] = true;
}

/* The game learns where the torso turns only by evaluating the torso parent. Returns true if the set has a torso
 * bone. */
static bool add_pivot(bone_set *set, const wm_skeleton *skeleton)
{
    for (uint32_t b = 0; b < skeleton->bone_count; b++)
        if (set->has[b] && skeleton->bones[b].torso_weight != 0) {
            add_with_ancestors(set, skeleton, skeleton->torso_parent);
            return true;
        }
    return false;
}

static bone_set bones_of_surface(const wm_skeleton *skeleton, const wm_surface *surface)
{
    bone_set set = {0};
    for (uint32_t w = 0; w < surface->weight_count; w++)
        add_with_ancestors(&set, skeleton, surface->weights[w].bone);
    return set;
}

/* After a bone that is wholly the torso's, the game takes shared bones for the torso's too, and it remembers bones from
 * one list to the next. So every list that reaches the torso has all the shared bones, as early as they can be. */
static uint32_t *list_bones(wm_model *model, bone_set set, uint32_t *count)
{
    const wm_skeleton *skeleton = &model->skeleton;
    if (add_pivot(&set, skeleton))
        for (uint32_t b = 0; b < skeleton->bone_count; b++)
            if (wm_bone_is_shared(&skeleton->bones[b]) && !(skeleton->bones[b].flags & WM_BONE_IS_TAG))
                add_with_ancestors(&set, skeleton, b);

    uint32_t *list = WM_NEW(&model->arena, uint32_t, skeleton->bone_count);
    bone_set listed = {0};
    *count = 0;
    for (int with_torso = 0; list && with_torso < 2; with_torso++)
        for (uint32_t i = 0; i < skeleton->bone_count; i++) {
            uint32_t b = skeleton->parents_first[i];
            const wm_bone *bone = &skeleton->bones[b];
            bool ready = (bone->parent < 0 || listed.has[bone->parent]) && (with_torso || bone->torso_weight != 1);
            if (set.has[b] && !listed.has[b] && ready) {
                listed.has[b] = true;
                list[(*count)++] = b;
            }
        }
    return list;
}

bool wm_references_suffice(const wm_skeleton *skeleton, const wm_surface *surface)
{
    bone_set needed = bones_of_surface(skeleton, surface);
    bone_set listed = {0};
    add_pivot(&needed, skeleton);
    for (uint32_t r = 0; r < surface->reference_count; r++) {
        uint32_t b = surface->references[r];
        if (b >= skeleton->bone_count || listed.has[b] ||
            (skeleton->bones[b].parent >= 0 && !listed.has[skeleton->bones[b].parent]))
            return false;
        listed.has[b] = true;
    }
    for (uint32_t b = 0; b < skeleton->bone_count; b++)
        if (needed.has[b] && !listed.has[b])
            return false;
    return true;
}

wm_status wm_finish_weighted_surfaces(wm_model *model, wm_error *err)
{
    for (uint32_t s = 0; s < model->surface_count; s++) {
        wm_surface *surface = &model->surfaces[s];
        surface->header_error = 0;
        if (model->format == WM_FORMAT_MDS) /* RTCW picks the routine that draws a surface by this number. */
            surface->ident = WM_MDS_SURFACE_IDENT;
        else
            surface->ident = WM_MDM_SURFACE_IDENT;
        if (!surface->references)
            surface->references =
                list_bones(model, bones_of_surface(&model->skeleton, surface), &surface->reference_count);
    }
    for (uint32_t t = 0; model->format == WM_FORMAT_MDM && t < model->tag_count; t++) {
        wm_tag *tag = &model->tags[t];
        if (tag->references)
            continue;
        bone_set set = {0};
        add_with_ancestors(&set, &model->skeleton, tag->bone);
        tag->references = list_bones(model, set, &tag->reference_count);
    }
    return model->arena.failed ? wm_out_of_memory(err) : wm_build_lod(model, err);
}
