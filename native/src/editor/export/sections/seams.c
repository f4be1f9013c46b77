/* A seam is the points that two sections share. The game moves each side by its own clip, and all that the two have in
 * common is the tag. So a seam is fixed to the tag, and the surface beside it is eased into that place. */
#include "editor/export/sections/sections.h"

/* The easing ends this many units from the seam, along the edges. */
static const float reaches[WM_JOINT_COUNT] = {[WM_WAIST] = 3, [WM_NECK] = 1.5f};
/* The easing crosses at least one edge in each pass. */
enum { MOST_PASSES = 64 };

static void mark_sides(const wm_sections *sections, wm_player_section *sides)
{
    for (const wm_sectioned_mesh *mesh = sections->meshes; mesh < sections->meshes + sections->whole->mesh_count;
         mesh++)
        for (uint32_t c = 0; c < 3 * mesh->all.triangle_count; c++) {
            const wm_cut_triangle *triangle = &mesh->all.triangles[c / 3];
            sides[mesh->points[triangle->vertices[c % 3]]] |= wm_triangle_section(mesh, triangle);
        }
}

static wm_hold hold_on_seam(wm_player_section sides, wm_player_section wanted)
{
    if (!(sides & wanted) || !(sides & ~wanted))
        return (wm_hold){0};
    if (sides & WM_SECTION_HEAD && wm_ends_at(wanted, WM_NECK))
        return (wm_hold){.share = 1, .carrier = WM_NECK};
    return (wm_hold){.share = wm_ends_at(wanted, WM_WAIST), .carrier = WM_WAIST};
}

/* Returns whether any point is now held more firmly. */
static bool ease_mesh(const wm_sections *sections, uint32_t mesh, const wm_cut_mesh *kept, wm_hold *holds)
{
    const uint32_t *points = sections->meshes[mesh].points;
    bool has_changed = false;
    for (uint32_t c = 0; c < 3 * kept->triangle_count; c++) {
        const uint32_t *vertices = kept->triangles[c / 3].vertices;
        uint32_t from = vertices[c % 3];
        for (uint32_t step = 1; step < 3 && holds[points[from]].share > 0; step++) {
            uint32_t to = vertices[(c + step) % 3];
            wm_hold eased = holds[points[from]];
            wm_vec3 edge =
                wm_subtract(wm_stance_position(sections, mesh, to), wm_stance_position(sections, mesh, from));
            eased.share -= wm_length(edge) / reaches[eased.carrier];
            if (eased.share > holds[points[to]].share) {
                holds[points[to]] = eased;
                has_changed = true;
            }
        }
    }
    return has_changed;
}

static wm_hold *hold_vertices(const wm_sections *sections, uint32_t mesh, const wm_hold *point_holds, wm_arena *arena)
{
    wm_transform to_joints[WM_JOINT_COUNT];
    for (uint32_t joint = 0; joint < WM_JOINT_COUNT; joint++) {
        wm_transform standing = wm_joint_in(sections, joint, sections->stance);
        to_joints[joint] = wm_invert_rigid(&standing);
    }
    uint32_t count = sections->whole->meshes[mesh].vertex_count;
    wm_hold *holds = WM_NEW(arena, wm_hold, count);
    for (uint32_t v = 0; holds && v < count; v++) {
        holds[v] = point_holds[sections->meshes[mesh].points[v]];
        holds[v].place = wm_apply(&to_joints[holds[v].carrier], wm_stance_position(sections, mesh, v));
    }
    return holds;
}

void wm_hold_seams(const wm_sections *sections, wm_player_section wanted, wm_cut_mesh *kept, wm_arena *arena)
{
    wm_player_section *sides = WM_NEW(arena, wm_player_section, sections->point_count);
    wm_hold *holds = WM_NEW(arena, wm_hold, sections->point_count);
    if (arena->failed)
        return;
    mark_sides(sections, sides);
    for (uint32_t p = 0; p < sections->point_count; p++)
        holds[p] = hold_on_seam(sides[p], wanted);
    bool has_changed = true;
    for (int pass = 0; pass < MOST_PASSES && has_changed; pass++) {
        has_changed = false;
        for (uint32_t m = 0; m < sections->whole->mesh_count; m++)
            has_changed |= ease_mesh(sections, m, &kept[m], holds);
    }
    for (uint32_t m = 0; m < sections->whole->mesh_count; m++)
        kept[m].holds = hold_vertices(sections, m, holds, arena);
}
