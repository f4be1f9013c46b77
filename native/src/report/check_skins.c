/* Rules for how surfaces get their textures: their names, the model's skins, and the images. */
#include "game/characters/related_files.h"
#include "game/text/shader.h"
#include "game/text/skin.h"
#include "report/check.h"

#include <string.h>

enum { MOST_NAMES = 256 };

/* This gathers the names for one finding, each once. */
typedef struct name_list {
    size_t count;
    const char *names[MOST_NAMES];
} name_list;

static bool add_name(name_list *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->names[i], name) == 0)
            return false;
    if (list->count < MOST_NAMES)
        list->names[list->count++] = name;
    return true;
}

static const char *printed(wm_check *check, const name_list *list)
{
    return wm_print_list(&check->lookup.arena, list->names, list->count);
}

static const char *key_of(wm_check *check, const wm_surface *surface)
{
    return wm_skin_key(&check->lookup.arena, check->model->format, surface->name.stored);
}

static bool has_capital(const char *name)
{
    while (*name && wm_lower(*name) == *name)
        name++;
    return *name;
}

static wm_engines engines_that_find(const char *word, const char *key)
{
    if (wm_starts_with(key, word))
        return WM_EVERY_ENGINE;
    return wm_contains(key, word) ? ~wm_engines_with(WM_SKIN_KEYS_BY_PREFIX) : 0;
}

static wm_engines engines_that_misread(const char *key)
{
    return engines_that_find("tag_", key) | (engines_that_find("md3_", key) & wm_engines_with(WM_SKINS_ATTACH_MODELS)) |
           (engines_that_find("playerscale", key) & wm_engines_with(WM_SKINS_SCALE_PLAYER));
}

static void check_name(wm_check *check, const wm_surface *surface, bool has_skins)
{
    const char *name = surface->name.stored, *key = key_of(check, surface);
    bool skeletal = wm_format_is_skeletal(check->model->format);
    /* The game draws a skeletal model only as a character, and a character always wears a skin. */
    wm_severity severity = skeletal || has_skins ? wm_check_spoiled(check) : WM_SEVERITY_WARNING;
    if (strlen(key) < strlen(name))
        wm_check_report(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "name-shortened",
                        "the game shortens the name of surface \"%s\" to \"%s\"; a skin must use that, so rename the "
                        "surface if it needs an entry of its own",
                        name, key);
    if (skeletal && has_capital(name))
        wm_check_report(check, severity, WM_EVERY_ENGINE, "name-unskinnable",
                        "no skin can reach surface \"%s\", because the game puts a skin's names in lower case but not "
                        "a skeletal model's; rename it without capitals",
                        name);
    else if (!name[0])
        wm_check_report(check, severity, WM_EVERY_ENGINE, "name-unskinnable",
                        "a surface has no name, so no skin can reach it; give it one");
    else
        wm_check_report(check, severity, engines_that_misread(key), "name-unskinnable",
                        "no skin can reach surface \"%s\", because a name with tag_, md3_ or playerscale in it means "
                        "something else there; rename it",
                        name);
}

static void check_entry_count(wm_check *check, const wm_skin *skin, wm_skin_entry_kind kind)
{
    uint32_t count = 0;
    for (uint32_t e = 0; e < skin->count; e++)
        count += skin->entries[e].kind == kind;
    bool of_models = kind == WM_SKIN_MODEL;
    wm_limit limit = of_models ? WM_LIMIT_SKIN_MODELS : WM_LIMIT_SKIN_SURFACES;
    wm_engines where = wm_engines_exceeded(limit, count);
    wm_check_report(check, WM_SEVERITY_ERROR, where, of_models ? "skin-models" : "skin-entries",
                    "%s has %u %s entries, and past %u the game overruns its memory or ignores the rest; %s",
                    skin->path, count, of_models ? "md3_" : "surface", wm_lowest_limit(check->engines, limit),
                    of_models ? "attach fewer models" : "remove unused entries, or give like surfaces one name");
}

/* Adds the shaders that the skin gives the model's surfaces. */
static void check_skin(wm_check *check, const wm_skin *skin, name_list *shaders)
{
    check_entry_count(check, skin, WM_SKIN_SURFACE);
    check_entry_count(check, skin, WM_SKIN_MODEL);
    name_list lacking = {0};
    for (uint32_t s = 0; s < check->model->surface_count; s++) {
        const wm_surface *surface = &check->model->surfaces[s];
        const char *key = key_of(check, surface);
        const wm_skin_entry *entry = wm_skin_find(skin, key);
        if (entry)
            add_name(shaders, entry->value->text);
        else if (surface->triangle_count > 0)
            add_name(&lacking, key);
    }
    if (lacking.count > 0)
        wm_check_report(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "skin-incomplete",
                        "%s has no entry for %s, and the game draws the missing-texture pattern there, not the model's "
                        "own shader; add a line \"%s,SHADER\"",
                        skin->path, printed(check, &lacking), lacking.names[0]);
}

/* A skin can name the model that it is for. */
static bool is_for_another(wm_check *check, const wm_skin *skin)
{
    wm_arena *arena = &check->lookup.arena;
    const wm_skin_entry *part = wm_skin_find(skin, "md3_part");
    return part && !wm_same_path(wm_path_stem(arena, part->value->text), wm_path_stem(arena, check->full_detail_path));
}

/* An Enemy Territory head wears the skin that its .char names, though the body's may list a surface of the same name.
 */
static bool is_for_own_body(wm_check *check, const wm_skin *skin)
{
    wm_lookup aside = wm_lookup_aside(&check->lookup);
    wm_char_file file = wm_char_file_with(&aside, check->full_detail_path, NULL);
    bool is_bodys = false;
    if (file.mesh && file.head_skin && check->model->format != WM_FORMAT_MDM) {
        wm_skin_choices skins = wm_skins_named_after(&aside, file.mesh->text);
        for (size_t i = 0; i < skins.count; i++)
            is_bodys |= wm_same_path(skins.paths[i], skin->path) && !wm_same_path(file.head_skin->text, skin->path);
    }
    wm_lookup_end_aside(&check->lookup, &aside);
    return is_bodys;
}

static void add_own_shaders(wm_check *check, name_list *shaders)
{
    name_list bare = {0};
    for (uint32_t s = 0; s < check->model->surface_count; s++) {
        const wm_surface *surface = &check->model->surfaces[s];
        if (surface->triangle_count == 0)
            continue;
        if (surface->shader_count > 0 && surface->shaders[0].name.stored[0])
            add_name(shaders, surface->shaders[0].name.stored);
        else
            add_name(&bare, surface->name.text);
    }
    if (bare.count > 0)
        wm_check_report(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "missing-texture",
                        "neither the model nor a skin names a shader for %s, so the game draws the missing-texture "
                        "pattern; give it a material, or write a skin",
                        printed(check, &bare));
}

static void check_textures(wm_check *check, const name_list *shaders)
{
    wm_error err;
    if (!wm_lookup_tolerate(&check->lookup, wm_game_require_shaders(check->game, &err), &err))
        return;
    for (size_t i = 0; i < shaders->count; i++) {
        wm_material material = wm_material_of(&check->lookup, shaders->names[i], NULL);
        if (material.missing)
            wm_check_report(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "missing-texture",
                            "%s needs the image %s, which is not in the game, so the game draws the missing-texture "
                            "pattern; add the image, or correct the name",
                            material.script ? material.script : "the model or its skin", material.missing);
        else if (material.image_name)
            wm_check_image(check, material.image_name);
    }
}

void wm_check_skins(wm_check *check)
{
    const wm_model *model = check->model;
    if (model->surface_count == 0)
        return;
    wm_skin_choices choices = {0};
    if (check->game)
        choices = wm_skins_of(&check->lookup, check->full_detail_path, model);
    name_list shaders = {0}, names = {0};
    bool has_skins = false;
    for (size_t i = 0; i < choices.count; i++) {
        wm_skin skin = wm_skin_load(&check->lookup, choices.paths[i]);
        if (!skin.path || is_for_another(check, &skin) || is_for_own_body(check, &skin))
            continue;
        has_skins = true;
        check_skin(check, &skin, &shaders);
    }
    for (const wm_surface *surface = model->surfaces; surface < model->surfaces + model->surface_count; surface++)
        if (surface->triangle_count > 0 && add_name(&names, surface->name.stored))
            check_name(check, surface, has_skins);
    if (check->textures && !has_skins)
        add_own_shaders(check, &shaders);
    if (check->textures)
        check_textures(check, &shaders);
}
