/* Moving, turning, scaling and mirroring a whole model of any format. */
#include "geometry/decode.h"
#include "geometry/encode.h"
#include "geometry/skeleton/skeletal.h"
#include "geometry/tags.h"

typedef struct mover {
    wm_decoder decoder; /* This reads the model as it was. */
    wm_model *to;
    wm_transform transform, normal_transform;
    float scale;                  /* This is the length of the longest axis. */
    bool turns;                   /* The transform does more than move and scale evenly, so directions change. */
    wm_vec3 *positions, *normals; /* These have room for the largest surface. */
    wm_error *err;
} mover;

/* Packed coordinates reach this far, and WM_LARGEST_VALUE is the limit of all others. */
#define PACKED_RANGE 512

static float reach_of(wm_vec3 position)
{
    return wm_axis_distance(position, (wm_vec3){0, 0, 0});
}

static bool is_rigid_but_for_size(const wm_transform *transform)
{
    wm_transform rotation = wm_nearest_rotation(transform);
    float size = wm_length(transform->axis[0]);
    for (int a = 0; a < 3; a++)
        if (wm_axis_distance(wm_scale(transform->axis[a], 1 / size), rotation.axis[a]) > 1e-4f)
            return false;
    return true;
}

static wm_status out_of_range(const mover *m, const char *kind, const wm_name *name, float reach, float limit)
{
    const char *remedy = reach_of(m->transform.origin) > 0 ? "move it less far, or use" : "use";
    return wm_fail(m->err, WM_ERR_DOES_NOT_FIT,
                   "at scale %g, %s \"%s\" reaches %g units, but %s holds only %.0f; %s a smaller scale", m->scale,
                   kind, name->text, reach, wm_format_title(m->to->format), limit, remedy);
}

static wm_status store_vector(const mover *m, const char *kind, const wm_name *name, wm_vec3 value, wm_vec3 *vector)
{
    *vector = value;
    return wm_within(*vector, WM_LARGEST_VALUE) ? WM_OK
                                                : out_of_range(m, kind, name, reach_of(*vector), WM_LARGEST_VALUE);
}

/* ---- Vertex frames ---- */

static void read_frame(void *context, uint32_t surface, uint32_t frame, wm_vec3 *positions, wm_vec3 *normals)
{
    mover *m = context;
    wm_decode_surface(&m->decoder, surface, frame, positions, normals);
    for (uint32_t v = 0; positions && v < m->to->surfaces[surface].vertex_count; v++)
        positions[v] = wm_apply(&m->transform, positions[v]);
    for (uint32_t v = 0; normals && m->turns && v < m->to->surfaces[surface].vertex_count; v++)
        normals[v] = wm_normalise(wm_rotate(&m->normal_transform, normals[v]));
}

static void pack_frame(void *context, uint32_t surface, uint32_t frame, wm_packed_vertex *vertices)
{
    mover *m = context;
    read_frame(m, surface, frame, m->positions, m->normals);
    wm_pack_vertices(m->positions, m->normals, m->to->surfaces[surface].vertex_count, vertices);
}

/* A message gives the furthest vertex of all, so that the user can work out a scale that fits. */
static wm_status require_range(mover *m)
{
    const wm_surface *surfaces = m->to->surfaces;
    const wm_name *furthest = NULL;
    float reach = 0;
    bool fits = true;
    for (uint32_t f = 0; f < m->to->frame_count; f++)
        for (uint32_t i = 0; i < m->to->surface_count; i++) {
            read_frame(m, i, f, m->positions, NULL);
            fits &= wm_positions_fit(m->positions, surfaces[i].vertex_count);
            for (uint32_t v = 0; v < surfaces[i].vertex_count; v++)
                if (reach_of(m->positions[v]) > reach) {
                    reach = reach_of(m->positions[v]);
                    furthest = &surfaces[i].name;
                }
        }
    if (furthest && !fits)
        return out_of_range(m, "surface", furthest, reach, PACKED_RANGE);
    if (furthest && reach < WM_POSITION_STEP)
        return wm_fail(m->err, WM_ERR_DOES_NOT_FIT,
                       "at scale %g, the model reaches only %g units, but %s holds nothing smaller than 1/64; use a "
                       "larger scale",
                       m->scale, reach, wm_format_title(m->to->format));
    return WM_OK;
}

/* In a mirror image, the game would otherwise draw the inside. */
static void reverse_triangles(wm_surface *surface)
{
    for (size_t t = 0; t < surface->triangle_count; t++) {
        uint32_t *corners = &surface->triangles[3 * t];
        uint32_t second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
}

/* The bounds are fitted again, because rounding may take a vertex outside the moved ones. */
static wm_status move_vertex_frames(mover *m)
{
    wm_model *to = m->to;
    wm_mdc_mode mode = WM_MDC_EXACT; /* An MDC without deltas does not gain any. */
    for (uint32_t s = 0; s < to->surface_count; s++) {
        wm_surface *surface = &to->surfaces[s];
        if (surface->delta_count > 0)
            mode = WM_MDC_AUTO;
        surface->bases = NULL;
        if (wm_determinant(&m->transform) < 0)
            reverse_triangles(surface);
    }
    wm_frame_supplier supplier = {read_frame, pack_frame, m};
    wm_status status = require_range(m);
    if (status == WM_OK)
        status = wm_encode_frames(to, &supplier, mode, NULL, m->err);
    return status == WM_OK ? wm_measure_frames(to, &supplier, NULL, m->err) : status;
}

static wm_status move_mdc_tag(const mover *m, const wm_name *name, int16_t xyz[3])
{
    wm_vec3 origin = wm_apply(&m->transform, wm_scale((wm_vec3){xyz[0], xyz[1], xyz[2]}, WM_POSITION_STEP));
    if (!wm_position_fits(origin))
        return out_of_range(m, "tag", name, reach_of(origin), PACKED_RANGE);
    wm_pack_position(origin, xyz);
    return WM_OK;
}

/* The axes keep their bytes. */
static wm_status move_tag_frames(const mover *m)
{
    wm_model *to = m->to;
    wm_status status = WM_OK;
    for (size_t i = 0; i < (size_t)to->frame_count * to->tag_count && status == WM_OK; i++) {
        const wm_name *name = &to->tags[i % to->tag_count].name;
        if (to->mdc_tags)
            status = move_mdc_tag(m, name, to->mdc_tags[i].xyz);
        else if (wm_within(to->md3_tags[i].transform.origin, WM_LARGEST_VALUE)) /* Junk stays as it is. */
            status = store_vector(m, "tag", name, wm_apply(&m->transform, to->md3_tags[i].transform.origin),
                                  &to->md3_tags[i].transform.origin);
    }
    return status;
}

/* What hangs on a tag is neither stretched nor mirrored, so the tag takes the nearest rotation. */
static wm_status turn_tag_frames(mover *m)
{
    for (uint32_t f = 0; f < m->to->frame_count; f++)
        for (uint32_t t = 0; t < m->to->tag_count; t++) {
            wm_transform old = wm_decode_tag(&m->decoder, t, f);
            wm_transform tag = wm_compose(&m->transform, &old);
            if (!is_rigid_but_for_size(&m->transform))
                tag = wm_nearest_rotation(&tag);
            if (!wm_within(tag.origin, WM_LARGEST_VALUE) || !wm_store_tag(m->to, t, f, &tag))
                return out_of_range(m, "tag", &m->to->tags[t].name, reach_of(tag.origin),
                                    m->to->mdc_tags ? PACKED_RANGE : WM_LARGEST_VALUE);
        }
    return WM_OK;
}

/* ---- Skeletons ---- */

static wm_status scale_offsets(const mover *m)
{
    wm_model *to = m->to;
    wm_status status = WM_OK;
    for (wm_surface *surface = to->surfaces; surface && surface < to->surfaces + to->surface_count; surface++)
        for (uint32_t w = 0; w < surface->weight_count && status == WM_OK; w++)
            status = store_vector(m, "surface", &surface->name, wm_scale(surface->weights[w].offset, m->scale),
                                  &surface->weights[w].offset);
    for (uint32_t t = 0; t < to->tag_count && status == WM_OK; t++)
        status = store_vector(m, "tag", &to->tags[t].name, wm_scale(to->tags[t].local.origin, m->scale),
                              &to->tags[t].local.origin);
    return status;
}

static wm_status move_skeleton(const mover *m)
{
    wm_model *to = m->to;
    const wm_skeleton *skeleton = &to->skeleton;
    for (wm_bone *bone = skeleton->bones; bone && bone < skeleton->bones + skeleton->bone_count; bone++) {
        if (bone->parent < 0) /* The game ignores a root's length, which may be junk. */
            continue;
        bone->parent_distance *= m->scale;
        if (fabsf(bone->parent_distance) > WM_LARGEST_VALUE)
            return out_of_range(m, "bone", &bone->name, fabsf(bone->parent_distance), WM_LARGEST_VALUE);
    }
    wm_status status = WM_OK;
    for (uint32_t f = 0; f < to->frame_count && skeleton->bone_count > 0 && status == WM_OK; f++)
        status = store_vector(m, "bone", &skeleton->bones[skeleton->parents_first[0]].name,
                              wm_apply(&m->transform, to->frames[f].root), &to->frames[f].root);
    return status;
}

static wm_transform turn_bone(const mover *m, const wm_transform *bone, bool is_tag)
{
    /* An MDS tag's axes are the transpose of its bone's. */
    wm_transform old = is_tag ? wm_transpose(bone) : *bone;
    wm_transform moved = wm_compose(&m->transform, &old);
    moved = wm_unit_axes(&moved);
    return is_tag ? wm_transpose(&moved) : moved;
}

static wm_status turn_skeleton(mover *m, wm_arena *scratch)
{
    wm_model *to = m->to;
    uint32_t count = to->skeleton.bone_count;
    wm_transform *bones = WM_NEW(scratch, wm_transform, count);
    wm_vec3 *origins = WM_NEW(scratch, wm_vec3, count);
    bool *is_tag = WM_NEW(scratch, bool, count);
    if (scratch->failed)
        return wm_out_of_memory(m->err);
    for (uint32_t t = 0; to->format == WM_FORMAT_MDS && t < to->tag_count; t++)
        is_tag[to->tags[t].bone] = true;
    for (uint32_t s = 0; s < to->surface_count; s++)
        for (uint32_t w = 0; w < to->surfaces[s].weight_count; w++)
            is_tag[to->surfaces[s].weights[w].bone] = false;
    for (uint32_t t = 0; to->format == WM_FORMAT_MDS && t < to->tag_count; t++)
        if (!is_tag[to->tags[t].bone])
            return wm_fail(m->err, WM_ERR_DOES_NOT_FIT,
                           "the bone of tag \"%s\" also moves vertices, and MDS cannot turn both; convert it to MDM or "
                           "MDC first",
                           to->tags[t].name.text);
    for (uint32_t f = 0; f < to->frame_count; f++) {
        const wm_transform *old = wm_decode_bones(&m->decoder, f);
        for (uint32_t b = 0; b < count; b++)
            bones[b] = turn_bone(m, &old[b], is_tag[b]);
        wm_encode_bones(to, f, bones, NULL, origins);
    }
    wm_status status = wm_choose_euler_branches(to, NULL, NULL, m->err);
    return status == WM_OK ? wm_fit_skeletal_bounds(to, NULL, m->err) : status;
}

static wm_status move_skeletal_model(mover *m, wm_arena *scratch)
{
    wm_model *to = m->to;
    if (m->turns && !is_rigid_but_for_size(&m->transform))
        return wm_fail(m->err, WM_ERR_DOES_NOT_FIT,
                       "the bones of %s cannot be stretched or mirrored; convert it to MD3 or MDC first",
                       wm_format_title(to->format));
    if (to->frame_count == 0 && (m->turns || reach_of(m->transform.origin) > 0))
        return wm_fail(m->err, WM_ERR_ARGUMENT, "an MDM stands where its MDX puts it; give it its skeleton first");
    wm_status status = scale_offsets(m);
    if (status == WM_OK)
        status = move_skeleton(m);
    return status == WM_OK && m->turns && to->skeleton.bone_count > 0 ? turn_skeleton(m, scratch) : status;
}

/* ---- Any model ---- */

/* This is exact unless the transform turns. Then the bounds are fitted again, if the model has anything to fit. */
static void move_bounds(const mover *m, wm_bounds *bounds)
{
    bounds->mins = wm_add(wm_scale(bounds->mins, m->scale), m->transform.origin);
    bounds->maxs = wm_add(wm_scale(bounds->maxs, m->scale), m->transform.origin);
    bounds->centre = wm_add(wm_scale(bounds->centre, m->scale), m->transform.origin);
    bounds->radius *= m->scale;
}

static bool turns(const wm_transform *transform)
{
    const wm_transform identity = WM_IDENTITY;
    float scale = fabsf(transform->axis[0].x);
    for (int a = 0; a < 3; a++)
        if (wm_axis_distance(transform->axis[a], wm_scale(identity.axis[a], scale)) > 0)
            return true;
    return false;
}

static wm_status move_copy(const wm_model *from, wm_model *to, const wm_transform *transform, wm_error *err)
{
    wm_arena scratch = {0};
    uint32_t largest = wm_largest_vertex_count(from);
    mover m = {.decoder = wm_decoder_make(from, &scratch),
               .to = to,
               .transform = *transform,
               .normal_transform = wm_normal_transform(transform),
               .scale = transform->axis[0].x,
               .turns = turns(transform),
               .positions = WM_NEW(&scratch, wm_vec3, largest),
               .normals = WM_NEW(&scratch, wm_vec3, largest),
               .err = err};
    for (int a = 0; a < 3 && m.turns; a++)
        m.scale = wm_max(m.scale, wm_length(transform->axis[a]));
    for (uint32_t f = 0; f < to->frame_count; f++)
        move_bounds(&m, &to->frames[f].bounds);

    wm_status status = scratch.failed ? wm_out_of_memory(err) : WM_OK;
    if (status == WM_OK && wm_format_is_skeletal(to->format)) {
        status = move_skeletal_model(&m, &scratch);
    } else if (status == WM_OK) {
        status = largest > 0 ? move_vertex_frames(&m) : WM_OK;
        if (status == WM_OK)
            status = m.turns ? turn_tag_frames(&m) : move_tag_frames(&m);
    }
    wm_arena_free(&scratch);
    return status;
}

static wm_status make_moved_copy(const wm_model *model, const wm_transform *transform, wm_model **moved, wm_error *err)
{
    bool changes = turns(transform) || transform->axis[0].x != 1 || reach_of(transform->origin) > 0;
    wm_model *copy;
    wm_status status = wm_model_convert(model, model->format, WM_ENGINE_ANY, WM_MDC_AUTO, NULL, 0, &copy, err);
    if (status == WM_OK && changes)
        status = move_copy(model, copy, transform, err);
    return wm_model_deliver(status, copy, moved);
}

wm_status wm_model_transform(const wm_model *model, const float *transform, wm_model **moved, wm_error *err)
{
    *moved = NULL;
    const wm_transform *wanted = (const wm_transform *)transform;
    if (!wm_transform_within(wanted, WM_LARGEST_VALUE))
        return wm_fail(err, WM_ERR_ARGUMENT, "the transform has a number that is too large, or is not a number");
    if (wm_determinant(wanted) == 0)
        return wm_fail(err, WM_ERR_ARGUMENT, "the transform would make the model flat; give it three separate axes");
    return make_moved_copy(model, wanted, moved, err);
}

wm_status wm_model_scale(const wm_model *model, float scale, wm_model **scaled, wm_error *err)
{
    *scaled = NULL;
    if (!(scale > 0 && scale < INFINITY))
        return wm_fail(err, WM_ERR_ARGUMENT, "the scale is %g, but it must be a number above 0", scale);
    wm_transform transform = {.axis = {{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}};
    return make_moved_copy(model, &transform, scaled, err);
}
