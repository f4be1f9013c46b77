/* Cuts a small rig into a weapon for each sample game, with every allocation failing in turn. */
#include "support.h"

#include "base/maths.h"

enum { FRAME_COUNT = 3, PIECE_COUNT = 3, CORNER_COUNT = 3 * PIECE_COUNT };

typedef struct trial {
    wm_game *game;
    wm_export *rig;
    const char *like;
    wm_engine engine;
    wm_transform places[FRAME_COUNT][2];
} trial;

/* The first triangle stands still, the second slides on a carrier, and the third bends. */
static void sample_rig(trial *run)
{
    const uint32_t numbers[CORNER_COUNT] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    const char *const shader = "paint";
    assert_ok(wm_export_create(NULL, &run->rig, &err));
    assert_ok(wm_export_add_mesh(run->rig, "gun", "gun", -1, CORNER_COUNT, NULL, CORNER_COUNT, numbers, NULL,
                                 PIECE_COUNT, numbers, NULL, 1, &shader, &err));
    for (int32_t f = 0; f < FRAME_COUNT; f++) {
        float step = (float)f;
        const wm_vec3 positions[CORNER_COUNT] = {{10, -5, -5},   {30, -5, -5},   {10, -5, -9},
                                                 {15, step, -7}, {16, step, -7}, {15, step, -8},
                                                 {5, 5, -9},     {20, 0, -7},    {20, step, -8}};
        const wm_vec3 normals[CORNER_COUNT] = {{0}};
        assert_ok(wm_export_begin_frame(run->rig, f, &err));
        assert_ok(wm_export_sample_mesh(run->rig, 0, NULL, CORNER_COUNT, (const float *)positions, CORNER_COUNT,
                                        (const float *)normals, &err));
        run->places[f][0] = run->places[f][1] = WM_IDENTITY;
        run->places[f][1].origin.y = step;
    }
}

static wm_status fill(wm_weapon *weapon, const trial *run, wm_error *err)
{
    const char *const carriers[] = {"body", "magazine"};
    const int32_t parts[PIECE_COUNT] = {-1, 0, -1};
    wm_status status = wm_weapon_set_rig(weapon, run->rig, 2, carriers, (const float *)run->places,
                                         sizeof run->places / sizeof(float), err);
    if (status == WM_OK)
        status = wm_weapon_set_part(weapon, 0, "magazine", WM_PART_CHOSEN, err);
    if (status == WM_OK)
        status = wm_weapon_choose_triangles(weapon, 0, PIECE_COUNT, parts, err);
    return status == WM_OK ? wm_weapon_set_clip(weapon, "RELOAD1", 0, FRAME_COUNT, 0, 20, UINT32_MAX, 1, err) : status;
}

static wm_status make_weapon(const void *context, wm_error *err)
{
    const trial *run = context;
    wm_weapon *weapon;
    wm_buffer *json = NULL;
    wm_buffer *bytes = NULL;
    wm_status status = wm_weapon_create(run->game, run->like, run->engine, &weapon, err);
    if (status == WM_OK)
        status = fill(weapon, run, err);
    if (status == WM_OK)
        status = wm_weapon_finish(weapon, 0, err);
    if (status == WM_OK)
        status = wm_weapon_describe(weapon, &json, err);
    if (status == WM_OK)
        status = wm_weapon_file_bytes(weapon, 2, &bytes, err);
    wm_buffer_free(bytes);
    wm_buffer_free(json);
    wm_weapon_free(weapon);
    return status;
}

static void sweep(const char *folder, const char *like, wm_engine engine)
{
    trial run = {.like = like, .engine = engine};
    sample_rig(&run);
    assert_ok(wm_game_open(folder, NULL, NULL, engine, &run.game, &err));
    assert_ok(make_weapon(&run, &err));
    assert_survives_any_allocation_failing(make_weapon, &run);
    run.like = "../elsewhere";
    assert_refused(make_weapon(&run, &err), WM_ERR_NOT_FOUND, "has no weapon");
    wm_game_free(run.game);
    wm_export_free(run.rig);
}

static void a_weapon_of_named_parts_survives_any_allocation_failing(void **state)
{
    (void)state;
    sweep("sample_models/main", "models/weapons2/mauser", WM_ENGINE_RTCW_SP);
}

static void a_weapon_with_a_weap_survives_any_allocation_failing(void **state)
{
    (void)state;
    sweep("sample_models/etmain", "kar98", WM_ENGINE_ET);
}

static void a_quake_weapon_survives_any_allocation_failing(void **state)
{
    (void)state;
    sweep("sample_models/main", "models/weapons2/rifle/rifle.md3", WM_ENGINE_Q3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_weapon_of_named_parts_survives_any_allocation_failing),
        cmocka_unit_test(a_weapon_with_a_weap_survives_any_allocation_failing),
        cmocka_unit_test(a_quake_weapon_survives_any_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
