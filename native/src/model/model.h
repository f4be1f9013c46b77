/* This is the one model that every reader fills and every writer takes. Values are kept as stored and decoded on
 * request. Fields that a format lacks are zero or NULL. */
#ifndef WM_MODEL_H
#define WM_MODEL_H

#include "base/arena.h"
#include "base/error.h"
#include "model/normals.h"
#include "model/vocabulary.h"

#define WM_NONE UINT32_MAX
/* No real coordinate comes near this, and sums of products of such numbers stay finite. */
#define WM_LARGEST_VALUE 1e7f

enum { WM_MAX_BLOCKS = 7, WM_MDC_SURFACE_IDENT = 7, WM_MDS_SURFACE_IDENT = 8, WM_MDM_SURFACE_IDENT = 9 };
enum { WM_BONE_IS_TAG = 1, WM_GAME_MAX_BONES = 128 };

/* A layout says where the blocks after a header lay in the file. All zero stands for the usual order. */
typedef struct wm_layout {
    int32_t offsets[WM_MAX_BLOCKS];
    bool empty[WM_MAX_BLOCKS];
    int32_t end;
} wm_layout;

/* An original is a whole file that its model alone would not give back: see formats/original.h. Most models have
 * none. */
typedef struct wm_original {
    const uint8_t *bytes;
    size_t size;
} wm_original;

typedef struct wm_shader {
    wm_name name;
    int32_t index; /* The game does not use this. */
} wm_shader;

typedef struct wm_weighted_vertex {
    wm_vec3 normal; /* This is in the space of the first weight's bone, and may be non-finite. */
    uint32_t first_weight, weight_count;
    int32_t fixed_parent; /* This and the next are unused by the game. */
    float fixed_distance;
} wm_weighted_vertex;

typedef struct wm_surface {
    wm_name name;
    int32_t ident, flags;
    uint32_t shader_count, vertex_count, triangle_count; /* A skeletal surface has exactly one shader. */
    wm_shader *shaders;
    uint32_t *triangles;
    wm_uv *uvs; /* These may be non-finite: see wm_decode_uv. */
    wm_layout layout;

    /* In MD3 and MDC, `bases` and `deltas` hold records of vertex_count each. In MD3, frame f is base f. */
    uint32_t base_count, delta_count;
    wm_packed_vertex *bases;
    wm_delta *deltas;
    int16_t *base_of_frame, *delta_of_frame; /* Only MDC has these: see wm_frame_base and wm_frame_delta. */
    int32_t frame_count_error;               /* This is the count that an MD3's surface claims, less the model's. */

    /* The rest is for MDS and MDM. */
    wm_weighted_vertex *weighted;
    uint32_t weight_count, reference_count;
    wm_weight *weights;
    uint32_t *references; /* The game evaluates these bones for the surface. */
    int32_t min_lod;
    uint32_t *collapse_map; /* Entries may be out of range. */
    uint32_t header_error;  /* This is 0 when the stored way back to the file's header is right. */
} wm_surface;

typedef struct wm_frame {
    wm_bounds bounds;
    char name[16]; /* Only MD3 and MDC have this. */
    wm_vec3 root;  /* In a skeletal model, the root bone is here. */
} wm_frame;

typedef struct wm_tag {
    wm_name name;
    uint32_t bone;      /* Only a skeletal model has this. */
    float torso_weight; /* Only MDS has this, and the game does not use it. */
    /* The rest is for MDM. */
    wm_transform local;
    uint32_t reference_count;
    uint32_t *references;
    wm_layout layout;
} wm_tag;

typedef struct wm_bone {
    wm_name name;
    int32_t parent; /* This is negative for a root. */
    float torso_weight, parent_distance;
    int32_t flags;
} wm_bone;

typedef struct wm_skeleton {
    uint32_t bone_count;
    wm_bone *bones;
    uint32_t *parents_first; /* This lists every bone, each after its parent: see wm_skeleton_order. */
    wm_pose *poses;          /* Each frame has bone_count of these. */
    uint32_t torso_parent;
    wm_name mdx_name; /* From here on, the fields are an MDX's, which an MDM carries along with its own. */
    wm_layout mdx_layout;
    wm_original mdx_original;
} wm_skeleton;

struct wm_model {
    wm_arena arena; /* This owns every array below. */
    wm_format format;
    wm_name name;
    int32_t flags, skin_count; /* Only MD3 and MDC have these, and the game does not use them. */
    char tag_file_ident[4];
    float lod_scale, lod_bias;
    wm_layout layout;
    wm_original original;

    uint32_t frame_count, surface_count, tag_count; /* Only an MDM without a skeleton has no frames. */
    wm_frame *frames;
    wm_surface *surfaces;
    wm_tag *tags;
    wm_md3_tag *md3_tags; /* MD3 and TAG have tag_count of these a frame. They may be non-finite. */
    wm_mdc_tag *mdc_tags; /* MDC has tag_count of these a frame. */
    wm_skeleton skeleton;

    float encoding_error;
    bool has_foreign_skeleton; /* This is set for an MDM whose MDX seems to be another model's. */
    wm_warnings warnings;
    wm_normal_tables normal_tables;
};

static inline const wm_packed_vertex *wm_frame_base(const wm_surface *surface, uint32_t frame)
{
    size_t base = surface->base_of_frame ? (size_t)surface->base_of_frame[frame] : frame;
    return surface->bases + base * surface->vertex_count;
}

/* Returns NULL when the frame is its base alone. */
static inline const wm_delta *wm_frame_delta(const wm_surface *surface, uint32_t frame)
{
    if (surface->delta_count == 0 || surface->delta_of_frame[frame] < 0)
        return NULL;
    return surface->deltas + (size_t)surface->delta_of_frame[frame] * surface->vertex_count;
}

/* The game looks a tag up by name in each frame of an MD3, so frames need not list them in one order. */
wm_md3_tag *wm_find_md3_tag(const wm_model *model, uint32_t tag, uint32_t frame);

wm_status wm_model_create(wm_format format, wm_model **model, wm_error *err);
/* Ends a function that makes a model: hands it over on success, frees it on failure, and returns `status`. */
wm_status wm_model_deliver(wm_status status, wm_model *made, wm_model **model);

/* Lets a model be laid out as the file of `from` was, if both have one format. Its arena says whether that failed. */
void wm_model_inherit_layout(wm_model *model, const wm_model *from);

/* Checks the counts against the limits in wolfmodel.h. It needs only the counts, so call it before allocating frames.
 */
wm_status wm_model_require_limits(const wm_model *model, wm_error *err);
/* Checks a range that a caller of the public interface passed. */
wm_status wm_model_require_frames(const wm_model *model, uint32_t first, uint32_t count, wm_error *err);
/* This also checks that the format has frame names. */
wm_status wm_model_require_named_frames(const wm_model *model, uint32_t first, uint32_t count, wm_error *err);
wm_status wm_model_require_surface(const wm_model *model, uint32_t surface, wm_error *err);
/* Checks that every bone that a weight, tag or bone list names is below `bone_count`. */
wm_status wm_model_require_bones(const wm_model *model, uint32_t bone_count, wm_error *err);

/* Fills parents_first, or says which bone has no path to a root. */
wm_status wm_skeleton_order(wm_skeleton *skeleton, wm_arena *arena, wm_error *err);

/* These make deep copies in `arena`, which says whether they failed. A surface's MD3 or MDC frames are left out. */
wm_original wm_original_copy(wm_original original, wm_arena *arena);
wm_surface wm_surface_copy_without_frames(const wm_surface *surface, wm_arena *arena);
wm_skeleton wm_skeleton_copy(const wm_skeleton *skeleton, uint32_t frame_count, wm_arena *arena);

#endif
