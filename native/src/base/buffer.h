/* A run of bytes that can be handed to a caller. */
#ifndef WM_BUFFER_H
#define WM_BUFFER_H

#include "wolfmodel.h"

struct wm_buffer {
    size_t size;
    uint8_t data[]; /* A NUL follows the bytes. */
};

/* The bytes are zero unless `data` is given. */
wm_status wm_buffer_create(const void *data, size_t size, wm_buffer **buffer, wm_error *err);

#endif
