/* Gives a mesh that lies over a body the weights of the nearest places on that body's surface. */
#include "geometry/body/body.h"

#define LEAST_WEIGHT 0.02f
#define MIDDLE_WIDTH 0.005f /* Within this share of the body's height from its middle, a vertex may have both legs. */

typedef struct patch {
    wm_vec3 corners[3];
    const wm_body_weight *weights[3]; /* These are each corner's first weights. */
    const wm_body_weight *end;        /* The weights of the whole mesh end here. */
    wm_vec3 centre;
    float radius;
} patch;

typedef struct place {
    const patch *on;
    float shares[3]; /* These blend the corners. */
    float distance;
} place;

static void add_patches(const wm_body_part *mesh, patch *patches, wm_arena *scratch)
{
    wm_vec3 *positions = WM_NEW(scratch, wm_vec3, mesh->vertex_count);
    uint32_t *firsts = WM_NEW(scratch, uint32_t, mesh->vertex_count);
    if (scratch->failed)
        return;
    wm_body_positions(mesh, positions);
    for (uint32_t w = mesh->weight_count; w-- > 0;)
        firsts[mesh->weights[w].vertex] = w;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        patch *made = &patches[t];
        made->end = mesh->weights + mesh->weight_count;
        for (size_t c = 0; c < 3; c++) {
            uint32_t vertex = mesh->triangles[(size_t)3 * t + c];
            made->corners[c] = positions[vertex];
            made->weights[c] = &mesh->weights[firsts[vertex]];
            made->centre = wm_add(made->centre, wm_scale(positions[vertex], 1.0f / 3));
        }
        for (int c = 0; c < 3; c++)
            made->radius = wm_max(made->radius, wm_length(wm_subtract(made->corners[c], made->centre)));
    }
}

static void try_place(place tried, wm_vec3 point, place *best)
{
    wm_vec3 at = {0};
    for (int c = 0; c < 3; c++)
        at = wm_add(at, wm_scale(tried.on->corners[c], tried.shares[c]));
    tried.distance = wm_length(wm_subtract(at, point));
    if (tried.distance < best->distance)
        *best = tried;
}

/* The nearest place is either straight below the point, or on an edge. */
static void try_patch(const patch *tried, wm_vec3 point, place *best)
{
    const wm_vec3 *corners = tried->corners;
    wm_vec3 normal = wm_cross(wm_subtract(corners[1], corners[0]), wm_subtract(corners[2], corners[0]));
    place below = {.on = tried};
    bool is_inside = wm_dot(normal, normal) > 0;
    for (int c = 0; c < 3; c++) {
        int from = (c + 1) % 3;
        int to = (c + 2) % 3;
        wm_vec3 edge = wm_subtract(corners[to], corners[from]);
        wm_vec3 offset = wm_subtract(point, corners[from]);
        if (is_inside)
            below.shares[c] = wm_dot(wm_cross(edge, offset), normal) / wm_dot(normal, normal);
        is_inside &= below.shares[c] >= 0;

        place on_edge = {.on = tried};
        on_edge.shares[to] =
            wm_dot(edge, edge) > 0 ? wm_max(0, wm_min(wm_dot(offset, edge) / wm_dot(edge, edge), 1)) : 0;
        on_edge.shares[from] = 1 - on_edge.shares[to];
        try_place(on_edge, point, best);
    }
    if (is_inside)
        try_place(below, point, best);
}

/* Vertices mostly follow their neighbours, so the last one's patch rules out nearly all the others. */
static place nearest_place(const patch *patches, size_t count, const patch *last, wm_vec3 point)
{
    place best = {.on = last, .shares = {1, 0, 0}, .distance = INFINITY};
    try_patch(last, point, &best);
    for (const patch *each = patches; each < patches + count; each++) {
        float reach = best.distance + each->radius;
        if (wm_distance_squared(each->centre, point) < reach * reach)
            try_patch(each, point, &best);
    }
    return best;
}

/* Wide trousers cross the middle of the body, so the surface nearest to one leg may be the other's. */
static void add_weight(const wm_body *body, uint32_t bone, float weight, wm_vec3 point, float *sums)
{
    const wm_humanoid *humanoid = &body->humanoid;
    if (body->bones[bone].is_control) /* A head hangs from a tag. */
        bone = body->leaders[bone];
    wm_role role = wm_humanoid_role(humanoid, bone);
    int32_t twin = wm_humanoid_bone(humanoid, wm_role_mirrored(role));
    float share = 0;
    if (wm_role_unsided(role) >= WM_ROLE_LEFT_THIGH && twin != WM_NO_BONE) {
        float leftwards = wm_dot(wm_subtract(point, humanoid->space.origin), humanoid->space.axis[1]);
        float across = role == wm_role_unsided(role) ? -leftwards : leftwards;
        share = wm_max(0, wm_min(across / (MIDDLE_WIDTH * humanoid->height), 1));
        sums[twin] += share * weight;
    }
    sums[bone] += (1 - share) * weight;
}

/* `sums` has a zero for each bone, and is left so. */
static void add_vertex(wm_body *body, wm_body_part *mesh, const place *at, wm_vec3 point, float *sums)
{
    for (int c = 0; c < 3; c++) {
        const wm_body_weight *first = at->on->weights[c];
        for (const wm_body_weight *w = first; w < at->on->end && w->vertex == first->vertex; w++)
            add_weight(body, w->bone, at->shares[c] * w->weight, point, sums);
    }
    float heaviest = 0;
    for (uint32_t b = 0; b < body->bone_count; b++)
        heaviest = wm_max(heaviest, sums[b]);
    float total = 0;
    for (uint32_t b = 0; b < body->bone_count; b++) {
        sums[b] = sums[b] < LEAST_WEIGHT * heaviest ? 0 : sums[b];
        total += sums[b];
    }
    for (uint32_t b = 0; b < body->bone_count; b++) {
        if (sums[b] > 0)
            WM_APPEND(&body->arena, mesh->weights, mesh->weight_count,
                      (wm_body_weight){mesh->vertex_count, b, sums[b] / total, point});
        sums[b] = 0;
    }
    mesh->vertex_count++;
}

wm_status wm_body_add_cover(wm_body *body, uint32_t vertex_count, const float *positions, float *distances,
                            wm_error *err)
{
    const wm_vec3 *points = (const wm_vec3 *)positions;
    size_t count = 0;
    for (uint32_t m = 0; m < body->mesh_count; m++)
        count += body->meshes[m].triangle_count;
    if (count == 0)
        return wm_fail(err, WM_ERR_ARGUMENT, "the body has no triangles to take weights from");
    wm_status status = wm_require_points(points, vertex_count, err);
    if (status != WM_OK)
        return status;

    wm_arena scratch = {0};
    patch *patches = WM_NEW(&scratch, patch, count);
    float *sums = WM_NEW(&scratch, float, body->bone_count);
    for (size_t m = 0, done = 0; m < body->mesh_count && !scratch.failed; done += body->meshes[m++].triangle_count)
        add_patches(&body->meshes[m], patches + done, &scratch);
    wm_body_part mesh = {0};
    place at = {.on = patches};
    for (uint32_t v = 0; v < vertex_count && !scratch.failed; v++) {
        at = nearest_place(patches, count, at.on, points[v]);
        distances[v] = at.distance;
        add_vertex(body, &mesh, &at, points[v], sums);
    }
    status = scratch.failed ? wm_out_of_memory(err) : wm_body_keep_mesh(body, mesh, err);
    wm_arena_free(&scratch);
    return status;
}
