#include "promises.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void break_promise(const char *promise, const char *file, int line)
{
    fprintf(stderr, "%s:%d: broken promise: %s\n", file, line, promise);
    abort();
}

void promise_finite(const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        PROMISE(isfinite(numbers[i]));
}

void promise_bytes(const wm_buffer *written, const void *wanted, size_t size)
{
    PROMISE(wm_buffer_size(written) == size && memcmp(wm_buffer_data(written), wanted, size) == 0);
}

static void promise_utf8(const char *text, const char *allowed_controls)
{
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        unsigned first = *next++;
        PROMISE((first >= ' ' && first < 0x7f) || (first >= 0xc2 && first <= 0xf4) ||
                strchr(allowed_controls, (int)first));
        PROMISE(first != 0xc2 || *next >= 0xa0);
        for (int more = (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0); more > 0; more--, next++)
            PROMISE((*next & 0xc0) == 0x80);
    }
}

void promise_printable(const char *text)
{
    promise_utf8(text, "");
}

void promise_clean_json(wm_buffer *json)
{
    if (json)
        promise_utf8(wm_buffer_data(json), "\n\t");
    wm_buffer_free(json);
}

wm_status may_refuse(wm_status status, const wm_error *err)
{
    if (status != WM_OK) {
        PROMISE(err->status == status && err->message[0] != '\0');
        promise_printable(err->message);
    }
    return status == WM_ERR_MEMORY ? status : WM_OK;
}

wm_status must_succeed(wm_status status, const wm_error *err)
{
    if (status != WM_OK && status != WM_ERR_MEMORY)
        break_promise(err->message, __FILE__, __LINE__);
    return status;
}
