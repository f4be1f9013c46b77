/* Takes in one frame of a mesh, or of the tags. */
#include "editor/export/match.h"

#include <string.h>

/* A corner whose normal has left its fan's goes to a fan that split off in this same frame, or starts one. */
static void split_fans(wm_export_mesh *mesh, const wm_vec3 *normals)
{
    uint32_t first_new = mesh->fan_count;
    for (uint32_t c = 0; c < mesh->polygon_corner_count; c++) {
        uint32_t old = mesh->corner_fans[c];
        wm_fan *parent = &mesh->fans[old];
        if (parent->leader == c || wm_same_normal(normals[c], normals[parent->leader]))
            continue;
        uint32_t fan = parent->last_child;
        while (fan != WM_NONE && fan >= first_new && !wm_same_normal(normals[c], normals[mesh->fans[fan].leader]))
            fan = mesh->fans[fan].elder_sibling;
        if (fan == WM_NONE || fan < first_new) {
            fan = mesh->fan_count++;
            mesh->fans[fan] = (wm_fan){c, old, WM_NONE, parent->last_child};
            parent->last_child = fan;
        }
        mesh->corner_fans[c] = fan;
    }
}

static wm_status place_vertices(const wm_export_mesh *mesh, const wm_transform *transform, const wm_vec3 *positions,
                                wm_mesh_sample *sample, int32_t number, wm_error *err)
{
    bool usable = true;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        sample->positions[v] = wm_apply(transform, positions[v]);
        usable &= wm_within(sample->positions[v], WM_LARGEST_VALUE);
    }
    if (usable)
        return WM_OK;
    return wm_fail(err, WM_ERR_DOES_NOT_FIT, "%s has a vertex at no usable place in frame %d; check its modifiers",
                   mesh->label, number);
}

static void turn_normals(const wm_export_mesh *mesh, const wm_transform *transform, const wm_vec3 *normals,
                         wm_mesh_sample *sample)
{
    wm_transform turn = wm_normal_transform(transform);
    for (uint32_t fan = 0; fan < mesh->fan_count; fan++) {
        uint32_t leader = mesh->fans[fan].leader;
        wm_vec3 normal = leader == WM_NONE ? (wm_vec3){0} : wm_normalise(wm_rotate(&turn, normals[leader]));
        sample->normals[fan] = wm_dot(normal, normal) > 0 ? normal : (wm_vec3){0, 0, 1};
    }
}

/* A file has one winding for all frames. A mesh that is hidden by scaling it to nothing suits either. */
static wm_status follow_mirroring(wm_export_mesh *mesh, const wm_transform *transform, int32_t number, wm_error *err)
{
    float volume = wm_determinant(transform);
    if (fabsf(volume) < 1e-12f)
        return WM_OK;
    if (mesh->has_had_volume && mesh->mirrored != (volume < 0))
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "%s turns inside out in frame %d, but a model's faces point one way in all frames; keep the "
                       "sign of its scale",
                       mesh->label, number);
    mesh->has_had_volume = true;
    mesh->mirrored = volume < 0;
    return WM_OK;
}

static wm_status require_turn(const wm_export *exporting, uint32_t index, uint32_t vertex_count, uint32_t corner_count,
                              wm_error *err)
{
    if (index >= exporting->mesh_count || exporting->meshes[index].sample_count + 1 != exporting->frame_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "mesh %u does not exist, or is not sampled once in each frame", index);
    const wm_export_mesh *mesh = &exporting->meshes[index];
    int32_t number = exporting->frames[exporting->frame_count - 1].number;
    bool vertices_differ = vertex_count != mesh->vertex_count;
    if (vertices_differ || corner_count != mesh->polygon_corner_count)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "%s has %u %s in frame %d but %u in frame %d, and a model's count cannot change; disable "
                       "the modifier that changes it, or do its work in Edit Mode",
                       mesh->label, vertices_differ ? vertex_count : corner_count,
                       vertices_differ ? "vertices" : "face corners", number,
                       vertices_differ ? mesh->vertex_count : mesh->polygon_corner_count, exporting->frames[0].number);
    return WM_OK;
}

static bool looks_like_first_sample(const wm_export_mesh *mesh, const wm_mesh_sample *sample)
{
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (wm_axis_distance(sample->positions[v], mesh->samples[0].positions[v]) > WM_SAME_POSITION)
            return false;
    for (uint32_t fan = 0; fan < sample->fan_count; fan++)
        if (!wm_same_normal(sample->normals[fan], wm_fan_normal(mesh, fan, 0)))
            return false;
    return true;
}

static bool is_exact_repeat(const wm_export_mesh *mesh, const wm_mesh_sample *a, const wm_mesh_sample *b)
{
    return a->fan_count == b->fan_count &&
           memcmp((const void *)a->positions, (const void *)b->positions, mesh->vertex_count * sizeof(wm_vec3)) == 0 &&
           memcmp((const void *)a->normals, (const void *)b->normals, a->fan_count * sizeof(wm_vec3)) == 0 &&
           (!a->changes || memcmp(a->changes, b->changes, mesh->vertex_count) == 0);
}

/* Copies a sample into the export, unless the one before can stand for it. A scene that has not moved may go past the
 * limit, because it can still become one frame. Only its first samples matter then. */
static wm_status keep_sample(wm_export *exporting, wm_export_mesh *mesh, wm_mesh_sample sample, wm_error *err)
{
    const wm_mesh_sample *previous = mesh->sample_count > 0 ? &mesh->samples[mesh->sample_count - 1] : NULL;
    bool repeats = previous && is_exact_repeat(mesh, &sample, previous);
    if (previous && !repeats && !exporting->has_moving_mesh)
        exporting->has_moving_mesh = !looks_like_first_sample(mesh, &sample);
    exporting->sampled_vertex_count += mesh->vertex_count;
    bool is_over_limit = exporting->sampled_vertex_count > WM_MAX_VERTEX_FRAMES;
    if (is_over_limit && (exporting->has_moving_mesh || !previous))
        return wm_fail(err, WM_ERR_LIMIT,
                       "%s passes the limit of %u vertices over all frames in frame %d; export a shorter range",
                       mesh->label, WM_MAX_VERTEX_FRAMES, exporting->frames[exporting->frame_count - 1].number);

    wm_arena *arena = &exporting->arena;
    if (previous && (repeats || is_over_limit)) {
        uint32_t source_frame = sample.source_frame;
        sample = *previous;
        sample.source_frame = source_frame;
    } else {
        sample.positions = WM_COPY(arena, sample.positions, mesh->vertex_count);
        sample.normals = WM_COPY(arena, sample.normals, sample.fan_count);
        sample.changes = WM_COPY(arena, sample.changes, mesh->vertex_count);
    }
    WM_APPEND(arena, mesh->samples, mesh->sample_count, sample);
    return arena->failed ? wm_out_of_memory(err) : WM_OK;
}

static wm_status take_sample(wm_export *exporting, wm_export_mesh *mesh, const wm_transform *to_model,
                             const wm_vec3 *positions, const wm_vec3 *normals, wm_arena *scratch, wm_error *err)
{
    const wm_export_frame *frame = &exporting->frames[exporting->frame_count - 1];
    split_fans(mesh, normals);
    wm_mesh_sample sample = {.positions = WM_NEW(scratch, wm_vec3, mesh->vertex_count),
                             .fan_count = mesh->fan_count,
                             .normals = WM_NEW(scratch, wm_vec3, mesh->fan_count),
                             .source_frame = frame->source_frame};
    if (scratch->failed)
        return wm_out_of_memory(err);
    wm_status status = place_vertices(mesh, to_model, positions, &sample, frame->number, err);
    if (status == WM_OK)
        status = follow_mirroring(mesh, to_model, frame->number, err);
    if (status != WM_OK)
        return status;
    turn_normals(mesh, to_model, normals, &sample);

    if (mesh->marks && mesh->vertex_count > 0) {
        memcpy(mesh->own_positions, positions, mesh->vertex_count * sizeof *positions);
        if (mesh->polygon_corner_count > 0)
            memcpy(mesh->own_normals, normals, mesh->polygon_corner_count * sizeof *normals);
        wm_match_sample(exporting, mesh, &sample, scratch);
    }
    return scratch->failed ? wm_out_of_memory(err) : keep_sample(exporting, mesh, sample, err);
}

wm_status wm_export_sample_mesh(wm_export *exporting, uint32_t mesh, const float *transform, uint32_t vertex_count,
                                const float *positions, uint32_t corner_count, const float *corner_normals,
                                wm_error *err)
{
    wm_status status = require_turn(exporting, mesh, vertex_count, corner_count, err);
    if (status != WM_OK)
        return status;
    wm_transform to_model = transform ? *(const wm_transform *)transform : WM_IDENTITY;
    wm_arena scratch = {0};
    status = take_sample(exporting, &exporting->meshes[mesh], &to_model, (const wm_vec3 *)positions,
                         (const wm_vec3 *)corner_normals, &scratch, err);
    wm_arena_free(&scratch);
    return status;
}

wm_status wm_export_sample_tags(wm_export *exporting, const float *transforms, size_t float_count, wm_error *err)
{
    if (exporting->frame_count == 0)
        return wm_fail(err, WM_ERR_ARGUMENT, "no frame was begun");
    wm_export_frame *frame = &exporting->frames[exporting->frame_count - 1];
    const wm_transform *tags = (const wm_transform *)transforms;
    wm_status status = wm_require_room(float_count, (size_t)12 * exporting->tag_count, err);
    for (uint32_t t = 0; t < exporting->tag_count && status == WM_OK; t++)
        if (!wm_transform_within(&tags[t], WM_LARGEST_VALUE))
            status = wm_fail(err, WM_ERR_DOES_NOT_FIT, "%s is at no usable place in frame %d; check its constraints",
                             exporting->tags[t].label, frame->number);
    if (status != WM_OK)
        return status;
    frame->tags = WM_COPY(&exporting->arena, tags, exporting->tag_count);
    return exporting->arena.failed ? wm_out_of_memory(err) : WM_OK;
}
