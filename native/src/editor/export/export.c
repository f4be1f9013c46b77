/* Takes in a scene's meshes, tags and frames. */
#include "editor/export/export.h"

#include "editor/export/match.h"

#include <stdlib.h>
#include <string.h>

wm_status wm_export_create(const wm_import *source, wm_export **exporting, wm_error *err)
{
    *exporting = calloc(1, sizeof **exporting);
    if (!*exporting)
        return wm_out_of_memory(err);
    (*exporting)->source = source;
    return WM_OK;
}

void wm_export_free(wm_export *exporting)
{
    if (exporting)
        wm_arena_free(&exporting->arena);
    free(exporting);
}

static wm_status require_no_frames(const wm_export *exporting, wm_error *err)
{
    if (exporting->frame_count == 0)
        return WM_OK;
    return wm_fail(err, WM_ERR_ARGUMENT, "meshes and tags are added before the first frame");
}

static wm_status require_below(const uint32_t *indices, size_t count, uint32_t limit, const char *what, wm_error *err)
{
    for (size_t i = 0; indices && i < count; i++)
        if (indices[i] >= limit)
            return wm_fail(err, WM_ERR_ARGUMENT, "%s %u is named, but there are only %u", what, indices[i], limit);
    return WM_OK;
}

static wm_status require_uvs(const float *uvs, size_t count, wm_error *err)
{
    for (size_t i = 0; uvs && i < count; i++)
        if (!isfinite(uvs[i]))
            return wm_fail(err, WM_ERR_DOES_NOT_FIT, "a UV is %g, which is not a usable number; unwrap the mesh again",
                           uvs[i]);
    return WM_OK;
}

static void start_fans(wm_export_mesh *mesh, const uint32_t *polygon_corner_vertices)
{
    mesh->fan_count = mesh->vertex_count;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        mesh->fans[v] = (wm_fan){WM_NONE, WM_NONE, WM_NONE, WM_NONE};
    for (uint32_t c = mesh->polygon_corner_count; c-- > 0;) {
        mesh->corner_fans[c] = polygon_corner_vertices[c];
        mesh->fans[polygon_corner_vertices[c]].leader = c;
    }
}

wm_status wm_export_add_mesh(wm_export *exporting, const char *label, const char *name, int32_t source_surface,
                             uint32_t vertex_count, const int32_t *marks, uint32_t corner_count,
                             const uint32_t *corner_vertices, const float *corner_uvs, uint32_t triangle_count,
                             const uint32_t *triangle_corners, const uint32_t *triangle_shaders, uint32_t shader_count,
                             const char *const *shaders, wm_error *err)
{
    wm_status status = require_no_frames(exporting, err);
    if (status == WM_OK && shader_count == 0)
        status = wm_fail(err, WM_ERR_ARGUMENT, "a mesh needs at least one shader name, which may be empty");
    if (status == WM_OK && (vertex_count > WM_MAX_VERTEX_FRAMES || triangle_count > WM_MAX_FILE_SIZE / 12))
        status = wm_fail(err, WM_ERR_LIMIT, "%u vertices and %u triangles would not fit in a file; reduce the mesh",
                         vertex_count, triangle_count);
    if (status == WM_OK)
        status = require_below(corner_vertices, corner_count, vertex_count, "vertex", err);
    if (status == WM_OK)
        status = require_below(triangle_corners, (size_t)3 * triangle_count, corner_count, "corner", err);
    if (status == WM_OK)
        status = require_below(triangle_shaders, triangle_count, shader_count, "shader", err);
    if (status == WM_OK)
        status = require_uvs(corner_uvs, (size_t)2 * corner_count, err);
    if (status != WM_OK)
        return wm_fail_in(err, status, label);

    wm_arena *arena = &exporting->arena;
    uint32_t source_count = exporting->source ? exporting->source->model->surface_count : 0;
    wm_export_mesh mesh = {
        .label = wm_arena_string(arena, label),
        .name = wm_arena_string(arena, name),
        .source_surface = (uint32_t)source_surface < source_count ? (uint32_t)source_surface : WM_NONE,
        .vertex_count = vertex_count,
        .corner_count = 3 * triangle_count,
        .polygon_corner_count = corner_count,
        .shader_count = shader_count,
        .shaders = WM_NEW(arena, const char *, shader_count),
        .triangle_shaders = triangle_shaders ? WM_COPY(arena, triangle_shaders, triangle_count)
                                             : WM_NEW(arena, uint32_t, triangle_count),
        .corners = WM_NEW(arena, uint32_t, (size_t)3 * triangle_count),
        .polygon_corners = WM_COPY(arena, triangle_corners, (size_t)3 * triangle_count),
        .uvs =
            corner_uvs ? WM_COPY(arena, (const wm_uv *)corner_uvs, corner_count) : WM_NEW(arena, wm_uv, corner_count),
        .fans = WM_NEW(arena, wm_fan, (size_t)vertex_count + corner_count),
        .corner_fans = WM_NEW(arena, uint32_t, corner_count),
    };
    wm_export_mesh *meshes = wm_arena_grow(arena, exporting->meshes, exporting->mesh_count, sizeof mesh);
    if (arena->failed)
        return wm_out_of_memory(err);

    for (uint32_t i = 0; i < shader_count; i++)
        mesh.shaders[i] = wm_arena_string(arena, shaders[i]);
    for (uint32_t c = 0; c < mesh.corner_count; c++)
        mesh.corners[c] = corner_vertices[triangle_corners[c]];
    mesh.adjacency = wm_adjacency_make(mesh.corners, mesh.corner_count, vertex_count, arena);
    start_fans(&mesh, corner_vertices);
    if (source_count > 0 && marks)
        wm_take_marks(exporting, &mesh, marks);
    if (arena->failed)
        return wm_out_of_memory(err);
    exporting->meshes = meshes;
    meshes[exporting->mesh_count++] = mesh;
    return WM_OK;
}

wm_status wm_export_add_tag(wm_export *exporting, const char *label, const char *name, int32_t source_tag,
                            wm_error *err)
{
    wm_status status = require_no_frames(exporting, err);
    if (status != WM_OK)
        return status;
    wm_arena *arena = &exporting->arena;
    uint32_t source_count = exporting->source ? exporting->source->model->tag_count : 0;
    wm_export_tag tag = {wm_arena_string(arena, label), wm_arena_string(arena, name),
                         (uint32_t)source_tag < source_count ? (uint32_t)source_tag : WM_NONE};
    wm_export_tag *tags = wm_arena_grow(arena, exporting->tags, exporting->tag_count, sizeof tag);
    if (arena->failed)
        return wm_out_of_memory(err);
    exporting->tags = tags;
    tags[exporting->tag_count++] = tag;
    return WM_OK;
}

wm_status wm_export_require_samples(const wm_export *exporting, wm_error *err)
{
    if (exporting->frame_count == 0)
        return wm_fail(err, WM_ERR_ARGUMENT, "no frame was begun");
    const wm_export_frame *frame = &exporting->frames[exporting->frame_count - 1];
    for (uint32_t m = 0; m < exporting->mesh_count; m++)
        if (exporting->meshes[m].sample_count != exporting->frame_count)
            return wm_fail(err, WM_ERR_ARGUMENT, "%s was not sampled in frame %d", exporting->meshes[m].label,
                           frame->number);
    if (exporting->tag_count > 0 && !frame->tags)
        return wm_fail(err, WM_ERR_ARGUMENT, "the tags were not sampled in frame %d", frame->number);
    return WM_OK;
}

wm_status wm_export_begin_frame(wm_export *exporting, int32_t number, wm_error *err)
{
    wm_status status = exporting->frame_count > 0 ? wm_export_require_samples(exporting, err) : WM_OK;
    if (status != WM_OK)
        return status;
    if (exporting->frame_count == WM_MAX_FRAMES)
        return wm_fail(err, WM_ERR_LIMIT, "a model holds at most %u frames; export a shorter range", WM_MAX_FRAMES);
    wm_export_frame *frames =
        wm_arena_grow(&exporting->arena, exporting->frames, exporting->frame_count, sizeof *frames);
    if (!frames)
        return wm_out_of_memory(err);
    uint32_t last = exporting->source ? exporting->source->model->frame_count - 1 : 0;
    uint32_t source_frame = number < 0 ? 0 : (uint32_t)number;
    if (source_frame > last)
        source_frame = last;
    exporting->frames = frames;
    frames[exporting->frame_count++] = (wm_export_frame){number, source_frame, NULL};
    return WM_OK;
}
