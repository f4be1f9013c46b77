/* Writes a package as a .pk3, with whatever else the old one held. */
#include "base/file.h"
#include "game/files/archive.h"
#include "game/files/package.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

enum { LONGEST_FIELD = 0xffff, MEMORY_LEVEL = 8, UTF8_NAME = 1 << 11, MOST_ENTRIES = 0xffff };

typedef struct copy_buffers {
    char name[LONGEST_FIELD + 1], comment[LONGEST_FIELD + 1], bytes[1 << 16];
} copy_buffers;

static wm_status cannot_write(wm_error *err)
{
    if (errno == ENOMEM)
        return wm_out_of_memory(err);
    return wm_fail(err, WM_ERR_IO, "cannot be written (%s); nothing was changed, so try another place",
                   strerror(errno));
}

static wm_status cannot_keep(wm_error *err)
{
    return wm_archive_fail(err, "this is not a ZIP archive, or a damaged one, so what it holds cannot be kept; nothing "
                                "was changed, so choose another name");
}

/* Copies the entry at hand as it is packed, unless the package replaces it. */
static wm_status keep_entry(const wm_package *package, unzFile old, zipFile zip, copy_buffers *buffers, wm_error *err)
{
    unz_file_info64 facts;
    int method, level, size;
    if (unzGetCurrentFileInfo64(old, &facts, buffers->name, LONGEST_FIELD, NULL, 0, NULL, 0) != UNZ_OK)
        return cannot_keep(err);
    if (wm_package_find(package, buffers->name))
        return WM_OK;
    const char *obstacle = wm_entry_obstacle(&facts);
    if (obstacle)
        return wm_fail(err, WM_ERR_DAMAGED,
                       "nothing was changed, because the entry \"%.80s\" %s, or choose another name", buffers->name,
                       obstacle);
    if (unzOpenCurrentFile2(old, &method, &level, 1) != UNZ_OK)
        return cannot_keep(err);
    zip_fileinfo kept = {.dosDate = facts.dosDate, .internal_fa = facts.internal_fa, .external_fa = facts.external_fa};
    if (zipOpenNewFileInZip4_64(zip, buffers->name, &kept, NULL, 0, NULL, 0, NULL, method, level, 1, -MAX_WBITS,
                                MEMORY_LEVEL, Z_DEFAULT_STRATEGY, NULL, 0, facts.version, facts.flag & UTF8_NAME,
                                0) != ZIP_OK)
        return cannot_write(err);
    while ((size = unzReadCurrentFile(old, buffers->bytes, sizeof buffers->bytes)) > 0)
        if (zipWriteInFileInZip(zip, buffers->bytes, (unsigned)size) != ZIP_OK)
            return cannot_write(err);
    if (size < 0 || unzCloseCurrentFile(old) != UNZ_OK)
        return cannot_keep(err);
    return zipCloseFileInZipRaw64(zip, facts.uncompressed_size, facts.crc) == ZIP_OK ? WM_OK : cannot_write(err);
}

static wm_status keep_entries(const wm_package *package, const char *path, zipFile zip, copy_buffers *buffers,
                              wm_error *err)
{
    uint64_t size;
    if (wm_system_inspect(path, &size) == WM_PATH_MISSING || size == 0)
        return WM_OK;
    wm_archive old;
    wm_status status = wm_archive_open(&old, path, err);
    if (status == WM_ERR_DAMAGED || (status == WM_OK && !wm_archive_comment(&old, buffers->comment, LONGEST_FIELD)))
        status = cannot_keep(err);
    if (status == WM_OK && (old.entry_count + package->count >= MOST_ENTRIES || size > INT32_MAX))
        status = wm_fail(err, WM_ERR_LIMIT, "the archive is too large for the games to read; choose another name");
    for (uint64_t e = 0; e < old.entry_count && status == WM_OK; e++)
        status = e > 0 && unzGoToNextFile(old.zip) != UNZ_OK ? cannot_keep(err)
                                                             : keep_entry(package, old.zip, zip, buffers, err);
    wm_archive_close(&old);
    return status;
}

static wm_status add_entry(zipFile zip, const wm_package_file *file, wm_error *err)
{
    /* The date is fixed, so that the same files make the same archive. */
    const zip_fileinfo facts = {.tmz_date = {.tm_year = 2001, .tm_mon = 10, .tm_mday = 19}};
    /* Other programs refuse an archive that calls a Latin-1 name UTF-8. */
    char shown[WM_KEY_SIZE];
    wm_text_escape(shown, sizeof shown, file->path);
    unsigned flags = strcmp(shown, file->path) == 0 ? UTF8_NAME : 0;
    bool written =
        zipOpenNewFileInZip4_64(zip, file->path, &facts, NULL, 0, NULL, 0, NULL, Z_DEFLATED, Z_DEFAULT_COMPRESSION, 0,
                                -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY, NULL, 0, 0, flags, 0) == ZIP_OK &&
        zipWriteInFileInZip(zip, file->data, (unsigned)file->size) == ZIP_OK && zipCloseFileInZip(zip) == ZIP_OK;
    return written ? WM_OK : cannot_write(err);
}

static wm_status write_archive(const wm_package *package, const char *path, FILE *stream, wm_error *err)
{
    zlib_filefunc64_def functions = wm_archive_stream(stream);
    copy_buffers *buffers = calloc(1, sizeof *buffers);
    zipFile zip = buffers ? zipOpen2_64(path, APPEND_STATUS_CREATE, NULL, &functions) : NULL;
    if (!zip) {
        free(buffers);
        return wm_out_of_memory(err);
    }
    errno = 0;
    wm_status status = keep_entries(package, path, zip, buffers, err);
    for (size_t f = 0; f < package->count && status == WM_OK; f++)
        status = add_entry(zip, &package->files[f], err);
    bool closed = zipClose(zip, buffers->comment) == ZIP_OK && !ferror(stream) && wm_system_flush(stream);
    free(buffers);
    return status == WM_OK && !closed ? cannot_write(err) : status;
}

static wm_status replace_archive(const wm_package *package, wm_staged_file *file, const char *path, wm_error *err)
{
    FILE *stream = wm_system_update(file->staged_path);
    wm_status status = stream ? write_archive(package, path, stream, err) : cannot_write(err);
    if (stream && fclose(stream) != 0 && status == WM_OK)
        status = cannot_write(err);
    return status == WM_OK ? wm_file_commit(file, err) : wm_fail_in(err, status, path);
}

wm_status wm_package_save_archive(const wm_package *package, const char *path, wm_error *err)
{
    wm_staged_file file;
    wm_status status = wm_file_stage(&file, path, "", 0, err);
    if (status != WM_OK)
        return status;
    /* The lock lasts from reading the old archive to replacing it, or another export's files would be lost. */
    wm_folder_lock lock;
    status = wm_file_lock_folder(&file, &lock, err);
    if (status == WM_OK) {
        status = replace_archive(package, &file, path, err);
        wm_system_unlock(lock);
    }
    wm_file_discard(&file);
    return status;
}
