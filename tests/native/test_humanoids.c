/* Matching and retargeting, on a body whose bones, roles and poses are disturbed at random. */
#include "support.h"

#include <math.h>
#include <string.h>

enum { BONES = 19, FRAMES = 9, TRIES = 1000 };

static const struct {
    const char *name;
    int32_t parent;
    float head[3];
} BODY[BONES] = {
    {"hips", -1, {0, 0, 36}},       {"spine", 0, {0, 0, 42}},    {"chest", 1, {0, 0, 50}},
    {"neck", 2, {0, 0, 58}},        {"head", 3, {0, 0, 62}},     {"arm.L", 2, {0, 7, 56}},
    {"forearm.L", 5, {0, 18, 56}},  {"hand.L", 6, {0, 28, 56}},  {"arm.R", 2, {0, -7, 56}},
    {"forearm.R", 8, {0, -18, 56}}, {"hand.R", 9, {0, -28, 56}}, {"thigh.L", 0, {0, 4, 35}},
    {"shin.L", 11, {0, 4, 19}},     {"foot.L", 12, {0, 4, 4}},   {"toe.L", 13, {5, 4, 0}},
    {"thigh.R", 0, {0, -4, 35}},    {"shin.R", 15, {0, -4, 19}}, {"foot.R", 16, {0, -4, 4}},
    {"toe.R", 17, {5, -4, 0}},
};

typedef struct rig {
    const char *names[BONES];
    int32_t parents[BONES];
    uint32_t flags[BONES], places[BONES];
    wm_role chosen[BONES], roles[BONES];
    float ends[BONES][6], standing[BONES][12];
} rig;

static uint32_t below(uint32_t *seed, uint32_t limit)
{
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 8) % limit;
}

static float odd_number(uint32_t *seed)
{
    static const float NUMBERS[] = {0, 0, 1, -1, 4, 35, 1e-20f, 1e-4f, 9e6f, -9e6f};
    return NUMBERS[below(seed, sizeof NUMBERS / sizeof *NUMBERS)];
}

static void disturb(rig *made, uint32_t *seed)
{
    uint32_t b = below(seed, BONES);
    uint32_t other = below(seed, BONES);
    switch (below(seed, 6)) {
    case 0:
        made->parents[b] = (int32_t)other - 1;
        break;
    case 1:
        made->names[b] = below(seed, 2) ? BODY[other].name : "";
        break;
    case 2:
        made->chosen[b] = below(seed, WM_ROLE_COUNT);
        break;
    case 3:
        made->flags[b] = WM_BONE_CONTROL;
        break;
    case 4:
        memmove(made->ends[b], made->ends[other], sizeof *made->ends);
        break;
    default:
        made->ends[b][below(seed, 6)] = odd_number(seed);
    }
}

static wm_status make_rig(rig *made, uint32_t *seed, uint32_t fault_count)
{
    *made = (rig){0};
    for (int b = 0; b < BONES; b++) {
        made->names[b] = BODY[b].name;
        made->parents[b] = BODY[b].parent;
        made->chosen[b] = WM_ROLE_AUTOMATIC;
        memcpy(made->ends[b], BODY[b].head, sizeof BODY->head);
        memcpy(made->ends[b] + 3, BODY[b].head, sizeof BODY->head);
    }
    while (fault_count-- > 0)
        disturb(made, seed);
    for (int b = 0; b < BONES; b++) {
        memcpy(made->standing[b], made->ends[b], sizeof BODY->head);
        made->standing[b][3] = made->standing[b][7] = made->standing[b][11] = 1;
    }
    float space[12], height;
    return wm_match_humanoid(BONES, made->names, made->parents, made->flags, *made->ends, made->chosen, made->roles,
                             made->places, space, &height, NULL);
}

static wm_status retarget_once(const rig *source, const rig *target, uint32_t *seed)
{
    float poses[FRAMES][BONES][12], curves[BONES * 7 * FRAMES];
    uint32_t frame_count = 1 + below(seed, FRAMES);
    for (uint32_t f = 0; f < FRAMES; f++) {
        memcpy(poses[f], source->standing, sizeof *poses);
        for (uint32_t count = below(seed, 3); count > 0; count--)
            poses[f][below(seed, BONES)][below(seed, 12)] = odd_number(seed);
    }
    wm_retarget *retarget;
    assert_int_equal(wm_retarget_create(&retarget, NULL), WM_OK);
    wm_status status = wm_retarget_set_source(retarget, BONES, source->roles, source->places, *source->standing, NULL);
    if (status == WM_OK)
        status = wm_retarget_set_target(retarget, BONES, target->roles, target->places, *target->standing,
                                        target->parents, *target->standing, 1, NULL);
    if (status == WM_OK)
        status = wm_retarget_run(retarget, frame_count, **poses, 20, curves, sizeof curves / sizeof *curves, NULL);
    for (uint32_t c = 0; status == WM_OK && c < BONES * 7 * frame_count; c++)
        assert_true(isfinite(curves[c]));
    wm_retarget_free(retarget);
    return status;
}

static void any_rig_is_refused_or_gives_finite_curves(void **state)
{
    (void)state;
    uint32_t seed = 1;
    uint32_t success_count = 0;
    for (int try = 0; try < TRIES; try++) {
        rig source, target;
        wm_status source_status = make_rig(&source, &seed, below(&seed, 8));
        wm_status target_status = make_rig(&target, &seed, below(&seed, 4));
        if (source_status == WM_OK && target_status == WM_OK)
            success_count += retarget_once(&source, &target, &seed) == WM_OK;
    }
    assert_in_range(success_count, TRIES / 10, TRIES - TRIES / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_rig_is_refused_or_gives_finite_curves)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
