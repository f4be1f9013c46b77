#include "formats/original.h"

#include "formats/formats.h"

#include <string.h>

static bool has_bytes(const wm_buffer *buffer, const uint8_t *bytes, size_t size)
{
    return buffer->size == size && memcmp(buffer->data, bytes, size) == 0;
}

void wm_keep_original(wm_reader *reader)
{
    wm_model *model = reader->model;
    wm_buffer *packed;
    if (!wm_reader_adopt(reader, wm_pack_model(model, model->format, &packed, reader->err)))
        return;
    bool is_packed = has_bytes(packed, reader->data, reader->size);
    wm_buffer_free(packed);
    if (is_packed)
        return;
    wm_original *original = model->format == WM_FORMAT_MDX ? &model->skeleton.mdx_original : &model->original;
    *original = wm_original_copy((wm_original){reader->data, reader->size}, &model->arena);
    if (model->arena.failed)
        reader->status = wm_out_of_memory(reader->err);
}

/* The game copies only as much of a file as its header says, so an edit must not be written anywhere else. */
static bool game_reads_every_block(const wm_reader *file)
{
    int64_t stated_size = file->model->layout.end;
    return stated_size >= (int64_t)wm_reader_reach(file) && stated_size <= (int64_t)file->size;
}

static bool have_same_block_sizes(const wm_reader *a, const wm_reader *b)
{
    if (a->span_count != b->span_count)
        return false;
    for (size_t i = 0; i < a->span_count; i++)
        if (a->spans[i].size != b->spans[i].size)
            return false;
    return true;
}

/* Copies each byte that an edit changed to its place in `patched`, which starts as the original file. */
static void copy_changes(const wm_reader *original, const wm_buffer *unedited, const wm_reader *edited,
                         wm_buffer *patched)
{
    for (size_t i = 0; i < edited->span_count; i++) {
        const uint8_t *before = unedited->data + edited->spans[i].start;
        const uint8_t *after = edited->data + edited->spans[i].start;
        uint8_t *target = patched->data + original->spans[i].start;
        for (size_t byte = 0; byte < edited->spans[i].size; byte++)
            if (after[byte] != before[byte])
                target[byte] = after[byte];
    }
}

/* Where blocks share bytes, a change to one spoils the other. Reading the result back finds that out. */
static wm_status require_same_model(const wm_buffer *patched, const wm_buffer *packed)
{
    wm_reader file = {.data = patched->data, .size = patched->size};
    wm_buffer *repacked = NULL;
    wm_status status = wm_parse_model(&file);
    if (status == WM_OK)
        status = wm_pack_model(file.model, file.model->format, &repacked, NULL);
    if (status == WM_OK && !has_bytes(repacked, packed->data, packed->size))
        status = WM_ERR_DOES_NOT_FIT;
    wm_buffer_free(repacked);
    wm_model_free(file.model);
    return status;
}

/* Any failure but a lack of memory means only that the edit does not fit in the original file. */
static wm_status apply_edit(const wm_reader *original, const wm_buffer *unedited, const wm_buffer *packed,
                            wm_buffer *patched)
{
    if (has_bytes(unedited, packed->data, packed->size))
        return WM_OK;
    if (unedited->size != packed->size || !game_reads_every_block(original))
        return WM_ERR_DOES_NOT_FIT;
    wm_reader edited = {.data = packed->data, .size = packed->size};
    wm_status status = wm_parse_model(&edited);
    if (status == WM_OK && !have_same_block_sizes(original, &edited))
        status = WM_ERR_DOES_NOT_FIT;
    if (status == WM_OK)
        copy_changes(original, unedited, &edited, patched);
    wm_model_free(edited.model);
    return status == WM_OK ? require_same_model(patched, packed) : status;
}

wm_status wm_restore_original(const wm_model *model, wm_format format, wm_buffer **packed, wm_error *err)
{
    wm_original kept = format == WM_FORMAT_MDX ? model->skeleton.mdx_original : model->original;
    if (!kept.bytes)
        return WM_OK;
    wm_reader original = {.data = kept.bytes, .size = kept.size};
    wm_buffer *unedited = NULL;
    wm_buffer *patched = NULL;
    wm_status status = wm_parse_model(&original);
    if (status == WM_OK)
        status = wm_pack_model(original.model, format, &unedited, NULL);
    if (status == WM_OK)
        status = wm_buffer_create(kept.bytes, kept.size, &patched, NULL);
    if (status == WM_OK)
        status = apply_edit(&original, unedited, *packed, patched);
    if (status == WM_OK) {
        wm_buffer_free(*packed);
        *packed = patched;
    } else {
        wm_buffer_free(patched);
    }
    wm_buffer_free(unedited);
    wm_model_free(original.model);
    return status == WM_ERR_MEMORY ? wm_out_of_memory(err) : WM_OK;
}
