/* Places rigid bodies so that the points they share meet, in the least-squares sense. */
#ifndef WM_BIND_FIT_H
#define WM_BIND_FIT_H

#include "model/model.h"

typedef struct wm_matrix {
    double at[4][4];
} wm_matrix;

/* A tie is all that a fit needs to know of the points that a body shares with another, however many there are. It holds
 * the weighted sums of p p' and of p q', where p and q are a point's homogeneous coordinates in this body and in the
 * other. */
typedef struct wm_tie {
    uint32_t body, other;
    bool is_hint; /* A hint decides only what the other ties leave free. */
    wm_matrix own, across;
} wm_tie;

/* Each tie is followed by the same one as its other body sees it. */
typedef struct wm_ties {
    uint32_t body_count, count;
    wm_tie *items;
    uint32_t *numbers; /* Each kind and pair of bodies has 1 + its tie's index, or 0. */
    wm_arena *arena;   /* This says whether anything failed. */
} wm_ties;

wm_ties wm_ties_make(uint32_t body_count, wm_arena *arena);
void wm_tie_point(wm_ties *ties, uint32_t a, wm_vec3 in_a, uint32_t b, wm_vec3 in_b, double weight);
/* Hints that `a` is where `in_b` says in the space of `b`: above all its origin, and then its axes. */
void wm_tie_hint(wm_ties *ties, uint32_t a, uint32_t b, const wm_transform *in_b);

/* Moves the bodies from where they are to where the ties are best met. Each set of tied bodies may end up anywhere as a
 * whole. */
void wm_fit_bodies(const wm_ties *ties, wm_transform *bodies);

#endif
