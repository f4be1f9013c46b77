/* wolfmodel: the models of Return to Castle Wolfenstein, Enemy Territory and Quake 3.
 * SPDX-License-Identifier: MIT
 *
 * This header is the whole interface, and its reference. These rules hold for every call:
 *
 * Space      Game units; +X forward, +Y left, +Z up. A transform is 12 floats: the origin, then the X, Y and Z axes.
 * Errors     A call that can fail returns a wm_status and explains in `err`, which may be NULL. A failed call leaves
 *            nothing to free. The library never prints or exits.
 * Ownership  Each handle has one free function, which accepts NULL. Returned strings belong to their handle.
 * Arrays     The caller owns them. A `_count` beside an output is its capacity in numbers.
 * Text       Paths and strings are UTF-8. In names read from a file, a control character or a byte that is not UTF-8
 *            appears as \xNN; the file keeps the real byte. A name, skin value or package path that is passed in with
 *            \xNN is written as that byte, unless it has other backslashes too.
 * Indices    A getter given an index out of range returns 0 or "".
 * Core       The calls before "Game folders" need only the C library. CMake builds them alone as wolfmodel::core.
 * JSON       Later releases may add fields.
 * Threads    There is no global state. Separate handles, and const calls on one handle, may run at the same time. */
#ifndef WOLFMODEL_H
#define WOLFMODEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(WM_BUILDING_LIBRARY)
#define WM_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define WM_API __attribute__((visibility("default")))
#else
#define WM_API
#endif

/* ---- Version ---- */

#define WM_VERSION "1.1.0"
/* Later releases add calls under the same ABI version; it would change only if an existing call did. */
#define WM_ABI_VERSION 1

WM_API const char *wm_version(void);
WM_API uint32_t wm_abi_version(void);

/* ---- Errors and limits ---- */

typedef int32_t wm_status;
enum {
    WM_OK = 0,
    WM_ERR_MEMORY = 1,
    WM_ERR_IO = 2,           /* the system would not read or write a file */
    WM_ERR_NOT_FOUND = 3,    /* no such file, clip or skin */
    WM_ERR_NOT_A_MODEL = 4,  /* another kind of file, or another version */
    WM_ERR_DAMAGED = 5,      /* the right kind of file, with a bad offset, count, index or word */
    WM_ERR_LIMIT = 6,        /* past a WM_MAX_ limit, or another that the message names */
    WM_ERR_DOES_NOT_FIT = 7, /* the format cannot hold what it was given */
    WM_ERR_ARGUMENT = 8
};

typedef struct wm_error {
    wm_status status;
    char message[1020]; /* one sentence for the user, safe to print */
} wm_error;

/* Spells any bytes as the library's own strings do, safe to print. Stops at a whole character if `text` is short. */
WM_API void wm_make_printable(const char *bytes, char *text, size_t text_size);

/* These limits are far above any real file. They bound the time and memory that a hostile one can cost. */
#define WM_MAX_FILE_SIZE (1u << 27)     /* bytes, read or written */
#define WM_MAX_VERTEX_FRAMES (1u << 24) /* vertices x frames of an MD3 or MDC */
#define WM_MAX_WEIGHT_FRAMES (1u << 30) /* weights x frames of a skeletal model */
#define WM_MAX_TAG_FRAMES (1u << 20)    /* tags x frames */
#define WM_MAX_FRAMES 32767u
#define WM_MAX_SURFACES 4096u
#define WM_MAX_TAGS 4096u
#define WM_MAX_BONES 1024u
#define WM_MAX_VERTICES (1u << 20) /* of all surfaces, as are the next three */
#define WM_MAX_TRIANGLES (1u << 21)
#define WM_MAX_WEIGHTS (1u << 21)
#define WM_MAX_SHADERS (1u << 16)
#define WM_MAX_TRIANGLE_FRAMES (1u << 25)     /* triangles x frames of an MD3 or MDC */
#define WM_MAX_SURFACE_FRAMES (1u << 21)      /* surfaces x frames */
#define WM_MAX_BONE_FRAMES (1u << 22)         /* bones x frames */
#define WM_MAX_SURFACE_BONE_FRAMES (1u << 26) /* surfaces x bones x frames */

/* An archive's entry may inflate to WM_MAX_FILE_SIZE, and never past the size that the archive states for it. */
#define WM_MAX_TEXT_SIZE (1u << 22) /* bytes of a side file, with all that it includes */
#define WM_MAX_GAME_PATH 255u       /* bytes */
#define WM_MAX_INCLUDE_DEPTH 8u
#define WM_MAX_CLIPS 4096u
#define WM_MAX_SKIN_ENTRIES 4096u
#define WM_MAX_PARTS 64u
/* These are for all the files that one call reads from a game. */
#define WM_MAX_TOTAL_TEXT_SIZE (1u << 25)
#define WM_MAX_TOTAL_WORDS (1u << 22)
#define WM_MAX_TOTAL_MODEL_SIZE (1u << 28)

/* Refuses more than WM_MAX_FRAMES, so that an editor can ask before it spends time on sampling them. */
WM_API wm_status wm_require_frame_count(uint32_t frame_count, wm_error *err);

/* ---- Formats, engines and MDC modes ----
 * Each `_name` gives the command's spelling ("md3", "rtcw-sp", "compact"). Each `_named` is its inverse, ignores
 * case, and gives 0 for a word it does not know. */

typedef uint32_t wm_format;
enum {
    WM_FORMAT_NONE = 0,
    WM_FORMAT_MD3 = 1,
    WM_FORMAT_MDC = 2,
    WM_FORMAT_MDS = 3,
    WM_FORMAT_MDM = 4,
    WM_FORMAT_MDX = 5,
    WM_FORMAT_TAG = 6
};
WM_API const char *wm_format_name(wm_format format);
WM_API wm_format wm_format_named(const char *name);
/* Gives the format that the extension of `path` names, or WM_FORMAT_NONE. */
WM_API wm_format wm_format_of_path(const char *path);

typedef uint32_t wm_engine;
enum {
    WM_ENGINE_ANY = 0, /* new geometry is split to fit every engine; surfaces that came from a file stay whole */
    WM_ENGINE_Q3 = 1,
    WM_ENGINE_RTCW_SP = 2,
    WM_ENGINE_RTCW_MP = 3,
    WM_ENGINE_ET = 4,
    WM_ENGINE_ETLEGACY = 5,
    WM_ENGINE_REALRTCW = 6
};
/* Engines are numbered from 0 to one less than this. Later releases may add some. */
WM_API uint32_t wm_engine_count(void);
WM_API const char *wm_engine_name(wm_engine engine);
WM_API wm_engine wm_engine_named(const char *name);
/* These give a short title for a menu, such as "RTCW SP", and a sentence for its tooltip. */
WM_API const char *wm_engine_label(wm_engine engine);
WM_API const char *wm_engine_description(wm_engine engine);
WM_API uint32_t wm_engine_reads(wm_engine engine, wm_format format);
/* These give the most that the engine draws in one surface. */
WM_API uint32_t wm_engine_max_vertices(wm_engine engine);
WM_API uint32_t wm_engine_max_triangles(wm_engine engine);
/* Gives how many of the levels of detail NAME_1, NAME_2 and NAME_3 the engine reads. */
WM_API uint32_t wm_engine_max_level(wm_engine engine);

typedef uint32_t wm_mdc_mode;
enum {
    WM_MDC_AUTO = 0,     /* frames that came from an MDC stay as they are; the rest are standard */
    WM_MDC_STANDARD = 1, /* the best base frames, in order; every tool reads it */
    WM_MDC_COMPACT = 2,  /* any frame may use any base, and alike frames share a record; every engine reads it */
    WM_MDC_EXACT = 3     /* base frames only: the positions and normals of an MD3 */
};
WM_API const char *wm_mdc_mode_name(wm_mdc_mode mode);
WM_API wm_mdc_mode wm_mdc_mode_named(const char *name);

/* ---- Buffers: bytes or JSON made by the library ---- */

typedef struct wm_buffer wm_buffer;

/* The bytes are followed by a NUL that the size does not count. */
WM_API const void *wm_buffer_data(const wm_buffer *buffer);
WM_API size_t wm_buffer_size(const wm_buffer *buffer);
WM_API void wm_buffer_free(wm_buffer *buffer);

/* ---- Reading and writing ----
 * A model keeps its values as the file stored them, so reading and writing gives the same bytes. Once loaded it is
 * valid: every index is in range and every decoded number is finite. */

typedef struct wm_model wm_model;

/* The format is recognised by content. `label` names the data in messages, and may be NULL. */
WM_API wm_status wm_model_load(const char *path, wm_model **model, wm_error *err);
WM_API wm_status wm_model_read(const void *data, size_t size, const char *label, wm_model **model, wm_error *err);
WM_API void wm_model_free(wm_model *model);

/* An MDM has no frames until it is given the skeleton of an MDX, which is copied. It gains a warning if that seems
 * to be another model's. */
WM_API wm_status wm_model_set_skeleton(wm_model *mdm, const wm_model *mdx, wm_error *err);

/* Both write the model's own format; see wm_model_convert. A file is replaced whole or not at all. An MDM that has
 * a skeleton is saved without it: wm_model_save_with_skeleton writes both files, or neither. A model that was read
 * and not changed gives the same bytes, gaps and trailing bytes included. */
WM_API wm_status wm_model_write(const wm_model *model, wm_buffer **bytes, wm_error *err);
WM_API wm_status wm_model_save(const wm_model *model, const char *path, wm_error *err);
WM_API wm_status wm_model_save_with_skeleton(const wm_model *mdm, const char *mdm_path, const char *mdx_path,
                                             wm_error *err);

/* ---- What a model holds ---- */

WM_API wm_format wm_model_format(const wm_model *model);
WM_API uint32_t wm_model_frame_count(const wm_model *model);
WM_API uint32_t wm_model_surface_count(const wm_model *model);
WM_API uint32_t wm_model_vertex_count(const wm_model *model); /* of all surfaces */
WM_API uint32_t wm_model_tag_count(const wm_model *model);
WM_API uint32_t wm_model_bone_count(const wm_model *model);

/* Each warning is one sentence about what was odd in the file, or was lost in making this model. */
WM_API uint32_t wm_model_warning_count(const wm_model *model);
WM_API const char *wm_model_warning(const wm_model *model, uint32_t warning);

WM_API const char *wm_surface_name(const wm_model *model, uint32_t surface);
WM_API const char *wm_surface_shader(const wm_model *model, uint32_t surface); /* the first, or "" */
WM_API uint32_t wm_surface_vertex_count(const wm_model *model, uint32_t surface);
WM_API uint32_t wm_surface_triangle_count(const wm_model *model, uint32_t surface);
/* Gives 3 indices for each triangle, clockwise seen from outside. */
WM_API wm_status wm_surface_triangles(const wm_model *model, uint32_t surface, uint32_t *indices, size_t index_count,
                                      wm_error *err);
/* Gives 2 floats for each vertex. (0, 0) is the image's top left. */
WM_API wm_status wm_surface_uvs(const wm_model *model, uint32_t surface, float *uvs, size_t uv_count, wm_error *err);

WM_API const char *wm_tag_name(const wm_model *model, uint32_t tag);
WM_API const char *wm_bone_name(const wm_model *model, uint32_t bone);
WM_API int32_t wm_bone_parent(const wm_model *model, uint32_t bone); /* -1 for a root, or no such bone */
/* Copies a frame's name into `text`, where 65 bytes are always enough. */
WM_API void wm_frame_name(const wm_model *model, uint32_t frame, char *text, size_t text_size);

/* ---- Frames, as the game draws them ----
 * Each call fills `frame_count` frames from `first_frame` on, one after another, in model space. */

/* Gives 3 floats for each vertex, with the surfaces joined in order. Either output may be NULL; `float_count` is the
 * capacity of each. */
WM_API wm_status wm_model_vertices(const wm_model *model, uint32_t first_frame, uint32_t frame_count, float *positions,
                                   float *normals, size_t float_count, wm_error *err);
/* These give a transform for each tag, or for each bone. */
WM_API wm_status wm_model_tags(const wm_model *model, uint32_t first_frame, uint32_t frame_count, float *transforms,
                               size_t float_count, wm_error *err);
WM_API wm_status wm_model_bones(const wm_model *model, uint32_t first_frame, uint32_t frame_count, float *transforms,
                                size_t float_count, wm_error *err);

/* ---- Posing: a model as a running game draws it ----
 * A poser holds one pose: between two frames, with the torso on other frames and turned, seen from a distance. It uses
 * the games' own arithmetic. For an MDM that has a table of sines, so a whole frame may be 0.07 units from what
 * wm_model_vertices gives. A setter that fails changes nothing. */

typedef struct wm_poser wm_poser;

/* The pose starts as frame 0, at full detail. `model` must outlive the poser, and keep its skeleton. */
WM_API wm_status wm_poser_create(const wm_model *model, wm_engine engine, wm_poser **poser, wm_error *err);
WM_API void wm_poser_free(wm_poser *poser);

/* A model without a skeleton is all legs. */
enum { WM_POSE_LEGS = 1, WM_POSE_TORSO = 2, WM_POSE_WHOLE = 3 };

/* Puts `halves`, a WM_POSE_ value, between two frames. `fraction` is 0 at `from` and 1 at `to`. */
WM_API wm_status wm_poser_set_frames(wm_poser *poser, uint32_t halves, uint32_t from, uint32_t to, float fraction,
                                     wm_error *err);
/* Does the same for an MDM, with each frame from any MDX that has its bones. NULL is the model's own skeleton. An MDX
 * must outlive its use by the poser. */
WM_API wm_status wm_poser_set_mdx_frames(wm_poser *poser, uint32_t halves, const wm_model *from_mdx, uint32_t from,
                                         const wm_model *to_mdx, uint32_t to, float fraction, wm_error *err);
/* Turns a skeleton's torso, in degrees. A positive pitch looks down, and a positive yaw looks left. */
WM_API wm_status wm_poser_set_torso_angles(wm_poser *poser, float pitch, float yaw, float roll, wm_error *err);
/* Gives the part of the view's pitch that a player's torso takes. The head takes the rest, about its tag. */
WM_API float wm_torso_pitch(float view_pitch);
/* Chooses the level of detail as the games do by default. `distance` is along the view to the middle of the model, and
 * 0 gives full detail. `field_of_view` is in degrees from top to bottom; the games' default is 73.74. */
WM_API wm_status wm_poser_set_distance(wm_poser *poser, float distance, float field_of_view, wm_error *err);

/* These fill what wm_model_vertices, wm_model_tags and wm_model_bones do for one frame, at any distance. A bone that
 * turns in part with the torso also shrinks a little, as in the games. */
WM_API wm_status wm_poser_vertices(const wm_poser *poser, float *positions, float *normals, size_t float_count,
                                   wm_error *err);
WM_API wm_status wm_poser_tags(const wm_poser *poser, float *transforms, size_t float_count, wm_error *err);
WM_API wm_status wm_poser_bones(const wm_poser *poser, float *transforms, size_t float_count, wm_error *err);

/* Gives the triangles that are drawn, as wm_surface_triangles does. `indices` needs room for all of the surface's. */
WM_API wm_status wm_poser_triangles(const wm_poser *poser, uint32_t surface, uint32_t *indices, size_t index_count,
                                    uint32_t *triangle_count, wm_error *err);
/* Those triangles use only the first so many of the surface's vertices. */
WM_API uint32_t wm_poser_vertex_count(const wm_poser *poser, uint32_t surface);
/* A far MD3 or MDC keeps its triangles, and the game draws another file instead. Of the `level_count` files NAME,
 * NAME_1, NAME_2 and so on, this says which. */
WM_API uint32_t wm_poser_level(const wm_poser *poser, uint32_t level_count);

/* These give the player's default view: its degrees from side to side on a screen whose width is `aspect` times its
 * height, and the distance within which nothing is drawn. A weapon's hand model has its origin at the eye. */
WM_API float wm_field_of_view(wm_engine engine, float aspect);
WM_API float wm_near_plane(wm_engine engine);
/* Names a frame of a head by what RTCW shows it for, such as "neutral_closed". It gives "" for a frame that is unused.
 */
WM_API const char *wm_mouth_frame_name(uint32_t frame);

/* Turns a run of transforms into keys of 10 floats: a location, a quaternion w, x, y, z, and a scale. Each quaternion
 * takes the short way from the last. A mirror image has a negative Y scale, and shear is lost. */
WM_API wm_status wm_transform_keys(uint32_t count, const float *transforms, float *keys, size_t float_count,
                                   wm_error *err);

/* ---- Converting ---- */

/* Makes a new model in `format`, with surfaces split to fit `engine`. `frames` lists the frames to keep, in any order;
 * NULL keeps them all. A pair of formats that makes no sense is refused with the reason. */
WM_API wm_status wm_model_convert(const wm_model *model, wm_format format, wm_engine engine, wm_mdc_mode mdc_mode,
                                  const uint32_t *frames, uint32_t frame_count, wm_model **converted, wm_error *err);

/* Makes a copy of an MD3 or MDC with about `triangle_count` triangles, and with the same frames, tags and surface
 * names. Seams stay shut, and the error is measured over the whole animation. */
WM_API wm_status wm_model_reduce(const wm_model *model, uint32_t triangle_count, wm_model **reduced, wm_error *err);
/* Makes the model's level of detail NAME_1, NAME_2 or NAME_3, with the usual share of its triangles. */
WM_API wm_status wm_model_level_of_detail(const wm_model *model, uint32_t level, wm_model **reduced, wm_error *err);

/* For a model made by converting or exporting, this says how far encoding moved a vertex along any axis. */
WM_API float wm_model_encoding_error(const wm_model *model);
/* Gives the bytes that the model would take as an MD3, to measure compression against. */
WM_API uint64_t wm_model_size_as_md3(const wm_model *model);

/* ---- Changing a loaded model ---- */

/* Each changes one name, and nothing else. A surface with several shaders has its first one changed. A name holds 63
 * bytes, and a frame's holds 15. */
WM_API wm_status wm_surface_set_shader(wm_model *model, uint32_t surface, const char *shader, wm_error *err);
WM_API wm_status wm_surface_set_name(wm_model *model, uint32_t surface, const char *name, wm_error *err);
WM_API wm_status wm_tag_set_name(wm_model *model, uint32_t tag, const char *name, wm_error *err);
WM_API wm_status wm_frame_set_name(wm_model *model, uint32_t frame, const char *name, wm_error *err);

/* Makes a copy in the same format, with `transform` applied to its positions, normals, tags and bones in every frame.
 * An MD3, MDC or TAG may also be stretched or mirrored: its triangles still face outwards, and each tag takes the
 * nearest rotation. An MDM is moved and turned through its skeleton, so save that too. */
WM_API wm_status wm_model_transform(const wm_model *model, const float *transform, wm_model **moved, wm_error *err);
/* This is the same for a transform that multiplies every position by `scale`. */
WM_API wm_status wm_model_scale(const wm_model *model, float scale, wm_model **scaled, wm_error *err);

/* ---- Importing: a model as an editor holds it ----
 * Here and in exporting, triangles are counter-clockwise, UVs and normals belong to corners (3 a triangle), and UV
 * (0, 0) is the image's bottom left. The rest pose is frame 0, or a skeletal model's recovered bind pose. */

typedef struct wm_import wm_import;

/* `weld` joins the vertices of a surface that coincide in every frame. `model` must outlive the import. */
WM_API wm_status wm_import_create(const wm_model *model, uint32_t weld, wm_import **import, wm_error *err);
WM_API void wm_import_free(wm_import *import);

/* The rest poses of a skeleton. Skinning is nearest to the game's in a bind pose, but the mesh may leave bones free. */
typedef uint32_t wm_rest;
enum {
    WM_REST_FIRST_FRAME = 0, /* the bind pose, with free bones as in frame 0; wm_import_create gives this */
    WM_REST_BIND = 1,        /* the bind pose, with the free bones of a human figure mirrored or upright */
    WM_REST_T_POSE = 2       /* symmetric, with the file's lengths; WM_ERR_DOES_NOT_FIT unless it is a human figure */
};

/* A model with no skeleton ignores `rest`. */
WM_API wm_status wm_import_create_in_pose(const wm_model *model, uint32_t weld, wm_rest rest, wm_import **import,
                                          wm_error *err);
/* Gives the rest pose: a transform for each of the file's bones, where the bone of an MDS tag is the tag itself. A
 * later release may find another, so an editor keeps this with its scene. */
WM_API wm_status wm_import_pose(const wm_import *import, uint32_t bone_count, float *pose, wm_error *err);
/* Makes an import whose rest pose is the given one. It has no scale. */
WM_API wm_status wm_import_restore(const wm_model *model, uint32_t weld, uint32_t bone_count, const float *pose,
                                   wm_import **import, wm_error *err);

/* Vertices keep the file's order. A triangle that repeats a vertex, or another triangle, gets three of its own at the
 * end, because editors cannot hold it otherwise. */
WM_API uint32_t wm_import_vertex_count(const wm_import *import, uint32_t surface);

/* Gives the surface in the rest pose. Each vertex has a mark, for the editor to keep and hand to wm_export_add_mesh,
 * and 3 floats of position. Each corner has its vertex, 2 floats of UV and 3 of normal. The counts must be exact. */
WM_API wm_status wm_import_mesh(const wm_import *import, uint32_t surface, uint32_t vertex_count, int32_t *marks,
                                float *positions, uint32_t corner_count, uint32_t *corner_vertices, float *corner_uvs,
                                float *corner_normals, wm_error *err);

/* Gives 3 floats for each vertex in each frame. */
WM_API wm_status wm_import_positions(const wm_import *import, uint32_t surface, uint32_t first_frame,
                                     uint32_t frame_count, float *positions, size_t float_count, wm_error *err);

/* Gives 7 curves for each tag, with a value for each frame: location x, y, z and the nearest rotation as a quaternion
 * w, x, y, z. */
WM_API wm_status wm_import_tag_curves(const wm_import *import, float *curves, size_t float_count, wm_error *err);
/* Gives one more curve for each tag: the scale along its Y axis, which is -1 in a frame where the tag is mirrored, and
 * otherwise 1. The games take any other scale out of the tags of an MD3. */
WM_API wm_status wm_import_tag_mirroring(const wm_import *import, float *curves, size_t float_count, wm_error *err);

/* Takes a reshaping of one frame of an imported MD3 or MDC to every frame, turning with the surface. The edited mesh
 * has a mark for each vertex and 2 vertices for each edge; `positions` holds it in every frame, and is changed in
 * place. `frame` names the frame that was likely edited, and receives the one that was. An edit that another frame has
 * of its own stays there. */
WM_API wm_status wm_import_carry_edit(const wm_import *import, uint32_t vertex_count, const int32_t *marks,
                                      uint32_t edge_count, const uint32_t *edges, float *positions, size_t float_count,
                                      uint32_t *frame, uint32_t *carried_count, wm_error *err);

/* ---- Importing a skeleton ----
 * An editor's bone has its Y axis along the limb, and a file's bone need not. A bone's `axes` are the transform of the
 * file's bone in the space of the editor's. The editor keeps them, so that a mesh goes on fitting the game's
 * animations. "Rests" and "poses" are the transforms of the editor's bones in the space of their skeleton. */

WM_API float wm_bone_torso_weight(const wm_model *model, uint32_t bone);
/* Gives the bone about which the game turns the torso. */
WM_API uint32_t wm_model_torso_parent(const wm_model *model);
/* Says whether the bone moves no vertex and is an MDS tag. An editor's bone then turns as the tag does. */
WM_API uint32_t wm_bone_is_tag(const wm_model *model, uint32_t bone);

/* Gives each bone's length, and a transform that points along its limb in the bind pose. The count must be exact, here
 * and below. */
WM_API wm_status wm_import_rests(const wm_import *import, uint32_t bone_count, float *rests, float *lengths,
                                 wm_error *err);
/* Gives each bone's parent for an editor, or -1. In the T pose the hips are the root and carry the thighs, whatever the
 * file has, so that characters can share actions. Export a bone that this moves with WM_BONE_REHUNG. */
WM_API wm_status wm_import_parents(const wm_import *import, uint32_t bone_count, int32_t *parents, wm_error *err);
/* Rolls the rests so that a pose can be mirrored: a bone on the right is the image of its twin, with X turned round. */
WM_API wm_status wm_import_mirror_rolls(const wm_import *import, uint32_t bone_count, float *rests, wm_error *err);
/* Gives each bone's name, with a NUL after each. Twins on the left and right have one name, and end in .L and .R. */
WM_API wm_status wm_import_sided_names(const wm_import *import, wm_buffer **names, wm_error *err);
/* An editor rounds the rests that it is given. From those that it really holds, this gives each bone's axes. */
WM_API wm_status wm_import_bone_axes(const wm_import *import, uint32_t bone_count, const float *rests, float *axes,
                                     wm_error *err);

/* Gives 7 curves for each bone, laid out as for wm_import_tag_curves, that play the model's frames on an editor's
 * skeleton. Each is relative to where the bone's parent would carry its rest. `parents` are the editor's, or -1. */
WM_API wm_status wm_model_bone_curves(const wm_model *model, uint32_t bone_count, const int32_t *parents,
                                      const float *rests, const float *axes, float *curves, size_t float_count,
                                      wm_error *err);

/* Gives 3 floats for each bone: where it usually is in the axes that the file gives its parent, at the file's distance.
 * A bind pose may have it elsewhere, and a new animation then needs to put it here. A root gets zero. */
WM_API wm_status wm_model_usual_steps(const wm_model *model, uint32_t bone_count, float *steps, wm_error *err);

/* Gives the transform that ordinary skinning applies to each vertex when the bones go from one pose to another. The
 * weights are three parallel arrays, sorted by vertex. */
WM_API wm_status wm_skinning_motions(uint32_t bone_count, const float *from, const float *to, uint32_t weight_count,
                                     const uint32_t *vertices, const uint32_t *bones, const float *weights,
                                     uint32_t vertex_count, float *motions, wm_error *err);

/* Gives a surface's weights as three parallel arrays. They lie between 0 and 1, and a vertex names each bone once. */
WM_API uint32_t wm_import_weight_count(const wm_import *import, uint32_t surface);
WM_API wm_status wm_import_weights(const wm_import *import, uint32_t surface, uint32_t weight_count, uint32_t *vertices,
                                   uint32_t *bones, float *weights, wm_error *err);

/* Gives the bone that carries each tag, and the tag's transform in that bone's `axes`. The bone is -1 for a tag that
 * none carries, which needs wm_import_tag_curves. */
WM_API wm_status wm_import_tag_bones(const wm_import *import, uint32_t tag_count, int32_t *bones, float *transforms,
                                     wm_error *err);

/* Gives an upper bound on how far ordinary skinning puts a vertex from where the game does. It is the largest error
 * that any frame has, unless under 0.005. No bind pose fits an MDM exactly. */
WM_API wm_status wm_import_skinning_error(const wm_import *import, float *distance, wm_error *err);

/* ---- Exporting: building a model from arrays ----
 * Add the meshes and tags; for each frame, begin it and sample every mesh and tag; then finish.
 * Given a source, every value that is still what importing gave keeps the form it had in the file. Marks are only
 * hints: wrong or missing ones cost a fresh encoding, never a wrong result. After a failed call, free the export. */

typedef struct wm_export wm_export;

/* `source` may be NULL, and must otherwise outlive the export. */
WM_API wm_status wm_export_create(const wm_import *source, wm_export **exporting, wm_error *err);
WM_API void wm_export_free(wm_export *exporting);

/* Adds the next mesh, counting from 0. It becomes one surface for each different shader that its triangles use.
 *   label               names it in messages
 *   source_surface      the surface it was imported as, or -1
 *   marks               one a vertex, or NULL
 *   corner_vertices     one a corner; corner_uvs holds 2 floats a corner, or is NULL
 *   triangle_corners    3 corners a triangle, so a polygon's triangles can share its corners
 *   triangle_shaders    one index into `shaders` a triangle, or NULL for all 0; there is at least one shader */
WM_API wm_status wm_export_add_mesh(wm_export *exporting, const char *label, const char *name, int32_t source_surface,
                                    uint32_t vertex_count, const int32_t *marks, uint32_t corner_count,
                                    const uint32_t *corner_vertices, const float *corner_uvs, uint32_t triangle_count,
                                    const uint32_t *triangle_corners, const uint32_t *triangle_shaders,
                                    uint32_t shader_count, const char *const *shaders, wm_error *err);

/* Adds the next tag, counting from 0. `source_tag` is the tag it was imported as, or -1. */
WM_API wm_status wm_export_add_tag(wm_export *exporting, const char *label, const char *name, int32_t source_tag,
                                   wm_error *err);

/* Begins the next frame. `number` names it in messages, and is the source's frame to compare it with. */
WM_API wm_status wm_export_begin_frame(wm_export *exporting, int32_t number, wm_error *err);

/* Takes 3 floats for each vertex and 3 for each corner, in the mesh's own space. `transform` takes them to model space;
 * NULL is none. The counts must be those that the mesh was added with. */
WM_API wm_status wm_export_sample_mesh(wm_export *exporting, uint32_t mesh, const float *transform,
                                       uint32_t vertex_count, const float *positions, uint32_t corner_count,
                                       const float *corner_normals, wm_error *err);

/* Takes a transform for each tag. */
WM_API wm_status wm_export_sample_tags(wm_export *exporting, const float *transforms, size_t float_count,
                                       wm_error *err);

/* Gives the transform of a tag that was modelled as a right triangle, as id's q3data reads one. `corners` has 9 floats,
 * counter-clockwise, and `transform` takes them to the tag's space. The origin is at the right angle. X lies along the
 * longer leg and Y along the shorter, each pointing clockwise round the triangle. Sides of equal length are an error.
 */
WM_API wm_status wm_tag_of_triangle(const float *transform, const float *corners, float *tag, wm_error *err);

/* An editor derives normals in its own way, so only the editor can show that they were not edited. After sampling a
 * mesh, for each source surface that it uses: import that surface again, move its vertices to the reference positions
 * (3 floats each), and hand back the corner normals that the editor derives. Once is enough, unless something animates
 * the normals alone. Without this, the sampled normals are exported. */
WM_API uint32_t wm_export_uses_surface(const wm_export *exporting, uint32_t mesh, uint32_t surface);
WM_API wm_status wm_export_reference_positions(const wm_export *exporting, uint32_t mesh, uint32_t surface,
                                               float *positions, size_t float_count, wm_error *err);
WM_API wm_status wm_export_reference_normals(wm_export *exporting, uint32_t mesh, uint32_t surface,
                                             const float *corner_normals, size_t float_count, wm_error *err);

/* WM_EXPORT_ONE_FRAME_IF_STILL keeps only one frame of a model in which nothing moves. Meshes that stand still may be
 * sampled past WM_MAX_VERTEX_FRAMES.
 * WM_EXPORT_MIRRORING_SHOWN says that the tags were built with wm_import_tag_mirroring. Without it, the nearest
 * rotation to a mirrored tag counts as untouched too. */
enum { WM_EXPORT_ONE_FRAME_IF_STILL = 1, WM_EXPORT_MIRRORING_SHOWN = 2 };

/* Makes an MD3, MDC or TAG model of the samples. `flags` combines WM_EXPORT_ values. */
WM_API wm_status wm_export_finish(const wm_export *exporting, wm_format format, wm_engine engine, wm_mdc_mode mdc_mode,
                                  uint32_t flags, wm_model **model, wm_error *err);

/* ---- Exporting a skeleton ----
 * Add the meshes and tags, begin one frame, and sample each mesh at rest. Set the skeleton, each mesh's weights and
 * each tag's bone. Then sample a pose for every frame, and wm_export_finish makes an MDS, an MDM with its skeleton, or
 * an MDX. What the format cannot hold is measured, and named in the model's warnings. */

enum {
    WM_BONE_CONTROL = 1,     /* left out, unless it was imported or something in the file needs it */
    WM_BONE_TORSO_PARENT = 2 /* by default the root is */
};

enum {
    WM_BONE_EXACT_AXES = 4, /* its axes allow for any roll, so they are not compared with the bind pose to find one */
    WM_BONE_SOLVED = 8,     /* an IK solver moves it, so it counts as untouched within that solver's error */
    WM_BONE_REHUNG = 16     /* it is written with the parent that it has in the source, not the editor's */
};

/* Fills in the torso settings that a user has not chosen, going by the bones' names and places. The weights rise evenly
 * along the spine, to 1 where the arms hang, and every other bone follows its parent. Parents come first.
 *   flags          has WM_BONE_CONTROL for a bone that moves no vertex
 *   ends           6 floats a bone: its head, then its tail
 *   torso_weights  one a bone; each negative one is replaced
 *   torso_parent   a bone, or -1 to receive the foot of the spine, if there is one */
WM_API wm_status wm_default_torso_weights(uint32_t bone_count, const char *const *names, const int32_t *parents,
                                          const uint32_t *flags, const float *ends, float *torso_weights,
                                          int32_t *torso_parent, wm_error *err);

/* Each array has an entry a bone, and parents come before their children.
 *   source         the MDS, MDM or MDX that the bones and their motion were imported from, or NULL. It must outlive the
 *                  export, and need not be the model that the meshes came from
 *   transform      takes the skeleton at rest to model space, and may scale; NULL is none
 *   source_bones   the bone that each was imported as, or -1. These keep their order
 *   flags          combines WM_BONE_ values
 *   axes           all zero for a bone that was not imported */
WM_API wm_status wm_export_set_skeleton(wm_export *exporting, const wm_model *source, const float *transform,
                                        uint32_t bone_count, const char *const *names, const int32_t *parents,
                                        const int32_t *source_bones, const uint32_t *flags, const float *torso_weights,
                                        const float *rests, const float *axes, wm_error *err);

/* Takes three parallel arrays, sorted by vertex. The weights of a vertex are scaled to add up to 1; one that has none
 * moves with the skeleton as a whole. */
WM_API wm_status wm_export_set_weights(wm_export *exporting, uint32_t mesh, uint32_t weight_count,
                                       const uint32_t *vertices, const uint32_t *bones, const float *weights,
                                       wm_error *err);

/* Names the bone that a tag hangs from. Any other tag goes to the bone that it moves with. */
WM_API wm_status wm_export_set_tag_bone(wm_export *exporting, uint32_t tag, uint32_t bone, wm_error *err);

/* Adds the next frame. `number` is as for wm_export_begin_frame, and `transform` as for wm_export_set_skeleton. `tags`
 * are in model space. The counts must be exact. */
WM_API wm_status wm_export_sample_pose(wm_export *exporting, int32_t number, const float *transform,
                                       uint32_t bone_count, const float *poses, uint32_t tag_count, const float *tags,
                                       wm_error *err);

/* Adds several frames, as that many calls of wm_export_sample_pose would. Each array has their arguments in turn. */
WM_API wm_status wm_export_sample_poses(wm_export *exporting, uint32_t frame_count, const int32_t *numbers,
                                        const float *transforms, uint32_t bone_count, const float *poses,
                                        uint32_t tag_count, const float *tags, wm_error *err);

/* Measures how far a mesh is from where its bones put it in the latest pose. Use it if anything else may move the mesh.
 * The arguments are as for wm_export_sample_mesh. */
WM_API wm_status wm_export_measure_mesh(wm_export *exporting, uint32_t mesh, const float *transform,
                                        uint32_t vertex_count, const float *positions, wm_error *err);

/* ---- Humanoids: which bone is which part of the body ----
 * The spine, the neck and each finger may have several bones, and every other role has one or none. An arm is the upper
 * arm. Controls, twist bones and end markers have no role. */

typedef uint32_t wm_role;
enum {
    WM_ROLE_NONE = 0,
    WM_ROLE_HIPS = 1,
    WM_ROLE_SPINE = 2,
    WM_ROLE_NECK = 3,
    WM_ROLE_HEAD = 4,
    WM_ROLE_LEFT_CLAVICLE = 5,
    WM_ROLE_LEFT_ARM = 6,
    WM_ROLE_LEFT_FOREARM = 7,
    WM_ROLE_LEFT_HAND = 8,
    WM_ROLE_LEFT_THUMB = 9,
    WM_ROLE_LEFT_INDEX = 10,
    WM_ROLE_LEFT_MIDDLE = 11,
    WM_ROLE_LEFT_RING = 12,
    WM_ROLE_LEFT_LITTLE = 13,
    WM_ROLE_LEFT_THIGH = 14,
    WM_ROLE_LEFT_SHIN = 15,
    WM_ROLE_LEFT_FOOT = 16,
    WM_ROLE_LEFT_TOE = 17,
    WM_ROLE_RIGHT_CLAVICLE = 18,
    WM_ROLE_RIGHT_ARM = 19,
    WM_ROLE_RIGHT_FOREARM = 20,
    WM_ROLE_RIGHT_HAND = 21,
    WM_ROLE_RIGHT_THUMB = 22,
    WM_ROLE_RIGHT_INDEX = 23,
    WM_ROLE_RIGHT_MIDDLE = 24,
    WM_ROLE_RIGHT_RING = 25,
    WM_ROLE_RIGHT_LITTLE = 26,
    WM_ROLE_RIGHT_THIGH = 27,
    WM_ROLE_RIGHT_SHIN = 28,
    WM_ROLE_RIGHT_FOOT = 29,
    WM_ROLE_RIGHT_TOE = 30,
    WM_ROLE_COUNT = 31
};
#define WM_ROLE_AUTOMATIC 0xffffffffu

/* Gives a name such as "left_forearm". */
WM_API const char *wm_role_name(wm_role role);

/* Finds the roles by the bones' names and by the skeleton's shape, in any units and axes. A parent need not come first.
 * It fails with WM_ERR_DOES_NOT_FIT unless there are hips, arms and legs, and still gives the roles that it found.
 *   flags, ends    are as for wm_default_torso_weights
 *   chosen         one a bone: the role that the user gave it, or WM_ROLE_AUTOMATIC. NULL chooses none
 *   roles, places  one a bone: its role, and its place among the bones of that role, counting from the hips
 *   space          a transform: the floor under the hips, then the body's forward, left and up
 *   height         from the floor to the joint of the head, if the body stood straight */
WM_API wm_status wm_match_humanoid(uint32_t bone_count, const char *const *names, const int32_t *parents,
                                   const uint32_t *flags, const float *ends, const wm_role *chosen, wm_role *roles,
                                   uint32_t *places, float *space, float *height, wm_error *err);

/* ---- Poles for inverse kinematics ----
 * `poses` has 3 transforms a frame: the upper bone of a limb, its lower bone, and its hand or foot. An angle is in
 * radians about the upper bone, from its X axis towards its Z axis. */

/* Gives the side of the upper bone on which the elbow or knee sticks out. A limb that hardly bends gets `hint`. */
WM_API float wm_limb_pole_angle(uint32_t frame_count, const float *poses, float hint);
/* Gives 3 floats a frame: the point that a solver is to take for the limb's end. For a straight limb that lies a little
 * to one side, so that the limb can bend, and bends towards the pole. */
WM_API void wm_limb_aims(uint32_t frame_count, const float *poses, float angle, float *aims);
/* Gives 3 floats a frame: a place for the pole at which a solver with this angle leaves the limb as it is. */
WM_API void wm_limb_poles(uint32_t frame_count, const float *poses, float angle, float *poles);

/* ---- Playing an editor's keys ----
 * These give the numbers that Blender gives, rounded in the same way, for many frames in one call.
 *   matrix    16 floats, column by column. `parents` and `matrices` have one a frame, and `offset` is a single one
 *   channels  10 curves, one after another, each with a value a frame: 3 of a location, 4 of a rotation, 3 of a scale
 *   order     "" if the rotation is a quaternion (w, x, y, z). Otherwise it is three angles in radians and a spare, and
 *             this names their axes in the order in which they turn, such as "XYZ" */

enum { WM_JOIN_STEP = 0, WM_JOIN_LINE = 1 }; /* how a key leads to the next; any other number is a curved join */

/* `keys` has a frame and a value for each key of each curve in turn, and `joins` a WM_JOIN_ value. `values` receives a
 * value a frame for each curve in turn. A curve is level before its first key and after its last. The value is NaN
 * where the editor must be asked: within a curved join, beside a key, and in a curve whose keys are out of order. */
WM_API wm_status wm_keys_read_curves(uint32_t curve_count, const uint32_t *key_counts, const float *keys,
                                     const int32_t *joins, uint32_t frame_count, const float *frames, float *values,
                                     size_t float_count, wm_error *err);

/* Places an object in the world. `deltas` are further channels, which move, turn and scale it too. `offset` lies
 * between the parent and the object. With no parent, `parents` is NULL and `offset` is not read. */
WM_API wm_status wm_keys_place_object(uint32_t frame_count, const float *parents, const float *offset,
                                      const char *order, const float *channels, const float *deltas, float *matrices,
                                      wm_error *err);

/* Poses a bone in its skeleton's space. `offset` is the bone at rest in its parent's space. A root has no `parents`. */
WM_API wm_status wm_keys_pose_bone(uint32_t frame_count, const float *parents, const float *offset, const char *order,
                                   const float *channels, float *matrices, wm_error *err);

/* Gives the `parents` of an object that hangs from a bone's tail, which is `length` along the bone's Y axis. */
WM_API void wm_keys_place_tail(uint32_t frame_count, const float *skeletons, const float *poses, float length,
                               float *matrices);

/* Each frame starts as the first shape, and each other shape adds its difference from its base, times its weight.
 *   shapes     3 floats a vertex, for each shape in turn
 *   bases      the number of a shape, for each shape
 *   weights    a weight a frame, for each shape in turn
 *   positions  receives 3 floats a vertex, for each frame in turn */
WM_API wm_status wm_keys_mix_shapes(uint32_t shape_count, uint32_t vertex_count, const float *shapes,
                                    const uint32_t *bases, uint32_t frame_count, const float *weights, float *positions,
                                    size_t float_count, wm_error *err);

/* This is a mesh whose normals are stored as Blender 5.2 stores custom ones, so that they follow its shape. */
typedef struct wm_custom_normals wm_custom_normals;

/* The corners are those of each face in turn, and `face_sizes` counts them.
 *   corner_edges  the edge from each corner to the next
 *   are_sharp     not 0 for a corner if that edge is sharp, or its face is flat
 *   angles        the two 16-bit numbers of each corner's normal */
WM_API wm_status wm_custom_normals_create(uint32_t vertex_count, uint32_t edge_count, uint32_t face_count,
                                          const uint32_t *face_sizes, uint32_t corner_count,
                                          const uint32_t *corner_vertices, const uint32_t *corner_edges,
                                          const uint32_t *are_sharp, const int32_t *angles, wm_custom_normals **normals,
                                          wm_error *err);
WM_API void wm_custom_normals_free(wm_custom_normals *normals);
/* Takes 3 floats a vertex, and gives 3 a corner, for each frame in turn. Eight frames cost little more than one. */
WM_API wm_status wm_custom_normals_derive(wm_custom_normals *normals, uint32_t frame_count, const float *positions,
                                          float *corner_normals, size_t float_count, wm_error *err);

/* Takes what wm_model_bone_curves gave, and puts NaN for each key that straight joins can stand for without changing
 * an export. Those are in the locations of bones that stay in place on their parents. `is_kept` has a flag a frame, for
 * frames that must keep their keys. The first and the last always do. */
WM_API wm_status wm_keys_thin_bone_curves(const wm_model *model, const uint32_t *is_kept, float *curves,
                                          size_t float_count, wm_error *err);

/* ---- Bodies: putting a humanoid's meshes on another skeleton ----
 * A body holds a humanoid's bones and meshes in one pose and one space, in any units. Meshes are numbered as they are
 * added. Weights are three parallel arrays, sorted by vertex. */

typedef struct wm_body wm_body;

/* The arguments and the failures are those of wm_match_humanoid. */
WM_API wm_status wm_body_create(uint32_t bone_count, const char *const *names, const int32_t *parents,
                                const uint32_t *flags, const float *ends, const wm_role *chosen, wm_body **body,
                                wm_error *err);
/* Makes a body of a player in two halves, which has only vertex frames, by finding its limbs from how they move. The
 * player stands in the first frame of each half. The three parts become the body's meshes.
 *   frame_counts, vertex_counts  are by WM_BODY_LEGS and so on. The head has one frame, and no count of frames
 *   legs, torso                  3 floats a vertex, frame by frame, in the space of tag_torso
 *   head                         3 floats a vertex, in the space of tag_head
 *   waist                        the transform of tag_torso in the first frame of the legs
 *   tags                         6 floats for each frame of the torso: the origins of tag_head and tag_weapon */
enum { WM_BODY_LEGS = 0, WM_BODY_TORSO = 1, WM_BODY_HEAD = 2 };
WM_API wm_status wm_body_of_halves(const uint32_t *frame_counts, const uint32_t *vertex_counts, const float *legs,
                                   const float *torso, const float *head, const float *waist, const float *tags,
                                   wm_body **body, wm_error *err);
WM_API void wm_body_free(wm_body *body);

/* A vertex that has no weight goes with the nearest bone. */
WM_API wm_status wm_body_add_mesh(wm_body *body, uint32_t vertex_count, const float *positions, uint32_t weight_count,
                                  const uint32_t *vertices, const uint32_t *bones, const float *weights, wm_error *err);
/* Takes 3 vertices for each triangle. Only wm_body_add_cover needs them. */
WM_API wm_status wm_body_set_triangles(wm_body *body, uint32_t mesh, uint32_t triangle_count, const uint32_t *vertices,
                                       wm_error *err);
/* Poses the body. Each bone, and what it moves, goes through a transform of its own. */
WM_API wm_status wm_body_move_bones(wm_body *body, uint32_t bone_count, const float *transforms, wm_error *err);

/* Gives the transform that stands the body on the floor, facing +X and as tall as the engine's players. */
WM_API wm_status wm_body_standing(const wm_body *body, wm_engine engine, float *transform, wm_error *err);

/* Adds a copy of each of the body's meshes to `goal`, which stands in a T pose. The copies have the goal's pose and
 * lengths, stand on its floor, and are weighted to its bones. */
WM_API wm_status wm_body_fit(const wm_body *body, wm_body *goal, wm_error *err);
/* Adds a mesh that lies over the body. Each vertex takes the weights of the nearest place on the body's triangles, and
 * `distances` receives how far away that is. */
WM_API wm_status wm_body_add_cover(wm_body *body, uint32_t vertex_count, const float *positions, float *distances,
                                   wm_error *err);

/* These give a mesh back. The counts in the last call are the capacities of its arrays. */
WM_API uint32_t wm_body_mesh_count(const wm_body *body);
WM_API uint32_t wm_body_vertex_count(const wm_body *body, uint32_t mesh);
WM_API uint32_t wm_body_weight_count(const wm_body *body, uint32_t mesh);
WM_API wm_status wm_body_mesh(const wm_body *body, uint32_t mesh, uint32_t vertex_count, float *positions,
                              uint32_t weight_count, uint32_t *vertices, uint32_t *bones, float *weights,
                              wm_error *err);

/* ---- Retargeting: the motion of one humanoid on another ----
 * Set the source and the target, then run. Arms and legs point as the source's do, and planted feet stay where they
 * are. The body is left in place, and its travel becomes a speed. */

typedef struct wm_retarget wm_retarget;

WM_API wm_status wm_retarget_create(wm_retarget **retarget, wm_error *err);
WM_API void wm_retarget_free(wm_retarget *retarget);

/* `roles` and `places` are as wm_match_humanoid gives them. `standing` has a transform for each bone, in a pose with a
 * straight back and flat feet, such as a T or A pose. Any units will do. */
WM_API wm_status wm_retarget_set_source(wm_retarget *retarget, uint32_t bone_count, const wm_role *roles,
                                        const uint32_t *places, const float *standing, wm_error *err);
/* The bones keep the distances that they have in `standing`. `rests` are an editor's, in the same space, and `unit` is
 * the number of game units in one unit of that space. Parents come first. */
WM_API wm_status wm_retarget_set_target(wm_retarget *retarget, uint32_t bone_count, const wm_role *roles,
                                        const uint32_t *places, const float *standing, const int32_t *parents,
                                        const float *rests, float unit, wm_error *err);

/* Many motion captures open with one frame of T pose. Unless `replaces` is 0, a run puts a frame that leads into the
 * motion in its place. Either way it warns. */
WM_API void wm_retarget_set_replaces_t_pose(wm_retarget *retarget, uint32_t replaces);

/* Each frame of `poses` has a transform for each bone of the source, in the space of its `standing`. `fps` is their
 * rate. Gives as many frames for the target, as the curves of wm_model_bone_curves. */
WM_API wm_status wm_retarget_run(wm_retarget *retarget, uint32_t frame_count, const float *poses, float fps,
                                 float *curves, size_t float_count, wm_error *err);
/* These describe the latest run. The speed is in game units a second. A cycle's last frame repeats its first, so a clip
 * that loops should leave it out. */
WM_API int32_t wm_retarget_move_speed(const wm_retarget *retarget);
WM_API uint32_t wm_retarget_is_cycle(const wm_retarget *retarget);
WM_API uint32_t wm_retarget_warning_count(const wm_retarget *retarget);
WM_API const char *wm_retarget_warning(const wm_retarget *retarget, uint32_t warning);

/* Does the work of wm_body_fit for a whole MDS, or an MDM that has its skeleton. The result is an MDM with the same
 * surfaces and tags, which has the skeleton of `mdx` and fits every MDX that shares it. */
WM_API wm_status wm_model_fit_skeleton(const wm_model *model, const wm_model *mdx, wm_model **fitted, wm_error *err);

/* ---- Players from one rig ----
 * An editor keeps a player as one rig. Quake 3 wants its legs, torso and head as three models, and the other games
 * want a body and a head. Here, `roles`, `places` and `ends` are as for wm_match_humanoid, and parents come first. */

typedef uint32_t wm_player_section;
enum { WM_SECTION_LEGS = 1, WM_SECTION_TORSO = 2, WM_SECTION_BODY = 3 /* both of those */, WM_SECTION_HEAD = 4 };

/* Gives each bone its section, and the torso weight that suits it. */
WM_API wm_status wm_player_sections(uint32_t bone_count, const int32_t *parents, const wm_role *roles,
                                    const uint32_t *places, const float *ends, wm_player_section *sections,
                                    float *torso_weights, wm_error *err);

/* An engine uses the first so many tags. The first three are tag_torso, tag_head and tag_weapon. */
WM_API uint32_t wm_player_tag_count(wm_engine engine);
WM_API const char *wm_player_tag_name(uint32_t tag);
/* Gives each tag its bone, and 3 floats of origin. `ends` are those of a standing pose, in model space. In that pose,
 * every tag has the model's own axes. */
WM_API wm_status wm_player_tags(uint32_t bone_count, const int32_t *parents, const wm_role *roles,
                                const uint32_t *places, const float *ends, uint32_t tag_count, int32_t *bones,
                                float *origins, wm_error *err);

typedef struct wm_sections wm_sections;

/* `whole` has a skeleton and weights, and must outlive the sections. After its frame at rest it has either poses, for a
 * body, or further frames of its meshes, for legs and torso.
 *   bone_sections   legs, torso or head for each bone
 *   stance          the frame whose shape the waist and the neck keep in all the others
 *   triangle_limit  reduces the rig to about this many triangles before it is cut; 0 keeps them all */
WM_API wm_status wm_sections_create(const wm_export *whole, uint32_t bone_count, const wm_player_section *bone_sections,
                                    uint32_t stance, uint32_t triangle_limit, wm_sections **sections, wm_error *err);
WM_API void wm_sections_free(wm_sections *sections);

/* Makes an export of one section, for wm_export_finish. The torso is relative to tag_torso, and the head to tag_head.
 * Each cut edge is fixed to its tag and closed with a cap. A body has frame 0 alone, and keeps the poses.
 * `starts` is NULL, or gives for each frame the first frame of its clip. The torso then faces and aims as in its own
 * clip, whichever way the hips are turned in that of the legs. A clip that both play has the stance there. */
WM_API wm_status wm_sections_export(const wm_sections *sections, wm_player_section wanted, uint32_t frame_count,
                                    const uint32_t *frames, const uint32_t *starts, wm_export **exporting,
                                    wm_error *err);

/* ---- Game folders ----
 * wolfmodel::core ends here. The calls from here on need the whole library.
 * Game paths  From here on, a `path` is relative to the game folder: "models/players/multi/body.mds". Letter case and
 *             slash direction do not matter. One that would lead out of the folder names nothing.
 * Side files  A mistake in a skin, shader, clip list or character is never an error. It becomes a warning that
 *             starts with "file:line: ", and the rest of the file is used. */

typedef struct wm_game wm_game;

/* Builds the search path. Any of the three names may be NULL or "", but not all.
 *   folder      a game folder (main, etmain, baseq3, a mod's), the install folder above it, or one .pk3
 *   mod_folder  goes on top: a folder, a .pk3, or the name of a folder beside the game folder
 *   file        what the user is opening: a file on disk, or else a game path. The game folder that a disk file lies
 *               in, or failing that its own folder, joins the search path, and its game path gives that very file
 *   engine      decides the search order; WM_ENGINE_ANY goes by the game folder's name
 * A mod's folder brings the base game beside it along. A broken archive is a warning. */
WM_API wm_status wm_game_open(const char *folder, const char *mod_folder, const char *file, wm_engine engine,
                              wm_game **game, wm_error *err);
WM_API void wm_game_free(wm_game *game);

/* A cache makes work on many files take linear time. The games that are opened through it share what they have read of
 * archives, folders, shader scripts and skins, so they may miss a change on disk. A cache and its games belong to one
 * thread at a time, even for const calls. Free the games first. */
typedef struct wm_cache wm_cache;

WM_API wm_status wm_cache_create(wm_cache **cache, wm_error *err);
WM_API void wm_cache_free(wm_cache *cache);
/* This is wm_game_open through a cache, which may be NULL. */
WM_API wm_status wm_cache_open_game(wm_cache *cache, const char *folder, const char *mod_folder, const char *file,
                                    wm_engine engine, wm_game **game, wm_error *err);

/* Gives the engine that the game was opened with, or else the one that wm_folder_engine gives for its base game. */
WM_API wm_engine wm_game_engine(const wm_game *game);
/* Gives the engine that a base game's folder implies by its name. That is WM_ENGINE_ANY for any other folder, and for
 * RTCW's, which single player and multiplayer share. */
WM_API wm_engine wm_folder_engine(const char *folder);
/* Gives the path of a level, such as lower_1.md3 for level 1 of lower.md3. It is empty if no game reads that level. */
WM_API wm_status wm_level_of_detail_path(const char *path, uint32_t level, wm_buffer **level_path, wm_error *err);
/* Gives the file on disk that a game would load as NAME_1, NAME_2 or NAME_3 of the model in `file`, or "" if none. */
WM_API wm_status wm_level_beside(const char *file, uint32_t level, wm_buffer **level_file, wm_error *err);

/* Gives the game path of `file`, to pass to the calls below, or "" if none was given. */
WM_API const char *wm_game_opened_path(const wm_game *game);
/* The sources are the folders and archives on disk, in the order searched. */
WM_API uint32_t wm_game_source_count(const wm_game *game);
WM_API const char *wm_game_source(const wm_game *game, uint32_t source);
WM_API uint32_t wm_game_warning_count(const wm_game *game);
WM_API const char *wm_game_warning(const wm_game *game, uint32_t warning);

/* Gives the game path of a file on disk, which need not exist yet. With a NULL `game`, or outside its folders, the game
 * folder is inferred. WM_ERR_NOT_FOUND if the file lies in none. */
WM_API wm_status wm_game_path_of(const wm_game *game, const char *file, wm_buffer **path, wm_error *err);

enum { WM_LIST_EVERY_FILE = 1 }; /* not only models */

/* Lists the models whose paths hold every one of the space-separated `words` (NULL for all), sorted, each once:
 *   [{"path": "models/...", "size": bytes, "source": the folder or archive that supplies it}] */
WM_API wm_status wm_game_list(const wm_game *game, const char *words, uint32_t flags, wm_buffer **json, wm_error *err);

WM_API wm_status wm_game_read(const wm_game *game, const char *path, wm_buffer **bytes, wm_error *err);

/* An .md3 that is not there is looked for as .mdc, and the reverse. An MDM is given the skeleton of the game path
 * `mdx`, or for NULL or "" that of wm_game_find_mdx; if there is none, it has no frames. */
WM_API wm_status wm_game_load_model(const wm_game *game, const char *path, const char *mdx, wm_model **model,
                                    wm_error *err);

/* Gives the game path of the MDX that poses an MDM: the one of the same name beside it, else the first of its .char's
 * animation group, else another beside it, else the first of any group. WM_ERR_NOT_FOUND if there is none. */
WM_API wm_status wm_game_find_mdx(const wm_game *game, const char *mdm_path, wm_buffer **mdx_path, wm_error *err);

/* ---- Materials, skins and whole characters ----
 * The first of these calls reads the game's shader scripts and keeps them, so `game` is not const. */

/* Says what a shader name looks like. `model_path` may be NULL; an image that is not where its name says is looked for
 * beside that model.
 *   {"shader": the name,
 *    "script": the .shader file that defines it, or null,
 *    "image": game path of the texture, or null,    "file": that image on disk, or null if it is in an archive,
 *    "missing": the image that was wanted and not found, or null,
 *    "misplaced": the image was only found beside the model, where the game does not look,
 *    "upside_down": a top-down TGA, which the game shows flipped compared with an image editor,
 *    "alpha_test": "none" | "gt0" | "lt128" | "ge128",
 *    "blend": "opaque" | "blend" | "add" | "filter" | "invisible",
 *    "sides": "outside" | "inside" | "both",
 *    "clamp": the image does not repeat,    "environment": it is a reflection, and does not use the UVs,
 *    "emissive": it needs no light,    "glow" and "glow_file": a second image that is added unlit, or null} */
WM_API wm_status wm_game_material(wm_game *game, const char *shader, const char *model_path, wm_buffer **json,
                                  wm_error *err);

enum { WM_ASSEMBLE_ALONE = 1 }; /* only the model named, with its own skins and clips */

/* Gives everything needed to show the character or weapon that `path` belongs to. `path` is a model, a .char, a .weap,
 * a .skin, a clip list, or a character's folder. `skin` is one of "skins", the game path of a .skin, or NULL or "" for
 * the default; `head_skin` likewise, and by default follows `skin`. To switch skins, call again: the accessories and
 * the head's model may change too. Only a root model that cannot be loaded is an error.
 *   {"kind": "model" | "q3" | "rtcw" | "rtcw-split" | "et" | "weapon",    "name": "multi",
 *    "skin": the one used, or "",    "skins": [names],    "head_skin": likewise,    "head_skins": [names],
 *    "parts": [{                     parents come first; part 0 is the root
 *       "role": "model" | "body" | "legs" | "torso" | "head" | "hand" | "weapon" | "barrel" | "flash" | "scope" |
 *               "silencer" | "grenade", or an accessory's key without md3_, such as "hat",
 *       "path": game path,    "mdx": an MDM's skeleton, or null,    "skin": game path of its .skin, or null,
 *       "parent": a part, or -1,    "tag": the parent's tag, or "",
 *       "tag_index": that tag's number, or -1 if the parent has none, and the part sits at the parent's origin,
 *       "scale": playerscale, for the root, else 1,    "lift": to add to Z after scaling,
 *       "frame_count": n,    "rest_frame": the frame to show while no clip drives the part,
 *       "hidden": the game shows it only at times (a muzzle flash, a rank),    "motion": a wm_motion,
 *       "surfaces": [{"name": as in the model, "material": index, "hidden": as above (a blink)}]}],
 *    "materials": [as wm_game_material gives],    "missing_textures": [names; one of the warnings lists them too],
 *    "clip_list": game path of the list, or null,    "clip_list_kind": as wm_clip_list_name gives,
 *    "clip_lists": as wm_clips_describe gives; an Enemy Territory head's comes second,
 *    "clips": [{as wm_clips_describe gives, and
 *       "parts": [{"part": index, "first": frame, "count": the clip's, or 1 if held,
 *                  "held": a weapon's part that has no frames for this clip, and shows its frame 0}],
 *       "hidden_parts": [indices]}],     a part that is not in "parts" is not driven: a torso clip leaves the legs
 *    "warnings": [sentences]} */
WM_API wm_status wm_game_assemble(wm_game *game, const char *path, const char *skin, const char *head_skin,
                                  uint32_t flags, wm_buffer **json, wm_error *err);

/* Writes the text of a .skin that gives each of `keys` (a surface's name, an md3_ key or playerscale) its value.
 * Surface names are shortened as the game does for a model in `format`. Given an `original`, which may be NULL, only
 * the values that differ are replaced and new keys are appended, so an unedited skin comes out byte for byte. Quotation
 * marks stay, and a key with no value gets one in place. In a file with a mistake, new keys go first. A new value over
 * 63 bytes is refused. */
WM_API wm_status wm_skin_write(const void *original, size_t original_size, wm_format format, uint32_t count,
                               const char *const *keys, const char *const *values, wm_buffer **text, wm_error *err);
/* Gives how many bytes of a surface's name the game looks for in a skin. MD3 and MDC lose a last "_x". */
WM_API size_t wm_skin_key_size(wm_format format, const char *surface_name);

/* ---- Clips ---- */

typedef uint32_t wm_clip_list;
enum {
    WM_CLIP_LIST_NONE = 0,
    WM_CLIP_LIST_ANIMATION = 1, /* "animation.cfg": Quake 3; rows are named by position */
    WM_CLIP_LIST_WOLFANIM = 2,  /* "wolfanim.cfg": RTCW */
    WM_CLIP_LIST_WEAPON = 3,    /* "weapon.cfg": by position */
    WM_CLIP_LIST_GROUP = 4,     /* ".anim": an ET animation group */
    WM_CLIP_LIST_INCLUDE = 5,   /* ".aninc": bare rows of a group */
    WM_CLIP_LIST_HEAD = 6       /* "head.anim": an ET head; by position */
};
WM_API const char *wm_clip_list_name(wm_clip_list kind);
WM_API wm_clip_list wm_clip_list_named(const char *name);

typedef struct wm_clips wm_clips;
typedef struct wm_package wm_package; /* See "Packages" below. */

/* Gives the clips of one model, in that model's own frame numbers. With no list, they are those of wm_model_clips.
 * Having none is not an error. */
WM_API wm_status wm_game_clips(const wm_game *game, const char *path, wm_clips **clips, wm_error *err);
/* Reads the list at `path` from a package that holds it, and any files that it includes. */
WM_API wm_status wm_clips_read(const wm_package *files, const char *path, wm_clip_list kind, wm_clips **clips,
                               wm_error *err);
WM_API void wm_clips_free(wm_clips *clips);

WM_API wm_clip_list wm_clips_kind(const wm_clips *clips);
WM_API uint32_t wm_clips_count(const wm_clips *clips);
WM_API uint32_t wm_clips_warning_count(const wm_clips *clips);
WM_API const char *wm_clips_warning(const wm_clips *clips, uint32_t warning);
/* Finds the first clip of that name, in any case; "walk" also finds LEGS_WALK. The error lists the names there are. */
WM_API wm_status wm_clips_find(const wm_clips *clips, const char *name, uint32_t *clip, wm_error *err);
WM_API const char *wm_clip_name(const wm_clips *clips, uint32_t clip);
/* Gives the game path of the MDX that holds the clip's frames. Outside Enemy Territory it is "". */
WM_API const char *wm_clip_mdx(const wm_clips *clips, uint32_t clip);
WM_API uint32_t wm_clip_frame_count(const wm_clips *clips, uint32_t clip);
/* These give the fields of wm_clips_describe. */
WM_API uint32_t wm_clip_first_frame(const wm_clips *clips, uint32_t clip);
WM_API uint32_t wm_clip_loop(const wm_clips *clips, uint32_t clip);
WM_API float wm_clip_fps(const wm_clips *clips, uint32_t clip);
WM_API uint32_t wm_clip_is_reversed(const wm_clips *clips, uint32_t clip);
WM_API int32_t wm_clip_move_speed(const wm_clips *clips, uint32_t clip);
WM_API int32_t wm_clip_blend(const wm_clips *clips, uint32_t clip);
WM_API int32_t wm_clip_priority(const wm_clips *clips, uint32_t clip);
/* Gives the frame shown at `step`, counting from 0: reversed if the clip is, and looping or holding after its end. */
WM_API uint32_t wm_clip_frame(const wm_clips *clips, uint32_t clip, uint32_t step);

/* These two are for an editor that holds its clips itself. The first finds a name as wm_clips_find does, or gives -1.
 * The second plays a clip on a timeline of another rate: for each frame of the timeline, it gives the place in the
 * clip, counting from 0 in playing order. */
WM_API int32_t wm_clip_named(uint32_t count, const char *const *names, const char *wanted);
WM_API void wm_clip_playback(uint32_t frame_count, uint32_t loop, float fps, float timeline_fps, uint32_t *places,
                             size_t place_count);

/*   {"clip_list": game path, or null,    "clip_list_kind": name,    "warnings": [sentences],
 *    "clip_lists": [{"path": game path, "kind": name, "files": [that path, and those that it includes]}],
 *    "fixed_legs" and "fixed_torso": bool, for Quake 3's keywords: the legs turn with the torso, or that never pitches,
 *    "clips": [{"name": text, "first": frame, "count": frames, "loop": how many of the last frames repeat,
 *               "fps": rate, "reversed": bool, "move_speed": units a second, "blend": milliseconds,
 *               "priority": RTCW's, or 0, "animated_mask" and "hidden_mask": as in wm_clips_set_extras,
 *               "group": "both" | "torso" | "legs" | "head", "mdx": game path or null, "file": text, "line": n,
 *               "list": game path or null, "row": its place in that list from 0, or -1}]} */
WM_API wm_status wm_clips_describe(const wm_clips *clips, wm_buffer **json, wm_error *err);

/* To make a new list for clips that are exported back to back, create it, append each clip in the order of its frames,
 * and write it. Frames are taken to be in playing order, so a copy of a reversed clip is not reversed. */
WM_API wm_status wm_clips_create(wm_clips **clips, wm_error *err);
WM_API wm_status wm_clips_append(wm_clips *clips, const char *name, uint32_t frame_count, uint32_t loop, float fps,
                                 int32_t move_speed, int32_t blend, wm_error *err);
/* Sets the columns that only some lists have. In weapon.cfg's masks, bit i is part i. But bit 7 of `animated_mask` is
 * the weapon itself, so there RealRTCW's parts 7 to 11 are bits 8 to 12. */
WM_API wm_status wm_clips_set_extras(wm_clips *clips, uint32_t clip, int32_t priority, uint32_t animated_mask,
                                     uint32_t hidden_mask, wm_error *err);
WM_API wm_status wm_clips_append_copy(wm_clips *clips, const wm_clips *from, uint32_t clip, wm_error *err);
/* `model_path` is the game path of the model with the frames; for a group, of the MDX. A list that names its rows by
 * position takes only those names, and a row left out shows one frame. There, TORSO_ clips count frames in the upper
 * model only and LEGS_ clips in the lower, so append in the order of the rows. */
WM_API wm_status wm_clips_write(const wm_clips *clips, wm_clip_list kind, const char *model_path, wm_buffer **text,
                                wm_error *err);

/* ---- A loaded character ----
 * These give what wm_game_assemble does, with the models loaded and with no JSON to parse. Its fields say what each
 * getter means. A text that is null there is "" here. */

typedef struct wm_character wm_character;

/* `game` must outlive the character. For the materials and skins of one model, pass WM_ASSEMBLE_ALONE. */
WM_API wm_status wm_game_load_character(wm_game *game, const char *path, const char *skin, const char *head_skin,
                                        uint32_t flags, wm_character **character, wm_error *err);
WM_API void wm_character_free(wm_character *character);

WM_API const char *wm_character_kind(const wm_character *character);
WM_API const char *wm_character_name(const wm_character *character);
WM_API uint32_t wm_character_warning_count(const wm_character *character);
WM_API const char *wm_character_warning(const wm_character *character, uint32_t warning);
/* Gives the transform of part 0, which holds the character's scale and lift. */
WM_API void wm_character_placement(const wm_character *character, float *transform);

typedef uint32_t wm_skin_set;
enum { WM_SKINS_OF_BODY = 0, WM_SKINS_OF_HEAD = 1 };
WM_API const char *wm_character_current_skin(const wm_character *character, wm_skin_set set);
WM_API uint32_t wm_character_skin_count(const wm_character *character, wm_skin_set set);
WM_API const char *wm_character_skin_name(const wm_character *character, wm_skin_set set, uint32_t skin);

/* Parents come before their children. */
WM_API uint32_t wm_character_part_count(const wm_character *character);
/* The model belongs to the character. It is NULL if there is no such part. */
WM_API const wm_model *wm_part_model(const wm_character *character, uint32_t part);
WM_API const char *wm_part_role(const wm_character *character, uint32_t part);
WM_API const char *wm_part_path(const wm_character *character, uint32_t part);
WM_API const char *wm_part_skin_path(const wm_character *character, uint32_t part);
WM_API int32_t wm_part_parent(const wm_character *character, uint32_t part); /* -1 for the root, or no such part */
WM_API const char *wm_part_tag_name(const wm_character *character, uint32_t part);
WM_API int32_t wm_part_tag_index(const wm_character *character, uint32_t part); /* -1 if the parent lacks the tag */
WM_API uint32_t wm_part_rest_frame(const wm_character *character, uint32_t part);
WM_API uint32_t wm_part_is_hidden(const wm_character *character, uint32_t part);
WM_API uint32_t wm_part_surface_is_hidden(const wm_character *character, uint32_t part, uint32_t surface);
/* Gives the number of the material that the current skin puts on a surface. */
WM_API uint32_t wm_part_surface_material(const wm_character *character, uint32_t part, uint32_t surface);

enum {
    WM_MATERIAL_CLAMP = 1,
    WM_MATERIAL_ENVIRONMENT = 2,
    WM_MATERIAL_EMISSIVE = 4,
    WM_MATERIAL_MISPLACED = 16,
    WM_MATERIAL_UPSIDE_DOWN = 32
};

/* These give the fields of wm_game_material. wm_game_read gives the bytes of an image. */
WM_API uint32_t wm_character_material_count(const wm_character *character);
WM_API const char *wm_material_shader(const wm_character *character, uint32_t material);
WM_API const char *wm_material_script(const wm_character *character, uint32_t material);
WM_API const char *wm_material_image(const wm_character *character, uint32_t material);
WM_API const char *wm_material_glow(const wm_character *character, uint32_t material);
WM_API const char *wm_material_missing(const wm_character *character, uint32_t material);
WM_API const char *wm_material_alpha_test(const wm_character *character, uint32_t material);
WM_API const char *wm_material_blend(const wm_character *character, uint32_t material);
WM_API const char *wm_material_sides(const wm_character *character, uint32_t material);
WM_API uint32_t wm_material_flags(const wm_character *character, uint32_t material);

/* Gives the clips of all the parts. The two calls below take a clip's number in this list. */
WM_API wm_status wm_character_clips(const wm_character *character, wm_clips **clips, wm_error *err);
/* An Enemy Territory body keeps its clips in several MDX files. This gives part 0 a new model that has the clip's
 * frames, and frees the old one. It does nothing for other characters. */
WM_API wm_status wm_character_load_clip(wm_character *character, uint32_t clip, wm_error *err);

typedef uint32_t wm_playing;
enum {
    WM_PART_RESTS = 0, /* The clip does not drive the part, as a torso clip does not drive the legs. */
    WM_PART_PLAYS = 1,
    WM_PART_IS_HIDDEN = 2 /* The clip hides this part of a weapon. */
};

/* Gives the two frames of a part's model that lie around a time in a clip, and the second one's `share`, from 0 to 1.
 * After its end, the clip loops or holds as it does in the game. */
WM_API wm_playing wm_part_frames_at(const wm_character *character, uint32_t part, uint32_t clip, float seconds,
                                    uint32_t *frame, uint32_t *next_frame, float *share);

/* ---- Frame names ----
 * MD3 and MDC give each frame a name of up to 15 bytes. The games ignore it, but other tools keep clips in it. */

/* Makes a clip of each run of frames that are named alike, such as run00 to run09. */
WM_API wm_status wm_model_clips(const wm_model *model, wm_clips **clips, wm_error *err);
/* Names a run of frames after a clip, unless they already read as that clip. "" takes their names away. */
WM_API wm_status wm_model_name_frames(wm_model *model, const char *name, uint32_t first_frame, uint32_t frame_count,
                                      wm_error *err);

/* ---- Planning an export of clips ----
 * A plan says which frames each model must hold, and writes the list that plays them. The list that the clips came from
 * is edited in place, so whatever did not change keeps its bytes. Create the plan, add the models and the clips, and
 * finish it. After a failed call, free the plan. */

/* What a model is to its clip list. */
typedef uint32_t wm_motion;
enum {
    WM_MOTION_BY_NAME = 0, /* It is worked out from a name such as lower.md3 or v_mp40_barrel2.mdc. */
    WM_MOTION_STILL = 1,
    WM_MOTION_WHOLE = 2, /* The list counts its frames, as for a body or a weapon's hand. */
    WM_MOTION_LEGS = 3,
    WM_MOTION_TORSO = 4,
    WM_MOTION_HEAD = 5,
    WM_MOTION_WEAPON = 6,
    WM_MOTION_WEAPON_PART = 7 /* Add the part's number to this. */
};

/* Gives the model's bit in a clip's `animated_mask`, or 0 if it is no moving part of a weapon. */
WM_API uint32_t wm_motion_animated_bit(wm_motion motion);
/* Gives the weapon part that the games put on a tag such as tag_barrel2, or else WM_MOTION_STILL. */
WM_API wm_motion wm_motion_on_tag(const char *tag);
/* Gives what a weapon part's file name adds to the gun's, such as _barrel2. It is empty for any other motion. */
WM_API wm_status wm_motion_file_suffix(wm_motion motion, wm_buffer **suffix, wm_error *err);

enum {
    /* The models hold only the clips, back to back. A row that is not among them is removed or, where rows go by
     * position, shows one frame. Without this flag, every other row and frame stays. */
    WM_PLAN_ONLY_CLIPS = 1
};

typedef struct wm_clip_plan wm_clip_plan;

/* `original` gives the list to edit, and is copied; it may be NULL. `format` is that of the first model. `kind` is
 * usually WM_CLIP_LIST_NONE, which chooses the kind that the engine and the model need. */
WM_API wm_status wm_clip_plan_create(const wm_clips *original, wm_format format, wm_engine engine, wm_clip_list kind,
                                     uint32_t flags, wm_clip_plan **plan, wm_error *err);
WM_API void wm_clip_plan_free(wm_clip_plan *plan);

/* Adds the next model, counting from 0. `path` is its game path, or just its name, and `frame_count` is how many frames
 * it has now. For an MDM, add each of its MDX files. */
WM_API wm_status wm_clip_plan_add_model(wm_clip_plan *plan, const char *path, wm_motion motion, uint32_t frame_count,
                                        wm_error *err);

enum {
    WM_CLIP_REVERSED = 1,
    WM_CLIP_OWN_FRAMES = 2 /* Its frames are not among the model's. They take the place of its row's old ones. */
};

/* Adds the next clip, counting from 0. `row` is as wm_clips_describe gave it, or -1 to go by the name. `first` counts
 * the frames of the model that the list counts. `flags` combines WM_CLIP_ values. */
WM_API wm_status wm_clip_plan_add_clip(wm_clip_plan *plan, const char *name, int32_t row, uint32_t first,
                                       uint32_t frame_count, uint32_t loop, float fps, uint32_t flags, wm_error *err);
/* Sets the other columns of the clip that was added last. `mdx` names its model; NULL or "" means the first. In a
 * group, a clip whose MDX was not added stays in that MDX, and a model that the group does not name gets an animfile
 * block. */
WM_API wm_status wm_clip_plan_set_columns(wm_clip_plan *plan, const char *mdx, int32_t move_speed, int32_t blend,
                                          int32_t priority, uint32_t animated_mask, uint32_t hidden_mask,
                                          wm_error *err);
WM_API wm_status wm_clip_plan_add_copy(wm_clip_plan *plan, const wm_clips *from, uint32_t clip, wm_error *err);

/* With a NULL `file`, everything is planned at its game path. Otherwise `file` is where the first model will be written
 * on disk, and the rest get plain names beside it. A file there that belongs to another model is never replaced: the
 * new one gets another name, with a warning. So finish the plan before writing anything. */
WM_API wm_status wm_clip_plan_finish(wm_clip_plan *plan, const char *file, wm_error *err);

/* A finished plan has one file of text, or several for an animation group. */
WM_API uint32_t wm_clip_plan_file_count(const wm_clip_plan *plan);
WM_API const char *wm_clip_plan_file_path(const wm_clip_plan *plan, uint32_t file);
WM_API wm_status wm_clip_plan_file_text(const wm_clip_plan *plan, uint32_t file, wm_buffer **text, wm_error *err);
WM_API uint32_t wm_clip_plan_warning_count(const wm_clip_plan *plan);
WM_API const char *wm_clip_plan_warning(const wm_clip_plan *plan, uint32_t warning);
/*   {"kind": as wm_clip_list_name gives,    "warnings": [sentences],
 *    "files": [{"path": text, "changed": false if it has the original's bytes}],
 *    "models": [{"path": where to write it,     a model with no runs need not be written
 *                "runs": [{"clip": the clip to take `count` frames from in playing order, or -1,
 *                          "first": for -1, the first of `count` frames that the model has now,    "count": n}]}]} */
WM_API wm_status wm_clip_plan_describe(const wm_clip_plan *plan, wm_buffer **json, wm_error *err);

/* ---- A new player's clips and files ---- */

/* Says which of a rig's own animations each of the game's clips is to play, going by their names. `kind` is
 * WM_CLIP_LIST_WEAPON, or WM_CLIP_LIST_NONE for the engine's player.
 *   [{"name", "row" and "group": as wm_clips_describe gives,
 *     "source": an index into `names`, or -1 for the pose at rest,
 *     "found": "name" | "nearest" | "held",    "play": "whole" | "backwards" | "first" | "last" (a frame),
 *     "loops": bool,    "travels": it needs a move speed,    "optional": the game can do without it,
 *     "is_stance": the player stands in it,    "aims": it shows the weapon held ready}] */
WM_API wm_status wm_match_clips(wm_engine engine, wm_clip_list kind, uint32_t name_count, const char *const *names,
                                wm_buffer **json, wm_error *err);

/* Gives the files of the player `name`, who has these clips, apart from the list that a clip plan writes.
 *   {"path": for wm_mod_create,    "models": [{"section": a wm_player_section, "path": game path, "skin": game path}],
 *    "texts": [{"path": game path, "lines": [text]}]} */
WM_API wm_status wm_player_files(wm_engine engine, const char *name, uint32_t clip_count, const char *const *clip_names,
                                 wm_buffer **json, wm_error *err);

/* ---- Packages: files at their game paths, in a folder or a .pk3 ---- */

WM_API wm_status wm_package_create(wm_package **package, wm_error *err);
WM_API void wm_package_free(wm_package *package);
/* Copies the bytes. Refused: a path that leads out of the folder, one that Windows cannot hold, and one that was
 * already added with other bytes. */
WM_API wm_status wm_package_add(wm_package *package, const char *path, const void *data, size_t size, wm_error *err);
/* `destination` is an archive if it ends in .pk3 or .zip, else a folder. Either is made if need be, and keeps the
 * other files that it holds. Everything is written, or nothing changes. Saves into one archive take turns. */
WM_API wm_status wm_package_save(const wm_package *package, const char *destination, wm_error *err);

/* ---- Images ---- */

/* Says whether the engine shows this image file as an image editor does. WM_ENGINE_ANY asks it of every engine. */
WM_API uint32_t wm_image_is_usable(wm_engine engine, const void *data, size_t size);
/* Gives the nearest width or height that the engine accepts. */
WM_API uint32_t wm_image_side(wm_engine engine, uint32_t pixels);
/* Writes a TGA that every engine reads. Each pixel is red, green, blue and alpha from 0 to 1, as they are to be stored,
 * and the bottom row comes first. */
WM_API wm_status wm_image_write(uint32_t width, uint32_t height, const float *pixels, size_t float_count,
                                wm_buffer **tga, wm_error *err);

/* ---- Mods: a player, weapon or prop with all that it needs ----
 * Create the mod, add whatever was edited under the paths that it has now, finish it, and save its package. The rest is
 * found in the game: other skins, accessories, levels of detail, clip lists, scripts, shaders and images. Levels of
 * detail are made again for an edited model. An image that differs from the base game's gets a new path, so that other
 * models keep theirs. An MDX whose motion is unchanged is never rewritten.
 *
 * The base game is the archives of the game's lowest folder, except those whose names start with _ or z. If it has no
 * others, it is that folder's loose files. After a failed call, free the mod. */

enum {
    WM_MOD_ALL_FILES = 1,          /* Files that the base game has are written too. */
    WM_MOD_LEVELS_OF_DETAIL = 2,   /* Each MD3 and MDC that has none gets _1 and _2. */
    WM_MOD_ALL_FILES_IF_STOCK = 4, /* This is WM_MOD_ALL_FILES if the main model is the base game's own. */
    WM_MOD_IS_NEW = 8, /* The model is not meant to replace one of the base game's, so that gets a warning. */
    /* The player's old skins do not fit, so each becomes a copy of the one that is added. Images that the base game
     * lacks go into the player's own folder. */
    WM_MOD_NEW_MESHES = 16
};

typedef struct wm_mod wm_mod;

/* `path` is a model, a .char, a .weap or a player's folder. A `name`, which may be NULL, makes a separate player or
 * prop, and changes nothing of the original. `game` may be NULL, and must otherwise outlive the mod. */
WM_API wm_status wm_mod_create(const wm_game *game, const char *path, const char *name, wm_engine engine,
                               uint32_t flags, wm_mod **mod, wm_error *err);
WM_API void wm_mod_free(wm_mod *mod);
/* Gives the engine to make images for: the one named, or else the base game's. */
WM_API wm_engine wm_mod_engine(const wm_mod *mod);
/* Gives the game path for a new prop, with any name made safe: models/mapobjects/NAME/NAME.md3. */
WM_API wm_status wm_prop_path(const char *name, wm_buffer **path, wm_error *err);

/* Adds a model or a side file, which hides the game's. */
WM_API wm_status wm_mod_add_file(wm_mod *mod, const char *path, const void *data, size_t size, wm_error *err);

enum { WM_MOD_IMAGE_IS_NEW = 1 }; /* The user brought it in, so it is written even if it lies loose in the base game. */

/* Adds an image file. If `key` is the game path of an image, it takes that one's place wherever the mod uses it.
 * Otherwise `key` only names it to wm_mod_add_material. `path` is its game path, or just a name if it has none. */
WM_API wm_status wm_mod_add_image(wm_mod *mod, const char *key, const char *path, const void *data, size_t size,
                                  uint32_t flags, wm_error *err);

/* With this flag, `shader` is a game's own name, and the material is used only if the game cannot draw that. */
enum { WM_MATERIAL_IS_SPARE = 8 };

/* Says how to draw the surfaces that the added models and skins give `shader`, which may be any stand-in name. The mod
 * puts the image's path in its place, or else that of a new shader called `name`. The three words are those of
 * wm_game_material, and `flags` combines WM_MATERIAL_CLAMP, _ENVIRONMENT, _EMISSIVE and _IS_SPARE. */
WM_API wm_status wm_mod_add_material(wm_mod *mod, const char *shader, const char *name, const char *image_key,
                                     const char *alpha_test, const char *blend, const char *sides, uint32_t flags,
                                     wm_error *err);
/* Gives the material that was added for `shader` a second image, which is added to the first and needs no light. */
WM_API wm_status wm_mod_add_glow(wm_mod *mod, const char *shader, const char *image_key, wm_error *err);

/* Quake 3 refuses a player that has no icon. Without one from the editor, the mod makes a grey one and warns. */
WM_API uint32_t wm_mod_lacks_icon(const wm_mod *mod);
WM_API wm_status wm_mod_set_icon(wm_mod *mod, const void *tga, size_t size, wm_error *err);

/* Writes the added skins of an RTCW or Quake 3 player as the new skin `skin`, and leaves the player's other skins
 * alone. The game shows it after `model PLAYER/SKIN`. */
WM_API wm_status wm_mod_set_skin(wm_mod *mod, const char *skin, wm_error *err);
/* Multiplies every position in the mod's models. A prop is more exact if it is scaled before it is encoded. */
WM_API void wm_mod_set_scale(wm_mod *mod, float scale);

/* `destination` is the .pk3 or folder that the mod will be saved to, or NULL if that is not known. Nothing is written.
 */
WM_API wm_status wm_mod_finish(wm_mod *mod, const char *destination, wm_error *err);

/*   {"kind": "player" | "weapon" | "prop",    "name": text,    "warnings": [sentences],
 *    "path": the new game path of its main model, .char or .weap,    "model": that of its main model,
 *    "base_folder": the base game's folder on disk, for wm_mod_check, or null,
 *    "files": [{"path": game path, "size": bytes, "why": such as "a skin", "written": false if the base game has it}]}
 */
WM_API wm_status wm_mod_describe(const wm_mod *mod, wm_buffer **json, wm_error *err);
/* Gives the files to write, for wm_package_save. A mod that has none is refused. */
WM_API wm_status wm_mod_package(const wm_mod *mod, wm_package **package, wm_error *err);

/* ---- New weapons: one rig, cut into the models of a first-person weapon ----
 * Sample the whole rig into one export, with the player's eye at the origin and its clips back to back. Create the
 * weapon, give it the rig, its parts and its clips, and finish it. Its files are then ready for wm_mod_add_file.
 *
 * What moves with the rig's tag_weapon is the gun, and a mesh with "flash" in its name is the flash. Any other piece
 * that keeps its shape on a carrier becomes a part of one frame, and what bends becomes an animated part. The gun has
 * the rig's other tags. After a failed call, free the weapon. */

typedef struct wm_weapon wm_weapon;

/* `like` is the weapon to replace: its name, its .weap, or any of its models. WM_ENGINE_ANY takes the game's engine.
 * `game` must outlive the weapon. */
WM_API wm_status wm_weapon_create(const wm_game *game, const char *like, wm_engine engine, wm_weapon **weapon,
                                  wm_error *err);
WM_API void wm_weapon_free(wm_weapon *weapon);

/* Carriers are the bones and objects that pieces may move with. `places` has a transform for each of them in each of
 * the rig's frames. `rig` must last until the weapon is finished. */
WM_API wm_status wm_weapon_set_rig(wm_weapon *weapon, const wm_export *rig, uint32_t carrier_count,
                                   const char *const *names, const float *places, size_t float_count, wm_error *err);

enum {
    WM_PART_CHOSEN = -1, /* the triangles that wm_weapon_choose_triangles gives it */
    WM_PART_BENDS = -2   /* all the pieces that bend */
};

/* Names a part, so that clips can hide or hold it. `part` is from 0 to 11, and need not be the game's number for it.
 * `carrier` is the one whose pieces it has, or a WM_PART_ value. */
WM_API wm_status wm_weapon_set_part(wm_weapon *weapon, uint32_t part, const char *label, int32_t carrier,
                                    wm_error *err);
/* Takes a part for each triangle of a mesh, or -1. Set the parts first. */
WM_API wm_status wm_weapon_choose_triangles(wm_weapon *weapon, uint32_t mesh, uint32_t triangle_count,
                                            const int32_t *parts, wm_error *err);
/* `name` is that of a row of weapon.cfg, and `first` counts the rig's frames. Each mask has a bit for each part. A row
 * that is not set holds the first frame of IDLE1. Quake 3 plays ATTACK1, DROP and RAISE, in frames of its own. */
WM_API wm_status wm_weapon_set_clip(wm_weapon *weapon, const char *name, uint32_t first, uint32_t frame_count,
                                    uint32_t loop, float fps, uint32_t animated_parts, uint32_t hidden_parts,
                                    wm_error *err);

enum {
    WM_WEAPON_SURVEY = 1, /* This only finds the gun, its tags and its parts, and writes no files. */
    WM_WEAPON_PLACE = 2   /* A survey also finds a placement, for a rig of any units and facing. */
};

WM_API wm_status wm_weapon_finish(wm_weapon *weapon, uint32_t flags, wm_error *err);

/*   {"name": the replaced weapon's,    "path": its .weap or its model, for wm_mod_create,    "engine": name,
 *    "has_masks": false for Quake 3,    "part_tags": [the tag of each part that the game draws plainly],
 *    "looping_clips": [the rows that the replaced weapon repeats],
 *    "files": [game paths],    "warnings": [sentences],
 *   and once it is finished:
 *    "placement": the transform that takes the rig before the eye,
 *    "tags": {"tag_weapon", "tag_flash" and "tag_brass": the usual transform in the idle pose, after the placement},
 *    "gun_carrier": a survey's choice,
 *    "parts": [{"name": text, "part": as it was set, or -1, "carrier": a number, or WM_PART_BENDS}]} */
WM_API wm_status wm_weapon_describe(const wm_weapon *weapon, wm_buffer **json, wm_error *err);
/* `file` counts the "files" of wm_weapon_describe. */
WM_API wm_status wm_weapon_file_bytes(const wm_weapon *weapon, uint32_t file, wm_buffer **bytes, wm_error *err);

/* ---- Trials: showing a mod in the user's own game ----
 * The library writes the files and reads the log. The caller starts the game, and stops it after an error. */

/* Tells the engine from the name of a game's program or, if it is a script, from its text. Gives WM_ENGINE_ANY if that
 * is not clear. */
WM_API wm_engine wm_engine_of_program(const char *program);

enum { WM_TRIAL_QUITS = 1 }; /* The game takes a picture, and quits. */

/* Writes a finished mod, a plain room and a console script into the empty `folder`, which becomes the game's home
 * folder. Both paths are absolute. `skin` and `head_skin` choose a player's, and may be NULL.
 *   {"arguments": [for the program],    "picture": where the TGA will be,    "warnings": [sentences]} */
WM_API wm_status wm_trial_prepare(const wm_mod *mod, const char *program, const char *folder, const char *skin,
                                  const char *head_skin, uint32_t flags, wm_buffer **json, wm_error *err);
/* `log` is all that the game has printed so far, or a .log file that it keeps below the trial's folder.
 *   {"shown": true once the mod is in view,    "error": the game's line, or null,    "last_line": text} */
WM_API wm_status wm_trial_read_log(const char *log, size_t size, wm_buffer **json, wm_error *err);

/* ---- Describing ---- */

/* Gives one JSON object: the format, counts, bounds, surfaces, tags, bones and warnings. docs/command.md lists the
 * fields. */
WM_API wm_status wm_model_describe(const wm_model *model, wm_buffer **json, wm_error *err);
/* Gives the same for a model that was loaded from the game path `path`, with these fields too:
 *   {"skin": the game path of its default skin, or null,
 *    "textures": [{"surface": name, "shader": what the game draws it with, or null, "image": game path, or null}],
 *    "files": [{"path": game path, "role": text, "found": bool}]}     all that its character or weapon needs */
WM_API wm_status wm_game_describe_model(wm_game *game, const char *path, const wm_model *model, wm_buffer **json,
                                        wm_error *err);

/* ---- Findings: what a comparison or a check has to say ---- */

typedef struct wm_findings wm_findings;

typedef uint32_t wm_severity;
enum { WM_SEVERITY_WARNING = 1, WM_SEVERITY_ERROR = 2 };

WM_API uint32_t wm_findings_count(const wm_findings *findings);
WM_API wm_severity wm_finding_severity(const wm_findings *findings, uint32_t finding);
/* Gives a name for programs, such as "surface-vertices", that later releases keep. */
WM_API const char *wm_finding_rule(const wm_findings *findings, uint32_t finding);
WM_API const char *wm_finding_message(const wm_findings *findings, uint32_t finding);
/* {"file": `path`, "errors": n, "warnings": n, "findings": [{"severity", "rule", "message"}]}. `path` may be NULL. */
WM_API wm_status wm_findings_json(const wm_findings *findings, const char *path, wm_buffer **json, wm_error *err);
/* Makes one error under the rule "unreadable", so that a file that would not load can be reported like the rest. */
WM_API wm_status wm_findings_of_failure(const wm_error *failure, wm_findings **findings, wm_error *err);
WM_API void wm_findings_free(wm_findings *findings);

/* ---- Comparing ---- */

enum {
    WM_MEASURE_POSITION = 0,     /* units, along any axis */
    WM_MEASURE_NORMAL = 1,       /* degrees */
    WM_MEASURE_UV = 2,           /* along either axis */
    WM_MEASURE_TAG_POSITION = 3, /* units, along any axis; of bones, if a model is an MDX */
    WM_MEASURE_TAG_ANGLE = 4,    /* degrees, of any axis; the same */
    WM_MEASURE_COUNT = 5
};

/* Compares the corners of triangles in every frame, however each model orders, splits and stores them, and tags by
 * name. A negative `tolerance` means the coarser format's. Any other is in units, for positions and tags; if it is
 * above the default, the tolerances for angles and UVs grow in proportion, and if it is 0 they are 0 too.
 * `largest` and `tolerances`, either of which may be NULL, receive up to `measure_count` values in the order above.
 * The models are the same if no finding is an error. */
WM_API wm_status wm_model_compare(const wm_model *a, const wm_model *b, float tolerance, float *largest,
                                  float *tolerances, size_t measure_count, wm_findings **findings, wm_error *err);

/* ---- Checking ---- */

enum { WM_CHECK_TEXTURES = 1 }; /* for a `game` that holds all of the game's data */

/* Lists what would go wrong in `engine`, each with why and what to do; docs/checks.md has the rules. WM_ENGINE_ANY
 * stands for the engines that the model's format is made for: what fails in only some of them is a warning.
 * With a `game`, the files around the game path `path` are checked too: other levels of detail, skins and clip lists.
 * `game` may be NULL, and `path` too if `game` is. `flags` combines WM_CHECK_ values. */
WM_API wm_status wm_model_check(const wm_model *model, wm_engine engine, wm_game *game, const char *path,
                                uint32_t flags, wm_findings **findings, wm_error *err);

/* Judges the players, weapons and props of a mod whole, as `engine` would load them on top of the base game. `mod` is a
 * .pk3 or a folder, which may be a whole game. `game_folder` may be NULL. There is an error if the game would refuse
 * the mod, and none if it would play it. */
WM_API wm_status wm_mod_check(const char *mod, const char *game_folder, wm_engine engine, wm_findings **findings,
                              wm_error *err);
/* Gives the game path of the file that a finding of wm_mod_check is about, or "" if it is about the whole mod. */
WM_API const char *wm_finding_file(const wm_findings *findings, uint32_t finding);

/* Lists what a mod holds. The arguments are those of wm_mod_check.
 *   {"players", "weapons" and "props": [{"name": text, "path": a game path to pass to wm_game_assemble}],
 *    "models": [the game path of each model that the mod supplies]} */
WM_API wm_status wm_mod_contents(const char *mod, const char *game_folder, wm_engine engine, wm_buffer **json,
                                 wm_error *err);

#ifdef __cplusplus
}
#endif

#endif
