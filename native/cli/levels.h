/* The files NAME_1 to NAME_3, which the games draw in place of an MD3 or MDC that is far away. */
#ifndef CLI_LEVELS_H
#define CLI_LEVELS_H

#include "options.h"

/* A set of levels has bit 1 for NAME_1, and so on. */
typedef uint32_t level_set;

static inline level_set levels_up_to(uint32_t level)
{
    return (2u << level) - 2;
}

static inline bool format_has_levels(wm_format format)
{
    return format == WM_FORMAT_MD3 || format == WM_FORMAT_MDC;
}

typedef struct levels {
    uint32_t count;
    wm_model *models[HIGHEST_LEVEL];
} levels;

/* The result is the caller's to free. */
char *path_of_level(const char *path, uint32_t level);

/* Both return false after a message. `model` was read from `from`, and goes to `to`. Free the levels either way. */
bool make_levels(const wm_model *model, const char *from, const char *to, uint32_t count, levels *made);
bool save_levels(const levels *made, const wm_model *model, const char *to);
void levels_free(levels *made);

/* Names the levels that lie beside the model at `path`, but are not among those `written` with it. */
void warn_of_old_levels(const char *path, level_set written);
void warn_of_unread_levels(const options *chosen);

#endif
