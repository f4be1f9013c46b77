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

static wm_status out_of_range(const scaler *s, const char *kind, const wm_name *name, wm_vec3 reached)
{
    float limit = wm_format_is_skeletal(s->to->format) || s->to->format == WM_FORMAT_TAG ? WM_LARGEST_VALUE : 512;
    return wm_fail(s->err, WM_ERR_DOES_NOT_FIT,
                   "at scale %g, %s \"%s\" reaches (%g, %g, %g), but %s holds only %.0f units each way from the "
                   "origin; use a smaller scale",
                   s->scale, kind, name->text, reached.x, reached.y, reached.z, wm_format_title(s->to->format), limit);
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

static wm_status require_range(scaler *s, uint32_t surface)
{
    const wm_surface *stored = &s->to->surfaces[surface];
    for (uint32_t f = 0; f < s->to->frame_count; f++) {
        read_frame(s, surface, f, s->positions, NULL);
        for (uint32_t v = 0; v < stored->vertex_count; v++)
            if (!wm_position_fits(s->positions[v]))
                return out_of_range(s, "surface", &stored->name, s->positions[v]);
    }
    return WM_OK;
}

static wm_status scale_vertex_frames(scaler *s)
{
    wm_model *to = s->to;
    wm_mdc_mode mode = WM_MDC_EXACT; /* An MDC without deltas does not gain any. */
    for (uint32_t i = 0; i < to->surface_count; i++) {
        wm_status status = require_range(s, i);
        if (status != WM_OK)
            return status;
        if (to->surfaces[i].delta_count > 0)
            mode = WM_MDC_AUTO;
        to->surfaces[i].bases = NULL;
    }
    wm_frame_supplier supplier = {read_frame, pack_frame, s};
    wm_status status = wm_encode_frames(to, &supplier, mode, NULL, s->err);
    return status == WM_OK ? wm_measure_frames(to, &supplier, NULL, s->err) : status;
}

static wm_status scale_tag_frames(const scaler *s)
{
    wm_model *to = s->to;
    for (size_t i = 0; i < (size_t)to->frame_count * to->tag_count; i++) {
        const wm_name *name = &to->tags[i % to->tag_count].name;
        if (to->mdc_tags) {
            int16_t *xyz = to->mdc_tags[i].xyz;
            wm_vec3 origin = wm_scale((wm_vec3){xyz[0], xyz[1], xyz[2]}, WM_POSITION_STEP * s->scale);
            if (!wm_position_fits(origin))
                return out_of_range(s, "tag", name, origin);
            wm_pack_position(origin, xyz);
        } else if (wm_within(to->md3_tags[i].transform.origin, WM_LARGEST_VALUE)) { /* Junk stays as it is. */
            wm_vec3 *origin = &to->md3_tags[i].transform.origin;
            *origin = wm_scale(*origin, s->scale);
            if (!wm_within(*origin, WM_LARGEST_VALUE))
                return wm_fail(s->err, WM_ERR_DOES_NOT_FIT,
                               "at scale %g, tag \"%s\" is more than %.0f units from the origin; use a smaller scale",
                               s->scale, name->text, WM_LARGEST_VALUE);
        }
    }
    return WM_OK;
}

/* ---- Skeletons ---- */

/* Returns false if the result is more than a reader accepts. */
static bool scale_vector(wm_vec3 *vector, float scale)
{
    *vector = wm_scale(*vector, scale);
    return wm_within(*vector, WM_LARGEST_VALUE);
}

static wm_status scale_skinned_mesh(const scaler *s)
{
    wm_model *to = s->to;
    for (wm_surface *surface = to->surfaces; surface < to->surfaces + to->surface_count; surface++)
        for (uint32_t w = 0; w < surface->weight_count; w++)
            if (!scale_vector(&surface->weights[w].offset, s->scale))
                return out_of_range(s, "surface", &surface->name, surface->weights[w].offset);
    for (wm_tag *tag = to->tags; tag < to->tags + to->tag_count; tag++)
        if (!scale_vector(&tag->local.origin, s->scale))
            return out_of_range(s, "tag", &tag->name, tag->local.origin);
    return WM_OK;
}

static wm_status scale_skeleton(const scaler *s)
{
    const wm_skeleton *skeleton = &s->to->skeleton;
    for (wm_bone *bone = skeleton->bones; bone < skeleton->bones + skeleton->bone_count; bone++) {
        bone->parent_distance *= s->scale;
        if (fabsf(bone->parent_distance) > WM_LARGEST_VALUE)
            return out_of_range(s, "bone", &bone->name, (wm_vec3){bone->parent_distance, 0, 0});
    }
    for (wm_frame *frame = s->to->frames; frame < s->to->frames + s->to->frame_count; frame++) {
        if (!scale_vector(&frame->root, s->scale))
            return out_of_range(s, "the root of", &s->to->name, frame->root);
        wm_bounds *bounds = &frame->bounds;
        bounds->mins = wm_scale(bounds->mins, s->scale);
        bounds->maxs = wm_scale(bounds->maxs, s->scale);
        bounds->centre = wm_scale(bounds->centre, s->scale);
        bounds->radius *= s->scale;
    }
    return WM_OK;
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
    if (status == WM_OK)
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
