/* Writes vertex frames into an MD3 or MDC model, from wherever they come. */
#ifndef WM_ENCODE_H
#define WM_ENCODE_H

#include "model/model.h"

/* Gives one frame of one surface of the model being made, so that no encoder needs every frame at once. */
typedef struct wm_frame_supplier {
    /* The values are not rounded, and every position fits. Either output may be NULL. */
    void (*read)(void *context, uint32_t surface, uint32_t frame, wm_vec3 *positions, wm_vec3 *normals);
    /* Gives the same frame as an MD3 record. Values that came from such a record keep their bytes. */
    void (*pack)(void *context, uint32_t surface, uint32_t frame, wm_packed_vertex *vertices);
    void *context;
} wm_frame_supplier;

#define WM_RANGE_ADVICE "holds only 512 units each way from the origin; move or scale the model"

static inline bool wm_coordinate_fits(float coordinate)
{
    return fabsf(coordinate + WM_POSITION_STEP / 2) < 512;
}

static inline bool wm_position_fits(wm_vec3 p)
{
    return wm_coordinate_fits(p.x) && wm_coordinate_fits(p.y) && wm_coordinate_fits(p.z);
}

static inline int16_t wm_pack_coordinate(float coordinate)
{
    return (int16_t)wm_round(coordinate / WM_POSITION_STEP);
}

static inline void wm_pack_position(wm_vec3 position, int16_t xyz[3])
{
    xyz[0] = wm_pack_coordinate(position.x);
    xyz[1] = wm_pack_coordinate(position.y);
    xyz[2] = wm_pack_coordinate(position.z);
}

/* These take whole arrays, which is several times faster than a vertex at a time. */
bool wm_positions_fit(const wm_vec3 *positions, size_t count);
void wm_pack_vertices(const wm_vec3 *positions, const wm_vec3 *normals, size_t count, wm_packed_vertex *vertices);

/* Returns the ident that the game's own tools give a surface of an MD3 or MDC. */
int32_t wm_vertex_surface_ident(wm_format format);
uint32_t wm_largest_vertex_count(const wm_model *model);

/* Encodes every surface that has no frames yet. `outgrown` is as for wm_mdc_encode. */
wm_status wm_encode_frames(wm_model *model, const wm_frame_supplier *supplier, wm_mdc_mode mode, const bool *outgrown,
                           wm_error *err);

/* Sets encoding_error, and fits each frame's bounds to its decoded vertices. `keep_bounds` has a flag a frame, or is
 * NULL to fit them all. */
wm_status wm_measure_frames(wm_model *model, const wm_frame_supplier *supplier, const bool *keep_bounds, wm_error *err);

#endif
