/* The least that an editor does: it imports a model, perhaps moves a vertex, and exports what it holds. */
#include "uses.h"

#include "model/arena.h"
#include "model/error.h"

typedef struct mesh {
    uint32_t vertex_count, corner_count;
    int32_t *marks;
    uint32_t *corner_vertices, *triangle_corners;
    float *positions, *corner_uvs, *corner_normals;
} mesh;

typedef struct editor {
    const use *how;
    const wm_model *model;
    wm_import *import;
    wm_export *exporting;
    wm_arena arena;
    mesh *meshes;
    float *tags;
    wm_error *err;
} editor;

static wm_status import_mesh(editor *e, uint32_t surface)
{
    uint32_t vertices = wm_import_vertex_count(e->import, surface);
    uint32_t corners = 3 * wm_surface_triangle_count(e->model, surface);
    mesh *m = &e->meshes[surface];
    *m = (mesh){.vertex_count = vertices,
                .corner_count = corners,
                .marks = WM_NEW(&e->arena, int32_t, vertices),
                .corner_vertices = WM_NEW(&e->arena, uint32_t, corners),
                .triangle_corners = WM_NEW(&e->arena, uint32_t, corners),
                .positions = WM_NEW(&e->arena, float, (size_t)3 * vertices),
                .corner_uvs = WM_NEW(&e->arena, float, (size_t)2 * corners),
                .corner_normals = WM_NEW(&e->arena, float, (size_t)3 * corners)};
    if (e->arena.failed)
        return wm_out_of_memory(e->err);
    wm_status status = wm_import_mesh(e->import, surface, vertices, m->marks, m->positions, corners, m->corner_vertices,
                                      m->corner_uvs, m->corner_normals, e->err);
    promise_finite(m->positions, (size_t)3 * vertices);
    promise_finite(m->corner_uvs, (size_t)2 * corners);
    promise_finite(m->corner_normals, (size_t)3 * corners);
    for (uint32_t c = 0; c < corners && status == WM_OK; c++) {
        uint32_t next = c % 3 == 2 ? c - 2 : c + 1;
        PROMISE(m->corner_vertices[c] < vertices && m->corner_vertices[c] != m->corner_vertices[next]);
        m->triangle_corners[c] = c;
    }
    return status;
}

static wm_status import_all(editor *e)
{
    uint32_t surface_count = wm_model_surface_count(e->model);
    size_t tag_count = wm_model_tag_count(e->model), curve_floats = 7 * tag_count * wm_model_frame_count(e->model);
    e->meshes = WM_NEW(&e->arena, mesh, surface_count);
    e->tags = WM_NEW(&e->arena, float, 12 * tag_count);
    float *curves = WM_NEW(&e->arena, float, curve_floats);
    if (e->arena.failed)
        return wm_out_of_memory(e->err);
    wm_status status = wm_import_tag_curves(e->import, curves, curve_floats, e->err);
    promise_finite(curves, curve_floats);
    for (uint32_t s = 0; s < surface_count && status == WM_OK; s++)
        status = import_mesh(e, s);
    return must_succeed(status, e->err);
}

static wm_status add_all(editor *e)
{
    bool sourced = !e->how->forget_source;
    wm_status status = wm_export_create(sourced ? e->import : NULL, &e->exporting, e->err);
    for (uint32_t s = 0; s < wm_model_surface_count(e->model) && status == WM_OK; s++) {
        const mesh *m = &e->meshes[s];
        const char *name = wm_surface_name(e->model, s), *shader = wm_surface_shader(e->model, s);
        status = wm_export_add_mesh(e->exporting, name, name, sourced ? (int32_t)s : -1, m->vertex_count, m->marks,
                                    m->corner_count, m->corner_vertices, m->corner_uvs, m->corner_count / 3,
                                    m->triangle_corners, NULL, 1, &shader, e->err);
    }
    for (uint32_t t = 0; t < wm_model_tag_count(e->model) && status == WM_OK; t++) {
        const char *name = wm_tag_name(e->model, t);
        status = wm_export_add_tag(e->exporting, name, name, sourced ? (int32_t)t : -1, e->err);
    }
    return status;
}

static wm_status sample_mesh(editor *e, uint32_t surface, uint32_t frame)
{
    const mesh *m = &e->meshes[surface];
    size_t floats = (size_t)3 * m->vertex_count;
    wm_status status = wm_import_positions(e->import, surface, frame, 1, m->positions, floats, e->err);
    if (must_succeed(status, e->err) != WM_OK)
        return status;
    if (e->how->edit && floats > 0)
        m->positions[0] += 4.0f * (float)(frame % 3); /* within a delta's reach, and beyond it */
    status = wm_export_sample_mesh(e->exporting, surface, NULL, m->vertex_count, m->positions, m->corner_count,
                                   m->corner_normals, e->err);
    if (status != WM_OK || frame > 0 || !wm_export_uses_surface(e->exporting, surface, surface))
        return status;
    status = wm_export_reference_positions(e->exporting, surface, surface, m->positions, floats, e->err);
    if (status == WM_OK)
        status = wm_export_reference_normals(e->exporting, surface, surface, m->corner_normals,
                                             (size_t)3 * m->corner_count, e->err);
    return status;
}

static wm_status sample_frame(editor *e, uint32_t frame)
{
    size_t tag_floats = (size_t)12 * wm_model_tag_count(e->model);
    wm_status status = wm_export_begin_frame(e->exporting, (int32_t)frame, e->err);
    for (uint32_t s = 0; s < wm_model_surface_count(e->model) && status == WM_OK; s++)
        status = sample_mesh(e, s, frame);
    if (status == WM_OK)
        status = wm_model_tags(e->model, frame, 1, e->tags, tag_floats, e->err);
    return status == WM_OK ? wm_export_sample_tags(e->exporting, e->tags, tag_floats, e->err) : status;
}

wm_status use_in_editor(const use *how, const wm_model *model, wm_error *err)
{
    wm_format own = wm_model_format(model);
    wm_format format = how->format ? how->format : own == WM_FORMAT_MDC || own == WM_FORMAT_TAG ? own : WM_FORMAT_MD3;
    editor e = {.how = how, .model = model, .err = err};
    wm_model *made = NULL;
    wm_status status = wm_import_create(model, how->weld, &e.import, err);
    if (status == WM_OK)
        status = import_all(&e);
    if (status == WM_OK)
        status = add_all(&e);
    for (uint32_t f = 0; f < wm_model_frame_count(model) && status == WM_OK; f++)
        status = sample_frame(&e, f);
    if (status == WM_OK)
        status = wm_export_finish(e.exporting, format, how->engine, how->mdc_mode, 0, &made, err);
    wm_export_free(e.exporting);
    wm_import_free(e.import);
    wm_arena_free(&e.arena);
    return made ? check_and_free(made, err) : may_refuse(status, err);
}
