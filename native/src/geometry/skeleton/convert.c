/* Converts a skeletal model to MDS, MDM or MDX. */
#include "geometry/convert.h"
#include "geometry/lod/lod.h"
#include "geometry/skeleton/skeletal.h"

#include <string.h>

static void copy_skeleton(const wm_conversion *conversion)
{
    const wm_skeleton *from = &conversion->from->skeleton;
    wm_model *to = conversion->to;
    size_t bone_count = from->bone_count;
    to->skeleton = wm_skeleton_copy(from, 0, &to->arena);
    to->skeleton.poses = WM_NEW(&to->arena, wm_pose, to->frame_count * bone_count);
    for (uint32_t f = 0; to->skeleton.poses && f < to->frame_count; f++)
        memcpy(to->skeleton.poses + f * bone_count, from->poses + conversion->frames[f] * bone_count,
               bone_count * sizeof(wm_pose));
}

static void copy_mesh(const wm_model *from, wm_model *to)
{
    to->lod_scale = from->lod_scale;
    to->lod_bias = from->lod_bias;
    to->surfaces = WM_NEW(&to->arena, wm_surface, from->surface_count);
    for (; to->surfaces && to->surface_count < from->surface_count; to->surface_count++)
        to->surfaces[to->surface_count] =
            wm_surface_copy_without_frames(&from->surfaces[to->surface_count], &to->arena);
}

static void copy_tags(const wm_model *from, wm_model *to)
{
    to->tags = WM_COPY(&to->arena, from->tags, from->tag_count);
    for (; to->tags && to->tag_count < from->tag_count; to->tag_count++) {
        wm_tag *tag = &to->tags[to->tag_count];
        tag->references = WM_COPY(&to->arena, tag->references, tag->reference_count);
    }
}

static bool collapses_backwards(const wm_surface *surface)
{
    for (uint32_t v = surface->min_lod > 1 ? (uint32_t)surface->min_lod : 1; v < surface->vertex_count; v++)
        if (surface->collapse_map[v] >= v)
            return false;
    return true;
}

static void mend_lod(wm_model *model, wm_surface *surface)
{
    if (surface->min_lod <= 0 && model->lod_scale == 0 && model->lod_bias >= 0 && surface->vertex_count > 0) {
        wm_warn(&model->warnings, "the level of detail of surface \"%s\" hid it at every distance, and is now off",
                surface->name.text);
        wm_leave_unreduced(surface, &model->arena);
    } else if (!collapses_backwards(surface)) {
        wm_warn(&model->warnings, "the collapse map of surface \"%s\" was unusable, and was made again",
                surface->name.text);
        surface->collapse_map = NULL;
    }
}

/* Stock MDM files have bone lists that only Enemy Territory makes sense of, and MDX files have boxes inside out. */
static wm_status adapt_mesh(wm_model *to, wm_error *err)
{
    if (to->format != WM_FORMAT_MDS)
        wm_put_parents_first(to);
    for (wm_surface *surface = to->surfaces; surface < to->surfaces + to->surface_count; surface++) {
        surface->layout = (wm_layout){0};
        mend_lod(to, surface);
        if (surface->references && !wm_references_suffice(&to->skeleton, surface))
            surface->references = NULL;
    }
    wm_status status = wm_finish_weighted_surfaces(to, err);
    return status == WM_OK ? wm_mend_skeletal_bounds(to, err) : status;
}

static void keep_only_the_skeleton(const wm_model *from, wm_model *to)
{
    to->name = to->skeleton.mdx_name;
    to->surface_count = to->tag_count = 0;
    if (from->surface_count > 0 || from->tag_count > 0)
        wm_warn(&to->warnings, "an MDX holds only the skeleton and its frames; the surfaces and tags belong in an MDM");
}

wm_status wm_convert_skeletal(const wm_conversion *conversion, wm_arena *scratch)
{
    const wm_model *from = conversion->from;
    wm_model *to = conversion->to;
    bool same_game = (from->format == WM_FORMAT_MDS) == (to->format == WM_FORMAT_MDS);
    if (same_game) {
        wm_model_inherit_layout(to, from);
        copy_skeleton(conversion);
        copy_tags(from, to);
    }
    copy_mesh(from, to);
    wm_status status = to->arena.failed ? wm_out_of_memory(conversion->err) : WM_OK;
    if (status == WM_OK && !same_game)
        status = wm_carry_skeleton_and_tags(conversion, scratch);
    if (status == WM_OK)
        status = wm_model_require_limits(to, conversion->err);
    if (status == WM_OK && !same_game)
        status = adapt_mesh(to, conversion->err);
    if (to->format == WM_FORMAT_MDX) /* This comes last, because the bounds depend on the mesh. */
        keep_only_the_skeleton(from, to);
    return status;
}

/* A surface whose author turned reduction off must not gain it by being split. */
static void keep_reduction_off(wm_model *model, const wm_surface *wholes, uint32_t whole_count)
{
    wm_surface *piece = model->surfaces;
    wm_surface *end = piece + model->surface_count;
    for (const wm_surface *whole = wholes; whole < wholes + whole_count; whole++) {
        if (piece < end && piece->collapse_map == whole->collapse_map) {
            piece++;
            continue;
        }
        for (uint32_t taken = 0; piece < end && taken < whole->triangle_count; taken += piece++->triangle_count)
            if (whole->min_lod >= (int32_t)whole->vertex_count)
                wm_leave_unreduced(piece, &model->arena);
    }
}

wm_status wm_finish_weighted_pieces(wm_model *model, const wm_surface *wholes, uint32_t whole_count, wm_error *err)
{
    uint32_t piece = 0;
    while (piece < model->surface_count && model->surfaces[piece].collapse_map)
        piece++;
    if (piece == model->surface_count)
        return WM_OK;
    if (model->frame_count == 0)
        return wm_fail(err, WM_ERR_ARGUMENT,
                       "surface \"%s\" must be split, which needs the skeleton; name the MDX that poses the MDM",
                       model->surfaces[piece].name.text);
    keep_reduction_off(model, wholes, whole_count);
    return model->arena.failed ? wm_out_of_memory(err) : wm_finish_weighted_surfaces(model, err);
}
