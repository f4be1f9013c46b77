#include "model/vocabulary.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"

#include <string.h>

static const char *const format_names[] = {"", "md3", "mdc", "mds", "mdm", "mdx", "tag"};
static const char *const format_titles[] = {"", "MD3", "MDC", "MDS", "MDM", "MDX", "TAG"};
static const char *const mode_names[] = {"", "standard", "compact", "exact"};

static const char *word_at(const char *const *words, size_t count, uint32_t index)
{
    return index < count ? words[index] : "";
}

static uint32_t index_of(const char *const *words, size_t count, const char *word)
{
    for (uint32_t i = 1; i < count; i++)
        if (wm_equal_ignoring_case(words[i], word))
            return i;
    return 0;
}

const char *wm_format_name(wm_format format)
{
    return word_at(format_names, WM_COUNT_OF(format_names), format);
}

const char *wm_format_title(wm_format format)
{
    return word_at(format_titles, WM_COUNT_OF(format_titles), format);
}

wm_format wm_format_named(const char *name)
{
    return index_of(format_names, WM_COUNT_OF(format_names), name);
}

wm_format wm_format_of_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? wm_format_named(dot + 1) : WM_FORMAT_NONE;
}

const char *wm_mdc_mode_name(wm_mdc_mode mode)
{
    return word_at(mode_names, WM_COUNT_OF(mode_names), mode);
}

wm_mdc_mode wm_mdc_mode_named(const char *name)
{
    return index_of(mode_names, WM_COUNT_OF(mode_names), name);
}

wm_status wm_require_choices(wm_format format, wm_engine engine, wm_mdc_mode mdc_mode, wm_error *err)
{
    if (format == WM_FORMAT_NONE || format >= WM_COUNT_OF(format_names))
        return wm_fail(err, WM_ERR_ARGUMENT, "%u is not a format", format);
    if (mdc_mode >= WM_COUNT_OF(mode_names))
        return wm_fail(err, WM_ERR_ARGUMENT, "%u is not an MDC mode", mdc_mode);
    return wm_require_engine(engine, err);
}

wm_status wm_require_frame_count(uint32_t frame_count, wm_error *err)
{
    if (frame_count <= WM_MAX_FRAMES)
        return WM_OK;
    return wm_fail(err, WM_ERR_LIMIT, "the model would have %u frames, and the limit is %u; export fewer", frame_count,
                   WM_MAX_FRAMES);
}

const char *wm_version(void)
{
    return WM_VERSION;
}

uint32_t wm_abi_version(void)
{
    return WM_ABI_VERSION;
}
