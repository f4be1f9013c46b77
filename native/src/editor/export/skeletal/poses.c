/* Writes bone records and poses. A joint's angles and its direction each keep their stored form until they are
 * touched. */
#include "editor/export/skeletal/rig.h"
#include "geometry/pose.h"
#include "geometry/skeleton/skeletal.h"

#include <stdio.h>

/* Encoding again does not give the same angles back, so rotations are compared, to a fraction of a stored step. */
#define SAME_ROTATION ((float)(0.4 * WM_BONE_ANGLE_STEP))
/* A bind pose is fitted, so a bone that is only turned from its rest may be this far from its length. */
#define FITTED_LENGTH 0.006f

/* An IK solver does not quite find the pose that it was given again, least of all in a limb that is nearly straight. */
#define SAME_SOLVED_ROTATION ((float)(0.045 * WM_DEGREE))
#define SAME_SOLVED_POSITION 0.01f

static bool has_length_once(const wm_rigger *r, const wm_joint *joint, float length)
{
    for (uint32_t f = 0; f < r->model->frame_count; f++) {
        wm_vec3 step = wm_subtract(joint->track[f].origin, r->joints[joint->parent].track[f].origin);
        if (fabsf(wm_length(step) - length) <= WM_SAME_POSITION)
            return true;
    }
    return false;
}

/* A length that varies is right in the frames that leave it as imported or at rest, rather than wrong in all. */
static float choose_length(const wm_rigger *r, const wm_joint *joint, const wm_bone *stored)
{
    if (stored && has_length_once(r, joint, fabsf(stored->parent_distance)))
        return stored->parent_distance;
    float least, greatest;
    wm_distance_range(r, joint->track, joint->parent, &least, &greatest);
    if (stored && greatest - FITTED_LENGTH < fabsf(stored->parent_distance) &&
        least + FITTED_LENGTH > fabsf(stored->parent_distance))
        return stored->parent_distance;
    uint32_t above = r->joints[joint->parent].bone;
    if (greatest - least > WM_STEADY && joint->bone != WM_NONE && above != WM_NONE) {
        float at_rest =
            wm_length(wm_subtract(r->rig->bones[joint->bone].bind.origin, r->rig->bones[above].bind.origin));
        if (has_length_once(r, joint, at_rest))
            return at_rest;
    }
    return (least + greatest) / 2;
}

static wm_status describe_joint(const wm_rigger *r, uint32_t index, wm_bone *bone)
{
    const wm_joint *joint = &r->joints[index];
    const wm_bone *stored = wm_stored_bone(r, joint);
    *bone = stored ? *stored : (wm_bone){.parent = -1};
    bone->torso_weight = joint->torso_weight;
    if (joint->parent != WM_NONE) {
        bone->parent = (int32_t)joint->parent;
        bone->parent_distance = choose_length(r, joint, stored);
    } else if (bone->parent >= 0) {
        bone->parent = -1;
    }
    bool same_kind = stored && (r->rig->source->format == WM_FORMAT_MDS) == (r->model->format == WM_FORMAT_MDS);
    if (!same_kind || wm_bone_is_tag(r->rig->source, joint->source) != joint->is_tag)
        bone->flags = (bone->flags & ~WM_BONE_IS_TAG) | (joint->is_tag ? WM_BONE_IS_TAG : 0);

    char link_name[WM_NAME_SIZE];
    snprintf(link_name, sizeof link_name, "link %u", index);
    if (wm_name_set(&bone->name, joint->name ? joint->name : link_name))
        return WM_OK;
    return wm_fail(r->err, WM_ERR_DOES_NOT_FIT, "bone \"%s\" has a name of more than 63 bytes; shorten it",
                   joint->name);
}

static bool is_same_skeleton(const wm_rigger *r)
{
    const wm_skeleton *made = &r->model->skeleton;
    const wm_skeleton *stored = r->rig->source ? &r->rig->source->skeleton : NULL;
    bool same = stored && made->torso_parent == stored->torso_parent;
    for (uint32_t b = 0; same && b < stored->bone_count; b++)
        same = r->source_joints[b] == b && made->bones[b].parent == stored->bones[b].parent &&
               made->bones[b].torso_weight == stored->bones[b].torso_weight;
    return same;
}

static bool is_moved_by_solver(const wm_rigger *r, uint32_t joint)
{
    uint32_t bone = r->joints[joint].bone;
    return bone != WM_NONE && r->rig->bones[bone].flags & WM_BONE_SOLVED;
}

static wm_keep untouched_fields(const wm_rigger *r, const wm_transform *bones, uint32_t joint, uint32_t source_frame,
                                const wm_pose *pose)
{
    const wm_bone *bone = &r->model->skeleton.bones[joint];
    wm_transform stored = wm_pose_rotation(pose);
    bool is_solved = is_moved_by_solver(r, joint);
    float same_rotation = is_solved ? SAME_SOLVED_ROTATION : SAME_ROTATION;
    float same_position = is_solved ? SAME_SOLVED_POSITION : WM_SAME_POSITION;
    wm_keep keep = WM_KEEP_ANGLES;
    for (int i = 0; i < 3; i++)
        if (wm_axis_distance(stored.axis[i], bones[joint].axis[i]) > same_rotation)
            keep = 0;
    stored.origin = r->rig->source->frames[source_frame].root;
    if (bone->parent >= 0)
        stored.origin = wm_add(bones[bone->parent].origin, wm_scale(wm_pose_direction(pose), bone->parent_distance));
    return keep | (wm_axis_distance(stored.origin, bones[joint].origin) <= same_position ? WM_KEEP_DIRECTION : 0);
}

/* Starts a frame from the source's. Returns true if the bones that shape its bounds are all untouched. */
static bool start_from_source(const wm_rigger *r, uint32_t frame, const wm_transform *bones, wm_keep *keep)
{
    const wm_model *source = r->rig->source;
    uint32_t number = (uint32_t)r->rig->frames[frame].number;
    if (!source || number >= source->frame_count)
        return false;
    r->model->frames[frame] = source->frames[number];
    wm_pose *poses = r->model->skeleton.poses + (size_t)frame * r->joint_count;
    bool untouched = true;
    bool any = false;
    for (uint32_t j = 0; j < r->joint_count; j++) {
        const wm_bone *stored = wm_stored_bone(r, &r->joints[j]);
        if (!stored)
            continue;
        poses[j] = source->skeleton.poses[(size_t)number * source->skeleton.bone_count + r->joints[j].source];
        keep[j] = untouched_fields(r, bones, j, number, &poses[j]);
        untouched &= r->joints[j].is_tag || (keep[j] == WM_KEEP_POSE &&
                                             stored->parent_distance == r->model->skeleton.bones[j].parent_distance);
        any = true;
    }
    return any && untouched && (source->format == WM_FORMAT_MDS) == (r->model->format == WM_FORMAT_MDS);
}

static wm_status encode_frames(wm_rigger *r)
{
    wm_model *model = r->model;
    wm_keep *keep = WM_NEW(&r->scratch, wm_keep, (size_t)model->frame_count * r->joint_count);
    r->keep_bounds = WM_NEW(&r->scratch, bool, model->frame_count);
    if (r->scratch.failed)
        return wm_out_of_memory(r->err);
    for (uint32_t f = 0; f < model->frame_count; f++) {
        wm_transform bones[WM_GAME_MAX_BONES];
        wm_vec3 origins[WM_GAME_MAX_BONES];
        for (uint32_t j = 0; j < r->joint_count; j++)
            bones[j] = r->joints[j].is_tag ? wm_transpose(&r->joints[j].track[f]) : r->joints[j].track[f];
        wm_keep *kept = keep + (size_t)f * r->joint_count;
        r->keep_bounds[f] = start_from_source(r, f, bones, kept);
        r->keeps_motion |= r->keep_bounds[f];
        wm_encode_bones(model, f, bones, kept, origins);
    }
    return wm_choose_euler_branches(model, keep, NULL, r->err);
}

wm_status wm_encode_joints(wm_rigger *r)
{
    wm_model *model = r->model;
    wm_skeleton *skeleton = &model->skeleton;
    skeleton->bone_count = r->joint_count;
    skeleton->bones = WM_NEW(&model->arena, wm_bone, r->joint_count);
    skeleton->poses = WM_NEW(&model->arena, wm_pose, (size_t)model->frame_count * r->joint_count);
    model->frames = WM_NEW(&model->arena, wm_frame, model->frame_count);
    wm_status status = model->arena.failed ? wm_out_of_memory(r->err) : WM_OK;
    for (uint32_t j = 0; j < r->joint_count && status == WM_OK; j++)
        status = describe_joint(r, j, &skeleton->bones[j]);
    if (status == WM_OK)
        status = wm_skeleton_order(skeleton, &model->arena, r->err);
    if (status != WM_OK)
        return status;
    r->same_skeleton = is_same_skeleton(r);
    return encode_frames(r);
}
