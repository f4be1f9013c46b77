/* Reads and writes the blocks that several formats share. */
#ifndef WM_SHARED_BLOCKS_H
#define WM_SHARED_BLOCKS_H

#include "formats/blocks.h"

enum { WM_MD3_FRAME_SIZE = 56, WM_SHADER_SIZE = 68, WM_TRIANGLE_SIZE = 12, WM_BONE_SIZE = 80 };

/* Takes a header's counts, checks them, and allocates the model's frames, surfaces and tags. */
bool wm_read_counts(wm_reader *reader, int32_t frame_count, int32_t surface_count, int32_t tag_count);
void wm_read_triangles(wm_reader *reader, wm_section section, int block, int32_t offset, wm_surface *surface);

/* Returns the size of all surfaces. It writes them too, unless `file` is NULL. */
size_t wm_write_surfaces(const wm_model *model, uint8_t *file, int32_t offset,
                         size_t (*write_one)(const wm_model *, const wm_surface *, uint8_t *file, size_t start));

/* These serve MD3, MDC and TAG. */
void wm_read_md3_frames(wm_reader *reader, wm_section file, int block, int32_t offset);
void wm_write_md3_frames(const wm_model *model, uint8_t *out);
void wm_read_md3_tags(wm_reader *reader, wm_section file, int block, int32_t offset);
void wm_read_shaders(wm_reader *reader, wm_section section, int block, int32_t offset, wm_surface *surface);
void wm_write_shaders(const wm_surface *surface, uint8_t *out);

/* These serve MDS and MDX, where the frames are block 0 and the bones are block 1. */
void wm_read_skeleton(wm_reader *reader, wm_section file, int32_t frames_offset, int32_t bones_offset);
size_t wm_skeletal_frames_size(const wm_model *model);
void wm_write_skeleton(const wm_model *model, uint8_t *frames_out, uint8_t *bones_out);

/* MDS and MDM pass these to wm_read_chain and wm_write_surfaces. */
int32_t wm_read_weighted_surface(wm_reader *reader, size_t start, uint32_t index);
size_t wm_write_weighted_surface(const wm_model *model, const wm_surface *surface, uint8_t *file, size_t start);

#endif
