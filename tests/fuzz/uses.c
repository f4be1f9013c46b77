#include "uses.h"

#include "base/arena.h"
#include "base/error.h"

#include <string.h>

static void check_names(const wm_model *model)
{
    for (uint32_t s = 0; s < wm_model_surface_count(model); s++) {
        promise_printable(wm_surface_name(model, s));
        promise_printable(wm_surface_shader(model, s));
    }
    for (uint32_t t = 0; t < wm_model_tag_count(model); t++)
        promise_printable(wm_tag_name(model, t));
    for (uint32_t b = 0; b < wm_model_bone_count(model); b++) {
        promise_printable(wm_bone_name(model, b));
        PROMISE(wm_bone_parent(model, b) < (int32_t)wm_model_bone_count(model));
    }
    for (uint32_t w = 0; w < wm_model_warning_count(model); w++)
        promise_printable(wm_model_warning(model, w));
}

static wm_status check_surface(const wm_model *model, uint32_t surface, wm_error *err)
{
    size_t vertex_count = wm_surface_vertex_count(model, surface);
    size_t index_count = (size_t)3 * wm_surface_triangle_count(model, surface);
    wm_arena scratch = {0};
    uint32_t *indices = WM_NEW(&scratch, uint32_t, index_count);
    float *uvs = WM_NEW(&scratch, float, 2 * vertex_count);
    wm_status status = scratch.failed ? wm_out_of_memory(err) : WM_OK;
    if (status == WM_OK) {
        PROMISE(wm_surface_triangles(model, surface, indices, index_count, err) == WM_OK);
        PROMISE(wm_surface_uvs(model, surface, uvs, 2 * vertex_count, err) == WM_OK);
        promise_finite(uvs, 2 * vertex_count);
        for (size_t i = 0; i < index_count; i++)
            PROMISE(indices[i] < vertex_count);
    }
    wm_arena_free(&scratch);
    return status;
}

static wm_status check_frame(const wm_model *model, uint32_t frame, wm_error *err)
{
    size_t points = (size_t)3 * wm_model_vertex_count(model);
    size_t tags = (size_t)12 * wm_model_tag_count(model);
    size_t bones = (size_t)12 * wm_model_bone_count(model);
    size_t count = 2 * points + tags + bones;
    wm_arena scratch = {0};
    float *numbers = WM_NEW(&scratch, float, count);
    if (!numbers)
        return wm_out_of_memory(err);
    wm_status status = wm_model_vertices(model, frame, 1, numbers, numbers + points, points, err);
    if (status == WM_OK)
        status = wm_model_tags(model, frame, 1, numbers + 2 * points, tags, err);
    if (status == WM_OK)
        status = wm_model_bones(model, frame, 1, numbers + 2 * points + tags, bones, err);
    promise_finite(numbers, count);
    wm_arena_free(&scratch);
    return must_succeed(status, err);
}

static wm_status decode(const use *how, const wm_model *model, wm_error *err)
{
    check_names(model);
    wm_status status = WM_OK;
    for (uint32_t s = 0; s < wm_model_surface_count(model) && status == WM_OK; s++)
        status = check_surface(model, s, err);
    uint32_t frame_count = wm_model_frame_count(model);
    uint32_t step = how->some_frames && frame_count > 1 ? frame_count - 1 : 1;
    for (uint32_t f = 0; f < frame_count && status == WM_OK; f += step)
        status = check_frame(model, f, err);
    return status;
}

/* Whatever is written loads again, and comes back with the same bytes. */
static wm_status rewrite(const use *how, const wm_model *model, wm_error *err)
{
    (void)how;
    wm_buffer *first;
    wm_buffer *second = NULL;
    wm_model *again = NULL;
    wm_status status = wm_model_write(model, &first, err);
    if (status == WM_ERR_LIMIT)
        return may_refuse(status, err);
    if (status == WM_OK)
        status = wm_model_read(wm_buffer_data(first), wm_buffer_size(first), "written", &again, err);
    if (status == WM_OK)
        status = wm_model_write(again, &second, err);
    if (status == WM_OK)
        promise_bytes(second, wm_buffer_data(first), wm_buffer_size(first));
    wm_buffer_free(first);
    wm_buffer_free(second);
    wm_model_free(again);
    return must_succeed(status, err);
}

wm_status check_and_free(wm_model *made, wm_error *err)
{
    static const use briefly = {.some_frames = true};
    PROMISE(wm_model_encoding_error(made) >= 0);
    wm_status status = decode(&briefly, made, err);
    if (status == WM_OK)
        status = rewrite(&briefly, made, err);
    wm_model_free(made);
    return status;
}

static wm_status convert(const use *how, const wm_model *model, wm_error *err)
{
    const uint32_t frames[] = {wm_model_frame_count(model) - 1, 0};
    wm_model *made;
    wm_status status = wm_model_convert(model, how->format ? how->format : wm_model_format(model), how->engine,
                                        how->mdc_mode, how->some_frames ? frames : NULL, 2, &made, err);
    PROMISE((made != NULL) == (status == WM_OK));
    return made ? check_and_free(made, err) : may_refuse(status, err);
}

static uint32_t count_triangles(const wm_model *model)
{
    uint32_t count = 0;
    for (uint32_t s = 0; s < wm_model_surface_count(model); s++)
        count += wm_surface_triangle_count(model, s);
    return count;
}

static wm_status check_reduced(const wm_model *model, wm_status status, wm_model *made, wm_error *err)
{
    PROMISE((made != NULL) == (status == WM_OK));
    if (!made)
        return may_refuse(status, err);
    PROMISE(wm_model_frame_count(made) == wm_model_frame_count(model));
    PROMISE(wm_model_tag_count(made) == wm_model_tag_count(model));
    PROMISE(wm_model_surface_count(made) == wm_model_surface_count(model));
    PROMISE(count_triangles(made) <= count_triangles(model));
    for (uint32_t s = 0; s < wm_model_surface_count(model); s++)
        PROMISE(wm_surface_triangle_count(made, s) > 0 || wm_surface_triangle_count(model, s) == 0);
    return check_and_free(made, err);
}

static wm_status make_level(const use *how, const wm_model *model, wm_error *err)
{
    (void)how;
    wm_model *made;
    wm_status status = wm_model_level_of_detail(model, 2, &made, err);
    return check_reduced(model, status, made, err);
}

static wm_status reduce_fully(const use *how, const wm_model *model, wm_error *err)
{
    (void)how;
    wm_model *made;
    wm_status status = wm_model_reduce(model, 0, &made, err);
    return check_reduced(model, status, made, err);
}

static wm_status transform_and_rename(const use *how, const wm_model *model, wm_error *err)
{
    (void)how;
    static const float turned[12] = {1, 2, 3, 0, 1.5f, 0, -1.5f, 0, 0, 0, 0, 1.5f};
    wm_model *made;
    /* One way for each input keeps the fuzzer quick. */
    wm_status status = wm_model_vertex_count(model) % 2 ? wm_model_transform(model, turned, &made, err)
                                                        : wm_model_scale(model, 1.5f, &made, err);
    PROMISE((made != NULL) == (status == WM_OK));
    if (!made)
        return may_refuse(status, err);
    if (wm_model_surface_count(made) > 0) {
        status = must_succeed(wm_surface_set_shader(made, 0, "textures/new", err), err);
        PROMISE(status != WM_OK || strcmp(wm_surface_shader(made, 0), "textures/new") == 0);
    }
    if (status == WM_OK && wm_model_tag_count(made) > 0)
        status = must_succeed(wm_tag_set_name(made, 0, "tag_new", err), err);
    if (status == WM_OK)
        return check_and_free(made, err);
    wm_model_free(made);
    return status;
}

static wm_status pose_far_away(const wm_model *model, wm_poser *poser, wm_error *err)
{
    size_t points = (size_t)3 * wm_model_vertex_count(model);
    size_t tags = (size_t)12 * wm_model_tag_count(model);
    wm_arena scratch = {0};
    float *numbers = WM_NEW(&scratch, float, 2 * points + tags);
    wm_status status = scratch.failed ? wm_out_of_memory(err) : wm_poser_set_distance(poser, 900, 70, err);
    if (status == WM_OK)
        status = must_succeed(wm_poser_vertices(poser, numbers, numbers + points, points, err), err);
    if (status == WM_OK)
        status = must_succeed(wm_poser_tags(poser, numbers + 2 * points, tags, err), err);
    if (status == WM_OK)
        promise_finite(numbers, 2 * points + tags);
    for (uint32_t s = 0; s < wm_model_surface_count(model) && status == WM_OK; s++) {
        size_t room = (size_t)3 * wm_surface_triangle_count(model, s);
        uint32_t *indices = WM_NEW(&scratch, uint32_t, room);
        uint32_t count = 0;
        status = scratch.failed ? wm_out_of_memory(err) : wm_poser_triangles(poser, s, indices, room, &count, err);
        for (size_t i = 0; i < (size_t)3 * count && status == WM_OK; i++)
            PROMISE(indices[i] < wm_poser_vertex_count(poser, s));
    }
    wm_arena_free(&scratch);
    return status;
}

static wm_status pose_as_an_engine(const use *how, const wm_model *model, wm_error *err)
{
    wm_poser *poser;
    wm_status status = wm_poser_create(model, how->engine, &poser, err);
    if (status == WM_OK)
        status = wm_poser_set_frames(poser, WM_POSE_LEGS, 0, wm_model_frame_count(model) - 1, 0.3f, err);
    if (status == WM_OK && wm_model_bone_count(model) > 0)
        status = wm_poser_set_torso_angles(poser, 20, 30, 5, err);
    if (status == WM_OK)
        status = pose_far_away(model, poser, err);
    wm_poser_free(poser);
    return may_refuse(status, err);
}

static wm_status describe(const use *how, const wm_model *model, wm_error *err)
{
    (void)how;
    wm_buffer *json;
    wm_status status = wm_model_describe(model, &json, err);
    promise_clean_json(json);
    return must_succeed(status, err);
}

wm_status report_and_free(wm_findings *findings, wm_error *err)
{
    for (uint32_t f = 0; f < wm_findings_count(findings); f++)
        promise_printable(wm_finding_message(findings, f));
    wm_buffer *json;
    wm_status status = wm_findings_json(findings, "\xff\33", &json, err);
    promise_clean_json(json);
    wm_findings_free(findings);
    return must_succeed(status, err);
}

static wm_status compare_with_itself(const use *how, const wm_model *model, wm_error *err)
{
    (void)how;
    wm_findings *findings;
    wm_status status = wm_model_compare(model, model, -1, NULL, NULL, 0, &findings, err);
    for (uint32_t f = 0; findings && f < wm_findings_count(findings); f++)
        if (wm_finding_severity(findings, f) == WM_SEVERITY_ERROR)
            break_promise(wm_finding_message(findings, f), __FILE__, __LINE__);
    return findings ? report_and_free(findings, err) : may_refuse(status, err);
}

static wm_status check(const use *how, const wm_model *model, wm_error *err)
{
    wm_findings *findings;
    wm_status status = must_succeed(wm_model_check(model, how->engine, NULL, NULL, 0, &findings, err), err);
    return status == WM_OK ? report_and_free(findings, err) : status;
}

const use uses[] = {
    {"decode", decode, .some_frames = false},
    {"pose as an engine does", pose_as_an_engine, .engine = WM_ENGINE_ANY},
    {"rewrite", rewrite, .some_frames = false},
    {"describe", describe, .some_frames = false},
    {"compare", compare_with_itself, .some_frames = false},
    {"check", check, .engine = WM_ENGINE_ANY},
    {"cut to two frames", convert, .some_frames = true},
    {"convert to MD3", convert, .format = WM_FORMAT_MD3, .engine = WM_ENGINE_Q3},
    {"convert to standard MDC", convert, .format = WM_FORMAT_MDC, .mdc_mode = WM_MDC_STANDARD},
    {"convert to compact MDC", convert, .format = WM_FORMAT_MDC, .mdc_mode = WM_MDC_COMPACT, .engine = WM_ENGINE_ET},
    {"convert to exact MDC", convert, .format = WM_FORMAT_MDC, .mdc_mode = WM_MDC_EXACT, .some_frames = true},
    {"convert to MDS", convert, .format = WM_FORMAT_MDS, .engine = WM_ENGINE_RTCW_MP},
    {"convert to MDM", convert, .format = WM_FORMAT_MDM, .engine = WM_ENGINE_ET},
    {"convert to MDX", convert, .format = WM_FORMAT_MDX},
    {"convert to TAG", convert, .format = WM_FORMAT_TAG},
    {"make a level of detail", make_level, .some_frames = false},
    {"reduce as far as it goes", reduce_fully, .some_frames = false},
    {"transform and rename", transform_and_rename, .some_frames = false},
    {"import and export", use_in_editor, .edit = false},
    {"weld, edit and export MDC", use_in_editor, .format = WM_FORMAT_MDC, .weld = true, .edit = true},
    {"export MD3 with no source", use_in_editor, .format = WM_FORMAT_MD3, .forget_source = true},
    {"carry an edit", carry_an_edit, .weld = true},
    {"import and export the rig", use_in_editor, .format = WM_FORMAT_MDS},
    {"weld, edit and export MDM", use_in_editor, .format = WM_FORMAT_MDM, .weld = true, .edit = true},
};
const size_t use_count = WM_COUNT_OF(uses);

wm_status use_in_every_way(const wm_model *model, wm_error *err)
{
    wm_status status = WM_OK;
    for (size_t u = 0; u < use_count && status == WM_OK; u++)
        status = uses[u].run(&uses[u], model, err);
    return status;
}
