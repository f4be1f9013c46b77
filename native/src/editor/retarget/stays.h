/* A stay is a run of frames in which something is to be held still. This keeps the corrections that do so. */
#ifndef WM_STAYS_H
#define WM_STAYS_H

#include "base/maths.h"

typedef struct wm_hold {
    bool continues; /* True if it is held from the frame before to this one. */
    bool is_held;
    float weight; /* This is 1 in a stay, and fades outside it. */
    float step;   /* The source has moved this far since the frame before. */
    wm_vec3 slip; /* This adds up the slips since the stay began that were not meant. */
    wm_vec3 correction;
} wm_hold;

typedef struct wm_stays {
    uint32_t count;  /* There is a hold for each frame. */
    uint32_t easing; /* Corrections fade over this many frames. */
    wm_hold *holds;
} wm_stays;

typedef struct wm_frames {
    uint32_t first, end;
} wm_frames;

/* Holds a frame to the one before it. Since then, the source has moved by `slip` and the target by `slide`. A slip that
 * is meant is copied, and any other is taken out. */
void wm_stays_add(const wm_stays *stays, uint32_t frame, wm_vec3 slip, wm_vec3 slide, bool is_meant);
/* Moves on to the next stay, or returns false. `stay` starts as {0}. */
bool wm_stays_next(const wm_stays *stays, wm_frames *stay);
/* Lets go of each long stay in which the source slips more than `most` in an average frame, as a swimmer's foot does.
 */
void wm_stays_drop_glides(const wm_stays *stays, float most);
/* Makes each stay's corrections as small as they can be. A slip of more than `leash` either way was meant, and stays.
 */
void wm_stays_settle(const wm_stays *stays, float leash);
void wm_stays_move(const wm_stays *stays, wm_frames stay, wm_vec3 by);
/* Gives each frame outside a stay the correction of the nearest held frame, with a weight that fades. */
void wm_stays_ease(const wm_stays *stays);

/* These give the frames that a correction fades over, and its share in each. */
wm_frames wm_stays_around(const wm_stays *stays, uint32_t frame);
float wm_stays_nearness(const wm_stays *stays, uint32_t a, uint32_t b);

#endif
