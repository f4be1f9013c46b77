/* Fitting bodies: with too little memory, and with joints, roles and frames that make no sense. */
#include "support.h"

#include <math.h>

enum { MOST_BONES = 64, POINTS = 24, FRAMES = 4, TRIES = 300 };

static float random_number(uint32_t *seed, float limit)
{
    *seed = *seed * 1664525 + 1013904223;
    return limit * ((float)(*seed >> 8) / (1 << 23) - 1);
}

static uint32_t below(uint32_t *seed, uint32_t limit)
{
    return (uint32_t)fabsf(random_number(seed, (float)limit - 0.01f));
}

static void fill(float *numbers, size_t count, uint32_t *seed, float limit)
{
    for (size_t n = 0; n < count; n++)
        numbers[n] = random_number(seed, limit);
}

/* Makes a body of the model's first frame, with some joints put on others and some roles changed. */
static wm_status make_body(const wm_model *model, uint32_t *seed, uint32_t fault_count, wm_body **body, wm_error *err)
{
    const char *names[MOST_BONES];
    int32_t parents[MOST_BONES];
    uint32_t flags[MOST_BONES] = {0};
    wm_role chosen[MOST_BONES];
    float pose[MOST_BONES][12];
    float ends[MOST_BONES][6];
    uint32_t count = wm_model_bone_count(model);
    *body = NULL;
    wm_status status = wm_model_bones(model, 0, 1, *pose, sizeof pose / sizeof **pose, err);
    for (uint32_t b = 0; b < count && status == WM_OK; b++) {
        uint32_t at = below(seed, count) < fault_count ? below(seed, count) : b;
        names[b] = wm_bone_name(model, b);
        parents[b] = wm_bone_parent(model, b);
        chosen[b] = below(seed, count) < fault_count ? below(seed, WM_ROLE_COUNT) : WM_ROLE_AUTOMATIC;
        for (int n = 0; n < 6; n++)
            ends[b][n] = pose[at][n % 3];
    }
    if (status == WM_OK)
        status = wm_body_create(count, names, parents, flags, *ends, chosen, body, err);

    float positions[3 * POINTS];
    float weights[POINTS];
    uint32_t vertices[POINTS];
    uint32_t bones[POINTS];
    fill(positions, sizeof positions / sizeof *positions, seed, 40);
    fill(weights, POINTS, seed, 1);
    for (uint32_t w = 0; w < POINTS; w++) {
        vertices[w] = w / 2;
        bones[w] = below(seed, count);
    }
    if (status == WM_OK)
        status = wm_body_add_mesh(*body, POINTS, positions, POINTS, vertices, bones, weights, err);
    if (status == WM_OK)
        status = wm_body_set_triangles(*body, 0, POINTS / 3, vertices, err);
    return status == WM_OK ? wm_body_add_cover(*body, POINTS, positions, weights, err) : status;
}

static wm_status make_body_of_halves(uint32_t *seed, float size, wm_body **body, wm_error *err)
{
    static const float waist[12] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    float positions[2][FRAMES * POINTS * 3];
    float tags[FRAMES * 6];
    fill(positions[0], sizeof *positions / sizeof **positions, seed, size);
    fill(positions[1], sizeof *positions / sizeof **positions, seed, size);
    fill(tags, sizeof tags / sizeof *tags, seed, size);
    return wm_body_of_halves((uint32_t[]){FRAMES, FRAMES}, (uint32_t[]){POINTS, POINTS, POINTS}, positions[0],
                             positions[1], positions[0], waist, tags, body, err);
}

static void assert_whole_meshes(const wm_body *body)
{
    for (uint32_t m = 0; m < wm_body_mesh_count(body); m++) {
        enum { ROOM = POINTS * 16 };
        float positions[3 * POINTS];
        float weights[ROOM];
        uint32_t vertices[ROOM];
        uint32_t bones[ROOM];
        float totals[POINTS] = {0};
        assert_ok(wm_body_mesh(body, m, POINTS, positions, ROOM, vertices, bones, weights, &err));
        for (uint32_t w = 0; w < wm_body_weight_count(body, m); w++)
            totals[vertices[w]] += weights[w];
        for (size_t v = 0; v < POINTS; v++) {
            assert_true(fabsf(totals[v] - 1) < 1e-4f);
            assert_true(isfinite(positions[3 * v] + positions[3 * v + 1] + positions[3 * v + 2]));
        }
    }
}

static void any_body_is_refused_or_fits_with_whole_weights(void **state)
{
    (void)state;
    wm_model *model = load_model(SAMPLE_BODY);
    uint32_t seed = 1;
    uint32_t fit_count = 0;
    for (uint32_t try = 0; try < TRIES; try++) {
        wm_body *body;
        wm_body *goal;
        wm_status status = try % 4 ? make_body(model, &seed, try % 5, &body, NULL)
                                   : make_body_of_halves(&seed, (float)(try % 3) * 30, &body, NULL);
        if (make_body(model, &seed, try % 3, &goal, NULL) == WM_OK && status == WM_OK) {
            assert_ok(wm_body_fit(body, goal, &err));
            assert_whole_meshes(goal);
            fit_count++;
        }
        wm_body_free(body);
        wm_body_free(goal);
    }
    assert_in_range(fit_count, TRIES / 10, TRIES - TRIES / 10);
    wm_model_free(model);
}

static wm_status fit_every_way(const void *context, wm_error *err)
{
    const wm_model *const *models = context;
    uint32_t seed = 2;
    wm_body *body = NULL;
    wm_body *goal = NULL;
    wm_model *fitted = NULL;
    wm_status status = make_body(models[0], &seed, 0, &goal, err);
    if (status == WM_OK)
        status = make_body_of_halves(&seed, 30, &body, err);
    if (status == WM_OK)
        status = wm_body_fit(body, goal, err);
    if (status == WM_OK)
        status = wm_model_fit_skeleton(models[0], models[1], &fitted, err);
    wm_model_free(fitted);
    wm_body_free(body);
    wm_body_free(goal);
    return status;
}

static void fitting_survives_any_allocation_failing(void **state)
{
    (void)state;
    wm_model *models[] = {load_model(SAMPLE_BODY), load_model(SAMPLE_MDX)};
    assert_survives_any_allocation_failing(fit_every_way, models);
    wm_model_free(models[0]);
    wm_model_free(models[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_body_is_refused_or_fits_with_whole_weights),
                                       cmocka_unit_test(fitting_survives_any_allocation_failing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
