/* These are the faults that fuzzing found, each cut down to the numbers that matter. */
#include "../fuzz/uses.h"
#include "reading.h"

#include <string.h>

static void set_floats(made_file *file, const char *name, const float *values, size_t count)
{
    memcpy(field(file, name), values, count * sizeof *values);
}

/* Any broken promise ends the program. */
static void use_and_free(wm_model *model)
{
    assert_ok(use_in_every_way(model, &err));
    wm_model_free(model);
}

static void an_export_never_puts_a_vertex_further_from_its_bone_than_a_reader_allows(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 8; seed++) {
        made_file file = make_file((recipe){WM_FORMAT_MDS, seed, .frames = 1, .surfaces = 1, .bones = 1, .vertices = 1,
                                            .triangles = 1, .weights = 1});
        set_floats(&file, "weight.offset", (float[]){seed % 2 ? 1e7f : -1e7f, 0, 0}, 3);
        use_and_free(read_made(file));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_export_never_puts_a_vertex_further_from_its_bone_than_a_reader_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
