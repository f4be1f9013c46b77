/* The public calls of retargeting. */
#include "editor/retarget/retarget.h"

#include "editor/import/import.h"

#include <stdlib.h>

#define FASTEST_RATE 1000

struct wm_retarget {
    wm_arena arena;
    wm_actor source, target; /* One that was not set has no bones. */
    int32_t *parents;
    wm_transform *rests;
    float unit;
    bool replaces_t_pose;
    int32_t move_speed;
    bool is_cycle;
    wm_warnings warnings;
};

wm_status wm_retarget_create(wm_retarget **retarget, wm_error *err)
{
    *retarget = calloc(1, sizeof **retarget);
    return *retarget ? WM_OK : wm_out_of_memory(err);
}

void wm_retarget_free(wm_retarget *retarget)
{
    if (retarget)
        wm_arena_free(&retarget->arena);
    free(retarget);
}

static wm_status require_finite(const float *transforms, size_t count, wm_error *err)
{
    for (size_t t = 0; t < count; t++)
        if (!wm_transform_within((const wm_transform *)transforms + t, WM_LARGEST_VALUE))
            return wm_fail(err, WM_ERR_ARGUMENT, "a bone is too far away, or has no position; check its keys");
    return WM_OK;
}

static wm_status read_roles(wm_actor *actor, const wm_role *roles, const uint32_t *places, wm_error *err)
{
    for (uint32_t place = 0; place < WM_LONGEST_CHAIN; place++)
        for (uint32_t b = 0; b < actor->bone_count; b++) {
            if (roles[b] == WM_ROLE_NONE || (places[b] != place && places[b] < WM_LONGEST_CHAIN))
                continue;
            wm_chain *chain = roles[b] < WM_ROLE_COUNT ? &actor->body.chains[roles[b]] : NULL;
            if (!chain || chain->count != places[b] || (place > 0 && !wm_role_is_chain(roles[b])))
                return wm_fail(err, WM_ERR_ARGUMENT, "bone %u cannot have place %u of role %u", b, places[b], roles[b]);
            chain->bones[chain->count++] = b;
        }
    return WM_OK;
}

static wm_status read_actor(wm_retarget *retarget, wm_actor *actor, const wm_role *roles, const uint32_t *places,
                            const float *standing, wm_error *err)
{
    wm_status status = require_finite(standing, actor->bone_count, err);
    if (status == WM_OK)
        status = read_roles(actor, roles, places, err);
    return status == WM_OK ? wm_actor_stand(actor, (const wm_transform *)standing, &retarget->arena, err) : status;
}

wm_status wm_retarget_set_source(wm_retarget *retarget, uint32_t bone_count, const wm_role *roles,
                                 const uint32_t *places, const float *standing, wm_error *err)
{
    wm_actor source = {.bone_count = bone_count};
    wm_status status = read_actor(retarget, &source, roles, places, standing, err);
    if (status == WM_OK)
        retarget->source = source;
    return status;
}

static bool hangs_from(const int32_t *parents, int32_t bone, int32_t ancestor)
{
    while (bone > ancestor)
        bone = parents[bone];
    return bone == ancestor;
}

static wm_status require_joined(const wm_actor *target, const int32_t *parents, wm_error *err)
{
    for (uint32_t b = 0; b < target->bone_count; b++)
        if (parents[b] >= (int64_t)b)
            return wm_fail(err, WM_ERR_ARGUMENT, "bone %u does not come after its parent", b);
    for (uint32_t b = 0; b < target->bone_count; b++) {
        wm_role role = wm_humanoid_role(&target->body, b);
        wm_role left = wm_role_unsided(role);
        bool is_lower = left == WM_ROLE_LEFT_FOREARM || left == WM_ROLE_LEFT_HAND || left > WM_ROLE_LEFT_THIGH;
        wm_role above = is_lower ? role - 1 : WM_ROLE_HIPS;
        if (role != WM_ROLE_NONE && !hangs_from(parents, (int32_t)b, wm_humanoid_bone(&target->body, above)))
            return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                           "the bone of the role %s does not hang from that of %s; make it a child of that bone",
                           wm_role_name(role), wm_role_name(above));
    }
    return WM_OK;
}

wm_status wm_retarget_set_target(wm_retarget *retarget, uint32_t bone_count, const wm_role *roles,
                                 const uint32_t *places, const float *standing, const int32_t *parents,
                                 const float *rests, float unit, wm_error *err)
{
    if (!(unit > 0 && unit < WM_LARGEST_VALUE))
        return wm_fail(err, WM_ERR_ARGUMENT, "the skeleton has a scale of %g; give it a size", unit);
    wm_actor target = {.bone_count = bone_count};
    wm_status status = require_finite(rests, bone_count, err);
    if (status == WM_OK)
        status = read_actor(retarget, &target, roles, places, standing, err);
    if (status == WM_OK)
        status = require_joined(&target, parents, err);
    if (status != WM_OK)
        return status;
    int32_t *own_parents = WM_COPY(&retarget->arena, parents, bone_count);
    wm_transform *own_rests = WM_COPY(&retarget->arena, (const wm_transform *)rests, bone_count);
    if (retarget->arena.failed)
        return wm_out_of_memory(err);
    retarget->target = target;
    retarget->parents = own_parents;
    retarget->rests = own_rests;
    retarget->unit = unit;
    return WM_OK;
}

void wm_retarget_set_replaces_t_pose(wm_retarget *retarget, uint32_t replaces)
{
    retarget->replaces_t_pose = replaces;
}

/* Takes a bone off the stage. */
static wm_transform posed_bone(const wm_actor *target, const wm_transform *pose, uint32_t bone)
{
    wm_transform staged = wm_compose(&pose[bone], &target->standing[bone]);
    staged.origin = pose[bone].origin;
    return wm_compose(&target->body.space, &staged);
}

static void write_curves(const wm_stage *stage, const wm_transform *rests, float *curves)
{
    const wm_actor *target = &stage->target;
    for (uint32_t b = 0; b < target->bone_count; b++) {
        int32_t parent = stage->parents[b];
        wm_transform rest = parent < 0 ? rests[b] : wm_relative(&rests[b], &rests[parent]);
        wm_quaternion latest = {1, 0, 0, 0};
        for (uint32_t f = 0; f < stage->frame_count; f++) {
            const wm_transform *pose = wm_actor_pose(target, f);
            wm_transform above = parent < 0 ? WM_IDENTITY : posed_bone(target, pose, (uint32_t)parent);
            wm_transform carried = wm_compose(&above, &rest);
            wm_transform own = posed_bone(target, pose, b);
            own = wm_relative(&own, &carried);
            wm_store_curve_values(&own, &latest, curves + (size_t)7 * b * stage->frame_count + f, stage->frame_count);
        }
    }
}

static wm_status require_run(const wm_retarget *retarget, uint32_t frame_count, const float *poses, float fps,
                             size_t float_count, wm_error *err)
{
    if (!retarget->source.bone_count || !retarget->target.bone_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "the source and the target must be set first");
    if (frame_count == 0 || !(fps >= 0.01f && fps <= FASTEST_RATE))
        return wm_fail(err, WM_ERR_ARGUMENT, "%u frames at %g a second cannot be retargeted", frame_count, fps);
    wm_status status = wm_require_frame_count(frame_count, err);
    if (status == WM_OK)
        status = wm_require_room(float_count, (size_t)7 * retarget->target.bone_count * frame_count, err);
    return status == WM_OK ? require_finite(poses, (size_t)frame_count * retarget->source.bone_count, err) : status;
}

static wm_status run_steps(wm_stage *stage, const wm_transform *poses, wm_error *err)
{
    wm_status status = wm_stage_source(stage, poses, err);
    if (status != WM_OK)
        return status;
    wm_stage_in_place(stage);
    wm_stage_target(stage);
    wm_plant_feet(stage);
    return stage->arena.failed ? wm_out_of_memory(err) : WM_OK;
}

wm_status wm_retarget_run(wm_retarget *retarget, uint32_t frame_count, const float *poses, float fps, float *curves,
                          size_t float_count, wm_error *err)
{
    wm_status status = require_run(retarget, frame_count, poses, fps, float_count, err);
    if (status != WM_OK)
        return status;
    retarget->warnings = (wm_warnings){0};
    wm_stage stage = {.source = retarget->source,
                      .target = retarget->target,
                      .parents = retarget->parents,
                      .unit = retarget->unit,
                      .frame_count = frame_count,
                      .fps = fps,
                      .replaces_t_pose = retarget->replaces_t_pose,
                      .warnings = &retarget->warnings};
    status = run_steps(&stage, (const wm_transform *)poses, err);
    if (status == WM_OK)
        write_curves(&stage, retarget->rests, curves);
    retarget->move_speed = stage.move_speed;
    retarget->is_cycle = stage.is_cycle;
    wm_arena_free(&stage.arena);
    return status;
}

int32_t wm_retarget_move_speed(const wm_retarget *retarget)
{
    return retarget->move_speed;
}

uint32_t wm_retarget_is_cycle(const wm_retarget *retarget)
{
    return retarget->is_cycle;
}

uint32_t wm_retarget_warning_count(const wm_retarget *retarget)
{
    return retarget->warnings.count;
}

const char *wm_retarget_warning(const wm_retarget *retarget, uint32_t warning)
{
    return warning < retarget->warnings.count ? retarget->warnings.text[warning] : "";
}
