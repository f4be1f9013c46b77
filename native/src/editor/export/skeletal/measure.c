/* Measures how far the game will be from the viewport, and finds what is to blame. */
#include "editor/export/skeletal/rig.h"

#define NO_STRETCH 1e-4f

typedef enum fault { FAULT_ROUNDING, FAULT_SCALE, FAULT_LENGTH, FAULT_COUNT } fault;

typedef struct survey {
    const wm_rigger *r;
    const wm_rig_frame *frame;
    uint32_t index;             /* This is the frame's place in the model. */
    const wm_transform *played; /* This has each joint as the game will pose it. */
    float stretches[WM_GAME_MAX_BONES], errors[WM_GAME_MAX_BONES];
    float reaches[WM_GAME_MAX_BONES]; /* Each joint has the distance to its furthest vertex. */
    wm_worst worst[WM_GAME_MAX_BONES][FAULT_COUNT];
    float largest;
} survey;

static float axes_distance(const wm_transform *a, const wm_transform *b)
{
    return wm_max(wm_axis_distance(a->axis[0], b->axis[0]),
                  wm_max(wm_axis_distance(a->axis[1], b->axis[1]), wm_axis_distance(a->axis[2], b->axis[2])));
}

/* Returns a distance that no vertex is further off than. */
static float measure_joints(survey *s)
{
    float bound = 0;
    for (uint32_t j = 0; j < s->r->joint_count; j++) {
        const wm_joint *joint = &s->r->joints[j];
        const wm_transform *wanted = joint->bone != WM_NONE ? &s->frame->bones[joint->bone] : &joint->track[s->index];
        s->stretches[j] = axes_distance(wanted, &joint->track[s->index]);
        s->errors[j] = wm_length(wm_subtract(s->played[j].origin, wanted->origin));
        bound = wm_max(bound, s->errors[j] + 3 * s->reaches[j] * axes_distance(wanted, &s->played[j]));
    }
    return bound;
}

/* Each vertex's error goes to the joint that gives most of it. */
static void measure_vertices(survey *s, const wm_surface_plan *plan)
{
    const wm_export_mesh *mesh = plan->mesh;
    for (uint32_t v = 0; v < plan->vertex_count; v++) {
        const uint32_t *starts = mesh->weight_starts + plan->vertices[v].vertex;
        wm_vec3 sum = {0};
        float most = -1;
        uint32_t worst = 0;
        for (const wm_weight *w = mesh->weights + starts[0]; w < mesh->weights + starts[1]; w++) {
            uint32_t joint = s->r->bone_joints[w->bone];
            wm_vec3 gap =
                wm_subtract(wm_apply(&s->played[joint], w->offset), wm_apply(&s->frame->bones[w->bone], w->offset));
            gap = wm_scale(gap, w->weight);
            sum = wm_add(sum, gap);
            if (wm_dot(gap, gap) > most) {
                most = wm_dot(gap, gap);
                worst = joint;
            }
        }
        s->errors[worst] = wm_max(s->errors[worst], wm_length(sum));
    }
}

/* Children inherit a scale and a changed length, so the blame goes to the ancestor that adds most of its own. */
static void blame(survey *s, uint32_t victim)
{
    const wm_joint *joints = s->r->joints;
    wm_worst *culprit = &s->worst[victim][FAULT_ROUNDING];
    float most = WM_STEADY / 2;
    for (uint32_t j = victim; j != WM_NONE; j = joints[j].parent) {
        uint32_t parent = joints[j].parent;
        wm_vec3 origin = joints[j].track[s->index].origin;
        float inherited = parent == WM_NONE ? 0 : s->stretches[parent];
        float lever = wm_length(wm_subtract(joints[victim].track[s->index].origin, origin)) + s->reaches[victim];
        float by_scale = (s->stretches[j] - 2 * inherited) * lever;
        float by_length = 0;
        if (parent != WM_NONE && inherited < NO_STRETCH)
            by_length = fabsf(wm_length(wm_subtract(origin, joints[parent].track[s->index].origin)) -
                              fabsf(s->r->model->skeleton.bones[j].parent_distance));
        if (wm_max(by_scale, by_length) > most) {
            most = wm_max(by_scale, by_length);
            culprit = &s->worst[j][by_scale > by_length ? FAULT_SCALE : FAULT_LENGTH];
        }
    }
    wm_note_error(culprit, s->errors[victim], s->frame->number);
}

static void measure_frame(survey *s)
{
    const wm_rigger *r = s->r;
    if (measure_joints(s) > WM_RIG_TOLERANCE / 10)
        for (uint32_t i = 0; i < r->model->surface_count; i++)
            measure_vertices(s, &r->plans[i]);
    for (uint32_t j = 0; j < r->joint_count; j++) {
        s->largest = wm_max(s->largest, s->errors[j]);
        if (s->errors[j] > WM_RIG_TOLERANCE)
            blame(s, j);
    }
}

static void find_reaches(survey *s)
{
    for (uint32_t m = 0; m < s->r->exporting->mesh_count; m++) {
        const wm_export_mesh *mesh = &s->r->exporting->meshes[m];
        for (uint32_t w = 0; w < mesh->weight_starts[mesh->vertex_count]; w++) {
            uint32_t joint = s->r->bone_joints[mesh->weights[w].bone];
            if (joint != WM_NONE)
                s->reaches[joint] = wm_max(s->reaches[joint], wm_length(mesh->weights[w].offset));
        }
    }
}

static void warn_of_joints(const survey *s)
{
    static const char *const FAULTS[FAULT_COUNT][2] = {
        {"reaches too far for the file's 16-bit angles", "scale the model down, or add bones"},
        {"is scaled, which the game's bones cannot be", "clear its scale, or export MDC"},
        {"changes its distance from its parent, which the game's bones cannot", "only turn it, or export MDC"},
    };
    wm_model *model = s->r->model;
    for (uint32_t j = 0; j < s->r->joint_count; j++)
        for (int f = 0; f < FAULT_COUNT; f++)
            if (s->worst[j][f].error > 0)
                wm_warn(&model->warnings, "bone \"%s\" %s, so frame %d is %.3f units from the viewport; %s",
                        model->skeleton.bones[j].name.text, FAULTS[f][0], s->worst[j][f].number, s->worst[j][f].error,
                        FAULTS[f][1]);
}

static void warn_of_meshes(const wm_rigger *r)
{
    for (uint32_t m = 0; m < r->exporting->mesh_count; m++) {
        const wm_export_mesh *mesh = &r->exporting->meshes[m];
        wm_worst stray = r->rig->strays[m];
        r->model->encoding_error = wm_max(r->model->encoding_error, stray.error);
        if (stray.error > WM_RIG_TOLERANCE)
            wm_warn(&r->model->warnings,
                    "%s is moved by more than its bones (shape keys, Bendy Bones, Preserve Volume, a modifier after "
                    "Armature, or its own keys), "
                    "which the game cannot do, so frame %d is %.3f units from the viewport; use bones, or export MDC",
                    mesh->label, stray.number, stray.error);
        uint32_t count = 0;
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            count += mesh->weights[mesh->weight_starts[v]].bone == r->rig->bone_count - 1 &&
                     mesh->adjacency.starts[v] < mesh->adjacency.starts[v + 1];
        if (count > 0)
            wm_warn(&r->model->warnings,
                    "%s has %u %s with no weight; an added bone keeps %s still, as the viewport does", mesh->label,
                    count, count == 1 ? "vertex" : "vertices", count == 1 ? "it" : "them");
    }
}

static void warn_of_mdm_tag(const wm_rigger *r, uint32_t index)
{
    const wm_tag *tag = &r->model->tags[index];
    wm_transform local = wm_nearest_rotation(&tag->local);
    wm_worst drift = {0};
    wm_worst turn = {0};
    for (uint32_t f = 0; f < r->model->frame_count; f++) {
        const wm_rig_frame *frame = &r->rig->frames[f];
        wm_transform carried = wm_compose(&r->joints[tag->bone].track[f], &local);
        wm_transform shown = wm_nearest_rotation(&frame->tags[r->tag_order[index]]);
        wm_note_error(&drift, wm_length(wm_subtract(carried.origin, shown.origin)), frame->number);
        wm_note_error(&turn, wm_axes_angle(&carried, &shown), frame->number);
    }
    if (drift.error > WM_RIG_TOLERANCE || turn.error > WM_RIG_TAG_TOLERANCE)
        wm_warn(&r->model->warnings,
                "%s moves against bone \"%s\", which an MDM's tags cannot, so it is up to %.3f units and %.2f degrees "
                "from the viewport (frame %d); parent it to a bone, and animate that",
                r->exporting->tags[r->tag_order[index]].label, r->model->skeleton.bones[tag->bone].name.text,
                drift.error, turn.error / WM_DEGREE, drift.error > WM_RIG_TOLERANCE ? drift.number : turn.number);
}

wm_status wm_measure_rig(wm_rigger *r)
{
    wm_decoder decoder = wm_decoder_make(r->model, &r->scratch);
    if (r->scratch.failed)
        return wm_out_of_memory(r->err);
    survey s = {.r = r};
    find_reaches(&s);
    for (s.index = 0; s.index < r->model->frame_count; s.index++) {
        s.frame = &r->rig->frames[s.index];
        s.played = wm_decode_bones(&decoder, s.index);
        measure_frame(&s);
    }
    r->model->encoding_error = s.largest;
    warn_of_joints(&s);
    warn_of_meshes(r);
    for (uint32_t t = 0; t < r->model->tag_count && r->model->format == WM_FORMAT_MDM; t++)
        warn_of_mdm_tag(r, t);
    return WM_OK;
}
