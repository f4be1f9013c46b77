/* Makes allocations fail on demand. A program's own malloc takes the place of the sanitizer's in every library that it
 * loads, so this reaches cJSON, minizip and zlib too. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr */

#include "support.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

/* These are AddressSanitizer's own entry points. */
void *sanitizer_malloc(size_t size) __asm__("__interceptor_malloc");
void *sanitizer_calloc(size_t count, size_t size) __asm__("__interceptor_calloc");
void *sanitizer_realloc(void *block, size_t size) __asm__("__interceptor_realloc");
size_t allocated_size(void) __asm__("__sanitizer_get_current_allocated_bytes");

/* The loader allocates before the sanitizer has started. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

static _Thread_local size_t countdown; /* The allocation that takes this to 0 fails. */
static _Thread_local const void *refused_caller;

static bool is_in(const char *library, const void *address)
{
    Dl_info place;
    return dladdr(address, &place) && strstr(place.dli_fname, library);
}

UNCHECKED static bool must_fail(const void *caller)
{
    if (countdown == 0 || --countdown > 0)
        return false;
    /* qsort and stdio carry on without memory, which would look like an ignored failure, so the turn passes on. */
    if (is_in("/libc.so", caller)) {
        countdown = 1;
        return false;
    }
    errno = ENOMEM;
    refused_caller = caller;
    return true;
}

#pragma GCC visibility push(default)

UNCHECKED void *malloc(size_t size)
{
    return must_fail(__builtin_return_address(0)) ? NULL : sanitizer_malloc(size);
}

UNCHECKED void *calloc(size_t count, size_t size)
{
    return must_fail(__builtin_return_address(0)) ? NULL : sanitizer_calloc(count, size);
}

UNCHECKED void *realloc(void *block, size_t size)
{
    return must_fail(__builtin_return_address(0)) ? NULL : sanitizer_realloc(block, size);
}

#pragma GCC visibility pop

void fail_allocation(size_t number)
{
    countdown = number;
    refused_caller = NULL;
}

bool allocation_failed(void)
{
    countdown = 0;
    return refused_caller != NULL;
}

void assert_survives_any_allocation_failing(wm_status (*attempt)(const void *context, wm_error *err),
                                            const void *context)
{
    assert_ok(attempt(context, &err));
    for (size_t number = 1;; number++) {
        wm_error err = {0};
        size_t size_before = allocated_size();
        fail_allocation(number);
        wm_status status = attempt(context, &err);
        if (!allocation_failed()) {
            assert_int_equal(status, WM_OK);
            assert_true(number > 1);
            return;
        }
        /* Minizip ignores a failure in its search for a ZIP64 record. */
        bool not_needed = status == WM_OK && is_in("/libminizip", refused_caller);
        if (!not_needed && (status != WM_ERR_MEMORY || err.status != status || !strstr(err.message, "memory")))
            fail_msg("allocation %zu failed, which gave status %d and \"%s\"", number, status, err.message);
        if (allocated_size() != size_before)
            fail_msg("allocation %zu failed, which leaked %zu bytes", number, allocated_size() - size_before);
    }
}
