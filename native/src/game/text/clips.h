/* Named clips, and the lists that the games keep them in. */
#ifndef WM_CLIPS_H
#define WM_CLIPS_H

#include "base/json.h"
#include "game/text/tokens.h"

typedef enum wm_clip_group { WM_GROUP_BOTH, WM_GROUP_TORSO, WM_GROUP_LEGS, WM_GROUP_HEAD } wm_clip_group;

/* No engine has more weapon parts than this. In a mask of parts, the next bit stands for the weapon itself. */
enum { WM_MOST_WEAPON_PARTS = 12, WM_WEAPON_ITSELF = WM_MOST_WEAPON_PARTS };

/* A clip has this row if it is in no list, or is one of the head rows that follow a wolfanim.cfg's. */
#define WM_NO_ROW UINT32_MAX

/* This says where a row stands in its file, so that it can be edited in place. */
typedef struct wm_row_text {
    const wm_token *name; /* This is NULL in a list that names its rows by position. */
    const wm_token *numbers;
    uint32_t column_count;
    double loop; /* This is the number as written, which may be more than the clip's length. */
} wm_row_text;

typedef struct wm_clip {
    const char *name, *mdx;  /* Both are escaped. `mdx` is NULL outside ET. */
    const char *list, *file; /* The file differs from the list only where the list includes it. */
    uint32_t line, row;
    uint32_t first, count, loop;
    float fps;
    bool reversed;
    int32_t move_speed, blend, priority;
    wm_clip_group group;
    uint32_t animated_parts, hidden_parts; /* Only weapon.cfg has these masks. */
    wm_row_text text;
} wm_clip;

typedef struct wm_clip_table {
    wm_clip_list kind;
    const char *path;         /* This is NULL if there is no list. */
    wm_side_files files;      /* The list itself comes first, and then those that it includes. */
    bool has_names;           /* Its rows start with their names. */
    bool has_halves;          /* Its rows are for the legs, the torso or both, according to their position. */
    bool has_masks;           /* It is a weapon.cfg that says newfmt. */
    bool has_fixed_legs;      /* It says fixedlegs, so the legs turn with the torso. */
    bool has_fixed_torso;     /* It says fixedtorso, so only the head looks up and down. */
    bool is_unnamed;          /* No game that we know gives its positions a meaning. */
    const wm_token *skeletal; /* This is wolfanim.cfg's keyword, or NULL. */
    uint32_t closing_brace;   /* An animation group ends at this byte of its own file. It is 0 if that is not known. */
    int32_t legs_offset;      /* The file adds this to the first frame of each legs clip. */
    uint32_t row_count;       /* This counts rows that were left out for a mistake too, but no head rows. */
    uint32_t count;
    wm_clip *clips;
} wm_clip_table;

struct wm_clips {
    wm_lookup lookup; /* Its game is not kept. */
    wm_clip_table table;
};

/* Ends a function that makes clips: hands them over, or frees them if memory ran out. */
wm_status wm_clips_deliver(wm_clips **clips, wm_error *err);

wm_clip_table wm_clip_table_parse(wm_lookup *lookup, const wm_side_file *file, wm_clip_list kind);
/* Gives an empty table if there is no such file. */
wm_clip_table wm_clip_table_load(wm_lookup *lookup, const char *path, wm_clip_list kind);
/* Makes a clip of each run of frames that are named alike, such as run00 to run09. */
wm_clip_table wm_clips_of_frame_names(wm_arena *arena, const wm_model *model);

/* These check what a caller of the public interface passed, and set it. */
wm_status wm_clip_set_timing(wm_clip *clip, uint32_t frame_count, uint32_t loop, float fps, wm_error *err);
wm_status wm_clip_set_masks(wm_clip *clip, uint32_t animated_mask, uint32_t hidden_mask, wm_error *err);

/* ---- Rows that are named by position ---- */

typedef struct wm_row_layout {
    uint32_t required, named; /* The game needs the first so many rows, and so many have a name of their own. */
    uint32_t first_torso, first_legs, after_legs; /* These are all 0 in a list for one model. */
} wm_row_layout;

enum { WM_ROW_NAME_SIZE = 32, WM_HEAD_ROWS = 15, WM_MOST_ROWS = 160 };

static inline bool wm_is_animation_group(wm_clip_list kind)
{
    return kind == WM_CLIP_LIST_GROUP || kind == WM_CLIP_LIST_INCLUDE;
}

wm_row_layout wm_row_layout_of(wm_clip_list kind);
/* A row past those with names is called ROW17, counting from 1. */
void wm_row_name(wm_clip_list kind, uint32_t row, char name[WM_ROW_NAME_SIZE]);
/* Gives the row that a clip's name stands for, or WM_MOST_ROWS. Unless `exactly`, "walk" also finds LEGS_WALK. */
uint32_t wm_row_named(wm_clip_list kind, const char *name, bool exactly);
wm_clip_group wm_row_group(wm_clip_list kind, uint32_t row);
/* Gives "WALK" for "LEGS_WALK". */
const char *wm_clip_name_without_group(const char *name);
/* Names the head rows that follow the body's in a wolfanim.cfg. */
const char *wm_head_row_name(uint32_t row);

/* ---- Which frames of a model a clip shows ---- */

static inline wm_motion wm_motion_of_part(uint32_t part)
{
    return part == WM_WEAPON_ITSELF ? WM_MOTION_WEAPON : WM_MOTION_WEAPON_PART + part;
}

/* Gives the model's bit in a mask of a weapon's parts, or 0 for a model that is none. */
static inline uint32_t wm_motion_mask(wm_motion motion)
{
    if (motion == WM_MOTION_WEAPON)
        return 1u << WM_WEAPON_ITSELF;
    return motion >= WM_MOTION_WEAPON_PART ? 1u << (motion - WM_MOTION_WEAPON_PART) : 0;
}

/* True for a weapon's part that has no frames for the clip, and shows its frame 0. */
static inline bool wm_clip_holds(const wm_clip *clip, wm_motion motion)
{
    return wm_motion_mask(motion) && !(clip->animated_parts & wm_motion_mask(motion));
}

/* This is wm_clip_frame for one clip. */
uint32_t wm_clip_frame_at(const wm_clip *clip, uint32_t step);
bool wm_group_drives(wm_clip_group group, wm_motion motion);
/* False if the clip does not drive such a model. Otherwise `moved` is the clip in that model's frame numbers. */
bool wm_clip_for(const wm_clip_table *table, uint32_t clip, wm_motion motion, wm_clip *moved);

/* These add the fields that wm_clips_describe gives. */
void wm_clip_describe(wm_json *json, wm_json_node *node, const wm_clip *clip);
void wm_clip_table_describe(wm_json *json, wm_json_node *node, const wm_clip_table *table, const wm_warnings *warnings);
void wm_clip_files_describe(wm_json *json, wm_json_node *lists, const wm_clip_table *table);

#endif
