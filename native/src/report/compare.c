/* How far apart two models are, as the game draws them. */
#include "geometry/tags.h"
#include "report/findings.h"
#include "report/pairing.h"

#include <string.h>

/* These are the errors that writing each format may cause. An MDC's normal is up to 12 degrees from the entry that the
 * game's own compressor picks, and may have been through an MD3 first. */
static const float format_tolerances[][WM_MEASURE_COUNT] = {
    [WM_FORMAT_MD3] = {0.008f, 1.3f, 1e-6f, 0.001f, 0.01f}, [WM_FORMAT_MDC] = {0.0251f, 13.3f, 1e-6f, 0.008f, 0.03f},
    [WM_FORMAT_MDS] = {0.02f, 0.5f, 1e-6f, 0.02f, 0.05f},   [WM_FORMAT_MDM] = {0.02f, 0.5f, 1e-6f, 0.02f, 0.05f},
    [WM_FORMAT_MDX] = {0.02f, 0.5f, 1e-6f, 0.02f, 0.05f},   [WM_FORMAT_TAG] = {0.001f, 0.5f, 1e-6f, 0.001f, 0.01f},
};

typedef struct difference {
    float size;
    const char *kind, *name; /* These name the surface, tag or bone in the first model. */
    uint32_t frame;
} difference;

typedef struct vertex_pair {
    uint32_t a, b;
} vertex_pair;

typedef struct comparison {
    const wm_model *a, *b;
    wm_mesh left, right;
    uint32_t frame_count;
    difference largest[WM_MEASURE_COUNT];
    wm_findings *findings;
    wm_arena scratch;
} comparison;

static bool either_is(const comparison *c, wm_format format)
{
    return c->a->format == format || c->b->format == format;
}

static void note(comparison *c, int measure, difference found)
{
    if (found.size > c->largest[measure].size)
        c->largest[measure] = found;
}

static void note_vertex(comparison *c, int measure, float size, uint32_t vertex, uint32_t frame)
{
    const char *name = c->a->surfaces[c->left.surface_of_vertex[vertex]].name.text;
    note(c, measure, (difference){size, "surface", name, frame});
}

static void note_transform(comparison *c, difference place, const wm_transform *a, const wm_transform *b)
{
    place.size = wm_axis_distance(a->origin, b->origin);
    note(c, WM_MEASURE_TAG_POSITION, place);
    place.size = (float)(wm_axes_angle(a, b) / WM_DEGREE);
    note(c, WM_MEASURE_TAG_ANGLE, place);
}

/* A vertex is a corner of some six triangles, and nearly always meets the same vertex in all of them. */
static size_t list_vertex_pairs(const comparison *c, const wm_partner *partners, uint32_t *latest, vertex_pair *pairs)
{
    size_t count = 0;
    memset(latest, 0xff, c->left.vertex_count * sizeof *latest);
    for (size_t t = 0; t < c->left.triangle_count; t++)
        for (uint32_t k = 0; k < 3 && partners[t].triangle != WM_NONE; k++) {
            vertex_pair pair = {c->left.triangles[3 * t + k],
                                c->right.triangles[(size_t)3 * partners[t].triangle + (k + partners[t].turn) % 3]};
            if (latest[pair.a] != pair.b)
                pairs[count++] = pair;
            latest[pair.a] = pair.b;
        }
    return count;
}

static void compare_frame(comparison *c, const vertex_pair *pairs, size_t pair_count, uint32_t frame)
{
    wm_mesh_pose(&c->left, frame);
    wm_mesh_pose(&c->right, frame);
    float widest_chord = 0;
    for (const vertex_pair *pair = pairs; pair < pairs + pair_count; pair++) {
        float distance = wm_axis_distance(c->left.positions[pair->a], c->right.positions[pair->b]);
        if (distance > c->largest[WM_MEASURE_POSITION].size)
            note_vertex(c, WM_MEASURE_POSITION, distance, pair->a, frame);
        wm_vec3 a = wm_normalise(c->left.normals[pair->a]), b = wm_normalise(c->right.normals[pair->b]);
        float chord = wm_distance_squared(a, b);
        if (chord > widest_chord && wm_dot(a, a) * wm_dot(b, b) > 0) {
            widest_chord = chord;
            note_vertex(c, WM_MEASURE_NORMAL, (float)(wm_angle_between(a, b) / WM_DEGREE), pair->a, frame);
        }
    }
}

static void compare_uvs_and_shaders(comparison *c, const vertex_pair *pairs, size_t pair_count)
{
    bool shaders_differ = false;
    for (const vertex_pair *pair = pairs; pair < pairs + pair_count; pair++) {
        wm_uv a = c->left.uvs[pair->a], b = c->right.uvs[pair->b];
        note_vertex(c, WM_MEASURE_UV, wm_max(fabsf(a.s - b.s), fabsf(a.t - b.t)), pair->a, 0);
        uint32_t surface = c->left.surface_of_vertex[pair->a];
        const char *left = wm_surface_shader(c->a, surface);
        const char *right = wm_surface_shader(c->b, c->right.surface_of_vertex[pair->b]);
        if (!shaders_differ && !wm_equal_ignoring_case(left, right)) {
            shaders_differ = true;
            wm_findings_add(c->findings, WM_SEVERITY_WARNING, "shader",
                            "surface \"%s\" has the shader \"%s\" in the first model and \"%s\" in the second",
                            wm_surface_name(c->a, surface), left, right);
        }
    }
}

static void compare_counts(comparison *c, const char *what, uint32_t a, uint32_t b)
{
    if (a != b)
        wm_findings_add(c->findings, WM_SEVERITY_ERROR, what,
                        "the number of %s is %u in the first model and %u in the second; those in both were compared",
                        what, a, b);
}

static void compare_triangles(comparison *c)
{
    compare_counts(c, "triangles", c->left.triangle_count, c->right.triangle_count);
    const wm_partner *partners = wm_pair_triangles(&c->left, &c->right, c->frame_count, &c->scratch);
    uint32_t *latest = WM_NEW(&c->scratch, uint32_t, c->left.vertex_count);
    vertex_pair *pairs = WM_NEW(&c->scratch, vertex_pair, (size_t)3 * c->left.triangle_count);
    if (c->scratch.failed)
        return;
    size_t pair_count = list_vertex_pairs(c, partners, latest, pairs);
    compare_uvs_and_shaders(c, pairs, pair_count);
    for (uint32_t f = 0; f < c->frame_count; f++)
        compare_frame(c, pairs, pair_count, f);
}

/* Tags that share a name pair off in order. */
static void pair_tags(comparison *c, uint32_t *partners, bool *taken)
{
    for (uint32_t a = 0; a < c->a->tag_count; a++) {
        const char *name = wm_tag_name(c->a, a);
        uint32_t b = 0;
        while (b < c->b->tag_count && (taken[b] || strcmp(name, wm_tag_name(c->b, b)) != 0))
            b++;
        partners[a] = b < c->b->tag_count ? b : WM_NONE;
        if (partners[a] == WM_NONE)
            wm_findings_add(c->findings, WM_SEVERITY_ERROR, "tags", "only the first model has tag \"%s\"", name);
        else
            taken[b] = true;
    }
    for (uint32_t b = 0; b < c->b->tag_count; b++)
        if (!taken[b])
            wm_findings_add(c->findings, WM_SEVERITY_ERROR, "tags", "only the second model has tag \"%s\"",
                            wm_tag_name(c->b, b));
}

static void compare_tags(comparison *c)
{
    uint32_t *partners = WM_NEW(&c->scratch, uint32_t, c->a->tag_count);
    bool *taken = WM_NEW(&c->scratch, bool, c->b->tag_count);
    if (c->scratch.failed)
        return;
    pair_tags(c, partners, taken);
    for (uint32_t f = 0; f < c->frame_count; f++)
        for (uint32_t t = 0; t < c->a->tag_count; t++) {
            if (partners[t] == WM_NONE)
                continue;
            wm_transform a = wm_decode_tag(&c->left.decoder, t, f),
                         b = wm_decode_tag(&c->right.decoder, partners[t], f);
            note_transform(c, (difference){0, "tag", wm_tag_name(c->a, t), f}, &a, &b);
        }
}

/* Bones are paired by index, which is all that an MDM knows them by. */
static void compare_bones(comparison *c)
{
    uint32_t left_count = c->a->skeleton.bone_count, right_count = c->b->skeleton.bone_count;
    uint32_t count = left_count < right_count ? left_count : right_count;
    compare_counts(c, "bones", left_count, right_count);
    for (uint32_t f = 0; f < c->frame_count && count > 0; f++) {
        const wm_transform *a = wm_decode_bones(&c->left.decoder, f), *b = wm_decode_bones(&c->right.decoder, f);
        for (uint32_t bone = 0; bone < count; bone++)
            note_transform(c, (difference){0, "bone", wm_bone_name(c->a, bone), f}, &a[bone], &b[bone]);
    }
}

static void compare_what_both_hold(comparison *c)
{
    bool only_bones = either_is(c, WM_FORMAT_MDX), only_tags = !only_bones && either_is(c, WM_FORMAT_TAG);
    if ((only_bones || only_tags) && c->a->format != c->b->format)
        wm_findings_add(c->findings, WM_SEVERITY_WARNING, "partial", "only %s were compared, as %s holds nothing else",
                        only_bones ? "the bones" : "the tags of frame 0", only_bones ? "an MDX" : "a TAG file");
    if (!only_tags)
        compare_counts(c, "frames", c->a->frame_count, c->b->frame_count);
    if (only_bones)
        compare_bones(c);
    else
        compare_tags(c);
    if (!only_bones && !only_tags)
        compare_triangles(c);
}

static float tolerance_of(const comparison *c, int measure, float named)
{
    const float *a = format_tolerances[c->a->format], *b = format_tolerances[c->b->format];
    float usual = wm_max(a[measure], b[measure]);
    if (named < 0)
        return usual;
    if (named == 0 || measure == WM_MEASURE_POSITION || measure == WM_MEASURE_TAG_POSITION)
        return named;
    return usual * wm_max(1, named / wm_max(a[WM_MEASURE_POSITION], b[WM_MEASURE_POSITION]));
}

static void judge(comparison *c, int measure, float tolerance)
{
    static const struct {
        const char *rule, *what, *unit;
    } words[] = {{"position", "a vertex", " units"},
                 {"normal", "a normal", " degrees"},
                 {"uv", "a UV", ""},
                 {"tag-position", "the origin", " units"},
                 {"tag-angle", "an axis", " degrees"}};
    const difference *found = &c->largest[measure];
    if (found->size > tolerance)
        wm_findings_add(c->findings, WM_SEVERITY_ERROR, words[measure].rule,
                        "%s of %s \"%s\" differs by %.4g%s in frame %u, and the tolerance is %.4g", words[measure].what,
                        found->kind, found->name, found->size, words[measure].unit, found->frame, tolerance);
}

wm_status wm_model_compare(const wm_model *a, const wm_model *b, float tolerance, float *largest, float *tolerances,
                           size_t measure_count, wm_findings **findings, wm_error *err)
{
    comparison c = {.a = a, .b = b, .frame_count = a->frame_count < b->frame_count ? a->frame_count : b->frame_count};
    wm_status status = isnan(tolerance) ? wm_fail(err, WM_ERR_ARGUMENT, "the tolerance is not a number")
                                        : wm_model_require_frames(a->frame_count ? b : a, 0, 1, err);
    if (status == WM_OK)
        status = wm_findings_create(&c.findings, err);
    if (status == WM_OK) {
        c.left = wm_mesh_make(a, &c.scratch);
        c.right = wm_mesh_make(b, &c.scratch);
        if (!c.scratch.failed)
            compare_what_both_hold(&c);
        status = c.scratch.failed ? wm_out_of_memory(err) : WM_OK;
    }
    for (int measure = 0; measure < WM_MEASURE_COUNT && status == WM_OK; measure++) {
        float allowed = tolerance_of(&c, measure, tolerance);
        judge(&c, measure, allowed);
        if (largest && (size_t)measure < measure_count)
            largest[measure] = c.largest[measure].size;
        if (tolerances && (size_t)measure < measure_count)
            tolerances[measure] = allowed;
    }
    wm_arena_free(&c.scratch);
    return wm_findings_deliver(status, c.findings, findings, err);
}
