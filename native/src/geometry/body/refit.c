/* Puts a model's mesh and tags on the skeleton of an MDX. Both skeletons stand in the T pose meanwhile. */
#include "geometry/body/fit.h"
#include "geometry/skeleton/skeletal.h"
#include "geometry/skeleton/t_pose.h"

typedef struct standing {
    wm_body *body;
    wm_transform *pose;
} standing;

static wm_status stand(const wm_model *model, standing *made, wm_arena *scratch, wm_error *err)
{
    const wm_skeleton *skeleton = &model->skeleton;
    wm_named_bone *bones = WM_NEW(scratch, wm_named_bone, skeleton->bone_count);
    made->pose = WM_NEW(scratch, wm_transform, skeleton->bone_count);
    if (scratch->failed)
        return wm_out_of_memory(err);
    wm_humanoid roles;
    wm_status status = wm_t_pose_and_roles(model, made->pose, &roles, err);
    if (status != WM_OK)
        return status;
    for (uint32_t b = 0; b < skeleton->bone_count; b++) {
        wm_vec3 joint = made->pose[b].origin;
        bones[b] = (wm_named_bone){skeleton->bones[b].name.text, skeleton->bones[b].parent, false, joint, joint,
                                   wm_humanoid_role(&roles, b)};
    }
    return wm_body_of_bones(bones, skeleton->bone_count, &made->body, err);
}

static wm_status add_surface(const standing *old, const wm_surface *surface, wm_error *err)
{
    wm_body_part mesh = {.vertex_count = surface->vertex_count};
    mesh.weights = WM_NEW(&old->body->arena, wm_body_weight, surface->weight_count);
    for (uint32_t v = 0; mesh.weights && v < surface->vertex_count; v++) {
        const wm_weight *stored = surface->weights + surface->weighted[v].first_weight;
        uint32_t count = surface->weighted[v].weight_count;
        float total = 0;
        for (uint32_t w = 0; w < count; w++)
            total += wm_max(stored[w].weight, 0);
        for (uint32_t w = 0; w < count; w++) {
            float share = total > 0 ? wm_max(stored[w].weight, 0) / total : 1 / (float)count;
            wm_vec3 point = wm_apply(&old->pose[stored[w].bone], stored[w].offset);
            mesh.weights[mesh.weight_count++] = (wm_body_weight){v, stored[w].bone, share, point};
        }
    }
    return wm_body_keep_mesh(old->body, mesh, err);
}

/* An MDX has no mesh to show where its soles are. The games have one floor, so the old soles do, if they are near. */
static wm_stature stature_of_goal(const wm_body *body, wm_stature stature, const wm_body *goal)
{
    float scale = goal->humanoid.height / body->humanoid.height;
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        float in_proportion = scale * stature.soles[side];
        float level = stature.soles[side] + body->humanoid.space.origin.z - goal->humanoid.space.origin.z;
        stature.soles[side] = fabsf(level - in_proportion) < goal->humanoid.leg_length / 10 ? level : in_proportion;
    }
    return stature;
}

/* Takes a transform on one of the old bones to the goal, with its axes only turned. */
static wm_transform fitted_place(const wm_fit *fit, uint32_t bone, wm_transform place)
{
    wm_transform stretch = wm_fit_at(fit, bone, place.origin);
    wm_transform turn = wm_nearest_rotation(&stretch);
    wm_transform fitted = wm_compose(&turn, &place);
    fitted.origin = wm_apply(&stretch, place.origin);
    return fitted;
}

static void refit_surface(const wm_fit *fit, const standing *old, const standing *goal, const wm_body_part *mesh,
                          wm_surface *surface, wm_arena *arena)
{
    wm_body_part fitted = wm_fit_mesh(fit, mesh, &goal->body->arena);
    wm_weight *weights = WM_NEW(arena, wm_weight, fitted.weight_count);
    for (uint32_t w = 0; weights && w < fitted.weight_count; w++) {
        const wm_body_weight *weight = &fitted.weights[w];
        wm_transform to_bone = wm_invert_rigid(&goal->pose[weight->bone]);
        weights[w] = (wm_weight){weight->bone, weight->weight, wm_apply(&to_bone, weight->point)};
        wm_weighted_vertex *vertex = &surface->weighted[weight->vertex];
        if (w == 0 || fitted.weights[w - 1].vertex != weight->vertex) {
            /* A normal is in the space of its vertex's first bone. */
            const wm_weight *first = &surface->weights[vertex->first_weight];
            wm_transform place = old->pose[first->bone];
            place.origin = wm_apply(&place, first->offset);
            place = fitted_place(fit, first->bone, place);
            *vertex = (wm_weighted_vertex){.normal = wm_rotate(&to_bone, wm_rotate(&place, vertex->normal)),
                                           .first_weight = w};
        }
        vertex->weight_count++;
    }
    surface->weights = weights;
    surface->weight_count = fitted.weight_count;
    surface->references = NULL;
    surface->reference_count = 0;
    surface->layout = (wm_layout){0};
}

static void refit_tag(const wm_fit *fit, const standing *old, const standing *goal, wm_tag *tag)
{
    wm_transform place = fitted_place(fit, tag->bone, wm_compose(&old->pose[tag->bone], &tag->local));
    uint32_t bone = wm_main_heir(wm_fit_heirs(fit, tag->bone, place.origin));
    *tag = (wm_tag){.name = tag->name, .bone = bone, .local = wm_relative(&place, &goal->pose[bone])};
}

static wm_status refit(wm_model *mdm, const standing *old, const standing *goal, wm_error *err)
{
    wm_status status = WM_OK;
    for (uint32_t s = 0; s < mdm->surface_count && status == WM_OK; s++)
        status = add_surface(old, &mdm->surfaces[s], err);
    if (status != WM_OK)
        return status;
    wm_stature stature = wm_body_stature(old->body);
    wm_stature goal_stature = stature_of_goal(old->body, stature, goal->body);
    wm_fit fit = wm_fit_make(old->body, stature, goal->body, goal_stature, &goal->body->arena);
    for (uint32_t s = 0; fit.stretches && s < mdm->surface_count; s++)
        refit_surface(&fit, old, goal, &old->body->meshes[s], &mdm->surfaces[s], &mdm->arena);
    for (uint32_t t = 0; fit.stretches && t < mdm->tag_count; t++)
        refit_tag(&fit, old, goal, &mdm->tags[t]);
    return goal->body->arena.failed || mdm->arena.failed ? wm_out_of_memory(err) : WM_OK;
}

static wm_status require_body_and_mdx(const wm_model *model, const wm_model *mdx, wm_error *err)
{
    if (mdx->format != WM_FORMAT_MDX || mdx->frame_count == 0)
        return wm_fail(err, WM_ERR_ARGUMENT,
                       "the skeleton to fit to must be an MDX with frames, and this is %s with %u",
                       wm_format_title(mdx->format), mdx->frame_count);
    if (model->format != WM_FORMAT_MDS && model->format != WM_FORMAT_MDM)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "only an MDS or MDM has weights to carry over, and this is %s; use New Character in Blender",
                       wm_format_title(model->format));
    return wm_model_require_frames(model, 0, 1, err);
}

wm_status wm_model_fit_skeleton(const wm_model *model, const wm_model *mdx, wm_model **fitted, wm_error *err)
{
    wm_arena scratch = {0};
    wm_model *mdm = NULL;
    standing old = {0};
    standing goal = {0};
    wm_status status = require_body_and_mdx(model, mdx, err);
    if (status == WM_OK)
        status = wm_model_convert(model, WM_FORMAT_MDM, WM_ENGINE_ANY, WM_MDC_AUTO, NULL, 0, &mdm, err);
    if (status == WM_OK)
        status = stand(mdm, &old, &scratch, err);
    if (status == WM_OK) {
        status = stand(mdx, &goal, &scratch, err);
        wm_fail_in(err, status, "the new skeleton");
    }
    if (status == WM_OK)
        status = refit(mdm, &old, &goal, err);
    if (status == WM_OK) {
        mdm->warnings = (wm_warnings){0}; /* They were about the old skeleton. */
        mdm->layout = (wm_layout){0};
        mdm->original = (wm_original){0};
        status = wm_model_set_skeleton(mdm, mdx, err);
    }
    if (status == WM_OK)
        status = wm_finish_weighted_surfaces(mdm, err);
    wm_body_free(old.body);
    wm_body_free(goal.body);
    wm_arena_free(&scratch);
    return wm_model_deliver(status, mdm, fitted);
}
