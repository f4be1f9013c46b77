#include "model/normals.h"

#include <stdlib.h>

/* Quake 3 and RTCW read a table of 1024 sines whose period is one entry short. */
static float game_sine(int index)
{
    return (float)sin(2 * WM_PI * (index % 1024) / 1023);
}

/* Rings of latitude: the equator, then the southern ones going down, then the northern ones going up. */
static void fill_mdc_normals(wm_vec3 *normal)
{
    for (int place = 0; place < 15; place++) {
        int ring = place <= 7 ? -place : place - 7;
        int count = 32 - 4 * abs(ring);
        double elevation = ring * WM_PI / 16;
        for (int i = 0; i < count; i++) {
            double azimuth = 2 * WM_PI * i / count;
            *normal++ = (wm_vec3){(float)(cos(elevation) * cos(azimuth)), (float)(cos(elevation) * sin(azimuth)),
                                  (float)sin(elevation)};
        }
    }
}

void wm_normal_tables_fill(wm_normal_tables *tables)
{
    for (int i = 0; i < 256; i++) {
        tables->sine[i] = game_sine(4 * i);
        tables->cosine[i] = game_sine(4 * i + 256);
    }
    fill_mdc_normals(tables->mdc);
}

void wm_pack_normal(wm_vec3 normal, wm_packed_vertex *vertex)
{
    /* A turn is 255.75 steps in Quake 3 and RTCW and nearly 256 in Enemy Territory; halfway suits them all. */
    const double steps = 255.875 / (2 * WM_PI);
    double azimuth = atan2(normal.y, normal.x);
    vertex->azimuth = (uint8_t)lround((azimuth < 0 ? azimuth + 2 * WM_PI : azimuth) * steps);
    vertex->polar = (uint8_t)lround(atan2(hypot(normal.x, normal.y), normal.z) * steps);
}

uint8_t wm_nearest_mdc_normal(const wm_normal_tables *tables, wm_vec3 normal)
{
    int nearest = 0;
    for (int i = 1; i < 256; i++)
        if (wm_dot(tables->mdc[i], normal) > wm_dot(tables->mdc[nearest], normal))
            nearest = i;
    return (uint8_t)nearest;
}
