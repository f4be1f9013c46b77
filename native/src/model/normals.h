/* Files pack a normal in two ways: as two angles (MD3), or as an entry in a table of 256 (MDC deltas). */
#ifndef WM_NORMALS_H
#define WM_NORMALS_H

#include "base/lanes.h"
#include "model/records.h"

/* An MD3 normal is the product, axis by axis, of an entry for each angle. The spare entries are for wm_load_lanes. */
typedef struct wm_normal_tables {
    wm_vec3 of_polar[256 + 1], of_azimuth[256 + 1];
    wm_vec3 mdc[256 + 1];
} wm_normal_tables;

void wm_normal_tables_fill(wm_normal_tables *tables);

/* Decodes a normal as the game does, which leaves it up to 0.3% off unit length. */
static inline wm_lanes wm_normal_lanes(const wm_normal_tables *tables, const wm_packed_vertex *vertex)
{
    return wm_multiply_lanes(wm_load_lanes(&tables->of_polar[vertex->polar]),
                             wm_load_lanes(&tables->of_azimuth[vertex->azimuth]));
}

static inline wm_vec3 wm_unpack_normal(const wm_normal_tables *tables, wm_packed_vertex vertex)
{
    wm_vec3 normal;
    wm_store_lanes(&normal, wm_normal_lanes(tables, &vertex));
    return normal;
}

/* `normal` is finite, and of any length. Packing an unpacked normal gives the same direction again. */
void wm_pack_normal(wm_vec3 normal, wm_packed_vertex *vertex);
uint8_t wm_nearest_mdc_normal(const wm_normal_tables *tables, wm_vec3 normal);

/* These do the same for whole arrays, several times faster. They set nothing but the normals of the records. */
void wm_pack_normals(const wm_vec3 *normals, size_t count, wm_packed_vertex *vertices);
void wm_nearest_mdc_normals(const wm_normal_tables *tables, const wm_vec3 *normals, size_t count, wm_delta *deltas);

#endif
