/* Editing a clip list in place. Only the numbers and names that differ are replaced. */
#ifndef WM_CLIP_EDITOR_H
#define WM_CLIP_EDITOR_H

#include "game/text/clips.h"

/* The engines disagree about these columns. */
typedef struct wm_clip_dialect {
    bool has_priority, has_decimal_rates;
    bool is_enforced; /* Otherwise a row that is there keeps the columns that it has. */
} wm_clip_dialect;

typedef struct wm_list_changes {
    const wm_clip **rows;  /* Each clip of the table becomes this one, or is removed for NULL. */
    const wm_clip **added; /* These follow the last row of their MDX, or get an animfile of their own. */
    uint32_t added_count;
    int32_t legs_offset;
    bool is_skeletal;
    wm_clip_dialect dialect;
} wm_list_changes;

/* Makes a table whose file has a heading and no rows. */
wm_clip_table wm_empty_clip_list(wm_arena *arena, wm_clip_list kind, bool has_names, bool is_skeletal);

/* Gives each of the table's files as it is after the changes. */
wm_status wm_edit_clip_list(wm_lookup *lookup, const wm_clip_table *table, const wm_list_changes *changes,
                            wm_side_files *edited, wm_error *err);

#endif
