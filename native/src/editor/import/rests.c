/* Turns a skeleton into an editor's bones and their curves. */
#include "editor/import/skeleton.h"
#include "geometry/skeleton/usual_pose.h"

#include <string.h>

float wm_bone_torso_weight(const wm_model *model, uint32_t bone)
{
    return bone < model->skeleton.bone_count ? model->skeleton.bones[bone].torso_weight : 0;
}

uint32_t wm_model_torso_parent(const wm_model *model)
{
    return model->skeleton.torso_parent;
}

uint32_t wm_bone_is_tag(const wm_model *model, uint32_t bone)
{
    return bone < model->skeleton.bone_count && wm_find_tag_bones(model).has[bone];
}

wm_status wm_require_bone_count(const wm_model *model, uint32_t count, wm_error *err)
{
    if (count > 0 && count == model->skeleton.bone_count)
        return WM_OK;
    return wm_fail(err, WM_ERR_ARGUMENT, "the model has %u bones, not %u", model->skeleton.bone_count, count);
}

wm_status wm_model_usual_steps(const wm_model *model, uint32_t bone_count, float *steps, wm_error *err)
{
    wm_status status = wm_require_bone_count(model, bone_count, err);
    if (status == WM_OK)
        status = wm_model_require_frames(model, 0, 1, err);
    if (status != WM_OK)
        return status;
    wm_arena scratch = {0};
    wm_sampled_poses poses = wm_sample_poses(model, &scratch);
    status = scratch.failed ? wm_out_of_memory(err) : WM_OK;
    for (uint32_t b = 0; b < bone_count && status == WM_OK; b++)
        ((wm_vec3 *)steps)[b] = wm_usual_step(&poses, b);
    wm_arena_free(&scratch);
    return status;
}

typedef struct limb {
    wm_vec3 direction; /* This is in the bone's own space. */
    float length;
} limb;

typedef struct limb_search {
    const wm_skeleton *skeleton;
    const wm_transform *bones;
    wm_tag_bones tags;
    uint16_t descendant_counts[WM_MAX_BONES];
    float size; /* This is the size of the whole skeleton. */
} limb_search;

/* A root leads to its largest branch. Any other bone leads to the child that best carries on the way its parent points,
 * or with no child just carries on. Tools give all of a skeleton's bones the same axis along the limb. */
static limb find_limb(const limb_search *s, uint32_t bone, const limb *above)
{
    limb found = above ? (limb){above->direction, above->length / 2} : (limb){{1, 0, 0}, s->size / 8};
    found.length = wm_min(wm_max(found.length, s->size / 50), s->size / 8);
    if (s->tags.has[bone])
        return (limb){{1, 0, 0}, s->size / 25};
    wm_transform to_bone = wm_invert_rigid(&s->bones[bone]);
    wm_vec3 onward = found.direction;
    float best = -INFINITY;
    for (uint32_t child = 0; child < s->skeleton->bone_count; child++) {
        if (s->skeleton->bones[child].parent != (int32_t)bone || s->tags.has[child])
            continue;
        wm_vec3 step = wm_apply(&to_bone, s->bones[child].origin);
        wm_vec3 direction = wm_normalise(step);
        float merit = above ? wm_dot(direction, onward) : (float)s->descendant_counts[child];
        if (wm_length(step) > s->size / 500 && merit > best) {
            best = merit;
            found = (limb){direction, wm_length(step)};
        }
    }
    return found;
}

/* An action holds turns about the axes of an editor's bones. For it to play on another character, those axes must not
 * depend on proportions, so a bone that lies square in the T pose points in a whole number of 45 degree steps. */
static wm_vec3 rounded_direction(const wm_transform *bone, wm_vec3 direction)
{
    for (int i = 0; i < 3; i++)
        if (wm_within(bone->axis[i], 0.9999f))
            return direction;
    float step = 2 * tanf((float)(22.5 * WM_DEGREE)) * wm_axis_distance(direction, (wm_vec3){0});
    wm_vec3 steps = {roundf(direction.x / step), roundf(direction.y / step), roundf(direction.z / step)};
    return wm_normalise(steps);
}

static wm_transform pointed_along(const wm_transform *bone, wm_vec3 y)
{
    wm_vec3 x = wm_normalise(wm_cross(y, fabsf(y.z) < 0.9f ? (wm_vec3){0, 0, 1} : (wm_vec3){-1, 0, 0}));
    return wm_compose(bone, &(wm_transform){{0, 0, 0}, {x, y, wm_cross(x, y)}});
}

wm_status wm_import_pose(const wm_import *import, uint32_t bone_count, float *pose, wm_error *err)
{
    wm_status status = wm_require_bone_count(import->model, bone_count, err);
    if (status == WM_OK)
        memcpy(pose, import->bind, bone_count * sizeof *import->bind);
    return status;
}

wm_status wm_import_rests(const wm_import *import, uint32_t bone_count, float *rests, float *lengths, wm_error *err)
{
    wm_status status = wm_require_bone_count(import->model, bone_count, err);
    if (status != WM_OK)
        return status;
    const wm_skeleton *skeleton = &import->model->skeleton;
    wm_transform *bones = (wm_transform *)rests;
    limb_search search = {skeleton, bones, wm_find_tag_bones(import->model), {0}, 1};
    memcpy(bones, import->bind, bone_count * sizeof *bones);
    for (uint32_t i = bone_count; i-- > 0;) {
        uint32_t b = skeleton->parents_first[i];
        if (skeleton->bones[b].parent >= 0)
            search.descendant_counts[skeleton->bones[b].parent] += search.descendant_counts[b] + 1;
        search.size = wm_max(search.size, wm_length(wm_subtract(bones[b].origin, bones[0].origin)));
    }
    limb limbs[WM_MAX_BONES];
    for (uint32_t i = 0; i < bone_count; i++) {
        uint32_t b = skeleton->parents_first[i];
        int32_t parent = skeleton->bones[b].parent;
        limbs[b] = find_limb(&search, b, parent < 0 ? NULL : &limbs[parent]);
        if (import->rest == WM_REST_T_POSE)
            limbs[b].direction = rounded_direction(&bones[b], limbs[b].direction);
        bones[b] = pointed_along(&bones[b], limbs[b].direction);
        lengths[b] = limbs[b].length;
    }
    return WM_OK;
}

wm_status wm_import_bone_axes(const wm_import *import, uint32_t bone_count, const float *rests, float *axes,
                              wm_error *err)
{
    wm_status status = wm_require_bone_count(import->model, bone_count, err);
    if (status != WM_OK)
        return status;
    wm_transform *bones = (wm_transform *)axes;
    for (uint32_t b = 0; b < bone_count; b++) {
        wm_transform to_rest = wm_invert((const wm_transform *)rests + b);
        bones[b] = wm_compose(&to_rest, &import->bind[b]);
    }
    return WM_OK;
}

/* A curve's value is before * parent^-1 * bone * after, where `parent` and `bone` are the file's transforms. */
typedef struct curve_maker {
    wm_transform before, after;
    wm_quaternion latest;
} curve_maker;

static void start_curves(uint32_t count, const int32_t *parents, const wm_transform *rests, const wm_transform *axes,
                         curve_maker *makers)
{
    for (uint32_t b = 0; b < count; b++) {
        makers[b] = (curve_maker){wm_invert(&rests[b]), wm_invert(&axes[b]), {1, 0, 0, 0}};
        if (parents[b] >= 0) {
            wm_transform parent = wm_compose(&rests[parents[b]], &axes[parents[b]]);
            makers[b].before = wm_compose(&makers[b].before, &parent);
        }
    }
}

/* `curves` points at the frame's value in the bone's first curve. */
static void add_values(curve_maker *maker, const wm_transform *parent, const wm_transform *bone, float *curves,
                       size_t frame_count)
{
    wm_transform to_parent = wm_transpose(parent);
    wm_transform local = *bone;
    to_parent.origin = (wm_vec3){0};
    local.origin = wm_subtract(bone->origin, parent->origin);
    local = wm_compose(&to_parent, &local);
    local = wm_compose(&local, &maker->after);
    local = wm_compose(&maker->before, &local);
    wm_store_curve_values(&local, &maker->latest, curves, frame_count);
}

wm_status wm_model_bone_curves(const wm_model *model, uint32_t bone_count, const int32_t *parents, const float *rests,
                               const float *axes, float *curves, size_t float_count, wm_error *err)
{
    size_t frame_count = model->frame_count;
    wm_status status = wm_require_bone_count(model, bone_count, err);
    if (status == WM_OK)
        status = wm_require_room(float_count, 7 * frame_count * bone_count, err);
    for (uint32_t b = 0; b < bone_count && status == WM_OK; b++)
        if (parents[b] >= (int32_t)bone_count)
            status = wm_fail(err, WM_ERR_ARGUMENT, "bone %u has parent %d, of %u bones", b, parents[b], bone_count);
    if (status != WM_OK)
        return status;

    wm_arena scratch = {0};
    curve_maker *makers = WM_NEW(&scratch, curve_maker, bone_count);
    wm_transform *bones = WM_NEW(&scratch, wm_transform, bone_count);
    wm_tag_bones tags = wm_find_tag_bones(model);
    status = scratch.failed ? wm_out_of_memory(err) : WM_OK;
    if (status == WM_OK)
        start_curves(bone_count, parents, (const wm_transform *)rests, (const wm_transform *)axes, makers);
    for (uint32_t f = 0; f < frame_count && status == WM_OK; f++) {
        wm_pose_bones_and_tags(model, &tags, f, bones);
        for (size_t b = 0; b < bone_count; b++)
            add_values(&makers[b], parents[b] < 0 ? &WM_IDENTITY : &bones[parents[b]], &bones[b],
                       curves + 7 * b * frame_count + f, frame_count);
    }
    wm_arena_free(&scratch);
    return status;
}

wm_status wm_import_tag_bones(const wm_import *import, uint32_t tag_count, int32_t *bones, float *transforms,
                              wm_error *err)
{
    const wm_model *model = import->model;
    if (tag_count != model->tag_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "the model has %u tags, not %u", model->tag_count, tag_count);
    wm_tag_bones tag_bones = wm_find_tag_bones(model);
    bool is_mdm = model->format == WM_FORMAT_MDM;
    for (uint32_t t = 0; t < tag_count; t++) {
        const wm_tag *tag = &model->tags[t];
        bones[t] = is_mdm || tag_bones.has[tag->bone] ? (int32_t)tag->bone : -1;
        ((wm_transform *)transforms)[t] = is_mdm ? wm_nearest_rotation(&tag->local) : WM_IDENTITY;
    }
    return WM_OK;
}
