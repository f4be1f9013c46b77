/* The plan for exporting clips. It is finished in four steps, each in a file of its own. */
#ifndef WM_CLIP_PLAN_H
#define WM_CLIP_PLAN_H

#include "game/text/clip_editor.h"

enum { WM_NO_CLIP = -1 };

/* This is one row of the list that is to be written. */
typedef struct wm_planned_row {
    wm_clip clip;       /* Its `first` changes when the frames are laid out. */
    const wm_clip *old; /* This is the original's row, or NULL for a new one. */
    int32_t number;     /* The caller added it as this clip. It is WM_NO_CLIP for a row that only the list has. */
    bool has_own_frames, is_removed;
    bool repeats_gesture; /* It is one of Quake 3's optional rows, written only so that a later one can be. */
} wm_planned_row;

typedef struct wm_frame_run {
    int32_t clip; /* For WM_NO_CLIP, these are frames that the model has now. */
    uint32_t first, count;
} wm_frame_run;

typedef struct wm_planned_model {
    const char *path, *written_path;
    wm_motion motion;
    uint32_t frame_count, run_count;
    wm_frame_run *runs;
} wm_planned_model;

typedef struct wm_planned_file {
    wm_side_file text;
    const char *original_path;     /* This is NULL for a new list. */
    const wm_planned_model *model; /* An .aninc is named after this model. It is NULL for other lists. */
    bool is_changed;
} wm_planned_file;

struct wm_clip_plan {
    wm_lookup lookup;
    wm_format format;
    wm_engine engine;
    wm_clip_list kind;
    bool only_clips, is_finished;
    bool has_no_models;        /* This is wm_clips_write's plan, whose caller has laid out the frames already. */
    const char *first_mistake; /* This is the original's, or NULL. */
    wm_clip_table original;    /* It has no path if there is none. */
    wm_clip_table list;        /* This is the original if that can be edited, and otherwise an empty list. */
    wm_clip_dialect dialect;
    int32_t legs_offset;
    uint32_t model_count, clip_count, row_count, file_count;
    wm_planned_model *models;
    wm_planned_row *clips; /* These are as the caller added them. */
    wm_planned_row *rows;  /* The list's rows come first, in order, and then the new ones. */
    wm_planned_file *files;
};

/* Chooses the kind of list, and gives every clip its row. */
wm_status wm_plan_rows(wm_clip_plan *plan, wm_error *err);
/* Gives each model its runs of frames, and each row its first frame. */
wm_status wm_plan_frames(wm_clip_plan *plan, wm_error *err);
wm_status wm_plan_texts(wm_clip_plan *plan, wm_error *err);
/* `file` is as for wm_clip_plan_finish. */
wm_status wm_plan_names(wm_clip_plan *plan, const char *file, wm_error *err);

/* True if a row's place in the list says what it is, so that none can be removed. */
static inline bool wm_rows_go_by_position(const wm_clip_table *list)
{
    return !list->has_names || list->has_halves;
}

/* True if the row counts this model's frames. A weapon's parts have frames of their own, so it never is for those. */
bool wm_row_is_in_model(const wm_clip_plan *plan, const wm_planned_row *row, const wm_planned_model *model);

#endif
