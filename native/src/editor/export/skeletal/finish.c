/* Makes an MDS, MDM or MDX from a scene. Whatever is untouched keeps the form that it had in the source. */
#include "editor/export/skeletal/rig.h"
#include "geometry/skeleton/skeletal.h"

#include <string.h>

static wm_status require_rig(const wm_export *exporting, wm_format format, wm_error *err)
{
    if (!exporting->rig || exporting->rig->frame_count == 0)
        return wm_fail(err, WM_ERR_ARGUMENT, "%s needs a rig: a skeleton and at least one pose",
                       wm_format_title(format));
    for (uint32_t m = 0; m < exporting->mesh_count; m++)
        if (!exporting->meshes[m].weights)
            return wm_fail(err, WM_ERR_ARGUMENT, "%s was given no weights", exporting->meshes[m].label);
    return WM_OK;
}

static bool are_same(const wm_transform *a, const wm_transform *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (wm_axis_distance(a[i].origin, b[i].origin) > WM_SAME_POSITION || wm_axes_angle(&a[i], &b[i]) > WM_SAME_AXES)
            return false;
    return true;
}

static bool is_still(const wm_export *exporting)
{
    const wm_rig *rig = exporting->rig;
    for (uint32_t f = 1; f < rig->frame_count; f++)
        if (!are_same(rig->frames[f].bones, rig->frames[0].bones, rig->bone_count) ||
            !are_same(rig->frames[f].tags, rig->frames[0].tags, exporting->tag_count))
            return false;
    return true;
}

static void start_model(const wm_rigger *r, uint32_t flags)
{
    wm_model *model = r->model;
    model->frame_count = (flags & WM_EXPORT_ONE_FRAME_IF_STILL) && is_still(r->exporting) ? 1 : r->rig->frame_count;
    if (r->rig->source) {
        model->skeleton.mdx_name = r->rig->source->skeleton.mdx_name;
        model->skeleton.mdx_layout = r->rig->source->skeleton.mdx_layout;
        model->skeleton.mdx_original = wm_original_copy(r->rig->source->skeleton.mdx_original, &model->arena);
    }
    const wm_model *source = r->exporting->source ? r->exporting->source->model : NULL;
    if (!source)
        return;
    model->name = source->name;
    model->lod_scale = source->lod_scale;
    model->lod_bias = source->lod_bias;
    wm_model_inherit_layout(model, source);
}

/* The game compares a skin's lower-case names with these exactly. One that was imported is left as it is. */
static void lower_surface_names(const wm_rigger *r)
{
    const wm_import *source = r->exporting->source;
    for (uint32_t s = 0; s < r->model->surface_count; s++) {
        wm_name *name = &r->model->surfaces[s].name;
        uint32_t home = r->plans[s].home;
        if (home != WM_NONE && source->bind && strcmp(name->text, source->model->surfaces[home].name.text) == 0)
            continue;
        for (char *c = name->stored; *c; c++)
            *c = wm_lower(*c);
        *name = wm_name_of_field(name->stored);
    }
}

/* An editor was given the nearest rotation. Where that is untouched, the tag gets back any scale or shear. */
static void keep_mdm_tag(const wm_rigger *r, wm_tag *tag, const wm_tag *stored)
{
    wm_transform imported = wm_nearest_rotation(&stored->local);
    if (wm_axis_distance(tag->local.origin, imported.origin) <= WM_SAME_POSITION)
        tag->local.origin = stored->local.origin;
    if (wm_axes_angle(&tag->local, &imported) <= WM_SAME_AXES)
        memcpy(tag->local.axis, stored->local.axis, sizeof tag->local.axis);
    tag->layout = stored->layout;
    bool same_bones = r->same_skeleton && tag->bone == stored->bone;
    for (uint32_t i = 0; i < stored->reference_count; i++)
        same_bones &= stored->references[i] < r->joint_count;
    if (same_bones) {
        tag->references = WM_COPY(&r->model->arena, stored->references, stored->reference_count);
        tag->reference_count = stored->reference_count;
    }
}

static void reconcile_tag(const wm_rigger *r, uint32_t index)
{
    wm_tag *tag = &r->model->tags[index];
    const wm_tag *stored = wm_stored_tag(r, index);
    if (r->model->format == WM_FORMAT_MDM) {
        if (stored)
            keep_mdm_tag(r, tag, stored);
        return;
    }
    const wm_joint *joint = &r->joints[tag->bone];
    const wm_bone *bone = wm_stored_bone(r, joint);
    bool untouched = stored && bone && joint->source == stored->bone && bone->torso_weight == joint->torso_weight;
    tag->torso_weight = untouched ? stored->torso_weight : joint->torso_weight;
}

/* Enemy Territory pairs a mesh with the animations of any MDX by bone number, and takes the lengths from the MDX. */
static void warn_of_misfit(const wm_rigger *r)
{
    const wm_model *source = r->rig->source;
    if (!source || source->format == WM_FORMAT_MDS || r->model->format == WM_FORMAT_MDS)
        return;
    const char *name = NULL;
    const char *change = NULL;
    const wm_bone *stored = source->skeleton.bones;
    const wm_bone *made = r->model->skeleton.bones;
    for (uint32_t b = 0; b < source->skeleton.bone_count && !change; b++) {
        name = stored[b].name.text;
        if (r->source_joints[b] == WM_NONE)
            change = "was deleted";
    }
    for (uint32_t b = 0; b < r->joint_count && !change; b++) {
        name = made[b].name.text;
        if (!wm_stored_bone(r, &r->joints[b]))
            change = "was added";
    }
    for (uint32_t b = 0; b < r->joint_count && !change; b++) {
        name = made[b].name.text;
        if (r->joints[b].source != b || made[b].parent != stored[b].parent)
            change = "has another parent";
        else if (fabsf(made[b].parent_distance - stored[b].parent_distance) > WM_RIG_TOLERANCE)
            change = "is at another distance from its parent";
    }
    if (!change && r->displaced) {
        name = r->displaced;
        change = "was moved or turned at rest without its vertices";
    }
    if (change)
        wm_warn(&r->model->warnings,
                "bone \"%s\" %s, so the model no longer fits the stock animations, or any other MDX of the imported "
                "skeleton; undo that, or export every MDX that it needs from this armature",
                name, change);
}

/* Numbers that the game overwrites, or that only some engines read, stay as stored on a surface that is still whole. */
static void keep_surface_headers(const wm_rigger *r, uint32_t planned_count)
{
    const wm_import *source = r->exporting->source;
    if (!source || source->model->format != WM_FORMAT_MDM || r->model->format != WM_FORMAT_MDM ||
        planned_count != r->model->surface_count)
        return;
    for (uint32_t s = 0; s < planned_count; s++)
        if (r->plans[s].home != WM_NONE)
            r->model->surfaces[s].ident = source->model->surfaces[r->plans[s].home].ident;
}

static wm_status finish_surfaces(const wm_rigger *r, wm_engine engine)
{
    uint32_t planned_count = r->model->surface_count;
    lower_surface_names(r);
    wm_status status = wm_split_planned(r->exporting, r->model, r->plans, engine, r->err);
    if (status == WM_OK)
        status = wm_finish_weighted_surfaces(r->model, r->err);
    if (status == WM_OK)
        keep_surface_headers(r, planned_count);
    return status;
}

static void leave_only_skeleton(wm_model *model)
{
    model->format = WM_FORMAT_MDX;
    model->name = model->skeleton.mdx_name;
    model->layout = (wm_layout){0};
    model->original = (wm_original){0};
    model->surface_count = model->tag_count = 0;
}

static wm_status fill_model(wm_rigger *r, wm_format format, wm_engine engine)
{
    wm_status status = wm_plan_surfaces(r->exporting, r->model, &r->scratch, &r->plans, r->err);
    if (status == WM_OK)
        status = wm_plan_tags(r->exporting, r->model, &r->scratch, &r->tag_order, r->err);
    if (status == WM_OK)
        status = wm_choose_joints(r);
    if (status == WM_OK)
        status = wm_encode_joints(r);
    if (status == WM_OK)
        status = wm_reconcile_weights(r);
    if (status == WM_OK)
        status = wm_model_require_limits(r->model, r->err);
    if (status != WM_OK)
        return status;
    for (uint32_t t = 0; t < r->model->tag_count; t++)
        reconcile_tag(r, t);
    warn_of_misfit(r);
    status = r->model->arena.failed ? wm_out_of_memory(r->err) : wm_measure_rig(r);
    if (status == WM_OK)
        status = wm_fit_skeletal_bounds(r->model, r->keep_bounds, r->err);
    if (status == WM_OK && format == WM_FORMAT_MDX)
        leave_only_skeleton(r->model);
    else if (status == WM_OK)
        status = finish_surfaces(r, engine);
    return status;
}

wm_status wm_finish_rig(const wm_export *exporting, wm_format format, wm_engine engine, uint32_t flags,
                        wm_model **model, wm_error *err)
{
    wm_rigger r = {.exporting = exporting, .rig = exporting->rig, .err = err};
    wm_status status = require_rig(exporting, format, err);
    if (status == WM_OK)
        status = wm_model_create(format == WM_FORMAT_MDS ? format : WM_FORMAT_MDM, &r.model, err);
    if (status == WM_OK) {
        start_model(&r, flags);
        status = fill_model(&r, format, engine);
    }
    wm_arena_free(&r.scratch);
    return wm_model_deliver(status, r.model, model);
}
