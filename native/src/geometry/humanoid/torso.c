/* Finds what lies between the limbs: the hips, spine, neck, head and clavicles. */
#include "geometry/humanoid/tree.h"

typedef struct torso {
    const wm_tree *tree;
    wm_humanoid *body;
    wm_vec3 bottom, top; /* These lie between the thighs, and between the arms. */
    wm_vec3 up, left;
    float length;
} torso;

static float distance_from(const torso *t, int32_t bone, wm_vec3 point)
{
    return sqrtf(wm_distance_squared(t->tree->joints[bone].head, point)) / t->length;
}

/* This is 0 at the shoulders, and -1 at the thighs. */
static float level_of(const torso *t, int32_t bone)
{
    return wm_dot(wm_subtract(t->tree->joints[bone].head, t->top), t->up) / t->length;
}

static float offset_of(const torso *t, int32_t bone)
{
    return fabsf(wm_dot(wm_subtract(t->tree->joints[bone].head, t->top), t->left)) / t->length;
}

static bool is_free(const torso *t, int32_t bone)
{
    const wm_tree_bone *joint = &t->tree->joints[bone];
    bool is_sided = wm_says(joint->words, WM_WORD_LEFT) || wm_says(joint->words, WM_WORD_RIGHT);
    return joint->is_used && !is_sided && wm_humanoid_role(t->body, (uint32_t)bone) == WM_ROLE_NONE;
}

static int32_t fork_of(const torso *t, wm_role left_role)
{
    int32_t right = wm_humanoid_bone(t->body, wm_role_mirrored(left_role));
    return wm_tree_fork(t->tree, wm_humanoid_bone(t->body, left_role), right);
}

/* The chest is where the arms hang. If they hang from a root, it is the bone that they would hang from. */
static int32_t find_chest(const torso *t)
{
    int32_t chest = fork_of(t, WM_ROLE_LEFT_ARM);
    if (chest != WM_NO_BONE && (level_of(t, chest) > -0.8f || t->tree->joints[chest].parent != WM_NO_BONE))
        return chest;
    for (int32_t b = 0; b < t->tree->count; b++)
        if (is_free(t, b) && offset_of(t, b) < 0.02f && level_of(t, b) < -0.05f &&
            (chest == WM_NO_BONE || distance_from(t, b, t->top) < distance_from(t, chest, t->top)))
            chest = b;
    return chest;
}

/* A Biped's thighs hang from its first spine bone, so the hips are not simply where the legs join. */
static int32_t find_hips(const torso *t, int32_t chest)
{
    int32_t legs = fork_of(t, WM_ROLE_LEFT_THIGH);
    int32_t hips = WM_NO_BONE;
    float least = INFINITY;
    for (int32_t b = chest; b != WM_NO_BONE; b = t->tree->joints[b].parent) {
        float cost = distance_from(t, b, t->bottom);
        if (!wm_tree_is_within(t->tree, legs, b))
            cost += 0.5f;
        if (wm_says(t->tree->joints[b].words, WM_WORD_HIP))
            cost -= 1;
        if (cost < least - 0.01f) {
            least = cost;
            hips = b;
        }
    }
    return hips;
}

static int32_t named_head(const torso *t)
{
    const wm_tree_bone *joints = t->tree->joints;
    int32_t head = WM_NO_BONE;
    for (int32_t b = 0; b < t->tree->count; b++)
        if (is_free(t, b) && !joints[b].is_chosen && wm_says(joints[b].words, WM_WORD_HEAD) &&
            (head == WM_NO_BONE || joints[b].words.count < joints[head].words.count))
            head = b;
    return head;
}

static bool carries_arm(const torso *t, int32_t bone)
{
    return wm_tree_is_within(t->tree, wm_humanoid_bone(t->body, WM_ROLE_LEFT_ARM), bone) ||
           wm_tree_is_within(t->tree, wm_humanoid_bone(t->body, WM_ROLE_RIGHT_ARM), bone);
}

/* Of the chest's children, the neck leads to the highest bone in the middle. */
static int32_t foot_of_neck(const torso *t, int32_t chest)
{
    int32_t best = WM_NO_BONE;
    float highest = -0.1f;
    for (int32_t b = 0; b < t->tree->count; b++) {
        float level = level_of(t, b) - 2 * offset_of(t, b);
        if (b == chest || level <= highest || !wm_tree_is_within(t->tree, b, chest))
            continue;
        int32_t child = b;
        while (t->tree->joints[child].parent != chest)
            child = t->tree->joints[child].parent;
        if (!carries_arm(t, child)) {
            highest = level;
            best = child;
        }
    }
    return best;
}

/* The head is where the neck branches into a face, or else its last bone that is more than a marker or hair. */
static int32_t shaped_head(const torso *t, int32_t chest)
{
    const wm_tree_bone *joints = t->tree->joints;
    bool has_end_markers = wm_has_end_markers(t->tree, t->body);
    int32_t head = foot_of_neck(t, chest);
    while (head != WM_NO_BONE && joints[head].child_count == 1) {
        int32_t next = joints[head].heir;
        float rise = level_of(t, next) - level_of(t, head);
        bool is_marker = !joints[next].child_count && has_end_markers;
        bool is_past_neck = joints[head].parent != chest && (rise <= 0 || rise > 0.33f);
        if (is_marker || is_past_neck)
            break;
        head = next;
    }
    return head;
}

static void add_spine(const torso *t, int32_t chest, int32_t hips)
{
    for (int32_t b = chest; b != WM_NO_BONE && b != hips; b = t->tree->joints[b].parent)
        if (wm_humanoid_role(t->body, (uint32_t)b) == WM_ROLE_NONE)
            wm_humanoid_add(t->body, t->tree, WM_ROLE_SPINE, b);
}

static void move_to_neck(const torso *t, int32_t bone)
{
    wm_humanoid_remove(t->body, bone);
    wm_humanoid_add(t->body, t->tree, WM_ROLE_NECK, bone);
}

static void add_neck(const torso *t, int32_t chest, int32_t head)
{
    const wm_tree_bone *joints = t->tree->joints;
    int32_t fork = wm_tree_fork(t->tree, chest, head);
    for (int32_t b = joints[head].parent; b != fork; b = joints[b].parent)
        if (wm_humanoid_role(t->body, (uint32_t)b) == WM_ROLE_NONE)
            move_to_neck(t, b);
    /* A Biped's clavicles hang from its neck. */
    bool is_as_high = !t->body->chains[WM_ROLE_NECK].count && level_of(t, chest) > -0.1f;
    bool is_spare =
        t->body->chains[WM_ROLE_SPINE].count > 1 && wm_humanoid_role(t->body, (uint32_t)chest) == WM_ROLE_SPINE;
    if (is_spare && (is_as_high || wm_says(joints[chest].words, WM_WORD_NECK)))
        move_to_neck(t, chest);
}

static void find_clavicle(const torso *t, int side)
{
    wm_role role = wm_role_on_side(WM_ROLE_LEFT_CLAVICLE, side);
    int32_t arm = wm_humanoid_bone(t->body, wm_role_on_side(WM_ROLE_LEFT_ARM, side));
    int32_t fork = fork_of(t, WM_ROLE_LEFT_ARM);
    for (int32_t b = t->tree->joints[arm].parent; b != fork && b != WM_NO_BONE; b = t->tree->joints[b].parent)
        if (!t->body->chains[role].count && wm_tree_distance(t->tree, b, arm) > t->length / 20 &&
            wm_humanoid_role(t->body, (uint32_t)b) == WM_ROLE_NONE)
            wm_humanoid_set(t->body, role, b);
}

void wm_find_torso(const wm_tree *tree, wm_humanoid *body)
{
    torso t = {.tree = tree, .body = body};
    t.bottom = wm_tree_between(tree, body, WM_ROLE_LEFT_THIGH);
    t.top = wm_tree_between(tree, body, WM_ROLE_LEFT_ARM);
    t.length = wm_length(wm_subtract(t.top, t.bottom));
    t.up = wm_normalise(wm_subtract(t.top, t.bottom));
    t.left = wm_normalise(wm_tree_across(tree, body, WM_ROLE_LEFT_ARM));
    int32_t chest = t.length > 0 ? find_chest(&t) : WM_NO_BONE;
    if (chest == WM_NO_BONE)
        return;

    if (!body->chains[WM_ROLE_HIPS].count)
        wm_humanoid_set(body, WM_ROLE_HIPS, find_hips(&t, chest));
    add_spine(&t, chest, wm_tree_fork(tree, chest, wm_humanoid_bone(body, WM_ROLE_HIPS)));
    if (!body->chains[WM_ROLE_HEAD].count)
        wm_humanoid_set(body, WM_ROLE_HEAD, named_head(&t));
    if (!body->chains[WM_ROLE_HEAD].count)
        wm_humanoid_set(body, WM_ROLE_HEAD, shaped_head(&t, chest));
    int32_t head = wm_humanoid_bone(body, WM_ROLE_HEAD);
    if (head != WM_NO_BONE && !wm_tree_is_within(tree, chest, head))
        add_neck(&t, chest, head);
    for (int side = 0; side < WM_SIDE_COUNT; side++)
        find_clavicle(&t, side);
}
