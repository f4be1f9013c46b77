#include "report/needed_files.h"

#include "base/table.h"

#include <string.h>

typedef struct gatherer {
    wm_character *character;
    wm_lookup *lookup;
    wm_table seen;
    wm_needed_files needed;
} gatherer;

/* `path` may be NULL. */
static void add(gatherer *in, const char *role, const char *path)
{
    wm_arena *arena = &in->lookup->arena;
    if (!path || wm_table_get(&in->seen, wm_lower_case(arena, path)))
        return;
    wm_table_set(&in->seen, arena, wm_lower_case(arena, path), in);
    wm_found found = wm_find_named_model(in->lookup, path);
    wm_needed_file file = {found.path ? found.path : path, role, found.path != NULL};
    WM_APPEND(arena, in->needed.files, in->needed.count, file);
}

static void add_part(gatherer *in, const wm_part *part)
{
    wm_arena *arena = &in->lookup->arena;
    add(in, "model", part->path);
    const char *bare = wm_path_without_extension(arena, part->path);
    for (int level = 1; level <= 3 && !wm_format_is_skeletal(part->model->format); level++)
        add(in, "level of detail", wm_find_model(in->lookup, wm_print(arena, "%s_%d.md3", bare, level)).path);
    add(in, "skeleton", part->mdx);
    add(in, "skin", part->skin.path);
}

static void add_clip_list(gatherer *in, const wm_clip_table *list)
{
    for (uint32_t f = 0; f < list->files.count; f++)
        add(in, "clip list", list->files.files[f].path);
    for (uint32_t c = 0; c < list->count; c++)
        add(in, "skeleton", list->clips[c].mdx);
}

static void add_files_of_kind(gatherer *in)
{
    const wm_character *character = in->character;
    wm_arena *arena = &in->lookup->arena;
    const char *root = character->parts->path;
    if (strcmp(character->kind, "q3") == 0) {
        const char *icon = wm_print(arena, "icon_%s.tga", character->skin.name ? character->skin.name : "default");
        add(in, "clip list", wm_path_beside(arena, root, "animation.cfg"));
        add(in, "icon", wm_path_beside(arena, root, icon));
    } else if (wm_starts_with(character->kind, "rtcw")) {
        add(in, "clip list", wm_path_beside(arena, root, "wolfanim.cfg"));
        add(in, "script", wm_path_beside(arena, root, "wolfanim.script"));
    } else if (strcmp(character->kind, "et") == 0) {
        wm_char_file file = wm_char_file_with(in->lookup, root, character->skin.name);
        add(in, "character", file.path);
        add(in, "clip list", file.group ? file.group->text : NULL);
        add(in, "script", file.script ? file.script->text : NULL);
    } else if (strcmp(character->kind, "weapon") == 0) {
        add(in, "weapon", wm_weapon_file_with(in->lookup, root).path);
    }
}

wm_needed_files wm_files_needed_by(wm_character *character)
{
    gatherer in = {character, .lookup = &character->lookup};
    for (uint32_t p = 0; p < character->part_count; p++)
        add_part(&in, &character->parts[p]);
    add_clip_list(&in, &character->clips);
    add_clip_list(&in, &character->head_clips);
    add_files_of_kind(&in);
    for (uint32_t m = 0; m < character->material_count; m++) {
        const wm_material *material = &character->materials[m];
        add(&in, "shader script", material->script);
        add(&in, "image", material->image.path && !material->misplaced ? material->image.path : material->image_name);
    }
    return in.needed;
}
