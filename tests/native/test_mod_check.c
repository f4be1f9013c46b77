/* Checks small mods of each game with every allocation failing in turn. */
#include "made_files.h"
#include "support.h"

#include "base/arena.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

#define SCRATCH "build/tests/mod_check"
#define MOD SCRATCH "/a.pk3"
#define BASE SCRATCH "/pak0.pk3"
#define PLAYER "models/players/p/"

/* An entry with no text is a small model. */
typedef struct entry {
    const char *path, *text;
} entry;

/* The entries are stored, since minizip leaks if zlib has no memory to inflate one. */
static void pack(const char *path, const entry *entries)
{
    zipFile zip = zipOpen(path, APPEND_STATUS_CREATE);
    for (const entry *next = entries; next->path; next++) {
        made_file model = next->text ? (made_file){0} : make_file(small_recipe(wm_format_of_path(next->path)));
        const void *bytes = next->text ? (const void *)next->text : model.bytes;
        size_t size = next->text ? strlen(next->text) : model.size;
        assert_int_equal(zipOpenNewFileInZip(zip, next->path, NULL, NULL, 0, NULL, 0, NULL, 0, 0), ZIP_OK);
        assert_int_equal(zipWriteInFileInZip(zip, bytes, (unsigned)size), ZIP_OK);
        free(model.bytes);
    }
    assert_int_equal(zipClose(zip, NULL), ZIP_OK);
}

static wm_status check_and_list(const void *engine, wm_error *err)
{
    wm_findings *findings;
    wm_buffer *json = NULL;
    wm_status status = wm_mod_check(MOD, BASE, *(const wm_engine *)engine, &findings, err);
    if (status == WM_OK)
        status = wm_mod_contents(MOD, BASE, *(const wm_engine *)engine, &json, err);
    wm_findings_free(findings);
    wm_buffer_free(json);
    return status;
}

static void sweep(wm_engine engine, const entry *mod, const entry *base, const char *expected_rule)
{
    pack(MOD, mod);
    pack(BASE, base);
    wm_findings *findings;
    assert_ok(wm_mod_check(MOD, BASE, engine, &findings, &err));
    bool has_rule = false;
    for (uint32_t f = 0; f < wm_findings_count(findings); f++)
        has_rule |= strcmp(wm_finding_rule(findings, f), expected_rule) == 0;
    assert_true(has_rule);
    assert_string_equal(wm_finding_file(findings, wm_findings_count(findings)), "");
    wm_findings_free(findings);
    assert_survives_any_allocation_failing(check_and_list, &engine);
}

static void a_quake_mod_survives_any_allocation_failing(void **state)
{
    (void)state;
    const entry mod[] = {{PLAYER "lower.md3", NULL},
                         {PLAYER "lower_default.skin", "surface0,s"},
                         {PLAYER "animation.cfg", "0 1 0 1"},
                         {"scripts/s.shader", "s { odd\n{ map b } } s { }"},
                         {"b.tga", "no image"},
                         {0}};
    const entry base[] = {{PLAYER "lower_1.md3", NULL}, {PLAYER "animation.cfg", "0 2 0 1"}, {0}};
    sweep(WM_ENGINE_Q3, mod, base, "lod-stale");
}

static void an_rtcw_mod_survives_any_allocation_failing(void **state)
{
    (void)state;
    const entry mod[] = {
        {PLAYER "wolfanim.cfg", "VERSION 2 STARTANIMS\nidle 0 1 0 1 0\nENDANIMS"},
        {PLAYER "wolfanim.script", "set weapons a = luger\nevents jump { weapons a\n{ both limp\n} } x"},
        {"models/weapons2/w/weapon.cfg", "0 1 1 0"},
        {0}};
    const entry base[] = {{"default.cfg", "x"}, {0}};
    sweep(WM_ENGINE_RTCW_SP, mod, base, "script-clip");
}

static void an_enemy_territory_mod_survives_any_allocation_failing(void **state)
{
    (void)state;
    const entry mod[] = {{"a.mdx", NULL},
                         {"a/a.anim", "animgroup { animfile \"a.mdx\" { idle 0 1 0 1 0 0 0 0 } }"},
                         {"weapons/w.weap", "weaponDef { weaponConfig \"w.cfg\" }"},
                         {0}};
    const entry base[] = {
        {"characters/c.char", "characterDef { mesh \"b.mdm\" animationGroup \"a/a.anim\" animationScript \"s\" }"},
        {"s", "defines"},
        {0}};
    sweep(WM_ENGINE_ET, mod, base, "clip-columns");
}

static wm_status describe(const void *model, wm_error *err)
{
    wm_game *game;
    wm_buffer *json = NULL;
    wm_status status = wm_game_open("sample_models/main", NULL, NULL, WM_ENGINE_ANY, &game, err);
    if (status == WM_OK)
        status = wm_game_describe_model(game, "models/weapons2/rifle/rifle.md3", model, &json, err);
    wm_buffer_free(json);
    wm_game_free(game);
    return status;
}

static void describing_a_model_in_its_game_survives_any_allocation_failing(void **state)
{
    (void)state;
    wm_model *model = load_model(SAMPLE_RIFLE);
    assert_survives_any_allocation_failing(describe, model);
    wm_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quake_mod_survives_any_allocation_failing),
        cmocka_unit_test(an_rtcw_mod_survives_any_allocation_failing),
        cmocka_unit_test(an_enemy_territory_mod_survives_any_allocation_failing),
        cmocka_unit_test(describing_a_model_in_its_game_survives_any_allocation_failing),
    };
    wm_system_make_folder(SCRATCH);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
