/* Finds the texture that a shader's name stands for, and the way that it is drawn. */
#include "game/text/shader.h"

#include <stdlib.h>
#include <string.h>

typedef struct known_shader {
    const char *key;
    size_t number;
    wm_shader_definition definition;
} known_shader;

typedef struct wm_shader_library {
    wm_arena *arena;            /* This is the game's shader_arena. */
    wm_warnings stray_mistakes; /* These lie outside any shader. */
    wm_warnings unread_scripts;
    size_t count;
    known_shader *shaders; /* They are sorted by key. Among those of one name, the winner is first. */
} wm_shader_library;

static int by_key(const void *a, const void *b)
{
    return strcmp(((const known_shader *)a)->key, ((const known_shader *)b)->key);
}

static int by_key_then_number(const void *left, const void *right)
{
    const known_shader *a = left, *b = right;
    if (by_key(a, b) != 0)
        return by_key(a, b);
    return a->number < b->number ? -1 : 1;
}

/* The engines list scripts from the first source to the last, and then read that list backwards. So a shader comes from
 * the archive that is searched last, and there from the script that was packed last. */
static int in_reading_order(const void *left, const void *right)
{
    const wm_found *a = left, *b = right;
    if (a->source != b->source)
        return a->source > b->source ? -1 : 1;
    if (a->entry && b->entry)
        return a->entry->position.num_of_file > b->entry->position.num_of_file ? -1 : 1;
    return strcmp(b->key, a->key);
}

static const char *kept(wm_shader_library *library, const char *text)
{
    return text ? wm_arena_string(library->arena, text) : NULL;
}

static void read_script(wm_shader_library *library, wm_lookup *all, const wm_found *found)
{
    wm_lookup lookup = wm_lookup_aside(all);
    wm_side_file file = wm_side_file_read(&lookup, found);
    wm_shader_script script = wm_shader_script_parse(&lookup, &file);
    const char *path = kept(library, found->path);
    for (size_t d = 0; d < script.count; d++) {
        const wm_shader_definition *read = &script.definitions[d];
        char key[WM_KEY_SIZE];
        wm_path_key(read->name, key);
        known_shader known = {kept(library, key), library->count, *read};
        known.definition.name = known.key;
        known.definition.script = path;
        known.definition.image = kept(library, read->image);
        known.definition.glow = kept(library, read->glow);
        known.definition.mistake = kept(library, read->mistake);
        WM_APPEND(library->arena, library->shaders, library->count, known);
    }
    if (lookup.warnings.count > 0)
        wm_warn(script.count ? &library->stray_mistakes : &library->unread_scripts, "%s", lookup.warnings.text[0]);
    wm_lookup_end_aside(all, &lookup);
}

wm_status wm_game_require_shaders(wm_game *game, wm_error *err)
{
    if (game->shaders)
        return WM_OK;
    wm_shader_library *library = WM_NEW(&game->shader_arena, wm_shader_library, 1);
    if (!library) {
        wm_arena_free(&game->shader_arena);
        return wm_out_of_memory(err);
    }
    library->arena = &game->shader_arena;
    wm_lookup lookup = {.game = game};
    wm_listing scripts = wm_list(&lookup, "scripts", WM_IN_FOLDER, ".shader");
    if (scripts.count > 1)
        qsort(scripts.files, scripts.count, sizeof *scripts.files, in_reading_order);
    for (size_t s = 0; s < scripts.count && !library->arena->failed && !lookup.arena.failed; s++)
        read_script(library, &lookup, &scripts.files[s]);
    lookup.arena.failed |= library->arena->failed;
    wm_status status = wm_lookup_end(&lookup, WM_OK, err);
    if (status != WM_OK) {
        wm_arena_free(&game->shader_arena);
        return status;
    }
    if (library->count > 1)
        qsort(library->shaders, library->count, sizeof *library->shaders, by_key_then_number);
    game->shaders = library;
    return WM_OK;
}

static bool look_alike(const wm_shader_definition *a, const wm_shader_definition *b)
{
    return wm_same_path(a->image ? a->image : "", b->image ? b->image : "") &&
           strcmp(a->look.alpha_test, b->look.alpha_test) == 0 && strcmp(a->look.blend, b->look.blend) == 0 &&
           strcmp(a->look.sides, b->look.sides) == 0 && a->look.clamp == b->look.clamp &&
           a->look.environment == b->look.environment && a->look.emissive == b->look.emissive;
}

static void warn_of_unused_definition(wm_lookup *lookup, const known_shader *used, const known_shader *end)
{
    for (const known_shader *other = used + 1; other < end && by_key(other, used) == 0; other++)
        if (other->definition.script != used->definition.script && !look_alike(&other->definition, &used->definition)) {
            wm_warn(&lookup->warnings,
                    "%s: the shader %s is also defined in %s, which the game uses; to use this one, rename it",
                    other->definition.script, used->key, used->definition.script);
            return;
        }
}

static const wm_shader_definition *definition_named(wm_lookup *lookup, const char *name)
{
    const wm_shader_library *library = lookup->game->shaders;
    if (!library || library->count == 0)
        return NULL;
    char key[WM_KEY_SIZE];
    wm_path_key(name, key);
    const known_shader *found =
        bsearch(&(known_shader){.key = key}, library->shaders, library->count, sizeof *found, by_key);
    if (!found)
        return NULL;
    while (found > library->shaders && by_key(found - 1, found) == 0)
        found--;
    warn_of_unused_definition(lookup, found, library->shaders + library->count);
    return &found->definition;
}

static wm_found find_image_of_type(wm_lookup *lookup, const char *name, const char *extension)
{
    return wm_find(lookup,
                   wm_print(&lookup->arena, "%s%s", wm_path_without_extension(&lookup->arena, name), extension));
}

static bool reads_image_type(const wm_engine_rules *rules, const char *extension)
{
    for (size_t t = 0; t < WM_MOST_IMAGE_TYPES && rules->image_types[t]; t++)
        if (wm_equal_ignoring_case(extension, rules->image_types[t]))
            return true;
    return false;
}

wm_found wm_find_image(wm_lookup *lookup, wm_engine engine, const char *name)
{
    const wm_engine_rules *rules = wm_rules_of(engine);
    const char *named = *wm_path_extension(name) ? wm_path_extension(name) : ".tga";
    wm_found found = {0};
    if (!(rules->traits & WM_IGNORES_IMAGE_EXTENSION) && reads_image_type(rules, named))
        found = find_image_of_type(lookup, name, named);
    if (!(rules->traits & WM_TRIES_EVERY_IMAGE_TYPE))
        return !found.path && wm_equal_ignoring_case(named, ".tga") ? find_image_of_type(lookup, name, ".jpg") : found;
    for (size_t t = 0; t < WM_MOST_IMAGE_TYPES && rules->image_types[t] && !found.path; t++)
        found = find_image_of_type(lookup, name, rules->image_types[t]);
    return found;
}

/* An image that only another engine would load is still of use to an artist. The checker says which would not. */
static wm_found find_image(wm_lookup *lookup, const char *name)
{
    wm_found found = wm_find_image(lookup, lookup->game->engine, name);
    if (found.path || wm_engine_has(lookup->game->engine, WM_TRIES_EVERY_IMAGE_TYPE))
        return found;
    return wm_find_image(lookup, WM_ENGINE_ANY, name);
}

/* A model that was unpacked or downloaded keeps its textures by it, in what is left of their folders. */
static wm_found find_image_beside(wm_lookup *lookup, const char *name, const char *model_path)
{
    wm_found found = {0};
    for (const char *rest = name; rest && !found.path; rest = strpbrk(rest + 1, "/\\"))
        found = find_image(lookup, wm_path_beside(&lookup->arena, model_path, rest));
    return found;
}

static bool is_top_down_tga(wm_lookup *lookup, const wm_found *image)
{
    enum { DESCRIPTOR = 17, TOP_DOWN = 0x20 };
    uint8_t header[DESCRIPTOR + 1];
    return wm_ends_with(image->path, ".tga") && wm_found_peek(lookup, image, header, sizeof header) &&
           header[DESCRIPTOR] & TOP_DOWN;
}

static void repeat_warnings(wm_lookup *lookup, const wm_warnings *kept_warnings)
{
    for (uint32_t w = 0; w < kept_warnings->count; w++)
        wm_warn(&lookup->warnings, "%s", kept_warnings->text[w]);
}

wm_material wm_material_of(wm_lookup *lookup, const char *shader, const char *model_path)
{
    wm_material material = {.shader = shader, .look = WM_PLAIN_LOOK};
    if (!*shader || !lookup->game)
        return material;
    const wm_shader_library *library = lookup->game->shaders;
    const wm_shader_definition *defined = definition_named(lookup, wm_path_without_extension(&lookup->arena, shader));
    const char *image = shader;
    if (defined) {
        material.script = defined->script;
        material.look = defined->look;
        image = defined->image && strcmp(defined->image, "-") == 0 ? shader : defined->image;
        if (defined->glow)
            material.glow = find_image(lookup, defined->glow);
        if (defined->mistake)
            wm_warn(&lookup->warnings, "%s", defined->mistake);
    } else if (library) {
        repeat_warnings(lookup, &library->unread_scripts); /* One of them may define it. */
    }
    if (!image)
        return material;

    material.image_name = image;
    material.image = find_image(lookup, image);
    if (!material.image.path && model_path) {
        material.image = find_image_beside(lookup, image, model_path);
        material.misplaced = material.image.path != NULL;
    }
    if (material.image.path) {
        material.upside_down =
            !(lookup->game->traits & WM_FLIPS_TOP_DOWN_TGA) && is_top_down_tga(lookup, &material.image);
        return material;
    }
    material.missing = image;
    if (library && !defined)
        repeat_warnings(lookup, &library->stray_mistakes); /* One of them may have hidden its definition. */
    return material;
}

void wm_material_describe(wm_json *json, wm_json_node *parent, const wm_material *material)
{
    wm_json_node *node = wm_json_object(json, parent, NULL);
    wm_json_text(json, node, "shader", material->shader);
    wm_json_text(json, node, "script", material->script);
    wm_json_text(json, node, "image", material->image.path);
    wm_json_text(json, node, "file", material->image.file);
    wm_json_text(json, node, "missing", material->missing);
    wm_json_bool(json, node, "misplaced", material->misplaced);
    wm_json_bool(json, node, "upside_down", material->upside_down);
    wm_json_text(json, node, "alpha_test", material->look.alpha_test);
    wm_json_text(json, node, "blend", material->look.blend);
    wm_json_text(json, node, "sides", material->look.sides);
    wm_json_bool(json, node, "clamp", material->look.clamp);
    wm_json_bool(json, node, "environment", material->look.environment);
    wm_json_bool(json, node, "emissive", material->look.emissive);
    wm_json_text(json, node, "glow", material->glow.path);
    wm_json_text(json, node, "glow_file", material->glow.file);
}

wm_status wm_game_material(wm_game *game, const char *shader, const char *model_path, wm_buffer **text, wm_error *err)
{
    *text = NULL;
    wm_status status = wm_game_require_shaders(game, err);
    if (status != WM_OK)
        return status;
    wm_lookup lookup = {.game = game};
    wm_material material = wm_material_of(&lookup, shader, model_path);
    wm_json json = {.failed = lookup.arena.failed};
    wm_material_describe(&json, NULL, &material);
    return wm_lookup_end(&lookup, wm_json_finish(&json, text, err), err);
}
