/* Making a model of any format larger or smaller, about its origin. */
#include "geometry/decode.h"
#include "geometry/encode.h"

typedef struct scaler {
    wm_decoder decoder; /* This reads the model at its old size. */
    wm_model *to;
    float scale;
    wm_vec3 *positions, *normals; /* These have room for the largest surface. */
    wm_error *err;
} scaler;

/* Packed coordinates reach this far, and WM_LARGEST_VALUE is the limit of all others. */
#define PACKED_RANGE 512

static float reach_of(wm_vec3 position)
{
    return wm_axis_distance(position, (wm_vec3){0, 0, 0});
}

static wm_status out_of_range(const scaler *s, const char *kind, const wm_name *name, float reach, float limit)
{
    return wm_fail(s->err, WM_ERR_DOES_NOT_FIT,
                   "at scale %g, %s \"%s\" reaches %g units, but %s holds only %.0f; use a smaller scale", s->scale,
                   kind, name->text, reach, wm_format_title(s->to->format), limit);
}

static wm_status scale_vector(const scaler *s, const char *kind, const wm_name *name, wm_vec3 *vector)
{
    *vector = wm_scale(*vector, s->scale);
    return wm_within(*vector, WM_LARGEST_VALUE) ? WM_OK
                                                : out_of_range(s, kind, name, reach_of(*vector), WM_LARGEST_VALUE);
}

/* ---- Vertex frames ---- */

static void read_frame(void *context, uint32_t surface, uint32_t frame, wm_vec3 *positions, wm_vec3 *normals)
{
    scaler *s = context;
    wm_decode_surface(&s->decoder, surface, frame, positions, normals);
    for (uint32_t v = 0; positions && v < s->to->surfaces[surface].vertex_count; v++)
        positions[v] = wm_scale(positions[v], s->scale);
}

static void pack_frame(void *context, uint32_t surface, uint32_t frame, wm_packed_vertex *vertices)
{
    scaler *s = context;
    read_frame(s, surface, frame, s->positions, s->normals);
    wm_pack_vertices(s->positions, s->normals, s->to->surfaces[surface].vertex_count, vertices);
}

/* A message gives the furthest vertex of all, so that the user can work out a scale that fits. */
static wm_status require_range(scaler *s)
{
    const wm_surface *surfaces = s->to->surfaces;
    const wm_name *furthest = NULL;
    float reach = 0;
    bool fits = true;
    for (uint32_t f = 0; f < s->to->frame_count; f++)
        for (uint32_t i = 0; i < s->to->surface_count; i++) {
            read_frame(s, i, f, s->positions, NULL);
            fits &= wm_positions_fit(s->positions, surfaces[i].vertex_count);
            for (uint32_t v = 0; v < surfaces[i].vertex_count; v++)
                if (reach_of(s->positions[v]) > reach) {
                    reach = reach_of(s->positions[v]);
                    furthest = &surfaces[i].name;
                }
        }
    if (furthest && !fits)
        return out_of_range(s, "surface", furthest, reach, PACKED_RANGE);
    if (furthest && reach < WM_POSITION_STEP)
        return wm_fail(s->err, WM_ERR_DOES_NOT_FIT,
                       "at scale %g, the model reaches only %g units, but %s holds nothing smaller than 1/64; use a "
                       "larger scale",
                       s->scale, reach, wm_format_title(s->to->format));
    return WM_OK;
}

/* The bounds are fitted again, because rounding may take a vertex outside the scaled ones. */
static wm_status scale_vertex_frames(scaler *s)
{
    wm_model *to = s->to;
    wm_mdc_mode mode = WM_MDC_EXACT; /* An MDC without deltas does not gain any. */
    for (wm_surface *surface = to->surfaces; surface && surface < to->surfaces + to->surface_count; surface++) {
        if (surface->delta_count > 0)
            mode = WM_MDC_AUTO;
        surface->bases = NULL;
    }
    wm_frame_supplier supplier = {read_frame, pack_frame, s};
    wm_status status = require_range(s);
    if (status == WM_OK)
        status = wm_encode_frames(to, &supplier, mode, NULL, s->err);
    return status == WM_OK ? wm_measure_frames(to, &supplier, NULL, s->err) : status;
}

static wm_status scale_mdc_tag(const scaler *s, const wm_name *name, int16_t xyz[3])
{
    wm_vec3 origin = wm_scale((wm_vec3){xyz[0], xyz[1], xyz[2]}, WM_POSITION_STEP * s->scale);
    if (!wm_position_fits(origin))
        return out_of_range(s, "tag", name, reach_of(origin), PACKED_RANGE);
    wm_pack_position(origin, xyz);
    return WM_OK;
}

static wm_status scale_tag_frames(const scaler *s)
{
    wm_model *to = s->to;
    wm_status status = WM_OK;
    for (size_t i = 0; i < (size_t)to->frame_count * to->tag_count && status == WM_OK; i++) {
        const wm_name *name = &to->tags[i % to->tag_count].name;
        if (to->mdc_tags)
            status = scale_mdc_tag(s, name, to->mdc_tags[i].xyz);
        else if (wm_within(to->md3_tags[i].transform.origin, WM_LARGEST_VALUE)) /* Junk stays as it is. */
            status = scale_vector(s, "tag", name, &to->md3_tags[i].transform.origin);
    }
    return status;
}

/* ---- Skeletons ---- */

static wm_status scale_skinned_mesh(const scaler *s)
{
    wm_model *to = s->to;
    wm_status status = WM_OK;
    for (wm_surface *surface = to->surfaces; surface && surface < to->surfaces + to->surface_count; surface++)
        for (uint32_t w = 0; w < surface->weight_count && status == WM_OK; w++)
            status = scale_vector(s, "surface", &surface->name, &surface->weights[w].offset);
    for (uint32_t t = 0; t < to->tag_count && status == WM_OK; t++)
        status = scale_vector(s, "tag", &to->tags[t].name, &to->tags[t].local.origin);
    return status;
}

static wm_status scale_skeleton(const scaler *s)
{
    wm_model *to = s->to;
    const wm_skeleton *skeleton = &to->skeleton;
    for (wm_bone *bone = skeleton->bones; bone && bone < skeleton->bones + skeleton->bone_count; bone++) {
        if (bone->parent < 0) /* The game ignores a root's length, which may be junk. */
            continue;
        bone->parent_distance *= s->scale;
        if (fabsf(bone->parent_distance) > WM_LARGEST_VALUE)
            return out_of_range(s, "bone", &bone->name, fabsf(bone->parent_distance), WM_LARGEST_VALUE);
    }
    wm_status status = WM_OK;
    for (uint32_t f = 0; f < to->frame_count && skeleton->bone_count > 0 && status == WM_OK; f++)
        status = scale_vector(s, "bone", &skeleton->bones[skeleton->parents_first[0]].name, &to->frames[f].root);
    return status;
}

/* ---- Any model ---- */

static void scale_bounds(wm_bounds *bounds, float scale)
{
    bounds->mins = wm_scale(bounds->mins, scale);
    bounds->maxs = wm_scale(bounds->maxs, scale);
    bounds->centre = wm_scale(bounds->centre, scale);
    bounds->radius *= scale;
}

static wm_status scale_copy(const wm_model *from, wm_model *to, float scale, wm_error *err)
{
    wm_arena scratch = {0};
    uint32_t largest = wm_largest_vertex_count(from);
    scaler s = {.decoder = wm_decoder_make(from, &scratch),
                .to = to,
                .scale = scale,
                .positions = WM_NEW(&scratch, wm_vec3, largest),
                .normals = WM_NEW(&scratch, wm_vec3, largest),
                .err = err};
    bool is_skeletal = wm_format_is_skeletal(to->format);
    wm_status status = scratch.failed ? wm_out_of_memory(err) : WM_OK;
    for (uint32_t f = 0; f < to->frame_count; f++)
        scale_bounds(&to->frames[f].bounds, scale);
    if (status == WM_OK && (is_skeletal || largest > 0))
        status = is_skeletal ? scale_skinned_mesh(&s) : scale_vertex_frames(&s);
    if (status == WM_OK)
        status = is_skeletal ? scale_skeleton(&s) : scale_tag_frames(&s);
    wm_arena_free(&scratch);
    return status;
}

wm_status wm_model_scale(const wm_model *model, float scale, wm_model **scaled, wm_error *err)
{
    *scaled = NULL;
    if (!(scale > 0 && scale < INFINITY))
        return wm_fail(err, WM_ERR_ARGUMENT, "the scale is %g, but it must be a number above 0", scale);
    wm_model *copy;
    wm_status status = wm_model_convert(model, model->format, WM_ENGINE_ANY, WM_MDC_AUTO, NULL, 0, &copy, err);
    if (status == WM_OK && scale != 1)
        status = scale_copy(model, copy, scale, err);
    return wm_model_deliver(status, copy, scaled);
}
