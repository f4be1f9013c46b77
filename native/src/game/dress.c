/* Which shader each surface of a figure takes. */
#include "game/figure.h"

#include <string.h>

static const char *own_shader(wm_arena *arena, const wm_surface *surface)
{
    if (surface->shader_count == 0)
        return "";
    /* Some exporters wrote "models/..." with its first byte zeroed. */
    const char *stored = surface->shaders[0].name.stored;
    return !stored[0] && wm_starts_with(stored + 1, "odels/") ? wm_print(arena, "m%s", stored + 1) : stored;
}

bool wm_surface_is_blink(const wm_surface *surface)
{
    return wm_equal_ignoring_case(surface->name.stored, "h_blink");
}

static uint32_t material_number(wm_figure *figure, const char *shader, const wm_part *part)
{
    wm_inquiry *inquiry = &figure->inquiry;
    for (uint32_t m = 0; m < figure->material_count; m++)
        if (strlen(figure->materials[m].shader) == strlen(shader) &&
            wm_starts_with(figure->materials[m].shader, shader))
            return m;

    wm_material material = wm_material_of(inquiry, shader, part->path);
    if (material.missing && part->parent) /* a moved accessory may have left its texture with the body */
        material = wm_material_of(inquiry, shader, figure->parts->path);
    WM_APPEND(&inquiry->arena, figure->materials, figure->material_count, material);
    return figure->material_count - 1;
}

static void note_if_missing(wm_figure *figure, const wm_material *material)
{
    bool listed = !material->missing;
    for (uint32_t m = 0; m < figure->missing_count && !listed; m++)
        listed = wm_same_path(figure->missing_textures[m], material->missing);
    if (!listed)
        WM_APPEND(&figure->inquiry.arena, figure->missing_textures, figure->missing_count, material->missing);
}

static void dress_part(wm_figure *figure, wm_part *part)
{
    wm_arena *arena = &figure->inquiry.arena;
    const char **unskinned = NULL;
    size_t unskinned_count = 0;
    part->materials = WM_NEW(arena, uint32_t, part->model->surface_count);
    for (uint32_t s = 0; s < part->model->surface_count && !arena->failed; s++) {
        const wm_surface *surface = &part->model->surfaces[s];
        const char *key = wm_skin_key(arena, part->model->format, surface->name.stored);
        const wm_skin_entry *entry = wm_skin_find(&part->skin, key);
        if (part->skin.path && !entry && !wm_surface_is_blink(surface) && surface->triangle_count > 0)
            WM_APPEND(arena, unskinned, unskinned_count, key);
        /* The game would draw its missing-texture pattern. Anything that was meant is more use to an artist. */
        if (!entry)
            entry = wm_skin_find(&part->skin, surface->name.stored);
        const char *own = own_shader(arena, surface);
        if (!entry && !*own && part->parent)
            entry = wm_skin_find(&part->parent->skin, key);
        part->materials[s] = material_number(figure, entry ? entry->value->text : own, part);
        if (!arena->failed && surface->triangle_count > 0)
            note_if_missing(figure, &figure->materials[part->materials[s]]);
    }
    if (unskinned_count > 0)
        wm_warn(&figure->inquiry.warnings, "%s: there is no entry for %s, which the game then draws untextured",
                part->skin.path, wm_print_list(arena, unskinned, unskinned_count));
}

void wm_figure_dress(wm_figure *figure)
{
    for (uint32_t p = 0; p < figure->part_count; p++)
        dress_part(figure, &figure->parts[p]);
    if (figure->missing_count > 0)
        wm_warn(&figure->inquiry.warnings, "%s not found; check the game folder: %s",
                figure->missing_count == 1 ? "a texture was" : "these textures were",
                wm_print_list(&figure->inquiry.arena, figure->missing_textures, figure->missing_count));
}
