/* convert --clip: the frames of named clips, back to back, and the list that goes with them. */
#ifndef CLI_CLIPS_H
#define CLI_CLIPS_H

#include "input.h"

typedef struct selection {
    uint32_t *frames; /* NULL for all */
    uint32_t frame_count;
    wm_clips *clips; /* These are the model's, and `chosen` has a number for each --clip. */
    uint32_t *chosen;
    wm_clip_plan *plan; /* This is NULL unless a list is to be written. */
} selection;

/* An MDM is given the MDX that holds the clips. These return false after a message. */
bool select_clips(input *in, const char *to, wm_format format, selection *selected);
/* Gives the frames of an MD3 or MDC the names of their clips. */
bool name_frames(const selection *selected, const options *chosen, wm_model *made);
/* Writes the list beside the model `to`. */
bool save_clip_list(const selection *selected, const char *to);
void selection_free(selection *selected);

#endif
