/* Decides which base each frame of an MDC uses, for one group of surfaces. Planners see only whole numbers. */
#ifndef WM_MDC_PLAN_H
#define WM_MDC_PLAN_H

#include "model/model.h"

/* A rounded coordinate may lie this many position steps from its base's, for a delta to reach the unrounded one. */
enum { WM_REACH_BELOW = 407, WM_REACH_ABOVE = 410 };

/* A shape is one frame of the group as a base would store it, laid out for vector instructions: 3 coordinates for
 * each vertex, and then each vertex's packed normal. */
typedef struct wm_shapes {
    size_t vertex_count;
    uint32_t count, frame_count;
    int16_t *numbers;   /* These are the different shapes, in the order that they first appear. */
    uint16_t *of_frame; /* Each frame has the number of its shape. */
} wm_shapes;

static inline const int16_t *wm_shape(const wm_shapes *shapes, uint32_t shape)
{
    return shapes->numbers + 4 * shapes->vertex_count * shape;
}

void wm_shape_set_vertices(int16_t *shape, size_t vertex_count, const wm_packed_vertex *vertices);
wm_packed_vertex wm_shape_vertex(const int16_t *shape, size_t vertex_count, size_t vertex);

/* These stay within 16 bits, so that a vector instruction takes eight coordinates. */
static inline int16_t wm_least(int16_t a, int16_t b)
{
    return (int16_t)(a < b ? a : b);
}

static inline int16_t wm_greatest(int16_t a, int16_t b)
{
    return (int16_t)(a > b ? a : b);
}

/* Returns how far `to` is above `from`, or 0. */
static inline uint16_t wm_rise(int16_t from, int16_t to)
{
    return (uint16_t)(wm_greatest(from, to) - from);
}

/* An extent is the least and the greatest value that each coordinate takes in some shapes. */
typedef struct wm_extent {
    size_t coordinate_count;
    int16_t *lows, *highs;
} wm_extent;

wm_extent wm_extent_make(size_t coordinate_count, wm_arena *arena);
void wm_extent_start(const wm_extent *extent, const int16_t *shape);
void wm_extent_widen(const wm_extent *extent, const int16_t *shape);
/* Returns whether deltas from `base` reach everything in between. For one shape, pass it as both ends. */
bool wm_base_reaches(const int16_t *base, const int16_t *lows, const int16_t *highs, size_t coordinate_count);

/* Frame 0 is always base 0 alone, because assimp misreads anything else. */
typedef struct wm_mdc_plan {
    uint32_t base_count, delta_count; /* These are counted before equal deltas are merged. */
    const int16_t **bases;            /* Each base is a shape. */
    uint16_t *base_of_frame;
    bool *has_delta; /* Each frame has a flag. */
} wm_mdc_plan;

/* Makes room for a plan, with no bases yet. `arena` holds each of these plans, and says whether making it failed. */
wm_mdc_plan wm_mdc_plan_make(uint32_t frame_count, wm_arena *arena);
/* Finds the fewest bases that serve when each frame has a record of its own, and each delta is from the latest base. */
wm_mdc_plan wm_plan_in_order(const wm_shapes *shapes, wm_arena *arena);
/* Finds few bases, when any frame may use any base. */
wm_mdc_plan wm_plan_freely(const wm_shapes *shapes, const wm_normal_tables *tables, wm_arena *arena);

#endif
