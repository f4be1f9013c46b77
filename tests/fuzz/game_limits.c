/* Small archives that ask for far too much, with 1 GB of memory. */
#include "extremes.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#define ARCHIVE "build/capped/game.pk3"
#define SOLDIER "models/players/soldier/"
#define TOO_MUCH_TEXT "and later side files were not read"

static void add(zipFile zip, const char *path, const void *bytes, size_t size, int level)
{
    assert_int_equal(zipOpenNewFileInZip(zip, path, NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED, level), ZIP_OK);
    assert_int_equal(zipWriteInFileInZip(zip, bytes, (unsigned)size), ZIP_OK);
    assert_int_equal(zipCloseFileInZip(zip), ZIP_OK);
}

static void add_text(zipFile zip, const char *path, const char *text)
{
    add(zip, path, text, strlen(text), Z_BEST_SPEED);
}

static void add_model(zipFile zip, const char *path, recipe plan)
{
    made_file file = make_file(plan);
    add(zip, path, file.bytes, file.size, Z_NO_COMPRESSION);
    free(file.bytes);
}

/* This stands for `file_count` files named `stem`, a number and `ending`. Each repeats `piece`, up to `size` bytes. */
static void add_many(zipFile zip, int file_count, const char *stem, const char *ending, const char *piece, size_t size)
{
    char *text = malloc(size), path[100];
    for (size_t at = 0, length = strlen(piece); at < size; at++)
        text[at] = piece[at % length];
    for (int number = 0; number < file_count; number++) {
        snprintf(path, sizeof path, "%s%d%s", stem, number, ending);
        add(zip, path, text, size, Z_BEST_SPEED);
    }
    free(text);
}

static zipFile archive_with_body(const char *path)
{
    zipFile zip = zipOpen(ARCHIVE, APPEND_STATUS_CREATE);
    assert_non_null(zip);
    add_model(zip, path, small_recipe(wm_format_of_path(path)));
    return zip;
}

static wm_game *opened(zipFile zip)
{
    wm_game *game;
    assert_int_equal(zipClose(zip, NULL), ZIP_OK);
    assert_ok(wm_game_open(ARCHIVE, NULL, NULL, WM_ENGINE_ANY, &game, &err));
    return game;
}

static void assert_assembly_warns(zipFile zip, const char *path, const char *words)
{
    wm_game *game = opened(zip);
    wm_buffer *json;
    assert_ok(wm_game_assemble(game, path, NULL, NULL, 0, &json, &err));
    assert_contains(strstr(wm_buffer_data(json), "\"warnings\""), words);
    wm_buffer_free(json);
    wm_game_free(game);
}

static void one_side_file_over_the_limit_is_not_read(void **state)
{
    (void)state;
    zipFile zip = archive_with_body(SOLDIER "body.mds");
    add_many(zip, 1, SOLDIER "body_", ".skin", " ", WM_MAX_TEXT_SIZE + 1);
    assert_assembly_warns(zip, SOLDIER "body.mds", "body_0.skin: the file is over the limit of 4 MiB");
}

static void a_check_stops_reading_skins_that_are_too_much_together(void **state)
{
    (void)state;
    zipFile zip = archive_with_body(SOLDIER "body.mds");
    add_many(zip, 40, SOLDIER "body_", ".skin", "a,b\n", 700000);
    wm_game *game = opened(zip);
    wm_model *model;
    wm_findings *findings;
    wm_buffer *json;
    assert_ok(wm_game_load_model(game, SOLDIER "body.mds", NULL, &model, &err));
    assert_ok(wm_model_check(model, WM_ENGINE_ANY, game, SOLDIER "body.mds", 0, &findings, &err));
    assert_ok(wm_findings_json(findings, NULL, &json, &err));
    assert_contains(wm_buffer_data(json), TOO_MUCH_TEXT);
    wm_buffer_free(json);
    wm_findings_free(findings);
    wm_model_free(model);
    wm_game_free(game);
}

static void millions_of_shaders_are_not_all_kept(void **state)
{
    (void)state;
    zipFile zip = archive_with_body(SOLDIER "body.mds");
    add_many(zip, 60, "scripts/", ".shader", "a{}\n", 500000);
    assert_assembly_warns(zip, SOLDIER "body.mds", TOO_MUCH_TEXT);
}

static void the_search_for_a_character_stops_at_too_many_bytes(void **state)
{
    (void)state;
    zipFile zip = archive_with_body(SOLDIER "body.mdm");
    add_many(zip, 10, "characters/", ".char", " ", WM_MAX_TEXT_SIZE);
    assert_assembly_warns(zip, SOLDIER "body.mdm", "characters/9.char: this " TOO_MUCH_TEXT);
}

static void the_search_for_a_character_stops_at_too_many_expanded_words(void **state)
{
    (void)state;
    static const char text[] = "#define A x x x x x x x x x x x x x x x x\n#define B A A A A A A A A A A A A A A A A\n"
                               "#define C B B B B B B B B B B B B B B B B\n#define D C C C C C C C C C C C C C C C C\n"
                               "D D D D D D D D\n";
    zipFile zip = archive_with_body(SOLDIER "body.mdm");
    add_many(zip, 100, "characters/", ".char", text, strlen(text));
    assert_assembly_warns(zip, SOLDIER "body.mdm", TOO_MUCH_TEXT);
}

static void one_large_model_is_not_attached_over_and_over(void **state)
{
    (void)state;
    zipFile zip = archive_with_body(SOLDIER "body.mds");
    add_model(zip, SOLDIER "head.md3", small_recipe(WM_FORMAT_MD3));
    add_model(zip, SOLDIER "a.md3", (recipe){WM_FORMAT_MD3, .frames = 1024, .surfaces = 1, .vertices = 15000});
    add_text(zip, SOLDIER "head_default.skin", "a,b\nmd3_hat,a.md3\nmd3_hat2,a.md3\nmd3_hat3,a.md3\nmd3_rank,a.md3\n");
    add_text(zip, SOLDIER "body_default.skin",
             "a,b\nmd3_belt,a.md3\nmd3_beltl,a.md3\nmd3_beltr,a.md3\n"
             "md3_back,a.md3\nmd3_weapon,a.md3\nmd3_weapon2,a.md3\n");
    assert_assembly_warns(zip, SOLDIER "body.mds", "a.md3: this model was not read");
}

static void includes_stop_at_a_cycle_and_at_the_depth_limit(void **state)
{
    (void)state;
    zipFile zip = archive_with_body("a.mdx");
    add_text(zip, "a.aninc", "#include \"b\"");
    add_text(zip, "b", "#include \"A.aninc\"");
    assert_assembly_warns(zip, "a.mdx", "b:1: a.aninc would include itself");

    zip = archive_with_body("a.mdx");
    add_text(zip, "a.aninc", "#include \"1\"");
    for (char name[] = "1", text[] = "#include \"2\""; name[0] <= '9'; name[0]++, text[10]++)
        add_text(zip, name, text);
    assert_assembly_warns(zip, "a.mdx", "8:1: 9 is left out, as includes may nest 8 deep");
}

static void a_part_is_not_attached_to_itself(void **state)
{
    (void)state;
    zipFile zip = archive_with_body(SOLDIER "body.mds");
    add_model(zip, SOLDIER "head.md3", small_recipe(WM_FORMAT_MD3));
    add_text(zip, SOLDIER "head_default.skin", "a,b\nmd3_hat,head.md3\n");
    assert_assembly_warns(zip, SOLDIER "body.mds", "attached to itself");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_side_file_over_the_limit_is_not_read),
        cmocka_unit_test(a_check_stops_reading_skins_that_are_too_much_together),
        cmocka_unit_test(millions_of_shaders_are_not_all_kept),
        cmocka_unit_test(the_search_for_a_character_stops_at_too_many_bytes),
        cmocka_unit_test(the_search_for_a_character_stops_at_too_many_expanded_words),
        cmocka_unit_test(one_large_model_is_not_attached_over_and_over),
        cmocka_unit_test(includes_stop_at_a_cycle_and_at_the_depth_limit),
        cmocka_unit_test(a_part_is_not_attached_to_itself),
    };
    cap_memory();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
