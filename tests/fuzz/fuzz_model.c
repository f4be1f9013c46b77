/* This is the fuzz target of one binary format. It is built once for each, with FUZZED set to the format's name. */
#include "made_files.h"
#include "uses.h"

#include "base/arena.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifndef FUZZED
#define FUZZED "md3"
#endif

/* Past this much work, one input would take the time of thousands. extremes.c has the large ones. */
enum { MOST_WORK = 20000 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static wm_model *made_model(wm_format format, uint32_t bone_count)
{
    recipe plan = small_recipe(format);
    plan.bones = bone_count;
    plan.weights = bone_count <= 4 ? 2 : 1; /* Random ties between many bones make the bind pose slow to find. */
    made_file file = make_file(plan);
    wm_model *model;
    PROMISE(wm_model_read(file.bytes, file.size, NULL, &model, NULL) == WM_OK);
    free(file.bytes);
    return model;
}

static uint64_t work_in(const wm_model *model)
{
    uint64_t items = 1 + wm_model_vertex_count(model) + wm_model_tag_count(model) + wm_model_bone_count(model);
    for (uint32_t s = 0; s < wm_model_surface_count(model); s++)
        items += 1 + wm_surface_triangle_count(model, s);
    return items * (wm_model_frame_count(model) + 1);
}

static void use_within_reason(const wm_model *model)
{
    wm_error err;
    if (work_in(model) <= MOST_WORK) {
        PROMISE(use_in_every_way(model, &err) == WM_OK);
        return;
    }
    wm_model *still;
    may_refuse(
        wm_model_convert(model, wm_model_format(model), WM_ENGINE_ANY, WM_MDC_AUTO, &(uint32_t){0}, 1, &still, &err),
        &err);
    if (still && work_in(still) <= MOST_WORK)
        PROMISE(use_in_every_way(still, &err) == WM_OK);
    wm_model_free(still);
}

/* An MDM and an MDX each need the other to be posed. */
static void use_with_partner(wm_model *model)
{
    wm_error err;
    bool is_mesh = wm_model_format(model) == WM_FORMAT_MDM;
    for (uint32_t bone_count = 8; bone_count <= 32; bone_count *= 4) {
        wm_model *partner =
            is_mesh ? made_model(WM_FORMAT_MDX, bone_count) : made_model(WM_FORMAT_MDM, wm_model_bone_count(model));
        wm_model *mdm = is_mesh ? model : partner;
        wm_status status = wm_model_set_skeleton(mdm, is_mesh ? partner : model, &err);
        may_refuse(status, &err);
        if (status == WM_OK)
            use_within_reason(mdm);
        wm_model_free(partner);
        if (status == WM_OK)
            return;
    }
}

/* Whatever loads is written back with the same bytes, also after a conversion to its own format. */
static void promise_same_bytes(const wm_model *model, const uint8_t *data, size_t size)
{
    wm_buffer *written;
    PROMISE(wm_model_write(model, &written, NULL) == WM_OK);
    promise_bytes(written, data, size);
    wm_buffer_free(written);
}

static void promise_round_trips(const wm_model *model, const uint8_t *data, size_t size)
{
    promise_same_bytes(model, data, size);
    if (work_in(model) > MOST_WORK)
        return;
    wm_model *copy;
    PROMISE(wm_model_convert(model, wm_model_format(model), WM_ENGINE_ANY, WM_MDC_AUTO, NULL, 0, &copy, NULL) == WM_OK);
    promise_same_bytes(copy, data, size);
    wm_model_free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    wm_error err;
    wm_model *model;
    wm_status status = wm_model_read(data, size, "input", &model, &err);
    PROMISE(may_refuse(status, &err) == WM_OK && (model != NULL) == (status == WM_OK));
    wm_format format = wm_format_named(FUZZED);
    if (model && wm_model_format(model) == format) {
        promise_round_trips(model, data, size);
        use_within_reason(model);
        if (format == WM_FORMAT_MDM || format == WM_FORMAT_MDX)
            use_with_partner(model);
    }
    wm_model_free(model);
    return 0;
}

/* Changing bytes seldom changes a count and every offset with it, or hits on an awkward float, so this does both. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    static const float awkward[] = {0,     -0.0f, 1,     -1,    1e-45f,   1e-30f, 1e-10f,  511.99f,
                                    512,   -512,  1000,  -1000, 1e7f,     -1e7f,  3.4e38f, -3.4e38f,
                                    1e20f, 0.5f,  1e-4f, 1e4f,  INFINITY, NAN};
    uint32_t random = seed;
    uint32_t choice = random_below(&random, 100);
    if (choice < 20 && size >= 4) {
        size_t at = (size_t)4 * random_below(&random, (uint32_t)(size / 4));
        for (uint32_t run = 1 + random_below(&random, 3); run > 0 && at + 4 <= size; run--, at += 4)
            memcpy(data + at, &awkward[random_below(&random, WM_COUNT_OF(awkward))], 4);
        return size;
    }
    if (choice > 20)
        return LLVMFuzzerMutate(data, size, max_size);

    recipe plan = random_recipe(wm_format_named(FUZZED), seed);
    if (random_below(&random, 30) == 0) { /* This surface must be split. */
        plan.surfaces = plan.frames = plan.weights = 1;
        plan.vertices = 1030;
        plan.triangles = 400;
    }
    made_file file = make_file(plan);
    size = file.size < max_size ? file.size : max_size;
    memcpy(data, file.bytes, size);
    free(file.bytes);
    return size;
}
