#include "geometry/lod/samples.h"

/* A texture that slides counts for this share of a shape that moves as far. Both distances are squared. */
#define TEXTURE_COST 0.2f
/* This share of a move's squared length counts as error, so that a flat area thins out evenly. With much more, a
 * long move along a plane would lose to cutting off a corner. */
#define LENGTH_COST 1e-6f

/* There is a sample in the middle of each triangle, and one at each vertex. */
typedef struct wm_sample {
    wm_spot spot;
    wm_vec3 position;
    wm_uv uv;
    float area; /* It stands for this much of the full mesh. */
    uint32_t facet;
    uint32_t next;
} wm_sample;

/* A patch is the triangles that a fan's samples may land on after a move. The fan's own come first. */
typedef struct patch {
    uint32_t target;
    uint32_t count, own_count;
    uint32_t triangles[2 * WM_LARGEST_FAN];
    wm_facet facets[2 * WM_LARGEST_FAN];
} patch;

typedef struct landing {
    uint32_t triangle; /* This is WM_NONE if a whole piece of the mesh shrinks to the target and goes. */
    wm_spot spot;
    float slide; /* This is the squared distance to where the sample's part of the texture now is. */
} landing;

/* ---- Landing on a patch ---- */

static void add_to_patch(const wm_samples *samples, patch *left, uint32_t corner, uint32_t vertex)
{
    const uint32_t *corners = samples->mesh->corner_vertices;
    const uint32_t vertices[] = {vertex, corners[wm_next_corner(corner, 1)], corners[wm_next_corner(corner, 2)]};
    left->triangles[left->count] = corner / 3;
    left->facets[left->count++] = wm_facet_make(samples->full, vertices);
}

static bool borders_on(const wm_lod_mesh *mesh, uint32_t corner, const wm_point_fan *fan)
{
    return wm_corner_survives(mesh, corner, fan->point) &&
           (wm_fan_reaches(fan, wm_point_at(mesh, corner, 1)) || wm_fan_reaches(fan, wm_point_at(mesh, corner, 2)));
}

static void make_patch(const wm_samples *samples, const wm_point_fan *fan, uint32_t target, patch *left)
{
    wm_lod_mesh *mesh = samples->mesh;
    left->target = target;
    left->count = 0;
    for (const uint32_t *corner = fan->corners; corner < fan->corners + fan->count; corner++)
        if (wm_corner_survives(mesh, *corner, target))
            add_to_patch(samples, left, *corner, wm_vertex_across(mesh, fan, mesh->corner_vertices[*corner], target));
    left->own_count = left->count;
    if (mesh->points[target].triangle_count > WM_LARGEST_FAN)
        return;
    wm_point_fan beyond;
    wm_gather_fan(mesh, target, &beyond);
    for (const uint32_t *corner = beyond.corners; corner < beyond.corners + beyond.count; corner++)
        if (borders_on(mesh, *corner, fan))
            add_to_patch(samples, left, *corner, mesh->corner_vertices[*corner]);
}

/* Returns the squared distance on the model that the two UVs stand for. */
static float texture_gap(const wm_samples *samples, const wm_sample *sample, const wm_spot *spot)
{
    uint32_t surface = samples->full->vertices[sample->spot.vertices[0]].surface;
    if (samples->full->vertices[spot->vertices[0]].surface != surface)
        return INFINITY;
    wm_uv uv = wm_spot_uv(samples->full, spot);
    wm_vec3 step = {uv.s - sample->uv.s, uv.t - sample->uv.t, 0};
    return wm_dot(step, step) * samples->texture_scales[surface];
}

static landing land(const wm_samples *samples, const wm_sample *sample, const patch *left)
{
    uint32_t target = left->target;
    landing landed = {.triangle = WM_NONE,
                      .spot = {{target, target, target}, {1, 0, 0}},
                      .slide = wm_distance_squared(sample->position, samples->full->vertices[target].position)};
    float least = INFINITY;
    for (uint32_t i = 0; i < left->count; i++) {
        wm_spot spot;
        float square = wm_nearest_spot(&left->facets[i], sample->position, &spot);
        if (square < least) {
            least = square;
            landed.triangle = left->triangles[i];
            landed.spot = spot;
        }
        if (square < landed.slide) /* Beside a seam, the texture may be on another triangle than the nearest. */
            landed.slide = wm_min(square + texture_gap(samples, sample, &spot), landed.slide);
    }
    return landed;
}

/* ---- Measuring back to the full mesh ---- */

static void list_sources(wm_samples *samples, const wm_point_fan *fan)
{
    while (samples->source_count > 0)
        samples->is_source[samples->sources[--samples->source_count]] = false;
    for (uint32_t i = 0; i < fan->count; i++)
        for (uint32_t s = samples->lists[fan->corners[i] / 3]; s != WM_NONE; s = samples->items[s].next) {
            uint32_t facet = samples->items[s].facet;
            if (!samples->is_source[facet])
                samples->sources[samples->source_count++] = facet;
            samples->is_source[facet] = true;
        }
}

static float gap_to_sources(const wm_samples *samples, const wm_spot *spot)
{
    wm_vec3 position = wm_spot_position(samples->full, spot);
    wm_spot nearest = *spot;
    float least = INFINITY;
    for (uint32_t i = 0; i < samples->source_count; i++) {
        wm_spot found;
        float square = wm_nearest_spot(&samples->facets[samples->sources[i]], position, &found);
        if (square < least) {
            least = square;
            nearest = found;
        }
    }
    return wm_gap_between(samples->full, spot, &nearest).worst;
}

/* A new edge that bridges a hollow may be near to every sample, and yet far from the full mesh in its middle. */
static float gap_of_new_edges(wm_samples *samples, const wm_point_fan *fan, const patch *left)
{
    list_sources(samples, fan);
    float worst = 0;
    for (uint32_t i = 0; i < left->own_count; i++) {
        const uint32_t *v = left->facets[i].vertices;
        worst = wm_max(worst, gap_to_sources(samples, &(wm_spot){{v[0], v[1], v[2]}, {0.5f, 0.5f, 0}}));
        worst = wm_max(worst, gap_to_sources(samples, &(wm_spot){{v[0], v[1], v[2]}, {0.5f, 0, 0.5f}}));
    }
    return worst;
}

/* ---- Moves ---- */

/* The cost is the squared error summed over the fan's area. Its worst error is added as if it covered a triangle of the
 * usual size, which keeps thin tips. */
float wm_move_cost(wm_samples *samples, const wm_point_fan *fan, uint32_t target, float enough, float largest_error)
{
    const wm_lod_vertex *vertices = samples->full->vertices;
    float length = wm_distance_squared(vertices[fan->point].position, vertices[target].position);
    float sum = LENGTH_COST * samples->mean_area * length;
    float worst = 0;
    patch left;
    make_patch(samples, fan, target, &left);
    for (uint32_t i = 0; i < fan->count; i++)
        for (uint32_t s = samples->lists[fan->corners[i] / 3]; s != WM_NONE; s = samples->items[s].next) {
            const wm_sample *sample = &samples->items[s];
            landing landed = land(samples, sample, &left);
            wm_gap gap = wm_gap_between(samples->full, &sample->spot, &landed.spot);
            sum += sample->area * (gap.mean + TEXTURE_COST * landed.slide);
            worst = wm_max(worst, wm_max(gap.worst, TEXTURE_COST * landed.slide));
            if (sum + samples->mean_area * worst >= enough)
                return INFINITY;
        }
    worst = wm_max(worst, gap_of_new_edges(samples, fan, &left));
    float cost = sum + samples->mean_area * worst;
    return cost < enough && sqrtf(worst) <= largest_error ? cost : INFINITY;
}

static void put_on_list(wm_samples *samples, uint32_t sample, uint32_t triangle)
{
    samples->items[sample].next = samples->lists[triangle];
    samples->lists[triangle] = sample;
}

void wm_move_samples(wm_samples *samples, const wm_point_fan *fan, uint32_t target)
{
    patch left;
    make_patch(samples, fan, target, &left);
    uint32_t lists[WM_LARGEST_FAN];
    for (uint32_t i = 0; i < fan->count; i++) {
        lists[i] = samples->lists[fan->corners[i] / 3];
        samples->lists[fan->corners[i] / 3] = WM_NONE;
    }
    for (uint32_t i = 0; i < fan->count; i++)
        while (lists[i] != WM_NONE) {
            uint32_t sample = lists[i];
            lists[i] = samples->items[sample].next;
            uint32_t triangle = land(samples, &samples->items[sample], &left).triangle;
            if (triangle != WM_NONE)
                put_on_list(samples, sample, triangle);
        }
}

/* ---- Setting out ---- */

static wm_sample *add_sample(wm_samples *samples, uint32_t facet, wm_vec3 weights)
{
    const uint32_t *v = samples->facets[facet].vertices;
    wm_spot spot = {{v[0], v[1], v[2]}, {weights.x, weights.y, weights.z}};
    wm_sample *sample = &samples->items[samples->count];
    *sample = (wm_sample){.spot = spot,
                          .position = wm_spot_position(samples->full, &spot),
                          .uv = wm_spot_uv(samples->full, &spot),
                          .facet = facet};
    put_on_list(samples, samples->count++, facet);
    return sample;
}

/* With these shares of the area, four samples give the exact sum of an error that is quadratic over the triangle. */
static void sample_facet(wm_samples *samples, uint32_t facet, wm_sample **at_vertices)
{
    float area = wm_facet_area(&samples->facets[facet]);
    add_sample(samples, facet, (wm_vec3){1.0f / 3, 1.0f / 3, 1.0f / 3})->area = area * 3 / 4;
    for (int k = 0; k < 3; k++) {
        wm_sample **sample = &at_vertices[samples->facets[facet].vertices[k]];
        if (!*sample)
            *sample = add_sample(samples, facet, WM_IDENTITY.axis[k]);
        (*sample)->area += area / 12;
    }
}

static float area_in_texture(const wm_lod_vertex *vertices, const wm_facet *facet)
{
    wm_uv a = vertices[facet->vertices[0]].uv;
    wm_uv b = vertices[facet->vertices[1]].uv;
    wm_uv c = vertices[facet->vertices[2]].uv;
    return fabsf((b.s - a.s) * (c.t - a.t) - (b.t - a.t) * (c.s - a.s)) / 2;
}

static void measure_areas(wm_samples *samples)
{
    const wm_model *model = samples->full->model;
    const wm_facet *facet = samples->facets;
    for (uint32_t s = 0; s < model->surface_count; s++) {
        float area = 0;
        float texture_area = 0;
        for (uint32_t t = 0; t < model->surfaces[s].triangle_count; t++, facet++) {
            area += wm_facet_area(facet);
            texture_area += area_in_texture(samples->full->vertices, facet);
        }
        samples->mean_area += area / (float)samples->full->triangle_count;
        samples->texture_scales[s] = texture_area > 0 ? area / texture_area : 0;
    }
}

wm_samples wm_samples_make(const wm_animated_mesh *full, wm_lod_mesh *mesh, wm_arena *arena)
{
    wm_samples samples = {.full = full,
                          .mesh = mesh,
                          .facets = WM_NEW(arena, wm_facet, full->triangle_count),
                          .texture_scales = WM_NEW(arena, float, full->model->surface_count),
                          .items = WM_NEW(arena, wm_sample, (size_t)full->vertex_count + full->triangle_count),
                          .lists = WM_NEW(arena, uint32_t, full->triangle_count),
                          .sources = WM_NEW(arena, uint32_t, full->triangle_count),
                          .is_source = WM_NEW(arena, bool, full->triangle_count)};
    wm_sample **at_vertices = WM_NEW(arena, wm_sample *, full->vertex_count);
    if (arena->failed)
        return samples;
    for (uint32_t t = 0; t < full->triangle_count; t++) {
        samples.facets[t] = wm_facet_make(full, full->triangles + (size_t)3 * t);
        samples.lists[t] = WM_NONE;
        if (wm_corner_is_live(mesh, 3 * t))
            sample_facet(&samples, t, at_vertices);
    }
    measure_areas(&samples);
    return samples;
}
