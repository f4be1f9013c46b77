/* Tests the making of skeletal models: poses, Euler branches, bone references and conversion. */
#include "made_files.h"
#include "support.h"

#include "geometry/lod/lod.h"
#include "geometry/pose.h"
#include "geometry/skeleton/skeletal.h"

#include <stdlib.h>

/* Each bone hangs 10 units from the one before. */
static wm_model *chain(uint32_t bone_count, uint32_t frame_count)
{
    wm_model *model;
    assert_ok(wm_model_create(WM_FORMAT_MDX, &model, &err));
    wm_skeleton *skeleton = &model->skeleton;
    model->frame_count = frame_count;
    model->frames = WM_NEW(&model->arena, wm_frame, frame_count);
    skeleton->bone_count = bone_count;
    skeleton->bones = WM_NEW(&model->arena, wm_bone, bone_count);
    skeleton->poses = WM_NEW(&model->arena, wm_pose, (size_t)frame_count * bone_count);
    for (uint32_t b = 0; b < bone_count; b++)
        skeleton->bones[b] = (wm_bone){.parent = (int32_t)b - 1, .parent_distance = 10};
    assert_ok(wm_skeleton_order(skeleton, &model->arena, &err));
    return model;
}

static void rounding_does_not_add_up_along_a_chain(void **state)
{
    (void)state;
    enum { COUNT = 128 };
    wm_model *model = chain(COUNT, 1);
    wm_transform wanted[COUNT], decoded[COUNT];
    wm_vec3 origins[COUNT];
    double yaw = 0.49 * WM_BONE_ANGLE_STEP; /* Alone, every link would round the same way, 0.06 units in all. */
    for (int b = 0; b < COUNT; b++) {
        wanted[b] = wm_rotation_of_angles((wm_angles){0.1 * b, 0.2 * b, 0.3 * b});
        wanted[b].origin = (wm_vec3){(float)(10 * b * cos(yaw)), (float)(10 * b * sin(yaw)), 7};
    }
    wm_encode_bones(model, 0, wanted, NULL, origins);
    wm_pose_bones(model, 0, decoded);
    for (int b = 0; b < COUNT; b++) {
        assert_true(wm_axis_distance(decoded[b].origin, wanted[b].origin) < 0.001f);
        assert_true(wm_axis_distance(decoded[b].origin, origins[b]) < 0.001f);
        assert_true(wm_axes_angle(&decoded[b], &wanted[b]) < 0.01 * WM_DEGREE);
    }
    wm_model_free(model);
}

static void kept_fields_of_a_pose_stay_and_children_aim_from_them(void **state)
{
    (void)state;
    wm_model *model = chain(3, 1);
    const wm_pose stored = {{1, 2, 3}, 4, {0, 16384}};
    model->skeleton.poses[1] = model->skeleton.poses[2] = stored;
    wm_transform wanted[3] = {WM_IDENTITY, WM_IDENTITY, WM_IDENTITY};
    wanted[2].origin = (wm_vec3){0, 10, 10};
    wm_vec3 origins[3];
    wm_encode_bones(model, 0, wanted, (const wm_keep[]){0, WM_KEEP_POSE, WM_KEEP_ANGLES}, origins);
    assert_memory_equal(&model->skeleton.poses[1], &stored, sizeof stored);
    assert_memory_equal(model->skeleton.poses[2].angles, stored.angles, sizeof stored.angles);
    assert_true(wm_axis_distance(origins[2], wanted[2].origin) < 0.001f);
    wm_model_free(model);
}

/* Makes one bone whose stored pitch runs from 0 by `step` degrees a frame, and is back at 10 from frame `cut` on. */
static wm_model *somersault(uint32_t frame_count, double step, uint32_t cut)
{
    wm_model *model = chain(1, frame_count);
    for (uint32_t f = 0; f < frame_count; f++) {
        wm_transform inverse = wm_rotation_of_angles((wm_angles){(f < cut ? f * step : 10) * WM_DEGREE, 0.3, 0.2});
        wm_transform rotation = wm_transpose(&inverse);
        wm_encode_rotation(&rotation, &model->skeleton.poses[f]);
    }
    return model;
}

/* Returns how far the game's pose half way into a frame is from that frame. */
static double swing_into(const wm_model *model, uint32_t frame)
{
    wm_pose before = model->skeleton.poses[frame - 1];
    wm_pose pose = model->skeleton.poses[frame];
    wm_pose between = pose;
    for (int i = 0; i < 3; i++)
        between.angles[i] = (int16_t)(pose.angles[i] - (int16_t)(pose.angles[i] - before.angles[i]) / 2);
    wm_transform a = wm_pose_rotation(&pose);
    wm_transform b = wm_pose_rotation(&between);
    return wm_axes_angle(&a, &b) / WM_DEGREE;
}

static void poses_between_frames_do_not_spin_at_the_pole(void **state)
{
    (void)state;
    for (int step = 5; step <= 50; step += 3) { /* A step of 5 lands on the pole itself. */
        wm_model *model = somersault(100, step, 100);
        wm_model *plain = somersault(100, step, 100);
        assert_ok(wm_choose_euler_branches(model, NULL, NULL, &err));
        for (uint32_t f = 1; f < 100; f++) {
            wm_transform a = wm_pose_rotation(&model->skeleton.poses[f]);
            wm_transform b = wm_pose_rotation(&plain->skeleton.poses[f]);
            assert_true(wm_axes_angle(&a, &b) < 0.001 * WM_DEGREE);
            assert_true(swing_into(model, f) < 0.6 * step);
        }
        wm_model_free(model);
        wm_model_free(plain);
    }
}

static void the_clip_after_a_somersault_is_back_on_the_usual_branch(void **state)
{
    (void)state;
    wm_model *model = somersault(200, 7, 20);
    /* These frames face the other way, which makes the far branch the nearer one. */
    for (uint32_t f = 20; f < 200; f++) {
        model->skeleton.poses[f].angles[1] += INT16_MIN;
        model->skeleton.poses[f].angles[2] += INT16_MIN;
        model->skeleton.poses[f].angles[0] = -3000;
    }
    assert_ok(wm_choose_euler_branches(model, NULL, NULL, &err));
    for (uint32_t f = 1; f < 20; f++)
        assert_true(swing_into(model, f) < 4);
    for (uint32_t f = 20; f < 200; f++)
        assert_int_equal(model->skeleton.poses[f].angles[0], -3000);
    wm_model_free(model);
}

static void new_poses_join_the_branch_of_kept_ones(void **state)
{
    (void)state;
    wm_model *model = somersault(20, 7, 20);
    const wm_pose last = model->skeleton.poses[19];
    const wm_keep keep[20] = {[19] = WM_KEEP_ANGLES};
    assert_ok(wm_choose_euler_branches(model, keep, NULL, &err));
    assert_memory_equal(&model->skeleton.poses[19], &last, sizeof last);
    for (uint32_t f = 1; f < 20; f++)
        assert_true(swing_into(model, f) < 4);
    wm_model_free(model);
}

static void bone_references_have_ancestors_and_the_pivot_with_shared_bones_first(void **state)
{
    (void)state;
    wm_model *model = chain(6, 1);
    const int32_t parents[] = {3, 0, 3, -1, 3, 3};
    const float torso_weights[] = {1, 1, 0.5f, 0, 0, 0};
    for (int b = 0; b < 6; b++)
        model->skeleton.bones[b] = (wm_bone){.parent = parents[b], .torso_weight = torso_weights[b]};
    model->skeleton.torso_parent = 4;
    assert_ok(wm_skeleton_order(&model->skeleton, &model->arena, &err));
    wm_weight arm = {.bone = 1};
    wm_weight leg = {.bone = 5};
    wm_surface surfaces[] = {{.weight_count = 1, .weights = &arm}, {.weight_count = 1, .weights = &leg}};
    model->format = WM_FORMAT_MDS;
    model->surfaces = surfaces;
    model->surface_count = 2;
    assert_ok(wm_finish_weighted_surfaces(model, &err));

    assert_int_equal(surfaces[0].ident, 8);
    assert_int_equal(surfaces[0].reference_count, 5);
    assert_memory_equal(surfaces[0].references, ((const uint32_t[]){3, 4, 2, 0, 1}), 5 * sizeof(uint32_t));
    assert_int_equal(surfaces[1].reference_count, 2);
    assert_true(wm_references_suffice(&model->skeleton, &surfaces[1]));
    leg.bone = 4;
    assert_false(wm_references_suffice(&model->skeleton, &surfaces[1]));
    wm_model_free(model);
}

static void fitted_bounds_hold_the_body_with_its_torso_turned(void **state)
{
    (void)state;
    wm_model *model = load_model(SAMPLE_BODY);
    assert_ok(wm_fit_skeletal_bounds(model, NULL, &err));
    const wm_skeleton *skeleton = &model->skeleton;
    const wm_surface *hand = &model->surfaces[2];
    wm_transform bones[WM_GAME_MAX_BONES];
    for (uint32_t f = 0; f < model->frame_count; f++) {
        wm_pose_bones(model, f, bones);
        wm_bounds bounds = model->frames[f].bounds;
        wm_transform turn = wm_rotation_of_angles((wm_angles){0, f, 0});
        turn.origin = bones[skeleton->torso_parent].origin;
        for (const wm_weight *w = hand->weights; w < hand->weights + hand->weight_count; w++) {
            wm_vec3 p = wm_apply(&turn, wm_subtract(wm_apply(&bones[w->bone], w->offset), turn.origin));
            assert_true(p.x > bounds.mins.x - 0.01f && p.y > bounds.mins.y - 0.01f && p.z > bounds.mins.z);
            assert_true(p.x < bounds.maxs.x + 0.01f && p.y < bounds.maxs.y + 0.01f && p.z < bounds.maxs.z);
            assert_true(wm_length(wm_subtract(p, bounds.centre)) < bounds.radius && bounds.radius < 60);
        }
    }
    wm_model_free(model);
}

static wm_model *posed_mdm(void)
{
    wm_model *mdm = load_model(SAMPLE_MDM);
    wm_model *mdx = load_model(SAMPLE_MDX);
    assert_ok(wm_model_set_skeleton(mdm, mdx, &err));
    wm_model_free(mdx);
    return mdm;
}

static void assert_same_tags(const wm_model *a, const wm_model *b)
{
    wm_transform left[32], right[32];
    assert_int_equal(a->tag_count, b->tag_count);
    for (uint32_t f = 0; f < a->frame_count; f++) {
        assert_ok(wm_model_tags(a, f, 1, &left->origin.x, 12 * WM_COUNT_OF(left), &err));
        assert_ok(wm_model_tags(b, f, 1, &right->origin.x, 12 * WM_COUNT_OF(right), &err));
        for (uint32_t t = 0; t < a->tag_count; t++) {
            assert_true(wm_axis_distance(left[t].origin, right[t].origin) < 0.02f);
            assert_true(wm_axes_angle(&left[t], &right[t]) < 0.05 * WM_DEGREE);
        }
    }
}

static void a_tag_on_a_bone_that_moves_vertices_gets_a_bone_of_its_own(void **state)
{
    (void)state;
    wm_model *mds = load_model(SAMPLE_BODY);
    mds->tags[0].bone = mds->surfaces[2].weights[0].bone;
    wm_model *mdm = converted(mds, WM_FORMAT_MDM, WM_MDC_AUTO);
    assert_same_tags(mds, mdm);
    assert_int_equal(mdm->tags[0].bone, mds->skeleton.bone_count);
    assert_true(has_warning(mdm, "carries a tag but is not flagged"));
    wm_model_free(mds);
    wm_model_free(mdm);
}

static void a_scaled_mdm_tag_is_named_when_it_loses_its_scale(void **state)
{
    (void)state;
    wm_model *mdm = posed_mdm();
    mdm->tags[0].local.axis[0] = wm_scale(mdm->tags[0].local.axis[0], 2);
    wm_model *mds = converted(mdm, WM_FORMAT_MDS, WM_MDC_AUTO);
    assert_same_tags(mdm, mds);
    assert_true(has_warning(mds, "is scaled, sheared or mirrored"));
    wm_model_free(mds);
    wm_model_free(mdm);
}

static void an_mdx_flag_does_not_make_a_limb_turn_as_a_tag(void **state)
{
    (void)state;
    wm_model *mdm = posed_mdm();
    uint32_t hand = mdm->surfaces[2].weights[0].bone;
    mdm->skeleton.bones[hand].flags = WM_BONE_IS_TAG;
    wm_model *mds = converted(mdm, WM_FORMAT_MDS, WM_MDC_AUTO);
    assert_int_equal(mds->skeleton.bones[hand].flags, 0);
    wm_model_free(mds);
    wm_model_free(mdm);
}

static void changing_games_mends_what_the_game_cannot_draw(void **state)
{
    (void)state;
    wm_model *mds = load_model(SAMPLE_BODY);
    wm_surface *broken = &mds->surfaces[0];
    broken->header_error = 4;
    broken->reference_count = 1;
    broken->collapse_map[broken->vertex_count - 1] = broken->vertex_count - 1;
    mds->frames[3].bounds = (wm_bounds){0};
    mds->surfaces[1].min_lod = 0;
    mds->lod_scale = mds->lod_bias = 0;
    wm_model *mdm = converted(mds, WM_FORMAT_MDM, WM_MDC_AUTO);
    assert_int_equal(mdm->surfaces[0].header_error, 0);
    assert_true(wm_references_suffice(&mdm->skeleton, &mdm->surfaces[0]));
    assert_true(has_warning(mdm, "collapse map of surface \"l_legs\" was unusable"));
    assert_true(has_warning(mdm, "surface \"u_body\" hid it at every distance"));
    assert_int_equal(mdm->surfaces[1].min_lod, mdm->surfaces[1].vertex_count);
    assert_true(mdm->frames[3].bounds.radius > 30);
    assert_memory_equal(&mdm->frames[2].bounds, &mds->frames[2].bounds, sizeof(wm_bounds));
    wm_model_free(mds);
    wm_model_free(mdm);
}

static wm_model *model_of(recipe plan)
{
    made_file file = make_file(plan);
    wm_model *model;
    assert_ok(wm_model_read(file.bytes, file.size, NULL, &model, &err));
    free(file.bytes);
    return model;
}

static wm_model *posed_model_of(recipe plan)
{
    wm_model *model = model_of(plan);
    if (plan.format == WM_FORMAT_MDM) {
        plan.format = WM_FORMAT_MDX;
        wm_model *mdx = model_of(plan);
        assert_ok(wm_model_set_skeleton(model, mdx, &err));
        wm_model_free(mdx);
    }
    return model;
}

static void tags_that_would_need_too_many_bones_are_refused(void **state)
{
    (void)state;
    recipe plan = small_recipe(WM_FORMAT_MDM);
    plan.bones = WM_GAME_MAX_BONES;
    wm_model *mdm = posed_model_of(plan);
    wm_model *mds;
    assert_refused(wm_model_convert(mdm, WM_FORMAT_MDS, WM_ENGINE_ANY, WM_MDC_AUTO, NULL, 0, &mds, &err),
                   WM_ERR_DOES_NOT_FIT, "the games hold only 128");
    wm_model_free(mdm);
}

static void any_mds_keeps_its_tags_through_mdm_and_back(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 200; seed++) {
        wm_model *mds = model_of(random_recipe(WM_FORMAT_MDS, seed));
        wm_model *mdm = converted(mds, WM_FORMAT_MDM, WM_MDC_AUTO);
        wm_model *back = converted(mdm, WM_FORMAT_MDS, WM_MDC_AUTO);
        wm_model *read = reread(back);
        wm_model *same = converted(mds, WM_FORMAT_MDS, WM_MDC_AUTO);
        assert_same_tags(mds, mdm);
        assert_same_tags(mds, read);
        assert_same_bytes(mds, same);
        wm_model *all[] = {mds, mdm, back, read, same};
        for (size_t i = 0; i < WM_COUNT_OF(all); i++)
            wm_model_free(all[i]);
    }
}

static void any_triangles_get_a_legal_collapse_map(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 200; seed++) {
        recipe plan = random_recipe(WM_FORMAT_MDS, seed);
        plan.vertices = 1 + seed / 2;
        plan.triangles = seed % 7 * seed;
        wm_model *model = model_of(plan);
        for (wm_surface *s = model->surfaces; s < model->surfaces + model->surface_count; s++) {
            s->collapse_map = NULL;
            for (uint32_t v = 1; seed % 2 && v < s->vertex_count; v += 3) /* This makes seams. */
                s->weighted[v] = s->weighted[v / 2];
        }
        assert_ok(wm_build_lod(model, &err));
        for (const wm_surface *s = model->surfaces; s < model->surfaces + model->surface_count; s++) {
            assert_in_range(s->min_lod, 1, s->vertex_count);
            for (uint32_t v = 0; v < s->vertex_count; v++)
                assert_true(s->collapse_map[v] < v + (v == 0));
        }
        assert_valid(model);
        wm_model_free(model);
    }
}

/* The result depends on where every triangle's corners are in the last frame, but not on the order of triangles and
 * vertices. */
static uint64_t mesh_checksum(const wm_model *model)
{
    size_t count = wm_model_vertex_count(model);
    size_t first = 0;
    wm_vec3 *positions = calloc(count, sizeof *positions);
    assert_ok(wm_model_vertices(model, model->frame_count - 1, 1, &positions->x, NULL, 3 * count, &err));
    uint64_t sum = 0;
    for (const wm_surface *s = model->surfaces; s < model->surfaces + model->surface_count; first += s++->vertex_count)
        for (uint32_t c = 0; c < 3 * s->triangle_count; c++) {
            wm_vec3 p = positions[first + s->triangles[c]];
            sum += (uint64_t)llrint((p.x + 3.0 * p.y + 7.0 * p.z) * 1e6) * (1 + c % 3);
        }
    free(positions);
    return sum;
}

static void split_pieces_keep_their_weights_and_list_their_bones(void **state)
{
    (void)state;
    recipe plan = small_recipe(WM_FORMAT_MDS);
    plan.vertices = 2500;
    plan.triangles = 3000;
    wm_model *whole = model_of(plan);
    wm_model *split;
    for (uint32_t s = 0; s < whole->surface_count; s++)
        whole->surfaces[s].min_lod = 1;
    assert_ok(wm_model_convert(whole, WM_FORMAT_MDS, WM_ENGINE_RTCW_MP, WM_MDC_AUTO, NULL, 0, &split, &err));
    wm_model *pieces = reread(split);
    assert_int_equal(mesh_checksum(pieces), mesh_checksum(whole));
    for (uint32_t s = 0; s < pieces->surface_count; s++) {
        assert_in_range(pieces->surfaces[s].vertex_count, 1, 999);
        assert_true(wm_references_suffice(&pieces->skeleton, &pieces->surfaces[s]));
    }
    wm_model_free(whole);
    wm_model_free(split);
    wm_model_free(pieces);
}

static wm_status convert_every_way(const void *model, wm_error *err)
{
    wm_status status = WM_OK;
    for (wm_format format = WM_FORMAT_MDS; format <= WM_FORMAT_MDX && status == WM_OK; format++) {
        wm_model *made;
        status = wm_model_convert(model, format, WM_ENGINE_Q3, WM_MDC_AUTO, NULL, 0, &made, err);
        wm_model_free(made);
    }
    return status;
}

static void converting_and_splitting_survive_running_out_of_memory(void **state)
{
    (void)state;
    for (wm_format format = WM_FORMAT_MDS; format <= WM_FORMAT_MDM; format++) {
        recipe plan = small_recipe(format);
        plan.surfaces = 1;
        plan.vertices = 1100;
        wm_model *model = posed_model_of(plan);
        model->surfaces[0].min_lod = format == WM_FORMAT_MDS ? 1 : 1100;
        assert_survives_any_allocation_failing(convert_every_way, model);
        wm_model_free(model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounding_does_not_add_up_along_a_chain),
        cmocka_unit_test(kept_fields_of_a_pose_stay_and_children_aim_from_them),
        cmocka_unit_test(poses_between_frames_do_not_spin_at_the_pole),
        cmocka_unit_test(the_clip_after_a_somersault_is_back_on_the_usual_branch),
        cmocka_unit_test(new_poses_join_the_branch_of_kept_ones),
        cmocka_unit_test(bone_references_have_ancestors_and_the_pivot_with_shared_bones_first),
        cmocka_unit_test(fitted_bounds_hold_the_body_with_its_torso_turned),
        cmocka_unit_test(a_tag_on_a_bone_that_moves_vertices_gets_a_bone_of_its_own),
        cmocka_unit_test(a_scaled_mdm_tag_is_named_when_it_loses_its_scale),
        cmocka_unit_test(an_mdx_flag_does_not_make_a_limb_turn_as_a_tag),
        cmocka_unit_test(changing_games_mends_what_the_game_cannot_draw),
        cmocka_unit_test(tags_that_would_need_too_many_bones_are_refused),
        cmocka_unit_test(any_mds_keeps_its_tags_through_mdm_and_back),
        cmocka_unit_test(any_triangles_get_a_legal_collapse_map),
        cmocka_unit_test(split_pieces_keep_their_weights_and_list_their_bones),
        cmocka_unit_test(converting_and_splitting_survive_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
