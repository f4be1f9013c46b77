#include "reading.h"

#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <string.h>

wm_status read_exactly(const void *bytes, size_t size, wm_model **model, wm_error *err)
{
    uint8_t *block = malloc(size + 1);
    memcpy(block + 1, bytes, size); /* This also leaves no field aligned. */
    wm_status status = wm_model_read(block + 1, size, "bytes", model, err);
    free(block);
    return status;
}

wm_model *read_made(made_file file)
{
    wm_model *model;
    assert_ok(read_exactly(file.bytes, file.size, &model, &err));
    free(file.bytes);
    assert_valid(model);
    return model;
}

void assert_rewrites_exactly(made_file file)
{
    wm_model *model;
    wm_buffer *bytes;
    assert_ok(read_exactly(file.bytes, file.size, &model, &err));
    assert_valid(model);
    assert_ok(wm_model_write(model, &bytes, &err));
    assert_int_equal(wm_buffer_size(bytes), file.size);
    assert_memory_equal(wm_buffer_data(bytes), file.bytes, file.size);
    wm_buffer_free(bytes);
    wm_model_free(model);
    free(file.bytes);
}

made_file file_at(const char *path)
{
    wm_buffer *bytes = file_bytes(path);
    made_file file = {.bytes = malloc(wm_buffer_size(bytes)), .size = wm_buffer_size(bytes)};
    memcpy(file.bytes, wm_buffer_data(bytes), file.size);
    wm_buffer_free(bytes);
    return file;
}

void assert_every_truncation_is_refused(made_file file)
{
    ASAN_POISON_MEMORY_REGION(file.bytes + file.size, file.capacity > file.size ? file.capacity - file.size : 0);
    for (size_t size = file.size; size-- > 0;) {
        ASAN_POISON_MEMORY_REGION(file.bytes + size, 1); /* This is as good as a copy of that size, and much quicker. */
        wm_error err;
        wm_model *model;
        wm_status status = wm_model_read(file.bytes, size, "cut", &model, &err);
        bool is_cut_short = status == WM_ERR_DAMAGED && strstr(err.message, "cut short");
        if (model || !(is_cut_short || (size < 4 && status == WM_ERR_NOT_A_MODEL)))
            fail_msg("%zu of %zu bytes gave status %d", size, file.size, status);
    }
    free(file.bytes);
}
