/* MDC is an MD3 whose frames are mostly small steps from a base frame, and whose tags are packed. */
#include "formats/formats.h"
#include "formats/shared_blocks.h"

#include <string.h>

enum { FRAMES, TAG_NAMES, TAGS, SURFACES, FILE_BLOCKS };
enum { TRIANGLES, SHADERS, UVS, BASES, DELTAS, BASE_TABLE, DELTA_TABLE, SURFACE_BLOCKS };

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
    int32_t flags, delta_count, base_count, shader_count, vertex_count, triangle_count;
    int32_t offsets[SURFACE_BLOCKS], end;
} surface_header;

_Static_assert(sizeof(file_header) == 112 && sizeof(surface_header) == 124, "headers have no padding");

/* The game follows a surface's tables and ignores its counts of records, so a wrong count gives way to the table. */
static uint32_t count_records(wm_reader *reader, wm_section section, int32_t offset, int32_t stated_count,
                              size_t record_size, const int16_t *table)
{
    int32_t needed = 0;
    for (uint32_t f = 0; f < reader->model->frame_count; f++)
        if (table[f] >= needed)
            needed = table[f] + 1;
    bool is_plausible = stated_count >= needed && stated_count <= INT16_MAX + 1;
    if (is_plausible && wm_block_fits(reader, section, offset, stated_count * (int64_t)record_size, 1))
        return (uint32_t)stated_count;
    wm_warn(&reader->model->warnings, "surface \"%s\" claims %d stored frames where the game uses %d", section.name,
            stated_count, needed);
    return (uint32_t)needed;
}

/* No entry matters in a surface without vertices, and tools leave anything there. */
static void clear_unusable_tables(const wm_reader *reader, const surface_header *header, wm_surface *surface)
{
    for (uint32_t f = 0; f < reader->model->frame_count; f++) {
        if (surface->base_of_frame[f] < 0 || surface->base_of_frame[f] >= header->base_count)
            surface->base_of_frame[f] = 0;
        if (header->delta_count > 0 && surface->delta_of_frame[f] >= header->delta_count)
            surface->delta_of_frame[f] = -1;
    }
}

static void read_tables(wm_reader *reader, wm_section section, const surface_header *header, wm_surface *surface)
{
    uint32_t frame_count = reader->model->frame_count;
    surface->base_of_frame = wm_read_block(reader, section, BASE_TABLE, header->offsets[BASE_TABLE], frame_count,
                                           sizeof(int16_t), "base frame numbers");
    surface->delta_of_frame = wm_read_block(reader, section, DELTA_TABLE, header->offsets[DELTA_TABLE], frame_count,
                                            sizeof(int16_t), "compressed frame numbers");
    if (reader->status == WM_OK && surface->vertex_count == 0)
        clear_unusable_tables(reader, header, surface);
    for (uint32_t f = 0; f < frame_count && reader->status == WM_OK; f++)
        if (surface->base_of_frame[f] < 0)
            wm_reader_fail(reader, "frame %u of surface \"%s\" uses base frame %d", f, surface->name.text,
                           surface->base_of_frame[f]);
}

static void read_frames(wm_reader *reader, wm_section section, const surface_header *header, wm_surface *surface)
{
    read_tables(reader, section, header, surface);
    if (reader->status != WM_OK)
        return;
    size_t vertex_count = surface->vertex_count;
    surface->base_count = count_records(reader, section, header->offsets[BASES], header->base_count,
                                        vertex_count * sizeof(wm_packed_vertex), surface->base_of_frame);
    if (wm_read_optional_count(reader, header->delta_count, "compressed frames") > 0)
        surface->delta_count = count_records(reader, section, header->offsets[DELTAS], header->delta_count,
                                             vertex_count * sizeof(wm_delta), surface->delta_of_frame);
    surface->bases =
        wm_read_block(reader, section, BASES, header->offsets[BASES], surface->base_count * (int64_t)vertex_count,
                      sizeof(wm_packed_vertex), "vertices in its base frames");
    surface->deltas =
        wm_read_block(reader, section, DELTAS, header->offsets[DELTAS], surface->delta_count * (int64_t)vertex_count,
                      sizeof(wm_delta), "compressed vertices");
}

static int32_t read_surface(wm_reader *reader, size_t start, uint32_t index)
{
    surface_header header;
    if (!wm_read_header(reader, start, &header, sizeof header, "surface header"))
        return 0;
    wm_surface *surface = &reader->model->surfaces[index];
    *surface = (wm_surface){.name = wm_name_of_field(header.name),
                            .ident = header.ident,
                            .flags = header.flags,
                            .shader_count = wm_read_optional_count(reader, header.shader_count, "shaders"),
                            .vertex_count = (uint32_t)header.vertex_count,
                            .triangle_count = (uint32_t)header.triangle_count,
                            .layout.end = header.end};

    wm_section section = {start, &surface->layout, "surface", surface->name.text};
    surface->uvs = wm_read_block(reader, section, UVS, header.offsets[UVS], header.vertex_count, sizeof(wm_uv), "UVs");
    read_frames(reader, section, &header, surface);
    wm_read_triangles(reader, section, TRIANGLES, header.offsets[TRIANGLES], surface);
    wm_read_shaders(reader, section, SHADERS, header.offsets[SHADERS], surface);
    return header.end;
}

void wm_mdc_read(wm_reader *reader)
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
    const uint8_t *names =
        wm_find_block(reader, file, TAG_NAMES, header.offsets[TAG_NAMES], model->tag_count, WM_NAME_SIZE, "tag names");
    for (size_t t = 0; names && t < model->tag_count; t++)
        model->tags[t].name = wm_name_of_field((const char *)names + t * WM_NAME_SIZE);
    model->mdc_tags = wm_read_block(reader, file, TAGS, header.offsets[TAGS],
                                    (int64_t)model->frame_count * model->tag_count, sizeof(wm_mdc_tag), "tags");
    wm_read_chain(reader, file, SURFACES, header.offsets[SURFACES], model->surface_count, "surface", read_surface);
}

static size_t write_surface(const wm_model *model, const wm_surface *surface, uint8_t *file, size_t start)
{
    surface_header header = {.ident = surface->ident,
                             .flags = surface->flags,
                             .delta_count = (int32_t)surface->delta_count,
                             .base_count = (int32_t)surface->base_count,
                             .shader_count = (int32_t)surface->shader_count,
                             .vertex_count = (int32_t)surface->vertex_count,
                             .triangle_count = (int32_t)surface->triangle_count};
    memcpy(header.name, surface->name.stored, WM_NAME_SIZE);
    size_t vertex_count = surface->vertex_count;
    size_t table_size = model->frame_count * sizeof(int16_t);
    const wm_block blocks[] = {
        {&header.offsets[TRIANGLES], (size_t)surface->triangle_count * WM_TRIANGLE_SIZE, surface->triangles},
        {&header.offsets[SHADERS], (size_t)surface->shader_count * WM_SHADER_SIZE, NULL},
        {&header.offsets[UVS], vertex_count * sizeof(wm_uv), surface->uvs},
        {&header.offsets[BASES], vertex_count * surface->base_count * sizeof(wm_packed_vertex), surface->bases},
        {&header.offsets[DELTAS], vertex_count * surface->delta_count * sizeof(wm_delta), surface->deltas},
        {&header.offsets[BASE_TABLE], table_size, surface->base_of_frame},
        {&header.offsets[DELTA_TABLE], table_size, surface->delta_of_frame},
    };
    size_t size = wm_place_blocks(&surface->layout, sizeof header, blocks, SURFACE_BLOCKS);
    header.end = (int32_t)size;
    if (file) {
        wm_write_blocks(file + start, &header, sizeof header, blocks, SURFACE_BLOCKS);
        wm_write_shaders(surface, wm_block_start(file + start, blocks[SHADERS]));
    }
    return size;
}

size_t wm_mdc_write(const wm_model *model, uint8_t *out)
{
    file_header header = {.ident = {'I', 'D', 'P', 'C'},
                          .version = WM_MDC_VERSION,
                          .flags = model->flags,
                          .frame_count = (int32_t)model->frame_count,
                          .tag_count = (int32_t)model->tag_count,
                          .surface_count = (int32_t)model->surface_count,
                          .skin_count = model->skin_count};
    memcpy(header.name, model->name.stored, WM_NAME_SIZE);
    size_t frame_count = model->frame_count;
    size_t tag_count = model->tag_count;
    const wm_block blocks[] = {
        {&header.offsets[FRAMES], frame_count * WM_MD3_FRAME_SIZE, NULL},
        {&header.offsets[TAG_NAMES], tag_count * WM_NAME_SIZE, NULL},
        {&header.offsets[TAGS], frame_count * tag_count * sizeof(wm_mdc_tag), model->mdc_tags},
        {&header.offsets[SURFACES], wm_write_surfaces(model, NULL, 0, write_surface), NULL},
    };
    size_t size = wm_place_blocks(&model->layout, sizeof header, blocks, FILE_BLOCKS);
    header.end = (int32_t)size;
    if (out) {
        wm_write_blocks(out, &header, sizeof header, blocks, FILE_BLOCKS);
        wm_write_md3_frames(model, out + header.offsets[FRAMES]);
        for (size_t t = 0; t < tag_count; t++)
            memcpy(out + header.offsets[TAG_NAMES] + t * WM_NAME_SIZE, model->tags[t].name.stored, WM_NAME_SIZE);
        wm_write_surfaces(model, out, header.offsets[SURFACES], write_surface);
    }
    return size;
}
