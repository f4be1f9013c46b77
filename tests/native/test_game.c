/* Game folders and side files under the sanitizers: damaged text, damaged archives and failing allocations. */
#include "support.h"

#include "base/file.h"
#include "game/characters/character.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

#define SOLDIER "models/players/soldier"
#define SCRATCH "build/tests/game"

static wm_game *open_game(const char *folder)
{
    wm_game *game;
    assert_ok(wm_game_open(folder, NULL, NULL, WM_ENGINE_ANY, &game, &err));
    return game;
}

/* ---- Text ---- */

static void parse_in_every_way(const char *text, size_t size)
{
    char *exact = memcpy(malloc(size + !size), text, size);
    wm_lookup lookup = {0};
    wm_side_file file = {"text", exact, size};
    wm_skin skin = wm_skin_parse(&lookup, &file);
    assert_true(skin.surface_count <= skin.count && skin.scale >= 0);
    wm_shader_script_parse(&lookup, &file);
    wm_char_file_parse(&lookup, &file);
    wm_weapon_file_parse(&lookup, &file);
    for (wm_clip_list kind = WM_CLIP_LIST_ANIMATION; kind <= WM_CLIP_LIST_HEAD; kind++) {
        wm_clip_table table = wm_clip_table_parse(&lookup, &file, kind);
        for (uint32_t c = 0; c < table.count; c++)
            assert_true(table.clips[c].loop <= table.clips[c].count && table.clips[c].fps > 0);
    }
    for (uint32_t w = 0; w < lookup.warnings.count && w < WM_MAX_WARNINGS - 1; w++)
        assert_memory_equal(lookup.warnings.text[w], "text:", 5);
    assert_ok(wm_lookup_end(&lookup, WM_OK, &err));

    wm_buffer *written;
    assert_ok(wm_skin_write(exact, size, WM_FORMAT_MD3, 1, (const char *[]){"h_head"}, (const char *[]){"x"}, &written,
                            &err));
    wm_buffer_free(written);
    free(exact);
}

static void every_parser_survives_text_that_is_cut_or_altered(void **state)
{
    static const char *const texts[] = {
        "md3_hat, \"acc/cap\"\nplayerscale 1.1\ntag_head,\nh_head,a/b.tga// c",
        "a/b\n{\ncull none\n{\nanimMap 2 a/c\nblendFunc GL_ONE GL_ONE\n}\nimplicitMask -\n}",
        "VERSION 2\nSTARTANIMS\nidle 0 2 2 10 0\nENDANIMS\nHEADFRAMES\nh 1 1 0",
        "newfmt sex m\n0 1 20 1 0 0 0\n1 -3 2.5 2 /* c */",
        "#define N 1\nanimgroup { animfile \"a\" {\n#include \"b\"\nx 0 N 0 1 0 0 0 } }",
        "characterDef { mesh \"a\" skin \"b\" }",
        "weaponDef { firstPerson { part 0 { tag \"a\" } model \"b\" } }",
    };
    (void)state;
    for (size_t t = 0; t < WM_COUNT_OF(texts); t++)
        for (size_t at = 0, size = strlen(texts[t]); at <= size; at++) {
            parse_in_every_way(texts[t], at);
            for (const char *byte = "\"{},#/\n9\xff"; *byte && at < size; byte++) {
                char altered[128];
                memcpy(altered, texts[t], size);
                altered[at] = *byte;
                parse_in_every_way(altered, size);
            }
        }
}

/* ---- Clips ---- */

static void a_clip_loops_its_last_frames_or_holds_or_runs_backwards(void **state)
{
    static const char text[] = "a 10 4 2 15 0 0 0\nb 10 3 0 15 0 0 0\nc 10 3 3 15 0 0 1\nd 10 0 0 15 0 0 0";
    static const uint32_t frames[][7] = {{10, 11, 12, 13, 12, 13, 12},
                                         {10, 11, 12, 12, 12, 12, 12},
                                         {12, 11, 10, 12, 11, 10, 12},
                                         {10, 10, 10, 10, 10, 10, 10},
                                         {0}};
    (void)state;
    wm_clips *clips;
    assert_ok(wm_clips_create(&clips, &err));
    clips->table = wm_clip_table_parse(&clips->lookup, &(wm_side_file){"x", text, strlen(text)}, WM_CLIP_LIST_INCLUDE);
    for (uint32_t clip = 0; clip < WM_COUNT_OF(frames); clip++)
        for (uint32_t step = 0; step < WM_COUNT_OF(*frames); step++)
            assert_int_equal(wm_clip_frame(clips, clip, step), frames[clip][step]);
    wm_clips_free(clips);
}

static void clips_outlive_their_game_and_are_found_by_name(void **state)
{
    (void)state;
    wm_game *game = open_game("sample_models/etmain");
    wm_clips *clips;
    uint32_t clip;
    assert_ok(wm_game_clips(game, SOLDIER "/head.md3", &clips, &err));
    wm_game_free(game);
    assert_ok(wm_clips_find(clips, "pain", &clip, &err));
    assert_string_equal(wm_clip_name(clips, clip), "HD_PAIN");
    assert_refused(wm_clips_find(clips, "tack", &clip, &err), WM_ERR_NOT_FOUND,
                   "it has HD_ATTACK, HD_ATTACK_END, HD_IDLE1");
    wm_clips_free(clips);
}

/* ---- Archives ---- */

static wm_status save_small_package(const void *destination, wm_error *err)
{
    static const char shader[] = "a { { map b } }";
    wm_package *package;
    wm_status status = wm_package_create(&package, err);
    if (status == WM_OK)
        status = wm_package_add(package, "scripts/a.shader", shader, strlen(shader), err);
    if (status == WM_OK)
        status = wm_package_add(package, "b.tga", (char[18]){0}, 18, err);
    if (status == WM_OK)
        status = wm_package_save(package, destination, err);
    wm_package_free(package);
    return status;
}

static wm_status use_small_package(const void *path, wm_error *err)
{
    wm_game *game;
    wm_buffer *results[3] = {0};
    wm_status status = wm_game_open(path, NULL, NULL, WM_ENGINE_ANY, &game, err);
    if (status == WM_OK)
        status = wm_game_list(game, "a", WM_LIST_EVERY_FILE, &results[0], err);
    if (status == WM_OK)
        status = wm_game_material(game, "a", NULL, &results[1], err);
    if (status == WM_OK)
        status = wm_game_read(game, "b.tga", &results[2], err);
    for (size_t r = 0; r < WM_COUNT_OF(results); r++)
        wm_buffer_free(results[r]);
    wm_game_free(game);
    return status;
}

static void an_archive_with_any_byte_altered_is_read_or_refused(void **state)
{
    (void)state;
    wm_system_remove(SCRATCH "/whole.pk3");
    assert_ok(save_small_package(SCRATCH "/whole.pk3", &err));
    wm_buffer *bytes = file_bytes(SCRATCH "/whole.pk3");
    for (size_t at = 0; at < bytes->size; at++) {
        bytes->data[at] ^= 0xff;
        FILE *file = fopen(SCRATCH "/altered.pk3", "wb");
        fwrite(bytes->data, 1, bytes->size, file);
        fclose(file);
        bytes->data[at] ^= 0xff;
        wm_status status = use_small_package(SCRATCH "/altered.pk3", NULL);
        assert_true(status == WM_OK || status == WM_ERR_DAMAGED || status == WM_ERR_NOT_FOUND ||
                    status == WM_ERR_LIMIT);
    }
    wm_buffer_free(bytes);
}

/* ---- Memory ---- */

static wm_status assemble(const void *file, wm_error *err)
{
    wm_game *game;
    wm_buffer *json = NULL;
    wm_status status = wm_game_open(NULL, NULL, file, WM_ENGINE_ANY, &game, err);
    if (status == WM_OK)
        status = wm_game_assemble(game, wm_game_opened_path(game), NULL, NULL, 0, &json, err);
    wm_buffer_free(json);
    wm_game_free(game);
    return status;
}

static wm_status use_mesh(const void *game, wm_error *err)
{
    wm_model *model;
    wm_clips *clips = NULL, *taken = NULL;
    wm_buffer *results[6] = {0};
    wm_status status = wm_game_load_model(game, SOLDIER "/body.mdm", NULL, &model, err);
    if (status == WM_OK)
        status = wm_game_find_mdx(game, SOLDIER "/body.mdm", &results[0], err);
    if (status == WM_OK)
        status = wm_game_path_of(game, SAMPLE_MDM, &results[1], err);
    if (status == WM_OK)
        status = wm_game_clips(game, "animations/soldier/wave.mdx", &clips, err);
    if (status == WM_OK)
        status = wm_clips_describe(clips, &results[2], err);
    if (status == WM_OK)
        status = wm_clips_create(&taken, err);
    if (status == WM_OK)
        status = wm_clips_append(taken, "raise", 3, 0, 20, 0, 0, err);
    if (status == WM_OK)
        status = wm_clips_write(taken, WM_CLIP_LIST_WEAPON, NULL, &results[3], err);
    if (status == WM_OK)
        status = wm_clips_write(taken, WM_CLIP_LIST_GROUP, "a.mdx", &results[4], err);
    if (status == WM_OK)
        status = wm_skin_write("a,b", 3, WM_FORMAT_MD3, 2, (const char *[]){"a_1", "c"}, (const char *[]){"x y", "z"},
                               &results[5], err);
    for (size_t r = 0; r < WM_COUNT_OF(results); r++)
        wm_buffer_free(results[r]);
    wm_clips_free(clips);
    wm_clips_free(taken);
    wm_model_free(model);
    return status;
}

typedef struct planning {
    const wm_clips *original;
    const char *models[2];
    wm_clip_list kind;
    uint32_t flags;
    const char *new_clip, *file;
} planning;

/* Lengthens the first clip, and adds one to the second model. */
static wm_status plan_clips(const void *context, wm_error *err)
{
    const planning *job = context;
    wm_clip_plan *plan;
    wm_buffer *json = NULL, *text = NULL;
    wm_format format = wm_format_of_path(job->models[0]);
    wm_status status =
        wm_clip_plan_create(job->original, format, WM_ENGINE_ETLEGACY, job->kind, job->flags, &plan, err);
    for (size_t m = 0; m < WM_COUNT_OF(job->models) && status == WM_OK; m++)
        status = wm_clip_plan_add_model(plan, job->models[m], WM_MOTION_BY_NAME, 40, err);
    if (status == WM_OK)
        status = wm_clip_plan_add_clip(plan, wm_clip_name(job->original, 0), 0, 0, 25, 0, 20, WM_CLIP_OWN_FRAMES, err);
    if (status == WM_OK)
        status = wm_clip_plan_add_clip(plan, job->new_clip, -1, 0, 3, 0, 20, WM_CLIP_OWN_FRAMES, err);
    if (status == WM_OK)
        status = wm_clip_plan_set_columns(plan, job->models[1], 0, 0, 0, 1, 0, err);
    if (status == WM_OK)
        status = wm_clip_plan_finish(plan, job->file, err);
    if (status == WM_OK)
        status = wm_clip_plan_describe(plan, &json, err);
    if (status == WM_OK)
        status = wm_clip_plan_file_text(plan, 0, &text, err);
    wm_buffer_free(json);
    wm_buffer_free(text);
    wm_clip_plan_free(plan);
    return status;
}

static void plans_survive_any_allocation_failing(void **state)
{
    static const char body[] = "animations/soldier/body.mdx";
    planning jobs[] = {
        {NULL, {body, "new.mdx"}, .new_clip = "a b"},
        {NULL,
         {body, "new.mdx"},
         .flags = WM_PLAN_ONLY_CLIPS,
         .new_clip = "nod",
         .file = "sample_models/etmain/animations/soldier/body.mdx"},
        {NULL, {"lower.md3", "upper.md3"}, .new_clip = "nod"},
        {NULL, {"v_x_hand.md3", "v_x_barrel.md3"}, .kind = WM_CLIP_LIST_WEAPON, .new_clip = "raise"},
    };
    (void)state;
    wm_game *game = open_game("sample_models/etmain");
    wm_clips *group, *unlisted;
    assert_ok(wm_game_clips(game, SOLDIER "/body.mdm", &group, &err));
    assert_ok(wm_clips_create(&unlisted, &err));
    assert_ok(wm_clips_append(unlisted, "idle1", 1, 0, 20, 0, 0, &err));
    for (planning *job = jobs; job < jobs + WM_COUNT_OF(jobs); job++) {
        job->original = job->kind == WM_CLIP_LIST_WEAPON ? unlisted : group;
        assert_survives_any_allocation_failing(plan_clips, job);
    }
    wm_clips_free(group);
    wm_clips_free(unlisted);
    wm_game_free(game);
}

static wm_status read_frame_names(const void *model, wm_error *err)
{
    wm_clips *clips;
    wm_status status = wm_model_clips(model, &clips, err);
    if (status == WM_OK)
        assert_string_equal(wm_clip_name(clips, 0), "blink");
    wm_clips_free(clips);
    return status;
}

static void frame_names_survive_any_allocation_failing(void **state)
{
    (void)state;
    wm_game *game = open_game("sample_models/main");
    wm_model *model;
    assert_ok(wm_game_load_model(game, SOLDIER "/head.mdc", NULL, &model, &err));
    assert_ok(wm_model_name_frames(model, "blink", 0, 2, &err));
    assert_survives_any_allocation_failing(read_frame_names, model);
    wm_model_free(model);
    wm_game_free(game);
}

static void assembling_survives_any_allocation_failing(void **state)
{
    (void)state;
    assert_survives_any_allocation_failing(assemble, "sample_models/main/" SOLDIER "/head_winter.skin");
    assert_survives_any_allocation_failing(assemble, SAMPLE_MDM);
    assert_survives_any_allocation_failing(assemble, SAMPLE_RIFLE);
}

static void clips_and_skins_survive_any_allocation_failing(void **state)
{
    (void)state;
    wm_game *game = open_game("sample_models/etmain");
    assert_survives_any_allocation_failing(use_mesh, game);
    wm_game_free(game);
}

static void packages_survive_any_allocation_failing(void **state)
{
    (void)state;
    assert_survives_any_allocation_failing(save_small_package, SCRATCH "/folder");

    /* minizip itself crashes if it has no memory for a new entry's header, and leaks if zlib has none to inflate. So
     * saving an archive is not swept, and this one's entries are stored. */
    static const char *const entries[][2] = {{"scripts/a.shader", "a { { map b } }"},
                                             {"b.tga", "eighteen bytes or more"}};
    zipFile zip = zipOpen(SCRATCH "/memory.pk3", APPEND_STATUS_CREATE);
    for (size_t e = 0; e < WM_COUNT_OF(entries); e++) {
        assert_int_equal(zipOpenNewFileInZip(zip, entries[e][0], NULL, NULL, 0, NULL, 0, NULL, 0, 0), ZIP_OK);
        assert_int_equal(zipWriteInFileInZip(zip, entries[e][1], (unsigned)strlen(entries[e][1])), ZIP_OK);
    }
    assert_int_equal(zipClose(zip, NULL), ZIP_OK);
    assert_survives_any_allocation_failing(use_small_package, SCRATCH "/memory.pk3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_parser_survives_text_that_is_cut_or_altered),
        cmocka_unit_test(a_clip_loops_its_last_frames_or_holds_or_runs_backwards),
        cmocka_unit_test(clips_outlive_their_game_and_are_found_by_name),
        cmocka_unit_test(an_archive_with_any_byte_altered_is_read_or_refused),
        cmocka_unit_test(assembling_survives_any_allocation_failing),
        cmocka_unit_test(clips_and_skins_survive_any_allocation_failing),
        cmocka_unit_test(plans_survive_any_allocation_failing),
        cmocka_unit_test(frame_names_survive_any_allocation_failing),
        cmocka_unit_test(packages_survive_any_allocation_failing),
    };
    wm_system_make_folder(SCRATCH);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
