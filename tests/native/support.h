/* Every C test needs these. The tests run from the top of the repository. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "wolfmodel.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#include <cmocka.h>

#define SAMPLE_BODY "sample_models/main/models/players/soldier/body.mds"
#define SAMPLE_HEAD "sample_models/main/models/players/soldier/head.mdc"
#define SAMPLE_RIFLE "sample_models/main/models/weapons2/rifle/rifle.md3"
#define SAMPLE_MDM "sample_models/etmain/models/players/soldier/body.mdm"
#define SAMPLE_MDX "sample_models/etmain/animations/soldier/body.mdx"
#define SAMPLE_TAG "sample_models/etmain/models/rifle.tag"

/* `call` passes `&err`, so that a failure shows the library's own sentence. */
#define assert_ok(call)                                                                                                \
    do {                                                                                                               \
        wm_error err;                                                                                                  \
        if ((call) != WM_OK)                                                                                           \
            fail_msg("%s: %s", #call, err.message);                                                                    \
    } while (0)

#define assert_refused(call, expected_status, words)                                                                   \
    do {                                                                                                               \
        wm_error err = {0};                                                                                            \
        assert_int_equal(call, expected_status);                                                                       \
        assert_contains(err.message, words);                                                                           \
    } while (0)

void assert_contains(const char *text, const char *words);
bool has_warning(const wm_model *model, const char *words);
/* Checks what the header promises of any model: every index is in range, and every decoded number is finite. */
void assert_valid(const wm_model *model);
void assert_same_bytes(const wm_model *a, const wm_model *b);

/* These fail the test rather than return NULL, and check what they return with assert_valid. */
wm_model *load_model(const char *path);
wm_model *converted(const wm_model *model, wm_format format, wm_mdc_mode mode);
/* Writes the model to bytes and reads it again. */
wm_model *reread(const wm_model *model);
wm_buffer *file_bytes(const char *path);

/* Runs `attempt` with its first allocation failing, then its second, and so on to the last, including those of cJSON,
 * minizip and zlib. Each run must give WM_ERR_MEMORY with a message, and leak nothing. `attempt` frees what it makes,
 * and returns the first failure; it must not call the helpers above, which allocate. */
void assert_survives_any_allocation_failing(wm_status (*attempt)(const void *context, wm_error *err),
                                            const void *context);
/* Makes just one allocation of this thread fail: the one that is `number` from now, counting from 1. */
void fail_allocation(size_t number);
/* Returns whether that came to pass. Later allocations succeed in any case. */
bool allocation_failed(void);

#endif
