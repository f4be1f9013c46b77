/* A new weapon: one sampled rig, cut into the models that the game puts together in the player's hand.
 *
 * The rig's triangles are sorted into groups. One is the gun, and each other either moves as one, and so needs only one
 * frame and a tag, or bends. The groups then get the engine's few places for parts, which are called slots here. */
#ifndef WM_WEAPON_H
#define WM_WEAPON_H

#include "editor/export/pieces.h"
#include "game/characters/related_files.h"

enum { WM_MOST_WEAPON_ROWS = 32 }; /* A set of rows has a bit for each. */
enum { WM_ROW_IDLE = 0, WM_ROW_ATTACK = 2, WM_ROW_DROP = 5, WM_ROW_RAISE = 6, WM_ROW_RELOAD = 7 };

/* This is the weapon that is replaced, and where the new one's files go. */
typedef struct wm_stock_weapon {
    const char *name;          /* This is the name of its .weap or its model. */
    const char *path;          /* This is its .weap, or else its model. */
    const char *base;          /* The new models are named this, with _hand, _barrel and so on. */
    const char *list_path;     /* This is NULL in an engine that has no weapon.cfg. */
    wm_weapon_file definition; /* This is empty in an engine that finds the parts by name. */
    wm_clip_table clips;
    bool adds_models; /* Its .weap names a scope or the like, which the game's code puts on a tag of a fixed name. */
    uint32_t slots;   /* This has a bit for each part that the game draws without tricks of its own. */
} wm_stock_weapon;

/* A carrier is something that pieces may move with, such as a bone. */
typedef struct wm_carrier {
    const char *name;
    wm_transform *places; /* Each frame has one, with no scale. */
} wm_carrier;

/* The editor has a name for this part, and a bit in each clip's masks. */
typedef struct wm_named_part {
    const char *label; /* This is NULL for a number that is not in use. */
    int32_t carrier;   /* This is as for wm_weapon_set_part. */
} wm_named_part;

typedef struct wm_weapon_row {
    uint32_t first, count, loop; /* These count the rig's frames. A row that was not set has a count of 0. */
    float fps;
    uint32_t animated_parts, hidden_parts; /* These have a bit for each named part. */
} wm_weapon_row;

typedef struct wm_piece_group {
    uint32_t part;             /* This is the named part that it is, or WM_NONE. */
    const wm_carrier *carrier; /* This is NULL if it bends. */
    bool is_chosen;            /* The user chose its triangles. */
    wm_pieces pieces;
} wm_piece_group;

/* A slot has what is written as one of the game's parts. */
typedef struct wm_weapon_slot {
    const wm_piece_group *group; /* This is NULL for a free slot. */
    uint32_t shown_rows, animated_rows;
    uint32_t frame_count;
    uint32_t *frames;
} wm_weapon_slot;

struct wm_weapon {
    wm_lookup lookup; /* This collects the warnings. */
    wm_engine engine;
    wm_stock_weapon stock;
    const wm_export *rig;
    uint32_t carrier_count, row_count;
    wm_carrier *carriers;
    uint32_t **choices; /* Each mesh has NULL, or for each triangle 0 or one more than its named part. */
    wm_named_part parts[WM_MOST_WEAPON_PARTS];
    wm_weapon_row rows[WM_MOST_WEAPON_ROWS];

    /* The steps below fill in the rest. */
    bool is_finished;
    uint32_t rest;   /* A part that is not animated shows this frame of the rig. */
    float tolerance; /* A piece moves as one if no corner strays farther than this. */
    wm_piece_group gun, flash;
    uint32_t group_count;
    wm_piece_group *groups;  /* Some of these have no pieces. */
    wm_piece_group *bending; /* This one of them takes all that bends, unless the user chose it for another. */
    wm_transform placement;  /* This would take the rig in front of the eye. */
    wm_transform grip, muzzle, ejector; /* These are the usual places of the gun's tags in the frame at rest. */
    wm_weapon_slot slots[WM_MOST_WEAPON_PARTS];
    wm_package *files;
};

/* ---- The steps, in order ---- */

wm_status wm_find_stock_weapon(wm_weapon *weapon, const char *like, wm_error *err);
/* With `goes_by_tag`, the gun is what moves with the rig's tag_weapon, if it has one. */
wm_status wm_weapon_group_pieces(wm_weapon *weapon, bool goes_by_tag, wm_error *err);
/* Finds the gun's tags and, if `may_move`, a placement. */
void wm_weapon_measure(wm_weapon *weapon, bool may_move);
wm_status wm_weapon_fill_slots(wm_weapon *weapon, wm_error *err);
wm_status wm_weapon_write_models(wm_weapon *weapon, wm_error *err);
wm_status wm_weapon_write_list(wm_weapon *weapon, wm_error *err);
wm_status wm_weapon_write_definition(wm_weapon *weapon, wm_error *err);

/* ---- What the steps share ---- */

/* Quake 3 has no weapon.cfg. Its hand has a fixed set of frames, and its one part spins on the gun. */
static inline bool wm_has_weapon_list(wm_engine engine)
{
    return wm_engine_limit(engine, WM_LIMIT_WEAPON_ROWS) > 0;
}

/* Gives the path of one of the new models, with the extension that the game will choose. */
const char *wm_weapon_model_path(wm_weapon *weapon, const char *suffix);
/* A .weap names this model in place of each stock one that the game's code adds, such as a scope. */
#define WM_EMPTY_SUFFIX "_empty"

/* True if the name has one of the words, which have commas between them. "armRig.001" has "arm" and "rig". */
bool wm_name_has_word(const char *name, const char *words);
/* This goes by the name of its mesh. */
bool wm_is_arm(const wm_piece *piece);
/* Moves the pieces of `other` into `group`. */
void wm_join_groups(wm_arena *arena, wm_piece_group *group, wm_piece_group *other);
const char *wm_group_label(const wm_weapon *weapon, const wm_piece_group *group);
/* This is wm_piece_drift from the frame at rest, for a whole group. */
float wm_group_drift(const wm_weapon *weapon, const wm_piece_group *group, const wm_carrier *carrier, uint32_t frame,
                     float enough);
/* Gives the middle of the box around the group at rest. */
wm_vec3 wm_group_centre(const wm_weapon *weapon, const wm_piece_group *group);

#endif
