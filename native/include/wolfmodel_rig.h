/* wolfmodel: skeletons into an editor and out again. The rules of wolfmodel.h hold.
 * SPDX-License-Identifier: MIT
 *
 * An editor's bone has its Y axis along the limb, and a file's bone need not. A bone's `axes` are the transform of the
 * file's bone in the space of the editor's. The editor keeps them, so that a mesh goes on fitting the game's
 * animations. "Rests" and "poses" are the transforms of the editor's bones in the space of their skeleton. */
#ifndef WOLFMODEL_RIG_H
#define WOLFMODEL_RIG_H

#include "wolfmodel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Importing a skeleton ---- */

WM_API float wm_bone_torso_weight(const wm_model *model, uint32_t bone);
/* The bone about which the game turns the torso. */
WM_API uint32_t wm_model_torso_parent(const wm_model *model);
/* Whether the bone moves no vertex and is an MDS tag. An editor's bone then turns as the tag does. */
WM_API uint32_t wm_bone_is_tag(const wm_model *model, uint32_t bone);

/* For each bone, in the bind pose: a transform that points along the limb, and a length. The count must be exact, here
 * and below. */
WM_API wm_status wm_import_rests(const wm_import *import, uint32_t bone_count, float *rests, float *lengths,
                                 wm_error *err);
/* An editor rounds the rests that it is given. From those that it really holds, this gives each bone's axes. */
WM_API wm_status wm_import_bone_axes(const wm_import *import, uint32_t bone_count, const float *rests, float *axes,
                                     wm_error *err);

/* 7 curves a bone, laid out as for wm_import_tag_curves, that play the model's frames on an editor's skeleton. Each is
 * relative to where the bone's parent would carry its rest. `parents` are the editor's, or -1. */
WM_API wm_status wm_model_bone_curves(const wm_model *model, uint32_t bone_count, const int32_t *parents,
                                      const float *rests, const float *axes, float *curves, size_t float_count,
                                      wm_error *err);

/* A surface's weights, as three parallel arrays. They lie between 0 and 1, and a vertex names each bone once. */
WM_API uint32_t wm_import_weight_count(const wm_import *import, uint32_t surface);
WM_API wm_status wm_import_weights(const wm_import *import, uint32_t surface, uint32_t weight_count, uint32_t *vertices,
                                   uint32_t *bones, float *weights, wm_error *err);

/* For each tag: the bone that carries it, and its transform in that bone's `axes`. The bone is -1 for a tag that none
 * carries, which needs wm_import_tag_curves. */
WM_API wm_status wm_import_tag_bones(const wm_import *import, uint32_t tag_count, int32_t *bones, float *transforms,
                                     wm_error *err);

/* A distance that ordinary skinning never puts a vertex further than from where the game does. It is the largest that
 * any frame has, unless under 0.005. No bind pose fits an MDM exactly. */
WM_API wm_status wm_import_skinning_error(const wm_import *import, float *distance, wm_error *err);

/* ---- Exporting a skeleton ----
 * Add the meshes and tags, begin one frame, and sample each mesh at rest. Set the skeleton, each mesh's weights and
 * each tag's bone. Then sample a pose for every frame, and wm_export_finish makes an MDS, an MDM with its skeleton, or
 * an MDX. What the format cannot hold is measured, and named in the model's warnings. */

enum {
    WM_BONE_CONTROL = 1,     /* left out, unless it was imported or something in the file needs it */
    WM_BONE_TORSO_PARENT = 2 /* by default the root is */
};

/* Each array has an entry a bone, and parents come before their children.
 *   source         the MDS, MDM or MDX that the bones and their motion were imported from, or NULL. It must outlive the
 *                  export, and need not be the model that the meshes came from
 *   transform      takes the skeleton at rest to model space, and may scale; NULL is none
 *   source_bones   the bone that each was imported as, or -1. These keep their order
 *   flags          combines WM_BONE_ values
 *   axes           all zero for a bone that was not imported */
WM_API wm_status wm_export_set_skeleton(wm_export *exporting, const wm_model *source, const float *transform,
                                        uint32_t bone_count, const char *const *names, const int32_t *parents,
                                        const int32_t *source_bones, const uint32_t *flags, const float *torso_weights,
                                        const float *rests, const float *axes, wm_error *err);

/* Three parallel arrays, by ascending vertex. The weights of a vertex are scaled to add up to 1; one that has none
 * moves with the skeleton as a whole. */
WM_API wm_status wm_export_set_weights(wm_export *exporting, uint32_t mesh, uint32_t weight_count,
                                       const uint32_t *vertices, const uint32_t *bones, const float *weights,
                                       wm_error *err);

/* Names the bone that a tag hangs from. Any other tag goes to the bone that it moves with. */
WM_API wm_status wm_export_set_tag_bone(wm_export *exporting, uint32_t tag, uint32_t bone, wm_error *err);

/* Adds the next frame. `number` is as for wm_export_begin_frame, and `transform` as for wm_export_set_skeleton. `tags`
 * are in model space. The counts must be exact. */
WM_API wm_status wm_export_sample_pose(wm_export *exporting, int32_t number, const float *transform,
                                       uint32_t bone_count, const float *poses, uint32_t tag_count, const float *tags,
                                       wm_error *err);

/* For a mesh that more than its bones may be moving: measures how far it is from where they put it in the latest pose.
 * The arguments are as for wm_export_sample_mesh. */
WM_API wm_status wm_export_measure_mesh(wm_export *exporting, uint32_t mesh, const float *transform,
                                        uint32_t vertex_count, const float *positions, wm_error *err);

#ifdef __cplusplus
}
#endif

#endif
