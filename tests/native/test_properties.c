/* Tests what holds for any valid model, on many that follow from a seed. */
#include "reading.h"

#include "base/arena.h"
#include "base/maths.h"

#include <stdlib.h>

enum { SEEDS = 150, MOST_VERTICES = 64, MOST_FRAMES = 12, TAGS = 3 };

typedef struct target {
    wm_format format;
    wm_mdc_mode mode;
    float units, normal_degrees, tag_units, tag_degrees;
} target;

/* No direction is as much as 12 degrees from an entry in the table of MDC normals. */
static const target targets[] = {
    {WM_FORMAT_MD3, WM_MDC_AUTO, 0.008f, 1.3f, 0.001f, 0.01f},
    {WM_FORMAT_MDC, WM_MDC_STANDARD, 0.0251f, 12, 0.008f, 0.03f},
    {WM_FORMAT_MDC, WM_MDC_COMPACT, 0.0251f, 12, 0.008f, 0.03f},
    {WM_FORMAT_MDC, WM_MDC_EXACT, 0.008f, 1.3f, 0.008f, 0.03f},
    {WM_FORMAT_MDS, WM_MDC_AUTO, 0.02f, 0.05f, 0.02f, 0.05f},
    {WM_FORMAT_MDM, WM_MDC_AUTO, 0.02f, 0.05f, 0.02f, 0.05f},
};
enum { VERTEX_TARGETS = 4 };

typedef struct frame {
    wm_vec3 positions[MOST_VERTICES], normals[MOST_VERTICES];
    wm_transform tags[TAGS];
} frame;

static frame decoded(const wm_model *model, uint32_t number)
{
    frame made = {0};
    assert_ok(wm_model_vertices(model, number, 1, (float *)made.positions, (float *)made.normals,
                                (size_t)3 * MOST_VERTICES, &err));
    assert_ok(wm_model_tags(model, number, 1, (float *)made.tags, (size_t)12 * TAGS, &err));
    return made;
}

static void assert_at_most(double found, double limit, const char *what, const target *to, uint32_t seed)
{
    if (!(found <= limit))
        fail_msg("seed %u as %s %s: %s off by %g, not at most %g", seed, wm_format_name(to->format),
                 wm_mdc_mode_name(to->mode), what, found, limit);
}

static void assert_vertex_near(const frame *a, uint32_t in_a, const frame *b, uint32_t in_b, const target *to,
                               uint32_t seed)
{
    assert_at_most(wm_axis_distance(a->positions[in_a], b->positions[in_b]), to->units, "a position", to, seed);
    assert_at_most(wm_angle_between(a->normals[in_a], b->normals[in_b]) / WM_DEGREE, to->normal_degrees, "a normal", to,
                   seed);
}

static void assert_tags_near(const frame *a, const frame *b, uint32_t count, const target *to, uint32_t seed)
{
    for (uint32_t t = 0; t < count; t++) {
        assert_at_most(wm_axis_distance(a->tags[t].origin, b->tags[t].origin), to->tag_units, "a tag", to, seed);
        assert_at_most(wm_axes_angle(&a->tags[t], &b->tags[t]) / WM_DEGREE, to->tag_degrees, "a tag's axis", to, seed);
    }
}

/* Takes a model through bytes, and frees it. An MDM gets its skeleton back through those of an MDX. */
static wm_model *written_and_read(wm_model *model)
{
    wm_model *again = reread(model);
    if (wm_model_format(model) == WM_FORMAT_MDM) {
        wm_model *mdx = written_and_read(converted(model, WM_FORMAT_MDX, WM_MDC_AUTO));
        assert_ok(wm_model_set_skeleton(again, mdx, &err));
        wm_model_free(mdx);
    }
    wm_model_free(model);
    return again;
}

static void assert_second_pass_changes_nothing(const wm_model *model, const target *to)
{
    wm_model *again = converted(model, to->format, to->mode == WM_MDC_COMPACT ? WM_MDC_AUTO : to->mode);
    assert_same_bytes(model, again);
    wm_model_free(again);
}

static void any_file_is_written_back_byte_for_byte(void **state)
{
    (void)state;
    for (wm_format format = WM_FORMAT_MD3; format <= WM_FORMAT_TAG; format++)
        for (uint32_t seed = 0; seed < SEEDS; seed++)
            assert_rewrites_exactly(make_file(random_recipe(format, seed)));
}

static void assert_converts_within_tolerance(const wm_model *source, const target *to, uint32_t seed)
{
    wm_model *model = written_and_read(converted(source, to->format, to->mode));
    assert_int_equal(wm_model_frame_count(model), wm_model_frame_count(source));
    assert_int_equal(wm_model_vertex_count(model), wm_model_vertex_count(source));
    for (uint32_t f = 0; f < wm_model_frame_count(source); f++) {
        frame before = decoded(source, f);
        frame after = decoded(model, f);
        for (uint32_t v = 0; v < wm_model_vertex_count(source); v++)
            assert_vertex_near(&before, v, &after, v, to, seed);
        assert_tags_near(&before, &after, wm_model_tag_count(source), to, seed);
    }
    assert_second_pass_changes_nothing(model, to);
    wm_model_free(model);
}

static void any_model_converts_within_tolerance_and_then_stays_the_same(void **state)
{
    (void)state;
    for (wm_format format = WM_FORMAT_MD3; format <= WM_FORMAT_MDM; format++)
        for (uint32_t seed = 0; seed < SEEDS; seed++) {
            wm_model *source = read_made(make_file(random_recipe(format, seed)));
            wm_model *mdx = read_made(make_file(random_recipe(WM_FORMAT_MDX, seed)));
            if (format == WM_FORMAT_MDM)
                assert_ok(wm_model_set_skeleton(source, mdx, &err));
            for (size_t t = 0; t < (format < WM_FORMAT_MDS ? VERTEX_TARGETS : WM_COUNT_OF(targets)); t++)
                assert_converts_within_tolerance(source, &targets[t], seed);
            wm_model_free(mdx);
            wm_model_free(source);
        }
}

/* The triangles are separate, so corner c is vertex c. */
typedef struct animation {
    uint32_t vertex_count, frame_count;
    float uvs[2 * MOST_VERTICES];
    frame frames[MOST_FRAMES];
} animation;

static wm_vec3 random_point(uint32_t *random, float reach)
{
    float x = random_between(random, -reach, reach);
    float y = random_between(random, -reach, reach);
    return (wm_vec3){x, y, random_between(random, -reach, reach)};
}

/* Steps run from far less than a delta can show to more than it can reach. */
static void make_animation(animation *made, uint32_t random)
{
    made->vertex_count = 3 * (1 + random_below(&random, MOST_VERTICES / 3));
    made->frame_count = 1 + random_below(&random, MOST_FRAMES);
    float reach = powf(400, random_between(&random, 0, 1));
    float step = 9 * powf(0.001f, random_between(&random, 0, 1));
    for (uint32_t i = 0; i < 2 * made->vertex_count; i++)
        made->uvs[i] = random_between(&random, -2, 2);
    for (frame *now = made->frames; now < made->frames + made->frame_count; now++) {
        for (uint32_t v = 0; v < made->vertex_count; v++) {
            now->positions[v] = now == made->frames ? random_point(&random, reach)
                                                    : wm_add(now[-1].positions[v], random_point(&random, step));
            now->normals[v] = wm_normalise(random_point(&random, 1));
        }
        for (uint32_t t = 0; t < TAGS; t++) {
            wm_vec3 turn = random_point(&random, (float)WM_PI);
            now->tags[t] = wm_rotation_of_angles((wm_angles){t == 0 ? WM_PI / 2 : turn.x, turn.y, turn.z});
            now->tags[t].origin = random_point(&random, reach);
        }
    }
}

static wm_model *exported(const animation *scene, const target *to)
{
    uint32_t count = scene->vertex_count;
    uint32_t in_order[MOST_VERTICES];
    for (uint32_t i = 0; i < count; i++)
        in_order[i] = i;
    wm_export *exporting;
    assert_ok(wm_export_create(NULL, &exporting, &err));
    assert_ok(wm_export_add_mesh(exporting, "mesh", "mesh", -1, count, NULL, count, in_order, scene->uvs, count / 3,
                                 in_order, NULL, 1, (const char *[]){"shader"}, &err));
    for (char name[] = "tag_0"; name[4] < '0' + TAGS; name[4]++)
        assert_ok(wm_export_add_tag(exporting, name, name, -1, &err));
    for (uint32_t f = 0; f < scene->frame_count; f++) {
        const frame *now = &scene->frames[f];
        assert_ok(wm_export_begin_frame(exporting, (int32_t)f, &err));
        assert_ok(wm_export_sample_mesh(exporting, 0, NULL, count, (const float *)now->positions, count,
                                        (const float *)now->normals, &err));
        assert_ok(wm_export_sample_tags(exporting, (const float *)now->tags, (size_t)12 * TAGS, &err));
    }
    wm_model *model;
    assert_ok(wm_export_finish(exporting, to->format, WM_ENGINE_ANY, to->mode, 0, &model, &err));
    wm_export_free(exporting);
    return written_and_read(model);
}

/* UVs are random, so they tell which vertex of the file is which. Leaves in `scene` what the file holds. */
static void assert_holds(const wm_model *model, animation *scene, const target *to, uint32_t seed)
{
    float uvs[2 * MOST_VERTICES] = {0};
    assert_int_equal(wm_model_vertex_count(model), scene->vertex_count);
    assert_ok(wm_surface_uvs(model, 0, uvs, WM_COUNT_OF(uvs), &err));
    for (uint32_t f = 0; f < scene->frame_count; f++) {
        frame stored = decoded(model, f);
        frame *wanted = &scene->frames[f];
        for (size_t v = 0; v < scene->vertex_count; v++) {
            size_t in_file = 0;
            while (fabsf(uvs[2 * in_file] - scene->uvs[2 * v]) > 1e-6f ||
                   fabsf(1 - uvs[2 * in_file + 1] - scene->uvs[2 * v + 1]) > 1e-6f)
                assert_true(++in_file < scene->vertex_count);
            assert_vertex_near(wanted, (uint32_t)v, &stored, (uint32_t)in_file, to, seed);
            wanted->positions[v] = stored.positions[in_file];
            wanted->normals[v] = stored.normals[in_file];
        }
        assert_tags_near(wanted, &stored, TAGS, to, seed);
    }
}

static void any_animation_exports_within_tolerance_and_encoding_it_again_moves_nothing(void **state)
{
    (void)state;
    animation *scene = calloc(1, sizeof *scene);
    for (uint32_t seed = 0; seed < SEEDS; seed++)
        for (const target *to = targets; to < targets + VERTEX_TARGETS; to++) {
            make_animation(scene, seed);
            wm_model *first = exported(scene, to);
            assert_holds(first, scene, to, seed);
            assert_second_pass_changes_nothing(first, to);

            /* From the decoded numbers alone, deltas may be planned afresh; plain frames must come out the same. */
            target again = *to;
            if (to->units < 0.01f)
                again.units = 0, again.normal_degrees = 0.001f;
            wm_model *second = exported(scene, &again);
            assert_holds(second, scene, &again, seed);
            wm_model_free(second);
            wm_model_free(first);
        }
    free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_file_is_written_back_byte_for_byte),
        cmocka_unit_test(any_model_converts_within_tolerance_and_then_stays_the_same),
        cmocka_unit_test(any_animation_exports_within_tolerance_and_encoding_it_again_moves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
