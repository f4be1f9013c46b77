/* A character as JSON. */
#include "game/characters/character.h"

static void describe_names(wm_json *json, wm_json_node *node, const char *key, const char *const *names, size_t count)
{
    wm_json_node *list = wm_json_array(json, node, key);
    for (size_t n = 0; n < count; n++)
        wm_json_text(json, list, NULL, names[n]);
}

static void describe_part(wm_json *json, wm_json_node *node, const wm_character *character, const wm_part *part)
{
    wm_transform placement = WM_IDENTITY;
    if (!part->parent)
        wm_character_placement(character, (float *)&placement);
    wm_json_text(json, node, "role", part->role);
    wm_json_text(json, node, "path", part->path);
    wm_json_text(json, node, "mdx", part->mdx);
    wm_json_text(json, node, "skin", part->skin.path);
    wm_json_integer(json, node, "parent", part->parent ? part->parent - character->parts : -1);
    wm_json_text(json, node, "tag", part->tag);
    wm_json_integer(json, node, "tag_index", part->tag_index);
    wm_json_float(json, node, "scale", placement.axis[0].x);
    wm_json_float(json, node, "lift", placement.origin.z);
    wm_json_integer(json, node, "frame_count", part->model->frame_count);
    wm_json_integer(json, node, "rest_frame", wm_part_rest_frame(character, (uint32_t)(part - character->parts)));
    wm_json_bool(json, node, "hidden", part->hidden);
    wm_json_integer(json, node, "motion", part->listed_motion ? part->listed_motion : part->motion);
    wm_json_node *surfaces = wm_json_array(json, node, "surfaces");
    for (uint32_t s = 0; s < part->model->surface_count; s++) {
        wm_json_node *surface = wm_json_object(json, surfaces, NULL);
        wm_json_text(json, surface, "name", part->model->surfaces[s].name.stored);
        wm_json_integer(json, surface, "material", part->materials[s]);
        wm_json_bool(json, surface, "hidden", wm_surface_is_blink(&part->model->surfaces[s]));
    }
}

static void describe_clip(wm_json *json, wm_json_node *node, const wm_character *character, uint32_t clip)
{
    wm_clip_describe(json, node, &character->clips.clips[clip]);
    wm_json_node *driven = wm_json_array(json, node, "parts"), *hidden = wm_json_array(json, node, "hidden_parts");
    for (uint32_t p = 0; p < character->part_count; p++) {
        wm_motion motion = character->parts[p].motion;
        wm_clip moved;
        if (!wm_clip_for(&character->clips, clip, motion, &moved))
            continue;
        wm_json_node *frames = wm_json_object(json, driven, NULL);
        wm_json_integer(json, frames, "part", p);
        wm_json_integer(json, frames, "first", moved.first);
        wm_json_integer(json, frames, "count", moved.count);
        wm_json_bool(json, frames, "held", wm_clip_holds(&moved, motion));
        if (moved.hidden_parts & wm_motion_mask(motion))
            wm_json_integer(json, hidden, NULL, p);
    }
}

static void describe(wm_json *json, const wm_character *character)
{
    wm_json_node *root = wm_json_object(json, NULL, NULL);
    wm_json_text(json, root, "kind", character->kind);
    wm_json_text(json, root, "name", character->name);
    wm_json_text(json, root, "skin", character->skin.name ? character->skin.name : "");
    describe_names(json, root, "skins", character->skin.all.names, character->skin.all.count);
    wm_json_text(json, root, "head_skin", character->head_skin.name ? character->head_skin.name : "");
    describe_names(json, root, "head_skins", character->head_skin.all.names, character->head_skin.all.count);

    wm_json_node *parts = wm_json_array(json, root, "parts");
    for (uint32_t p = 0; p < character->part_count; p++)
        describe_part(json, wm_json_object(json, parts, NULL), character, &character->parts[p]);
    wm_json_node *materials = wm_json_array(json, root, "materials");
    for (uint32_t m = 0; m < character->material_count; m++)
        wm_material_describe(json, materials, &character->materials[m]);
    describe_names(json, root, "missing_textures", character->missing_textures, character->missing_count);
    wm_json_node *clips = wm_json_array(json, root, "clips");
    for (uint32_t c = 0; c < character->clips.count; c++)
        describe_clip(json, wm_json_object(json, clips, NULL), character, c);
    wm_json_node *lists = wm_json_array(json, root, "clip_lists");
    wm_clip_files_describe(json, lists, &character->clips);
    wm_clip_files_describe(json, lists, &character->head_clips);
    wm_clip_table_describe(json, root, &character->clips, &character->lookup.warnings);
}

wm_status wm_game_assemble(wm_game *game, const char *path, const char *skin, const char *head_skin, uint32_t flags,
                           wm_buffer **text, wm_error *err)
{
    *text = NULL;
    wm_character character;
    wm_status status = wm_character_assemble(&character, game, path, skin, head_skin, flags, err);
    if (status == WM_OK) {
        wm_json json = {0};
        describe(&json, &character);
        status = wm_json_finish(&json, text, err);
    }
    wm_character_clear(&character);
    return status;
}
