/* Making a body from an editor's arrays, posing it, and giving its meshes back. */
#include "geometry/body/body.h"

#include <stdlib.h>

static float distance_to_bone(const wm_body *body, uint32_t bone, wm_vec3 point)
{
    int32_t next = wm_humanoid_next(&body->humanoid, bone);
    wm_vec3 start = body->bones[bone].head;
    wm_vec3 span = wm_subtract(next == WM_NO_BONE ? start : body->bones[next].head, start);
    if (wm_humanoid_bone(&body->humanoid, WM_ROLE_HEAD) == (int32_t)bone)
        span = wm_scale(body->humanoid.space.axis[2], body->humanoid.height / 10);
    wm_vec3 offset = wm_subtract(point, start);
    float along = wm_dot(span, span) > 0 ? wm_dot(offset, span) / wm_dot(span, span) : 0;
    return wm_length(wm_subtract(offset, wm_scale(span, wm_max(0, wm_min(along, 1)))));
}

static uint32_t nearest_bone_with_role(const wm_body *body, wm_vec3 point)
{
    uint32_t nearest = body->humanoid.chains[WM_ROLE_HIPS].bones[0];
    float least = INFINITY;
    for (const wm_chain *chain = body->humanoid.chains; chain < body->humanoid.chains + WM_ROLE_COUNT; chain++)
        for (uint32_t place = 0; place < chain->count; place++) {
            float distance = distance_to_bone(body, chain->bones[place], point);
            if (distance < least) {
                least = distance;
                nearest = chain->bones[place];
            }
        }
    return nearest;
}

/* A twist or hair bone hangs below its leader. In a control rig, a bone may hang outside the body's own chains. */
static uint32_t leader_of(const wm_body *body, uint32_t bone)
{
    for (int32_t above = (int32_t)bone; above >= 0; above = body->bones[above].parent)
        if (wm_humanoid_role(&body->humanoid, (uint32_t)above) != WM_ROLE_NONE)
            return (uint32_t)above;
    wm_vec3 span = wm_subtract(body->bones[bone].tail, body->bones[bone].head);
    return nearest_bone_with_role(body, wm_add(body->bones[bone].head, wm_scale(span, 0.2f)));
}

wm_status wm_body_of_bones(const wm_named_bone *bones, uint32_t count, wm_body **body, wm_error *err)
{
    *body = NULL;
    wm_body *made = calloc(1, sizeof *made);
    if (!made)
        return wm_out_of_memory(err);
    made->bone_count = count;
    made->bones = WM_COPY(&made->arena, bones, count);
    made->leaders = WM_NEW(&made->arena, uint32_t, count);
    for (uint32_t b = 0; made->bones && b < count; b++)
        made->bones[b].name = wm_arena_string(&made->arena, bones[b].name);
    wm_status status =
        made->arena.failed ? wm_out_of_memory(err) : wm_humanoid_match(bones, count, &made->humanoid, err);
    if (status != WM_OK) {
        wm_body_free(made);
        return status;
    }
    for (uint32_t b = 0; b < count; b++)
        made->leaders[b] = leader_of(made, b);
    *body = made;
    return WM_OK;
}

wm_status wm_body_create(uint32_t bone_count, const char *const *names, const int32_t *parents, const uint32_t *flags,
                         const float *ends, const wm_role *chosen, wm_body **body, wm_error *err)
{
    *body = NULL;
    wm_arena scratch = {0};
    wm_named_bone *bones = wm_rig_bones_of_arrays(&scratch, bone_count, names, parents, flags, ends, chosen);
    wm_status status = bones ? wm_body_of_bones(bones, bone_count, body, err) : wm_out_of_memory(err);
    wm_arena_free(&scratch);
    return status;
}

void wm_body_free(wm_body *body)
{
    if (body)
        wm_arena_free(&body->arena);
    free(body);
}

/* ---- Meshes ---- */

wm_status wm_body_keep_mesh(wm_body *body, wm_body_part mesh, wm_error *err)
{
    WM_APPEND(&body->arena, body->meshes, body->mesh_count, mesh);
    return body->arena.failed ? wm_out_of_memory(err) : WM_OK;
}

wm_status wm_require_points(const wm_vec3 *points, size_t count, wm_error *err)
{
    for (size_t p = 0; p < count; p++)
        if (!wm_within(points[p], WM_LARGEST_VALUE))
            return wm_fail(err, WM_ERR_ARGUMENT, "a vertex is too far away, or has no position; move or delete it");
    return WM_OK;
}

wm_status wm_body_add_mesh(wm_body *body, uint32_t vertex_count, const float *positions, uint32_t weight_count,
                           const uint32_t *vertices, const uint32_t *bones, const float *weights, wm_error *err)
{
    const wm_vec3 *points = (const wm_vec3 *)positions;
    wm_status status = wm_require_points(points, vertex_count, err);
    if (status != WM_OK)
        return status;
    for (uint32_t w = 0; w < weight_count; w++)
        if (vertices[w] >= vertex_count || bones[w] >= body->bone_count || (w > 0 && vertices[w] < vertices[w - 1]) ||
            !(fabsf(weights[w]) <= WM_LARGEST_VALUE))
            return wm_fail(err, WM_ERR_ARGUMENT, "weight %u is out of range, or out of order", w);

    wm_body_part mesh = {.vertex_count = vertex_count};
    mesh.weights = WM_NEW(&body->arena, wm_body_weight, (size_t)weight_count + vertex_count);
    for (uint32_t v = 0, w = 0; mesh.weights && v < vertex_count; v++) {
        uint32_t first = mesh.weight_count;
        float total = 0;
        for (; w < weight_count && vertices[w] == v; w++)
            if (weights[w] > 0) {
                mesh.weights[mesh.weight_count++] = (wm_body_weight){v, bones[w], weights[w], points[v]};
                total += weights[w];
            }
        for (uint32_t own = first; own < mesh.weight_count; own++)
            mesh.weights[own].weight /= total;
        if (mesh.weight_count == first)
            mesh.weights[mesh.weight_count++] =
                (wm_body_weight){v, nearest_bone_with_role(body, points[v]), 1, points[v]};
    }
    return wm_body_keep_mesh(body, mesh, err);
}

static wm_status require_mesh(const wm_body *body, uint32_t mesh, wm_error *err)
{
    if (mesh >= body->mesh_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no mesh %u; the body has %u", mesh, body->mesh_count);
    return WM_OK;
}

wm_status wm_body_set_triangles(wm_body *body, uint32_t mesh, uint32_t triangle_count, const uint32_t *vertices,
                                wm_error *err)
{
    wm_status status = require_mesh(body, mesh, err);
    if (status != WM_OK)
        return status;
    wm_body_part *part = &body->meshes[mesh];
    size_t corner_count = (size_t)3 * triangle_count;
    for (size_t c = 0; c < corner_count; c++)
        if (vertices[c] >= part->vertex_count)
            return wm_fail(err, WM_ERR_ARGUMENT, "a triangle has vertex %u, of %u", vertices[c], part->vertex_count);
    part->triangles = WM_COPY(&body->arena, vertices, corner_count);
    part->triangle_count = part->triangles ? triangle_count : 0;
    return body->arena.failed ? wm_out_of_memory(err) : WM_OK;
}

void wm_body_positions(const wm_body_part *mesh, wm_vec3 *positions)
{
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        positions[v] = (wm_vec3){0};
    for (const wm_body_weight *weight = mesh->weights; weight < mesh->weights + mesh->weight_count; weight++)
        positions[weight->vertex] = wm_add(positions[weight->vertex], wm_scale(weight->point, weight->weight));
}

uint32_t wm_body_mesh_count(const wm_body *body)
{
    return body->mesh_count;
}

uint32_t wm_body_vertex_count(const wm_body *body, uint32_t mesh)
{
    return mesh < body->mesh_count ? body->meshes[mesh].vertex_count : 0;
}

uint32_t wm_body_weight_count(const wm_body *body, uint32_t mesh)
{
    return mesh < body->mesh_count ? body->meshes[mesh].weight_count : 0;
}

wm_status wm_body_mesh(const wm_body *body, uint32_t mesh, uint32_t vertex_count, float *positions,
                       uint32_t weight_count, uint32_t *vertices, uint32_t *bones, float *weights, wm_error *err)
{
    wm_status status = require_mesh(body, mesh, err);
    if (status == WM_OK)
        status = wm_require_room(vertex_count, body->meshes[mesh].vertex_count, err);
    if (status == WM_OK)
        status = wm_require_room(weight_count, body->meshes[mesh].weight_count, err);
    if (status != WM_OK)
        return status;
    const wm_body_part *part = &body->meshes[mesh];
    wm_body_positions(part, (wm_vec3 *)positions);
    for (uint32_t w = 0; w < part->weight_count; w++) {
        vertices[w] = part->weights[w].vertex;
        bones[w] = part->weights[w].bone;
        weights[w] = part->weights[w].weight;
    }
    return WM_OK;
}

/* ---- Posing ---- */

wm_status wm_body_move_bones(wm_body *body, uint32_t bone_count, const float *transforms, wm_error *err)
{
    const wm_transform *moves = (const wm_transform *)transforms;
    if (bone_count != body->bone_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "the body has %u bones, not %u", body->bone_count, bone_count);
    wm_named_bone *bones = WM_COPY(&body->arena, body->bones, bone_count);
    if (!bones)
        return wm_out_of_memory(err);
    for (uint32_t b = 0; b < bone_count; b++) {
        bones[b].head = wm_apply(&moves[b], bones[b].head);
        bones[b].tail = wm_apply(&moves[b], bones[b].tail);
        bones[b].chosen = wm_humanoid_role(&body->humanoid, b);
    }
    wm_humanoid moved;
    wm_status status = wm_humanoid_match(bones, bone_count, &moved, err);
    if (status != WM_OK)
        return status;
    body->bones = bones;
    body->humanoid = moved;
    for (uint32_t m = 0; m < body->mesh_count; m++)
        for (uint32_t w = 0; w < body->meshes[m].weight_count; w++) {
            wm_body_weight *weight = &body->meshes[m].weights[w];
            weight->point = wm_apply(&moves[weight->bone], weight->point);
        }
    return WM_OK;
}
