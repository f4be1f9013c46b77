#include "support.h"

#include "base/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void assert_contains(const char *text, const char *words)
{
    if (!strstr(text, words))
        fail_msg("\"%s\" lacks \"%s\"", text, words);
}

bool has_warning(const wm_model *model, const char *words)
{
    for (uint32_t w = 0; w < wm_model_warning_count(model); w++)
        if (strstr(wm_model_warning(model, w), words))
            return true;
    return false;
}

static void assert_finite(const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_true(isfinite(numbers[i]));
}

static void assert_valid_triangles(const wm_model *model, uint32_t surface)
{
    size_t count = (size_t)3 * wm_surface_triangle_count(model, surface);
    uint32_t *indices = calloc(count + 1, sizeof *indices);
    assert_ok(wm_surface_triangles(model, surface, indices, count, &err));
    for (size_t i = 0; i < count; i++)
        assert_true(indices[i] < wm_surface_vertex_count(model, surface));
    free(indices);
}

void assert_valid(const wm_model *model)
{
    size_t vertex_floats = (size_t)3 * wm_model_vertex_count(model);
    size_t tag_floats = (size_t)12 * wm_model_tag_count(model);
    size_t count = 2 * vertex_floats + tag_floats;
    float *numbers = calloc(count + 1, sizeof *numbers);
    for (uint32_t s = 0; s < wm_model_surface_count(model); s++) {
        assert_valid_triangles(model, s);
        assert_ok(wm_surface_uvs(model, s, numbers, count, &err));
        assert_finite(numbers, count);
    }
    for (uint32_t f = 0; f < wm_model_frame_count(model); f++) {
        assert_ok(wm_model_vertices(model, f, 1, numbers, numbers + vertex_floats, vertex_floats, &err));
        assert_ok(wm_model_tags(model, f, 1, numbers + 2 * vertex_floats, tag_floats, &err));
        assert_finite(numbers, count);
    }
    free(numbers);
}

void assert_same_bytes(const wm_model *a, const wm_model *b)
{
    wm_buffer *left, *right;
    assert_ok(wm_model_write(a, &left, &err));
    assert_ok(wm_model_write(b, &right, &err));
    assert_int_equal(wm_buffer_size(left), wm_buffer_size(right));
    assert_memory_equal(wm_buffer_data(left), wm_buffer_data(right), wm_buffer_size(left));
    wm_buffer_free(left);
    wm_buffer_free(right);
}

wm_model *load_model(const char *path)
{
    wm_model *model;
    assert_ok(wm_model_load(path, &model, &err));
    assert_valid(model);
    return model;
}

wm_model *converted(const wm_model *model, wm_format format, wm_mdc_mode mode)
{
    wm_model *made;
    assert_ok(wm_model_convert(model, format, WM_ENGINE_ANY, mode, NULL, 0, &made, &err));
    assert_valid(made);
    return made;
}

wm_model *reread(const wm_model *model)
{
    wm_buffer *bytes;
    wm_model *again;
    assert_ok(wm_model_write(model, &bytes, &err));
    assert_ok(wm_model_read(wm_buffer_data(bytes), wm_buffer_size(bytes), "reread", &again, &err));
    wm_buffer_free(bytes);
    assert_valid(again);
    return again;
}

wm_buffer *file_bytes(const char *path)
{
    wm_buffer *bytes;
    assert_ok(wm_file_read(path, &bytes, &err));
    return bytes;
}
