#include "model/normals.h"

#include <float.h>
#include <stdlib.h>

/* Quake 3 and RTCW read a table of 1024 sines whose period is one entry short. */
static float game_sine(int index)
{
    return (float)sin(2 * WM_PI * (index % 1024) / 1023);
}

/* The table has rings of latitude: the equator, then the southern ones going down, then the northern ones going up. */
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
        float sine = game_sine(4 * i);
        float cosine = game_sine(4 * i + 256);
        tables->of_polar[i] = (wm_vec3){sine, sine, cosine};
        tables->of_azimuth[i] = (wm_vec3){cosine, sine, 1};
    }
    fill_mdc_normals(tables->mdc);
}

/* Returns atan2 in turns, from 0 to 1, good to a ten-thousandth of a degree. Unlike the C library's, it vectorises and
 * is the same on every system. The polynomial is formula 4.4.49 of Abramowitz and Stegun's handbook. */
static inline float turns_of(float y, float x)
{
    float across = fabsf(x);
    float up = fabsf(y);
    float t = wm_min(across, up) / (wm_max(across, up) + FLT_MIN);
    float s = t * t;
    float tail = -0.0752896400f + s * (0.0429096138f + s * (-0.0161657367f + s * 0.0028662257f));
    float series =
        1 + s * (-0.3333314528f + s * (0.1999355085f + s * (-0.1420889944f + s * (0.1065626393f + s * tail))));
    float turns = t * series * (float)(0.5 / WM_PI);
    turns = fabsf((up > across ? 0.25f : 0) - turns);
    turns = fabsf((x < 0 ? 0.5f : 0) - turns);
    return fabsf((y < 0 ? 1.0f : 0) - turns);
}

enum { BATCH = 128 };

/* The angles of a batch of normals are in turns: round the Z axis from +X, and down from +Z. */
typedef struct bearings {
    size_t count;
    float azimuth[BATCH], polar[BATCH];
} bearings;

static void take_bearings(const wm_vec3 *normals, size_t remaining, bearings *batch)
{
    float x[BATCH], y[BATCH], z[BATCH];
    size_t count = batch->count = remaining < BATCH ? remaining : BATCH;
    for (size_t i = 0; i < count; i++)
        x[i] = normals[i].x, y[i] = normals[i].y, z[i] = normals[i].z;
    for (size_t i = 0; i < count; i++) {
        float level = sqrtf(wm_min(x[i] * x[i] + y[i] * y[i], FLT_MAX));
        batch->azimuth[i] = turns_of(y[i], x[i]);
        batch->polar[i] = turns_of(level, z[i]);
    }
}

void wm_pack_normals(const wm_vec3 *normals, size_t count, wm_packed_vertex *vertices)
{
    /* A turn is 255.75 steps in Quake 3 and RTCW and nearly 256 in Enemy Territory; halfway suits them all. */
    const float steps = 255.875f;
    bearings batch;
    for (size_t first = 0; first < count; first += BATCH) {
        take_bearings(normals + first, count - first, &batch);
        for (size_t i = 0; i < batch.count; i++) {
            int32_t azimuth = wm_round(batch.azimuth[i] * steps);
            int32_t polar = wm_round(batch.polar[i] * steps);
            /* The game decodes the south pole a little past itself, which would turn the azimuth round each time. */
            vertices[first + i].azimuth = (uint8_t)(polar == 128 ? 0 : azimuth);
            vertices[first + i].polar = (uint8_t)polar;
        }
    }
}

/* Returns the entry nearest `azimuth` on a ring of the MDC table. Rings count from 1, at the top, to 15. */
static inline int32_t entry_on_ring(int32_t ring, float azimuth)
{
    float from_pole = 8 - fabsf((float)ring - 8);
    float size = 4 * from_pole;
    float hemisphere_end = ring < 8 ? 256 : 144;
    float first = hemisphere_end - 2 * from_pole * (from_pole + 1);
    int32_t place = wm_round(azimuth * size);
    return (int32_t)first + (place == (int32_t)size ? 0 : place);
}

/* Entries are closer along a ring than twice the gap between rings, so the nearest is on the ring above or below. */
void wm_nearest_mdc_normals(const wm_normal_tables *tables, const wm_vec3 *normals, size_t count, wm_delta *deltas)
{
    bearings batch;
    int32_t above[BATCH], below[BATCH];
    for (size_t first = 0; first < count; first += BATCH) {
        take_bearings(normals + first, count - first, &batch);
        for (size_t i = 0; i < batch.count; i++) {
            int32_t ring = (int32_t)(batch.polar[i] * 32);
            ring = ring < 1 ? 1 : ring;
            ring = ring > 14 ? 14 : ring;
            above[i] = entry_on_ring(ring, batch.azimuth[i]);
            below[i] = entry_on_ring(ring + 1, batch.azimuth[i]);
        }
        for (size_t i = 0; i < batch.count; i++) {
            wm_vec3 downward = wm_subtract(tables->mdc[below[i]], tables->mdc[above[i]]);
            deltas[first + i].normal = (uint8_t)(wm_dot(downward, normals[first + i]) > 0 ? below[i] : above[i]);
        }
    }
}

void wm_pack_normal(wm_vec3 normal, wm_packed_vertex *vertex)
{
    wm_pack_normals(&normal, 1, vertex);
}

uint8_t wm_nearest_mdc_normal(const wm_normal_tables *tables, wm_vec3 normal)
{
    wm_delta delta;
    wm_nearest_mdc_normals(tables, &normal, 1, &delta);
    return delta.normal;
}
