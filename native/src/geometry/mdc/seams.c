#include "geometry/mdc/seams.h"

#include <stdlib.h>

/* Vertices that meet in every frame meet in these. Joining a few that separate elsewhere costs only bytes. */
enum { SAMPLED_FRAMES = 8 };

/* Holds a hash of where a vertex is in the sampled frames. */
typedef struct track {
    uint64_t hash;
    uint32_t surface;
} track;

static int by_hash(const void *a, const void *b)
{
    uint64_t left = ((const track *)a)->hash;
    uint64_t right = ((const track *)b)->hash;
    return (left > right) - (left < right);
}

/* Positions are rounded, because the two sides of a seam may differ in their last bits. */
static void extend_tracks(track *tracks, uint32_t surface, const wm_vec3 *positions, uint32_t count)
{
    for (uint32_t v = 0; v < count; v++) {
        int16_t xyz[3];
        wm_pack_position(positions[v], xyz);
        uint64_t place = (uint64_t)(uint16_t)xyz[0] << 32 | (uint64_t)(uint16_t)xyz[1] << 16 | (uint16_t)xyz[2];
        uint64_t mixed = (tracks[v].hash ^ place) * 0x9e3779b97f4a7c15u;
        tracks[v] = (track){mixed ^ mixed >> 32, surface};
    }
}

static uint32_t first_of_group(uint32_t *groups, uint32_t surface)
{
    while (groups[surface] != surface)
        surface = groups[surface] = groups[groups[surface]];
    return surface;
}

static void join(uint32_t *groups, uint32_t a, uint32_t b)
{
    a = first_of_group(groups, a);
    b = first_of_group(groups, b);
    uint32_t earlier = a < b ? a : b;
    uint32_t later = a < b ? b : a;
    groups[later] = earlier;
}

uint32_t *wm_seam_groups(const wm_model *model, const wm_frame_supplier *supplier, wm_arena *scratch)
{
    uint32_t *groups = WM_NEW(scratch, uint32_t, model->surface_count);
    if (model->surface_count < 2)
        return groups;
    uint32_t vertex_count = wm_model_vertex_count(model);
    track *tracks = WM_NEW(scratch, track, vertex_count);
    wm_vec3 *positions = WM_NEW(scratch, wm_vec3, wm_largest_vertex_count(model));
    if (scratch->failed)
        return NULL;

    uint32_t stride = (model->frame_count + SAMPLED_FRAMES - 1) / SAMPLED_FRAMES;
    for (uint32_t f = 0; f < model->frame_count; f += stride)
        for (uint32_t s = 0, first = 0; s < model->surface_count; first += model->surfaces[s++].vertex_count) {
            supplier->read(supplier->context, s, f, positions, NULL);
            extend_tracks(tracks + first, s, positions, model->surfaces[s].vertex_count);
        }
    qsort(tracks, vertex_count, sizeof *tracks, by_hash);

    for (uint32_t s = 0; s < model->surface_count; s++)
        groups[s] = s;
    for (uint32_t v = 1; v < vertex_count; v++)
        if (tracks[v].hash == tracks[v - 1].hash)
            join(groups, tracks[v].surface, tracks[v - 1].surface);
    for (uint32_t s = 0; s < model->surface_count; s++)
        groups[s] = first_of_group(groups, s);
    return groups;
}
