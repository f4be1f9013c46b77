/* Gives each frame the stored name of the imported frame that it really is, wherever it now plays. A frame is
 * recognised by a few vertices and tags that move in the imported model. */
#include "editor/export/vertex/reconcile.h"
#include "geometry/tags.h"

#include <string.h>

enum { MOST_VERTEX_PROBES = 48, MOST_TAG_PROBES = 4 };

/* The cost of the search grows with the square of the frames, so it has an end. */
#define MOST_COMPARISONS (1u << 24)

typedef struct vertex_probe {
    const wm_export_mesh *mesh;
    uint32_t vertex;
    const wm_surface *surface;
    uint32_t stored_vertex;
} vertex_probe;

typedef struct tag_probe {
    uint32_t tag;
    wm_transform *imported; /* This has the tag in each imported frame. */
} tag_probe;

typedef struct recogniser {
    wm_reconciler *r;
    vertex_probe *vertices;
    uint32_t vertex_count, tag_count;
    tag_probe tags[MOST_TAG_PROBES];
    uint32_t comparison_count;
} recogniser;

static bool vertex_moves(const vertex_probe *probe, uint32_t frame_count)
{
    wm_vec3 first = wm_stored_position(probe->surface, 0, probe->stored_vertex);
    for (uint32_t f = 1; f < frame_count; f++)
        if (wm_axis_distance(first, wm_stored_position(probe->surface, f, probe->stored_vertex)) > 0)
            return true;
    return false;
}

/* Lists every imported vertex that moves, and keeps an even spread of them. */
static void choose_vertices(recogniser *self)
{
    const wm_model *source = self->r->source;
    for (uint32_t s = 0; s < self->r->model->surface_count; s++) {
        const wm_surface_plan *plan = &self->r->plans[s];
        for (const wm_planned_vertex *vertex = plan->vertices; vertex < plan->vertices + plan->vertex_count; vertex++) {
            if (vertex->source_surface == WM_NONE)
                continue;
            vertex_probe probe = {plan->mesh, vertex->vertex, &source->surfaces[vertex->source_surface],
                                  vertex->source_vertex};
            if (vertex_moves(&probe, source->frame_count))
                WM_APPEND(&self->r->scratch, self->vertices, self->vertex_count, probe);
        }
    }
    if (self->vertex_count <= MOST_VERTEX_PROBES)
        return;
    for (size_t i = 0; i < MOST_VERTEX_PROBES; i++)
        self->vertices[i] = self->vertices[i * self->vertex_count / MOST_VERTEX_PROBES];
    self->vertex_count = MOST_VERTEX_PROBES;
}

static bool is_same_tag(const wm_transform *a, const wm_transform *b)
{
    return wm_axis_distance(a->origin, b->origin) <= WM_SAME_POSITION && wm_axes_angle(a, b) <= WM_SAME_AXES;
}

static void choose_tags(recogniser *self)
{
    wm_reconciler *r = self->r;
    wm_decoder decoder = wm_decoder_make(r->source, &r->scratch);
    for (uint32_t t = 0; t < r->exporting->tag_count && self->tag_count < MOST_TAG_PROBES; t++) {
        uint32_t source_tag = r->exporting->tags[t].source_tag;
        if (source_tag == WM_NONE)
            continue;
        wm_transform *imported = WM_NEW(&r->scratch, wm_transform, r->source->frame_count);
        bool moves = false;
        for (uint32_t f = 0; f < r->source->frame_count && !r->scratch.failed; f++) {
            wm_transform stored = wm_decode_tag(&decoder, source_tag, f);
            imported[f] = wm_nearest_rotation(&stored);
            moves |= !is_same_tag(&imported[f], &imported[0]);
        }
        if (moves)
            self->tags[self->tag_count++] = (tag_probe){t, imported};
    }
}

/* Counting stops at `most`. */
static uint32_t count_misses(const recogniser *self, uint32_t frame, uint32_t source_frame, uint32_t most)
{
    uint32_t misses = 0;
    for (uint32_t i = 0; i < self->vertex_count && misses < most; i++) {
        const vertex_probe *probe = &self->vertices[i];
        wm_vec3 stored = wm_stored_position(probe->surface, source_frame, probe->stored_vertex);
        misses += wm_axis_distance(probe->mesh->samples[frame].positions[probe->vertex], stored) > WM_SAME_POSITION;
    }
    for (uint32_t i = 0; i < self->tag_count && misses < most; i++) {
        const tag_probe *probe = &self->tags[i];
        misses += !is_same_tag(&self->r->exporting->frames[frame].tags[probe->tag], &probe->imported[source_frame]);
    }
    return misses;
}

/* Returns the imported frame, or WM_NONE. Up to a quarter of the probes may have been edited. Of several frames that
 * look alike, the first from `likely` onwards wins. */
static uint32_t recognise(recogniser *self, uint32_t frame, uint32_t likely)
{
    uint32_t frame_count = self->r->source->frame_count;
    uint32_t fewest = (self->vertex_count + self->tag_count) / 4 + 1;
    uint32_t best = WM_NONE;
    for (uint32_t i = 0; i < frame_count && fewest > 0; i++) {
        if (i > 0 && self->comparison_count++ >= MOST_COMPARISONS)
            break;
        uint32_t candidate = (likely + i) % frame_count;
        uint32_t misses = count_misses(self, frame, candidate, fewest);
        if (misses < fewest) {
            fewest = misses;
            best = candidate;
        }
    }
    return best;
}

static int64_t number_of(const wm_reconciler *r, uint32_t frame)
{
    return r->exporting->frames[frame].number;
}

/* Returns the frame that was imported `delay` frames before this one plays, or WM_NONE. */
static uint32_t frame_at_delay(const wm_reconciler *r, uint32_t frame, int64_t delay)
{
    int64_t source_frame = number_of(r, frame) - delay;
    return source_frame >= 0 && source_frame < r->source->frame_count ? (uint32_t)source_frame : WM_NONE;
}

static void recognise_all(recogniser *self, uint32_t *identities)
{
    const wm_reconciler *r = self->r;
    int64_t delay = 0;
    for (uint32_t f = 0; f < r->model->frame_count; f++) {
        uint32_t likely = frame_at_delay(r, f, delay);
        bool is_held = f > 0 && identities[f - 1] != WM_NONE && count_misses(self, f, identities[f - 1], 1) == 0;
        bool is_as_likely = likely != WM_NONE && count_misses(self, f, likely, 1) == 0;
        if (is_held && !is_as_likely)
            identities[f] = identities[f - 1];
        else
            identities[f] = recognise(self, f, likely == WM_NONE ? r->exporting->frames[f].source_frame : likely);
        if (identities[f] != WM_NONE)
            delay = number_of(r, f) - identities[f];
    }
}

/* Frames that look like no imported one were reshaped in place if the frames on both sides have the same delay.
 * Otherwise some of them are new, and nothing says which. */
static void identify_reshaped(const wm_reconciler *r, uint32_t *identities)
{
    uint32_t count = r->model->frame_count;
    int64_t delay = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && identities[end] == WM_NONE;)
            end++;
        int64_t next_delay = end < count ? number_of(r, end) - identities[end] : delay;
        bool in_place = next_delay == delay && (end < count || frame_at_delay(r, count - 1, delay) != WM_NONE);
        for (uint32_t f = first; f < end && in_place; f++)
            identities[f] = frame_at_delay(r, f, delay);
        delay = next_delay;
    }
}

static bool has_names(const wm_model *model)
{
    static const char blank[sizeof model->frames->name];
    for (uint32_t f = 0; f < model->frame_count; f++)
        if (memcmp(model->frames[f].name, blank, sizeof blank) != 0)
            return true;
    return false;
}

/* A frame that only repeats the one before it is new, and so has no name. */
static void copy_names(const wm_reconciler *r, const uint32_t *identities)
{
    for (uint32_t f = 0; f < r->model->frame_count; f++) {
        wm_frame *frame = &r->model->frames[f];
        bool is_new = identities[f] == WM_NONE || (f > 0 && identities[f] == identities[f - 1]);
        if (!is_new)
            memcpy(frame->name, r->source->frames[identities[f]].name, sizeof frame->name);
    }
}

wm_status wm_name_frames(wm_reconciler *r)
{
    if (!r->source || !has_names(r->source))
        return WM_OK;
    recogniser self = {.r = r};
    uint32_t *identities = WM_NEW(&r->scratch, uint32_t, r->model->frame_count);
    choose_vertices(&self);
    choose_tags(&self);
    if (r->scratch.failed)
        return wm_out_of_memory(r->err);
    if (self.vertex_count + self.tag_count > 0) {
        recognise_all(&self, identities);
        identify_reshaped(r, identities);
    } else {
        for (uint32_t f = 0; f < r->model->frame_count; f++)
            identities[f] = frame_at_delay(r, f, 0);
    }
    copy_names(r, identities);
    if (!has_names(r->model) && r->model->frame_count > r->source->frame_count)
        wm_warn(&r->model->warnings, "frames were added and no frame is as it was imported, so the frames' names were "
                                     "left out; export and import again between reshaping and adding frames");
    return WM_OK;
}
