/* What the rules of wm_model_check share. */
#ifndef WM_CHECK_H
#define WM_CHECK_H

#include "game/text/clips.h"
#include "model/model.h"
#include "report/findings.h"

typedef struct wm_check {
    const wm_model *model;
    wm_engine named_engine;
    wm_engines engines; /* The model is checked for these. */
    wm_game *game;      /* This may be NULL. */
    const char *path;   /* This is "" if it is not known. */
    uint32_t level;     /* The level of detail is 1 for name_1.md3, if there is a name.md3. */
    const char *full_detail_path;
    bool textures;
    wm_findings *findings;
    wm_lookup lookup; /* Its arena says whether memory ran out, and its warnings are about side files. */
} wm_check;

/* Reports something that goes wrong in the engines `where`, if any of them is being checked for. If only some are,
 * it is a warning that names them. A message reads "what was found, and why that matters; what to do". */
void wm_check_report(wm_check *check, wm_severity severity, wm_engines where, const char *rule, const char *format, ...)
    WM_PRINTF(5);

/* Fills in `level` and `full_detail_path`. */
void wm_check_find_level(wm_check *check);

void wm_check_contents(wm_check *check);
void wm_check_skinning(wm_check *check); /* This is for MDS, MDM and MDX. */
void wm_check_skins(wm_check *check);
void wm_check_clip_list(wm_check *check, const wm_clip_table *list);
/* Returns true if one of the model's clips leaves its move speed for the game to measure. */
bool wm_check_has_measured_speed(wm_check *check);
void wm_check_image(wm_check *check, const char *name);
void wm_check_files(wm_check *check); /* This needs a game. */

#endif
