/* Reads and writes the surfaces of MDS and MDM. */
#include "formats/shared_blocks.h"

#include <string.h>

#define LARGEST_WEIGHT 1000

enum { VERTICES, TRIANGLES, COLLAPSE_MAP, REFERENCES, SURFACE_BLOCKS };

typedef struct surface_header {
    int32_t ident;
    char name[WM_NAME_SIZE], shader[WM_NAME_SIZE];
    int32_t shader_index, min_lod, file_header_offset;
    int32_t vertex_count, vertices_offset, triangle_count, triangles_offset, collapse_map_offset;
    int32_t reference_count, references_offset, end;
} surface_header;

typedef struct vertex_record {
    wm_vec3 normal;
    wm_uv uv;
    uint32_t weight_count;
    int32_t fixed_parent; /* MDM lacks this and the next. */
    float fixed_distance;
} vertex_record; /* Its weights follow it. */

_Static_assert(sizeof(surface_header) == 176 && sizeof(vertex_record) == 32, "records have no padding");

static size_t vertex_size(const wm_model *model)
{
    return model->format == WM_FORMAT_MDM ? offsetof(vertex_record, fixed_parent) : sizeof(vertex_record);
}

/* Vertices vary in size, so the extent of their block is found by walking it. */
static void count_weights(wm_reader *reader, const uint8_t *next, wm_surface *surface)
{
    size_t size = vertex_size(reader->model);
    size_t spare = (size_t)(reader->data + reader->size - next) - surface->vertex_count * size;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        uint32_t count;
        memcpy(&count, next + offsetof(vertex_record, weight_count), sizeof count);
        if (count < 1 || count > spare / sizeof(wm_weight)) {
            wm_reader_fail(reader, "vertex %u of surface \"%s\" has %d weights, where at least 1 and at most %zu fit",
                           v, surface->name.text, (int32_t)count, spare / sizeof(wm_weight));
            return;
        }
        surface->weight_count += count;
        spare -= count * sizeof(wm_weight);
        next += size + count * sizeof(wm_weight);
    }
}

static void clear_unusable_weights(wm_model *model, wm_surface *surface)
{
    bool found = false;
    for (wm_weight *weight = surface->weights; weight < surface->weights + surface->weight_count; weight++) {
        if (!(fabsf(weight->weight) <= LARGEST_WEIGHT)) {
            weight->weight = 0;
            found = true;
        }
        if (!wm_within(weight->offset, WM_LARGEST_VALUE)) {
            weight->offset = (wm_vec3){0};
            found = true;
        }
    }
    if (found)
        wm_warn(&model->warnings, "surface \"%s\" has weights that are not usable numbers, which are read as 0",
                surface->name.text);
}

static void read_vertices(wm_reader *reader, wm_section section, int32_t offset, wm_surface *surface)
{
    size_t size = vertex_size(reader->model);
    const uint8_t *next =
        wm_find_block(reader, section, VERTICES, offset, (int32_t)surface->vertex_count, size, "vertices");
    if (!next)
        return;
    count_weights(reader, next, surface);
    wm_extend_block(reader, surface->weight_count * sizeof(wm_weight));
    surface->uvs = wm_reader_allocate(reader, surface->vertex_count, sizeof(wm_uv));
    surface->weighted = wm_reader_allocate(reader, surface->vertex_count, sizeof(wm_weighted_vertex));
    surface->weights = wm_reader_allocate(reader, surface->weight_count, sizeof(wm_weight));

    uint32_t first = 0;
    for (uint32_t v = 0; v < surface->vertex_count && reader->status == WM_OK; v++) {
        vertex_record record = {0};
        memcpy(&record, next, size);
        surface->uvs[v] = record.uv;
        surface->weighted[v] =
            (wm_weighted_vertex){record.normal, first, record.weight_count, record.fixed_parent, record.fixed_distance};
        memcpy(surface->weights + first, next + size, record.weight_count * sizeof(wm_weight));
        next += size + record.weight_count * sizeof(wm_weight);
        first += record.weight_count;
    }
    if (reader->status == WM_OK)
        clear_unusable_weights(reader->model, surface);
}

static void read_collapse_map(wm_reader *reader, wm_section section, int32_t offset, wm_surface *surface)
{
    bool is_never_read = surface->min_lod >= (int32_t)surface->vertex_count;
    if (is_never_read && !wm_block_fits(reader, section, offset, surface->vertex_count, sizeof(uint32_t))) {
        surface->collapse_map = wm_reader_allocate(reader, surface->vertex_count, sizeof(uint32_t));
        return;
    }
    surface->collapse_map = wm_read_block(reader, section, COLLAPSE_MAP, offset, surface->vertex_count,
                                          sizeof(uint32_t), "collapse map entries");
    for (uint32_t v = 1; v < surface->vertex_count && reader->status == WM_OK; v++)
        if (surface->collapse_map[v] >= surface->vertex_count) {
            wm_warn(&reader->model->warnings,
                    "the collapse map of surface \"%s\" sends vertex %u to %d, but there are only %u",
                    surface->name.text, v, (int32_t)surface->collapse_map[v], surface->vertex_count);
            return;
        }
}

int32_t wm_read_weighted_surface(wm_reader *reader, size_t start, uint32_t index)
{
    surface_header header;
    wm_shader *shader = wm_reader_allocate(reader, 1, sizeof *shader);
    if (!wm_read_header(reader, start, &header, sizeof header, "surface header"))
        return 0;
    *shader = (wm_shader){wm_name_of_field(header.shader), header.shader_index};
    wm_surface *surface = &reader->model->surfaces[index];
    *surface = (wm_surface){.name = wm_name_of_field(header.name),
                            .ident = header.ident,
                            .shader_count = 1,
                            .shaders = shader,
                            .vertex_count = (uint32_t)header.vertex_count,
                            .triangle_count = (uint32_t)header.triangle_count,
                            .reference_count = (uint32_t)header.reference_count,
                            .min_lod = header.min_lod,
                            .header_error = (uint32_t)header.file_header_offset + (uint32_t)start,
                            .layout.end = header.end};

    wm_section section = {start, &surface->layout, "surface", surface->name.text};
    read_vertices(reader, section, header.vertices_offset, surface);
    wm_read_triangles(reader, section, TRIANGLES, header.triangles_offset, surface);
    read_collapse_map(reader, section, header.collapse_map_offset, surface);
    surface->references = wm_read_block(reader, section, REFERENCES, header.references_offset, header.reference_count,
                                        sizeof(uint32_t), "bone references");
    return header.end;
}

static void write_vertices(const wm_surface *surface, size_t size, uint8_t *out)
{
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        const wm_weighted_vertex *vertex = &surface->weighted[v];
        vertex_record record = {vertex->normal, surface->uvs[v], vertex->weight_count, vertex->fixed_parent,
                                vertex->fixed_distance};
        memcpy(out, &record, size);
        memcpy(out + size, surface->weights + vertex->first_weight, vertex->weight_count * sizeof(wm_weight));
        out += size + vertex->weight_count * sizeof(wm_weight);
    }
}

size_t wm_write_weighted_surface(const wm_model *model, const wm_surface *surface, uint8_t *file, size_t start)
{
    surface_header header = {.ident = surface->ident,
                             .shader_index = surface->shaders[0].index,
                             .min_lod = surface->min_lod,
                             .file_header_offset = (int32_t)(surface->header_error - (uint32_t)start),
                             .vertex_count = (int32_t)surface->vertex_count,
                             .triangle_count = (int32_t)surface->triangle_count,
                             .reference_count = (int32_t)surface->reference_count};
    memcpy(header.name, surface->name.stored, WM_NAME_SIZE);
    memcpy(header.shader, surface->shaders[0].name.stored, WM_NAME_SIZE);
    size_t vertices_size = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        vertices_size += vertex_size(model) + surface->weighted[v].weight_count * sizeof(wm_weight);
    const wm_block blocks[] = {
        {&header.vertices_offset, vertices_size, NULL},
        {&header.triangles_offset, (size_t)surface->triangle_count * WM_TRIANGLE_SIZE, surface->triangles},
        {&header.collapse_map_offset, surface->vertex_count * sizeof(uint32_t), surface->collapse_map},
        {&header.references_offset, surface->reference_count * sizeof(uint32_t), surface->references},
    };
    size_t size = wm_place_blocks(&surface->layout, sizeof header, blocks, SURFACE_BLOCKS);
    header.end = (int32_t)size;
    if (file) {
        wm_write_blocks(file + start, &header, sizeof header, blocks, SURFACE_BLOCKS);
        write_vertices(surface, vertex_size(model), wm_block_start(file + start, blocks[VERTICES]));
    }
    return size;
}
