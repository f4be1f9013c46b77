/* An import is a model as an editor holds it. A mark is one more than an imported vertex's number, counted through all
 * surfaces. Saved scenes keep marks, so the numbering must never change. */
#ifndef WM_IMPORT_H
#define WM_IMPORT_H

#include "geometry/adjacency.h"
#include "geometry/decode.h"

typedef struct wm_triangle_key {
    uint32_t vertices[3]; /* These are in ascending order. */
    uint32_t triangle;
} wm_triangle_key;

/* "Stored" vertices are the file's; the others are the editor's. Corners are in the editor's order. */
typedef struct wm_imported_surface {
    const wm_surface *stored;
    uint32_t first_vertex, vertex_count;
    uint32_t *stored_vertices; /* Each vertex has the first stored one that it stands for. */
    /* Each stored vertex has the vertex that stands for it, outside the triangles that were set apart. */
    uint32_t *main_vertices;
    uint32_t *corners; /* Each corner has its vertex. */
    wm_adjacency adjacency;
    wm_triangle_key *keys; /* These are sorted. */
} wm_imported_surface;

struct wm_import {
    wm_arena arena;
    const wm_model *model;
    wm_imported_surface *surfaces;
    uint32_t vertex_count;
    wm_transform *bind; /* Each bone has its transform at rest. This is NULL without a skeleton. */
    wm_rest rest;       /* This says how those were found, unless the caller gave them. */
};

/* Converts between clockwise and counter-clockwise, either way. */
static inline uint32_t wm_flip_corner(uint32_t corner)
{
    return corner - corner % 3 + (3 - corner % 3) % 3;
}

/* Converts between a top-left and a bottom-left origin, either way. Doing it twice does not give the same float
 * back. */
static inline wm_uv wm_flip_uv(wm_uv uv)
{
    return (wm_uv){uv.s, 1 - uv.t};
}

static inline uint32_t wm_stored_vertex_at(const wm_imported_surface *surface, uint32_t corner)
{
    return surface->stored->triangles[wm_flip_corner(corner)];
}

/* Returns the corner at `a` of the triangle that runs a, b, c, or WM_NONE. */
uint32_t wm_import_find_triangle(const wm_imported_surface *surface, uint32_t a, uint32_t b, uint32_t c);
/* Returns the surface that holds an imported vertex. */
uint32_t wm_import_surface_of(const wm_import *import, uint32_t vertex);

/* This and the next decode one stored vertex of an MD3 or MDC in one frame. */
static inline wm_vec3 wm_stored_position(const wm_surface *surface, uint32_t frame, uint32_t vertex)
{
    const wm_delta *delta = wm_frame_delta(surface, frame);
    return wm_decode_position(wm_frame_base(surface, frame) + vertex, delta ? delta + vertex : NULL);
}

static inline wm_vec3 wm_stored_normal(const wm_model *model, const wm_surface *surface, uint32_t frame,
                                       uint32_t vertex)
{
    const wm_delta *delta = wm_frame_delta(surface, frame);
    if (delta)
        return model->normal_tables.mdc[delta[vertex].normal];
    return wm_normalise(wm_unpack_normal(&model->normal_tables, wm_frame_base(surface, frame)[vertex]));
}

/* These decode one stored vertex in the rest pose. */
wm_vec3 wm_rest_position(const wm_import *import, const wm_surface *surface, uint32_t vertex);
wm_vec3 wm_rest_normal(const wm_import *import, const wm_surface *surface, uint32_t vertex);

/* Stores one frame of seven curves. `first` is its place in the first curve. `turn` is the previous frame's, and is
 * updated. */
void wm_store_curve_values(const wm_transform *rigid, wm_quaternion *turn, float *first, size_t frame_count);

#endif
