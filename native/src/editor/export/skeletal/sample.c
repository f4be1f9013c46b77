/* Takes in a skeleton, its weights and its poses. */
#include "editor/export/skeletal/rig.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_TOTAL_WEIGHT 1e-4f /* With less, Blender leaves a vertex where it is. */
/* This keeps the distance between two bones to a number that a file can have. */
#define FURTHEST (WM_LARGEST_VALUE / 8)

static wm_status require_skeleton(const wm_export *exporting, wm_error *err)
{
    return exporting->rig ? WM_OK : wm_fail(err, WM_ERR_ARGUMENT, "no skeleton was set");
}

static wm_status require_meshes_at_rest(const wm_export *exporting, wm_error *err)
{
    for (uint32_t m = 0; m < exporting->mesh_count; m++)
        if (exporting->meshes[m].sample_count != 1)
            return wm_fail(err, WM_ERR_ARGUMENT, "%s must be sampled once, at rest", exporting->meshes[m].label);
    if (exporting->frame_count != 1 || exporting->rig)
        return wm_fail(err, WM_ERR_ARGUMENT, "a skeleton is set once, after the one frame that holds the rest pose");
    return WM_OK;
}

/* Changing a bone's roll moves no vertex, so it must not turn the file's bone against the game's animations. */
static void undo_roll(const wm_import *source, uint32_t bone, const wm_transform *axes, wm_transform *placed)
{
    if (!source || bone >= source->model->skeleton.bone_count)
        return;
    wm_vec3 limb = wm_transpose(axes).axis[1];
    if (wm_axis_distance(wm_rotate(placed, limb), wm_rotate(&source->bind[bone], limb)) < 1e-4f &&
        wm_axes_angle(placed, &source->bind[bone]) > WM_SAME_NORMAL)
        memcpy(placed->axis, source->bind[bone].axis, sizeof placed->axis);
}

/* A new bone gets the model's own axes, which keeps its stored angles small and away from their poles. */
static void place_bone(const wm_export *exporting, const wm_transform *to_model, const wm_transform *rest,
                       const wm_transform *axes, wm_rig_bone *bone)
{
    wm_transform in_model = wm_compose(to_model, rest), to_rest = wm_invert(&in_model);
    bone->bind = WM_IDENTITY;
    bone->bind.origin = in_model.origin;
    if (wm_transform_within(axes, 2) && wm_determinant(axes) > 0.5f) {
        wm_transform placed = wm_compose(rest, axes);
        if (!(bone->flags & WM_BONE_EXACT_AXES))
            undo_roll(exporting->source, bone->source, axes, &placed);
        placed = wm_compose(to_model, &placed);
        bone->bind = wm_nearest_rotation(&placed);
    }
    bone->axes = wm_compose(&to_rest, &bone->bind);
}

static wm_status require_usable(const wm_rig_bone *bone, uint32_t index, wm_error *err)
{
    if (bone->parent != WM_NONE && bone->parent >= index)
        return wm_fail(err, WM_ERR_ARGUMENT, "bone \"%s\" comes before its parent", bone->name);
    if (!(fabsf(bone->torso_weight) <= WM_LARGEST_VALUE))
        return wm_fail(err, WM_ERR_ARGUMENT, "bone \"%s\" has a torso weight of %g", bone->name, bone->torso_weight);
    if (!wm_transform_within(&bone->bind, FURTHEST) || !(fabsf(wm_determinant(&bone->axes)) > 0))
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "bone \"%s\" is at no usable place or is scaled flat; check its armature's transform",
                       bone->name);
    return WM_OK;
}

wm_status wm_export_set_skeleton(wm_export *exporting, const wm_model *source, const float *transform,
                                 uint32_t bone_count, const char *const *names, const int32_t *parents,
                                 const int32_t *source_bones, const uint32_t *flags, const float *torso_weights,
                                 const float *rests, const float *axes, wm_error *err)
{
    wm_status status = require_meshes_at_rest(exporting, err);
    if (status != WM_OK)
        return status;
    wm_arena *arena = &exporting->arena;
    wm_rig *rig = WM_NEW(arena, wm_rig, 1);
    wm_rig made = {.source = source && source->skeleton.bone_count > 0 ? source : NULL,
                   .bone_count = bone_count + 1,
                   .bones = WM_NEW(arena, wm_rig_bone, (size_t)bone_count + 1),
                   .tag_bones = WM_NEW(arena, uint32_t, exporting->tag_count),
                   .strays = WM_NEW(arena, wm_worst, exporting->mesh_count)};
    if (arena->failed)
        return wm_out_of_memory(err);
    memset(made.tag_bones, 0xff, exporting->tag_count * sizeof *made.tag_bones);

    wm_transform to_model = transform ? *(const wm_transform *)transform : WM_IDENTITY;
    bool claimed[WM_MAX_BONES] = {0};
    for (uint32_t b = 0; b < bone_count && status == WM_OK; b++) {
        uint32_t source_bone = (uint32_t)source_bones[b];
        bool claims = source_bone < WM_MAX_BONES && !claimed[source_bone];
        if (claims)
            claimed[source_bone] = true;
        made.bones[b] = (wm_rig_bone){.name = wm_arena_string(arena, names[b]),
                                      .parent = parents[b] < 0 ? WM_NONE : (uint32_t)parents[b],
                                      .source = claims ? source_bone : WM_NONE,
                                      .flags = flags[b],
                                      .torso_weight = torso_weights[b]};
        place_bone(exporting, &to_model, (const wm_transform *)rests + b, (const wm_transform *)axes + b,
                   &made.bones[b]);
        status = arena->failed ? wm_out_of_memory(err) : require_usable(&made.bones[b], b, err);
    }
    wm_rig_bone *whole = &made.bones[bone_count];
    *whole = (wm_rig_bone){.name = "unweighted", .parent = WM_NONE, .source = WM_NONE, .flags = WM_BONE_CONTROL};
    place_bone(exporting, &to_model, &WM_IDENTITY, &(wm_transform){0}, whole);
    if (status == WM_OK)
        status = require_usable(whole, bone_count, err);
    if (status == WM_OK) {
        *rig = made;
        exporting->rig = rig;
    }
    return status;
}

static int compare_heaviest_first(const void *left, const void *right)
{
    const wm_weight *a = left;
    const wm_weight *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->bone > b->bone) - (a->bone < b->bone);
}

/* Scales and sorts a vertex's weights, and gives them their offsets. Returns how many it now has. */
static uint32_t settle_weights(const wm_rig *rig, wm_vec3 position, wm_weight *weights, uint32_t count)
{
    float total = 0;
    for (uint32_t w = 0; w < count; w++)
        total += weights[w].weight;
    if (total <= LEAST_TOTAL_WEIGHT) {
        weights[0] = (wm_weight){.bone = rig->bone_count - 1, .weight = 1};
        total = 1;
        count = 1;
    }
    for (uint32_t w = 0; w < count; w++) {
        wm_transform to_bone = wm_invert_rigid(&rig->bones[weights[w].bone].bind);
        weights[w].weight /= total;
        weights[w].offset = wm_apply(&to_bone, position);
    }
    qsort(weights, count, sizeof *weights, compare_heaviest_first);
    return count;
}

wm_status wm_export_set_weights(wm_export *exporting, uint32_t mesh, uint32_t weight_count, const uint32_t *vertices,
                                const uint32_t *bones, const float *weights, wm_error *err)
{
    wm_status status = require_skeleton(exporting, err);
    if (status != WM_OK)
        return status;
    if (mesh >= exporting->mesh_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no mesh %u", mesh);
    wm_export_mesh *weighted = &exporting->meshes[mesh];
    for (uint32_t w = 0; w < weight_count; w++)
        if (vertices[w] >= weighted->vertex_count || (w > 0 && vertices[w] < vertices[w - 1]) ||
            bones[w] >= exporting->rig->bone_count - 1 || !(weights[w] <= WM_LARGEST_VALUE))
            return wm_fail(err, WM_ERR_ARGUMENT, "%s: weight %u (%g, of vertex %u to bone %u) is out of range or order",
                           weighted->label, w, weights[w], vertices[w], bones[w]);

    uint32_t *starts = WM_NEW(&exporting->arena, uint32_t, (size_t)weighted->vertex_count + 1);
    wm_weight *all = WM_NEW(&exporting->arena, wm_weight, (size_t)weight_count + weighted->vertex_count);
    if (exporting->arena.failed)
        return wm_out_of_memory(err);
    for (uint32_t v = 0, w = 0; v < weighted->vertex_count; v++) {
        wm_weight *own = all + starts[v];
        uint32_t count = 0;
        for (; w < weight_count && vertices[w] == v; w++)
            if (weights[w] > 0)
                own[count++] = (wm_weight){.bone = bones[w], .weight = weights[w]};
        starts[v + 1] = starts[v] + settle_weights(exporting->rig, weighted->samples[0].positions[v], own, count);
    }
    weighted->weight_starts = starts;
    weighted->weights = all;
    return WM_OK;
}

wm_status wm_export_set_tag_bone(wm_export *exporting, uint32_t tag, uint32_t bone, wm_error *err)
{
    wm_status status = require_skeleton(exporting, err);
    if (status != WM_OK)
        return status;
    if (tag >= exporting->tag_count || bone >= exporting->rig->bone_count - 1)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no tag %u, or no bone %u", tag, bone);
    exporting->rig->tag_bones[tag] = bone;
    return WM_OK;
}

static wm_status require_usable_pose(const wm_export *exporting, const wm_rig_frame *frame, wm_error *err)
{
    for (uint32_t b = 0; b < exporting->rig->bone_count; b++)
        if (!wm_transform_within(&frame->bones[b], FURTHEST))
            return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                           "bone \"%s\" is at no usable place in frame %d; check its keys and constraints",
                           exporting->rig->bones[b].name, frame->number);
    for (uint32_t t = 0; t < exporting->tag_count; t++)
        if (!wm_transform_within(&frame->tags[t], FURTHEST))
            return wm_fail(err, WM_ERR_DOES_NOT_FIT, "%s is at no usable place in frame %d; check its constraints",
                           exporting->tags[t].label, frame->number);
    return WM_OK;
}

wm_status wm_export_sample_pose(wm_export *exporting, int32_t number, const float *transform, uint32_t bone_count,
                                const float *poses, uint32_t tag_count, const float *tags, wm_error *err)
{
    wm_status status = require_skeleton(exporting, err);
    if (status != WM_OK)
        return status;
    wm_rig *rig = exporting->rig;
    if (bone_count != rig->bone_count - 1 || tag_count != exporting->tag_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "a pose has %u bones and %u tags, not %u and %u", rig->bone_count - 1,
                       exporting->tag_count, bone_count, tag_count);
    if (rig->frame_count == WM_MAX_FRAMES)
        return wm_fail(err, WM_ERR_LIMIT, "a model holds at most %u frames; export a shorter range", WM_MAX_FRAMES);

    wm_arena *arena = &exporting->arena;
    wm_rig_frame frame = {number, WM_NEW(arena, wm_transform, rig->bone_count),
                          WM_COPY(arena, (const wm_transform *)tags, tag_count)};
    wm_rig_frame *frames = wm_arena_grow(arena, rig->frames, rig->frame_count, sizeof frame);
    if (arena->failed)
        return wm_out_of_memory(err);
    rig->frames = frames;
    wm_transform to_model = transform ? *(const wm_transform *)transform : WM_IDENTITY;
    for (uint32_t b = 0; b < rig->bone_count; b++) {
        wm_transform posed = b < bone_count ? wm_compose(&to_model, (const wm_transform *)poses + b) : to_model;
        frame.bones[b] = wm_compose(&posed, &rig->bones[b].axes);
    }
    status = require_usable_pose(exporting, &frame, err);
    if (status == WM_OK)
        frames[rig->frame_count++] = frame;
    return status;
}

wm_status wm_export_sample_poses(wm_export *exporting, uint32_t frame_count, const int32_t *numbers,
                                 const float *transforms, uint32_t bone_count, const float *poses, uint32_t tag_count,
                                 const float *tags, wm_error *err)
{
    wm_status status = WM_OK;
    for (size_t f = 0; f < frame_count && status == WM_OK; f++)
        status = wm_export_sample_pose(exporting, numbers[f], transforms ? transforms + 12 * f : NULL, bone_count,
                                       poses ? poses + 12 * f * bone_count : NULL, tag_count,
                                       tags ? tags + 12 * f * tag_count : NULL, err);
    return status;
}

wm_status wm_export_measure_mesh(wm_export *exporting, uint32_t mesh, const float *transform, uint32_t vertex_count,
                                 const float *positions, wm_error *err)
{
    wm_rig *rig = exporting->rig;
    if (!rig || rig->frame_count == 0 || mesh >= exporting->mesh_count || !exporting->meshes[mesh].weights)
        return wm_fail(err, WM_ERR_ARGUMENT, "mesh %u has no weights, or no pose was sampled", mesh);
    const wm_export_mesh *measured = &exporting->meshes[mesh];
    const wm_rig_frame *frame = &rig->frames[rig->frame_count - 1];
    if (vertex_count != measured->vertex_count)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "%s has %u vertices in frame %d but %u at rest, and a model's count cannot change; apply the "
                       "modifier that changes it, or move it above the Armature modifier",
                       measured->label, vertex_count, frame->number, measured->vertex_count);
    wm_transform to_model = transform ? *(const wm_transform *)transform : WM_IDENTITY;
    float furthest = 0;
    for (uint32_t v = 0; v < vertex_count; v++) {
        const uint32_t *starts = measured->weight_starts + v;
        wm_vec3 posed = wm_blend_weights(measured->weights + starts[0], starts[1] - starts[0], frame->bones);
        furthest = wm_max(wm_distance_squared(posed, wm_apply(&to_model, ((const wm_vec3 *)positions)[v])), furthest);
    }
    wm_note_error(&rig->strays[mesh], sqrtf(furthest), frame->number);
    return WM_OK;
}
