/* MDS holds RTCW's skeleton, animation, surfaces and tags in one file. */
#include "formats/formats.h"
#include "formats/shared_blocks.h"

#include <string.h>

enum { FRAMES, BONES, SURFACES, TAGS, FILE_BLOCKS };

typedef struct file_header {
    char ident[4];
    int32_t version;
    char name[WM_NAME_SIZE];
    float lod_scale, lod_bias;
    int32_t frame_count, bone_count, frames_offset, bones_offset, torso_parent;
    int32_t surface_count, surfaces_offset, tag_count, tags_offset, end;
} file_header;

typedef struct tag_record {
    char name[WM_NAME_SIZE];
    float torso_weight;
    uint32_t bone;
} tag_record;

_Static_assert(sizeof(file_header) == 120 && sizeof(tag_record) == 72, "records have no padding");

void wm_mds_read(wm_reader *reader)
{
    file_header header;
    if (!wm_read_header(reader, 0, &header, sizeof header, "header") ||
        !wm_read_counts(reader, header.frame_count, header.surface_count, header.tag_count))
        return;
    wm_model *model = reader->model;
    model->name = wm_name_of_field(header.name);
    model->lod_scale = header.lod_scale;
    model->lod_bias = header.lod_bias;
    model->skeleton.bone_count = (uint32_t)header.bone_count;
    model->skeleton.torso_parent = (uint32_t)header.torso_parent;
    model->layout.end = header.end;

    wm_section file = {.layout = &model->layout};
    wm_read_skeleton(reader, file, header.frames_offset, header.bones_offset);
    wm_read_chain(reader, file, SURFACES, header.surfaces_offset, model->surface_count, "surface",
                  wm_read_weighted_surface);
    const uint8_t *tags =
        wm_find_block(reader, file, TAGS, header.tags_offset, model->tag_count, sizeof(tag_record), "tags");
    for (size_t t = 0; tags && t < model->tag_count; t++) {
        tag_record tag;
        memcpy(&tag, tags + t * sizeof tag, sizeof tag);
        model->tags[t] =
            (wm_tag){.name = wm_name_of_field(tag.name), .bone = tag.bone, .torso_weight = tag.torso_weight};
    }
    if (reader->status == WM_OK)
        wm_reader_adopt(reader, wm_model_require_bones(model, model->skeleton.bone_count, reader->err));
}

size_t wm_mds_write(const wm_model *model, uint8_t *out)
{
    file_header header = {.ident = {'M', 'D', 'S', 'W'},
                          .version = WM_MDS_VERSION,
                          .lod_scale = model->lod_scale,
                          .lod_bias = model->lod_bias,
                          .frame_count = (int32_t)model->frame_count,
                          .bone_count = (int32_t)model->skeleton.bone_count,
                          .torso_parent = (int32_t)model->skeleton.torso_parent,
                          .surface_count = (int32_t)model->surface_count,
                          .tag_count = (int32_t)model->tag_count};
    memcpy(header.name, model->name.stored, WM_NAME_SIZE);
    const wm_block blocks[] = {
        {&header.frames_offset, wm_skeletal_frames_size(model), NULL},
        {&header.bones_offset, (size_t)model->skeleton.bone_count * WM_BONE_SIZE, NULL},
        {&header.surfaces_offset, wm_write_surfaces(model, NULL, 0, wm_write_weighted_surface), NULL},
        {&header.tags_offset, model->tag_count * sizeof(tag_record), NULL},
    };
    size_t size = wm_place_blocks(&model->layout, sizeof header, blocks, FILE_BLOCKS);
    header.end = (int32_t)size;
    if (!out)
        return size;

    wm_write_blocks(out, &header, sizeof header, blocks, FILE_BLOCKS);
    wm_write_skeleton(model, out + header.frames_offset, out + header.bones_offset);
    wm_write_surfaces(model, out, header.surfaces_offset, wm_write_weighted_surface);
    for (size_t t = 0; t < model->tag_count; t++) {
        tag_record tag = {{0}, model->tags[t].torso_weight, model->tags[t].bone};
        memcpy(tag.name, model->tags[t].name.stored, WM_NAME_SIZE);
        memcpy(out + header.tags_offset + t * sizeof tag, &tag, sizeof tag);
    }
    return size;
}
