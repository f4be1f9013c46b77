/* Drives the library as another editor would: through dlopen and libffi, with no header and no linking. */
#include <dlfcn.h>
#include <ffi.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define BODY "sample_models/main/models/players/soldier/body.mds"

enum { MAX_ARGUMENTS = 8, FORMAT_MDC = 2, STATUS_NOT_A_MODEL = 4 };

typedef struct failure {
    int32_t status;
    char message[1020];
} failure;

typedef union value {
    ffi_arg integer; /* libffi widens a small result to this */
    void *pointer;
    float real;
    uint32_t u32;
    uint64_t size;
} value;

static ffi_type *type_for(char letter)
{
    switch (letter) {
    case 'u':
        return &ffi_type_uint32;
    case 'z':
        return &ffi_type_uint64;
    case 'f':
        return &ffi_type_float;
    case 'p':
        return &ffi_type_pointer;
    default:
        return &ffi_type_void;
    }
}

/* `types` has a letter for the result, then one for each argument: u 32 bits, z size, f float, p pointer, v void. */
static value call(void *library, const char *name, const char *types, ...)
{
    ffi_type *argument_types[MAX_ARGUMENTS];
    value arguments[MAX_ARGUMENTS];
    void *addresses[MAX_ARGUMENTS];
    unsigned count = 0;
    va_list list;
    va_start(list, types);
    for (const char *letter = types + 1; *letter; letter++, count++) {
        if (*letter == 'u')
            arguments[count].u32 = va_arg(list, uint32_t);
        else if (*letter == 'z')
            arguments[count].size = va_arg(list, size_t);
        else
            arguments[count].pointer = va_arg(list, void *);
        argument_types[count] = type_for(*letter);
        addresses[count] = &arguments[count];
    }
    va_end(list);

    void *function = dlsym(library, name);
    assert_non_null(function);
    ffi_cif interface;
    assert_int_equal(ffi_prep_cif(&interface, FFI_DEFAULT_ABI, count, type_for(types[0]), argument_types), FFI_OK);
    value result = {0};
    ffi_call(&interface, FFI_FN(function), &result, addresses);
    return result;
}

static float *positions_of(void *library, void *model, uint32_t frame, size_t float_count)
{
    float *positions = calloc(float_count, sizeof *positions);
    value status = call(library, "wm_model_vertices", "upuuppzp", model, frame, 1, positions, NULL, float_count, NULL);
    assert_int_equal(status.integer, 0);
    return positions;
}

static void the_abi_is_version_one(void **state)
{
    assert_int_equal(call(*state, "wm_abi_version", "u").integer, 1);
}

static void a_failure_comes_back_as_a_status_and_a_sentence(void **state)
{
    static const char text[] = "This is not a model.";
    failure error = {0};
    void *model = NULL;
    value status = call(*state, "wm_model_read", "upzppp", text, sizeof text, "note.txt", &model, &error);
    assert_int_equal(status.integer, STATUS_NOT_A_MODEL);
    assert_int_equal(error.status, STATUS_NOT_A_MODEL);
    assert_non_null(strstr(error.message, "note.txt"));
    assert_null(model);
}

static void a_skinned_frame_survives_baking_writing_and_reading(void **state)
{
    void *library = *state, *body = NULL, *baked = NULL, *bytes = NULL, *again = NULL;
    const uint32_t frames[] = {0, 5};
    assert_int_equal(call(library, "wm_model_load", "uppp", BODY, &body, NULL).integer, 0);
    value status = call(library, "wm_model_convert", "upuuupupp", body, FORMAT_MDC, 0, 0, frames, 2, &baked, NULL);
    assert_int_equal(status.integer, 0);
    assert_int_equal(call(library, "wm_model_write", "uppp", baked, &bytes, NULL).integer, 0);
    void *data = call(library, "wm_buffer_data", "pp", bytes).pointer;
    size_t size = call(library, "wm_buffer_size", "zp", bytes).size;
    assert_memory_equal(data, "IDPC", 4);
    assert_int_equal(call(library, "wm_model_read", "upzppp", data, size, NULL, &again, NULL).integer, 0);

    size_t float_count = 3 * call(library, "wm_model_vertex_count", "up", body).integer;
    float *skinned = positions_of(library, body, 5, float_count);
    float *decoded = positions_of(library, again, 1, float_count);
    float worst = 0;
    for (size_t i = 0; i < float_count; i++)
        worst = fmaxf(worst, fabsf(skinned[i] - decoded[i]));
    float stated = call(library, "wm_model_encoding_error", "fp", baked).real;
    assert_true(0 < worst && worst <= stated + 1e-5f && stated <= 0.0251f);

    free(skinned);
    free(decoded);
    call(library, "wm_buffer_free", "vp", bytes);
    call(library, "wm_model_free", "vp", again);
    call(library, "wm_model_free", "vp", baked);
    call(library, "wm_model_free", "vp", body);
}

static int open_library(void **state)
{
    *state = dlopen("build/libwolfmodel.so", RTLD_NOW | RTLD_LOCAL);
    return *state ? 0 : -1;
}

static int close_library(void **state)
{
    return dlclose(*state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_abi_is_version_one),
        cmocka_unit_test(a_failure_comes_back_as_a_status_and_a_sentence),
        cmocka_unit_test(a_skinned_frame_survives_baking_writing_and_reading),
    };
    return cmocka_run_group_tests(tests, open_library, close_library);
}
