/* Tests cutting one rig into a player's models, and matching its clips. */
#include "support.h"

#include <math.h>

/* The rig is a square tube of nine rings, 4 units apart. Each bone has three of them. */
enum { RINGS = 9, VERTICES = 4 * RINGS, TRIANGLES = 8 * (RINGS - 1), CORNERS = 3 * TRIANGLES, BONES = 3 };

#define AT(z) 0, 0, z, 1, 0, 0, 0, 1, 0, 0, 0, 1

static const float joints[] = {AT(0), AT(11), AT(23)};
static const wm_player_section bone_sections[BONES] = {WM_SECTION_LEGS, WM_SECTION_TORSO, WM_SECTION_HEAD};

static wm_export *sampled_tube(void)
{
    float positions[3 * VERTICES], normals[3 * CORNERS] = {0}, weights[VERTICES];
    uint32_t corner_vertices[CORNERS], corners[CORNERS], vertices[VERTICES], bones[VERTICES];
    for (uint32_t v = 0; v < VERTICES; v++) {
        uint32_t ring = v / 4;
        float *position = positions + (size_t)3 * v;
        position[0] = 3 * cosf((float)(v % 4) * 1.5708f);
        position[1] = 3 * sinf((float)(v % 4) * 1.5708f);
        position[2] = (float)(4 * ring);
        vertices[v] = v;
        bones[v] = ring / 3;
        weights[v] = 1;
    }
    for (uint32_t c = 0; c < CORNERS; c++) {
        static const uint32_t around[] = {0, 1, 1, 0, 1, 0}, up[] = {0, 0, 1, 0, 1, 1};
        corner_vertices[c] = 4 * (c / 24 + up[c % 6]) + (c / 6 + around[c % 6]) % 4;
        corners[c] = c;
    }
    wm_export *whole;
    assert_ok(wm_export_create(NULL, &whole, &err));
    assert_ok(wm_export_add_mesh(whole, "tube", "tube", -1, VERTICES, NULL, CORNERS, corner_vertices, NULL, TRIANGLES,
                                 corners, NULL, 1, (const char *[]){"skin"}, &err));
    assert_ok(wm_export_add_tag(whole, "waist", "tag_torso", -1, &err));
    assert_ok(wm_export_add_tag(whole, "neck", "tag_head", -1, &err));
    assert_ok(wm_export_begin_frame(whole, 0, &err));
    assert_ok(wm_export_sample_mesh(whole, 0, NULL, VERTICES, positions, CORNERS, normals, &err));
    assert_ok(wm_export_sample_tags(whole, joints + 12, 24, &err));
    assert_ok(wm_export_set_skeleton(whole, NULL, NULL, BONES, (const char *[]){"hips", "spine", "head"},
                                     (int32_t[]){-1, 0, 1}, (int32_t[]){-1, -1, -1}, (uint32_t[BONES]){0},
                                     (float[]){0, 1, 1}, joints, (float[12 * BONES]){0}, &err));
    assert_ok(wm_export_set_weights(whole, 0, VERTICES, vertices, bones, weights, &err));
    assert_ok(wm_export_sample_pose(whole, 0, NULL, BONES, joints, 2, joints + 12, &err));
    return whole;
}

static wm_status cut(const wm_export *whole, wm_player_section wanted, uint32_t limit, wm_model **model, wm_error *err)
{
    wm_sections *sections = NULL;
    wm_export *section = NULL;
    wm_format format = wanted == WM_SECTION_BODY ? WM_FORMAT_MDS : WM_FORMAT_MD3;
    wm_status status = wm_sections_create(whole, BONES, bone_sections, 0, limit, &sections, err);
    if (status == WM_OK)
        status = wm_sections_export(sections, wanted, 1, (uint32_t[]){0}, NULL, &section, err);
    if (status == WM_OK && model)
        status = wm_export_finish(section, format, WM_ENGINE_ANY, WM_MDC_AUTO, 0, model, err);
    wm_export_free(section);
    wm_sections_free(sections);
    return status;
}

static void each_cut_gets_a_cap_and_the_open_ends_do_not(void **state)
{
    (void)state;
    enum { BAND = 8, DOME = 12, FLAT = 4 };
    static const uint32_t counts[] = {[WM_SECTION_LEGS] = 3 * BAND + DOME,
                                      [WM_SECTION_TORSO] = 3 * BAND + 2 * DOME,
                                      [WM_SECTION_BODY] = 6 * BAND + DOME,
                                      [WM_SECTION_HEAD] = 2 * BAND + FLAT};
    wm_export *whole = sampled_tube();
    for (wm_player_section wanted = WM_SECTION_LEGS; wanted <= WM_SECTION_HEAD; wanted++) {
        wm_model *model = NULL;
        assert_ok(cut(whole, wanted, 0, &model, &err));
        assert_valid(model);
        assert_int_equal(wm_surface_triangle_count(model, 0), counts[wanted]);
        wm_model_free(model);
    }
    wm_export_free(whole);
}

static void wrong_arguments_are_refused(void **state)
{
    (void)state;
    wm_export *whole = sampled_tube();
    wm_sections *sections;
    assert_refused(cut(whole, 6, 0, NULL, &err), WM_ERR_ARGUMENT, "not a section");
    assert_refused(wm_sections_create(whole, 2, bone_sections, 0, 0, &sections, &err), WM_ERR_ARGUMENT, "no skeleton");
    assert_refused(wm_sections_create(whole, BONES, bone_sections, 1, 0, &sections, &err), WM_ERR_ARGUMENT, "frame 1");
    wm_export_free(whole);
}

static wm_status make_player(const void *whole, wm_error *err)
{
    const char *const names[] = {"idle", "Run_Fwd", "stand"};
    wm_buffer *clips = NULL, *files = NULL;
    wm_status status = cut(whole, WM_SECTION_BODY, 40, NULL, err);
    if (status == WM_OK)
        status = wm_match_clips(WM_ENGINE_RTCW_SP, WM_CLIP_LIST_NONE, 3, names, &clips, err);
    if (status == WM_OK)
        status = wm_player_files(WM_ENGINE_ET, "hero", 3, names, &files, err);
    wm_buffer_free(clips);
    wm_buffer_free(files);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    wm_export *whole = sampled_tube();
    assert_survives_any_allocation_failing(make_player, whole);
    wm_export_free(whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_cut_gets_a_cap_and_the_open_ends_do_not),
        cmocka_unit_test(wrong_arguments_are_refused),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
