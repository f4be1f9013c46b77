#include "formats/blocks.h"

#include <stdio.h>
#include <string.h>

#define ADVICE "; the file is cut short or damaged, so get a fresh copy"
#define SHARING_ALLOWANCE (1u << 24) /* Blocks that share bytes may add up to this much more than the file. */

void wm_reader_fail(wm_reader *reader, const char *format, ...)
{
    if (reader->status != WM_OK)
        return;
    wm_error found;
    va_list arguments;
    va_start(arguments, format);
    wm_fail_with(&found, WM_ERR_DAMAGED, format, arguments);
    va_end(arguments);
    reader->status = wm_fail(reader->err, WM_ERR_DAMAGED, "%s" ADVICE, found.message);
}

bool wm_reader_adopt(wm_reader *reader, wm_status status)
{
    if (status == WM_ERR_DAMAGED && reader->err)
        wm_reader_fail(reader, "%s", reader->err->message);
    reader->status = status;
    return status == WM_OK;
}

bool wm_reader_require(wm_reader *reader, wm_status (*check)(const wm_model *, wm_error *))
{
    return reader->status == WM_OK && wm_reader_adopt(reader, check(reader->model, reader->err));
}

void *wm_reader_allocate(wm_reader *reader, size_t count, size_t item_size)
{
    if (reader->status != WM_OK)
        return NULL;
    void *items = wm_arena_allocate(&reader->model->arena, count, item_size);
    if (!items)
        reader->status = wm_out_of_memory(reader->err);
    return items;
}

size_t wm_reader_reach(const wm_reader *reader)
{
    size_t reach = 0;
    for (const wm_span *span = reader->spans; span < reader->spans + reader->span_count; span++)
        if (span->start + span->size > reach)
            reach = span->start + span->size;
    return reach;
}

uint32_t wm_read_optional_count(wm_reader *reader, int32_t count, const char *what)
{
    if (count >= 0)
        return (uint32_t)count;
    wm_warn(&reader->model->warnings, "a header gives %d %s, which the game reads as none", count, what);
    return 0;
}

/* Dividing keeps this free of overflow. */
static bool file_holds(const wm_reader *reader, int64_t start, int64_t count, size_t item_size)
{
    return start >= 0 && count >= 0 && (uint64_t)start <= reader->size &&
           (uint64_t)count <= (reader->size - (size_t)start) / item_size;
}

bool wm_block_fits(const wm_reader *reader, wm_section section, int32_t offset, int64_t count, size_t item_size)
{
    return count == 0 || file_holds(reader, (int64_t)section.start + offset, count, item_size);
}

/* Blocks may share bytes, but a small file that names the same ones over and over would exhaust memory. */
void wm_extend_block(wm_reader *reader, size_t size)
{
    if (reader->status != WM_OK)
        return;
    reader->spans[reader->span_count - 1].size += size;
    reader->claimed_size += size;
    if (reader->claimed_size > 2 * (uint64_t)reader->size + SHARING_ALLOWANCE)
        wm_reader_fail(reader, "its blocks overlap, and add up to far more than its %zu bytes", reader->size);
}

static bool claim(wm_reader *reader, size_t start, size_t size)
{
    WM_APPEND(&reader->model->arena, reader->spans, reader->span_count, (wm_span){start, 0});
    if (reader->model->arena.failed)
        reader->status = wm_out_of_memory(reader->err);
    wm_extend_block(reader, size);
    return reader->status == WM_OK;
}

bool wm_read_header(wm_reader *reader, size_t start, void *header, size_t size, const char *what)
{
    if (!file_holds(reader, (int64_t)start, 1, size))
        wm_reader_fail(reader, "the %s at byte %zu runs past the end (%zu bytes)", what, start, reader->size);
    if (reader->status != WM_OK)
        return false;
    memcpy(header, reader->data + start, size);
    return claim(reader, start, size);
}

const uint8_t *wm_find_block(wm_reader *reader, wm_section section, int block, int32_t offset, int64_t count,
                             size_t item_size, const char *what)
{
    section.layout->offsets[block] = offset;
    section.layout->empty[block] = count == 0;
    int64_t start = count == 0 ? 0 : (int64_t)section.start + offset; /* Tools leave anything in an unused offset. */
    if (!file_holds(reader, start, count, item_size)) {
        char owner[sizeof(wm_name)] = "the header";
        if (section.kind)
            snprintf(owner, sizeof owner, "%s \"%s\"", section.kind, section.name);
        wm_reader_fail(reader, "%s has %lld %s at byte %lld, which do not fit in the file (%zu bytes)", owner,
                       (long long)count, what, (long long)start, reader->size);
    }
    if (reader->status != WM_OK || !claim(reader, (size_t)start, (size_t)count * item_size))
        return NULL;
    return reader->data + start;
}

void *wm_read_block(wm_reader *reader, wm_section section, int block, int32_t offset, int64_t count, size_t item_size,
                    const char *what)
{
    const uint8_t *bytes = wm_find_block(reader, section, block, offset, count, item_size, what);
    void *items = wm_reader_allocate(reader, (size_t)count, item_size);
    return bytes && items ? memcpy(items, bytes, (size_t)count * item_size) : NULL;
}

void wm_read_chain(wm_reader *reader, wm_section file, int block, int32_t offset, uint32_t count, const char *what,
                   int32_t (*read_link)(wm_reader *reader, size_t start, uint32_t index))
{
    file.layout->offsets[block] = offset;
    file.layout->empty[block] = count == 0;
    int64_t start = 0;
    for (uint32_t i = 0; i < count && reader->status == WM_OK; i++) {
        start += offset;
        if (start <= 0) {
            wm_reader_fail(reader, "the offset of %s %u is %d, which leads to no place after the header", what, i,
                           offset);
            return;
        }
        if (offset == 0)
            wm_warn(&reader->model->warnings, "a %s gives its size as 0, so the game reads it again for each later one",
                    what);
        offset = read_link(reader, (size_t)start, i);
    }
}

/* An empty block shares its offset with the block after it. */
static bool comes_before(const wm_layout *layout, size_t a, size_t b)
{
    if (layout->offsets[a] != layout->offsets[b])
        return layout->offsets[a] < layout->offsets[b];
    return layout->empty[a] != layout->empty[b] ? layout->empty[a] : a < b;
}

size_t wm_place_blocks(const wm_layout *layout, size_t header_size, const wm_block *blocks, size_t count)
{
    size_t end = header_size;
    for (size_t b = 0; b < count; b++)
        end += blocks[b].size;

    for (size_t b = 0; b < count; b++) {
        size_t offset = header_size;
        for (size_t other = 0; other < count; other++)
            if (comes_before(layout, other, b))
                offset += blocks[other].size;
        bool still_unused = layout->empty[b] && blocks[b].size == 0 && end == (size_t)layout->end;
        *blocks[b].offset = still_unused ? layout->offsets[b] : (int32_t)offset;
    }
    return end;
}

void wm_write_blocks(uint8_t *out, const void *header, size_t header_size, const wm_block *blocks, size_t count)
{
    memcpy(out, header, header_size);
    for (size_t b = 0; b < count; b++)
        if (blocks[b].data && blocks[b].size > 0)
            memcpy(out + *blocks[b].offset, blocks[b].data, blocks[b].size);
}
