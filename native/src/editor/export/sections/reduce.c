/* Reduces a rig before it is cut, so that its sections still meet. The vertices that stay keep their weights. */
#include "editor/export/sections/sections.h"
#include "editor/export/skeletal/rig.h"
#include "geometry/lod/simplify.h"

#include <string.h>

/* This says what one of the simplifier's vertices is in the export. */
typedef struct origin {
    uint32_t mesh, shader, vertex, corner;
    uint32_t earlier; /* This is the one before it at the same vertex, or WM_NONE. */
} origin;

typedef struct reducer {
    wm_sections *sections;
    wm_model *outline; /* The simplifier asks a model only how many triangles each surface has. */
    wm_animated_mesh full;
    origin *origins;
    uint32_t *first_at_point;
} reducer;

static wm_vec3 position_in(const wm_export *whole, const wm_export_mesh *mesh, uint32_t vertex, uint32_t pose)
{
    const wm_rig *rig = whole->rig;
    if (pose == 0 || rig->frame_count == 0)
        return mesh->samples[pose * whole->frame_count / WM_TRACK_POSES].positions[vertex];
    const uint32_t *starts = mesh->weight_starts + vertex;
    const wm_transform *bones = rig->frames[pose * rig->frame_count / WM_TRACK_POSES].bones;
    return wm_blend_weights(mesh->weights + starts[0], starts[1] - starts[0], bones);
}

static uint32_t add_vertex(reducer *r, origin added)
{
    const wm_export_mesh *mesh = &r->sections->whole->meshes[added.mesh];
    uint32_t number = r->full.vertex_count++;
    uint32_t *first = &r->first_at_point[r->sections->meshes[added.mesh].points[added.vertex]];
    if (*first == WM_NONE)
        *first = number;
    r->origins[number] = added;
    r->full.vertices[number] = (wm_lod_vertex){.position = mesh->samples[0].positions[added.vertex],
                                               .normal = wm_fan_normal(mesh, mesh->corner_fans[added.corner], 0),
                                               .uv = mesh->uvs[added.corner],
                                               .surface = r->outline->surface_count,
                                               .point = *first};
    return number;
}

static bool look_alike(const wm_export_mesh *mesh, const origin *a, const origin *b)
{
    wm_uv one = mesh->uvs[a->corner];
    wm_uv other = mesh->uvs[b->corner];
    return a->shader == b->shader && mesh->corner_fans[a->corner] == mesh->corner_fans[b->corner] && one.s == other.s &&
           one.t == other.t;
}

/* `latest` has the last vertex that was added for each of the mesh's. */
static void add_surface(reducer *r, uint32_t mesh, uint32_t shader, uint32_t *latest)
{
    const wm_cut_mesh *all = &r->sections->meshes[mesh].all;
    uint32_t first_triangle = r->full.triangle_count;
    for (const wm_cut_triangle *t = all->triangles; t && t < all->triangles + all->triangle_count; t++) {
        if (t->shader != shader)
            continue;
        uint32_t *corners = r->full.triangles + (size_t)3 * r->full.triangle_count++;
        for (uint32_t k = 0; k < 3; k++) {
            origin wanted = {mesh, shader, t->vertices[k], t->corners[k], latest[t->vertices[k]]};
            uint32_t found = wanted.earlier;
            while (found != WM_NONE && !look_alike(&r->sections->whole->meshes[mesh], &r->origins[found], &wanted))
                found = r->origins[found].earlier;
            if (found == WM_NONE)
                found = latest[wanted.vertex] = add_vertex(r, wanted);
            corners[wm_flip_corner(k)] = found;
        }
    }
    r->outline->surfaces[r->outline->surface_count++].triangle_count = r->full.triangle_count - first_triangle;
}

static void add_meshes(reducer *r, wm_arena *arena)
{
    const wm_export *whole = r->sections->whole;
    for (uint32_t m = 0; m < whole->mesh_count; m++) {
        uint32_t *latest = WM_NEW(arena, uint32_t, whole->meshes[m].vertex_count);
        if (!latest)
            return;
        memset(latest, 0xff, whole->meshes[m].vertex_count * sizeof *latest);
        for (uint32_t shader = 0; shader < whole->meshes[m].shader_count; shader++)
            add_surface(r, m, shader, latest);
    }
}

static void add_tracks(reducer *r, wm_arena *arena)
{
    const wm_export *whole = r->sections->whole;
    r->full.tracks = WM_NEW(arena, wm_track, r->full.vertex_count);
    for (uint32_t v = 0; r->full.tracks && v < r->full.vertex_count; v++) {
        for (uint32_t pose = 0; pose < WM_TRACK_POSES; pose++) {
            wm_vec3 position = position_in(whole, &whole->meshes[r->origins[v].mesh], r->origins[v].vertex, pose);
            r->full.tracks[v].x[pose] = position.x;
            r->full.tracks[v].y[pose] = position.y;
            r->full.tracks[v].z[pose] = position.z;
        }
        r->full.size = wm_max(r->full.size, 2 * wm_length(r->full.vertices[v].position));
    }
}

static void keep_live_triangles(const reducer *r, const wm_lod_mesh *reduced)
{
    for (uint32_t m = 0; m < r->sections->whole->mesh_count; m++)
        r->sections->meshes[m].all.triangle_count = 0;
    for (uint32_t corner = 0; corner < reduced->corner_count; corner += 3) {
        if (!wm_corner_is_live(reduced, corner))
            continue;
        const origin *first = &r->origins[reduced->corner_vertices[corner]];
        wm_cut_mesh *all = &r->sections->meshes[first->mesh].all;
        wm_cut_triangle *triangle = &all->triangles[all->triangle_count++];
        triangle->shader = first->shader;
        for (uint32_t k = 0; k < 3; k++) {
            const origin *kept = &r->origins[reduced->corner_vertices[corner + wm_flip_corner(k)]];
            triangle->vertices[k] = kept->vertex;
            triangle->corners[k] = kept->corner;
        }
    }
}

void wm_reduce_sections(wm_sections *sections, uint32_t triangle_count, wm_arena *arena)
{
    size_t corner_count = 0;
    size_t surface_count = 0;
    for (uint32_t m = 0; m < sections->whole->mesh_count; m++) {
        corner_count += sections->whole->meshes[m].corner_count;
        surface_count += sections->whole->meshes[m].shader_count;
    }
    if (corner_count / 3 <= triangle_count)
        return;
    wm_surface *surfaces = WM_NEW(arena, wm_surface, surface_count);
    reducer r = {.sections = sections,
                 .outline = WM_NEW(arena, wm_model, 1),
                 .full = {.vertices = WM_NEW(arena, wm_lod_vertex, corner_count),
                          .triangles = WM_NEW(arena, uint32_t, corner_count)},
                 .origins = WM_NEW(arena, origin, corner_count),
                 .first_at_point = WM_NEW(arena, uint32_t, sections->point_count)};
    if (arena->failed)
        return;
    r.outline->surfaces = surfaces;
    r.full.model = r.outline;
    memset(r.first_at_point, 0xff, sections->point_count * sizeof *r.first_at_point);
    add_meshes(&r, arena);
    add_tracks(&r, arena);
    if (arena->failed)
        return;
    wm_lod_mesh reduced = wm_simplify(&r.full, triangle_count, INFINITY, arena);
    if (!arena->failed)
        keep_live_triangles(&r, &reduced);
}
