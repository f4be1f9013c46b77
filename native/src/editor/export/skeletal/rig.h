/* A rig is a skeleton as it was sampled, and a rigger makes an MDS, MDM or MDX of it. "Bones" are the editor's,
 * controls included. "Joints" are what becomes a bone in the file. */
#ifndef WM_RIG_H
#define WM_RIG_H

#include "editor/export/plan.h"
#include "editor/import/skeleton.h"

/* A skeletal export is to be this near to the viewport. If it is further off, it says so. */
#define WM_RIG_TOLERANCE 0.02f
#define WM_RIG_TAG_TOLERANCE ((float)(0.05 * WM_DEGREE))
/* A length that varies by no more than this can be stored as a constant one. */
#define WM_STEADY 0.01f

typedef struct wm_rig_bone {
    const char *name;
    uint32_t parent, source; /* Either may be WM_NONE. No two bones have the same source. */
    uint32_t flags;
    float torso_weight;
    wm_transform bind; /* This is the file's bone at rest, in model space. */
    wm_transform axes; /* This is `bind` in the space of the editor's bone, with any scale at rest undone. */
} wm_rig_bone;

typedef struct wm_rig_frame {
    int32_t number;
    wm_transform *bones; /* These are in model space, with the file's axes. They are scaled where the editor's are. */
    wm_transform *tags;
} wm_rig_frame;

/* Holds the largest error of some kind, and the number of its frame. */
typedef struct wm_worst {
    float error;
    int32_t number;
} wm_worst;

static inline void wm_note_error(wm_worst *worst, float error, int32_t number)
{
    if (error > worst->error)
        *worst = (wm_worst){error, number};
}

typedef struct wm_rig {
    const wm_model *source; /* The bones and their motion were imported from this. It may be NULL. */
    uint32_t bone_count; /* The last stands for the skeleton as a whole, and holds the vertices that have no weight. */
    wm_rig_bone *bones;
    uint32_t *tag_bones; /* Each tag has its bone, or WM_NONE. */
    wm_worst *strays;    /* These say how far each mesh is from where its bones put it. */
    uint32_t frame_count;
    wm_rig_frame *frames;
} wm_rig;

/* Returns where `bones` put a vertex with these weights. */
static inline wm_vec3 wm_blend_weights(const wm_weight *weights, uint32_t count, const wm_transform *bones)
{
    wm_vec3 sum = {0};
    for (uint32_t w = 0; w < count; w++)
        sum = wm_add(sum, wm_scale(wm_apply(&bones[weights[w].bone], weights[w].offset), weights[w].weight));
    return sum;
}

typedef struct wm_joint {
    const char *name;        /* This is NULL for a link, which only lets its child's distance vary. */
    uint32_t bone;           /* The joint follows this bone. A link, a spacer or an MDS tag has WM_NONE. */
    uint32_t parent, source; /* Either may be WM_NONE. */
    bool is_tag;             /* The joint is an MDS's tag, and so is stored transposed. */
    bool has_weights;
    float torso_weight;
    wm_transform *track; /* Each frame has a transform, without scale. */
} wm_joint;

typedef struct wm_rigger {
    const wm_export *exporting;
    const wm_rig *rig;
    wm_model *model; /* An MDX is made as an MDM, so that its bounds hold the meshes. */
    wm_surface_plan *plans;
    uint32_t *tag_order; /* This gives each of the model's tags its number in the export. */
    uint32_t joint_count;
    wm_joint *joints;        /* Once they are chosen, these are in the file's order. */
    uint32_t *bone_joints;   /* Each bone has its joint, or WM_NONE if it is left out. */
    uint32_t *source_joints; /* Each of WM_MAX_BONES imported bones has its joint, or WM_NONE. */
    bool same_skeleton;      /* Every joint of the source has its place, parent and torso weight. */
    bool keeps_motion;       /* In some frame, every imported joint is posed as it was. */
    const char *displaced;   /* This names a bone that was moved at rest while its vertices stayed, or is NULL. */
    bool *keep_bounds;       /* Each frame has a flag. */
    wm_arena scratch;
    wm_error *err;
} wm_rigger;

static inline const wm_bone *wm_stored_bone(const wm_rigger *r, const wm_joint *joint)
{
    const wm_model *source = r->rig->source;
    return source && joint->source < source->skeleton.bone_count ? &source->skeleton.bones[joint->source] : NULL;
}

/* Returns the tag as it was imported, or NULL. */
static inline const wm_tag *wm_stored_tag(const wm_rigger *r, uint32_t tag)
{
    const wm_import *source = r->exporting->source;
    uint32_t index = r->exporting->tags[r->tag_order[tag]].source_tag;
    return index != WM_NONE && source->model->format == r->model->format ? &source->model->tags[index] : NULL;
}

/* Finds the least and the greatest distance between a joint and `track`. */
void wm_distance_range(const wm_rigger *r, const wm_transform *track, uint32_t joint, float *least, float *greatest);

/* These are the steps of wm_finish_rig, in order. The first also gives each of the model's tags its bone. */
wm_status wm_choose_joints(wm_rigger *r);
wm_status wm_encode_joints(wm_rigger *r);
wm_status wm_reconcile_weights(wm_rigger *r);
/* Sets the encoding error, and warns of what the format could not hold. */
wm_status wm_measure_rig(wm_rigger *r);

/* Does the work of wm_export_finish for a skeletal format. */
wm_status wm_finish_rig(const wm_export *exporting, wm_format format, wm_engine engine, uint32_t flags,
                        wm_model **model, wm_error *err);

#endif
