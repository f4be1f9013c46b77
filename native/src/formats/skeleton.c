/* Reads and writes the frames and bones of MDS and MDX. */
#include "formats/shared_blocks.h"

#include <string.h>

enum { FRAMES, BONES };

typedef struct frame_record {
    wm_bounds bounds;
    wm_vec3 root;
} frame_record; /* A pose for each bone follows it. */

typedef struct bone_record {
    char name[WM_NAME_SIZE];
    int32_t parent;
    float torso_weight, parent_distance;
    int32_t flags;
} bone_record;

_Static_assert(sizeof(frame_record) == 52 && sizeof(bone_record) == WM_BONE_SIZE, "records have no padding");

static void clear_unusable_numbers(wm_model *model, wm_bone *bone)
{
    bool has_length = bone->parent < 0 || fabsf(bone->parent_distance) <= WM_LARGEST_VALUE;
    bool has_torso_weight = fabsf(bone->torso_weight) <= WM_LARGEST_VALUE;
    if (!has_length || !has_torso_weight)
        wm_warn(&model->warnings, "bone \"%s\" has length %g and torso weight %g; an unusable number is read as 0",
                bone->name.text, bone->parent_distance, bone->torso_weight);
    if (!has_length)
        bone->parent_distance = 0;
    if (!has_torso_weight)
        bone->torso_weight = 0;
}

static void read_bones(wm_reader *reader, wm_section file, int32_t offset)
{
    wm_skeleton *skeleton = &reader->model->skeleton;
    const uint8_t *bytes = wm_find_block(reader, file, BONES, offset, skeleton->bone_count, WM_BONE_SIZE, "bones");
    skeleton->bones = wm_reader_allocate(reader, skeleton->bone_count, sizeof(wm_bone));
    for (uint32_t b = 0; b < skeleton->bone_count && reader->status == WM_OK; b++, bytes += WM_BONE_SIZE) {
        bone_record bone;
        memcpy(&bone, bytes, sizeof bone);
        skeleton->bones[b] =
            (wm_bone){wm_name_of_field(bone.name), bone.parent, bone.torso_weight, bone.parent_distance, bone.flags};
        clear_unusable_numbers(reader->model, &skeleton->bones[b]);
    }
    if (reader->status == WM_OK)
        wm_reader_adopt(reader, wm_skeleton_order(skeleton, &reader->model->arena, reader->err));
}

static void read_frames(wm_reader *reader, wm_section file, int32_t offset)
{
    wm_model *model = reader->model;
    size_t bone_count = model->skeleton.bone_count;
    size_t poses_size = bone_count * sizeof(wm_pose);
    size_t stride = sizeof(frame_record) + poses_size;
    const uint8_t *bytes = wm_find_block(reader, file, FRAMES, offset, model->frame_count, stride, "frames");
    model->skeleton.poses = wm_reader_allocate(reader, model->frame_count, poses_size);
    for (uint32_t f = 0; f < model->frame_count && reader->status == WM_OK; f++, bytes += stride) {
        frame_record frame;
        memcpy(&frame, bytes, sizeof frame);
        model->frames[f] = (wm_frame){.bounds = frame.bounds, .root = frame.root};
        memcpy(model->skeleton.poses + f * bone_count, bytes + sizeof frame, poses_size);
        if (!wm_within(frame.root, WM_LARGEST_VALUE)) {
            wm_warn(&model->warnings, "a frame puts the root bone at no usable place, which is read as the origin");
            model->frames[f].root = (wm_vec3){0};
        }
    }
}

void wm_read_skeleton(wm_reader *reader, wm_section file, int32_t frames_offset, int32_t bones_offset)
{
    wm_skeleton *skeleton = &reader->model->skeleton;
    if ((int32_t)skeleton->bone_count < 1)
        wm_reader_fail(reader, "the header gives %d bones", (int32_t)skeleton->bone_count);
    if (skeleton->torso_parent >= skeleton->bone_count) {
        wm_warn(&reader->model->warnings, "the torso parent is bone %d, but there are only %u bones; it is read as 0",
                (int32_t)skeleton->torso_parent, skeleton->bone_count);
        skeleton->torso_parent = 0;
    }
    if (!wm_reader_require(reader, wm_model_require_limits))
        return;
    read_bones(reader, file, bones_offset);
    read_frames(reader, file, frames_offset);
}

size_t wm_skeletal_frames_size(const wm_model *model)
{
    return model->frame_count * (sizeof(frame_record) + model->skeleton.bone_count * sizeof(wm_pose));
}

void wm_write_skeleton(const wm_model *model, uint8_t *frames_out, uint8_t *bones_out)
{
    const wm_skeleton *skeleton = &model->skeleton;
    size_t bone_count = skeleton->bone_count;
    size_t poses_size = bone_count * sizeof(wm_pose);
    for (size_t f = 0; f < model->frame_count; f++, frames_out += sizeof(frame_record) + poses_size) {
        frame_record frame = {model->frames[f].bounds, model->frames[f].root};
        memcpy(frames_out, &frame, sizeof frame);
        memcpy(frames_out + sizeof frame, skeleton->poses + f * bone_count, poses_size);
    }
    for (size_t b = 0; b < bone_count; b++) {
        const wm_bone *bone = &skeleton->bones[b];
        bone_record record = {{0}, bone->parent, bone->torso_weight, bone->parent_distance, bone->flags};
        memcpy(record.name, bone->name.stored, WM_NAME_SIZE);
        memcpy(bones_out + b * sizeof record, &record, sizeof record);
    }
}
