/* Sentences for the user. Whatever is formatted into them is escaped, so they are always safe to print. */
#ifndef WM_ERROR_H
#define WM_ERROR_H

#include "base/compiler.h"
#include "wolfmodel.h"

#include <stdarg.h>

/* All return `status`. A message starts in lower case and has no full stop, so that a caller can say where it arose. */
wm_status wm_fail(wm_error *err, wm_status status, const char *format, ...) WM_PRINTF(3);
wm_status wm_fail_with(wm_error *err, wm_status status, const char *format, va_list arguments);
/* If `status` is a failure, puts "place: " before the message. `place` may be NULL. */
wm_status wm_fail_in(wm_error *err, wm_status status, const char *place);

static inline wm_status wm_out_of_memory(wm_error *err)
{
    wm_fail(err, WM_ERR_MEMORY, "there is not enough memory");
    return WM_ERR_MEMORY;
}

/* Checks the capacity of an array that a caller of the public interface passed. */
wm_status wm_require_room(size_t capacity, size_t needed, wm_error *err);

enum { WM_MAX_WARNINGS = 24 };

/* A list starts as {0} and needs no memory. Repeats are merged. Past the limit, the last line counts the rest. */
typedef struct wm_warnings {
    uint32_t count, unlisted_count;
    char text[WM_MAX_WARNINGS][512];
} wm_warnings;

void wm_warn(wm_warnings *warnings, const char *format, ...) WM_PRINTF(2);
/* Takes back a warning that no longer holds. */
void wm_unwarn(wm_warnings *warnings, const char *text);

#endif
