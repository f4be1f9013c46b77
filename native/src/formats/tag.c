/* TAG holds one frame of MD3 tags, for Enemy Territory's server, which loads no models. */
#include "formats/formats.h"
#include "formats/shared_blocks.h"

#include <string.h>

typedef struct file_header {
    char ident[4];
    int32_t version, tag_count, end;
} file_header;

void wm_tag_file_read(wm_reader *reader)
{
    file_header header;
    if (!wm_read_header(reader, 0, &header, sizeof header, "header") || !wm_read_counts(reader, 1, 0, header.tag_count))
        return;
    wm_model *model = reader->model;
    memcpy(model->tag_file_ident, header.ident, sizeof header.ident);
    model->layout.end = header.end;
    wm_read_md3_tags(reader, (wm_section){.layout = &model->layout}, 0, sizeof header);
}

size_t wm_tag_file_write(const wm_model *model, uint8_t *out)
{
    int32_t offset = sizeof(file_header);
    wm_block tags = {&offset, model->tag_count * sizeof(wm_md3_tag), model->md3_tags};
    file_header header = {
        .version = WM_TAG_VERSION, .tag_count = (int32_t)model->tag_count, .end = offset + (int32_t)tags.size};
    memcpy(header.ident, model->tag_file_ident, sizeof header.ident);
    if (out)
        wm_write_blocks(out, &header, sizeof header, &tags, 1);
    return (size_t)header.end;
}
