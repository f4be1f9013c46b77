/* Decides which vertices and triangles an editor gets. */
#include "editor/import/import.h"

#include "geometry/decode.h"
#include "geometry/skeleton/bind.h"
#include "geometry/skeleton/t_pose.h"

#include <stdlib.h>
#include <string.h>

typedef struct fingerprint {
    uint64_t hash;
    uint32_t vertex;
} fingerprint;

static uint64_t mix(uint64_t hash, float value)
{
    uint32_t bits;
    value += 0.0f; /* This turns -0 into 0. */
    memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits) * 0x9e3779b97f4a7c15u + 1;
    return hash ^ hash >> 29;
}

static uint64_t mix_point(uint64_t hash, wm_vec3 point)
{
    return mix(mix(mix(hash, point.x), point.y), point.z);
}

/* Vertices that coincide in every frame get the same hash. It is made of their weights in any order, or of their place
 * in each frame. */
static void hash_motion(const wm_surface *surface, uint32_t frame_count, fingerprint *prints)
{
    for (uint32_t v = 0; surface->weighted && v < surface->vertex_count; v++) {
        const wm_weight *weight = surface->weights + surface->weighted[v].first_weight;
        for (uint32_t w = 0; w < surface->weighted[v].weight_count; w++, weight++)
            prints[v].hash += mix_point(mix((uint64_t)weight->bone << 32, weight->weight), weight->offset);
    }
    for (uint32_t f = 0; !surface->weighted && f < frame_count; f++) {
        const wm_packed_vertex *base = wm_frame_base(surface, f);
        const wm_delta *delta = wm_frame_delta(surface, f);
        for (uint32_t v = 0; v < surface->vertex_count; v++)
            prints[v].hash = mix_point(prints[v].hash, wm_decode_position(&base[v], delta ? &delta[v] : NULL));
    }
}

static int compare_fingerprints(const void *left, const void *right)
{
    const fingerprint *a = left;
    const fingerprint *b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static void number_vertices(wm_imported_surface *surface, uint32_t frame_count, bool weld, fingerprint *prints)
{
    uint32_t count = surface->stored->vertex_count;
    uint32_t *firsts = surface->main_vertices;
    for (uint32_t v = 0; v < count; v++)
        prints[v].vertex = firsts[v] = v;
    if (weld) {
        hash_motion(surface->stored, frame_count, prints);
        qsort(prints, count, sizeof *prints, compare_fingerprints);
        for (uint32_t i = 1; i < count; i++)
            if (prints[i].hash == prints[i - 1].hash)
                firsts[prints[i].vertex] = firsts[prints[i - 1].vertex];
    }
    for (uint32_t v = 0; v < count; v++) {
        bool is_first = firsts[v] == v;
        surface->main_vertices[v] = is_first ? surface->vertex_count : surface->main_vertices[firsts[v]];
        if (is_first)
            surface->stored_vertices[surface->vertex_count++] = v;
    }
}

static void put_in_order(uint32_t *low, uint32_t *high)
{
    if (*low <= *high)
        return;
    uint32_t larger = *low;
    *low = *high;
    *high = larger;
}

static wm_triangle_key key_of(uint32_t a, uint32_t b, uint32_t c, uint32_t triangle)
{
    wm_triangle_key key = {{a, b, c}, triangle};
    put_in_order(&key.vertices[0], &key.vertices[1]);
    put_in_order(&key.vertices[1], &key.vertices[2]);
    put_in_order(&key.vertices[0], &key.vertices[1]);
    return key;
}

static int compare_vertices(const void *left, const void *right)
{
    const wm_triangle_key *a = left;
    const wm_triangle_key *b = right;
    for (int k = 0; k < 3; k++)
        if (a->vertices[k] != b->vertices[k])
            return a->vertices[k] < b->vertices[k] ? -1 : 1;
    return 0;
}

static int compare_keys(const void *left, const void *right)
{
    const wm_triangle_key *a = left;
    const wm_triangle_key *b = right;
    int order = compare_vertices(a, b);
    return order ? order : (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static void sort_keys(wm_imported_surface *surface)
{
    const uint32_t *corner = surface->corners;
    for (uint32_t t = 0; t < surface->stored->triangle_count; t++, corner += 3)
        surface->keys[t] = key_of(corner[0], corner[1], corner[2], t);
    qsort(surface->keys, surface->stored->triangle_count, sizeof *surface->keys, compare_keys);
}

/* Blender deletes, or crashes on, a triangle that repeats a vertex or has the same three as another. */
static void number_corners(wm_imported_surface *surface, bool *set_apart)
{
    uint32_t triangle_count = surface->stored->triangle_count;
    for (uint32_t c = 0; c < 3 * triangle_count; c++)
        surface->corners[c] = surface->main_vertices[wm_stored_vertex_at(surface, c)];
    sort_keys(surface);
    for (uint32_t i = 0; i < triangle_count; i++) {
        const wm_triangle_key *key = &surface->keys[i];
        set_apart[key->triangle] = key->vertices[0] == key->vertices[1] || key->vertices[1] == key->vertices[2] ||
                                   (i > 0 && compare_vertices(key, key - 1) == 0);
    }
    for (uint32_t c = 0; c < 3 * triangle_count; c++)
        if (set_apart[c / 3]) {
            surface->corners[c] = surface->vertex_count;
            surface->stored_vertices[surface->vertex_count++] = wm_stored_vertex_at(surface, c);
        }
    sort_keys(surface);
}

static bool import_surface(wm_import *import, uint32_t index, bool weld)
{
    const wm_surface *stored = &import->model->surfaces[index];
    uint32_t corner_count = 3 * stored->triangle_count;
    wm_arena *arena = &import->arena;
    wm_arena scratch = {0};
    wm_imported_surface *surface = &import->surfaces[index];
    *surface = (wm_imported_surface){
        .stored = stored,
        .first_vertex = import->vertex_count,
        .stored_vertices = WM_NEW(arena, uint32_t, (size_t)stored->vertex_count + corner_count),
        .main_vertices = WM_NEW(arena, uint32_t, stored->vertex_count),
        .corners = WM_NEW(arena, uint32_t, corner_count),
        .keys = WM_NEW(arena, wm_triangle_key, stored->triangle_count),
    };
    fingerprint *prints = WM_NEW(&scratch, fingerprint, stored->vertex_count);
    bool *set_apart = WM_NEW(&scratch, bool, stored->triangle_count);
    bool ready = !arena->failed && !scratch.failed;
    if (ready) {
        number_vertices(surface, import->model->frame_count, weld, prints);
        number_corners(surface, set_apart);
        surface->adjacency = wm_adjacency_make(surface->corners, corner_count, surface->vertex_count, arena);
        import->vertex_count += surface->vertex_count;
    }
    wm_arena_free(&scratch);
    return ready && !arena->failed;
}

static wm_status fill(wm_import *import, bool weld, wm_error *err)
{
    const wm_model *model = import->model;
    import->surfaces = WM_NEW(&import->arena, wm_imported_surface, model->surface_count);
    if (model->skeleton.bone_count > 0)
        import->bind = WM_NEW(&import->arena, wm_transform, model->skeleton.bone_count);
    if (import->arena.failed)
        return wm_out_of_memory(err);
    for (uint32_t s = 0; s < model->surface_count; s++)
        if (!import_surface(import, s, weld))
            return wm_out_of_memory(err);
    if (import->bind)
        return WM_OK;
    /* An editor holds every vertex in every frame, those of the triangles that were set apart too. */
    uint64_t vertex_frames = (uint64_t)import->vertex_count * model->frame_count;
    if (vertex_frames <= WM_MAX_VERTEX_FRAMES)
        return WM_OK;
    return wm_fail(err, WM_ERR_LIMIT,
                   "with those of its repeated triangles, the model has %llu vertices over all its frames, and the "
                   "limit is %u; convert a range of its frames, and import that",
                   (unsigned long long)vertex_frames, WM_MAX_VERTEX_FRAMES);
}

/* This leaves the rest pose to be filled in. */
static wm_status create(const wm_model *model, uint32_t weld, wm_import **import, wm_error *err)
{
    *import = NULL;
    wm_status status = wm_model_require_frames(model, 0, 1, err);
    if (status != WM_OK)
        return status;
    wm_import *made = calloc(1, sizeof *made);
    if (!made)
        return wm_out_of_memory(err);
    made->model = model;
    status = fill(made, weld != 0, err);
    if (status == WM_OK)
        *import = made;
    else
        wm_import_free(made);
    return status;
}

static wm_status find_rest_pose(const wm_import *import, wm_error *err)
{
    switch (import->rest) {
    case WM_REST_FIRST_FRAME:
        return wm_first_frame_bind_pose(import->model, import->bind, err);
    case WM_REST_BIND:
        return wm_neutral_bind_pose(import->model, import->bind, err);
    case WM_REST_T_POSE:
        return wm_t_pose(import->model, import->bind, err);
    default:
        return wm_fail(err, WM_ERR_ARGUMENT, "%u is not a rest pose", import->rest);
    }
}

wm_status wm_import_create_in_pose(const wm_model *model, uint32_t weld, wm_rest rest, wm_import **import,
                                   wm_error *err)
{
    wm_status status = create(model, weld, import, err);
    if (!*import || !(*import)->bind)
        return status;
    (*import)->rest = rest;
    status = find_rest_pose(*import, err);
    if (status != WM_OK) {
        wm_import_free(*import);
        *import = NULL;
    }
    return status;
}

wm_status wm_import_create(const wm_model *model, uint32_t weld, wm_import **import, wm_error *err)
{
    return wm_import_create_in_pose(model, weld, WM_REST_FIRST_FRAME, import, err);
}

static wm_status require_pose(const wm_model *model, uint32_t bone_count, const wm_transform *pose, wm_error *err)
{
    if (bone_count != model->skeleton.bone_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "the model has %u bones, and its rest pose has %u",
                       model->skeleton.bone_count, bone_count);
    for (uint32_t b = 0; b < bone_count; b++)
        if (!wm_transform_within(&pose[b], 1e3f * WM_LARGEST_VALUE) || !(fabsf(wm_determinant(&pose[b]) - 1) < 0.01f))
            return wm_fail(err, WM_ERR_ARGUMENT, "bone \"%s\" is scaled or at no usable place in the rest pose",
                           model->skeleton.bones[b].name.text);
    return WM_OK;
}

wm_status wm_import_restore(const wm_model *model, uint32_t weld, uint32_t bone_count, const float *pose,
                            wm_import **import, wm_error *err)
{
    *import = NULL;
    wm_status status = require_pose(model, bone_count, (const wm_transform *)pose, err);
    if (status == WM_OK)
        status = create(model, weld, import, err);
    if (*import && bone_count > 0)
        memcpy((*import)->bind, pose, bone_count * sizeof(wm_transform));
    return status;
}

void wm_import_free(wm_import *import)
{
    if (import)
        wm_arena_free(&import->arena);
    free(import);
}

uint32_t wm_import_find_triangle(const wm_imported_surface *surface, uint32_t a, uint32_t b, uint32_t c)
{
    wm_triangle_key wanted = key_of(a, b, c, 0);
    const wm_triangle_key *key =
        bsearch(&wanted, surface->keys, surface->stored->triangle_count, sizeof wanted, compare_vertices);
    for (uint32_t k = 0; key && k < 3; k++) {
        uint32_t corner = 3 * key->triangle + k;
        if (surface->corners[corner] == a && surface->corners[wm_next_corner(corner, 1)] == b)
            return corner;
    }
    return WM_NONE;
}

uint32_t wm_import_surface_of(const wm_import *import, uint32_t vertex)
{
    uint32_t low = 0;
    uint32_t high = import->model->surface_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (import->surfaces[middle].first_vertex <= vertex)
            low = middle;
        else
            high = middle;
    }
    return low;
}
