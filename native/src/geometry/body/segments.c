/* This is k-means on motion: fit a rigid motion to each segment's vertices, give each vertex to the segment whose
 * motion suits it best, and repeat. */
#include "geometry/body/segments.h"

enum { ROUNDS = 8, TURNS = 24, FEWEST_VERTICES = 3 };
#define TRUST_IN_GUESS 0.03f /* A joint must turn by about the root of this, in radians, to outweigh the guess. */
#define NOISE 0.1f           /* Costs that differ by less than this many units are much alike. */
#define LEAST_SHARE 0.1f

wm_segments wm_segments_make(uint32_t frame_count, uint32_t vertex_count, wm_arena *arena)
{
    wm_segments mesh = {.frame_count = frame_count, .vertex_count = vertex_count};
    mesh.positions = WM_NEW(arena, wm_vec3, (size_t)frame_count * vertex_count);
    mesh.doubts = wm_arena_allocate(arena, vertex_count, sizeof *mesh.doubts);
    mesh.costs = wm_arena_allocate(arena, vertex_count, sizeof *mesh.costs);
    mesh.owners = WM_NEW(arena, uint8_t, vertex_count);
    mesh.motions = wm_arena_allocate(arena, frame_count, sizeof *mesh.motions);
    return mesh;
}

/* This follows Müller and others, "A robust method to extract the rotational part of deformations". */
static wm_transform rotation_in(const wm_transform *covariance, wm_transform rotation)
{
    rotation.origin = (wm_vec3){0};
    for (int turn = 0; turn < TURNS; turn++) {
        wm_vec3 torque = {0};
        float agreement = 0;
        for (int a = 0; a < 3; a++) {
            torque = wm_add(torque, wm_cross(rotation.axis[a], covariance->axis[a]));
            agreement += wm_dot(rotation.axis[a], covariance->axis[a]);
        }
        wm_transform step = wm_rotation_about(wm_normalise(torque), atan2f(wm_length(torque), fabsf(agreement)));
        rotation = wm_compose(&step, &rotation);
    }
    return rotation;
}

static wm_vec3 centre_of(const wm_segments *mesh, int segment, uint32_t frame, uint32_t count)
{
    wm_vec3 sum = {0};
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (mesh->owners[v] == segment)
            sum = wm_add(sum, wm_segments_position(mesh, frame, v));
    return wm_scale(sum, 1 / (float)count);
}

static wm_transform motion_of(const wm_segments *mesh, int segment, uint32_t frame, uint32_t count, wm_transform guess)
{
    wm_vec3 from = centre_of(mesh, segment, 0, count);
    wm_vec3 to = centre_of(mesh, segment, frame, count);
    wm_transform covariance = {0};
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (mesh->owners[v] != segment)
            continue;
        wm_vec3 before = wm_subtract(wm_segments_position(mesh, 0, v), from);
        wm_vec3 after = wm_subtract(wm_segments_position(mesh, frame, v), to);
        covariance.axis[0] = wm_add(covariance.axis[0], wm_scale(after, before.x));
        covariance.axis[1] = wm_add(covariance.axis[1], wm_scale(after, before.y));
        covariance.axis[2] = wm_add(covariance.axis[2], wm_scale(after, before.z));
    }
    wm_transform motion = rotation_in(&covariance, guess);
    motion.origin = wm_subtract(to, wm_rotate(&motion, from));
    return motion;
}

static void fit_motions(wm_segments *mesh, bool is_first_round)
{
    uint32_t counts[WM_SEGMENT_COUNT] = {0};
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        counts[mesh->owners[v]]++;
    for (uint32_t f = 0; f < mesh->frame_count; f++)
        for (int s = 0; s < WM_SEGMENT_COUNT; s++) {
            wm_transform above = s == 0 ? WM_IDENTITY : mesh->motions[f][wm_segment_above(s)];
            wm_transform guess = is_first_round ? above : mesh->motions[f][s];
            mesh->motions[f][s] = counts[s] < FEWEST_VERTICES ? above : motion_of(mesh, s, f, counts[s], guess);
        }
}

static float misfit(const wm_segments *mesh, uint32_t vertex, int segment)
{
    wm_vec3 start = wm_segments_position(mesh, 0, vertex);
    float sum = 0;
    for (uint32_t f = 0; f < mesh->frame_count; f++)
        sum += wm_distance_squared(wm_apply(&mesh->motions[f][segment], start), wm_segments_position(mesh, f, vertex));
    return sqrtf(sum / (float)mesh->frame_count);
}

static uint8_t least_of(const float *numbers)
{
    uint8_t least = 0;
    for (int s = 1; s < WM_SEGMENT_COUNT; s++)
        if (numbers[s] < numbers[least])
            least = (uint8_t)s;
    return least;
}

void wm_find_segments(wm_segments *mesh)
{
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        mesh->owners[v] = least_of(mesh->doubts[v]);
    for (int round = 0; round < ROUNDS; round++) {
        fit_motions(mesh, round == 0);
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            for (int s = 0; s < WM_SEGMENT_COUNT; s++)
                mesh->costs[v][s] = mesh->doubts[v][s] + misfit(mesh, v, s);
            mesh->owners[v] = least_of(mesh->costs[v]);
        }
    }
}

/* Both segments take their joint to the same place, in the least-squares sense. */
wm_vec3 wm_segment_joint(const wm_segments *mesh, int segment, wm_vec3 guess)
{
    float trust = TRUST_IN_GUESS * (float)mesh->frame_count;
    wm_transform normal = {.axis = {{trust, 0, 0}, {0, trust, 0}, {0, 0, trust}}};
    wm_vec3 pull = {0};
    for (uint32_t f = 0; f < mesh->frame_count; f++) {
        const wm_transform *own = &mesh->motions[f][segment];
        const wm_transform *above = &mesh->motions[f][wm_segment_above(segment)];
        wm_transform difference = {0};
        for (int a = 0; a < 3; a++)
            difference.axis[a] = wm_subtract(own->axis[a], above->axis[a]);
        wm_transform transposed = wm_transpose(&difference);
        for (int a = 0; a < 3; a++)
            normal.axis[a] = wm_add(normal.axis[a], wm_rotate(&transposed, difference.axis[a]));
        pull = wm_add(pull, wm_rotate(&transposed, wm_subtract(wm_apply(above, guess), wm_apply(own, guess))));
    }
    wm_transform inverse = wm_invert(&normal);
    return wm_add(guess, wm_rotate(&inverse, pull));
}

int wm_second_segment(const wm_segments *mesh, uint32_t vertex, float *share)
{
    const float *costs = mesh->costs[vertex];
    int own = mesh->owners[vertex];
    int second = own;
    for (int s = 0; s < WM_SEGMENT_COUNT; s++) {
        bool is_neighbour = s != own && (wm_segment_above(s) == own || wm_segment_above(own) == s);
        if (is_neighbour && (second == own || costs[s] < costs[second]))
            second = s;
    }
    float ratio = (costs[own] + NOISE) / (costs[second] + NOISE);
    *share = ratio * ratio / (1 + ratio * ratio);
    if (*share < LEAST_SHARE)
        *share = 0;
    return second;
}
