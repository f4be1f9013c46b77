/* A model as JSON. */
#include "report/needed_files.h"
#include "report/size.h"

static void describe_vector(wm_json *json, wm_json_node *parent, const char *key, wm_vec3 vector)
{
    wm_json_node *numbers = wm_json_array(json, parent, key);
    wm_json_float(json, numbers, NULL, vector.x);
    wm_json_float(json, numbers, NULL, vector.y);
    wm_json_float(json, numbers, NULL, vector.z);
}

static void describe_bounds(wm_json *json, const wm_bounds *bounds)
{
    wm_json_node *item = wm_json_object(json, json->root, "bounds");
    describe_vector(json, item, "mins", bounds->mins);
    describe_vector(json, item, "maxs", bounds->maxs);
    describe_vector(json, item, "centre", bounds->centre);
    wm_json_float(json, item, "radius", bounds->radius);
}

static void describe_surface(wm_json *json, wm_json_node *list, const wm_surface *surface, wm_format format)
{
    wm_json_node *item = wm_json_object(json, list, NULL);
    wm_json_text(json, item, "name", surface->name.text);
    wm_json_integer(json, item, "vertex_count", surface->vertex_count);
    wm_json_integer(json, item, "triangle_count", surface->triangle_count);
    wm_json_node *shaders = wm_json_array(json, item, "shaders");
    for (uint32_t i = 0; i < surface->shader_count; i++)
        wm_json_text(json, shaders, NULL, surface->shaders[i].name.text);
    if (format == WM_FORMAT_MDC) {
        wm_json_integer(json, item, "base_frame_count", surface->base_count);
        wm_json_integer(json, item, "delta_frame_count", surface->delta_count);
    }
    if (wm_format_is_skeletal(format)) {
        wm_json_integer(json, item, "weight_count", surface->weight_count);
        wm_json_integer(json, item, "min_lod", surface->min_lod);
    }
}

static void describe_tag(wm_json *json, wm_json_node *list, const wm_tag *tag, wm_format format)
{
    wm_json_node *item = wm_json_object(json, list, NULL);
    wm_json_text(json, item, "name", tag->name.text);
    if (wm_format_is_skeletal(format))
        wm_json_integer(json, item, "bone", tag->bone);
}

static void describe_bone(wm_json *json, wm_json_node *list, const wm_bone *bone)
{
    wm_json_node *item = wm_json_object(json, list, NULL);
    wm_json_text(json, item, "name", bone->name.text);
    wm_json_integer(json, item, "parent", bone->parent < 0 ? -1 : bone->parent);
    wm_json_float(json, item, "torso_weight", bone->torso_weight);
}

/* The list is empty if no frame has a name. */
static void describe_frame_names(wm_json *json, wm_json_node *list, const wm_model *model)
{
    bool has_names = false;
    for (uint32_t f = 0; f < model->frame_count; f++)
        has_names |= model->frames[f].name[0] != '\0';
    for (uint32_t f = 0; has_names && f < model->frame_count; f++) {
        char name[WM_NAME_SIZE + 1];
        wm_frame_name(model, f, name, sizeof name);
        wm_json_text(json, list, NULL, name);
    }
}

static wm_json describe(const wm_model *model)
{
    uint32_t triangle_count = 0;
    for (uint32_t s = 0; s < model->surface_count; s++)
        triangle_count += model->surfaces[s].triangle_count;

    wm_json out = {0};
    wm_json_node *root = wm_json_object(&out, NULL, NULL);
    wm_json_text(&out, root, "format", wm_format_name(model->format));
    wm_json_text(&out, root, "name", model->name.text);
    wm_json_integer(&out, root, "frame_count", model->frame_count);
    wm_json_integer(&out, root, "vertex_count", wm_model_vertex_count(model));
    wm_json_integer(&out, root, "triangle_count", triangle_count);
    if (model->frame_count > 0 && model->format != WM_FORMAT_TAG)
        describe_bounds(&out, &model->frames[0].bounds);
    wm_arena scratch = {0};
    describe_vector(&out, root, "size", wm_model_size(model, &scratch));
    out.failed |= scratch.failed;
    wm_arena_free(&scratch);

    wm_json_node *list = wm_json_array(&out, root, "surfaces");
    for (uint32_t s = 0; s < model->surface_count; s++)
        describe_surface(&out, list, &model->surfaces[s], model->format);
    list = wm_json_array(&out, root, "tags");
    for (uint32_t t = 0; t < model->tag_count; t++)
        describe_tag(&out, list, &model->tags[t], model->format);
    list = wm_json_array(&out, root, "bones");
    for (uint32_t b = 0; b < model->skeleton.bone_count; b++)
        describe_bone(&out, list, &model->skeleton.bones[b]);
    describe_frame_names(&out, wm_json_array(&out, root, "frame_names"), model);
    list = wm_json_array(&out, root, "warnings");
    for (uint32_t w = 0; w < model->warnings.count; w++)
        wm_json_text(&out, list, NULL, model->warnings.text[w]);
    return out;
}

wm_status wm_model_describe(const wm_model *model, wm_buffer **json, wm_error *err)
{
    wm_json out = describe(model);
    return wm_json_finish(&out, json, err);
}

/* ---- In its game ---- */

static const wm_part *part_at(const wm_character *character, const char *path)
{
    for (uint32_t p = 0; p < character->part_count; p++)
        if (wm_same_path(character->parts[p].path, path))
            return &character->parts[p];
    return NULL;
}

static void describe_textures(wm_json *json, wm_character *character, const wm_part *part)
{
    wm_json_text(json, json->root, "skin", part->skin.path);
    wm_json_node *list = wm_json_array(json, json->root, "textures");
    for (uint32_t s = 0; s < part->model->surface_count; s++) {
        const wm_surface *surface = &part->model->surfaces[s];
        const wm_material *material = &character->materials[part->materials[s]];
        /* An import makes do with whatever was meant. The game draws only what the skin gives. */
        const char *key = wm_skin_key(&character->lookup.arena, part->model->format, surface->name.stored);
        bool is_given = *material->shader && (!part->skin.path || wm_skin_find(&part->skin, key));
        wm_json_node *item = wm_json_object(json, list, NULL);
        wm_json_text(json, item, "surface", surface->name.text);
        wm_json_text(json, item, "shader", is_given ? material->shader : NULL);
        wm_json_text(json, item, "image", is_given && !material->misplaced ? material->image.path : NULL);
    }
}

static void describe_needed_files(wm_json *json, wm_character *character)
{
    wm_needed_files needed = wm_files_needed_by(character);
    wm_json_node *list = wm_json_array(json, json->root, "files");
    for (size_t f = 0; f < needed.count; f++) {
        wm_json_node *item = wm_json_object(json, list, NULL);
        wm_json_text(json, item, "path", needed.files[f].path);
        wm_json_text(json, item, "role", needed.files[f].role);
        wm_json_bool(json, item, "found", needed.files[f].is_found);
    }
}

wm_status wm_game_describe_model(wm_game *game, const char *path, const wm_model *model, wm_buffer **json,
                                 wm_error *err)
{
    *json = NULL;
    wm_character character;
    wm_status status = wm_character_assemble(&character, game, path, NULL, NULL, 0, err);
    const wm_part *part = status == WM_OK ? part_at(&character, path) : NULL;
    if (!part && status != WM_ERR_MEMORY) {
        /* A level of detail or a spare head lies with a character, and is no part of it. */
        wm_character_clear(&character);
        status = wm_character_assemble(&character, game, path, NULL, NULL, WM_ASSEMBLE_ALONE, err);
        part = character.parts;
    }
    if (status == WM_OK) {
        wm_json out = describe(model);
        describe_textures(&out, &character, part);
        describe_needed_files(&out, &character);
        out.failed |= character.lookup.arena.failed;
        status = wm_json_finish(&out, json, err);
    }
    wm_character_clear(&character);
    return status;
}
