/* Turns the channels of objects and bones into matrices.
 *
 * An export must have the same bytes whether its frames were read from the editor or worked out here. So the order of
 * each sum, and the precision of each step, are chosen to round as Blender does. That is why base/maths.h is not used.
 */
#include "base/error.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { LOCATION = 0, ROTATION = 3, SCALE = 7, CHANNEL_COUNT = 10 };

typedef struct matrix {
    float column[4][4];
} matrix;

static const matrix IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

/* These are the axes of Euler angles in the order in which they turn. */
typedef struct euler_order {
    bool is_euler;
    int first, second, third;
} euler_order;

static wm_status read_order(const char *text, euler_order *order, wm_error *err)
{
    *order = (euler_order){0};
    if (!*text)
        return WM_OK;
    if (strlen(text) != 3 || !strchr(text, 'X') || !strchr(text, 'Y') || !strchr(text, 'Z'))
        return wm_fail(err, WM_ERR_ARGUMENT, "\"%s\" is no order of the axes X, Y and Z", text);
    *order = (euler_order){true, text[0] - 'X', text[1] - 'X', text[2] - 'X'};
    return WM_OK;
}

static matrix multiply(const matrix *outer, const matrix *inner)
{
    matrix product;
    for (int c = 0; c < 4; c++) {
        const float *by = inner->column[c];
        for (int r = 0; r < 4; r++)
            product.column[c][r] = (outer->column[0][r] * by[0] + outer->column[1][r] * by[1]) +
                                   (outer->column[2][r] * by[2] + outer->column[3][r] * by[3]);
    }
    return product;
}

/* A quaternion of no length is half a turn about X. */
static matrix turn_by_quaternion(const float *q)
{
    float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    double doubling[4]; /* The product of any two of these is twice that of the unit quaternion's. */
    for (int i = 0; i < 4; i++)
        doubling[i] = sqrt(2) * (length != 0 ? q[i] * (1 / length) : (float)(i == 1));

    const double *v = doubling + 1;
    matrix turn = IDENTITY;
    for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3;
        int c = (a + 2) % 3;
        int lower = b < c ? b : c;
        int higher = b < c ? c : b;
        turn.column[a][a] = (float)(1 - v[lower] * v[lower] - v[higher] * v[higher]);
        turn.column[a][b] = (float)(v[a] * v[b] + doubling[0] * v[c]);
        turn.column[b][a] = (float)(v[a] * v[b] - doubling[0] * v[c]);
    }
    return turn;
}

static matrix turn_by_angles(const float *angles, euler_order order)
{
    int a = order.first;
    int b = order.second;
    int c = order.third;
    double hand = b == (a + 1) % 3 ? 1 : -1;
    double sin_a = sin(hand * angles[a]), cos_a = cos(hand * angles[a]);
    double sin_b = sin(hand * angles[b]), cos_b = cos(hand * angles[b]);
    double sin_c = sin(hand * angles[c]), cos_c = cos(hand * angles[c]);

    matrix turn = IDENTITY;
    turn.column[a][a] = (float)(cos_b * cos_c);
    turn.column[a][b] = (float)(cos_b * sin_c);
    turn.column[a][c] = (float)-sin_b;
    turn.column[b][a] = (float)(sin_b * (sin_a * cos_c) - cos_a * sin_c);
    turn.column[b][b] = (float)(sin_b * (sin_a * sin_c) + cos_a * cos_c);
    turn.column[b][c] = (float)(cos_b * sin_a);
    turn.column[c][a] = (float)(sin_b * (cos_a * cos_c) + sin_a * sin_c);
    turn.column[c][b] = (float)(sin_b * (cos_a * sin_c) - sin_a * cos_c);
    turn.column[c][c] = (float)(cos_b * cos_a);
    return turn;
}

static void gather(const float *channels, uint32_t frame_count, uint32_t frame, float *values)
{
    for (size_t c = 0; c < CHANNEL_COUNT; c++)
        values[c] = channels[c * frame_count + frame];
}

static matrix turn_by(const float *values, euler_order order)
{
    return order.is_euler ? turn_by_angles(values + ROTATION, order) : turn_by_quaternion(values + ROTATION);
}

static matrix scale_and_move(matrix turn, const float *values)
{
    for (int c = 0; c < 3; c++) {
        for (int r = 0; r < 3; r++)
            turn.column[c][r] *= values[SCALE + c];
        turn.column[3][c] = values[LOCATION + c];
    }
    return turn;
}

static matrix own_matrix_of_object(float *values, const float *deltas, euler_order order)
{
    matrix turn = turn_by(values, order);
    matrix further = turn_by(deltas, order);
    for (int i = 0; i < 3; i++) {
        values[LOCATION + i] += deltas[LOCATION + i];
        values[SCALE + i] *= deltas[SCALE + i];
    }
    return scale_and_move(multiply(&further, &turn), values);
}

wm_status wm_keys_place_object(uint32_t frame_count, const float *parents, const float *offset, const char *order,
                               const float *channels, const float *deltas, float *matrices, wm_error *err)
{
    euler_order axes;
    wm_status status = read_order(order, &axes, err);
    for (uint32_t f = 0; f < frame_count && status == WM_OK; f++) {
        float values[CHANNEL_COUNT], delta_values[CHANNEL_COUNT];
        gather(channels, frame_count, f, values);
        gather(deltas, frame_count, f, delta_values);
        matrix placed = own_matrix_of_object(values, delta_values, axes);
        if (parents) {
            matrix space = multiply((const matrix *)parents + f, (const matrix *)offset);
            placed = multiply(&space, &placed);
        }
        ((matrix *)matrices)[f] = placed;
    }
    return status;
}

/* A bone's head is summed in another order than a product of matrices would be. */
static matrix pose_in(const matrix *space, const matrix *own)
{
    matrix posed = multiply(space, own);
    const float *at = own->column[3];
    for (int r = 0; r < 3; r++)
        posed.column[3][r] = space->column[0][r] * at[0] + space->column[1][r] * at[1] + space->column[2][r] * at[2] +
                             space->column[3][r];
    return posed;
}

wm_status wm_keys_pose_bone(uint32_t frame_count, const float *parents, const float *offset, const char *order,
                            const float *channels, float *matrices, wm_error *err)
{
    euler_order axes;
    wm_status status = read_order(order, &axes, err);
    for (uint32_t f = 0; f < frame_count && status == WM_OK; f++) {
        float values[CHANNEL_COUNT];
        gather(channels, frame_count, f, values);
        matrix own = scale_and_move(turn_by(values, axes), values);
        matrix space = *(const matrix *)offset;
        if (parents)
            space = multiply((const matrix *)parents + f, &space);
        ((matrix *)matrices)[f] = pose_in(&space, &own);
    }
    return status;
}

void wm_keys_place_tail(uint32_t frame_count, const float *skeletons, const float *poses, float length, float *matrices)
{
    for (uint32_t f = 0; f < frame_count; f++) {
        matrix tail = ((const matrix *)poses)[f];
        for (int r = 0; r < 3; r++)
            tail.column[3][r] += tail.column[1][r] * length;
        ((matrix *)matrices)[f] = multiply((const matrix *)skeletons + f, &tail);
    }
}
