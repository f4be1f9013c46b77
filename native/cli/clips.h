/* convert --clip: the frames of named clips, back to back, and the list that goes with them. */
#ifndef CLI_CLIPS_H
#define CLI_CLIPS_H

#include "input.h"

typedef struct selection {
    uint32_t *frames; /* NULL for all */
    uint32_t frame_count;
    wm_clip_list kind;
    wm_buffer *list; /* NULL unless clips were chosen */
} selection;

/* An MDM is given the MDX that holds the clips. These two return false after a message. */
bool select_clips(input *in, const char *to, wm_format format, selection *selected);
/* Writes the list beside the model `to`. */
bool save_clip_list(const selection *selected, const char *to);
void selection_free(selection *selected);

#endif
