/* Gives an MDM the skeleton of an MDX. Only bone numbers pair them, so another skeleton shows only in the mesh. */
#include "geometry/pose.h"

#define FOREIGN_MDX                                                                                                    \
    "this MDX does not fit the MDM: its bones pull the mesh apart, as another skeleton's would; choose an MDX that "   \
    "was made for this model"

#define TORN 0.1 /* Real meshes reach 0.002 on their own skeletons, and 0.18 or more on others. */
enum { FRAMES_TRIED = 8 };

typedef struct strain {
    double mismatch, reach;
} strain;

/* However a joint is bent, the two bones that meet there agree on how far from it a vertex is. */
static void add_strain(const wm_skeleton *skeleton, const wm_transform *bones, const wm_weight *above,
                       const wm_weight *below, strain *total)
{
    if (skeleton->bones[below->bone].parent != (int32_t)above->bone)
        return;
    wm_vec3 placed = wm_apply(&bones[above->bone], above->offset);
    double by_parent = wm_length(wm_subtract(placed, bones[below->bone].origin));
    double by_child = wm_length(below->offset);
    total->mismatch += fabs(by_parent - by_child);
    total->reach += by_parent + by_child;
}

static bool is_torn(const wm_model *mdm, const wm_transform *bones)
{
    strain total = {0};
    for (uint32_t s = 0; s < mdm->surface_count; s++)
        for (uint32_t v = 0; v < mdm->surfaces[s].vertex_count; v++) {
            const wm_surface *surface = &mdm->surfaces[s];
            const wm_weight *weights = surface->weights + surface->weighted[v].first_weight;
            for (uint32_t w = 1; w < surface->weighted[v].weight_count; w++) {
                add_strain(&mdm->skeleton, bones, &weights[0], &weights[w], &total);
                add_strain(&mdm->skeleton, bones, &weights[w], &weights[0], &total);
            }
        }
    return total.mismatch > TORN * total.reach;
}

static bool is_torn_throughout(const wm_model *mdm, wm_transform *bones)
{
    for (uint32_t f = 0; f < mdm->frame_count; f += mdm->frame_count / FRAMES_TRIED + 1) {
        wm_pose_bones(mdm, f, bones);
        if (!is_torn(mdm, bones))
            return false;
    }
    return mdm->frame_count > 0;
}

wm_status wm_model_set_skeleton(wm_model *mdm, const wm_model *mdx, wm_error *err)
{
    if (mdm->format != WM_FORMAT_MDM)
        return wm_fail(err, WM_ERR_ARGUMENT, "only an MDM takes a skeleton, and this model is %s",
                       wm_format_title(mdm->format));
    if (mdx->format != WM_FORMAT_MDX)
        return wm_fail(err, WM_ERR_ARGUMENT, "an MDM's skeleton must be an MDX file, and this one is %s",
                       wm_format_title(mdx->format));

    wm_model counts = *mdm;
    counts.frame_count = mdx->frame_count;
    counts.skeleton = mdx->skeleton;
    wm_status status = wm_model_require_bones(mdm, mdx->skeleton.bone_count, err);
    if (status == WM_OK)
        status = wm_model_require_limits(&counts, err);
    if (status != WM_OK)
        return wm_fail_in(err, status, "the MDM does not fit this MDX");

    wm_skeleton skeleton = wm_skeleton_copy(&mdx->skeleton, mdx->frame_count, &mdm->arena);
    wm_frame *frames = WM_COPY(&mdm->arena, mdx->frames, mdx->frame_count);
    wm_transform *bones = WM_NEW(&mdm->arena, wm_transform, skeleton.bone_count);
    if (mdm->arena.failed) {
        mdm->arena.failed = false; /* The MDM is as it was, so the caller may try again. */
        return wm_out_of_memory(err);
    }
    mdm->skeleton = skeleton;
    mdm->frames = frames;
    mdm->frame_count = mdx->frame_count;
    wm_unwarn(&mdm->warnings, FOREIGN_MDX);
    mdm->has_foreign_skeleton = is_torn_throughout(mdm, bones);
    if (mdm->has_foreign_skeleton)
        wm_warn(&mdm->warnings, FOREIGN_MDX);
    return WM_OK;
}
