/* Rules for MDS, MDM and MDX: the fields that the game trusts without looking. */
#include "report/check.h"

#include <stdio.h>

/* Some engines draw larger surfaces than their array for reducing them holds. */
enum { MAX_REDUCED_VERTICES = 6000 };

/* This follows a surface's or an MDM tag's list of the bones to pose, as the game goes through it. */
typedef struct bone_list {
    char owner[sizeof(wm_name) + 16];
    bool posed[WM_MAX_BONES], listed[WM_MAX_BONES];
    bool turns_with_torso;
} bone_list;

static const char *rebuild_remedy(const wm_check *check)
{
    return check->model->format == WM_FORMAT_MDS ? "convert to MDM and back, which mends it"
                                                 : "convert to MDS and back, which mends it";
}

static bool refuse_list(wm_check *check, const bone_list *list, uint32_t bone, const char *fault, const char *effect)
{
    const char *remedy = check->model->has_foreign_skeleton ? "choose an MDX that fits the MDM" : rebuild_remedy(check);
    wm_check_report(check, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "bone-references",
                    "the bone references of %s have bone \"%s\" %s, so %s; %s", list->owner,
                    wm_bone_name(check->model, bone), fault, effect, remedy);
    return false;
}

/* The game makes up for one missing parent, and stock MDM files count on that. */
static bool follow_list(wm_check *check, bone_list *list, const uint32_t *references, uint32_t count)
{
    const wm_bone *bones = check->model->skeleton.bones;
    for (uint32_t r = 0; r < count; r++) {
        uint32_t bone = references[r];
        int32_t parent = bones[bone].parent, grandparent = parent < 0 ? -1 : bones[parent].parent;
        if (list->listed[bone] && bones[bone].torso_weight != 0)
            return refuse_list(check, list, bone, "twice", "the game turns it twice as far as the torso");
        if (grandparent >= 0 && !list->posed[parent] && !list->posed[grandparent])
            return refuse_list(check, list, bone, "before its ancestors", "the game hangs it on another model's bones");
        if (parent >= 0)
            list->posed[parent] = true;
        list->posed[bone] = list->listed[bone] = true;
        list->turns_with_torso |= bones[bone].torso_weight != 0;
    }
    return true;
}

static bool require_bone(wm_check *check, const bone_list *list, uint32_t bone)
{
    /* A parent that the game made up for does not turn with the torso. */
    bool fine = check->model->skeleton.bones[bone].torso_weight == 0 ? list->posed[bone] : list->listed[bone];
    return fine || refuse_list(check, list, bone, "missing", "the game does not pose it, and the mesh tears");
}

static void require_pivot(wm_check *check, const bone_list *list)
{
    uint32_t pivot = check->model->skeleton.torso_parent;
    if (list->turns_with_torso && pivot < check->model->skeleton.bone_count && !list->posed[pivot])
        refuse_list(check, list, pivot, "missing", "the game turns the torso about the wrong point");
}

static void check_surface_references(wm_check *check, const wm_surface *surface)
{
    bone_list list = {0};
    snprintf(list.owner, sizeof list.owner, "surface \"%s\"", surface->name.text);
    bool fine = follow_list(check, &list, surface->references, surface->reference_count);
    for (uint32_t w = 0; w < surface->weight_count && fine; w++)
        fine = surface->weights[w].weight == 0 || require_bone(check, &list, surface->weights[w].bone);
    if (fine)
        require_pivot(check, &list);
}

static void check_tag_references(wm_check *check, const wm_tag *tag)
{
    bone_list list = {0};
    snprintf(list.owner, sizeof list.owner, "tag \"%s\"", tag->name.text);
    if (follow_list(check, &list, tag->references, tag->reference_count) && require_bone(check, &list, tag->bone))
        require_pivot(check, &list);
}

/* Gives the engine that splits this format into the largest surfaces that can still be reduced. */
static wm_engine engine_to_split_for(wm_format format)
{
    wm_engines fitting = wm_engines_reading(format) & wm_engines_exceeded(WM_LIMIT_VERTICES, MAX_REDUCED_VERTICES + 1);
    wm_engine best = WM_ENGINE_ANY;
    for (wm_engine engine = 1; engine < wm_engine_count(); engine++)
        if (fitting >> engine & 1 && wm_engine_max_vertices(engine) >= wm_engine_max_vertices(best))
            best = engine;
    return best;
}

static void check_reduction(wm_check *check, const wm_surface *surface)
{
    const wm_model *model = check->model;
    uint32_t kept = surface->min_lod > 1 ? (uint32_t)surface->min_lod : 1;
    for (uint32_t v = kept; v < surface->vertex_count; v++)
        if (surface->collapse_map[v] >= v) {
            wm_check_report(check, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "collapse-map",
                            "the collapse map of surface \"%s\" sends vertex %u to %u, not to an earlier one, so from "
                            "a distance the game draws garbage or hangs; %s",
                            surface->name.text, v, surface->collapse_map[v], rebuild_remedy(check));
            return;
        }
    if (surface->vertex_count > MAX_REDUCED_VERTICES && kept < surface->vertex_count)
        wm_check_report(check, WM_SEVERITY_ERROR, ~wm_engines_exceeded(WM_LIMIT_VERTICES, surface->vertex_count),
                        "collapse-map",
                        "surface \"%s\" has %u vertices and a collapse map, and the game overruns its memory when it "
                        "reduces more than %d; convert with the engine %s, which splits it",
                        surface->name.text, surface->vertex_count, MAX_REDUCED_VERTICES,
                        wm_engine_name(engine_to_split_for(model->format)));
    if (surface->triangle_count > 0 && surface->min_lod < 3 && model->lod_scale <= 0 && model->lod_bias >= 0)
        wm_check_report(check, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "lod-scale",
                        "lodScale is %g and the minLod of surface \"%s\" is %d, so the game reduces it to nothing at "
                        "any distance; set lodScale to 1 in the tool that wrote it",
                        model->lod_scale, surface->name.text, surface->min_lod);
}

static void check_surface(wm_check *check, const wm_surface *surface)
{
    if (check->model->format == WM_FORMAT_MDS && surface->ident != WM_MDS_SURFACE_IDENT)
        wm_check_report(check, WM_SEVERITY_ERROR, wm_engines_with(WM_TRUSTS_MDS_IDENT), "surface-ident",
                        "the ident of surface \"%s\" is %d, not %d, and the game picks its drawing routine by that "
                        "number, so it crashes; %s",
                        surface->name.text, surface->ident, WM_MDS_SURFACE_IDENT, rebuild_remedy(check));
    if (surface->header_error != 0)
        wm_check_report(check, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "header-offset",
                        "the header offset of surface \"%s\" is wrong by %d bytes, and the game finds the skeleton "
                        "through it, so it crashes; %s",
                        surface->name.text, (int32_t)surface->header_error, rebuild_remedy(check));
    check_reduction(check, surface);
    if (check->model->skeleton.bone_count > 0)
        check_surface_references(check, surface);
}

void wm_check_skinning(wm_check *check)
{
    const wm_model *model = check->model;
    uint32_t bone_count = model->skeleton.bone_count;
    if (model->frame_count == 0)
        wm_check_report(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "no-skeleton",
                        "no MDX was found, so bones and bounds were not checked; name the MDX or the game folder");
    if (bone_count > WM_GAME_MAX_BONES)
        wm_check_report(check, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "bone-count",
                        "the skeleton has %u bones, tags' bones included, and past %d the game overruns its memory; "
                        "remove %u",
                        bone_count, WM_GAME_MAX_BONES, bone_count - WM_GAME_MAX_BONES);
    for (uint32_t s = 0; s < model->surface_count; s++)
        check_surface(check, &model->surfaces[s]);
    for (uint32_t t = 0; t < model->tag_count && model->format == WM_FORMAT_MDM && bone_count > 0; t++)
        check_tag_references(check, &model->tags[t]);
}
