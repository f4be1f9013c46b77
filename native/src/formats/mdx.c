/* MDX holds Enemy Territory's skeleton and animation. */
#include "formats/formats.h"
#include "formats/shared_blocks.h"

#include <string.h>

typedef struct file_header {
    char ident[4];
    int32_t version;
    char name[WM_NAME_SIZE];
    int32_t frame_count, bone_count, frames_offset, bones_offset, torso_parent, end;
} file_header;

_Static_assert(sizeof(file_header) == 96, "the header has no padding");

void wm_mdx_read(wm_reader *reader)
{
    file_header header;
    if (!wm_read_header(reader, 0, &header, sizeof header, "header") ||
        !wm_read_counts(reader, header.frame_count, 0, 0))
        return;
    wm_model *model = reader->model;
    wm_skeleton *skeleton = &model->skeleton;
    model->name = skeleton->mdx_name = wm_name_of_field(header.name);
    model->layout.end = skeleton->mdx_layout.end = header.end;
    skeleton->bone_count = (uint32_t)header.bone_count;
    skeleton->torso_parent = (uint32_t)header.torso_parent;
    wm_read_skeleton(reader, (wm_section){.layout = &skeleton->mdx_layout}, header.frames_offset, header.bones_offset);
}

size_t wm_mdx_write(const wm_model *model, uint8_t *out)
{
    const wm_skeleton *skeleton = &model->skeleton;
    file_header header = {.ident = {'M', 'D', 'X', 'W'},
                          .version = WM_MDX_VERSION,
                          .frame_count = (int32_t)model->frame_count,
                          .bone_count = (int32_t)skeleton->bone_count,
                          .torso_parent = (int32_t)skeleton->torso_parent};
    memcpy(header.name, skeleton->mdx_name.stored, WM_NAME_SIZE);
    const wm_block blocks[] = {
        {&header.frames_offset, wm_skeletal_frames_size(model), NULL},
        {&header.bones_offset, (size_t)skeleton->bone_count * WM_BONE_SIZE, NULL},
    };
    size_t size = wm_place_blocks(&skeleton->mdx_layout, sizeof header, blocks, WM_COUNT_OF(blocks));
    header.end = (int32_t)size;
    if (out) {
        wm_write_blocks(out, &header, sizeof header, blocks, WM_COUNT_OF(blocks));
        wm_write_skeleton(model, out + header.frames_offset, out + header.bones_offset);
    }
    return size;
}
