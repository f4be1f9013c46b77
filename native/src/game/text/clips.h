/* Named clips, and the lists that the games keep them in. */
#ifndef WM_CLIPS_H
#define WM_CLIPS_H

#include "base/json.h"
#include "game/text/tokens.h"

typedef enum wm_clip_group { WM_GROUP_BOTH, WM_GROUP_TORSO, WM_GROUP_LEGS, WM_GROUP_HEAD } wm_clip_group;

enum { WM_WEAPON_ITSELF = 7 }; /* its bit in a mask of a weapon's parts */

typedef struct wm_clip {
    const char *name, *mdx; /* escaped; `mdx` is NULL outside ET */
    const char *file;
    uint32_t line;
    uint32_t first, count, loop;
    float fps;
    bool reversed;
    int32_t move_speed, blend, priority;
    wm_clip_group group;
    uint32_t animated_parts, hidden_parts; /* weapon.cfg */
} wm_clip;

typedef struct wm_clip_table {
    wm_clip_list kind;
    const char *path; /* NULL if there is no list */
    bool skeletal;    /* wolfanim.cfg says so */
    uint32_t count;
    wm_clip *clips;
} wm_clip_table;

struct wm_clips {
    wm_lookup lookup; /* its game is not kept */
    wm_clip_table table;
};

wm_clip_table wm_clip_table_parse(wm_lookup *lookup, const wm_side_file *file, wm_clip_list kind);
/* An empty table if there is no such file. */
wm_clip_table wm_clip_table_load(wm_lookup *lookup, const char *path, wm_clip_list kind);

/* ---- Rows that are named by position ---- */

typedef struct wm_row_layout {
    uint32_t required, named;                     /* rows that the game needs, and that have a name of their own */
    uint32_t first_torso, first_legs, after_legs; /* all 0 in a list for one model */
} wm_row_layout;

enum { WM_ROW_NAME_SIZE = 32, WM_HEAD_ROWS = 15 };

wm_row_layout wm_row_layout_of(wm_clip_list kind);
/* Past the named rows: ROW17, counting from 1. */
void wm_row_name(wm_clip_list kind, uint32_t row, char name[WM_ROW_NAME_SIZE]);
wm_clip_group wm_row_group(wm_clip_list kind, uint32_t row);
/* "WALK" for "LEGS_WALK". */
const char *wm_clip_name_without_group(const char *name);
/* The head rows that follow the body's in a wolfanim.cfg. */
const char *wm_head_row_name(uint32_t row);

/* ---- Which frames of a model a clip shows ---- */

typedef enum wm_motion_kind { WM_STILL, WM_WHOLE, WM_LEGS, WM_TORSO, WM_HEAD, WM_WEAPON_PART } wm_motion_kind;

typedef struct wm_motion {
    wm_motion_kind kind;
    uint32_t weapon_part; /* its bit */
} wm_motion;

/* False if the clip does not drive such a model. Otherwise `moved` is the clip in that model's frame numbers. */
bool wm_clip_for(const wm_clip_table *table, uint32_t clip, wm_motion motion, wm_clip *moved);

/* Adds the fields that wm_clips_describe gives. */
void wm_clip_describe(wm_json *json, wm_json_node *node, const wm_clip *clip);
void wm_clip_table_describe(wm_json *json, wm_json_node *node, const wm_clip_table *table, const wm_warnings *warnings);

#endif
