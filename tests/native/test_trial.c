/* Preparing a trial, and reading a game's log. The games themselves judge the result in tests/blender. */
#include "support.h"

#include <string.h>

/* Minizip crashes if it runs out of memory as it writes, so the sweep ends at a folder that cannot be made. */
#define HOME SAMPLE_BODY "/home"

typedef struct subject {
    const char *folder, *path;
    wm_engine engine;
} subject;

static wm_status prepare(const void *mod, wm_error *err)
{
    wm_buffer *json = NULL;
    wm_status status = wm_trial_prepare(mod, "sample_models/game", HOME, "winter", NULL, WM_TRIAL_QUITS, &json, err);
    assert_null(json);
    return status == WM_ERR_IO ? WM_OK : status;
}

static void a_trial_survives_running_out_of_memory(void **state)
{
    (void)state;
    static const subject subjects[] = {
        {"sample_models/main", "models/players/soldier/body.mds", WM_ENGINE_RTCW_SP},
        {"sample_models/main", "models/weapons2/rifle/rifle.md3", WM_ENGINE_RTCW_SP},
    };
    for (size_t s = 0; s < sizeof subjects / sizeof *subjects; s++) {
        wm_game *game;
        wm_mod *mod;
        assert_ok(wm_game_open(subjects[s].folder, NULL, NULL, subjects[s].engine, &game, &err));
        assert_ok(wm_mod_create(game, subjects[s].path, NULL, subjects[s].engine, WM_MOD_ALL_FILES, &mod, &err));
        assert_refused(prepare(mod, &err), WM_ERR_ARGUMENT, "not finished");
        assert_ok(wm_mod_finish(mod, NULL, &err));
        assert_survives_any_allocation_failing(prepare, mod);
        wm_mod_free(mod);
        wm_game_free(game);
    }
}

static wm_status read_log(const void *log, wm_error *err)
{
    wm_buffer *json = NULL;
    wm_status status = wm_trial_read_log(log, strlen(log), &json, err);
    wm_buffer_free(json);
    return status;
}

static void assert_log_gives(const char *log, const char *words)
{
    wm_buffer *json;
    assert_ok(wm_trial_read_log(log, strlen(log), &json, &err));
    assert_contains((const char *)wm_buffer_data(json), words);
    wm_buffer_free(json);
    assert_survives_any_allocation_failing(read_log, log);
}

static void the_first_error_is_given_without_colours(void **state)
{
    (void)state;
    assert_log_gives("fine\r\n\033[31mERROR: ^1one\033[0m\r\nERROR: two\n", "\"ERROR: one\"");
    assert_log_gives("----- Client Shutdown (Client fatal crashed: no (good)) -----\n", "\"no (good)\"");
}

static void an_unfinished_line_or_a_lesser_fault_is_no_error(void **state)
{
    (void)state;
    assert_log_gives("", "null");
    assert_log_gives("^1ERROR: Couldn't open a sound\n", "null");
    assert_log_gives("ERROR: half a li", "null");
    assert_log_gives("Failed to load library: \"libopenal.so\".\n^\n\033\n", "null");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trial_survives_running_out_of_memory),
        cmocka_unit_test(the_first_error_is_given_without_colours),
        cmocka_unit_test(an_unfinished_line_or_a_lesser_fault_is_no_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
