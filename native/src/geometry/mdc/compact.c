/* The compact plan covers a group's shapes with few bases, in any order.
 *
 * A base that is one of the shapes costs one delta's worth of extra bytes. A base that no frame shows costs two, but
 * from the middle of some shapes it serves them when they lie twice as far apart. The cover is greedy: it takes the
 * first shape left, and whichever kind of base serves that one and the most others for its cost. Before that, shapes
 * that differ by less than the error bound are given one base to share, and no delta.
 *
 * Comparing all pairs of shapes in full would take quadratic time. So shapes are covered a window at a time, choices
 * are made from sketches of them, and only what was chosen is checked in full. */
#include "base/sort.h"
#include "geometry/mdc/plan.h"

#include <stdlib.h>
#include <string.h>

enum { SKETCH_SIZE = 32, SMALLEST_WINDOW = 64, LARGEST_WINDOW = 384, MAX_MISSES = 8 };
enum { SPAN = WM_REACH_BELOW + WM_REACH_ABOVE, UNSERVED = UINT16_MAX, FULL_WORTH = 1 << 16 };

/* A sketch is a few telling coordinates of a shape. Two shapes are at least as far apart as their sketches. */
typedef struct sketch {
    int16_t numbers[SKETCH_SIZE];
} sketch;

typedef struct cover {
    const wm_shapes *shapes;
    const wm_normal_tables *tables;
    wm_arena *arena;
    wm_mdc_plan plan;
    uint16_t *base_of_shape; /* A shape that has no base yet has UNSERVED. */
    bool *shown_by_base;     /* A shape's flag is set if it needs no delta. */
    wm_extent extent;

    /* The window is `count` shapes from `first` on. Its arrays count from there. */
    uint32_t first, count;
    uint32_t sketched[SKETCH_SIZE]; /* A sketch takes these coordinates. */
    sketch *sketches;
    uint16_t *distances; /* This table has the distance between each pair of sketches. */
    uint8_t *misses;     /* This counts how often a shape's sketch promised a base that did not reach it. */
    uint32_t *worths;    /* A shape that is hard to serve is worth more, and one that is served is worth 0. */
    uint32_t *gains;     /* Each shape has the worth of all that it would serve as a base. */
    uint32_t *members;   /* These shapes make up the cluster being considered. */
} cover;

static const int16_t *shape_at(const cover *c, uint32_t place)
{
    return wm_shape(c->shapes, c->first + place);
}

static bool is_served(const cover *c, uint32_t place)
{
    return c->base_of_shape[c->first + place] != UNSERVED;
}

static const uint16_t *distances_from(const cover *c, uint32_t place)
{
    return c->distances + (size_t)place * c->count;
}

/* ---- Sketches ---- */

/* Returns the largest difference in any coordinate. The bias makes it a signed maximum, which x86-64 has for 16
 * bits. */
static inline uint16_t distance(const int16_t *a, const int16_t *b, size_t count)
{
    int16_t largest = INT16_MIN;
    for (size_t i = 0; i < count; i++)
        largest = wm_greatest(largest, (int16_t)(wm_greatest(a[i], b[i]) - wm_least(a[i], b[i]) + INT16_MIN));
    return (uint16_t)(largest - INT16_MIN);
}

static sketch sketch_of(const cover *c, const int16_t *shape)
{
    sketch made;
    for (int i = 0; i < SKETCH_SIZE; i++)
        made.numbers[i] = shape[c->sketched[i]];
    return made;
}

/* Tries pairs of shapes from all over the window, and adds the coordinate that tells them apart if the sketch misses
 * it. */
static void choose_sketched_coordinates(cover *c)
{
    const uint32_t scatter = 1031; /* This is a prime above any count. */
    memset(c->sketched, 0, sizeof c->sketched);
    for (uint32_t i = 0, chosen = 0; i < c->count && chosen < SKETCH_SIZE; i++) {
        uint32_t place = i * scatter % c->count;
        const int16_t *a = shape_at(c, place);
        const int16_t *b = shape_at(c, (place + 1 + i % 3) % c->count);
        sketch of_a = sketch_of(c, a);
        sketch of_b = sketch_of(c, b);
        int apart = distance(a, b, c->extent.coordinate_count);
        if (distance(of_a.numbers, of_b.numbers, SKETCH_SIZE) >= apart - apart / 16)
            continue;
        uint32_t coordinate = 0;
        while (abs(a[coordinate] - b[coordinate]) < apart)
            coordinate++;
        c->sketched[chosen++] = coordinate;
    }
}

static void measure_window(cover *c)
{
    choose_sketched_coordinates(c);
    for (size_t a = 0; a < c->count; a++) {
        c->sketches[a] = sketch_of(c, shape_at(c, (uint32_t)a));
        c->misses[a] = 0;
        c->worths[a] = 0;
        for (size_t b = 0; b <= a; b++)
            c->distances[a * c->count + b] = c->distances[b * c->count + a] =
                distance(c->sketches[a].numbers, c->sketches[b].numbers, SKETCH_SIZE);
    }
}

/* ---- Serving shapes ---- */

static void serve(cover *c, uint32_t place, uint32_t base, bool shown_by_base)
{
    c->base_of_shape[c->first + place] = (uint16_t)base;
    c->shown_by_base[c->first + place] = shown_by_base;
    const uint16_t *distances = distances_from(c, place);
    uint32_t worth = c->worths[place];
    uint32_t count = c->count;
    uint32_t *gains = c->gains;
    for (uint32_t other = 0; other < count; other++)
        gains[other] -= distances[other] <= WM_REACH_BELOW ? worth : 0;
    c->worths[place] = 0;
}

static void serve_all_in_reach(cover *c, uint32_t base)
{
    const int16_t *from = c->plan.bases[base];
    sketch outline = sketch_of(c, from);
    for (uint32_t place = 0; place < c->count; place++) {
        if (is_served(c, place) || c->misses[place] >= MAX_MISSES ||
            distance(outline.numbers, c->sketches[place].numbers, SKETCH_SIZE) > WM_REACH_ABOVE)
            continue;
        if (wm_base_reaches(from, shape_at(c, place), shape_at(c, place), c->extent.coordinate_count))
            serve(c, place, base, false);
        else
            c->misses[place]++;
    }
}

static uint32_t add_base(cover *c, const int16_t *shape)
{
    c->plan.bases[c->plan.base_count] = shape;
    return c->plan.base_count++;
}

static bool extent_has_room(const wm_extent *extent, const int16_t *shape, int span)
{
    return distance(extent->lows, shape, extent->coordinate_count) <= span &&
           distance(extent->highs, shape, extent->coordinate_count) <= span;
}

static void serve_members(cover *c, uint32_t member_count, const int16_t *base, bool shown_by_base)
{
    uint32_t number = add_base(c, base);
    for (uint32_t m = 0; m < member_count; m++)
        serve(c, c->members[m], number, shown_by_base);
}

/* ---- Sharing a base between frames that hardly differ ---- */

/* Returns whether each normal of `base` shows that of `shape` to within a step of both its angles, or as well as a
 * delta. */
static bool normals_can_stand_for(const cover *c, const int16_t *base, const int16_t *shape)
{
    const float one_step_squared = 0.0013f;
    size_t vertex_count = c->shapes->vertex_count;
    for (size_t v = 0; v < vertex_count; v++) {
        if (base[3 * vertex_count + v] == shape[3 * vertex_count + v])
            continue;
        wm_vec3 shown = wm_unpack_normal(c->tables, wm_shape_vertex(base, vertex_count, v));
        wm_vec3 wanted = wm_unpack_normal(c->tables, wm_shape_vertex(shape, vertex_count, v));
        float error = wm_distance_squared(shown, wanted);
        if (error > one_step_squared &&
            error > wm_distance_squared(c->tables->mdc[wm_nearest_mdc_normal(c->tables, wanted)], wanted))
            return false;
    }
    return true;
}

/* A base alone may show every shape within one step of it, and so within 0.024 of the unrounded positions. For two
 * shapes that costs what their deltas would, and it serves others for nothing. Frame 0 stays exactly as it is. */
static void share_base(cover *c, uint32_t seed)
{
    const int16_t *first = shape_at(c, seed);
    bool is_frame_0 = c->first + seed == 0;
    uint32_t member_count = 0;
    c->members[member_count++] = seed;
    wm_extent_start(&c->extent, first);
    for (uint32_t place = seed + 1, misses = 0; place < c->count && misses < MAX_MISSES; place++) {
        if (distances_from(c, seed)[place] > 2 || is_served(c, place))
            continue;
        const int16_t *shape = shape_at(c, place);
        bool is_near = is_frame_0 ? distance(first, shape, c->extent.coordinate_count) <= 1
                                  : extent_has_room(&c->extent, shape, 2);
        if (is_near && normals_can_stand_for(c, first, shape)) {
            wm_extent_widen(&c->extent, shape);
            c->members[member_count++] = place;
        } else {
            misses++;
        }
    }
    int16_t *base = member_count > 1 || is_frame_0 ? WM_COPY(c->arena, first, 4 * c->shapes->vertex_count) : NULL;
    if (!base)
        return;
    for (size_t i = 0; i < c->extent.coordinate_count; i++)
        if (c->extent.highs[i] - c->extent.lows[i] == 2)
            base[i] = (int16_t)(c->extent.lows[i] + 1);
    serve_members(c, member_count, base, true);
}

/* ---- Choosing bases ---- */

static void add_up_gains(cover *c)
{
    const uint32_t *worths = c->worths;
    for (uint32_t place = 0; place < c->count; place++) {
        const uint16_t *distances = distances_from(c, place);
        uint32_t gain = 0;
        for (uint32_t other = 0; other < c->count; other++)
            gain += worths[other] & -(uint32_t)(distances[other] <= WM_REACH_BELOW);
        c->gains[place] = gain;
    }
}

/* Returns the shape in reach of `place` that gains most as a base. */
static uint32_t best_neighbour(const cover *c, uint32_t place)
{
    const uint16_t *distances = distances_from(c, place);
    uint32_t best = place;
    for (uint32_t other = 0; other < c->count; other++)
        if (c->gains[other] > c->gains[best] && distances[other] <= WM_REACH_BELOW &&
            !c->shown_by_base[c->first + other])
            best = other;
    return best;
}

/* A shape is worth less the more unserved neighbours it has. */
static void weigh_shapes(cover *c)
{
    for (uint32_t place = 0; place < c->count; place++)
        c->worths[place] = !is_served(c, place);
    add_up_gains(c);
    for (uint32_t place = 0; place < c->count; place++)
        if (c->gains[place] > 0)
            c->worths[place] *= FULL_WORTH / c->gains[place];
    add_up_gains(c);
}

/* Lists `seed` and, nearest first, each unserved shape that one base could serve with all those before it. */
static uint32_t gather_cluster(cover *c, uint32_t seed)
{
    uint32_t candidate_count = 0;
    uint32_t member_count = 1;
    uint32_t *candidates = c->members + 1;
    for (uint32_t place = 0; place < c->count; place++)
        if (place != seed && !is_served(c, place) && distances_from(c, seed)[place] <= SPAN)
            candidates[candidate_count++] = distances_from(c, seed)[place] * LARGEST_WINDOW + place;
    wm_sort_indices(candidates, candidate_count);

    c->members[0] = seed;
    for (uint32_t i = 0; i < candidate_count; i++) {
        uint32_t place = candidates[i] % LARGEST_WINDOW;
        uint32_t agreed = 0;
        while (agreed < member_count && distances_from(c, place)[c->members[agreed]] <= SPAN)
            agreed++;
        if (agreed == member_count)
            c->members[member_count++] = place;
    }
    return member_count;
}

/* Makes a base in the middle of the cluster round `seed`, if that serves more than `to_beat`. */
static bool try_middle_base(cover *c, uint32_t seed, uint32_t to_beat)
{
    uint32_t member_count = gather_cluster(c, seed);
    uint32_t kept = 1;
    uint32_t worth = 0;
    for (uint32_t m = 0; m < member_count; m++)
        worth += c->worths[c->members[m]];
    if (worth <= to_beat)
        return false;

    wm_extent_start(&c->extent, shape_at(c, seed));
    for (uint32_t m = 1; m < member_count; m++) {
        uint32_t place = c->members[m];
        if (c->misses[place] < MAX_MISSES && extent_has_room(&c->extent, shape_at(c, place), SPAN)) {
            wm_extent_widen(&c->extent, shape_at(c, place));
            c->members[kept++] = place;
        } else {
            c->misses[place] += c->misses[place] < MAX_MISSES;
            worth -= c->worths[place];
        }
    }
    int16_t *middle = worth > to_beat ? WM_COPY(c->arena, shape_at(c, seed), 4 * c->shapes->vertex_count) : NULL;
    if (!middle)
        return false;
    for (size_t i = 0; i < c->extent.coordinate_count; i++)
        middle[i] = (int16_t)(c->extent.lows[i] + (c->extent.highs[i] - c->extent.lows[i]) * WM_REACH_BELOW / SPAN);
    serve_members(c, kept, middle, false);
    return true;
}

static void add_base_for(cover *c, uint32_t seed)
{
    uint32_t best = best_neighbour(c, seed);
    const int16_t *shape = shape_at(c, seed);
    if (!wm_base_reaches(shape_at(c, best), shape, shape, c->extent.coordinate_count))
        best = seed;
    /* The bar is a little over twice the gain, because a base that is shown keeps its finer normals too. */
    if (!try_middle_base(c, seed, c->gains[best] * 33 / 16)) {
        uint32_t base = add_base(c, shape_at(c, best));
        serve(c, best, base, true);
        if (best != seed)
            serve(c, seed, base, false);
    }
    serve_all_in_reach(c, c->plan.base_count - 1);
}

static void cover_window(cover *c, uint32_t window)
{
    measure_window(c);
    uint32_t oldest_base = c->plan.base_count > window ? c->plan.base_count - window : 0;
    for (uint32_t place = 0; place < c->count; place++)
        if (!is_served(c, place))
            share_base(c, place);
    for (uint32_t base = oldest_base; base < c->plan.base_count; base++)
        serve_all_in_reach(c, base);
    weigh_shapes(c);
    for (uint32_t place = 0; place < c->count; place++)
        if (!is_served(c, place))
            add_base_for(c, place);
}

/* The search for each shape must take less time than encoding it, so larger models get larger windows. */
static uint32_t window_size(const wm_shapes *shapes)
{
    size_t size = shapes->vertex_count;
    if (size < SMALLEST_WINDOW)
        size = SMALLEST_WINDOW;
    if (size > LARGEST_WINDOW)
        size = LARGEST_WINDOW;
    return size < shapes->count ? (uint32_t)size : shapes->count;
}

wm_mdc_plan wm_plan_freely(const wm_shapes *shapes, const wm_normal_tables *tables, wm_arena *arena)
{
    wm_arena scratch = {0};
    uint32_t window = window_size(shapes);
    cover c = {.shapes = shapes,
               .tables = tables,
               .arena = arena,
               .plan = wm_mdc_plan_make(shapes->frame_count, arena),
               .base_of_shape = WM_NEW(&scratch, uint16_t, shapes->count),
               .shown_by_base = WM_NEW(&scratch, bool, shapes->count),
               .extent = wm_extent_make(3 * shapes->vertex_count, &scratch),
               .sketches = WM_NEW(&scratch, sketch, window),
               .distances = WM_NEW(&scratch, uint16_t, (size_t)window * window),
               .misses = WM_NEW(&scratch, uint8_t, window),
               .worths = WM_NEW(&scratch, uint32_t, window),
               .gains = WM_NEW(&scratch, uint32_t, window),
               .members = WM_NEW(&scratch, uint32_t, window)};
    arena->failed |= scratch.failed;
    for (uint32_t shape = 0; shape < shapes->count && !arena->failed; shape++)
        c.base_of_shape[shape] = UNSERVED;
    for (; c.first < shapes->count && !arena->failed; c.first += window) {
        c.count = shapes->count - c.first < window ? shapes->count - c.first : window;
        cover_window(&c, window);
    }
    for (uint32_t f = 0; f < shapes->frame_count && !arena->failed; f++) {
        c.plan.base_of_frame[f] = c.base_of_shape[shapes->of_frame[f]];
        c.plan.has_delta[f] = !c.shown_by_base[shapes->of_frame[f]];
        c.plan.delta_count += c.plan.has_delta[f];
    }
    wm_arena_free(&scratch);
    return c.plan;
}
