/* Writing a new weapon's weapon.cfg, and editing the .weap of the one that it replaces. */
#include "game/characters/character.h"
#include "game/text/clip_editor.h"
#include "game/text/text_edits.h"
#include "game/weapon/weapon.h"

/* ---- weapon.cfg ---- */

static float seconds_of(uint32_t frame_count, float fps)
{
    return fps > 0 ? (float)frame_count / fps : 0;
}

/* The game's code decides how long a reload takes, and the stock clip was made to fit that. */
static void warn_of_long_reload(wm_weapon *weapon)
{
    const wm_clip_table *stock = &weapon->stock.clips;
    const wm_weapon_row *row = &weapon->rows[WM_ROW_RELOAD];
    if (stock->count <= WM_ROW_RELOAD || stock->clips[WM_ROW_RELOAD].count <= 1)
        return;
    float usual = seconds_of(stock->clips[WM_ROW_RELOAD].count, stock->clips[WM_ROW_RELOAD].fps);
    float seconds = seconds_of(row->count, row->fps);
    if (usual > 0 && seconds > 1.15f * usual)
        wm_warn(
            &weapon->lookup.warnings,
            "RELOAD1 takes %.1f seconds and that of %s takes %.1f, so the game may cut it short; set its Rate to %.0f",
            seconds, weapon->stock.name, usual, ceilf((float)row->count / usual));
}

static wm_clip clip_of_row(wm_weapon *weapon, uint32_t number)
{
    const wm_weapon_row *row = &weapon->rows[number];
    char name[WM_ROW_NAME_SIZE];
    wm_row_name(WM_CLIP_LIST_WEAPON, number, name);
    wm_clip clip = {.name = wm_print(&weapon->lookup.arena, "%s", name), .row = number, .fps = row->fps};
    clip.first = row->first;
    clip.count = row->count;
    clip.loop = row->loop;
    for (uint32_t s = 0; s < WM_MOST_WEAPON_PARTS; s++) {
        const wm_weapon_slot *slot = &weapon->slots[s];
        clip.animated_parts |= (slot->animated_rows >> number & 1) << s;
        clip.hidden_parts |= (uint32_t)(slot->group && !(slot->shown_rows >> number & 1)) << s;
    }
    return clip;
}

wm_status wm_weapon_write_list(wm_weapon *weapon, wm_error *err)
{
    wm_clip clips[WM_MOST_WEAPON_ROWS];
    const wm_clip *added[WM_MOST_WEAPON_ROWS];
    for (uint32_t r = 0; r < weapon->row_count; r++) {
        clips[r] = clip_of_row(weapon, r);
        added[r] = &clips[r];
    }
    warn_of_long_reload(weapon);
    wm_clip_table empty = wm_empty_clip_list(&weapon->lookup.arena, WM_CLIP_LIST_WEAPON, false, false);
    wm_list_changes changes = {.added = added, .added_count = weapon->row_count, .dialect.has_decimal_rates = true};
    wm_side_files written;
    wm_status status = wm_edit_clip_list(&weapon->lookup, &empty, &changes, &written, err);
    if (status != WM_OK)
        return status;
    return wm_package_add(weapon->files, weapon->stock.list_path, written.files[0].text, written.files[0].size, err);
}

/* ---- The .weap ---- */

/* True for the start of a `modModel N "PATH"` that is drawn in first person. Other players' scopes stay. */
static bool is_added_model(const wm_weapon *weapon, const wm_token *token)
{
    if (!wm_token_is(token, "modModel") || !wm_token_is_value(token + 1) || !wm_token_is_value(token + 2))
        return false;
    return (wm_token_is(token + 1, "0") && wm_weapon_carries_mod(weapon->stock.name, WM_MOD_SCOPE)) ||
           (wm_token_is(token + 1, "1") && wm_weapon_carries_mod(weapon->stock.name, WM_MOD_SILENCER));
}

static void set_path(wm_text_edits *edits, const wm_token *value, const char *path)
{
    if (!wm_same_path(value->text, path))
        wm_replace_text(edits, value->start, value->end, wm_print(edits->arena, "\"%s\"", path));
}

/* Gives the last token of the key's block, or else of its values. Those are one path, or any count of numbers. */
static const wm_token *end_of_entry(const wm_token *key)
{
    const wm_token *last = key;
    for (int depth = 0; last[1].kind != WM_TOKEN_END; last++) {
        bool opens = wm_token_is_punctuation(last + 1, '{');
        bool is_value = wm_token_is_value(last + 1) && (last == key || wm_token_is_number(last + 1));
        if (depth == 0 && !is_value && !(opens && last == key))
            break;
        depth += opens - wm_token_is_punctuation(last + 1, '}');
    }
    return last;
}

static void add_parts(wm_weapon *weapon, wm_text_edits *edits, const wm_token *brace)
{
    wm_arena *arena = edits->arena;
    const char *lines[WM_MOST_WEAPON_PARTS + 4];
    size_t count = 0;
    lines[count++] = wm_print(arena, "\tmodel \"%s\"", wm_weapon_model_path(weapon, ""));
    if (weapon->flash.pieces.count > 0)
        lines[count++] = wm_print(arena, "\tflashModel \"%s\"", wm_weapon_model_path(weapon, "_flash"));
    lines[count++] = "\tweaponLink {";
    for (uint32_t s = 0; s < WM_MOST_WEAPON_PARTS; s++) {
        const char *suffix = wm_weapon_part_suffix(arena, s);
        if (weapon->slots[s].group)
            lines[count++] = wm_print(arena, "\t\tpart %u { tag \"tag%s\" model \"%s\" }", s, suffix,
                                      wm_weapon_model_path(weapon, suffix));
    }
    lines[count++] = "\t}";
    for (size_t n = 0; n < count; n++)
        wm_add_line_after(edits, brace[-1].start, brace->end, lines[n]);
}

/* The stock skins do not list the new surfaces, and ET: Legacy's dynFov would move the gun from where the user put it.
 */
static const wm_token *edit_view(wm_weapon *weapon, wm_text_edits *edits, const wm_token *brace)
{
    add_parts(weapon, edits, brace);
    const wm_token *key = brace + 1;
    for (; key->kind != WM_TOKEN_END && !wm_token_is_punctuation(key, '}'); key = end_of_entry(key) + 1) {
        bool is_old_flash = wm_token_is(key, "flashModel") && weapon->flash.pieces.count > 0;
        if (is_old_flash || wm_is_listed("model,skin,axisSkin,alliedSkin,weaponLink,dynFov90,dynFov120", key->text))
            wm_remove_line(edits, key->start, end_of_entry(key)->end);
    }
    return key - 1;
}

wm_status wm_weapon_write_definition(wm_weapon *weapon, wm_error *err)
{
    wm_text_edits edits = {.arena = &weapon->lookup.arena,
                           .file = wm_side_file_at(&weapon->lookup, weapon->stock.path)};
    const wm_token *token = edits.file.path ? wm_tokenise(&weapon->lookup, &edits.file, "{}") : wm_no_tokens;
    bool has_view = false;
    bool has_hands = false;
    bool has_list = false;
    for (; token->kind != WM_TOKEN_END; token++) {
        if (wm_token_is(token, "firstPerson") && wm_token_is_punctuation(token + 1, '{')) {
            token = edit_view(weapon, &edits, token + 1);
            has_view = true;
        } else if (wm_token_is(token, "handsModel") && wm_token_is_value(token + 1)) {
            set_path(&edits, token + 1, wm_weapon_model_path(weapon, "_hand"));
            has_hands = true;
        } else if (wm_token_is(token, "weaponConfig") && wm_token_is_value(token + 1)) {
            set_path(&edits, token + 1, weapon->stock.list_path);
            has_list = true;
        } else if (is_added_model(weapon, token)) {
            set_path(&edits, token + 2, wm_weapon_model_path(weapon, WM_EMPTY_SUFFIX));
        }
    }
    if (!has_view || !has_hands || !has_list)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "%s lacks handsModel, weaponConfig or firstPerson, or takes it from an #include; write it into "
                       "the file itself",
                       weapon->stock.path);
    wm_side_file edited;
    wm_status status = wm_apply_text_edits(&edits, &edited, err);
    return status == WM_OK ? wm_package_add(weapon->files, weapon->stock.path, edited.text, edited.size, err) : status;
}
