/* This is the public call that turns what an editor sampled into a model. */
#include "editor/export/skeletal/rig.h"
#include "editor/export/vertex/reconcile.h"

wm_status wm_export_finish(const wm_export *exporting, wm_format format, wm_engine engine, wm_mdc_mode mdc_mode,
                           uint32_t flags, wm_model **model, wm_error *err)
{
    wm_status status = wm_require_choices(format, engine, mdc_mode, err);
    if (status != WM_OK)
        return status;
    if (wm_format_is_skeletal(format))
        return wm_finish_rig(exporting, format, engine, flags, model, err);
    return wm_finish_vertex_model(exporting, format, engine, mdc_mode, flags, model, err);
}
