#include "geometry/split.h"

#include "base/sort.h"
#include "geometry/adjacency.h"

#include <string.h>

typedef struct splitter {
    const wm_surface *whole;
    wm_engine engine;
    wm_adjacency adjacency;
    bool *taken;        /* This is true for each triangle that is in a piece already. */
    uint32_t next_seed; /* Every triangle before this one is taken. */
    uint32_t *slots;    /* This has each vertex's place in `vertices`, or WM_NONE. */
    uint32_t *vertices; /* This and the next belong to the piece that is being grown. */
    uint32_t *triangles;
    uint32_t vertex_count, triangle_count;
} splitter;

static bool fits(uint32_t vertex_count, uint32_t triangle_count, wm_engine engine)
{
    return engine == WM_NONE ||
           (vertex_count <= wm_engine_max_vertices(engine) && triangle_count <= wm_engine_max_triangles(engine));
}

wm_engine wm_engine_to_fit(wm_engine named, const wm_surface *original)
{
    if (named != WM_ENGINE_ANY || !original)
        return named;
    wm_engine strictest = WM_NONE;
    for (wm_engine engine = 0; engine < wm_engine_count(); engine++) {
        bool is_stricter = strictest == WM_NONE || wm_engine_max_vertices(engine) < wm_engine_max_vertices(strictest);
        if (is_stricter && fits(original->vertex_count, original->triangle_count, engine))
            strictest = engine;
    }
    return strictest;
}

static bool take(splitter *s, uint32_t triangle)
{
    const uint32_t *corners = s->whole->triangles + (size_t)3 * triangle;
    uint32_t new_count = 0;
    for (int k = 0; k < 3; k++)
        new_count += s->slots[corners[k]] == WM_NONE;
    if (s->taken[triangle] || !fits(s->vertex_count + new_count, s->triangle_count + 1, s->engine))
        return false;
    for (int k = 0; k < 3; k++)
        if (s->slots[corners[k]] == WM_NONE) {
            s->slots[corners[k]] = s->vertex_count;
            s->vertices[s->vertex_count++] = corners[k];
        }
    s->taken[triangle] = true;
    s->triangles[s->triangle_count++] = triangle;
    return true;
}

static bool take_seed(splitter *s)
{
    while (s->next_seed < s->whole->triangle_count && s->taken[s->next_seed])
        s->next_seed++;
    return s->next_seed < s->whole->triangle_count && take(s, s->next_seed);
}

/* Growing breadth first makes a round piece, whose short border duplicates few vertices. Returns false when no triangle
 * is left. */
static bool grow_piece(splitter *s)
{
    for (uint32_t v = 0; v < s->vertex_count; v++)
        s->slots[s->vertices[v]] = WM_NONE;
    s->vertex_count = s->triangle_count = 0;
    for (uint32_t done = 0; done < s->vertex_count || take_seed(s); done++) {
        uint32_t vertex = s->vertices[done];
        for (uint32_t i = s->adjacency.starts[vertex]; i < s->adjacency.starts[vertex + 1]; i++)
            take(s, s->adjacency.corners[i] / 3);
    }
    /* Translucent triangles are drawn in order, so a piece keeps the order of the whole. */
    wm_sort_indices(s->triangles, s->triangle_count);
    wm_sort_indices(s->vertices, s->vertex_count);
    for (uint32_t v = 0; v < s->vertex_count; v++)
        s->slots[s->vertices[v]] = v;
    return s->triangle_count > 0;
}

/* Copies the piece's vertices from each of `record_count` records of the whole surface. */
static void *gather(const splitter *s, const void *records, uint32_t record_count, size_t item_size, wm_arena *arena)
{
    uint8_t *gathered = records ? wm_arena_allocate(arena, (size_t)record_count * s->vertex_count, item_size) : NULL;
    for (size_t r = 0; gathered && r < record_count; r++)
        for (size_t v = 0; v < s->vertex_count; v++)
            memcpy(gathered + (r * s->vertex_count + v) * item_size,
                   (const uint8_t *)records + (r * s->whole->vertex_count + s->vertices[v]) * item_size, item_size);
    return gathered;
}

static void gather_weights(wm_surface *piece, const wm_weight *weights, wm_arena *arena)
{
    piece->weight_count = 0;
    for (uint32_t v = 0; v < piece->vertex_count; v++)
        piece->weight_count += piece->weighted[v].weight_count;
    piece->weights = WM_NEW(arena, wm_weight, piece->weight_count);
    for (uint32_t v = 0, first = 0; piece->weights && v < piece->vertex_count; v++) {
        wm_weighted_vertex *vertex = &piece->weighted[v];
        memcpy(piece->weights + first, weights + vertex->first_weight, vertex->weight_count * sizeof *weights);
        vertex->first_weight = first;
        first += vertex->weight_count;
    }
}

static wm_surface cut_piece(const splitter *s, wm_arena *arena)
{
    const wm_surface *whole = s->whole;
    wm_surface piece = *whole;
    piece.vertex_count = s->vertex_count;
    piece.triangle_count = s->triangle_count;
    piece.uvs = gather(s, whole->uvs, 1, sizeof(wm_uv), arena);
    piece.bases = gather(s, whole->bases, whole->base_count, sizeof(wm_packed_vertex), arena);
    piece.deltas = gather(s, whole->deltas, whole->delta_count, sizeof(wm_delta), arena);
    piece.weighted = gather(s, whole->weighted, 1, sizeof(wm_weighted_vertex), arena);
    if (piece.weighted)
        gather_weights(&piece, whole->weights, arena);
    piece.collapse_map = piece.references = NULL;
    piece.reference_count = 0;
    piece.triangles = WM_NEW(arena, uint32_t, (size_t)3 * s->triangle_count);
    for (uint32_t c = 0; piece.triangles && c < 3 * s->triangle_count; c++)
        piece.triangles[c] = s->slots[whole->triangles[3 * s->triangles[c / 3] + c % 3]];
    return piece;
}

static void append(wm_model *model, const wm_surface *surface)
{
    wm_surface *surfaces = wm_arena_grow(&model->arena, model->surfaces, model->surface_count, sizeof *surfaces);
    if (surfaces) {
        model->surfaces = surfaces;
        surfaces[model->surface_count++] = *surface;
    }
}

static bool append_pieces(wm_model *model, const wm_surface *whole, wm_engine engine)
{
    wm_arena scratch = {0};
    splitter s = {
        .whole = whole,
        .engine = engine,
        .adjacency = wm_adjacency_make(whole->triangles, 3 * whole->triangle_count, whole->vertex_count, &scratch),
        .taken = WM_NEW(&scratch, bool, whole->triangle_count),
        .slots = WM_NEW(&scratch, uint32_t, whole->vertex_count),
        .vertices = WM_NEW(&scratch, uint32_t, whole->vertex_count),
        .triangles = WM_NEW(&scratch, uint32_t, whole->triangle_count),
    };
    bool ready = !scratch.failed;
    if (ready) {
        memset(s.slots, 0xff, whole->vertex_count * sizeof *s.slots);
        uint32_t piece_count = 0;
        for (; grow_piece(&s); piece_count++) {
            wm_surface piece = cut_piece(&s, &model->arena);
            append(model, &piece);
        }
        wm_warn(&model->warnings, "surface \"%s\" has %u vertices and %u triangles, and was split into %u to fit %s",
                whole->name.text, whole->vertex_count, whole->triangle_count, piece_count, wm_rules_of(engine)->title);
    }
    wm_arena_free(&scratch);
    return ready;
}

wm_status wm_split_surfaces(wm_model *model, const wm_engine *engines, wm_error *err)
{
    const wm_surface *wholes = model->surfaces;
    uint32_t whole_count = model->surface_count;
    model->surfaces = NULL;
    model->surface_count = 0;
    for (uint32_t s = 0; s < whole_count; s++) {
        if (fits(wholes[s].vertex_count, wholes[s].triangle_count, engines[s]))
            append(model, &wholes[s]);
        else if (!append_pieces(model, &wholes[s], engines[s]))
            return wm_out_of_memory(err);
    }
    return model->arena.failed ? wm_out_of_memory(err) : wm_model_require_limits(model, err);
}
