/* This is the least that an editor does: it imports a model, perhaps moves a vertex, and exports what it holds. */
#include "uses.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/maths.h"
#include "model/vocabulary.h"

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
    wm_transform *rests, *axes; /* Each bone has one of each. */
    int32_t *parents;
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
    size_t tag_count = wm_model_tag_count(e->model);
    size_t curve_floats = 7 * tag_count * wm_model_frame_count(e->model);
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
        const char *name = wm_surface_name(e->model, s);
        const char *shader = wm_surface_shader(e->model, s);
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
    bool at_rest = wm_format_is_skeletal(e->how->format);
    wm_status status =
        at_rest ? WM_OK : wm_import_positions(e->import, surface, frame, 1, m->positions, floats, e->err);
    if (must_succeed(status, e->err) != WM_OK)
        return status;
    if (e->how->edit && floats > 0)
        /* The move is within a delta's reach in some frames, and beyond it in others. */
        m->positions[0] += 4.0f * (float)((frame + 1) % 3);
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
    wm_transform *tags = (wm_transform *)e->tags;
    for (uint32_t t = 0; t < wm_model_tag_count(e->model) && status == WM_OK; t++)
        tags[t] = wm_nearest_rotation(&tags[t]); /* An editor's tags have no shear. */
    return status == WM_OK ? wm_export_sample_tags(e->exporting, e->tags, tag_floats, e->err) : status;
}

/* ---- Skeletons ---- */

static wm_status import_skeleton(editor *e)
{
    uint32_t count = wm_model_bone_count(e->model);
    size_t curve_floats = (size_t)7 * count * wm_model_frame_count(e->model);
    e->rests = WM_NEW(&e->arena, wm_transform, count);
    e->axes = WM_NEW(&e->arena, wm_transform, count);
    e->parents = WM_NEW(&e->arena, int32_t, count);
    int32_t *editor_parents = WM_NEW(&e->arena, int32_t, count);
    float *lengths = WM_NEW(&e->arena, float, count);
    float *curves = WM_NEW(&e->arena, float, curve_floats);
    float distance = 0;
    if (e->arena.failed)
        return wm_out_of_memory(e->err);
    for (uint32_t b = 0; b < count; b++)
        e->parents[b] = wm_bone_parent(e->model, b);
    float *rests = (float *)e->rests;
    float *axes = (float *)e->axes;
    wm_status status = wm_import_rests(e->import, count, rests, lengths, e->err);
    if (status == WM_OK)
        status = wm_import_mirror_rolls(e->import, count, rests, e->err);
    if (status == WM_OK)
        status = wm_import_parents(e->import, count, editor_parents, e->err);
    wm_buffer *sided_names = NULL;
    if (status == WM_OK)
        status = wm_import_sided_names(e->import, &sided_names, e->err);
    wm_buffer_free(sided_names);
    if (status == WM_OK)
        status = wm_import_bone_axes(e->import, count, rests, axes, e->err);
    if (status == WM_OK)
        status = wm_model_bone_curves(e->model, count, e->parents, rests, axes, curves, curve_floats, e->err);
    if (status == WM_OK)
        status = wm_import_skinning_error(e->import, &distance, e->err);
    promise_finite(rests, (size_t)12 * count);
    promise_finite(lengths, count);
    promise_finite(curves, curve_floats);
    promise_finite(&distance, 1);
    return status;
}

static wm_status set_skeleton(editor *e)
{
    uint32_t count = wm_model_bone_count(e->model);
    const char **names = WM_NEW(&e->arena, const char *, count);
    int32_t *sources = WM_NEW(&e->arena, int32_t, count);
    uint32_t *flags = WM_NEW(&e->arena, uint32_t, count);
    float *torso_weights = WM_NEW(&e->arena, float, count);
    if (e->arena.failed)
        return wm_out_of_memory(e->err);
    for (uint32_t b = 0; b < count; b++) {
        names[b] = wm_bone_name(e->model, b);
        sources[b] = (int32_t)b;
        flags[b] = b == wm_model_torso_parent(e->model) ? WM_BONE_TORSO_PARENT : 0;
        torso_weights[b] = wm_bone_torso_weight(e->model, b);
    }
    return wm_export_set_skeleton(e->exporting, e->model, NULL, count, names, e->parents, sources, flags, torso_weights,
                                  (float *)e->rests, (float *)e->axes, e->err);
}

static wm_status pass_weights(editor *e, uint32_t surface)
{
    uint32_t count = wm_import_weight_count(e->import, surface);
    uint32_t *vertices = WM_NEW(&e->arena, uint32_t, count);
    uint32_t *bones = WM_NEW(&e->arena, uint32_t, count);
    float *weights = WM_NEW(&e->arena, float, count);
    if (e->arena.failed)
        return wm_out_of_memory(e->err);
    wm_status status = wm_import_weights(e->import, surface, count, vertices, bones, weights, e->err);
    if (must_succeed(status, e->err) != WM_OK)
        return status;
    for (uint32_t w = 0; w < count; w++)
        PROMISE(vertices[w] < e->meshes[surface].vertex_count && bones[w] < wm_model_bone_count(e->model) &&
                weights[w] >= 0 && weights[w] <= 1);
    return wm_export_set_weights(e->exporting, surface, count, vertices, bones, weights, e->err);
}

static wm_status sample_pose(editor *e, uint32_t frame, wm_transform *poses)
{
    uint32_t bone_count = wm_model_bone_count(e->model);
    uint32_t tag_count = wm_model_tag_count(e->model);
    wm_status status = wm_model_bones(e->model, frame, 1, (float *)poses, (size_t)12 * bone_count, e->err);
    if (status == WM_OK)
        status = wm_model_tags(e->model, frame, 1, e->tags, (size_t)12 * tag_count, e->err);
    if (status != WM_OK)
        return status;
    for (uint32_t b = 0; b < bone_count; b++) {
        wm_transform from_axes = wm_invert_rigid(&e->axes[b]);
        poses[b] = wm_compose(&poses[b], &from_axes);
    }
    if (e->how->edit)
        poses[bone_count - 1].origin.z += (float)(frame % 2);
    return wm_export_sample_pose(e->exporting, (int32_t)frame, NULL, bone_count, (float *)poses, tag_count, e->tags,
                                 e->err);
}

static wm_status sample_rig(editor *e)
{
    uint32_t surface_count = wm_model_surface_count(e->model);
    uint32_t tag_count = wm_model_tag_count(e->model);
    wm_transform *poses = WM_NEW(&e->arena, wm_transform, wm_model_bone_count(e->model));
    int32_t *tag_bones = WM_NEW(&e->arena, int32_t, tag_count);
    if (e->arena.failed)
        return wm_out_of_memory(e->err);
    wm_status status = import_skeleton(e);
    if (status == WM_OK)
        status = wm_import_tag_bones(e->import, tag_count, tag_bones, e->tags, e->err);
    if (status == WM_OK)
        status = wm_export_begin_frame(e->exporting, 0, e->err);
    for (uint32_t s = 0; s < surface_count && status == WM_OK; s++)
        status = sample_mesh(e, s, 0);
    if (status == WM_OK)
        status = set_skeleton(e);
    for (uint32_t s = 0; s < surface_count && status == WM_OK; s++)
        status = pass_weights(e, s);
    for (uint32_t t = 0; t < tag_count && status == WM_OK; t++)
        if (tag_bones[t] >= 0)
            status = wm_export_set_tag_bone(e->exporting, t, (uint32_t)tag_bones[t], e->err);
    for (uint32_t f = 0; f < wm_model_frame_count(e->model) && status == WM_OK; f++)
        status = sample_pose(e, f, poses);
    return status;
}

/* ---- Carrying an edit ---- */

static wm_status carry_in_first_surface(editor *e)
{
    const mesh *m = e->meshes;
    uint32_t frame_count = wm_model_frame_count(e->model);
    uint32_t frame = 0;
    uint32_t carried_count;
    size_t floats = (size_t)3 * m->vertex_count * frame_count;
    float *positions = WM_NEW(&e->arena, float, floats);
    uint32_t *edges = WM_NEW(&e->arena, uint32_t, (size_t)2 * m->corner_count);
    if (e->arena.failed)
        return wm_out_of_memory(e->err);
    for (size_t c = 0; c < m->corner_count; c++) {
        edges[2 * c] = m->corner_vertices[c];
        edges[2 * c + 1] = m->corner_vertices[c % 3 == 2 ? c - 2 : c + 1];
    }
    wm_status status = wm_import_positions(e->import, 0, 0, frame_count, positions, floats, e->err);
    if (status != WM_OK || floats == 0)
        return status;
    positions[0] += 4;
    status = wm_import_carry_edit(e->import, m->vertex_count, m->marks, m->corner_count, edges, positions, floats,
                                  &frame, &carried_count, e->err);
    promise_finite(positions, floats);
    return status;
}

wm_status carry_an_edit(const use *how, const wm_model *model, wm_error *err)
{
    if (wm_model_surface_count(model) == 0 || wm_format_is_skeletal(wm_model_format(model)))
        return WM_OK;
    editor e = {.how = how, .model = model, .err = err};
    wm_status status = wm_import_create(model, how->weld, &e.import, err);
    if (status == WM_OK)
        status = import_all(&e);
    if (status == WM_OK)
        status = carry_in_first_surface(&e);
    wm_import_free(e.import);
    wm_arena_free(&e.arena);
    return may_refuse(status, err);
}

/* ---- The whole job ---- */

static wm_status promise_same_file(const wm_model *imported, const wm_model *exported, wm_error *err)
{
    wm_buffer *before;
    wm_buffer *after = NULL;
    wm_status status = wm_model_write(imported, &before, err);
    if (status == WM_OK)
        status = wm_model_write(exported, &after, err);
    if (status == WM_OK)
        promise_bytes(after, wm_buffer_data(before), wm_buffer_size(before));
    wm_buffer_free(before);
    wm_buffer_free(after);
    return status;
}

wm_status use_in_editor(const use *how, const wm_model *model, wm_error *err)
{
    wm_format own = wm_model_format(model);
    wm_format nearest = own == WM_FORMAT_MDC || own == WM_FORMAT_TAG ? own : WM_FORMAT_MD3;
    wm_format format = how->format ? how->format : nearest;
    bool rigged = wm_format_is_skeletal(format);
    if (rigged && wm_model_bone_count(model) == 0)
        return WM_OK;
    editor e = {.how = how, .model = model, .err = err};
    wm_model *made = NULL;
    wm_rest rest = wm_model_frame_count(model) % 3;
    wm_status status = wm_import_create_in_pose(model, how->weld, rest, &e.import, err);
    if (status == WM_ERR_DOES_NOT_FIT) /* Only a human figure has a T pose. */
        status = wm_import_create_in_pose(model, how->weld, WM_REST_BIND, &e.import, err);
    if (status == WM_OK)
        status = import_all(&e);
    if (status == WM_OK)
        status = add_all(&e);
    if (status == WM_OK && rigged)
        status = sample_rig(&e);
    for (uint32_t f = 0; !rigged && f < wm_model_frame_count(model) && status == WM_OK; f++)
        status = sample_frame(&e, f);
    if (status == WM_OK)
        status = wm_export_finish(e.exporting, format, how->engine, how->mdc_mode, 0, &made, err);
    wm_export_free(e.exporting);
    wm_import_free(e.import);
    wm_arena_free(&e.arena);
    bool is_untouched = format == own && !rigged && !how->edit && !how->forget_source;
    if (made && is_untouched)
        status = promise_same_file(model, made, err);
    if (status == WM_OK)
        return check_and_free(made, err);
    wm_model_free(made);
    return may_refuse(status, err);
}
