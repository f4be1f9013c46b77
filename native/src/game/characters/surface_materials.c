/* Which shader each surface of a character takes. */
#include "game/characters/character.h"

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

static uint32_t material_number(wm_character *character, const char *shader, const wm_part *part)
{
    wm_lookup *lookup = &character->lookup;
    for (uint32_t m = 0; m < character->material_count; m++)
        if (strlen(character->materials[m].shader) == strlen(shader) &&
            wm_starts_with(character->materials[m].shader, shader))
            return m;

    wm_material material = wm_material_of(lookup, shader, part->path);
    if (material.missing && part->parent) /* A moved accessory may have left its texture with the body. */
        material = wm_material_of(lookup, shader, character->parts->path);
    WM_APPEND(&lookup->arena, character->materials, character->material_count, material);
    return character->material_count - 1;
}

static void note_if_missing(wm_character *character, const wm_material *material)
{
    bool listed = !material->missing;
    for (uint32_t m = 0; m < character->missing_count && !listed; m++)
        listed = wm_same_path(character->missing_textures[m], material->missing);
    if (!listed)
        WM_APPEND(&character->lookup.arena, character->missing_textures, character->missing_count, material->missing);
}

static void add_part_materials(wm_character *character, wm_part *part)
{
    wm_arena *arena = &character->lookup.arena;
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
        part->materials[s] = material_number(character, entry ? entry->value->text : own, part);
        if (!arena->failed && surface->triangle_count > 0)
            note_if_missing(character, &character->materials[part->materials[s]]);
    }
    if (unskinned_count > 0)
        wm_warn(&character->lookup.warnings, "%s: there is no entry for %s, which the game then draws untextured",
                part->skin.path, wm_print_list(arena, unskinned, unskinned_count));
}

void wm_character_add_materials(wm_character *character)
{
    for (uint32_t p = 0; p < character->part_count; p++)
        add_part_materials(character, &character->parts[p]);
    if (character->missing_count > 0)
        wm_warn(&character->lookup.warnings, "%s not found; check the game folder: %s",
                character->missing_count == 1 ? "a texture was" : "these textures were",
                wm_print_list(&character->lookup.arena, character->missing_textures, character->missing_count));
}
