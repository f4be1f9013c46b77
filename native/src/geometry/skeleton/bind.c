/* A vertex with several weights is one point that several bones share. Bones that share points form a group, which is
 * fitted together as rigid bodies and then hung from its parent as in a guess. */
#include "geometry/skeleton/bind.h"

#include "geometry/pose.h"
#include "geometry/skeleton/bind_fit.h"
#include "geometry/skeleton/tag_bones.h"

#include <string.h>

/* A weight is tied to this many of those after it, which keeps the work in proportion to the file. */
enum { MOST_PARTNERS = 7 };
#define UPRIGHT ((float)(4 * WM_DEGREE))
#define ON_ITS_FEET ((float)(45 * WM_DEGREE))

typedef struct recovery {
    const wm_model *model;
    const wm_transform *guess;
    uint32_t *groups; /* Each bone has its group, which is named after one of its bones. */
    uint32_t *tops;   /* Each group has its first bone, counting parents first. */
    uint32_t *bodies; /* Each bone has its body in the fit, or WM_NONE if it shares no point. */
    wm_ties ties;
} recovery;

typedef void pair_visitor(recovery *r, const wm_weight *a, const wm_weight *b);

static void visit_pairs(recovery *r, pair_visitor *visit)
{
    for (uint32_t i = 0; i < r->model->surface_count; i++) {
        const wm_surface *s = &r->model->surfaces[i];
        for (uint32_t v = 0; v < s->vertex_count; v++) {
            const wm_weight *first = s->weights + s->weighted[v].first_weight;
            const wm_weight *end = first + s->weighted[v].weight_count;
            for (const wm_weight *a = first; a < end; a++)
                for (const wm_weight *b = a + 1; b < end && b - a <= MOST_PARTNERS; b++)
                    if (a->bone != b->bone && a->weight > 0 && b->weight > 0)
                        visit(r, a, b);
        }
    }
}

static void join_groups(recovery *r, const wm_weight *a, const wm_weight *b)
{
    uint32_t kept = r->groups[a->bone];
    uint32_t dropped = r->groups[b->bone];
    r->bodies[a->bone] = r->bodies[b->bone] = 0;
    for (uint32_t bone = 0; kept != dropped && bone < r->model->skeleton.bone_count; bone++)
        if (r->groups[bone] == dropped)
            r->groups[bone] = kept;
}

/* These products make the fit minimise the weighted scatter of a vertex's offsets about their mean. */
static void tie_weights(recovery *r, const wm_weight *a, const wm_weight *b)
{
    wm_tie_point(&r->ties, r->bodies[a->bone], a->offset, r->bodies[b->bone], b->offset, (double)a->weight * b->weight);
}

/* Returns how many bodies there are. */
static uint32_t find_groups(recovery *r)
{
    const wm_skeleton *skeleton = &r->model->skeleton;
    for (uint32_t b = 0; b < skeleton->bone_count; b++) {
        r->groups[b] = b;
        r->tops[b] = r->bodies[b] = WM_NONE;
    }
    visit_pairs(r, join_groups);
    uint32_t body_count = 0;
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        uint32_t b = skeleton->parents_first[i];
        if (r->tops[r->groups[b]] == WM_NONE)
            r->tops[r->groups[b]] = b;
        if (r->bodies[b] != WM_NONE)
            r->bodies[b] = body_count++;
    }
    return body_count;
}

/* A bone that shares one or two points can still swing about them. It stays as near the guess as it can. */
static void hint_guess(recovery *r, uint32_t bone)
{
    const wm_bone *bones = r->model->skeleton.bones;
    int32_t above = bones[bone].parent;
    while (above >= 0 && r->groups[above] != r->groups[bone])
        above = bones[above].parent;
    uint32_t anchor = above >= 0 ? (uint32_t)above : r->tops[r->groups[bone]];
    wm_transform in_anchor = wm_relative(&r->guess[bone], &r->guess[anchor]);
    if (anchor != bone)
        wm_tie_hint(&r->ties, r->bodies[bone], r->bodies[anchor], &in_anchor);
}

static void fit_groups(recovery *r, uint32_t body_count, wm_transform *fitted, wm_arena *scratch)
{
    uint32_t bone_count = r->model->skeleton.bone_count;
    wm_transform *bodies = WM_NEW(scratch, wm_transform, body_count);
    r->ties = wm_ties_make(body_count, scratch);
    if (scratch->failed)
        return;
    visit_pairs(r, tie_weights);
    for (uint32_t b = 0; b < bone_count; b++)
        if (r->bodies[b] != WM_NONE) {
            bodies[r->bodies[b]] = wm_relative(&r->guess[b], &r->guess[r->tops[r->groups[b]]]);
            hint_guess(r, b);
        }
    wm_fit_bodies(&r->ties, bodies);
    for (uint32_t b = 0; b < bone_count; b++)
        if (r->bodies[b] != WM_NONE)
            fitted[b] = bodies[r->bodies[b]];
}

static void hang_groups(const recovery *r, const wm_transform *fitted, wm_transform *bones)
{
    const wm_skeleton *skeleton = &r->model->skeleton;
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        uint32_t b = skeleton->parents_first[i];
        uint32_t top = r->tops[r->groups[b]];
        bones[b] = r->guess[b];
        if (b == top && skeleton->bones[b].parent < 0)
            continue;
        uint32_t anchor = b == top ? (uint32_t)skeleton->bones[b].parent : top;
        const wm_transform *pose = b == top ? r->guess : fitted;
        wm_transform local = wm_relative(&pose[b], &pose[anchor]);
        wm_transform placed = wm_compose(&bones[anchor], &local);
        if (wm_transform_within(&placed, 1e3f * WM_LARGEST_VALUE))
            bones[b] = wm_nearest_rotation(&placed);
    }
}

wm_status wm_fit_bind_pose(const wm_model *model, const wm_transform *guess, wm_transform *bones, wm_error *err)
{
    uint32_t count = model->skeleton.bone_count;
    wm_arena scratch = {0};
    recovery r = {.model = model,
                  .guess = guess,
                  .groups = WM_NEW(&scratch, uint32_t, count),
                  .tops = WM_NEW(&scratch, uint32_t, count),
                  .bodies = WM_NEW(&scratch, uint32_t, count)};
    wm_transform *fitted = WM_COPY(&scratch, guess, count);
    if (!scratch.failed) {
        uint32_t body_count = find_groups(&r);
        if (body_count <= WM_GAME_MAX_BONES) /* The fit's cost is cubic, and no game can pose more. */
            fit_groups(&r, body_count, fitted, &scratch);
        hang_groups(&r, fitted, bones);
    }
    wm_status status = scratch.failed ? wm_out_of_memory(err) : WM_OK;
    wm_arena_free(&scratch);
    return status;
}

/* ---- From the first frame ---- */

/* Returns the way from between the root and the feet up to the head, which the game's tags show on any character. Other
 * models get zero. */
static wm_vec3 body_axis(const wm_model *model, const wm_transform *bones)
{
    const wm_vec3 *head = NULL;
    wm_vec3 base = bones[model->skeleton.parents_first[0]].origin;
    float base_count = 1;
    for (uint32_t t = 0; t < model->tag_count; t++) {
        const wm_tag *tag = &model->tags[t];
        if (strcmp(tag->name.text, "tag_head") == 0)
            head = &bones[tag->bone].origin;
        if (strcmp(tag->name.text, "tag_footleft") == 0 || strcmp(tag->name.text, "tag_footright") == 0)
            base = wm_add(base, bones[tag->bone].origin), base_count++;
    }
    return head ? wm_normalise(wm_subtract(*head, wm_scale(base, 1 / base_count))) : (wm_vec3){0};
}

/* An MDM is a player, whatever its MDX has it do. Anything else that never stands is not meant to. */
static bool ever_stands(const wm_model *model, wm_transform *posed)
{
    bool stands = model->format == WM_FORMAT_MDM;
    for (uint32_t f = 0; f < model->frame_count && !stands; f += 1 + model->frame_count / 64) {
        wm_pose_bones(model, f, posed);
        stands = body_axis(model, posed).z > cosf(ON_ITS_FEET);
    }
    return stands;
}

static void turn_about_root(const wm_skeleton *skeleton, wm_angles from, wm_angles to, wm_transform *bones)
{
    wm_transform before = wm_rotation_of_angles(from);
    wm_transform after = wm_rotation_of_angles(to);
    before.origin = after.origin = bones[skeleton->parents_first[0]].origin;
    wm_transform undone = wm_invert_rigid(&before);
    wm_transform turn = wm_compose(&after, &undone);
    for (uint32_t b = 0; b < skeleton->bone_count; b++)
        bones[b] = wm_compose(&turn, &bones[b]);
}

/* The body takes the least turn that makes it vertical. */
static void stand_upright(const wm_model *model, wm_transform *bones)
{
    wm_vec3 axis = body_axis(model, bones);
    double heading = atan2f(axis.y, axis.x);
    double lean = atan2f(hypotf(axis.x, axis.y), axis.z);
    if (lean > UPRIGHT)
        turn_about_root(&model->skeleton, (wm_angles){lean, heading, 0}, (wm_angles){0, heading, 0}, bones);
}

static int32_t bone_of_tag(const wm_model *model, const char *name)
{
    for (uint32_t t = 0; t < model->tag_count; t++)
        if (strcmp(model->tags[t].name.text, name) == 0)
            return (int32_t)model->tags[t].bone;
    return -1;
}

static bool hangs_from(const wm_skeleton *skeleton, int32_t bone, int32_t ancestor)
{
    while (bone >= 0 && bone != ancestor)
        bone = skeleton->bones[bone].parent;
    return bone == ancestor;
}

/* Returns the top of a foot's leg, which is its last ancestor that the other foot does not hang from. */
static int32_t hip_of(const wm_skeleton *skeleton, int32_t foot, int32_t other_foot)
{
    while (!hangs_from(skeleton, other_foot, skeleton->bones[foot].parent))
        foot = skeleton->bones[foot].parent;
    return foot;
}

/* Most characters stand at an angle in frame 0, which is awkward to model in. This puts the hips along Y. */
static void face_forward(const wm_model *model, wm_transform *bones)
{
    const wm_skeleton *skeleton = &model->skeleton;
    int32_t left = bone_of_tag(model, "tag_footleft");
    int32_t right = bone_of_tag(model, "tag_footright");
    if (left < 0 || right < 0)
        return;
    int32_t left_hip = hip_of(skeleton, left, right);
    int32_t right_hip = hip_of(skeleton, right, left);
    wm_vec3 across = wm_normalise(wm_subtract(bones[left_hip].origin, bones[right_hip].origin));
    if (hypotf(across.x, across.y) > cosf(ON_ITS_FEET))
        turn_about_root(skeleton, (wm_angles){0, atan2f(-across.x, across.y), 0}, (wm_angles){0}, bones);
}

wm_status wm_first_frame_bind_pose(const wm_model *model, wm_transform *bones, wm_error *err)
{
    wm_arena scratch = {0};
    wm_transform *posed = WM_NEW(&scratch, wm_transform, model->skeleton.bone_count);
    if (!posed)
        return wm_out_of_memory(err);
    wm_tag_bones tags = wm_find_tag_bones(model);
    wm_pose_bones_and_tags(model, &tags, 0, posed);
    wm_status status = wm_fit_bind_pose(model, posed, bones, err);
    if (status == WM_OK && wm_length(body_axis(model, bones)) > 0 && ever_stands(model, posed)) {
        stand_upright(model, bones);
        face_forward(model, bones);
    }
    wm_arena_free(&scratch);
    return status;
}
