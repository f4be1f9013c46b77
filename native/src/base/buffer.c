#include "base/buffer.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

wm_status wm_buffer_create(const void *data, size_t size, wm_buffer **buffer, wm_error *err)
{
    *buffer = calloc(1, sizeof **buffer + size + 1);
    if (!*buffer)
        return wm_out_of_memory(err);
    (*buffer)->size = size;
    if (data)
        memcpy((*buffer)->data, data, size);
    return WM_OK;
}

const void *wm_buffer_data(const wm_buffer *buffer)
{
    return buffer->data;
}

size_t wm_buffer_size(const wm_buffer *buffer)
{
    return buffer->size;
}

void wm_buffer_free(wm_buffer *buffer)
{
    free(buffer);
}
