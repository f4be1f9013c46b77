#include "report/size.h"

#include "report/mesh.h"

wm_vec3 wm_model_size(const wm_model *model, wm_arena *scratch)
{
    if (model->frame_count == 0)
        return (wm_vec3){0};
    wm_mesh mesh = wm_mesh_make(model, scratch);
    if (scratch->failed || mesh.vertex_count == 0)
        return (wm_vec3){0};
    wm_mesh_pose(&mesh, 0);
    wm_vec3 low = mesh.positions[0];
    wm_vec3 high = low;
    for (const wm_vec3 *p = mesh.positions; p < mesh.positions + mesh.vertex_count; p++) {
        low = (wm_vec3){wm_min(low.x, p->x), wm_min(low.y, p->y), wm_min(low.z, p->z)};
        high = (wm_vec3){wm_max(high.x, p->x), wm_max(high.y, p->y), wm_max(high.z, p->z)};
    }
    return wm_subtract(high, low);
}
