/* Tries every truncation of each sample, and makes every allocation fail in turn. */
#include "../fuzz/uses.h"
#include "reading.h"

#include "base/arena.h"
#include "base/error.h"

#include <stdlib.h>

static const char *const samples[] = {SAMPLE_RIFLE, SAMPLE_HEAD, SAMPLE_BODY, SAMPLE_MDM, SAMPLE_MDX, SAMPLE_TAG};

/* The two large samples would take a minute here, so tests/fuzz/limits.c cuts them, without a sanitizer. */
static void every_truncation_of_a_small_sample_is_refused(void **state)
{
    (void)state;
    for (size_t i = 0; i < WM_COUNT_OF(samples); i++) {
        made_file file = file_at(samples[i]);
        if (file.size < 30000)
            assert_every_truncation_is_refused(file);
        else
            free(file.bytes);
    }
    for (wm_format format = WM_FORMAT_MD3; format <= WM_FORMAT_TAG; format++)
        assert_every_truncation_is_refused(make_file(small_recipe(format)));
}

static void any_byte_changed_gives_a_refusal_or_a_valid_model(void **state)
{
    (void)state;
    for (wm_format format = WM_FORMAT_MD3; format <= WM_FORMAT_TAG; format++) {
        made_file file = make_file(small_recipe(format));
        for (size_t at = 0; at < file.size; at++)
            for (const char *flip = "\x01\x80\xff"; *flip; flip++) {
                wm_error err;
                wm_model *model;
                file.bytes[at] ^= (uint8_t)*flip;
                assert_int_equal(may_refuse(read_exactly(file.bytes, file.size, &model, &err), &err), WM_OK);
                file.bytes[at] ^= (uint8_t)*flip;
                if (model)
                    assert_valid(model);
                wm_model_free(model);
            }
        free(file.bytes);
    }
}

static wm_status load(const void *path, wm_error *err)
{
    wm_model *model;
    wm_model *mdx = NULL;
    wm_status status = wm_model_load(path, &model, err);
    if (wm_format_of_path(path) == WM_FORMAT_MDM && status == WM_OK)
        status = wm_model_load(SAMPLE_MDX, &mdx, err);
    if (mdx)
        status = wm_model_set_skeleton(model, mdx, err);
    wm_model_free(model);
    wm_model_free(mdx);
    return status;
}

static void loading_survives_any_allocation_failing(void **state)
{
    (void)state;
    for (size_t i = 0; i < WM_COUNT_OF(samples); i++)
        assert_survives_any_allocation_failing(load, samples[i]);
}

typedef struct job {
    const use *how;
    const wm_model *model;
} job;

static wm_status run_job(const void *context, wm_error *err)
{
    const job *j = context;
    wm_arena scratch = {0};
    bool has_memory = WM_NEW(&scratch, char, 1); /* A use that is refused outright allocates nothing. */
    wm_arena_free(&scratch);
    return has_memory ? j->how->run(j->how, j->model, err) : wm_out_of_memory(err);
}

static void sweep_every_use(wm_model *model)
{
    for (size_t u = 0; u < use_count; u++)
        assert_survives_any_allocation_failing(run_job, &(job){&uses[u], model});
    wm_model_free(model);
}

static wm_model *posed(wm_model *model, wm_model *mdx)
{
    if (wm_model_format(model) == WM_FORMAT_MDM)
        assert_ok(wm_model_set_skeleton(model, mdx, &err));
    wm_model_free(mdx);
    return model;
}

/* Each failure runs the use again up to that point, so the samples are cut to three frames. */
static void using_a_sample_survives_any_allocation_failing(void **state)
{
    (void)state;
    for (size_t i = 0; i < WM_COUNT_OF(samples); i++) {
        wm_model *whole = posed(load_model(samples[i]), load_model(SAMPLE_MDX));
        wm_model *cut;
        uint32_t count = wm_model_frame_count(whole);
        uint32_t frames[] = {0, count / 4, count / 2};
        assert_ok(wm_model_convert(whole, wm_model_format(whole), WM_ENGINE_ANY, WM_MDC_AUTO, frames, count > 1 ? 3 : 1,
                                   &cut, &err));
        wm_model_free(whole);
        sweep_every_use(cut);
    }
}

static void splitting_a_surface_survives_any_allocation_failing(void **state)
{
    (void)state;
    for (wm_format format = WM_FORMAT_MDC; format <= WM_FORMAT_MDS; format++) {
        recipe plan = small_recipe(format);
        plan.surfaces = plan.weights = 1;
        plan.triangles = 2100;
        plan.vertices = 50;
        wm_model *model = read_made(make_file(plan));
        for (size_t u = 0; u < use_count; u++)
            if (uses[u].engine != WM_ENGINE_ANY)
                assert_survives_any_allocation_failing(run_job, &(job){&uses[u], model});
        wm_model_free(model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_of_a_small_sample_is_refused),
        cmocka_unit_test(any_byte_changed_gives_a_refusal_or_a_valid_model),
        cmocka_unit_test(loading_survives_any_allocation_failing),
        cmocka_unit_test(using_a_sample_survives_any_allocation_failing),
        cmocka_unit_test(splitting_a_surface_survives_any_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
