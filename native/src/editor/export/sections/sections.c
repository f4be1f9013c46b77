/* Decides which section each triangle and tag is in, and cuts a section out in the space that the game gives it. */
#include "editor/export/sections/sections.h"

#include "editor/export/skeletal/rig.h"

#include <stdlib.h>
#include <string.h>

/* Vertices coincide if they are at one place of a grid this fine. */
#define STEPS_PER_UNIT 512

static const char *const joint_names[WM_JOINT_COUNT] = {"tag_torso", "tag_head"};

/* ---- Sorting the rig ---- */

typedef struct placed_vertex {
    float place[3];
    uint32_t *point;
} placed_vertex;

static int by_place(const void *left, const void *right)
{
    const placed_vertex *a = left;
    const placed_vertex *b = right;
    for (int i = 0; i < 3; i++)
        if (a->place[i] != b->place[i])
            return a->place[i] < b->place[i] ? -1 : 1;
    return 0;
}

/* glTF parts the vertices at every UV seam, and a body may be several meshes. */
static void find_points(wm_sections *sections, wm_arena *scratch)
{
    const wm_export *whole = sections->whole;
    size_t count = 0;
    for (uint32_t m = 0; m < whole->mesh_count; m++)
        count += whole->meshes[m].vertex_count;
    placed_vertex *placed = WM_NEW(scratch, placed_vertex, count);
    if (!placed)
        return;
    placed_vertex *next = placed;
    for (uint32_t m = 0; m < whole->mesh_count; m++)
        for (uint32_t v = 0; v < whole->meshes[m].vertex_count; v++) {
            wm_vec3 steps = wm_scale(whole->meshes[m].samples[0].positions[v], STEPS_PER_UNIT);
            *next++ = (placed_vertex){{rintf(steps.x), rintf(steps.y), rintf(steps.z)}, &sections->meshes[m].points[v]};
        }
    qsort(placed, count, sizeof *placed, by_place);
    for (size_t i = 0; i < count; i++) {
        sections->point_count += i == 0 || by_place(&placed[i - 1], &placed[i]) != 0;
        *placed[i].point = sections->point_count - 1;
    }
}

static wm_player_section leaning_of(const wm_sections *sections, const wm_export_mesh *mesh, uint32_t vertex)
{
    float shares[WM_SECTION_HEAD + 1] = {0};
    for (uint32_t w = mesh->weight_starts[vertex]; w < mesh->weight_starts[vertex + 1]; w++)
        shares[sections->bone_sections[mesh->weights[w].bone]] += mesh->weights[w].weight;
    if (shares[WM_SECTION_HEAD] > 0.5f)
        return WM_SECTION_HEAD;
    return shares[WM_SECTION_LEGS] > 0.5f ? WM_SECTION_LEGS : WM_SECTION_TORSO;
}

static void sort_mesh(wm_sections *sections, uint32_t index)
{
    const wm_export_mesh *mesh = &sections->whole->meshes[index];
    wm_sectioned_mesh *sorted = &sections->meshes[index];
    sorted->all = wm_choose_triangles(mesh, NULL, &sections->arena);
    sorted->points = WM_NEW(&sections->arena, uint32_t, mesh->vertex_count);
    sorted->leaning = WM_NEW(&sections->arena, wm_player_section, mesh->vertex_count);
    for (uint32_t v = 0; sorted->leaning && v < mesh->vertex_count; v++)
        sorted->leaning[v] = leaning_of(sections, mesh, v);
}

static bool sort_rig(wm_sections *sections, const wm_player_section *bone_sections, uint32_t triangle_limit)
{
    const wm_export *whole = sections->whole;
    sections->meshes = WM_NEW(&sections->arena, wm_sectioned_mesh, whole->mesh_count);
    sections->bone_sections = WM_NEW(&sections->arena, wm_player_section, whole->rig->bone_count);
    if (sections->arena.failed)
        return false;
    for (uint32_t b = 0; b < whole->rig->bone_count; b++)
        sections->bone_sections[b] = b + 1 < whole->rig->bone_count ? bone_sections[b] : WM_SECTION_LEGS;
    for (uint32_t joint = 0; joint < WM_JOINT_COUNT; joint++)
        sections->joint_tags[joint] = wm_rig_tag_named(whole, joint_names[joint]);
    for (uint32_t m = 0; m < whole->mesh_count; m++)
        sort_mesh(sections, m);

    wm_arena scratch = {.failed = sections->arena.failed};
    if (!scratch.failed)
        find_points(sections, &scratch);
    if (!scratch.failed && triangle_limit > 0)
        wm_reduce_sections(sections, triangle_limit, &scratch);
    bool is_sorted = !scratch.failed;
    wm_arena_free(&scratch);
    return is_sorted;
}

static bool is_one_section(wm_player_section section)
{
    return section == WM_SECTION_LEGS || section == WM_SECTION_TORSO || section == WM_SECTION_HEAD;
}

static wm_status require_rig(const wm_export *whole, uint32_t bone_count, const wm_player_section *bone_sections,
                             wm_error *err)
{
    if (!whole->rig || bone_count != whole->rig->bone_count - 1)
        return wm_fail(err, WM_ERR_ARGUMENT, "the export has no skeleton of %u bones", bone_count);
    for (uint32_t b = 0; b < bone_count; b++)
        if (!is_one_section(bone_sections[b]))
            return wm_fail(err, WM_ERR_ARGUMENT, "bone %u has %u for its section", b, bone_sections[b]);
    for (uint32_t m = 0; m < whole->mesh_count; m++)
        if (!whole->meshes[m].weights)
            return wm_fail(err, WM_ERR_ARGUMENT, "%s was given no weights", whole->meshes[m].label);
    return wm_export_require_samples(whole, err);
}

static wm_status require_frames(const wm_export *whole, const uint32_t *frames, uint32_t count, wm_error *err)
{
    for (uint32_t f = 0; frames && f < count; f++)
        if (frames[f] >= whole->frame_count)
            return wm_fail(err, WM_ERR_ARGUMENT, "there is no frame %u, as %u were sampled", frames[f],
                           whole->frame_count);
    return WM_OK;
}

wm_status wm_sections_create(const wm_export *whole, uint32_t bone_count, const wm_player_section *bone_sections,
                             uint32_t stance, uint32_t triangle_limit, wm_sections **sections, wm_error *err)
{
    *sections = NULL;
    wm_status status = require_rig(whole, bone_count, bone_sections, err);
    if (status == WM_OK)
        status = require_frames(whole, &stance, 1, err);
    if (status != WM_OK)
        return status;
    wm_sections *made = malloc(sizeof *made);
    if (!made)
        return wm_out_of_memory(err);
    *made = (wm_sections){.whole = whole, .stance = stance};
    if (!sort_rig(made, bone_sections, triangle_limit)) {
        wm_sections_free(made);
        return wm_out_of_memory(err);
    }
    *sections = made;
    return WM_OK;
}

void wm_sections_free(wm_sections *sections)
{
    if (sections)
        wm_arena_free(&sections->arena);
    free(sections);
}

/* ---- Cutting ---- */

typedef struct cutting {
    const wm_sections *sections;
    wm_player_section wanted;
    wm_cut cut;
    uint32_t *tag_numbers; /* Each of the cut's tags has its number in the whole. */
    wm_arena arena;
} cutting;

wm_transform wm_joint_in(const wm_sections *sections, uint32_t joint, uint32_t frame)
{
    uint32_t tag = sections->joint_tags[joint];
    return tag == WM_NONE ? WM_IDENTITY : wm_nearest_rotation(&sections->whole->frames[frame].tags[tag]);
}

static void choose_triangles(cutting *c)
{
    const wm_sections *sections = c->sections;
    wm_cut_mesh *kept = WM_NEW(&c->arena, wm_cut_mesh, sections->whole->mesh_count);
    for (uint32_t m = 0; kept && m < sections->whole->mesh_count; m++) {
        const wm_sectioned_mesh *mesh = &sections->meshes[m];
        for (uint32_t t = 0; t < mesh->all.triangle_count; t++)
            if (wm_triangle_section(mesh, &mesh->all.triangles[t]) & c->wanted)
                WM_APPEND(&c->arena, kept[m].triangles, kept[m].triangle_count, mesh->all.triangles[t]);
    }
    if (!c->arena.failed)
        wm_hold_seams(sections, c->wanted, kept, &c->arena);
    if (!c->arena.failed)
        wm_add_caps(sections, c->wanted, kept, &c->arena);
    c->cut.meshes = kept;
}

/* A joint's tag is on both of its sides, and a body that keeps its skeleton has every tag. */
static bool has_tag(const cutting *c, uint32_t tag)
{
    const wm_sections *sections = c->sections;
    if (c->wanted == WM_SECTION_BODY)
        return true;
    for (uint32_t joint = 0; joint < WM_JOINT_COUNT; joint++)
        if (tag == sections->joint_tags[joint])
            return wm_ends_at(c->wanted, joint);
    uint32_t bone = sections->whole->rig->tag_bones[tag];
    return c->wanted == (bone == WM_NONE ? WM_SECTION_LEGS : sections->bone_sections[bone]);
}

static void choose_tags(cutting *c)
{
    const wm_export *whole = c->sections->whole;
    wm_export_tag *tags = WM_NEW(&c->arena, wm_export_tag, whole->tag_count);
    c->tag_numbers = WM_NEW(&c->arena, uint32_t, whole->tag_count);
    for (uint32_t t = 0; !c->arena.failed && t < whole->tag_count; t++)
        if (has_tag(c, t)) {
            tags[c->cut.tag_count] = whole->tags[t];
            c->tag_numbers[c->cut.tag_count++] = t;
        }
    c->cut.tags = tags;
}

/* The game puts a torso's clip on other legs than it was made with. Turning the waist so that the clip starts on the
 * hips of the stance makes a standing player face and aim as the clip does. */
static wm_transform torso_waist_in(const wm_sections *sections, uint32_t frame, uint32_t start)
{
    wm_transform waist = wm_joint_in(sections, WM_WAIST, frame);
    wm_transform at_start = wm_joint_in(sections, WM_WAIST, start);
    wm_transform standing = wm_joint_in(sections, WM_WAIST, sections->stance);
    wm_transform turn = wm_relative(&standing, &at_start);
    turn.origin = (wm_vec3){0};
    return wm_compose(&waist, &turn);
}

/* Gives how far the hips are turned about the vertical from those of the stance, on average over some frames. */
static float heading_over(const wm_sections *sections, const uint32_t *frames, size_t count)
{
    wm_transform standing = wm_joint_in(sections, WM_WAIST, sections->stance);
    wm_vec3 forward = wm_transpose(&standing).axis[0];
    wm_vec3 sum = {0};
    for (size_t f = 0; f < count; f++) {
        wm_transform waist = wm_joint_in(sections, WM_WAIST, frames[f]);
        sum = wm_add(sum, wm_rotate(&waist, forward));
    }
    return atan2f(sum.y, sum.x);
}

/* A clip of the legs may hold the hips sideways, and the torso would then aim that way. It only leans with them. */
static wm_transform legs_waist_in(const wm_sections *sections, uint32_t frame, float heading)
{
    wm_transform waist = wm_joint_in(sections, WM_WAIST, frame);
    wm_transform turn = wm_rotation_about((wm_vec3){0, 0, 1}, -heading);
    for (int i = 0; i < 3; i++)
        waist.axis[i] = wm_rotate(&turn, waist.axis[i]);
    return waist;
}

static void place_waists(const cutting *c, const uint32_t *starts, wm_transform *carriers)
{
    const wm_sections *sections = c->sections;
    const uint32_t *frames = c->cut.frames;
    for (size_t first = 0, end = 0; first < c->cut.frame_count; first = end) {
        uint32_t start = starts ? starts[first] : sections->stance;
        while (end < c->cut.frame_count && (!starts || starts[end] == start))
            end++;
        float heading = start == sections->stance ? 0 : heading_over(sections, frames + first, end - first);
        for (size_t f = first; f < end; f++)
            carriers[f * WM_JOINT_COUNT + WM_WAIST] = c->wanted == WM_SECTION_TORSO
                                                          ? torso_waist_in(sections, frames[f], start)
                                                          : legs_waist_in(sections, frames[f], heading);
    }
}

static wm_transform place_of_tag(const cutting *c, uint32_t tag, uint32_t frame, const wm_transform *joints)
{
    for (uint32_t joint = 0; joint < WM_JOINT_COUNT; joint++)
        if (tag == c->sections->joint_tags[joint])
            return joints[joint];
    return wm_unit_axes(&c->sections->whole->frames[frame].tags[tag]);
}

static void place_frames(cutting *c, const uint32_t *starts)
{
    wm_cut *cut = &c->cut;
    wm_transform *spaces = WM_NEW(&c->arena, wm_transform, cut->frame_count);
    wm_transform *carriers = WM_NEW(&c->arena, wm_transform, (size_t)WM_JOINT_COUNT * cut->frame_count);
    wm_transform *places = WM_NEW(&c->arena, wm_transform, (size_t)cut->tag_count * cut->frame_count);
    if (c->arena.failed)
        return;
    place_waists(c, starts, carriers);
    for (size_t f = 0; f < cut->frame_count; f++) {
        wm_transform *joints = carriers + f * WM_JOINT_COUNT;
        joints[WM_NECK] = wm_joint_in(c->sections, WM_NECK, cut->frames[f]);
        if (c->wanted & WM_SECTION_LEGS)
            spaces[f] = WM_IDENTITY;
        else
            spaces[f] = joints[c->wanted == WM_SECTION_TORSO ? WM_WAIST : WM_NECK];
        for (size_t t = 0; t < cut->tag_count; t++)
            places[f * cut->tag_count + t] = place_of_tag(c, c->tag_numbers[t], cut->frames[f], joints);
    }
    cut->spaces = spaces;
    cut->carriers = carriers;
    cut->tag_places = places;
}

/* The neck is fixed to the bone that moves most of the head. The tag's own bone may be one that moves no vertex. */
static void choose_carrier_bones(cutting *c)
{
    const wm_export *whole = c->sections->whole;
    uint32_t *bones = WM_NEW(&c->arena, uint32_t, WM_JOINT_COUNT);
    float *totals = WM_NEW(&c->arena, float, whole->rig->bone_count);
    if (c->arena.failed)
        return;
    uint32_t head = whole->rig->tag_bones[c->sections->joint_tags[WM_NECK]];
    if (head == WM_NONE)
        head = whole->rig->bone_count - 1;
    for (uint32_t m = 0; m < whole->mesh_count; m++) {
        const wm_export_mesh *mesh = &whole->meshes[m];
        for (const wm_weight *w = mesh->weights; w < mesh->weights + mesh->weight_starts[mesh->vertex_count]; w++) {
            if (c->sections->bone_sections[w->bone] == WM_SECTION_HEAD)
                totals[w->bone] += w->weight;
            if (totals[w->bone] > totals[head])
                head = w->bone;
        }
    }
    bones[WM_NECK] = head;
    c->cut.carrier_bones = bones;
}

static wm_status require_cuttable(const wm_sections *sections, wm_player_section wanted, uint32_t frame_count,
                                  wm_error *err)
{
    if (!is_one_section(wanted) && wanted != WM_SECTION_BODY)
        return wm_fail(err, WM_ERR_ARGUMENT, "%u is not a section", wanted);
    if (frame_count == 0 || (wanted == WM_SECTION_BODY && (frame_count > 1 || sections->whole->frame_count > 1)))
        return wm_fail(err, WM_ERR_ARGUMENT, "a section needs a frame, and a body has only the one at rest");
    for (uint32_t joint = 0; joint < WM_JOINT_COUNT; joint++)
        if (wm_ends_at(wanted, joint) && sections->joint_tags[joint] == WM_NONE)
            return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                           "there is no %s, and the game joins a player's parts there; add an empty of that name, and "
                           "parent it to the bone",
                           joint_names[joint]);
    return wm_require_frame_count(frame_count, err);
}

wm_status wm_sections_export(const wm_sections *sections, wm_player_section wanted, uint32_t frame_count,
                             const uint32_t *frames, const uint32_t *starts, wm_export **exporting, wm_error *err)
{
    *exporting = NULL;
    wm_status status = require_cuttable(sections, wanted, frame_count, err);
    if (status == WM_OK)
        status = require_frames(sections->whole, frames, frame_count, err);
    if (status == WM_OK)
        status = require_frames(sections->whole, starts, frame_count, err);
    if (status != WM_OK)
        return status;
    cutting c = {.sections = sections,
                 .wanted = wanted,
                 .cut = {.frame_count = frame_count, .frames = frames, .carrier_count = WM_JOINT_COUNT}};
    choose_triangles(&c);
    choose_tags(&c);
    place_frames(&c, starts);
    if (wanted == WM_SECTION_BODY)
        choose_carrier_bones(&c);
    status = c.arena.failed ? wm_out_of_memory(err) : wm_export_cut(sections->whole, &c.cut, exporting, err);
    wm_arena_free(&c.arena);
    return status;
}
