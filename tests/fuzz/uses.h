/* This lists all that a program does with a model once it has loaded one. Fuzzing, the allocation sweep, the thread
 * test and the limit test share this list, so a call that is added here gets all four. */
#ifndef TESTS_USES_H
#define TESTS_USES_H

#include "promises.h"

/* `run` checks the library's promises. It fails only for want of memory: a refusal with a reason is a good outcome. */
typedef struct use {
    const char *name;
    wm_status (*run)(const struct use *how, const wm_model *model, wm_error *err);
    wm_format format; /* This format is made. WM_FORMAT_NONE stands for the model's own. */
    wm_engine engine;
    wm_mdc_mode mdc_mode;
    bool some_frames; /* Only the last frame and the first are used. */
    bool weld, edit, forget_source;
} use;

extern const use uses[];
extern const size_t use_count;

wm_status use_in_every_way(const wm_model *model, wm_error *err);

/* Checks a model that the library made: it is valid, and what it writes can be read. Frees it. */
wm_status check_and_free(wm_model *made, wm_error *err);
wm_status report_and_free(wm_findings *findings, wm_error *err);
/* Imports the model and exports it again, as an editor does. */
wm_status use_in_editor(const use *how, const wm_model *model, wm_error *err);
/* Imports the model, moves a vertex in one frame and has the other frames follow. */
wm_status carry_an_edit(const use *how, const wm_model *model, wm_error *err);

/* Opens a game folder or archive, lists it, and assembles the character that each model and side file belongs to. */
wm_status use_game(const char *folder, wm_error *err);

#endif
