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
 *            appears as \xNN; the file keeps the real byte.
 * Indices    A getter given an index out of range returns 0 or "".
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

#define WM_VERSION "1.0.0"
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
    WM_ERR_LIMIT = 6,        /* past one of the WM_MAX_ limits */
    WM_ERR_DOES_NOT_FIT = 7, /* the format cannot hold what it was given */
    WM_ERR_ARGUMENT = 8
};

typedef struct wm_error {
    wm_status status;
    char message[1020]; /* one sentence for the user, safe to print */
} wm_error;

/* All far above any real file. They bound the time and memory that a hostile one can cost. */
#define WM_MAX_FILE_SIZE (1u << 27)     /* bytes, read or written */
#define WM_MAX_VERTEX_FRAMES (1u << 24) /* vertices x frames of an MD3 or MDC */
#define WM_MAX_WEIGHT_FRAMES (1u << 28) /* weights x frames of a skeletal model */
#define WM_MAX_TAG_FRAMES (1u << 20)    /* tags x frames */
#define WM_MAX_FRAMES 32767u
#define WM_MAX_SURFACES 4096u
#define WM_MAX_TAGS 4096u
#define WM_MAX_BONES 1024u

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
/* The format that the extension of `path` names, or WM_FORMAT_NONE. */
WM_API wm_format wm_format_of_path(const char *path);

typedef uint32_t wm_engine;
enum {
    WM_ENGINE_ANY = 0, /* new geometry is split to fit every engine; surfaces that came from a file stay whole */
    WM_ENGINE_Q3 = 1,
    WM_ENGINE_RTCW_SP = 2,
    WM_ENGINE_RTCW_MP = 3,
    WM_ENGINE_ET = 4,
    WM_ENGINE_ETLEGACY = 5
};
WM_API const char *wm_engine_name(wm_engine engine);
WM_API wm_engine wm_engine_named(const char *name);
/* The most that the engine draws in one surface. */
WM_API uint32_t wm_engine_max_vertices(wm_engine engine);
WM_API uint32_t wm_engine_max_triangles(wm_engine engine);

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

/* The bytes, followed by a NUL that the size does not count. */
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

/* An MDM has no frames until it is given the skeleton of an MDX, which is copied. */
WM_API wm_status wm_model_set_skeleton(wm_model *mdm, const wm_model *mdx, wm_error *err);

/* Both write the model's own format; see wm_model_convert. A file is replaced whole or not at all. An MDM that has
 * a skeleton is saved without it: wm_model_save_with_skeleton writes both files, or neither. */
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

/* What was odd about the file, or was lost in making this model: one sentence each. */
WM_API uint32_t wm_model_warning_count(const wm_model *model);
WM_API const char *wm_model_warning(const wm_model *model, uint32_t warning);

WM_API const char *wm_surface_name(const wm_model *model, uint32_t surface);
WM_API const char *wm_surface_shader(const wm_model *model, uint32_t surface); /* the first, or "" */
WM_API uint32_t wm_surface_vertex_count(const wm_model *model, uint32_t surface);
WM_API uint32_t wm_surface_triangle_count(const wm_model *model, uint32_t surface);
/* 3 indices a triangle, clockwise seen from outside. */
WM_API wm_status wm_surface_triangles(const wm_model *model, uint32_t surface, uint32_t *indices, size_t index_count,
                                      wm_error *err);
/* 2 floats a vertex; (0, 0) is the image's top left. */
WM_API wm_status wm_surface_uvs(const wm_model *model, uint32_t surface, float *uvs, size_t uv_count, wm_error *err);

WM_API const char *wm_tag_name(const wm_model *model, uint32_t tag);
WM_API const char *wm_bone_name(const wm_model *model, uint32_t bone);
WM_API int32_t wm_bone_parent(const wm_model *model, uint32_t bone); /* -1 for a root, or no such bone */

/* ---- Frames, as the game draws them ----
 * Each call fills `frame_count` frames from `first_frame` on, one after another, in model space. */

/* 3 floats a vertex, surfaces joined in order. Either output may be NULL; `float_count` is the capacity of each. */
WM_API wm_status wm_model_vertices(const wm_model *model, uint32_t first_frame, uint32_t frame_count, float *positions,
                                   float *normals, size_t float_count, wm_error *err);
/* A transform for each tag, or each bone. */
WM_API wm_status wm_model_tags(const wm_model *model, uint32_t first_frame, uint32_t frame_count, float *transforms,
                               size_t float_count, wm_error *err);
WM_API wm_status wm_model_bones(const wm_model *model, uint32_t first_frame, uint32_t frame_count, float *transforms,
                                size_t float_count, wm_error *err);

/* ---- Converting ---- */

/* Makes a new model in `format`, with surfaces split to fit `engine`. `frames` lists the frames to keep, in any order;
 * NULL keeps them all. A pair of formats that makes no sense is refused with the reason. */
WM_API wm_status wm_model_convert(const wm_model *model, wm_format format, wm_engine engine, wm_mdc_mode mdc_mode,
                                  const uint32_t *frames, uint32_t frame_count, wm_model **converted, wm_error *err);

/* For a model made by converting or exporting: how far, along any axis, encoding moved a vertex. */
WM_API float wm_model_encoding_error(const wm_model *model);
/* The bytes that the model would take as an MD3, to measure compression against. */
WM_API uint64_t wm_model_size_as_md3(const wm_model *model);

/* ---- Importing: a model as an editor holds it ----
 * Here and in exporting, triangles are counter-clockwise, UVs and normals belong to corners (3 a triangle), and UV
 * (0, 0) is the image's bottom left. The rest pose is frame 0, or a skeletal model's recovered bind pose. */

typedef struct wm_import wm_import;

/* `weld` joins the vertices of a surface that never part. `model` must outlive the import. */
WM_API wm_status wm_import_create(const wm_model *model, uint32_t weld, wm_import **import, wm_error *err);
WM_API void wm_import_free(wm_import *import);

/* Vertices keep the file's order. A triangle that repeats a vertex, or another triangle, gets three of its own at the
 * end, because editors cannot hold it otherwise. */
WM_API uint32_t wm_import_vertex_count(const wm_import *import, uint32_t surface);

/* The surface in the rest pose. For each vertex: a mark, for the editor to keep and hand to wm_export_add_mesh, and 3
 * floats of position. For each corner: its vertex, 2 floats of UV and 3 of normal. The counts must be exact. */
WM_API wm_status wm_import_mesh(const wm_import *import, uint32_t surface, uint32_t vertex_count, int32_t *marks,
                                float *positions, uint32_t corner_count, uint32_t *corner_vertices, float *corner_uvs,
                                float *corner_normals, wm_error *err);

/* 3 floats a vertex in each frame. */
WM_API wm_status wm_import_positions(const wm_import *import, uint32_t surface, uint32_t first_frame,
                                     uint32_t frame_count, float *positions, size_t float_count, wm_error *err);

/* 7 curves a tag, each with a value a frame: location x, y, z and the nearest rotation as a quaternion w, x, y, z. */
WM_API wm_status wm_import_tag_curves(const wm_import *import, float *curves, size_t float_count, wm_error *err);

/* Takes a reshaping of one frame of an imported MD3 or MDC to every frame, turning with the surface. The edited mesh
 * has a mark for each vertex and 2 vertices for each edge; `positions` holds it in every frame, and is changed in
 * place. `frame` names the frame that was likely edited, and receives the one that was. */
WM_API wm_status wm_import_carry_edit(const wm_import *import, uint32_t vertex_count, const int32_t *marks,
                                      uint32_t edge_count, const uint32_t *edges, float *positions, size_t float_count,
                                      uint32_t *frame, uint32_t *carried_count, wm_error *err);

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

/* 3 floats a vertex and 3 a corner, in the mesh's own space. `transform` takes them to model space; NULL is none.
 * The counts must be those that the mesh was added with. */
WM_API wm_status wm_export_sample_mesh(wm_export *exporting, uint32_t mesh, const float *transform,
                                       uint32_t vertex_count, const float *positions, uint32_t corner_count,
                                       const float *corner_normals, wm_error *err);

/* A transform for each tag. */
WM_API wm_status wm_export_sample_tags(wm_export *exporting, const float *transforms, size_t float_count,
                                       wm_error *err);

/* An editor derives normals in its own way, so only the editor can show that they were not edited. After sampling a
 * mesh, for each source surface that it uses: import that surface again, move its vertices to the reference positions
 * (3 floats each), and hand back the corner normals that the editor derives. Once is enough, unless something animates
 * the normals alone. Without this, the sampled normals are exported. */
WM_API uint32_t wm_export_uses_surface(const wm_export *exporting, uint32_t mesh, uint32_t surface);
WM_API wm_status wm_export_reference_positions(const wm_export *exporting, uint32_t mesh, uint32_t surface,
                                               float *positions, size_t float_count, wm_error *err);
WM_API wm_status wm_export_reference_normals(wm_export *exporting, uint32_t mesh, uint32_t surface,
                                             const float *corner_normals, size_t float_count, wm_error *err);

enum { WM_EXPORT_ONE_FRAME_IF_STILL = 1 };

/* Makes an MD3, MDC or TAG model of the samples. `flags` combines WM_EXPORT_ values. */
WM_API wm_status wm_export_finish(const wm_export *exporting, wm_format format, wm_engine engine, wm_mdc_mode mdc_mode,
                                  uint32_t flags, wm_model **model, wm_error *err);

#ifdef __cplusplus
}
#endif

#endif
