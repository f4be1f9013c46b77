/* The names that the games give to the rows of their clip lists. */
#include "game/text/clips.h"

#include <string.h>

/* The names are separated by spaces, and lack the prefix that a row's group adds. */
static const char quake_rows[] = "DEATH1 DEAD1 DEATH2 DEAD2 DEATH3 DEAD3 "
                                 "GESTURE ATTACK ATTACK2 DROP RAISE STAND STAND2 "
                                 "WALKCR WALK RUN BACK SWIM JUMP LAND JUMPB LANDB IDLE IDLECR TURN "
                                 "GETFLAG GUARDBASE PATROL FOLLOWME AFFIRMATIVE NEGATIVE";

static const char wolf_rows[] =
    "DEATH1 DEAD1 DEAD1_WATER DEATH2 DEAD2 DEAD2_WATER DEATH3 DEAD3 DEAD3_WATER CLIMB CLIMB_DOWN CLIMB_DISMOUNT SALUTE "
    "PAIN1 PAIN2 PAIN3 PAIN4 PAIN5 PAIN6 PAIN7 PAIN8 GRAB_GRENADE ATTACK1 ATTACK2 ATTACK3 ATTACK4 ATTACK5 "
    "EXTRA1 EXTRA2 EXTRA3 EXTRA4 EXTRA5 EXTRA6 EXTRA7 EXTRA8 EXTRA9 EXTRA10 "
    "EXTRA11 EXTRA12 EXTRA13 EXTRA14 EXTRA15 EXTRA16 EXTRA17 EXTRA18 EXTRA19 EXTRA20 "
    "GESTURE GESTURE2 GESTURE3 GESTURE4 DROP "
    "RAISE ATTACK STAND STAND_ALT1 STAND_ALT2 READY RELAX "
    "RAISE2 ATTACK2 STAND2 STAND2_ALT1 STAND2_ALT2 READY2 RELAX2 "
    "RAISE3 ATTACK3 STAND3 STAND3_ALT1 STAND3_ALT2 READY3 RELAX3 "
    "RAISE4 ATTACK4 STAND4 STAND4_ALT1 STAND4_ALT2 READY4 RELAX4 "
    "RAISE5 ATTACK5 ATTACK5B STAND5 STAND5_ALT1 STAND5_ALT2 READY5 RELAX5 "
    "RELOAD1 RELOAD2 RELOAD3 RELOAD4 MG42 MOVE MOVE_ALT "
    "EXTRA EXTRA2 EXTRA3 EXTRA4 EXTRA5 EXTRA6 EXTRA7 EXTRA8 EXTRA9 EXTRA10 "
    "WALKCR WALKCR_BACK WALK RUN BACK SWIM SWIM_IDLE JUMP JUMPB LAND IDLE IDLE_ALT IDLECR TURN BOOT "
    "EXTRA1 EXTRA2 EXTRA3 EXTRA4 EXTRA5 EXTRA6 EXTRA7 EXTRA8 EXTRA9 EXTRA10";

static const char weapon_rows[] =
    "IDLE1 IDLE2 ATTACK1 ATTACK2 ATTACK_LASTSHOT DROP RAISE RELOAD1 RELOAD2 RELOAD3 "
    "ALTSWITCHFROM ALTSWITCHTO DROP2 SPRINTIN SPRINTOUT "
    "RELOAD1_FAST RELOAD2_FAST RELOAD3_FAST ALTSWITCHFROM_FAST ALTSWITCHTO_FAST DROP2_FAST";

static const char hud_head_rows[] = "IDLE1 IDLE2 IDLE3 IDLE4 IDLE5 IDLE6 IDLE7 IDLE8 "
                                    "DAMAGED_IDLE1 DAMAGED_IDLE2 DAMAGED_IDLE3 LEFT RIGHT ATTACK ATTACK_END PAIN";

static const char *const prefixes[] = {
    [WM_GROUP_BOTH] = "BOTH_", [WM_GROUP_TORSO] = "TORSO_", [WM_GROUP_LEGS] = "LEGS_", [WM_GROUP_HEAD] = "HD_"};

static const struct {
    const char *name, *rows;
    wm_row_layout layout;
} lists[] = {
    [WM_CLIP_LIST_NONE] = {"", "", {0}},
    [WM_CLIP_LIST_ANIMATION] = {"animation.cfg", quake_rows, {25, 31, 6, 13, 25}},
    [WM_CLIP_LIST_WOLFANIM] = {"wolfanim.cfg", wolf_rows, {130, 130, 47, 105, WM_MAX_CLIPS}},
    [WM_CLIP_LIST_WEAPON] = {"weapon.cfg", weapon_rows, {12, 21, 0, 0, 0}},
    [WM_CLIP_LIST_GROUP] = {".anim", "", {0}},
    [WM_CLIP_LIST_INCLUDE] = {".aninc", "", {0}},
    [WM_CLIP_LIST_HEAD] = {"head.anim", hud_head_rows, {16, 16, 0, 0, 0}},
};

const char *wm_clip_list_name(wm_clip_list kind)
{
    return kind < WM_COUNT_OF(lists) ? lists[kind].name : "";
}

wm_clip_list wm_clip_list_named(const char *name)
{
    for (wm_clip_list kind = 0; name && kind < WM_COUNT_OF(lists); kind++)
        if (wm_equal_ignoring_case(name, lists[kind].name))
            return kind;
    return WM_CLIP_LIST_NONE;
}

wm_row_layout wm_row_layout_of(wm_clip_list kind)
{
    return lists[kind].layout;
}

wm_clip_group wm_row_group(wm_clip_list kind, uint32_t row)
{
    const wm_row_layout *layout = &lists[kind].layout;
    if (kind == WM_CLIP_LIST_HEAD)
        return WM_GROUP_HEAD;
    if (layout->first_legs == 0 || row < layout->first_torso)
        return WM_GROUP_BOTH;
    return row >= layout->first_legs && row < layout->after_legs ? WM_GROUP_LEGS : WM_GROUP_TORSO;
}

void wm_row_name(wm_clip_list kind, uint32_t row, char name[WM_ROW_NAME_SIZE])
{
    if (row >= lists[kind].layout.named) {
        snprintf(name, WM_ROW_NAME_SIZE, "ROW%u", row + 1);
        return;
    }
    const char *word = lists[kind].rows;
    for (uint32_t r = 0; r < row; r++)
        word += strcspn(word, " ") + 1;
    const char *prefix = kind == WM_CLIP_LIST_WEAPON ? "" : prefixes[wm_row_group(kind, row)];
    snprintf(name, WM_ROW_NAME_SIZE, "%s%.*s", prefix, (int)strcspn(word, " "), word);
}

const char *wm_clip_name_without_group(const char *name)
{
    for (size_t p = 0; p < WM_COUNT_OF(prefixes); p++)
        if (wm_starts_with(name, prefixes[p]))
            return name + strlen(prefixes[p]);
    return name;
}

uint32_t wm_row_named(wm_clip_list kind, const char *name, bool exactly)
{
    uint32_t without_group = WM_MOST_ROWS;
    for (uint32_t row = 0; row < WM_MOST_ROWS; row++) {
        char own[WM_ROW_NAME_SIZE], numbered[WM_ROW_NAME_SIZE];
        wm_row_name(kind, row, own);
        wm_row_name(WM_CLIP_LIST_NONE, row, numbered);
        if (wm_equal_ignoring_case(own, name) || (!exactly && wm_equal_ignoring_case(numbered, name)))
            return row;
        if (!exactly && without_group == WM_MOST_ROWS && wm_equal_ignoring_case(wm_clip_name_without_group(own), name))
            without_group = row;
    }
    return without_group;
}

const char *wm_head_row_name(uint32_t row)
{
    static const char *const names[WM_HEAD_ROWS] = {
        "HEAD_NEUTRAL_CLOSED", "HEAD_NEUTRAL_A", "HEAD_NEUTRAL_O", "HEAD_NEUTRAL_I", "HEAD_NEUTRAL_E",
        "HEAD_HAPPY_CLOSED",   "HEAD_HAPPY_O",   "HEAD_HAPPY_I",   "HEAD_HAPPY_E",   "HEAD_HAPPY_A",
        "HEAD_ANGRY_CLOSED",   "HEAD_ANGRY_O",   "HEAD_ANGRY_I",   "HEAD_ANGRY_E",   "HEAD_ANGRY_A"};
    return names[row];
}
