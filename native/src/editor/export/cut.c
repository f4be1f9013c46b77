/* A cut goes through the same calls as a scene does, so it is finished like any other export. */
#include "editor/export/cut.h"

#include "editor/export/skeletal/rig.h"

#include <string.h>

/* A piece is what a cut keeps of one mesh. */
typedef struct piece {
    const wm_export_mesh *mesh;
    const wm_cut_mesh *kept;
    uint32_t vertex_count;
    uint32_t *vertices; /* Each has its number in the cut mesh. */
    wm_vec3 *positions, *normals;
} piece;

typedef struct cutter {
    const wm_export *whole;
    const wm_cut *cut;
    wm_export *made;
    piece *pieces; /* There is one for each mesh that was made. */
    wm_arena scratch;
    wm_error *err;
} cutter;

uint32_t wm_rig_tag_named(const wm_export *rig, const char *name)
{
    for (uint32_t t = 0; t < rig->tag_count; t++)
        if (wm_equal_ignoring_case(rig->tags[t].name, name))
            return t;
    return WM_NONE;
}

wm_cut_mesh wm_choose_triangles(const wm_export_mesh *mesh, const bool *chosen, wm_arena *arena)
{
    wm_cut_mesh kept = {0};
    for (uint32_t t = 0; t < mesh->corner_count / 3; t++) {
        if (chosen && !chosen[t])
            continue;
        wm_cut_triangle triangle = {.shader = mesh->triangle_shaders[t]};
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t corner = 3 * t + (mesh->mirrored ? 2 - k : k);
            triangle.vertices[k] = mesh->corners[corner];
            triangle.corners[k] = mesh->polygon_corners[corner];
        }
        WM_APPEND(arena, kept.triangles, kept.triangle_count, triangle);
    }
    return kept;
}

static wm_hold hold_of(const piece *p, uint32_t vertex)
{
    if (vertex >= p->mesh->vertex_count)
        return p->kept->added[vertex - p->mesh->vertex_count];
    return p->kept->holds ? p->kept->holds[vertex] : (wm_hold){0};
}

/* Gives the used vertices their new numbers, in their old order. */
static void number_vertices(piece *p, uint32_t *numbers, uint32_t count)
{
    memset(numbers, 0xff, count * sizeof *numbers);
    for (uint32_t c = 0; c < 3 * p->kept->triangle_count; c++)
        numbers[p->kept->triangles[c / 3].vertices[c % 3]] = 0;
    for (uint32_t v = 0; v < count; v++)
        if (numbers[v] != WM_NONE) {
            numbers[v] = p->vertex_count;
            p->vertices[p->vertex_count++] = v;
        }
}

static wm_status add_piece(cutter *c, const wm_export_mesh *mesh, const wm_cut_mesh *kept)
{
    uint32_t most_vertices = mesh->vertex_count + kept->added_count;
    uint32_t corner_count = 3 * kept->triangle_count;
    piece *p = &c->pieces[c->made->mesh_count];
    *p = (piece){.mesh = mesh,
                 .kept = kept,
                 .vertices = WM_NEW(&c->scratch, uint32_t, most_vertices),
                 .positions = WM_NEW(&c->scratch, wm_vec3, most_vertices),
                 .normals = WM_NEW(&c->scratch, wm_vec3, corner_count)};
    uint32_t *numbers = WM_NEW(&c->scratch, uint32_t, most_vertices);
    uint32_t *corner_vertices = WM_NEW(&c->scratch, uint32_t, corner_count);
    uint32_t *corners = WM_NEW(&c->scratch, uint32_t, corner_count);
    uint32_t *shaders = WM_NEW(&c->scratch, uint32_t, kept->triangle_count);
    wm_uv *uvs = WM_NEW(&c->scratch, wm_uv, corner_count);
    if (c->scratch.failed)
        return wm_out_of_memory(c->err);
    number_vertices(p, numbers, most_vertices);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        const wm_cut_triangle *triangle = &kept->triangles[corner / 3];
        corner_vertices[corner] = numbers[triangle->vertices[corner % 3]];
        corners[corner] = corner;
        shaders[corner / 3] = triangle->shader;
        uvs[corner] = mesh->uvs[triangle->corners[corner % 3]];
    }
    return wm_export_add_mesh(c->made, mesh->label, mesh->name, -1, p->vertex_count, NULL, corner_count,
                              corner_vertices, (const float *)uvs, kept->triangle_count, corners, shaders,
                              mesh->shader_count, mesh->shaders, c->err);
}

static void pose_piece(const wm_cut *cut, const piece *p, uint32_t frame)
{
    uint32_t sampled = cut->frames[frame];
    for (uint32_t v = 0; v < p->vertex_count; v++) {
        wm_hold hold = hold_of(p, p->vertices[v]);
        wm_vec3 position = {0};
        if (hold.share < 1)
            position = wm_scale(p->mesh->samples[sampled].positions[p->vertices[v]], 1 - hold.share);
        if (hold.share > 0) {
            const wm_transform *carrier = &cut->carriers[(size_t)frame * cut->carrier_count + hold.carrier];
            position = wm_add(position, wm_scale(wm_apply(carrier, hold.place), hold.share));
        }
        p->positions[v] = position;
    }
    for (uint32_t c = 0; c < 3 * p->kept->triangle_count; c++) {
        uint32_t fan = p->mesh->corner_fans[p->kept->triangles[c / 3].corners[c % 3]];
        p->normals[c] = wm_fan_normal(p->mesh, fan, sampled);
    }
}

/* `tags` has room for the cut's. */
static wm_status add_frame(const cutter *c, uint32_t frame, wm_transform *tags)
{
    const wm_cut *cut = c->cut;
    wm_transform to_space = wm_invert_rigid(&cut->spaces[frame]);
    wm_status status = wm_export_begin_frame(c->made, c->whole->frames[cut->frames[frame]].number, c->err);
    for (uint32_t m = 0; m < c->made->mesh_count && status == WM_OK; m++) {
        const piece *p = &c->pieces[m];
        pose_piece(cut, p, frame);
        status =
            wm_export_sample_mesh(c->made, m, (const float *)&to_space, p->vertex_count, (const float *)p->positions,
                                  3 * p->kept->triangle_count, (const float *)p->normals, c->err);
    }
    for (uint32_t t = 0; t < cut->tag_count; t++)
        tags[t] = wm_compose(&to_space, &cut->tag_places[(size_t)frame * cut->tag_count + t]);
    if (status == WM_OK)
        status = wm_export_sample_tags(c->made, (const float *)tags, (size_t)12 * cut->tag_count, c->err);
    return status;
}

/* ---- Keeping the skeleton ---- */

typedef struct weight_list {
    uint32_t count;
    uint32_t *vertices, *bones;
    float *weights;
} weight_list;

static void add_weight(weight_list *list, uint32_t vertex, uint32_t bone, float weight)
{
    list->vertices[list->count] = vertex;
    list->bones[list->count] = bone;
    list->weights[list->count++] = weight;
}

/* A hold becomes a weight of its carrier's bone. */
static void list_weights(const cutter *c, const piece *p, uint32_t vertex, weight_list *list)
{
    uint32_t old = p->vertices[vertex];
    wm_hold hold = hold_of(p, old);
    uint32_t holding_bone = hold.share > 0 ? c->cut->carrier_bones[hold.carrier] : WM_NONE;
    uint32_t no_bone = c->whole->rig->bone_count - 1;
    float held = hold.share;
    const uint32_t *starts = p->mesh->weight_starts;
    for (uint32_t w = hold.share < 1 ? starts[old] : 0; hold.share < 1 && w < starts[old + 1]; w++) {
        const wm_weight *weight = &p->mesh->weights[w];
        if (weight->bone == holding_bone)
            held += (1 - hold.share) * weight->weight;
        else if (weight->bone != no_bone)
            add_weight(list, vertex, weight->bone, (1 - hold.share) * weight->weight);
    }
    if (held > 0 && holding_bone != no_bone)
        add_weight(list, vertex, holding_bone, held);
}

static wm_status weigh_piece(cutter *c, uint32_t mesh)
{
    const piece *p = &c->pieces[mesh];
    size_t most = (size_t)p->mesh->weight_starts[p->mesh->vertex_count] + p->vertex_count;
    weight_list list = {0, WM_NEW(&c->scratch, uint32_t, most), WM_NEW(&c->scratch, uint32_t, most),
                        WM_NEW(&c->scratch, float, most)};
    if (c->scratch.failed)
        return wm_out_of_memory(c->err);
    for (uint32_t v = 0; v < p->vertex_count; v++)
        list_weights(c, p, v, &list);
    return wm_export_set_weights(c->made, mesh, list.count, list.vertices, list.bones, list.weights, c->err);
}

static wm_status keep_skeleton(cutter *c)
{
    wm_rig *rig = WM_COPY(&c->made->arena, c->whole->rig, 1);
    wm_worst *strays = WM_NEW(&c->made->arena, wm_worst, c->made->mesh_count);
    if (c->made->arena.failed)
        return wm_out_of_memory(c->err);
    rig->strays = strays;
    c->made->rig = rig;
    wm_status status = WM_OK;
    for (uint32_t m = 0; m < c->made->mesh_count && status == WM_OK; m++) {
        strays[m] = c->whole->rig->strays[c->pieces[m].mesh - c->whole->meshes];
        status = weigh_piece(c, m);
    }
    return status;
}

/* ---- The whole ---- */

static wm_status fill_export(cutter *c)
{
    const wm_cut *cut = c->cut;
    wm_transform *tags = WM_NEW(&c->scratch, wm_transform, cut->tag_count);
    c->pieces = WM_NEW(&c->scratch, piece, c->whole->mesh_count);
    wm_status status = c->scratch.failed ? wm_out_of_memory(c->err) : WM_OK;
    for (uint32_t m = 0; m < c->whole->mesh_count && status == WM_OK; m++)
        if (cut->meshes[m].triangle_count > 0)
            status = add_piece(c, &c->whole->meshes[m], &cut->meshes[m]);
    for (const wm_export_tag *tag = cut->tags; tag && tag < cut->tags + cut->tag_count && status == WM_OK; tag++)
        status = wm_export_add_tag(c->made, tag->label, tag->name, (int32_t)tag->source_tag, c->err);
    for (uint32_t f = 0; f < cut->frame_count && status == WM_OK; f++)
        status = add_frame(c, f, tags);
    return status == WM_OK && cut->carrier_bones ? keep_skeleton(c) : status;
}

wm_status wm_export_cut(const wm_export *whole, const wm_cut *cut, wm_export **made, wm_error *err)
{
    cutter c = {.whole = whole, .cut = cut, .err = err};
    /* Only a skeleton and its tags can still be the source's. */
    wm_status status = wm_export_create(cut->carrier_bones ? whole->source : NULL, &c.made, err);
    if (status == WM_OK)
        status = fill_export(&c);
    wm_arena_free(&c.scratch);
    if (status != WM_OK)
        wm_export_free(c.made);
    *made = status == WM_OK ? c.made : NULL;
    return status;
}
