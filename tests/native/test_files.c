/* Tests files on disk: what a path that is no file gives, and that saving replaces a file whole or not at all. */
#include "reading.h"

#include "base/file.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define OLD "what was there before"

/* Each test runs in a folder of its own. */
typedef struct place {
    char home[WM_PATH_SIZE], folder[32];
    wm_model *mdm; /* This has a skeleton. */
} place;

static int enter_folder(void **state)
{
    place *p = *state = calloc(1, sizeof *p);
    p->mdm = load_model(SAMPLE_MDM);
    wm_model *mdx = load_model(SAMPLE_MDX);
    assert_ok(wm_model_set_skeleton(p->mdm, mdx, &err));
    wm_model_free(mdx);
    strcpy(p->folder, "build/files-XXXXXX");
    return !getcwd(p->home, sizeof p->home) || !mkdtemp(p->folder) || chdir(p->folder) != 0;
}

static bool remove_entry(void *context, const char *name)
{
    (void)context;
    return remove(name) == 0;
}

static int leave_folder(void **state)
{
    place *p = *state;
    int failed = !wm_system_list(".", remove_entry, NULL) || chdir(p->home) != 0 || rmdir(p->folder) != 0;
    wm_model_free(p->mdm);
    free(p);
    return failed;
}

static bool count_entry(void *count, const char *name)
{
    (void)name;
    return ++*(int *)count;
}

static int entry_count(void)
{
    int count = 0;
    assert_true(wm_system_list(".", count_entry, &count));
    return count;
}

static void put_old(const char *path)
{
    assert_ok(wm_file_write(path, OLD, strlen(OLD), &err));
}

static void assert_still_old(const char *path)
{
    wm_buffer *bytes = file_bytes(path);
    assert_string_equal(wm_buffer_data(bytes), OLD);
    wm_buffer_free(bytes);
}

static void assert_saved(const char *path, const wm_model *model)
{
    wm_model *loaded = load_model(path);
    assert_same_bytes(loaded, model);
    wm_model_free(loaded);
}

static size_t written_size(const wm_model *model)
{
    wm_buffer *bytes;
    assert_ok(wm_model_write(model, &bytes, &err));
    size_t size = wm_buffer_size(bytes);
    wm_buffer_free(bytes);
    return size;
}

static void die_at_once(int signal_number)
{
    (void)signal_number;
    raise(SIGKILL);
}

/* Saves in a child whose files may have `room` bytes. Past that a write fails as on a full disk, and the child gets a
 * signal, for `on_full` to handle. Returns the wait status; an exit status of 0 means a proper refusal. */
static int save_with_room(const wm_model *mdm, size_t room, void (*on_full)(int))
{
    pid_t child = fork();
    if (child == 0) {
        wm_error err;
        signal(SIGXFSZ, on_full);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, room});
        wm_status status = wm_model_save_with_skeleton(mdm, "body.mdm", "body.mdx", &err);
        _exit(status == WM_ERR_IO && strstr(err.message, "body.md") && strstr(err.message, "nothing was changed") ? 0
                                                                                                                  : 1);
    }
    int outcome;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    return outcome;
}

static void a_path_that_is_no_file_says_what_it_is(void **state)
{
    const place *p = *state;
    wm_model *model;
    assert_int_equal(mkdir("folder.mds", 0777), 0);
    assert_int_equal(mkfifo("pipe.md3", 0666), 0);
    put_old("text.mdc");
    assert_ok(wm_file_write("empty.mds", "", 0, &err));
    assert_refused(wm_model_load("folder.mds", &model, &err), WM_ERR_IO, "folder.mds: this is a folder, not a file");
    assert_refused(wm_model_load("pipe.md3", &model, &err), WM_ERR_IO, "pipe.md3: this is a device or pipe");
    assert_refused(wm_model_load("text.mdc", &model, &err), WM_ERR_NOT_A_MODEL, "text.mdc: this looks like text");
    assert_refused(wm_model_load("empty.mds", &model, &err), WM_ERR_NOT_A_MODEL, "empty.mds: the file is empty");
    assert_refused(wm_model_load("no\33.md3", &model, &err), WM_ERR_NOT_FOUND, "no\\x1b.md3: there is no such file");
    assert_refused(wm_model_load("text.mdc/a.md3", &model, &err), WM_ERR_NOT_FOUND, "no such file");
    assert_null(model);
    assert_refused(wm_model_save(p->mdm, "folder.mds", &err), WM_ERR_IO, "this is a folder");
    assert_refused(wm_model_save(p->mdm, "pipe.md3", &err), WM_ERR_IO, "this is a device or pipe");
    assert_refused(wm_model_save(p->mdm, "nowhere/a.mdm", &err), WM_ERR_IO, "its folder does not exist");
    assert_int_equal(entry_count(), 4);
}

static void a_full_disk_leaves_the_old_files_and_nothing_else(void **state)
{
    const place *p = *state;
    put_old("body.mdm");
    put_old("body.mdx");
    size_t size = written_size(p->mdm);
    size_t rooms[] = {0, 1, 4096, size / 2, size - 1};
    for (size_t i = 0; i < sizeof rooms / sizeof *rooms; i++) {
        assert_int_equal(save_with_room(p->mdm, rooms[i], SIG_IGN), 0);
        assert_still_old("body.mdm");
        assert_still_old("body.mdx");
        assert_int_equal(entry_count(), 2);
    }
}

static void room_for_the_mdm_but_not_its_mdx_replaces_neither(void **state)
{
    (void)state;
    wm_model *mdm = read_made(make_file(small_recipe(WM_FORMAT_MDM)));
    wm_model *mdx = read_made(make_file((recipe){WM_FORMAT_MDX, .frames = 500, .bones = 4}));
    assert_ok(wm_model_set_skeleton(mdm, mdx, &err));
    put_old("body.mdm");
    assert_int_equal(save_with_room(mdm, written_size(mdm), SIG_IGN), 0);
    assert_still_old("body.mdm");
    assert_int_equal(entry_count(), 1);
    wm_model_free(mdx);
    wm_model_free(mdm);
}

static void a_kill_while_writing_leaves_the_old_file_and_the_next_save_works(void **state)
{
    const place *p = *state;
    put_old("body.mdm");
    for (size_t room = 0; room < written_size(p->mdm); room += 20000) {
        int outcome = save_with_room(p->mdm, room, die_at_once);
        assert_true(WIFSIGNALED(outcome) && WTERMSIG(outcome) == SIGKILL);
        assert_still_old("body.mdm");
    }
    assert_ok(wm_model_save(p->mdm, "body.mdm", &err));
    assert_saved("body.mdm", p->mdm);
}

static void saving_keeps_a_link_and_the_permissions(void **state)
{
    const place *p = *state;
    put_old("real.mdm");
    assert_int_equal(chmod("real.mdm", 0640), 0);
    assert_int_equal(symlink("real.mdm", "link.mdm"), 0);
    assert_ok(wm_model_save(p->mdm, "link.mdm", &err));
    assert_saved("real.mdm", p->mdm);
    struct stat facts;
    assert_true(lstat("link.mdm", &facts) == 0 && S_ISLNK(facts.st_mode));
    assert_true(stat("real.mdm", &facts) == 0 && (facts.st_mode & 0777) == 0640);
}

static void a_name_as_long_as_the_system_allows_can_be_saved(void **state)
{
    const place *p = *state;
    char name[256] = {0};
    memset(name, 'a', sizeof name - 1);
    assert_ok(wm_model_save(p->mdm, name, &err));
    assert_saved(name, p->mdm);
}

static void an_mdm_and_its_mdx_cannot_be_saved_to_one_file(void **state)
{
    const place *p = *state;
    assert_refused(wm_model_save_with_skeleton(p->mdm, "a", "a", &err), WM_ERR_ARGUMENT, "need a name each");
    assert_int_equal(entry_count(), 0);
    put_old("a");
    assert_int_equal(symlink("a", "b"), 0);
    assert_refused(wm_model_save_with_skeleton(p->mdm, "a", "b", &err), WM_ERR_ARGUMENT, "need a name each");
    assert_still_old("a");
}

static wm_status save_both(const void *mdm, wm_error *err)
{
    return wm_model_save_with_skeleton(mdm, "body.mdm", "body.mdx", err);
}

static void saving_survives_any_allocation_failing(void **state)
{
    const place *p = *state;
    assert_survives_any_allocation_failing(save_both, p->mdm);
    assert_saved("body.mdm", p->mdm);
    assert_int_equal(entry_count(), 2);
}

#define in_folder(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_folder(a_path_that_is_no_file_says_what_it_is),
        in_folder(a_full_disk_leaves_the_old_files_and_nothing_else),
        in_folder(room_for_the_mdm_but_not_its_mdx_replaces_neither),
        in_folder(a_kill_while_writing_leaves_the_old_file_and_the_next_save_works),
        in_folder(saving_keeps_a_link_and_the_permissions),
        in_folder(a_name_as_long_as_the_system_allows_can_be_saved),
        in_folder(an_mdm_and_its_mdx_cannot_be_saved_to_one_file),
        in_folder(saving_survives_any_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
