/* The animation scripts of RTCW and Enemy Territory, which say what clip plays in which state. */
#ifndef WM_SCRIPT_H
#define WM_SCRIPT_H

#include "game/text/exact_tokens.h"

typedef struct wm_script {
    wm_fault fault; /* The game stops at its first mistake, and so does the reading. */
    uint32_t clip_count;
    const wm_token **clips; /* These are the words that name a clip, in the order of the file. */
    /* These say more of the fault, or are NULL. */
    const char *unknown_value;
    const wm_token *value, *choice; /* The last value and the last choice that were read start here. */
    const wm_token *crowded;        /* This is the first choice of a block that has too many. */
} wm_script;

/* Reads a script as `engine` does. The engines differ in the words that they know, and in their limits. */
wm_script wm_script_parse(wm_lookup *lookup, const wm_side_file *file, wm_engine engine);
/* Edits out the weapons and movements that only other engines have, and choices beyond the engine's limit. */
wm_status wm_script_adapt(wm_lookup *lookup, wm_side_file *file, wm_engine engine, wm_error *err);

#endif
