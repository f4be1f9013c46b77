/* Replacing spans of a side file, and leaving every other byte as it is. */
#ifndef WM_TEXT_EDITS_H
#define WM_TEXT_EDITS_H

#include "game/text/tokens.h"

/* This starts as {arena, file}. */
typedef struct wm_text_edits {
    wm_arena *arena;
    wm_side_file file;
    uint32_t repeat_count; /* The file is included this many more times than once. */
    size_t count;
    struct wm_text_edit *edits;
} wm_text_edits;

/* Edits may come in any order. Insertions at one place keep theirs. */
void wm_replace_text(wm_text_edits *edits, uint32_t start, uint32_t end, const char *text);
/* Removes the whole line, with its comment, if the span is all that it says. */
void wm_remove_line(wm_text_edits *edits, uint32_t start, uint32_t end);
/* These add a line before or after the span, with the indent and the line end that the file uses there. */
void wm_add_line_before(wm_text_edits *edits, uint32_t start, const char *line);
void wm_add_line_after(wm_text_edits *edits, uint32_t start, uint32_t end, const char *line);

/* A file that is included several times needs each edit that many times, or this fails. A file that changes also loses
 * a byte-order mark and bare CR line ends, which the games cannot read. */
wm_status wm_apply_text_edits(const wm_text_edits *edits, wm_side_file *edited, wm_error *err);

#endif
