/* Finds the stiff segments of a mesh that has only vertex frames, and the joints between them. */
#ifndef WM_SEGMENTS_H
#define WM_SEGMENTS_H

#include "model/model.h"

enum { WM_SEGMENT_COUNT = 7 }; /* There is a trunk, then three segments of the left limb, then three of the right. */

typedef struct wm_segments {
    uint32_t frame_count, vertex_count;
    wm_vec3 *positions; /* Each frame has vertex_count of these. */
    /* Each vertex has a number for each segment. A doubt says how unlikely it is to be there by its place in the body,
     * and a cost adds how far that segment's motion leaves it from its own. Both are distances. */
    float (*doubts)[WM_SEGMENT_COUNT], (*costs)[WM_SEGMENT_COUNT];
    uint8_t *owners;                           /* This is each vertex's segment. */
    wm_transform (*motions)[WM_SEGMENT_COUNT]; /* These take each segment from frame 0 to each frame. */
} wm_segments;

/* Gives the segment that this one hangs from. The trunk gives itself. */
static inline int wm_segment_above(int segment)
{
    return segment % 3 == 1 || segment == 0 ? 0 : segment - 1;
}

static inline wm_vec3 wm_segments_position(const wm_segments *mesh, uint32_t frame, uint32_t vertex)
{
    return mesh->positions[(size_t)frame * mesh->vertex_count + vertex];
}

/* Makes room for all the arrays. The arena says whether that failed. */
wm_segments wm_segments_make(uint32_t frame_count, uint32_t vertex_count, wm_arena *arena);
/* Fills the costs, owners and motions from the positions and the doubts. */
void wm_find_segments(wm_segments *mesh);
/* Gives the point of frame 0 about which a segment turns on the one above it. `guess` decides whatever the motion
 * leaves free, such as the place along a hinge. */
wm_vec3 wm_segment_joint(const wm_segments *mesh, int segment, wm_vec3 guess);
/* Gives the neighbouring segment that suits the vertex best after its own, and that one's share of its weight. */
int wm_second_segment(const wm_segments *mesh, uint32_t vertex, float *share);

#endif
