/* Writing the hand, the gun, its parts and its flash, each in the space of its tag. */
#include "editor/export/cut.h"
#include "game/weapon/weapon.h"
#include "model/model.h"

/* Quake 3 takes the hand's frame from the frame of the player's torso. */
enum { QUAKE_ATTACK = 1, QUAKE_DROP = 6, QUAKE_RAISE = 11, QUAKE_END = 15, QUAKE_FRAME_COUNT = 16 };
#define QUAKE_SPARE_HAND "models/weapons2/shotgun/shotgun_hand.md3"

/* ---- Spaces ---- */

/* Gives where a carrier takes something that is at `at_rest` in the frame at rest. */
static wm_transform carried(const wm_weapon *weapon, const wm_carrier *carrier, const wm_transform *at_rest,
                            uint32_t frame)
{
    wm_transform from_rest = wm_invert_rigid(&carrier->places[weapon->rest]);
    wm_transform held = wm_compose(&from_rest, at_rest);
    return wm_compose(&carrier->places[frame], &held);
}

/* Gives the rig's own tag in the frame at rest, or else `usual`. */
static wm_transform tag_at_rest(const wm_weapon *weapon, const char *name, const wm_transform *usual)
{
    uint32_t tag = wm_rig_tag_named(weapon->rig, name);
    return tag == WM_NONE ? *usual : wm_nearest_rotation(&weapon->rig->frames[weapon->rest].tags[tag]);
}

static wm_transform space_of_gun(const wm_weapon *weapon, uint32_t frame)
{
    wm_transform at_rest = tag_at_rest(weapon, "tag_weapon", &weapon->grip);
    return carried(weapon, weapon->gun.carrier, &at_rest, frame);
}

/* The games move a tag in a straight line between two frames, which is truest if it is in the middle of its part. */
static wm_transform middle_of(const wm_weapon *weapon, const wm_piece_group *group)
{
    wm_transform middle = WM_IDENTITY;
    middle.origin = wm_group_centre(weapon, group);
    return wm_has_weapon_list(weapon->engine) ? middle : tag_at_rest(weapon, "tag_barrel", &middle);
}

/* ---- Files ---- */

static const wm_cut_mesh *meshes_of(wm_weapon *weapon, const wm_piece_group *group)
{
    wm_arena *arena = &weapon->lookup.arena;
    const wm_export *rig = weapon->rig;
    wm_cut_mesh *meshes = WM_NEW(arena, wm_cut_mesh, rig->mesh_count);
    for (uint32_t m = 0; group && m < rig->mesh_count; m++) {
        bool *chosen = WM_NEW(arena, bool, rig->meshes[m].corner_count / 3);
        if (arena->failed)
            return NULL;
        for (uint32_t p = 0; p < group->pieces.count; p++) {
            const wm_piece *piece = &group->pieces.pieces[p];
            for (uint32_t t = 0; piece->mesh == &rig->meshes[m] && t < piece->triangle_count; t++)
                chosen[piece->triangles[t]] = true;
        }
        meshes[m] = wm_choose_triangles(&rig->meshes[m], chosen, arena);
    }
    return meshes;
}

/* `group` gives the cut its meshes, and may be NULL. */
static wm_status write_model(wm_weapon *weapon, const char *suffix, const wm_piece_group *group, wm_cut cut,
                             wm_error *err)
{
    wm_arena *arena = &weapon->lookup.arena;
    const char *path = wm_weapon_model_path(weapon, suffix);
    cut.meshes = meshes_of(weapon, group);
    wm_export *part = NULL;
    wm_model *model = NULL;
    wm_buffer *bytes = NULL;
    wm_status status = arena->failed ? wm_out_of_memory(err) : wm_export_cut(weapon->rig, &cut, &part, err);
    if (status == WM_OK)
        status = wm_export_finish(part, wm_format_of_path(path), weapon->engine, WM_MDC_COMPACT, 0, &model, err);
    if (status == WM_OK)
        status = wm_model_write(model, &bytes, err);
    if (status == WM_OK)
        status = wm_package_add(weapon->files, path, bytes->data, bytes->size, err);
    for (uint32_t w = 0; status == WM_OK && w < wm_model_warning_count(model); w++)
        wm_warn(&weapon->lookup.warnings, "%s: %s", path, wm_model_warning(model, w));
    wm_buffer_free(bytes);
    wm_model_free(model);
    wm_export_free(part);
    return wm_fail_in(err, status, path);
}

static wm_status write_empty_model(wm_weapon *weapon, const char *suffix, wm_error *err)
{
    return write_model(weapon, suffix, NULL,
                       (wm_cut){.frame_count = 1, .frames = &weapon->rest, .spaces = &WM_IDENTITY}, err);
}

/* ---- The gun and its flash ---- */

typedef struct tag_list {
    uint32_t count, place_count;
    wm_export_tag *tags;
    wm_transform *places;
} tag_list;

static void add_tag(wm_arena *arena, tag_list *list, const char *name)
{
    WM_APPEND(arena, list->tags, list->count, (wm_export_tag){name, name, WM_NONE});
}

static void add_place(wm_arena *arena, tag_list *list, wm_transform place)
{
    WM_APPEND(arena, list->places, list->place_count, place);
}

/* The games never animate the gun itself. It has every tag of the rig but those that belong to the hand. */
static wm_status write_gun(wm_weapon *weapon, wm_error *err)
{
    wm_arena *arena = &weapon->lookup.arena;
    tag_list list = {0};
    add_tag(arena, &list, "tag_flash");
    add_place(arena, &list, tag_at_rest(weapon, "tag_flash", &weapon->muzzle));
    add_tag(arena, &list, "tag_brass");
    add_place(arena, &list, tag_at_rest(weapon, "tag_brass", &weapon->ejector));
    if (!wm_has_weapon_list(weapon->engine)) {
        const wm_piece_group *barrel = weapon->slots[0].group;
        add_tag(arena, &list, "tag_barrel");
        add_place(arena, &list, barrel ? middle_of(weapon, barrel) : weapon->muzzle);
    }
    const char *const scopes[] = {"tag_scope", "tag_scope2"};
    for (size_t s = 0; s < WM_COUNT_OF(scopes); s++)
        if (weapon->stock.adds_models && wm_rig_tag_named(weapon->rig, scopes[s]) == WM_NONE) {
            add_tag(arena, &list, scopes[s]);
            add_place(arena, &list, weapon->ejector);
        }
    for (uint32_t t = 0; t < weapon->rig->tag_count; t++) {
        const char *name = weapon->rig->tags[t].name;
        if (wm_is_listed("tag_weapon,tag_flash,tag_brass", name) || wm_starts_with(name, "tag_barrel"))
            continue;
        add_tag(arena, &list, name);
        add_place(arena, &list, tag_at_rest(weapon, name, &WM_IDENTITY));
    }
    wm_transform space = space_of_gun(weapon, weapon->rest);
    wm_cut cut = {.frame_count = 1, .frames = &weapon->rest, .spaces = &space};
    cut.tag_count = list.count;
    cut.tags = list.tags;
    cut.tag_places = list.places;
    return write_model(weapon, "", &weapon->gun, cut, err);
}

/* A flash is often keyed to nothing between shots, so it is taken from the frame in which it is largest. */
static wm_status write_flash(wm_weapon *weapon, wm_error *err)
{
    const wm_piece *piece = weapon->flash.pieces.pieces;
    uint32_t frame = weapon->rest;
    for (uint32_t f = 0; f < weapon->rig->frame_count; f++)
        frame = wm_piece_area(piece, f) > 1.01f * wm_piece_area(piece, frame) ? f : frame;
    wm_transform at_rest = tag_at_rest(weapon, "tag_flash", &weapon->muzzle);
    wm_transform space = carried(weapon, weapon->gun.carrier, &at_rest, frame);
    return write_model(weapon, "_flash", &weapon->flash, (wm_cut){.frame_count = 1, .frames = &frame, .spaces = &space},
                       err);
}

/* ---- Parts ---- */

/* `middle` is that of the slot's group. What bends rides with the gun, so that a hand at rest stays on it. */
static wm_transform space_of_slot(const wm_weapon *weapon, const wm_weapon_slot *slot, const wm_transform *middle,
                                  uint32_t frame)
{
    return carried(weapon, slot->group->carrier ? slot->group->carrier : weapon->gun.carrier, middle, frame);
}

static wm_status write_part(wm_weapon *weapon, uint32_t number, wm_error *err)
{
    const wm_weapon_slot *slot = &weapon->slots[number];
    wm_transform middle = middle_of(weapon, slot->group);
    wm_transform *spaces = WM_NEW(&weapon->lookup.arena, wm_transform, slot->frame_count);
    for (uint32_t f = 0; spaces && f < slot->frame_count; f++)
        spaces[f] = space_of_slot(weapon, slot, &middle, slot->frames[f]);
    wm_cut cut = {.frame_count = slot->frame_count, .frames = slot->frames, .spaces = spaces};
    return write_model(weapon, wm_weapon_part_suffix(&weapon->lookup.arena, number), slot->group, cut, err);
}

static bool stock_has(wm_weapon *weapon, const char *suffix)
{
    return !weapon->stock.definition.path && wm_find_model(&weapon->lookup, wm_weapon_model_path(weapon, suffix)).path;
}

/* A mod cannot take a file away, so each stock part that is left gets an empty model in its place. RTCW's multiplayer
 * also stops at the first part that is missing. This gives a bit for each of those slots. */
static uint32_t empty_slots(wm_weapon *weapon)
{
    uint32_t slots = 0;
    bool has_later_part = false;
    for (uint32_t s = wm_engine_limit(weapon->engine, WM_LIMIT_WEAPON_PARTS); s-- > 0;) {
        if (weapon->slots[s].group)
            has_later_part = !weapon->stock.definition.path;
        else if (has_later_part || stock_has(weapon, wm_weapon_part_suffix(&weapon->lookup.arena, s)))
            slots |= 1u << s;
    }
    return slots;
}

static wm_status clear_stock_parts(wm_weapon *weapon, wm_error *err)
{
    const char *const others[] = {"_scope", WM_SEVENTH_PART_SUFFIX};
    uint32_t empty = empty_slots(weapon);
    wm_status status = weapon->stock.adds_models ? write_empty_model(weapon, WM_EMPTY_SUFFIX, err) : WM_OK;
    for (uint32_t s = 0; s < WM_MOST_WEAPON_PARTS && status == WM_OK; s++)
        if (empty >> s & 1)
            status = write_empty_model(weapon, wm_weapon_part_suffix(&weapon->lookup.arena, s), err);
    for (size_t o = 0; o < WM_COUNT_OF(others) && status == WM_OK; o++)
        if (stock_has(weapon, others[o]))
            status = write_empty_model(weapon, others[o], err);
    return status;
}

/* ---- The hand ---- */

/* `list` has a place for each of its tags in each frame. */
static wm_status write_hand(wm_weapon *weapon, const tag_list *list, wm_error *err)
{
    uint32_t frame_count = list->count ? list->place_count / list->count : 0;
    uint32_t *frames = WM_NEW(&weapon->lookup.arena, uint32_t, frame_count);
    wm_transform *spaces = WM_NEW(&weapon->lookup.arena, wm_transform, frame_count);
    for (uint32_t f = 0; frames && spaces && f < frame_count; f++) {
        frames[f] = f < weapon->rig->frame_count ? f : 0;
        spaces[f] = WM_IDENTITY;
    }
    wm_cut cut = {.frame_count = frame_count, .frames = frames, .spaces = spaces};
    cut.tag_count = list->count;
    cut.tags = list->tags;
    cut.tag_places = list->places;
    return write_model(weapon, "_hand", NULL, cut, err);
}

/* An empty model needs its tag too, or other tools would take it for a mistake. Those tags are where the gun's is. */
static tag_list tags_of_hand(wm_weapon *weapon)
{
    wm_arena *arena = &weapon->lookup.arena;
    tag_list list = {0};
    add_tag(arena, &list, "tag_weapon");
    if (weapon->stock.adds_models)
        add_tag(arena, &list, "tag_scope");
    uint32_t empty = empty_slots(weapon) | (uint32_t)stock_has(weapon, WM_SEVENTH_PART_SUFFIX) << WM_SEVENTH_PART;
    for (uint32_t s = 0; s < WM_MOST_WEAPON_PARTS; s++)
        if (empty >> s & 1)
            add_tag(arena, &list, wm_print(arena, "tag%s", wm_weapon_part_suffix(arena, s)));
    uint32_t count_on_gun = list.count;

    wm_transform middles[WM_MOST_WEAPON_PARTS];
    for (uint32_t s = 0; s < WM_MOST_WEAPON_PARTS; s++)
        if (weapon->slots[s].group) {
            add_tag(arena, &list, wm_print(arena, "tag%s", wm_weapon_part_suffix(arena, s)));
            middles[s] = middle_of(weapon, weapon->slots[s].group);
        }
    for (uint32_t f = 0; f < weapon->rig->frame_count; f++) {
        for (uint32_t t = 0; t < count_on_gun; t++)
            add_place(arena, &list, space_of_gun(weapon, f));
        for (uint32_t s = 0; s < WM_MOST_WEAPON_PARTS; s++)
            if (weapon->slots[s].group)
                add_place(arena, &list, space_of_slot(weapon, &weapon->slots[s], &middles[s], f));
    }
    return list;
}

/* Gives the stock hand's tag_weapon in each frame, or false. */
static bool read_quake_hand(wm_weapon *weapon, wm_transform places[QUAKE_FRAME_COUNT])
{
    wm_lookup *lookup = &weapon->lookup;
    wm_found found = wm_find_model(lookup, wm_weapon_model_path(weapon, "_hand"));
    if (!found.path)
        found = wm_find_model(lookup, QUAKE_SPARE_HAND);
    wm_model *hand = NULL;
    if (found.path && wm_found_load(lookup, &found, &hand, NULL) == WM_ERR_MEMORY)
        lookup->arena.failed = true;
    bool is_read = hand && hand->tag_count == 1 &&
                   wm_model_tags(hand, 0, QUAKE_END, (float *)places, (size_t)12 * QUAKE_END, NULL) == WM_OK;
    wm_model_free(hand);
    return is_read;
}

/* Each clip is stretched to the frames that the game has for it. One that is only a pose moves as the stock hand does.
 */
static tag_list tags_of_quake_hand(wm_weapon *weapon)
{
    static const struct {
        uint32_t row, first, end;
    } runs[] = {{WM_ROW_ATTACK, QUAKE_ATTACK, QUAKE_DROP},
                {WM_ROW_DROP, QUAKE_DROP, QUAKE_RAISE},
                {WM_ROW_RAISE, QUAKE_RAISE, QUAKE_END}};
    wm_transform stock[QUAKE_FRAME_COUNT];
    bool has_stock = read_quake_hand(weapon, stock);
    wm_transform idle = space_of_gun(weapon, weapon->rest);
    tag_list list = {0};
    add_tag(&weapon->lookup.arena, &list, "tag_weapon");
    add_place(&weapon->lookup.arena, &list, idle);
    for (size_t r = 0; r < WM_COUNT_OF(runs); r++) {
        const wm_weapon_row *row = &weapon->rows[runs[r].row];
        uint32_t steps = runs[r].end - runs[r].first - 1;
        for (uint32_t step = 0; step <= steps; step++) {
            wm_transform place = space_of_gun(weapon, row->first + (step * (row->count - 1) + steps / 2) / steps);
            if (row->count == 1 && has_stock) {
                wm_transform first = wm_nearest_rotation(&stock[0]);
                wm_transform now = wm_nearest_rotation(&stock[runs[r].first + step]);
                wm_transform from_first = wm_invert_rigid(&first);
                wm_transform held = wm_compose(&from_first, &place);
                place = wm_compose(&now, &held);
            }
            add_place(&weapon->lookup.arena, &list, place);
        }
    }
    add_place(&weapon->lookup.arena, &list, idle);
    return list;
}

wm_status wm_weapon_write_models(wm_weapon *weapon, wm_error *err)
{
    tag_list hand = wm_has_weapon_list(weapon->engine) ? tags_of_hand(weapon) : tags_of_quake_hand(weapon);
    wm_status status = write_hand(weapon, &hand, err);
    if (status == WM_OK)
        status = write_gun(weapon, err);
    for (uint32_t s = 0; s < WM_MOST_WEAPON_PARTS && status == WM_OK; s++)
        if (weapon->slots[s].group)
            status = write_part(weapon, s, err);
    if (status == WM_OK && weapon->flash.pieces.count > 0)
        status = write_flash(weapon, err);
    return status == WM_OK ? clear_stock_parts(weapon, err) : status;
}
