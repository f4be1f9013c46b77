/* Makes a body of a player in two halves, which has vertex frames and no bones.
 *
 * A vertex's reach from a point is the farthest that it gets from it in any frame. Some frame has the limb nearly
 * straight, so that tells how far along the limb the vertex lies, whatever the pose and however the mesh is cut up. */
#include "geometry/body/body.h"
#include "geometry/body/segments.h"

#define DOUBT 0.25f       /* A vertex is doubted by this share of how far its reach is outside a segment's. */
#define JOINT_WIDTH 0.08f /* The vertices that show where a joint is lie within this share of the limb's length. */
#define CHEST_RADIUS 0.3f /* Nearer the spine than this share of the arm's length, there is no arm. */

enum { LIMB_SEGMENTS = 3 };
enum { WAIST, NECK, GRIP, LEFT_HAND, PATH_COUNT };

typedef struct half {
    wm_segments mesh;
    wm_role limb;                  /* This is the role of the first segment of the left limb. */
    float *reaches[WM_SIDE_COUNT]; /* Each vertex has one, as a share of `length`, which rises along that limb. */
    const float *starts;           /* This is the reach at which each segment of a limb starts. */
    float length;
    wm_vec3 *paths[PATH_COUNT]; /* Each has a point for each frame. */
} half;

static const float LEG_STARTS[LIMB_SEGMENTS] = {0.22f, 0.54f, 0.87f};
static const float ARM_STARTS[LIMB_SEGMENTS] = {0, 0.45f, 0.83f};

static int segment_of(int side, int place)
{
    return 1 + LIMB_SEGMENTS * side + place;
}

static wm_role role_of(const half *h, int segment)
{
    if (segment == 0)
        return WM_ROLE_HIPS;
    return wm_role_on_side(h->limb + (wm_role)((segment - 1) % LIMB_SEGMENTS), (segment - 1) / LIMB_SEGMENTS);
}

/* `path` has a point for each frame. */
static float reach_from(const wm_segments *mesh, uint32_t vertex, const wm_vec3 *path)
{
    float most = 0;
    for (uint32_t f = 0; f < mesh->frame_count; f++)
        most = wm_max(most, wm_distance_squared(wm_segments_position(mesh, f, vertex), path[f]));
    return sqrtf(most);
}

static void doubt_by_reach(half *h)
{
    for (uint32_t v = 0; v < h->mesh.vertex_count; v++) {
        float *doubts = h->mesh.doubts[v];
        float farthest = wm_max(h->reaches[WM_LEFT][v], h->reaches[WM_RIGHT][v]);
        doubts[0] = DOUBT * h->length * wm_max(0, farthest - h->starts[0]);
        for (int side = 0; side < WM_SIDE_COUNT; side++)
            for (int place = 0; place < LIMB_SEGMENTS; place++) {
                float reach = h->reaches[side][v];
                float beyond = place + 1 < LIMB_SEGMENTS ? reach - h->starts[place + 1] : 0;
                doubts[segment_of(side, place)] =
                    DOUBT * h->length * wm_max(0, wm_max(h->starts[place] - reach, beyond));
            }
    }
}

/* ---- Legs: the reach counts from the waist, and a vertex is on the side where it mostly is ---- */

static float mean_side(const wm_segments *mesh, uint32_t vertex)
{
    float sum = 0;
    for (uint32_t f = 0; f < mesh->frame_count; f++)
        sum += wm_segments_position(mesh, f, vertex).y;
    return sum / (float)mesh->frame_count;
}

static void doubt_legs(half *legs)
{
    legs->limb = WM_ROLE_LEFT_THIGH;
    legs->starts = LEG_STARTS;
    const wm_vec3 *waist = legs->paths[WAIST];
    const wm_segments *mesh = &legs->mesh;
    float middle = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        legs->reaches[WM_LEFT][v] = reach_from(mesh, v, waist);
        middle += mean_side(mesh, v) / (float)mesh->vertex_count;
        /* A tail may reach further than the feet, which are the lowest in frame 0. */
        legs->length = wm_max(legs->length, 1.1f * (waist->z - mesh->positions[v].z));
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        legs->reaches[WM_RIGHT][v] = legs->reaches[WM_LEFT][v] /= legs->length;
    doubt_by_reach(legs);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        float leftwards = mean_side(mesh, v) - middle;
        for (int place = 0; place < LIMB_SEGMENTS; place++)
            mesh->doubts[v][segment_of(leftwards > 0 ? WM_RIGHT : WM_LEFT, place)] += DOUBT * fabsf(leftwards);
    }
}

/* ---- Arms: the reach counts back from each hand. The right hand holds the weapon's tag ---- */

/* Gives how much a vertex's distance from a point changes. */
static float restlessness(const wm_segments *mesh, uint32_t vertex, const wm_vec3 *path)
{
    float least = INFINITY;
    for (uint32_t f = 0; f < mesh->frame_count; f++)
        least = wm_min(least, wm_distance_squared(wm_segments_position(mesh, f, vertex), path[f]));
    return reach_from(mesh, vertex, path) - sqrtf(least);
}

/* The left hand is what moves most, apart from the right arm. */
static void trace_left_hand(const half *torso)
{
    const wm_segments *mesh = &torso->mesh;
    uint32_t best = 0;
    float most = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        float motion = restlessness(mesh, v, torso->paths[WAIST]) + restlessness(mesh, v, torso->paths[NECK]);
        motion *= wm_min(reach_from(mesh, v, torso->paths[GRIP]) / torso->length, 1);
        if (motion > most) {
            most = motion;
            best = v;
        }
    }
    for (uint32_t f = 0; f < mesh->frame_count; f++)
        torso->paths[LEFT_HAND][f] = wm_segments_position(mesh, f, best);
}

static void doubt_arms(half *torso)
{
    torso->limb = WM_ROLE_LEFT_ARM;
    torso->starts = ARM_STARTS;
    const wm_vec3 *grip = torso->paths[GRIP];
    const wm_segments *mesh = &torso->mesh;
    for (uint32_t f = 0; f < mesh->frame_count; f++)
        torso->length = wm_max(torso->length, 0.8f * wm_length(wm_subtract(grip[f], torso->paths[NECK][f])));
    trace_left_hand(torso);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        /* The left hand is traced at a fingertip, which is further out than a grip. */
        torso->reaches[WM_LEFT][v] = 1.1f - reach_from(mesh, v, torso->paths[LEFT_HAND]) / torso->length;
        torso->reaches[WM_RIGHT][v] = 1 - reach_from(mesh, v, grip) / torso->length;
    }
    doubt_by_reach(torso);

    wm_vec3 neck = torso->paths[NECK][0];
    wm_vec3 spine = wm_normalise(wm_subtract(neck, torso->paths[WAIST][0]));
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        float out = wm_length(wm_perpendicular_part(wm_subtract(mesh->positions[v], neck), spine));
        float depth = wm_max(0, CHEST_RADIUS * torso->length - out);
        for (int side = 0; side < WM_SIDE_COUNT; side++)
            mesh->doubts[v][segment_of(side, 0)] += 2 * DOUBT * depth;
    }
}

/* ---- Joints ---- */

/* Gives the middle of the vertices around the start of a segment. */
static wm_vec3 guess_joint(const half *h, int side, int place)
{
    wm_vec3 sum = {0};
    float total = 0;
    for (uint32_t v = 0; v < h->mesh.vertex_count; v++) {
        int owner = h->mesh.owners[v];
        if (owner < segment_of(side, 0) || owner >= segment_of(side, LIMB_SEGMENTS))
            continue;
        float away = (h->reaches[side][v] - h->starts[place]) / JOINT_WIDTH;
        float weight = 1 / (1 + away * away * away * away);
        sum = wm_add(sum, wm_scale(h->mesh.positions[v], weight));
        total += weight;
    }
    return total > 0 ? wm_scale(sum, 1 / total) : (wm_vec3){NAN, NAN, NAN};
}

/* The toe only shows which way the foot points. */
static wm_vec3 toe_of(const half *legs, int side, wm_vec3 ankle)
{
    wm_vec3 sum = ankle;
    float total = 1;
    for (uint32_t v = 0; v < legs->mesh.vertex_count; v++) {
        wm_vec3 way = wm_subtract(legs->mesh.positions[v], ankle);
        float squared = legs->mesh.owners[v] == segment_of(side, LIMB_SEGMENTS - 1) ? way.x * way.x + way.y * way.y : 0;
        sum = wm_add(sum, wm_scale(legs->mesh.positions[v], squared * squared));
        total += squared * squared;
    }
    return wm_scale(sum, 1 / total);
}

typedef struct skeleton {
    wm_named_bone bones[WM_ROLE_COUNT];
    uint32_t count;
} skeleton;

static int32_t add_bone(skeleton *made, wm_role role, int32_t parent, wm_vec3 joint)
{
    made->bones[made->count] = (wm_named_bone){wm_role_name(role), parent, false, joint, joint, role};
    return (int32_t)made->count++;
}

static wm_status add_limbs(skeleton *made, const half *h, wm_error *err)
{
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        int32_t bone = 0;
        for (int place = 0; place < LIMB_SEGMENTS; place++) {
            int segment = segment_of(side, place);
            wm_vec3 joint = wm_segment_joint(&h->mesh, segment, guess_joint(h, side, place));
            if (!wm_within(joint, WM_LARGEST_VALUE))
                return wm_fail(err, WM_ERR_DOES_NOT_FIT, "its frames show no %s %s; give it an armature by hand",
                               side == WM_LEFT ? "left" : "right", h->limb == WM_ROLE_LEFT_ARM ? "arm" : "leg");
            bone = add_bone(made, role_of(h, segment), bone, joint);
        }
        if (h->limb == WM_ROLE_LEFT_THIGH)
            add_bone(made, wm_role_on_side(WM_ROLE_LEFT_TOE, side), bone, toe_of(h, side, made->bones[bone].head));
    }
    return WM_OK;
}

/* ---- The body ---- */

static wm_status add_half(wm_body *body, const half *h, wm_error *err)
{
    wm_body_part mesh = {.vertex_count = h->mesh.vertex_count};
    mesh.weights = WM_NEW(&body->arena, wm_body_weight, (size_t)2 * mesh.vertex_count);
    for (uint32_t v = 0; mesh.weights && v < mesh.vertex_count; v++) {
        float share;
        uint32_t second = body->humanoid.chains[role_of(h, wm_second_segment(&h->mesh, v, &share))].bones[0];
        uint32_t first = body->humanoid.chains[role_of(h, h->mesh.owners[v])].bones[0];
        mesh.weights[mesh.weight_count++] = (wm_body_weight){v, first, 1 - share, h->mesh.positions[v]};
        if (share > 0)
            mesh.weights[mesh.weight_count++] = (wm_body_weight){v, second, share, h->mesh.positions[v]};
    }
    return wm_body_keep_mesh(body, mesh, err);
}

/* The head looks straight ahead, wherever its tag turns it in frame 0. */
static wm_status add_head(wm_body *body, uint32_t vertex_count, const wm_vec3 *positions, wm_error *err)
{
    wm_transform place = body->humanoid.space;
    place.origin = wm_body_joint(body, WM_ROLE_HEAD);
    wm_body_part mesh = {.vertex_count = vertex_count, .weight_count = vertex_count};
    mesh.weights = WM_NEW(&body->arena, wm_body_weight, vertex_count);
    for (uint32_t v = 0; mesh.weights && v < vertex_count; v++)
        mesh.weights[v] =
            (wm_body_weight){v, body->humanoid.chains[WM_ROLE_HEAD].bones[0], 1, wm_apply(&place, positions[v])};
    return wm_body_keep_mesh(body, mesh, err);
}

/* Takes the frames to where the waist stands. */
static half half_of(uint32_t frame_count, uint32_t vertex_count, const wm_vec3 *positions, const wm_vec3 *tags,
                    const wm_transform *waist, wm_arena *scratch)
{
    half h = {.mesh = wm_segments_make(frame_count, vertex_count, scratch)};
    for (int side = 0; side < WM_SIDE_COUNT; side++)
        h.reaches[side] = WM_NEW(scratch, float, vertex_count);
    for (int path = 0; path < PATH_COUNT; path++)
        h.paths[path] = WM_NEW(scratch, wm_vec3, frame_count);
    for (size_t f = 0; f < frame_count && !scratch->failed; f++) {
        for (size_t p = f * vertex_count; p < (f + 1) * vertex_count; p++)
            h.mesh.positions[p] = wm_apply(waist, positions[p]);
        h.paths[WAIST][f] = waist->origin;
        if (tags) {
            h.paths[NECK][f] = wm_apply(waist, tags[2 * f]);
            h.paths[GRIP][f] = wm_apply(waist, tags[2 * f + 1]);
        }
    }
    return h;
}

static wm_status make_body(half *legs, half *torso, wm_body **body, wm_error *err)
{
    doubt_legs(legs);
    doubt_arms(torso);
    wm_find_segments(&legs->mesh);
    wm_find_segments(&torso->mesh);
    skeleton made = {0};
    int32_t hips = add_bone(&made, WM_ROLE_HIPS, WM_NO_BONE, legs->paths[WAIST][0]);
    add_bone(&made, WM_ROLE_HEAD, hips, torso->paths[NECK][0]);
    wm_status status = add_limbs(&made, legs, err);
    if (status == WM_OK)
        status = add_limbs(&made, torso, err);
    if (status == WM_OK)
        status = wm_body_of_bones(made.bones, made.count, body, err);
    if (status == WM_OK)
        status = add_half(*body, legs, err);
    return status == WM_OK ? add_half(*body, torso, err) : status;
}

static wm_status require_frames(const uint32_t *frame_counts, const uint32_t *vertex_counts, const float *const *parts,
                                const float *tags, wm_error *err)
{
    for (int p = WM_BODY_LEGS; p <= WM_BODY_HEAD; p++) {
        if (p != WM_BODY_HEAD && (frame_counts[p] < 2 || vertex_counts[p] == 0))
            return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                           "its limbs can be found only from how they move, and the %s half has no mesh or only one "
                           "frame; give it an armature by hand",
                           p == WM_BODY_LEGS ? "lower" : "upper");
        size_t count = (size_t)(p == WM_BODY_HEAD ? 1 : frame_counts[p]) * vertex_counts[p];
        wm_status status = wm_require_points((const wm_vec3 *)parts[p], count, err);
        if (status != WM_OK)
            return status;
    }
    return wm_require_points((const wm_vec3 *)tags, (size_t)2 * frame_counts[WM_BODY_TORSO], err);
}

wm_status wm_body_of_halves(const uint32_t *frame_counts, const uint32_t *vertex_counts, const float *legs,
                            const float *torso, const float *head, const float *waist, const float *tags,
                            wm_body **body, wm_error *err)
{
    *body = NULL;
    wm_status status = require_frames(frame_counts, vertex_counts, (const float *[]){legs, torso, head}, tags, err);
    if (status != WM_OK)
        return status;
    wm_arena scratch = {0};
    half lower = half_of(frame_counts[WM_BODY_LEGS], vertex_counts[WM_BODY_LEGS], (const wm_vec3 *)legs, NULL,
                         (const wm_transform *)waist, &scratch);
    half upper = half_of(frame_counts[WM_BODY_TORSO], vertex_counts[WM_BODY_TORSO], (const wm_vec3 *)torso,
                         (const wm_vec3 *)tags, (const wm_transform *)waist, &scratch);
    status = scratch.failed ? wm_out_of_memory(err) : make_body(&lower, &upper, body, err);
    if (status == WM_OK)
        status = add_head(*body, vertex_counts[WM_BODY_HEAD], (const wm_vec3 *)head, err);
    if (status != WM_OK) {
        wm_body_free(*body);
        *body = NULL;
    }
    wm_arena_free(&scratch);
    return status;
}
