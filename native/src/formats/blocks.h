/* Every format is headers that point at blocks. This is the one gate between the numbers in a file and pointers. */
#ifndef WM_BLOCKS_H
#define WM_BLOCKS_H

#include "model/model.h"

/* Says where one header or block is in a file. */
typedef struct wm_span {
    size_t start, size;
} wm_span;

/* After a failure every call does nothing, so a reader checks `status` only before it uses what it has read. */
typedef struct wm_reader {
    const uint8_t *data;
    size_t size;
    uint64_t claimed_size; /* This adds up all the headers and blocks so far. */
    wm_span *spans;        /* Each of those has a span, in the order of reading. The model owns them. */
    size_t span_count;
    wm_model *model;
    wm_status status;
    wm_error *err;
} wm_reader;

/* A section is a header being read. It says where its offsets count from, and where to note its layout. */
typedef struct wm_section {
    size_t start;
    wm_layout *layout;
    const char *kind, *name; /* The kind is "surface" or "tag", or NULL for the file's own header. */
} wm_section;

void wm_reader_fail(wm_reader *reader, const char *format, ...) WM_PRINTF(2);
/* Takes on the result of a call that was given `reader->err`. Returns true if all is still well. */
bool wm_reader_adopt(wm_reader *reader, wm_status status);
/* Runs one of the model's checks, unless reading has already failed. Returns true if all is still well. */
bool wm_reader_require(wm_reader *reader, wm_status (*check)(const wm_model *, wm_error *));
void *wm_reader_allocate(wm_reader *reader, size_t count, size_t item_size);
/* Returns the end of the last byte that any header or block uses. */
size_t wm_reader_reach(const wm_reader *reader);
/* The game's loops take a negative count for none, so this returns 0 for one, with a warning. */
uint32_t wm_read_optional_count(wm_reader *reader, int32_t count, const char *what);

bool wm_read_header(wm_reader *reader, size_t start, void *header, size_t size, const char *what);
/* Returns the start of block number `block`, or NULL. The bytes are not aligned. */
const uint8_t *wm_find_block(wm_reader *reader, wm_section section, int block, int32_t offset, int64_t count,
                             size_t item_size, const char *what);
/* Adds bytes to the block that was found last. The caller has checked that the file holds them. */
void wm_extend_block(wm_reader *reader, size_t size);
/* Returns true if the file holds such a block. */
bool wm_block_fits(const wm_reader *reader, wm_section section, int32_t offset, int64_t count, size_t item_size);
/* Finds a block, and copies it into the model. */
void *wm_read_block(wm_reader *reader, wm_section section, int block, int32_t offset, int64_t count, size_t item_size,
                    const char *what);
/* Reads a chain of `count` headers. `read_link` reads one, and returns the distance to the next. */
void wm_read_chain(wm_reader *reader, wm_section file, int block, int32_t offset, uint32_t count, const char *what,
                   int32_t (*read_link)(wm_reader *reader, size_t start, uint32_t index));

/* This is a block being written. One without `data` is for the writer to fill. */
typedef struct wm_block {
    int32_t *offset;
    size_t size;
    const void *data;
} wm_block;

/* Lays blocks out after a header, in the order of `layout`, and sets their offsets. Returns the size of the whole. */
size_t wm_place_blocks(const wm_layout *layout, size_t header_size, const wm_block *blocks, size_t count);
/* Copies a header and its placed blocks to `out`. */
void wm_write_blocks(uint8_t *out, const void *header, size_t header_size, const wm_block *blocks, size_t count);
/* Returns where a placed block goes. An empty one may have kept any offset, so that is never followed. */
static inline uint8_t *wm_block_start(uint8_t *out, wm_block block)
{
    return block.size > 0 ? out + *block.offset : out;
}

#endif
