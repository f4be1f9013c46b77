/* Carries tags between MDS and MDM. An MDS tag is a bone of its own whose angles mean the inverse of what other bones'
 * do; an MDM tag is fixed to an ordinary bone. No other bone changes its number, or any stored value that is drawn. */
#include "geometry/convert.h"
#include "geometry/pose.h"
#include "geometry/skeleton/skeletal.h"

#include <stdio.h>

/* A tag bone may stray this far from one place on its parent and still count as fixed there. It allows for rounding,
 * and no more. */
#define FIXED_DISTANCE 0.005f
#define FIXED_ANGLE (0.02 * WM_DEGREE)

/* Says where the poses of one bone of the new skeleton come from. */
typedef struct bone_plan {
    uint32_t old_bone;
    bool has_weights;   /* Some vertex is weighted to it. */
    bool inverted;      /* Its angles are encoded afresh, as the inverse of those of `local`. */
    wm_transform local; /* This is its place on the bone that it comes from. */
} bone_plan;

typedef struct carrier {
    const wm_model *from;
    wm_model *to;
    bone_plan *plans; /* This and the new skeleton have room for two more bones for each tag. */
} carrier;

static const wm_pose *old_pose(const carrier *c, uint32_t frame, uint32_t bone)
{
    return &c->from->skeleton.poses[(size_t)frame * c->from->skeleton.bone_count + bone];
}

static int32_t append_bone(carrier *c, wm_bone bone, bone_plan plan)
{
    wm_skeleton *skeleton = &c->to->skeleton;
    skeleton->bones[skeleton->bone_count] = bone;
    c->plans[skeleton->bone_count] = plan;
    return (int32_t)skeleton->bone_count++;
}

/* If the game last evaluated a torso bone, it takes a shared bone for the torso's too, until it meets one of the legs'
 * that it has not evaluated yet. A shared tag therefore hangs from a spacer of its own, where there is room for one. */
static uint32_t add_tag_bone(carrier *c, const wm_tag *tag, const wm_transform *local)
{
    const wm_skeleton *skeleton = &c->to->skeleton;
    wm_bone bone = {.name = tag->name,
                    .parent = (int32_t)tag->bone,
                    .torso_weight = skeleton->bones[tag->bone].torso_weight,
                    .parent_distance = wm_length(local->origin)};
    uint32_t tags_left = (uint32_t)(c->from->tags + c->from->tag_count - tag);
    if (wm_bone_is_shared(&bone) && skeleton->bone_count + tags_left < WM_GAME_MAX_BONES) {
        char name[WM_NAME_SIZE] = "";
        snprintf(name, sizeof name, "spacer_%.56s", tag->name.stored);
        bone.parent = append_bone(c, (wm_bone){.name = wm_name_of_field(name), .parent = bone.parent},
                                  (bone_plan){.old_bone = tag->bone});
    }
    return (uint32_t)append_bone(c, bone, (bone_plan){.old_bone = tag->bone, .inverted = true, .local = *local});
}

/* Inverting the tag's own bone serves, unless vertices need it as it is. */
static uint32_t bone_for_tag(carrier *c, const wm_tag *tag, const wm_transform *local)
{
    bool on_the_bone = wm_within(local->origin, 0) && wm_axes_angle(local, &WM_IDENTITY) == 0;
    if (!on_the_bone || c->plans[tag->bone].has_weights)
        return add_tag_bone(c, tag, local);
    c->plans[tag->bone].inverted = true;
    return tag->bone;
}

/* ---- MDS to MDM ---- */

/* Returns where the tag on bone `b` is in the space of `anchor`, which is its parent or in the same place as that. */
static wm_transform place_on(const carrier *c, uint32_t frame, uint32_t anchor, uint32_t b)
{
    wm_transform anchor_rotation = wm_pose_rotation(old_pose(c, frame, anchor));
    wm_transform rotation = wm_pose_rotation(old_pose(c, frame, b));
    wm_transform into_anchor = wm_transpose(&anchor_rotation);
    wm_transform tag = wm_transpose(&rotation);
    tag.origin = wm_scale(wm_pose_direction(old_pose(c, frame, b)), c->from->skeleton.bones[b].parent_distance);
    return wm_compose(&into_anchor, &tag);
}

/* This is judged on every frame, chosen or not, so that all the MDX files cut from one MDS have the same bones. */
static bool is_fixed_on(const carrier *c, uint32_t anchor, uint32_t bone)
{
    wm_transform first = place_on(c, 0, anchor, bone);
    for (uint32_t f = 1; f < c->from->frame_count; f++) {
        wm_transform place = place_on(c, f, anchor, bone);
        if (wm_axis_distance(place.origin, first.origin) > FIXED_DISTANCE ||
            wm_axes_angle(&place, &first) > FIXED_ANGLE)
            return false;
    }
    return wm_within(first.origin, WM_LARGEST_VALUE);
}

/* Returns whether a bone has a parent, and no vertex, earlier bone or torso turn depends on it. */
static bool is_loose_end(const carrier *c, uint32_t b)
{
    const wm_skeleton *skeleton = &c->to->skeleton;
    for (uint32_t other = 0; other < b; other++)
        if (skeleton->bones[other].parent == (int32_t)b)
            return false;
    return skeleton->bones[b].parent >= 0 && b != skeleton->torso_parent && !c->plans[b].has_weights;
}

static bool has_spacer(const carrier *c, uint32_t b)
{
    const wm_bone *bones = c->to->skeleton.bones;
    return wm_bone_is_shared(&bones[b]) && (uint32_t)bones[b].parent + 1 == b && !c->plans[b - 1].inverted &&
           bones[b - 1].torso_weight == 0 && bones[b - 1].parent_distance == 0 && is_loose_end(c, b - 1);
}

/* The bones that becoming an MDS added go again, so that the MDM fits its old animations. Only the last bones can go
 * without renumbering others. */
static bool drop_last_bone(carrier *c)
{
    wm_skeleton *skeleton = &c->to->skeleton;
    uint32_t last = skeleton->bone_count - 1;
    if (last >= c->from->skeleton.bone_count || !c->plans[last].inverted || !is_loose_end(c, last))
        return false;
    uint32_t first_dropped = has_spacer(c, last) ? last - 1 : last;
    uint32_t anchor = (uint32_t)skeleton->bones[first_dropped].parent;
    if (c->plans[anchor].inverted || skeleton->bones[anchor].torso_weight != skeleton->bones[last].torso_weight ||
        !is_fixed_on(c, anchor, last))
        return false;
    skeleton->bone_count = first_dropped;
    for (wm_tag *tag = c->to->tags; tag < c->to->tags + c->to->tag_count; tag++)
        if (tag->bone == last) {
            tag->bone = anchor;
            tag->local = place_on(c, 0, anchor, last);
        }
    return true;
}

static void warn_of_wrong_flag(carrier *c, uint32_t b, bool is_tag)
{
    const wm_bone *bone = &c->from->skeleton.bones[b];
    if (bone->torso_weight > 0 && is_tag != (bone->flags & WM_BONE_IS_TAG))
        wm_warn(&c->to->warnings,
                "bone \"%s\" %s as a tag, so the MDS turns it wrongly with the torso; the MDX turns it properly",
                bone->name.text, is_tag ? "carries a tag but is not flagged" : "moves vertices but is flagged");
}

static void make_mdm_tags(carrier *c)
{
    for (uint32_t b = 0; b < c->from->skeleton.bone_count; b++)
        if (c->plans[b].has_weights)
            warn_of_wrong_flag(c, b, false);
    for (uint32_t t = 0; t < c->from->tag_count; t++) {
        const wm_tag *tag = &c->from->tags[t];
        warn_of_wrong_flag(c, tag->bone, true);
        c->to->tags[t] = (wm_tag){.name = tag->name, .bone = bone_for_tag(c, tag, &WM_IDENTITY), .local = WM_IDENTITY};
    }
    while (drop_last_bone(c))
        continue;
}

/* ---- MDM to MDS ---- */

static void make_mds_tags(carrier *c)
{
    for (uint32_t t = 0; t < c->from->tag_count; t++) {
        const wm_tag *tag = &c->from->tags[t];
        wm_transform local = wm_nearest_rotation(&tag->local);
        for (int i = 0; i < 3; i++)
            if (wm_axis_distance(local.axis[i], tag->local.axis[i]) > 1e-3f)
                wm_warn(&c->to->warnings,
                        "tag \"%s\" is scaled, sheared or mirrored, which an MDS cannot hold; it gets the nearest "
                        "rotation instead",
                        tag->name.text);
        uint32_t b = bone_for_tag(c, tag, &local);
        wm_bone *bone = &c->to->skeleton.bones[b];
        bone->flags |= WM_BONE_IS_TAG;
        c->to->tags[t] = (wm_tag){.name = tag->name, .bone = b, .torso_weight = bone->torso_weight};
    }
}

/* ---- Both ways ---- */

/* The two formats blend different angles for a tag, and no choice of stored values makes the results equal. */
static void warn_of_shared_tags(const carrier *c)
{
    char names[256] = "";
    size_t size = 0;
    for (const wm_tag *tag = c->to->tags; tag < c->to->tags + c->to->tag_count && size < sizeof names; tag++)
        if (wm_bone_is_shared(&c->to->skeleton.bones[tag->bone]))
            size += (size_t)snprintf(names + size, sizeof names - size, "%s\"%s\"", size ? ", " : "", tag->name.text);
    if (size > 0)
        wm_warn(&c->to->warnings,
                "tags with a torso weight between 0 and 1 keep their place in every frame, but %s blends them "
                "differently while the legs and the torso play different frames: %s",
                wm_format_title(c->to->format == WM_FORMAT_MDS ? WM_FORMAT_MDS : WM_FORMAT_MDM), names);
}

static wm_pose carry_pose(const carrier *c, uint32_t frame, uint32_t bone)
{
    const bone_plan *plan = &c->plans[bone];
    wm_pose pose = *old_pose(c, frame, plan->old_bone);
    pose.padding = 0;
    if (plan->inverted) {
        wm_transform rotation = wm_pose_rotation(&pose);
        wm_transform placed = wm_compose(&rotation, &plan->local);
        wm_transform inverse = wm_transpose(&placed);
        wm_encode_rotation(&inverse, &pose);
        if (plan->old_bone != bone)
            wm_encode_direction(placed.origin, &pose);
    }
    return pose;
}

static wm_status carry_poses(const carrier *c, const wm_conversion *conversion, wm_arena *scratch)
{
    wm_skeleton *skeleton = &c->to->skeleton;
    size_t count = (size_t)c->to->frame_count * skeleton->bone_count;
    size_t i = 0;
    skeleton->poses = WM_NEW(&c->to->arena, wm_pose, count);
    wm_keep *keep = WM_NEW(scratch, wm_keep, count);
    wm_pose *examples = WM_NEW(scratch, wm_pose, count);
    if (!skeleton->poses || scratch->failed)
        return wm_out_of_memory(conversion->err);
    for (uint32_t f = 0; f < c->to->frame_count; f++)
        for (uint32_t b = 0; b < skeleton->bone_count; b++, i++) {
            skeleton->poses[i] = carry_pose(c, conversion->frames[f], b);
            examples[i] = *old_pose(c, conversion->frames[f], c->plans[b].old_bone);
            keep[i] = c->plans[b].inverted ? 0 : WM_KEEP_POSE;
        }
    return wm_choose_euler_branches(c->to, keep, examples, conversion->err);
}

static void start_skeleton(carrier *c)
{
    const wm_model *from = c->from;
    wm_skeleton *skeleton = &c->to->skeleton;
    skeleton->bone_count = from->skeleton.bone_count;
    skeleton->torso_parent = from->skeleton.torso_parent;
    skeleton->mdx_name = from->name;
    for (uint32_t b = 0; b < skeleton->bone_count; b++) {
        skeleton->bones[b] = from->skeleton.bones[b];
        skeleton->bones[b].flags &= ~WM_BONE_IS_TAG;
        c->plans[b] = (bone_plan){.old_bone = b, .local = WM_IDENTITY};
    }
    for (const wm_surface *surface = from->surfaces; surface < from->surfaces + from->surface_count; surface++)
        for (uint32_t w = 0; w < surface->weight_count; w++)
            c->plans[surface->weights[w].bone].has_weights = true;
}

static wm_status require_fit(const carrier *c, wm_error *err)
{
    const wm_skeleton *skeleton = &c->to->skeleton;
    if (skeleton->bone_count > WM_GAME_MAX_BONES)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "with the bones that its tags need the skeleton would have %u, and the games hold only %d; "
                       "remove some bones or tags",
                       skeleton->bone_count, WM_GAME_MAX_BONES);
    for (uint32_t b = c->from->skeleton.bone_count; b < skeleton->bone_count; b++)
        if (skeleton->bones[b].parent_distance > WM_LARGEST_VALUE)
            return wm_fail(err, WM_ERR_DOES_NOT_FIT, "tag \"%s\" is %g units from its bone; move it nearer",
                           skeleton->bones[b].name.text, skeleton->bones[b].parent_distance);
    return WM_OK;
}

wm_status wm_carry_skeleton_and_tags(const wm_conversion *conversion, wm_arena *scratch)
{
    const wm_model *from = conversion->from;
    wm_model *to = conversion->to;
    uint32_t room = from->skeleton.bone_count + 2 * from->tag_count;
    carrier c = {from, to, WM_NEW(scratch, bone_plan, room)};
    to->skeleton.bones = WM_NEW(&to->arena, wm_bone, room);
    to->tags = WM_NEW(&to->arena, wm_tag, from->tag_count);
    if (!c.plans || !to->skeleton.bones || !to->tags)
        return wm_out_of_memory(conversion->err);
    to->tag_count = from->tag_count;

    start_skeleton(&c);
    if (to->format == WM_FORMAT_MDS)
        make_mds_tags(&c);
    else
        make_mdm_tags(&c);
    warn_of_shared_tags(&c);
    wm_status status = require_fit(&c, conversion->err);
    if (status == WM_OK)
        status = wm_skeleton_order(&to->skeleton, &to->arena, conversion->err);
    return status == WM_OK ? carry_poses(&c, conversion, scratch) : status;
}
