/* The library promises these things whatever it is given. A broken promise aborts, which a fuzzer takes for a find. */
#ifndef TESTS_PROMISES_H
#define TESTS_PROMISES_H

#include "wolfmodel.h"

#include <stdbool.h>

#define PROMISE(condition) ((condition) ? (void)0 : break_promise(#condition, __FILE__, __LINE__))
_Noreturn void break_promise(const char *promise, const char *file, int line);

void promise_bytes(const wm_buffer *written, const void *wanted, size_t size);
void promise_finite(const float *numbers, size_t count);
/* The text must be UTF-8 with no control characters. */
void promise_printable(const char *text);
/* cJSON sees to the syntax, but lets any bytes through in a string. Frees `json`, which may be NULL. */
void promise_clean_json(wm_buffer *json);

/* Judges a call that may be refused if it says why. Returns WM_OK, unless it ran out of memory. */
wm_status may_refuse(wm_status status, const wm_error *err);
/* Judges a call that nothing but a lack of memory may stop. Returns `status`. */
wm_status must_succeed(wm_status status, const wm_error *err);

#endif
