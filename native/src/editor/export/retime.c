/* Recognises a frame of the source that now plays at another time, by a few of its vertices. */
#include "editor/export/match.h"

enum { PROBES = 12, MOST_MISSES = 3 }; /* Some of the vertices may have been edited as well. */
enum { PATIENCE = 16 };

/* The search is a courtesy, and its cost grows with the square of the frames. */
#define MOST_FRAMES_SEARCHED (1u << 25)

typedef struct probe {
    const wm_surface *surface;
    uint32_t vertex;
    wm_vec3 position;
} probe;

static uint32_t choose_probes(const wm_import *source, const wm_export_mesh *mesh, const wm_vec3 *positions,
                              probe *probes)
{
    uint32_t count = 0;
    uint32_t step = mesh->vertex_count / PROBES + 1;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (v >= count * step && mesh->marks[v].surface != WM_NONE) {
            const wm_imported_surface *surface = &source->surfaces[mesh->marks[v].surface];
            probes[count++] = (probe){surface->stored, surface->stored_vertices[mesh->marks[v].index], positions[v]};
        }
    return count;
}

/* Stops counting at `most`. */
static uint32_t count_misses(const probe *probes, uint32_t count, uint32_t frame, uint32_t most)
{
    uint32_t misses = 0;
    for (const probe *p = probes; p < probes + count && misses < most; p++)
        misses += wm_axis_distance(p->position, wm_stored_position(p->surface, frame, p->vertex)) > WM_SAME_POSITION;
    return misses;
}

uint32_t wm_find_source_frame(wm_export *exporting, wm_export_mesh *mesh, const wm_mesh_sample *sample)
{
    probe probes[PROBES];
    uint32_t count = choose_probes(exporting->source, mesh, sample->positions, probes);
    uint32_t frame_count = exporting->source->model->frame_count;
    uint32_t best = sample->source_frame;
    uint32_t too_many = count * MOST_MISSES / PROBES + 1;
    uint32_t fewest = count_misses(probes, count, best, too_many);
    /* A mesh that has been reshaped throughout will never be found, so in time it is only looked for now and then. */
    bool searches = mesh->unrecognised_count <= PATIENCE || mesh->unrecognised_count % PATIENCE == 0;

    /* The frame after the last one found is the likeliest, and the right one of several that look alike. */
    uint32_t start = mesh->sample_count ? mesh->samples[mesh->sample_count - 1].source_frame + 1 : 0;
    for (uint32_t i = 0; searches && i < frame_count && fewest > 0; i++) {
        if (exporting->searched_frame_count++ >= MOST_FRAMES_SEARCHED)
            break;
        uint32_t frame = (start + i) % frame_count;
        uint32_t misses = count_misses(probes, count, frame, fewest);
        if (misses < fewest) {
            fewest = misses;
            best = frame;
        }
    }
    mesh->unrecognised_count = fewest < too_many ? 0 : mesh->unrecognised_count + 1;
    return best;
}
