/* Each vertex's animation is boiled down to a short trace. Triangles then pair off with their nearest by trace and UVs,
 * in rounds: the untouched ones first, so that edited ones are left to find each other. */
#include "report/pairing.h"

#include <stdlib.h>

enum { SPAN_COUNT = 4, LOWEST = SPAN_COUNT, HIGHEST, POINT_COUNT };
/* No more candidates are tried for one triangle, which keeps the time linear however many coincide. */
enum { SEARCH_LIMIT = 1024 };

/* Two encodings of one point, or of one UV, lie closer than this. */
#define SAME_PLACE 0.06f
#define SAME_UV 1e-4f
/* A model is about this many units across its texture. */
#define UNITS_PER_UV 100.0f
/* This is small, so that normals only decide between triangles that are otherwise alike. */
#define UNITS_PER_NORMAL 0.05f

typedef struct trace {
    wm_vec3 points[POINT_COUNT]; /* The mean of each span of frames comes first, then the corners of their box. */
    wm_vec3 normal;              /* This is the mean over all frames. */
} trace;

typedef struct side {
    const wm_mesh *mesh;
    trace *traces;
} side;

/* The terms say what must agree for two triangles to pair off in a round. */
typedef struct terms {
    bool same_place, same_uv;
} terms;

typedef struct candidate {
    double key;
    uint32_t triangle;
} candidate;

typedef struct pairer {
    side a, b;
    wm_partner *partners;
    bool *taken; /* This has a flag for each triangle of b. */
    candidate *candidates;
} pairer;

static void trace_vertex(trace *t, wm_vec3 position, int span, float share)
{
    wm_vec3 *low = &t->points[LOWEST], *high = &t->points[HIGHEST];
    /* This is a running mean, because a sum over thousands of frames would outgrow a float. */
    t->points[span] = wm_add(t->points[span], wm_scale(wm_subtract(position, t->points[span]), share));
    *low = (wm_vec3){wm_min(low->x, position.x), wm_min(low->y, position.y), wm_min(low->z, position.z)};
    *high = (wm_vec3){wm_max(high->x, position.x), wm_max(high->y, position.y), wm_max(high->z, position.z)};
}

static void trace_mesh(wm_mesh *mesh, uint32_t frame_count, trace *traces)
{
    uint32_t span_sizes[SPAN_COUNT] = {0};
    for (uint32_t f = 0; f < frame_count; f++) {
        int span = (int)(f * SPAN_COUNT / frame_count);
        float share = 1.0f / (float)++span_sizes[span];
        wm_mesh_pose(mesh, f);
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            if (f == 0)
                traces[v].points[LOWEST] = traces[v].points[HIGHEST] = mesh->positions[v];
            trace_vertex(&traces[v], mesh->positions[v], span, share);
            traces[v].normal = wm_add(traces[v].normal, wm_scale(mesh->normals[v], 1.0f / (float)frame_count));
        }
    }
}

/* Gives a sum of squares, or infinity if the corners break the terms. */
static double corner_cost(const pairer *p, uint32_t a, uint32_t b, terms wanted)
{
    const trace *left = &p->a.traces[a], *right = &p->b.traces[b];
    double s = (double)p->a.mesh->uvs[a].s - p->b.mesh->uvs[b].s, t = (double)p->a.mesh->uvs[a].t - p->b.mesh->uvs[b].t;
    if (wanted.same_uv && (fabs(s) > SAME_UV || fabs(t) > SAME_UV))
        return INFINITY;
    double cost = (s * s + t * t) * UNITS_PER_UV * UNITS_PER_UV;
    for (int i = 0; i < POINT_COUNT; i++) {
        if (wanted.same_place && wm_axis_distance(left->points[i], right->points[i]) > SAME_PLACE)
            return INFINITY;
        cost += wm_distance_squared(left->points[i], right->points[i]);
    }
    return cost + wm_distance_squared(left->normal, right->normal) * UNITS_PER_NORMAL * UNITS_PER_NORMAL;
}

/* Makes triangle `b` the partner if, at its best turn, it costs less than `*cost`. */
static void try_partner(const pairer *p, uint32_t a, uint32_t b, terms wanted, wm_partner *partner, double *cost)
{
    const uint32_t *left = p->a.mesh->triangles + (size_t)3 * a, *right = p->b.mesh->triangles + (size_t)3 * b;
    for (uint32_t turn = 0; turn < 3; turn++) {
        double sum = 0;
        for (uint32_t k = 0; k < 3 && sum < *cost; k++)
            sum += corner_cost(p, left[k], right[(k + turn) % 3], wanted);
        if (sum < *cost) {
            *cost = sum;
            *partner = (wm_partner){b, turn};
        }
    }
}

/* Triangles that meet the terms have keys within key_reach of each other. The slants keep a flat grid from piling up.
 */
static double key_of(const side *s, uint32_t triangle, terms wanted)
{
    double key = 0;
    for (int k = 0; k < 3; k++) {
        uint32_t vertex = s->mesh->triangles[(size_t)3 * triangle + k];
        if (wanted.same_place)
            key += wm_dot(s->traces[vertex].points[0], (wm_vec3){0.43f, 0.31f, 0.26f});
        if (wanted.same_uv)
            key += (0.62 * s->mesh->uvs[vertex].s + 0.38 * s->mesh->uvs[vertex].t) * UNITS_PER_UV;
    }
    return key / 3;
}

static double key_reach(terms wanted)
{
    return (wanted.same_place ? SAME_PLACE : 0) + (wanted.same_uv ? SAME_UV * UNITS_PER_UV : 0);
}

static int by_key(const void *a, const void *b)
{
    const candidate *left = a, *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->triangle > right->triangle) - (left->triangle < right->triangle);
}

static size_t first_not_below(const candidate *candidates, size_t count, double key)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (candidates[middle].key < key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static double pair_with_nearest(pairer *p, uint32_t triangle, size_t candidate_count, terms wanted)
{
    double key = key_of(&p->a, triangle, wanted), reach = key_reach(wanted), cost = INFINITY;
    ptrdiff_t middle = (ptrdiff_t)first_not_below(p->candidates, candidate_count, key);
    wm_partner *partner = &p->partners[triangle];
    for (ptrdiff_t step = 1; step >= -1; step -= 2) {
        ptrdiff_t i = step > 0 ? middle : middle - 1, end = i + step * SEARCH_LIMIT / 2;
        for (; i != end && i >= 0 && (size_t)i < candidate_count; i += step) {
            double gap = fabs(p->candidates[i].key - key);
            if (gap > reach || 3 * gap * gap >= cost) /* No triangle this far off can cost less. */
                break;
            if (!p->taken[p->candidates[i].triangle])
                try_partner(p, triangle, p->candidates[i].triangle, wanted, partner, &cost);
        }
    }
    if (partner->triangle == WM_NONE)
        return 0;
    p->taken[partner->triangle] = true;
    return cost;
}

/* These two pair off what they can of the triangles that are left, and return the cost of the new pairs. */
static double pair_by_search(pairer *p, terms wanted)
{
    size_t count = 0;
    for (uint32_t t = 0; t < p->b.mesh->triangle_count; t++)
        if (!p->taken[t])
            p->candidates[count++] = (candidate){key_of(&p->b, t, wanted), t};
    qsort(p->candidates, count, sizeof *p->candidates, by_key);
    double total = 0;
    for (uint32_t t = 0; t < p->a.mesh->triangle_count; t++)
        if (p->partners[t].triangle == WM_NONE)
            total += pair_with_nearest(p, t, count, wanted);
    return total;
}

static double pair_in_order(pairer *p)
{
    double total = 0;
    for (uint32_t a = 0, b = 0; a < p->a.mesh->triangle_count; a++) {
        if (p->partners[a].triangle != WM_NONE)
            continue;
        while (p->taken[b])
            b++;
        double cost = INFINITY;
        try_partner(p, a, b, (terms){false, false}, &p->partners[a], &cost);
        p->taken[b] = true;
        total += cost;
    }
    return total;
}

static void start_over(pairer *p, wm_partner *partners)
{
    p->partners = partners;
    for (uint32_t t = 0; t < p->a.mesh->triangle_count; t++)
        partners[t].triangle = WM_NONE;
    for (uint32_t t = 0; t < p->b.mesh->triangle_count; t++)
        p->taken[t] = false;
}

const wm_partner *wm_pair_triangles(wm_mesh *a, wm_mesh *b, uint32_t frame_count, wm_arena *scratch)
{
    wm_partner *searched = WM_NEW(scratch, wm_partner, a->triangle_count);
    wm_partner *in_order = WM_NEW(scratch, wm_partner, a->triangle_count);
    pairer p = {.a = {a, WM_NEW(scratch, trace, a->vertex_count)},
                .b = {b, WM_NEW(scratch, trace, b->vertex_count)},
                .taken = WM_NEW(scratch, bool, b->triangle_count),
                .candidates = WM_NEW(scratch, candidate, b->triangle_count)};
    if (scratch->failed)
        return NULL;
    trace_mesh(a, frame_count, p.a.traces);
    trace_mesh(b, frame_count, p.b.traces);

    static const terms rounds[] = {{true, true}, {true, false}, {false, true}};
    double cost = 0;
    start_over(&p, searched);
    for (size_t r = 0; r < WM_COUNT_OF(rounds); r++)
        cost += pair_by_search(&p, rounds[r]);
    if (a->triangle_count != b->triangle_count)
        return searched;
    cost += pair_in_order(&p);

    /* The search is greedy. Where the order was kept, as it mostly is, that order can be the better answer. */
    start_over(&p, in_order);
    return pair_in_order(&p) <= cost ? in_order : searched;
}
