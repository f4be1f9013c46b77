/* What the rules of wm_model_check share. */
#ifndef WM_CHECK_H
#define WM_CHECK_H

#include "game/text/clips.h"
#include "model/model.h"
#include "report/findings.h"

/* wm_mod_check adds these to the public flags of wm_model_check. */
enum {
    WM_CHECK_ONLY_REFUSALS = 1 << 16, /* What the game plays on with is a warning, however bad it looks. */
    WM_CHECK_NEW_MODEL = 1 << 17      /* The model is the modder's work, even if it lies in an archive. */
};

typedef struct wm_check {
    const wm_model *model;
    wm_engine named_engine;
    wm_engines engines; /* The model is checked for these. */
    wm_game *game;      /* This may be NULL. */
    const char *path;   /* This is "" if it is not known. */
    uint32_t level;     /* The level of detail is 1 for name_1.md3, if there is a name.md3. */
    const char *full_detail_path;
    bool textures;
    uint32_t flags;
    wm_findings *findings;
    wm_lookup lookup; /* Its arena says whether memory ran out, and its warnings are about side files. */
} wm_check;

/* This is wm_model_check for a model that can only be meant for the `possible` engines. */
wm_status wm_model_check_among(const wm_model *model, wm_engine engine, wm_engines possible, wm_game *game,
                               const char *path, uint32_t flags, wm_findings **findings, wm_error *err);

/* Reports something that goes wrong in the engines `where`, if any of them is being checked for. If only some are,
 * it is a warning that names them. A message reads "what was found, and why that matters; what to do". */
void wm_check_report(wm_check *check, wm_severity severity, wm_engines where, const char *rule, const char *format, ...)
    WM_PRINTF(5);

/* Gives the severity of a fault that spoils a model, and that the game plays on with. */
static inline wm_severity wm_check_spoiled(const wm_check *check)
{
    return check->flags & WM_CHECK_ONLY_REFUSALS ? WM_SEVERITY_WARNING : WM_SEVERITY_ERROR;
}

/* Fills in `level` and `full_detail_path`. */
void wm_check_find_level(wm_check *check);

typedef struct wm_bounds_misses {
    uint32_t frame_count, worst_frame;
    float worst; /* A vertex is this far outside. */
} wm_bounds_misses;

/* Finds the frames whose bounds miss vertices. `scratch` says whether memory ran out. */
wm_bounds_misses wm_find_bounds_misses(const wm_model *model, wm_arena *scratch);

void wm_check_contents(wm_check *check);
void wm_check_skinning(wm_check *check); /* This is for MDS, MDM and MDX. */
void wm_check_skins(wm_check *check);
void wm_check_clip_list(wm_check *check, const wm_clip_table *list);
/* Gives the engines that measure one of the model's clips by its feet. `has_list` says whether it has clips at all. */
wm_engines wm_check_measuring_engines(wm_check *check, bool *has_list);
void wm_check_image(wm_check *check, const char *name);
void wm_check_files(wm_check *check); /* This needs a game. */

#endif
