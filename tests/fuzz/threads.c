/* Run under ThreadSanitizer: separate handles, and const calls on one handle, share nothing that is written. */
#include "support.h"
#include "uses.h"

#include "base/arena.h"

#include <pthread.h>

enum { THREAD_COUNT = 3 };

typedef struct worker {
    pthread_t thread;
    const void *subject;
    wm_error err;
} worker;

/* The sanitizer finds a race whether or not the threads happen to overlap in time. */
static void run_at_once(void *(*work)(void *), const void *subject)
{
    worker workers[THREAD_COUNT];
    for (worker *w = workers; w < workers + THREAD_COUNT; w++) {
        *w = (worker){.subject = subject};
        assert_int_equal(pthread_create(&w->thread, NULL, work, w), 0);
    }
    for (worker *w = workers; w < workers + THREAD_COUNT; w++) {
        void *failed;
        assert_int_equal(pthread_join(w->thread, &failed), 0);
        if (failed)
            fail_msg("%s", w->err.message);
    }
}

static const char *const samples[] = {SAMPLE_RIFLE, SAMPLE_HEAD, SAMPLE_BODY, SAMPLE_MDM, SAMPLE_TAG};

static wm_status load_posed(const char *path, wm_model **model, wm_error *err)
{
    wm_model *mdx = NULL;
    wm_status status = wm_model_load(path, model, err);
    if (status == WM_OK && wm_model_format(*model) == WM_FORMAT_MDM)
        status = wm_model_load(SAMPLE_MDX, &mdx, err);
    if (mdx)
        status = wm_model_set_skeleton(*model, mdx, err);
    wm_model_free(mdx);
    return status;
}

static void *load_use_and_save(void *context)
{
    worker *w = context;
    wm_model *model;
    wm_status status = load_posed(w->subject, &model, &w->err);
    if (status == WM_OK)
        status = use_in_every_way(model, &w->err);
    if (status == WM_OK)
        status = wm_model_save(model, "build/threads/saved", &w->err);
    wm_model_free(model);
    return status == WM_OK ? NULL : w;
}

static void *use_shared(void *context)
{
    worker *w = context;
    return use_in_every_way(w->subject, &w->err) == WM_OK ? NULL : w;
}

static void separate_models_are_loaded_used_and_saved_at_once(void **state)
{
    (void)state;
    for (size_t i = 0; i < WM_COUNT_OF(samples); i++) {
        run_at_once(load_use_and_save, samples[i]);
        wm_model *saved;
        assert_ok(wm_model_load("build/threads/saved", &saved, &err));
        assert_int_equal(wm_model_format(saved), wm_format_of_path(samples[i]));
        wm_model_free(saved);
    }
}

static void one_model_is_used_by_several_threads(void **state)
{
    (void)state;
    for (size_t i = 0; i < WM_COUNT_OF(samples); i++) {
        wm_model *model;
        assert_ok(load_posed(samples[i], &model, &err));
        run_at_once(use_shared, model);
        wm_model_free(model);
    }
}

static void *open_game(void *context)
{
    worker *w = context;
    return use_game(w->subject, &w->err) == WM_OK ? NULL : w;
}

static void separate_games_are_searched_at_once(void **state)
{
    (void)state;
    run_at_once(open_game, "sample_models/main");
    run_at_once(open_game, "sample_models/etmain");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separate_models_are_loaded_used_and_saved_at_once),
        cmocka_unit_test(one_model_is_used_by_several_threads),
        cmocka_unit_test(separate_games_are_searched_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
