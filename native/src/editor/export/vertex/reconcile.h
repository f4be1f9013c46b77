/* Makes an MD3, MDC or TAG from a scene. Whatever is untouched keeps the form that it had in the source. */
#ifndef WM_RECONCILE_H
#define WM_RECONCILE_H

#include "editor/export/plan.h"
#include "geometry/encode.h"

typedef struct wm_reconciler {
    const wm_export *exporting;
    const wm_model *source; /* This is NULL if nothing was imported. */
    bool same_format;
    bool same_frames;     /* The format is the same, and the frames are all of the source's, in order. */
    bool shows_mirroring; /* The editor was given the mirroring of the tags as well as their rotations. */
    wm_model *model;
    wm_surface_plan *plans;
    wm_arena scratch;
    wm_error *err;
} wm_reconciler;

/* These functions tell whether a planned vertex has its stored position, or its stored normal, in a frame. */
bool wm_keeps_position(const wm_surface_plan *plan, const wm_planned_vertex *vertex, uint32_t frame);
bool wm_keeps_normal(const wm_reconciler *r, const wm_surface_plan *plan, const wm_planned_vertex *vertex,
                     uint32_t frame);
/* Returns the stored normal where it is kept, or else the sampled one. */
wm_vec3 wm_reconciled_normal(const wm_reconciler *r, const wm_surface_plan *plan, const wm_planned_vertex *vertex,
                             uint32_t frame);
/* Returns the frames of the planned surfaces. */
wm_frame_supplier wm_reconciled_frames(wm_reconciler *r);

/* Encodes a surface against the base frames and tables of its home. If an edit has outgrown them, the surface is left
 * without frames. */
wm_status wm_reconcile_mdc(wm_reconciler *r, uint32_t surface);

wm_status wm_reconcile_tags(wm_reconciler *r);
/* Gives the frames the names that they had in the source. The surfaces must be planned first. */
wm_status wm_name_frames(wm_reconciler *r);

/* Does the work of wm_export_finish for a format that has no skeleton. */
wm_status wm_finish_vertex_model(const wm_export *exporting, wm_format format, wm_engine engine, wm_mdc_mode mdc_mode,
                                 uint32_t flags, wm_model **model, wm_error *err);

#endif
