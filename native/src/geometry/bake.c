/* Converts any model to MD3, MDC or TAG. */
#include "geometry/convert.h"
#include "geometry/mdc/mdc.h"
#include "geometry/tags.h"

#include <string.h>

typedef struct baker {
    const wm_conversion *conversion;
    wm_decoder decoder;
    wm_vec3 *positions, *normals; /* These have room for the largest surface. */
} baker;

static void read_frame(void *context, uint32_t surface, uint32_t frame, wm_vec3 *positions, wm_vec3 *normals)
{
    baker *b = context;
    wm_decode_surface(&b->decoder, surface, b->conversion->frames[frame], positions, normals);
}

static void pack_frame(void *context, uint32_t surface, uint32_t frame, wm_packed_vertex *vertices)
{
    baker *b = context;
    const wm_surface *stored = &b->conversion->from->surfaces[surface];
    uint32_t stored_frame = b->conversion->frames[frame];
    if (stored->bases && !wm_frame_delta(stored, stored_frame)) {
        memcpy(vertices, wm_frame_base(stored, stored_frame), stored->vertex_count * sizeof *vertices);
        return;
    }
    read_frame(b, surface, frame, b->positions, b->normals);
    wm_pack_vertices(b->positions, b->normals, stored->vertex_count, vertices);
}

static wm_status require_range(baker *b)
{
    const wm_model *to = b->conversion->to;
    for (uint32_t f = 0; f < to->frame_count; f++)
        for (uint32_t s = 0; s < to->surface_count; s++) {
            if (to->surfaces[s].bases)
                continue;
            read_frame(b, s, f, b->positions, NULL);
            if (wm_positions_fit(b->positions, to->surfaces[s].vertex_count))
                continue;
            for (const wm_vec3 *p = b->positions; p < b->positions + to->surfaces[s].vertex_count; p++)
                if (!wm_position_fits(*p))
                    return wm_fail(b->conversion->err, WM_ERR_DOES_NOT_FIT,
                                   "surface \"%s\" reaches (%g, %g, %g) in frame %u, but %s " WM_RANGE_ADVICE,
                                   to->surfaces[s].name.text, p->x, p->y, p->z, b->conversion->frames[f],
                                   wm_format_title(to->format));
        }
    return WM_OK;
}

static void copy_mdc_frames(const wm_surface *from, wm_surface *to, uint32_t frame_count, wm_arena *arena)
{
    to->base_count = from->base_count;
    to->delta_count = from->delta_count;
    to->bases = WM_COPY(arena, from->bases, (size_t)from->base_count * from->vertex_count);
    to->deltas = WM_COPY(arena, from->deltas, (size_t)from->delta_count * from->vertex_count);
    to->base_of_frame = WM_COPY(arena, from->base_of_frame, frame_count);
    to->delta_of_frame = WM_COPY(arena, from->delta_of_frame, frame_count);
}

static wm_surface start_surface(const wm_conversion *conversion, const wm_surface *from)
{
    wm_model *to = conversion->to;
    wm_surface surface = wm_surface_copy_without_frames(from, &to->arena);
    if (to->format != conversion->from->format)
        return (wm_surface){.name = surface.name,
                            .ident = wm_vertex_surface_ident(to->format),
                            .flags = surface.flags,
                            .shader_count = surface.shader_count,
                            .vertex_count = surface.vertex_count,
                            .triangle_count = surface.triangle_count,
                            .shaders = surface.shaders,
                            .triangles = surface.triangles,
                            .uvs = surface.uvs};
    if (!conversion->all_frames)
        surface.frame_count_error = 0;
    else if (to->format == WM_FORMAT_MDC && wm_mdc_suits_mode(from, to->frame_count, conversion->mdc_mode))
        copy_mdc_frames(from, &surface, to->frame_count, &to->arena);
    return surface;
}

static wm_status bake_surfaces(baker *b, wm_arena *scratch)
{
    const wm_conversion *conversion = b->conversion;
    const wm_model *from = conversion->from;
    wm_model *to = conversion->to;
    bool *keep_bounds = WM_NEW(scratch, bool, to->frame_count);
    to->surfaces = WM_NEW(&to->arena, wm_surface, from->surface_count);
    bool same_positions = from->format == to->format;
    for (; to->surfaces && to->surface_count < from->surface_count; to->surface_count++) {
        to->surfaces[to->surface_count] = start_surface(conversion, &from->surfaces[to->surface_count]);
        same_positions &= to->format == WM_FORMAT_MD3 || to->surfaces[to->surface_count].bases != NULL;
    }
    if (to->arena.failed || !keep_bounds)
        return wm_out_of_memory(conversion->err);
    memset(keep_bounds, same_positions, to->frame_count);

    wm_frame_supplier supplier = {read_frame, pack_frame, b};
    wm_status status = wm_model_require_limits(to, conversion->err);
    if (status == WM_OK && from->format != WM_FORMAT_MD3)
        status = require_range(b);
    if (status == WM_OK)
        status = wm_encode_frames(to, &supplier, conversion->mdc_mode, NULL, conversion->err);
    return status == WM_OK ? wm_measure_frames(to, &supplier, keep_bounds, conversion->err) : status;
}

static wm_status bake_tag(baker *b, uint32_t tag, uint32_t frame)
{
    const wm_model *from = b->conversion->from;
    wm_model *to = b->conversion->to;
    uint32_t stored_frame = b->conversion->frames[frame];
    size_t stored = (size_t)stored_frame * from->tag_count + tag;
    size_t index = (size_t)frame * to->tag_count + tag;
    if (from->format == to->format) {
        if (to->mdc_tags)
            to->mdc_tags[index] = from->mdc_tags[stored];
        else
            to->md3_tags[index] = from->md3_tags[stored];
        return WM_OK;
    }
    wm_transform transform = wm_decode_tag(&b->decoder, tag, stored_frame);
    if (wm_store_tag(to, tag, frame, &transform))
        return WM_OK;
    return wm_fail(b->conversion->err, WM_ERR_DOES_NOT_FIT,
                   "tag \"%s\" reaches (%g, %g, %g) in frame %u, but MDC " WM_RANGE_ADVICE, to->tags[tag].name.text,
                   transform.origin.x, transform.origin.y, transform.origin.z, stored_frame);
}

static wm_status bake_tags(baker *b)
{
    const wm_model *from = b->conversion->from;
    wm_model *to = b->conversion->to;
    to->tag_count = from->tag_count;
    wm_status status = wm_model_require_limits(to, b->conversion->err);
    if (status != WM_OK)
        return status;
    to->tags = WM_NEW(&to->arena, wm_tag, to->tag_count);
    wm_allocate_tag_frames(to);
    if (to->arena.failed)
        return wm_out_of_memory(b->conversion->err);
    for (uint32_t t = 0; t < to->tag_count; t++)
        to->tags[t].name = from->tags[t].name;
    for (uint32_t f = 0; f < to->frame_count; f++)
        for (uint32_t t = 0; t < to->tag_count && status == WM_OK; t++)
            status = bake_tag(b, t, f);
    return status;
}

wm_status wm_bake(const wm_conversion *conversion)
{
    const wm_model *from = conversion->from;
    wm_model *to = conversion->to;
    to->flags = from->flags;
    to->skin_count = from->skin_count;
    wm_model_inherit_layout(to, from);
    if (to->format == WM_FORMAT_TAG && to->frame_count > 1) {
        wm_warn(&to->warnings, "a TAG file has no animation, so it holds only frame %u", conversion->frames[0]);
        to->frame_count = 1;
    }

    wm_arena scratch = {0};
    uint32_t largest = wm_largest_vertex_count(from);
    baker b = {conversion, wm_decoder_make(from, &scratch), WM_NEW(&scratch, wm_vec3, largest),
               WM_NEW(&scratch, wm_vec3, largest)};
    wm_status status = scratch.failed ? wm_out_of_memory(conversion->err) : bake_tags(&b);
    if (status == WM_OK && to->format != WM_FORMAT_TAG)
        status = bake_surfaces(&b, &scratch);
    wm_arena_free(&scratch);
    return status;
}
