/* Each format has a reader and a writer, and docs/formats.md has the layouts. A writer returns the file's size, and
 * only measures when `out` is NULL. */
#ifndef WM_FORMATS_H
#define WM_FORMATS_H

#include "formats/blocks.h"

enum {
    WM_MD3_VERSION = 15,
    WM_MDC_VERSION = 2,
    WM_MDS_VERSION = 4,
    WM_MDM_VERSION = 3,
    WM_MDX_VERSION = 2,
    WM_TAG_VERSION = 1
};

/* Recognises the reader's bytes, and reads them into a new model. The caller frees that, even after a failure. */
wm_status wm_parse_model(wm_reader *reader);
/* Writes a model with its blocks end to end. */
wm_status wm_pack_model(const wm_model *model, wm_format format, wm_buffer **bytes, wm_error *err);

void wm_md3_read(wm_reader *reader);
void wm_mdc_read(wm_reader *reader);
void wm_mds_read(wm_reader *reader);
void wm_mdm_read(wm_reader *reader);
void wm_mdx_read(wm_reader *reader);
void wm_tag_file_read(wm_reader *reader);

size_t wm_md3_write(const wm_model *model, uint8_t *out);
size_t wm_mdc_write(const wm_model *model, uint8_t *out);
size_t wm_mds_write(const wm_model *model, uint8_t *out);
size_t wm_mdm_write(const wm_model *model, uint8_t *out);
size_t wm_mdx_write(const wm_model *model, uint8_t *out);
size_t wm_tag_file_write(const wm_model *model, uint8_t *out);

#endif
