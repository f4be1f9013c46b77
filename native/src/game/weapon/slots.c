/* Giving each group one of the engine's parts, and deciding which frames it holds.
 *
 * A part holds, back to back, the frames of each row that animates it, and shows its frame 0 in any other. */
#include "base/bits.h"
#include "game/weapon/weapon.h"

#define ALL_ROWS UINT32_MAX

static uint32_t first_row_of(uint32_t rows)
{
    return wm_count_bits(~rows & (rows - 1));
}

/* Parts take the slots in order, so those that are animated come last. */
static wm_weapon_slot *take_slot(wm_weapon *weapon, const wm_piece_group *group, uint32_t shown_rows)
{
    uint32_t number = 0;
    while (weapon->slots[number].group || !(weapon->stock.slots >> number & 1))
        number++;
    weapon->slots[number] = (wm_weapon_slot){.group = group, .shown_rows = shown_rows};
    return &weapon->slots[number];
}

static void add_frame(wm_weapon *weapon, wm_weapon_slot *slot, uint32_t frame)
{
    WM_APPEND(&weapon->lookup.arena, slot->frames, slot->frame_count, frame);
}

static uint32_t rows_showing(const wm_weapon *weapon, const wm_piece_group *group)
{
    uint32_t rows = 0;
    for (uint32_t r = 0; r < weapon->row_count; r++)
        if (group->part == WM_NONE || !(weapon->rows[r].hidden_parts >> group->part & 1))
            rows |= 1u << r;
    return rows;
}

/* ---- What bends ---- */

static float bend_in_frame(const wm_weapon *weapon, const wm_piece_group *group, uint32_t frame)
{
    float drift = wm_group_drift(weapon, group, weapon->gun.carrier, frame, INFINITY);
    return drift > weapon->tolerance ? drift : 0;
}

/* Adds up its frames, so a long reload counts for more than a quick drop. Gives 0 for a row that does not need frames
 * of the group. */
static float bend_in_row(const wm_weapon *weapon, const wm_piece_group *group, const wm_weapon_row *row)
{
    if (group->part != WM_NONE && !((row->animated_parts & ~row->hidden_parts) >> group->part & 1))
        return 0;
    float sum = 0;
    for (uint32_t f = 0; f < row->count; f++)
        sum += bend_in_frame(weapon, group, row->first + f);
    return sum;
}

/* Gives those of `rows` that play the same frames as `row`. */
static uint32_t rows_like(const wm_weapon *weapon, uint32_t rows, uint32_t row)
{
    for (uint32_t r = 0; r < weapon->row_count; r++)
        if (weapon->rows[r].first != weapon->rows[row].first || weapon->rows[r].count != weapon->rows[row].count)
            rows &= ~(1u << r);
    return rows;
}

static bool starts_at_rest(const wm_weapon *weapon, const wm_piece_group *group, uint32_t rows)
{
    return bend_in_frame(weapon, group, weapon->rows[first_row_of(rows)].first) == 0;
}

static void add_row(wm_weapon *weapon, wm_weapon_slot *slot, uint32_t row, bool bends)
{
    for (uint32_t f = 0; f < weapon->rows[row].count; f++)
        add_frame(weapon, slot, bends ? weapon->rows[row].first + f : weapon->rest);
}

/* Every other time that RTCW starts a clip, it looks for the part's frames after those of all the rows. So a part whose
 * rows all play the same frames gets them once more there. Any other part shows its frame 0 then. */
static void make_up_for_miscount(wm_weapon *weapon, wm_weapon_slot *slot, uint32_t bending_rows)
{
    uint32_t row = first_row_of(bending_rows);
    if (rows_like(weapon, bending_rows, row) == slot->animated_rows) {
        add_row(weapon, slot, row, true);
        return;
    }
    wm_arena *arena = &weapon->lookup.arena;
    const char **names = NULL;
    size_t count = 0;
    for (uint32_t rows = bending_rows; rows; rows &= ~rows_like(weapon, rows, first_row_of(rows))) {
        char name[WM_ROW_NAME_SIZE];
        wm_row_name(WM_CLIP_LIST_WEAPON, first_row_of(rows), name);
        WM_APPEND(arena, names, count, wm_print(arena, "%s", name));
    }
    wm_warn(&weapon->lookup.warnings,
            "%s has too few parts to give \"%s\" one for each of %s, so about half of the time it moves with the gun "
            "there and does not bend; to free a part, clear Animate in a clip that can do without",
            wm_rules_of(weapon->engine)->title, wm_group_label(weapon, slot->group),
            wm_print_list(arena, names, count));
}

static void animate(wm_weapon *weapon, wm_weapon_slot *slot, uint32_t bending_rows)
{
    if (!bending_rows) {
        add_frame(weapon, slot, weapon->rest);
        return;
    }
    slot->animated_rows = bending_rows;
    /* The games give a part that is not animated the frame numbers of the part before it. */
    for (const wm_weapon_slot *earlier = weapon->slots; earlier < slot; earlier++)
        slot->animated_rows |= earlier->animated_rows & earlier->shown_rows & slot->shown_rows;
    if (slot->shown_rows & ~slot->animated_rows && !starts_at_rest(weapon, slot->group, bending_rows))
        slot->animated_rows |= 1u << WM_ROW_IDLE;
    for (uint32_t r = 0; r < weapon->row_count; r++)
        if (slot->animated_rows >> r & 1)
            add_row(weapon, slot, r, bending_rows >> r & 1);
    if (wm_engine_has(weapon->engine, WM_MISCOUNTS_PART_FRAMES))
        make_up_for_miscount(weapon, slot, bending_rows);
}

/* In RTCW, the motions that bend the group most each get one of the `spare` slots, and a copy of the group that is
 * hidden in every other row. */
static void place_bending_group(wm_weapon *weapon, const wm_piece_group *group, uint32_t *spare)
{
    float bends[WM_MOST_WEAPON_ROWS] = {0};
    uint32_t shown_rows = rows_showing(weapon, group);
    uint32_t bending_rows = 0;
    for (uint32_t r = 0; r < weapon->row_count; r++) {
        bends[r] = bend_in_row(weapon, group, &weapon->rows[r]);
        bending_rows |= (uint32_t)(bends[r] > 0) << r;
    }
    while (wm_engine_has(weapon->engine, WM_MISCOUNTS_PART_FRAMES) && bending_rows && *spare > 0) {
        uint32_t most = first_row_of(bending_rows);
        for (uint32_t r = 0; r < weapon->row_count; r++)
            most = bending_rows >> r & 1 && bends[r] > bends[most] ? r : most;
        uint32_t rows = rows_like(weapon, bending_rows, most);
        if (rows == bending_rows && (rows == shown_rows || starts_at_rest(weapon, group, rows)))
            break;
        animate(weapon, take_slot(weapon, group, rows), rows);
        shown_rows &= ~rows;
        bending_rows &= ~rows;
        --*spare;
    }
    animate(weapon, take_slot(weapon, group, shown_rows), bending_rows);
}

/* ---- Fitting the groups into the slots ---- */

static uint32_t triangles_in(const wm_piece_group *group)
{
    uint32_t count = 0;
    for (uint32_t p = 0; p < group->pieces.count; p++)
        count += group->pieces.pieces[p].triangle_count;
    return count;
}

static uint32_t slots_needed(const wm_weapon *weapon)
{
    uint32_t count = 0;
    for (uint32_t g = 0; g < weapon->group_count; g++)
        count += weapon->groups[g].pieces.count > 0;
    return count;
}

/* Gives the smallest group that looks the same as part of what bends, or NULL. */
static wm_piece_group *group_to_give_up(const wm_weapon *weapon)
{
    wm_piece_group *smallest = NULL;
    for (wm_piece_group *group = weapon->groups; group < weapon->groups + weapon->group_count; group++) {
        bool can_join = group != weapon->bending && group->pieces.count > 0 && !group->is_chosen &&
                        rows_showing(weapon, group) == rows_showing(weapon, weapon->bending);
        if (can_join && (!smallest || triangles_in(group) < triangles_in(smallest)))
            smallest = group;
    }
    return smallest;
}

static wm_status fit_groups(wm_weapon *weapon, uint32_t slot_count, wm_error *err)
{
    bool miscounts = wm_engine_has(weapon->engine, WM_MISCOUNTS_PART_FRAMES);
    for (wm_piece_group *group = group_to_give_up(weapon); group; group = group_to_give_up(weapon)) {
        uint32_t kept_for_a_copy = miscounts && weapon->bending->pieces.count > 0;
        if (slots_needed(weapon) + kept_for_a_copy <= slot_count)
            break;
        wm_join_groups(&weapon->lookup.arena, weapon->bending, group);
    }
    if (slots_needed(weapon) <= slot_count)
        return WM_OK;
    return wm_fail(err, WM_ERR_LIMIT, "the weapon needs %u parts, but %s draws only %u for %s; remove a part",
                   slots_needed(weapon), wm_rules_of(weapon->engine)->title, slot_count, weapon->stock.name);
}

/* Quake 3 has only a still gun, and a barrel that it spins itself. */
static void keep_only_barrel(wm_weapon *weapon)
{
    for (wm_piece_group *group = weapon->groups; group < weapon->groups + weapon->group_count; group++) {
        if (group->pieces.count == 0)
            continue;
        bool is_named_barrel = group->carrier && wm_name_has_word(group->carrier->name, "barrel,barrels");
        if (!weapon->slots[0].group && (group->is_chosen || is_named_barrel)) {
            add_frame(weapon, take_slot(weapon, group, ALL_ROWS), weapon->rest);
            continue;
        }
        wm_warn(&weapon->lookup.warnings,
                "%s moves a weapon only as a whole, so \"%s\" keeps its idle pose; other players and the floor show it "
                "too, so take it out of the weapon's collection if it is an arm",
                wm_rules_of(weapon->engine)->title, wm_group_label(weapon, group));
        wm_join_groups(&weapon->lookup.arena, &weapon->gun, group);
    }
}

wm_status wm_weapon_fill_slots(wm_weapon *weapon, wm_error *err)
{
    const wm_piece_group *end = weapon->groups + weapon->group_count;
    for (const wm_piece_group *group = weapon->groups; group < end; group++)
        if (group->pieces.count == 0 && group->is_chosen)
            wm_warn(&weapon->lookup.warnings, "the part \"%s\" has no faces any more; remove it",
                    wm_group_label(weapon, group));
    if (!wm_has_weapon_list(weapon->engine)) {
        keep_only_barrel(weapon);
        return WM_OK;
    }
    uint32_t slot_count = wm_count_bits(weapon->stock.slots);
    wm_status status = fit_groups(weapon, slot_count, err);
    if (status != WM_OK)
        return status;
    uint32_t spare = slot_count - slots_needed(weapon);
    for (const wm_piece_group *group = weapon->groups; group < end; group++)
        if (group->pieces.count > 0 && group->carrier)
            add_frame(weapon, take_slot(weapon, group, rows_showing(weapon, group)), weapon->rest);
    for (const wm_piece_group *group = weapon->groups; group < end; group++)
        if (group->pieces.count > 0 && !group->carrier)
            place_bending_group(weapon, group, &spare);
    return WM_OK;
}
