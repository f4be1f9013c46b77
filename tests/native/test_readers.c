/* Tests what each reader says of a file with one thing wrong. */
#include "reading.h"

#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MD3 = 1 << WM_FORMAT_MD3,
    MDC = 1 << WM_FORMAT_MDC,
    MDS = 1 << WM_FORMAT_MDS,
    MDM = 1 << WM_FORMAT_MDM,
    MDX = 1 << WM_FORMAT_MDX,
    TAG = 1 << WM_FORMAT_TAG,
    MESHES = MD3 | MDC | MDS | MDM,
    ANIMATED = MD3 | MDC | MDS | MDX,
    ALL = MESHES | MDX | TAG,
};
enum { FAR = 1000000, NOT_A_NUMBER = 0x7fc00000, INFINITE = 0x7f800000, TWO = 0x40000000 };

/* One field of each of `formats` is set to `value`, and the message or warning has `words`. */
typedef struct fault {
    int formats;
    const char *field;
    int32_t value;
    const char *words;
} fault;

static wm_status read_with(wm_format format, fault wrong, wm_model **model, wm_error *err)
{
    made_file file = make_file(small_recipe(format));
    bool is_short = strcmp(wrong.field, "frame.base") == 0 || strcmp(wrong.field, "frame.delta") == 0;
    memcpy(field(&file, wrong.field), &wrong.value, is_short ? 2 : 4);
    wm_status status = read_exactly(file.bytes, file.size, model, err);
    if (status == WM_OK)
        assert_rewrites_exactly(file);
    else
        free(file.bytes);
    return status;
}

static void assert_outcome(wm_format format, fault wrong, wm_status expected)
{
    wm_error err = {0};
    wm_model *model;
    wm_status status = read_with(format, wrong, &model, &err);
    bool explained = model ? has_warning(model, wrong.words) : strstr(err.message, wrong.words) != NULL;
    if (status != expected || !explained)
        fail_msg("%s with %s = %d gave status %d and \"%s\", not \"%s\"", wm_format_name(format), wrong.field,
                 wrong.value, status, model ? wm_model_warning(model, 0) : err.message, wrong.words);
    assert_int_equal(model != NULL, status == WM_OK);
    if (model)
        assert_valid(model);
    else
        assert_memory_equal(err.message, "bytes: ", 7);
    if (status == WM_ERR_DAMAGED)
        assert_contains(err.message, "get a fresh copy");
    wm_model_free(model);

    assert_int_equal(read_with(format, wrong, &model, NULL), expected);
    wm_model_free(model);
}

static void assert_outcomes(const fault *faults, size_t count, wm_status expected)
{
    for (size_t i = 0; i < count; i++)
        for (wm_format format = WM_FORMAT_MD3; format <= WM_FORMAT_TAG; format++)
            if (faults[i].formats & 1 << format)
                assert_outcome(format, faults[i], expected);
}

static void an_offset_outside_the_file_is_refused(void **state)
{
    (void)state;
    static const fault offsets[] = {
        {ANIMATED, "frames_offset", 0, "the header has 3 frames at byte"},
        {MD3 | MDC, "tags_offset", 0, "the header has 6 tags at byte"},
        {MDS, "tags_offset", 0, "the header has 2 tags at byte"},
        {MDC, "tag_names_offset", 0, "the header has 2 tag names at byte"},
        {MDS | MDX, "bones_offset", 0, "the header has 4 bones at byte"},
        {MESHES, "surface.triangles_offset", 0, "surface \"surface1\" has 3 triangles at byte"},
        {MD3 | MDC, "surface.shaders_offset", 0, "surface \"surface1\" has 1 shaders at byte"},
        {MD3 | MDC, "surface.uvs_offset", 0, "surface \"surface1\" has 5 UVs at byte"},
        {MD3, "surface.vertices_offset", 0, "has 15 vertices over all its frames at byte"},
        {MDC, "surface.vertices_offset", 0, "has 10 vertices in its base frames at byte"},
        {MDS | MDM, "surface.vertices_offset", 0, "has 5 vertices at byte"},
        {MDC, "surface.deltas_offset", 0, "has 10 compressed vertices at byte"},
        {MDC, "surface.base_table_offset", 0, "has 3 base frame numbers at byte"},
        {MDC, "surface.delta_table_offset", 0, "has 3 compressed frame numbers at byte"},
        {MDS | MDM, "surface.collapse_map_offset", 0, "has 5 collapse map entries at byte"},
        {MDS | MDM, "surface.references_offset", 0, "has 4 bone references at byte"},
        {MDM, "tag.references_offset", 0, "tag \"tag_1\" has 4 bone references at byte"},
    };
    static const int32_t outside[] = {FAR, -FAR, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < WM_COUNT_OF(offsets); i++)
        for (size_t v = 0; v < WM_COUNT_OF(outside); v++)
            assert_outcomes(&(fault){offsets[i].formats, offsets[i].field, outside[v], offsets[i].words}, 1,
                            WM_ERR_DAMAGED);
}

static void a_chain_that_stalls_or_leaves_the_file_is_refused(void **state)
{
    (void)state;
    static const fault faults[] = {
        {MESHES, "surfaces_offset", FAR, "the surface header at byte 1000000 runs past the end"},
        {MESHES, "surfaces_offset", 0, "the offset of surface 0 is 0, which leads to no place after the header"},
        {MESHES, "surfaces_offset", -4, "the offset of surface 0 is -4"},
        {MD3 | MDC, "surface_count", 3, "the surface header at byte"},
        {MDM, "tags_offset", FAR, "the tag at byte 1000000 runs past the end"},
        {MDM, "tags_offset", INT32_MIN, "the offset of tag 0 is -2147483648"},
        {MDM, "tag_count", 3, "the tag at byte"},
    };
    assert_outcomes(faults, WM_COUNT_OF(faults), WM_ERR_DAMAGED);
}

static void a_count_that_is_negative_or_beyond_the_file_is_refused(void **state)
{
    (void)state;
    static const fault faults[] = {
        {ANIMATED, "frame_count", 0, "the header gives 0 frames"},
        {ANIMATED, "frame_count", -1, "the header gives -1 frames"},
        {ANIMATED, "frame_count", 1000, "has 1000 frames at byte"},
        {MESHES, "surface_count", -1, "the header gives -1 surfaces"},
        {MD3, "tag_count", 1000, "has 3000 tags at byte"},
        {MDC, "tag_count", 1000, "has 1000 tag names at byte"},
        {MDS | TAG, "tag_count", 1000, "has 1000 tags at byte"},
        {MDS | MDX, "bone_count", 0, "the header gives 0 bones"},
        {MDS | MDX, "bone_count", -1, "the header gives -1 bones"},
        {MDS | MDX, "bone_count", 1000, "has 1000 bones at byte"},
        {MESHES, "surface.vertex_count", -1, "surface \"surface1\" has -1 "},
        {MESHES, "surface.vertex_count", INT32_MAX, "surface \"surface1\" has 2147483647 "},
        {MESHES, "surface.triangle_count", -1, "has -1 triangles"},
        /* In 32 bits, their size comes to 8 bytes. */
        {MESHES, "surface.triangle_count", 0x15555556, "has 357913942 triangles"},
        {MD3 | MDC, "surface.shader_count", 1000, "has 1000 shaders"},
        {MDS | MDM, "vertex.weight_count", 0, "vertex 4 of surface \"surface1\" has 0 weights"},
        {MDS | MDM, "vertex.weight_count", -1, "has -1 weights"},
        {MDS | MDM, "vertex.weight_count", 1000, "has 1000 weights"},
        {MDS | MDM, "surface.reference_count", -1, "has -1 bone references"},
        {MDS | MDM, "surface.reference_count", 1000, "has 1000 bone references"},
        {MDM, "tag.reference_count", -1, "has -1 bone references"},
        {MDM, "tag.reference_count", 5, "has 5 bone references"},
    };
    assert_outcomes(faults, WM_COUNT_OF(faults), WM_ERR_DAMAGED);
}

static void an_index_out_of_range_is_refused(void **state)
{
    (void)state;
    static const fault faults[] = {
        {MESHES, "triangle.vertex", 5, "triangle 2 of surface \"surface1\" uses vertex 5, but there are only 5"},
        {MESHES, "triangle.vertex", -1, "uses vertex -1"},
        {MDC, "frame.base", 1000, "has 5005 vertices in its base frames"},
        {MDC, "frame.base", -1, "uses base frame -1"},
        {MDC, "frame.delta", 1000, "has 5005 compressed vertices"},
        {MDS | MDX, "bone.parent", 4, "bone \"bone3\" has parent 4"},
        {MDS | MDX, "bone.parent", 3, "bone \"bone3\" has parent 3, which leads in a circle"},
        {MDS, "weight.bone", 4, "surface \"surface1\" has a weight or bone reference to bone 4"},
        {MDS, "surface.reference", 4, "reference to bone 4"},
        {MDS, "tag.bone", 4, "tag \"tag_1\" uses bone 4, but there are only 4"},
        {MDS | MDM, "weight.bone", -1, "reference to bone -1"},
        {MDS | MDM, "surface.reference", -1, "reference to bone -1"},
        {MDS | MDM, "tag.bone", -1, "uses bone -1"},
        {MDM, "tag.reference", WM_MAX_BONES, "uses bone 1024"},
    };
    assert_outcomes(faults, WM_COUNT_OF(faults), WM_ERR_DAMAGED);
}

static void a_number_that_would_make_positions_unusable_is_replaced(void **state)
{
    (void)state;
    static const fault faults[] = {
        {MDS | MDX, "frame.root", INFINITE, "puts the root bone at no usable place"},
        {MDS | MDX, "bone.length", NOT_A_NUMBER, "bone \"bone3\" has length nan"},
        {MDS | MDX, "bone.torso_weight", INFINITE, "torso weight inf"},
        {MDS | MDM, "weight.weight", NOT_A_NUMBER, "surface \"surface1\" has weights that are not usable"},
        {MDS | MDM, "weight.offset", INFINITE - 1, "has weights that are not usable"},
        {MDM, "tag.origin", NOT_A_NUMBER, "tag \"tag_1\" is not made of usable numbers"},
        {MDM, "tag.axes", INFINITE, "is not made of usable numbers"},
    };
    assert_outcomes(faults, WM_COUNT_OF(faults), WM_OK);
}

static void a_header_count_over_its_limit_is_refused(void **state)
{
    (void)state;
    static const fault faults[] = {
        {ANIMATED, "frame_count", 32768, "has 32768 frames, and the limit is 32767"},
        {MESHES, "surface_count", INT32_MAX, "has 2147483647 surfaces, and the limit is 4096"},
        {MESHES | TAG, "tag_count", 4097, "has 4097 tags, and the limit is 4096"},
        {MDS | MDX, "bone_count", 1025, "has 1025 bones, and the limit is 1024"},
    };
    assert_outcomes(faults, WM_COUNT_OF(faults), WM_ERR_LIMIT);
}

static void a_wrong_version_is_named(void **state)
{
    (void)state;
    static const fault faults[] = {
        {MD3, "version", 16, "the MD3 version is 16, not the 15"},
        {MDC, "version", 0, "the MDC version is 0, not the 2"},
        {MDS, "version", -1, "the MDS version is -1, not the 4"},
        {MDM, "version", 4, "the MDM version is 4, not the 3"},
        {MDX, "version", 3, "the MDX version is 3, not the 2"},
        {TAG, "version", 2, "the TAG version is 2, not the 1"},
        {MDC, "version", 0x20202002, "zero bytes into spaces"},
    };
    assert_outcomes(faults, WM_COUNT_OF(faults), WM_ERR_NOT_A_MODEL);
}

static void an_odd_file_loads_with_a_warning(void **state)
{
    (void)state;
    static const fault faults[] = {
        {ALL, "end", 0, "the header gives the file's size as 0"},
        {MESHES | TAG, "tag_count", INT32_MIN, "gives -2147483648 tags, which the game reads as none"},
        {MD3 | MDC, "surface.shader_count", -1, "gives -1 shaders"},
        {MDC, "surface.base_count", 0, "claims 0 stored frames where the game uses"},
        {MDC, "surface.base_count", 1000, "claims 1000 stored frames"},
        {MDC, "surface.base_count", INT32_MAX, "claims 2147483647 stored frames"},
        {MDC, "surface.delta_count", -1, "gives -1 compressed frames"},
        {MDC, "surface.delta_count", 1000, "claims 1000 stored frames"},
        {MDC, "surface.delta_count", INT32_MAX, "claims 2147483647 stored frames"},
        {MDS | MDX, "torso_parent", 4, "the torso parent is bone 4, but there are only 4"},
        {MDS | MDX, "torso_parent", -1, "the torso parent is bone -1"},
        {MDS | MDM, "vertex.collapse", 5, "the collapse map of surface \"surface1\" sends vertex 4 to 5"},
        {MDS | MDM, "vertex.collapse", -1, "sends vertex 4 to -1"},
        {MD3, "surface.frame_count", 0, "claims 0 frames, but the game goes by the model's 3"},
        {MESHES, "surface.triangle_count", 2, "12 bytes of the file belong to no block"},
        {MESHES, "surface.triangle_count", 0, "surface \"surface1\" has no triangles"},
        {MD3 | MDC, "surface.shader_count", 2, "blocks of the file overlap"},
        {ANIMATED, "frame.bounds", NOT_A_NUMBER, "the bounds of frame 2 are not finite"},
        {MESHES, "vertex.uv", INFINITE, "surface \"surface1\" has UVs that are not finite"},
        {MDS | MDM, "vertex.normal", NOT_A_NUMBER, "has normals that are not finite"},
        {MD3, "tag.origin", NOT_A_NUMBER, "tag \"tag_1\" is not made of usable numbers in frame 2"},
        {MD3 | TAG, "tag.axes", INFINITE, "is not made of usable numbers"},
        {MD3 | TAG, "tag.axes", TWO, "tag \"tag_1\" is "},
    };
    assert_outcomes(faults, WM_COUNT_OF(faults), WM_OK);
}

static void a_tag_that_is_no_rotation_is_called_what_it_is(void **state)
{
    (void)state;
    static const struct {
        float axes[9];
        const char *words;
    } cases[] = {
        {{1, 0, 0, 0, -1, 0, 0, 0, 1}, "is mirrored"},
        {{1, 0, 0, 0.1f, 1, 0, 0, 0, 1}, "is sheared"},
        {{0}, "is flat"},
    };
    for (size_t i = 0; i < WM_COUNT_OF(cases); i++) {
        made_file file = make_file(small_recipe(WM_FORMAT_MD3));
        memcpy(field(&file, "tag.axes"), cases[i].axes, sizeof cases[i].axes);
        wm_model *model = read_made(file);
        assert_true(has_warning(model, cases[i].words));
        wm_model_free(model);
    }
}

static void a_collapse_map_may_be_missing_if_the_game_never_reads_it(void **state)
{
    (void)state;
    made_file file = make_file(small_recipe(WM_FORMAT_MDS));
    set_field(&file, "surface.collapse_map_offset", FAR);
    set_field(&file, "surface.min_lod", 5);
    assert_rewrites_exactly(file);
}

static void the_size_of_the_last_surface_or_tag_is_ignored_and_kept(void **state)
{
    (void)state;
    static const int32_t sizes[] = {0, 4, -1, FAR};
    for (wm_format format = WM_FORMAT_MD3; format <= WM_FORMAT_MDM; format++)
        for (size_t i = 0; i < WM_COUNT_OF(sizes); i++) {
            made_file file = make_file(small_recipe(format));
            set_field(&file, "surface.end", sizes[i]);
            if (format == WM_FORMAT_MDM)
                set_field(&file, "tag.end", sizes[i]);
            assert_rewrites_exactly(file);
        }
}

static void the_offset_of_an_empty_block_is_ignored_and_kept(void **state)
{
    (void)state;
    recipe plan = small_recipe(WM_FORMAT_MDC);
    plan.tags = plan.deltas = 0;
    made_file file = make_file(plan);
    set_field(&file, "tags_offset", INT32_MIN);
    set_field(&file, "surface.deltas_offset", INT32_MAX);
    memcpy(field(&file, "frame.delta"), "zz", 2); /* With no deltas, the game does not read their table. */
    assert_rewrites_exactly(file);
}

static void blocks_that_name_the_same_bytes_over_and_over_are_refused(void **state)
{
    (void)state;
    made_file file = make_file((recipe){WM_FORMAT_MD3, .frames = 100, .surfaces = 1, .vertices = 100});
    set_field(&file, "surface.end", 0);
    set_field(&file, "surface_count", 1000);
    wm_model *model;
    assert_refused(read_exactly(file.bytes, file.size, &model, &err), WM_ERR_DAMAGED, "its blocks overlap");
    free(file.bytes);
}

static void many_warnings_end_in_a_count_of_the_rest(void **state)
{
    (void)state;
    for (uint32_t count = 24; count <= 25; count++) {
        wm_model *model = read_made(make_file((recipe){WM_FORMAT_MD3, .frames = 1, .surfaces = count}));
        assert_int_equal(wm_model_warning_count(model), 24);
        assert_string_equal(wm_model_warning(model, 23),
                            count == 24 ? "surface \"surface23\" has no triangles" : "and 2 more warnings");
        wm_model_free(model);
    }
}

static void another_kind_of_file_is_told_what_it_is_not(void **state)
{
    (void)state;
#define BYTES(text) text, sizeof(text) - 1
    static const struct {
        const char *bytes;
        size_t size;
        const char *words;
    } strangers[] = {
        {BYTES(""), "the file is empty"},
        /* Gothic has such an .mds. */
        {BYTES("Model (\"HuS\")\r\n{\r\n\tmeshAndTree (\"body.asc\")\r\n}"), "looks like text"},
        {BYTES("MEDIA DESCRIPTOR\1\5\0\0"), "starts with \"MEDI\""}, /* A disc image has such an .mds. */
        {BYTES("IDP2\10\0\0\0"), "starts with \"IDP2\""},
        {BYTES("hi\n"), "looks like text"},
        {BYTES("TAGS are listed below\n"), "looks like text"},
        {BYTES("\xef\xbb\xbf"
               "head,models/head\n"),
         "looks like text"},
        {BYTES("\xff\xfeh\0i\0"), "looks like text"},
        {BYTES("PK\3\4\24\0"), "this is an archive"},
        {BYTES("\0\0\0\0\0\0\0\0"), "starts with \"\\x00\\x00\\x00\\x00\""},
        {BYTES("\33[2J\0"), "starts with \"\\x1b[2J\""},
        {BYTES("\x89PNG\r\n\32\n"), "starts with \"\\x89PNG\""},
    };
    for (size_t i = 0; i < WM_COUNT_OF(strangers); i++) {
        wm_model *model;
        wm_error err;
        assert_int_equal(read_exactly(strangers[i].bytes, strangers[i].size, &model, &err), WM_ERR_NOT_A_MODEL);
        assert_contains(err.message, strangers[i].words);
        assert_contains(err.message, "not an MD3, MDC, MDS, MDM, MDX or TAG model");
        assert_null(model);
    }
}

static void names_are_escaped_for_people_and_kept_in_the_file(void **state)
{
    (void)state;
    static const char *const names[][2] = {
        {"a\33[2J\a\n\177b", "a\\x1b[2J\\x07\\x0a\\x7fb"},
        {"k\xe4se", "k\\xe4se"}, /* This is Latin-1. */
        {"k\xc3\xa4se \xf0\x9f\x90\xba", "k\xc3\xa4se \xf0\x9f\x90\xba"},
        {"\xc2\x9b", "\\xc2\\x9b"},                                     /* This is a terminal's one-character escape. */
        {"\xe2\x80\xae\xe2\x80\xac", "\\xe2\\x80\\xae\\xe2\\x80\\xac"}, /* These turn text round, and back. */
        {"\xc0\xaf", "\\xc0\\xaf"},                                     /* This is too long a form of "/". */
        {"\xed\xa0\x80", "\\xed\\xa0\\x80"},                            /* This is a surrogate. */
        {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"},                   /* This is past the last character. */
        {"cut\xe2\x82", "cut\\xe2\\x82"},
        {"%s%n\"", "%s%n\""},
    };
    for (size_t i = 0; i < WM_COUNT_OF(names); i++) {
        made_file file = make_file(small_recipe(WM_FORMAT_MDS));
        static const char *const fields[] = {"surface.name", "shader.name", "tag.name", "bone.name"};
        for (size_t f = 0; f < WM_COUNT_OF(fields); f++)
            memcpy(field(&file, fields[f]), names[i][0], strlen(names[i][0]) + 1);
        wm_model *model;
        assert_ok(read_exactly(file.bytes, file.size, &model, &err));
        assert_string_equal(wm_surface_name(model, 1), names[i][1]);
        assert_string_equal(wm_surface_shader(model, 1), names[i][1]);
        assert_string_equal(wm_tag_name(model, 1), names[i][1]);
        assert_string_equal(wm_bone_name(model, 3), names[i][1]);
        wm_model_free(model);

        set_field(&file, "triangle.vertex", -1);
        assert_refused(read_exactly(file.bytes, file.size, &model, &err), WM_ERR_DAMAGED, names[i][1]);
        set_field(&file, "triangle.vertex", 0);
        assert_rewrites_exactly(file);
    }
}

static void a_name_that_fills_its_field_ends_there(void **state)
{
    (void)state;
    made_file file = make_file(small_recipe(WM_FORMAT_MD3));
    memset(field(&file, "tag.name"), 1, 64);
    memset(field(&file, "surface.name"), 1, 64);
    wm_model *model = read_made(file);
    assert_int_equal(strlen(wm_surface_name(model, 1)), 64 * strlen("\\x01"));
    wm_model_free(model);
}

static void a_long_label_does_not_crowd_out_the_reason(void **state)
{
    (void)state;
    char label[3000] = {0};
    wm_model *model;
    for (const char *letter = "a\1"; *letter; letter++) {
        memset(label, *letter, sizeof label - 1);
        assert_refused(wm_model_read("", 0, label, &model, &err), WM_ERR_NOT_A_MODEL, "the file is empty");
    }
}

static void an_mdx_with_too_few_bones_is_refused_and_the_mdm_stays_usable(void **state)
{
    (void)state;
    wm_model *mdm = read_made(make_file(small_recipe(WM_FORMAT_MDM)));
    wm_model *mdx = read_made(make_file(small_recipe(WM_FORMAT_MDX)));
    wm_model *stump = read_made(make_file((recipe){WM_FORMAT_MDX, .frames = 1, .bones = 3}));
    assert_refused(wm_model_set_skeleton(mdm, stump, &err), WM_ERR_DAMAGED, "the MDM does not fit this MDX");
    assert_refused(wm_model_set_skeleton(mdm, mdm, &err), WM_ERR_ARGUMENT, "must be an MDX");
    assert_refused(wm_model_set_skeleton(mdx, mdx, &err), WM_ERR_ARGUMENT, "only an MDM");
    fail_allocation(2);
    assert_refused(wm_model_set_skeleton(mdm, mdx, &err), WM_ERR_MEMORY, "memory");
    assert_refused(wm_model_tags(mdm, 0, 1, NULL, 0, &err), WM_ERR_ARGUMENT, "name the MDX");

    assert_ok(wm_model_set_skeleton(mdm, mdx, &err));
    wm_model_free(mdx);
    assert_int_equal(wm_model_frame_count(mdm), 3);
    assert_valid(mdm);
    wm_model_free(stump);
    wm_model_free(mdm);
}

static void an_index_or_array_that_a_caller_got_wrong_is_harmless(void **state)
{
    (void)state;
    wm_model *model = read_made(make_file(small_recipe(WM_FORMAT_MDS)));
    assert_string_equal(wm_surface_name(model, 2), "");
    assert_string_equal(wm_surface_shader(model, 2), "");
    assert_string_equal(wm_tag_name(model, 2), "");
    assert_string_equal(wm_bone_name(model, 4), "");
    assert_string_equal(wm_model_warning(model, 0), "");
    assert_int_equal(wm_surface_vertex_count(model, 2) + wm_surface_triangle_count(model, 2), 0);
    assert_int_equal(wm_bone_parent(model, 4), -1);
    uint32_t indices[8];
    float numbers[9];
    assert_refused(wm_surface_triangles(model, 2, indices, 8, &err), WM_ERR_ARGUMENT, "no surface 2");
    assert_refused(wm_surface_triangles(model, 0, indices, 8, &err), WM_ERR_ARGUMENT, "9 are needed");
    assert_refused(wm_surface_uvs(model, 0, numbers, 9, &err), WM_ERR_ARGUMENT, "10 are needed");
    assert_refused(wm_model_vertices(model, 0, 1, numbers, NULL, 9, &err), WM_ERR_ARGUMENT, "30 are needed");
    assert_refused(wm_model_tags(model, 1, UINT32_MAX, numbers, 9, &err), WM_ERR_ARGUMENT, "no frame 3");
    wm_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_offset_outside_the_file_is_refused),
        cmocka_unit_test(a_chain_that_stalls_or_leaves_the_file_is_refused),
        cmocka_unit_test(a_count_that_is_negative_or_beyond_the_file_is_refused),
        cmocka_unit_test(an_index_out_of_range_is_refused),
        cmocka_unit_test(a_number_that_would_make_positions_unusable_is_replaced),
        cmocka_unit_test(a_header_count_over_its_limit_is_refused),
        cmocka_unit_test(a_wrong_version_is_named),
        cmocka_unit_test(an_odd_file_loads_with_a_warning),
        cmocka_unit_test(a_tag_that_is_no_rotation_is_called_what_it_is),
        cmocka_unit_test(a_collapse_map_may_be_missing_if_the_game_never_reads_it),
        cmocka_unit_test(the_size_of_the_last_surface_or_tag_is_ignored_and_kept),
        cmocka_unit_test(the_offset_of_an_empty_block_is_ignored_and_kept),
        cmocka_unit_test(blocks_that_name_the_same_bytes_over_and_over_are_refused),
        cmocka_unit_test(many_warnings_end_in_a_count_of_the_rest),
        cmocka_unit_test(another_kind_of_file_is_told_what_it_is_not),
        cmocka_unit_test(names_are_escaped_for_people_and_kept_in_the_file),
        cmocka_unit_test(a_name_that_fills_its_field_ends_there),
        cmocka_unit_test(a_long_label_does_not_crowd_out_the_reason),
        cmocka_unit_test(an_mdx_with_too_few_bones_is_refused_and_the_mdm_stays_usable),
        cmocka_unit_test(an_index_or_array_that_a_caller_got_wrong_is_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
