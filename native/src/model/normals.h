/* The two ways that files pack a normal: two angles (MD3), or an entry in a table of 256 (MDC deltas). */
#ifndef WM_NORMALS_H
#define WM_NORMALS_H

#include "model/records.h"

typedef struct wm_normal_tables {
    float sine[256], cosine[256];
    wm_vec3 mdc[256];
} wm_normal_tables;

void wm_normal_tables_fill(wm_normal_tables *tables);

/* As the game decodes it, which is up to 0.3% off unit length. */
static inline wm_vec3 wm_unpack_normal(const wm_normal_tables *tables, wm_packed_vertex vertex)
{
    float level = tables->sine[vertex.polar];
    return (wm_vec3){tables->cosine[vertex.azimuth] * level, tables->sine[vertex.azimuth] * level,
                     tables->cosine[vertex.polar]};
}

/* `normal` is finite, and of any length. Packing an unpacked normal gives the same direction again. */
void wm_pack_normal(wm_vec3 normal, wm_packed_vertex *vertex);
uint8_t wm_nearest_mdc_normal(const wm_normal_tables *tables, wm_vec3 normal);

/* The same for whole arrays, several times faster. They set nothing but the normals of the records. */
void wm_pack_normals(const wm_vec3 *normals, size_t count, wm_packed_vertex *vertices);
void wm_nearest_mdc_normals(const wm_normal_tables *tables, const wm_vec3 *normals, size_t count, wm_delta *deltas);

#endif
