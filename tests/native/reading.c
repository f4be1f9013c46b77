#include "reading.h"

#include <stdlib.h>
#include <string.h>

wm_status read_exactly(const void *bytes, size_t size, wm_model **model, wm_error *err)
{
    uint8_t *block = malloc(size + 1);
    memcpy(block + 1, bytes, size); /* and no field is aligned */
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
