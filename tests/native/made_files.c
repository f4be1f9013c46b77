#include "made_files.h"

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint32_t random_below(uint32_t *state, uint32_t limit)
{
    uint32_t bits = *state += 0x9e3779b9u;
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    return (uint32_t)((uint64_t)(bits ^ bits >> 16) * limit >> 32);
}

float random_between(uint32_t *state, float low, float high)
{
    return low + (high - low) * (float)random_below(state, 1 << 24) / (1 << 24);
}

recipe small_recipe(wm_format format)
{
    return (recipe){.format = format,
                    .frames = 3,
                    .surfaces = 2,
                    .tags = 2,
                    .bones = 4,
                    .vertices = 5,
                    .triangles = 3,
                    .shaders = 1,
                    .bases = 2,
                    .deltas = 2,
                    .weights = 2};
}

recipe random_recipe(wm_format format, uint32_t seed)
{
    recipe plan = {.format = format, .seed = seed};
    plan.frames = 1 + random_below(&seed, 8);
    plan.surfaces = random_below(&seed, 4);
    plan.tags = random_below(&seed, 4);
    plan.bones = 1 + random_below(&seed, 8);
    plan.vertices = random_below(&seed, 20);
    plan.triangles = plan.vertices ? random_below(&seed, 20) : 0;
    plan.shaders = random_below(&seed, 3);
    plan.bases = 1 + random_below(&seed, 4);
    plan.deltas = random_below(&seed, 5);
    plan.weights = 1 + random_below(&seed, 4);
    return plan;
}

/* ---- Fields ---- */

static size_t slot_of(const made_file *file, const char *name)
{
    size_t slot = 0;
    while (file->fields[slot].name && strcmp(file->fields[slot].name, name) != 0)
        slot++;
    assert(slot + 1 < sizeof file->fields / sizeof *file->fields);
    return slot;
}

uint8_t *field(const made_file *file, const char *name)
{
    size_t slot = slot_of(file, name);
    assert(file->fields[slot].name);
    return file->bytes + file->fields[slot].offset;
}

void set_field(made_file *file, const char *name, int32_t value)
{
    memcpy(field(file, name), &value, sizeof value);
}

/* `name` may be NULL, here and below. */
static void put(made_file *file, const char *name, const void *bytes, size_t size)
{
    if (name) {
        size_t slot = slot_of(file, name);
        file->fields[slot].name = name;
        file->fields[slot].offset = file->size;
    }
    if (!file->bytes || file->size + size > file->capacity) {
        file->capacity = 2 * (file->size + size);
        uint8_t *grown = realloc(file->bytes, file->capacity);
        assert(grown);
        file->bytes = grown;
    }
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static void put_int(made_file *file, const char *name, uint32_t value)
{
    put(file, name, &value, sizeof value);
}

static void put_short(made_file *file, const char *name, uint32_t value)
{
    put(file, name, &(uint16_t){(uint16_t)value}, sizeof(uint16_t));
}

static void put_float(made_file *file, const char *name, float value)
{
    put(file, name, &value, sizeof value);
}

static void put_name(made_file *file, const char *name, const char *stem, uint32_t number)
{
    char text[64] = {0};
    snprintf(text, sizeof text, "%s%u", stem, number);
    put(file, name, text, sizeof text);
}

static void put_random_floats(made_file *file, const char *name, int count, float reach)
{
    for (int i = 0; i < count; i++)
        put_float(file, i == 0 ? name : NULL, random_between(&file->random, -reach, reach));
}

static void put_random_shorts(made_file *file, int count, uint32_t reach)
{
    for (int i = 0; i < count; i++)
        put_short(file, NULL, random_below(&file->random, 2 * reach) - reach);
}

/* Offsets are zero until `point` sets them. The list ends with NULL. */
static void put_offsets(made_file *file, const char *const *names)
{
    while (*names)
        put_int(file, *names++, 0);
}
#define PUT_OFFSETS(file, ...) put_offsets(file, (const char *const[]){__VA_ARGS__, NULL})

/* Makes an offset, which counts from `start`, lead to whatever is put next. */
static void point(made_file *file, const char *name, size_t start)
{
    set_field(file, name, (int32_t)(file->size - start));
}

/* ---- Parts that formats share ---- */

static void put_start(made_file *file, const char *ident, uint32_t version)
{
    put(file, "ident", ident, 4);
    put_int(file, "version", version);
}

static void put_bounds(made_file *file)
{
    put(file, "frame.bounds", (float[]){-500, -500, -500, 500, 500, 500, 0, 0, 0, 900}, 10 * sizeof(float));
}

static void put_axes(made_file *file)
{
    float turn = random_between(&file->random, -3, 3);
    float tilt = random_between(&file->random, -3, 3);
    float c = cosf(turn);
    float s = sinf(turn);
    float up = cosf(tilt);
    float side = sinf(tilt);
    put(file, "tag.axes", (float[]){c, s, 0, -s * up, c * up, side, s * side, -c * side, up}, 9 * sizeof(float));
}

static void put_md3_tags(made_file *file, uint32_t count)
{
    for (uint32_t t = 0; t < count; t++) {
        put_name(file, "tag.name", "tag_", t);
        put_random_floats(file, "tag.origin", 3, 100);
        put_axes(file);
    }
}

static void put_triangles(made_file *file, const recipe *plan, size_t start)
{
    point(file, "surface.triangles_offset", start);
    for (uint32_t c = 0; c < 3 * plan->triangles; c++)
        put_int(file, c + 1 == 3 * plan->triangles ? "triangle.vertex" : NULL,
                random_below(&file->random, plan->vertices));
}

/* ---- MD3 and MDC ---- */

static void put_mdc_frames(made_file *file, const recipe *plan, size_t start)
{
    point(file, "surface.deltas_offset", start);
    for (size_t i = 0; i < (size_t)plan->deltas * plan->vertices; i++)
        put_int(file, NULL, random_below(&file->random, UINT32_MAX));
    point(file, "surface.base_table_offset", start);
    for (uint32_t f = 1; f <= plan->frames; f++)
        put_short(file, f == plan->frames ? "frame.base" : NULL, random_below(&file->random, plan->bases));
    point(file, "surface.delta_table_offset", start);
    for (uint32_t f = 1; f <= plan->frames; f++)
        put_short(file, f == plan->frames ? "frame.delta" : NULL, random_below(&file->random, plan->deltas + 1) - 1);
}

static void put_vertex_surface(made_file *file, const recipe *plan, uint32_t number)
{
    bool mdc = plan->format == WM_FORMAT_MDC;
    size_t start = file->size;
    put(file, NULL, mdc ? "\7\0\0" : "IDP3", 4);
    put_name(file, "surface.name", "surface", number);
    put_int(file, NULL, 0);
    if (mdc)
        put_int(file, "surface.delta_count", plan->deltas);
    put_int(file, mdc ? "surface.base_count" : "surface.frame_count", mdc ? plan->bases : plan->frames);
    put_int(file, "surface.shader_count", plan->shaders);
    put_int(file, "surface.vertex_count", plan->vertices);
    put_int(file, "surface.triangle_count", plan->triangles);
    PUT_OFFSETS(file, "surface.triangles_offset", "surface.shaders_offset", "surface.uvs_offset",
                "surface.vertices_offset");
    if (mdc)
        PUT_OFFSETS(file, "surface.deltas_offset", "surface.base_table_offset", "surface.delta_table_offset");
    PUT_OFFSETS(file, "surface.end");

    point(file, "surface.shaders_offset", start);
    for (uint32_t i = 0; i < plan->shaders; i++) {
        put_name(file, "shader.name", "models/shader", i);
        put_int(file, NULL, 0);
    }
    put_triangles(file, plan, start);
    point(file, "surface.uvs_offset", start);
    put_random_floats(file, "vertex.uv", 2 * (int)plan->vertices, 2);
    point(file, "surface.vertices_offset", start);
    for (size_t i = 0; i < (size_t)(mdc ? plan->bases : plan->frames) * plan->vertices; i++) {
        put_random_shorts(file, 3, 100 * 64);
        put_random_shorts(file, 1, 1 << 15);
    }
    if (mdc)
        put_mdc_frames(file, plan, start);
    point(file, "surface.end", start);
}

static void put_mdc_tags(made_file *file, const recipe *plan)
{
    point(file, "tag_names_offset", 0);
    for (uint32_t t = 0; t < plan->tags; t++)
        put_name(file, "tag.name", "tag_", t);
    point(file, "tags_offset", 0);
    put_random_shorts(file, (int)(6 * plan->frames * plan->tags), 16000);
}

static void put_vertex_model(made_file *file, const recipe *plan)
{
    bool mdc = plan->format == WM_FORMAT_MDC;
    put_start(file, mdc ? "IDPC" : "IDP3", mdc ? 2 : 15);
    put_name(file, "name", "model", 0);
    put_int(file, NULL, 0);
    put_int(file, "frame_count", plan->frames);
    put_int(file, "tag_count", plan->tags);
    put_int(file, "surface_count", plan->surfaces);
    put_int(file, NULL, 0);
    PUT_OFFSETS(file, "frames_offset", mdc ? "tag_names_offset" : NULL);
    PUT_OFFSETS(file, "tags_offset", "surfaces_offset", "end");

    point(file, "frames_offset", 0);
    for (uint32_t f = 0; f < plan->frames; f++) {
        put_bounds(file);
        put(file, NULL, (char[16]){"frame"}, 16);
    }
    point(file, "tags_offset", 0);
    if (mdc)
        put_mdc_tags(file, plan);
    for (uint32_t f = 0; !mdc && f < plan->frames; f++)
        put_md3_tags(file, plan->tags);
    point(file, "surfaces_offset", 0);
    for (uint32_t s = 0; s < plan->surfaces; s++)
        put_vertex_surface(file, plan, s);
}

/* ---- MDS, MDM and MDX ---- */

static void put_skeleton(made_file *file, const recipe *plan)
{
    point(file, "frames_offset", 0);
    for (uint32_t f = 0; f < plan->frames; f++) {
        put_bounds(file);
        put_random_floats(file, "frame.root", 3, 20);
        put_random_shorts(file, 6 * (int)plan->bones, 1 << 15);
    }
    point(file, "bones_offset", 0);
    for (uint32_t b = 0; b < plan->bones; b++) {
        put_name(file, "bone.name", "bone", b);
        put_int(file, "bone.parent", b == 0 ? UINT32_MAX : random_below(&file->random, b));
        put_float(file, "bone.torso_weight", 0);
        put_float(file, "bone.length", random_between(&file->random, 0, 10));
        put_int(file, NULL, 0);
    }
}

static void put_every_bone(made_file *file, const char *name, const recipe *plan)
{
    for (uint32_t b = 0; b < plan->bones; b++)
        put_int(file, b + 1 == plan->bones ? name : NULL, b);
}

/* Naming fields is slow, so only those of the last vertex are named. */
static void put_weighted_vertex(made_file *file, const recipe *plan, bool named)
{
    put(file, named ? "vertex.normal" : NULL, (float[]){0, 0.6f, 0.8f}, 3 * sizeof(float));
    put_random_floats(file, named ? "vertex.uv" : NULL, 2, 2);
    put_int(file, named ? "vertex.weight_count" : NULL, plan->weights);
    if (plan->format == WM_FORMAT_MDS)
        put(file, NULL, (char[8]){0}, 8);
    for (uint32_t w = 0; w < plan->weights; w++) {
        put_int(file, named ? "weight.bone" : NULL, random_below(&file->random, plan->bones));
        put_float(file, named ? "weight.weight" : NULL, 1.0f / (float)plan->weights);
        put_random_floats(file, named ? "weight.offset" : NULL, 3, 10);
    }
}

static void put_weighted_surface(made_file *file, const recipe *plan, uint32_t number)
{
    size_t start = file->size;
    put_int(file, NULL, plan->format == WM_FORMAT_MDS ? 8 : 9);
    put_name(file, "surface.name", "surface", number);
    put_name(file, "shader.name", "models/shader", 0);
    put_int(file, NULL, 0);
    put_int(file, "surface.min_lod", 1);
    put_int(file, NULL, (uint32_t)-start);
    put_int(file, "surface.vertex_count", plan->vertices);
    PUT_OFFSETS(file, "surface.vertices_offset");
    put_int(file, "surface.triangle_count", plan->triangles);
    PUT_OFFSETS(file, "surface.triangles_offset", "surface.collapse_map_offset");
    put_int(file, "surface.reference_count", plan->bones);
    PUT_OFFSETS(file, "surface.references_offset", "surface.end");

    point(file, "surface.vertices_offset", start);
    for (uint32_t v = 1; v <= plan->vertices; v++)
        put_weighted_vertex(file, plan, v == plan->vertices);
    put_triangles(file, plan, start);
    point(file, "surface.collapse_map_offset", start);
    for (uint32_t v = 0; v < plan->vertices; v++)
        put_int(file, v + 1 == plan->vertices ? "vertex.collapse" : NULL, random_below(&file->random, v));
    point(file, "surface.references_offset", start);
    put_every_bone(file, "surface.reference", plan);
    point(file, "surface.end", start);
}

static void put_skeletal_tag(made_file *file, const recipe *plan, uint32_t number)
{
    size_t start = file->size;
    put_name(file, "tag.name", "tag_", number);
    if (plan->format == WM_FORMAT_MDS)
        put_float(file, NULL, 0);
    else
        put_axes(file);
    put_int(file, "tag.bone", random_below(&file->random, plan->bones));
    if (plan->format == WM_FORMAT_MDS)
        return;
    put_random_floats(file, "tag.origin", 3, 10);
    put_int(file, "tag.reference_count", plan->bones);
    put_int(file, "tag.references_offset", 128);
    PUT_OFFSETS(file, "tag.end");
    put_every_bone(file, "tag.reference", plan);
    point(file, "tag.end", start);
}

/* An MDS is an MDM and an MDX in one. */
static void put_skeletal_model(made_file *file, const recipe *plan)
{
    bool has_mesh = plan->format != WM_FORMAT_MDX;
    bool has_skeleton = plan->format != WM_FORMAT_MDM;
    if (!has_mesh)
        put_start(file, "MDXW", 2);
    else if (!has_skeleton)
        put_start(file, "MDMW", 3);
    else
        put_start(file, "MDSW", 4);
    put_name(file, "name", "model", 0);
    if (has_mesh)
        put(file, "lod_scale", (float[]){1, 0}, 2 * sizeof(float));
    if (has_skeleton) {
        put_int(file, "frame_count", plan->frames);
        put_int(file, "bone_count", plan->bones);
        PUT_OFFSETS(file, "frames_offset", "bones_offset");
        put_int(file, "torso_parent", 0);
    }
    if (has_mesh) {
        put_int(file, "surface_count", plan->surfaces);
        PUT_OFFSETS(file, "surfaces_offset");
        put_int(file, "tag_count", plan->tags);
        PUT_OFFSETS(file, "tags_offset");
    }
    PUT_OFFSETS(file, "end");

    if (has_skeleton)
        put_skeleton(file, plan);
    if (!has_mesh)
        return;
    point(file, "surfaces_offset", 0);
    for (uint32_t s = 0; s < plan->surfaces; s++)
        put_weighted_surface(file, plan, s);
    point(file, "tags_offset", 0);
    for (uint32_t t = 0; t < plan->tags; t++)
        put_skeletal_tag(file, plan, t);
}

static void put_tag_file(made_file *file, const recipe *plan)
{
    put_start(file, "TAG3", 1);
    put_int(file, "tag_count", plan->tags);
    PUT_OFFSETS(file, "end");
    put_md3_tags(file, plan->tags);
}

made_file make_file(recipe plan)
{
    made_file file = {.random = plan.seed};
    if (plan.format == WM_FORMAT_MD3 || plan.format == WM_FORMAT_MDC)
        put_vertex_model(&file, &plan);
    else if (plan.format == WM_FORMAT_TAG)
        put_tag_file(&file, &plan);
    else
        put_skeletal_model(&file, &plan);
    point(&file, "end", 0);
    return file;
}
