/* Gives a file's weights as an editor holds them, and measures what that costs in accuracy. */
#include "editor/import/skeleton.h"

#define NEGLIGIBLE_ERROR 0.005f

uint32_t wm_editor_weights(const wm_surface *surface, uint32_t vertex, wm_weight weights[WM_MAX_BONES])
{
    const wm_weight *stored = surface->weights + surface->weighted[vertex].first_weight;
    uint32_t count = 0;
    float total = 0;
    for (uint32_t w = 0; w < surface->weighted[vertex].weight_count; w++) {
        if (!(stored[w].weight > 0))
            continue;
        uint32_t i = 0;
        while (i < count && weights[i].bone != stored[w].bone)
            i++;
        if (i == count)
            weights[count++] = stored[w];
        else
            weights[i].weight += stored[w].weight;
        total += stored[w].weight;
    }
    for (uint32_t i = 0; i < count; i++)
        weights[i].weight /= total;
    if (count == 0)
        weights[count++] = (wm_weight){stored->bone, 1, stored->offset};
    return count;
}

uint32_t wm_import_weight_count(const wm_import *import, uint32_t surface)
{
    if (surface >= import->model->surface_count || !import->bind)
        return 0;
    const wm_imported_surface *imported = &import->surfaces[surface];
    wm_weight weights[WM_MAX_BONES];
    uint32_t count = 0;
    for (uint32_t v = 0; v < imported->vertex_count; v++)
        count += wm_editor_weights(imported->stored, imported->stored_vertices[v], weights);
    return count;
}

wm_status wm_import_weights(const wm_import *import, uint32_t surface, uint32_t weight_count, uint32_t *vertices,
                            uint32_t *bones, float *weights, wm_error *err)
{
    wm_status status = wm_model_require_surface(import->model, surface, err);
    uint32_t wanted = wm_import_weight_count(import, surface);
    if (status == WM_OK && weight_count != wanted)
        status = wm_fail(err, WM_ERR_ARGUMENT, "the surface has %u weights, not %u", wanted, weight_count);
    if (status != WM_OK || wanted == 0)
        return status;
    const wm_imported_surface *imported = &import->surfaces[surface];
    for (uint32_t v = 0; v < imported->vertex_count; v++) {
        wm_weight own[WM_MAX_BONES];
        uint32_t count = wm_editor_weights(imported->stored, imported->stored_vertices[v], own);
        for (uint32_t w = 0; w < count; w++) {
            *vertices++ = v;
            *bones++ = own[w].bone;
            *weights++ = own[w].weight;
        }
    }
    return WM_OK;
}

/* This is one term of the difference between the game's vertex and the editor's. Its bone takes `offset` + `weight` *
 * origin. */
typedef struct discrepancy {
    wm_weight term;
    bool ends_vertex;
} discrepancy;

/* Fills a term for each bone of the vertex, and returns how many. */
static uint32_t find_discrepancies(const wm_import *import, const wm_surface *surface, uint32_t vertex,
                                   discrepancy *found)
{
    wm_weight own[WM_MAX_BONES];
    uint32_t count = wm_editor_weights(surface, vertex, own);
    wm_vec3 rest = wm_rest_position(import, surface, vertex);
    for (uint32_t w = 0; w < count; w++) {
        wm_transform to_bone = wm_invert_rigid(&import->bind[own[w].bone]);
        found[w].term = (wm_weight){own[w].bone, -own[w].weight, wm_scale(wm_apply(&to_bone, rest), -own[w].weight)};
    }
    const wm_weight *stored = surface->weights + surface->weighted[vertex].first_weight;
    for (uint32_t w = 0; w < surface->weighted[vertex].weight_count; w++) {
        uint32_t i = 0;
        while (i < count && found[i].term.bone != stored[w].bone)
            i++;
        if (i == count)
            found[count++].term = (wm_weight){.bone = stored[w].bone};
        found[i].term.weight += stored[w].weight;
        found[i].term.offset = wm_add(found[i].term.offset, wm_scale(stored[w].offset, stored[w].weight));
    }
    for (uint32_t w = 0; w < count; w++)
        found[w].ends_vertex = w == count - 1;
    return count;
}

/* The result holds for any pose within a thousand units of the origin. */
static float most_discrepancy(const discrepancy *terms, uint32_t count)
{
    float most = 0;
    for (uint32_t w = 0; w < count; w++)
        most += wm_length(terms[w].term.offset) + 1000 * fabsf(terms[w].term.weight);
    return most;
}

static float largest_discrepancy(const wm_transform *bones, const discrepancy *terms, size_t count)
{
    float largest = 0;
    wm_vec3 sum = {0};
    for (size_t i = 0; i < count; i++) {
        const wm_weight *term = &terms[i].term;
        const wm_transform *bone = &bones[term->bone];
        sum = wm_add(sum, wm_add(wm_rotate(bone, term->offset), wm_scale(bone->origin, term->weight)));
        if (terms[i].ends_vertex) {
            largest = wm_max(largest, wm_dot(sum, sum));
            sum = (wm_vec3){0};
        }
    }
    return sqrtf(largest);
}

wm_status wm_import_skinning_error(const wm_import *import, float *distance, wm_error *err)
{
    const wm_model *model = import->model;
    size_t weight_count = 0;
    size_t count = 0;
    for (uint32_t s = 0; s < model->surface_count; s++)
        weight_count += model->surfaces[s].weight_count;
    wm_arena scratch = {0};
    wm_decoder decoder = wm_decoder_make(model, &scratch);
    discrepancy *terms = WM_NEW(&scratch, discrepancy, weight_count);
    wm_status status = scratch.failed ? wm_out_of_memory(err) : WM_OK;

    *distance = 0;
    for (uint32_t s = 0; import->bind && s < model->surface_count && status == WM_OK; s++)
        for (uint32_t v = 0; v < model->surfaces[s].vertex_count; v++) {
            uint32_t added = find_discrepancies(import, &model->surfaces[s], v, terms + count);
            float most = most_discrepancy(terms + count, added);
            if (most < NEGLIGIBLE_ERROR)
                *distance = wm_max(*distance, most);
            else
                count += added;
        }
    for (uint32_t f = 0; f < model->frame_count && count > 0; f++)
        *distance = wm_max(*distance, largest_discrepancy(wm_decode_bones(&decoder, f), terms, count));
    wm_arena_free(&scratch);
    return status;
}
