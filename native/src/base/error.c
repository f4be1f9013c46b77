#include "base/error.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

static void format_escaped(char *out, size_t out_size, const char *format, va_list arguments)
{
    char raw[sizeof(wm_error)];
    vsnprintf(raw, sizeof raw, format, arguments);
    wm_text_escape(out, out_size, raw);
}

wm_status wm_fail_with(wm_error *err, wm_status status, const char *format, va_list arguments)
{
    if (err) {
        err->status = status;
        format_escaped(err->message, sizeof err->message, format, arguments);
    }
    return status;
}

wm_status wm_fail(wm_error *err, wm_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wm_fail_with(err, status, format, arguments);
    va_end(arguments);
    return status;
}

wm_status wm_fail_in(wm_error *err, wm_status status, const char *place)
{
    if (status == WM_OK || !err || !place)
        return status;
    /* A very long path loses its start rather than crowd out the reason. */
    const char *start = place + strlen(place);
    for (size_t room = sizeof err->message / 2; start > place && room >= 4; start--)
        room -= start[-1] >= ' ' && start[-1] < 0x7f ? 1 : 4; /* Escaping may turn one byte into four. */
    if (start > place)
        return wm_fail(err, status, "...%s: %s", start, err->message);
    return wm_fail(err, status, "%s: %s", place, err->message);
}

wm_status wm_require_room(size_t capacity, size_t needed, wm_error *err)
{
    if (capacity >= needed)
        return WM_OK;
    return wm_fail(err, WM_ERR_ARGUMENT, "the array holds %zu numbers, but %zu are needed", capacity, needed);
}

void wm_warn(wm_warnings *warnings, const char *format, ...)
{
    char text[sizeof *warnings->text] = {0};
    va_list arguments;
    va_start(arguments, format);
    format_escaped(text, sizeof text, format, arguments);
    va_end(arguments);

    for (uint32_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->text[i], text) == 0)
            return;
    if (warnings->count < WM_MAX_WARNINGS - 1) {
        memcpy(warnings->text[warnings->count++], text, sizeof text);
        return;
    }
    warnings->count = WM_MAX_WARNINGS;
    if (++warnings->unlisted_count == 1)
        memcpy(warnings->text[WM_MAX_WARNINGS - 1], text, sizeof text);
    else
        snprintf(warnings->text[WM_MAX_WARNINGS - 1], sizeof text, "and %u more warnings", warnings->unlisted_count);
}

void wm_unwarn(wm_warnings *warnings, const char *text)
{
    for (uint32_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->text[i], text) == 0) {
            memmove(warnings->text + i, warnings->text + i + 1, (--warnings->count - i) * sizeof *warnings->text);
            return;
        }
}
