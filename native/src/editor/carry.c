/* Takes a reshaping from one frame to all: each vertex keeps its offset from its anchor, turned with the surface. An
 * offset has one length in most frames. A frame where it has another has an edit of its own, which stays. */
#include "editor/anchors.h"
#include "editor/export/export.h"

#include <stdlib.h>
#include <string.h>

/* An offset that was carried before has one length in all frames, to within rounding. */
#define SAME_LENGTH 0.005f

typedef struct carrier {
    wm_anchoring anchoring;
    uint32_t frame_count, frame; /* `frame` is the one that was edited. */
    wm_vec3 *positions;          /* This holds the mesh in every frame. */
    wm_vec3 *start, *now;        /* These hold the source in the edited frame and in another. */
    wm_anchor *anchors;
    bool *own_edits;        /* Each vertex has a flag a frame, set where it is reshaped unlike in its usual frames. */
    uint32_t *usual_frames; /* Each vertex has a frame without such an edit, or WM_NONE if no frame has one. */
    wm_arena scratch;
    wm_error *err;
} carrier;

static wm_vec3 *positions_in(const carrier *c, uint32_t frame)
{
    return c->positions + (size_t)frame * c->anchoring.vertex_count;
}

static wm_status decode(const carrier *c, uint32_t frame, wm_vec3 *source)
{
    return wm_model_vertices(c->anchoring.import->model, frame, 1, (float *)source, NULL,
                             (size_t)3 * c->anchoring.stored_count, c->err);
}

static wm_status anchor_in(carrier *c, uint32_t frame)
{
    wm_status status = decode(c, frame, c->start);
    if (status == WM_OK && !wm_find_anchors(&c->anchoring, c->start, positions_in(c, frame), c->anchors))
        return wm_out_of_memory(c->err);
    return status;
}

static wm_vec3 offset_of(const carrier *c, uint32_t vertex, uint32_t frame, const wm_vec3 *source)
{
    return wm_subtract(positions_in(c, frame)[vertex], wm_anchor_point(&c->anchors[vertex], source));
}

static bool *own_edits_of(const carrier *c, uint32_t vertex)
{
    return c->own_edits + (size_t)vertex * c->frame_count;
}

static int compare_lengths(const void *left, const void *right)
{
    float a = *(const float *)left;
    float b = *(const float *)right;
    return (a > b) - (a < b);
}

/* Returns the length that the most frames share, and among equals the shortest. A frame that is as it was imported is
 * the best evidence, so it counts three times. */
static float usual_length(const float *sorted, uint32_t count)
{
    float usual = 0;
    uint32_t most_votes = 0;
    for (uint32_t first = 0, end = 0; first < count; first++) {
        while (end < count && sorted[end] - sorted[first] <= SAME_LENGTH)
            end++;
        uint32_t votes = (end - first) * (sorted[first] <= SAME_LENGTH ? 3 : 1);
        if (votes > most_votes) {
            most_votes = votes;
            usual = sorted[first];
        }
    }
    return usual;
}

static bool stands_still(const carrier *c, uint32_t vertex)
{
    for (uint32_t f = 1; f < c->frame_count; f++)
        if (wm_axis_distance(positions_in(c, f)[vertex], positions_in(c, 0)[vertex]) > 0)
            return false;
    return true;
}

static bool is_imported(const wm_anchor *anchor)
{
    return anchor->vertices[0] == anchor->vertices[1] && anchor->vertices[0] == anchor->vertices[2];
}

/* A new vertex that was never carried drifts against its anchor, which must not be taken for many edits. */
static void note_own_edits(carrier *c, uint32_t vertex, const float *lengths, float *sorted)
{
    memcpy(sorted, lengths, c->frame_count * sizeof *sorted);
    qsort(sorted, c->frame_count, sizeof *sorted, compare_lengths);
    float usual = usual_length(sorted, c->frame_count);
    bool *own_edits = own_edits_of(c, vertex);
    uint32_t edit_count = 0;
    for (uint32_t f = 0; f < c->frame_count; f++) {
        own_edits[f] = fabsf(lengths[f] - usual) > SAME_LENGTH;
        edit_count += own_edits[f];
        if (!own_edits[f])
            c->usual_frames[vertex] = f;
    }
    bool is_drift = edit_count > 1 && !is_imported(&c->anchors[vertex]) && 2 * edit_count >= c->frame_count;
    if (edit_count == 0 || is_drift || (!is_imported(&c->anchors[vertex]) && stands_still(c, vertex))) {
        memset(own_edits, 0, c->frame_count * sizeof *own_edits);
        c->usual_frames[vertex] = WM_NONE;
    }
}

/* Anchors are found in frame 0 and then in frame 1, since they mislead in the very frame that was edited. */
static wm_status find_own_edits(carrier *c)
{
    uint32_t vertex_count = c->anchoring.vertex_count;
    float *lengths = WM_NEW(&c->scratch, float, (size_t)vertex_count * c->frame_count);
    float *sorted = WM_NEW(&c->scratch, float, c->frame_count);
    wm_status status = c->scratch.failed ? wm_out_of_memory(c->err) : WM_OK;
    memset(c->usual_frames, 0xff, vertex_count * sizeof *c->usual_frames);
    for (uint32_t anchored = 0; anchored < 2 && status == WM_OK; anchored++) {
        status = anchor_in(c, anchored);
        for (uint32_t f = 0; f < c->frame_count && status == WM_OK; f++) {
            status = decode(c, f, c->now);
            for (uint32_t v = 0; v < vertex_count; v++)
                lengths[(size_t)v * c->frame_count + f] = wm_length(offset_of(c, v, f, c->now));
        }
        for (uint32_t v = 0; v < vertex_count && status == WM_OK; v++)
            if (c->usual_frames[v] == WM_NONE)
                note_own_edits(c, v, lengths + (size_t)v * c->frame_count, sorted);
    }
    return status;
}

static bool has_own_edit(const carrier *c, uint32_t frame)
{
    for (uint32_t v = 0; v < c->anchoring.vertex_count; v++)
        if (own_edits_of(c, v)[frame])
            return true;
    return false;
}

/* The likely frame stands, unless only another shows an edit. */
static uint32_t choose_frame(const carrier *c)
{
    if (has_own_edit(c, c->frame))
        return c->frame;
    for (uint32_t f = 0; f < c->frame_count; f++)
        if (has_own_edit(c, f))
            return f;
    return c->frame;
}

typedef struct placed_vertex {
    wm_vec3 position;
    uint32_t vertex;
} placed_vertex;

static int compare_places(const void *left, const void *right)
{
    wm_vec3 step = wm_subtract(((const placed_vertex *)left)->position, ((const placed_vertex *)right)->position);
    float first = step.x;
    if (first == 0)
        first = step.y;
    if (first == 0)
        first = step.z;
    return (first > 0) - (first < 0);
}

/* Both sides of a seam must turn alike, so the stored vertices at one place all answer to one of them. */
static void find_twins(const carrier *c, placed_vertex *sorted, uint32_t *twins)
{
    uint32_t count = c->anchoring.stored_count;
    for (uint32_t v = 0; v < count; v++)
        sorted[v] = (placed_vertex){c->start[v], v};
    qsort(sorted, count, sizeof *sorted, compare_places);
    for (uint32_t i = 0; i < count; i++) {
        bool repeats = i > 0 && compare_places(&sorted[i], &sorted[i - 1]) == 0;
        twins[sorted[i].vertex] = repeats ? twins[sorted[i - 1].vertex] : sorted[i].vertex;
    }
}

/* The axes run along the triangle's first edge, across it, and out of it. Returns twice its area. */
static float axes_of(const uint32_t *triangle, const wm_vec3 *source, wm_transform *axes)
{
    wm_vec3 along = wm_subtract(source[triangle[1]], source[triangle[0]]);
    wm_vec3 out = wm_cross(along, wm_subtract(source[triangle[2]], source[triangle[0]]));
    *axes = (wm_transform){.axis = {wm_normalise(along), wm_normalise(wm_cross(out, along)), wm_normalise(out)}};
    return wm_length(out);
}

static void add_turn(wm_transform *sum, const wm_transform *turn, float weight)
{
    for (int k = 0; k < 3; k++)
        sum->axis[k] = wm_add(sum->axis[k], wm_scale(turn->axis[k], weight));
}

/* Adds up, at each vertex, how its triangles have turned since the edited frame. Larger ones count for more. */
static void sum_turns(const carrier *c, const uint32_t *twins, wm_transform *turns)
{
    const wm_anchoring *a = &c->anchoring;
    const wm_transform unturned = WM_IDENTITY;
    memset(turns, 0, a->stored_count * sizeof *turns);
    for (const uint32_t *triangle = a->corners; triangle < a->corners + a->corner_count; triangle += 3) {
        wm_transform before, after;
        float area = wm_min(axes_of(triangle, c->start, &before), axes_of(triangle, c->now, &after));
        before = wm_transpose(&before);
        wm_transform turn = area > 0 ? wm_compose(&after, &before) : unturned;
        for (int k = 0; k < 3; k++)
            add_turn(&turns[twins[triangle[k]]], &turn, area + 1e-9f);
    }
}

/* Says how the surface has turned between the edited frame and the one in `now`. */
typedef struct turning {
    uint32_t *twins;
    wm_transform *sums;
} turning;

static wm_status turn_to(carrier *c, uint32_t frame, const turning *turns)
{
    wm_status status = decode(c, frame, c->now);
    if (status == WM_OK)
        sum_turns(c, turns->twins, turns->sums);
    return status;
}

static wm_transform turn_at(const carrier *c, uint32_t vertex, const turning *turns)
{
    const wm_anchor *anchor = &c->anchors[vertex];
    wm_transform turn = {0};
    for (int k = 0; k < 3; k++)
        add_turn(&turn, &turns->sums[turns->twins[anchor->vertices[k]]], anchor->shares[k]);
    return wm_nearest_rotation(&turn);
}

/* Finds what the edited frame adds to each vertex's usual offset. It is zero where the frame has no edit of its own. */
static wm_status measure_edits(carrier *c, const turning *turns, wm_vec3 *edits)
{
    uint32_t turned_to = WM_NONE;
    for (uint32_t f = 0; f < c->frame_count; f++)
        for (uint32_t v = 0; v < c->anchoring.vertex_count; v++) {
            if (c->usual_frames[v] != f || !own_edits_of(c, v)[c->frame])
                continue;
            wm_status status = turned_to == f ? WM_OK : turn_to(c, f, turns);
            if (status != WM_OK)
                return status;
            turned_to = f;
            wm_transform turn = turn_at(c, v, turns);
            wm_transform back = wm_transpose(&turn);
            wm_vec3 usual = wm_rotate(&back, offset_of(c, v, f, c->now));
            edits[v] = wm_subtract(offset_of(c, v, c->frame, c->start), usual);
        }
    return WM_OK;
}

/* In a frame with an edit of its own, the carried edit is added to that one. */
static void carry_vertex(const carrier *c, uint32_t vertex, uint32_t frame, const turning *turns, wm_vec3 edit)
{
    wm_transform turn = turn_at(c, vertex, turns);
    wm_vec3 *position = &positions_in(c, frame)[vertex];
    if (own_edits_of(c, vertex)[frame]) {
        *position = wm_add(*position, wm_rotate(&turn, edit));
        return;
    }
    wm_vec3 offset = wm_rotate(&turn, offset_of(c, vertex, c->frame, c->start));
    *position = wm_add(wm_anchor_point(&c->anchors[vertex], c->now), offset);
}

static wm_status carry(carrier *c, uint32_t *carried_count)
{
    const wm_anchoring *a = &c->anchoring;
    turning turns = {WM_NEW(&c->scratch, uint32_t, a->stored_count),
                     WM_NEW(&c->scratch, wm_transform, a->stored_count)};
    placed_vertex *sorted = WM_NEW(&c->scratch, placed_vertex, a->stored_count);
    uint32_t *carried = WM_NEW(&c->scratch, uint32_t, a->vertex_count);
    wm_vec3 *edits = WM_NEW(&c->scratch, wm_vec3, a->vertex_count);
    c->own_edits = WM_NEW(&c->scratch, bool, (size_t)a->vertex_count * c->frame_count);
    wm_status status = c->scratch.failed ? wm_out_of_memory(c->err) : find_own_edits(c);
    if (status != WM_OK)
        return status;
    c->frame = choose_frame(c);
    status = anchor_in(c, c->frame);
    if (status != WM_OK)
        return status;
    find_twins(c, sorted, turns.twins);
    for (uint32_t v = 0; v < a->vertex_count; v++) {
        bool is_reshaped = !wm_within(offset_of(c, v, c->frame, c->start), WM_SAME_POSITION);
        if (is_reshaped || own_edits_of(c, v)[c->frame])
            carried[(*carried_count)++] = v;
    }
    status = measure_edits(c, &turns, edits);
    for (uint32_t f = 0; f < c->frame_count && status == WM_OK; f++) {
        status = turn_to(c, f, &turns);
        for (uint32_t i = 0; i < *carried_count && f != c->frame; i++)
            carry_vertex(c, carried[i], f, &turns, edits[carried[i]]);
    }
    return status;
}

static wm_status require_carriable(const carrier *c, size_t float_count)
{
    const wm_anchoring *a = &c->anchoring;
    if (a->import->bind || c->frame_count < 2 || a->corner_count == 0)
        return wm_fail(c->err, WM_ERR_ARGUMENT, "only an MD3 or MDC with faces and frames has edits to carry");
    for (size_t end = 0; end < (size_t)2 * a->edge_count; end++)
        if (a->edges[end] >= a->vertex_count)
            return wm_fail(c->err, WM_ERR_ARGUMENT, "an edge names vertex %u of %u", a->edges[end], a->vertex_count);
    wm_status status = wm_require_room(float_count, (size_t)3 * a->vertex_count * c->frame_count, c->err);
    return status == WM_OK ? wm_model_require_frames(a->import->model, c->frame, 1, c->err) : status;
}

wm_status wm_import_carry_edit(const wm_import *import, uint32_t vertex_count, const int32_t *marks,
                               uint32_t edge_count, const uint32_t *edges, float *positions, size_t float_count,
                               uint32_t *frame, uint32_t *carried_count, wm_error *err)
{
    carrier c = {.anchoring = {.import = import,
                               .vertex_count = vertex_count,
                               .edge_count = edge_count,
                               .marks = marks,
                               .edges = edges},
                 .frame_count = import->model->frame_count,
                 .frame = *frame,
                 .positions = (wm_vec3 *)positions,
                 .err = err};
    wm_anchoring_start(&c.anchoring, &c.scratch);
    c.start = WM_NEW(&c.scratch, wm_vec3, c.anchoring.stored_count);
    c.now = WM_NEW(&c.scratch, wm_vec3, c.anchoring.stored_count);
    c.anchors = WM_NEW(&c.scratch, wm_anchor, vertex_count);
    c.usual_frames = WM_NEW(&c.scratch, uint32_t, vertex_count);
    *carried_count = 0;
    wm_status status = c.scratch.failed ? wm_out_of_memory(err) : require_carriable(&c, float_count);
    if (status == WM_OK)
        status = carry(&c, carried_count);
    *frame = c.frame;
    wm_arena_free(&c.scratch);
    return status;
}
