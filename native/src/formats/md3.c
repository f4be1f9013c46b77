/* MD3 is Quake 3's vertex animation. */
#include "formats/formats.h"
#include "formats/shared_blocks.h"

#include <string.h>

enum { FRAMES, TAGS, SURFACES, FILE_BLOCKS };
enum { TRIANGLES, SHADERS, UVS, VERTICES, SURFACE_BLOCKS };

typedef struct file_header {
    char ident[4];
    int32_t version;
    char name[WM_NAME_SIZE];
    int32_t flags, frame_count, tag_count, surface_count, skin_count;
    int32_t offsets[FILE_BLOCKS], end;
} file_header;

typedef struct surface_header {
    int32_t ident;
    char name[WM_NAME_SIZE];
    int32_t flags, frame_count, shader_count, vertex_count, triangle_count;
    int32_t offsets[SURFACE_BLOCKS], end;
} surface_header;

_Static_assert(sizeof(file_header) == 108 && sizeof(surface_header) == 108, "headers have no padding");

static int32_t read_surface(wm_reader *reader, size_t start, uint32_t index)
{
    surface_header header;
    if (!wm_read_header(reader, start, &header, sizeof header, "surface header"))
        return 0;
    wm_model *model = reader->model;
    wm_surface *surface = &model->surfaces[index];
    *surface = (wm_surface){.name = wm_name_of_field(header.name),
                            .ident = header.ident,
                            .flags = header.flags,
                            .shader_count = wm_read_optional_count(reader, header.shader_count, "shaders"),
                            .vertex_count = (uint32_t)header.vertex_count,
                            .triangle_count = (uint32_t)header.triangle_count,
                            .base_count = model->frame_count,
                            .frame_count_error = (int32_t)((uint32_t)header.frame_count - model->frame_count),
                            .layout.end = header.end};
    if (surface->frame_count_error != 0)
        wm_warn(&model->warnings, "surface \"%s\" claims %d frames, but the game goes by the model's %u",
                surface->name.text, header.frame_count, model->frame_count);

    wm_section section = {start, &surface->layout, "surface", surface->name.text};
    surface->uvs = wm_read_block(reader, section, UVS, header.offsets[UVS], header.vertex_count, sizeof(wm_uv), "UVs");
    surface->bases = wm_read_block(reader, section, VERTICES, header.offsets[VERTICES],
                                   (int64_t)model->frame_count * header.vertex_count, sizeof(wm_packed_vertex),
                                   "vertices over all its frames");
    wm_read_triangles(reader, section, TRIANGLES, header.offsets[TRIANGLES], surface);
    wm_read_shaders(reader, section, SHADERS, header.offsets[SHADERS], surface);
    return header.end;
}

void wm_md3_read(wm_reader *reader)
{
    file_header header;
    if (!wm_read_header(reader, 0, &header, sizeof header, "header") ||
        !wm_read_counts(reader, header.frame_count, header.surface_count, header.tag_count))
        return;
    wm_model *model = reader->model;
    model->name = wm_name_of_field(header.name);
    model->flags = header.flags;
    model->skin_count = header.skin_count;
    model->layout.end = header.end;

    wm_section file = {.layout = &model->layout};
    wm_read_md3_frames(reader, file, FRAMES, header.offsets[FRAMES]);
    wm_read_md3_tags(reader, file, TAGS, header.offsets[TAGS]);
    wm_read_chain(reader, file, SURFACES, header.offsets[SURFACES], model->surface_count, "surface", read_surface);
}

static size_t write_surface(const wm_model *model, const wm_surface *surface, uint8_t *file, size_t start)
{
    surface_header header = {.ident = surface->ident,
                             .flags = surface->flags,
                             .frame_count = (int32_t)(model->frame_count + (uint32_t)surface->frame_count_error),
                             .shader_count = (int32_t)surface->shader_count,
                             .vertex_count = (int32_t)surface->vertex_count,
                             .triangle_count = (int32_t)surface->triangle_count};
    memcpy(header.name, surface->name.stored, WM_NAME_SIZE);
    size_t vertex_count = surface->vertex_count;
    const wm_block blocks[] = {
        {&header.offsets[TRIANGLES], (size_t)surface->triangle_count * WM_TRIANGLE_SIZE, surface->triangles},
        {&header.offsets[SHADERS], (size_t)surface->shader_count * WM_SHADER_SIZE, NULL},
        {&header.offsets[UVS], vertex_count * sizeof(wm_uv), surface->uvs},
        {&header.offsets[VERTICES], vertex_count * model->frame_count * sizeof(wm_packed_vertex), surface->bases},
    };
    size_t size = wm_place_blocks(&surface->layout, sizeof header, blocks, SURFACE_BLOCKS);
    header.end = (int32_t)size;
    if (file) {
        wm_write_blocks(file + start, &header, sizeof header, blocks, SURFACE_BLOCKS);
        wm_write_shaders(surface, wm_block_start(file + start, blocks[SHADERS]));
    }
    return size;
}

size_t wm_md3_write(const wm_model *model, uint8_t *out)
{
    file_header header = {.ident = {'I', 'D', 'P', '3'},
                          .version = WM_MD3_VERSION,
                          .flags = model->flags,
                          .frame_count = (int32_t)model->frame_count,
                          .tag_count = (int32_t)model->tag_count,
                          .surface_count = (int32_t)model->surface_count,
                          .skin_count = model->skin_count};
    memcpy(header.name, model->name.stored, WM_NAME_SIZE);
    size_t frame_count = model->frame_count;
    const wm_block blocks[] = {
        {&header.offsets[FRAMES], frame_count * WM_MD3_FRAME_SIZE, NULL},
        {&header.offsets[TAGS], frame_count * model->tag_count * sizeof(wm_md3_tag), model->md3_tags},
        {&header.offsets[SURFACES], wm_write_surfaces(model, NULL, 0, write_surface), NULL},
    };
    size_t size = wm_place_blocks(&model->layout, sizeof header, blocks, FILE_BLOCKS);
    header.end = (int32_t)size;
    if (out) {
        wm_write_blocks(out, &header, sizeof header, blocks, FILE_BLOCKS);
        wm_write_md3_frames(model, out + header.offsets[FRAMES]);
        wm_write_surfaces(model, out, header.offsets[SURFACES], write_surface);
    }
    return size;
}

uint64_t wm_model_size_as_md3(const wm_model *model)
{
    uint64_t frame_size = sizeof(wm_bounds) + sizeof model->frames->name + model->tag_count * sizeof(wm_md3_tag);
    uint64_t size = sizeof(file_header);
    for (const wm_surface *surface = model->surfaces; surface < model->surfaces + model->surface_count; surface++) {
        size += sizeof(surface_header) + surface->shader_count * (WM_NAME_SIZE + sizeof(int32_t)) +
                surface->triangle_count * sizeof(uint32_t[3]) + surface->vertex_count * sizeof(wm_uv);
        frame_size += surface->vertex_count * sizeof(wm_packed_vertex);
    }
    return size + model->frame_count * frame_size;
}
