/* Plans mods of the sample games as an editor would, with every allocation failing in turn. */
#include "made_files.h"
#include "support.h"

#include "game/files/package.h"

#include <stdlib.h>
#include <string.h>

typedef struct request {
    const char *folder, *path, *name, *skin;
    const char *edits[2]; /* Each is a small model, or else a skin that uses the editor's material. */
    uint32_t flags;
    const char *expected_path;
} request;

static made_file small_model;

static wm_status add_edit(wm_mod *mod, const char *path, wm_error *err)
{
    static const char skin[] = "h_head,paint\n";
    if (wm_ends_with(path, ".skin"))
        return wm_mod_add_file(mod, path, skin, strlen(skin), err);
    return wm_mod_add_file(mod, path, small_model.bytes, small_model.size, err);
}

static wm_status fill(wm_mod *mod, const request *asked, wm_error *err)
{
    wm_status status = wm_mod_set_skin(mod, asked->skin, err);
    for (size_t e = 0; e < WM_COUNT_OF(asked->edits) && asked->edits[e] && status == WM_OK; e++)
        status = add_edit(mod, asked->edits[e], err);
    if (status == WM_OK)
        status = wm_mod_add_image(mod, "key", "paint.tga", "pixels", 6, WM_MOD_IMAGE_IS_NEW, err);
    if (status == WM_OK)
        status = wm_mod_add_material(mod, "paint", "paint", "key", "ge128", "opaque", "both", 0, err);
    if (status == WM_OK)
        status = wm_mod_add_glow(mod, "paint", "key", err);
    return status == WM_OK ? wm_mod_set_icon(mod, "icon", 4, err) : status;
}

typedef struct trial {
    const request *asked;
    wm_game *game;
} trial;

static wm_status plan(const void *context, wm_error *err)
{
    const trial *run = context;
    const request *asked = run->asked;
    wm_mod *mod;
    wm_buffer *json = NULL;
    wm_package *package = NULL;
    wm_status status = wm_mod_create(run->game, asked->path, asked->name, WM_ENGINE_ANY, asked->flags, &mod, err);
    if (status == WM_OK)
        status = fill(mod, asked, err);
    if (status == WM_OK)
        status = wm_mod_finish(mod, NULL, err);
    if (status == WM_OK)
        status = wm_mod_describe(mod, &json, err);
    if (status == WM_OK)
        status = wm_mod_package(mod, &package, err);
    if (status == WM_OK)
        assert_non_null(wm_package_find(package, asked->expected_path));
    wm_package_free(package);
    wm_buffer_free(json);
    wm_mod_free(mod);
    return status;
}

static void sweep(request asked)
{
    trial run = {&asked, NULL};
    if (asked.folder)
        assert_ok(wm_game_open(asked.folder, NULL, NULL, WM_ENGINE_ANY, &run.game, &err));
    assert_ok(plan(&run, &err));
    assert_survives_any_allocation_failing(plan, &run);
    wm_game_free(run.game);
}

static void an_editors_level_of_detail_takes_the_props_new_name(void **state)
{
    (void)state;
    sweep((request){.path = "models/a.md3",
                    .name = "b",
                    .edits = {"models/a.md3", "models/a_1.md3"},
                    .flags = WM_MOD_LEVELS_OF_DETAIL,
                    .expected_path = "models/mapobjects/b/b_1.md3"});
}

static void a_new_skin_survives_any_allocation_failing(void **state)
{
    (void)state;
    sweep((request){"sample_models/main", "models/players/soldier", .skin = "red",
                    .edits = {"models/players/soldier/head_default.skin"},
                    .expected_path = "models/players/soldier/head_red.skin"});
}

static void a_renamed_character_survives_any_allocation_failing(void **state)
{
    (void)state;
    sweep((request){"sample_models/etmain", "characters/soldier.char", "twin", .flags = WM_MOD_ALL_FILES,
                    .expected_path = "characters/twin.char"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_editors_level_of_detail_takes_the_props_new_name),
        cmocka_unit_test(a_new_skin_survives_any_allocation_failing),
        cmocka_unit_test(a_renamed_character_survives_any_allocation_failing),
    };
    small_model = make_file(small_recipe(WM_FORMAT_MD3));
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(small_model.bytes);
    return failed;
}
