#include "geometry/lod/facet.h"

wm_facet wm_facet_make(const wm_animated_mesh *mesh, const uint32_t vertices[3])
{
    wm_vec3 origin = mesh->vertices[vertices[0]].position;
    wm_vec3 first = wm_subtract(mesh->vertices[vertices[1]].position, origin);
    wm_vec3 second = wm_subtract(mesh->vertices[vertices[2]].position, origin);
    return (wm_facet){.vertices = {vertices[0], vertices[1], vertices[2]},
                      .origin = origin,
                      .first = first,
                      .second = second,
                      .first_squared = wm_dot(first, first),
                      .second_squared = wm_dot(second, second),
                      .product = wm_dot(first, second)};
}

/* Returns the share of an edge, from 0 to 1. An edge may have no length. */
static float share_of(float along, float length_squared)
{
    if (along <= 0)
        return 0;
    return along >= length_squared ? 1 : along / length_squared;
}

/* Takes the spot at `s` and `t` along the two edges, if its squared distance is below `least`. Returns the lower. */
static inline float take_nearer(const wm_facet *facet, wm_vec3 offset, float s, float t, float least, wm_spot *spot)
{
    float square = wm_distance_squared(offset, wm_add(wm_scale(facet->first, s), wm_scale(facet->second, t)));
    if (square >= least)
        return least;
    *spot = (wm_spot){{facet->vertices[0], facet->vertices[1], facet->vertices[2]}, {1 - s - t, s, t}};
    return square;
}

float wm_nearest_spot(const wm_facet *facet, wm_vec3 position, wm_spot *spot)
{
    wm_vec3 offset = wm_subtract(position, facet->origin);
    float along_first = wm_dot(offset, facet->first);
    float along_second = wm_dot(offset, facet->second);
    float whole = facet->first_squared * facet->second_squared - facet->product * facet->product;
    float s = facet->second_squared * along_first - facet->product * along_second;
    float t = facet->first_squared * along_second - facet->product * along_first;
    if (s >= 0 && t >= 0 && s + t < whole)
        return take_nearer(facet, offset, s / whole, t / whole, INFINITY, spot);

    /* Otherwise it is on an edge that faces the position, and at most two do. */
    float least = INFINITY;
    if (t <= 0)
        least = take_nearer(facet, offset, share_of(along_first, facet->first_squared), 0, least, spot);
    if (s <= 0)
        least = take_nearer(facet, offset, 0, share_of(along_second, facet->second_squared), least, spot);
    if (s + t >= whole) {
        float share = share_of(along_second - along_first + facet->first_squared - facet->product,
                               facet->first_squared + facet->second_squared - 2 * facet->product);
        least = take_nearer(facet, offset, 1 - share, share, least, spot);
    }
    return least;
}

wm_uv wm_spot_uv(const wm_animated_mesh *mesh, const wm_spot *spot)
{
    wm_uv sum = {0, 0};
    for (int k = 0; k < 3; k++) {
        sum.s += spot->weights[k] * mesh->vertices[spot->vertices[k]].uv.s;
        sum.t += spot->weights[k] * mesh->vertices[spot->vertices[k]].uv.t;
    }
    return sum;
}

wm_vec3 wm_spot_position(const wm_animated_mesh *mesh, const wm_spot *spot)
{
    wm_vec3 sum = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        sum = wm_add(sum, wm_scale(mesh->vertices[spot->vertices[k]].position, spot->weights[k]));
    return sum;
}

static inline wm_vec3 in_pose(const wm_track *tracks, const wm_spot *spot, int pose)
{
    wm_vec3 sum = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        const wm_track *track = &tracks[spot->vertices[k]];
        sum = wm_add(sum, wm_scale((wm_vec3){track->x[pose], track->y[pose], track->z[pose]}, spot->weights[k]));
    }
    return sum;
}

wm_gap wm_gap_between(const wm_animated_mesh *mesh, const wm_spot *a, const wm_spot *b)
{
    float squares[WM_TRACK_POSES];
    for (int pose = 0; pose < WM_TRACK_POSES; pose++)
        squares[pose] = wm_distance_squared(in_pose(mesh->tracks, a, pose), in_pose(mesh->tracks, b, pose));
    wm_gap gap = {0, 0};
    for (int pose = 0; pose < WM_TRACK_POSES; pose++) {
        gap.mean += squares[pose] / WM_TRACK_POSES;
        gap.worst = wm_max(gap.worst, squares[pose]);
    }
    return gap;
}
