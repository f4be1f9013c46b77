/* A player is one rig in the editor, and legs, torso and head in the game. These meet at two joints. */
#ifndef WM_SECTIONS_H
#define WM_SECTIONS_H

#include "editor/export/cut.h"

/* These are the carriers of a section's cut. */
enum { WM_WAIST, WM_NECK, WM_JOINT_COUNT };

typedef struct wm_sectioned_mesh {
    wm_cut_mesh all;
    uint32_t *points;           /* Each vertex has one. Those of any mesh that coincide at rest have the same. */
    wm_player_section *leaning; /* Each vertex has the section whose bones move it most. */
} wm_sectioned_mesh;

struct wm_sections {
    wm_arena arena;
    const wm_export *whole;
    uint32_t stance; /* The seams and the caps have the shape that they have in this frame. */
    uint32_t point_count;
    wm_sectioned_mesh *meshes;
    wm_player_section *bone_sections;
    uint32_t joint_tags[WM_JOINT_COUNT]; /* Either may be WM_NONE. */
};

/* A triangle goes with its lowest corner. So every vertex of a seam already leans to the section beyond the joint,
 * and moves little when it is fixed to that section's tag. */
static inline wm_player_section wm_triangle_section(const wm_sectioned_mesh *mesh, const wm_cut_triangle *triangle)
{
    wm_player_section lowest = WM_SECTION_HEAD;
    for (int k = 0; k < 3; k++)
        if (mesh->leaning[triangle->vertices[k]] < lowest)
            lowest = mesh->leaning[triangle->vertices[k]];
    return lowest;
}

/* Returns whether these sections end at the joint. */
static inline bool wm_ends_at(wm_player_section wanted, uint32_t joint)
{
    wm_player_section sides =
        joint == WM_WAIST ? WM_SECTION_LEGS | WM_SECTION_TORSO : WM_SECTION_TORSO | WM_SECTION_HEAD;
    return (wanted & sides) != 0 && (wanted & sides) != sides;
}

static inline wm_vec3 wm_stance_position(const wm_sections *sections, uint32_t mesh, uint32_t vertex)
{
    return sections->whole->meshes[mesh].samples[sections->stance].positions[vertex];
}

/* Gives a joint's tag in a frame, without its scale. */
wm_transform wm_joint_in(const wm_sections *sections, uint32_t joint, uint32_t frame);

/* In the rest, `arena` says whether the call failed, and `kept` has an entry for each mesh. */

/* Takes triangles out of every mesh, until about `triangle_count` are left in all. */
void wm_reduce_sections(wm_sections *sections, uint32_t triangle_count, wm_arena *arena);
/* Fixes each seam to its joint's tag, so that its two sides meet whatever clips they play. */
void wm_hold_seams(const wm_sections *sections, wm_player_section wanted, wm_cut_mesh *kept, wm_arena *arena);
/* Closes the openings at the joints, which would show once the game turns one section against the next. */
void wm_add_caps(const wm_sections *sections, wm_player_section wanted, wm_cut_mesh *kept, wm_arena *arena);

#endif
