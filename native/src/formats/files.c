/* Recognises a file, and hands it to its reader or writer. */
#include "base/file.h"
#include "formats/formats.h"
#include "formats/oddities.h"
#include "formats/original.h"

#include <string.h>

#define NOT_A_MODEL "not an MD3, MDC, MDS, MDM, MDX or TAG model"

typedef struct codec {
    const char *ident;
    int32_t version;
    void (*read)(wm_reader *reader);
    size_t (*write)(const wm_model *model, uint8_t *out);
} codec;

static const codec codecs[] = {
    [WM_FORMAT_MD3] = {"IDP3", WM_MD3_VERSION, wm_md3_read, wm_md3_write},
    [WM_FORMAT_MDC] = {"IDPC", WM_MDC_VERSION, wm_mdc_read, wm_mdc_write},
    [WM_FORMAT_MDS] = {"MDSW", WM_MDS_VERSION, wm_mds_read, wm_mds_write},
    [WM_FORMAT_MDM] = {"MDMW", WM_MDM_VERSION, wm_mdm_read, wm_mdm_write},
    [WM_FORMAT_MDX] = {"MDXW", WM_MDX_VERSION, wm_mdx_read, wm_mdx_write},
    /* A TAG file starts with TAG1 or TAG3. */
    [WM_FORMAT_TAG] = {"TAG", WM_TAG_VERSION, wm_tag_file_read, wm_tag_file_write},
};

static bool starts_with(const uint8_t *data, size_t size, const char *ident)
{
    return size >= strlen(ident) && memcmp(data, ident, strlen(ident)) == 0;
}

static bool looks_like_text(const uint8_t *data, size_t size)
{
    if (starts_with(data, size, "\xff\xfe") || starts_with(data, size, "\xfe\xff")) /* These start UTF-16 text. */
        return true;
    for (size_t i = 0; i < size && i < 512; i++)
        if (data[i] < ' ' && data[i] != '\t' && data[i] != '\n' && data[i] != '\r')
            return false;
    return true;
}

static wm_status refuse_stranger(const uint8_t *data, size_t size, wm_error *err)
{
    if (size == 0)
        return wm_fail(err, WM_ERR_NOT_A_MODEL, "the file is empty, so it is " NOT_A_MODEL);
    if (starts_with(data, size, "PK\3\4"))
        return wm_fail(err, WM_ERR_NOT_A_MODEL, "this is an archive, " NOT_A_MODEL "; open a model inside it");
    if (looks_like_text(data, size))
        return wm_fail(err, WM_ERR_NOT_A_MODEL, "this looks like text, " NOT_A_MODEL);

    char start[4 * sizeof "\\x00"] = "";
    for (size_t i = 0, used = 0; i < size && i < 4; i++)
        used += (size_t)snprintf(start + used, sizeof start - used, data[i] ? "%c" : "\\x%02x", data[i]);
    return wm_fail(err, WM_ERR_NOT_A_MODEL,
                   "the file starts with \"%s\", so it is " NOT_A_MODEL
                   " of Quake 3, RTCW or Enemy Territory; other programs use the same extensions",
                   start);
}

static wm_status recognise(const uint8_t *data, size_t size, wm_format *format, wm_error *err)
{
    for (*format = WM_FORMAT_MD3; *format < WM_COUNT_OF(codecs); ++*format) {
        if (!starts_with(data, size, codecs[*format].ident))
            continue;
        int32_t version = codecs[*format].version;
        if (size >= 8)
            memcpy(&version, data + 4, sizeof version);
        if (version == codecs[*format].version)
            return WM_OK;
        if (version == (0x20202000 | codecs[*format].version))
            return wm_fail(err, WM_ERR_NOT_A_MODEL,
                           "a text editor has turned this %s file's zero bytes into spaces; get a fresh copy",
                           wm_format_title(*format));
        if (looks_like_text(data, size))
            break;
        return wm_fail(err, WM_ERR_NOT_A_MODEL,
                       "the %s version is %d, not the %d that the games read; the file is damaged or from another game",
                       wm_format_title(*format), version, codecs[*format].version);
    }
    return refuse_stranger(data, size, err);
}

wm_status wm_parse_model(wm_reader *reader)
{
    if (reader->size > WM_MAX_FILE_SIZE)
        return wm_fail(reader->err, WM_ERR_LIMIT, "the file is over the limit of %u MiB", WM_MAX_FILE_SIZE >> 20);
    wm_format format;
    wm_status status = recognise(reader->data, reader->size, &format, reader->err);
    if (status == WM_OK)
        status = wm_model_create(format, &reader->model, reader->err);
    if (status != WM_OK)
        return status;
    codecs[format].read(reader);
    wm_reader_require(reader, wm_model_require_limits);
    return reader->status;
}

wm_status wm_pack_model(const wm_model *model, wm_format format, wm_buffer **bytes, wm_error *err)
{
    wm_status status = wm_buffer_create(NULL, codecs[format].write(model, NULL), bytes, err);
    if (status == WM_OK)
        codecs[format].write(model, (*bytes)->data);
    return status;
}

wm_status wm_model_read(const void *data, size_t size, const char *label, wm_model **model, wm_error *err)
{
    wm_reader reader = {.data = data, .size = size, .err = err};
    wm_status status = wm_parse_model(&reader);
    if (status == WM_OK) {
        wm_warn_of_oddities(&reader);
        wm_keep_original(&reader);
        status = reader.status;
    }
    return wm_model_deliver(wm_fail_in(err, status, label), reader.model, model);
}

wm_status wm_model_load(const char *path, wm_model **model, wm_error *err)
{
    *model = NULL;
    wm_buffer *bytes;
    wm_status status = wm_file_read(path, &bytes, err);
    if (status == WM_OK)
        status = wm_model_read(bytes->data, bytes->size, path, model, err);
    wm_buffer_free(bytes);
    return status;
}

static wm_status write_as(const wm_model *model, wm_format format, wm_buffer **bytes, wm_error *err)
{
    wm_status status = wm_pack_model(model, format, bytes, err);
    if (status == WM_OK)
        status = wm_restore_original(model, format, bytes, err);
    if (status == WM_OK && (*bytes)->size > WM_MAX_FILE_SIZE)
        status = wm_fail(err, WM_ERR_LIMIT, "the file would have %zu MiB, and the limit is %u MiB; write fewer frames",
                         (((*bytes)->size - 1) >> 20) + 1, WM_MAX_FILE_SIZE >> 20);
    if (status != WM_OK) {
        wm_buffer_free(*bytes);
        *bytes = NULL;
    }
    return status;
}

wm_status wm_model_write(const wm_model *model, wm_buffer **bytes, wm_error *err)
{
    return write_as(model, model->format, bytes, err);
}

static wm_status stage_as(const wm_model *model, wm_format format, const char *path, wm_staged_file *file,
                          wm_error *err)
{
    wm_buffer *bytes;
    wm_status status = wm_fail_in(err, write_as(model, format, &bytes, err), path);
    if (bytes)
        status = wm_file_stage(file, path, bytes->data, bytes->size, err);
    wm_buffer_free(bytes);
    return status;
}

wm_status wm_model_save(const wm_model *model, const char *path, wm_error *err)
{
    wm_staged_file file;
    wm_status status = stage_as(model, model->format, path, &file, err);
    return status == WM_OK ? wm_file_commit(&file, err) : status;
}

wm_status wm_model_save_with_skeleton(const wm_model *mdm, const char *mdm_path, const char *mdx_path, wm_error *err)
{
    if (mdm->format != WM_FORMAT_MDM || mdm->frame_count == 0)
        return wm_fail(err, WM_ERR_ARGUMENT, "%s: only an MDM that has a skeleton is saved as two files", mdm_path);
    wm_staged_file mesh = {0};
    wm_staged_file skeleton = {0};
    wm_status status = stage_as(mdm, WM_FORMAT_MDM, mdm_path, &mesh, err);
    if (status == WM_OK)
        status = stage_as(mdm, WM_FORMAT_MDX, mdx_path, &skeleton, err);
    if (status == WM_OK && strcmp(mesh.path, skeleton.path) == 0)
        status = wm_fail(err, WM_ERR_ARGUMENT, "%s: the MDM and its MDX need a name each", mdm_path);
    if (status == WM_OK)
        status = wm_file_commit(&skeleton, err);
    if (status == WM_OK)
        status = wm_file_commit(&mesh, err);
    wm_file_discard(&mesh);
    wm_file_discard(&skeleton);
    return status;
}
