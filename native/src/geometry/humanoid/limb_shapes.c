/* Finds the arms and legs with no help from names. A limb is two long segments of much the same length, with only
 * short ones after them, and it has a twin. Lengths do not change with the pose, so the rig need not stand straight. */
#include "geometry/humanoid/tree.h"

enum { UPPER, LOWER, END, JOINT_COUNT };
enum { MOST_LIMBS = 96, MOST_BONES_OF_A_SEGMENT = 4 };

#define STRAIGHT 1.004f   /* The bones of one segment add up to no more than this times its length. */
#define LONGEST_FOOT 0.6f /* This is a share of a segment. */

typedef struct limb {
    int32_t bones[JOINT_COUNT];
    float length, score;
} limb;

typedef struct limb_list {
    uint32_t count;
    limb items[MOST_LIMBS]; /* The best comes first. */
} limb_list;

typedef struct pair {
    const limb *sides[WM_SIDE_COUNT];
    float score;
} pair;

static float likeness(float a, float b)
{
    return a > 0 && b > 0 ? wm_min(a, b) / wm_max(a, b) : 0;
}

/* Scores the way down from `top` to `bottom` as one segment, which twist bones may divide into even, straight pieces.
 */
static float segment_score(const wm_tree *tree, int32_t top, int32_t bottom)
{
    float length = wm_tree_distance(tree, top, bottom);
    float score = 1;
    float total = 0;
    float longest = 0;
    float shortest = length;
    for (int32_t b = bottom; b != top; b = tree->joints[b].parent) {
        float piece = wm_tree_distance(tree, b, tree->joints[b].parent);
        total += piece;
        longest = wm_max(longest, piece);
        if (piece > length / 50)
            shortest = wm_min(shortest, piece);
        if (b != bottom)
            score *= 0.9f;
    }
    return total <= STRAIGHT * length && shortest > longest / 2 ? score : 0;
}

static limb scored_limb(const wm_tree *tree, int32_t upper, int32_t lower, int32_t end)
{
    float first = wm_tree_distance(tree, upper, lower);
    float second = wm_tree_distance(tree, lower, end);
    limb made = {{upper, lower, end}, first + second, wm_min(first, second) * sqrtf(likeness(first, second))};
    made.score *= segment_score(tree, upper, lower) * segment_score(tree, lower, end);

    int32_t heir = tree->joints[end].heir;
    float beyond = heir == WM_NO_BONE ? 0 : wm_tree_distance(tree, end, heir);
    float allowed = LONGEST_FOOT * made.length / 2;
    if (beyond > allowed)
        made.score *= allowed * allowed / (beyond * beyond);
    return made;
}

static void keep_if_good(limb_list *limbs, limb found)
{
    if (!(found.score > 0) || (limbs->count == MOST_LIMBS && found.score <= limbs->items[MOST_LIMBS - 1].score))
        return;
    if (limbs->count < MOST_LIMBS)
        limbs->count++;
    uint32_t place = limbs->count - 1;
    for (; place > 0 && limbs->items[place - 1].score < found.score; place--)
        limbs->items[place] = limbs->items[place - 1];
    limbs->items[place] = found;
}

static void list_limbs_that_end_at(const wm_tree *tree, int32_t end, limb_list *limbs)
{
    int32_t lower = tree->joints[end].parent;
    for (int i = 0; i < MOST_BONES_OF_A_SEGMENT && lower != WM_NO_BONE; i++, lower = tree->joints[lower].parent) {
        int32_t upper = tree->joints[lower].parent;
        for (int j = 0; j < MOST_BONES_OF_A_SEGMENT && upper != WM_NO_BONE; j++, upper = tree->joints[upper].parent)
            keep_if_good(limbs, scored_limb(tree, upper, lower, end));
    }
}

/* A control rig has copies of a limb in one place, and those are not apart. */
static bool are_apart(const wm_tree *tree, const limb *a, const limb *b)
{
    int32_t top_of_a = a->bones[UPPER];
    int32_t top_of_b = b->bones[UPPER];
    return !wm_tree_is_within(tree, top_of_a, top_of_b) && !wm_tree_is_within(tree, top_of_b, top_of_a) &&
           wm_tree_distance(tree, top_of_a, top_of_b) > a->length / 20;
}

static float pair_score(const wm_tree *tree, const limb *a, const limb *b)
{
    if (!are_apart(tree, a, b))
        return 0;
    float score = wm_min(a->score, b->score);
    for (int j = UPPER; j < END; j++) {
        float alike = likeness(wm_tree_distance(tree, a->bones[j], a->bones[j + 1]),
                               wm_tree_distance(tree, b->bones[j], b->bones[j + 1]));
        score *= alike * alike;
    }
    const wm_tree_bone *top_of_a = &tree->joints[a->bones[UPPER]];
    const wm_tree_bone *top_of_b = &tree->joints[b->bones[UPPER]];
    if (top_of_a->depth != top_of_b->depth)
        score *= 0.5f;
    return score * sqrtf(likeness((float)top_of_a->descendant_count, (float)top_of_b->descendant_count));
}

static bool is_free(const wm_tree *tree, const limb *wanted, pair taken)
{
    for (int side = 0; side < WM_SIDE_COUNT; side++)
        if (taken.sides[side] && !are_apart(tree, wanted, taken.sides[side]))
            return false;
    return true;
}

static pair best_pair(const wm_tree *tree, const limb_list *limbs, pair taken)
{
    pair best = {0};
    for (const limb *a = limbs->items; a < limbs->items + limbs->count; a++)
        for (const limb *b = limbs->items; b < a; b++) {
            float score = pair_score(tree, a, b);
            if (score > best.score && is_free(tree, a, taken) && is_free(tree, b, taken))
                best = (pair){{a, b}, score};
        }
    return best;
}

static int vote(float a, float b)
{
    return (a > b) - (a < b);
}

static float width_of(const wm_tree *tree, pair limbs)
{
    return wm_tree_distance(tree, limbs.sides[0]->bones[UPPER], limbs.sides[1]->bones[UPPER]);
}

static float depth_of(const wm_tree *tree, pair limbs)
{
    return (float)tree->joints[limbs.sides[0]->bones[UPPER]].depth;
}

/* Legs are nearer the root than arms. They are usually longer too, and closer together. */
static bool are_legs(const wm_tree *tree, pair these, pair others)
{
    int votes = 3 * vote(depth_of(tree, others), depth_of(tree, these));
    votes += 2 * vote(these.sides[0]->length, others.sides[0]->length);
    votes += 2 * vote(width_of(tree, others), width_of(tree, these));
    return votes > 0;
}

static void set_limbs(wm_humanoid *body, wm_role upper, pair limbs)
{
    for (int side = 0; side < WM_SIDE_COUNT; side++)
        for (wm_role j = UPPER; j < JOINT_COUNT; j++)
            wm_humanoid_set(body, wm_role_on_side(upper + j, side), limbs.sides[side]->bones[j]);
}

void wm_find_limbs_by_shape(const wm_tree *tree, wm_humanoid *body)
{
    limb_list limbs = {0};
    for (int32_t b = 0; b < tree->count; b++)
        list_limbs_that_end_at(tree, b, &limbs);
    pair first = best_pair(tree, &limbs, (pair){0});
    pair second = best_pair(tree, &limbs, first);
    if (!first.sides[0] || !second.sides[0] || second.score < first.score / 5)
        return;
    bool first_are_legs = are_legs(tree, first, second);
    set_limbs(body, WM_ROLE_LEFT_THIGH, first_are_legs ? first : second);
    set_limbs(body, WM_ROLE_LEFT_ARM, first_are_legs ? second : first);
}
