#include "formats/shared_blocks.h"

#include <string.h>

bool wm_read_counts(wm_reader *reader, int32_t frame_count, int32_t surface_count, int32_t tag_count)
{
    wm_model *model = reader->model;
    if (frame_count < 1 && model->format != WM_FORMAT_MDM)
        wm_reader_fail(reader, "the header gives %d frames", frame_count);
    if (surface_count < 0)
        wm_reader_fail(reader, "the header gives %d surfaces", surface_count);
    model->frame_count = (uint32_t)frame_count;
    model->surface_count = (uint32_t)surface_count;
    model->tag_count = wm_read_optional_count(reader, tag_count, "tags");
    wm_reader_require(reader, wm_model_require_limits);
    model->frames = wm_reader_allocate(reader, model->frame_count, sizeof(wm_frame));
    model->surfaces = wm_reader_allocate(reader, model->surface_count, sizeof(wm_surface));
    model->tags = wm_reader_allocate(reader, model->tag_count, sizeof(wm_tag));
    return reader->status == WM_OK;
}

void wm_read_triangles(wm_reader *reader, wm_section section, int block, int32_t offset, wm_surface *surface)
{
    surface->triangles =
        wm_read_block(reader, section, block, offset, (int32_t)surface->triangle_count, WM_TRIANGLE_SIZE, "triangles");
    for (size_t i = 0; reader->status == WM_OK && i < (size_t)3 * surface->triangle_count; i++)
        if (surface->triangles[i] >= surface->vertex_count)
            wm_reader_fail(reader, "triangle %zu of surface \"%s\" uses vertex %d, but there are only %u", i / 3,
                           surface->name.text, (int32_t)surface->triangles[i], surface->vertex_count);
}

size_t wm_write_surfaces(const wm_model *model, uint8_t *file, int32_t offset,
                         size_t (*write_one)(const wm_model *, const wm_surface *, uint8_t *file, size_t start))
{
    size_t size = 0;
    for (uint32_t s = 0; s < model->surface_count; s++)
        size += write_one(model, &model->surfaces[s], file, (size_t)offset + size);
    return size;
}

void wm_read_md3_frames(wm_reader *reader, wm_section file, int block, int32_t offset)
{
    wm_model *model = reader->model;
    const uint8_t *bytes = wm_find_block(reader, file, block, offset, model->frame_count, WM_MD3_FRAME_SIZE, "frames");
    for (uint32_t f = 0; bytes && f < model->frame_count; f++, bytes += WM_MD3_FRAME_SIZE) {
        memcpy(&model->frames[f].bounds, bytes, sizeof(wm_bounds));
        memcpy(model->frames[f].name, bytes + sizeof(wm_bounds), sizeof model->frames[f].name);
    }
}

void wm_write_md3_frames(const wm_model *model, uint8_t *out)
{
    for (uint32_t f = 0; f < model->frame_count; f++, out += WM_MD3_FRAME_SIZE) {
        memcpy(out, &model->frames[f].bounds, sizeof(wm_bounds));
        memcpy(out + sizeof(wm_bounds), model->frames[f].name, sizeof model->frames[f].name);
    }
}

void wm_read_md3_tags(wm_reader *reader, wm_section file, int block, int32_t offset)
{
    wm_model *model = reader->model;
    model->md3_tags = wm_read_block(reader, file, block, offset, (int64_t)model->frame_count * model->tag_count,
                                    sizeof(wm_md3_tag), "tags");
    for (uint32_t t = 0; model->md3_tags && t < model->tag_count; t++)
        model->tags[t].name = wm_name_of_field(model->md3_tags[t].name);
}

void wm_read_shaders(wm_reader *reader, wm_section section, int block, int32_t offset, wm_surface *surface)
{
    const uint8_t *bytes =
        wm_find_block(reader, section, block, offset, surface->shader_count, WM_SHADER_SIZE, "shaders");
    wm_reader_require(reader, wm_model_require_limits); /* A name takes five times the room in memory. */
    surface->shaders = wm_reader_allocate(reader, surface->shader_count, sizeof(wm_shader));
    for (uint32_t i = 0; surface->shaders && i < surface->shader_count; i++, bytes += WM_SHADER_SIZE) {
        surface->shaders[i].name = wm_name_of_field((const char *)bytes);
        memcpy(&surface->shaders[i].index, bytes + WM_NAME_SIZE, sizeof(int32_t));
    }
}

void wm_write_shaders(const wm_surface *surface, uint8_t *out)
{
    for (uint32_t i = 0; i < surface->shader_count; i++, out += WM_SHADER_SIZE) {
        memcpy(out, surface->shaders[i].name.stored, WM_NAME_SIZE);
        memcpy(out + WM_NAME_SIZE, &surface->shaders[i].index, sizeof(int32_t));
    }
}
