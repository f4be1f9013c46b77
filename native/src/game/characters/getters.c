/* A character as the public interface shows it, for programs that do not want to parse JSON. */
#include "game/characters/character.h"

#include <stdlib.h>

static void escape(wm_arena *arena, const char **text)
{
    *text = *text ? wm_escaped(arena, *text) : "";
}

static void escape_skin_names(wm_arena *arena, wm_skin_choice *choice)
{
    const char **names = WM_NEW(arena, const char *, choice->all.count); /* The old list may be a cache's. */
    for (size_t s = 0; names && s < choice->all.count; s++)
        names[s] = wm_escaped(arena, choice->all.names[s]);
    choice->all.names = names;
    escape(arena, &choice->name);
}

/* The public interface gives only printable text, and never NULL. */
static void escape_texts(wm_character *character)
{
    wm_arena *arena = &character->lookup.arena;
    escape(arena, &character->name);
    escape_skin_names(arena, &character->skin);
    escape_skin_names(arena, &character->head_skin);
    for (uint32_t p = 0; p < character->part_count; p++) {
        escape(arena, &character->parts[p].role);
        escape(arena, &character->parts[p].path);
        escape(arena, &character->parts[p].tag);
        escape(arena, &character->parts[p].skin.path);
    }
    for (uint32_t m = 0; m < character->material_count; m++) {
        escape(arena, &character->materials[m].shader);
        escape(arena, &character->materials[m].script);
        escape(arena, &character->materials[m].image.path);
        escape(arena, &character->materials[m].glow.path);
        escape(arena, &character->materials[m].missing);
    }
}

wm_status wm_game_load_character(wm_game *game, const char *path, const char *skin, const char *head_skin,
                                 uint32_t flags, wm_character **character, wm_error *err)
{
    *character = NULL;
    wm_character *made = malloc(sizeof *made);
    if (!made)
        return wm_out_of_memory(err);
    wm_status status = wm_character_assemble(made, game, path, skin, head_skin, flags, err);
    if (status == WM_OK) {
        escape_texts(made);
        status = made->lookup.arena.failed ? wm_out_of_memory(err) : WM_OK;
    }
    if (status == WM_OK)
        *character = made;
    else
        wm_character_free(made);
    return status;
}

void wm_character_free(wm_character *character)
{
    if (character)
        wm_character_clear(character);
    free(character);
}

const char *wm_character_kind(const wm_character *character)
{
    return character->kind;
}

const char *wm_character_name(const wm_character *character)
{
    return character->name;
}

uint32_t wm_character_warning_count(const wm_character *character)
{
    return character->lookup.warnings.count;
}

const char *wm_character_warning(const wm_character *character, uint32_t warning)
{
    return warning < character->lookup.warnings.count ? character->lookup.warnings.text[warning] : "";
}

/* ---- Skins ---- */

static const wm_skin_choice *skins_of(const wm_character *character, wm_skin_set set)
{
    return set == WM_SKINS_OF_HEAD ? &character->head_skin : &character->skin;
}

const char *wm_character_current_skin(const wm_character *character, wm_skin_set set)
{
    return skins_of(character, set)->name;
}

uint32_t wm_character_skin_count(const wm_character *character, wm_skin_set set)
{
    return (uint32_t)skins_of(character, set)->all.count;
}

const char *wm_character_skin_name(const wm_character *character, wm_skin_set set, uint32_t skin)
{
    return skin < wm_character_skin_count(character, set) ? skins_of(character, set)->all.names[skin] : "";
}

/* ---- Parts ---- */

uint32_t wm_character_part_count(const wm_character *character)
{
    return character->part_count;
}

static const wm_part *part_at(const wm_character *character, uint32_t part)
{
    static const wm_part none = {.role = "", .path = "", .skin.path = "", .tag = "", .tag_index = -1};
    return part < character->part_count ? &character->parts[part] : &none;
}

const wm_model *wm_part_model(const wm_character *character, uint32_t part)
{
    return part_at(character, part)->model;
}

const char *wm_part_role(const wm_character *character, uint32_t part)
{
    return part_at(character, part)->role;
}

const char *wm_part_path(const wm_character *character, uint32_t part)
{
    return part_at(character, part)->path;
}

const char *wm_part_skin_path(const wm_character *character, uint32_t part)
{
    return part_at(character, part)->skin.path;
}

int32_t wm_part_parent(const wm_character *character, uint32_t part)
{
    const wm_part *parent = part_at(character, part)->parent;
    return parent ? (int32_t)(parent - character->parts) : -1;
}

const char *wm_part_tag_name(const wm_character *character, uint32_t part)
{
    return part_at(character, part)->tag;
}

int32_t wm_part_tag_index(const wm_character *character, uint32_t part)
{
    return part_at(character, part)->tag_index;
}

uint32_t wm_part_is_hidden(const wm_character *character, uint32_t part)
{
    return part_at(character, part)->hidden;
}

uint32_t wm_part_surface_is_hidden(const wm_character *character, uint32_t part, uint32_t surface)
{
    const wm_model *model = wm_part_model(character, part);
    return model && surface < model->surface_count && wm_surface_is_blink(&model->surfaces[surface]);
}

/* ---- Materials ---- */

uint32_t wm_character_material_count(const wm_character *character)
{
    return character->material_count;
}

uint32_t wm_part_surface_material(const wm_character *character, uint32_t part, uint32_t surface)
{
    const wm_part *found = part_at(character, part);
    return found->model && surface < found->model->surface_count ? found->materials[surface] : 0;
}

static const wm_material *material_at(const wm_character *character, uint32_t material)
{
    static const wm_material none = {.shader = "",
                                     .script = "",
                                     .image.path = "",
                                     .glow.path = "",
                                     .missing = "",
                                     .look = {.alpha_test = "", .blend = "", .sides = ""}};
    return material < character->material_count ? &character->materials[material] : &none;
}

const char *wm_material_shader(const wm_character *character, uint32_t material)
{
    return material_at(character, material)->shader;
}

const char *wm_material_script(const wm_character *character, uint32_t material)
{
    return material_at(character, material)->script;
}

const char *wm_material_image(const wm_character *character, uint32_t material)
{
    return material_at(character, material)->image.path;
}

const char *wm_material_glow(const wm_character *character, uint32_t material)
{
    return material_at(character, material)->glow.path;
}

const char *wm_material_missing(const wm_character *character, uint32_t material)
{
    return material_at(character, material)->missing;
}

const char *wm_material_alpha_test(const wm_character *character, uint32_t material)
{
    return material_at(character, material)->look.alpha_test;
}

const char *wm_material_blend(const wm_character *character, uint32_t material)
{
    return material_at(character, material)->look.blend;
}

const char *wm_material_sides(const wm_character *character, uint32_t material)
{
    return material_at(character, material)->look.sides;
}

uint32_t wm_material_flags(const wm_character *character, uint32_t material)
{
    const wm_material *found = material_at(character, material);
    uint32_t flags = 0;
    flags |= found->look.clamp ? WM_MATERIAL_CLAMP : 0;
    flags |= found->look.environment ? WM_MATERIAL_ENVIRONMENT : 0;
    flags |= found->look.emissive ? WM_MATERIAL_EMISSIVE : 0;
    flags |= found->misplaced ? WM_MATERIAL_MISPLACED : 0;
    flags |= found->upside_down ? WM_MATERIAL_UPSIDE_DOWN : 0;
    return flags;
}
