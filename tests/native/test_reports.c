/* Describing, comparing and checking, through the public calls. */
#include "support.h"

#include "base/json.h"
#include "wolfmodel.h"

#include <math.h>
#include <string.h>

typedef struct subject {
    wm_model *model, *other;
    const char *path;
} subject;

static void json_is_valid_for_any_bytes_and_numbers(void **state)
{
    (void)state;
    wm_json json = {0};
    wm_json_node *list = wm_json_array(&json, NULL, NULL);
    wm_json_text(&json, list, NULL, "\"\\\x1b\xff\xc3\xa9");
    wm_json_text(&json, list, NULL, NULL);
    wm_json_float(&json, list, NULL, 0.1f);
    wm_json_float(&json, list, NULL, NAN);
    wm_json_integer(&json, list, NULL, 5000000000);
    wm_buffer *text;
    assert_ok(wm_json_finish(&json, &text, &err));
    assert_string_equal(wm_buffer_data(text), "[\"\\\"\\\\\\\\x1b\\\\xff\xc3\xa9\", null, 0.1, null, 5000000000]");
    wm_buffer_free(text);
}

static void printable_text_stops_at_a_whole_character(void **state)
{
    (void)state;
    char text[7] = "kept";
    wm_make_printable("a", text, 0);
    assert_string_equal(text, "kept");
    wm_make_printable("a\n\xc3\xa9", text, sizeof text);
    assert_string_equal(text, "a\\x0a");
}

static void comparing_fills_only_the_measures_asked_for(void **state)
{
    (void)state;
    wm_model *body = load_model(SAMPLE_BODY), *baked = converted(body, WM_FORMAT_MD3, WM_MDC_AUTO);
    float largest[2] = {-1, -1}, tolerances[2] = {-1, -1};
    wm_findings *findings;
    assert_ok(wm_model_compare(body, baked, 0.001f, largest, tolerances, 1, &findings, &err));
    assert_float_equal(largest[0], wm_model_encoding_error(baked), 1e-5);
    assert_float_equal(tolerances[0], 0.001f, 0);
    assert_true(largest[1] == -1 && tolerances[1] == -1);

    assert_int_equal(wm_findings_count(findings), 1);
    assert_int_equal(wm_finding_severity(findings, 0), WM_SEVERITY_ERROR);
    assert_string_equal(wm_finding_rule(findings, 0), "position");
    assert_int_equal(wm_finding_severity(findings, 1), 0);
    assert_string_equal(wm_finding_rule(findings, 1), "");
    assert_string_equal(wm_finding_message(findings, 1), "");
    wm_findings_free(findings);
    wm_model_free(body);
    wm_model_free(baked);
}

static void any_two_formats_compare_and_only_like_ones_are_the_same(void **state)
{
    (void)state;
    const char *paths[] = {SAMPLE_BODY, SAMPLE_HEAD, SAMPLE_RIFLE, SAMPLE_MDX};
    for (int a = 0; a < 4; a++)
        for (int b = 0; b < 4; b++) {
            wm_model *left = load_model(paths[a]), *right = load_model(paths[b]);
            wm_findings *findings;
            assert_ok(wm_model_compare(left, right, 0, NULL, NULL, 0, &findings, &err));
            assert_int_equal(wm_findings_count(findings) == 0, a == b);
            wm_findings_free(findings);
            wm_model_free(left);
            wm_model_free(right);
        }
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    wm_model *mdm = load_model(SAMPLE_MDM), *body = load_model(SAMPLE_BODY);
    wm_findings *findings;
    assert_refused(wm_model_compare(body, mdm, -1, NULL, NULL, 0, &findings, &err), WM_ERR_ARGUMENT, "MDX");
    assert_refused(wm_model_compare(mdm, body, -1, NULL, NULL, 0, &findings, &err), WM_ERR_ARGUMENT, "MDX");
    assert_refused(wm_model_compare(body, body, NAN, NULL, NULL, 0, &findings, &err), WM_ERR_ARGUMENT, "tolerance");
    assert_refused(wm_model_check(body, 99, NULL, NULL, 0, &findings, &err), WM_ERR_ARGUMENT, "engine");
    assert_null(findings);
    wm_model_free(mdm);
    wm_model_free(body);
}

static wm_status finish_with_json(wm_status status, wm_findings *findings, wm_error *err)
{
    wm_buffer *json = NULL;
    if (status == WM_OK)
        status = wm_findings_json(findings, "path", &json, err);
    wm_buffer_free(json);
    wm_findings_free(findings);
    return status;
}

static wm_status describe_and_compare(const void *context, wm_error *err)
{
    const subject *s = context;
    wm_buffer *json;
    wm_findings *findings = NULL;
    wm_status status = wm_model_describe(s->model, &json, err);
    wm_buffer_free(json);
    if (status == WM_OK)
        status = wm_model_compare(s->model, s->other, -1, NULL, NULL, 0, &findings, err);
    return finish_with_json(status, findings, err);
}

static wm_status report_failure(const void *context, wm_error *err)
{
    wm_findings *findings;
    wm_status status = wm_findings_of_failure(context, &findings, err);
    return finish_with_json(status, findings, err);
}

static wm_status check_in_game(const void *context, wm_error *err)
{
    const subject *s = context;
    wm_game *game;
    wm_findings *findings = NULL;
    wm_status status = wm_game_open("sample_models/main", "sample_models/etmain", NULL, WM_ENGINE_ANY, &game, err);
    if (status == WM_OK)
        status = wm_model_check(s->model, WM_ENGINE_ANY, game, s->path, WM_CHECK_TEXTURES, &findings, err);
    wm_game_free(game);
    return finish_with_json(status, findings, err);
}

/* The second game finds the folders, the skins and the shaders in the cache. */
static wm_status check_twice_through_cache(const void *context, wm_error *err)
{
    const subject *s = context;
    wm_cache *cache;
    wm_status status = wm_cache_create(&cache, err);
    for (int turn = 0; turn < 2 && status == WM_OK; turn++) {
        wm_game *game;
        wm_findings *findings = NULL;
        status = wm_cache_open_game(cache, "sample_models/main", NULL, NULL, WM_ENGINE_ANY, &game, err);
        if (status == WM_OK)
            status = wm_model_check(s->model, WM_ENGINE_ANY, game, s->path, WM_CHECK_TEXTURES, &findings, err);
        wm_game_free(game);
        wm_findings_free(findings);
    }
    wm_cache_free(cache);
    return status;
}

static void a_cache_survives_any_allocation_failing(void **state)
{
    (void)state;
    subject s = {load_model(SAMPLE_HEAD), NULL, "models/players/soldier/no_skin_has_this_name.mdc"};
    assert_survives_any_allocation_failing(check_twice_through_cache, &s);
    wm_model_free(s.model);
}

static void describing_and_comparing_survive_any_allocation_failing(void **state)
{
    (void)state;
    subject s = {load_model(SAMPLE_BODY), load_model(SAMPLE_HEAD), NULL};
    assert_survives_any_allocation_failing(describe_and_compare, &s);
    assert_survives_any_allocation_failing(report_failure, &(wm_error){WM_ERR_IO, "no"});
    wm_model_free(s.model);
    wm_model_free(s.other);
}

/* Under these paths the models have a twin, a level of detail, skins that do not fit, and clips in several MDX files.
 */
static void checking_survives_any_allocation_failing(void **state)
{
    (void)state;
    const char *cases[][2] = {{SAMPLE_RIFLE, "models/players/soldier/head.md3"},
                              {SAMPLE_HEAD, "models/rifle_1.md3"},
                              {SAMPLE_MDM, "models/players/soldier/body.mdm"}};
    for (int i = 0; i < 3; i++) {
        subject s = {load_model(cases[i][0]), NULL, cases[i][1]};
        assert_survives_any_allocation_failing(check_in_game, &s);
        wm_model_free(s.model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_is_valid_for_any_bytes_and_numbers),
        cmocka_unit_test(printable_text_stops_at_a_whole_character),
        cmocka_unit_test(comparing_fills_only_the_measures_asked_for),
        cmocka_unit_test(any_two_formats_compare_and_only_like_ones_are_the_same),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(describing_and_comparing_survive_any_allocation_failing),
        cmocka_unit_test(checking_survives_any_allocation_failing),
        cmocka_unit_test(a_cache_survives_any_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
