/* What the rules of wm_model_check share. */
#ifndef WM_CHECK_H
#define WM_CHECK_H

#include "game/files/search.h"
#include "model/model.h"
#include "report/findings.h"

/* A bit for each engine. */
typedef uint32_t wm_engines;
enum {
    WM_IN_Q3 = 1 << WM_ENGINE_Q3,
    WM_IN_RTCW_SP = 1 << WM_ENGINE_RTCW_SP,
    WM_IN_RTCW_MP = 1 << WM_ENGINE_RTCW_MP,
    WM_IN_ET = 1 << WM_ENGINE_ET,
    WM_IN_ETLEGACY = 1 << WM_ENGINE_ETLEGACY,
    WM_IN_RTCW = WM_IN_RTCW_SP | WM_IN_RTCW_MP,
    WM_IN_WOLF = WM_IN_RTCW | WM_IN_ET | WM_IN_ETLEGACY,
    WM_IN_ALL = WM_IN_Q3 | WM_IN_WOLF
};

typedef struct wm_check {
    const wm_model *model;
    wm_engines engines; /* those that it is checked for */
    wm_game *game;      /* may be NULL */
    const char *path;   /* "" if it is not known */
    uint32_t level;     /* of detail: 1 for name_1.md3, if there is a name.md3 */
    const char *full_detail_path;
    bool textures;
    wm_findings *findings;
    wm_lookup lookup; /* its arena says whether memory ran out; its warnings are about side files */
} wm_check;

/* Reports something that goes wrong in the engines `where`, if any of them is being checked for. If only some are,
 * it is a warning that names them. A message reads "what was found, and why that matters; what to do". */
void wm_check_report(wm_check *check, wm_severity severity, wm_engines where, const char *rule, const char *format, ...)
    WM_PRINTF(5);

/* The engines whose entry in `limits`, which is indexed by engine, is below `count`. `*lowest` is the lowest entry of
 * those that are being checked for. */
wm_engines wm_check_limit(const wm_check *check, uint32_t count, const uint32_t *limits, uint32_t *lowest);

/* Fills in `level` and `full_detail_path`. */
void wm_check_find_level(wm_check *check);

void wm_check_contents(wm_check *check);
void wm_check_skinning(wm_check *check); /* for MDS, MDM and MDX */
void wm_check_skins(wm_check *check);
void wm_check_files(wm_check *check); /* needs a game */

#endif
