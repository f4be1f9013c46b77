/* The torso weights that a new skeleton gets: the spine takes over from the legs gradually. */
#include "base/arena.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/text.h"

static const char *const spine_words[] = {"spine", "torso", "chest", "waist", "abdomen", NULL};
static const char *const leg_words[] = {"thigh", "leg", "hip", "pelvis", "tail", NULL};
static const char *const arm_words[] = {"shoulder", "clavicle", "arm", NULL};

enum { NO_BONE = -1 };

typedef struct bone {
    int32_t parent, next_spine; /* `next_spine` is the nearest spine bone below this one. */
    uint32_t depth;
    bool is_control, is_spine, is_leg, carries_leg, carries_arm;
    int32_t step; /* This counts along the spine. It is -1 for a bone that is off it. */
    wm_vec3 head, tail;
} bone;

typedef struct skeleton {
    uint32_t count, control_count;
    bone *bones;
    uint32_t *controls;
} skeleton;

static bool has_word(const char *name, const char *const *words)
{
    for (; *words; words++)
        for (const char *start = name; *start; start++) {
            size_t same = 0;
            while ((*words)[same] && wm_lower(start[same]) == (*words)[same])
                same++;
            if (!(*words)[same])
                return true;
        }
    return false;
}

static void add_bone(skeleton *rig, uint32_t index, const char *name, int32_t parent, uint32_t flags, const float *ends)
{
    bone *added = &rig->bones[index];
    *added = (bone){.parent = parent, .next_spine = NO_BONE, .is_control = flags & WM_BONE_CONTROL, .step = -1};
    added->is_spine = !added->is_control && has_word(name, spine_words);
    added->is_leg = has_word(name, leg_words);
    added->head = (wm_vec3){ends[0], ends[1], ends[2]};
    added->tail = (wm_vec3){ends[3], ends[4], ends[5]};
    if (added->is_control)
        rig->controls[rig->control_count++] = index;
    if (parent < 0)
        return;
    added->depth = rig->bones[parent].depth + 1;
    rig->bones[parent].carries_leg |= added->is_leg;
    rig->bones[parent].carries_arm |= has_word(name, arm_words);
}

static void link_spine(const skeleton *rig)
{
    for (uint32_t b = rig->count; b-- > 0;) {
        const bone *child = &rig->bones[b];
        int32_t found = child->is_spine ? (int32_t)b : child->next_spine;
        if (found == NO_BONE || child->parent < 0)
            continue;
        int32_t *nearest = &rig->bones[child->parent].next_spine;
        if (*nearest == NO_BONE || rig->bones[found].depth <= rig->bones[*nearest].depth)
            *nearest = found;
    }
}

/* In rigs such as Rigify's, the limbs hang from a control that lies in the very same place as a spine bone. */
static void join_twins(const skeleton *rig, bone *spine)
{
    float tolerance = wm_length(wm_subtract(spine->tail, spine->head)) / 100;
    for (uint32_t c = 0; c < rig->control_count; c++) {
        bone *twin = &rig->bones[rig->controls[c]];
        float gap = wm_length(wm_subtract(twin->head, spine->head)) + wm_length(wm_subtract(twin->tail, spine->tail));
        if (gap < tolerance) {
            twin->step = spine->step;
            spine->carries_leg |= twin->carries_leg;
            spine->carries_arm |= twin->carries_arm;
        }
    }
}

typedef struct ramp {
    int32_t zero, one; /* The weight is 0 and 1 at these steps. */
} ramp;

static ramp number_spine(const skeleton *rig, int32_t foot)
{
    int32_t count = 0;
    for (int32_t b = foot; b != NO_BONE; b = rig->bones[b].next_spine) {
        rig->bones[b].step = count++;
        join_twins(rig, &rig->bones[b]);
    }
    /* A first bone that carries the legs must stay with them. */
    ramp weights = {count > 1 && rig->bones[foot].carries_leg ? 0 : -1, count - 1};
    for (int32_t b = foot; b != NO_BONE; b = rig->bones[b].next_spine)
        if (rig->bones[b].step > weights.zero && rig->bones[b].carries_arm)
            return (ramp){weights.zero, rig->bones[b].step};
    return weights;
}

static float default_weight(const skeleton *rig, const bone *weighed, ramp spine, const float *weights)
{
    if (weighed->step >= 0)
        return wm_min((float)(weighed->step - spine.zero) / (float)(spine.one - spine.zero), 1);
    if (weighed->parent < 0 || (weighed->is_leg && rig->bones[weighed->parent].step >= 0))
        return 0;
    return weights[weighed->parent];
}

wm_status wm_default_torso_weights(uint32_t bone_count, const char *const *names, const int32_t *parents,
                                   const uint32_t *flags, const float *ends, float *torso_weights,
                                   int32_t *torso_parent, wm_error *err)
{
    for (uint32_t b = 0; b < bone_count; b++)
        if (parents[b] >= (int64_t)b)
            return wm_fail(err, WM_ERR_ARGUMENT, "bone \"%s\" does not come after its parent", names[b]);
    if (*torso_parent >= (int64_t)bone_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no bone %d to be the torso's parent", *torso_parent);
    wm_arena scratch = {0};
    skeleton rig = {bone_count, 0, WM_NEW(&scratch, bone, bone_count), WM_NEW(&scratch, uint32_t, bone_count)};
    if (!rig.bones || !rig.controls) {
        wm_arena_free(&scratch);
        return wm_out_of_memory(err);
    }
    for (uint32_t b = 0; b < bone_count; b++) {
        add_bone(&rig, b, names[b], parents[b], flags[b], ends + (size_t)6 * b);
        if (*torso_parent < 0 && rig.bones[b].is_spine)
            *torso_parent = (int32_t)b;
    }
    link_spine(&rig);
    ramp spine = number_spine(&rig, *torso_parent < 0 ? NO_BONE : *torso_parent);
    for (uint32_t b = 0; b < bone_count; b++)
        if (torso_weights[b] < 0)
            torso_weights[b] = default_weight(&rig, &rig.bones[b], spine, torso_weights);
    wm_arena_free(&scratch);
    return WM_OK;
}
