/* MDM holds Enemy Territory's weighted surfaces and tags. They name bones by number; the bones are in an MDX. */
#include "formats/formats.h"
#include "formats/shared_blocks.h"

#include <string.h>

enum { SURFACES, TAGS, FILE_BLOCKS };

typedef struct file_header {
    char ident[4];
    int32_t version;
    char name[WM_NAME_SIZE];
    float lod_scale, lod_bias;
    int32_t surface_count, surfaces_offset, tag_count, tags_offset, end;
} file_header;

typedef struct tag_header {
    char name[WM_NAME_SIZE];
    wm_vec3 axis[3];
    uint32_t bone;
    wm_vec3 origin;
    int32_t reference_count, references_offset, end;
} tag_header;

_Static_assert(sizeof(file_header) == 100 && sizeof(tag_header) == 128, "headers have no padding");

static int32_t read_tag(wm_reader *reader, size_t start, uint32_t index)
{
    tag_header header;
    if (!wm_read_header(reader, start, &header, sizeof header, "tag"))
        return 0;
    wm_tag *tag = &reader->model->tags[index];
    *tag = (wm_tag){.name = wm_name_of_field(header.name),
                    .bone = header.bone,
                    .local = {header.origin, {header.axis[0], header.axis[1], header.axis[2]}},
                    .reference_count = (uint32_t)header.reference_count,
                    .layout.end = header.end};
    if (!wm_transform_within(&tag->local, WM_LARGEST_VALUE)) {
        wm_warn(&reader->model->warnings, "tag \"%s\" is not made of usable numbers, and is read as lying on its bone",
                tag->name.text);
        tag->local = WM_IDENTITY;
    }
    wm_section section = {start, &tag->layout, "tag", tag->name.text};
    tag->references = wm_read_block(reader, section, 0, header.references_offset, header.reference_count,
                                    sizeof(uint32_t), "bone references");
    return header.end;
}

void wm_mdm_read(wm_reader *reader)
{
    file_header header;
    if (!wm_read_header(reader, 0, &header, sizeof header, "header") ||
        !wm_read_counts(reader, 0, header.surface_count, header.tag_count))
        return;
    wm_model *model = reader->model;
    model->name = wm_name_of_field(header.name);
    model->lod_scale = header.lod_scale;
    model->lod_bias = header.lod_bias;
    model->layout.end = header.end;

    wm_section file = {.layout = &model->layout};
    wm_read_chain(reader, file, SURFACES, header.surfaces_offset, model->surface_count, "surface",
                  wm_read_weighted_surface);
    wm_read_chain(reader, file, TAGS, header.tags_offset, model->tag_count, "tag", read_tag);
    if (reader->status == WM_OK)
        wm_reader_adopt(reader, wm_model_require_bones(model, WM_MAX_BONES, reader->err));
}

static size_t write_tags(const wm_model *model, uint8_t *out)
{
    size_t size = 0;
    for (uint32_t t = 0; t < model->tag_count; t++) {
        const wm_tag *tag = &model->tags[t];
        tag_header header = {
            .bone = tag->bone, .origin = tag->local.origin, .reference_count = (int32_t)tag->reference_count};
        memcpy(header.name, tag->name.stored, WM_NAME_SIZE);
        memcpy(header.axis, tag->local.axis, sizeof header.axis);
        wm_block references = {&header.references_offset, tag->reference_count * sizeof(uint32_t), tag->references};
        header.end = (int32_t)wm_place_blocks(&tag->layout, sizeof header, &references, 1);
        if (out)
            wm_write_blocks(out + size, &header, sizeof header, &references, 1);
        size += (size_t)header.end;
    }
    return size;
}

size_t wm_mdm_write(const wm_model *model, uint8_t *out)
{
    file_header header = {.ident = {'M', 'D', 'M', 'W'},
                          .version = WM_MDM_VERSION,
                          .lod_scale = model->lod_scale,
                          .lod_bias = model->lod_bias,
                          .surface_count = (int32_t)model->surface_count,
                          .tag_count = (int32_t)model->tag_count};
    memcpy(header.name, model->name.stored, WM_NAME_SIZE);
    const wm_block blocks[] = {
        {&header.surfaces_offset, wm_write_surfaces(model, NULL, 0, wm_write_weighted_surface), NULL},
        {&header.tags_offset, write_tags(model, NULL), NULL},
    };
    size_t size = wm_place_blocks(&model->layout, sizeof header, blocks, FILE_BLOCKS);
    header.end = (int32_t)size;
    if (out) {
        wm_write_blocks(out, &header, sizeof header, blocks, FILE_BLOCKS);
        wm_write_surfaces(model, out, header.surfaces_offset, wm_write_weighted_surface);
        write_tags(model, wm_block_start(out, blocks[TAGS]));
    }
    return size;
}
