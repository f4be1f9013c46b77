#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>

static wm_status refuse_kind(wm_path_kind kind, wm_error *err)
{
    return wm_fail(err, WM_ERR_IO, "this is a %s, not a file", kind == WM_PATH_FOLDER ? "folder" : "device or pipe");
}

static wm_status cannot_read(wm_error *err)
{
    if (errno == ENOENT || errno == ENOTDIR)
        return wm_fail(err, WM_ERR_NOT_FOUND, "there is no such file");
    return wm_fail(err, WM_ERR_IO, "cannot be read (%s)", strerror(errno));
}

static wm_status cannot_write(wm_error *err)
{
    if (errno == ENOENT)
        return wm_fail(err, WM_ERR_IO, "cannot be written, because its folder does not exist; create the folder first");
    return wm_fail(err, WM_ERR_IO, "cannot be written (%s); nothing was changed, so try another place",
                   strerror(errno));
}

static wm_status read_whole(const char *path, wm_buffer **bytes, wm_error *err)
{
    uint64_t size = 0;
    wm_path_kind kind = wm_system_inspect(path, &size);
    if (kind == WM_PATH_MISSING)
        return cannot_read(err);
    if (kind != WM_PATH_FILE)
        return refuse_kind(kind, err);
    if (size > WM_MAX_FILE_SIZE)
        return wm_fail(err, WM_ERR_LIMIT, "the file has %llu MiB, and the limit is %u MiB",
                       (unsigned long long)((size - 1) >> 20) + 1, WM_MAX_FILE_SIZE >> 20);

    FILE *file = wm_system_open(path);
    if (!file)
        return cannot_read(err);
    wm_status status = wm_buffer_create(NULL, (size_t)size, bytes, err);
    if (status == WM_OK) {
        (*bytes)->size = fread((*bytes)->data, 1, (size_t)size, file);
        if (ferror(file)) {
            status = cannot_read(err);
            wm_buffer_free(*bytes);
            *bytes = NULL;
        }
    }
    fclose(file);
    return status;
}

wm_status wm_file_read(const char *path, wm_buffer **bytes, wm_error *err)
{
    *bytes = NULL;
    return wm_fail_in(err, read_whole(path, bytes, err), path);
}

static size_t start_of_name(const char *path)
{
    size_t start = strlen(path);
    while (start > 0 && path[start - 1] != '/' && path[start - 1] != '\\')
        start--;
    return start;
}

/* Says how much of `path` to keep, so that a suffix does not take its last name past the 255 bytes that systems
 * allow. */
static int stem_size(const char *path)
{
    size_t size = strlen(path), name = start_of_name(path);
    while (size - name > 240 || (size > name && (path[size] & 0xc0) == 0x80)) /* No character is cut in two. */
        size--;
    return (int)size;
}

/* Takes the first free name, since another writer, or one that was killed, may hold the earlier ones. */
static FILE *create_beside(wm_staged_file *file)
{
    FILE *stream = NULL;
    int stem = stem_size(file->path);
    errno = EEXIST;
    for (int number = 0; number < 1000 && !stream && errno == EEXIST; number++) {
        if (snprintf(file->staged_path, WM_PATH_SIZE, "%.*s.%d.tmp", stem, file->path, number) < WM_PATH_SIZE)
            stream = wm_system_create(file->staged_path, file->path);
        else
            errno = ENAMETOOLONG;
    }
    if (!stream)
        file->staged_path[0] = '\0';
    return stream;
}

static wm_status stage(wm_staged_file *file, const char *path, const void *data, size_t size, wm_error *err)
{
    wm_path_kind kind = wm_system_inspect(path, NULL);
    if (kind != WM_PATH_MISSING && kind != WM_PATH_FILE)
        return refuse_kind(kind, err);
    if (kind == WM_PATH_FILE && wm_system_is_read_only(path))
        return cannot_write(err);
    /* Through a link, the file to replace is the one it points to. */
    if (!wm_system_resolve(path, file->path))
        snprintf(file->path, WM_PATH_SIZE, "%s", path);

    FILE *stream = create_beside(file);
    if (!stream)
        return cannot_write(err);
    wm_status status = fwrite(data, 1, size, stream) == size && wm_system_flush(stream) ? WM_OK : cannot_write(err);
    if (fclose(stream) != 0 && status == WM_OK)
        status = cannot_write(err);
    if (status != WM_OK)
        wm_file_discard(file);
    return status;
}

wm_status wm_file_stage(wm_staged_file *file, const char *path, const void *data, size_t size, wm_error *err)
{
    file->staged_path[0] = '\0';
    return wm_fail_in(err, stage(file, path, data, size, err), path);
}

wm_status wm_file_lock_folder(const wm_staged_file *file, wm_folder_lock *lock, wm_error *err)
{
    enum { PAUSE = 10, LONGEST_WAIT = 30000 }; /* Both are milliseconds. */
    char folder[WM_PATH_SIZE] = "./";
    if (start_of_name(file->path) > 0)
        snprintf(folder, sizeof folder, "%.*s", (int)start_of_name(file->path), file->path);
    for (int waited = 0; waited < LONGEST_WAIT; waited += PAUSE) {
        if (wm_system_try_lock(folder, lock))
            return WM_OK;
        wm_system_sleep(PAUSE);
    }
    return wm_fail(err, WM_ERR_IO,
                   "%s: another export is still writing to this folder; nothing was changed, so try again", file->path);
}

wm_status wm_file_commit(wm_staged_file *file, wm_error *err)
{
    if (wm_system_replace(file->staged_path, file->path)) {
        file->staged_path[0] = '\0';
        return WM_OK;
    }
    wm_status status = wm_fail_in(err, cannot_write(err), file->path);
    wm_file_discard(file);
    return status;
}

void wm_file_discard(wm_staged_file *file)
{
    if (file->staged_path[0])
        wm_system_remove(file->staged_path);
    file->staged_path[0] = '\0';
}

wm_status wm_file_write(const char *path, const void *data, size_t size, wm_error *err)
{
    wm_staged_file file;
    wm_status status = wm_file_stage(&file, path, data, size, err);
    return status == WM_OK ? wm_file_commit(&file, err) : status;
}
