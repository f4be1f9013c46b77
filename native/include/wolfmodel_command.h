/* wolfmodel: describing, comparing and checking models. */
#ifndef WOLFMODEL_COMMAND_H
#define WOLFMODEL_COMMAND_H

#include "wolfmodel.h"
#include "wolfmodel_game.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Describing ---- */

/* One JSON object: the format, counts, bounds, surfaces, tags, bones and warnings. docs/command.md lists the fields. */
WM_API wm_status wm_model_describe(const wm_model *model, wm_buffer **json, wm_error *err);

/* Spells any bytes as the library's own strings do, safe to print. Stops at a whole character if `text` is short. */
WM_API void wm_make_printable(const char *bytes, char *text, size_t text_size);

/* ---- Findings: what a comparison or a check has to say ---- */

typedef struct wm_findings wm_findings;

typedef uint32_t wm_severity;
enum { WM_SEVERITY_WARNING = 1, WM_SEVERITY_ERROR = 2 };

WM_API uint32_t wm_findings_count(const wm_findings *findings);
WM_API wm_severity wm_finding_severity(const wm_findings *findings, uint32_t finding);
/* A name for programs, such as "surface-vertices", that later releases keep. */
WM_API const char *wm_finding_rule(const wm_findings *findings, uint32_t finding);
WM_API const char *wm_finding_message(const wm_findings *findings, uint32_t finding);
/* {"file": `path`, "errors": n, "warnings": n, "findings": [{"severity", "rule", "message"}]}. `path` may be NULL. */
WM_API wm_status wm_findings_json(const wm_findings *findings, const char *path, wm_buffer **json, wm_error *err);
/* One error under the rule "unreadable", so that a file that would not load can be reported like the rest. */
WM_API wm_status wm_findings_of_failure(const wm_error *failure, wm_findings **findings, wm_error *err);
WM_API void wm_findings_free(wm_findings *findings);

/* ---- Comparing ---- */

enum {
    WM_MEASURE_POSITION = 0,     /* units, along any axis */
    WM_MEASURE_NORMAL = 1,       /* degrees */
    WM_MEASURE_UV = 2,           /* along either axis */
    WM_MEASURE_TAG_POSITION = 3, /* units, along any axis; of bones, if a model is an MDX */
    WM_MEASURE_TAG_ANGLE = 4,    /* degrees, of any axis; the same */
    WM_MEASURE_COUNT = 5
};

/* Compares the corners of triangles in every frame, however each model orders, splits and stores them, and tags by
 * name. A negative `tolerance` means the coarser format's. Any other is in units, for positions and tags; if it is
 * above the default, the tolerances for angles and UVs grow in proportion, and if it is 0 they are 0 too.
 * `largest` and `tolerances`, either of which may be NULL, receive up to `measure_count` values in the order above.
 * The models are the same if no finding is an error. */
WM_API wm_status wm_model_compare(const wm_model *a, const wm_model *b, float tolerance, float *largest,
                                  float *tolerances, size_t measure_count, wm_findings **findings, wm_error *err);

/* ---- Checking ---- */

enum { WM_CHECK_TEXTURES = 1 }; /* for a `game` that holds all of the game's data */

/* Lists what would go wrong in `engine`, each with why and what to do; docs/checks.md has the rules. WM_ENGINE_ANY
 * stands for the engines that the model's format is made for: what fails in only some of them is a warning.
 * With a `game`, the files around the game path `path` are checked too: other levels of detail, skins and clip lists.
 * `game` may be NULL, and `path` too if `game` is. `flags` combines WM_CHECK_ values. */
WM_API wm_status wm_model_check(const wm_model *model, wm_engine engine, wm_game *game, const char *path,
                                uint32_t flags, wm_findings **findings, wm_error *err);

#ifdef __cplusplus
}
#endif

#endif
