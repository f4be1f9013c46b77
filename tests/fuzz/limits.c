/* Tests the limits with 1 GB of memory. A sanitizer needs far more address space than that, so this is built
 * without. */
#include "extremes.h"
#include "reading.h"
#include "uses.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void a_file_at_a_limit_loads_and_is_written_back(void **state)
{
    (void)state;
    for (const extreme *file = extremes; file < extremes + extreme_count; file++) {
        made_file made = make_file(file->plan);
        wm_model *model;
        assert_ok(wm_model_read(made.bytes, made.size, file->name, &model, &err));
        free(made.bytes);
        assert_ok(check_and_free(model, &err));
    }
}

static void one_more_is_refused_by_the_reader(void **state)
{
    (void)state;
    for (const extreme *file = extremes; file < extremes + extreme_count; file++) {
        recipe plan = file->plan;
        ++*(uint32_t *)((char *)&plan + file->limited_count);
        made_file made = make_file(plan);
        char words[100];
        snprintf(words, sizeof words, " %s, and the limit is ", file->limit);
        wm_model *model;
        assert_refused(wm_model_read(made.bytes, made.size, file->name, &model, &err), WM_ERR_LIMIT, words);
        free(made.bytes);
    }
}

static void a_small_mdc_that_names_gigabytes_of_animation_is_refused(void **state)
{
    (void)state;
    made_file file = make_file((recipe){WM_FORMAT_MDC, .frames = 32767, .surfaces = 1, .vertices = 30000, .bases = 1});
    assert_true(file.size < 3000000);
    wm_model *model;
    assert_refused(wm_model_read(file.bytes, file.size, NULL, &model, &err), WM_ERR_LIMIT,
                   "the model has 983010000 vertices over all its frames, and the limit is 16777216");
    free(file.bytes);
}

static void baking_more_than_an_md3_may_hold_is_refused(void **state)
{
    (void)state;
    made_file file =
        make_file((recipe){WM_FORMAT_MDS, .frames = 16384, .surfaces = 1, .bones = 1, .vertices = 16384, .weights = 1});
    wm_model *model, *baked;
    assert_ok(wm_model_read(file.bytes, file.size, NULL, &model, &err));
    for (wm_format format = WM_FORMAT_MD3; format <= WM_FORMAT_MDC; format++)
        assert_refused(wm_model_convert(model, format, WM_ENGINE_ANY, WM_MDC_AUTO, NULL, 0, &baked, &err), WM_ERR_LIMIT,
                       "vertices over all its frames");
    wm_model_free(model);
    free(file.bytes);
}

static void an_mdm_and_an_mdx_that_are_too_much_together_are_refused(void **state)
{
    (void)state;
    wm_model *mdm = read_made(make_file((recipe){WM_FORMAT_MDM, .surfaces = 1024, .bones = 1}));
    wm_model *mdx = read_made(make_file((recipe){WM_FORMAT_MDX, .frames = 513, .bones = 128}));
    assert_refused(wm_model_set_skeleton(mdm, mdx, &err), WM_ERR_LIMIT, "bones over all its surfaces and frames");
    wm_model_free(mdx);
    wm_model_free(mdm);
}

static void repeated_triangles_count_towards_what_an_editor_must_hold(void **state)
{
    (void)state;
    wm_model *model = read_made(make_file(
        (recipe){WM_FORMAT_MDC, .frames = 4096, .surfaces = 1, .vertices = 3, .triangles = 8192, .bases = 1}));
    wm_import *import;
    assert_refused(wm_import_create(model, 0, &import, &err), WM_ERR_LIMIT, "repeated triangles");
    wm_model_free(model);
}

static void exporting_many_surfaces_takes_memory_in_proportion(void **state)
{
    (void)state;
    wm_model *model =
        read_made(make_file((recipe){WM_FORMAT_MD3, .frames = 1, .surfaces = 2048, .vertices = 100, .triangles = 1}));
    assert_ok(use_in_editor(&(use){0}, model, &err));
    wm_model_free(model);
}

static void a_huge_file_is_refused_unread(void **state)
{
    (void)state;
    char path[] = "build/huge-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(ftruncate(file, (off_t)5 << 30), 0); /* The file is a hole, which takes no room. */
    wm_model *model;
    assert_refused(wm_model_load(path, &model, &err), WM_ERR_LIMIT, "the file has 5120 MiB, and the limit is 128 MiB");
    assert_int_equal(close(file) | unlink(path), 0);
}

static void every_truncation_of_a_large_sample_is_refused(void **state)
{
    (void)state;
    assert_every_truncation_is_refused(file_at(SAMPLE_BODY));
    assert_every_truncation_is_refused(file_at(SAMPLE_MDM));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_at_a_limit_loads_and_is_written_back),
        cmocka_unit_test(one_more_is_refused_by_the_reader),
        cmocka_unit_test(a_small_mdc_that_names_gigabytes_of_animation_is_refused),
        cmocka_unit_test(baking_more_than_an_md3_may_hold_is_refused),
        cmocka_unit_test(an_mdm_and_an_mdx_that_are_too_much_together_are_refused),
        cmocka_unit_test(repeated_triangles_count_towards_what_an_editor_must_hold),
        cmocka_unit_test(exporting_many_surfaces_takes_memory_in_proportion),
        cmocka_unit_test(a_huge_file_is_refused_unread),
        cmocka_unit_test(every_truncation_of_a_large_sample_is_refused),
    };
    cap_memory();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
