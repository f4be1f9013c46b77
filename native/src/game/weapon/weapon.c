/* The public calls for a new weapon. */
#include "game/weapon/weapon.h"

#include <stdlib.h>

enum { USUAL_RATE = 20 };

static uint32_t count_rows(const wm_weapon *weapon)
{
    uint32_t count = wm_engine_limit(weapon->engine, WM_LIMIT_WEAPON_ROWS);
    count = count > weapon->stock.clips.row_count ? count : weapon->stock.clips.row_count;
    count = count > WM_ROW_RELOAD ? count : WM_ROW_RELOAD;
    return count < WM_MOST_WEAPON_ROWS ? count : WM_MOST_WEAPON_ROWS;
}

static wm_status checked(const wm_weapon *weapon, wm_status status, wm_error *err)
{
    return weapon->lookup.arena.failed ? wm_out_of_memory(err) : status;
}

wm_status wm_weapon_create(const wm_game *game, const char *like, wm_engine engine, wm_weapon **weapon, wm_error *err)
{
    *weapon = NULL;
    engine = engine == WM_ENGINE_ANY ? game->engine : engine;
    if (engine == WM_ENGINE_ANY)
        return wm_fail(err, WM_ERR_ARGUMENT, "the game folder's name does not say which game it is; choose an engine");
    wm_status status = wm_require_engine(engine, err);
    wm_weapon *made = status == WM_OK ? calloc(1, sizeof *made) : NULL;
    if (!made)
        return status == WM_OK ? wm_out_of_memory(err) : status;
    made->lookup.game = game;
    made->engine = engine;
    status = wm_package_create(&made->files, err);
    if (status == WM_OK)
        status = checked(made, wm_find_stock_weapon(made, like, err), err);
    made->row_count = count_rows(made);
    if (status == WM_OK)
        *weapon = made;
    else
        wm_weapon_free(made);
    return status;
}

void wm_weapon_free(wm_weapon *weapon)
{
    if (!weapon)
        return;
    wm_package_free(weapon->files);
    wm_arena_free(&weapon->lookup.arena);
    free(weapon);
}

/* ---- What the editor gives ---- */

wm_status wm_weapon_set_rig(wm_weapon *weapon, const wm_export *rig, uint32_t carrier_count, const char *const *names,
                            const float *places, size_t float_count, wm_error *err)
{
    wm_status status = wm_export_require_samples(rig, err);
    if (status == WM_OK && (weapon->rig || rig->rig || carrier_count == 0))
        status = wm_fail(err, WM_ERR_ARGUMENT, "a weapon takes one export of vertex frames, and at least one carrier");
    if (status == WM_OK)
        status = wm_require_room(float_count, (size_t)12 * carrier_count * rig->frame_count, err);
    if (status != WM_OK)
        return status;
    wm_arena *arena = &weapon->lookup.arena;
    weapon->choices = WM_NEW(arena, uint32_t *, rig->mesh_count);
    weapon->carriers = WM_NEW(arena, wm_carrier, carrier_count);
    for (uint32_t c = 0; c < carrier_count && !arena->failed; c++) {
        wm_carrier carrier = {wm_escaped(arena, names[c]), WM_NEW(arena, wm_transform, rig->frame_count)};
        for (uint32_t f = 0; carrier.places && f < rig->frame_count; f++) {
            const wm_transform *place = (const wm_transform *)places + (size_t)f * carrier_count + c;
            carrier.places[f] = wm_transform_within(place, WM_LARGEST_VALUE) ? wm_nearest_rotation(place) : WM_IDENTITY;
        }
        weapon->carriers[c] = carrier;
    }
    if (arena->failed)
        return wm_out_of_memory(err);
    weapon->rig = rig;
    weapon->carrier_count = carrier_count;
    return WM_OK;
}

static wm_status require_rig(const wm_weapon *weapon, wm_error *err)
{
    if (weapon->rig && !weapon->is_finished)
        return WM_OK;
    return wm_fail(err, WM_ERR_ARGUMENT, "the weapon has no rig yet, or is finished already");
}

wm_status wm_weapon_set_part(wm_weapon *weapon, uint32_t part, const char *label, int32_t carrier, wm_error *err)
{
    wm_status status = require_rig(weapon, err);
    if (status != WM_OK)
        return status;
    if (part >= WM_MOST_WEAPON_PARTS || carrier < WM_PART_BENDS || (int64_t)carrier >= weapon->carrier_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no part %u, or no carrier %d", part, carrier);
    weapon->parts[part] = (wm_named_part){wm_escaped(&weapon->lookup.arena, label), carrier};
    return checked(weapon, WM_OK, err);
}

wm_status wm_weapon_choose_triangles(wm_weapon *weapon, uint32_t mesh, uint32_t triangle_count, const int32_t *parts,
                                     wm_error *err)
{
    wm_status status = require_rig(weapon, err);
    if (status != WM_OK)
        return status;
    if (mesh >= weapon->rig->mesh_count || triangle_count != weapon->rig->meshes[mesh].corner_count / 3)
        return wm_fail(err, WM_ERR_ARGUMENT, "the rig has no mesh %u of %u triangles", mesh, triangle_count);
    uint32_t *choices = WM_NEW(&weapon->lookup.arena, uint32_t, triangle_count);
    for (uint32_t t = 0; choices && t < triangle_count; t++) {
        const wm_named_part *part = (uint32_t)parts[t] < WM_MOST_WEAPON_PARTS ? &weapon->parts[parts[t]] : NULL;
        choices[t] = part && part->label && part->carrier == WM_PART_CHOSEN ? (uint32_t)parts[t] + 1 : 0;
    }
    weapon->choices[mesh] = choices;
    return checked(weapon, WM_OK, err);
}

wm_status wm_weapon_set_clip(wm_weapon *weapon, const char *name, uint32_t first, uint32_t frame_count, uint32_t loop,
                             float fps, uint32_t animated_parts, uint32_t hidden_parts, wm_error *err)
{
    wm_clip clip = {.name = name};
    wm_status status = require_rig(weapon, err);
    if (status == WM_OK)
        status = wm_clip_set_timing(&clip, frame_count, loop, fps, err);
    if (status != WM_OK)
        return status;
    if (first > weapon->rig->frame_count || frame_count > weapon->rig->frame_count - first)
        return wm_fail(err, WM_ERR_ARGUMENT, "clip \"%s\" runs past the %u frames of the rig", name,
                       weapon->rig->frame_count);
    uint32_t row = wm_row_named(WM_CLIP_LIST_WEAPON, name, false);
    if (row >= WM_MOST_WEAPON_ROWS)
        wm_warn(&weapon->lookup.warnings,
                "no weapon has a clip \"%s\", so the game never plays it; give it a name such as RELOAD1", name);
    else
        weapon->rows[row] = (wm_weapon_row){first, clip.count, clip.loop, clip.fps, animated_parts, hidden_parts};
    return WM_OK;
}

/* ---- Finishing ---- */

static void hold_unset_rows(wm_weapon *weapon)
{
    const wm_weapon_row *idle = &weapon->rows[WM_ROW_IDLE];
    weapon->rest = idle->count > 0 ? idle->first : 0;
    wm_weapon_row held = {weapon->rest, 1, 0, USUAL_RATE, UINT32_MAX, idle->hidden_parts};
    for (uint32_t r = 0; r < weapon->row_count; r++)
        if (weapon->rows[r].count == 0)
            weapon->rows[r] = held;
}

static wm_status write_files(wm_weapon *weapon, wm_error *err)
{
    wm_status status = checked(weapon, wm_weapon_fill_slots(weapon, err), err);
    if (status == WM_OK)
        status = wm_weapon_write_models(weapon, err);
    if (status == WM_OK && weapon->stock.list_path)
        status = wm_weapon_write_list(weapon, err);
    if (status == WM_OK && weapon->stock.definition.path)
        status = wm_weapon_write_definition(weapon, err);
    return status;
}

wm_status wm_weapon_finish(wm_weapon *weapon, uint32_t flags, wm_error *err)
{
    wm_status status = require_rig(weapon, err);
    if (status != WM_OK)
        return status;
    weapon->is_finished = true;
    hold_unset_rows(weapon);
    status = wm_weapon_group_pieces(weapon, !(flags & WM_WEAPON_SURVEY), err);
    if (status != WM_OK)
        return status;
    wm_weapon_measure(weapon, flags & WM_WEAPON_PLACE);
    return checked(weapon, flags & WM_WEAPON_SURVEY ? WM_OK : write_files(weapon, err), err);
}

wm_status wm_weapon_file_bytes(const wm_weapon *weapon, uint32_t file, wm_buffer **bytes, wm_error *err)
{
    *bytes = NULL;
    if (file >= weapon->files->count)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no file %u, as the weapon has %zu", file, weapon->files->count);
    return wm_buffer_create(weapon->files->files[file].data, weapon->files->files[file].size, bytes, err);
}

/* ---- Describing ---- */

static void describe_transform(wm_json *json, wm_json_node *parent, const char *key, const wm_transform *transform)
{
    wm_json_node *numbers = wm_json_array(json, parent, key);
    for (size_t n = 0; n < sizeof *transform / sizeof(float); n++)
        wm_json_float(json, numbers, NULL, ((const float *)transform)[n]);
}

static int64_t number_of(const wm_weapon *weapon, const wm_carrier *carrier)
{
    for (uint32_t c = 0; c < weapon->carrier_count; c++)
        if (carrier == &weapon->carriers[c])
            return c;
    return WM_PART_BENDS;
}

static void describe_stock(wm_json *json, wm_json_node *root, const wm_weapon *weapon)
{
    const wm_stock_weapon *stock = &weapon->stock;
    wm_json_text(json, root, "name", stock->name);
    wm_json_text(json, root, "path", stock->path);
    wm_json_text(json, root, "engine", wm_engine_name(weapon->engine));
    wm_json_bool(json, root, "has_masks", wm_has_weapon_list(weapon->engine));
    wm_json_node *list = wm_json_array(json, root, "looping_clips");
    for (uint32_t c = 0; c < stock->clips.count; c++)
        if (stock->clips.clips[c].loop > 1)
            wm_json_text(json, list, NULL, stock->clips.clips[c].name);
    list = wm_json_array(json, root, "part_tags");
    wm_arena scratch = {0};
    for (uint32_t s = 0; s < WM_MOST_WEAPON_PARTS; s++)
        if (stock->slots >> s & 1)
            wm_json_text(json, list, NULL, wm_print(&scratch, "tag%s", wm_weapon_part_suffix(&scratch, s)));
    json->failed |= scratch.failed;
    wm_arena_free(&scratch);
}

static void describe_rig(wm_json *json, wm_json_node *root, const wm_weapon *weapon)
{
    describe_transform(json, root, "placement", &weapon->placement);
    wm_json_node *tags = wm_json_object(json, root, "tags");
    describe_transform(json, tags, "tag_weapon", &weapon->grip);
    describe_transform(json, tags, "tag_flash", &weapon->muzzle);
    describe_transform(json, tags, "tag_brass", &weapon->ejector);
    wm_json_integer(json, root, "gun_carrier", number_of(weapon, weapon->gun.carrier));
    wm_json_node *parts = wm_json_array(json, root, "parts");
    for (const wm_piece_group *group = weapon->groups; group < weapon->groups + weapon->group_count; group++) {
        if (group->pieces.count == 0 || !wm_has_weapon_list(weapon->engine))
            continue;
        wm_json_node *part = wm_json_object(json, parts, NULL);
        wm_json_text(json, part, "name", wm_group_label(weapon, group));
        wm_json_integer(json, part, "part", group->part == WM_NONE ? -1 : (int64_t)group->part);
        wm_json_integer(json, part, "carrier", number_of(weapon, group->carrier));
    }
}

wm_status wm_weapon_describe(const wm_weapon *weapon, wm_buffer **text, wm_error *err)
{
    wm_json json = {0};
    wm_json_node *root = wm_json_object(&json, NULL, NULL);
    describe_stock(&json, root, weapon);
    wm_json_node *list = wm_json_array(&json, root, "files");
    for (size_t f = 0; f < weapon->files->count; f++)
        wm_json_text(&json, list, NULL, weapon->files->files[f].path);
    list = wm_json_array(&json, root, "warnings");
    for (uint32_t w = 0; w < weapon->lookup.warnings.count; w++)
        wm_json_text(&json, list, NULL, weapon->lookup.warnings.text[w]);
    if (weapon->is_finished && weapon->gun.carrier)
        describe_rig(&json, root, weapon);
    return wm_json_finish(&json, text, err);
}
