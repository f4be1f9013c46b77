/* Bodies are first joined into ever larger rigid clusters, firmest joint first, which needs no starting guess and is
 * exact wherever three points out of line are shared. Levenberg-Marquardt then closes the loops of looser joints. */
#include "geometry/skeleton/bind_fit.h"

#include <string.h>

#define FAINT_HINT 1e-8 /* This is too light to pull a shared point a thousandth of a unit apart. */

static const wm_matrix IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
/* This is a regular tetrahedron about a body's origin. It is small beside a limb, so a hint holds a joint more than an
 * angle. */
static const wm_vec3 PROBES[4] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};

/* ---- Matrices ---- */

static wm_matrix product(const wm_matrix *a, const wm_matrix *b)
{
    wm_matrix result = {0};
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++)
            for (int j = 0; j < 4; j++)
                result.at[i][j] += a->at[i][k] * b->at[k][j];
    return result;
}

static void accumulate(wm_matrix *sum, const wm_matrix *term, double factor)
{
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            sum->at[i][j] += factor * term->at[i][j];
}

/* Sums of p q' become sums of (a p) (b q)'. */
static wm_matrix moved(const wm_matrix *a, const wm_matrix *sums, const wm_matrix *b)
{
    wm_matrix transposed;
    wm_matrix half = product(a, sums);
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            transposed.at[i][j] = b->at[j][i];
    return product(&half, &transposed);
}

/* Given sums of p q', this returns the sum of the dot products. */
static double trace(const wm_matrix *m)
{
    return m->at[0][0] + m->at[1][1] + m->at[2][2];
}

/* Returns the same sums, with p and q measured from their centroids. */
static wm_matrix centred(const wm_matrix *sums)
{
    wm_matrix result = {0};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            result.at[i][j] = sums->at[i][j] - sums->at[i][3] * sums->at[3][j] / sums->at[3][3];
    return result;
}

static wm_matrix matrix_of(const wm_transform *t)
{
    const wm_vec3 *a = t->axis;
    const wm_vec3 o = t->origin;
    return (wm_matrix){
        {{a[0].x, a[1].x, a[2].x, o.x}, {a[0].y, a[1].y, a[2].y, o.y}, {a[0].z, a[1].z, a[2].z, o.z}, {0, 0, 0, 1}}};
}

static wm_vec3 column(const wm_matrix *m, int j)
{
    return (wm_vec3){(float)m->at[0][j], (float)m->at[1][j], (float)m->at[2][j]};
}

/* ---- Ties ---- */

wm_ties wm_ties_make(uint32_t body_count, wm_arena *arena)
{
    return (wm_ties){body_count, 0, NULL, WM_NEW(arena, uint32_t, (size_t)2 * body_count * body_count), arena};
}

static void add_one_way(wm_ties *ties, bool is_hint, uint32_t a, wm_vec3 in_a, uint32_t b, wm_vec3 in_b, double weight)
{
    if (ties->arena->failed)
        return;
    uint32_t *number = &ties->numbers[((size_t)a * ties->body_count + b) * 2 + is_hint];
    if (*number == 0) {
        wm_tie *items = wm_arena_grow(ties->arena, ties->items, ties->count, sizeof *items);
        if (!items)
            return;
        ties->items = items;
        items[ties->count] = (wm_tie){.body = a, .other = b, .is_hint = is_hint};
        *number = ++ties->count;
    }
    wm_tie *tie = &ties->items[*number - 1];
    const double p[4] = {in_a.x, in_a.y, in_a.z, 1};
    const double q[4] = {in_b.x, in_b.y, in_b.z, 1};
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            tie->own.at[i][j] += weight * p[i] * p[j];
            tie->across.at[i][j] += weight * p[i] * q[j];
        }
}

void wm_tie_point(wm_ties *ties, uint32_t a, wm_vec3 in_a, uint32_t b, wm_vec3 in_b, double weight)
{
    add_one_way(ties, false, a, in_a, b, in_b, weight);
    add_one_way(ties, false, b, in_b, a, in_a, weight);
}

void wm_tie_hint(wm_ties *ties, uint32_t a, uint32_t b, const wm_transform *in_b)
{
    for (size_t i = 0; i < WM_COUNT_OF(PROBES); i++) {
        add_one_way(ties, true, a, PROBES[i], b, wm_apply(in_b, PROBES[i]), 1);
        add_one_way(ties, true, b, wm_apply(in_b, PROBES[i]), a, PROBES[i], 1);
    }
}

/* ---- Joining clusters ---- */

/* This follows Horn, "Closed-form solution of absolute orientation using unit quaternions": the best rotation is the
 * top eigenvector of this matrix. Squaring it over and over leaves a projection onto all the best, of which we take the
 * least turn. */
static void best_quaternion(const wm_matrix *spread, double q[4])
{
    const double(*s)[4] = spread->at;
    double t = trace(spread);
    double size = 1e-12;
    wm_matrix n = {{{t, s[1][2] - s[2][1], s[2][0] - s[0][2], s[0][1] - s[1][0]},
                    {s[1][2] - s[2][1], 2 * s[0][0] - t, s[0][1] + s[1][0], s[2][0] + s[0][2]},
                    {s[2][0] - s[0][2], s[0][1] + s[1][0], 2 * s[1][1] - t, s[1][2] + s[2][1]},
                    {s[0][1] - s[1][0], s[2][0] + s[0][2], s[1][2] + s[2][1], 2 * s[2][2] - t}}};
    for (int i = 0; i < 9; i++)
        size += fabs(s[i / 3][i % 3]);
    accumulate(&n, &IDENTITY, 2 * size);
    for (int round = 0; round < 40; round++) {
        wm_matrix square = product(&n, &n);
        n = (wm_matrix){0};
        accumulate(&n, &square, 1 / (trace(&square) + square.at[3][3]));
    }
    int row = 0;
    while (row < 3 && n.at[row][row] < 1e-6)
        row++;
    const double *best = n.at[row];
    double length = sqrt(best[0] * best[0] + best[1] * best[1] + best[2] * best[2] + best[3] * best[3]);
    for (int i = 0; i < 4; i++)
        q[i] = best[i] / length;
}

/* Returns the rigid motion that best takes each p to its q, given the sums of p q'. */
static wm_matrix best_motion(const wm_matrix *sums)
{
    wm_matrix spread = centred(sums);
    double q[4];
    best_quaternion(&spread, q);
    double w = q[0];
    double x = q[1];
    double y = q[2];
    double z = q[3];
    wm_matrix motion = {{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y), 0},
                         {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x), 0},
                         {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y), 0},
                         {0, 0, 0, 1}}};
    wm_matrix turned = product(&motion, sums);
    for (int i = 0; i < 3; i++)
        motion.at[i][3] = (sums->at[3][i] - turned.at[i][3]) / sums->at[3][3];
    return motion;
}

/* The result grows with the area that the points span, and failing that with their length. */
static double firmness(const wm_matrix *own)
{
    wm_matrix spread = centred(own);
    wm_matrix square = product(&spread, &spread);
    double length = trace(&spread);
    return length * length - trace(&square) + 1e-9 * length;
}

typedef struct fitting {
    const wm_ties *ties;
    uint32_t body_count;
    wm_matrix *bodies, *trial;
    uint32_t *clusters;     /* Each body has its cluster, which is named after one of its bodies. */
    wm_matrix *shared;      /* Each cluster has the points that it shares with the one being looked at. */
    double *system, *step;  /* The normal equations have 6 unknowns a body: a turn about the origin and then a shift. */
    size_t *first_unknowns; /* Each row of the system stops being zero here. */
} fitting;

/* Finds the two clusters that are most firmly tied. Returns false if no two are. */
static bool choose_clusters(const fitting *f, uint32_t *staying, uint32_t *moving)
{
    const wm_tie *ties = f->ties->items;
    const wm_tie *end = ties + f->ties->count;
    double best = -INFINITY;
    for (uint32_t cluster = 0; cluster < f->body_count; cluster++) {
        if (f->clusters[cluster] != cluster)
            continue;
        memset(f->shared, 0, cluster * sizeof *f->shared);
        for (const wm_tie *tie = ties; tie < end; tie++)
            if (f->clusters[tie->body] == cluster && f->clusters[tie->other] < cluster && !tie->is_hint) {
                wm_matrix own = moved(&f->bodies[tie->body], &tie->own, &f->bodies[tie->body]);
                accumulate(&f->shared[f->clusters[tie->other]], &own, 1);
            }
        for (uint32_t other = 0; other < cluster; other++) {
            double firm = f->shared[other].at[3][3] > 0 ? firmness(&f->shared[other]) : -INFINITY;
            if (firm > best) {
                best = firm;
                *staying = other;
                *moving = cluster;
            }
        }
    }
    return best > -INFINITY;
}

static void join_clusters(const fitting *f, uint32_t staying, uint32_t moving)
{
    wm_matrix sums = {0};
    for (const wm_tie *tie = f->ties->items; tie < f->ties->items + f->ties->count; tie++)
        if (f->clusters[tie->body] == moving && f->clusters[tie->other] == staying) {
            wm_matrix across = moved(&f->bodies[tie->body], &tie->across, &f->bodies[tie->other]);
            accumulate(&sums, &across, tie->is_hint ? FAINT_HINT : 1);
        }
    wm_matrix motion = best_motion(&sums);
    for (uint32_t b = 0; b < f->body_count; b++)
        if (f->clusters[b] == moving) {
            f->bodies[b] = product(&motion, &f->bodies[b]);
            f->clusters[b] = staying;
        }
}

/* ---- Closing loops ---- */

static double misfit(const wm_ties *ties, const wm_matrix *bodies, double hint_weight)
{
    double sum = 0;
    for (const wm_tie *tie = ties->items; tie < ties->items + ties->count; tie++) {
        wm_matrix own = moved(&bodies[tie->body], &tie->own, &bodies[tie->body]);
        wm_matrix across = moved(&bodies[tie->body], &tie->across, &bodies[tie->other]);
        sum += (tie->is_hint ? hint_weight : 1) * (trace(&own) - trace(&across));
    }
    return sum;
}

/* Adds the sum of J(p)' J(q), where J(p) takes a body's six unknowns to the motion of its point p. */
static void add_block(const fitting *f, uint32_t a, uint32_t b, const wm_matrix *sums, double factor)
{
    size_t size = (size_t)6 * f->body_count;
    double *block = f->system + 6 * (a * size + b);
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        size_t k = (i + 2) % 3;
        double *turn = block + i * size;
        double *shift = block + (3 + i) * size;
        for (size_t n = 0; n < 3; n++)
            turn[n] += factor * ((n == i ? trace(sums) : 0) - sums->at[n][i]);
        turn[3 + j] -= factor * sums->at[k][3];
        turn[3 + k] += factor * sums->at[j][3];
        shift[j] += factor * sums->at[3][k];
        shift[k] -= factor * sums->at[3][j];
        shift[3 + i] += factor * sums->at[3][3];
    }
}

static void build_system(const fitting *f, double hint_weight, double damping)
{
    size_t size = (size_t)6 * f->body_count;
    memset(f->system, 0, size * size * sizeof *f->system);
    memset(f->step, 0, size * sizeof *f->step);
    for (uint32_t b = 0; b < f->body_count; b++) {
        wm_matrix probes = moved(&f->bodies[b], &IDENTITY, &f->bodies[b]);
        add_block(f, b, b, &probes, damping);
    }
    for (const wm_tie *tie = f->ties->items; tie < f->ties->items + f->ties->count; tie++) {
        double weight = tie->is_hint ? hint_weight : 1;
        double *pull = f->step + (size_t)6 * tie->body;
        wm_matrix own = moved(&f->bodies[tie->body], &tie->own, &f->bodies[tie->body]);
        wm_matrix across = moved(&f->bodies[tie->body], &tie->across, &f->bodies[tie->other]);
        add_block(f, tie->body, tie->body, &own, weight);
        add_block(f, tie->body, tie->other, &across, -weight);
        for (int i = 0; i < 3; i++) {
            pull[i] += weight * (across.at[(i + 1) % 3][(i + 2) % 3] - across.at[(i + 2) % 3][(i + 1) % 3]);
            pull[3 + i] += weight * (across.at[3][i] - across.at[i][3]);
        }
    }
}

/* Solves by Cholesky's method. It skips each row's leading zeros, since a bone is tied to few but its neighbours.
 * Returns false if it breaks down. */
static bool solve_system(const fitting *f)
{
    size_t size = (size_t)6 * f->body_count;
    size_t *firsts = f->first_unknowns;
    double *x = f->step;
    for (size_t i = 0; i < size; i++) {
        double *row = f->system + i * size;
        for (firsts[i] = 0; firsts[i] < i && row[firsts[i]] == 0;)
            firsts[i]++;
        for (size_t j = firsts[i]; j <= i; j++) {
            const double *above = f->system + j * size;
            double rest = row[j];
            for (size_t k = firsts[i] > firsts[j] ? firsts[i] : firsts[j]; k < j; k++)
                rest -= row[k] * above[k];
            if (j == i && !(rest > 0))
                return false;
            row[j] = j < i ? rest / above[j] : sqrt(rest);
            x[i] = j < i ? x[i] - row[j] * x[j] : x[i] / row[j];
        }
    }
    for (size_t i = size; i-- > 0;) {
        x[i] /= f->system[i * size + i];
        for (size_t k = firsts[i]; k < i; k++)
            x[k] -= f->system[i * size + k] * x[i];
    }
    return true;
}

/* Moves each body along the screw that the step gives it. Returns false if one turns too far for the step to be
 * believed. */
static bool take_trial_step(const fitting *f)
{
    for (uint32_t b = 0; b < f->body_count; b++) {
        const double *s = f->step + (size_t)6 * b;
        if (!(s[0] * s[0] + s[1] * s[1] + s[2] * s[2] < 1))
            return false;
        wm_matrix twist = {{{0, -s[2], s[1], s[3]}, {s[2], 0, -s[0], s[4]}, {-s[1], s[0], 0, s[5]}, {0, 0, 0, 0}}};
        wm_matrix term = f->trial[b] = f->bodies[b];
        double factorial = 1;
        for (int n = 1; n < 18; n++) {
            term = product(&twist, &term);
            factorial *= n;
            accumulate(&f->trial[b], &term, 1 / factorial);
        }
    }
    return true;
}

static void close_loops(const fitting *f, double hint_weight)
{
    double least = misfit(f->ties, f->bodies, hint_weight);
    double damping = hint_weight;
    for (int round = 0; round < 40; round++) {
        build_system(f, hint_weight, damping);
        double trial = solve_system(f) && take_trial_step(f) ? misfit(f->ties, f->trial, hint_weight) : INFINITY;
        bool settled = fabs(least - trial) < 1e-4 * least + 1e-10;
        if (trial < least) {
            memcpy(f->bodies, f->trial, f->body_count * sizeof *f->bodies);
            least = trial;
            damping = fmax(damping / 4, hint_weight / 16);
        } else {
            damping *= 8;
        }
        if (settled)
            return;
    }
}

void wm_fit_bodies(const wm_ties *ties, wm_transform *bodies)
{
    size_t count = ties->body_count;
    wm_arena *arena = ties->arena;
    fitting f = {.ties = ties,
                 .body_count = ties->body_count,
                 .bodies = WM_NEW(arena, wm_matrix, count),
                 .trial = WM_NEW(arena, wm_matrix, count),
                 .clusters = WM_NEW(arena, uint32_t, count),
                 .shared = WM_NEW(arena, wm_matrix, count),
                 .system = WM_NEW(arena, double, 36 * count * count),
                 .step = WM_NEW(arena, double, 6 * count),
                 .first_unknowns = WM_NEW(arena, size_t, 6 * count)};
    if (arena->failed || ties->count == 0)
        return;
    for (uint32_t b = 0; b < count; b++) {
        f.bodies[b] = matrix_of(&bodies[b]);
        f.clusters[b] = b;
    }
    for (uint32_t staying = 0, moving = 0; choose_clusters(&f, &staying, &moving);)
        join_clusters(&f, staying, moving);
    /* Heavier hints go first, as faint ones could not draw a limb far round a hinge. */
    close_loops(&f, 1e-4);
    close_loops(&f, 1e-6);
    close_loops(&f, FAINT_HINT);
    for (uint32_t b = 0; b < count; b++) {
        const wm_matrix *m = &f.bodies[b];
        bodies[b] = (wm_transform){column(m, 3), {column(m, 0), column(m, 1), column(m, 2)}};
    }
}
