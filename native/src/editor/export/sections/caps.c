/* Aiming turns the torso against the legs, and the head against the torso, by up to 70 degrees. A cap closes each
 * opening that this would show. Round a joint it is a dome, which lies inside the next section as a ball does in its
 * socket, and fills the wedge between the two. */
#include "editor/export/sections/sections.h"

#include <stdlib.h>

/* A dome has a ring of vertices and a top. The heights are shares of the opening's least radius. */
#define RING_WIDTH 0.75f
#define RING_HEIGHT 0.55f
#define TOP_HEIGHT 0.85f

typedef struct edge {
    uint32_t from, to; /* These are points. */
    uint32_t mesh, corner;
    bool is_wanted;
    bool is_cut; /* Another section has a triangle at it. Otherwise the mesh was open there already. */
} edge;

/* A rim is a connected set of the edges at which the wanted triangles end. */
typedef struct rim {
    uint32_t leader; /* The rims that meet are merged by following this. */
    bool has_open_edge;
    float length, least_radius, mean_radius;
    wm_vec3 centre, outwards;
} rim;

typedef struct capper {
    const wm_sections *sections;
    wm_player_section wanted;
    edge *edges;
    size_t edge_count;
    rim *rims; /* There is one for each point. */
} capper;

static const wm_cut_triangle *triangle_of(const capper *c, const edge *e)
{
    return &c->sections->meshes[e->mesh].all.triangles[e->corner / 3];
}

/* `end` is 0 or 1. */
static wm_vec3 end_of(const capper *c, const edge *e, uint32_t end)
{
    return wm_stance_position(c->sections, e->mesh, triangle_of(c, e)->vertices[(e->corner + end) % 3]);
}

/* ---- Finding the rims ---- */

static void list_edges(capper *c)
{
    for (uint32_t m = 0; m < c->sections->whole->mesh_count; m++) {
        const wm_sectioned_mesh *mesh = &c->sections->meshes[m];
        for (uint32_t corner = 0; corner < 3 * mesh->all.triangle_count; corner++) {
            const wm_cut_triangle *triangle = &mesh->all.triangles[corner / 3];
            edge found = {.from = mesh->points[triangle->vertices[corner % 3]],
                          .to = mesh->points[triangle->vertices[(corner + 1) % 3]],
                          .mesh = m,
                          .corner = corner,
                          .is_wanted = wm_triangle_section(mesh, triangle) & c->wanted};
            if (found.from != found.to)
                c->edges[c->edge_count++] = found;
        }
    }
}

static uint64_t key_of(const edge *e)
{
    return e->from < e->to ? (uint64_t)e->from << 32 | e->to : (uint64_t)e->to << 32 | e->from;
}

static int by_points(const void *left, const void *right)
{
    const edge *a = left;
    const edge *b = right;
    if (key_of(a) != key_of(b))
        return key_of(a) < key_of(b) ? -1 : 1;
    if (a->mesh != b->mesh)
        return a->mesh < b->mesh ? -1 : 1;
    return (a->corner > b->corner) - (a->corner < b->corner);
}

/* An edge is on a rim if the wanted triangles go along it more often one way than the other. */
static void keep_rim_edges(capper *c)
{
    qsort(c->edges, c->edge_count, sizeof *c->edges, by_points);
    size_t kept_count = 0;
    for (size_t first = 0, end = 0; first < c->edge_count; first = end) {
        edge each_way[2] = {{0}};
        int balance = 0;
        bool is_cut = false;
        for (; end < c->edge_count && key_of(&c->edges[end]) == key_of(&c->edges[first]); end++) {
            const edge *e = &c->edges[end];
            is_cut |= !e->is_wanted;
            if (e->is_wanted) {
                each_way[e->from < e->to] = *e;
                balance += e->from < e->to ? 1 : -1;
            }
        }
        if (balance != 0) {
            c->edges[kept_count] = each_way[balance > 0];
            c->edges[kept_count++].is_cut = is_cut;
        }
    }
    c->edge_count = kept_count;
}

static rim *rim_at(const capper *c, uint32_t point)
{
    while (c->rims[point].leader != point)
        point = c->rims[point].leader = c->rims[c->rims[point].leader].leader;
    return &c->rims[point];
}

static void join_rims(const capper *c)
{
    for (uint32_t p = 0; p < c->sections->point_count; p++)
        c->rims[p] = (rim){.leader = p, .least_radius = INFINITY};
    for (const edge *e = c->edges; e < c->edges + c->edge_count; e++) {
        uint32_t leader = rim_at(c, e->to)->leader;
        rim_at(c, e->from)->leader = leader;
    }
}

static void measure_rims(const capper *c)
{
    for (const edge *e = c->edges; e < c->edges + c->edge_count; e++) {
        rim *r = rim_at(c, e->from);
        wm_vec3 middle = wm_scale(wm_add(end_of(c, e, 0), end_of(c, e, 1)), 0.5f);
        float length = wm_length(wm_subtract(end_of(c, e, 1), end_of(c, e, 0)));
        r->length += length;
        r->has_open_edge |= !e->is_cut;
        if (r->length > 0)
            r->centre = wm_add(r->centre, wm_scale(wm_subtract(middle, r->centre), length / r->length));
    }
    for (const edge *e = c->edges; e < c->edges + c->edge_count; e++) {
        rim *r = rim_at(c, e->from);
        wm_vec3 from = wm_subtract(end_of(c, e, 0), r->centre);
        wm_vec3 to = wm_subtract(end_of(c, e, 1), r->centre);
        float radius = wm_length(wm_add(from, to)) / 2;
        r->outwards = wm_add(r->outwards, wm_cross(to, from));
        r->least_radius = wm_min(r->least_radius, radius);
        if (r->length > 0)
            r->mean_radius += radius * wm_length(wm_subtract(to, from)) / r->length;
    }
}

/* ---- Closing them ---- */

typedef enum cap_kind { CAP_NONE, CAP_FLAT, CAP_DOME } cap_kind;

static uint32_t nearest_joint(const capper *c, const rim *r)
{
    if (!wm_ends_at(c->wanted, WM_WAIST) || !wm_ends_at(c->wanted, WM_NECK))
        return wm_ends_at(c->wanted, WM_WAIST) ? WM_WAIST : WM_NECK;
    wm_vec3 waist = wm_joint_in(c->sections, WM_WAIST, c->sections->stance).origin;
    wm_vec3 neck = wm_joint_in(c->sections, WM_NECK, c->sections->stance).origin;
    return wm_distance_squared(r->centre, waist) < wm_distance_squared(r->centre, neck) ? WM_WAIST : WM_NECK;
}

/* An opening that was there already is closed only if it lies round the joint, as a shirt's hem does and a cape's
 * outline does not. A dome under a head would come out below the chin. */
static cap_kind cap_for(const capper *c, const rim *r, wm_vec3 joint)
{
    wm_vec3 outwards = wm_normalise(r->outwards);
    wm_vec3 to_joint = wm_subtract(joint, r->centre);
    float along = fabsf(wm_dot(to_joint, outwards));
    float across = wm_length(wm_cross(to_joint, outwards));
    if (r->has_open_edge) {
        bool is_round_joint = fabsf(outwards.z) > 0.7f && across < r->mean_radius && along < r->least_radius;
        return is_round_joint ? CAP_FLAT : CAP_NONE;
    }
    bool is_round_joint = across < r->mean_radius && along < 2 * r->mean_radius;
    return is_round_joint && c->wanted != WM_SECTION_HEAD ? CAP_DOME : CAP_FLAT;
}

static wm_vec3 on_dome(const rim *r, wm_vec3 on_rim, float width, float height)
{
    wm_vec3 outwards = wm_normalise(r->outwards);
    wm_vec3 spoke = wm_perpendicular_part(wm_subtract(on_rim, r->centre), outwards);
    return wm_add(r->centre, wm_add(wm_scale(spoke, width), wm_scale(outwards, height * r->least_radius)));
}

/* A cap is drawn with the colours and the normals of the edge that it starts from. */
static void cap_edge(const capper *c, const edge *e, wm_cut_mesh *kept, wm_arena *arena)
{
    const rim *r = rim_at(c, e->from);
    uint32_t joint = nearest_joint(c, r);
    wm_transform standing = wm_joint_in(c->sections, joint, c->sections->stance);
    wm_transform to_joint = wm_invert_rigid(&standing);
    cap_kind kind = cap_for(c, r, standing.origin);
    if (kind == CAP_NONE)
        return;

    const wm_vec3 added[] = {on_dome(r, r->centre, 0, kind == CAP_DOME ? TOP_HEIGHT : 0),
                             on_dome(r, end_of(c, e, 0), RING_WIDTH, RING_HEIGHT),
                             on_dome(r, end_of(c, e, 1), RING_WIDTH, RING_HEIGHT)};
    uint32_t top = c->sections->whole->meshes[e->mesh].vertex_count + kept->added_count;
    for (size_t v = 0; v < (kind == CAP_DOME ? WM_COUNT_OF(added) : 1); v++)
        WM_APPEND(arena, kept->added, kept->added_count, (wm_hold){1, joint, wm_apply(&to_joint, added[v])});

    const wm_cut_triangle *old = triangle_of(c, e);
    uint32_t from = old->vertices[e->corner % 3];
    uint32_t to = old->vertices[(e->corner + 1) % 3];
    uint32_t at_from = old->corners[e->corner % 3];
    uint32_t at_to = old->corners[(e->corner + 1) % 3];
    const wm_cut_triangle flat[] = {{old->shader, {to, from, top}, {at_to, at_from, at_from}}};
    const wm_cut_triangle dome[] = {{old->shader, {to, from, top + 1}, {at_to, at_from, at_from}},
                                    {old->shader, {to, top + 1, top + 2}, {at_to, at_from, at_to}},
                                    {old->shader, {top + 2, top + 1, top}, {at_to, at_from, at_from}}};
    for (size_t t = 0; t < (kind == CAP_DOME ? WM_COUNT_OF(dome) : WM_COUNT_OF(flat)); t++)
        WM_APPEND(arena, kept->triangles, kept->triangle_count, kind == CAP_DOME ? dome[t] : flat[t]);
}

void wm_add_caps(const wm_sections *sections, wm_player_section wanted, wm_cut_mesh *kept, wm_arena *arena)
{
    size_t corner_count = 0;
    for (uint32_t m = 0; m < sections->whole->mesh_count; m++)
        corner_count += (size_t)3 * sections->meshes[m].all.triangle_count;
    capper c = {.sections = sections,
                .wanted = wanted,
                .edges = WM_NEW(arena, edge, corner_count),
                .rims = WM_NEW(arena, rim, sections->point_count)};
    if (arena->failed)
        return;
    list_edges(&c);
    keep_rim_edges(&c);
    join_rims(&c);
    measure_rims(&c);
    for (const edge *e = c.edges; e < c.edges + c.edge_count; e++)
        cap_edge(&c, e, &kept[e->mesh], arena);
}
