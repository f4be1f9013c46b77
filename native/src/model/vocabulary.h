/* The formats by name, beyond what the public header offers. */
#ifndef WM_VOCABULARY_H
#define WM_VOCABULARY_H

#include "model/engines.h"

#include <stdbool.h>

/* Gives the name as a sentence spells it, such as "MD3". */
const char *wm_format_title(wm_format format);

static inline bool wm_format_is_skeletal(wm_format format)
{
    return format == WM_FORMAT_MDS || format == WM_FORMAT_MDM || format == WM_FORMAT_MDX;
}

/* Checks the three choices that a caller of the public interface passed. */
wm_status wm_require_choices(wm_format format, wm_engine engine, wm_mdc_mode mdc_mode, wm_error *err);

#endif
