/* Decides which bones a file gets, under which parents, and in what order. A file has one root, and each bone is at a
 * constant distance from its parent. A joint that has no such parent in the scene (a further root, the child of a
 * control, a tag) is given one, through a link if need be. All the MDX files of a character must have the same bones,
 * so for them no such choice may depend on the motion. */
#include "editor/export/skeletal/rig.h"

#include <stdio.h>
#include <string.h>

#define UNITS_A_RADIAN 10 /* This weighs a tag's turning against its drifting. */

static uint32_t add_joint(wm_rigger *r, wm_joint joint)
{
    joint.track = WM_NEW(&r->scratch, wm_transform, r->model->frame_count);
    if (!joint.track)
        return WM_NONE;
    r->joints[r->joint_count] = joint;
    return r->joint_count++;
}

static wm_status require_few_enough(const wm_rigger *r, uint32_t count)
{
    if (count <= WM_GAME_MAX_BONES)
        return WM_OK;
    return wm_fail(r->err, WM_ERR_DOES_NOT_FIT,
                   "the skeleton comes to %u bones%s, and the game holds %d; delete some, or turn off Deform on those "
                   "that move no vertex",
                   count, r->model->format == WM_FORMAT_MDS && r->model->tag_count > 0 ? " with its tags" : "",
                   WM_GAME_MAX_BONES);
}

/* ---- The scene's own bones ---- */

enum { NEEDED = 1, WEIGHTED = 2 };

static uint32_t find_needed_bones(const wm_rigger *r, uint8_t *needs)
{
    const wm_rig *rig = r->rig;
    for (uint32_t s = 0; s < r->model->surface_count; s++) {
        const wm_surface_plan *plan = &r->plans[s];
        for (uint32_t v = 0; v < plan->vertex_count; v++) {
            const uint32_t *starts = plan->mesh->weight_starts + plan->vertices[v].vertex;
            for (uint32_t w = starts[0]; w < starts[1]; w++)
                needs[plan->mesh->weights[w].bone] = WEIGHTED;
        }
    }
    for (uint32_t t = 0; t < r->model->tag_count && r->model->format == WM_FORMAT_MDM; t++)
        if (rig->tag_bones[t] != WM_NONE)
            needs[rig->tag_bones[t]] |= NEEDED;
    uint32_t count = 0;
    for (uint32_t b = 0; b < rig->bone_count; b++) {
        const wm_rig_bone *bone = &rig->bones[b];
        if (bone->source != WM_NONE || !(bone->flags & WM_BONE_CONTROL) || (bone->flags & WM_BONE_TORSO_PARENT))
            needs[b] |= NEEDED;
        count += needs[b] != 0;
    }
    if (count == 0)
        needs[0] = NEEDED;
    return count;
}

/* Returns the joint of the bone itself or of its nearest ancestor that has one. */
static uint32_t joint_above(const wm_rigger *r, uint32_t bone)
{
    while (bone != WM_NONE && r->bone_joints[bone] == WM_NONE)
        bone = r->rig->bones[bone].parent;
    return bone == WM_NONE ? WM_NONE : r->bone_joints[bone];
}

static void add_bones(wm_rigger *r, const uint8_t *needs)
{
    const wm_rig *rig = r->rig;
    wm_tag_bones stored_tags = rig->source ? wm_find_tag_bones(rig->source) : (wm_tag_bones){0};
    for (uint32_t b = 0; b < rig->bone_count; b++) {
        const wm_rig_bone *bone = &rig->bones[b];
        bool has_weights = needs[b] & WEIGHTED;
        bool was_tag = bone->source != WM_NONE && stored_tags.has[bone->source];
        wm_joint joint = {.name = bone->name,
                          .bone = b,
                          .parent = joint_above(r, bone->parent),
                          .source = bone->source,
                          .is_tag = was_tag && !has_weights && r->model->format == WM_FORMAT_MDS,
                          .has_weights = has_weights,
                          .torso_weight = bone->torso_weight};
        uint32_t j = r->bone_joints[b] = needs[b] ? add_joint(r, joint) : WM_NONE;
        for (uint32_t f = 0; f < r->model->frame_count && j != WM_NONE; f++)
            r->joints[j].track[f] = wm_nearest_rotation(&rig->frames[f].bones[b]);
    }
}

/* ---- Finding parents ---- */

void wm_distance_range(const wm_rigger *r, const wm_transform *track, uint32_t joint, float *least, float *greatest)
{
    float low = INFINITY;
    float high = 0;
    for (uint32_t f = 0; f < r->model->frame_count; f++) {
        float squared = wm_distance_squared(track[f].origin, r->joints[joint].track[f].origin);
        low = wm_min(low, squared);
        high = wm_max(high, squared);
    }
    *least = sqrtf(low);
    *greatest = sqrtf(high);
}

static uint32_t root_of(const wm_rigger *r, uint32_t joint)
{
    while (r->joints[joint].parent != WM_NONE)
        joint = r->joints[joint].parent;
    return joint;
}

static bool is_rehung(const wm_rigger *r, const wm_joint *joint)
{
    return r->rig->bones[joint->bone].flags & WM_BONE_REHUNG && wm_stored_bone(r, joint);
}

/* The user may have deleted a stored parent, or put it below its child. The child is then left loose. */
static void restore_stored_parents(wm_rigger *r)
{
    for (uint32_t j = 0; j < r->joint_count; j++)
        if (is_rehung(r, &r->joints[j]))
            r->joints[j].parent = WM_NONE;
    for (uint32_t j = 0; j < r->joint_count; j++) {
        int32_t stored = is_rehung(r, &r->joints[j]) ? wm_stored_bone(r, &r->joints[j])->parent : -1;
        for (uint32_t other = 0; stored >= 0 && other < r->joint_count; other++)
            if (r->joints[other].source == (uint32_t)stored && root_of(r, other) != j)
                r->joints[j].parent = other;
    }
}

static uint32_t find_main_root(const wm_rigger *r)
{
    uint32_t sizes[WM_GAME_MAX_BONES] = {0};
    uint32_t main_root = 0;
    for (uint32_t j = 0; j < r->joint_count; j++)
        sizes[root_of(r, j)]++;
    for (uint32_t j = 0; j < r->joint_count; j++)
        main_root = sizes[j] > sizes[main_root] ? j : main_root;
    return main_root;
}

/* Returns how far `track` wanders as the joint sees it. The search stops once past `enough`. */
static float drift(const wm_rigger *r, const wm_transform *track, uint32_t joint, bool with_axes, float enough)
{
    const wm_transform *carrier = r->joints[joint].track;
    wm_transform inverse = wm_invert_rigid(&carrier[0]);
    wm_transform local = wm_compose(&inverse, &track[0]);
    float most = 0;
    for (uint32_t f = 1; f < r->model->frame_count && most <= enough; f++) {
        wm_transform carried = wm_compose(&carrier[f], &local);
        most = wm_max(most, wm_axis_distance(carried.origin, track[f].origin));
        if (with_axes)
            most = wm_max(most, UNITS_A_RADIAN * wm_axes_angle(&carried, &track[f]));
    }
    return most;
}

/* Returns the bone under `root` that `track` moves with most closely. Among equals, the nearest wins. */
static uint32_t find_carrier(const wm_rigger *r, const wm_transform *track, uint32_t root, bool with_axes, float *least)
{
    uint32_t best = root;
    float nearest = INFINITY;
    *least = INFINITY;
    for (uint32_t j = 0; j < r->joint_count; j++) {
        if (r->joints[j].bone == WM_NONE || r->joints[j].is_tag || root_of(r, j) != root)
            continue;
        float wander = wm_max(drift(r, track, j, with_axes, *least), WM_STEADY / 2);
        float distance = wm_distance_squared(track[0].origin, r->joints[j].track[0].origin);
        if (wander < *least || (wander == *least && distance < nearest)) {
            best = j;
            *least = wander;
            nearest = distance;
        }
    }
    return best;
}

/* Returns the bone under `root` that is nearest at rest. One that follows the torso as `joint` does is preferred. */
static uint32_t find_neighbour(const wm_rigger *r, const wm_joint *joint, uint32_t root)
{
    uint32_t best = root;
    float least_difference = INFINITY;
    float nearest = INFINITY;
    for (uint32_t j = 0; j < r->joint_count; j++) {
        const wm_joint *other = &r->joints[j];
        if (other->bone == WM_NONE || root_of(r, j) != root)
            continue;
        float difference = fabsf(other->torso_weight - joint->torso_weight);
        float distance =
            wm_distance_squared(r->rig->bones[other->bone].bind.origin, r->rig->bones[joint->bone].bind.origin);
        if (difference < least_difference || (difference == least_difference && distance < nearest)) {
            best = j;
            least_difference = difference;
            nearest = distance;
        }
    }
    return best;
}

static bool keeps_its_distance(const wm_rigger *r, uint32_t joint, uint32_t from)
{
    float least, greatest;
    wm_distance_range(r, r->joints[joint].track, from, &least, &greatest);
    return greatest - least <= WM_STEADY;
}

/* The link is an elbow between the two, whose arms are of one length and bend to span any distance. */
static void hang(wm_rigger *r, uint32_t joint, uint32_t parent)
{
    wm_joint *child = &r->joints[joint];
    child->parent = parent;
    bool may_move_elsewhere = r->model->format == WM_FORMAT_MDM && child->source == WM_NONE;
    if (!may_move_elsewhere && keeps_its_distance(r, joint, parent))
        return;
    uint32_t link = add_joint(
        r, (wm_joint){.bone = WM_NONE, .parent = parent, .source = WM_NONE, .torso_weight = child->torso_weight});
    if (link == WM_NONE)
        return;
    child->parent = link;
    float least, greatest;
    wm_distance_range(r, child->track, parent, &least, &greatest);
    float arm = 0.55f * greatest;
    wm_vec3 bend = {0, 0, 1};
    for (uint32_t f = 0; f < r->model->frame_count; f++) {
        wm_vec3 from = r->joints[parent].track[f].origin;
        wm_vec3 span = wm_subtract(child->track[f].origin, from);
        wm_vec3 along = wm_normalise(span);
        if (fabsf(wm_dot(along, bend)) > 0.99f)
            bend = fabsf(along.x) < 0.7f ? (wm_vec3){1, 0, 0} : (wm_vec3){0, 1, 0};
        bend = wm_normalise(wm_subtract(bend, wm_scale(along, wm_dot(along, bend))));
        wm_vec3 out = wm_scale(bend, sqrtf(arm * arm - wm_dot(span, span) / 4));
        r->joints[link].track[f] = WM_IDENTITY;
        r->joints[link].track[f].origin = wm_add(wm_add(from, wm_scale(span, 0.5f)), out);
    }
}

/* A file may have several roots, which are then all in one place. */
static bool stays_a_root(const wm_rigger *r, uint32_t joint, uint32_t root)
{
    const wm_bone *stored = wm_stored_bone(r, &r->joints[joint]);
    float least, greatest;
    wm_distance_range(r, r->joints[joint].track, root, &least, &greatest);
    return stored && stored->parent < 0 && greatest <= WM_SAME_POSITION;
}

static uint32_t choose_parent(const wm_rigger *r, uint32_t joint, uint32_t root)
{
    if (r->model->format == WM_FORMAT_MDM)
        return find_neighbour(r, &r->joints[joint], root);
    if (keeps_its_distance(r, joint, root))
        return root;
    float wander;
    uint32_t carrier = find_carrier(r, r->joints[joint].track, root, false, &wander);
    return wander <= WM_STEADY ? carrier : root;
}

/* Many rigs start with a bone on the ground that moves no vertex, and the hips move freely above it. */
static bool is_ground(const wm_rigger *r, const wm_joint *joint)
{
    return r->model->format == WM_FORMAT_MDS && joint->source == WM_NONE && !joint->has_weights &&
           joint->parent == WM_NONE;
}

static bool has_lost_its_parent(const wm_rigger *r, const wm_joint *joint)
{
    return !is_rehung(r, joint) && r->bone_joints[r->rig->bones[joint->bone].parent] == WM_NONE;
}

static void hang_loose_bones(wm_rigger *r, uint32_t root)
{
    for (uint32_t j = 0, count = r->joint_count; j < count; j++) {
        const wm_joint *joint = &r->joints[j];
        if (joint->parent == WM_NONE) {
            if (j != root && !stays_a_root(r, j, root))
                hang(r, j, choose_parent(r, j, root));
        } else if (has_lost_its_parent(r, joint) || joint->is_tag || is_ground(r, &r->joints[joint->parent])) {
            hang(r, j, joint->parent);
        }
    }
}

/* ---- Tags ---- */

/* An imported tag may name a bone that has weights, whose angles it then reads the other way round. */
static uint32_t joint_shared_as_stored(const wm_rigger *r, uint32_t tag, const wm_transform *track)
{
    const wm_tag *stored = wm_stored_tag(r, tag);
    for (uint32_t j = 0; stored && j < r->joint_count; j++) {
        const wm_joint *joint = &r->joints[j];
        bool same = joint->source == stored->bone;
        for (uint32_t f = 0; f < r->model->frame_count && same; f++) {
            wm_transform read = joint->is_tag ? joint->track[f] : wm_transpose(&joint->track[f]);
            same = wm_axis_distance(read.origin, track[f].origin) <= 2 * WM_SAME_POSITION &&
                   wm_axes_angle(&read, &track[f]) <= WM_SAME_AXES;
        }
        if (same)
            return j;
    }
    return WM_NONE;
}

static bool is_claimed(const wm_rigger *r, uint32_t joint, uint32_t tag_count)
{
    for (uint32_t t = 0; t < tag_count; t++)
        if (r->model->tags[t].bone == joint)
            return true;
    return false;
}

/* Returns the joint that a new tag hangs from. A tag that legs and torso share needs a spacer, for the reason in
 * geometry/skeleton/tags.c. */
static uint32_t space_from(wm_rigger *r, uint32_t carrier, uint32_t tag)
{
    const wm_joint *above = &r->joints[carrier];
    uint32_t tags_left = r->model->tag_count - tag;
    if (above->torso_weight == 0 || above->torso_weight == 1 || r->joint_count + tags_left >= WM_GAME_MAX_BONES)
        return carrier;
    char name[WM_NAME_SIZE];
    snprintf(name, sizeof name, "spacer_%.56s", r->model->tags[tag].name.stored);
    uint32_t j = add_joint(
        r,
        (wm_joint){.name = wm_arena_string(&r->scratch, name), .bone = WM_NONE, .parent = carrier, .source = WM_NONE});
    if (j == WM_NONE)
        return carrier;
    memcpy(r->joints[j].track, above->track, r->model->frame_count * sizeof *above->track);
    return j;
}

/* In an MDS a tag is a bone. It takes over the bone that it hangs from if that is there only for its sake, and
 * otherwise gets a new one. */
static uint32_t make_tag_joint(wm_rigger *r, uint32_t tag, const wm_transform *track, uint32_t carrier, bool is_own)
{
    const wm_joint *above = &r->joints[carrier];
    const char *name = r->exporting->tags[r->tag_order[tag]].name;
    bool takes_over = is_own && !above->has_weights && above->parent != WM_NONE && !is_claimed(r, carrier, tag) &&
                      (above->is_tag || strcmp(above->name, name) == 0);
    uint32_t parent = takes_over ? above->parent : space_from(r, carrier, tag);
    uint32_t j = takes_over
                     ? carrier
                     : add_joint(r, (wm_joint){.name = name, .source = WM_NONE, .torso_weight = above->torso_weight});
    if (j == WM_NONE)
        return carrier;
    r->joints[j].bone = WM_NONE;
    r->joints[j].is_tag = true;
    memcpy(r->joints[j].track, track, r->model->frame_count * sizeof *track);
    hang(r, j, parent);
    return j;
}

/* An MDM's tag is fixed to its bone as in the first frame. */
static void fix_to_joint(const wm_rigger *r, uint32_t index, const wm_transform *track)
{
    wm_tag *tag = &r->model->tags[index];
    wm_transform inverse = wm_invert_rigid(&r->joints[tag->bone].track[0]);
    tag->local = wm_compose(&inverse, &track[0]);
}

static void place_tag(wm_rigger *r, uint32_t index, uint32_t root, wm_transform *track)
{
    uint32_t sampled = r->tag_order[index];
    uint32_t bone = r->rig->tag_bones[sampled];
    for (uint32_t f = 0; f < r->model->frame_count; f++) {
        wm_transform unit = wm_unit_axes(&r->rig->frames[f].tags[sampled]);
        track[f] = wm_nearest_rotation(&unit);
        if (!(wm_determinant(&unit) > 0.9999f))
            wm_warn(&r->model->warnings,
                    "%s is mirrored, sheared or scaled flat, and was written as the nearest rotation",
                    r->exporting->tags[sampled].label);
    }
    wm_tag *tag = &r->model->tags[index];
    tag->bone = r->model->format == WM_FORMAT_MDS ? joint_shared_as_stored(r, index, track) : WM_NONE;
    if (tag->bone != WM_NONE)
        return;
    float wander;
    tag->bone = joint_above(r, bone);
    bool is_own = bone != WM_NONE && r->bone_joints[bone] != WM_NONE;
    if (tag->bone == WM_NONE)
        tag->bone = find_carrier(r, track, root, true, &wander);
    if (r->model->format == WM_FORMAT_MDS)
        tag->bone = make_tag_joint(r, index, track, tag->bone, is_own);
    else
        fix_to_joint(r, index, track);
}

/* ---- Order ---- */

/* Returns whether each imported joint still hangs from the joint that it did. `imported` has the joint of each imported
 * bone. */
static bool keeps_imported_parents(const wm_rigger *r, const uint32_t *imported)
{
    for (const wm_joint *joint = r->joints; joint < r->joints + r->joint_count; joint++) {
        const wm_bone *stored = wm_stored_bone(r, joint);
        if (joint->source == WM_NONE)
            continue;
        if (!stored || joint->parent != (stored->parent < 0 ? WM_NONE : imported[stored->parent]))
            return false;
    }
    return true;
}

/* Numbers a joint after those of its ancestors that have no number yet. */
static void number_after_ancestors(const wm_rigger *r, uint32_t joint, uint32_t *numbers, uint32_t *count)
{
    while (numbers[joint] == WM_NONE) {
        uint32_t top = joint;
        while (r->joints[top].parent != WM_NONE && numbers[r->joints[top].parent] == WM_NONE)
            top = r->joints[top].parent;
        numbers[top] = (*count)++;
    }
}

/* Meshes and animations meet by bone number, so imported bones come first and in their order. But an ET: Legacy server
 * stops at a bone that comes before its parent, so a bone that was put above an imported one goes in ahead of it. */
static void number_joints(const wm_rigger *r, uint32_t *numbers)
{
    uint32_t imported[WM_MAX_BONES];
    memset(imported, 0xff, sizeof imported);
    for (uint32_t j = 0; j < r->joint_count; j++)
        if (r->joints[j].source != WM_NONE)
            imported[r->joints[j].source] = j;
    bool keeps_order = keeps_imported_parents(r, imported);

    uint32_t count = 0;
    memset(numbers, 0xff, r->joint_count * sizeof *numbers);
    for (uint32_t b = 0; b < WM_MAX_BONES; b++) {
        uint32_t joint = imported[b];
        if (joint != WM_NONE && keeps_order)
            numbers[joint] = count++;
        else if (joint != WM_NONE)
            number_after_ancestors(r, joint, numbers, &count);
        r->source_joints[b] = joint == WM_NONE ? WM_NONE : numbers[joint];
    }
    for (uint32_t j = 0; j < r->joint_count; j++)
        number_after_ancestors(r, j, numbers, &count);
}

static void order_joints(wm_rigger *r, uint32_t root)
{
    uint32_t numbers[WM_GAME_MAX_BONES];
    wm_joint ordered[WM_GAME_MAX_BONES];
    number_joints(r, numbers);
    for (uint32_t j = 0; j < r->joint_count; j++) {
        ordered[numbers[j]] = r->joints[j];
        if (r->joints[j].parent != WM_NONE)
            ordered[numbers[j]].parent = numbers[r->joints[j].parent];
    }
    memcpy(r->joints, ordered, r->joint_count * sizeof *ordered);
    r->model->skeleton.torso_parent = numbers[root];
    for (uint32_t b = r->rig->bone_count; b-- > 0;) {
        if (r->bone_joints[b] != WM_NONE)
            r->bone_joints[b] = numbers[r->bone_joints[b]];
        if (r->rig->bones[b].flags & WM_BONE_TORSO_PARENT)
            r->model->skeleton.torso_parent = r->bone_joints[b];
    }
    for (uint32_t t = 0; t < r->model->tag_count; t++)
        r->model->tags[t].bone = numbers[r->model->tags[t].bone];
}

wm_status wm_choose_joints(wm_rigger *r)
{
    uint8_t *needs = WM_NEW(&r->scratch, uint8_t, r->rig->bone_count);
    wm_transform *track = WM_NEW(&r->scratch, wm_transform, r->model->frame_count);
    r->bone_joints = WM_NEW(&r->scratch, uint32_t, r->rig->bone_count);
    r->source_joints = WM_NEW(&r->scratch, uint32_t, WM_MAX_BONES);
    r->joints = WM_NEW(&r->scratch, wm_joint, 2 * ((size_t)WM_GAME_MAX_BONES + r->model->tag_count));
    wm_status status =
        r->scratch.failed ? wm_out_of_memory(r->err) : require_few_enough(r, find_needed_bones(r, needs));
    if (status != WM_OK)
        return status;
    add_bones(r, needs);
    if (r->scratch.failed)
        return wm_out_of_memory(r->err);
    restore_stored_parents(r);
    uint32_t root = find_main_root(r);
    hang_loose_bones(r, root);
    for (uint32_t t = 0; t < r->model->tag_count; t++)
        place_tag(r, t, root, track);
    status = r->scratch.failed ? wm_out_of_memory(r->err) : require_few_enough(r, r->joint_count);
    if (status == WM_OK)
        order_joints(r, root);
    return status;
}
