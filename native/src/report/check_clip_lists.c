/* Rules for a clip list as a whole: whether the engine's parser takes it. */
#include "game/text/exact_tokens.h"
#include "report/check.h"

#include <string.h>

enum { WOLFANIM_COLUMNS = 6, GROUP_COLUMNS = 7, ALT_SWITCH_ROWS = 2 };

static void check_clip_count(wm_check *check, const wm_clip_table *list)
{
    wm_check_report(check, WM_SEVERITY_ERROR, wm_engines_exceeded(WM_LIMIT_CLIPS, list->row_count), "clip-count",
                    "%s has %u clips, and past %u the game ends the map or overruns its memory; remove some",
                    list->path, list->row_count, wm_lowest_limit(check->engines, WM_LIMIT_CLIPS));
}

static void check_weapon_rows(wm_check *check, const wm_clip_table *list, wm_engine engine)
{
    uint32_t needed = wm_engine_limit(engine, WM_LIMIT_WEAPON_ROWS);
    if (!wm_engine_has(engine, WM_NEEDS_EVERY_WEAPON_ROW) || list->files.count == 0)
        return;
    wm_row_count count = wm_count_rows_exactly(&check->lookup, list->files.files, list->kind);
    const char *weapon = wm_path_name(wm_path_folder(&check->lookup.arena, list->path));
    bool may_omit =
        wm_engine_has(engine, WM_MAY_OMIT_ALT_ROWS) && !wm_is_listed(wm_rules_of(engine)->two_mode_weapons, weapon);
    if (count.rows >= needed || (may_omit && count.rows == needed - ALT_SWITCH_ROWS && count.spare_words == 0))
        return;
    bool survives = wm_engine_has(engine, WM_SURVIVES_SHORT_WEAPON_LIST);
    wm_check_report(check, survives ? WM_SEVERITY_WARNING : WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "weapon-rows",
                    "%s has %u rows, and with fewer than %u the game %s; add the rest as copies of the first row",
                    list->path, count.rows, needed, survives ? "cannot play the other clips" : "ends the map");
}

/* Gives what to do about a row that the engine's parser refuses, or NULL. The reader warns of rows that all refuse. */
static const char *column_remedy(const wm_clip_table *list, const wm_clip *clip, wm_engine engine)
{
    bool is_group = wm_is_animation_group(list->kind);
    if (wm_rules_of(engine)->player_clip_list != (is_group ? WM_CLIP_LIST_GROUP : WM_CLIP_LIST_WOLFANIM))
        return NULL;
    uint32_t without_priority = is_group ? GROUP_COLUMNS : WOLFANIM_COLUMNS;
    if (!wm_engine_has(engine, WM_CLIPS_HAVE_PRIORITY))
        return clip->text.column_count > without_priority ? "remove the last number, the priority, from each row"
                                                          : NULL;
    /* The column is optional in a wolfanim.cfg. */
    return is_group && clip->text.column_count == without_priority ? "add a priority, such as 0, to each row" : NULL;
}

static void check_columns(wm_check *check, const wm_clip_table *list, wm_engine engine)
{
    for (uint32_t c = 0; c < list->count; c++) {
        const wm_clip *clip = &list->clips[c];
        const char *remedy = column_remedy(list, clip, engine);
        if (!remedy)
            continue;
        wm_check_report(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "clip-columns",
                        "%s:%u: this row has %u numbers, so %s refuses the list and ends the map; %s", clip->file,
                        clip->line, clip->text.column_count, wm_rules_of(engine)->title, remedy);
        return;
    }
}

/* RTCW hands each move speed to its server after the clip's name, with no quotation marks. */
static void check_names(wm_check *check, const wm_clip_table *list)
{
    for (uint32_t c = 0; c < list->count && list->kind == WM_CLIP_LIST_WOLFANIM; c++)
        if (list->clips[c].move_speed != 0 && strchr(list->clips[c].name, ' '))
            wm_check_report(
                check, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "clip-name",
                "%s:%u: the clip \"%s\" has a move speed and a space in its name, so the game ends the map; "
                "rename it, with _ for the space",
                list->clips[c].file, list->clips[c].line, list->clips[c].name);
}

void wm_check_clip_list(wm_check *check, const wm_clip_table *list)
{
    if (list->has_names) {
        check_clip_count(check, list);
        check_names(check, list);
    }
    /* No list can suit every engine, so these rules wait for one to be named. */
    if (check->named_engine == WM_ENGINE_ANY)
        return;
    if (list->kind == WM_CLIP_LIST_WEAPON)
        check_weapon_rows(check, list, check->named_engine);
    else if (list->kind == WM_CLIP_LIST_WOLFANIM || wm_is_animation_group(list->kind))
        check_columns(check, list, check->named_engine);
}
