/* What an archive's name means to an engine: whether it is loaded, and which of two archives wins. */
#ifndef WM_ARCHIVE_NAMES_H
#define WM_ARCHIVE_NAMES_H

#include "model/engines.h"

/* RTCW sorts its own archives under this prefix, and then takes every name with it for one of its own. */
#define WM_SORTED_LAST "zz_"

/* Gives the prefix for which the engine never loads an archive of this name, or NULL. */
const char *wm_refused_archive_prefix(const wm_engine_rules *rules, const char *name);
/* Compares as strcmp does. The greater name is searched first, and so wins. */
int wm_compare_archive_names(const wm_engine_rules *rules, const char *a, const char *b);

#endif
